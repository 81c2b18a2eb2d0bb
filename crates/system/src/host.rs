//! The outside of one agent, for the length of its turn.

use conatus_compiler::Verbosity;
use conatus_engine::image::{Action, Limit, Usage, resource};
use conatus_engine::{
    ActionId, Compile, Growing, Host, Moment, Outcome, Package, Parcel, Place, Report, Result, Turn, Word,
};

use crate::explore::memory_limit;
use crate::incident::{IncidentBuilder, spot};
use crate::mail::Refusal;
use crate::observer::{Line, Observer};
use crate::probe::{Fate, Notes, Probe, Unexplorable};
use crate::roster::Seat;
use crate::system::System;
use crate::world::Key;
use crate::{Agent, Terms};

pub(crate) struct TurnHost<'a> {
    pub(crate) system: &'a mut System,
    pub(crate) seat: Seat,
    pub(crate) observer: &'a mut dyn Observer,
    /// Whether the agent has ended itself.
    pub(crate) is_leaving: bool,
    /// What the agent has sent to itself: the words, origin and root of each parcel.
    own_mail: Vec<(Vec<u32>, usize, Word)>,
    /// Why the receiver of the last message has not taken it.
    refusal: Option<Refusal>,
    incident: Option<Box<IncidentBuilder>>,
}

impl<'a> TurnHost<'a> {
    #[inline]
    pub(crate) fn new(system: &'a mut System, seat: Seat, observer: &'a mut dyn Observer) -> Self {
        TurnHost { system, seat, observer, is_leaving: false, own_mail: Vec::new(), refusal: None, incident: None }
    }

    /// Gives the agent what it sent to itself, after which it is not idle.
    #[inline]
    pub(crate) fn deliver_own_mail(&self, agent: &mut Agent, turn: Turn) -> Result<Turn> {
        self.own_mail
            .iter()
            .try_for_each(|(words, origin, root)| agent.deliver(Parcel { words, origin: *origin, root: *root }))?;
        Ok(if turn == Turn::Idle && !self.own_mail.is_empty() { Turn::Busy } else { turn })
    }

    /// Writes in the notes of a directed system, and says whether its move stops short of what others could notice.
    #[inline]
    fn note(&self, write: impl FnOnce(&mut Notes)) -> bool {
        self.system.probe.as_ref().is_some_and(|probe| {
            let notes = &mut *probe.notes();
            write(notes);
            notes.holds
        })
    }

    #[cold]
    fn note_mail(&self, receiver: Option<Option<Seat>>, message: Parcel<'_>) -> bool {
        let is_for = |&seat: &Seat| receiver.map_or(seat != self.seat, |receiver| receiver == Some(seat));
        let seats = self.system.roster.members().map(|(seat, _)| seat).filter(is_for);
        self.note(|notes| notes.has_sent = true);
        self.note(|notes| notes.mail.extend(seats.map(|seat| (seat, Package::new(message))))) && receiver != Some(None)
    }

    /// Whether the program has chosen its random numbers, which are then no open choice.
    pub(crate) fn is_seeded(&self) -> bool {
        self.system.roster[self.seat].is_seeded
    }

    /// Whether this call shows who has started before the agent. A search starts all agents at once.
    pub(crate) fn races_to_start(&self, agent: &Agent, action: Action) -> bool {
        action.declaration().usage == Usage::Shared && agent.is_starting() && self.system.roster.count() > 1
    }

    fn refuse(&self, cause: Unexplorable) -> Result<()> {
        self.system.probe.as_ref().map_or(Ok(()), |probe| Err(probe.refuse(cause)))
    }

    /// Gives something to another agent, and puts it in line. No other turn can come before this one has ended.
    #[inline]
    pub(crate) fn give(&mut self, seat: Seat, gift: impl FnOnce(&mut Agent) -> Result<()>) {
        let Some(mut agent) = self.system.roster.get(seat).and_then(|member| member.agent.take()) else { return };
        match gift(&mut agent) {
            Ok(()) => {
                agent.tell_overflows(&mut TurnHost::new(self.system, seat, self.observer));
                self.system.roster[seat].agent = Some(agent);
                self.system.schedule.wake(seat);
            }
            Err(fault) => self.system.let_go(seat, agent, Some(fault), self.observer),
        }
    }
}

