//! All that a host attaches to a system: an environment, input from other threads, its own calls, and a recording.
//!
//! The system moves in steps, each with at most one turn. Input is taken only at the start of a step, so the number of
//! that step is all that a recording needs to put it back.

mod actions;
mod calls;
mod environment;
mod handle;
mod inputs;
mod network;
mod percepts;
mod saving;
mod servers;

use std::time::Duration;

use conatus_engine::Fault;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use calls::{Callback, Registration, Reply};
pub use environment::{Action, Environment};
pub use handle::{Handle, KeepAlive, Percepts};
pub(crate) use network::entries_at;
pub use network::{Arrival, Destination, Letter, Link, News, Port};
pub(crate) use saving::SavedOutside;

use crate::clock::Time;
use crate::observer::Observer;
use crate::probe::Unexplorable;
use crate::roster::Seat;
use crate::system::{Ending, Progress, System};
use crate::tape::{Tape, image_digest};
use actions::Pending;
use handle::Input;
use percepts::PerceptStore;
use saving::Checkpoints;

/// On the virtual clock, how many steps busy agents may keep input from other threads waiting.
const LONGEST_DELAY: u32 = 4096;

pub(crate) struct Outside {
    handle: Handle,
    environment: Option<Box<dyn Environment>>,
    /// In a replay this holds without one.
    has_environment: bool,
    /// What gets the deferred internal actions.
    performer: Option<Box<dyn Environment>>,
    registrations: Vec<Registration>,
    tape: Option<Tape>,
    /// With a tape, the digest of the image.
    pub(crate) image: String,
    network: Option<network::Network>,
    pending: Pending,
    percepts: PerceptStore,
    client: Option<servers::Client>,
    has_started: bool,
    /// How many steps have passed since no agent could move.
    busy_steps: u32,
    checkpoints: Checkpoints,
}

impl Outside {
    /// On the virtual clock, other threads are heard one input at a time, when no agent can move. The run then depends
    /// on the order of their inputs, but not on their speed.
    fn take_inputs(&mut self, is_virtual: bool) -> Vec<Input> {
        let mut inbox = self.handle.inbox();
        let was_idle = self.busy_steps == 0;
        self.busy_steps = self.busy_steps % LONGEST_DELAY + 1;
        let takes_all = std::mem::take(&mut inbox.has_own_input) || !is_virtual || self.busy_steps == LONGEST_DELAY;
        let count = inbox.inputs.len().min(if takes_all { usize::MAX } else { was_idle.into() });
        inbox.inputs.drain(..count).collect()
    }
}

impl Drop for Outside {
    fn drop(&mut self) {
        self.cancel((Seat(0), 0), (Seat(u32::MAX), u32::MAX));
        let mut inbox = self.handle.inbox();
        inbox.is_closed = true;
        inbox.inputs.clear();
    }
}

impl System {
    fn outside(&mut self) -> &mut Outside {
        let interrupter = self.interrupter();
        self.outside.get_or_insert_with(|| {
            Box::new(Outside {
                handle: Handle::new(interrupter),
                environment: None,
                has_environment: false,
                performer: None,
                registrations: Vec::new(),
                tape: None,
                image: String::new(),
                network: self.options.host.as_ref().map(|host| network::Network::new(&self.build, host)),
                pending: Pending::default(),
                percepts: PerceptStore::default(),
                client: None,
                has_started: false,
                busy_steps: 0,
                checkpoints: Checkpoints::default(),
            })
        })
    }

    pub(crate) fn tape(&self) -> Option<&Tape> {
        self.outside.as_ref()?.tape.as_ref()
    }

    /// Whether the outside comes from a recording.
    pub fn is_replay(&self) -> bool {
        self.tape().is_some_and(Tape::is_replay)
    }

    /// A way to reach the system from any thread.
    pub fn handle(&mut self) -> Handle {
        self.outside().handle.clone()
    }

    /// Adds internal actions and functions, of which the compiler has been told.
    pub fn register(&mut self, registrations: Vec<Registration>) {
        self.outside().registrations.extend(registrations);
    }

    /// Starts an environment, which from now on gets the agents' actions.
    ///
    /// # Errors
    /// It could not start.
    pub fn connect(&mut self, mut environment: Box<dyn Environment>) -> Result<(), String> {
        let handle = self.handle();
        environment.start(&handle, &self.roster.names().collect::<Vec<_>>()).map_err(|error| error.to_string())?;
        // No agent may start without its first percepts, whichever thread gave them.
        handle.inbox().has_own_input = true;
        let outside = self.outside();
        (outside.environment, outside.has_environment) = (Some(environment), true);
        Ok(())
    }

