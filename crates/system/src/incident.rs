//! Failures, warnings and waits, as plain records that outlive the agent's terms.

use conatus_compiler::{DebugTable, Location};
use conatus_engine::image::{Limit, Name, Trigger};
use conatus_engine::{Fault, Place, Report, Style, Word};

use crate::Terms;

/// The most characters that a report shows of one term.
const LONGEST_TERM: usize = 300;

/// Something that the user should know of.
#[derive(Clone, Debug)]
pub struct Incident {
    /// The agent's name.
    pub agent: String,
    /// What happened.
    pub kind: IncidentKind,
    /// The goals of the intention, innermost first.
    pub stack: Vec<Goal>,
}

/// The kinds of [`Incident`].
#[derive(Clone, Debug)]
pub enum IncidentKind {
    /// No plan handled a failure, so its intention was dropped.
    Failure {
        /// The argument of the `error` annotation.
        error: String,
        /// That of `error_msg`, which may be empty.
        message: String,
        /// The limit that was reached, if that was the cause.
        limit: Option<Limit>,
    },
    /// An error made a condition false.
    Warning {
        /// What was wrong.
        message: String,
        /// Where.
        spot: Spot,
    },
    /// An intention was still waiting when the run ended.
    Waiting {
        /// What it waits for, as a term.
        reason: String,
        /// Whether it keeps the agent's other intentions from running.
        is_atomic: bool,
    },
    /// A world could not work out a percept or an event, or go on with an action.
    World {
        /// What was wrong.
        message: String,
        /// The limit that was reached, if that was the cause.
        limit: Option<Limit>,
    },
    /// The agent could not even fail a plan, and was stopped.
    Stuck {
        /// Why.
        message: String,
    },
}

/// A goal or event on a stack.
#[derive(Clone, Debug)]
pub struct Goal {
    /// Its trigger. A body that runs in place has none.
    pub trigger: Option<String>,
    /// The step that its plan has reached, or at which its last try failed, unless no plan applied.
    pub step: Option<Spot>,
    /// The plans that were not chosen for it.
    pub passed: Vec<Passed>,
    /// How many goals below it are left out.
    pub omitted_below: u32,
}

/// A plan that was passed over.
#[derive(Clone, Debug)]
pub struct Passed {
    /// The part of its context that was false, or else its trigger.
    pub spot: Spot,
    /// Whether its trigger matched.
    pub matched: bool,
    /// Whether it applied, and had failed for this goal before.
    pub tried: bool,
}

/// A point in a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    /// In a source file of the project.
    Source(Location),
    /// In code that was made at run time or is built in: `file:line`, or empty if it has no file.
    Elsewhere(String),
}

/// A term as text, which is cut short if it is long.
pub fn show(terms: &mut Terms, term: Word, style: Style) -> String {
    let Ok(text) = terms.show(term, style) else { return "(a term that is too large to show)".to_owned() };
    let text = terms.text_of(text);
    text.char_indices().nth(LONGEST_TERM).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

/// What a fault is, with the name of its limit if it has one.
pub(crate) fn describe(fault: Fault) -> String {
    match fault {
        Fault::Limit(limit) => format!("{} (the {} limit)", fault.message(), limit.name()),
        _ => fault.message().to_owned(),
    }
}

/// A trigger as a program has it. A body that runs in place has none.
fn show_trigger(terms: &mut Terms, trigger: Trigger, literal: Word) -> Option<String> {
    let core = terms.core(literal);
    let (sign, literal) = match terms.arguments(core) {
        &[_, name, _] if terms.functor(core) == Name::EventLaw.word() => ("event ", name),
        _ => (trigger.sign(), literal),
    };
    (!sign.is_empty()).then(|| format!("{sign}{}", show(terms, literal, Style::Source)))
}

/// Where a place is in the sources.
pub fn spot(terms: &Terms, place: Place, debug: &DebugTable) -> Spot {
    place.address.and_then(|address| debug.location(address)).map_or_else(
        || match terms.text_of(place.file).trim_start_matches("file:") {
            file if place.line > 0 && !file.is_empty() => Spot::Elsewhere(format!("{file}:{}", place.line)),
            file => Spot::Elsewhere(file.to_owned()),
        },
        Spot::Source,
    )
}

/// Puts an incident together from the pieces that the engine gives.
#[derive(Clone, Default)]
pub(crate) struct IncidentBuilder(Option<Incident>);

impl IncidentBuilder {
    /// Takes a piece, and gives the incident once it is complete.
    pub(crate) fn add(
        &mut self,
        agent: &str,
        terms: &mut Terms,
        report: Report,
        debug: &DebugTable,
    ) -> Option<Incident> {
        let kind = match report {
            Report::Failure { error, message, limit } => IncidentKind::Failure {
                error: show(terms, error, Style::Text),
                message: match limit {
                    Some(limit) if message == Word::NO_TEXT => describe(limit.into()),
                    _ => show(terms, message, Style::Text),
                },
                limit,
            },
            Report::Warning { message, place } => {
                IncidentKind::Warning { message: show(terms, message, Style::Text), spot: spot(terms, place, debug) }
            }
            Report::Waiting { reason, atomic } => {
                IncidentKind::Waiting { reason: show(terms, reason, Style::Source), is_atomic: atomic }
            }
            Report::End => return self.0.take(),
            detail => return self.add_detail(terms, detail, debug).and(None),
        };
        self.0 = Some(Incident { agent: agent.to_owned(), kind, stack: Vec::new() });
        None
    }

    fn add_detail(&mut self, terms: &mut Terms, detail: Report, debug: &DebugTable) -> Option<()> {
        let stack = &mut self.0.as_mut()?.stack;
        match detail {
            Report::Goal { trigger, literal, place } => stack.push(Goal {
                trigger: show_trigger(terms, trigger, literal),
                step: place.map(|place| spot(terms, place, debug)),
                passed: Vec::new(),
                omitted_below: 0,
            }),
            Report::Passed { place, matched, tried } => {
                stack.last_mut()?.passed.push(Passed { spot: spot(terms, place, debug), matched, tried })
            }
            Report::LastTry(place) => stack.last_mut()?.step = Some(spot(terms, place, debug)),
            Report::Omitted(count) => stack.last_mut()?.omitted_below = count,
            _ => {}
        }
        Some(())
    }
}
