//! Actions on the belief base as a whole, and code that is added or removed like a belief.

use crate::agent::Agent;
use crate::beliefs::{Clause, Relation, Subject};
use crate::fault::{Fault, Result};
use crate::host::{Compile, Host};
use crate::image::{Action, Header, Name, OTHER_PREDICATE, Trigger, Word, feature};
use crate::queries::Flow;
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};
use crate::terms::{Flavor, ListBuilder};

impl<S: Storage> Agent<S> {
    /// A list of all facts, and of all rules as quoted code.
    pub fn beliefs(&mut self) -> Result<Word> {
        let mut beliefs = ListBuilder::default();
        self.for_each_clause(|agent, relation, clause| {
            let belief = match agent[clause].is(Clause::RULE) {
                true => agent.build_field(agent[clause].body, Header::Quotation)?,
                false => agent.fact_literal(relation, clause)?,
            };
            beliefs.push(&mut agent.terms, belief)
        })?;
        Ok(beliefs.finish())
    }

    /// Facts that change outside a stretch would reach no percept. A rule may be added, as a host does for its queries.
    #[cold]
    pub(super) fn may_change_world(&mut self, action: Action, call: Word) -> Result<bool> {
        let clause = self.argument(call, 0)?;
        Ok(self.is_in_stretch() || (action != Action::Abolish && self.terms.is_named(clause, Name::Rule, 2)))
    }

    pub(super) fn abolish(&mut self, call: Word) -> Result<Flow> {
        let pattern = self.pattern_argument(call, 0)?;
        self.for_each_fact(self.terms.parts(pattern), |agent, relation, fact| {
            let literal = agent.fact_literal(relation, fact)?;
            if !agent.terms.unifiable(pattern, literal)? {
                return Ok(());
            }
            agent.remove_clause(relation, fact)?;
            agent.raise(
                Trigger::Removed,
                Subject { predicate: agent[relation].predicate, parts: agent.terms.parts(literal) },
            )
        })?;
        Ok(Flow::Go)
    }

    pub(super) fn assert(&mut self, host: &mut dyn Host<S>, call: Word, last: bool) -> Result<Flow> {
        let belief = self.argument(call, 0)?;
        if !(reaches(part::RUN_TIME_CODE) && self.add_code(host, belief, last)?) {
            let fact = self.subject(OTHER_PREDICATE, belief).map_err(|_| Fault::WrongArguments)?;
            let fact = self.with_default_source(fact)?;
            // A world keeps its facts before its rules.
            self.believe(host, fact, last && !self.uses(feature::IS_WORLD))?;
        }
        Ok(Flow::Go)
    }

    pub(super) fn answer_with_beliefs(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let pattern = self.pattern_argument(call, 0)?;
        if self.uses(feature::TRACED) {
            let parts = self.terms.parts(pattern);
            host.seeking(&mut self.terms, parts);
            host.consulted(&mut self.terms, Some(parts.core).filter(|core| !core.is_variable()));
        }
        self.facts_like(pattern).and_then(|facts| self.answer_with(pattern, facts))
    }

    /// Adds a resolved term if it is a quoted rule or plan, and says whether it is.
    pub(crate) fn add_code(&mut self, host: &mut dyn Host<S>, code: Word, last: bool) -> Result<bool> {
        if self.terms.plan_parts(code).is_some() {
            return self.add_plan(host, code, Name::Own.word(), last).map(|()| true);
        }
        if !self.terms.is_named(code, Name::Rule, 2) {
            return Ok(false);
        }
        let rule = self.terms.copy(self.terms.core(code))?;
        let head = self.subject(OTHER_PREDICATE, self.terms.argument(rule, 0))?;
        if self.find_rule(head, rule)?.is_none() {
            let routine = host.compile(&mut self.terms, Compile::Rule, rule)?;
            self.learn_rule(head, routine, last)?;
        }
        Ok(true)
    }