    /// Records on, or replays from, the tape that the build was compiled through. It is the last thing to attach.
    ///
    /// # Errors
    /// The file cannot be written, or is damaged.
    pub fn attach_tape(&mut self, tape: Tape) -> Result<(), String> {
        let has_environment = self.outside().has_environment;
        let image = image_digest(&self.build);
        self.outside().has_environment = tape.begin(&image, has_environment)?;
        self.outside().image = image;
        if tape.is_replay() {
            self.outside().handle.inbox().is_closed = true;
        }
        self.outside().tape = Some(tape);
        Ok(())
    }

    /// Whether the recording, if there is one, is sound so far.
    ///
    /// # Errors
    /// It could not be written, or could not be followed.
    pub fn check_tape(&self) -> Result<(), String> {
        self.tape().map_or(Ok(()), Tape::check)
    }

    /// Cancels the pending actions, drops the environment, and completes the recording.
    ///
    /// # Errors
    /// The recording could not be written, or could not be followed.
    pub fn detach(&mut self) -> Result<(), String> {
        if let Some(Ending::Stopped { status }) = self.ending {
            self.announce_stop(status, 0);
        }
        self.outside.take().and_then(|mut outside| outside.tape.take()).map_or(Ok(()), |tape| tape.close())
    }

    /// What `ask` finds out from outside the system, or what it found out in the recorded run.
    pub(crate) fn consult<T: Serialize + DeserializeOwned>(
        &mut self,
        kind: &str,
        ask: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Fault> {
        if let Some(probe) = &self.probe {
            return Err(probe.refuse(match kind {
                "calendar" | "nanoseconds" => Unexplorable::Clock,
                "call" => Unexplorable::Call,
                _ => Unexplorable::Outside,
            }));
        }
        match self.tape().cloned() {
            Some(tape) => tape.consult(kind, || ask(self)).ok_or(Fault::Unsupported),
            None => Ok(ask(self)),
        }
    }

    /// Starts a step: sets the clock and takes input. Gives the ending if a recording has no further step.
    #[inline(never)]
    pub(crate) fn begin_step(&mut self, observer: &mut dyn Observer) -> Option<Ending> {
        if observer.watcher().is_some_and(|watcher| watcher.wants_control()) {
            self.give_control(observer);
        }
        if self.outside.as_mut()?.checkpoints.count_step() {
            self.consider_checkpoint();
        }
        let outside = self.outside.as_mut()?;
        if !std::mem::replace(&mut outside.has_started, true) {
            // The time that it took to attach things is not the agents'.
            self.time = Time::new(self.options.clock);
        }
        let mut inputs = outside.take_inputs(self.time.is_virtual());
        let tape = outside.tape.clone();
        self.keep_pace(!inputs.is_empty());
        if let Some(tape) = tape {
            let mut now = self.time.now();
            while let Some((ending, is_last)) = tape.begin_step(&mut now, &mut inputs) {
                if is_last {
                    return Some(ending);
                }
                // The host ran the system again after this ending.
                self.conclude(ending, observer);
            }
            self.time.set(now);
            self.record_slip("slip");
        }
        inputs.into_iter().for_each(|input| self.take_input(input, observer));
        None
    }

    /// Records how much the real clock has left out, if that has changed, or takes it from the recording.
    pub(crate) fn record_slip(&mut self, kind: &str) {
        if let Some(slip) = self.tape().and_then(|tape| tape.exchange_slip(kind, self.time.slip())) {
            self.time.replay(self.time.now(), slip);
        }
    }

    /// Notes that the agents run on this thread from now on.
    pub(crate) fn claim_thread(&self) {
        if let Some(outside) = &self.outside {
            outside.handle.inbox().runner = std::thread::current().id();
        }
    }

    /// Writes out the recording so far, with the ending if the run has one.
    pub(crate) fn flush_tape(&self, ending: Option<Ending>) {
        if let Some(tape) = self.tape() {
            tape.flush(ending);
        }
    }

    /// When no agent can move: waits for input if the run must, and then says how it stands.
    pub(crate) fn await_input(&mut self, may_sleep: bool) -> Option<Progress> {
        let (is_replay, interrupter) = (self.is_replay(), self.interrupter());
        let outside = self.outside.as_mut()?;
        outside.busy_steps = 0;
        let inbox = outside.handle.inbox();
        if is_replay || !inbox.inputs.is_empty() {
            return Some(Progress::Busy);
        }
        let (is_acting, is_kept) = (!outside.pending.is_empty(), inbox.keep_alives > 0);
        drop(inbox);
        // An action takes no virtual time. If it did, a loop with a `.wait` in it would spin meanwhile.
        let holds_clock = is_acting && self.time.is_virtual();
        if !holds_clock && (self.schedule.next_alarm().is_some() || !(is_acting || is_kept)) {
            return None;
        }
        match self.options.until {
            _ if !may_sleep => {}
            Some(until) if !self.time.is_virtual() => interrupter.sleep(self.time.until(until.saturating_add(1))),
            _ => interrupter.sleep(Duration::MAX),
        }
        Some(Progress::Waiting)
    }
}
