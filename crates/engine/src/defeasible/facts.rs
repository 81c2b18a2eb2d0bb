//! What the reasoner gets when it asks for facts: an agent's own, and the answers of the rules that are not in the theory.

use super::ANY;
use super::inquiries::Hearing;
use crate::agent::{Agent, Phase};
use crate::arguments::theory::{Binding, CONSTANT, Column, Theory, shape};
use crate::arguments::{Id, Literal, Scope};
use crate::beliefs::{Clause, Relation, Subject};
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Header, Limit, Word, feature, routine};
use crate::queries::{Environment, Search};
use crate::storage::{Ref, Storage};
use crate::turn::Stop;

/// A call that waits for facts.
#[derive(Clone, Copy)]
struct Request {
    call: Id<Literal>,
    /// The theory's number for its predicate.
    number: u32,
    /// The call as a term, with new variables.
    goal: Word,
}

impl<S: Storage> Agent<S> {
    /// Answers the reasoner's requests until it has none.
    pub(super) fn ground(&mut self, host: &mut dyn Host<S>, hearing: &mut Hearing) -> Result<()> {
        while let Some(call) = self.reason(hearing, |reasoner| reasoner.ground())? {
            let (subject, number) = self.subject_for(hearing, call)?;
            let request = Request { call, number, goal: subject.parts.core };
            let tests = self.bound_list(Binding::Tests).as_chunks().0;
            if let Some(&[_, rule, is_pure]) = tests.iter().find(|test: &&[u32; 3]| test[0] == number) {
                hearing.is_volatile |= is_pure == 0;
                self.supply_answers(host, hearing, request, Word(rule))?;
            } else if number == CONSTANT {
                self.supply_constants(hearing, request)?;
            } else {
                self.supply_beliefs(host, hearing, request, subject)?;
            }
        }
        Ok(())
    }

    fn supply(&mut self, hearing: &mut Hearing, request: Request, core: Word, age: u32) -> Result<()> {
        self.spell(hearing, request.number, core)?;
        self.reason(hearing, |reasoner| reasoner.supply(request.call, age))
    }

    /// Supplies the goal as it is bound now.
    fn supply_goal(&mut self, hearing: &mut Hearing, request: Request) -> Result<()> {
        match self.terms.snapshot(request.goal)? {
            (core, true) => self.supply(hearing, request, core, 0),
            // The search for contradictions asks with arguments free that a program would always give.
            _ if hearing.scope == Scope::Conflict => Ok(()),
            _ => Err(self.terms.complain(format_args!("a belief or test that the reasoner needs has a free variable"))),
        }
    }

    fn supply_beliefs(
        &mut self,
        host: &mut dyn Host<S>,
        hearing: &mut Hearing,
        request: Request,
        subject: Subject,
    ) -> Result<()> {
        let (relation, goal) = (self.relation(subject), request.goal);
        self.note_use(hearing.memo, request.number);
        if self.uses(feature::TRACED) {
            host.consulted(&mut self.terms, Some(goal));
        }
        let mut cursor = if relation.is_some() { self.first_candidate(relation, goal)? } else { Word::NULL };
        while !cursor.is_null() {
            let clause = self.clause_at(cursor);
            cursor = self.next_candidate(cursor, goal);
            if self.is_computed(clause) {
                hearing.is_volatile = true;
                self.supply_answers(host, hearing, request, self[clause].body)?;
            } else if self[clause].is(Clause::OPEN) {
                let (instance, _) = self.instance(clause)?;
                let goal = self.terms.copy(goal)?;
                if self.terms.unify_arguments(goal, instance)? {
                    self.supply_goal(hearing, Request { goal, ..request })?;
                }
            } else if !self[clause].is(Clause::RULE) {
                self.supply(hearing, request, self[clause].body, self[clause].age())?;
            }
        }
        Ok(())
    }

    /// Whether a clause is a rule that the theory lacks.
    fn is_computed(&self, clause: Ref<Clause>) -> bool {
        self[clause].is(Clause::RULE) && self.header(self[clause].body, Header::Flags) & routine::IN_THEORY == 0
    }

    /// Whether the strict part that the defeasible rules reach changes only with its facts.
    pub(super) fn rests_on_facts_alone(&self) -> bool {
        let is_plain = |relation: Ref<Relation>| {
            let mut clauses = self[relation].clauses.iter(&self.terms.heap);
            self[relation].unindexed == 0 || !clauses.any(|it| self.is_computed(it) || self[it].is(Clause::OPEN))
        };
        let relations = (2..self.binding(Binding::Reached)).map(|it| self.relation(self.subject_in_theory(it)));
        relations.filter(Ref::is_some).all(is_plain)
    }

    /// Runs a rule as a search of its own, and supplies each of its answers.
    fn supply_answers(
        &mut self,
        host: &mut dyn Host<S>,
        hearing: &mut Hearing,
        request: Request,
        rule: Word,
    ) -> Result<()> {
        let saved = (self.roots.search, self.terms.trail, self.pc, self.phase, self.furthest, self.fuel);
        let (overrun, name) = (self.overrun.take(), self.roots.name);
        if self.uses(feature::IS_WORLD) {
            self.roots.name = self.actor();
        }
        (self.roots.search, self.phase) = (Search { watcher: saved.0.watcher, ..Search::default() }, Phase::Query);
        let goal = self.terms.copy(request.goal);
        let outcome = goal.and_then(|goal| self.search_rule(host, hearing, Request { goal, ..request }, rule));
        (self.roots.search, self.terms.trail, self.pc, self.phase, self.furthest, self.fuel) = saved;
        (self.overrun, self.roots.name) = (overrun, name);
        outcome
    }

