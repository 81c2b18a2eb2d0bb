//! Results that are kept until a belief that they rest on changes.
//!
//! A clock counts the changes of the theory's predicates. A memo holds while none of those that its inquiry consulted
//! has changed since. Memos cost no fuel, and go when memory is short, so only the time taken tells of them.

use crate::agent::Agent;
use crate::arguments::Scope;
use crate::arguments::theory::Binding;
use crate::beliefs::{Clause, Relation, Subject};
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Effects, Limit, Word, feature, mix, resource};
use crate::storage::{Buffer, Kind, Ref, Storage, detail};

// The fields of the table at the root.
const CLOCK: usize = 0;
/// The facts that have come since the strict part was found consistent, each `[number | clause]`. Null if it has not been.
const SUSPECTS: usize = 1;
const SUSPECT_COUNT: usize = 2;
const BUCKETS: usize = 3;
const MEMO_COUNT: usize = 4;
/// From here on, when each predicate last changed, with either sign.
const CHANGES: usize = 5;

// The fields of a memo.
const NUMBER: usize = 0;
const GOAL: usize = 1;
/// Null while it has none that can be kept.
const ANSWERS: usize = 2;
const TIME: usize = 3;
const NEXT: usize = 4;
/// Not null if an answer has a compound argument.
const IS_DEEP: usize = 5;
/// From here on, a bit for each predicate that it rests on.
const USES: usize = 6;
const BITS: u32 = 30;

const MOST_BUCKETS: usize = 1 << 16;
const MOST_SUSPECTS: i32 = 256;

impl<S: Storage> Agent<S> {
    fn count_at(&self, table: Word, field: usize) -> i32 {
        self.terms.heap.field(table, field).as_int().unwrap_or(0)
    }

    fn count_up(&mut self, table: Word, field: usize) -> i32 {
        let count = self.count_at(table, field) + 1;
        self.terms.heap.set_field(table, field, Word::int(count));
        count
    }

    fn pairs(&self) -> usize {
        self.bound_list(Binding::Predicates).len() / 2
    }

    fn memos(&mut self) -> Result<Word> {
        if self.roots.beliefs.memos.is_null() {
            self.roots.beliefs.memos = self.terms.heap.blank(Kind::Table, 0, CHANGES + self.pairs())?;
        }
        Ok(self.roots.beliefs.memos)
    }

    /// Before a collection: drops the memos, unless there is room to spare and nobody measures it.
    pub(crate) fn spare_memos(&mut self) {
        if !S::Heap::GROWS
            || self.uses(feature::MEASURED)
            || self.terms.heap.top > self.terms.heap.growth.quota as usize / 4
        {
            self.roots.beliefs.memos = Word::NULL;
        }
    }

    /// Takes note of an action that is about to run. A fact may hold the collection that it changes.
    #[inline(always)]
    pub(crate) fn note_action(&mut self, effects: Effects) {
        if self.uses(feature::DEFEASIBLE) && effects.writes(resource::COLLECTIONS) {
            self.roots.beliefs.memos = Word::NULL;
        }
    }

    /// Whether a check may look only at what is new. That needs less than a whole one, which a low limit would show.
    fn may_check_in_part(&self) -> bool {
        [Limit::Work, Limit::Stack].into_iter().all(|limit| self.terms.image().limit(limit) >= limit.default_value())
    }

