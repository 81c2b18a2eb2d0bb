//! Frames: plans in progress. How one is pushed, takes a step, and ends.

use super::selection::Passed;
use super::{Intention, Monitor, Station};
use crate::agent::Agent;
use crate::beliefs::Subject;
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Name, Op, Trigger, Word, feature, routine};
use crate::queries::{Environment, Flow};
use crate::storage::{Ref, Storage, WithHeap, record, with_more};
use crate::target::{REACH, part, reaches};

record! {
    Frame {
        /// Its next step, or the `Next` of the step that it waits in.
        pc,
        /// Its [`Trigger`] in the low byte, and flags above.
        flags,
        /// The predicate of its goal, or the number of the transition that it runs.
        predicate,
        depth,;
        below: Ref<Frame>,
        /// The frame that goes on after it. For a failure handler that is further down than `below`.
        caller: Ref<Frame>,
        more: WithHeap<HeapFrame>,
    }
}

with_more!(Frame: HeapFrame);

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct HeapFrame {
    pub(crate) environment: Ref<Environment>,
    pub(crate) literal: Word,
    pub(crate) annotations: Word,
    /// The frame whose sub-plan it runs.
    pub(crate) outer: Ref<Frame>,
    /// Its goal condition and its deadline.
    pub(crate) monitors: Ref<Monitor>,
    pub(crate) passed: Ref<Passed>,
}

impl Frame {
    pub(crate) const ATOMIC: u32 = routine::ATOMIC;
    pub(crate) const CONDITION: u32 = routine::CONDITION;
    pub(crate) const SCOPE: u32 = routine::SCOPE;
    pub(crate) const RETRY: u32 = routine::RETRY;
    /// Its goal retries, but could have no further try.
    pub(crate) const LAST_TRY: u32 = routine::SINGLE_TRY;
    /// It is the bottom of a branch, and `below` belongs to the parent.
    pub(crate) const BRANCH: u32 = 1 << 16;
    pub(crate) const ENDED: u32 = 1 << 17;
    /// Its plan is over, and it tests the formula that the plan was to achieve.
    pub(crate) const CONFIRMING: u32 = 1 << 18;

    /// The flags that a frame can have in this build.
    #[inline(always)] // Also on a device, where it folds.
    fn reached_flags() -> u32 {
        let unless = |is_reached: bool, flags: u32| if is_reached { 0 } else { flags };
        !(unless(reaches(part::ATOMIC), Frame::ATOMIC)
            | unless(reaches(part::REFLECTION), Frame::CONDITION | Frame::SCOPE)
            | unless(reaches(part::RETRY), Frame::RETRY | Frame::LAST_TRY | Frame::CONFIRMING)
            | unless(reaches(part::BRANCHES), Frame::BRANCH))
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is(&self, flag: u32) -> bool {
        self.flags & flag & Frame::reached_flags() != 0
    }

    #[inline(always)]
    pub(crate) fn trigger(&self) -> Trigger {
        Trigger::from_number(self.flags & 0xff).unwrap_or(Trigger::Inline)
    }
}

impl<S: Storage> Agent<S> {
    #[inline(always)]
    pub(crate) fn frame_subject(&self, frame: Ref<Frame>) -> Subject {
        let frame = &self[frame];
        self.subject_with(frame.predicate, frame.literal, frame.annotations)
    }

    pub(crate) fn frame_routine(&self, frame: Ref<Frame>) -> Word {
        self.routine_of(self[frame].environment)
    }

    /// Whether this build can have sub-plans.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn uses_scopes(&self) -> bool {
        REACH.features & feature::SCOPES != 0
    }

    /// The innermost frame whose sub-plans the steps of this one can see.
    #[inline(always)]
    pub(crate) fn scope_of(&self, frame: Ref<Frame>) -> Ref<Frame> {
        if !self.uses_scopes() {
            Ref::NONE
        } else if self[frame].is(Frame::SCOPE) {
            frame
        } else {
            self[frame].outer
        }
    }

