//! The phases of Jason's reasoning cycle. Each moves the agent to its next phase, and says whether fuel is left.

use super::interpreter::Stop;
use crate::agent::{Agent, Phase, Sleep};
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Limit, Name, OTHER_PREDICATE, Op, Program, Trigger, Word, feature, option};
use crate::intentions::{Cause, Ending, Event, Frame, Monitor, Settling, Station};
use crate::queries::Flow;
use crate::storage::{Ref, Storage};
use crate::target::{REACH, part, reaches};

impl<S: Storage> Agent<S> {
    /// Takes in all percepts, and one message.
    #[inline(always)]
    pub(super) fn sense(&mut self, host: &mut dyn Host<S>) -> Result<bool> {
        if self.uses_scopes() && self.scope_has_ended {
            self.show_mind(host);
            self.drop_orphans(host)?;
        }
        if !self.roots.agenda.percepts.is_empty() || self.has_mail() || self.has_news() {
            self.attend(host)?;
        }
        if self.uses(feature::SLEEP_EVENTS) && self.sleep == Sleep::Asleep {
            self.wake_up()?;
        }
        self.phase = Phase::Deliberate;
        self.safe_point()
    }

    #[inline(never)]
    fn attend(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        let patience = (self.program_word(Program::Options) & REACH.options) >> option::PATIENCE_SHIFT;
        if self.cycles_ignored < patience && (self.next_ready().is_some() || !self.event_queue().is_empty()) {
            self.cycles_ignored += 1;
            return Ok(());
        }
        self.show_mind(host);
        if self.has_deferred() {
            self.admit_deferred();
        }
        if self.has_news() {
            self.has_news = false;
            host.sense(self)?;
        }
        if !self.roots.agenda.percepts.is_empty() {
            self.admit_percepts(host)?;
        }
        if self.uses(feature::SLEEP_EVENTS) && self.sleep == Sleep::Asleep {
            self.wake_up()?;
        }
        if reaches(part::MAIL) {
            self.read_mail(host)?;
            self.show_mind(host);
        }
        if patience > 0 {
            self.cycles_ignored = if self.has_mail() { patience } else { 0 };
        }
        Ok(())
    }

    /// A deadline alone does not wake an agent, so that a plan for `+jag_sleeping` may wait.
    fn wake_up(&mut self) -> Result<()> {
        if !self.roots.agenda.mail.is_empty() || !self.event_queue().is_empty() {
            self.sleep = Sleep::Awake;
            self.raise_own(Name::JagAwaking)?;
        }
        Ok(())
    }

    /// Raises one of the events that tell an agent about itself, and says whether it has a plan for that.
    #[cold]
    pub(super) fn raise_own(&mut self, name: Name) -> Result<bool> {
        let subject = self.subject(OTHER_PREDICATE, name.word())?;
        let is_handled = self.has_plans(Trigger::Added, subject, Ref::NONE)?;
        if is_handled {
            self.raise(Trigger::Added, subject)?;
        }
        Ok(is_handled)
    }

    /// Ends the waits that are over, and takes one event.
    #[inline(always)]
    pub(super) fn deliberate(&mut self, host: &mut dyn Host<S>) -> Result<bool> {
        if !self.settle(host, Settling::Guards)? {
            return Ok(false);
        }
        self.admit(host)?;
        let event = self.event_queue().first();
        if event.is_none() {
            self.phase = Phase::Act;
            return Ok(true);
        }
        self.take_event(host, event)
    }

