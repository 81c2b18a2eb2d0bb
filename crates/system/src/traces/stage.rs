//! Making one move: a state is put into a system, moved, and taken out again.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

use conatus_compiler::Build;
use conatus_engine::image::{Image, Limit};
use conatus_engine::{ActionId, Turn, detail};

use super::host::{Log, MoveHost};
use super::state::{Distinctions, Move, Pace, State};
use super::{Refusal, Script};
use crate::host::TurnHost;
use crate::incident::{Incident, IncidentKind};
use crate::observer::{Line, Observer};
use crate::probe::Unexplorable;
use crate::roster::Seat;
use crate::tickets::is_stray_reply;
use crate::turn::TurnGiver;
use crate::world::{News, World, outcome_of};
use crate::{Agent, Clock, Ending, Options, System};

/// The incidents of the present move. What agents print is no part of a trace.
#[derive(Default)]
struct Incidents {
    reported: Vec<Incident>,
    /// The first agent that has lost work for want of a slot.
    overflow: Option<(String, Limit)>,
}

impl Observer for Incidents {
    fn print(&mut self, _: Line<'_>) {}

    fn report(&mut self, incident: Incident) {
        self.reported.push(incident);
    }

    fn overflowed(&mut self, agent: &str, limit: Limit) {
        // A full stack fails a plan, which may handle that.
        if limit != Limit::GoalDepth {
            self.overflow.get_or_insert_with(|| (agent.to_owned(), limit));
        }
    }
}

/// Where a move leads, and the actions on the way.
pub(super) type Successor = (Vec<Arc<str>>, State);

pub(super) struct Stage {
    system: System,
    pub(super) script: Script,
    log: Log,
    incidents: Incidents,
    warnings: Vec<Incident>,
    pace: Pace,
    /// The [`detail`]s that the program has read.
    details: u8,
    /// What the last move has spent, if it was a turn.
    pub(super) fuel_used: usize,
    /// Whether it was a turn after which its agent is not idle.
    pub(super) is_still_busy: bool,
    /// Whether trying an event has read the clock, since this was last taken.
    pub(super) are_events_timed: bool,
}

impl Stage {
    /// Also gives the state from which [`Move::Begin`] is made.
    pub(super) fn new(build: &Arc<Build>, options: &Options) -> Result<(Stage, State), Refusal> {
        let options = Options { clock: Clock::Virtual, ..options.clone() };
        let system = System::new(Arc::clone(build), options).map_err(|error| Refusal::NoStart(error.to_string()))?;
        // The world of this system has drawn what its facts need. One that is directed refuses to.
        let start = System::new(Arc::clone(build), crate::explore::directed(&system.options)).ok();
        let refusal = start.and_then(|it| it.probe?.notes().refusal.take()).and_then(|(cause, spot)| match cause {
            Unexplorable::Random => Some((Script::DRAWS, spot)),
            Unexplorable::ChoiceAtStart => {
                Some(("makes a choice for one of its first facts; let an event make it", spot))
            }
            _ => None,
        });
        if let Some((cause, spot)) = refusal {
            return Err(Refusal::Unexplorable { agent: "the world".to_owned(), cause, spot });
        }
        system.world.iter().try_for_each(World::check_start).map_err(Refusal::NoWorld)?;
        let only_agent = system.roster.names().next().filter(|_| system.roster.count() == 1).map(str::to_owned);
        let (script, incidents, warnings, details, fuel_used, is_still_busy, are_events_timed) = Default::default();
        let (log, pace) = (Log { only_agent, ..Log::default() }, Pace::Steps);
        let mut stage = Stage {
            system,
            script,
            log,
            incidents,
            warnings,
            pace,
            details,
            fuel_used,
            is_still_busy,
            are_events_timed,
        };
        stage.system.world.iter_mut().for_each(|world| world.follow(stage.script.clone()));
        let start = stage.unload();
        Ok((stage, start))
    }

    /// Gives the distinctions to begin with.
    pub(super) fn begin_search(&mut self, pace: Pace) -> Distinctions {
        self.pace = pace;
        self.details |= crate::details::kept_from_start(Image(&self.system.build.image));
        let is_memory_tight =
            crate::explore::memory_limit(&self.system.build).is_some_and(|limit| limit <= Limit::EXACT_MEMORY);
        if pace == Pace::Turns && is_memory_tight {
            self.details |= detail::LAYOUT | detail::MESSAGE_NUMBERS;
        }
        self.distinctions()
    }

