//! Choosing a plan for an event: the first whose trigger matches and whose context holds.

use bytemuck::{Pod, Zeroable};

use super::events::HeapEvent;
use super::{Cause, Event, Frame, HeapFrame, Intention};
use crate::agent::{Agent, Phase};
use crate::beliefs::Subject;
use crate::fault::Result;
use crate::host::{Host, Moment};
use crate::image::{Header, Name, Op, Trigger, Word, feature, option};
use crate::queries::{Environment, Flow, entry};
use crate::storage::{Kind, Ref, Storage, WithHeap, move_words, record, with_more};
use crate::target::{REACH, part, reaches};

/// How many finished frames a tail call looks through for an earlier round of the same loop.
const LONGEST_CYCLE: usize = 16;

/// A selection under way.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Selection {
    pub(crate) event: Ref<Event>,
    pub(crate) candidates: Word,
    pub(crate) more: WithHeap<HeapSelection>,
}

with_more!(Selection: HeapSelection);

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct HeapSelection {
    /// The frame of which the present candidate is a sub-plan.
    pub(crate) scope: Ref<Frame>,
    pub(crate) passed: Ref<Passed>,
    /// The event, if a plan applied to it and was put to `select__option`.
    pub(crate) consulted: Ref<Event>,
    /// What a goal that retries will have tried, if the present candidate is chosen.
    pub(crate) tried: Word,
}

record! {
    /// A plan whose context was false, kept only to explain a failure.
    Passed {
        furthest,;
        routine: Word,
        earlier: Ref<Passed>,
    }
}

impl<S: Storage> Agent<S> {
    /// Lists the plans to try for an event that is in no queue. Its intention, if it has one, must be current.
    #[inline(always)]
    pub(crate) fn begin_selection(&mut self, event: Ref<Event>) -> Result<()> {
        let (record, subject) = (self[event], self.event_subject(event));
        if self.uses_scopes() && record.intention.is_none() && record.scope.is_some() {
            self.select_for(event);
            self.roots.selection.candidates = self.sub_plans(record.scope, record.trigger(), subject)?;
            return Ok(());
        }
        self.begin_selection_of(event, record.trigger(), subject, record.scope)
    }

    /// As [`Agent::begin_selection`], of an event that any plan in sight may take, and whose parts are at hand.
    #[inline(always)]
    pub(super) fn begin_selection_of(
        &mut self,
        event: Ref<Event>,
        trigger: Trigger,
        subject: Subject,
        scope: Ref<Frame>,
    ) -> Result<()> {
        self.select_for(event);
        self.roots.selection.candidates = self.candidates(trigger, subject, scope)?;
        Ok(())
    }

    #[inline(always)] // Also on a device, where it folds.
    fn select_for(&mut self, event: Ref<Event>) {
        let earlier = core::mem::replace(&mut self.roots.selection.event, event);
        if !reaches(part::HEAP) && earlier.is_some() {
            self.terms.heap.release(earlier);
        }
        if Kind::Passed.is_reached() {
            self.roots.selection.passed = Ref::NONE;
        }
        self.phase = Phase::Select;
    }

    /// Points the search at the head of the next candidate. If there is none, the selection is over.
    #[inline(never)]
    pub(crate) fn try_next_plan(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        self.try_next_plan_here(host)
    }

    /// As [`Agent::try_next_plan`], for the subgoal of an intention that is alone.
    #[inline(always)]
    pub(super) fn try_next_plan_here(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let mut candidates = self.roots.selection.candidates;
        if !reaches(part::HEAP) {
            return if self.skip_false_contexts() { Ok(Flow::Go) } else { self.decline_event(host) };
        }
        let Some((routine, scope)) = self.next_plan(&mut candidates) else { return self.decline_event(host) };
        self.roots.selection.candidates = candidates;
        let environment = self.enter_routine(Environment { routine, ..Environment::default() })?;
        self.roots.selection.scope = scope;
        if self.uses_scopes() && scope.is_some() {
            self.inherit_variables(scope, environment)?;
        }
        let HeapEvent { literal, annotations, .. } = *self[self.roots.selection.event];
        let goal = self.terms.core(literal);
        let search = &mut self.roots.search;
        (search.base, search.goal, search.annotations) = (environment.0, goal, annotations);
        self.terms.trail.boundary = environment.0;
        self.furthest = 0;
        self.show_mind(host);
        Ok(Flow::Go)
    }

