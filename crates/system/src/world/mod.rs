//! A world: one more instance of the engine, whose beliefs are the facts and whose intentions are actions under way.
//!
//! It has no turns of its own. It runs, until it is idle, when an agent acts, a duration ends or an event happens.

mod actions;
mod dependencies;
mod directing;
mod exploring;
mod host;
mod percepts;
mod saving;
mod variants;
mod waiting;
mod wiring;

use std::collections::BTreeMap;
use std::sync::Arc;

use conatus_compiler::{Birth, Build, WorldShape};
use conatus_engine::image::{Limit, Name, Section};
use conatus_engine::{ActionId, Fault, Package, Result, Turn, Verdict, Word};

use crate::Agent;
use crate::incident::Incident;
use crate::probe::{Probe, Unexplorable};
use crate::random::Random;
use crate::roster::Seat;
pub(crate) use actions::outcome_of;
pub(crate) use dependencies::Key;
use dependencies::Reader;
use host::WorldHost;
use percepts::{Answers, View};
pub(crate) use saving::SavedWorld;
pub(crate) use variants::as_beliefs;
pub(crate) use wiring::NextEvent;

/// What a world is called where it prints or fails.
const NAME: &str = "world";

/// Something that a world has to tell its system.
#[derive(Clone, Debug)]
pub(crate) enum News {
    Ended {
        actor: String,
        id: ActionId,
        verdict: Verdict,
        /// Why it failed.
        reason: String,
        /// The action as it was done, if it has arguments, which its clause may have bound.
        answer: Option<Package>,
    },
    /// An agent may perceive something else, or be able to start an action.
    Concerns(Seat),
    Printed(String),
    /// One of its events has happened, in a system that is followed.
    Happened(String),
    Incident(Incident),
}

/// What a world keeps for one agent.
#[derive(Clone)]
struct Member {
    view: View,
    /// The actions that wait for their condition, by number.
    blocked: Vec<(ActionId, Package)>,
    may_unblock: bool,
}

#[derive(Clone)]
pub(crate) struct World {
    agent: Box<Agent>,
    host: WorldHost,
    members: BTreeMap<Seat, Member>,
    /// For each percept clause, its answers if they are the same for all agents.
    shared: Vec<Option<Answers>>,
    /// Why it had no room even to fail an action. Its engine may then have no further turn.
    stuck: Option<Fault>,
}

impl World {
    pub(crate) fn new(build: &Arc<Build>, shape: &WorldShape, seed: u64, probe: Option<Probe>) -> Result<World> {
        let mut agent = Box::new(Agent::new(Arc::clone(&build.image), shape.program, NAME)?);
        let is_directed = probe.is_some();
        if is_directed {
            agent.trace();
        }
        let (dependencies, consulted, concerned, news, incident, patterns, begun) = Default::default();
        let (birth, random) = (Birth { program: shape.program, file: None }, Random::of_agent(seed, "{world}"));
        let host = WorldHost {
            build: Arc::clone(build),
            birth,
            now: 0,
            slip: 0,
            is_perceiving: false,
            has_read_name: false,
            random,
            dependencies,
            consulted,
            concerned,
            news,
            incident,
            patterns,
            begun,
            script: None,
            probe,
        };
        let mut world = World {
            agent,
            host,
            members: BTreeMap::new(),
            shared: vec![None; shape.personal_percepts.len()],
            stuck: None,
        };
        world.run(0)?;
        if let Some(probe) = world.host.probe.as_ref().filter(|probe| probe.notes().choices.asked() > 0) {
            probe.refuse(Unexplorable::ChoiceAtStart);
        }
        // In a directed system all that a move asks must be a part of that move, so no answers are shared.
        let shared =
            shape.personal_percepts.iter().enumerate().filter(|(_, is_personal)| !**is_personal && !is_directed);
        shared.for_each(|(clause, _)| world.refresh_shared(clause));
        Ok(world)
    }

    /// Reports a fault that no action can answer for.
    fn note(&mut self, fault: Fault) {
        let message = self.agent.fault_message(fault);
        let message = self.agent.terms().text_of(message);
        let limit = if let Fault::Limit(limit) = fault { Some(limit) } else { None };
        let kind = crate::IncidentKind::World {
            message: if message.is_empty() { fault.message() } else { message }.to_owned(),
            limit,
        };
        self.host.news.push(News::Incident(Incident { agent: NAME.to_owned(), kind, stack: Vec::new() }));
    }

