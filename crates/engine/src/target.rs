//! What this copy of the engine is compiled for. `conatus build` gives its copy the reach of one program.

use crate::image::Reach;
pub(crate) use crate::image::part;

pub(crate) const REACH: Reach = Reach::ALL;
/// The reach that decides which fields records have. It differs only in a test, whose `REACH` is no constant.
pub(crate) const LAYOUT: Reach = REACH;

/// The header of the image, if that is not in the image itself. As a constant it folds, and takes no flash.
pub(crate) const HEADER: &[u32] = &[];

/// Whether any of these parts is there.
#[inline(always)] // Also on a device, where it folds.
pub(crate) fn reaches(parts: u32) -> bool {
    REACH.has(parts)
}
