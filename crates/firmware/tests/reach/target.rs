use crate::image::Reach;
pub(crate) use crate::image::part;

pub(crate) struct Loaded;

impl std::ops::Deref for Loaded {
    type Target = Reach;

    fn deref(&self) -> &Reach {
        &crate::program::loaded().reach
    }
}

pub(crate) const REACH: Loaded = Loaded;
pub(crate) const LAYOUT: Reach = Reach::ALL;
pub(crate) const HEADER: &[u32] = &[];

pub(crate) fn reaches(parts: u32) -> bool {
    REACH.has(parts)
}
