//! Raising events, and the belief changes that raise them.

use super::{Frame, Intention, Station};
use crate::agent::{Agent, Phase};
use crate::beliefs::Subject;
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Name, Trigger, Word, feature};
use crate::queries::Flow;
use crate::storage::{Links, List, Ref, Storage, WithHeap, linked, record, with_more};
use crate::target::{part, reaches};
use crate::terms::Parts;

record! {
    Event {
        trigger,
        predicate,;
        links: Links,
        /// The intention that a plan for it extends. Without one the event is external.
        intention: Ref<Intention>,
        /// The frame that goes on when that plan has finished.
        caller: Ref<Frame>,
        more: WithHeap<HeapEvent>,
    }
}

with_more!(Event: HeapEvent);

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct HeapEvent {
    /// The literal without its annotations.
    pub(crate) literal: Word,
    pub(crate) annotations: Word,
    /// The frame whose sub-plans come first. For an external event, only they count.
    pub(crate) scope: Ref<Frame>,
    /// For a goal that is tried again: `[last failure | the plans that have failed]`.
    pub(crate) tried: Word,
}

linked!(Event);

impl Event {
    #[inline(always)]
    pub(crate) fn trigger(&self) -> Trigger {
        Trigger::from_number(self.trigger).unwrap_or(Trigger::Inline)
    }
}

impl<S: Storage> Agent<S> {
    #[inline(always)]
    fn new_event(&mut self, trigger: Trigger, subject: Subject) -> Result<Ref<Event>> {
        self.event_of(Ref::NONE, trigger, subject, Ref::NONE, Ref::NONE)
    }

    #[inline(always)]
    fn event_of(
        &mut self,
        intention: Ref<Intention>,
        trigger: Trigger,
        subject: Subject,
        caller: Ref<Frame>,
        scope: Ref<Frame>,
    ) -> Result<Ref<Event>> {
        let literal = self.terms.assemble(Parts { annotations: Word::NIL, ..subject.parts })?;
        let more = HeapEvent { literal, annotations: subject.parts.annotations, scope, tried: Word::NULL }.into();
        let (trigger, predicate, links) = (trigger as u32, subject.predicate, Links::default());
        self.add(Event { trigger, predicate, links, intention, caller, more })
    }

    #[inline(always)]
    pub(crate) fn subject_with(&self, predicate: u32, literal: Word, annotations: Word) -> Subject {
        Subject { predicate, parts: Parts { annotations, ..self.terms.parts(literal) } }
    }

    #[inline(always)]
    pub(crate) fn event_subject(&self, event: Ref<Event>) -> Subject {
        let event = &self[event];
        self.subject_with(event.predicate, event.literal, event.annotations)
    }

    /// Raises an event that belongs to no intention. The subject must share no variable with one.
    #[inline(never)]
    pub(crate) fn raise(&mut self, trigger: Trigger, subject: Subject) -> Result<()> {
        self.raise_here(trigger, subject)
    }

    /// As [`Agent::raise`]. Where one trigger is raised often, most of the tests fold.
    #[inline(always)]
    pub(crate) fn raise_often(&mut self, trigger: Trigger, subject: Subject) -> Result<()> {
        if reaches(part::SHORTCUTS) { self.raise_here(trigger, subject) } else { self.raise(trigger, subject) }
    }

    #[inline(always)]
    fn raise_here(&mut self, trigger: Trigger, subject: Subject) -> Result<()> {
        if self.is_in_stretch() && trigger.is_belief() {
            return self.note_change(trigger, subject);
        }
        self.notify(trigger, subject)?;
        if !trigger.is_belief() || self.has_plans(trigger, subject, Ref::NONE)? {
            if !self.claim_event(Self::is_in_plan)? {
                return Ok(());
            }
            let event = self.new_event(trigger, subject)?;
            self.roots.agenda.events.push(&mut self.terms.heap, event);
        }
        if self.uses(feature::SCOPES) && trigger.is_belief() {
            self.raise_in_scopes(trigger, subject)?;
        }
        self.announce(trigger, subject, Name::Pending, None)
    }

