//! What a host needs that explores every run: to follow an agent, to put it in a state, and to keep it small.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use crate::agent::{Agent, Phase};
use crate::beliefs::Clause;
use crate::fault::Result;
use crate::host::ActionId;
use crate::image::{Limit, OTHER_PREDICATE, Program, Section, Trigger, Word, feature, option};
use crate::intentions::{Intention, Station};
use crate::queries::{Alternative, Choice};
use crate::storage::{Buffer, Ref, Storage};
use crate::terms::{Number, Parts};

/// The most that an agent has needed of each store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// Slots, for each of the [`CAPACITIES`](crate::image::Limit::CAPACITIES).
    pub slots: [u32; 3],
    /// Words of heap that were live at a safe point.
    pub live: u32,
    /// Words of heap that were taken between two safe points.
    pub burst: u32,
    /// Words of the work stack.
    pub stack: u32,
    /// Bytes of text.
    pub text: u32,
}

impl Needs {
    /// The greater of each.
    #[must_use]
    pub fn max(self, other: Needs) -> Needs {
        Needs {
            slots: core::array::from_fn(|kind| self.slots[kind].max(other.slots[kind])),
            live: self.live.max(other.live),
            burst: self.burst.max(other.burst),
            stack: self.stack.max(other.stack),
            text: self.text.max(other.text),
        }
    }

    /// A heap that is never full. The collector holds half of the free words back, and wants an eighth of the live.
    pub fn heap_words(self) -> u32 {
        self.live + (2 * self.burst).max(self.live / 8) + 2
    }

    /// A work stack that is never full, and has room for the collector's marks.
    pub fn stack_words(self) -> u32 {
        self.stack.max(Needs::stack_for(self.heap_words()))
    }

    /// The work stack that the collector needs for a heap of so many words.
    pub fn stack_for(heap_words: u32) -> u32 {
        heap_words / 16 + 8
    }
}

impl<S: Storage> Agent<S> {
    /// From now on, tells its host what it reads and changes, and where.
    pub fn trace(&mut self) {
        self.features |= feature::TRACED;
    }

    /// From now on, collects at every safe point and counts its slots, for [`Agent::take_needs`].
    pub fn measure(&mut self) {
        self.features |= feature::MEASURED | if self.uses(feature::IS_WORLD) { 0 } else { feature::BOUNDED };
        self.terms.heap.demand_collection();
    }

    pub(crate) fn measure_heap(&mut self, taken: usize) {
        if self.uses(feature::MEASURED) {
            let [live, burst] = &mut self.heap_peaks;
            (*live, *burst) = ((*live).max(self.terms.heap.top as u32), (*burst).max(taken as u32));
            self.terms.heap.demand_collection();
        }
    }

    /// What it has needed since [`Agent::compact`].
    pub fn take_needs(&mut self) -> Result<Needs> {
        self.collect_unseen()?;
        let (slots, [live, burst]) = (self.slots.peaks.map(u32::from), self.heap_peaks);
        Ok(Needs { slots, live, burst, stack: self.terms.stack.len() as u32, text: self.terms.text.len() as u32 })
    }

    /// Gives up all spare room, and gives the bytes that it still takes.
    pub fn compact(&mut self) -> Result<usize> {
        self.roots.beliefs.memos = Word::NULL;
        self.collect_unseen()?;
        (self.slots, self.heap_peaks) = (Default::default(), [0; 2]);
        self.terms.heap.words.resize(self.terms.heap.top);
        self.terms.stack.resize(0);
        self.terms.text.resize(0);
        Ok(size_of::<Self>() + 4 * self.terms.heap.top)
    }

    /// Has the next collection come late. Each copy of a world is used for one move, and need seldom collect at all.
    pub fn put_off_collection(&mut self) {
        self.terms.heap.put_off_collection();
    }

    /// A copy to look at, and not to run. Where fuel has run out in mid-search, it lacks what may yet be taken back:
    /// the bindings of a context or a condition, and the effects of an action.
    pub fn committed(&self) -> Result<Self>
    where
        Self: Clone,
    {
        let (mut copy, search) = (self.clone(), self.roots.search);
        if self.phase == Phase::Select || search.watcher.is_some() {
            copy.terms.undo(search.base.max(Word::object(1)));
        } else if self.phase == Phase::Step {
            let above_floor = |choice: Ref<Choice>| Some(choice).filter(|&it| it.is_some() && it != search.floor);
            let choices = core::iter::successors(above_floor(search.choice), |&it| above_floor(self[it].previous));
            choices.last().into_iter().for_each(|oldest| copy.terms.undo(oldest.0));
        }
        copy.roll_back().map(|()| copy)
    }

    /// A copy to look at when a plan has just been chosen. The selection is over in it, so its bindings stand.
    #[must_use]
    pub fn having_chosen(&self) -> Self
    where
        Self: Clone,
    {
        let mut copy = self.clone();
        copy.phase = Phase::Act;
        copy
    }

