//! A world: one more instance of the engine, whose beliefs are the facts and whose intentions are actions under way.
//!
//! It has no turns of its own. It runs, until it is idle, when an agent acts, a duration ends or an event happens.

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
use conatus_engine::{ActionId, Fault, Outcome, Package, Parts, Result, Turn, Verdict, Word};

use crate::incident::Incident;
use crate::probe::{Deed, Fate, Probe};
use crate::random::Random;
use crate::roster::Seat;
use crate::{Agent, Terms};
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
}

impl World {
    pub(crate) fn new(build: &Arc<Build>, shape: &WorldShape, seed: u64, probe: Option<Probe>) -> Result<World> {
        let mut agent = Box::new(Agent::new(Arc::clone(&build.image), shape.program, NAME)?);
        let is_directed = probe.is_some();
        if is_directed {
            agent.trace();
        }
        let (dependencies, consulted, concerned, news, incident, begun) = Default::default();
        let (birth, random) = (Birth { program: shape.program, file: None }, Random::of_agent(seed, "{world}"));
        let host = WorldHost {
            build: Arc::clone(build),
            birth,
            now: 0,
            slip: 0,
            is_perceiving: false,
            random,
            dependencies,
            consulted,
            concerned,
            news,
            incident,
            begun,
            script: None,
            probe,
        };
        let mut world =
            World { agent, host, members: BTreeMap::new(), shared: vec![None; shape.personal_percepts.len()] };
        world.run(0)?;
        // In a directed system all that a move asks must be a part of that move, so no answers are shared.
        let shared =
            shape.personal_percepts.iter().enumerate().filter(|(_, is_personal)| !**is_personal && !is_directed);
        shared.for_each(|(clause, _)| world.refresh_shared(clause));
        Ok(world)
    }

    /// Reports a fault that no action can answer for.
    fn note(&mut self, fault: Fault) {
        let message = self.agent.fault_message(fault);
        let limit = if let Fault::Limit(limit) = fault { Some(limit) } else { None };
        let kind = crate::IncidentKind::World {
            message: message.map_or(fault.message(), |text| self.agent.terms().text_of(text)).to_owned(),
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
        self.work(now).map(|()| self.pass_on_changes())
    }

    fn work(&mut self, now: u64) -> Result<()> {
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

    /// Whether some clause is about an action of this name and arity.
    pub(crate) fn knows(&mut self, action: &Package) -> bool {
        let action = self.agent.terms().import(action.parcel());
        action.and_then(|action| self.agent.has_clause_for(action)) == Ok(true)
    }

    /// Tries an action of an agent, whose terms get the reason if it fails.
    pub(crate) fn attempt(
        &mut self,
        (seat, name): (Seat, &str),
        action: Package,
        id: ActionId,
        now: u64,
        terms: &mut Terms,
    ) -> Result<Outcome> {
        if self.holds() {
            self.put_off(seat, id, action, Fate::Held);
            return Ok(Outcome::Pending);
        }
        if self.next_deadline().is_some_and(|deadline| deadline <= now) {
            self.run(now)?;
        }
        let own = self.agent.terms();
        let (literal, actor) = (own.import(action.parcel())?, own.atom(name)?);
        self.agent.attempt(literal, actor, id)?;
        self.host.consulted.clear();
        self.work(now)?;
        let is_it = |news: &News| matches!(news, News::Ended { actor, id: own, .. } if actor == name && *own == id);
        let outcome = match self.host.news.iter().rposition(is_it).map(|position| self.host.news.remove(position)) {
            Some(News::Ended { verdict: Verdict::Blocked, .. }) => {
                self.host.dependencies.add(Reader::Blocked(seat), self.host.consulted.drain());
                self.put_off(seat, id, action, Fate::Waits);
                Outcome::Pending
            }
            Some(News::Ended { verdict, reason, answer, .. }) => {
                let fate = if verdict == Verdict::Done { Fate::Done } else { Fate::Failed };
                if self.host.probe.is_some() {
                    let done = as_done(&action, answer.as_ref(), self.agent.terms())?;
                    self.note_deed(id, &done, fate);
                }
                outcome_of(verdict, &reason, answer, terms)?
            }
            _ => {
                if let Some(begun) = self.host.begun.take() {
                    let begun = as_done(&action, Some(&begun), self.agent.terms())?;
                    self.note_deed(id, &begun, Fate::UnderWay);
                }
                Outcome::Pending
            }
        };
        self.pass_on_changes();
        Ok(outcome)
    }

    /// Whether the move of a directed system stops short of actions.
    fn holds(&self) -> bool {
        self.host.probe.as_ref().is_some_and(|probe| probe.notes().holds)
    }

    fn note_deed(&self, id: ActionId, action: &Package, fate: Fate) {
        let deed = || Deed { id: Some(id), action: action.clone(), fate };
        self.host.probe.iter().for_each(|probe| probe.notes().deeds.push(deed()));
    }

    /// Forgets an action that is waiting, or under way, or whose end has not been passed on.
    pub(crate) fn cancel(&mut self, (seat, name): (Seat, &str), id: ActionId) -> Result<()> {
        self.members.get_mut(&seat).into_iter().for_each(|member| member.blocked.retain(|&(own, _)| own != id));
        self.host
            .news
            .retain(|news| !matches!(news, News::Ended { actor, id: own, .. } if actor == name && *own == id));
        let actor = self.agent.terms().atom(name)?;
        self.agent.abandon(&mut self.host, actor, Some(id))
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
        self.agent.attempt(event, Word::NIL, ActionId(0))?;
        self.run(now)
    }
}

/// An action with the arguments that its clause has bound.
fn as_done(action: &Package, answer: Option<&Package>, terms: &mut Terms) -> Result<Package> {
    let (action, answer) = (terms.import(action.parcel())?, terms.import(answer.unwrap_or(action).parcel())?);
    let done = terms.literal(Parts { core: terms.core(answer), ..terms.parts(action) })?;
    terms.export(done, |_, parcel| Package::new(parcel))
}

pub(crate) fn outcome_of(
    verdict: Verdict,
    reason: &str,
    answer: Option<Package>,
    terms: &mut Terms,
) -> Result<Outcome> {
    match (verdict, answer) {
        (Verdict::Done, None) => Ok(Outcome::Succeeded),
        (Verdict::Done, Some(answer)) => terms.import(answer.parcel()).map(Outcome::Answered),
        _ => terms.string(reason).map(Outcome::Failed),
    }
}
