//! The layout of a theory: rules with variables, indexed by predicate. Addresses count from its first word.
//!
//! | Piece | Words |
//! |---|---|
//! | theory | a word for each [`Field`], then a word for each [`Column`] of each predicate |
//! | index | a count, then for each entry a key, a rule and one of its parts, sorted by key |
//! | rule | its [`Kind`], its number of variables, and its parts |
//! | part | a predicate, `arity << 8 \| role`, and the arguments |
//!
//! An argument is a [`variable`], or a constant: any word with one of its two low bits set. The key of a part is its
//! first argument if that is a constant, and otherwise [`FREE`]. A predicate and its strong negation differ in their
//! lowest bit, which is set in the negation. A predicate beyond those of the theory has only facts.

use core::ops::Range;

use crate::image::Word;

/// The predicate whose facts are the constants of the program. It binds the variables that no premise does.
pub const CONSTANT: u32 = 0;
/// An argument of a goal that any constant matches.
pub const FREE: u32 = 0;

numbered! {
    /// The first words of a theory.
    pub enum Field {
        /// Zero, so that this address is an empty index.
        Nothing,
        /// 1 if declared priorities compare arguments, and 0 if specificity does.
        UsesPriorities,
        /// How many predicates there are.
        Predicates,
    }
}

numbered! {
    /// The words that describe a predicate.
    pub enum Column {
        /// Its arity, and the bits of [`shape`].
        Shape,
        /// The index of the heads that have it.
        Heads,
        /// The index of the premises of strict rules that have it.
        Premises,
    }
}

numbered! {
    /// What a rule says.
    pub enum Kind {
        /// `<-`
        Strict,
        /// `-<`
        Defeasible,
        /// It has two heads, each followed by its body. The first rule is stronger than the second.
        Priority,
    }
}

numbered! {
    /// What a part is to its rule. Tests come after all premises.
    pub enum Role {
        /// The conclusion.
        Head,
        /// A literal of the body.
        Premise,
        /// The `L` of `not L`.
        Assumption,
        /// A fact that selects instances, and is no part of them.
        Test,
        /// Nothing: the rule ends here.
        End,
    }
}

numbered! {
    /// The words that tie a theory to the program of an agent. A list is the address of a count and of so many words.
    pub enum Binding {
        /// The address of the theory.
        Theory,
        /// The predicates below this number, from 2 on, are the heads of defeasible rules, with either sign.
        Defeasible,
        /// Those below this number are the ones that the defeasible rules reach.
        Reached,
        /// 1 if the premises of each strict rule bind all its variables.
        IsBound,
        /// A routine that fails and then succeeds, from which rules are called.
        Caller,
        /// A routine whose quotation lists the term of each [`compound`], or zero.
        Compounds,
        /// A list of the constants of the rules.
        Constants,
        /// A list of the image's number for each predicate.
        Predicates,
        /// A sorted list of pairs: a predicate of the image, and the theory's number for it.
        Numbers,
        /// A list of triples: the predicate of a test, its rule, and 1 if only its arguments decide it.
        Tests,
    }
}

/// The bits of [`Column::Shape`].
pub mod shape {
    /// A contradiction about it makes the program invalid.
    pub const CHECKED: u32 = 1;
    /// Code may answer a call of it, so no premise with it is solved out of turn unless it is ground.
    pub const COMPUTED: u32 = 2;
    /// From this bit up stands its arity.
    pub const ARITY_SHIFT: u32 = 2;
}

/// The constant that stands for a term of more than one word. No term is such a word.
pub const fn compound(number: u32) -> u32 {
    Word::LIST_KEY.0 + ((number + 1) << 4)
}

/// The argument that stands for a variable.
pub const fn variable(number: u32) -> u32 {
    number << 2
}

/// The number of the variable that an argument stands for.
pub const fn as_variable(argument: u32) -> Option<u32> {
    if argument & 3 == 0 { Some(argument >> 2) } else { None }
}

#[derive(Clone, Copy)]
pub(crate) struct Theory<'a>(pub(crate) &'a [u32]);

#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub(super) predicate: u32,
    pub(super) role: Role,
    pub(super) arguments: &'a [u32],
    /// The address of the part after it.
    pub(super) next: u32,
}

impl<'a> Theory<'a> {
    pub(super) fn field(self, field: Field) -> u32 {
        self.0[field as usize]
    }

    pub(crate) fn column(self, predicate: u32, column: Column) -> u32 {
        let row = Field::ALL.len() + predicate as usize * Column::ALL.len();
        if predicate < self.field(Field::Predicates) { self.0[row + column as usize] } else { 0 }
    }

    /// The entries of an index that may match a first argument, each a key, a rule and a part.
    pub(super) fn entries(self, predicate: u32, index: Column, first: u32) -> impl Iterator<Item = &'a [u32; 3]> {
        let start = self.column(predicate, index) as usize;
        let all: &[[u32; 3]] = self.0[start + 1..][..3 * self.0[start] as usize].as_chunks().0;
        let with_key = |key| all.partition_point(|entry| entry[0] < key)..all.partition_point(|entry| entry[0] <= key);
        let ranges: [Range<usize>; 2] =
            if first == FREE { [0..all.len(), 0..0] } else { [with_key(FREE), with_key(first)] };
        ranges.into_iter().flat_map(move |range| &all[range])
    }

    pub(super) fn kind(self, rule: u32) -> Kind {
        Kind::from_number(self.0[rule as usize]).unwrap_or(Kind::Strict)
    }

    pub(super) fn variables(self, rule: u32) -> u32 {
        self.0[rule as usize + 1]
    }

    /// The address of a rule's first part, which is its head.
    pub(super) fn head(rule: u32) -> u32 {
        rule + 2
    }

    #[inline]
    pub(super) fn part(self, address: u32) -> Part<'a> {
        let (predicate, shape) = (self.0[address as usize], self.0[address as usize + 1]);
        let (role, next) = (Role::from_number(shape & 0xff).unwrap_or(Role::End), address + 2 + (shape >> 8));
        Part { predicate, role, arguments: &self.0[address as usize + 2..next as usize], next }
    }
}
