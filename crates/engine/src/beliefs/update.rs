//! Adding and removing clauses. Each change gives back what its event must say, and raises nothing itself.

use super::{Clause, Relation, Subject, sources};
use crate::agent::{Agent, change_list};
use crate::fault::Result;
use crate::image::{Name, Word, feature};
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};
use crate::terms::Terms;

/// What has changed of a relation: the core of a fact, and the annotations that it has gained or lost.
///
/// It is not a whole [`Subject`], as the processor stalls on copies of an `Option` of that.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub(super) core: Word,
    pub(super) annotations: Word,
}

impl Change {
    /// The subject of its event, given that of the step which made it.
    #[inline(always)]
    pub(crate) fn of(self, subject: Subject) -> Subject {
        subject.with(self.core, self.annotations)
    }
}

impl<S: Storage> Agent<S> {
    /// The subject with `source(self)`, unless it has a source.
    #[inline(always)]
    pub(crate) fn with_default_source(&mut self, mut subject: Subject) -> Result<Subject> {
        let (own, annotations) = (self.own_source(), subject.parts.annotations);
        if !reaches(part::ANNOTATIONS) || annotations == Word::NIL {
            subject.parts.annotations = own;
        } else if self.terms.find_annotation(annotations, Name::Source, 1).is_none() {
            subject.parts.annotations = self.terms.annotation_union(own, annotations)?;
        }
        Ok(subject)
    }

    /// Adds a fact, or merges its annotations into an equal one. Gives the fact with the annotations that are new.
    #[inline(always)]
    pub(crate) fn add_fact(&mut self, subject: Subject, last: bool) -> Result<Option<Change>> {
        if !reaches(part::CLAUSES) {
            return Ok(self.change_proposition(subject, true));
        }
        let given = self.terms.follow(subject.parts.core);
        let is_flat = self.terms.is_flat(given);
        let (core, mut is_ground) = if is_flat { (given, true) } else { self.terms.snapshot_deeply(given)? };
        let mut annotations = subject.parts.annotations;
        if reaches(part::ANNOTATIONS) && annotations != self.roots.beliefs.own_source {
            let (copy, copy_is_ground) = self.terms.snapshot(annotations)?;
            (annotations, is_ground) = (copy, is_ground && copy_is_ground);
        }
        if !is_ground {
            return self.add_open_fact(subject, last);
        }
        if self.has_option(crate::image::option::KEYED_BELIEFS) {
            self.displace_by_key(subject.with(core, Word::NIL).parts)?;
        }
        let relation = self.relation_or_new(subject)?;
        let mut cursor = self.first_candidate(relation, core)?;
        while !cursor.is_null() {
            let clause = self.clause_at(cursor);
            if !self[clause].is(Clause::RULE) && self.terms.equal(self[clause].body, core)? {
                let new = self.merge_annotations(clause, annotations)?;
                return Ok((new != Word::NIL).then_some(Change { core, annotations: new }));
            }
            cursor = self.next_candidate(cursor, core);
        }
        let flags = if !reaches(part::SHORTCUTS) || is_flat || self.is_hashable(core)? { 0 } else { Clause::UNINDEXED };
        self.insert_clause(relation, Clause { flags, body: core, annotations, ..Clause::default() }, last)?;
        Ok(Some(Change { core, annotations }))
    }

    #[cold]
    fn add_open_fact(&mut self, subject: Subject, last: bool) -> Result<Option<Change>> {
        let both = self.terms.cons(subject.parts.core, subject.parts.annotations)?;
        let both = self.terms.copy(both)?;
        let (body, annotations) = (self.terms.heap.field(both, 0), self.terms.heap.field(both, 1));
        let relation = self.relation_or_new(subject)?;
        let flags = Clause::OPEN | Clause::UNINDEXED;
        let clause = self.insert_clause(relation, Clause { flags, body, annotations, ..Clause::default() }, last)?;
        let (core, annotations) = self.instance(clause)?;
        Ok(Some(Change { core, annotations }))
    }

    fn merge_annotations(&mut self, fact: Ref<Clause>, annotations: Word) -> Result<Word> {
        let held = self[fact].annotations;
        if held == annotations {
            return Ok(Word::NIL);
        }
        let new = match reaches(part::ANNOTATIONS) {
            true => self.terms.difference(annotations, held)?,
            false if sources::without(annotations, held).is_null() => Word::NIL,
            false => annotations,
        };
        if new != Word::NIL {
            self.log_undo(fact, Ref::NONE, held)?;
            self[fact].annotations = self.terms.annotation_union(held, new)?;
        }
        Ok(new)
    }

