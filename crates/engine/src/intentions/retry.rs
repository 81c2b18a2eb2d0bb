//! Goals that try their other plans when one fails: those under `{ retry }`, and every `achieve`.
//!
//! What has been tried is a plan with the bindings of its trigger and context: `[routine | the bindings as text]`.

use super::failure::Failure;
use super::{Awaited, Frame};
use crate::agent::Agent;
use crate::fault::Result;
use crate::image::{Header, Name, Op, Trigger, Word};
use crate::queries::{Environment, Flow};
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};
use crate::terms::{ListBuilder, Style, Terms};

impl<S: Storage> Agent<S> {
    /// Whether the present candidate, whose first slots are its bindings, is new to its goal.
    #[inline(never)]
    pub(crate) fn check_untried(&mut self, slots: u32) -> Result<Flow> {
        let (routine, mut values) = (self[self.roots.search.environment].routine, ListBuilder::default());
        for slot in 0..slots {
            if !self.slot(slot).is_null() && self.slot_name(routine, slot) != Name::Anonymous.word() {
                let value = self.slot(slot);
                values.push(&mut self.terms, value)?;
            }
        }
        let tried = self.terms.heap.cell(self[self.roots.selection.event].tried).map_or(Word::NIL, |[_, tried]| tried);
        let show = |terms: &mut Terms<S>| terms.show(values.finish(), Style::Source);
        // The text is only compared with that of other tries of this plan.
        let is_compared = cfg!(feature = "alloc")
            && self.terms.items(tried).any(|entry| self.terms.heap.cell(entry).is_some_and(|[own, _]| own == routine));
        let bindings = if is_compared { show(&mut self.terms) } else { self.terms.unnoted_text(show) }?;
        let is_same =
            |[own, text]: [Word; 2]| own == routine && self.terms.bytes_of(text) == self.terms.bytes_of(bindings);
        if self.terms.items(tried).filter_map(|entry| self.terms.heap.cell(entry)).any(is_same) {
            return Ok(Flow::False);
        }
        let entry = self.terms.cons(routine, bindings)?;
        self.roots.selection.tried = self.terms.cons(entry, tried)?;
        Ok(Flow::Go)
    }

    /// Whether the goal under selection could try anything else, were the present candidate to fail. That has no
    /// variables of its own, so it takes another value for one of the goal's, or another plan that matches.
    #[inline(never)]
    pub(super) fn may_have_further_try(&mut self) -> Result<bool> {
        let (environment, event) = (self.roots.search.environment, self.roots.selection.event);
        let mut binding = self.terms.trail.last;
        while binding.0 > environment.0 {
            if self[binding].object < environment.0 {
                return Ok(true);
            }
            binding = self[binding].previous;
        }
        let goal = self.event_subject(event);
        let mut candidates = self.candidates(Trigger::Achieve, goal, self[event].scope)?;
        while let Some((routine, _)) = self.next_plan(&mut candidates) {
            if routine != self[environment].routine && self.may_match_trigger(routine, goal.parts.core)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the arguments of a plan's trigger may match those of a core. Nothing is bound.
    fn may_match_trigger(&mut self, routine: Word, core: Word) -> Result<bool> {
        let (search, boundary, pc) = (self.roots.search, self.terms.trail.boundary, self.pc);
        let scratch = self.enter_routine(Environment { routine, ..Environment::default() })?;
        self.terms.trail.boundary = scratch.0;
        let first = self.fetch();
        let matches =
            first & 0xff != Op::MatchArguments.with(0) || self.matches_arguments::<true>(core, first >> 8) != Ok(false);
        self.terms.undo(scratch.0);
        (self.roots.search, self.terms.trail.boundary, self.pc) = (search, boundary, pc);
        Ok(matches)
    }

    /// Whether a frame has a monitor only to record its tries, and no further try can come.
    #[inline]
    pub(super) fn is_last_try(&self, frame: &Frame) -> bool {
        frame.is(Frame::LAST_TRY)
            && self[frame.monitors].awaited() == Awaited::Tried
            && self[frame.monitors].sibling.is_none()
    }

    /// Gives up the plan of a frame of the current intention, and posts its goal again.
    pub(super) fn retry_goal(&mut self, frame: Ref<Frame>, failure: Failure) -> Result<()> {
        let (intention, record) = (self.roots.agenda.current, self[frame]);
        let goal = self.rewind_goal(frame, false)?;
        if record.trigger() == Trigger::Establish && !record.is(Frame::CONFIRMING) {
            // A plan that fails may have achieved the formula all the same.
            self.unwind(intention, frame);
            self[frame].pc = self.address_of(self.frame_routine(frame), Header::Confirmation);
            self.make_ready(intention);
            return Ok(());
        }
        let mut monitor = record.monitors;
        while self[monitor].awaited() != Awaited::Tried {
            monitor = self[monitor].sibling;
        }
        let last = self.terms.list(&[failure.error, failure.message, failure.annotations])?;
        let event = self.internal_event(record.trigger(), goal, record.caller, record.outer)?;
        self[event].tried = self.terms.cons(last, self[monitor].subject)?;
        // The goal goes on, and so stays atomic if its caller is.
        self.unwind(intention, record.caller);
        self.enqueue(event);
        Ok(())
    }

    /// How the last plan failed that was tried for the event under selection.
    pub(super) fn last_failure(&self) -> Option<Failure> {
        if !reaches(part::RETRY) {
            return None;
        }
        let [last, _] = self.terms.heap.cell(self[self.roots.selection.event].tried)?;
        let mut parts = self.terms.items(last);
        Some(Failure { error: parts.next()?, message: parts.next()?, annotations: parts.next()?, limit: None })
    }
}