    /// Whether its last turn used no more than half of its fuel.
    pub fn has_fuel_to_spare(&self) -> bool {
        self.fuel_left() >= self.terms.image().section(Section::Fuel).div_ceil(2)
    }

    /// Whether it has a plan for the coming or going of some belief.
    pub fn has_belief_plans(&mut self) -> Result<bool> {
        let library = self.library()?;
        let mut routines = self.terms.items(library).map(|entry| self.terms.heap.field(entry, 0));
        Ok(routines.any(|routine| self.trigger_of(routine).is_belief()))
    }

    /// Whether a wait will tell how long it has taken, so that the agent can see time pass without a deadline.
    pub fn is_timing(&mut self) -> Result<bool> {
        let intentions = self.intentions()?;
        let mut monitors = self.terms.items(intentions).map(|intention| self[Ref::<Intention>::new(intention)].monitor);
        Ok(monitors.any(|monitor| monitor.is_some() && self.tells_elapsed(&self[monitor])))
    }

    /// Whether it waits for an action of the environment.
    pub fn is_acting(&self) -> bool {
        !self.roots.agenda.actions.is_empty()
    }

    /// Whether, while it has been traced, its intentions could affect each other through nothing but beliefs.
    ///
    /// They share fuel too. One turn may have a stretch of each that acts, and all the turns that led to their first actions.
    pub fn has_separate_intentions(&self) -> bool {
        const MOST_ACTIONS: u32 = 8;
        let shared = feature::GOAL_INSPECTION | feature::META_EVENTS | feature::SCOPES | feature::BOUNDED;
        let (image, actions) = (self.terms.image(), self.roots.agenda.actions.iter(&self.terms.heap));
        self.atomic_count == 0
            && !self.uses(feature::INTERFERED | shared)
            && actions.count() <= MOST_ACTIONS as usize
            && self.fuel_used() <= image.section(Section::Fuel) / (4 * MOST_ACTIONS)
            && image.limit(Limit::Memory) >= Limit::Memory.default_value()
    }

    /// Whether its next turn starts a cycle, and does the same however long it has been idle.
    pub fn is_between_cycles(&self) -> bool {
        let agenda = &self.roots.agenda;
        self.phase == Phase::Sense
            && agenda.percepts.is_empty()
            && agenda.deferred.is_empty()
            && self.roots.library.is_null()
            && !self.uses(feature::SLEEP_EVENTS | feature::SCOPES)
            && self.program_word(Program::Options) >> option::PATIENCE_SHIFT == 0
    }

    /// Whether an intention waits for a belief or an event.
    pub fn is_watching(&mut self) -> Result<bool> {
        let mut relations = self.all_relations()?;
        let mut relations = core::iter::from_fn(|| self.next_relation(&mut relations));
        Ok(!self.roots.agenda.watching_all.is_empty() || relations.any(|relation| !self[relation].watches.is_empty()))
    }

    /// Whether anything but a belief would change, were this percept to appear or vanish.
    pub fn heeds(&mut self, percept: Word) -> Result<bool> {
        let subject = self.subject(OTHER_PREDICATE, percept)?;
        let relation = self.relation(subject);
        Ok(!self.is_between_cycles()
            || self.has_option(option::KEYED_BELIEFS | option::REVISES)
            || !self.roots.agenda.watching_all.is_empty()
            || (relation.is_some() && !self[relation].watches.is_empty())
            || self.has_plans(Trigger::Added, subject, Ref::NONE)?
            || self.has_plans(Trigger::Removed, subject, Ref::NONE)?)
    }

    /// Whether the relation of a literal has just those of these beliefs that belong in it, and in this order.
    pub fn has_only(&mut self, literal: Word, mut beliefs: Word) -> Result<bool> {
        let wanted = self.subject(OTHER_PREDICATE, literal)?;
        let relation = self.relation(wanted);
        let mut clause = if relation.is_some() { self[relation].clauses.first() } else { Ref::NONE };
        while let Some(belief) = self.terms.next_item(&mut beliefs) {
            let subject = self.subject(OTHER_PREDICATE, belief)?;
            if self.relation(subject) != relation {
                continue;
            }
            if clause.is_none() || self[clause].is(Clause::RULE) {
                return Ok(false);
            }
            let fact = self.fact_literal(relation, clause)?;
            if !self.terms.equal(fact, belief)? {
                return Ok(false);
            }
            clause = self.terms.heap.next(clause);
        }
        Ok(clause.is_none())
    }

