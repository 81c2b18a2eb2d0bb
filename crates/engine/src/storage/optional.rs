//! State that takes no memory in a build that cannot reach it.

use core::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::target::{LAYOUT, part, reaches};

/// A `T` if one of `PARTS` is reached, and `N` is then 1. Otherwise it reads as zeros, and must not be changed.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Optional<T, const PARTS: u32, const N: usize>([T; N]);

pub(crate) type WithHeap<T> = Optional<T, { part::HEAP }, { LAYOUT.has(part::HEAP) as usize }>;
/// For what numbers intentions, messages or facts.
pub(crate) type Numbering<T> = Optional<T, NUMBERED, { LAYOUT.has(NUMBERED) as usize }>;
const NUMBERED: u32 = part::REFLECTION | part::ARGUMENTS;
pub(crate) type OnDesktop<T> = Optional<T, { part::SHORTCUTS }, { LAYOUT.has(part::SHORTCUTS) as usize }>;

/// Lets the fields of a struct's optional `more` be named as if they were its own.
macro_rules! with_more {
    ($($name:ident: $more:ty),*) => {$(
        impl core::ops::Deref for $name {
            type Target = $more;

            #[inline(always)] // Also on a device, where it folds.
            fn deref(&self) -> &$more {
                &self.more
            }
        }

        impl core::ops::DerefMut for $name {
            #[inline(always)] // Also on a device, where it folds.
            fn deref_mut(&mut self) -> &mut $more {
                &mut self.more
            }
        }
    )*};
}
pub(crate) use with_more;

impl<T: Pod, const PARTS: u32, const N: usize> From<T> for Optional<T, PARTS, N> {
    #[inline(always)] // Also on a device, where it folds.
    fn from(value: T) -> Self {
        Optional([value; N])
    }
}

impl<T: Pod, const PARTS: u32, const N: usize> Default for Optional<T, PARTS, N> {
    #[inline(always)] // Also on a device, where it folds.
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod, const PARTS: u32, const N: usize> Deref for Optional<T, PARTS, N> {
    type Target = T;

    #[inline(always)] // Also on a device, where it folds.
    fn deref(&self) -> &T {
        const ZEROS: &[u32] = &[0; 64];
        match self.0.first() {
            Some(value) if reaches(PARTS) => value,
            _ => &bytemuck::cast_slice(&ZEROS[..size_of::<T>() / 4])[0],
        }
    }
}

impl<T: Pod, const PARTS: u32, const N: usize> DerefMut for Optional<T, PARTS, N> {
    #[inline(always)] // Also on a device, where it folds.
    fn deref_mut(&mut self) -> &mut T {
        match self.0.first_mut() {
            Some(value) if reaches(PARTS) => value,
            _ => absent(),
        }
    }
}

#[cold]
#[inline(never)] // Also on a device, where a test looks for it.
fn absent() -> ! {
    panic!("a change to state that this build lacks")
}
