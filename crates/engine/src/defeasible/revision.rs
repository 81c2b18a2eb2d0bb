//! `revise(oldest)`: a new fact displaces the oldest facts that it contradicts.
//!
//! Only the order of ages counts. [`Agent::rank_ages`] makes them consecutive, so that they can be encoded.

use crate::agent::Agent;
use crate::arguments::Scope;
use crate::beliefs::{Clause, Subject};
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Trigger, Word};
use crate::storage::{Ref, Storage};

/// Ages are ranked again from here on, well before one no longer fits a word.
const LATEST_AGE: u32 = 1 << 29;

impl Clause {
    /// Of two facts, the older has less. A fact has no guard, so this takes the place of that.
    pub(super) fn age(&self) -> u32 {
        self.guard_position
    }
}

impl<S: Storage> Agent<S> {
    /// Makes a fact the newest. One that has been removed has no age.
    pub(super) fn date(&mut self, fact: Ref<Clause>) {
        self.serials.fact += 1;
        self[fact].guard_position = if self[fact].is(Clause::REMOVED) { 0 } else { self.serials.fact };
    }

    /// Gives the facts the ages 1, 2 and so on, in the order that they have.
    pub(crate) fn rank_ages(&mut self) -> Result<()> {
        let mut facts = Word::NIL;
        self.for_each_clause(|agent, _, clause| {
            if !agent[clause].is(Clause::RULE) {
                // No two ages are equal, so the clause is never compared.
                let dated = agent.terms.cons(Word::int(agent[clause].age() as i32), clause.0)?;
                facts = agent.terms.cons(dated, facts)?;
            }
            Ok(())
        })?;
        (facts, self.serials.fact) = (self.terms.sorted(facts, false)?, 0);
        while let Some(dated) = self.terms.next_item(&mut facts) {
            self.date(Ref::new(self.terms.heap.field(dated, 1)));
        }
        Ok(())
    }

    /// Makes a fact that has just been added the newest, and discards the oldest fact of each conflict that it is in.
    /// Says whether the fact is still there: it may contradict the rules by itself. If it is new, that raises no event.
    #[cold]
    pub(crate) fn revise(&mut self, host: &mut dyn Host<S>, fact: Subject, is_new: bool) -> Result<bool> {
        let (core, is_ground) = self.terms.snapshot(fact.parts.core)?;
        let fact = fact.with(core, Word::NIL);
        let newest = if is_ground { self.find_fact(fact)? } else { Ref::NONE };
        if newest.is_none() {
            return Ok(true);
        }
        self.date(newest);
        if self.serials.fact >= LATEST_AGE {
            self.rank_ages()?;
        }
        if self.in_theory(fact.predicate).is_none() && self.relation(self.complement(fact)).is_none() {
            return Ok(true);
        }
        while !self[newest].is(Clause::REMOVED) {
            let conflict =
                self.inquire_into(Scope::Conflict, Some(fact), |agent, hearing| agent.suspect_goal(host, hearing))?;
            let Some((oldest, clause)) = self.first_stored(conflict)? else { break };
            self.trace_change(host, oldest.parts.core);
            self.remove_clause(self.relation(oldest), clause)?;
            if clause != newest || !is_new {
                self.raise(Trigger::Removed, oldest)?;
            }
        }
        Ok(!self[newest].is(Clause::REMOVED))
    }

    /// The first of some literals that is a fact, and not the answer of a rule, with its annotations.
    fn first_stored(&mut self, mut literals: Word) -> Result<Option<(Subject, Ref<Clause>)>> {
        while let Some(literal) = self.terms.next_item(&mut literals) {
            let subject = self.subject_of(self.terms.parts(literal));
            let clause = self.find_fact(subject)?;
            if clause.is_some() {
                return Ok(Some((subject.with(self[clause].body, self[clause].annotations), clause)));
            }
        }
        Ok(None)
    }
}