    /// Removes each of these percepts if perceiving it again would restore the agent exactly, and says of each whether
    /// it did.
    pub fn forget_percepts(&mut self, percepts: &[Word]) -> Result<Vec<bool>> {
        let mut forgotten = alloc::vec![false; percepts.len()];
        if percepts.is_empty() || self.is_searching_clauses()? {
            return Ok(forgotten);
        }
        let (mut studied, mut restorable) = (BTreeSet::new(), BTreeSet::new());
        for (&percept, is_forgotten) in percepts.iter().zip(&mut forgotten) {
            let subject = self.subject(OTHER_PREDICATE, percept)?;
            let (clause, relation) = (self.find_fact(subject)?, self.relation(subject));
            if clause.is_none() || self.heeds(percept)? {
                continue;
            }
            // With annotations, even within an argument, one percept can add to the belief of another or take it away.
            let is_flat = |other: Ref<Clause>| self.terms.is_flat(self[other].body);
            if studied.insert(relation.0) && self[relation].clauses.iter(&self.terms.heap).all(is_flat) {
                restorable.extend(self.sorted_percepts(relation)?.into_iter().map(|clause| clause.0));
            }
            *is_forgotten = subject.parts.annotations == Word::NIL
                && self.terms.items(self[clause].annotations).count() == 1
                && restorable.contains(&clause.0);
            if *is_forgotten {
                self.remove_clause(relation, clause)?;
            }
        }
        Ok(forgotten)
    }

    /// Whether a loop has a place among some clauses.
    fn is_searching_clauses(&mut self) -> Result<bool> {
        let intentions = self.intentions()?;
        let present = |choice: Ref<Choice>| Some(choice).filter(Ref::is_some);
        let choices = |intention| {
            let last = present(self[Ref::<Intention>::new(intention)].choice);
            core::iter::successors(last, |&choice| present(self[choice].previous))
        };
        let mut choices = self.terms.items(intentions).flat_map(choices);
        Ok(choices.any(|choice| self[choice].alternative == Alternative::Clauses as u32))
    }

    /// The fact that differs from this literal in its annotations at most.
    pub fn fact_like(&mut self, literal: Word) -> Result<Option<Word>> {
        let subject = self.subject(OTHER_PREDICATE, literal)?;
        let clause = self.find_fact(subject)?;
        if clause.is_none() {
            return Ok(None);
        }
        self.terms.assemble(Parts { annotations: self[clause].annotations, ..subject.parts }).map(Some)
    }

    /// A fact that has a free variable, a set, a map or a queue in it.
    pub fn irregular_fact(&mut self) -> Result<Option<Word>> {
        let mut found = None;
        self.for_each_clause(|agent, relation, clause| {
            if found.is_none() && !agent[clause].is(Clause::RULE) {
                let fact = agent.fact_literal(relation, clause)?;
                found = (agent[clause].is(Clause::OPEN) || agent.terms.holds_collection(fact)?).then_some(fact);
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// Adds or removes a ground fact, and raises no event.
    pub fn set_fact(&mut self, fact: Word, present: bool) -> Result<()> {
        let subject = self.subject(OTHER_PREDICATE, fact)?;
        if present {
            return self.add_fact(subject, false).map(drop);
        }
        let clause = self.find_fact(subject)?;
        if clause.is_some() {
            self.remove_clause(self.relation(subject), clause)?;
        }
        Ok(())
    }

    /// Lines up the intentions that wait for actions by the actions' numbers, and says whether there are several.
    pub fn line_up_actions(&mut self) -> bool {
        let mut monitor = self.roots.agenda.actions.first();
        if monitor.is_none() || self.terms.heap.next(monitor).is_none() {
            return false;
        }
        while monitor.is_some() {
            let intention = self[monitor].intention;
            if self[intention].is_at(Station::Parked) {
                self.lift(intention);
                self.put(intention, Station::Parked);
            }
            monitor = self.terms.heap.next(monitor);
        }
        true
    }

    /// Has the duration of one of a world's actions end now, and says whether it has such an action under way.
    pub fn hasten(&mut self, actor: Word, id: ActionId, now: u64) -> bool {
        let is_it = |&monitor: &Ref<_>| {
            let monitor: &crate::intentions::Monitor = &self[monitor];
            let attempt = self.attempt_of(self[self[monitor.intention].top].annotations);
            attempt.is_some_and(|(own, number)| self.terms.same_atom(own, actor) && number == id)
        };
        let Some(monitor) = self.roots.agenda.timers.iter(&self.terms.heap).find(is_it) else { return false };
        self.cancel(monitor);
        self.start_timer(monitor, now, Number::from(0i64));
        true
    }

    /// How long each of its queues is, and how deep its deepest intention: events, messages, intentions and goals.
    pub fn census(&mut self) -> Result<[usize; 4]> {
        let (intentions, agenda, heap) = (self.intentions()?, self.roots.agenda, &self.terms.heap);
        let events = [agenda.events, agenda.urgent_events, agenda.deferred].map(|queue| queue.iter(heap).count());
        let tops = self.terms.items(intentions).map(|intention| self[Ref::<Intention>::new(intention)].top);
        let depth = tops.filter(Ref::is_some).map(|top| self[top].depth as usize + 1).max().unwrap_or(0);
        Ok([events.iter().sum(), agenda.mail.iter(heap).count(), self.terms.items(intentions).count(), depth])
    }
}
