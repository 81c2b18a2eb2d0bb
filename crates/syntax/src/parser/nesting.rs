//! Keeps both the parser's recursion and the tree it builds within [`MAX_NESTING`].
//!
//! Counting recursion is not enough: `1 + 1 + 1` is read in a loop, yet each operator pushes all that came before it
//! one level down. So the parser also tracks how deep the construct in hand reaches.

use super::{Attempt, Parser};
use crate::ast::MAX_NESTING;
use crate::diagnostic::{Diagnostic, Reported};

#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    /// The level being read.
    depth: usize,
    /// The deepest level that the construct in hand reaches.
    reach: usize,
}

impl Parser<'_> {
    /// Reads something one level further in.
    #[inline(always)] // A frame of its own would double the stack that deep input needs.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if self.nesting.depth == MAX_NESTING {
            return Err(self.too_deep());
        }
        self.nesting.depth += 1;
        self.nesting.reach = self.nesting.reach.max(self.nesting.depth);
        let result = read(self);
        self.nesting.depth -= 1;
        result
    }

    /// Reads a construct whose first part may later [`sink`](Self::sink), apart from its siblings.
    #[inline(always)]
    pub(super) fn measured<T>(&mut self, read: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        let siblings_reach = std::mem::replace(&mut self.nesting.reach, self.nesting.depth);
        let result = read(self);
        // What failed is not in the tree.
        self.nesting.reach = if result.is_ok() { self.nesting.reach.max(siblings_reach) } else { siblings_reach };
        result
    }

    /// Notes that what the innermost [`measured`](Self::measured) has read so far is getting a parent.
    pub(super) fn sink(&mut self) -> Attempt<()> {
        if self.nesting.reach == MAX_NESTING {
            return Err(self.too_deep());
        }
        self.nesting.reach += 1;
        Ok(())
    }

    #[cold]
    fn too_deep(&mut self) -> Reported {
        let message = format!("this nests deeper than the limit of {MAX_NESTING} levels");
        let hint = "every bracket and every operator in a chain is a level; use a list, or split it into parts";
        self.report(Diagnostic::error(self.token.span, message).with_hint(hint))
    }
}
