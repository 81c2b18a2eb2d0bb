//! Watches: which monitors an event concerns.
//!
//! A formula depends on exactly the relations that its last test consulted, and is tested again only when one of them
//! changes. One that called an action whose result may change is tested on every event.

use super::{Awaited, Monitor};
use crate::agent::{Agent, change_list};
use crate::beliefs::{Relation, Subject};
use crate::fault::Result;
use crate::image::{Action, Trigger};
use crate::storage::{Links, Ref, Storage, linked, record};
use crate::target::{REACH, part, reaches};

record! {
    /// A monitor's place among those that a relation, or every event, concerns.
    Watch {
        ;
        links: Links,
        monitor: Ref<Monitor>,
        relation: Ref<Relation>,
        /// The monitor's next watch.
        sibling: Ref<Watch>,
    }
}

linked!(Watch);

impl<S: Storage> Agent<S> {
    /// Makes a monitor depend on a relation, or on every event.
    pub(crate) fn watch(&mut self, monitor: Ref<Monitor>, relation: Ref<Relation>) -> Result<()> {
        let last =
            if relation.is_some() { self[relation].watches.last() } else { self.roots.agenda.watching_all.last() };
        if last.is_some() && self[last].monitor == monitor {
            return Ok(());
        }
        let watch = self.add(Watch { links: Links::default(), monitor, relation, sibling: self[monitor].watches })?;
        self[monitor].watches = watch;
        if relation.is_some() {
            change_list!(self[relation].watches.push(watch));
        } else {
            self.roots.agenda.watching_all.push(&mut self.terms.heap, watch);
        }
        Ok(())
    }

    /// Notes that the formula under test depends on a predicate, or on anything at all.
    #[inline(always)]
    pub(crate) fn depend_on(&mut self, subject: Option<Subject>) -> Result<()> {
        let watcher = self.roots.search.watcher;
        if !reaches(part::WATCHES) || watcher.is_none() {
            return Ok(());
        }
        let relation = subject.map_or(Ok(Ref::NONE), |subject| self.relation_or_new(subject))?;
        self.watch(watcher, relation)
    }

    pub(super) fn stop_watching(&mut self, monitor: Ref<Monitor>) {
        let mut watch = core::mem::take(&mut self[monitor].watches);
        while watch.is_some() {
            let Watch { relation, sibling, .. } = self[watch];
            if relation.is_some() {
                change_list!(self[relation].watches.unlink(watch));
            } else if self[monitor].is(Monitor::DIRTY) {
                self.roots.agenda.dirty.unlink(&mut self.terms.heap, watch);
            } else {
                self.roots.agenda.watching_all.unlink(&mut self.terms.heap, watch);
            }
            watch = sibling;
        }
        self[monitor].flags &= !Monitor::DIRTY;
    }

    /// Puts a formula in line to be tested. Until then its one watch is its place in that line.
    pub(crate) fn mark_dirty(&mut self, monitor: Ref<Monitor>) -> Result<()> {
        let watch = self.add(Watch { monitor, ..Watch::default() })?;
        self.stop_watching(monitor);
        self[monitor].watches = watch;
        self[monitor].flags |= Monitor::DIRTY;
        let previous = if self[monitor].awaited() == Awaited::Guard {
            self.last_outer_guard(monitor)
        } else {
            self.roots.agenda.dirty.last()
        };
        self.roots.agenda.dirty.insert(&mut self.terms.heap, previous, watch);
        Ok(())
    }

    /// Shows an event to the monitors that it concerns.
    #[inline(always)]
    pub(crate) fn notify(&mut self, trigger: Trigger, subject: Subject) -> Result<()> {
        let relation = self.relation(subject);
        if relation.is_some() && !self[relation].watches.is_empty() {
            self.notify_each(self[relation].watches.first(), trigger, subject)?;
        }
        if !self.roots.agenda.watching_all.is_empty() {
            self.notify_each(self.roots.agenda.watching_all.first(), trigger, subject)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn notify_each(&mut self, mut watch: Ref<Watch>, trigger: Trigger, subject: Subject) -> Result<()> {
        let literal = self.terms.assemble(subject.parts)?;
        let mut is_ground = None;
        while watch.is_some() {
            let Watch { monitor, links, .. } = self[watch];
            watch = Ref::new(links.next);
            let record = self[monitor];
            if REACH.has_trigger(Trigger::Action) && record.awaited() == Awaited::Change {
                // Each try of a waiting action announces states of its goal, which must not wake it again.
                if !matches!(trigger, Trigger::GoalState | Trigger::TestState) {
                    self.wake(monitor);
                }
            } else if !REACH.has_action(Action::Wait) || record.awaited() != Awaited::Event {
                if monitor != self.roots.search.watcher && !record.is(Monitor::DIRTY) {
                    self.mark_dirty(monitor)?;
                }
            } else if let Some((_, pattern)) = self
                .terms
                .trigger_parts(record.subject)
                .filter(|parts| parts.0 == trigger && !self[record.intention].is_frozen())
            {
                if is_ground.is_none() {
                    is_ground = Some(self.terms.is_ground(literal)?);
                }
                let own = if is_ground == Some(true) { literal } else { self.terms.copy(literal)? };
                if self.within(record.intention, |agent| agent.terms.attempt(|terms| terms.unify(pattern, own)))? {
                    self.wake(monitor);
                }
            }
        }
        Ok(())
    }
}
