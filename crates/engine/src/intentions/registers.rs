//! Loading an intention into the registers, and storing it again.

use super::{Event, Frame, Intention};
use crate::agent::Agent;
use crate::image::Word;
use crate::queries::{Environment, Search};
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};
use crate::terms::Trail;

/// All the words that a query by the host puts aside. The collector moves them, so they lie in the heap.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Interrupted {
    pub(crate) search: Search,
    pub(crate) trail: Trail,
    pub(crate) current: Ref<Intention>,
    /// The event under selection.
    pub(crate) selecting: Ref<Event>,
    pub(crate) name: Word,
    pub(crate) answers: Word,
}

impl<S: Storage> Agent<S> {
    /// What the present query by the host has put aside, which is nothing without one.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn interrupted(&self) -> Interrupted {
        if !reaches(part::EXPLANATIONS) || self.roots.interrupted.is_null() {
            return Interrupted::default();
        }
        bytemuck::cast_slice(self.terms.heap.fields(self.roots.interrupted))[0]
    }

    /// Loads the registers of an intention, or of none.
    #[inline(always)]
    pub(crate) fn take_up(&mut self, intention: Ref<Intention>) {
        let record = if intention.is_some() { self[intention] } else { Intention::default() };
        let (top, choice, trail) = (record.top, record.choice, record.trail);
        self.roots.agenda.current = intention;
        if reaches(part::SEARCH) {
            self.terms.trail.last = trail;
            (self.roots.search.choice, self.roots.search.floor) = (choice, choice);
        }
        self.return_to(top);
    }

    /// Points the registers at where a frame has got to.
    #[inline(always)]
    pub(crate) fn return_to(&mut self, frame: Ref<Frame>) {
        let frame = if frame.is_some() { self[frame] } else { Frame::default() };
        self.go_to(frame.environment, frame.pc);
    }

    /// Points the registers at an address in the plan whose environment this is.
    #[inline(always)] // Also on a device, where it folds.
    pub(super) fn go_to(&mut self, environment: Ref<Environment>, pc: u32) {
        self.pc = pc;
        if reaches(part::HEAP) {
            (self.roots.search.environment, self.roots.search.base) = (environment, environment.0);
            self.set_choice(self.roots.search.choice);
        }
    }

    /// Stores the registers of the current intention.
    #[inline(always)]
    pub(crate) fn put_aside(&mut self) {
        let intention = core::mem::take(&mut self.roots.agenda.current);
        if reaches(part::SEARCH) && intention.is_some() {
            let (choice, trail) = (self.roots.search.choice, self.terms.trail.last);
            let record = &mut self[intention];
            (record.choice, record.trail) = (choice, trail);
        }
    }

    /// Runs `operation` with an intention loaded, and then returns to the search that was under way.
    #[inline]
    pub(crate) fn within<T>(&mut self, intention: Ref<Intention>, operation: impl FnOnce(&mut Self) -> T) -> T {
        let current = self.roots.agenda.current;
        if intention == current {
            return operation(self);
        }
        let registers = (self.roots.search, self.terms.trail, self.pc);
        self.take_up(intention);
        let result = operation(self);
        self.put_aside();
        if reaches(part::HEAP) {
            (self.roots.search, self.terms.trail, self.pc) = registers;
        }
        self.roots.agenda.current = current;
        result
    }
}
