//! Why something happened: the goals above it, the plan for each, the beliefs that chose that, and the other plans.

use std::ops::ControlFlow;

use conatus_compiler::Build;
use conatus_defeasible::Reply;
use conatus_engine::image::Action;
use conatus_engine::portrait::{Fate, Running};
use conatus_engine::{Fault, Moment, Result, Style};
use conatus_system::{Agent, Passed, System, incidents, show, spot};
use serde_json::{Value, json};

use crate::asking::grounds;
use crate::intentions::{self, event_text};
use crate::program::Site;
use crate::replay::Replay;
use crate::tracer::{Cursor, Sight};

/// The most plans that are listed for one goal. Those whose trigger does not match are the first to be left out.
const MOST_RIVALS: usize = 30;

/// What failed at a moment, and why.
pub(crate) fn failure_text(agent: &mut Agent, moment: Moment, build: &Build) -> String {
    let Moment::Failure { error, message, in_selection } = moment else { return String::new() };
    let what = match in_selection {
        true => agent.selected_event().ok().map(|event| event_text(agent.terms(), event)),
        false => {
            let place = agent.lineage().ok().and_then(|strands| Some(strands.last()?.plans.last()?.step));
            place.map(|place| intentions::step_text(agent, place, build))
        }
    };
    let [error, message] = [error, message].map(|term| show(agent.terms(), term, Style::Text));
    format!("{} failed: {}", what.as_deref().unwrap_or("its start"), incidents::cause(&error, &message, None))
}

/// The plans about the goal of a running plan, or else about the event under selection.
fn rivals(agent: &mut Agent, plan: Option<&Running>, build: &Build) -> Result<Value> {
    let mut rivals = agent.rivals_of(plan)?;
    let (count, terms) = (rivals.len(), agent.terms());
    if count > MOST_RIVALS {
        rivals.sort_by_key(|(_, fate)| (*fate != Fate::Chosen, matches!(fate, Fate::Mismatch | Fate::Unasked)));
    }
    let shown = rivals.iter().take(MOST_RIVALS).map(|&(trigger, fate)| {
        let at = if let Fate::False(part) = fate { part } else { trigger };
        let passed =
            Passed { spot: spot(terms, at, &build.debug), matched: fate != Fate::Mismatch, tried: fate == Fate::Tried };
        let (fate, reason) = match fate {
            Fate::Chosen => ("chosen", "it is the first that applies".to_owned()),
            Fate::Unasked => ("unasked", "it was not tried".to_owned()),
            _ => ("passed", incidents::why_passed(&passed, &build.sources)),
        };
        json!({ "site": Site::at(at, terms, build), "fate": fate, "reason": reason })
    });
    Ok(json!({ "shown": shown.collect::<Vec<_>>(), "count": count }))
}

/// What the current step is answered, if it puts a question to a `.delp` file.
fn reply_to_step(agent: &mut Agent, system: &System) -> Result<Option<Reply>> {
    let (step, terms) = (agent.current_step()?, agent.terms());
    let call = step.filter(|&step| terms.functor(terms.core(step)) == Action::Ask.word());
    Ok(call.and_then(|call| system.explain_ask(terms, call)))
}

fn explain(agent: &mut Agent, moment: Moment, system: &System) -> Result<Value> {
    let (build, mut chain) = (system.build(), Vec::new());
    let verdict = if let Moment::Step(_) = moment { reply_to_step(agent, system)? } else { None };
    if matches!(moment, Moment::Ignored | Moment::Failure { in_selection: true, .. }) {
        let goal = agent.selected_event().map(|event| event_text(agent.terms(), event))?;
        chain.push(json!({ "goal": goal, "because": [], "rivals": rivals(agent, None, build)? }));
    }
    let strands = agent.lineage()?;
    let innermost = strands.last().and_then(|strand| strand.plans.last());
    let site = innermost.map(|plan| if matches!(moment, Moment::Chosen(_)) { plan.plan } else { plan.step });
    for strand in strands.iter().rev() {
        for plan in strand.plans.iter().rev().filter(|plan| plan.goal.is_some()) {
            let context = agent.context_of(plan)?;
            let because = context.map_or(Ok(Vec::new()), |context| grounds(agent, context))?;
            let running = intentions::plan(agent.terms(), plan, build);
            chain.push(json!({
                "goal": running["goal"], "intention": strand.id, "running": running, "because": because,
                "rivals": rivals(agent, Some(plan), build)?,
            }));
        }
    }
    Ok(json!({ "site": site.map(|place| Site::at(place, agent.terms(), build)), "chain": chain, "verdict": verdict }))
}

/// The chain of goals at a moment, the innermost first. There is none between turns.
pub(crate) fn why(replay: &mut Replay, at: Cursor) -> std::result::Result<Value, String> {
    let mut answer = None;
    replay.play(at.turn..=at.turn, |cursor, sight| {
        if let Sight::Moment(system, agent, moment) = sight
            && cursor == at
            && !matches!(moment, Moment::Turn { .. })
        {
            answer.get_or_insert_with(|| explain(&mut agent.clone(), moment, system));
        }
        ControlFlow::Continue(())
    })?;
    Ok(answer.unwrap_or(Ok(Value::Null)).map_err(Fault::message)?)
}
