//! What a question touches: the literals that support it, those that could contradict these, and so on.
//!
//! Each step is taken only when grounding has come to rest, so all that was called before it is complete. A literal
//! of the strict part cannot be attacked and ends the search, which keeps a fact that all rules share from drawing
//! them all in.

use super::records::{Literal, mark};
use super::theory::{Column, FREE, Field, shape};
use super::workspace::{Id, Reasoner, Scope, Stack};
use crate::fault::Result;

numbered! {
    /// A step of the agenda. Each is about one literal or call.
    enum Step {
        /// Takes up each of its answers.
        Answers,
        /// Its premises and assumptions matter too.
        Support,
        /// Looks for its strict consequences and its complement.
        Follow,
        /// Calls its complement.
        Oppose,
        /// Sees whether its complement has turned out derivable.
        Compare,
        /// Marks it, and all that leads to it by strict rules, as contested.
        Contest,
        /// Looks for contradictions about a negative predicate, and about those after it.
        Survey,
    }
}

impl Reasoner<'_> {
    fn plan(&mut self, step: Step, literal: Id<Literal>) -> Result<()> {
        self.push(Stack::Agenda, [step as u32, literal.0])
    }

    /// Asks about the literal that has been spelt. It may have [`FREE`] arguments.
    pub fn pose(&mut self) -> Result<Id<Literal>> {
        let goal = self.spelt()?;
        self.call(goal)?;
        self.plan(Step::Answers, goal).map(|()| goal)
    }

    /// Asks for the conflicts that the fact which has been spelt takes part in.
    pub fn suspect(&mut self) -> Result<()> {
        let fact = self.spelt()?;
        self.follow(fact)
    }

    /// Asks for any conflict in the strict part.
    pub fn suspect_all(&mut self) -> Result<()> {
        self.plan(Step::Survey, Id::new(1))
    }

    /// Notes that a derivable literal may hold together with an argument that matters.
    pub(super) fn follow(&mut self, literal: Id<Literal>) -> Result<()> {
        if self.set(literal, mark::FOLLOWED) { self.plan(Step::Follow, literal) } else { Ok(()) }
    }

    fn consider(&mut self, literal: Id<Literal>) -> Result<()> {
        self.spend(1)?;
        self.call(literal)?;
        if self.set(literal, mark::RELEVANT) { self.plan(Step::Support, literal) } else { Ok(()) }
    }

    /// Calls `visit` on each derivable instance of a call.
    pub(super) fn for_each_answer(
        &mut self,
        call: Id<Literal>,
        mut visit: impl FnMut(&mut Self, Id<Literal>) -> Result<()>,
    ) -> Result<()> {
        if self.has(call, mark::DERIVABLE) {
            return visit(self, call);
        }
        let mut answers = if self.has(call, mark::OPEN) { self[call].uses } else { Id::NONE };
        while let Some(answer) = self.next(&mut answers) {
            visit(self, answer)?;
        }
        Ok(())
    }

    /// Takes one step of the agenda, and says whether there was one.
    pub(super) fn widen(&mut self) -> Result<bool> {
        let Some([step, subject]) = self.pop::<[u32; 2]>(Stack::Agenda) else { return Ok(false) };
        let (literal, seeks_warrant) = (Id::new(subject), self.inquiry.scope == Scope::Warrant);
        match Step::from_number(step).unwrap_or(Step::Compare) {
            Step::Answers if seeks_warrant => self.for_each_answer(literal, Self::consider)?,
            Step::Answers => self.for_each_answer(literal, |this, answer| this.plan(Step::Oppose, answer))?,
            Step::Survey => self.survey(subject)?,
            Step::Oppose => self.oppose(literal)?,
            _ if seeks_warrant && self.has(literal, mark::KNOWN) => {}
            Step::Support => self.consider_support(literal)?,
            Step::Follow => {
                self.oppose(literal)?;
                self.start_rules(literal, Column::Premises)?;
            }
            Step::Compare if !self.is_opposed(literal, mark::DERIVABLE) => {}
            Step::Compare if seeks_warrant => {
                for side in [literal, self[literal].complement] {
                    self.consider(side)?;
                    self.plan(Step::Contest, side)?;
                }
            }
            Step::Compare => {
                self.call(literal)?;
                self.push(Stack::Results, literal)?;
            }
            Step::Contest => self.contest(literal)?,
        }
        Ok(true)
    }

    fn oppose(&mut self, literal: Id<Literal>) -> Result<()> {
        let complement = self.complement(literal)?;
        self.call(complement)?;
        self.plan(Step::Compare, literal)
    }

    fn consider_support(&mut self, literal: Id<Literal>) -> Result<()> {
        let mut rules = self[literal].rules;
        if rules != Id::NONE {
            self.follow(literal)?;
        }
        while let Some(rule) = rules.get() {
            for address in self.premises(rule).chain(self.assumptions(rule)) {
                if !self.has(self.at(address), mark::KNOWN) {
                    self.consider(self.at(address))?;
                }
            }
            rules = self[rule].next;
        }
        Ok(())
    }

    fn contest(&mut self, literal: Id<Literal>) -> Result<()> {
        let mut rules = if self.set(literal, mark::CONTESTED) { self[literal].strict_rules } else { Id::NONE };
        while let Some(rule) = rules.get() {
            self.premises(rule).try_for_each(|address| self.plan(Step::Contest, self.at(address)))?;
            rules = Id::new(self[rule].others);
        }
        Ok(())
    }

    fn survey(&mut self, predicate: u32) -> Result<()> {
        if predicate + 2 < self.theory.field(Field::Predicates) {
            self.plan(Step::Survey, Id::new(predicate + 2))?;
        }
        let bits = self.theory.column(predicate, Column::Shape);
        if bits & shape::CHECKED != 0 {
            self.spell(predicate)?;
            (0..bits >> shape::ARITY_SHIFT).try_for_each(|_| self.spell(FREE))?;
            self.pose()?;
        }
        Ok(())
    }
}
