//! What the agent gives to the board.

use core::cell::Cell;

use super::Reading;
use crate::image::Word;
use crate::program::Memory;
use crate::target::{part, reaches};
use crate::terms::{Number, Shape, Terms};

/// An argument of an action, or the content of a message. It lasts as long as the call that it is given to.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Term<'a> {
    terms: &'a Terms<Memory>,
    answer: Option<&'a Cell<Option<Reading>>>,
    word: Word,
}

impl<'a> Term<'a> {
    pub(super) fn new(terms: &'a Terms<Memory>, word: Word, answer: Option<&'a Cell<Option<Reading>>>) -> Self {
        Term { terms, answer, word: terms.follow(word) }
    }

    /// Its value, if it is a whole number of 32 bits.
    pub fn integer(self) -> Option<i32> {
        match self.terms.as_number(self.word)? {
            Number::Whole(value) => value.try_into().ok(),
            Number::Real(_) => None,
        }
    }

    /// Its value, if it is a number.
    pub fn real(self) -> Option<f64> {
        self.terms.as_number(self.word).map(Number::real)
    }

    /// The name of an atom or a structure.
    pub fn name(self) -> Option<&'a str> {
        let functor = self.terms.functor(self.terms.core(self.word));
        self.terms.is_literal(self.word).then(|| self.terms.text_of(functor))
    }

    /// Its text, if it is a string.
    pub fn string(self) -> Option<&'a str> {
        self.terms.is_string(self.word).then(|| self.terms.text_of(self.word))
    }

    /// Whether it is a literal with `~`.
    pub fn is_negated(self) -> bool {
        self.terms.parts(self.word).negated
    }

    /// Whether it is a list.
    pub fn is_list(self) -> bool {
        matches!(self.terms.shape(self.word), Shape::List)
    }

    /// Whether it is a variable that has no value.
    pub fn is_free(self) -> bool {
        self.word.is_variable()
    }

    /// The arguments of a structure, or the items of a list.
    pub fn parts(self) -> impl Iterator<Item = Term<'a>> {
        let terms = self.terms;
        let arguments = terms.arguments(terms.core(self.word)).iter().copied();
        // A cyclic list must end too.
        let items = terms.items(self.word).take(terms.heap.top);
        arguments.chain(items).map(move |part| Term::new(terms, part, None))
    }

    /// Gives a value to an argument of an action that is a free variable, unless the action fails.
    pub fn answer(self, value: impl Into<Reading>) {
        if let Some(answer) = self.answer.filter(|_| reaches(part::VARIABLES)) {
            answer.set(Some(value.into()));
        }
    }
}
