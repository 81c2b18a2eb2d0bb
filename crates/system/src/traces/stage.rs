//! Making one move: a state is put into a system, moved, settled, and taken out again.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

use conatus_compiler::Build;
use conatus_engine::{ActionId, Turn};

use super::host::{Log, MoveHost};
use super::state::{Move, State};
use super::{Refusal, Script};
use crate::host::TurnHost;
use crate::incident::{Incident, IncidentKind};
use crate::observer::{Line, Observer};
use crate::roster::Seat;
use crate::world::{News, World, outcome_of};
use crate::{Agent, Clock, Ending, Options, System};

/// The incidents of the present move. What agents print is no part of a trace.
#[derive(Default)]
struct Incidents(Vec<Incident>);

impl Observer for Incidents {
    fn print(&mut self, _: Line<'_>) {}

    fn report(&mut self, incident: Incident) {
        self.0.push(incident);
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
}

impl Stage {
    /// Also gives the state from which [`Move::Begin`] is made.
    pub(super) fn new(build: &Arc<Build>, stubs_actions: bool) -> Result<(Stage, State), Refusal> {
        let options = Options { clock: Clock::Virtual, stubs_actions, ..Options::default() };
        let system = System::new(Arc::clone(build), options).map_err(|error| Refusal::NoStart(error.to_string()))?;
        let only_agent = system.roster.names().next().filter(|_| system.roster.count() == 1).map(str::to_owned);
        let (script, incidents, warnings) = Default::default();
        let mut stage = Stage { system, script, log: Log { only_agent, ..Log::default() }, incidents, warnings };
        stage.system.world.iter_mut().for_each(|world| world.follow(stage.script.clone()));
        let start = stage.unload();
        Ok((stage, start))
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
        system.time.hold(now);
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
        let is_made = match next {
            Move::Begin => true,
            Move::Step(seat, number) => {
                self.with_agent(seat, |agent, host| agent.make_move(host, number)) == Some(true)
            }
            Move::Unblock(seat, id) => self.unblock(seat, id).is_some(),
            Move::Event => self.let_event_happen().is_some(),
            Move::Time(tick) => {
                self.system.time.hold(tick);
                self.system.advance_world();
                true
            }
        };
        self.hear_world();
        if is_made {
            self.settle();
        }
        let successor = (take(&mut self.log.listed), self.unload());
        self.judge_incidents().map(|()| is_made.then_some(successor))
    }

    fn with_agent<T>(
        &mut self,
        seat: Seat,
        operation: impl FnOnce(&mut Agent, &mut MoveHost<'_>) -> conatus_engine::Result<T>,
    ) -> Option<T> {
        let mut agent = self.system.roster.get(seat)?.agent.take()?;
        let turn = TurnHost::new(&mut self.system, seat, &mut self.incidents);
        let mut host = MoveHost { turn, script: &self.script, log: &mut self.log };
        let result = operation(&mut agent, &mut host)
            .and_then(|result| host.turn.deliver_own_mail(&mut agent, Turn::Idle).map(|_| result));
        match result {
            Ok(_) if host.turn.is_leaving => self.system.dismiss(seat),
            Ok(_) => self.system.roster[seat].agent = Some(agent),
            Err(fault) => self.system.give_up_on(seat, fault, &mut self.incidents),
        }
        result.ok()
    }

    fn unblock(&mut self, seat: Seat, id: ActionId) -> Option<()> {
        let (now, world) = (self.system.time.now(), self.system.world.as_mut()?);
        let (action, member) = (world.take_blocked(seat, id)?, &mut self.system.roster[seat]);
        let agent = member.agent.as_mut()?;
        let outcome = world.attend(|world| world.attempt((seat, &member.name), action, id, now, agent.terms()))?;
        if world.blocked().any(|blocked| blocked == (seat, id)) {
            return None;
        }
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
        (!self.incidents.0.iter().any(|incident| matches!(incident.kind, IncidentKind::Failure { .. }))).then_some(())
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
        let incidents = take(&mut self.incidents.0);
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
        Ok(())
    }
}
