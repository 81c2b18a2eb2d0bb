//! The host of an agent on a device. It is compiled as the top layer of each firmware's copy of the engine.
//!
//! `crate::program` is the rest of what the generator writes: the image, the sizes and the table of sensors.

mod foreign;
mod host;
mod sensors;
mod terms;
mod values;

pub use foreign::ForeignValue;
pub use host::{Board, Call, Message, Overflow, Place, Progress, Ticket};
pub use terms::Term;
pub use values::{Reading, Refusal, Source, Value};

use crate::agent::Agent;
use crate::host::{ActionId, Outcome};
use crate::image::{OTHER_PREDICATE, Word};
use crate::program::{self, Memory};
use crate::target::{part, reaches};
use crate::turn::Turn;
use host::Wiring;
use sensors::Sensors;

/// When an agent next needs a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    /// At once.
    Now,
    /// At this tick, or sooner if a sensor changes, a message comes or an action finishes.
    At(u64),
    /// When a sensor changes, a message comes or an action finishes.
    OnInput,
    /// Never: it has called `.stopMAS`.
    Stopped,
    /// Never: its memory is so full that it cannot even fail a plan.
    Stuck,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Life {
    Unborn,
    Running,
    Stopped,
    Stuck,
}

/// All of a device that is not its agent.
struct Outside {
    life: Life,
    overflows: [u16; 3],
    sensors: Sensors,
}

/// An agent, and what it knows of its board.
#[repr(C)] // The agent comes first, so that one pointer serves for both.
pub struct Device {
    agent: Agent<Memory>,
    outside: Outside,
}

impl Device {
    /// All zeros, so that a static one costs no flash.
    #[allow(unsafe_code)]
    // SAFETY: every field is a number, a flag, or an enum that has a variant at zero. The compiler checks that, as it
    // checks the value of every constant. `Agent::start` sets those that must not be zero.
    pub const UNBORN: Device = unsafe { core::mem::zeroed() };

    /// The agent, which is started if that has not been done. A device that has ended has none.
    #[inline(always)] // Also on a device, where it folds.
    fn living(&mut self) -> Option<&mut Agent<Memory>> {
        if self.outside.life != Life::Running {
            self.start();
        }
        (self.outside.life == Life::Running).then_some(&mut self.agent)
    }

    #[inline(always)] // Also on a device, where it folds.
    fn start(&mut self) {
        if self.outside.life == Life::Unborn {
            self.outside.life = if self.agent.start(program::name()).is_ok() { Life::Running } else { Life::Stuck };
        }
    }

    /// Runs one turn.
    pub fn step(&mut self, board: &mut impl Board) -> Wake {
        let turn = match self.living() {
            Some(_) => self.agent.turn(&mut Wiring { board, outside: &mut self.outside }),
            None => Ok(Turn::Idle),
        };
        while let Some(kind) = self.agent.take_overflow() {
            let what = match kind {
                0 => Overflow::Events,
                1 => Overflow::Intentions,
                _ => Overflow::GoalDepth,
            };
            let count = &mut self.outside.overflows[what as usize];
            *count += u16::from(*count < u16::MAX);
            board.overflowed(what);
        }
        if turn.is_err() {
            self.outside.life = Life::Stuck;
        }
        match (self.outside.life, turn) {
            (Life::Running, Ok(Turn::Idle)) => self.agent.next_deadline().map_or(Wake::OnInput, Wake::At),
            (Life::Running, _) => Wake::Now,
            (Life::Stopped, _) => Wake::Stopped,
            _ => Wake::Stuck,
        }
    }

    #[cfg(test)]
    pub(crate) fn fuel_used(&self) -> u32 {
        self.agent.fuel_used()
    }

    /// Lets the sensors that share a belief with the agent say what the agent has made it, from its start on.
    pub fn follow(&mut self, board: &mut impl Board) {
        if self.outside.life == Life::Unborn
            && self.living().is_some()
            && self.agent.begin(&mut Wiring { board, outside: &mut self.outside }).is_err()
        {
            self.outside.life = Life::Stuck;
        }
        for sensor in (0..program::sensor_count()).filter(|&sensor| program::is_own(sensor)) {
            self.outside.sensors.follow(sensor, self.agent.has_beliefs(program::predicate(sensor)));
        }
    }

    /// Sets a sensor, with as many readings as it has arguments if it is present.
    #[inline(always)] // Also on a device, where it folds.
    pub fn set(&mut self, sensor: usize, is_present: bool, readings: &[Reading]) {
        self.agent.has_news |= self.outside.sensors.set(sensor, is_present, readings);
    }

    /// Sets, in one word of the sensors, those that have no arguments.
    #[inline(always)] // Also on a device, where it folds.
    pub fn set_flags(&mut self, word: usize, mask: u32, flags: u32) {
        self.agent.has_news |= self.outside.sensors.set_flags(word, mask, flags);
    }

    /// Whether a sensor is present.
    #[inline(always)] // Also on a device, where it folds.
    pub fn is_present(&self, sensor: usize) -> bool {
        self.outside.sensors.is_present(sensor)
    }

    /// The tick at which the agent next has something to do by itself.
    pub fn deadline(&self) -> Option<u64> {
        self.agent.next_deadline()
    }

    /// Gives the outcome of an action that was to finish later.
    pub fn finish(&mut self, ticket: Ticket, has_succeeded: bool) {
        let outcome = if has_succeeded { Outcome::Succeeded } else { Outcome::Failed(Word::NO_TEXT) };
        self.agent.finish_action(ActionId(ticket.0), outcome);
    }

    /// How often something has found no slot.
    pub fn overflows(&self, of: Overflow) -> u16 {
        self.outside.overflows[of as usize]
    }

    /// Tells the agent that a percept has appeared or vanished.
    pub fn perceive(&mut self, percept: &impl Source, is_present: bool) -> Result<(), Refusal> {
        let agent = self.living().ok_or(Refusal::Ended)?;
        agent.make_room()?;
        let literal = percept.build(&mut agent.terms)?;
        let predicate = agent.subject(OTHER_PREDICATE, literal)?.predicate;
        // No plan could tell of a belief that the program does not name.
        if predicate != OTHER_PREDICATE || reaches(part::REFLECTION) {
            agent.perceive_as(predicate, literal, is_present, false)?;
        }
        Ok(())
    }

    /// Puts a message in the mailbox. `id` is that of a question, and `answers` that of the question of a reply.
    pub fn receive(
        &mut self,
        [sender, performative]: [&str; 2],
        content: &impl Source,
        [id, answers]: [Option<&str>; 2],
    ) -> Result<(), Refusal> {
        let agent = self.living().ok_or(Refusal::Ended)?;
        agent.make_room()?;
        let terms = &mut agent.terms;
        let message = crate::intentions::Message {
            sender: terms.atom(sender)?,
            performative: terms.atom(performative)?,
            content: content.build(terms)?,
            id: id.map_or(Ok(Word::NIL), |id| terms.atom(id))?,
            answers: answers.map_or(Ok(Word::NIL), |id| terms.atom(id))?,
        };
        Ok(agent.deliver_message(message)?)
    }
}