impl Host<Growing> for TurnHost<'_> {
    fn now(&mut self) -> u64 {
        self.system.probe.iter().for_each(Probe::refuse_at_start);
        self.system.time.base()
    }

    fn read_clock(&mut self) -> Result<u64> {
        self.refuse(Unexplorable::Clock).map(|()| self.system.read_clock())
    }

    fn timing(&mut self, has_deadline: bool) {
        self.system.schedule.set_timing(self.seat, true);
        self.system.schedule.is_timed |= !has_deadline;
    }

    fn act(&mut self, terms: &mut Terms, action: Word, id: ActionId) -> Outcome {
        if terms.functor(action) == Action::Ask.word() {
            let allowed = self.refuse(Unexplorable::Outside);
            return allowed.map_or(Outcome::NoEnvironment, |()| self.system.ask_server(self.seat, terms, action, id));
        }
        let outcome = self.system.act_outside(self.seat, terms, action, id);
        outcome.unwrap_or_else(|| self.system.act_in_world(self.seat, terms, action, id, self.observer))
    }

    fn defers(&mut self, name: &[u8]) -> bool {
        self.system.defers(name)
    }

    fn action_began(&mut self, terms: &mut Terms, action: Word, is_over: bool) {
        let fate = if is_over { Fate::Done } else { Fate::UnderWay };
        self.system.probe.iter().for_each(|probe| probe.note_deed(terms, action, None, fate));
    }

    fn consulted(&mut self, terms: &mut Terms, core: Option<Word>) {
        self.note(|notes| notes.reads.push(Key::predicate_of(terms, core)));
    }

    fn consulted_predicate(&mut self, terms: &mut Terms, functor: Word, arity: u32) {
        self.note(|notes| notes.reads.push(Key::of_predicate(terms, functor, arity).predicate));
    }

    fn changing(&mut self, terms: &mut Terms, core: Option<Word>) {
        self.note(|notes| notes.writes.push(Key::predicate_of(terms, core)));
    }

    fn reached(&mut self, terms: &mut Terms, place: Place) {
        self.note(|notes| {
            notes.last_spot = Some(spot(terms, place, &self.system.build.debug));
            notes.agent_spot.clone_from(&notes.last_spot);
        });
    }

    fn number_ticket(&mut self, next: u32) -> u32 {
        self.system.probe.as_ref().map_or(next, |probe| probe.number_ticket(self.seat, next))
    }

    fn cancel(&mut self, id: ActionId) {
        if self.note(|notes| notes.cancelled.push(id)) {
            return;
        }
        self.system.cancel_outside(self.seat, Some(id));
        self.system.cancel_in_world(self.seat, id);
    }

    fn print(&mut self, text: &str, ends_line: bool) {
        let member = &self.system.roster[self.seat];
        let is_bare = member.verbosity == Verbosity::Bare;
        self.observer.print(Line { agent: &member.name, text, is_bare, ends_line: ends_line || !is_bare });
    }

    fn report(&mut self, terms: &mut Terms, report: Report) {
        let (name, debug) = (&self.system.roster[self.seat].name, &self.system.build.debug);
        let builder = self.incident.get_or_insert_default();
        if let Some(incident) = terms.unnoted(|terms| builder.add(name, terms, report, debug)) {
            self.observer.report(incident);
        }
    }

    fn overflowed(&mut self, limit: Limit) {
        self.observer.overflowed(&self.system.roster[self.seat].name, limit);
    }

    fn plan_chosen(&mut self, plan: Place) {
        if let Some(trigger) = plan.address.and_then(|address| self.system.build.debug.location(address)) {
            self.observer.plan_chosen(&self.system.roster[self.seat].name, trigger);
        }
    }

    fn moment(&mut self, agent: &mut Agent, moment: Moment) {
        self.system.show_moment(agent, moment, self.observer);
    }

    fn glimpse(&mut self, agent: &Agent) {
        self.observer.watcher().into_iter().for_each(|watcher| watcher.glimpse(agent));
    }

    fn send(&mut self, receiver: Option<&[u8]>, message: Parcel<'_>) -> bool {
        let receiver = receiver.map(|name| self.system.roster.find(name));
        if self.system.probe.is_some() && self.note_mail(receiver, message) {
            return true;
        }
        if memory_limit(&self.system.build).is_some() {
            self.system.begin_receivers(receiver, self.observer);
        }
        match receiver {
            Some(None) => return false,
            Some(Some(seat)) if seat == self.seat => {
                self.own_mail.push((message.words.to_vec(), message.origin, message.root))
            }
            Some(Some(seat)) => {
                self.refusal = self.system.post(seat, |agent| agent.deliver(message)).err();
                if self.refusal.is_some() {
                    self.note(|notes| _ = notes.mail.pop());
                }
                return self.refusal.is_none();
            }
            None => self.system.broadcast(message, self.observer),
        }
        true
    }

    fn forward(&mut self, terms: &mut Terms, receiver: Option<Word>, message: conatus_engine::Message) -> Result<bool> {
        match (self.refusal.take(), receiver) {
            (Some(refusal), Some(name)) => {
                let name = terms.text_of(name).to_owned();
                Err(terms.complain(format_args!("{name} cannot take the message: {refusal}")))
            }
            _ => self.system.forward(terms, receiver, message),
        }
    }

    fn random(&mut self) -> Result<f64> {
        if !self.is_seeded() {
            self.refuse(Unexplorable::Random)?;
        }
        Ok(self.system.roster[self.seat].random.fraction())
    }

    fn choose(&mut self, count: u32) -> Result<u32> {
        Ok(match &self.system.probe {
            Some(probe) if !self.is_seeded() => probe.notes().choices.choose(count),
            _ => self.system.roster[self.seat].random.below(count),
        })
    }

    fn serve(&mut self, agent: &mut Agent, action: Action, call: Word) -> Result<bool> {
        if self.system.probe.is_some() && self.races_to_start(agent, action) {
            _ = self.refuse(Unexplorable::SharedAtStart);
        }
        if action.effects().writes(resource::AGENTS) {
            self.system.probe.iter().for_each(Probe::refuse_at_start);
        }
        if action.declaration().usage == Usage::Shared && self.note(|notes| notes.is_shared = true) {
            return Ok(false);
        }
        crate::services::serve(self, agent, action, call)
    }

    fn call(&mut self, terms: &mut Terms, call: Word) -> Result<bool> {
        self.system.time.note_call();
        self.system.call_outside(terms, call)
    }

    fn compile(&mut self, terms: &mut Terms, what: Compile, source: Word) -> Result<Word> {
        self.system.build.compile(&self.system.roster[self.seat].birth, terms, what, source)
    }
}
