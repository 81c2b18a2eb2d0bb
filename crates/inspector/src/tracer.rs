//! Gives each thing that happens in a run its place in time.

use conatus_engine::Moment;
use conatus_engine::image::Limit;
use conatus_system::{Agent, Incident, Line, Observer, System, TestEvent, Watcher, incidents};
use serde::{Deserialize, Serialize};

/// A point in a run. Turn 0 is over before any agent has run, and moment 0 of each other comes before its agent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Cursor {
    pub(crate) turn: u64,
    pub(crate) moment: u32,
}

impl Cursor {
    pub(crate) fn start_of(turn: u64) -> Self {
        Cursor { turn, moment: 0 }
    }

    pub(crate) fn end_of(turn: u64) -> Self {
        Cursor { turn, moment: u32::MAX }
    }

    /// Moves on to a moment. What a step does has the cursor of that step.
    pub(crate) fn count(&mut self, moment: Moment) {
        self.moment += u32::from(!matches!(moment, Moment::Percepts | Moment::Action(_) | Moment::Message { .. }));
    }
}

/// Something that happens, or the system between two turns.
pub(crate) enum Sight<'a> {
    Before(&'a System),
    Moment(&'a System, &'a mut Agent, Moment),
    Line(Line<'a>),
    Incident(Incident),
    /// An agent, and something that the command would say of it on standard error.
    Remark(&'a str, String),
    WorldEvent(&'a str),
    After(&'a System),
}

/// Passes on the sights of one turn.
pub(crate) struct Tracer<'a> {
    pub(crate) cursor: Cursor,
    pub(crate) sources: &'a conatus_compiler::Sources,
    pub(crate) visit: &'a mut dyn FnMut(Cursor, Sight<'_>),
}

impl Tracer<'_> {
    pub(crate) fn see(&mut self, sight: Sight<'_>) {
        (self.visit)(self.cursor, sight);
    }
}

impl Watcher for Tracer<'_> {
    fn moment(&mut self, system: &System, agent: &mut Agent, moment: Moment) {
        self.cursor.count(moment);
        self.see(Sight::Moment(system, agent, moment));
    }

    fn world_event(&mut self, name: &str) {
        self.see(Sight::WorldEvent(name));
    }
}

impl Observer for Tracer<'_> {
    fn print(&mut self, line: Line<'_>) {
        self.see(Sight::Line(line));
    }

    fn report(&mut self, incident: Incident) {
        self.see(Sight::Incident(incident));
    }

    fn warn(&mut self, message: &str) {
        self.see(Sight::Remark("", format!("warning: {message}")));
    }

    fn test_event(&mut self, agent: &str, event: TestEvent) {
        if let TestEvent::Failed { spot, verdict } = event {
            self.see(Sight::Remark(agent, incidents::describe_assertion(agent, spot.as_ref(), &verdict, self.sources)));
        }
    }

    fn overflowed(&mut self, agent: &str, limit: Limit) {
        self.see(Sight::Remark(agent, format!("warning: {agent} overflowed its {} limit", limit.name())));
    }

    fn watcher(&mut self) -> Option<&mut dyn Watcher> {
        Some(self)
    }
}

/// Lends an agent to something that makes terms. One that those could bring to its limit is copied first.
pub(crate) fn with_room<T>(agent: &mut Agent, work: impl FnOnce(&mut Agent) -> T) -> T {
    const AMPLE_WORDS: usize = 1 << 22;
    let is_ample = agent.heap_words() + AMPLE_WORDS < agent.terms().image().limit(Limit::Memory) as usize;
    if is_ample { work(agent) } else { work(&mut agent.clone()) }
}
