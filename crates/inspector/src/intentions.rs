//! An agent's intentions, events and mail, in words.

use conatus_compiler::Build;
use conatus_engine::image::{Action, Trigger};
use conatus_engine::portrait::{Running, Strand};
use conatus_engine::{Place, Result, Style, Word};
use conatus_system::{Agent, Terms, incidents, show, spot};
use serde_json::{Value, json};

use crate::program::Site;

/// The most intentions, events and messages that are shown of one agent.
const MOST_SHOWN: usize = 100;

pub(crate) fn event_text(terms: &mut Terms, (trigger, literal): (Trigger, Word)) -> String {
    format!("{}{}", trigger.sign(), show(terms, literal, Style::Source))
}

fn written(place: Place, terms: &Terms, build: &Build) -> Option<String> {
    incidents::excerpt(&spot(terms, place, &build.debug), &build.sources)
}

/// The step that the current intention is at, with the values of its variables and without its blocks.
pub(crate) fn step_text(agent: &mut Agent, place: Place, build: &Build) -> String {
    let (step, terms) = (agent.current_step().ok().flatten(), agent.terms());
    let Some(step) = step else { return written(place, terms, build).unwrap_or_default() };
    let core = terms.core(step);
    let keyword = match Action::of(terms.functor(core)) {
        Some(Action::IfThenElse) => "if",
        Some(Action::Foreach) => "for",
        Some(Action::Loop) => "while",
        Some(Action::Preserve) => "preserve",
        Some(Action::Maintain) => "maintain",
        Some(action) if action.is_statement() => return written(place, terms, build).unwrap_or_default(),
        _ => {
            let (sign, term) = terms.signed_step(step).map_or(("", step), |(sign, term)| (sign.text(), term));
            return format!("{sign}{}", show(terms, term, Style::Source));
        }
    };
    let condition = terms.arguments(core).first().copied().unwrap_or(core);
    format!("{keyword} {}", show(terms, condition, Style::Source))
}

pub(crate) fn plan(terms: &mut Terms, plan: &Running, build: &Build) -> Value {
    let variables = plan.variables.iter().filter_map(|&(name, value)| {
        let value = terms.resolve(value).ok().filter(|value| !value.is_variable())?;
        Some([show(terms, name, Style::Text), show(terms, value, Style::Source)])
    });
    json!({
        "variables": variables.collect::<Vec<_>>(),
        "goal": plan.goal.map(|goal| event_text(terms, goal)),
        "depth": plan.depth,
        "plan": Site::at(plan.plan, terms, build),
        "step": Site::at(plan.step, terms, build),
        "text": written(plan.step, terms, build),
    })
}

fn strand(terms: &mut Terms, strand: &Strand, build: &Build) -> Value {
    let state = match (strand.awaits.map(|reason| show(terms, reason, Style::Source)), strand.event) {
        _ if strand.is_frozen => "is suspended for a repair".to_owned(),
        _ if strand.is_current => "runs".to_owned(),
        (Some(reason), _) if reason == "fork" => "waits for its branches".to_owned(),
        (Some(reason), _) => incidents::waits_for(&reason).replace("still ", ""),
        (None, Some(event)) => format!("needs a plan for {}", event_text(terms, event)),
        (None, None) => "is ready".to_owned(),
    };
    json!({
        "id": strand.id,
        "parent": strand.parent,
        "state": state,
        "current": strand.is_current,
        "waiting": strand.awaits.is_some(),
        "plans": strand.plans.iter().map(|running| plan(terms, running, build)).collect::<Vec<_>>(),
        "tokens": strand.tokens,
        "transition": strand.transition,
    })
}

/// What an agent has yet to do.
pub(crate) fn agenda(agent: &mut Agent, build: &Build) -> Result<Value> {
    let ((mut strands, count), events, mail) =
        (agent.strands(MOST_SHOWN)?, agent.pending_events()?, agent.unread_mail());
    strands.sort_by_key(|strand| strand.id);
    let terms = agent.terms();
    let strands: Vec<_> = strands.iter().map(|it| strand(terms, it, build)).collect();
    let shown_events: Vec<_> = events.iter().take(MOST_SHOWN).map(|&event| event_text(terms, event)).collect();
    let shown_mail = mail.iter().take(MOST_SHOWN).map(|parts| parts.map(|part| show(terms, part, Style::Source)));
    Ok(json!({
        "intentions": { "shown": strands, "count": count },
        "events": { "shown": shown_events, "count": events.len() },
        "mail": { "shown": shown_mail.collect::<Vec<_>>(), "count": mail.len() },
    }))
}