    pub(crate) fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.host.news)
    }

    pub(crate) fn next_deadline(&self) -> Option<u64> {
        self.agent.next_deadline()
    }

    pub(crate) fn admit(&mut self, seat: Seat) {
        self.members
            .insert(seat, Member { view: View::new(self.shared.len()), blocked: Vec::new(), may_unblock: false });
    }

    pub(crate) fn dismiss(&mut self, seat: Seat, name: &str) -> Result<()> {
        self.members.remove(&seat);
        let readers = (0..self.shared.len()).map(|clause| Reader::Percept(seat, clause)).chain([Reader::Blocked(seat)]);
        readers.for_each(|reader| self.host.dependencies.forget(reader));
        let actor = self.agent.terms().atom(name)?;
        self.agent.abandon(&mut self.host, actor, None)
    }

    /// Does all that is due at this tick, and passes the changes on.
    pub(crate) fn run(&mut self, now: u64) -> Result<()> {
        let result = self.work(now);
        self.pass_on_changes();
        result
    }

    fn work(&mut self, now: u64) -> Result<()> {
        self.stuck.map_or(Ok(()), Err)?;
        self.work_until_idle(now).inspect_err(|&fault| {
            self.stuck = Some(fault);
            _ = self.host.refuse(Unexplorable::WorldStuck);
        })
    }

    fn work_until_idle(&mut self, now: u64) -> Result<()> {
        self.host.now = now;
        let image = self.agent.terms().image();
        let (most, mut turns) = (image.limit(Limit::Work).div_ceil(image.section(Section::Fuel)), 0);
        loop {
            match self.agent.turn(&mut self.host)? {
                Turn::Idle => return Ok(()),
                Turn::Busy => turns = 0,
                Turn::OutOfFuel => turns += 1,
            }
            if turns >= most {
                self.agent.overrun(Limit::Work);
            }
        }
    }

    fn pass_on_changes(&mut self) {
        let mut concerned = std::mem::take(&mut self.host.concerned);
        concerned.sort_unstable();
        concerned.dedup();
        for reader in concerned {
            let (seat, clause) = match reader {
                Reader::Shared(clause) => {
                    self.refresh_shared(clause);
                    continue;
                }
                Reader::Percept(seat, clause) => (seat, Some(clause)),
                Reader::Blocked(seat) => (seat, None),
            };
            // Until it has looked again, nothing more can concern it.
            self.host.dependencies.forget(reader);
            if let Some(member) = self.members.get_mut(&seat) {
                member.view.stale.extend(clause.filter(|clause| !member.view.stale.contains(clause)));
                member.may_unblock |= clause.is_none();
                self.host.news.push(News::Concerns(seat));
            }
        }
    }

    /// Sets how much the real clock has left out, which a reading of it includes.
    pub(crate) fn set_slip(&mut self, slip: u64) {
        self.host.slip = slip;
    }

    /// Each way in which an event could happen now, in the order of the clauses and then in term order.
    pub(crate) fn possible_events(&mut self) -> Result<Vec<Package>> {
        let terms = self.agent.terms();
        let parts = (0..3).map(|_| terms.variable(Name::Anonymous.word())).collect::<Result<Vec<_>>>()?;
        let goal = terms.structure(Name::EventLaw.word(), &parts)?;
        let found = self.agent.query(&mut self.host, goal, goal)?;
        let (found, mut events) = (self.agent.terms().sorted(found, true)?, Vec::new());
        self.agent
            .terms()
            .for_each_item(found, |terms, event| terms.export(event, |_, parcel| events.push(Package::new(parcel))))?;
        Ok(events)
    }

    /// Lets one of the [`World::possible_events`] happen.
    pub(crate) fn happen(&mut self, event: &Package, now: u64) -> Result<()> {
        let event = self.agent.terms().import(event.parcel())?;
        self.agent.attempt(event, None, Word::NIL, ActionId(0))?;
        self.run(now)
    }
}
