//! Actions that ask about goals and intentions.

use crate::agent::{Agent, Phase};
use crate::beliefs::Subject;
use crate::fault::Result;
use crate::host::Place;
use crate::image::{Action, Name, Site, Trigger, Word};
use crate::intentions::{Event, Frame, Intention, Scan};
use crate::queries::Flow;
use crate::storage::{Ref, Storage, detail};
use crate::terms::ListBuilder;

/// The words between the start of a quoted body and its first step: the structure's node, and its functor.
const BODY_PREFIX: u32 = 2;

impl<S: Storage> Agent<S> {
    /// `.desire`, `.intend` and `.suspended`. Each answer is a goal, and its intention or why that waits.
    pub(super) fn answer_with_goals(&mut self, call: Word, action: Action) -> Result<Flow> {
        let (pattern, mut rows) = (self.pattern_argument(call, 0)?, ListBuilder::default());
        if action != Action::Suspended && self.terms.arity(call) > 1 {
            self.note_intention_numbers(self.terms.argument(call, 1));
        }
        let mut offer = |agent: &mut Self, trigger: Trigger, goal: Subject, detail: Word| {
            if !agent.is_goal(pattern, trigger, goal)? {
                return Ok(());
            }
            let goal = agent.terms.assemble(goal.parts)?;
            let row = agent.terms.list(&[goal, detail])?;
            let row = agent.terms.copy(row)?;
            rows.push(&mut agent.terms, row)
        };
        let tells_reason = action == Action::Suspended && !self.terms.is_unread(self.terms.argument(call, 1));
        if action == Action::Desire {
            let mut offer_event = |agent: &mut Self, event: Ref<Event>| {
                let intention = agent.identifier(agent[event].intention)?;
                offer(agent, agent[event].trigger(), agent.event_subject(event), intention)
            };
            let selecting =
                if self.phase == Phase::Select { self.roots.selection.event } else { self.interrupted().selecting };
            if selecting.is_some() {
                offer_event(self, selecting)?;
            }
            self.for_each_event(offer_event)?;
        }
        self.for_each_intention(|agent, intention| {
            let detail = match action {
                Action::Intend if agent[intention].is(Intention::SUSPENDED) => None,
                Action::Suspended if tells_reason => agent.tell_waiting_reason(intention)?,
                Action::Suspended => agent.waiting_reason(intention)?,
                _ => Some(agent.identifier(intention)?),
            };
            let mut next = agent.frames(intention, Scan::Own).next();
            while let Some((frame, detail)) = next.zip(detail) {
                offer(agent, agent[frame].trigger(), agent.frame_subject(frame), detail)?;
                next = agent.frame_below(frame, Scan::Own);
            }
            Ok(())
        })?;
        self.answer_with_rows(call, 0, rows.finish())
    }

    /// Notes that the number of an intention is unified with this term, unless that is `_`.
    pub(super) fn note_intention_numbers(&self, taker: Word) {
        if !self.terms.is_unread(taker) {
            self.terms.heap.note_read(detail::INTENTION_NUMBERS);
        }
    }

    /// Notes that the answer depends on which intention asks.
    fn note_asker(&self) {
        if !self.roots.interrupted.is_null() {
            self.terms.heap.note_read(detail::ASKER);
        }
    }

    /// The number of an intention, or zero for none.
    fn identifier(&mut self, intention: Ref<Intention>) -> Result<Word> {
        self.terms.number(i64::from(if intention.is_some() { self[intention].serial } else { 0 }))
    }

    pub(super) fn answer_with_intentions(&mut self, call: Word) -> Result<Flow> {
        if self.terms.arity(call) == 4 {
            self.note_asker();
        }
        let (wanted, arity) = (self.argument(call, 0)?, self.terms.arity(call));
        self.note_intention_numbers(wanted);
        let mut rows = ListBuilder::default();
        self.for_each_intention(|agent, intention| {
            let id = agent.identifier(intention)?;
            if (arity == 4 && intention != agent.roots.agenda.current) || !agent.terms.unifiable(wanted, id)? {
                return Ok(());
            }
            let state = agent.state_of(intention)?;
            let stack = if arity > 2 { agent.stack_of(intention)? } else { Word::NIL };
            let row = agent.terms.list(&[id, state, stack, Name::Current.word()])?;
            rows.push(&mut agent.terms, row)
        })?;
        self.answer_with_rows(call, 0, rows.finish())
    }

