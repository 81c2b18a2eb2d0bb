//! A world's percepts stand last in their relation, in term order. An agent's state then does not depend on the order
//! in which it happened to see them.

use super::{Clause, Subject, sources};
use crate::agent::{Agent, change_list};
use crate::fault::Result;
use crate::image::{Name, Word};
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};

impl<S: Storage> Agent<S> {
    /// Whether a clause is a fact whose only source is perception.
    pub(crate) fn is_only_perceived(&self, clause: Ref<Clause>) -> bool {
        if !reaches(part::ANNOTATIONS) {
            return self[clause].annotations == sources::PERCEPT;
        }
        let is_source = |annotation: &Word| self.terms.is_named(*annotation, Name::Source, 1);
        let is_percept = |source: Word| self.terms.argument(self.terms.core(source), 0) == Name::Percept.word();
        !self[clause].is(Clause::RULE) && self.terms.items(self[clause].annotations).filter(is_source).all(is_percept)
    }

    /// The percepts that end a relation, or none if they are out of order. A program that adds a belief with
    /// `source(percept)` can put them out of it.
    #[cfg(feature = "alloc")]
    pub(crate) fn sorted_percepts(&mut self, relation: Ref<super::Relation>) -> Result<alloc::vec::Vec<Ref<Clause>>> {
        let (mut clause, mut found) = (self[relation].clauses.last(), alloc::vec::Vec::<Ref<Clause>>::new());
        while clause.is_some() && self.is_only_perceived(clause) {
            if let Some(&next) = found.last()
                && self.terms.compare(self[clause].body, self[next].body)?.is_gt()
            {
                return Ok(alloc::vec::Vec::new());
            }
            found.push(clause);
            clause = Ref::new(self[clause].links.previous);
        }
        Ok(found)
    }

    /// Moves a percept that has just been added in front of the greater ones before it.
    pub(crate) fn sort_in_last_percept(&mut self, percept: Subject) -> Result<()> {
        let relation = self.relation(percept);
        let last = if relation.is_some() { self[relation].clauses.last() } else { Ref::NONE };
        if last.is_none() || !self.is_only_perceived(last) {
            return Ok(());
        }
        let mut previous = Ref::<Clause>::new(self[last].links.previous);
        while previous.is_some()
            && self.is_only_perceived(previous)
            && self.terms.compare(self[previous].body, self[last].body)?.is_gt()
        {
            previous = Ref::new(self[previous].links.previous);
        }
        if previous.0 != self[last].links.previous {
            self.retire_indexes(relation);
            change_list!(self[relation].clauses.remove(last));
            change_list!(self[relation].clauses.insert(previous, last));
        }
        Ok(())
    }
}
