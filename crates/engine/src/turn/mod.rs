//! A turn: reasoning cycles, until the agent touches the outside, has nothing to do, or runs out of fuel.

mod ahead;
mod cycle;
#[cfg(feature = "alloc")]
mod encoding;
#[cfg(feature = "alloc")]
mod exploring;
mod interpreter;
mod moves;
#[cfg(feature = "alloc")]
mod outline;
mod outside;
#[cfg(feature = "alloc")]
pub mod portrait;
#[cfg(feature = "alloc")]
mod saving;
mod start;
mod steps;

#[cfg(feature = "alloc")]
pub use exploring::Needs;
pub(crate) use interpreter::Stop;

use crate::agent::{Agent, Phase, Sleep};
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Name, Section, feature};
use crate::storage::Storage;
use crate::target::{part, reaches};
#[cfg(feature = "alloc")]
pub use outline::{Activity, Branch};

/// How a turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The agent needs no turn before a percept, a message, the end of an action or [`Agent::next_deadline`].
    Idle,
    /// It acted, sent or touched something shared, and has more to do.
    Busy,
    /// It used all its fuel, and goes on from the same point in its next turn.
    OutOfFuel,
}

impl<S: Storage> Agent<S> {
    /// Runs one turn.
    ///
    /// # Errors
    /// A fault fails a plan, and is no error here. Only when there is no room even for that is the agent stuck, and
    /// it must then be given no further turn.
    pub fn turn(&mut self, host: &mut dyn Host<S>) -> Result<Turn> {
        if !self.refuel(host) {
            return Ok(Turn::OutOfFuel);
        }
        // Hosts differ in when they ask an idle agent, so that must spend no fuel and pass no safe point.
        self.turn_is_over |= self.phase == Phase::Sense && !self.has_work();
        // Other agents may have changed what a guard reads.
        let is_cycle_due = self.phase == Phase::Sense && !self.turn_is_over;
        if Self::may_poll_guards() && !self.roots.agenda.watching_all.is_empty() && is_cycle_due {
            self.poll_guards()?;
        }
        self.finish_turn(host)
    }

    /// Starts a turn, and says whether it has fuel.
    #[inline(always)] // Also on a device, where it folds.
    fn refuel(&mut self, host: &mut dyn Host<S>) -> bool {
        let full = self.terms.image().section(Section::Fuel);
        if self.owes_fuel && self.fuel >= full {
            self.fuel -= full;
            return false;
        }
        self.fuel = if core::mem::take(&mut self.owes_fuel) { full - self.fuel } else { full };
        if reaches(part::TIMERS) {
            self.has_due_timer = self.next_deadline().is_some_and(|deadline| deadline <= host.now());
        }
        true
    }

    #[inline(always)]
    fn run_cycles(&mut self, host: &mut dyn Host<S>) -> Result<Turn> {
        // The phases stand in their order, so that an ordinary cycle falls through them.
        loop {
            if self.phase == Phase::Sense && core::mem::take(&mut self.turn_is_over) {
                if self.has_work() || self.fall_asleep()? {
                    return Ok(Turn::Busy);
                }
                // What the registers last pointed to is garbage now.
                if reaches(part::HEAP) {
                    (self.roots.search, self.roots.selection, self.terms.trail) = Default::default();
                }
                self.terms.heap.note_rest();
                return Ok(Turn::Idle);
            }
            let has_fuel = (self.phase != Phase::Sense || self.sense(host)?)
                && (self.phase != Phase::Deliberate || self.deliberate(host)?)
                && (self.phase != Phase::Act || self.act(host)?)
                && (!matches!(self.phase, Phase::Select | Phase::Step) || self.search(host)?)
                && (!reaches(part::WATCHES) || self.phase != Phase::Gap || self.close_gap(host)?);
            if !has_fuel {
                return Ok(Turn::OutOfFuel);
            }
        }
    }

    /// Whether a turn would do anything, deadlines apart.
    #[inline]
    pub fn has_work(&self) -> bool {
        use crate::intentions::Station::{Answered, Woken};
        let agenda = &self.roots.agenda;
        self.next_ready().is_some()
            || !self.event_queue().is_empty()
            || self.has_mail()
            || self.has_news()
            || !agenda.percepts.is_empty()
            || self.has_announcements()
            || !(agenda.dirty.is_empty() && self.station(Woken).is_empty() && self.station(Answered).is_empty())
            || (self.uses_scopes() && self.scope_has_ended)
            || (reaches(part::TIMERS) && self.has_due_timer)
            || !matches!(self.phase, Phase::Sense | Phase::Act)
    }

    /// Says whether falling asleep raised an event.
    #[inline]
    fn fall_asleep(&mut self) -> Result<bool> {
        let is_news =
            self.uses(feature::SLEEP_EVENTS) && self.sleep == Sleep::Awake && self.raise_own(Name::JagSleeping)?;
        self.sleep = if is_news { Sleep::Drowsy } else { Sleep::Asleep };
        Ok(is_news)
    }

    /// Spends a unit of fuel, collects garbage if that is due, and says whether fuel is left.
    ///
    /// No word of the heap may be held across a safe point.
    #[inline(always)]
    fn safe_point(&mut self) -> Result<bool> {
        if self.terms.heap.is_due() {
            self.collect_garbage()?;
        }
        self.fuel -= 1;
        Ok(self.fuel > 0)
    }

    /// Fails if a limit has been overrun. Each overrun fails one plan.
    #[inline(always)]
    fn check_room(&mut self) -> Result<()> {
        if reaches(part::HEAP) && self.overrun.is_some() {
            self.overrun.take().map_or(Ok(()), |limit| Err(limit.into()))
        } else {
            Ok(())
        }
    }
}
