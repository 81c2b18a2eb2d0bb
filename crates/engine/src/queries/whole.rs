//! Arithmetic on whole numbers, straight from the code.
//!
//! It changes nothing until it has a result. At any other value it gives up, and the general evaluator starts over.

use core::cmp::Ordering;

use super::operands::{FUNCTION, SLOT};
use crate::agent::Agent;
use crate::image::{Function, Word};
use crate::storage::Storage;
use crate::terms::combine_wholes;

/// A value, and the address after its operand. Code never has address zero, so that stands for giving up.
type Outcome = (i64, usize);

/// The bits of a node that say that it is a function of two operands.
const BINARY: u32 = FUNCTION | 2 << 16;

#[inline(always)]
fn is_binary(node: u32) -> bool {
    node & !0xff00 == BINARY
}

impl<S: Storage> Agent<S> {
    /// The value of the function whose node has just been fetched.
    #[inline(always)]
    pub(super) fn calculate_whole(&mut self) -> Option<i64> {
        let (value, end) = self.whole_of_chain(self.pc as usize - 1);
        (end != 0).then(|| self.pc = end as u32)?;
        Some(value)
    }

    /// The order of the next two operands.
    #[inline(always)]
    pub(super) fn compare_wholes(&mut self) -> Option<Ordering> {
        self.compare_short_wholes().or_else(|| self.compare_long_wholes())
    }

    #[inline(never)]
    fn compare_short_wholes(&mut self) -> Option<Ordering> {
        let (left, at) = self.short_whole(self.pc as usize)?;
        let (right, end) = self.short_whole(at)?;
        self.pc = end as u32;
        Some(left.cmp(&right))
    }

    #[inline(never)]
    fn compare_long_wholes(&mut self) -> Option<Ordering> {
        let (left, at) = self.whole_operand(self.pc as usize)?;
        let (right, end) = self.whole_operand(at)?;
        self.pc = end as u32;
        Some(left.cmp(&right))
    }

    /// An operand that has at most one operator.
    #[inline(always)]
    pub(super) fn short_whole(&self, at: usize) -> Option<Outcome> {
        // The tables of a routine follow its code.
        let &[node, left, right] = self.terms.image.get(at..)?.first_chunk()?;
        if !is_binary(node) {
            return Some((self.whole_leaf(node)?, at + 1));
        }
        Some((self.combine_wholes(node, self.whole_leaf(left)?, self.whole_leaf(right)?)?, at + 3))
    }

    #[inline(always)]
    fn combine_wholes(&self, node: u32, left: i64, right: i64) -> Option<i64> {
        combine_wholes(Function::from_number(node >> 8 & 0xff)?, left, right, bytemuck::cast(*self.largest_whole))
    }

    #[inline(always)]
    pub(super) fn whole_operand(&self, at: usize) -> Option<Outcome> {
        let node = *self.terms.image.get(at)?;
        if is_binary(node) {
            return Some(self.whole_of_chain(at)).filter(|&(_, end)| end != 0);
        }
        Some((self.whole_leaf(node)?, at + 1))
    }

    #[inline(always)]
    fn whole_leaf(&self, node: u32) -> Option<i64> {
        let mut value = Word(node);
        if node & 0xff == SLOT {
            value = self.slot(node >> 8);
            while value.is_variable() {
                value = self.terms.heap.field(value, 0);
            }
        }
        value.as_int().map(i64::from)
    }

    /// Operators group to the left, so their nodes stand in a row, the innermost last, and then their operands do.
    #[inline(never)]
    fn whole_of_chain(&self, start: usize) -> Outcome {
        let calculate = || {
            let code = self.terms.image.get(start..)?;
            let length = code.iter().position(|&node| !is_binary(node))?;
            let (mut value, mut at) = (self.whole_leaf(code[length])?, start + length + 1);
            for &node in code[..length].iter().rev() {
                let (right, end) = self.whole_operand(at)?;
                (value, at) = (self.combine_wholes(node, value, right)?, end);
            }
            Some((value, at))
        };
        calculate().unwrap_or((0, 0))
    }
}