    /// Whether a step of a plan is running. The routine that starts an agent is no plan.
    fn is_in_plan(&self) -> bool {
        let is_plan = |top: &Frame| top.trigger() != Trigger::Inline || top.below.is_some();
        self.phase == Phase::Step && self.roots.agenda.current.is_some() && is_plan(&self[self.top()])
    }

    #[cold]
    fn raise_in_scopes(&mut self, trigger: Trigger, subject: Subject) -> Result<()> {
        self.for_each_intention(|agent, intention| {
            let mut frame = agent[intention].top;
            while frame.is_some() && !agent[frame].is(Frame::BRANCH) {
                if agent[frame].is(Frame::SCOPE) && agent.sub_plans(frame, trigger, subject)? != Word::NIL {
                    let own = agent.detached(subject)?;
                    let event = agent.new_event(trigger, own)?;
                    agent[event].scope = frame;
                    agent.roots.agenda.events.push(&mut agent.terms.heap, event);
                }
                frame = agent[frame].below;
            }
            Ok(())
        })
    }

    /// Sends the current intention through the event queue. When the event's plan has finished, `caller` goes on.
    pub(crate) fn raise_within(
        &mut self,
        trigger: Trigger,
        subject: Subject,
        caller: Ref<Frame>,
        scope: Ref<Frame>,
    ) -> Result<()> {
        let event = self.internal_event(trigger, subject, caller, scope)?;
        self.notify(trigger, subject)?;
        self.enqueue(event);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn internal_event(
        &mut self,
        trigger: Trigger,
        subject: Subject,
        caller: Ref<Frame>,
        scope: Ref<Frame>,
    ) -> Result<Ref<Event>> {
        self.event_of(self.roots.agenda.current, trigger, subject, caller, scope)
    }

    #[inline(always)]
    pub(super) fn enqueue(&mut self, event: Ref<Event>) {
        let intention = self[event].intention;
        let record = &mut self[intention];
        record.station = Station::Queued as u32;
        if reaches(part::HEAP) {
            record.event = event;
        }
        // A goal of a frozen block can be failed from outside. Its handler or next try waits for the thaw.
        if record.is_frozen() {
            record.thaw_to(Station::Queued);
            return self.put(intention, Station::Parked);
        }
        let queue = if record.is(Intention::ATOMIC) {
            &mut self.roots.agenda.urgent_events
        } else {
            &mut self.roots.agenda.events
        };
        queue.push(&mut self.terms.heap, event);
    }

    /// Raises an event of the current step, which then rests at its `Next`.
    #[inline(always)]
    pub(crate) fn raise_from_step(
        &mut self,
        host: &mut dyn Host<S>,
        trigger: Trigger,
        subject: Subject,
    ) -> Result<Flow> {
        let (top, pc) = (self.top(), self.pc);
        let scope = self.scope_of(top);
        self.notify(trigger, subject)?;
        self.announce(trigger, subject, Name::Pending, None)?;
        let is_alone = self.is_alone();
        if is_alone && trigger.is_belief() && !self.has_plans(trigger, subject, scope)? {
            let next = pc + (self.code(pc) >> 8);
            self[top].pc = next;
            self.go_on_at(next);
            self.show_step(host);
            return Ok(Flow::Inferred);
        }
        self[top].pc = pc;
        self.claim_event(|_| true)?;
        let event = self.internal_event(trigger, subject, top, scope)?;
        if !is_alone {
            self.enqueue(event);
            return Ok(Flow::StepDone);
        }
        let flow = if reaches(part::SHORTCUTS) {
            self.begin_selection_of(event, trigger, subject, scope).and_then(|()| self.try_next_plan_here(host))
        } else {
            self.begin_selection(event).and_then(|()| self.try_next_plan(host))
        }?;
        Ok(if flow == Flow::Go { Flow::Inferred } else { flow })
    }

    /// Raises an event from outside. It belongs to no intention, and changes no belief.
    pub fn post_event(&mut self, trigger: Trigger, literal: Word) -> Result<()> {
        let literal = self.terms.copy(literal)?;
        // It is no part of a stretch that the last turn has left unfinished.
        let journal = core::mem::take(&mut self.roots.agenda.journal);
        let raised = self.raise(trigger, self.subject(crate::image::OTHER_PREDICATE, literal)?);
        self.roots.agenda.journal = journal;
        raised
    }

    /// Posts a goal as a new intention, which returns nothing.
    #[inline(never)]
    pub(crate) fn spawn(&mut self, goal: Subject) -> Result<()> {
        let goal = self.detached(goal)?;
        let goal = self.with_default_source(goal)?;
        self.raise(Trigger::Achieve, goal)
    }

    /// A copy of a subject that shares no variable with the original.
    pub(crate) fn detached(&mut self, subject: Subject) -> Result<Subject> {
        let literal = self.terms.assemble(subject.parts)?;
        let literal = self.terms.copy(literal)?;
        Ok(Subject { parts: self.terms.parts(literal), ..subject })
    }

    /// Adds a fact, and raises its event outside any intention.
    pub(crate) fn believe(&mut self, host: &mut dyn Host<S>, fact: Subject, last: bool) -> Result<()> {
        let added = self.add_fact(fact, last)?;
        if self.revises() && !self.revise(host, fact, added.is_some())? {
            return Ok(());
        }
        added.map_or(Ok(()), |added| self.raise_often(Trigger::Added, added.of(fact)))
    }

    /// Removes a source of a fact, and raises its event outside any intention.
    #[inline(always)]
    pub(crate) fn disbelieve(&mut self, relation_of: Subject, pattern: Subject) -> Result<()> {
        let Some(removed) = self.remove_fact(self.relation(relation_of), pattern)? else { return Ok(()) };
        self.raise_often(Trigger::Removed, removed.of(pattern))
    }

    /// The queue from which the next event comes. While an intention is atomic, only its own events are taken.
    #[inline(always)]
    pub(crate) fn event_queue(&self) -> List<Event> {
        let agenda = &self.roots.agenda;
        if reaches(part::ATOMIC)
            && (!agenda.urgent_events.is_empty() || self.atomic_count > 0 || !self.station(Station::Urgent).is_empty())
        {
            agenda.urgent_events
        } else {
            agenda.events
        }
    }

    /// Takes an event out of its queue. Its intention is then in no place.
    #[inline(always)]
    pub(crate) fn withdraw(&mut self, event: Ref<Event>) {
        let intention = self[event].intention;
        let mut is_urgent = false;
        if intention.is_some() {
            let record = &mut self[intention];
            (record.station, is_urgent) = (Station::Running as u32, record.is(Intention::ATOMIC));
            if reaches(part::HEAP) {
                record.event = Ref::NONE;
            }
        }
        let queue = if is_urgent { &mut self.roots.agenda.urgent_events } else { &mut self.roots.agenda.events };
        queue.remove(&mut self.terms.heap, event);
    }

    /// The intention of a queued event, which is made if it has none yet.
    pub(crate) fn intention_of(&mut self, event: Ref<Event>) -> Result<Ref<Intention>> {
        if self[event].intention.is_none() {
            let intention = self.new_intention()?;
            (self[intention].event, self[intention].station) = (event, Station::Queued as u32);
            self[event].intention = intention;
        }
        Ok(self[event].intention)
    }

    /// Calls `visit` on each queued event, which it may withdraw.
    pub(crate) fn for_each_event(&mut self, mut visit: impl FnMut(&mut Self, Ref<Event>) -> Result<()>) -> Result<()> {
        let mut events = crate::terms::ListBuilder::default();
        for mut event in [self.roots.agenda.urgent_events.first(), self.roots.agenda.events.first()] {
            while event.is_some() {
                events.push(&mut self.terms, event.0)?;
                event = self.terms.heap.next(event);
            }
        }
        let mut events = events.finish();
        while let Some(event) = self.terms.next_item(&mut events).map(Ref::<Event>::new) {
            let intention = self[event].intention;
            if intention.is_none() || self[intention].event == event {
                visit(self, event)?;
            }
        }
        Ok(())
    }

    /// Tells `^!` plans that a goal has a new state.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn announce(
        &mut self,
        trigger: Trigger,
        goal: Subject,
        state: Name,
        reason: Option<Word>,
    ) -> Result<()> {
        if self.uses(feature::META_EVENTS) { self.queue_announcement(trigger, goal, state, reason) } else { Ok(()) }
    }

