//! Operands: building a term from one, matching one against a term, and working one out as a number.
//!
//! These recurse, but only as deep as the source text nests, which the parser bounds.

use core::cmp::Ordering;
use core::ops::Range;

use super::Environment;
use super::simple::Started;
use crate::agent::Agent;
use crate::fault::Result;
use crate::image::{Function, Name, Operand, Word};
use crate::storage::{Kind, Storage};
use crate::target::{REACH, part, reaches};
use crate::terms::{ListBuilder, Number, Parts};

/// The value of an operand. A number is not put in the heap unless it has to be.
#[derive(Clone, Copy)]
pub(crate) enum Value {
    Number(Number),
    Term(Word),
}

#[inline(always)]
fn decode(node: u32) -> (Operand, u32) {
    (Operand::from_number(node >> 2 & 63).unwrap_or(Operand::Any), node >> 8)
}

pub(super) const SLOT: u32 = Operand::Slot.with(0);
pub(super) const FUNCTION: u32 = Operand::Function.with(0);
const STRUCTURE: u32 = Operand::Structure.with(0);
pub(super) const LIST: u32 = Operand::List.with(0);
pub(super) const ANY: u32 = Operand::Any.with(0);

impl<S: Storage> Agent<S> {
    #[inline(always)]
    pub(crate) fn slot(&self, slot: u32) -> Word {
        self.terms.heap.field(self.roots.search.environment.0, Environment::field(slot))
    }

    #[inline(always)]
    pub(crate) fn fill_slot(&mut self, slot: u32, value: Word) -> Result<()> {
        self.terms.fill(self.roots.search.environment.0, Environment::field(slot), value)
    }

    /// The next operand as a resolved term.
    #[inline(always)]
    pub(crate) fn build(&mut self) -> Result<Word> {
        let node = self.fetch();
        if !reaches(part::TERMS) {
            Ok(Word(node))
        } else if reaches(part::SHORTCUTS) && node & 0xff == STRUCTURE {
            self.build_structure(node >> 8)
        } else {
            self.build_resolved(node)
        }
    }

    #[inline(never)]
    fn build_resolved(&mut self, node: u32) -> Result<Word> {
        let term = self.build_part(node)?;
        self.terms.resolve(term)
    }

    /// An operand as a part of a term, which need not be resolved.
    #[inline(always)]
    fn build_part(&mut self, node: u32) -> Result<Word> {
        if Word(node).is_immediate() {
            return Ok(Word(node));
        }
        if node & 0xff != SLOT {
            return self.build_compound(node);
        }
        let value = self.slot(node >> 8);
        if value.is_null() { self.first_use(node >> 8) } else { Ok(self.terms.follow(value)) }
    }

    #[inline(always)]
    pub(super) fn next_part(&mut self) -> Result<Word> {
        let node = self.fetch();
        self.build_part(node)
    }

    #[inline(never)]
    fn first_use(&mut self, slot: u32) -> Result<Word> {
        let variable = self.terms.variable(self.slot_name(self[self.roots.search.environment].routine, slot))?;
        self.fill_slot(slot, variable)?;
        Ok(variable)
    }

    #[inline(always)]
    fn build_compound(&mut self, node: u32) -> Result<Word> {
        match node & 0xff {
            FUNCTION if reaches(part::SHORTCUTS) => self.build_number(node),
            STRUCTURE => self.build_structure(node >> 8),
            LIST => self.build_list(node >> 8),
            _ => self.build_other(node),
        }
    }

    #[inline(never)]
    fn build_number(&mut self, node: u32) -> Result<Word> {
        match self.calculate_whole() {
            Some(value) => self.terms.number(Number::Whole(value)),
            None => self.build_other(node),
        }
    }

    #[inline(never)]
    fn build_other(&mut self, node: u32) -> Result<Word> {
        match decode(node) {
            (Operand::Literal, sign) if reaches(part::LITERALS) => {
                let (core, namespace, annotations) = (self.build()?, self.build()?, self.build()?);
                self.terms.literal(Parts { core, namespace, annotations, negated: sign == 1 })
            }
            (Operand::Function | Operand::Real, _) => self.evaluate_node(node).and_then(|value| self.term_of(value)),
            (Operand::Captured, _) if reaches(part::RUN_TIME_CODE) => {
                Ok(self.constant(self[self.roots.search.environment].routine, node))
            }
            (Operand::Any, 1) if reaches(part::SHORTCUTS) => self.terms.variable(Name::Unread.word()),
            _ => self.terms.variable(Name::Anonymous.word()),
        }
    }