    /// Gives a sub-plan the variables of its parent. Each intention undoes only its own bindings, so one that runs in
    /// another intention than its parent gets copies.
    #[inline(never)]
    fn inherit_variables(&mut self, parent: Ref<Frame>, environment: Ref<Environment>) -> Result<()> {
        let count = self.header(self[environment].routine, Header::Inherited) as usize;
        let first_slot = |environment: Ref<Environment>| environment.0.address() + 1 + Environment::field(0);
        let (from, to) = (first_slot(self[parent].environment), first_slot(environment));
        move_words(&mut self.terms.heap.words, from..from + count, to);
        // An intention is older than all of its own frames.
        let intention = self.roots.agenda.current;
        if intention.is_none() || parent.0 < intention.0 {
            let slots = self.slots_of(environment)?;
            let from = self.terms.copy(slots)?.address() + 1;
            move_words(&mut self.terms.heap.words, from..from + count, to);
        }
        Ok(())
    }

    /// Goes to the next candidate, past the propositions that its context starts with, unless one of them is false.
    /// Says whether there was a candidate. If all are false it stops in the last, since trying any takes fuel.
    #[inline(always)] // Also on a device, where it folds.
    fn skip_false_contexts(&mut self) -> bool {
        let (mut candidates, mut has_candidate) = (self.roots.selection.candidates, false);
        while let Some((routine, _)) = self.next_plan(&mut candidates) {
            (self.roots.selection.candidates, self.pc, has_candidate) = (candidates, entry(routine), true);
            loop {
                let word = self.code(self.pc);
                if word & 0xff != Op::Call.with(0) {
                    return true;
                }
                if !self.holds_proposition(word >> 8) {
                    break;
                }
                self.pc += 2;
            }
        }
        has_candidate
    }

    /// Takes back what the present candidate bound, and notes how far its context got.
    #[inline(always)]
    pub(crate) fn pass_candidate(&mut self) -> Result<()> {
        let environment = Ref::<Environment>::new(self.roots.search.base);
        self.terms.undo(environment.0);
        if Kind::Passed.is_reached() && self.furthest != 0 {
            let (routine, earlier) = (self[environment].routine, self.roots.selection.passed);
            self.roots.selection.passed = self.add(Passed { furthest: self.furthest, routine, earlier })?;
        }
        Ok(())
    }

    /// Makes the present candidate, whose context holds, the top of the event's intention or of a new one.
    #[inline(never)]
    pub(crate) fn adopt_candidate(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let (event, HeapSelection { scope, passed, .. }) = (self.roots.selection.event, *self.roots.selection);
        let (Event { trigger, predicate, caller, mut intention, .. }, HeapEvent { literal, annotations, .. }) =
            (self[event], *self[event]);
        let environment = self.roots.search.environment;
        if self.has_choice() {
            self.cut_to(self.roots.search.floor);
        }
        if intention.is_none() {
            if self.uses(feature::BOUNDED) && !self.claim_intention() {
                self.phase = Phase::Act;
                return Ok(Flow::StepDone);
            }
            intention = self.new_intention()?;
            if self.uses_scopes() {
                self[intention].scope = scope;
            }
            self.roots.agenda.current = intention;
        }
        let mut flags =
            if reaches(part::HEAP) { self.header(self.routine_of(environment), Header::Flags) } else { trigger };
        if reaches(part::RETRY) && flags & Frame::LAST_TRY != 0 && self.may_have_further_try()? {
            flags &= !Frame::LAST_TRY;
        }
        let (pc, below) = (self.pc, self[intention].top);
        let more = HeapFrame { environment, literal, annotations, outer: scope, monitors: Ref::NONE, passed }.into();
        let mut frame = Frame { pc, flags, predicate, depth: 0, below, caller, more };
        if caller.is_some() && caller == below && self.is_return(caller, self.step_after(caller)) {
            self.collapse_tail_call(&mut frame);
        }
        let frame = self.push_frame(intention, frame)?;
        let is_plain = flags & (Frame::CONDITION | Frame::RETRY) == 0 && annotations == self.roots.beliefs.own_source;
        if reaches(part::MONITORS) && !is_plain {
            self.guard_goal(host, frame)?;
        }
        if self.uses(feature::WATCHED | feature::FOLLOWED) {
            let plan = self.place(self[environment].routine, None);
            host.plan_chosen(plan);
            self.show_moment(host, Moment::Chosen(plan));
        }
        self.announce_frame(frame, Name::Executing, None)?;
        if REACH.has_trigger(Trigger::Action) && flags & 0xff == Trigger::Action as u32 {
            // Nothing may come between the condition of an action and its first effects.
            self.go_on_at(pc);
            return Ok(Flow::Go);
        }
        Ok(self.end_selection(host, pc))
    }

    /// Lets the current intention take the step at `pc`, which its top frame has reached, when its turn comes.
    #[inline(always)]
    fn end_selection(&mut self, host: &mut dyn Host<S>, pc: u32) -> Flow {
        if self.is_alone() {
            self.go_on_at(pc);
            self.show_step(host);
            return Flow::Go;
        }
        self.make_ready(self.roots.agenda.current);
        self.phase = Phase::Act;
        Flow::StepDone
    }

