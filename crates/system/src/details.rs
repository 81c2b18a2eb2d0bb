//! The [`detail`]s that a search keeps from its start, as the engine could not note when a program reads them.

use conatus_engine::detail;
use conatus_engine::image::{Image, Limit};

/// The limits that a walk over a term can reach.
const OF_WALKS: [Limit; 4] = [Limit::TermDepth, Limit::TermSize, Limit::Nesting, Limit::Stack];

pub(crate) fn kept_from_start(image: Image<'_>) -> u8 {
    let has_short_walks = OF_WALKS.into_iter().any(|limit| image.limit(limit) < limit.default_value());
    let sharing = if has_short_walks { detail::SHARING } else { 0 };
    sharing | if crate::tickets::is_any_spelt(image) { detail::MESSAGE_NUMBERS } else { 0 }
}
