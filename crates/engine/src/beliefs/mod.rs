//! The belief base: for each predicate a relation, which is its facts and rules in order.

mod index;
mod order;
mod sources;
mod undo;
mod update;

use bytemuck::{Pod, Zeroable};

pub(crate) use index::{Entry, Index};
pub(crate) use update::Change;

use crate::agent::Agent;
use crate::fault::Result;
use crate::image::{Name, OTHER_PREDICATE, Section, Word, feature};
use crate::intentions::Watch;
use crate::storage::{Kind, Links, List, Ref, Storage, header, linked, record};
use crate::target::{part, reaches};
use crate::terms::Parts;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Beliefs {
    /// A table with a relation, or none, for each predicate of the image.
    pub(crate) relations: Word,
    /// The relations of predicates that were made at run time.
    pub(crate) others: List<Relation>,
    /// `[source(self)]`, shared by all that have just that.
    pub(crate) own_source: Word,
    /// What the defeasible reasoner has found out, or null.
    pub(crate) memos: Word,
}

record! {
    /// What an agent has for one predicate.
    Relation {
        predicate,
        /// `arity << 1 | negated`
        shape,
        count,
        /// How many of its clauses no index can tell apart.
        unindexed,
        /// The change of the plan library that `plans` was made for.
        library_serial,;
        links: Links,
        functor: Word,
        namespace: Word,
        clauses: List<Clause>,
        indexes: Ref<Index>,
        watches: List<Watch>,
        /// The entries of a changed plan library that concern it.
        plans: Word,
    }
}

record! {
    /// A fact or a rule.
    Clause {
        flags,
        /// The argument of a rule's head that has `guard` as its key.
        guard_position,;
        links: Links,
        /// The core of a fact, or the routine of a rule.
        body: Word,
        annotations: Word,
        guard: Word,
        entries: Ref<Entry>,
    }
}

linked!(Relation, Clause);

impl Clause {
    pub(crate) const RULE: u32 = 1;
    /// A fact with variables, which each use must copy.
    pub(crate) const OPEN: u32 = 2;
    /// A search that was about to try it may still hold it.
    pub(crate) const REMOVED: u32 = 4;
    pub(crate) const UNINDEXED: u32 = 8;

    #[inline(always)]
    pub(crate) fn is(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

impl Relation {
    /// The parts of one of its literals.
    pub(crate) fn parts(&self, core: Word, annotations: Word) -> Parts {
        Parts { core, namespace: self.namespace, negated: self.shape & 1 == 1, annotations }
    }

    fn is_unused(&self) -> bool {
        self.count == 0 && self.watches.is_empty() && self.plans.is_null()
    }
}

/// A literal, and the number of its predicate.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub(crate) predicate: u32,
    pub(crate) parts: Parts,
}

impl Subject {
    #[inline(always)]
    pub(crate) fn with(self, core: Word, annotations: Word) -> Subject {
        Subject { parts: Parts { core, annotations, ..self.parts }, ..self }
    }
}

impl<S: Storage> Agent<S> {
    /// A resolved term as a subject. `predicate` is its number if the compiler knew that.
    #[inline(always)]
    pub(crate) fn subject(&self, predicate: u32, literal: Word) -> Result<Subject> {
        if !reaches(part::TERMS) || predicate != OTHER_PREDICATE {
            return Ok(Subject { predicate, parts: self.terms.parts(literal) });
        }
        Ok(self.subject_of(self.terms.literal_parts(literal)?))
    }

    #[inline]
    pub(crate) fn subject_of(&self, parts: Parts) -> Subject {
        let key = [self.terms.functor(parts.core).0, parts.namespace.0, self.shape_of(parts)];
        Subject { predicate: self.terms.image().find_predicate(key), parts }
    }

    #[inline]
    fn shape_of(&self, parts: Parts) -> u32 {
        (self.terms.arity(parts.core) as u32) << 1 | u32::from(parts.negated)
    }

    /// The relation of a subject, if the agent has one.
    #[inline(always)]
    pub(crate) fn relation(&self, subject: Subject) -> Ref<Relation> {
        if !reaches(part::CLAUSES) {
            return Ref::NONE;
        }
        // Unless a program can believe them, the predicates that the image does not name share one empty relation.
        if reaches(part::REFLECTION) && subject.predicate == OTHER_PREDICATE {
            return self.other_relation(subject.parts);
        }
        Ref::new(self.terms.heap.field(self.roots.beliefs.relations, subject.predicate as usize))
    }

    #[inline(never)]
    fn other_relation(&self, parts: Parts) -> Ref<Relation> {
        let mut others = self.roots.beliefs.others.iter(&self.terms.heap);
        others.find(|&relation| self.is_relation_of(relation, parts)).unwrap_or(Ref::NONE)
    }

    fn is_relation_of(&self, relation: Ref<Relation>, parts: Parts) -> bool {
        let relation = &self[relation];
        relation.shape == self.shape_of(parts)
            && self.terms.same_atom(relation.functor, self.terms.functor(parts.core))
            && self.terms.same_atom(relation.namespace, parts.namespace)
    }

    #[inline(always)]
    pub(crate) fn relation_or_new(&mut self, subject: Subject) -> Result<Ref<Relation>> {
        let relation = self.relation(subject);
        if relation.is_some() { Ok(relation) } else { self.new_relation(subject) }
    }

