//! Events, intentions and what they wait for.
//!
//! An intention is a tree: a stack of frames, whose top may have forked into branches that are intentions themselves.
//! Every step ends in `Next`, and a frame that waits rests there, so going on is always the same move.

mod actions;
mod capacities;
mod events;
mod explain;
mod failure;
mod forks;
mod frames;
mod goals;
mod graphs;
mod guards;
mod mail;
mod monitors;
mod plans;
mod provenance;
mod registers;
mod retry;
mod schedule;
mod selection;
mod timers;
mod watches;

use bytemuck::{Pod, Zeroable};

pub(crate) use capacities::Slots;
pub(crate) use events::Event;
pub(crate) use failure::Cause;
pub(crate) use frames::{Frame, HeapFrame};
pub(crate) use goals::{Ending, Scan};
pub(crate) use mail::Mail;
pub use mail::{ASYNCHRONOUS, Message, SYNCHRONOUS};
pub(crate) use monitors::{Awaited, Monitor, Settling};
pub(crate) use registers::Interrupted;
pub(crate) use schedule::{Intention, Station};
#[cfg(feature = "alloc")]
pub(crate) use selection::Passed;
pub(crate) use selection::Selection;
pub(crate) use watches::Watch;

use crate::image::Word;
use crate::storage::{List, Record, Ref, WithHeap, with_more};

/// The words of an event, a frame or an intention, whichever has most.
pub(crate) const LARGEST_RECORD: usize = Intention::LENGTH;
const _: () = assert!(Event::LENGTH <= LARGEST_RECORD && Frame::LENGTH <= LARGEST_RECORD);

/// Everything that an agent has yet to do.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Agenda {
    /// The intention whose registers are loaded.
    pub(crate) current: Ref<Intention>,
    pub(crate) events: List<Event>,
    /// The intentions at each [`Station`] that is a list.
    pub(crate) stations: [List<Intention>; Station::LISTS],
    pub(crate) more: WithHeap<HeapAgenda>,
}

with_more!(Agenda: HeapAgenda);

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct HeapAgenda {
    pub(crate) percepts: List<Mail>,
    pub(crate) mail: List<Mail>,
    /// The events of atomic intentions.
    pub(crate) urgent_events: List<Event>,
    /// External belief events for which no plan applied, where the program keeps those. Each step may change that.
    pub(crate) deferred: List<Event>,
    /// Changes of goals' states, which enter at the start of the next cycle.
    pub(crate) announcements: List<Event>,
    /// The intention that is in the gap of `-+b`, and the literal that it will add.
    pub(crate) replacing: Ref<Intention>,
    pub(crate) replacement: Word,
    /// During a stretch of effects, a list of its changes so far as `[trigger | fact]`, and of its undo log, the latest first.
    pub(crate) journal: Word,
    /// The monitors of the actions in flight, by number.
    pub(crate) actions: List<Monitor>,
    /// Monitors with a deadline, the earliest first.
    pub(crate) timers: List<Monitor>,
    /// Monitors whose formula may have come true.
    pub(crate) dirty: List<Watch>,
    /// Monitors that look at every event.
    pub(crate) watching_all: List<Watch>,
}