    #[inline(always)]
    pub(crate) fn insert_clause(&mut self, relation: Ref<Relation>, clause: Clause, last: bool) -> Result<Ref<Clause>> {
        let clause = self.add(clause)?;
        self.log_undo(clause, relation, clause.0)?;
        let previous = if last { self[relation].clauses.last() } else { Ref::NONE };
        change_list!(self[relation].clauses.insert(previous, clause));
        self.count_clause(relation, clause, last);
        Ok(clause)
    }

    /// Tells the counts, indexes and memos of a clause that has been linked in.
    #[inline(always)]
    pub(super) fn count_clause(&mut self, relation: Ref<Relation>, clause: Ref<Clause>, last: bool) {
        let is_unindexed = self[clause].is(Clause::UNINDEXED);
        let record = &mut self[relation];
        record.count += 1;
        record.unindexed += u32::from(is_unindexed);
        if record.indexes.is_some() {
            self.index_clause(relation, clause, last);
        }
        if self.uses(feature::DEFEASIBLE) {
            self.note_clause(relation, clause);
        }
    }

    #[inline(always)]
    pub(crate) fn remove_clause(&mut self, relation: Ref<Relation>, clause: Ref<Clause>) -> Result<()> {
        self.log_undo(clause, relation, self[clause].links.previous)?;
        change_list!(self[relation].clauses.unlink(clause));
        self[clause].flags |= Clause::REMOVED;
        let is_unindexed = self[clause].is(Clause::UNINDEXED);
        let record = &mut self[relation];
        record.count -= 1;
        record.unindexed -= u32::from(is_unindexed);
        if record.indexes.is_some() {
            self.unindex_clause(relation, clause);
        }
        if self.uses(feature::DEFEASIBLE) {
            self.note_clause(relation, clause);
        }
        Ok(())
    }

    /// Takes the pattern's annotations from the first fact that matches, and the fact itself with its last source.
    /// A core that is only the functor matches any arguments. Gives the fact with the annotations that it lost.
    #[inline(always)]
    pub(crate) fn remove_fact(&mut self, relation: Ref<Relation>, pattern: Subject) -> Result<Option<Change>> {
        if !reaches(part::CLAUSES) {
            return Ok(self.change_proposition(pattern, false));
        }
        if relation.is_none() {
            return Ok(None);
        }
        let (goal, wanted) = (pattern.parts.core, pattern.parts.annotations);
        let is_any = self.terms.arity(goal) == 0;
        let mut cursor = if is_any { self[relation].clauses.first().0 } else { self.first_candidate(relation, goal)? };
        if self.uses(feature::IS_WORLD) && self[relation].count > 1 {
            cursor = self.least_match(cursor, goal, wanted)?;
        }
        while !cursor.is_null() {
            let clause = self.clause_at(cursor);
            if !self[clause].is(Clause::RULE) {
                let (core, held) = self.instance(clause)?;
                if (is_any && held == wanted) || self.matches_fact(goal, wanted, core, held)? {
                    let (lost, kept) = self.split_annotations(held, wanted)?;
                    if !kept.is_null() {
                        self.log_undo(clause, Ref::NONE, self[clause].annotations)?;
                        self[clause].annotations = kept;
                    } else {
                        self.remove_clause(relation, clause)?;
                    }
                    return Ok(Some(Change { core, annotations: lost }));
                }
            }
            cursor = if is_any { self[clause].links.next } else { self.next_candidate(cursor, goal) };
        }
        Ok(None)
    }

    /// What a fact loses to a pattern that matches it, and what it keeps, which is null unless that has a source.
    #[inline(always)]
    fn split_annotations(&mut self, held: Word, wanted: Word) -> Result<(Word, Word)> {
        if held == wanted {
            return Ok((wanted, Word::NULL));
        }
        if !reaches(part::ANNOTATIONS) {
            return Ok((wanted, sources::without(held, wanted)));
        }
        let lost = self.terms.copy(wanted)?;
        let kept = self.terms.without_matches(held, lost)?;
        Ok((lost, if self.terms.find_annotation(kept, Name::Source, 1).is_some() { kept } else { Word::NULL }))
    }

    /// Unifies a pattern with an instance of a fact, and binds nothing if they differ.
    pub(crate) fn matches_fact(&mut self, goal: Word, wanted: Word, core: Word, held: Word) -> Result<bool> {
        self.terms.attempt(|terms| terms.unify_with_fact(goal, wanted, core, held))
    }
}

impl<S: Storage> Terms<S> {
    #[inline(always)]
    pub(crate) fn unify_with_fact(&mut self, goal: Word, wanted: Word, core: Word, held: Word) -> Result<bool> {
        Ok(self.unify_arguments(goal, core)?
            && match wanted == held || wanted == Word::NIL {
                true => true,
                false if reaches(part::ANNOTATIONS) => self.match_annotations(wanted, held)?,
                false => sources::without(wanted, held).is_null(),
            })
    }
}
