//! Noting when a program reads something that the canonical encoding leaves out.
//!
//! Most programs never do, and states that differ only there are then one. Once a program has, its host must ask the
//! encoding to keep that detail.

#[cfg(feature = "alloc")]
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::{Heap, Storage};

/// What the canonical encoding leaves out, unless it is asked to keep it.
pub mod detail {
    /// The numbers in the identifiers of messages.
    pub const MESSAGE_NUMBERS: u8 = 1;
    /// The numbers of intentions.
    pub const INTENTION_NUMBERS: u8 = 2;
    /// The order in which free variables were made, which is their term order.
    pub const VARIABLE_ORDER: u8 = 4;
    /// The live words of the heap, which decide when its limit is reached.
    pub const LAYOUT: u8 = 8;
    /// What the defeasible reasoner has kept, which may spare it a check that reaches a limit. No encoding keeps this.
    pub const MEMOS: u8 = 16;
    /// Which equal terms are one object. Comparing those takes no walk, and so reaches no limit.
    pub const SHARING: u8 = 32;
    /// Which intention is asking, in a query of the host's, where none is. No encoding keeps this.
    pub const ASKER: u8 = 64;

    /// A comparison has reached a limit. No encoding keeps what it could have shared with the facts of a world.
    pub const LONG_COMPARISON: u8 = 128;

    /// All that a term can show beside its value.
    pub const OF_TERMS: u8 = MESSAGE_NUMBERS | VARIABLE_ORDER | SHARING;
}

/// The [`detail`]s that have been read. Reading takes only a shared reference, which threads may hold.
#[cfg(feature = "alloc")]
#[derive(Default)]
pub(crate) struct DetailsRead(AtomicU8);

#[cfg(feature = "alloc")]
impl Clone for DetailsRead {
    fn clone(&self) -> Self {
        DetailsRead(AtomicU8::new(self.0.load(Relaxed)))
    }
}

#[cfg(feature = "alloc")]
impl<S: Storage> Heap<S> {
    #[inline]
    pub(crate) fn details_read(&self) -> u8 {
        self.details_read.0.load(Relaxed)
    }

    #[inline]
    pub(crate) fn set_details_read(&self, details: u8) {
        self.details_read.0.store(details, Relaxed);
    }
}

#[cfg(not(feature = "alloc"))]
impl<S: Storage> Heap<S> {
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn details_read(&self) -> u8 {
        0
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn set_details_read(&self, _: u8) {}
}

impl<S: Storage> Heap<S> {
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn note_read(&self, detail: u8) {
        self.set_details_read(self.details_read() | detail);
    }
}
