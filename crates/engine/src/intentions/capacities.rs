//! Slots for events, intentions and goals, where an image has few. They are counted only when one is claimed.

use super::{Event, Intention};
use crate::agent::Agent;
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Limit, feature};
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};

/// For each of the [`Limit::CAPACITIES`], what has happened since the host last heard.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slots {
    pub(crate) peaks: [u16; 3],
    pub(crate) overflows: [u8; 4],
}

/// The places among the [`Limit::CAPACITIES`].
const EVENTS: usize = 0;
const INTENTIONS: usize = 1;
const FRAMES: usize = 2;

impl<S: Storage> Agent<S> {
    /// Claims a slot beside those that are taken, and says whether there is one.
    #[inline(always)] // Also on a device, where it folds.
    fn claim(&mut self, kind: usize, taken: usize) -> bool {
        let has_room = taken < self.terms.image().limit(Limit::CAPACITIES[kind]) as usize;
        let Slots { peaks, overflows } = &mut self.slots;
        if !has_room {
            overflows[kind] += u8::from(overflows[kind] < u8::MAX);
        } else if reaches(part::SHORTCUTS) {
            peaks[kind] = peaks[kind].max(u16::try_from(taken + 1).unwrap_or(u16::MAX));
        }
        has_room
    }

    /// How many of the queued events count.
    #[inline(always)] // Also on a device, where it folds.
    fn count_events(&self, counts: impl Fn(Ref<Event>) -> bool + Copy) -> usize {
        let (agenda, heap) = (&self.roots.agenda, &self.terms.heap);
        agenda.events.count(heap, counts)
            + if reaches(part::ATOMIC) { agenda.urgent_events.count(heap, counts) } else { 0 }
    }

    #[inline(never)]
    fn has_event_slot(&mut self) -> bool {
        self.claim(EVENTS, self.count_events(|_| true))
    }

    /// Claims a slot for an event, and says whether there is one. With none, a plan that posts it fails.
    #[inline(always)]
    pub(super) fn claim_event(&mut self, is_posted: impl FnOnce(&Self) -> bool) -> Result<bool> {
        if !self.uses(feature::BOUNDED) || self.has_event_slot() {
            return Ok(true);
        }
        if is_posted(self) { Err(Limit::Events.into()) } else { Ok(false) }
    }

    /// Claims a slot for a new intention, and says whether there is one.
    #[inline(never)]
    pub(super) fn claim_intention(&mut self) -> bool {
        let is_whole = |intention: Ref<Intention>| !reaches(part::BRANCHES) || self[intention].parent.is_none();
        let mut taken = self.count_events(|event| self[event].intention.is_some() && is_whole(self[event].intention));
        for station in &self.roots.agenda.stations {
            taken += station.count(&self.terms.heap, is_whole);
        }
        self.claim(INTENTIONS, taken)
    }

    /// Claims the slot of a frame that has so many below it.
    #[inline(always)] // Also on a device, where it folds.
    pub(super) fn claim_frame(&mut self, depth: u32) -> Result<()> {
        let has_room = match self.uses(feature::BOUNDED) {
            true => self.has_frame_slot(depth),
            false => depth < self.terms.image().limit(Limit::GoalDepth),
        };
        if has_room { Ok(()) } else { Err(Limit::GoalDepth.into()) }
    }

    #[inline(never)]
    fn has_frame_slot(&mut self, depth: u32) -> bool {
        self.claim(FRAMES, depth as usize)
    }

    /// Takes one of the overflows that the host has not heard of, and gives its place among the capacities.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn take_overflow(&mut self) -> Option<usize> {
        let counts = u32::from_le_bytes(self.slots.overflows);
        let kind = (counts != 0).then(|| counts.trailing_zeros() / 8)?;
        self.slots.overflows = (counts - (1 << (8 * kind))).to_le_bytes();
        Some(kind as usize)
    }

    /// Tells the host of each kind of slot that has run out since this was last called. A device takes them itself.
    #[inline(always)]
    pub fn tell_overflows(&mut self, host: &mut dyn Host<S>) {
        while reaches(part::SHORTCUTS)
            && self.uses(feature::BOUNDED)
            && let Some(kind) = self.take_overflow()
        {
            host.overflowed(Limit::CAPACITIES[kind]);
        }
    }
}
