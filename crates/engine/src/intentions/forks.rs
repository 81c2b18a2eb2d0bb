//! Parallel branches, and taking an intention out of whatever it is doing.

use super::{Frame, HeapFrame, Intention, Monitor, Station};
use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::{ActionId, Host};
use crate::image::{Trigger, Word};
use crate::queries::{Environment, Flow};
use crate::storage::{Kind, Record, Ref, Storage, move_words};
use crate::target::{part, reaches};

impl<S: Storage> Agent<S> {
    /// Starts the branches that the code lists, each with its own copy of the plan's variables.
    #[inline(never)]
    pub(crate) fn fork(&mut self, count: u32) -> Result<Flow> {
        let (parent, start) = (self.roots.agenda.current, self.pc - 1);
        let is_race = self.fetch() == 1;
        let slots = self.slots_of(self.roots.search.environment)?;
        let mut last = Ref::NONE;
        for _ in 0..count {
            let pc = start + self.fetch();
            last = self.start_branch(last, pc, slots, 0)?;
        }
        self[parent].joined = Word::NULL;
        Ok(self.wait_for_branches(if is_race { Intention::RACING } else { 0 }))
    }

    /// Parks the current intention in its step, whose branches are of this kind.
    pub(super) fn wait_for_branches(&mut self, kind: u32) -> Flow {
        let (parent, top) = (self.roots.agenda.current, self.top());
        self[top].pc = self.pc;
        self[parent].flags =
            self[parent].flags & !(Intention::RACING | Intention::GRAPH | Intention::INCOMPLETE) | kind;
        self.put(parent, Station::Parked);
        Flow::StepDone
    }

    /// Gives the current intention a branch, with a copy of some slots, after another branch or first.
    pub(super) fn start_branch(
        &mut self,
        previous: Ref<Intention>,
        pc: u32,
        slots: Word,
        number: u32,
    ) -> Result<Ref<Intention>> {
        self.trace_interference();
        let (parent, top) = (self.roots.agenda.current, self.top());
        let copy = self.terms.copy(slots)?;
        let environment = Ref::new(self.terms.heap.duplicate(self[top].environment.0)?);
        let (from, length) = (copy.address() + 1, self.terms.heap.length(copy));
        move_words(&mut self.terms.heap.words, from..from + length, environment.0.address() + 1 + Environment::LENGTH);
        let flags = Trigger::Inline as u32 | Frame::BRANCH | self[top].flags & Frame::ATOMIC;
        let (outer, depth) = (self.scope_of(top), self[top].depth + 1);
        self.claim_frame(depth)?;
        let more = HeapFrame { environment, outer, monitors: Ref::NONE, passed: Ref::NONE, ..*self[top] }.into();
        let frame = self.add(Frame { pc, flags, predicate: number, depth, below: top, caller: top, more })?;
        let branch = self.new_intention()?;
        let link = if previous.is_none() { &mut self[parent].first_branch } else { &mut self[previous].next_branch };
        let next = core::mem::replace(link, branch);
        let flags = self[parent].flags & Intention::SUSPENDED;
        (self[branch].parent, self[branch].next_branch, self[branch].flags) = (parent, next, flags);
        self.set_top(branch, frame);
        self.make_ready(branch);
        Ok(branch)
    }

    pub(super) fn slots_of(&mut self, environment: Ref<Environment>) -> Result<Word> {
        let count = self.terms.heap.length(environment.0) - Environment::LENGTH;
        let table = self.terms.heap.blank(Kind::Table, 0, count)?;
        let from = environment.0.address() + 1 + Environment::LENGTH;
        move_words(&mut self.terms.heap.words, from..from + count, table.address() + 1);
        Ok(table)
    }