    #[inline(always)]
    fn build_structure(&mut self, arity: u32) -> Result<Word> {
        let started = self.start_structure(arity);
        if started.left == 0 { Ok(started.structure) } else { self.finish_structure(started) }
    }

    #[inline(always)] // Also on a device, where it folds.
    fn start_structure(&mut self, arity: u32) -> Started {
        let unstarted = Started { structure: Word::NULL, left: 1 + arity };
        if reaches(part::SHORTCUTS) { self.start_simple_structure(arity) } else { unstarted }
    }

    /// Loops over a last argument that is a structure too, as a quoted body nests as deep as it is long.
    #[inline(never)]
    fn finish_structure(&mut self, mut started: Started) -> Result<Word> {
        let (mut outermost, mut field) = (Word::NULL, 0);
        loop {
            let Started { mut structure, mut left } = started;
            if !reaches(part::SHORTCUTS) || structure.is_null() {
                structure = self.terms.heap.blank(Kind::Structure, 0, left as usize)?;
            }
            *if outermost.is_null() { &mut outermost.0 } else { &mut self.terms.heap.words[field] } = structure.0;
            field = structure.address() + 1 + self.terms.heap.length(structure) - left as usize;
            started = loop {
                if left == 0 {
                    return Ok(outermost);
                }
                let node = self.fetch();
                if left == 1 && node & 0xff == STRUCTURE {
                    break self.start_structure(node >> 8);
                }
                self.terms.heap.words[field] = self.build_part(node)?.0;
                (field, left) = (field + 1, left - 1);
            };
        }
    }

    /// A list of so many operands, which is at least one, and a tail.
    #[inline(never)]
    fn build_list(&mut self, count: u32) -> Result<Word> {
        let head = self.next_part()?;
        let tail = if count == 1 { self.next_part()? } else { self.build_items(count - 1)? };
        self.terms.cons(head, tail)
    }

    #[inline(never)]
    fn build_items(&mut self, count: u32) -> Result<Word> {
        let mut list = ListBuilder::default();
        for _ in 0..count {
            let item = self.next_part()?;
            list.push(&mut self.terms, item)?;
        }
        let tail = self.next_part()?;
        Ok(list.with_tail(&mut self.terms, tail))
    }

    #[inline(always)]
    pub(crate) fn term_of(&mut self, value: Value) -> Result<Word> {
        match value {
            Value::Number(number) => self.terms.number(number),
            Value::Term(term) => Ok(term),
        }
    }

    /// The value of the next operand.
    fn evaluate(&mut self) -> Result<Value> {
        let node = self.fetch();
        self.evaluate_node(node)
    }

    #[inline(never)]
    fn evaluate_node(&mut self, node: u32) -> Result<Value> {
        let term = match decode(node) {
            _ if Word(node).is_immediate() => Word(node),
            (Operand::Real, _) if reaches(part::REALS) => {
                return Ok(Value::Number(Number::from_halves(self.fetch(), self.fetch())));
            }
            (Operand::Function, payload) if REACH.functions != 0 => {
                let function = Function::from_number(payload & 0xff).unwrap_or(Function::Add);
                match payload >> 8 {
                    0 => self.terms.apply(function, &[])?,
                    1 => {
                        let operand = self.build()?;
                        self.terms.apply(function, &[operand])?
                    }
                    _ => match (self.evaluate()?, self.evaluate()?) {
                        (Value::Number(left), Value::Number(right)) if !self.terms.is_quoting => {
                            return self.terms.combine(function, left, right).map(Value::Number);
                        }
                        (left, right) => {
                            let operands = [self.term_of(left)?, self.term_of(right)?];
                            self.terms.apply(function, &operands)?
                        }
                    },
                }
            }
            _ => self.build_resolved(node)?,
        };
        Ok(self.terms.as_number(term).map_or(Value::Term(term), Value::Number))
    }