    pub(super) fn distinctions(&self) -> Distinctions {
        Distinctions { ticks: self.script.reads_clock(), details: self.details }
    }

    pub(super) fn has_events(&self) -> bool {
        self.system.build.world.as_ref().is_some_and(|shape| shape.has_events)
    }

    /// The actions that nothing declares, and the warnings.
    pub(super) fn into_remarks(self) -> (BTreeSet<Arc<str>>, Vec<Incident>) {
        (self.log.undeclared, self.warnings)
    }

    fn load(&mut self, State { roster, directory, world, now, ledger }: State) {
        let system = &mut self.system;
        (system.roster, system.directory, system.world, self.log.ledger) = (roster, directory, world, ledger);
        system.time.set(now);
    }

    fn unload(&mut self) -> State {
        let (system, mut ledger) = (&mut self.system, take(&mut self.log.ledger));
        if let Some(Ending::Stopped { status }) = system.ending.take() {
            (ledger.is_stopped, ledger.has_failed) = (true, ledger.has_failed || status != 0);
        }
        let (roster, directory, world) = (take(&mut system.roster), take(&mut system.directory), system.world.take());
        State { roster, directory, world, now: system.time.now(), ledger }
    }

    /// Makes a move with the script's present answers, unless it cannot be made so.
    pub(super) fn attempt(&mut self, from: &State, next: Move) -> Result<Option<Successor>, Refusal> {
        self.load(from.clone());
        (self.fuel_used, self.is_still_busy) = (0, false);
        let is_made = match next {
            Move::Begin => {
                self.log.ledger.tickets = (self.details & detail::MESSAGE_NUMBERS == 0).then(Vec::new);
                true
            }
            Move::Turn(seat) => self.give_turn(seat).is_some(),
            Move::Step(seat, number) => {
                self.with_agent(seat, |agent, host| agent.make_move(host, number)) == Some(true)
            }
            Move::Unblock(seat, id) => self.unblock(seat, id).is_some(),
            Move::Event => {
                let (event, reads_clock) = self.script.clone().watch_clock(|| self.let_event_happen());
                self.are_events_timed |= reads_clock;
                event.is_some()
            }
            Move::Time(tick) => {
                self.system.time.set(tick);
                self.log.ledger.resting.clear();
                self.system.advance_world();
                true
            }
        };
        self.hear_world();
        if is_made && self.pace == Pace::Steps {
            self.settle();
        }
        self.check_replies();
        let successor = (take(&mut self.log.listed), self.unload());
        self.judge_incidents().map(|()| is_made.then_some(successor))
    }

