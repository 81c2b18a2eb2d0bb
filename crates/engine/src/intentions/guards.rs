//! `preserve` and `maintain`. The block is the one branch of an intention whose monitor watches the formula.
//!
//! A repair is a second branch, while which the block is frozen: all its intentions are parked, each remembering where
//! it was, and none of its monitors acts.

use super::{Awaited, Cause, Frame, Intention, Monitor, Station, Watch};
use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Action, Name, Op, Word};
use crate::queries::Flow;
use crate::storage::{Ref, Storage};
use crate::target::{REACH, part, reaches};
use crate::terms::Style;

impl<S: Storage> Agent<S> {
    #[inline(never)]
    pub(crate) fn start_guard(&mut self) -> Result<Flow> {
        let (intention, start) = (self.roots.agenda.current, self.pc - 1);
        let (formula, block, repair) = (self.build()?, self.fetch(), self.fetch());
        if !self.terms.is_literal(formula) {
            return Err(if formula.is_variable() { Fault::Unbound } else { Fault::NotALiteral });
        }
        let duration = if repair == 0 { 0 } else { start + repair };
        let monitor = self.add(Monitor { intention, duration, ..Monitor::new(Awaited::Guard, formula, Word::NULL) })?;
        (self[intention].monitor, self[intention].joined) = (monitor, Word::NULL);
        self.mark_dirty(monitor)?;
        let slots = self.slots_of(self.roots.search.environment)?;
        self.start_branch(Ref::NONE, start + block, slots, 0)?;
        Ok(self.wait_for_branches(0))
    }

