//! What a host may do to a system between two calls of [`System::run`].

use conatus_engine::image::Trigger;
use conatus_engine::{Parts, Word};

use crate::system::System;

impl System {
    /// Gives an agent the new goal `namespace::name(number)`. Says whether the agent exists and had room for it.
    pub fn post_goal(&mut self, agent: &str, namespace: &str, name: &str, number: i32) -> bool {
        let Some(seat) = self.roster.find(agent.as_bytes()) else { return false };
        let Some(agent) = self.roster[seat].agent.as_mut() else { return false };
        let terms = agent.terms();
        let goal = terms.atom(name).and_then(|name| {
            let core = terms.structure(name, &[Word::int(number)])?;
            let namespace = terms.atom(namespace)?;
            terms.literal(Parts { namespace, ..Parts::plain(core) })
        });
        let is_posted = goal.and_then(|goal| agent.post_event(Trigger::Achieve, goal)).is_ok();
        self.schedule.wake(seat);
        is_posted
    }

    /// The names of all agents, the oldest first.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.roster.names()
    }

    /// The tick that the clock shows.
    pub fn now(&self) -> u64 {
        self.time.elapsed()
    }

    /// Lets the run go on for at most so many more ticks.
    pub fn end_after(&mut self, ticks: u64) {
        self.keep_pace(true);
        self.options.until = Some(self.time.now().saturating_add(ticks));
    }
}