    #[cold]
    fn new_relation(&mut self, Subject { predicate, parts }: Subject) -> Result<Ref<Relation>> {
        let (functor, shape) = (self.terms.functor(parts.core), self.shape_of(parts));
        let relation =
            self.add(Relation { predicate, shape, functor, namespace: parts.namespace, ..Relation::default() })?;
        if !reaches(part::REFLECTION) || predicate != OTHER_PREDICATE {
            self.terms.heap.set_field(self.roots.beliefs.relations, predicate as usize, relation.0);
            return Ok(relation);
        }
        // A program that keeps inventing predicates must not keep them all.
        let mut other = self.roots.beliefs.others.first();
        while other.is_some() {
            let next = self.terms.heap.next(other);
            if self[other].is_unused() {
                self.roots.beliefs.others.remove(&mut self.terms.heap, other);
            }
            other = next;
        }
        self.roots.beliefs.others.push(&mut self.terms.heap, relation);
        Ok(relation)
    }

    /// Whether a predicate has a fact or a rule.
    pub fn has_beliefs(&self, predicate: u32) -> bool {
        let relation = self.relation(Subject { predicate, parts: Parts::plain(Word::NIL) });
        if reaches(part::CLAUSES) {
            relation.is_some() && self[relation].count > 0
        } else {
            self.holds_proposition(predicate)
        }
    }

    pub(crate) fn start_beliefs(&mut self) -> Result<()> {
        let count = self.terms.image().section(Section::PredicateCount) as usize;
        self.roots.beliefs.relations = match reaches(part::CLAUSES) {
            true => self.terms.heap.blank(Kind::Table, 0, count)?,
            false => self.terms.heap.blank(Kind::Table, header::ALL_RAW, count.div_ceil(4))?,
        };
        let is_world = self.uses(crate::image::feature::IS_WORLD);
        self.roots.beliefs.own_source = if is_world { Word::NIL } else { self.source(Name::Own)? };
        Ok(())
    }

    /// A list of all relations, in the order of their names, which is the same in every project.
    pub(crate) fn all_relations(&mut self) -> Result<Word> {
        let mut keyed = Word::NIL;
        let known = self.roots.beliefs.relations;
        let (mut position, mut other) = (0, self.roots.beliefs.others.first());
        while position < self.terms.heap.length(known) || other.is_some() {
            let mut relation = other;
            if other.is_some() {
                other = self.terms.heap.next(other);
            } else {
                relation = Ref::new(self.terms.heap.field(known, position));
                position += 1;
            }
            if relation.is_some() {
                let Relation { namespace, functor, shape, .. } = self[relation];
                // The names alone decide, so the relation at the end is never compared.
                let key = self.terms.list(&[namespace, functor, Word::int(shape as i32), relation.0])?;
                keyed = self.terms.cons(key, keyed)?;
            }
        }
        let sorted = self.terms.sorted(keyed, false)?;
        self.terms.filter_map(sorted, |terms, key| Ok(terms.items(key).last()))
    }

    pub(crate) fn next_relation(&self, relations: &mut Word) -> Option<Ref<Relation>> {
        self.terms.next_item(relations).map(Ref::new)
    }

    /// Calls `visit` on every fact and rule.
    pub(crate) fn for_each_clause(
        &mut self,
        mut visit: impl FnMut(&mut Self, Ref<Relation>, Ref<Clause>) -> Result<()>,
    ) -> Result<()> {
        let mut relations = self.all_relations()?;
        while let Some(relation) = self.next_relation(&mut relations) {
            let mut clause = self[relation].clauses.first();
            while clause.is_some() {
                let next = self.terms.heap.next(clause);
                visit(self, relation, clause)?;
                clause = next;
            }
        }
        Ok(())
    }

    /// The core and annotations of a fact, ready to be unified.
    #[inline(always)]
    pub(crate) fn instance(&mut self, fact: Ref<Clause>) -> Result<(Word, Word)> {
        let Clause { flags, body, annotations, .. } = self[fact];
        if !reaches(part::VARIABLES) || flags & Clause::OPEN == 0 {
            let is_explored = self.uses(feature::IS_WORLD) && self.uses(feature::TRACED);
            return if is_explored { self.unshared(body, annotations) } else { Ok((body, annotations)) };
        }
        let both = self.terms.cons(body, annotations)?;
        let both = self.terms.copy(both)?;
        Ok((self.terms.heap.field(both, 0), self.terms.heap.field(both, 1)))
    }

    /// No state says which terms share words with a world's facts. With copies, a comparison takes as long as any run's.
    #[cold]
    fn unshared(&mut self, core: Word, annotations: Word) -> Result<(Word, Word)> {
        Ok((self.terms.copy(core)?, self.terms.copy(annotations)?))
    }

    /// The fact with a subject's ground core, if there is one.
    pub(crate) fn find_fact(&mut self, subject: Subject) -> Result<Ref<Clause>> {
        let (relation, core) = (self.relation(subject), subject.parts.core);
        let mut cursor = if relation.is_some() { self.first_candidate(relation, core)? } else { Word::NULL };
        while !cursor.is_null() {
            let clause = self.clause_at(cursor);
            if !self[clause].is(Clause::RULE) && self.terms.equal(self[clause].body, core)? {
                return Ok(clause);
            }
            cursor = self.next_candidate(cursor, core);
        }
        Ok(Ref::NONE)
    }

    /// A fact as a whole literal.
    pub(crate) fn fact_literal(&mut self, relation: Ref<Relation>, fact: Ref<Clause>) -> Result<Word> {
        let (core, annotations) = self.instance(fact)?;
        self.terms.assemble(self[relation].parts(core, annotations))
    }
}