    /// The place in the line of formulas after which a guard goes: guards come first, the outermost first of all.
    pub(super) fn last_outer_guard(&self, guard: Ref<Monitor>) -> Ref<Watch> {
        let depth = |monitor: Ref<Monitor>| self[self[self[monitor].intention].top].depth;
        let is_outer = |&watch: &Ref<Watch>| {
            let other = self[watch].monitor;
            self[other].awaited() == Awaited::Guard && depth(other) < depth(guard)
        };
        self.roots.agenda.dirty.iter(&self.terms.heap).take_while(is_outer).last().unwrap_or(Ref::NONE)
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn may_poll_guards() -> bool {
        REACH.has_op(Op::Guard) && reaches(part::REFLECTION | part::COLLECTIONS)
    }

    /// Notes that the formula under test calls an action. No event tells of a change to goals, plans or collections,
    /// so a guard that reads one is tested after every step, and a wait at every event.
    #[cold]
    pub(crate) fn note_guarded_call(&mut self, action: Action, call: Word) -> Result<()> {
        use crate::image::resource::{AGENTS, COLLECTIONS, GOALS, PLANS, PROPERTIES};
        let watcher = self.roots.search.watcher;
        let is_collection = |&argument: &Word| self.terms.flavor(self.terms.follow(argument)).is_some();
        let is_silent = action.effects().reads(AGENTS | COLLECTIONS | GOALS | PLANS | PROPERTIES)
            || (reaches(part::COLLECTIONS) && self.terms.arguments(call).iter().any(is_collection));
        if !is_silent {
            return Ok(());
        }
        if self[watcher].awaited() == Awaited::Guard {
            self[watcher].flags |= Monitor::POLLED;
        }
        self.depend_on(None)
    }

    /// Puts those guards in line to be tested.
    #[cold]
    pub(crate) fn poll_guards(&mut self) -> Result<()> {
        let is_polled = |agent: &Self| {
            let mut monitors =
                agent.roots.agenda.watching_all.iter(&agent.terms.heap).map(|watch| agent[watch].monitor);
            monitors.find(|&monitor| agent[monitor].is(Monitor::POLLED))
        };
        while let Some(monitor) = is_polled(self) {
            self.mark_dirty(monitor)?;
        }
        Ok(())
    }

    /// Acts on a test of the formula of the current intention's guard.
    pub(super) fn conclude_guard(&mut self, host: &mut dyn Host<S>, monitor: Ref<Monitor>, holds: bool) -> Result<()> {
        let (record, block) = (self[monitor], self[self.roots.agenda.current].first_branch);
        if holds {
            self[monitor].flags &= !Monitor::HOLDING;
            return if REACH.has_op(Op::Repaired) && record.is(Monitor::HOLDING) {
                self.for_each_in_tree(block, Self::thaw)
            } else {
                Ok(())
            };
        }
        if !REACH.has_op(Op::Repaired) || record.duration == 0 {
            let message = self.terms.message(|terms| {
                terms.write_term(record.subject, Style::Source)?;
                terms.write(" does not hold")
            });

            self.interrupt(host, record.intention);
            return self.fail_step(host, Cause::Given(Name::ConditionLost, message, Word::NIL));
        }
        self.cancel(monitor);
        self[monitor].flags |= Monitor::HOLDING;
        let mut is_atomic = false;
        self.for_each_in_tree(block, |agent, intention| {
            is_atomic |= agent[intention].is(Intention::ATOMIC);
            let wait = agent[intention].monitor;
            // A frozen wait may outlast its deadline.
            if reaches(part::SHORTCUTS) && wait.is_some() && agent.tells_elapsed(&agent[wait]) {
                host.timing(false);
            }
            if record.is(Monitor::HOLDING) { Ok(()) } else { agent.freeze(intention) }
        })?;
        let slots = self.slots_of(self.roots.search.environment)?;
        let repair = self.start_branch(block, record.duration, slots, 0)?;
        if is_atomic {
            // Else the frozen block would keep its own repair from running.
            let top = self[repair].top;
            self[top].flags |= Frame::ATOMIC;
            self.set_top(repair, top);
            self.lift(repair);
            self.make_ready(repair);
        }
        Ok(())
    }

    /// Ends the current branch, a repair. The block thaws if the formula then holds.
    #[inline(never)]
    pub(crate) fn end_repair(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let repair = self.roots.agenda.current;
        self.mark_dirty(self[self[repair].parent].monitor)?;
        self.discard(host, repair);
        Ok(Flow::StepDone)
    }

    /// Calls `visit` on a branch and on all below it.
    fn for_each_in_tree(
        &mut self,
        root: Ref<Intention>,
        mut visit: impl FnMut(&mut Self, Ref<Intention>) -> Result<()>,
    ) -> Result<()> {
        let mut at = root;
        loop {
            visit(self, at)?;
            if self[at].first_branch.is_some() {
                at = self[at].first_branch;
                continue;
            }
            while at != root && self[at].next_branch.is_none() {
                at = self[at].parent;
            }
            if at == root {
                return Ok(());
            }
            at = self[at].next_branch;
        }
    }

    fn freeze(&mut self, intention: Ref<Intention>) -> Result<()> {
        let record = self[intention];
        if !record.is_frozen() {
            if record.is_at(Station::Queued) {
                self.withdraw(record.event);
                self[intention].event = record.event;
            }
            self[intention].thaw_to(Station::from_number(record.station).unwrap_or(Station::Parked));
            self.lift(intention);
            self.put(intention, Station::Parked);
            self.announce_all(intention, Name::Suspended, Some(Name::ConditionLost.word()))?;
        }
        self[intention].flags += Intention::FROST;
        Ok(())
    }

    fn thaw(&mut self, intention: Ref<Intention>) -> Result<()> {
        let station = self[intention].station_when_thawed();
        self[intention].flags -= Intention::FROST;
        let record = self[intention];
        if record.is_frozen() {
            return Ok(());
        }
        self[intention].flags &= (1 << Intention::THAW_SHIFT) - 1;
        self.lift(intention);
        match station {
            Station::Urgent | Station::Ready => self.make_ready(intention),
            Station::Queued => self.enqueue(record.event),
            station => self.put(intention, station),
        }
        self.catch_up(record.monitor)?;
        let mut next = Some(record.top);
        while let Some(frame) = next {
            let mut monitor = self[frame].monitors;
            while monitor.is_some() {
                self.catch_up(monitor)?;
                monitor = self[monitor].sibling;
            }
            next = self.frame_below(frame, super::Scan::Own);
        }
        self.announce_all(intention, Name::Resumed, Some(Name::Achieved.word()))
    }

    /// Lets a monitor, if there is one, do what it has put off.
    fn catch_up(&mut self, monitor: Ref<Monitor>) -> Result<()> {
        let Some(record) = monitor.is_some().then(|| self[monitor]) else { return Ok(()) };
        self[monitor].flags &= !(Monitor::STALE | Monitor::OVERDUE);
        if record.is(Monitor::OVERDUE) {
            self[monitor].flags |= Monitor::TIMED;
            self.roots.agenda.timers.insert(&mut self.terms.heap, Ref::NONE, monitor);
            self.has_due_timer = true;
        }
        let is_formula = matches!(record.awaited(), Awaited::Formula) && record.is(Monitor::OVERDUE);
        if record.is(Monitor::STALE) || is_formula { self.mark_dirty(monitor) } else { Ok(()) }
    }
}
