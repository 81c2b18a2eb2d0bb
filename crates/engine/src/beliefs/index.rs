//! Finding the clauses that may match a goal.
//!
//! A large relation gets a hash index for each set of bound arguments that it is asked with. An index only skips
//! clauses that could not match, so it never changes what a program sees. A cursor is a clause, or an entry of an index.

use super::{Clause, Relation};
use crate::agent::Agent;
use crate::fault::Result;
use crate::image::{Word, mix};
use crate::storage::{Kind, Links, List, Ref, Storage, linked, record};
use crate::target::{part, reaches};

/// A relation with fewer clauses is searched in order.
const LEAST_INDEXED: u32 = 8;
/// A clause that cannot be hashed is in every bucket, so a relation with more of them is searched in order.
const MOST_UNINDEXED: u32 = 8;
const MOST_INDEXES: usize = 6;
const MOST_BUCKETS: u32 = 1 << 21;

record! {
    Index {
        /// A bit for each argument that is hashed, or zero once the index has been retired.
        arguments,;
        /// A table of lists of entries.
        buckets: Word,
        next: Ref<Index>,
    }
}

record! {
    Entry {
        bucket,;
        links: Links,
        clause: Ref<Clause>,
        index: Ref<Index>,
        /// The clause's next entry.
        sibling: Ref<Entry>,
    }
}

linked!(Entry);

impl<S: Storage> Agent<S> {
    /// A cursor on the first clause that may match, or null.
    #[inline(always)]
    pub(crate) fn first_candidate(&mut self, relation: Ref<Relation>, goal: Word) -> Result<Word> {
        let Relation { count, clauses, .. } = self[relation];
        if !reaches(part::SHORTCUTS) || count < LEAST_INDEXED {
            return Ok(self.first_match_in_order(clauses.first().0, goal));
        }
        let start = self.look_up(relation, goal)?;
        Ok(self.skip_mismatches(start, goal))
    }

    #[inline(always)]
    pub(crate) fn next_candidate(&self, cursor: Word, goal: Word) -> Word {
        if self.terms.heap.is(cursor, Kind::Entry) {
            return self.skip_mismatches(self.advance(cursor), goal);
        }
        self.first_match_in_order(self[Ref::<Clause>::new(cursor)].links.next, goal)
    }

    /// As [`Agent::next_candidate`], for a choice. A `for` can tell which clause that holds, by changing the relation
    /// meanwhile. So it must pass over each fact that an index would have left out, whether or not there is one.
    #[inline(always)]
    pub(crate) fn next_alternative(&mut self, cursor: Word, goal: Word) -> Result<Word> {
        let next = self.next_candidate(cursor, goal);
        let is_settled = reaches(part::SHORTCUTS) && (next.is_null() || !self.may_differ(next, goal));
        if is_settled { Ok(next) } else { self.skip_differing(next, goal) }
    }

    /// Whether a candidate is a fact that only a unification can tell from the goal.
    #[inline(always)]
    fn may_differ(&self, cursor: Word, goal: Word) -> bool {
        let clause = &self[self.clause_at(cursor)];
        let pairs = || self.terms.heap.fields(goal).iter().zip(self.terms.heap.fields(clause.body));
        !clause.is(Clause::RULE | Clause::OPEN)
            && self.terms.heap.is(goal, Kind::Structure)
            && pairs().any(|(&wanted, &held)| wanted != held && !self.terms.follow(wanted).is_variable())
    }

    #[inline(never)]
    fn skip_differing(&mut self, mut cursor: Word, goal: Word) -> Result<Word> {
        while !cursor.is_null()
            && self.may_differ(cursor, goal)
            && !self.terms.unifiable(goal, self[self.clause_at(cursor)].body)?
        {
            cursor = self.next_candidate(cursor, goal);
        }
        Ok(cursor)
    }

    #[inline(always)]
    pub(crate) fn clause_at(&self, cursor: Word) -> Ref<Clause> {
        if self.terms.heap.is(cursor, Kind::Entry) { self[Ref::<Entry>::new(cursor)].clause } else { Ref::new(cursor) }
    }

    #[inline(always)]
    fn advance(&self, cursor: Word) -> Word {
        let clause = self.clause_at(cursor);
        if reaches(part::SHORTCUTS) && clause.0 != cursor {
            let entry = self[Ref::<Entry>::new(cursor)];
            if self[entry.index].arguments != 0 && !self[clause].is(Clause::REMOVED) {
                return entry.links.next;
            }
        }
        self[clause].links.next
    }

