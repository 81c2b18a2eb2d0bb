//! The parts that states are made of. Each is kept once, under its canonical encoding, and has a number.

use conatus_engine::{ActionId, Package};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::facts::{Block, Facts};
use super::mind::Mind;
use super::state::State;
use crate::Agent;
use crate::directory::Directory;
use crate::roster::{Roster, Seat};
use crate::schedule::Alarm;

/// What an entry takes beside its contents.
const ENTRY_BYTES: usize = 96;

/// What all agents share.
#[derive(Clone)]
pub(super) struct Society {
    /// Without the agents themselves.
    pub(super) roster: Roster,
    pub(super) seats: usize,
    pub(super) directory: Directory,
    /// Each notice, after the ticks until it is due.
    pub(super) notices: Vec<(u64, Alarm)>,
    pub(super) is_stopped: bool,
}

impl Society {
    pub(super) fn key(&self, details: u8) -> Box<[u8]> {
        let members: Vec<_> = self.roster.members().map(|(seat, member)| (seat, &member.name, &member.birth)).collect();
        let (ages, vacancies) = (self.roster.names().collect::<Vec<_>>(), self.roster.vacancies());
        let spent = self.roster.spent_tickets(details);
        format!("{:?}", (members, ages, vacancies, spent, &self.directory, &self.notices, self.is_stopped))
            .into_bytes()
            .into()
    }
}

/// An action that waits for its duration to end, in an instance of the world that has no other.
pub(super) struct Job {
    pub(super) engine: Agent,
    /// The facts that the instance has.
    pub(super) facts: Vec<Block>,
    pub(super) seat: Seat,
    pub(super) id: ActionId,
}

/// What queries can ask about the step that led to a state.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct LastStep {
    /// The agent's name, and its action.
    pub(super) deed: Option<(String, Package)>,
    pub(super) has_overflowed: bool,
}

/// A part, with its encoding and the bytes that it takes.
pub(super) struct Keyed<T> {
    pub(super) key: Box<[u8]>,
    pub(super) part: T,
    pub(super) bytes: usize,
}

pub(super) type Shelf<T> = IndexMap<Box<[u8]>, T, FxBuildHasher>;

pub(super) fn shelve<T>(shelf: &mut Shelf<T>, Keyed { key, part, bytes }: Keyed<T>, total: &mut usize) -> u32 {
    let (bytes, entry) = (ENTRY_BYTES + key.len() + bytes, shelf.entry(key));
    let number = entry.index() as u32;
    entry.or_insert_with(|| {
        *total += bytes;
        part
    });
    number
}

pub(super) struct Catalogue {
    /// For each seat. Numbering them apart keeps the numbers small.
    pub(super) minds: Vec<Shelf<Box<Mind>>>,
    pub(super) societies: Shelf<Society>,
    pub(super) jobs: Shelf<Job>,
    pub(super) messages: IndexSet<Package, FxBuildHasher>,
    /// The first has nothing to tell.
    pub(super) last_steps: IndexSet<LastStep, FxBuildHasher>,
    pub(super) facts: Facts,
    pub(super) bytes: usize,
    /// Whether any mind has a deadline.
    pub(super) has_timers: bool,
    /// Whether any mind [awaits a change](Mind::awaits_change).
    pub(super) has_draws: bool,
}

impl Catalogue {
    pub(super) fn new() -> Self {
        let (minds, societies, jobs, messages, facts, bytes) = Default::default();
        let last_steps = IndexSet::from_iter([LastStep::default()]);
        Catalogue { minds, societies, jobs, messages, last_steps, facts, bytes, has_timers: false, has_draws: false }
    }

    /// The number that a state has for a mind.
    pub(super) fn number_mind(&mut self, seat: Seat, mind: Keyed<Box<Mind>>) -> u32 {
        self.has_timers |= mind.part.delay().is_some() || mind.part.is_timing;
        self.has_draws |= mind.part.awaits_change();
        self.minds.resize_with(self.minds.len().max(seat.0 as usize + 1), Shelf::default);
        shelve(&mut self.minds[seat.0 as usize], mind, &mut self.bytes) + 1
    }

    #[inline]
    pub(super) fn mind(&self, state: &State, seat: Seat) -> Option<&Mind> {
        let number = state.minds.get(seat.0 as usize)?.checked_sub(1)?;
        Some(&self.minds[seat.0 as usize][number as usize])
    }

    #[inline]
    pub(super) fn minds_of<'a>(&'a self, state: &'a State) -> impl Iterator<Item = (Seat, &'a Mind)> {
        (0..state.minds.len() as u32).map(Seat).filter_map(|seat| Some((seat, self.mind(state, seat)?)))
    }

    #[inline]
    pub(super) fn society(&self, state: &State) -> &Society {
        &self.societies[state.society as usize]
    }

    /// The numbers of all message identifiers in a state, in order.
    pub(super) fn tickets(&self, state: &State) -> Vec<u32> {
        let mut tickets: Vec<u32> = self.minds_of(state).flat_map(|(_, mind)| &mind.tickets).copied().collect();
        tickets.sort_unstable();
        tickets.dedup();
        tickets
    }
}
