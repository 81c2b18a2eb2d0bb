//! The five answers to a query, for an agent's own theory and for a `.delp` program alike.

use crate::fault::Result;
use crate::image::Name;

/// What a defeasible program makes of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It is warranted, or some instance of it is.
    Yes,
    /// It is ground, and its complement is warranted.
    No,
    /// Neither is.
    Undecided,
    /// Neither is, and the program does not have its predicate or one of its constants.
    Unknown,
    /// The facts and strict rules contradict each other.
    Invalid,
}

/// What an answer may turn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The strict part is contradictory.
    Contradiction,
    /// Some instance of the literal is warranted.
    Warrant,
    /// The literal is ground, and its complement is warranted.
    ComplementWarrant,
    /// Its predicate, or one of its constants, occurs nowhere.
    UnknownName,
}

impl Answer {
    /// The answer, given a way to tell whether each finding holds. Only those are asked for that it turns on.
    ///
    /// # Errors
    /// Those of `holds`.
    #[inline]
    pub fn decide(mut holds: impl FnMut(Finding) -> Result<bool>) -> Result<Answer> {
        Ok(if holds(Finding::Contradiction)? {
            Answer::Invalid
        } else if holds(Finding::Warrant)? {
            Answer::Yes
        } else if holds(Finding::ComplementWarrant)? {
            Answer::No
        } else if holds(Finding::UnknownName)? {
            Answer::Unknown
        } else {
            Answer::Undecided
        })
    }

    /// The atom that `.answer` gives for it.
    pub(crate) fn name(self) -> Name {
        match self {
            Answer::Yes => Name::Yes,
            Answer::No => Name::No,
            Answer::Undecided => Name::Undecided,
            Answer::Unknown => Name::Unknown,
            Answer::Invalid => Name::Invalid,
        }
    }
}