    fn search_rule(
        &mut self,
        host: &mut dyn Host<S>,
        hearing: &mut Hearing,
        request: Request,
        rule: Word,
    ) -> Result<()> {
        let routine = Word(self.binding(Binding::Caller));
        let caller = self.enter_routine(Environment { routine, ..Environment::default() })?;
        let fail = self.pc;
        (self.roots.search.base, self.terms.trail.boundary, self.pc) = (caller.0, caller.0, fail + 1);
        self.enter_rule(rule, request.goal, Word::NIL)?;
        loop {
            let fuel = self.reason(hearing, |reasoner| Ok(reasoner.work_left() as u32 + 1))?;
            self.fuel = fuel;
            let (stop, spent) = (self.execute(host)?, fuel - self.fuel);
            self.reason(hearing, |reasoner| reasoner.spend(spent))?;
            match stop {
                Stop::Done => self.supply_goal(hearing, request)?,
                Stop::Failed => return Ok(()),
                Stop::Paused => return Err(Limit::Work.into()),
            }
            self.pc = fail;
        }
    }

    /// A variable that no premise binds takes any value that it is asked with. Otherwise it ranges over the constants
    /// of the rules, of the goal, and of the facts that the defeasible rules reach.
    fn supply_constants(&mut self, hearing: &mut Hearing, request: Request) -> Result<()> {
        if !self.terms.argument(request.goal, 0).is_variable() {
            return self.supply(hearing, request, request.goal, 0);
        }
        let offer = |agent: &mut Self, hearing: &mut Hearing, constant| {
            agent.reason(hearing, |reasoner| {
                [CONSTANT, constant].into_iter().try_for_each(|word| reasoner.spell(word))?;
                reasoner.supply(request.call, 0)
            })
        };
        let offer_arguments = |agent: &mut Self, hearing: &mut Hearing, core| {
            (0..agent.terms.arity(core)).try_for_each(|index| match agent.terms.argument(core, index) {
                ANY => Ok(()),
                term => agent.constant_for(hearing, term).and_then(|constant| offer(agent, hearing, constant)),
            })
        };
        for position in 0..self.bound_list(Binding::Constants).len() {
            offer(self, hearing, self.bound_list(Binding::Constants)[position])?;
        }
        offer_arguments(self, hearing, hearing.goal.map_or(Word::NIL, |goal| goal.parts.core))?;
        for number in 2..self.binding(Binding::Reached) {
            self.note_use(hearing.memo, number);
            let relation = self.relation(self.subject_in_theory(number));
            let mut clause = if relation.is_some() { self[relation].clauses.first() } else { Ref::NONE };
            while clause.is_some() {
                if !self[clause].is(Clause::RULE | Clause::OPEN) {
                    offer_arguments(self, hearing, self[clause].body)?;
                }
                clause = self.terms.heap.next(clause);
            }
        }
        Ok(())
    }

    /// A predicate of the theory, with a free variable for its arguments.
    pub(super) fn most_general_in_theory(&mut self, number: u32) -> Result<Subject> {
        let subject = self.subject_in_theory(number);
        let arity = Theory(&self.terms.image[self.binding(Binding::Theory) as usize..]).column(number, Column::Shape)
            >> shape::ARITY_SHIFT;
        let core = self.terms.blank_structure(subject.parts.core, arity as usize)?;
        Ok(subject.with(self.terms.most_general(core)?, Word::NIL))
    }

    /// Whether the predicate and each constant of a generalized goal occur in a rule of the theory or in a fact.
    pub(super) fn knows_names_of(&mut self, goal: Subject) -> Result<bool> {
        let has_clauses = |relation: Ref<Relation>| relation.is_some() && self[relation].count > 0;
        let relations = [goal, self.complement(goal)].map(|subject| self.relation(subject));
        let mut knows = self.in_theory(goal.predicate).is_some() || relations.into_iter().any(has_clauses);
        for index in 0..self.terms.arity(goal.parts.core) {
            let constant = self.terms.argument(goal.parts.core, index);
            knows = knows && (constant == ANY || self.is_in_rule(constant)? || self.is_in_fact(constant)?);
        }
        Ok(knows)
    }

    fn is_in_rule(&mut self, constant: Word) -> Result<bool> {
        let compounds = self.compounds()?;
        let mut is_there = self.terms.contains(compounds, constant)?;
        for position in 0..self.bound_list(Binding::Constants).len() {
            let own = Word(self.bound_list(Binding::Constants)[position]);
            let is_comparable = own.as_string().is_some() || constant.is_immediate();
            is_there = is_there || (is_comparable && self.terms.equal(own, constant)?);
        }
        Ok(is_there)
    }

    fn is_in_fact(&mut self, constant: Word) -> Result<bool> {
        let mut is_there = false;
        self.for_each_clause(|agent, _, clause| {
            let Clause { body, flags, .. } = agent[clause];
            for index in 0..if flags & Clause::RULE == 0 { agent.terms.arity(body) } else { 0 } {
                is_there = is_there || agent.terms.equal(agent.terms.argument(body, index), constant)?;
            }
            Ok(())
        })?;
        Ok(is_there)
    }
}
