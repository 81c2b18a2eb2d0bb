//! Simple operands: constants, variables, one operator on whole numbers, and one cell of a list of those.
//!
//! Most operands are simple. These loops call nothing, so all that they need stays in the processor's registers. Each
//! stops before the first operand that is not simple, and `operands` goes on from there. What it may have done of
//! that operand, `operands` would do too.

use super::Environment;
use super::operands::{ANY, LIST, SLOT};
use crate::agent::Agent;
use crate::image::{Header, Name, Word};
use crate::storage::{Kind, Storage};

/// `[Head | Tail]`
const CELL: u32 = LIST | 1 << 8;

/// A structure whose last fields are left to be built. If it is null, all are.
#[derive(Clone, Copy)]
pub(super) struct Started {
    pub(super) structure: Word,
    pub(super) left: u32,
}

impl<S: Storage> Agent<S> {
    /// Builds a structure from the next operands, for as long as they are simple.
    #[inline(never)]
    pub(super) fn start_simple_structure(&mut self, arity: u32) -> Started {
        let Some(structure) = self.terms.heap.blank_in_place(Kind::Structure, 1 + arity as usize) else {
            return Started { structure: Word::NULL, left: 1 + arity };
        };
        let (mut at, mut index) = (self.pc as usize, 0);
        while index <= arity
            && let Some((part, end)) = self.build_simply(at)
        {
            self.terms.heap.set_field(structure, index as usize, part);
            (at, index) = (end, index + 1);
        }
        self.pc = at as u32;
        Started { structure, left: 1 + arity - index }
    }

    /// The operand at an address, and the address after it.
    #[inline(always)]
    fn build_simply(&mut self, at: usize) -> Option<(Word, usize)> {
        let node = *self.terms.image.get(at)?;
        if Word(node).is_immediate() || node & 0xff == SLOT || node == ANY {
            return Some((self.build_leaf(node)?, at + 1));
        }
        if node == CELL {
            let &[head, tail] = self.terms.image.get(at + 1..)?.first_chunk()?;
            let fields = [self.build_leaf(head)?, self.build_leaf(tail)?];
            return Some((self.terms.heap.object_in_place(Kind::Cons, fields)?, at + 3));
        }
        let (value, end) = self.short_whole(at)?;
        Some((Word::try_int(value)?, end))
    }

    #[inline(always)]
    fn build_leaf(&mut self, node: u32) -> Option<Word> {
        if Word(node).is_immediate() {
            return Some(Word(node));
        }
        if node & 0xff != SLOT {
            return (node == ANY).then(|| self.terms.variable_in_place(Name::Anonymous.word()))?;
        }
        let value = self.slot(node >> 8);
        if !value.is_null() {
            return Some(self.terms.follow(value));
        }
        let (environment, image) = (self.roots.search.environment, self.terms.image());
        let origin = self[environment].routine.as_int()? as u32;
        let name = image.word(origin + image.word(origin + Header::Names as u32) + (node >> 8));
        let variable = self.terms.variable_in_place(Word(name))?;
        self.terms.fill_in_place(environment.0, Environment::field(node >> 8), variable)?;
        Some(variable)
    }

    /// Matches the next operands with the arguments of a core, for as long as that is simple. Gives how many have
    /// matched, unless one does not.
    #[inline(never)]
    pub(super) fn match_simple_arguments(&mut self, core: Word, arity: u32) -> Option<u32> {
        let (mut at, mut index) = (self.pc as usize, 0);
        while index < arity
            && let Some((matches, end)) = self.match_simply(at, self.terms.argument(core, index as usize))
        {
            if !matches {
                self.pc = end as u32;
                return None;
            }
            (at, index) = (end, index + 1);
        }
        self.pc = at as u32;
        Some(index)
    }

    /// Whether the operand at an address matches a term, and the address after it.
    #[inline(always)]
    fn match_simply(&mut self, at: usize, term: Word) -> Option<(bool, usize)> {
        let (node, term) = (*self.terms.image.get(at)?, self.terms.follow(term));
        if node != CELL {
            return Some((self.match_leaf(node, term)?, at + 1));
        }
        if term.is_variable() {
            let (list, end) = self.build_simply(at)?;
            return Some((self.terms.unify_simply(list, term)?, end));
        }
        let &[own_head, own_tail] = self.terms.image.get(at + 1..)?.first_chunk()?;
        let Some([head, tail]) = self.terms.heap.cell(term) else {
            return term.is_immediate().then_some((false, at + 1));
        };
        let matches = self.match_leaf(own_head, self.terms.follow(head))?
            && self.match_leaf(own_tail, self.terms.follow(tail))?;
        Some((matches, at + 3))
    }

    /// Matches a node that is a whole operand with a followed term.
    #[inline(always)]
    fn match_leaf(&mut self, node: u32, term: Word) -> Option<bool> {
        let own = match node & 0xff {
            SLOT => self.slot(node >> 8),
            _ if Word(node).is_immediate() => Word(node),
            _ => return (node == ANY && !self.terms.heap.is(term, Kind::Literal)).then_some(true),
        };
        if !own.is_null() {
            return self.terms.unify_simply(self.terms.follow(own), term);
        }
        let field = (!self.terms.heap.is(term, Kind::Literal)).then_some(Environment::field(node >> 8))?;
        self.terms.fill_in_place(self.roots.search.environment.0, field, term).map(|()| true)
    }

    /// Unifies the next two operands, if both are simple.
    #[inline(never)]
    pub(super) fn unify_simple_operands(&mut self) -> Option<bool> {
        let (right, at) = self.build_simply(self.pc as usize)?;
        self.unify_with_leaf(right, at)
    }

    /// As [`Agent::unify_simple_operands`], where the first is any arithmetic on whole numbers.
    #[inline(never)]
    pub(super) fn unify_with_whole(&mut self) -> Option<bool> {
        let (value, at) = self.short_whole(self.pc as usize).or_else(|| self.whole_operand(self.pc as usize))?;
        self.unify_with_leaf(Word::try_int(value)?, at)
    }

    #[inline(always)]
    fn unify_with_leaf(&mut self, right: Word, at: usize) -> Option<bool> {
        let unifies = self.match_leaf(*self.terms.image.get(at)?, right)?;
        self.pc = at as u32 + 1;
        Some(unifies)
    }
}
