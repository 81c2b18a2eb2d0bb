//! The instructions that only a plan's body has: goals, belief changes, loops and actions.

use crate::agent::Agent;
use crate::beliefs::Subject;
use crate::fault::{Fault, Result};
use crate::host::{Compile, Host};
use crate::image::{Action, Name, OTHER_PREDICATE, Op, Trigger, Word, change, feature, option};
use crate::queries::Flow;
use crate::storage::Storage;
use crate::target::{part, reaches};

impl<S: Storage> Agent<S> {
    #[inline(always)]
    fn sourced(&mut self, predicate: u32, literal: Word) -> Result<Subject> {
        self.with_default_source(self.subject(predicate, literal)?)
    }

    #[inline(never)]
    pub(super) fn achieve(&mut self, host: &mut dyn Host<S>, predicate: u32) -> Result<Flow> {
        let literal = self.build()?;
        let goal = self.sourced(predicate, literal)?;
        self.raise_from_step(host, Trigger::Achieve, goal)
    }

    #[inline(never)]
    pub(super) fn establish(&mut self, host: &mut dyn Host<S>, predicate: u32) -> Result<Flow> {
        let formula = self.build()?;
        self.raise_from_step(host, Trigger::Establish, self.subject(predicate, formula)?)
    }

    #[inline(never)]
    pub(super) fn inquire(&mut self, host: &mut dyn Host<S>, predicate: u32) -> Result<Flow> {
        let literal = self.build()?;
        let goal = self.sourced(predicate, literal)?;
        let is_formula = Name::of(self.terms.functor(goal.parts.core)).is_some_and(Name::is_operator);
        if is_formula || !self.has_plans(Trigger::Test, goal, self.scope_of(self.top()))? {
            return Ok(Flow::False);
        }
        self.raise_from_step(host, Trigger::Test, goal)
    }

    #[inline(never)]
    pub(super) fn add_step(&mut self, host: &mut dyn Host<S>, predicate: u32) -> Result<Flow> {
        let (literal, change) = (self.build()?, self.fetch());
        self.trace_change(host, literal);
        if reaches(part::RUN_TIME_CODE)
            && predicate == OTHER_PREDICATE
            && self.add_code(host, literal, change & change::LAST != 0)?
        {
            return Ok(Flow::Go);
        }
        self.add_literal(host, predicate, literal, change)
    }

    #[inline(always)]
    fn add_literal(&mut self, host: &mut dyn Host<S>, predicate: u32, literal: Word, change: u32) -> Result<Flow> {
        let fact = self.sourced(predicate, literal)?;
        let added = self.add_fact(fact, change & change::LAST != 0)?;
        if self.revises() && !self.revise(host, fact, added.is_some())? {
            return Ok(Flow::Go);
        }
        let Some(added) = added else { return Ok(Flow::Go) };
        self.raise_change(host, Trigger::Added, added.of(fact), change)
    }

    #[inline(never)]
    pub(super) fn remove_step(&mut self, host: &mut dyn Host<S>, predicate: u32) -> Result<Flow> {
        let (literal, change) = (self.build()?, self.fetch());
        self.trace_change(host, literal);
        if reaches(part::RUN_TIME_CODE) && predicate == OTHER_PREDICATE && self.remove_code(literal)? {
            return Ok(Flow::Go);
        }
        let pattern = self.sourced(predicate, literal)?;
        let Some(removed) = self.remove_fact(self.relation(pattern), pattern)? else { return Ok(Flow::Go) };
        self.raise_change(host, Trigger::Removed, removed.of(pattern), change)
    }

    #[inline(always)]
    fn raise_change(&mut self, host: &mut dyn Host<S>, trigger: Trigger, fact: Subject, change: u32) -> Result<Flow> {
        if change & change::DETACHED != 0 || self.has_option(option::NEW_FOCUS) || self.is_in_stretch() {
            return self.raise(trigger, fact).map(|()| Flow::Inferred);
        }
        self.raise_from_step(host, trigger, fact)
    }

    #[inline(never)]
    pub(super) fn displace(&mut self, host: &mut dyn Host<S>, predicate: u32) -> Result<Flow> {
        let literal = self.build()?;
        let fact = self.sourced(predicate, literal)?;
        if self.uses(feature::TRACED) {
            let any = self.terms.most_general(fact.parts.core)?;
            self.trace_change(host, any);
        }
        self.disbelieve(fact, fact.with(self.terms.functor(fact.parts.core), fact.parts.annotations))?;
        if reaches(part::HEAP) {
            self.roots.agenda.replacement = literal;
        }
        if self.roots.agenda.dirty.is_empty() || self.is_in_stretch() {
            return Ok(Flow::Go);
        }
        (self.roots.agenda.replacing, self.gap_pc) = (self.roots.agenda.current, self.pc);
        Ok(Flow::StepDone)
    }

    #[inline(never)]
    pub(super) fn replace(&mut self, host: &mut dyn Host<S>, predicate: u32) -> Result<Flow> {
        let literal = if reaches(part::HEAP) { core::mem::take(&mut self.roots.agenda.replacement) } else { Word::NIL };
        self.add_literal(host, predicate, literal, 0)
    }

    #[inline(never)]
    pub(super) fn add_rule_step(&mut self, host: &mut dyn Host<S>, predicate: u32) -> Result<Flow> {
        self.trace_effects(host, Op::AddRule.effects());
        let (rule, head, change) = (self.build()?, self.build()?, self.fetch());
        self.learn_rule(self.subject(predicate, head)?, rule, change & change::LAST != 0).map(|()| Flow::Inferred)
    }

    /// Takes back a round of a `while`, whose choice is the last, and goes to its test.
    pub(super) fn repeat(&mut self, test: u32) -> Flow {
        let choice = self.roots.search.choice;
        self.terms.undo(choice.0);
        self.set_choice(self[choice].previous);
        (self.roots.search.floor, self.pc) = (self.roots.search.choice, test);
        Flow::Go
    }

    /// Runs a resolved term as the step at `at`.
    #[inline(never)]
    pub(super) fn perform(&mut self, host: &mut dyn Host<S>, step: Word, at: u32) -> Result<Flow> {
        let core = self.terms.literal_parts(step)?.core;
        let is_statement = Action::of(self.terms.functor(core)).is_some_and(Action::is_statement);
        match self.terms.quotation(core) {
            Some(Name::EmptyBody) => Ok(Flow::Go),
            Some(Name::Plan | Name::Rule | Name::Trigger) => Err(Fault::NotALiteral),
            quotation if quotation.is_some() || is_statement => {
                let routine = host.compile(&mut self.terms, Compile::Body, core)?;
                self.run_inline(routine)
            }
            #[cfg(feature = "alloc")]
            _ if host.defers(self.terms.bytes_of(self.terms.functor(core))) => self.start_action(host, step),
            _ => self.solve_built_in(host, core, at).unwrap_or_else(|| self.start_action(host, step)),
        }
    }
}
