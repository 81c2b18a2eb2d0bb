//! A turn in two parts: what another thread can work out early, or the test of the guards; and the rest.
//!
//! Together they leave the agent just as one [`Agent::turn`] would, garbage included.

use super::Turn;
use crate::agent::{Agent, Phase};
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Action, Section, feature};
use crate::intentions::Settling;
use crate::storage::Storage;

impl<S: Storage> Agent<S> {
    /// Runs a turn, or gives nothing at a step that the host puts off. [`Agent::finish_turn`] must then follow.
    ///
    /// # Errors
    /// As [`Agent::turn`].
    pub fn turn_ahead(&mut self, host: &mut dyn Host<S>) -> Result<Option<Turn>> {
        self.features |= feature::AHEAD;
        let turn = self.turn(host);
        self.features &= !feature::AHEAD;
        turn.map(|turn| Some(turn).filter(|&turn| turn != Turn::OutOfFuel || self.fuel_left() == 0))
    }

    /// Runs the rest of a turn, on the fuel that is left.
    ///
    /// # Errors
    /// As [`Agent::turn`].
    pub fn finish_turn(&mut self, host: &mut dyn Host<S>) -> Result<Turn> {
        let turn = self.run_cycles(host);
        self.tell_overflows(host);
        turn
    }

    /// How much fuel its last turn used.
    pub fn fuel_used(&self) -> u32 {
        self.terms.image().section(Section::Fuel).saturating_sub(self.fuel_left())
    }

    pub(super) fn fuel_left(&self) -> u32 {
        if self.owes_fuel { 0 } else { self.fuel }
    }

    /// Starts a turn, and runs it until each guard has seen the percepts. Says whether fuel is left.
    ///
    /// If so, [`Agent::finish_turn`] must follow, or [`Agent::end_turn`] where the host starts an action that waited.
    ///
    /// # Errors
    /// As [`Agent::turn`].
    pub fn test_guards(&mut self, host: &mut dyn Host<S>) -> Result<bool> {
        debug_assert!(self.starts_cycle());
        let has_fuel = self.refuel(host) && self.sense(host)? && self.settle(host, Settling::Guards)?;
        self.tell_overflows(host);
        Ok(has_fuel)
    }

    /// Whether its next turn starts with a new cycle.
    pub fn starts_cycle(&self) -> bool {
        self.phase == Phase::Sense && !self.turn_is_over
    }

    /// Ends a turn after [`Agent::test_guards`].
    pub fn end_turn(&mut self) {
        self.phase = Phase::Sense;
    }

    /// Goes back before the instruction just fetched, if the host puts it off. Only a plain step can wait like that.
    #[cold]
    pub(super) fn puts_off(&mut self, host: &mut dyn Host<S>, action: Option<Action>) -> bool {
        let is_plain = !(self.is_in_condition() || self.is_in_stretch() || self.is_inquiring);
        let is_put_off = is_plain && host.puts_off(action);
        self.pc -= u32::from(is_put_off);
        is_put_off
    }
}
