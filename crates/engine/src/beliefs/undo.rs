//! The undo log of a stretch of effects, which lies among the changes in its journal.
//!
//! An entry is `[clause | [relation | before]]`. For a clause that has come, `before` is that clause, and for one that
//! has gone, its predecessor. An entry without a relation has the annotations that the clause had.

use super::{Clause, Relation};
use crate::agent::{Agent, change_list};
use crate::fault::Result;
use crate::image::{Word, feature};
use crate::storage::{Ref, Storage};

impl<S: Storage> Agent<S> {
    /// Notes how to undo a change that is about to be made, if a stretch is under way.
    #[inline(always)]
    pub(super) fn log_undo(&mut self, clause: Ref<Clause>, relation: Ref<Relation>, before: Word) -> Result<()> {
        if self.is_in_stretch() { self.push_undo(clause, relation, before) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn push_undo(&mut self, clause: Ref<Clause>, relation: Ref<Relation>, before: Word) -> Result<()> {
        let rest = self.terms.cons(relation.0, before)?;
        let entry = self.terms.cons(clause.0, rest)?;
        self.roots.agenda.journal = self.terms.cons(entry, self.roots.agenda.journal)?;
        Ok(())
    }

    /// Acts on an item of a journal, if it is an entry of the log. All later ones must have been undone.
    pub(crate) fn undo_entry(&mut self, item: Word) -> Result<()> {
        let entry = self.terms.heap.cell(item).filter(|[clause, _]| clause.is_pointer());
        let Some((clause, [relation, before])) =
            entry.and_then(|[clause, rest]| Some((clause, self.terms.heap.cell(rest)?)))
        else {
            return Ok(());
        };
        let (clause, relation) = (Ref::<Clause>::new(clause), Ref::<Relation>::new(relation));
        if relation.is_none() {
            self[clause].annotations = before;
        } else if before == clause.0 {
            self.remove_clause(relation, clause)?;
        } else {
            self.restore_clause(relation, clause, Ref::new(before));
        }
        Ok(())
    }

    fn restore_clause(&mut self, relation: Ref<Relation>, clause: Ref<Clause>, previous: Ref<Clause>) {
        // A world reads its facts in term order, so there any place before the rules is right.
        let goes_first = self.uses(feature::IS_WORLD) && !self[clause].is(Clause::RULE);
        if !goes_first {
            self.retire_indexes(relation);
        }
        let previous = if goes_first { Ref::NONE } else { previous };
        self[clause].flags &= !Clause::REMOVED;
        change_list!(self[relation].clauses.insert(previous, clause));
        self.count_clause(relation, clause, false);
    }
}
