//! Deadlines.

use super::{Awaited, Cause, Ending, Monitor};
use crate::agent::Agent;
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Action, Name, Word};
use crate::storage::{Ref, Storage};
use crate::target::{REACH, part, reaches};
use crate::terms::Number;

/// From here on, a number cannot be every whole number.
const EXACT_TICKS: u64 = crate::terms::EXACT as u64;
/// With this taken off their bits, the real numbers from [`EXACT_TICKS`] on continue the whole ones.
const EXPONENT_BIAS: u64 = (EXACT_TICKS as f64).to_bits() - EXACT_TICKS;

impl Monitor {
    pub(crate) fn deadline(&self) -> u64 {
        u64::from(self.deadline_high) << 32 | u64::from(self.deadline_low)
    }

    pub(crate) fn set_deadline(&mut self, deadline: u64) {
        (self.deadline_low, self.deadline_high) = (deadline as u32, (deadline >> 32) as u32);
    }

    /// The ticks from the start of its timer to its deadline.
    pub(crate) fn ticks(&self) -> i64 {
        match u64::from(self.flags >> Monitor::DURATION_SHIFT) << 32 | u64::from(self.duration) {
            bits if reaches(part::REALS) && bits >= EXACT_TICKS => f64::from_bits(bits + EXPONENT_BIAS) as i64,
            bits => bits as i64,
        }
    }

    /// There is room for 56 bits, so a long duration is kept as the real number that it was given as.
    fn set_ticks(&mut self, ticks: u64) {
        let is_real = reaches(part::REALS) && ticks >= EXACT_TICKS;
        let bits = if is_real { (ticks as f64).to_bits() - EXPONENT_BIAS } else { ticks };
        self.flags =
            self.flags & ((1 << Monitor::DURATION_SHIFT) - 1) | ((bits >> 32) as u32) << Monitor::DURATION_SHIFT;
        self.duration = bits as u32;
    }
}

impl<S: Storage> Agent<S> {
    pub(crate) fn start_timer(&mut self, monitor: Ref<Monitor>, now: u64, ticks: Number) {
        let record = &mut self[monitor];
        record.set_ticks(ticks.whole().max(0) as u64);
        let deadline = now.saturating_add(record.ticks() as u64);
        record.set_deadline(deadline);
        record.flags |= Monitor::TIMED;
        self.has_due_timer |= deadline == now;
        let mut previous = self.roots.agenda.timers.last();
        while previous.is_some() && self[previous].deadline() > deadline {
            previous = Ref::new(self[previous].links.previous);
        }
        self.roots.agenda.timers.insert(&mut self.terms.heap, previous, monitor);
    }

    pub(crate) fn elapsed(&mut self, monitor: Ref<Monitor>, now: u64) -> Result<Word> {
        let record = self[monitor];
        self.terms.number((now.wrapping_sub(record.deadline()) as i64).wrapping_add(record.ticks()))
    }

    /// Whether a monitor is that of a wait whose program can read how long it took.
    pub(crate) fn tells_elapsed(&self, monitor: &Monitor) -> bool {
        matches!(monitor.awaited(), Awaited::Time | Awaited::Event | Awaited::Formula)
            && !monitor.result.is_null()
            && !self.terms.is_unread(monitor.result)
    }

    /// The tick at which the agent next has something to do by itself.
    #[inline(always)]
    pub fn next_deadline(&self) -> Option<u64> {
        let first = self.roots.agenda.timers.first();
        (reaches(part::TIMERS) && first.is_some()).then(|| self[first].deadline())
    }

    /// Acts on every deadline that has come.
    #[inline(never)]
    pub(crate) fn fire_timers(&mut self, host: &mut dyn Host<S>, now: u64) -> Result<()> {
        while self.next_deadline().is_some_and(|deadline| deadline <= now) {
            let monitor = self.roots.agenda.timers.first();
            let record = self[monitor];
            self.cancel(monitor);
            match record.awaited() {
                _ if record.intention.is_some() && self[record.intention].is_frozen() => {
                    self[monitor].flags |= Monitor::OVERDUE
                }
                Awaited::Appointment if REACH.has_action(Action::At) => self.raise_quoted(record.subject)?,
                Awaited::Deadline if reaches(part::ANNOTATIONS) => {
                    let cause = Cause::Given(Name::DeadlineReached, Word::NO_TEXT, Word::NIL);
                    self.end_goal(host, record.intention, record.frame, Ending::Fail(cause))?;
                }
                Awaited::Reply if reaches(part::MAIL) => self.stop_asking(host, monitor)?,
                Awaited::Event | Awaited::Formula if reaches(part::WATCHES) && record.result.is_null() => {
                    let cause =
                        Cause::Given(Name::WaitTimeout, self.terms.plain_message("timeout in .wait"), Word::NIL);
                    self.interrupt(host, record.intention);
                    self.within(record.intention, |agent| agent.fail_step(host, cause))?;
                }
                _ => self.wake(monitor),
            }
            self.show_mind(host);
        }
        Ok(())
    }

    /// Raises a quoted trigger as an external event.
    pub(crate) fn raise_quoted(&mut self, quoted: Word) -> Result<()> {
        let (trigger, literal) = self.terms.trigger_parts(quoted).ok_or(crate::Fault::WrongArguments)?;
        self.post_event(trigger, literal)
    }
}
