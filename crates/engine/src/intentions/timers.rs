//! Deadlines.

use super::{Awaited, Cause, Ending, Monitor};
use crate::agent::Agent;
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Action, Name, Word};
use crate::storage::{Ref, Storage};
use crate::target::{REACH, part, reaches};
use crate::terms::Number;

impl Monitor {
    pub(crate) fn deadline(&self) -> u64 {
        u64::from(self.deadline_high) << 32 | u64::from(self.deadline_low)
    }

    pub(crate) fn set_deadline(&mut self, deadline: u64) {
        (self.deadline_low, self.deadline_high) = (deadline as u32, (deadline >> 32) as u32);
    }
}

impl<S: Storage> Agent<S> {
    pub(crate) fn start_timer(&mut self, monitor: Ref<Monitor>, now: u64, ticks: Number) {
        let ticks = ticks.whole().max(0) as u64;
        let deadline = now.saturating_add(ticks);
        self.has_due_timer |= ticks == 0;
        let record = &mut self[monitor];
        record.set_deadline(deadline);
        let bits = record.flags & ((1 << Monitor::DURATION_SHIFT) - 1) | Monitor::TIMED;
        (record.flags, record.duration) = (bits | ((ticks >> 32) as u32) << Monitor::DURATION_SHIFT, ticks as u32);
        let mut previous = self.roots.agenda.timers.last();
        while previous.is_some() && self[previous].deadline() > deadline {
            previous = Ref::new(self[previous].links.previous);
        }
        self.roots.agenda.timers.insert(&mut self.terms.heap, previous, monitor);
    }

    pub(crate) fn elapsed(&mut self, monitor: Ref<Monitor>, now: u64) -> Result<Word> {
        let record = self[monitor];
        let duration = u64::from(record.flags >> Monitor::DURATION_SHIFT) << 32 | u64::from(record.duration);
        let elapsed = now.wrapping_sub(record.deadline()).wrapping_add(duration);
        // A duration keeps 56 bits, which is more than a number does.
        self.terms.number((elapsed & u64::MAX >> Monitor::DURATION_SHIFT) as i64)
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
        }
        Ok(())
    }

    /// Raises a quoted trigger as an external event.
    pub(crate) fn raise_quoted(&mut self, quoted: Word) -> Result<()> {
        let (trigger, literal) = self.terms.trigger_parts(quoted).ok_or(crate::Fault::WrongArguments)?;
        self.post_event(trigger, literal)
    }
}