    #[inline(always)]
    fn first_match_in_order(&self, mut clause: Word, goal: Word) -> Word {
        while !clause.is_null() && !self.may_match(Ref::new(clause), goal) {
            clause = self[Ref::<Clause>::new(clause)].links.next;
        }
        clause
    }

    #[inline(never)]
    fn skip_mismatches(&self, mut cursor: Word, goal: Word) -> Word {
        while !cursor.is_null() && !self.may_match(self.clause_at(cursor), goal) {
            cursor = self.advance(cursor);
        }
        cursor
    }

    #[inline(always)]
    fn may_match(&self, clause: Ref<Clause>, goal: Word) -> bool {
        let clause = &self[clause];
        if clause.is(Clause::REMOVED) {
            false
        } else if !clause.is(Clause::RULE) {
            // Both are cores of one predicate, so both are atoms or both are structures.
            let pairs = || self.terms.heap.fields(goal).iter().zip(self.terms.heap.fields(clause.body));
            !self.terms.heap.is(goal, Kind::Structure)
                || pairs().all(|(&wanted, &held)| wanted == held || !wanted.is_immediate() || !held.is_immediate())
        } else if clause.guard.is_null() {
            true
        } else {
            let key = self.terms.key(self.terms.follow(self.terms.argument(goal, clause.guard_position as usize)));
            key == clause.guard || key.is_null()
        }
    }

    /// Which of the wanted arguments can be hashed, and their hash.
    #[inline(always)]
    fn hash_arguments(&mut self, core: Word, wanted: u32) -> Result<(u32, u32)> {
        let (mut hashed, mut hash) = (0, 0);
        let mut positions = wanted & ((1u64 << self.terms.arity(core).min(32)) - 1) as u32;
        while positions != 0 {
            let position = positions.trailing_zeros() as usize;
            positions &= positions - 1;
            if let Some(argument) = self.terms.hash(self.terms.argument(core, position))? {
                (hashed, hash) = (hashed | 1 << position, mix(hash, argument));
            }
        }
        Ok((hashed, hash))
    }

    /// As [`Agent::hash_arguments`]. Where a fact is stored tells a program nothing; only a look-up could.
    #[inline(always)]
    fn hash_to_store(&mut self, core: Word, wanted: u32) -> Result<(u32, u32)> {
        let details = self.terms.heap.details_read();
        let hashes = self.hash_arguments(core, wanted);
        self.terms.heap.set_details_read(details);
        hashes
    }

    /// Whether an index can place a fact by any of its arguments.
    #[inline]
    pub(super) fn is_hashable(&mut self, core: Word) -> Result<bool> {
        Ok(self.hash_to_store(core, u32::MAX)?.0.count_ones() as usize == self.terms.arity(core).min(32))
    }

    #[inline(never)]
    fn look_up(&mut self, relation: Ref<Relation>, goal: Word) -> Result<Word> {
        let in_order = self[relation].clauses.first().0;
        let (bound, mut hash) = self.hash_arguments(goal, u32::MAX)?;
        if bound == 0 || self[relation].unindexed > MOST_UNINDEXED {
            return Ok(in_order);
        }
        let (mut index, mut partial, mut count) = (self[relation].indexes, Ref::NONE, 0);
        while index.is_some() && self[index].arguments != bound {
            if self[index].arguments & !bound == 0 {
                partial = index;
            }
            (index, count) = (self[index].next, count + 1);
        }
        if index.is_none() && count < MOST_INDEXES {
            index = self.build_index(relation, bound).unwrap_or(Ref::NONE);
        }
        if index.is_none() && partial.is_some() {
            (index, hash) = (partial, self.hash_arguments(goal, self[partial].arguments)?.1);
        }
        Ok(if index.is_none() { in_order } else { self.bucket(index, self.bucket_for(index, hash)).first().0 })
    }

