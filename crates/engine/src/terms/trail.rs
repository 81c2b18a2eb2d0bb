//! Binding, and taking bindings back.
//!
//! The trail is a chain of records in the heap. Since an address is an age, no choice needs to remember a place in
//! the trail: what must be undone is whatever is newer than the choice itself.

use bytemuck::{Pod, Zeroable};

use super::Terms;
use crate::fault::Result;
use crate::image::Word;
use crate::storage::{Ref, Storage, record};
use crate::target::{part, reaches};

record! {
    /// A field that was empty before.
    Binding {
        index,;
        previous: Ref<Binding>,
        object: Word,
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Trail {
    pub(crate) last: Ref<Binding>,
    /// Bindings in objects older than this are recorded. Newer ones vanish with their objects.
    pub(crate) boundary: Word,
}

impl<S: Storage> Terms<S> {
    /// Fills an empty field: the value of a variable, or a slot of an environment.
    #[inline(always)]
    pub(crate) fn fill(&mut self, object: Word, index: usize, value: Word) -> Result<()> {
        if object < self.trail.boundary {
            self.trail.last = self.heap.add(Binding { index: index as u32, previous: self.trail.last, object })?;
        }
        self.heap.set_field(object, index, value);
        Ok(())
    }

    /// As [`Terms::fill`], unless the heap would have to grow.
    #[inline(always)]
    pub(crate) fn fill_in_place(&mut self, object: Word, index: usize, value: Word) -> Option<()> {
        if object < self.trail.boundary {
            let binding = Binding { index: index as u32, previous: self.trail.last, object };
            self.trail.last = self.heap.add_in_place(binding)?;
        }
        self.heap.set_field(object, index, value);
        Some(())
    }

    /// Takes back the bindings made since `moment`.
    #[inline(always)]
    pub(crate) fn undo(&mut self, moment: Word) {
        while reaches(part::VARIABLES) && self.trail.last.0 >= moment {
            let binding = self.heap[self.trail.last];
            self.heap.set_field(binding.object, binding.index as usize, Word::NULL);
            self.trail.last = binding.previous;
        }
    }

    /// Forgets those bindings made since `moment` that the boundary no longer needs, so that loops leave no trail.
    #[inline(always)]
    pub(crate) fn tidy(&mut self, moment: Word) {
        let (mut kept, mut current) = (Ref::NONE, self.trail.last);
        while reaches(part::VARIABLES) && current.0 >= moment {
            let Binding { previous, object, .. } = self.heap[current];
            if object < self.trail.boundary {
                kept = current;
            } else if kept.is_none() {
                self.trail.last = previous;
            } else {
                self.heap[kept].previous = previous;
            }
            current = previous;
        }
    }

    /// Runs `operation`, and keeps its bindings only if `keep` says so of its result.
    #[inline]
    pub(crate) fn tentatively<T>(
        &mut self,
        operation: impl FnOnce(&mut Self) -> Result<T>,
        keep: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let moment = self.heap.now();
        let boundary = core::mem::replace(&mut self.trail.boundary, moment);
        let result = operation(self);
        self.trail.boundary = boundary;
        if result.as_ref().is_ok_and(keep) {
            self.tidy(moment);
        } else {
            self.undo(moment);
        }
        result
    }

    /// Runs a test that leaves no bindings when it is false.
    #[inline]
    pub(crate) fn attempt(&mut self, test: impl FnOnce(&mut Self) -> Result<bool>) -> Result<bool> {
        self.tentatively(test, |&held| held)
    }

    /// Runs `operation`, and takes back all that it binds.
    #[inline]
    pub(crate) fn without_binding<T>(&mut self, operation: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.tentatively(operation, |_| false)
    }
}
