//! What a debugger needs of a system: to hold it between two steps, and to look at it in the middle of a turn.

use std::time::Instant;

use conatus_compiler::Build;
use conatus_engine::Moment;

use crate::Agent;
use crate::observer::Observer;
use crate::system::System;
use crate::tape::Tape;
use crate::world::World;

/// A debugger, which an [`Observer`] may have.
pub trait Watcher {
    /// An agent of a followed system is at a moment. It is not among the system's agents meanwhile.
    fn moment(&mut self, system: &System, agent: &mut Agent, moment: Moment);

    /// Its beliefs or goals are about to be tested, or to change by anything but a step.
    fn glimpse(&mut self, _agent: &Agent) {}

    /// One of the world's events has happened in a followed system.
    fn world_event(&mut self, name: &str);

    /// Whether to call [`Watcher::control`] now. A system that has a recording asks before each step.
    fn wants_control(&mut self) -> bool {
        false
    }

    /// The run and its clock stand still until this returns. All output and the recording have been written.
    fn control(&mut self, _system: &mut System) {}
}

impl System {
    /// From now on, shows each moment to the watcher, or none. The run is the same either way.
    pub fn follow(&mut self, is_followed: bool) {
        if std::mem::replace(&mut self.is_followed, is_followed) && !is_followed {
            for seat in self.roster.all_seats() {
                self.roster.get(seat).into_iter().flat_map(|member| &mut member.agent).for_each(|it| it.follow(false));
            }
        }
    }

    #[cold]
    pub(crate) fn show_moment(&self, agent: &mut Agent, moment: Moment, observer: &mut dyn Observer) {
        observer.watcher().into_iter().for_each(|watcher| watcher.moment(self, agent, moment));
    }

    #[cold]
    pub(crate) fn give_control(&mut self, observer: &mut dyn Observer) {
        self.flush_tape(None);
        // The run asks again before long, and then ends if this has failed.
        let _ = observer.flush();
        let since = Instant::now();
        observer.watcher().into_iter().for_each(|watcher| watcher.control(self));
        self.time.leave_out(since.elapsed());
    }

    /// How many steps have been recorded or replayed.
    pub fn steps(&self) -> u64 {
        self.tape().map_or(0, Tape::steps)
    }

    /// What it runs.
    pub fn build(&self) -> &Build {
        &self.build
    }

    /// The agent of this name, unless it is in its turn.
    pub fn agent(&self, name: &str) -> Option<&Agent> {
        self.roster[self.roster.find(name.as_bytes())?].agent.as_deref()
    }

    /// The instance of the engine that is the world.
    pub fn world(&self) -> Option<&Agent> {
        self.world.as_ref().map(World::agent)
    }
}
