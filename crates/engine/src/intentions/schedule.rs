//! Where each intention is, and whose turn comes next.

use super::{Event, Frame, Monitor};
use crate::agent::{Agent, Phase};
use crate::fault::Result;
use crate::image::{Action, Op, Word, feature, option};
use crate::queries::Choice;
use crate::storage::{Links, List, Ref, Storage, WithHeap, linked, record, with_more};
use crate::target::{LAYOUT, REACH, part, reaches};
use crate::terms::{Binding, ListBuilder};

const LAST_SERIAL: u32 = (1 << 30) - 1;

numbered! {
    /// Where an intention is. It is always in exactly one place.
    pub(crate) enum Station {
        /// It goes before all others, as it was in an atomic plan when it got here.
        Urgent,
        Ready,
        /// It becomes ready at the start of the next cycle.
        Woken,
        /// Its action has finished.
        Answered,
        /// It waits for a monitor, its branches, its goal condition, or to be resumed.
        Parked,
        /// It waits for its event to be taken.
        Queued,
        Running,
        Gone,
    }
}

impl Station {
    /// A build without a heap has lists only for `Ready` and `Answered`.
    pub(crate) const LISTS: usize = if LAYOUT.has(part::HEAP) { Station::Queued as usize } else { 2 };

    /// The place of the list of the station with this number.
    #[inline(always)] // Also on a device, where it folds.
    fn list(station: u32) -> usize {
        if reaches(part::HEAP) { station as usize } else { station as usize / 2 }
    }
}

record! {
    Intention {
        serial,
        station,
        flags,;
        links: Links,
        top: Ref<Frame>,
        more: WithHeap<HeapIntention>,
    }
}

with_more!(Intention: HeapIntention);

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct HeapIntention {
    pub(crate) choice: Ref<Choice>,
    pub(crate) trail: Ref<Binding>,
    /// What its step waits for.
    pub(crate) monitor: Ref<Monitor>,
    pub(crate) event: Ref<Event>,
    /// The intention that it is a branch of.
    pub(crate) parent: Ref<Intention>,
    pub(crate) first_branch: Ref<Intention>,
    pub(crate) next_branch: Ref<Intention>,
    /// The slots of each branch that has finished, the latest first; or the marking of its graph.
    pub(crate) joined: Word,
    /// The frame whose sub-plan started it, and with which it ends.
    pub(crate) scope: Ref<Frame>,
}

linked!(Intention);

impl Intention {
    pub(crate) const ATOMIC: u32 = 1;
    pub(crate) const SUSPENDED: u32 = 2;
    /// It would be ready, if it were not suspended.
    pub(crate) const HELD_BACK: u32 = 4;
    /// Its branches race.
    pub(crate) const RACING: u32 = 8;
    /// Its branches are the running transitions of a graph.
    pub(crate) const GRAPH: u32 = 16;
    /// A branch that it waits for has been dropped, so it ends with the others.
    pub(crate) const INCOMPLETE: u32 = 32;
    /// Its action has failed, in a build that keeps no record of actions.
    pub(crate) const REFUSED: u32 = 64;
    /// From this bit on stands the [`Station`] that it goes to when it thaws, in four bits.
    pub(crate) const THAW_SHIFT: u32 = 8;
    /// From this bit on stands how many repairs it waits for.
    pub(crate) const FROST: u32 = 1 << 12;

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is_frozen(&self) -> bool {
        REACH.has_op(Op::Repaired) && self.flags >= Intention::FROST
    }

    /// Where it is, or will go if it is frozen.
    pub(crate) fn station_when_thawed(&self) -> Station {
        let number = if self.is_frozen() { (self.flags >> Intention::THAW_SHIFT) & 15 } else { self.station };
        Station::from_number(number).unwrap_or(Station::Parked)
    }