    /// Puts a frame on top of `frame.below`.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn push_frame(&mut self, intention: Ref<Intention>, mut frame: Frame) -> Result<Ref<Frame>> {
        if frame.below.is_some() {
            let below = &self[frame.below];
            (frame.depth, frame.flags) =
                (below.depth + 1, frame.flags | below.flags & Frame::ATOMIC & Frame::reached_flags());
        }
        self.claim_frame(frame.depth)?;
        let frame = self.add(frame)?;
        self.set_top(intention, frame);
        Ok(frame)
    }

    /// Runs a body in place of the current step, and starts on it in the same turn.
    #[inline(never)]
    pub(crate) fn run_inline(&mut self, routine: Word) -> Result<Flow> {
        let (intention, top, resume) = (self.roots.agenda.current, self.top(), self.pc);
        let environment = self.enter_routine(Environment { routine, ..Environment::default() })?;
        let outer = if top.is_some() { self.scope_of(top) } else { Ref::NONE };
        let (flags, literal, annotations) = (Trigger::Inline as u32, Name::True.word(), Word::NIL);
        let more = HeapFrame { environment, literal, annotations, outer, ..HeapFrame::default() }.into();
        let frame = Frame { pc: self.pc, flags, below: top, caller: top, more, ..Frame::default() };
        let frame = self.push_frame(intention, frame)?;
        if top.is_some() {
            self[top].pc = resume;
        }
        self.return_to(frame);
        Ok(Flow::Inferred)
    }

    /// The step after the one in whose `Next` a frame rests.
    #[inline(always)]
    pub(crate) fn step_after(&self, frame: Ref<Frame>) -> u32 {
        let (pc, environment) = (self[frame].pc, self[frame].environment);
        pc + (self.code_in(environment, pc) >> 8)
    }

    #[inline(always)]
    pub(crate) fn is_return(&self, frame: Ref<Frame>, address: u32) -> bool {
        self.code_in(self[frame].environment, address) == Op::Return.with(0)
    }

    /// Moves an intention that rests in a `Next` on to its next step, which takes a turn even if it only returns.
    #[inline(always)]
    pub(crate) fn step_over(&mut self, intention: Ref<Intention>) {
        let top = self[intention].top;
        self[top].pc = self.step_after(top);
    }

    /// Ends the step of the current intention, whose next step is at `next`. Finished frames pop at once.
    #[inline(never)]
    pub(crate) fn end_step(&mut self, next: u32) -> Result<Flow> {
        self.finish_step::<false>(next)
    }

    /// As [`Agent::end_step`], for the intention that the interpreter is running, which goes on if it is alone.
    #[inline(never)]
    pub(crate) fn next_step(&mut self, host: &mut dyn Host<S>, next: u32) -> Result<Flow> {
        let flow = self.finish_step::<true>(next)?;
        if flow == Flow::Inferred {
            self.show_step(host);
        }
        Ok(flow)
    }

    #[inline(always)]
    fn finish_step<const MAY_GO_ON: bool>(&mut self, next: u32) -> Result<Flow> {
        let intention = self.roots.agenda.current;
        let Intention { top, flags, .. } = self[intention];
        (self[top].pc, self.pc) = (next, next);
        if Self::may_poll_guards() && !self.roots.agenda.watching_all.is_empty() {
            self.poll_guards()?;
        }
        if self.is_return(top, next) && !self.pop_finished(intention)? {
            return Ok(Flow::StepDone);
        }
        if MAY_GO_ON && self.is_alone() {
            self.go_on_at(self.pc);
            return Ok(Flow::Inferred);
        }
        // One that has just left an atomic plan still has the next turn, as in Jason.
        self.make_ready_as(intention, reaches(part::ATOMIC) && flags & Intention::ATOMIC != 0);
        Ok(Flow::StepDone)
    }

    /// Pops the top frame, and each below that has nothing left to do. Says whether the intention can go on.
    #[inline(always)]
    fn pop_finished(&mut self, intention: Ref<Intention>) -> Result<bool> {
        loop {
            let top = self[intention].top;
            if self[top].is(Frame::CONDITION) {
                self.put(intention, Station::Parked);
                return self.announce_frame(top, Name::Waiting, Some(Name::GoalCondition.word())).map(|()| false);
            }
            if !self.leave_goal(intention, top)? {
                return Ok(false);
            }
            if self.code(self.pc) != Op::Return.with(0) {
                return Ok(true);
            }
        }
    }

    /// Ends the goal of a frame of the current intention as achieved. Says whether a caller goes on.
    #[inline(always)]
    pub(crate) fn leave_goal(&mut self, intention: Ref<Intention>, frame: Ref<Frame>) -> Result<bool> {
        self.announce_frame(frame, Name::Achieved, None)?;
        self.announce_frame(frame, Name::Finished, None)?;
        let (caller, environment) = (self[frame].caller, self[frame].environment);
        self.unwind(intention, caller);
        if caller.is_none() {
            self[intention].station = Station::Gone as u32;
            self.terms.heap.release(intention);
            return Ok(false);
        }
        let (pc, own) = (self.step_after(caller), self[caller].environment);
        self[caller].pc = pc;
        self.go_to(own, pc);
        self.terms.tidy(environment.0);
        Ok(true)
    }

    /// Discards the frames of an intention that are above `bottom`, or all of a branch's own.
    #[inline(always)]
    pub(crate) fn unwind(&mut self, intention: Ref<Intention>, bottom: Ref<Frame>) {
        let mut frame = self[intention].top;
        while (reaches(part::MONITORS | part::REFLECTION) || !reaches(part::HEAP)) && frame != bottom {
            let record = &self[frame];
            let below = if record.is(Frame::BRANCH) { bottom } else { record.below };
            if record.monitors.is_some() || record.is(Frame::SCOPE) {
                self.end_frame(frame);
            }
            self.terms.heap.release(core::mem::replace(&mut frame, below));
        }
        self.set_top(intention, bottom);
    }

    /// Lets go of all that lasts as long as a frame's goal does.
    #[cold]
    pub(crate) fn end_frame(&mut self, frame: Ref<Frame>) {
        if !reaches(part::MONITORS) {
            return;
        }
        let mut monitor = core::mem::take(&mut self[frame].monitors);
        while monitor.is_some() {
            self.cancel(monitor);
            monitor = self[monitor].sibling;
        }
        self[frame].flags |= Frame::ENDED;
        self.scope_has_ended |= self[frame].is(Frame::SCOPE);
    }
}