    #[cold]
    fn queue_announcement(&mut self, trigger: Trigger, goal: Subject, state: Name, reason: Option<Word>) -> Result<()> {
        let trigger = match trigger {
            Trigger::Achieve => Trigger::GoalState,
            Trigger::Test => Trigger::TestState,
            // A goal whose failure was handled is over, though not achieved.
            Trigger::AchieveFailed if state == Name::Finished => Trigger::GoalState,
            Trigger::TestFailed if state == Name::Finished => Trigger::TestState,
            _ => return Ok(()),
        };
        let reason = reason.map_or_else(|| self.terms.string(""), Ok)?;
        let (state, reason) =
            (self.terms.named(Name::State, &[state.word()])?, self.terms.named(Name::Reason, &[reason])?);
        let state = self.terms.annotate(state, reason)?;
        let state = self.terms.list(&[state])?;
        let annotations = self.terms.annotation_union(state, goal.parts.annotations)?;
        let goal = self.detached(goal.with(goal.parts.core, annotations))?;
        self.notify(trigger, goal)?;
        if self.has_plans(trigger, goal, Ref::NONE)? {
            let event = self.new_event(trigger, goal)?;
            self.roots.agenda.announcements.push(&mut self.terms.heap, event);
        }
        Ok(())
    }

    /// Announces a state of the goal of a frame.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn announce_frame(&mut self, frame: Ref<Frame>, state: Name, reason: Option<Word>) -> Result<()> {
        if !self.uses(feature::META_EVENTS) {
            return Ok(());
        }
        self.queue_announcement(self[frame].trigger(), self.frame_subject(frame), state, reason)
    }

    /// Announces a state of every goal of an intention.
    pub(crate) fn announce_all(&mut self, intention: Ref<Intention>, state: Name, reason: Option<Word>) -> Result<()> {
        let mut frame = if self.uses(feature::META_EVENTS) { self[intention].top } else { Ref::NONE };
        while frame.is_some() && !self[frame].is(Frame::BRANCH) {
            self.announce_frame(frame, state, reason)?;
            frame = self[frame].below;
        }
        Ok(())
    }

    /// Puts the deferred events back in the queue.
    #[cold]
    pub(crate) fn admit_deferred(&mut self) {
        while let Some(event) = self.roots.agenda.deferred.pop(&mut self.terms.heap) {
            self.roots.agenda.events.push(&mut self.terms.heap, event);
        }
    }

    /// Puts the announcements ahead of the ordinary events.
    #[cold]
    pub(crate) fn admit_announcements(&mut self) {
        let is_announcement =
            |&event: &Ref<Event>| matches!(self[event].trigger(), Trigger::GoalState | Trigger::TestState);
        let earlier = self.roots.agenda.events.iter(&self.terms.heap).take_while(is_announcement);
        let mut previous = earlier.last().unwrap_or(Ref::NONE);
        while let Some(event) = self.roots.agenda.announcements.pop(&mut self.terms.heap) {
            self.roots.agenda.events.insert(&mut self.terms.heap, previous, event);
            previous = event;
        }
    }
}
