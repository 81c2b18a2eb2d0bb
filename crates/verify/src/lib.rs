//! The model checker: a search over the states of a system. This crate knows no rule of the language.
//!
//! Every query asks whether some fair run is accepted by an `automaton`. The `search` pairs its stages with the states
//! that a [`Space`] gives. It ends at a pair with no obligation left, or with one of the `loops` in the `graph` of pairs.

mod automaton;
mod frontier;
mod graph;
mod loops;
mod search;
mod store;
mod trace;
mod visibility;
mod worker;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use conatus_compiler::Build;
use conatus_engine::Needs;
use conatus_syntax::query::{Formula, Query};
use conatus_system::explore::{MOST_FORMULAS, Obstacle, Space};
use conatus_system::{Incident, Options};

use automaton::{Automaton, TooLarge};
use search::{End, Search};
pub use trace::Trace;

/// Which endless runs count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fairness {
    /// All.
    None,
    /// Those in which an agent moves that is enabled all the time.
    #[default]
    Weak,
    /// Those in which an agent moves that is enabled again and again.
    Strong,
}

/// Which trace is given, of all that would do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Objective {
    /// The first that is found.
    #[default]
    Some,
    /// One with the fewest actions, messages and events.
    Shortest,
    /// One that takes the fewest ticks.
    Fastest,
}

/// How a search goes, and when it gives up.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Which trace it gives.
    pub objective: Objective,
    /// Which endless runs count.
    pub fairness: Fairness,
    /// How many states it may store.
    pub most_states: usize,
    /// How much memory it may take.
    pub most_bytes: usize,
    /// How long it may take.
    pub most_time: Option<Duration>,
    /// Whether states that differ only in bookkeeping are merged. The verdicts are the same either way.
    pub merges: bool,
}

impl Settings {
    /// More than this many states cannot be numbered.
    pub const MOST_STATES: usize = 2_000_000_000;
    /// The default of [`Settings::most_bytes`], in units of 1,000,000.
    pub const DEFAULT_MEGABYTES: usize = 4000;
}

impl Default for Settings {
    fn default() -> Self {
        let (objective, fairness, most_time) = Default::default();
        let (most_states, most_bytes) = (Self::MOST_STATES, Self::DEFAULT_MEGABYTES * 1_000_000);
        Settings { objective, fairness, most_states, most_bytes, most_time, merges: true }
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// How many states it has stored. One counts again for each stage of a temporal formula that it is met in.
    pub states: usize,
    /// About how much memory it takes.
    pub bytes: usize,
    /// How long it has taken.
    pub elapsed: Duration,
}

/// Why a search has stopped short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// [`Settings::most_states`]
    States,
    /// [`Settings::most_bytes`]
    Memory,
    /// [`Settings::most_time`]
    Time,
    /// Its watcher has asked for that.
    Interrupted,
}

/// The answer to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is true.
    Holds,
    /// It is false.
    Fails,
    /// A limit was reached first.
    Unknown,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Verdict::Holds => "holds",
            Verdict::Fails => "fails",
            Verdict::Unknown => "unknown",
        })
    }
}

/// All that a search has found.
#[derive(Debug)]
pub struct Outcome {
    /// The answer.
    pub verdict: Verdict,
    /// A witness or a counterexample, if the answer has one.
    pub trace: Option<Trace>,
    /// Why the answer is unknown.
    pub halt: Option<Halt>,
    /// What has kept growing, if it is.
    pub growth: Vec<String>,
    /// How far it came.
    pub progress: Progress,
    /// Unhandled failures and warnings that some run has.
    pub incidents: Vec<Incident>,
    /// What each agent needs at most. Only [`bounds`] measures that.
    pub needs: BTreeMap<String, Needs>,
}

/// Why a query gets no verdict.
#[derive(Debug)]
pub enum Refusal {
    /// The system cannot be explored.
    Obstacle(Obstacle),
    /// The query has too many state formulas or temporal operators.
    TooLarge,
}

/// Checks a query. The watcher is called often, and can interrupt.
///
/// # Errors
/// The system cannot be explored, or the query is too large.
pub fn check(
    build: &Arc<Build>,
    options: &Options,
    query: &Query,
    settings: &Settings,
    watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Outcome, Refusal> {
    if query.conditions.len() > MOST_FORMULAS {
        return Err(Refusal::TooLarge);
    }
    let automaton = Automaton::of(&query.formula, query.is_existential).map_err(|TooLarge| Refusal::TooLarge)?;
    let formulas: Vec<_> = query.conditions.iter().map(|(term, _)| term.clone()).collect();
    let merges = settings.merges && !visibility::sees_every_turn(query, settings.fairness);
    let space = Space::new(Arc::clone(build), options, &formulas, merges).map_err(Refusal::Obstacle)?;
    let mut search = Search::new(space, &automaton, settings);
    let (trace, halt) = match search.run(watch).map_err(Refusal::Obstacle)? {
        End::Reached(node) => (Some(search.trace(node, &[])), None),
        End::Looped(lasso) => (Some(search.trace(lasso.entry, &lasso.steps)), None),
        End::Exhausted => (None, None),
        End::Halted(halt) => (None, Some(halt)),
    };
    let verdict = match halt {
        Some(_) => Verdict::Unknown,
        None if trace.is_some() == query.is_existential => Verdict::Holds,
        None => Verdict::Fails,
    };
    let growth = halt.map_or_else(Vec::new, |_| {
        let newest = search.store.len().checked_sub(1);
        let path = newest.map(|node| search.frontier.path_to(node as u32)).unwrap_or_default();
        search.space.growth(&Vec::from_iter(path.into_iter().map(|node| search.store.key(node).state)))
    });
    let (incidents, needs) = (search.space.incidents().to_vec(), search.space.needs().clone());
    Ok(Outcome { verdict, trace, halt, growth, progress: search.progress(), incidents, needs })
}

/// Visits every state, and measures [`Outcome::needs`]. Those are bounds only if the verdict is [`Verdict::Holds`].
///
/// # Errors
/// The system cannot be explored.
pub fn bounds(
    build: &Arc<Build>,
    options: &Options,
    settings: &Settings,
    watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Outcome, Refusal> {
    let formula = Formula::Always(Box::new(Formula::All(Vec::new())));
    let always_true = Query { is_existential: false, formula, conditions: Vec::new() };
    // States that could be merged may still differ in the room that they take.
    let settings = Settings { merges: false, objective: Objective::Some, ..settings.clone() };
    check(build, &Options { measures_needs: true, ..options.clone() }, &always_true, &settings, watch)
}
