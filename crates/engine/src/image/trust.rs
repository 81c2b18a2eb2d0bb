//! Reading at an address that the compiler or the engine has made, and that no input can choose.
//!
//! Only a release build for a device leaves out the check of its bounds. `docs/performance.md` has what that saves.
#![allow(unsafe_code)]

use crate::target::{part, reaches};

#[inline(always)] // Also on a device, where it folds.
fn is_checked() -> bool {
    cfg!(debug_assertions) || reaches(part::SHORTCUTS)
}

#[inline(always)] // Also on a device, where it folds.
pub(crate) fn trusted<T>(items: &[T], start: usize, length: usize) -> &[T] {
    // SAFETY: the address is that of code in an image that was compiled with this engine, or of a live object. The
    // firmware's tests run every such path with the check on.
    if is_checked() { &items[start..start + length] } else { unsafe { items.get_unchecked(start..start + length) } }
}

#[inline(always)] // Also on a device, where it folds.
pub(crate) fn trusted_mut<T>(items: &mut [T], start: usize, length: usize) -> &mut [T] {
    let range = start..start + length;
    // SAFETY: as in `trusted`.
    if is_checked() { &mut items[range] } else { unsafe { items.get_unchecked_mut(range) } }
}