    /// Where memory is short this fails, and the search does without.
    #[cold]
    fn build_index(&mut self, relation: Ref<Relation>, arguments: u32) -> Result<Ref<Index>> {
        let bucket_count = (2 * self[relation].count).next_power_of_two().min(MOST_BUCKETS) as usize;
        let entry_count = self[relation].count as usize + self[relation].unindexed as usize * bucket_count;
        self.terms.heap.make_room(2 * (2 * bucket_count + entry_count * (1 + size_of::<Entry>() / 4)))?;
        let buckets = self.terms.heap.blank(Kind::Table, 0, 2 * bucket_count)?;
        let index = self.add(Index { arguments, buckets, next: self[relation].indexes })?;
        let mut clause = self[relation].clauses.first();
        while clause.is_some() {
            self.enter(index, clause, true)?;
            clause = self.terms.heap.next(clause);
        }
        self[relation].indexes = index;
        Ok(index)
    }

    /// For each index of a relation, the number of its buckets and which arguments it hashes.
    #[cfg(feature = "alloc")]
    pub(crate) fn index_shapes(&self, relation: Ref<Relation>) -> impl Iterator<Item = [u32; 2]> {
        let present = |index: Ref<Index>| Some(index).filter(Ref::is_some);
        core::iter::successors(present(self[relation].indexes), move |&index| present(self[index].next))
            .map(|index| [self.bucket_count(index), self[index].arguments])
    }

    #[inline]
    fn bucket_count(&self, index: Ref<Index>) -> u32 {
        self.terms.heap.length(self[index].buckets) as u32 / 2
    }

    /// The high bits of a hash choose, as only those of a product depend on all of a key.
    #[inline]
    fn bucket_for(&self, index: Ref<Index>, hash: u32) -> u32 {
        ((u64::from(hash) * u64::from(self.bucket_count(index))) >> 32) as u32
    }

    #[inline]
    fn bucket(&self, index: Ref<Index>, number: u32) -> List<Entry> {
        bytemuck::cast_slice(self.terms.heap.fields(self[index].buckets))[number as usize]
    }

    #[inline]
    fn set_bucket(&mut self, index: Ref<Index>, number: u32, bucket: List<Entry>) {
        bytemuck::cast_slice_mut(self.terms.heap.fields_mut(self[index].buckets))[number as usize] = bucket;
    }

    fn enter(&mut self, index: Ref<Index>, clause: Ref<Clause>, last: bool) -> Result<()> {
        let mut numbers = 0..self.bucket_count(index);
        if !self[clause].is(Clause::UNINDEXED) {
            let hash = self.hash_to_store(self[clause].body, self[index].arguments)?.1;
            let number = self.bucket_for(index, hash);
            numbers = number..number + 1;
        }
        for number in numbers {
            let sibling = self[clause].entries;
            let entry = self.add(Entry { bucket: number, links: Links::default(), clause, index, sibling })?;
            self[clause].entries = entry;
            let mut bucket = self.bucket(index, number);
            bucket.insert(&mut self.terms.heap, if last { bucket.last() } else { Ref::NONE }, entry);
            self.set_bucket(index, number, bucket);
        }
        Ok(())
    }

    /// Puts a new clause in the indexes of its relation. If they are too small, or memory is, they are retired.
    pub(super) fn index_clause(&mut self, relation: Ref<Relation>, clause: Ref<Clause>, last: bool) {
        let Relation { count, unindexed, indexes: mut index, .. } = self[relation];
        while index.is_some() {
            let buckets = self.bucket_count(index);
            let is_outgrown = (count > 2 * buckets && buckets < MOST_BUCKETS) || unindexed > MOST_UNINDEXED;
            if is_outgrown || self.enter(index, clause, last).is_err() {
                return self.retire_indexes(relation);
            }
            index = self[index].next;
        }
    }

    pub(super) fn unindex_clause(&mut self, relation: Ref<Relation>, clause: Ref<Clause>) {
        let mut entry = core::mem::take(&mut self[clause].entries);
        while entry.is_some() {
            let Entry { bucket: number, index, sibling, .. } = self[entry];
            let mut bucket = self.bucket(index, number);
            bucket.remove(&mut self.terms.heap, entry);
            self.set_bucket(index, number, bucket);
            entry = sibling;
        }
        if self[relation].count == 0 {
            self.retire_indexes(relation);
        }
    }

    #[cold]
    pub(super) fn retire_indexes(&mut self, relation: Ref<Relation>) {
        let mut index = core::mem::take(&mut self[relation].indexes);
        while index.is_some() {
            index = core::mem::take(&mut self[index]).next;
        }
        let mut clause = self[relation].clauses.first();
        while clause.is_some() {
            self[clause].entries = Ref::NONE;
            clause = self.terms.heap.next(clause);
        }
    }
}