    /// Ends the current branch. The parent goes on with the bindings of all that finished; where they differ, the last.
    #[inline(never)]
    pub(crate) fn join(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let branch = self.roots.agenda.current;
        let parent = self[branch].parent;
        let slots = self.slots_of(self[self.top()].environment)?;
        self[parent].joined = self.terms.cons(slots, self[parent].joined)?;
        let is_last = self[parent].first_branch == branch && self[branch].next_branch.is_none();
        if !is_last && !self[parent].is(Intention::RACING) {
            self.discard(host, branch);
            return Ok(Flow::StepDone);
        }
        if self[parent].is(Intention::INCOMPLETE) {
            return self.drop_branch(host, parent).map(|()| Flow::StepDone);
        }
        self.within(parent, |agent| {
            let mut joined = core::mem::take(&mut agent[parent].joined);
            while let Some(slots) = agent.terms.next_item(&mut joined) {
                agent.adopt_bindings(slots)?;
            }
            agent.interrupt(host, parent);
            agent.end_step(agent.step_after(agent.top()))
        })
    }

    pub(super) fn adopt_bindings(&mut self, slots: Word) -> Result<()> {
        (0..self.terms.heap.length(slots)).try_for_each(|slot| {
            match (self.slot(slot as u32), self.terms.heap.field(slots, slot)) {
                (_, Word::NULL) => Ok(()),
                (Word::NULL, value) => self.fill_slot(slot as u32, value),
                (own, value) => self.terms.attempt(|terms| terms.unify(own, value)).map(drop),
            }
        })
    }

    /// Takes an intention out of its station, its wait and the event queue, and discards its branches.
    pub(crate) fn interrupt(&mut self, host: &mut dyn Host<S>, intention: Ref<Intention>) {
        // Forks nest without bound, so the tree is taken apart from its leaves, without recursion.
        let mut at = intention;
        loop {
            while reaches(part::BRANCHES) && self[at].first_branch.is_some() {
                at = self[at].first_branch;
            }
            self.stop_waiting(host, at);
            if !reaches(part::BRANCHES) || at == intention {
                return;
            }
            let leaf = at;
            at = self[leaf].parent;
            if let Err(Fault::Limit(limit)) = self.announce_dropped(leaf) {
                self.overrun = Some(limit);
            }
            self.bury(leaf);
        }
    }

    fn stop_waiting(&mut self, host: &mut dyn Host<S>, intention: Ref<Intention>) {
        let (event, monitor) = (self[intention].event, self[intention].monitor);
        // Without a heap, only the intention that runs is ever interrupted.
        if !reaches(part::HEAP) {
            return;
        }
        if self[intention].is_at(Station::Queued) {
            self.withdraw(event);
        }
        if monitor.is_some() {
            if self[monitor].is(Monitor::IN_FLIGHT) {
                host.cancel(ActionId(self[monitor].duration));
            }
            self.cancel(monitor);
        }
        self.lift(intention);
        (self[intention].monitor, self[intention].event) = (Ref::NONE, Ref::NONE);
        if self[intention].is_frozen() {
            self[intention].thaw_to(Station::Parked);
        }
        self[intention].flags &= !(Intention::HELD_BACK | Intention::REFUSED);
    }

    /// Ends an intention or a branch, with no word to anyone.
    pub(crate) fn discard(&mut self, host: &mut dyn Host<S>, intention: Ref<Intention>) {
        self.interrupt(host, intention);
        self.bury(intention);
    }

    fn bury(&mut self, intention: Ref<Intention>) {
        self.unwind(intention, Ref::NONE);
        self[intention].station = Station::Gone as u32;
        let (parent, next_branch) = (self[intention].parent, self[intention].next_branch);
        self.terms.heap.release(intention);
        if !reaches(part::BRANCHES) || parent.is_none() {
            return;
        }
        let mut sibling = self[parent].first_branch;
        if sibling == intention {
            self[parent].first_branch = next_branch;
            return;
        }
        while self[sibling].next_branch != intention {
            sibling = self[sibling].next_branch;
        }
        self[sibling].next_branch = next_branch;
    }
}
