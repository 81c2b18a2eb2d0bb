//! All that a system is between two moves.

use std::collections::BTreeMap;
use std::sync::Arc;

use conatus_engine::{ActionId, Result};

use super::TraceEnd;
use crate::Agent;
use crate::directory::Directory;
use crate::roster::{Roster, Seat};
use crate::world::World;

/// Something that may happen next.
#[derive(Clone, Copy)]
pub(super) enum Move {
    /// Nothing but the first settling.
    Begin,
    /// One of the moves of an agent.
    Step(Seat, u32),
    /// An action that waits for its condition starts, if it can.
    Unblock(Seat, ActionId),
    /// One of the world's events.
    Event,
    /// The clock goes on to this tick.
    Time(u64),
}

/// What a run has come to that neither its agents nor its world know.
#[derive(Clone, Default)]
pub(super) struct Ledger {
    pub(super) has_failed: bool,
    pub(super) is_stopped: bool,
    /// How each action that has not ended will be listed.
    pub(super) under_way: BTreeMap<(Seat, u32), Arc<str>>,
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) roster: Roster,
    pub(super) directory: Directory,
    pub(super) world: Option<World>,
    pub(super) now: u64,
    pub(super) ledger: Ledger,
}

impl State {
    fn agents(&self) -> impl Iterator<Item = (Seat, &Agent)> {
        let seats = self.roster.names().filter_map(|name| self.roster.find(name.as_bytes()));
        seats.filter_map(|seat| Some((seat, self.roster[seat].agent.as_deref()?)))
    }

    /// How the run has ended, if its goals have.
    pub(super) fn end(&self) -> Option<TraceEnd> {
        let is_idle = |(_, agent): (Seat, &Agent)| !agent.has_intentions() && agent.next_deadline().is_none();
        let end = if self.ledger.has_failed { TraceEnd::Fail } else { TraceEnd::Ok };
        (self.ledger.is_stopped || self.agents().all(is_idle)).then_some(end)
    }

    pub(super) fn moves_of_agents(&self) -> Vec<Move> {
        let steps = self.agents().flat_map(|(seat, agent)| (0..agent.moves()).map(move |step| Move::Step(seat, step)));
        steps.chain(self.world.iter().flat_map(World::blocked).map(|(seat, id)| Move::Unblock(seat, id))).collect()
    }

    pub(super) fn next_deadline(&self) -> Option<u64> {
        let of_agents = self.agents().filter_map(|(_, agent)| agent.next_deadline());
        of_agents.chain(self.world.as_ref().and_then(World::next_deadline)).min()
    }

    /// Appends bytes that are equal for two states only if they have the same future, given that no clock is read.
    pub(super) fn encode(&mut self, output: &mut Vec<u8>) -> Result<()> {
        output.extend([self.ledger.has_failed, self.ledger.is_stopped].map(u8::from));
        if self.end().is_some() {
            return Ok(());
        }
        let seats: Vec<Seat> = self.agents().map(|(seat, _)| seat).collect();
        for seat in seats {
            output.extend(seat.0.to_le_bytes());
            self.roster[seat].agent.iter_mut().try_for_each(|agent| agent.encode(self.now, output))?;
        }
        output.extend(format!("{:?}", self.directory).bytes());
        self.world.iter_mut().try_for_each(|world| world.encode(self.now, output))
    }
}