    /// Removes a resolved term if it is a quoted rule or plan, and says whether it is.
    pub(crate) fn remove_code(&mut self, code: Word) -> Result<bool> {
        if let Some(plan) = self.terms.plan_parts(code) {
            return self.remove_plan(plan.label, Name::Own.word()).map(|()| true);
        }
        if !self.terms.is_named(code, Name::Rule, 2) {
            return Ok(false);
        }
        let head = self.argument(self.terms.core(code), 0)?;
        let head = self.subject(OTHER_PREDICATE, head)?;
        if let Some((relation, clause)) = self.find_rule(head, self.terms.core(code))? {
            self.remove_clause(relation, clause)?;
            self.notify(Trigger::Inline, head)?;
        }
        Ok(true)
    }

    /// Adds a rule that the host has compiled, with the name and arity of `head`.
    pub fn add_compiled_rule(&mut self, head: Word, routine: Word) -> Result<()> {
        self.add_rule(self.subject(OTHER_PREDICATE, head)?, routine, true)
    }

    /// Adds a rule. It raises no event, but a formula that is waited for may now hold.
    pub(crate) fn learn_rule(&mut self, head: Subject, routine: Word, last: bool) -> Result<()> {
        self.add_rule(head, routine, last)?;
        self.notify(Trigger::Inline, head)
    }

    /// The rule that is written like this quoted one.
    fn find_rule(&mut self, head: Subject, rule: Word) -> Result<Option<(Ref<Relation>, Ref<Clause>)>> {
        let mut found = None;
        self.for_each_rule(head, |agent, clause, own| {
            if found.is_none() && agent.terms.print_alike(rule, own)? {
                found = Some((agent.relation(head), clause));
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// Calls `visit` on each rule of a predicate, and on its quotation.
    fn for_each_rule(
        &mut self,
        head: Subject,
        mut visit: impl FnMut(&mut Self, Ref<Clause>, Word) -> Result<()>,
    ) -> Result<()> {
        let relation = self.relation(head);
        let mut clause = if relation.is_some() { self[relation].clauses.first() } else { Ref::NONE };
        while clause.is_some() {
            if self[clause].is(Clause::RULE) {
                let quotation = self.build_field(self[clause].body, Header::Quotation)?;
                visit(self, clause, quotation)?;
            }
            clause = self.terms.heap.next(clause);
        }
        Ok(())
    }

    pub(super) fn relevant_rules(&mut self, call: Word) -> Result<Flow> {
        let pattern = self.argument(call, 0)?;
        let mut rules = ListBuilder::default();
        let mut offer = |agent: &mut Self, rule: Word| {
            let is_relevant = agent.terms.unifiable(pattern, agent.terms.argument(rule, 0))?;
            if is_relevant { rules.push(&mut agent.terms, rule) } else { Ok(()) }
        };
        if self.terms.core(pattern).is_variable() {
            self.for_each_clause(|agent, _, clause| match agent[clause].is(Clause::RULE) {
                true => agent.build_field(agent[clause].body, Header::Quotation).and_then(|rule| offer(agent, rule)),
                false => Ok(()),
            })?;
        } else {
            let head = self.subject(OTHER_PREDICATE, pattern).map_err(|_| Fault::WrongArguments)?;
            self.for_each_rule(head, |agent, _, rule| offer(agent, rule))?;
        }
        self.answer(call, 1, rules.finish())
    }

    pub(super) fn set_property(&mut self, call: Word) -> Result<Flow> {
        if self.roots.properties.is_null() {
            self.roots.properties = self.terms.collection(Flavor::Map)?;
        }
        let key = self.terms.list_of(call, 1..3)?;
        self.put_entry(self.roots.properties, key, self.terms.argument(call, 2))
    }

    pub(super) fn get_property(&mut self, call: Word) -> Result<Flow> {
        let key = self.terms.list_of(call, 1..3)?;
        let entries =
            if self.roots.properties.is_null() { Word::NIL } else { self.terms.items_of(self.roots.properties)? };
        let rows = self.terms.filter_map(entries, |terms, entry| {
            let (own, value) = (terms.heap.field(entry, 0), terms.heap.field(entry, 1));
            let value = terms.list(&[value])?;
            terms.unifiable(key, own)?.then(|| terms.append(own, value)).transpose()
        })?;
        match self.optional_argument(call, 3)? {
            Some(default) if rows == Word::NIL => self.answer(call, 2, default),
            Some(_) => {
                let pattern = self.terms.list_of(call, 1..4)?;
                self.answer_with(pattern, rows)
            }
            None => self.answer_with_rows(call, 0, rows),
        }
    }
}