    pub(super) fn thaw_to(&mut self, station: Station) {
        self.flags = self.flags & !(15 << Intention::THAW_SHIFT) | (station as u32) << Intention::THAW_SHIFT;
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is(&self, flag: u32) -> bool {
        let unless = |is_reached: bool, flags: u32| if is_reached { 0 } else { flags };
        let absent = unless(reaches(part::ATOMIC), Intention::ATOMIC)
            | unless(REACH.has_action(Action::Suspend), Intention::SUSPENDED)
            | unless(REACH.has_op(Op::Graph), Intention::GRAPH);
        self.flags & flag & !absent != 0
    }

    #[inline(always)]
    pub(crate) fn is_at(&self, station: Station) -> bool {
        self.station == station as u32
    }
}

impl<S: Storage> Agent<S> {
    #[inline]
    pub(crate) fn new_intention(&mut self) -> Result<Ref<Intention>> {
        if reaches(part::REFLECTION) {
            // It stays a small integer, so that making a term of it cannot fail in a program that never reads it.
            self.serials.intention = self.serials.intention % LAST_SERIAL + 1;
        }
        self.add(Intention { serial: self.serials.intention, station: Station::Running as u32, ..Intention::default() })
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn station(&self, station: Station) -> List<Intention> {
        let is_reached = match station {
            Station::Urgent => reaches(part::ATOMIC),
            Station::Woken => reaches(part::TIMERS | part::WATCHES | part::MAIL),
            Station::Parked => reaches(part::HEAP),
            _ => true,
        };
        if is_reached { self.roots.agenda.stations[Station::list(station as u32)] } else { List::default() }
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn has_mail(&self) -> bool {
        reaches(part::MAIL) && !self.roots.agenda.mail.is_empty()
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn has_news(&self) -> bool {
        !reaches(part::SHORTCUTS) && self.has_news
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn has_deferred(&self) -> bool {
        REACH.options & option::REQUEUE != 0 && !self.roots.agenda.deferred.is_empty()
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn has_announcements(&self) -> bool {
        REACH.features & feature::META_EVENTS != 0 && !self.roots.agenda.announcements.is_empty()
    }

    /// Puts an intention that is in no list at the back of a station.
    #[inline(always)]
    pub(crate) fn put(&mut self, intention: Ref<Intention>, station: Station) {
        self[intention].station = station as u32;
        self.roots.agenda.stations[Station::list(station as u32)].push(&mut self.terms.heap, intention);
    }

    /// Takes an intention out of its station's list.
    #[inline(always)]
    pub(crate) fn lift(&mut self, intention: Ref<Intention>) {
        let station = core::mem::replace(&mut self[intention].station, Station::Running as u32);
        if let Some(list) = self.roots.agenda.stations.get_mut(Station::list(station)) {
            list.remove(&mut self.terms.heap, intention);
        }
    }

    /// As [`Agent::lift`], of one whose station is known.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn lift_from(&mut self, intention: Ref<Intention>, station: Station) {
        self[intention].station = Station::Running as u32;
        self.roots.agenda.stations[Station::list(station as u32)].remove(&mut self.terms.heap, intention);
    }

    /// Moves a parked intention to a station, now or when it thaws.
    pub(crate) fn move_to(&mut self, intention: Ref<Intention>, station: Station) {
        if self[intention].is_frozen() {
            return self[intention].thaw_to(station);
        }
        self.lift(intention);
        self.put(intention, station);
    }

    /// Puts an intention that is in no list in line for its next step.
    #[inline(always)]
    pub(crate) fn make_ready(&mut self, intention: Ref<Intention>) {
        self.make_ready_as(intention, self[intention].is(Intention::ATOMIC));
    }

    #[inline(always)]
    pub(crate) fn make_ready_as(&mut self, intention: Ref<Intention>, urgent: bool) {
        if self[intention].is_frozen() {
            self[intention].thaw_to(Station::Ready);
            self.put(intention, Station::Parked);
        } else if self[intention].is(Intention::SUSPENDED) {
            self[intention].flags |= Intention::HELD_BACK;
            self.put(intention, Station::Parked);
        } else {
            self.put(intention, if urgent { Station::Urgent } else { Station::Ready });
        }
    }

    /// The intention whose turn it is. While one is atomic, even one that waits, no other has a turn.
    #[inline(always)]
    pub(crate) fn next_ready(&self) -> Ref<Intention> {
        let urgent = self.station(Station::Urgent).first();
        if reaches(part::ATOMIC) && (urgent.is_some() || self.atomic_count > 0) {
            urgent
        } else {
            self.station(Station::Ready).first()
        }
    }

    /// Whether the next cycle would find nothing to do but go on with the current intention. It then need not pass
    /// through the queues, which would hand it straight back.
    #[inline(always)]
    pub(crate) fn is_alone(&self) -> bool {
        let agenda = &self.roots.agenda;
        let first = |station: Station| self.station(station).first().0.0;
        let only = |is_reached: bool, word: u32| if is_reached { word } else { 0 };
        let (record, has_atomic) = (&self[agenda.current], reaches(part::ATOMIC));
        let others = agenda.events.first().0.0
            | first(Station::Ready)
            | only(has_atomic, self.atomic_count)
            | only(REACH.options & option::REQUEUE != 0, agenda.deferred.first().0.0);
        let arrivals = only(reaches(part::MAIL), agenda.mail.first().0.0)
            | agenda.percepts.first().0.0
            | u32::from(self.has_news())
            | first(Station::Woken)
            | first(Station::Answered);
        let urgent = only(has_atomic, agenda.urgent_events.first().0.0)
            | first(Station::Urgent)
            | only(REACH.features & feature::META_EVENTS != 0, agenda.announcements.first().0.0);
        (others == 0 || record.is(Intention::ATOMIC))
            && (arrivals
                | urgent
                | agenda.dirty.first().0.0
                | only(REACH.has_action(Action::Suspend), record.flags & Intention::SUSPENDED))
                == 0
            && !(self.turn_is_over
                | (self.uses_scopes() & self.scope_has_ended)
                | (reaches(part::TIMERS) & self.has_due_timer))
    }

    /// Starts the next step of the current intention, which is alone.
    #[inline(always)]
    pub(crate) fn go_on_at(&mut self, pc: u32) {
        (self.pc, self.phase) = (pc, Phase::Step);
        if reaches(part::SEARCH) {
            self.roots.search.floor = self.roots.search.choice;
        }
    }

    #[inline(always)]
    pub(crate) fn set_top(&mut self, intention: Ref<Intention>, frame: Ref<Frame>) {
        let is_atomic = frame.is_some() && self[frame].is(Frame::ATOMIC);
        let record = &mut self[intention];
        record.top = frame;
        if is_atomic != record.is(Intention::ATOMIC) {
            record.flags ^= Intention::ATOMIC;
            self.atomic_count = if is_atomic { self.atomic_count + 1 } else { self.atomic_count - 1 };
        }
    }

    #[inline(always)]
    pub(crate) fn top(&self) -> Ref<Frame> {
        self[self.roots.agenda.current].top
    }

    /// A list of all intentions and branches, the current one first.
    pub(crate) fn intentions(&mut self) -> Result<Word> {
        let mut all = ListBuilder::default();
        let agenda = self.roots.agenda;
        for intention in [agenda.current, agenda.replacing, self.interrupted().current] {
            if intention.is_some() && self[intention].is_at(Station::Running) {
                all.push(&mut self.terms, intention.0)?;
            }
        }
        for station in agenda.stations {
            let mut intention = station.first();
            while intention.is_some() {
                all.push(&mut self.terms, intention.0)?;
                intention = self.terms.heap.next(intention);
            }
        }
        self.for_each_event(|agent, event| match agent[event].intention {
            intention if intention.is_some() => all.push(&mut agent.terms, intention.0),
            _ => Ok(()),
        })?;
        Ok(all.finish())
    }

    /// Calls `visit` on each intention that exists now, unless an earlier call has ended it.
    pub(crate) fn for_each_intention(
        &mut self,
        mut visit: impl FnMut(&mut Self, Ref<Intention>) -> Result<()>,
    ) -> Result<()> {
        let mut all = self.intentions()?;
        while let Some(intention) = self.terms.next_item(&mut all).map(Ref::<Intention>::new) {
            if !self[intention].is_at(Station::Gone) {
                visit(self, intention)?;
            }
        }
        Ok(())
    }

    /// The whole intention that this one is a branch of, or itself.
    pub(crate) fn root_of(&self, mut intention: Ref<Intention>) -> Ref<Intention> {
        while reaches(part::BRANCHES) && self[intention].parent.is_some() {
            intention = self[intention].parent;
        }
        intention
    }
}