    /// Takes note that a clause has just been added to its relation, or removed.
    #[cold]
    pub(crate) fn note_clause(&mut self, relation: Ref<Relation>, clause: Ref<Clause>) {
        let memos = self.roots.beliefs.memos;
        if self.revises() && !self[clause].is(Clause::RULE) {
            self.date(clause);
        }
        let Some(number) = (!memos.is_null()).then(|| self.in_theory(self[relation].predicate)).flatten() else {
            return;
        };
        let now = self.count_up(memos, CLOCK);
        self.terms.heap.set_field(memos, CHANGES + number as usize / 2, Word::int(now));
        if self[clause].is(Clause::RULE | Clause::OPEN) || Word::try_int(i64::from(now) + 1).is_none() {
            self.roots.beliefs.memos = Word::NULL;
        } else if number < self.binding(Binding::Reached) && !self.may_check_in_part() {
            self.terms.heap.set_field(memos, SUSPECTS, Word::NULL);
        } else if !self[clause].is(Clause::REMOVED) && number < self.binding(Binding::Reached) {
            let suspects = self.terms.heap.field(memos, SUSPECTS);
            let has_room = !suspects.is_null() && self.count_up(memos, SUSPECT_COUNT) <= MOST_SUSPECTS;
            let suspect = has_room.then(|| self.terms.cons(Word::int(number as i32), clause.0).ok()).flatten();
            let suspects = suspect.and_then(|suspect| self.terms.cons(suspect, suspects).ok());
            self.terms.heap.set_field(memos, SUSPECTS, suspects.unwrap_or(Word::NULL));
        }
    }

    /// A minimal list of facts that contradict each other, among those that the defeasible rules reach.
    pub(super) fn contradiction(&mut self, host: &mut dyn Host<S>) -> Result<Word> {
        let memos = self.memos()?;
        let suspects = self.terms.heap.field(memos, SUSPECTS);
        let mut conflict = suspects;
        if !suspects.is_null() && (suspects != Word::NIL || self.is_inquiring) {
            let found = self.inquire_into(Scope::Conflict, None, |agent, hearing| {
                let mut rest = suspects;
                while let Some([number, fact]) =
                    agent.terms.next_item(&mut rest).and_then(|it| agent.terms.heap.cell(it))
                {
                    let fact: Clause = agent[Ref::new(fact)];
                    if !fact.is(Clause::REMOVED) {
                        agent.spell(hearing, number.as_int().unwrap_or(0) as u32, fact.body)?;
                        agent.reason(hearing, |reasoner| reasoner.suspect())?;
                    }
                }
                agent.conflict(host, hearing)
            });
            // The whole check may need less, where much is new.
            conflict = if matches!(found, Err(Fault::Limit(_))) { Word::NULL } else { found? };
        } // What a suspect takes part in may be a conflict that no defeasible rule reaches.
        if conflict != Word::NIL {
            let found = self.inquire_into(Scope::Conflict, None, |agent, hearing| {
                agent.reason(hearing, |reasoner| reasoner.suspect_all())?;
                agent.conflict(host, hearing)
            });
            if matches!(found, Err(Fault::Limit(Limit::Work | Limit::Stack))) && self.may_check_in_part() {
                self.terms.heap.note_read(detail::MEMOS);
            }
            conflict = found?;
        }
        let is_steady = !suspects.is_null() || (self.binding(Binding::IsBound) == 1 && self.rests_on_facts_alone());
        self.terms.heap.set_field(
            memos,
            SUSPECTS,
            if conflict == Word::NIL && is_steady { conflict } else { Word::NULL },
        );
        self.terms.heap.set_field(memos, SUSPECT_COUNT, Word::NULL);
        Ok(conflict)
    }