    /// Lets a frame replace an earlier round of the same loop, with the finished frames between them.
    ///
    /// Jason replaces only the top frame. Those between may go too when no program could tell.
    #[inline]
    fn collapse_tail_call(&mut self, new: &mut Frame) {
        let mut frame = new.below;
        for _ in 0..if self.has_option(option::KEEP_FRAMES) { 0 } else { LONGEST_CYCLE } {
            let old = self[frame];
            if self.uses(feature::META_EVENTS) && self.is_watched(frame) {
                return;
            }
            if old.is(Frame::CONDITION | Frame::SCOPE | Frame::BRANCH)
                || (old.monitors.is_some() && !self.is_last_try(&old))
                || old.below != old.caller
            {
                return;
            }
            if (old.flags ^ new.flags) & 0xff == 0
                && old.predicate == new.predicate
                && self.is_same_predicate(&old, new)
            {
                new.flags |= if self[new.below].is(Frame::ATOMIC) { Frame::ATOMIC } else { 0 };
                (new.below, new.caller) = (old.below, old.caller);
                if !reaches(part::HEAP) {
                    return self.unwind(self.roots.agenda.current, old.below);
                }
                let base = if old.caller.is_some() { self[old.caller].environment.0 } else { Word::NULL };
                self.terms.trail.boundary = self.roots.search.choice.0.max(base);
                return self.terms.tidy(old.environment.0);
            }
            if old.below.is_none() || !self.is_return(old.below, self.step_after(old.below)) || self.can_be_seen(frame)
            {
                return;
            }
            frame = old.below;
        }
    }

    #[inline]
    fn is_same_predicate(&self, old: &Frame, new: &Frame) -> bool {
        let (old_core, new_core) = (self.terms.core(old.literal), self.terms.core(new.literal));
        !reaches(part::TERMS)
            || new.predicate != crate::image::OTHER_PREDICATE
            || (self.terms.same_atom(self.terms.functor(old_core), self.terms.functor(new_core))
                && self.terms.arity(old_core) == self.terms.arity(new_core))
    }

    /// Whether some plan is told when the goal of a frame ends.
    #[cold]
    pub(super) fn is_watched(&mut self, frame: Ref<Frame>) -> bool {
        let trigger = if self[frame].trigger() == Trigger::Test { Trigger::TestState } else { Trigger::GoalState };
        self.has_plans(trigger, self.frame_subject(frame), Ref::NONE) != Ok(false)
    }

    /// Whether a program could notice that a finished frame has gone.
    #[inline]
    fn can_be_seen(&mut self, frame: Ref<Frame>) -> bool {
        let may_be_seen = reaches(part::HEAP) || REACH.has_trigger(Trigger::AchieveFailed);
        may_be_seen
            && self[frame].trigger().failure().is_some_and(|failure| {
                self.uses(feature::GOAL_INSPECTION)
                    || self.has_plans(failure, self.frame_subject(frame), self[frame].outer) != Ok(false)
            })
    }

    /// Deals with an event for which no plan applies. One that is merely dropped does not use up the cycle's event.
    #[inline(never)]
    fn decline_event(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let event = self.roots.selection.event;
        let (trigger, intention) = (self[event].trigger(), self[event].intention);
        if self.uses(feature::FOLLOWED) && trigger.is_belief() && self.roots.selection.passed.is_some() {
            host.moment(self, Moment::Ignored);
        }
        match trigger {
            // Passing over every plan that applies is not a way to go on.
            _ if REACH.has_op(Op::Offer) && self.has_skipped => {}
            Trigger::Action if REACH.has_trigger(Trigger::Action) => return self.decline_action(host),
            Trigger::Added | Trigger::Removed if intention.is_some() => {
                self.step_over(intention);
                self.return_to(self[intention].top);
                return Ok(self.end_selection(host, self.pc));
            }
            Trigger::Added | Trigger::Removed if self.has_option(option::REQUEUE) => {
                self.roots.agenda.deferred.push(&mut self.terms.heap, event);
            }
            Trigger::Achieve | Trigger::Test | Trigger::Establish => self.fail_event(host, Cause::NoPlan)?,
            Trigger::AchieveFailed | Trigger::TestFailed if Self::can_take_failures() && intention.is_some() => {
                self.abandon_handling(host)?
            }
            _ => {
                self.phase = Phase::Deliberate;
                return Ok(Flow::StepDone);
            }
        }
        self.phase = Phase::Act;
        Ok(Flow::StepDone)
    }

    /// The intention of the event under selection, which is made if it has none yet.
    pub(crate) fn selecting_intention(&mut self) -> Result<Ref<Intention>> {
        if self.roots.agenda.current.is_none() {
            self.roots.agenda.current = self.new_intention()?;
        }
        Ok(self.roots.agenda.current)
    }
}