    /// Puts in the queues all whose time has come.
    #[inline(always)]
    pub(super) fn admit(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        if reaches(part::TIMERS) && core::mem::take(&mut self.has_due_timer) {
            self.show_mind(host);
            let now = host.now();
            self.fire_timers(host, now)?;
        }
        if !self.station(Station::Woken).is_empty() {
            self.admit_woken(host)?;
        }
        if self.has_announcements() {
            self.admit_announcements();
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn take_event(&mut self, host: &mut dyn Host<S>, event: Ref<Event>) -> Result<bool> {
        self.show_mind(host);
        self.withdraw(event);
        self.take_up(self[event].intention);
        match self.begin_selection(event).and_then(|()| self.try_next_plan(host)) {
            Ok(Flow::StepDone) => self.put_aside(),
            Ok(_) => {}
            Err(fault) => self.abort_selection(host, fault)?,
        }
        // An event that was dropped leaves the phase as it is.
        if self.phase == Phase::Deliberate { self.safe_point() } else { Ok(true) }
    }

    /// Runs a selection or a step from wherever it has got to. While an intention is alone, one leads to the next.
    #[inline(always)]
    pub(super) fn search(&mut self, host: &mut dyn Host<S>) -> Result<bool> {
        match self.check_room().and_then(|()| self.execute(host)) {
            Ok(Stop::Done) => {}
            Ok(Stop::Paused) => return Ok(false),
            Ok(Stop::Failed) => self.abort_step(host, Cause::False)?,
            Err(fault) if self.phase == Phase::Select => self.abort_selection(host, fault)?,
            Err(fault) => self.abort_step(host, Cause::Fault(fault))?,
        }
        self.put_aside();
        if self.phase == Phase::Step {
            if self.has_deferred() {
                self.admit_deferred();
            }
            self.phase = if self.roots.agenda.dirty.is_empty() { Phase::Sense } else { Phase::Gap };
        }
        if self.phase == Phase::Deliberate { self.safe_point() } else { Ok(true) }
    }

    #[cold]
    fn abort_selection(&mut self, host: &mut dyn Host<S>, fault: Fault) -> Result<()> {
        let owner = if reaches(part::BRANCHES) { self[self.roots.selection.event].intention } else { Ref::NONE };
        if owner.is_some() && self[owner].is_at(Station::Gone) {
            // The fault came while the event's failure climbed out of its branch, so the parent must answer for it.
            self.put_aside();
            self.take_up(owner);
            self.abort_step(host, Cause::Fault(fault))?;
            self.put_aside();
            self.phase = Phase::Act;
            return Ok(());
        }
        let intention = self.roots.agenda.current;
        let top = if intention.is_some() { self[intention].top } else { Ref::NONE };
        self.set_choice(self.roots.search.floor);
        if top.is_none() || self.roots.search.base != self[top].environment.0 {
            self.terms.undo(self.roots.search.base.max(Word::object(1)));
        }
        self.return_to_fail(top);
        self.make_room_to_fail(fault)?;
        self.fail_event(host, Cause::Fault(fault))?;
        self.put_aside();
        self.phase = Phase::Act;
        Ok(())
    }

    /// Where a failure only ever discards its intention, nothing reads the registers.
    #[inline(always)] // Also on a device, where it folds.
    fn return_to_fail(&mut self, frame: Ref<Frame>) {
        if reaches(part::HEAP) || Self::can_take_failures() {
            self.return_to(frame);
        }
    }

    fn make_room_to_fail(&mut self, fault: Fault) -> Result<()> {
        if reaches(part::HEAP) && fault == Fault::Limit(Limit::Memory) {
            (self.roots.search.goal, self.roots.search.annotations) = (Word::NULL, Word::NULL);
            self.collect_garbage()?;
            self.overrun = None;
        }
        Ok(())
    }

    /// Takes one finished action, and chooses the intention whose step it is.
    #[inline(always)]
    pub(super) fn act(&mut self, host: &mut dyn Host<S>) -> Result<bool> {
        if !self.settle(host, Settling::GoalConditions)? {
            return Ok(false);
        }
        if !self.station(Station::Answered).is_empty() {
            self.show_mind(host);
            self.admit_answered(host)?;
        }
        let intention = self.next_ready();
        if intention.is_none() {
            self.turn_is_over |= !self.has_work();
            self.phase = Phase::Sense;
        } else {
            if reaches(part::ATOMIC) {
                self.lift(intention)
            } else {
                self.lift_from(intention, Station::Ready)
            }
            self.take_up(intention);
            self.phase = Phase::Step;
            self.show_step(host);
        }
        Ok(true)
    }

    /// Has the running plan stand at the instruction that the search is in, or that has called the rule which it is in.
    fn note_failed_part(&mut self) {
        let (top, (_, pc)) = (self.top(), self.calling_place(|agent, own| own != agent[agent.top()].environment));
        self[top].pc = pc - 1;
    }

    #[cold]
    fn abort_step(&mut self, host: &mut dyn Host<S>, cause: Cause) -> Result<()> {
        let mut intention = self.roots.agenda.current;
        while self[intention].is_at(Station::Gone) {
            // A branch that has ended was moving its parent on, which must not be left half-way.
            intention = self[intention].parent;
            if !reaches(part::BRANCHES) || intention.is_none() || !matches!(cause, Cause::Fault(_)) {
                return Ok(());
            }
            self.take_up(intention);
        }
        // The effects of an action are one step, as are all initial beliefs. Only the registers know which has failed.
        if self.is_in_stretch() && matches!(cause, Cause::Fault(_)) {
            self.note_failed_part();
        }
        #[cfg(feature = "alloc")]
        if self.is_starting() {
            self.features |= feature::FAILED_TO_START;
            self.note_failed_part();
        }
        self.roll_back()?;
        // A fault may have come after the step put its intention somewhere.
        self.interrupt(host, intention);
        self.cut_since(self[self.top()].environment.0);
        self.return_to_fail(self.top());
        if let Cause::Fault(fault) = cause {
            if REACH.has_op(Op::Open) {
                self.abandon_gatherings();
            }
            self.make_room_to_fail(fault)?;
        }
        self.fail_step(host, cause)
    }

    /// Lets waiting intentions see what a step has changed. If that was half of `-+b`, the step then goes on.
    pub(super) fn close_gap(&mut self, host: &mut dyn Host<S>) -> Result<bool> {
        if !self.settle(host, if self.roots.agenda.replacing.is_some() { Settling::Waits } else { Settling::Guards })? {
            return Ok(false);
        }
        self.phase = Phase::Sense;
        let replacing = core::mem::take(&mut self.roots.agenda.replacing);
        if replacing.is_some() {
            self.take_up(replacing);
            (self.pc, self.phase) = (self.gap_pc, Phase::Step);
        }
        Ok(true)
    }

    /// Tests the formulas that may have come true.
    #[inline(always)]
    pub(super) fn settle(&mut self, host: &mut dyn Host<S>, settling: Settling) -> Result<bool> {
        let is_settled = self.roots.agenda.dirty.is_empty() && self.roots.search.watcher.is_none();
        if !reaches(part::WATCHES) || is_settled { Ok(true) } else { self.test_formulas(host, settling) }
    }

    /// A limit fails the plan that waits for the formula under test, or is under it. Any other fault makes that false.
    #[cold]
    fn abort_formula(&mut self, host: &mut dyn Host<S>, fault: Fault) -> Result<()> {
        self.roots.search.choice = self.roots.search.floor;
        self.roots.search.environment = Ref::new(self.roots.search.base);
        self.make_room_to_fail(fault)?;
        if !matches!(fault, Fault::Limit(_)) {
            self.warn_in_wait(host, fault)?;
            return self.conclude_formula(host, false);
        }
        let monitor = self.leave_formula(false);
        let Monitor { intention, frame, .. } = self[monitor];
        if reaches(part::REFLECTION) && frame.is_some() {
            return self.end_goal(host, intention, frame, Ending::Fail(Cause::Fault(fault)));
        }
        self.interrupt(host, intention);
        self.fail_step(host, Cause::Fault(fault))
    }

    #[inline(never)]
    fn test_formulas(&mut self, host: &mut dyn Host<S>, settling: Settling) -> Result<bool> {
        while self.roots.search.watcher.is_some() || self.enter_dirty_formula(host, settling)? {
            match self.execute(host) {
                Ok(Stop::Paused) => return Ok(false),
                Ok(stop) => self.conclude_formula(host, stop == Stop::Done)?,
                Err(fault) => self.abort_formula(host, fault)?,
            }
            self.put_aside();
            if !self.safe_point()? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
