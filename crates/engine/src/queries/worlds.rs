//! Asking a world for a literal. Its facts come in term order, and then its rules in source order.
//!
//! The facts are kept in no order, so that a change costs no search, and only those that may match are sorted.

use super::choices::Attempt;
use super::{Alternative, Flow};
use crate::agent::Agent;
use crate::beliefs::{Clause, Subject};
use crate::fault::Result;
use crate::image::Word;
use crate::storage::Storage;

impl<S: Storage> Agent<S> {
    #[inline(never)]
    pub(crate) fn call_in_world(&mut self, subject: Subject) -> Result<Flow> {
        let (goal, relation) = (subject.parts.core, self.relation(subject));
        let mut cursor = if relation.is_some() { self.first_candidate(relation, goal)? } else { Word::NULL };
        let (mut facts, mut first_rule) = (Word::NIL, Word::NULL);
        while !cursor.is_null() {
            let clause = self.clause_at(cursor);
            if !self[clause].is(Clause::RULE) {
                let fact = self.fact_literal(relation, clause)?;
                facts = self.terms.cons(fact, facts)?;
            } else if first_rule.is_null() {
                first_rule = cursor;
            }
            cursor = self.next_candidate(cursor, goal);
        }
        if !first_rule.is_null() {
            self.push_choice(
                Alternative::Clauses,
                self.pc,
                Attempt::first(goal, first_rule, subject.parts.annotations),
            )?;
        }
        if self.terms.items(facts).nth(1).is_some() {
            facts = self.terms.sorted(facts, false)?;
        }
        self.answer_with_listed_facts(subject.parts, facts)
    }

    /// Of the candidates from this one on, the fact that matches and comes first in term order, or null.
    #[inline(never)]
    pub(crate) fn least_match(&mut self, mut cursor: Word, goal: Word, wanted: Word) -> Result<Word> {
        let mut least = Word::NULL;
        while !cursor.is_null() {
            let clause = self[self.clause_at(cursor)];
            let Clause { body, annotations, .. } = clause;
            if !clause.is(Clause::RULE)
                && (least.is_null() || self.terms.compare(body, self[self.clause_at(least)].body)?.is_lt())
                && self.terms.without_binding(|terms| terms.unify_with_fact(goal, wanted, body, annotations))?
            {
                least = cursor;
            }
            cursor = if self.terms.arity(goal) == 0 { clause.links.next } else { self.next_candidate(cursor, goal) };
        }
        Ok(least)
    }
}
