//! An agent as a part of a state: putting it into a directed system, taking it out, and encoding it.

use conatus_engine::{ActionId, Package, Result};

use super::study::text_of;
use crate::Agent;
use crate::roster::Seat;
use crate::system::System;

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
    /// The numbers of the message identifiers that it holds.
    pub(super) tickets: Vec<u32>,
}

impl Mind {
    /// The ticks until time alone gives it something to do.
    #[inline]
    pub(super) fn delay(&self) -> Option<u64> {
        if self.is_resting { Some(1) } else { self.agent.next_deadline().map(|tick| tick.saturating_sub(self.now)) }
    }

    pub(super) fn has_work(&self) -> bool {
        !self.is_resting && (self.agent.has_work() || self.delay() == Some(0))
    }
}

pub(super) fn seat_mind(system: &mut System, seat: Seat, mind: Mind) {
    system.roster[seat].agent = Some(Box::new(mind.agent));
    if let Some(world) = &mut system.world {
        world.seat(seat, &mind.percepts, mind.blocked);
    }
}

pub(super) fn unseat_mind(system: &mut System, seat: Seat, now: u64) -> Option<Mind> {
    let agent = *system.roster.get(seat)?.agent.take()?;
    let (percepts, blocked) = system.world.as_mut().map(|world| world.unseat(seat)).unwrap_or_default();
    Some(Mind { agent, now, percepts, blocked, is_resting: false, tickets: Vec::new() })
}

/// The canonical encoding of a mind, which also gets its tickets. Other agents may hold those, so they are not renumbered.
pub(super) fn encode(mind: &mut Mind) -> Result<Vec<u8>> {
    let mut key = vec![mind.is_resting.into()];
    mind.agent.line_up_actions();
    mind.tickets = mind.agent.encode_with_tickets(mind.now, &mut key)?;
    let terms = mind.agent.terms();
    let texts = mind.percepts.iter().map(|percept| terms.import(percept.parcel()).and_then(|it| text_of(terms, it)));
    let mut texts = texts.collect::<Result<Vec<_>>>()?;
    texts.sort_unstable();
    let lengths = [mind.tickets.len(), mind.blocked.len()].into_iter().chain(texts.iter().map(String::len));
    let numbers = mind.tickets.iter().copied().chain(mind.blocked.iter().map(|(id, _)| id.0));
    key.extend(texts.iter().flat_map(|text| text.bytes()));
    key.extend(numbers.chain(lengths.map(|length| length as u32)).flat_map(u32::to_le_bytes));
    key.extend((texts.len() as u32).to_le_bytes());
    Ok(key)
}