    /// Unifies the next operand with a term. `LEFT` says which side the operand is, which matters to annotations.
    #[inline(always)]
    pub(crate) fn matches<const LEFT: bool>(&mut self, term: Word) -> Result<bool> {
        let (node, term) = (self.fetch(), self.terms.follow(term));
        if node & 0xff == SLOT {
            let own = self.slot(node >> 8);
            if own.is_null() && !self.terms.heap.is(term, Kind::Literal) {
                return self.fill_slot(node >> 8, term).map(|()| true);
            }
        } else if node & 0xff == LIST {
            return self.matches_list::<LEFT>(node >> 8, term);
        } else if Word(node).is_immediate() && term.is_immediate() {
            return Ok(node == term.0);
        } else if node == ANY && !self.terms.heap.is(term, Kind::Literal) {
            return Ok(true);
        }
        self.matches_node::<LEFT>(node, term)
    }

    #[inline(never)]
    fn matches_node<const LEFT: bool>(&mut self, node: u32, term: Word) -> Result<bool> {
        if node & 0xff == STRUCTURE && (term.is_immediate() || self.terms.heap.is(term, Kind::Structure)) {
            return Ok(self.terms.arity(term) == (node >> 8) as usize
                && self.matches::<LEFT>(self.terms.functor(term))?
                && self.matches_arguments::<LEFT>(term, node >> 8)?);
        }
        let own = self.build_part(node)?;
        if LEFT { self.terms.unify(own, term) } else { self.terms.unify(term, own) }
    }

    #[inline(never)]
    fn matches_list<const LEFT: bool>(&mut self, mut count: u32, mut term: Word) -> Result<bool> {
        while self.terms.heap.is(term, Kind::Cons) {
            if !self.matches::<LEFT>(self.terms.heap.field(term, 0))? {
                return Ok(false);
            }
            (term, count) = (self.terms.heap.field(term, 1), count - 1);
            if count == 0 {
                return self.matches::<LEFT>(term);
            }
            term = self.terms.follow(term);
        }
        if term.is_immediate() { Ok(false) } else { self.matches_node::<LEFT>(Operand::List.with(count), term) }
    }

    #[inline(always)]
    pub(crate) fn matches_arguments<const LEFT: bool>(&mut self, core: Word, arity: u32) -> Result<bool> {
        match if reaches(part::SHORTCUTS) { self.match_simple_arguments(core, arity) } else { Some(0) } {
            Some(matched) if matched < arity => self.matches_other_arguments::<LEFT>(core, matched..arity),
            matched => Ok(matched.is_some()),
        }
    }

    #[inline(never)]
    fn matches_other_arguments<const LEFT: bool>(&mut self, core: Word, indexes: Range<u32>) -> Result<bool> {
        for index in indexes {
            if !self.matches::<LEFT>(self.terms.argument(core, index as usize))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Unifies the next two operands. The right side comes first in the code.
    #[inline(always)]
    pub(crate) fn unify_operands(&mut self) -> Result<bool> {
        let simply = match reaches(part::SHORTCUTS) {
            true if self.code(self.pc) & 0xff == FUNCTION => self.unify_with_whole(),
            true => self.unify_simple_operands(),
            false => None,
        };
        simply.map_or_else(|| self.unify_other_operands(), Ok)
    }

    #[inline(never)]
    fn unify_other_operands(&mut self) -> Result<bool> {
        let right = self.next_part()?;
        self.matches::<true>(right)
    }

    /// Whether the next two operands are in one of these [`comparison`](crate::image::comparison) orders.
    #[inline(always)]
    pub(crate) fn compare_operands(&mut self, accepted: u32) -> Result<bool> {
        let order = reaches(part::SHORTCUTS)
            .then(|| self.compare_wholes())
            .flatten()
            .map_or_else(|| self.compare_values(), Ok)?;
        Ok(accepted >> (order as i32 + 1) & 1 == 1)
    }

    #[inline(never)]
    fn compare_values(&mut self) -> Result<Ordering> {
        match (self.evaluate()?, self.evaluate()?) {
            (Value::Number(left), Value::Number(right)) => Ok(left.order(right)),
            (left, right) => {
                let (left, right) = (self.term_of(left)?, self.term_of(right)?);
                self.terms.compare(left, right)
            }
        }
    }
}
