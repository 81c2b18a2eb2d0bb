//! Showing a debugger the dialectical trees of an agent's own theory.

use alloc::string::String;
use alloc::vec::Vec;

use super::ANY;
use super::inquiries::Hearing;
use crate::agent::Agent;
use crate::arguments::{Answer, Id, Literal, Scope, Visitor};
use crate::fault::Result;
use crate::host::Host;
use crate::image::{OTHER_PREDICATE, Word};
use crate::storage::Storage;
use crate::terms::Style;

impl<S: Storage> Agent<S> {
    /// What `.answer` makes of a resolved literal, unless that is not defeasible.
    pub fn defeasible_answer(&mut self, host: &mut dyn Host<S>, literal: Word) -> Result<Option<Answer>> {
        let is_defeasible = self.subject(OTHER_PREDICATE, literal).is_ok_and(|goal| self.is_defeasible(goal.predicate));
        is_defeasible.then(|| self.verdict_on(host, literal)).transpose()
    }

    /// Shows a new visitor the trees of a defeasible literal and of its complement, or those of each derivable instance
    /// if it has variables. `conclude` then gets that visitor, and the text of any literal that it has met.
    pub fn argue<V: Visitor, T>(
        &mut self,
        host: &mut dyn Host<S>,
        literal: Word,
        new_visitor: impl Fn() -> V,
        conclude: impl Fn(V, &mut dyn FnMut(Id<Literal>) -> Result<String>) -> Result<T>,
    ) -> Result<T> {
        let goal = self.subject(OTHER_PREDICATE, literal).and_then(|goal| self.generalized(goal))?;
        let is_open = self.terms.arguments(goal.parts.core).contains(&ANY);
        self.inquire_into(Scope::Warrant, Some(goal), |agent, hearing| {
            let mut claims = Vec::new();
            for claim in [goal, agent.complement(goal)].into_iter().take(if is_open { 1 } else { 2 }) {
                hearing.goal = Some(claim);
                agent.spell_goal(hearing)?;
                claims.push(agent.reason(hearing, |reasoner| reasoner.pose())?);
            }
            agent.ground(host, hearing)?;
            let mut visitor = new_visitor();
            agent.reason(hearing, |reasoner| {
                if is_open {
                    reasoner.find_derivable(claims[0])?;
                    claims = (0..).map_while(|position| reasoner.result(position)).collect();
                }
                claims.iter().try_for_each(|&claim| reasoner.is_warranted(claim, &mut visitor).map(drop))
            })?;
            conclude(visitor, &mut |literal| agent.text_for(hearing, literal))
        })
    }

    fn text_for(&mut self, hearing: &mut Hearing, literal: Id<Literal>) -> Result<String> {
        let parts = self.subject_for(hearing, literal)?.0.parts;
        let text = self.terms.assemble(parts).and_then(|literal| self.terms.show(literal, Style::Source))?;
        Ok(self.terms.text_of(text).into())
    }
}
