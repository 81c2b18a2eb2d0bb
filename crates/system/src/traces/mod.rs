//! Every sequence of actions that a system can take, in the steps of PRS or in the turns of a run.
//!
//! `stage` makes one move with the engine, with its choices answered by a `script`. `search` makes all moves of all
//! states, which gives a `graph`, and `listing` reads the traces off that.

mod graph;
mod host;
mod listing;
mod script;
mod search;
mod stage;
mod state;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use conatus_compiler::Build;

use crate::Options;
use crate::incident::{Incident, Spot};
pub(crate) use script::Script;

/// How far a search for traces goes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// How many actions a trace may have before it is cut.
    pub actions: usize,
    /// How many states may be visited, a large one counting as several, and how many traces listed.
    pub states: usize,
}

impl Default for Bounds {
    fn default() -> Self {
        Bounds { actions: 100, states: 500_000 }
    }
}

/// How a trace ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TraceEnd {
    /// It could go on beyond the bound.
    Cut,
    /// All goals have ended, and some failure was not handled.
    Fail,
    /// All goals have ended well.
    Ok,
    /// An intention is left, and no agent acts again unless an event comes.
    Stuck,
}

/// One sequence of actions and events.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trace {
    /// How it ends.
    pub end: TraceEnd,
    /// The actions that succeeded and the events that happened, in order.
    pub actions: Vec<Arc<str>>,
}

impl fmt::Display for Trace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self.end {
            TraceEnd::Cut => "cut:",
            TraceEnd::Fail => "fail:",
            TraceEnd::Ok => "ok:",
            TraceEnd::Stuck => "stuck:",
        })?;
        self.actions.iter().try_for_each(|action| write!(out, " {action}"))
    }
}

/// Why there is no set of traces.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// The program does something whose outcomes cannot be listed.
    Unexplorable {
        /// Who did it.
        agent: String,
        /// What it did.
        cause: &'static str,
        /// Where, if that is known.
        spot: Option<Spot>,
    },
    /// An agent or the world reached a limit of its own, or could not go on.
    Broken(Incident),
    /// An agent lost an event or an intention, as it had no slot for it.
    Overflow {
        /// Which agent.
        agent: String,
        /// The name of the limit.
        limit: &'static str,
    },
    /// The agents could not be made.
    NoStart(String),
    /// The world fails to gain one of its facts.
    NoWorld(String),
    /// There are more states than [`Bounds::states`].
    TooManyStates,
    /// There are more traces than that.
    TooManyTraces,
}

/// The result of a complete search.
#[derive(Clone, Debug)]
pub struct Traces {
    /// Every trace once, in order.
    pub traces: Vec<Trace>,
    /// The actions that failed as there is no clause for them.
    pub undeclared: BTreeSet<Arc<str>>,
    /// One warning for each place where an error made a condition false.
    pub warnings: Vec<Incident>,
}

impl Traces {
    /// Explores a build. Plans and exits are tried in every order only if it was compiled with open choices.
    pub fn of(build: &Arc<Build>, bounds: Bounds, options: &Options) -> Result<Traces, Refusal> {
        let (mut stage, start) = stage::Stage::new(build, options)?;
        let mut graph = search::explore(&mut stage, &start, bounds, state::Pace::Steps)?;
        graph.unite(search::explore(&mut stage, &start, bounds, state::Pace::Turns)?);
        let (undeclared, warnings) = stage.into_remarks();
        Ok(Traces { traces: listing::traces(&graph, bounds)?, undeclared, warnings })
    }
}
