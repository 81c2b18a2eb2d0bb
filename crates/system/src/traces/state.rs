//! All that a system is between two moves.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use conatus_engine::{ActionId, Result, detail};

use super::TraceEnd;
use crate::Agent;
use crate::directory::Directory;
use crate::random::Random;
use crate::roster::{Roster, Seat};
use crate::world::World;

/// What a move of an agent is. Each gives sequences that the other lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// A step of PRS: of any branch and with any plan, after which all agents perceive and settle.
    Steps,
    /// A turn of a run, in which only its own agent perceives.
    Turns,
}

/// What tells states apart once a program has been seen to read it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Distinctions {
    pub(super) ticks: bool,
    /// The [`detail`](conatus_engine::detail)s.
    pub(super) details: u8,
}

/// Something that may happen next.
#[derive(Clone, Copy)]
pub(super) enum Move {
    /// Nothing but the first settling.
    Begin,
    /// One of the steps of an agent.
    Step(Seat, u32),
    /// The turn of an agent.
    Turn(Seat),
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
    /// The agents that have run out of fuel, and so have no turn in this tick.
    pub(super) resting: BTreeSet<Seat>,
    /// The numbers of the message identifiers that are in use, unless agents number their own.
    pub(super) tickets: Option<Vec<u32>>,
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

    /// The same, if nothing can follow. Between turns, an agent may still have something to perceive.
    pub(super) fn final_end(&self, pace: Pace) -> Option<TraceEnd> {
        self.end().filter(|_| self.ledger.is_stopped || pace == Pace::Steps)
    }

    fn has_agent(&mut self, test: fn(&mut Agent) -> Result<bool>) -> bool {
        let seats: Vec<Seat> = self.agents().map(|(seat, _)| seat).collect();
        seats
            .into_iter()
            .any(|seat| self.roster[seat].agent.as_deref_mut().is_some_and(|agent| test(agent) != Ok(false)))
    }

    pub(super) fn has_belief_plans(&mut self) -> bool {
        self.has_agent(Agent::has_belief_plans)
    }

    pub(super) fn is_timing(&mut self) -> bool {
        self.has_agent(Agent::is_timing)
    }

    /// Each with its mover, as fairness sees it. Among steps there is only one, so any loop of them lets time pass.
    pub(super) fn moves_of_agents(&self, pace: Pace) -> Vec<(u32, Move)> {
        if pace == Pace::Turns {
            return self.active_agents().map(|(seat, _)| (seat.0, Move::Turn(seat))).collect();
        }
        let steps = self.agents().flat_map(|(seat, agent)| (0..agent.moves()).map(move |step| Move::Step(seat, step)));
        let starts = self.world.iter().flat_map(World::blocked).map(|(seat, id)| Move::Unblock(seat, id));
        steps.chain(starts).map(|next| (0, next)).collect()
    }

    fn active_agents(&self) -> impl Iterator<Item = (Seat, &Agent)> {
        self.agents().filter(|(seat, _)| !self.ledger.resting.contains(seat))
    }

    /// The ticks until time alone gives something to do.
    pub(super) fn delay(&self) -> Option<u64> {
        let of_agents = self.active_agents().filter_map(|(_, agent)| agent.next_deadline());
        let deadlines = of_agents.chain(self.world.as_ref().and_then(World::next_deadline));
        deadlines.map(|tick| tick.saturating_sub(self.now)).chain(self.ledger.resting.first().map(|_| 1)).min()
    }

    /// Appends bytes that are equal for two states only if they have the same future, and notes the tickets in use.
    pub(super) fn encode(&mut self, pace: Pace, distinctions: Distinctions, output: &mut Vec<u8>) -> Result<()> {
        output.extend([self.ledger.has_failed, self.ledger.is_stopped].map(u8::from));
        if self.final_end(pace).is_some() {
            return Ok(());
        }
        output.extend(if distinctions.ticks { self.now } else { 0 }.to_le_bytes());
        let (seats, mut tickets) = (Vec::from_iter(self.agents().map(|(seat, _)| seat)), Vec::new());
        for seat in seats {
            let random = self.roster[seat].seeded_random();
            output.extend([self.ledger.resting.contains(&seat), random.is_some()].map(u8::from));
            output.push(self.roster[seat].verbosity as u8);
            output.extend(random.into_iter().flat_map(Random::to_bytes));
            let Some(agent) = &mut self.roster[seat].agent else { continue };
            let numbers = agent.encode_in_detail(self.now, distinctions.details, output)?;
            output
                .extend([seat.0, numbers.len() as u32].iter().chain(&numbers).flat_map(|number| number.to_le_bytes()));
            tickets.extend(numbers);
        }
        self.ledger.tickets = (distinctions.details & detail::MESSAGE_NUMBERS == 0).then_some(tickets);
        output.extend(self.roster.spent_tickets(distinctions.details).to_le_bytes());
        output.extend(format!("{:?}", self.directory).bytes());
        let Some(world) = &mut self.world else { return Ok(()) };
        world.encode_members(output)?;
        world.encode(self.now, output)
    }
}