    /// The cores of the warranted instances of a goal, and perhaps of others like it, in term order.
    pub(super) fn warranted(&mut self, host: &mut dyn Host<S>, goal: Subject) -> Result<Word> {
        let goal = self.generalized(goal)?;
        let memo = self.in_theory(goal.predicate).map_or(Ok(Word::NULL), |it| self.memo(it, goal.parts.core))?;
        if !memo.is_null() {
            if self.is_current(memo) {
                let fields = self.terms.heap.fields(memo);
                return self.handed_out(fields[ANSWERS], !fields[IS_DEEP].is_null());
            }
            let now = self.terms.heap.field(self.roots.beliefs.memos, CLOCK);
            let fields = self.terms.heap.fields_mut(memo);
            (fields[ANSWERS], fields[TIME]) = (Word::NULL, now);
            fields[USES..].fill(Word::NULL);
        }
        let mut is_deep = false;
        let answers = self.inquire_into(Scope::Warrant, Some(goal), |agent, hearing| {
            hearing.memo = memo;
            let answers = agent.warrant_goal(host, hearing)?;
            is_deep = agent.terms.items(answers).any(|answer| agent.terms.has_compound_argument(answer));
            if !memo.is_null() && !hearing.is_volatile {
                let fields = agent.terms.heap.fields_mut(memo);
                (fields[ANSWERS], fields[IS_DEEP]) = (answers, if is_deep { Word::NIL } else { Word::NULL });
            }
            Ok(answers)
        })?;
        self.handed_out(answers, is_deep)
    }

    /// Two answers that shared their words would compare faster and take less room, which limits could show.
    fn handed_out(&mut self, answers: Word, is_deep: bool) -> Result<Word> {
        if is_deep { self.terms.filter_map(answers, |terms, answer| terms.copy(answer).map(Some)) } else { Ok(answers) }
    }

    fn is_current(&self, memo: Word) -> bool {
        let (memos, time) = (self.roots.beliefs.memos, self.count_at(memo, TIME));
        let is_used = |&pair: &usize| self.count_at(memo, USES + pair / BITS as usize) >> (pair as u32 % BITS) & 1 == 1;
        let has_changed = |pair| self.count_at(memos, CHANGES + pair) > time;
        !self.terms.heap.field(memo, ANSWERS).is_null()
            && (self.count_at(memos, CLOCK) == time || !(0..self.pairs()).filter(is_used).any(has_changed))
    }

    /// Notes that a memo, unless it is null, rests on a predicate of the theory.
    pub(super) fn note_use(&mut self, memo: Word, number: u32) {
        if !memo.is_null() {
            let field = USES + (number / 2 / BITS) as usize;
            let bits = self.count_at(memo, field) | 1 << (number / 2 % BITS);
            self.terms.heap.set_field(memo, field, Word::int(bits));
        }
    }

    /// The memo of a generalized goal, which is made if there is none. A goal that could change has null.
    fn memo(&mut self, number: u32, goal: Word) -> Result<Word> {
        let (memos, number) = (self.memos()?, Word::int(number as i32));
        let Some(hash) = self.terms.hash(goal)? else { return Ok(Word::NULL) };
        let mut buckets = self.terms.heap.field(memos, BUCKETS);
        let length = if buckets.is_null() { 0 } else { self.terms.heap.length(buckets) };
        // A full table makes way for a larger, empty one.
        if self.count_at(memos, MEMO_COUNT) as usize >= 4 * length {
            buckets = self.terms.heap.blank(Kind::Table, 0, (4 * length).clamp(4, MOST_BUCKETS))?;
            self.terms.heap.set_field(memos, BUCKETS, buckets);
            self.terms.heap.set_field(memos, MEMO_COUNT, Word::NULL);
        }
        let bucket = mix(hash, number.0) as usize % self.terms.heap.length(buckets);
        let first = self.terms.heap.field(buckets, bucket);
        let mut memo = first;
        while !memo.is_null() {
            if self.terms.heap.field(memo, NUMBER) == number
                && self.terms.equal(self.terms.heap.field(memo, GOAL), goal)?
            {
                return Ok(memo);
            }
            memo = self.terms.heap.field(memo, NEXT);
        }
        memo = self.terms.heap.blank(Kind::Table, 0, USES + self.pairs().div_ceil(BITS as usize))?;
        let fields = self.terms.heap.fields_mut(memo);
        (fields[NUMBER], fields[GOAL], fields[NEXT]) = (number, goal, first);
        self.terms.heap.set_field(buckets, bucket, memo);
        self.count_up(memos, MEMO_COUNT);
        Ok(memo)
    }
}
