//! An agent as a part of a state: putting it into a directed system, taking it out, and encoding it.

use conatus_compiler::Verbosity;
use conatus_engine::{ActionId, Package, Result};

use crate::Agent;
use crate::random::Random;
use crate::roster::Seat;
use crate::system::System;

/// When an agent's waiting actions are tried again. Unless a condition draws, each turn may as well try them.
#[derive(Clone, Copy, Default)]
pub(super) struct Retries {
    /// Whether its next turn leaves them untried.
    pub(super) are_skipped: bool,
    /// Whether an action has had to wait since a fact last changed.
    pub(super) awaits_change: bool,
}

/// One agent, with what its world keeps for it.
#[derive(Clone)]
pub(super) struct Mind {
    pub(super) agent: Agent,
    /// The tick that its deadlines count from.
    pub(super) now: u64,
    pub(super) percepts: Vec<Package>,
    pub(super) blocked: Vec<(ActionId, Package)>,
    /// Whether it has run out of fuel, and so has no turn in this tick.
    pub(super) is_resting: bool,
    /// Whether it has gone idle after the world drew for it. Another turn would draw again, so it has none until woken.
    pub(super) awaits_waking: bool,
    pub(super) retries: Retries,
    /// The numbers of the message identifiers that it holds.
    pub(super) tickets: Vec<u32>,
    /// Its random numbers, once it has seeded them.
    pub(super) random: Option<Random>,
    /// A line that `.log` does not show cannot fail.
    pub(super) verbosity: Verbosity,
    /// Whether a wait will tell it how much time has passed.
    pub(super) is_timing: bool,
}

impl Mind {
    /// An agent that has perceived nothing, and waits for no action.
    pub(super) fn new(agent: Agent, now: u64) -> Self {
        let (percepts, blocked, is_resting, awaits_waking, retries) = Default::default();
        let (tickets, random, verbosity, is_timing) = Default::default();
        Mind {
            agent,
            now,
            percepts,
            blocked,
            is_resting,
            awaits_waking,
            retries,
            tickets,
            random,
            verbosity,
            is_timing,
        }
    }

    /// The ticks until time alone gives it something to do.
    #[inline]
    pub(super) fn delay(&self) -> Option<u64> {
        if self.is_resting { Some(1) } else { self.agent.next_deadline().map(|tick| tick.saturating_sub(self.now)) }
    }

    /// Whether it has a deadline, or can tell how much time has passed.
    pub(super) fn awaits_time(&mut self) -> Result<bool> {
        Ok(self.delay().is_some() || self.agent.is_timing()?)
    }

    /// Whether a change of any fact has the world draw for it again.
    #[inline]
    pub(super) fn awaits_change(&self) -> bool {
        self.awaits_waking || self.retries.awaits_change
    }

    pub(super) fn note_change(&mut self) {
        self.awaits_waking = false;
        if self.retries.awaits_change {
            self.retries = Retries::default();
        }
    }

    /// Whether a run could give it a turn now.
    pub(super) fn may_have_turn(&self) -> bool {
        !self.is_resting && (!self.awaits_waking || self.has_work())
    }

    pub(super) fn has_work(&self) -> bool {
        !self.is_resting && (self.agent.has_work() || self.delay() == Some(0))
    }
}

pub(super) fn seat_mind(system: &mut System, seat: Seat, mind: Mind) {
    let member = &mut system.roster[seat];
    (member.agent, member.is_seeded) = (Some(Box::new(mind.agent)), mind.random.is_some());
    (member.random, member.verbosity) = (mind.random.unwrap_or(member.random), mind.verbosity);
    if mind.awaits_waking {
        system.schedule.idle(seat, None);
    }
    if let Some(world) = &mut system.world {
        world.seat(seat, &mind.percepts, mind.blocked);
    }
}

pub(super) fn unseat_mind(system: &mut System, seat: Seat, now: u64) -> Option<Mind> {
    let mut agent = *system.roster.get(seat)?.agent.take()?;
    agent.follow(false);
    let (percepts, blocked) = system.world.as_mut().map(|world| world.unseat(seat)).unwrap_or_default();
    let member = &system.roster[seat];
    Some(Mind {
        percepts,
        blocked,
        random: member.seeded_random(),
        verbosity: member.verbosity,
        ..Mind::new(agent, now)
    })
}

/// The canonical encoding of a mind, which also gets its tickets. Other agents may hold those, so they are not renumbered.
pub(super) fn encode(mind: &mut Mind, details: u8) -> Result<Vec<u8>> {
    let Retries { are_skipped, awaits_change } = mind.retries;
    let mut key = Vec::from([mind.is_resting, mind.awaits_waking, are_skipped, awaits_change].map(u8::from));
    key.extend([mind.random.is_some().into(), mind.verbosity as u8]);
    key.extend(mind.random.into_iter().flat_map(Random::to_bytes));
    mind.tickets = mind.agent.encode_in_detail(mind.now, details, &mut key)?;
    mind.is_timing = mind.agent.is_timing()?;
    let mut bytes_of = |package: &Package| mind.agent.encode_package(package);
    let mut terms = mind.percepts.iter().map(&mut bytes_of).collect::<Result<Vec<_>>>()?;
    terms.sort_unstable();
    // A waiting action is kept as it was called, and the agent may since have changed its own term.
    for (_, action) in &mind.blocked {
        terms.push(bytes_of(action)?);
    }
    let lengths = [mind.tickets.len(), mind.blocked.len()].into_iter().chain(terms.iter().map(Vec::len));
    let numbers = mind.tickets.iter().copied().chain(mind.blocked.iter().map(|(id, _)| id.0));
    key.extend(terms.iter().flatten());
    key.extend(numbers.chain(lengths.map(|length| length as u32)).flat_map(u32::to_le_bytes));
    key.extend((terms.len() as u32).to_le_bytes());
    Ok(key)
}
