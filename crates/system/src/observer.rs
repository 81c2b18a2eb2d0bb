//! What a run shows to whoever watches it.

use std::ops::ControlFlow;

use conatus_compiler::Location;
use conatus_engine::image::Limit;

use crate::incident::{Incident, Spot};
use crate::watching::Watcher;

/// Text that an agent prints.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The agent's name.
    pub agent: &'a str,
    /// The text.
    pub text: &'a str,
    /// Whether it is shown without the agent's name.
    pub is_bare: bool,
    /// Whether a new line follows. Only bare text can lack one.
    pub ends_line: bool,
}

/// What a test reports.
#[derive(Clone, Debug)]
pub enum TestEvent {
    /// An assertion held.
    Passed,
    /// An assertion was false.
    Failed {
        /// The step that made it, unless it was an intention of its own.
        spot: Option<Spot>,
        /// What was wrong.
        verdict: Verdict,
    },
    /// The test's goal has been achieved.
    Done,
}

/// Why an assertion is false.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// A value is not what it should be.
    Mismatch {
        /// What it should be, in words and terms.
        expected: String,
        /// What it is.
        actual: String,
    },
    /// The test's own words.
    Message(String),
}

/// Receives the output of a run.
pub trait Observer {
    /// An agent prints.
    fn print(&mut self, line: Line<'_>);

    /// Something went wrong, or is left undone.
    fn report(&mut self, incident: Incident);

    /// Something is wrong outside the agents.
    fn warn(&mut self, _message: &str) {}

    /// An agent has chosen the plan whose trigger stands here. Only a watched build tells of that.
    fn plan_chosen(&mut self, _agent: &str, _trigger: Location) {}

    /// An agent has made an assertion, or finished a test.
    fn test_event(&mut self, _agent: &str, _event: TestEvent) {}

    /// An agent had no slot left for an event, an intention or a goal.
    fn overflowed(&mut self, _agent: &str, _limit: Limit) {}

    /// An action has succeeded without being carried out, as the run stubs actions.
    fn stubbed(&mut self, _agent: &str, _action: &str) {}

    /// The debugger that watches the run, if one does.
    fn watcher(&mut self) -> Option<&mut dyn Watcher> {
        None
    }

    /// Called now and then, and before the system sleeps: the time to pass on what has been held back.
    fn flush(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