    fn with_agent<T>(
        &mut self,
        seat: Seat,
        operation: impl FnOnce(&mut Box<Agent>, &mut MoveHost<'_>) -> conatus_engine::Result<T>,
    ) -> Option<T> {
        let mut agent = self.system.roster.get(seat)?.agent.take()?;
        let turn = TurnHost::new(&mut self.system, seat, &mut self.incidents);
        let mut host = MoveHost { turn, script: &self.script, log: &mut self.log };
        let result = operation(&mut agent, &mut host)
            .and_then(|result| host.turn.deliver_own_mail(&mut agent, Turn::Idle).map(|_| result));
        self.details |= agent.terms().take_details_read();
        match result {
            Ok(_) if !host.turn.is_leaving => self.system.roster[seat].agent = Some(agent),
            _ => self.system.let_go(seat, agent, result.as_ref().err().copied(), &mut self.incidents),
        }
        result.ok()
    }

    fn give_turn(&mut self, seat: Seat) -> Option<()> {
        let mut fuel_used = 0;
        let turn = self.with_agent(seat, |agent, host| {
            agent.close_choices();
            host.take_turn(agent, |host, agent| agent.turn(host).inspect(|_| fuel_used = agent.fuel_used()))
        })?;
        if turn == Turn::OutOfFuel && self.system.roster.get(seat).is_some() {
            self.log.ledger.resting.insert(seat);
        }
        (self.fuel_used, self.is_still_busy) = (fuel_used as usize, turn != Turn::Idle);
        Some(())
    }

    /// A reply to an ask that its receiver did not make answers whatever has that number.
    fn check_replies(&mut self) {
        for (seat, message) in take(&mut self.log.mail) {
            let Some(agent) = self.system.roster.get(seat).and_then(|member| member.agent.as_mut()) else { continue };
            if is_stray_reply(agent.terms(), message.parcel(), seat) != Ok(false) {
                self.details |= detail::MESSAGE_NUMBERS;
            }
        }
    }

    fn unblock(&mut self, seat: Seat, id: ActionId) -> Option<()> {
        let (now, world, member) = (self.system.time.now(), self.system.world.as_mut()?, &mut self.system.roster[seat]);
        let agent = member.agent.as_mut()?;
        let outcome = world.try_waiting((seat, &member.name), id, agent, now)?;
        self.with_agent(seat, |agent, host| {
            host.finish(agent, id, outcome);
            Ok(())
        })
    }

    /// An event whose effects fail has not happened.
    fn let_event_happen(&mut self) -> Option<()> {
        let (now, world) = (self.system.time.now(), self.system.world.as_mut()?);
        let events = world.attend(|world| world.run(now).and_then(|()| world.possible_events()))?;
        let event = events.get(self.script.choose(events.len() as u32) as usize)?;
        let name = world.attend(|world| world.happen(event, now).and_then(|()| world.event_name(event)))?;
        self.log.listed.push(name.into());
        self.hear_world();
        (!self.incidents.reported.iter().any(|incident| matches!(incident.kind, IncidentKind::Failure { .. })))
            .then_some(())
    }

    fn hear_world(&mut self) {
        for news in self.system.world.as_mut().map(World::take_news).unwrap_or_default() {
            match news {
                News::Concerns(_) | News::Printed(_) | News::Happened(_) => {}
                News::Incident(incident) => self.incidents.report(incident),
                News::Ended { actor, id, verdict, reason, answer } => {
                    let Some(seat) = self.system.roster.find(actor.as_bytes()) else { continue };
                    self.with_agent(seat, |agent, host| {
                        outcome_of(verdict, &reason, answer, agent.terms())
                            .map(|outcome| host.finish(agent, id, outcome))
                    });
                }
            }
        }
    }

    /// Has every agent perceive and settle, and then those again that have been sent an answer meanwhile.
    fn settle(&mut self) {
        let mut unsettled: Vec<Seat> = self.system.roster.all_seats().collect();
        while !unsettled.is_empty() {
            for &seat in &unsettled {
                self.with_agent(seat, |agent, host| {
                    let system = &mut *host.turn.system;
                    system.world.iter_mut().try_for_each(|world| world.show(seat, agent, system.time.now()))?;
                    agent.settle_fully(host)
                });
            }
            self.hear_world();
            let roster = &mut self.system.roster;
            let seats = roster.all_seats();
            let has_arrivals = |&seat: &Seat| {
                roster.get(seat).and_then(|member| member.agent.as_deref()).is_some_and(Agent::has_arrivals)
            };
            unsettled = seats.filter(has_arrivals).collect();
        }
    }

    /// A limit or a refusal ends the search, as the traces beyond it are not known.
    fn judge_incidents(&mut self) -> Result<(), Refusal> {
        let incidents = take(&mut self.incidents.reported);
        if let Some(cause) = self.script.refusal() {
            let spot = incidents.first().and_then(|incident| match &incident.kind {
                IncidentKind::Warning { spot, .. } => Some(spot.clone()),
                _ => incident.stack.first()?.step.clone(),
            });
            let agent = incidents.first().map_or("the program", |incident| &incident.agent).to_owned();
            return Err(Refusal::Unexplorable { agent, cause, spot });
        }
        for incident in incidents {
            match &incident.kind {
                IncidentKind::Failure { limit: None, .. } | IncidentKind::Waiting { .. } => {}
                IncidentKind::Warning { spot, .. } => {
                    let is_there = |known: &Incident| matches!(&known.kind, IncidentKind::Warning { spot: own, .. } if own == spot);
                    if !self.warnings.iter().any(is_there) {
                        self.warnings.push(incident);
                    }
                }
                _ => return Err(Refusal::Broken(incident)),
            }
        }
        self.incidents
            .overflow
            .take()
            .map_or(Ok(()), |(agent, limit)| Err(Refusal::Overflow { agent, limit: limit.name() }))
    }
}
