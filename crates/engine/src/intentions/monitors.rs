//! Monitors: what an intention waits for, and the conditions that goals are under.

use super::{Cause, Ending, Frame, Intention, Station, Watch};
use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Action, Header, Name, Op, Trigger, Word, feature};
use crate::queries::{Environment, Flow};
use crate::storage::{Links, Ref, Storage, linked, record};
use crate::target::{REACH, part, reaches};

numbered! {
    /// What a monitor is for.
    pub(crate) enum Awaited {
        /// Only its deadline.
        Time,
        /// An event that matches the trigger in its subject.
        Event,
        /// The formula in its subject.
        Formula,
        /// The replies to an ask. Its subject is `{group}(Id, Performative, Missing, Replies)`.
        Reply,
        /// The action in its subject. Its result is the outcome, once there is one.
        Action,
        /// The goal condition of its frame.
        Condition,
        /// The deadline of its frame's goal.
        Deadline,
        /// The time to raise the trigger in its subject.
        Appointment,
        /// Any event, after which the action in its subject is tried again.
        Change,
        /// The loss of the formula in its subject. Its duration is the address of the repair, or zero.
        Guard,
        /// Nothing. Its subject lists the plans that its frame's goal has tried.
        Tried,
    }
}

/// Which formulas are tested at a point of the cycle. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Settling {
    /// In the middle of `-+b`.
    Waits,
    Guards,
    GoalConditions,
}

record! {
    Monitor {
        awaited,
        flags,
        /// The ticks from its start to its deadline, or the number of its action.
        duration,
        deadline_low,
        deadline_high,;
        /// Its place among the timers.
        links: Links,
        intention: Ref<Intention>,
        frame: Ref<Frame>,
        subject: Word,
        /// What receives the elapsed time or the answer, or null.
        result: Word,
        watches: Ref<Watch>,
        /// The next monitor of its frame.
        sibling: Ref<Monitor>,
    }
}

linked!(Monitor);

impl Monitor {
    pub(crate) const TIMED: u32 = 1;
    pub(crate) const DIRTY: u32 = 2;
    /// Its formula has not been tested yet.
    pub(crate) const FRESH: u32 = 4;
    /// It is among the agenda's actions.
    pub(crate) const IN_FLIGHT: u32 = 8;
    /// Its formula was due for a test, or its deadline came, while its intention was frozen.
    pub(crate) const STALE: u32 = 16;
    pub(crate) const OVERDUE: u32 = 32;
    /// It has frozen the block that it guards.
    pub(crate) const HOLDING: u32 = 64;
    /// It guards a formula that has read something whose changes raise no event.
    pub(crate) const POLLED: u32 = 128;
    /// From this bit up stand the high bits of a duration in ticks.
    pub(crate) const DURATION_SHIFT: u32 = 8;

    pub(crate) fn new(awaited: Awaited, subject: Word, result: Word) -> Monitor {
        Monitor { awaited: awaited as u32, subject, result, ..Monitor::default() }
    }

    #[inline]
    pub(crate) fn awaited(&self) -> Awaited {
        Awaited::from_number(self.awaited).unwrap_or(Awaited::Time)
    }

