//! Where an agent keeps its state: one heap of words, a work stack and a line of text, each growing or fixed.

mod cells;
mod collect;
mod details;
mod heap;
mod list;
mod optional;

use core::ops::{Deref, DerefMut, Range};

pub use details::detail;
#[cfg(feature = "alloc")]
pub(crate) use heap::heap_size_for;
pub(crate) use heap::{Heap, Kind, Record, Ref, cell_in, header, record};
pub(crate) use list::{Linked, Links, List, linked};
pub(crate) use optional::{Numbering, OnDesktop, WithHeap, with_more};

use crate::target::{part, reaches};

/// An array that may be able to change its length.
pub trait Buffer<T>: Deref<Target = [T]> + DerefMut + Clone {
    /// Whether it can change its length.
    const GROWS: bool = false;

    /// A buffer of the least length.
    fn new() -> Self;

    /// Takes this length if it can, keeping what fits of its contents. A fixed buffer stays as it is.
    fn resize(&mut self, length: usize);
}

/// The memory of an agent.
pub trait Storage: Clone {
    /// A handle on the image.
    type Image: Deref<Target = [u32]> + Clone;
    /// Terms, beliefs, events and intentions.
    type Heap: Buffer<u32>;
    /// The place in a term that an operation has reached, and the marks of the collector.
    type Stack: Buffer<u32>;
    /// The text that is being put together.
    type Text: Buffer<u8>;
    /// Whether its buffers can change their length.
    const GROWS: bool = false;
}

/// Storage that never allocates: `HEAP` and `STACK` words, and `TEXT` bytes.
///
/// The collector needs a sixteenth of `HEAP` and eight words more in the stack.
#[derive(Clone, Copy, Debug)]
pub struct Fixed<const HEAP: usize, const STACK: usize, const TEXT: usize>;

impl<const HEAP: usize, const STACK: usize, const TEXT: usize> Storage for Fixed<HEAP, STACK, TEXT> {
    type Image = &'static [u32];
    type Heap = Array<u32, HEAP>;
    type Stack = Array<u32, STACK>;
    type Text = Array<u8, TEXT>;
}

/// A [`Buffer`] of one length.
#[derive(Clone, Debug)]
pub struct Array<T, const N: usize>([T; N]);

impl<T, const N: usize> Deref for Array<T, N> {
    type Target = [T];

    #[inline(always)] // Also on a device, where it folds.
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Array<T, N> {
    #[inline(always)] // Also on a device, where it folds.
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Copy + Default, const N: usize> Buffer<T> for Array<T, N> {
    fn new() -> Self {
        Array([T::default(); N])
    }

    fn resize(&mut self, _: usize) {}
}

/// Storage that grows up to the image's limits, and shrinks again.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy, Debug)]
pub struct Growing;

#[cfg(feature = "alloc")]
mod growing {
    use alloc::{sync::Arc, vec::Vec};

    use super::{Buffer, Growing, Storage};

    impl Storage for Growing {
        type Image = Arc<[u32]>;
        type Heap = Vec<u32>;
        type Stack = Vec<u32>;
        type Text = Vec<u8>;
        const GROWS: bool = true;
    }

    impl<T: Copy + Default> Buffer<T> for Vec<T> {
        const GROWS: bool = true;

        fn new() -> Self {
            Vec::new()
        }

        fn resize(&mut self, length: usize) {
            // A refusal by the system leaves the buffer short, which the caller reports as a limit.
            if self.try_reserve_exact(length.saturating_sub(self.len())).is_ok() {
                Vec::resize(self, length, T::default());
                self.shrink_to_fit();
            }
        }
    }
}

/// As `copy_within`, to a place that is lower or does not overlap. A device is spared the library's large `memmove`.
#[inline(always)]
pub(crate) fn move_words(words: &mut [u32], from: Range<usize>, to: usize) {
    if reaches(part::SHORTCUTS) {
        return words.copy_within(from, to);
    }
    (to..).zip(from).for_each(|(to, from)| words[to] = words[from]);
}

/// Lengthens a buffer to at least `needed`, with room to spare, and says whether it could.
#[cold]
pub(crate) fn grow<T>(buffer: &mut impl Buffer<T>, needed: usize, limit: usize) -> bool {
    if needed <= limit && needed > buffer.len() {
        buffer.resize((needed + needed / 2).max(16).min(limit));
    }
    needed <= buffer.len().min(limit)
}
