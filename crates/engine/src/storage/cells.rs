//! The storage of a build that has no heap: a byte for each proposition, and then cells of one size.
//!
//! Its only objects are events, intentions and frames. Each has a slot, and is freed where it ends. So there is no
//! garbage, and an agent cannot run out of cells. A reference to a cell is its address, and a cell has no header.

use super::{Heap, Record, Ref, Storage};
use crate::image::{Reach, Trigger, Word};
use crate::target::{LAYOUT, part, reaches};

/// The words of a cell, where a record has only the fields that such a build needs.
const CELL: usize = 6;

const _: () = assert!(LAYOUT.has(part::HEAP) || crate::intentions::LARGEST_RECORD == CELL);

impl Reach {
    /// The words that a program without [`part::HEAP`] needs for so many predicates, and these slots.
    pub fn cell_words(&self, predicates: u32, [events, intentions, depth]: [u32; 3]) -> u32 {
        // Each intention may have a failure event, which needs no slot. One more cell is for the selection.
        let failures = u32::from(self.has_trigger(Trigger::AchieveFailed));
        let cells = intentions.saturating_mul(1 + depth + failures).saturating_add(events + 1);
        cells.saturating_mul(CELL as u32).saturating_add(predicates.div_ceil(4))
    }
}

impl<S: Storage> Heap<S> {
    /// Chains the cells of `size` words by their first, from `top` on.
    pub(crate) fn open_cells(&mut self, predicates: usize, size: usize) {
        let first = predicates.div_ceil(4);
        (0..(self.words.len() - first) / size).for_each(|cell| self.free_cell(first + cell * size));
    }

    #[inline(always)] // Also on a device, where it folds.
    fn free_cell(&mut self, address: usize) {
        self.stretch_mut(address, 1)[0] = core::mem::replace(&mut self.top, address) as u32;
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(super) fn add_cell<T: Record>(&mut self, record: T) -> Ref<T> {
        debug_assert!(self.top != 0, "no cell is left");
        let cell = Ref::new(Word(self.top as u32));
        self.top = self.stretch(self.top, 1)[0] as usize;
        self[cell] = record;
        cell
    }

    /// Frees a record, unless a collector will. All but its first field can be read until the next is added.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn release<T: Record>(&mut self, record: Ref<T>) {
        if !reaches(part::HEAP) {
            self.free_cell(record.0.0 as usize);
        }
    }
}
