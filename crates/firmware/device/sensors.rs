//! What the sensors say, and what the agent has been told. It gets the difference at the start of a cycle.
//!
//! Sensors are numbered in term order. So, as in a world, what has vanished comes first and then what has appeared,
//! each in term order. Setting a sensor takes no memory, and cannot fail.

use super::host::Wiring;
use super::{Board, Reading, Source};
use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::{Host, Mishap};
use crate::image::Word;
use crate::intentions::Mail;
use crate::program::{self, Memory, READINGS, SENSOR_WORDS};
use crate::target::{part, reaches};
use crate::terms::Parts;

/// A bit for each sensor that is present, and the arguments of all.
#[derive(Clone, Copy)]
struct View {
    present: [u32; SENSOR_WORDS],
    readings: [Reading; READINGS],
}

pub(super) struct Sensors {
    said: View,
    told: View,
}

#[inline(always)] // Also on a device, where it folds.
fn place(sensor: usize) -> (usize, u32) {
    (if SENSOR_WORDS > 1 { sensor / 32 } else { 0 }, 1 << (sensor % 32))
}

impl View {
    fn percept(&self, agent: &mut Agent<Memory>, sensor: usize) -> Result<Word> {
        if !reaches(part::TERMS) {
            return Ok(Word::NIL);
        }
        let (functor, negated, readings) = program::shape(sensor);
        let terms = &mut agent.terms;
        let core = terms.structure_of(functor, &self.readings[readings], |terms, reading| reading.build(terms))?;
        terms.assemble(Parts { negated, ..Parts::plain(core) })
    }
}

impl Sensors {
    #[inline(always)] // Also on a device, where it folds.
    fn view(&self, is_new: bool) -> &View {
        if is_new { &self.said } else { &self.told }
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(super) fn is_present(&self, sensor: usize) -> bool {
        let (word, bit) = place(sensor);
        self.said.present[word] & bit != 0
    }

    /// Says whether anything is new.
    #[inline(always)] // Also on a device, where it folds.
    pub(super) fn set_flags(&mut self, word: usize, mask: u32, flags: u32) -> bool {
        let changed = (self.said.present[word] ^ flags) & mask;
        self.said.present[word] ^= changed;
        changed != 0
    }

    /// Says whether anything is new.
    #[inline(always)] // Also on a device, where it folds.
    pub(super) fn set(&mut self, sensor: usize, is_present: bool, readings: &[Reading]) -> bool {
        let (word, bit) = place(sensor);
        let is_new = self.set_flags(word, bit, u32::from(is_present).wrapping_neg());
        if readings.is_empty() {
            return is_new;
        }
        let own = &mut self.said.readings[program::shape(sensor).2];
        let differs = own != readings;
        own.copy_from_slice(readings);
        is_new || differs
    }

    /// Takes account of a change that the agent has made itself.
    pub(super) fn follow(&mut self, sensor: usize, is_believed: bool) {
        let (word, bit) = place(sensor);
        if (self.told.present[word] & bit != 0) != is_believed {
            self.told.present[word] ^= bit;
            self.set(sensor, is_believed, &[]);
        }
    }

    /// The sensors of a word that are as the agent has been told.
    #[inline(always)] // Also on a device, where it folds.
    fn unchanged(&self, word: usize) -> u32 {
        let mut both = self.said.present[word] & self.told.present[word];
        for sensor in (32 * word..program::sensor_count().min(32 * word + 32)).filter(|_| READINGS > 0) {
            let readings = program::shape(sensor).2;
            if self.said.readings[readings.clone()] != self.told.readings[readings] {
                both &= !place(sensor).1;
            }
        }
        both
    }
}

impl<B: Board> Wiring<'_, B> {
    /// A reading that the agent's numbers cannot hold is left out, with a warning.
    #[inline(always)] // Also on a device, where it folds.
    pub(super) fn tell_sensors(&mut self, agent: &mut Agent<Memory>) -> Result<()> {
        self.tell_changes(agent, false)?;
        self.tell_changes(agent, true)?;
        self.outside.sensors.told = self.outside.sensors.said;
        Ok(())
    }

    fn tell_changes(&mut self, agent: &mut Agent<Memory>, appear: bool) -> Result<()> {
        for word in 0..SENSOR_WORDS {
            let mut changed = self.outside.sensors.view(appear).present[word] & !self.outside.sensors.unchanged(word);
            while changed != 0 {
                let sensor = 32 * word + changed.trailing_zeros() as usize;
                changed &= changed - 1;
                agent.make_room()?;
                let news =
                    if appear { Mail::APPEARED } else { 0 } | if program::is_own(sensor) { Mail::OWN } else { 0 };
                match self.outside.sensors.view(appear).percept(agent, sensor) {
                    Ok(percept) => agent.take_in(self, program::predicate(sensor), percept, news)?,
                    Err(Fault::Inexact) if appear => self.mishap(Mishap::Warning, 0),
                    Err(Fault::Inexact) => {}
                    Err(fault) => return Err(fault),
                }
            }
        }
        Ok(())
    }
}
