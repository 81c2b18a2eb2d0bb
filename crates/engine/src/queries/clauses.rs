//! Asking the belief base for a literal.

use super::choices::Attempt;
use super::{Alternative, Environment, Flow};
use crate::agent::Agent;
use crate::beliefs::{Clause, Relation, Subject};
use crate::fault::Result;
use crate::image::{Header, Limit, Operand, Word, feature, routine};
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};
use crate::terms::{ListBuilder, Parts};

impl<S: Storage> Agent<S> {
    /// Matches the next operand, a goal without annotations, against a relation that is empty or is one ground fact.
    /// No choice is needed then, and so no term. Gives nothing for any other goal or relation.
    ///
    /// This spends no fuel, so it is a rule of the language and no shortcut: every host and mode takes it.
    #[inline(always)]
    pub(crate) fn match_only_fact(&mut self, predicate: u32) -> Option<Result<bool>> {
        if !reaches(part::CLAUSES) {
            self.pc += 1;
            return Some(Ok(self.holds_proposition(predicate)));
        }
        let node = self.code(self.pc);
        if self.roots.search.watcher.is_some() || node & 0xff == Operand::Literal.with(0) {
            return None;
        }
        let relation = Ref::<Relation>::new(self.terms.heap.field(self.roots.beliefs.relations, predicate as usize));
        if relation.is_none() || self[relation].count == 0 {
            return Some(Ok(false));
        }
        let Relation { count, clauses, shape, .. } = self[relation];
        let fact = Some(self[clauses.first()]).filter(|fact| count == 1 && !fact.is(Clause::RULE | Clause::OPEN))?;
        self.pc += if shape == 0 { 1 } else { 2 };
        Some(self.matches_arguments::<true>(fact.body, shape >> 1))
    }

    #[inline(always)]
    pub(crate) fn call(&mut self, subject: Subject) -> Result<Flow> {
        let relation = self.relation(subject);
        if relation.is_none() {
            return Ok(Flow::False);
        }
        let cursor = self.first_candidate(relation, subject.parts.core)?;
        if cursor.is_null() {
            return Ok(Flow::False);
        }
        self.try_clause(Attempt::first(subject.parts.core, cursor, subject.parts.annotations))
    }

    #[inline(always)]
    pub(super) fn try_clause(&mut self, attempt: Attempt) -> Result<Flow> {
        let Attempt { goal, cursor, extra: wanted, .. } = attempt;
        let next = self.next_alternative(cursor, goal)?;
        self.leave_choice(Alternative::Clauses, attempt, next)?;
        let clause = self.clause_at(cursor);
        if self[clause].is(Clause::RULE) {
            return self.enter_rule(self[clause].body, goal, wanted);
        }
        self.try_fact(clause, goal, wanted)
    }

    #[inline(never)]
    fn try_fact(&mut self, clause: Ref<Clause>, goal: Word, wanted: Word) -> Result<Flow> {
        let (core, offered) = self.instance(clause)?;
        if !self.terms.unify_arguments(goal, core)? {
            Ok(Flow::False)
        } else if !reaches(part::ANNOTATIONS) || wanted == Word::NIL {
            Ok(Flow::Inferred)
        } else {
            self.answer_with_annotations(wanted, offered)
        }
    }

    #[inline(always)]
    pub(crate) fn enter_rule(&mut self, rule: Word, goal: Word, wanted: Word) -> Result<Flow> {
        if reaches(part::ANNOTATIONS)
            && wanted != Word::NIL
            && self.header(rule, Header::Flags) & routine::ANNOTATED == 0
        {
            let own = self.roots.beliefs.own_source;
            if !self.terms.match_annotations(wanted, own)? {
                return Ok(Flow::False);
            }
        }
        let parent = self.roots.search.environment;
        let depth = self[parent].depth + 1;
        if depth > self.terms.image().limit(Limit::RuleDepth) {
            return Err(Limit::RuleDepth.into());
        }
        self.enter_routine(Environment { resume: self.pc, depth, routine: rule, parent })?;
        (self.roots.search.goal, self.roots.search.annotations) = (goal, wanted);
        Ok(Flow::Inferred)
    }

    #[inline(always)]
    pub(crate) fn leave_rule(&mut self) {
        let Environment { resume, parent, .. } = self[self.roots.search.environment];
        (self.roots.search.environment, self.pc) = (parent, resume);
    }

    /// Adds a rule whose head is of this predicate.
    pub(crate) fn add_rule(&mut self, head: Subject, rule: Word, last: bool) -> Result<()> {
        let relation = self.relation_or_new(head)?;
        let clause = Clause {
            flags: Clause::RULE | Clause::UNINDEXED,
            guard_position: self.header(rule, Header::GuardPosition),
            guard: Word(self.header(rule, Header::GuardKey)),
            body: rule,
            annotations: Word::NIL,
            ..Clause::default()
        };
        self.insert_clause(relation, clause, last || self.uses(feature::IS_WORLD)).map(drop)
    }

    /// Calls `visit` on each fact that may match a pattern, which may be a variable or have one as its namespace.
    pub(crate) fn for_each_fact(
        &mut self,
        pattern: Parts,
        mut visit: impl FnMut(&mut Self, Ref<Relation>, Ref<Clause>) -> Result<()>,
    ) -> Result<()> {
        let mut visit_fact = |agent: &mut Self, relation, clause: Ref<Clause>| {
            if agent[clause].is(Clause::RULE) { Ok(()) } else { visit(agent, relation, clause) }
        };
        if reaches(part::REFLECTION) && (pattern.core.is_variable() || pattern.namespace.is_variable()) {
            return self.for_each_clause(visit_fact);
        }
        let relation = self.relation(self.subject_of(pattern));
        let mut cursor = if relation.is_none() { Word::NULL } else { self.first_candidate(relation, pattern.core)? };
        while !cursor.is_null() {
            let next = self.next_candidate(cursor, pattern.core);
            visit_fact(self, relation, self.clause_at(cursor))?;
            cursor = next;
        }
        Ok(())
    }

    /// A list of the facts that may unify with a resolved pattern.
    pub(crate) fn facts_like(&mut self, pattern: Word) -> Result<Word> {
        let mut facts = ListBuilder::default();
        self.for_each_fact(self.terms.parts(pattern), |agent, relation, fact| {
            let literal = agent.fact_literal(relation, fact)?;
            facts.push(&mut agent.terms, literal)
        })?;
        if self.uses(feature::IS_WORLD) { self.terms.sorted(facts.finish(), false) } else { Ok(facts.finish()) }
    }

    /// The namespaces that hold a fact or a rule.
    pub(crate) fn namespaces(&mut self) -> Result<Word> {
        let relations = self.all_relations()?;
        let namespaces = self.terms.filter_map(relations, |terms, relation| {
            let Relation { count, namespace, .. } = terms.heap[Ref::new(relation)];
            Ok((count > 0).then_some(namespace))
        })?;
        let namespaces = self.terms.cons(crate::image::Name::Default.word(), namespaces)?;
        self.terms.sorted(namespaces, true)
    }
}