    pub(super) fn current_intention(&mut self, call: Word) -> Result<Flow> {
        self.note_asker();
        let intention = self.roots.agenda.current;
        if intention.is_none() {
            return Ok(Flow::False);
        }
        let wanted = self.argument(call, 0)?;
        let is_taken_apart = self.terms.is_named(wanted, Name::Intention, 2);
        self.note_intention_numbers(if is_taken_apart {
            self.terms.argument(self.terms.core(wanted), 0)
        } else {
            wanted
        });
        let parts = [self.identifier(intention)?, self.stack_of(intention)?];
        let described = self.terms.named(Name::Intention, &parts)?;
        self.answer(call, 0, described)
    }

    /// The step that called the running plan, if one did. For an action that the host serves.
    pub fn caller_place(&self) -> Option<Place> {
        let intention = Some(self.roots.agenda.current).filter(Ref::is_some)?;
        let mut frames =
            self.frames(intention, Scan::Whole).skip_while(|&frame| self[frame].trigger() == Trigger::Inline);
        frames.nth(1).map(|caller| self.place(self.frame_routine(caller), Some(self[caller].pc)))
    }

    fn state_of(&mut self, intention: Ref<Intention>) -> Result<Word> {
        let Some(reason) = self.tell_waiting_reason(intention)? else { return Ok(Name::Running.word()) };
        let state = if self[intention].is(Intention::SUSPENDED) { Name::Suspended } else { Name::Waiting };
        let reason = self.terms.copy(reason)?;
        let reason = self.terms.named(Name::Reason, &[reason])?;
        self.terms.annotate(state.word(), reason)
    }

    /// A list of `im(Label, Trigger, Rest, Bindings)`, from the top.
    fn stack_of(&mut self, intention: Ref<Intention>) -> Result<Word> {
        let (mut stack, mut next) = (ListBuilder::default(), self.frames(intention, Scan::Whole).next());
        while let Some(frame) = next {
            if self[frame].trigger() != Trigger::Inline {
                let described = self.describe_frame(frame)?;
                stack.push(&mut self.terms, described)?;
            }
            next = self.frame_below(frame, Scan::Whole);
        }
        Ok(stack.finish())
    }

    fn describe_frame(&mut self, frame: Ref<Frame>) -> Result<Word> {
        let mut label = self.quoted_plan(self.frame_routine(frame))?.label;
        let place = self.place(self.frame_routine(frame), None);
        for (name, value) in [(Name::CodeSrc, place.file), (Name::CodeLine, Word::int(place.line as i32))] {
            let annotation = self.terms.named(name, &[value])?;
            label = self.terms.annotate(label, annotation)?;
        }
        let literal = self.terms.assemble(self.frame_subject(frame).parts)?;
        let trigger = self.terms.trigger(self[frame].trigger(), literal)?;
        let rest = self.rest_of_block(frame)?;
        let bindings = self.bindings(self[frame].environment)?;
        let bindings =
            self.terms.filter_map(bindings, |terms, pair| terms.structure_from(Name::Map.word(), pair).map(Some))?;
        let means = self.terms.named(Name::Means, &[label, trigger, rest, bindings])?;
        self.terms.copy(means)
    }

    /// The step that a frame has reached and those after it in the same block, as a quoted body.
    fn rest_of_block(&mut self, frame: Ref<Frame>) -> Result<Word> {
        match self.site(self.frame_routine(frame), self[frame].pc) {
            Some(site) if !self.is_return(frame, self[frame].pc) => {
                self.quote_from(frame, site[Site::Term as usize] - BODY_PREFIX)
            }
            _ => Ok(Name::EmptyBody.word()),
        }
    }

    /// Builds code of a frame's plan with the frame's bindings, and leaves its unused slots unused.
    pub(super) fn quote_from(&mut self, frame: Ref<Frame>, offset: u32) -> Result<Word> {
        let scratch = self.terms.heap.duplicate(self[frame].environment.0)?;
        self.build_at(Ref::new(scratch), offset)
    }
}
