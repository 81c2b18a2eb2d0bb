//! The parts of a formula that are not a belief: gathering answers, `=..`, and formulas that a variable holds.

use super::{Environment, Flow};
use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::image::{Gathering, Limit, Name, Word};
use crate::storage::{Kind, Storage};
use crate::terms::{ListBuilder, Parts, PlanParts, Shape};

impl<S: Storage> Agent<S> {
    /// Starts to gather in a slot. Backtracking must not undo the gathering, so the slot holds a cell that is changed.
    #[inline(never)]
    pub(crate) fn open_gathering(&mut self, slot: u32) -> Result<()> {
        let cell = self.terms.heap.object(Kind::Table, [Word::NIL, Word::NULL, Word::int(0)])?;
        self.fill_slot(slot, cell)
    }

    #[inline(never)]
    pub(crate) fn gather(&mut self, slot: u32) -> Result<()> {
        let answer = self.next_part()?;
        let answer = if answer.is_immediate() { answer } else { self.terms.copy(answer)? };
        let (cell, link) = (self.slot(slot), self.terms.cons(answer, Word::NIL)?);
        match self.terms.heap.field(cell, 1) {
            Word::NULL => self.terms.heap.set_field(cell, 0, link),
            last => self.terms.heap.set_field(last, 1, link),
        }
        self.terms.heap.set_field(cell, 1, link);
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn count_answer(&mut self, slot: u32) -> Result<()> {
        let cell = self.slot(slot);
        let count = self.terms.as_number(self.terms.heap.field(cell, 2)).map_or(0, |count| count.whole());
        let count = self.terms.number(count + 1)?;
        self.terms.heap.set_field(cell, 2, count);
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn close_gathering(&mut self, slot: u32) -> Result<()> {
        let cell = self.slot(slot);
        let result = match Gathering::from_number(self.fetch()) {
            Some(Gathering::Count) => self.terms.heap.field(cell, 2),
            Some(Gathering::Set) => self.terms.sorted(self.terms.heap.field(cell, 0), true)?,
            _ => self.terms.heap.field(cell, 0),
        };
        self.terms.heap.set_field(self.roots.search.environment.0, Environment::field(slot), result);
        Ok(())
    }

    /// Lets go of what the present environment has gathered so far. Its plan has failed, but stays while that is handled.
    pub(crate) fn abandon_gatherings(&mut self) {
        let environment = self.roots.search.environment;
        for field in
            Environment::field(0)..if environment.is_some() { self.terms.heap.length(environment.0) } else { 0 }
        {
            if self.terms.heap.is(self.terms.heap.field(environment.0, field), Kind::Table) {
                self.terms.heap.set_field(environment.0, field, Word::NULL);
            }
        }
    }

    /// Enters the image's rule for a connective, a relation or an action that takes a formula, if `core` is one.
    pub(crate) fn enter_solver(&mut self, core: Word) -> Option<Result<Flow>> {
        let solver = self.terms.image().solver(self.terms.functor(core))?;
        // The instruction that matches a head holds its arity.
        let arity = self.terms.image().word(solver.as_int()? as u32 + crate::image::Header::ALL.len() as u32) >> 8;
        (arity as usize == self.terms.arity(core)).then(|| {
            (0..arity).try_for_each(|slot| self.terms.check_arithmetic(self.terms.argument(core, slot as usize)))?;
            let flow = self.enter_rule(solver, core, Word::NIL)?;
            // The head is skipped, since its plain variables would refuse a part that has a namespace.
            self.pc += 1 + arity;
            (0..arity).try_for_each(|slot| self.fill_slot(slot, self.terms.argument(core, slot as usize)))?;
            Ok(flow)
        })
    }

    /// Answers with `[Part | Others]` for each part of a resolved conjunction, or each item of a list.
    #[inline(never)]
    pub(crate) fn answer_with_conjuncts(&mut self, whole: Word, pattern: Word) -> Result<Flow> {
        let parts = if self.terms.shape(whole) == Shape::List { whole } else { self.conjuncts(whole)? };
        let mut answers = ListBuilder::default();
        let (mut passed, mut rest) = (Word::NIL, parts);
        while let Some(part) = self.terms.next_item(&mut rest) {
            let others = self.terms.append(passed, rest)?;
            let answer = self.terms.cons(part, others)?;
            if self.terms.unifiable(pattern, answer)? {
                answers.push(&mut self.terms, answer)?;
            }
            passed = self.terms.cons(part, passed)?;
        }
        match answers.finish() {
            Word::NIL => Ok(Flow::Mismatch),
            answers => self.answer_with(pattern, answers),
        }
    }

    /// A list of the parts of a formula that `&` joins, in order.
    fn conjuncts(&mut self, formula: Word) -> Result<Word> {
        let (mut parts, mut pending) = (ListBuilder::default(), self.terms.list(&[formula])?);
        let mut room = self.terms.image().limit(Limit::TermSize);
        while let Some(part) = self.terms.next_item(&mut pending) {
            room = room.checked_sub(1).ok_or(Limit::TermSize)?;
            let part = self.terms.resolve(part)?;
            if self.terms.is_named(part, Name::And, 2) {
                for side in [1, 0] {
                    pending = self.terms.cons(self.terms.argument(self.terms.core(part), side), pending)?;
                }
            } else {
                parts.push(&mut self.terms, part)?;
            }
        }
        Ok(parts.finish())
    }

    /// `=..` on two resolved terms.
    #[inline(never)]
    pub(crate) fn deconstruct(&mut self, whole: Word, pieces: Word) -> Result<bool> {
        if self.terms.core(whole).is_variable() {
            let Some(built) = self.construct(pieces)? else { return Ok(false) };
            return self.terms.unify(whole, built);
        }
        let own = if let Some(plan) = self.terms.plan_parts(whole) {
            self.terms.list(&[plan.label, plan.trigger, plan.context, plan.body])?
        } else if self.terms.is_literal(whole) {
            let Parts { core, namespace, negated, annotations } = self.terms.parts(whole);
            let functor = self.terms.assemble(Parts { negated, ..Parts::plain(self.terms.functor(core)) })?;
            let arguments = self.terms.list_of(core, 1..1 + self.terms.arity(core))?;
            match self.terms.list_length(pieces)? {
                2 => self.terms.list(&[functor, arguments])?,
                3 => self.terms.list(&[functor, arguments, annotations])?,
                _ => self.terms.list(&[namespace, functor, arguments, annotations])?,
            }
        } else {
            return Ok(false);
        };
        self.terms.unify(pieces, own)
    }

    fn construct(&mut self, pieces: Word) -> Result<Option<Word>> {
        let table = self.terms.table_of(pieces)?;
        let (namespace, functor, arguments, annotations) = match *self.terms.heap.fields(table) {
            [label, trigger, context, body] if self.terms.trigger_parts(trigger).is_some() => {
                let plan = PlanParts { label, context, body, ..PlanParts::of_trigger(trigger) };
                return self.terms.plan(plan).map(Some);
            }
            [namespace, functor, arguments, annotations] => (namespace, functor, arguments, annotations),
            [functor, arguments, annotations] => (Name::Default.word(), functor, arguments, annotations),
            [functor, arguments] => (Name::Default.word(), functor, arguments, Word::NIL),
            _ => return Ok(None),
        };
        let Parts { core: mut name, negated, .. } = self.terms.parts(functor);
        if self.terms.is_string(name) {
            name = self.terms.compose(Kind::Atom, |terms| terms.write_text_of(name))?;
        }
        let are_lists = [arguments, annotations].iter().all(|&list| self.terms.shape(list) == Shape::List);
        if !are_lists || !self.terms.is_atom(name) || !self.terms.is_atom(namespace) {
            return Err(Fault::WrongArguments);
        }
        let core = self.terms.structure_from(name, arguments)?;
        self.terms.literal(Parts { core, namespace, negated, annotations }).map(Some)
    }
}
