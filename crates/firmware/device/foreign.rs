//! A value as C lays it out: `conatus_value` in the header.
#![allow(unsafe_code)]

use core::ffi::{CStr, c_char};

use super::values::{Reading, Source, any, atom, list, literal, real, string};
use crate::fault::{Fault, Result};
use crate::image::Word;
use crate::program::Memory;
use crate::terms::Terms;

const INTEGER: u8 = 0;
const REAL: u8 = 1;
const ATOM: u8 = 2;
const STRING: u8 = 3;
const LIST: u8 = 4;
const STRUCTURE: u8 = 5;
const NEGATED: u8 = 6;
const ANY: u8 = 7;

/// Only C can make one, and the header has it promise that both pointers are null or valid.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ForeignValue {
    kind: u8,
    count: u16,
    integer: i32,
    real: f64,
    text: *const c_char,
    items: *const ForeignValue,
}

impl ForeignValue {
    /// The text that C has passed, unless that is null or not UTF-8.
    ///
    /// # Safety
    /// It must be null, or end with a zero and last for `'a`.
    pub unsafe fn text<'a>(text: *const c_char) -> Option<&'a str> {
        // SAFETY: the caller has promised that.
        (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })?.to_str().ok()
    }

    /// As a reading, if it is a number or an atom.
    pub fn reading(&self) -> Option<Reading> {
        match self.kind {
            INTEGER => Some(Reading::Integer(self.integer)),
            REAL => Some(Reading::Real(self.real)),
            // SAFETY: the header asks that the name of a reading lasts for ever.
            ATOM => unsafe { Self::text(self.text) }.map(Reading::Atom),
            _ => None,
        }
    }
}

impl Source for ForeignValue {
    fn build(&self, terms: &mut Terms<Memory>) -> Result<Word> {
        // SAFETY: the header asks for a text that ends, and for as many items as `count` says.
        let (text, items) = unsafe {
            let items =
                if self.items.is_null() { &[] } else { core::slice::from_raw_parts(self.items, self.count.into()) };
            (Self::text(self.text).ok_or(Fault::WrongArguments), items)
        };
        match self.kind {
            INTEGER => terms.number(i64::from(self.integer)),
            REAL => real(terms, self.real),
            ATOM => atom(terms, text?),
            STRING => string(terms, text?),
            LIST => list(terms, items),
            STRUCTURE | NEGATED => literal(terms, self.kind == NEGATED, text?, items),
            ANY => any(terms),
            _ => Err(Fault::WrongArguments),
        }
    }
}
