//! The outside of an agent during one move: that of a turn, but with scripted choices and a list of what is done.

use std::collections::BTreeSet;
use std::sync::Arc;

use conatus_engine::image::{Action, Limit, resource};
use conatus_engine::{
    ActionId, Compile, Growing, Host, Message, Outcome, Package, Parcel, Report, Result, Style, Verdict, Word,
};

use super::Script;
use super::state::Ledger;
use crate::host::TurnHost;
use crate::roster::Seat;
use crate::tickets::take_number;
use crate::turn::TurnGiver;
use crate::{Agent, Terms};

/// What the agents have done.
#[derive(Default)]
pub(super) struct Log {
    pub(super) ledger: Ledger,
    /// The actions and events of the present move.
    pub(super) listed: Vec<Arc<str>>,
    /// Its messages and their receivers, while tickets are renumbered.
    pub(super) mail: Vec<(Seat, Package)>,
    pub(super) undeclared: BTreeSet<Arc<str>>,
    /// The agent whose actions need no name, as the system starts with no other.
    pub(super) only_agent: Option<String>,
}

pub(super) struct MoveHost<'a> {
    pub(super) turn: TurnHost<'a>,
    pub(super) script: &'a Script,
    pub(super) log: &'a mut Log,
}

impl MoveHost<'_> {
    fn label(&self, terms: &mut Terms, action: Word) -> Arc<str> {
        let Ok(text) = terms.show(action, Style::Source) else {
            self.script.refuse("does an action that is too large to list");
            return Arc::default();
        };
        let (name, text) = (&*self.turn.system.roster[self.turn.seat].name, terms.text_of(text));
        if self.log.only_agent.as_deref() == Some(name) { text.into() } else { format!("{name}:{text}").into() }
    }

    fn list(&mut self, terms: &mut Terms, action: Word) {
        self.log.listed.push(self.label(terms, action));
    }

    fn is_declared(&mut self, terms: &mut Terms, action: Word) -> bool {
        let package = terms.export(action, |_, parcel| Package::new(parcel));
        self.turn.system.world.as_mut().zip(package.ok()).is_some_and(|(world, action)| world.knows(&action))
    }
}

impl<'a> TurnGiver<'a> for MoveHost<'a> {
    fn base(&mut self) -> &mut TurnHost<'a> {
        &mut self.turn
    }

    /// Ends an action that was under way, unless it still is.
    fn finish(&mut self, agent: &mut Agent, id: ActionId, outcome: Outcome) {
        if outcome == Outcome::Pending {
            return;
        }
        let label = self.log.ledger.under_way.remove(&(self.turn.seat, id.0));
        match outcome {
            Outcome::Succeeded => self.log.listed.extend(label),
            Outcome::Answered(done) => self.list(agent.terms(), done),
            _ => {}
        }
        agent.finish_action(id, outcome);
    }
}

impl Host<Growing> for MoveHost<'_> {
    fn now(&mut self) -> u64 {
        self.turn.now()
    }

    fn act(&mut self, terms: &mut Terms, action: Word, id: ActionId) -> Outcome {
        if terms.functor(action) == Action::Ask.word() {
            self.script.refuse("asks a server, whose answers could change; name its .delp file instead");
            return Outcome::NoEnvironment;
        }
        let (label, outcome) = (self.label(terms, action), self.turn.act(terms, action, id));
        match outcome {
            Outcome::Succeeded => self.log.listed.push(label),
            Outcome::Answered(done) => self.list(terms, done),
            Outcome::Pending => _ = self.log.ledger.under_way.insert((self.turn.seat, id.0), label),
            _ if self.is_declared(terms, action) => {}
            _ => _ = self.log.undeclared.insert(label),
        }
        outcome
    }

    fn cancel(&mut self, id: ActionId) {
        self.log.ledger.under_way.remove(&(self.turn.seat, id.0));
        self.turn.cancel(id);
    }

    fn action_ended(&mut self, terms: &mut Terms, action: Word, _: Option<(Word, ActionId)>, verdict: Verdict) {
        if verdict == Verdict::Done {
            self.list(terms, action);
        }
    }

    fn read_clock(&mut self) -> Result<u64> {
        self.script.note_clock();
        Ok(self.now())
    }

    fn number_ticket(&mut self, next: u32) -> u32 {
        self.log.ledger.tickets.as_mut().map_or(next, |taken| take_number(taken, self.turn.seat))
    }

    fn report(&mut self, terms: &mut Terms, report: Report) {
        self.log.ledger.has_failed |= matches!(report, Report::Failure { .. });
        self.turn.report(terms, report);
    }

    fn overflowed(&mut self, limit: Limit) {
        self.turn.overflowed(limit);
    }

    fn send(&mut self, receiver: Option<&[u8]>, message: Parcel<'_>) -> bool {
        let seat =
            receiver.filter(|_| self.log.ledger.tickets.is_some()).and_then(|name| self.turn.system.roster.find(name));
        self.log.mail.extend(seat.map(|seat| (seat, Package::new(message))));
        self.turn.send(receiver, message)
    }

    fn forward(&mut self, terms: &mut Terms, receiver: Option<Word>, message: Message) -> Result<bool> {
        self.turn.forward(terms, receiver, message)
    }

    fn random(&mut self) -> Result<f64> {
        if self.turn.is_seeded() { self.turn.random() } else { self.script.random() }
    }

    fn choose(&mut self, count: u32) -> Result<u32> {
        if self.turn.is_seeded() { self.turn.choose(count) } else { self.choose_alternative(count) }
    }

    fn choose_alternative(&mut self, count: u32) -> Result<u32> {
        Ok(self.script.choose(count))
    }

    fn serve(&mut self, agent: &mut Agent, action: Action, call: Word) -> Result<bool> {
        let keeps_beliefs = || self.turn.system.build.entries.iter().any(|entry| entry.belief_file.is_some());
        match action {
            _ if self.turn.races_to_start(agent, action) => {
                return Err(self
                    .script
                    .refuse("uses the other agents for an initial belief or goal; do that in a plan"));
            }
            Action::SaveAgent => return Err(self.script.refuse("writes a file, which could not be taken back")),
            Action::KillAgent if keeps_beliefs() => {
                return Err(self.script.refuse("kills an agent, in a project that would then write beliefs to a file"));
            }
            _ if action.declaration().effects.reads(resource::CLOCK) => self.script.note_clock(),
            _ => {}
        }
        let holds = self.turn.serve(agent, action, call)?;
        match self.turn.system.schedule.next_alarm() {
            Some(_) => Err(self.script.refuse("gives `.stopMAS` or `.kill_agent` a delay; write a `.wait` before it")),
            None => Ok(holds),
        }
    }

    fn call(&mut self, terms: &mut Terms, call: Word) -> Result<bool> {
        self.turn.call(terms, call)
    }

    fn compile(&mut self, terms: &mut Terms, what: Compile, source: Word) -> Result<Word> {
        self.turn.compile(terms, what, source)
    }
}
