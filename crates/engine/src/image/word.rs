//! The 32-bit tagged word that every term is.
//!
//! | Low bits | Meaning |
//! |---|---|
//! | `1` | a 31-bit integer |
//! | `0010` | an atom of the image |
//! | `0110` | a string of the image |
//! | `1010` | the empty list, and index keys |
//! | `000` | an object in the agent's heap |
//! | `100` | a variable in the agent's heap |

use bytemuck::{Pod, Zeroable};

use crate::target::{part, reaches};

/// A term, or a reference to a record. One that points into a heap is valid until that agent next runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Word(pub u32);

const ATOM: u32 = 0b0010;
const STRING: u32 = 0b0110;
const SPECIAL: u32 = 0b1010;
const VARIABLE: u32 = 0b100;

impl Word {
    /// No term: a slot that is not set, or the end of a chain of records.
    pub const NULL: Word = Word(0);
    /// The empty list.
    pub const NIL: Word = Word(SPECIAL);
    /// The empty string.
    pub const NO_TEXT: Word = Word::string(super::Name::Empty as u32);
    /// The index key of every list that has a head.
    pub const LIST_KEY: Word = Word(1 << 4 | SPECIAL);

    /// An integer that is known to fit in 31 bits.
    #[inline]
    pub const fn int(value: i32) -> Word {
        Word((value << 1) as u32 | 1)
    }

    /// The integer, if it fits in 31 bits.
    #[inline]
    pub const fn try_int(value: i64) -> Option<Word> {
        if value >= -(1 << 30) && value < 1 << 30 { Some(Word::int(value as i32)) } else { None }
    }

    /// The atom whose text is a symbol of the image.
    #[inline]
    pub const fn atom(symbol: u32) -> Word {
        Word(symbol << 4 | ATOM)
    }

    /// The string whose text is a symbol of the image.
    pub const fn string(symbol: u32) -> Word {
        Word(symbol << 4 | STRING)
    }

    /// The value of a small integer.
    #[inline]
    pub const fn as_int(self) -> Option<i32> {
        if self.0 & 1 == 1 { Some(self.0 as i32 >> 1) } else { None }
    }

    /// The symbol of an atom of the image.
    #[inline]
    pub const fn as_atom(self) -> Option<u32> {
        if self.0 & 0b1111 == ATOM { Some(self.0 >> 4) } else { None }
    }

    #[inline]
    pub(crate) const fn as_string(self) -> Option<u32> {
        if self.0 & 0b1111 == STRING { Some(self.0 >> 4) } else { None }
    }

    #[inline]
    pub(crate) const fn object(address: usize) -> Word {
        Word((address as u32) << 3)
    }

    #[inline]
    pub(crate) const fn variable(address: usize) -> Word {
        Word((address as u32) << 3 | VARIABLE)
    }

    /// Whether it is [`Word::NULL`].
    #[inline]
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }

    /// Whether it means the same in every agent of one image.
    #[inline]
    pub const fn is_immediate(self) -> bool {
        self.0 & 0b11 != 0
    }

    /// Whether it is a variable. After [`Terms::resolve`](crate::Terms::resolve), that is a free one.
    #[inline(always)] // Also on a device, where it folds.
    pub fn is_variable(self) -> bool {
        reaches(part::VARIABLES) && self.0 & 0b111 == VARIABLE
    }

    #[inline]
    pub(crate) const fn is_pointer(self) -> bool {
        // One comparison: the rotation makes any tag bit large, and the subtraction makes zero so.
        self.0.rotate_right(2).wrapping_sub(1) < (1 << 30) - 1
    }

    /// Whether it points to anything but a variable, or is null.
    #[inline]
    pub(crate) const fn is_object(self) -> bool {
        self.0 & 0b111 == 0
    }

    #[inline]
    pub(crate) const fn address(self) -> usize {
        (self.0 >> 3) as usize
    }

    /// The same kind of pointer, to another address.
    #[inline]
    pub(crate) const fn moved_to(self, address: usize) -> Word {
        Word((address as u32) << 3 | self.0 & 0b111)
    }
}
