//! Goals that try their other plans when one fails: those under `{ retry }`, and every `achieve`.
//!
//! What has been tried is a plan with the bindings of its trigger and context: `[routine | the bindings as text]`.

use super::failure::Failure;
use super::{Awaited, Frame};
use crate::agent::Agent;
use crate::fault::Result;
use crate::image::{Header, Name, Trigger, Word};
use crate::queries::Flow;
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};
use crate::terms::{ListBuilder, Style};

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
        let bindings = self.terms.show(values.finish(), Style::Source)?;
        let tried = self.terms.heap.cell(self[self.roots.selection.event].tried).map_or(Word::NIL, |[_, tried]| tried);
        let is_same =
            |[own, text]: [Word; 2]| own == routine && self.terms.bytes_of(text) == self.terms.bytes_of(bindings);
        if self.terms.items(tried).filter_map(|entry| self.terms.heap.cell(entry)).any(is_same) {
            return Ok(Flow::False);
        }
        let entry = self.terms.cons(routine, bindings)?;
        self.roots.selection.tried = self.terms.cons(entry, tried)?;
        Ok(Flow::Go)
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