    #[inline]
    pub(crate) fn is(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

impl<S: Storage> Agent<S> {
    /// Parks the current intention in its step until a monitor wakes it.
    pub(crate) fn wait_for(&mut self, monitor: Ref<Monitor>) -> Result<Flow> {
        let (intention, top) = (self.roots.agenda.current, self.top());
        self[top].pc = self.pc;
        (self[monitor].intention, self[intention].monitor) = (intention, monitor);
        self.put(intention, Station::Parked);
        if !self[monitor].is(Monitor::FRESH) {
            self.announce_wait(intention)?;
        }
        Ok(Flow::StepDone)
    }

    pub(crate) fn announce_wait(&mut self, intention: Ref<Intention>) -> Result<()> {
        if !self.uses(feature::META_EVENTS) {
            return Ok(());
        }
        let is_watched = self.is_watched(self[intention].top);
        let reason = if is_watched { self.tell_waiting_reason(intention) } else { self.waiting_reason(intention) }?;
        self.announce_frame(self[intention].top, Name::Waiting, reason)
    }

    /// Ends a wait. Its intention goes on from the start of the next cycle.
    pub(crate) fn wake(&mut self, monitor: Ref<Monitor>) {
        let intention = self[monitor].intention;
        self.cancel(monitor);
        self.move_to(intention, Station::Woken);
    }

    /// Lets the woken intentions go on, and tells each how long it waited.
    #[inline(never)]
    pub(crate) fn admit_woken(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        while let Some(intention) = self.roots.agenda.stations[Station::Woken as usize].pop(&mut self.terms.heap) {
            let (top, tries_again) = (
                self[intention].top,
                REACH.has_trigger(Trigger::Action) && self[self[intention].monitor].awaited() == Awaited::Change,
            );
            match self.finish_wait(host, intention) {
                // The wait has lasted longer than an integer can say.
                Err(fault @ Fault::Inexact) => {
                    self[intention].station = Station::Running as u32;
                    self.within(intention, |agent| agent.fail_step(host, Cause::Fault(fault)))?;
                    continue;
                }
                finished => finished?,
            }
            self.announce_frame(top, Name::Executing, None)?;
            self[top].pc = if tries_again {
                self.start_of_step(self.frame_routine(top), self[top].pc)
            } else {
                self.step_after(top)
            };
            self.make_ready(intention);
        }
        Ok(())
    }

    fn finish_wait(&mut self, host: &mut dyn Host<S>, intention: Ref<Intention>) -> Result<()> {
        let monitor = core::mem::take(&mut self[intention].monitor);
        let result = self[monitor].result;
        // A number that nothing reads is left out of a search's states, so it must not be able to overflow.
        if reaches(part::VARIABLES) && !result.is_null() && !self.terms.is_unread(result) {
            let elapsed = self.elapsed(monitor, host.now())?;
            self.within(intention, |agent| agent.terms.attempt(|terms| terms.unify(result, elapsed)))?;
        }
        Ok(())
    }

    /// Takes a monitor out of every list.
    pub(crate) fn cancel(&mut self, monitor: Ref<Monitor>) {
        self.stop_watching(monitor);
        if reaches(part::TIMERS) && self[monitor].is(Monitor::TIMED) {
            self[monitor].flags &= !Monitor::TIMED;
            self.roots.agenda.timers.remove(&mut self.terms.heap, monitor);
        } else if reaches(part::LATE_ACTIONS) && self[monitor].is(Monitor::IN_FLIGHT) {
            self[monitor].flags &= !Monitor::IN_FLIGHT;
            self.roots.agenda.actions.remove(&mut self.terms.heap, monitor);
        }
    }

    /// Starts the goal condition, the record of tries and the deadline of a new frame, where it has them.
    #[inline(always)]
    pub(crate) fn guard_goal(&mut self, host: &mut dyn Host<S>, frame: Ref<Frame>) -> Result<()> {
        if self[frame].is(Frame::CONDITION) {
            let monitor = self.frame_monitor(frame, Awaited::Condition)?;
            self.mark_dirty(monitor)?;
        }
        if self[frame].is(Frame::RETRY) {
            let monitor = self.frame_monitor(frame, Awaited::Tried)?;
            self[monitor].subject = self.roots.selection.tried;
        }
        if self[frame].trigger() == Trigger::Achieve
            && let Some(deadline) = self.terms.find_annotation(self[frame].annotations, Name::HardDeadline, 1)
        {
            let ticks = self.terms.resolved_argument(self.terms.core(deadline), 0)?;
            if let Some(ticks) = self.terms.as_number(ticks) {
                let monitor = self.frame_monitor(frame, Awaited::Deadline)?;
                self.start_timer(monitor, host.now(), ticks);
            }
        }
        Ok(())
    }

    fn frame_monitor(&mut self, frame: Ref<Frame>, awaited: Awaited) -> Result<Ref<Monitor>> {
        self.trace_interference();
        let (intention, sibling) = (self.roots.agenda.current, self[frame].monitors);
        let monitor =
            self.add(Monitor { intention, frame, sibling, ..Monitor::new(awaited, Word::NULL, Word::NULL) })?;
        self[frame].monitors = monitor;
        Ok(monitor)
    }

    fn next_dirty(&mut self, settling: Settling) -> Option<Ref<Monitor>> {
        loop {
            let is_due = |&monitor: &Ref<Monitor>| match self[monitor].awaited() {
                Awaited::Guard => settling >= Settling::Guards,
                Awaited::Condition => settling >= Settling::GoalConditions,
                _ => true,
            };
            let monitor =
                self.roots.agenda.dirty.iter(&self.terms.heap).map(|watch| self[watch].monitor).find(is_due)?;
            if !self[self[monitor].intention].is_frozen() {
                return Some(monitor);
            }
            self.stop_watching(monitor);
            self[monitor].flags |= Monitor::STALE;
        }
    }

    /// Points the search at the next formula that is in line, if there is one.
    pub(crate) fn enter_dirty_formula(&mut self, host: &mut dyn Host<S>, settling: Settling) -> Result<bool> {
        let Some(monitor) = self.next_dirty(settling) else { return Ok(false) };
        let record = self[monitor];
        let routine = self.terms.image().solver(Name::True.word()).ok_or(Fault::Unsupported)?;
        self.take_up(record.intention);
        let own = self.enter_routine(Environment { routine, ..Environment::default() })?;
        self.terms.heap.set_field(own.0, Environment::field(0), record.subject);
        if reaches(part::REFLECTION) && record.frame.is_some() {
            self.roots.search.environment = self[record.frame].environment;
            self.pc = self.address_of(self.frame_routine(record.frame), Header::Condition);
        }
        (self.roots.search.base, self.terms.trail.boundary, self.roots.search.watcher) = (own.0, own.0, monitor);
        self.stop_watching(monitor);
        self.show_mind(host);
        Ok(true)
    }

    /// Ends the test of a formula, and gives its monitor. Only a wait that is over keeps what the test has bound.
    #[inline(always)]
    pub(crate) fn leave_formula(&mut self, holds: bool) -> Ref<Monitor> {
        let (monitor, start) = (core::mem::take(&mut self.roots.search.watcher), self.roots.search.base);
        self.roots.search.choice = self.roots.search.floor;
        if !holds || self[monitor].awaited() != Awaited::Formula {
            self.terms.undo(start);
        }
        self.return_to(self.top());
        self.terms.tidy(start);
        monitor
    }

    /// Acts on the result of the formula under test.
    pub(crate) fn conclude_formula(&mut self, host: &mut dyn Host<S>, holds: bool) -> Result<()> {
        let monitor = self.leave_formula(holds);
        let record = self[monitor];
        self[monitor].flags &= !Monitor::FRESH;
        match (holds, record.is(Monitor::FRESH)) {
            _ if REACH.has_op(Op::Guard) && record.awaited() == Awaited::Guard => {
                self.conclude_guard(host, monitor, holds)?
            }
            (false, true) => self.announce_wait(record.intention)?,
            (false, false) => {}
            (true, _) if reaches(part::REFLECTION) && record.frame.is_some() => {
                self.end_goal(host, record.intention, record.frame, Ending::Succeed)?
            }
            _ if !REACH.has_action(Action::Wait) => {}
            (true, false) => self.wake(monitor),
            // A formula that holds at once costs no more than any other step.
            (true, true) => {
                self.finish_wait(host, record.intention)?;
                self.cancel(monitor);
                self.lift(record.intention);
                self.end_step(self.step_after(self.top()))?;
            }
        }
        Ok(())
    }
}
