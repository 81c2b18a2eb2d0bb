//! What the board gives to the agent.

use crate::fault::{Fault, Result};
use crate::image::{Name, Word};
use crate::program::Memory;
use crate::storage::Storage;
use crate::target::{part, reaches};
use crate::terms::{ListBuilder, Parts, Terms};

/// An argument of a sensor, or the answer to an argument of an action.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Reading {
    /// A whole number. An agent without floating point holds 31 bits.
    Integer(i32),
    /// Any number. An agent without floating point holds none of these.
    Real(f64),
    /// An atom.
    Atom(&'static str),
}

impl PartialEq for Reading {
    fn eq(&self, other: &Reading) -> bool {
        match (self, other) {
            (Reading::Integer(own), Reading::Integer(other)) => own == other,
            // Bits need no floating point, and a NaN that stays one is no news.
            (Reading::Real(own), Reading::Real(other)) => own.to_bits() == other.to_bits(),
            (Reading::Atom(own), Reading::Atom(other)) => own == other,
            _ => false,
        }
    }
}

impl From<i32> for Reading {
    fn from(value: i32) -> Self {
        Reading::Integer(value)
    }
}

impl From<f64> for Reading {
    fn from(value: f64) -> Self {
        Reading::Real(value)
    }
}

impl From<&'static str> for Reading {
    fn from(name: &'static str) -> Self {
        Reading::Atom(name)
    }
}

/// A percept, or the content of a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// A whole number.
    Integer(i32),
    /// Any number.
    Real(f64),
    /// An atom.
    Atom(&'a str),
    /// A string.
    String(&'a str),
    /// A list.
    List(&'a [Value<'a>]),
    /// A functor and its arguments.
    Structure(&'a str, &'a [Value<'a>]),
    /// A literal with `~`.
    Negated(&'a str, &'a [Value<'a>]),
    /// `_`, as in a question.
    Any,
}

/// Why an agent has not taken a percept or a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Its memory has no room for it now.
    Full,
    /// It is no literal, or has a kind of term that the agent was built without.
    Unfit,
    /// The agent has stopped, or is stuck.
    Ended,
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        if matches!(fault, Fault::Limit(_)) { Refusal::Full } else { Refusal::Unfit }
    }
}

/// Something that can be made a term.
pub trait Source {
    fn build(&self, terms: &mut Terms<Memory>) -> Result<Word>;
}

impl<S: Storage> Terms<S> {
    pub(super) fn structure_of<T>(
        &mut self,
        functor: Word,
        arguments: &[T],
        build: impl Fn(&mut Self, &T) -> Result<Word>,
    ) -> Result<Word> {
        let structure = self.blank_structure(functor, arguments.len())?;
        for (argument, field) in arguments.iter().zip(1..) {
            let argument = build(self, argument)?;
            self.heap.set_field(structure, field, argument);
        }
        Ok(structure)
    }
}

pub(super) fn real(terms: &mut Terms<Memory>, value: f64) -> Result<Word> {
    if reaches(part::REALS) { terms.number(value) } else { Err(Fault::Inexact) }
}

pub(super) fn atom(terms: &mut Terms<Memory>, name: &str) -> Result<Word> {
    if reaches(part::TEXT) {
        return terms.atom(name);
    }
    terms.image().find_symbol(name.as_bytes()).map(Word::atom).ok_or(Fault::Unsupported)
}

pub(super) fn string(terms: &mut Terms<Memory>, text: &str) -> Result<Word> {
    if reaches(part::TEXT) { terms.string(text) } else { Err(Fault::Unsupported) }
}

pub(super) fn any(terms: &mut Terms<Memory>) -> Result<Word> {
    if reaches(part::VARIABLES) { terms.variable(Name::Anonymous.word()) } else { Err(Fault::Unsupported) }
}

pub(super) fn list(terms: &mut Terms<Memory>, items: &[impl Source]) -> Result<Word> {
    let mut list = ListBuilder::default();
    for item in items {
        let item = item.build(terms)?;
        list.push(terms, item)?;
    }
    Ok(list.finish())
}

pub(super) fn literal(terms: &mut Terms<Memory>, negated: bool, name: &str, arguments: &[impl Source]) -> Result<Word> {
    if negated && !reaches(part::LITERALS) {
        return Err(Fault::Unsupported);
    }
    let functor = atom(terms, name)?;
    let core = terms.structure_of(functor, arguments, |terms, argument| argument.build(terms))?;
    terms.assemble(Parts { negated, ..Parts::plain(core) })
}

impl Source for Reading {
    fn build(&self, terms: &mut Terms<Memory>) -> Result<Word> {
        match *self {
            Reading::Integer(value) => terms.number(i64::from(value)),
            Reading::Real(value) => real(terms, value),
            Reading::Atom(name) => atom(terms, name),
        }
    }
}

impl Source for Value<'_> {
    fn build(&self, terms: &mut Terms<Memory>) -> Result<Word> {
        match *self {
            Value::Integer(value) => terms.number(i64::from(value)),
            Value::Real(value) => real(terms, value),
            Value::Atom(name) => atom(terms, name),
            Value::String(text) => string(terms, text),
            Value::List(items) => list(terms, items),
            Value::Structure(name, arguments) => literal(terms, false, name, arguments),
            Value::Negated(name, arguments) => literal(terms, true, name, arguments),
            Value::Any => any(terms),
        }
    }
}
