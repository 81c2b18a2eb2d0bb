//! What comes from other hosts and from clients.

use conatus_engine::image::{Action, Name};
use conatus_engine::{Message, Result, SYNCHRONOUS, Word};

use super::asks::Ask;
use super::trust::{self, excerpt};
use super::{Arrival, Destination, Letter, Network, News};
use crate::Agent;
use crate::host::TurnHost;
use crate::observer::Observer;
use crate::roster::Seat;
use crate::schedule::Alarm;
use crate::services::{tell_of_offer, tell_of_shutdown};
use crate::system::System;
use crate::term::Term;

/// The ticks for which agents go on after another host's `.stopMAS`, to read the mail that came before it.
const LAST_TICKS: u64 = 100;

type Verdict = std::result::Result<(), String>;

/// The ask that waits for a reply with this `answers`, if it is of that kind.
fn ask_of(seat: Seat, answers: Option<&Term>) -> Option<Ask> {
    match answers? {
        Term::String(id) if id.starts_with(SYNCHRONOUS) => Some((seat, id.clone())),
        Term::Literal(id) if id.name.starts_with(SYNCHRONOUS) => Some((seat, id.name.clone())),
        _ => None,
    }
}

fn deliver(agent: &mut Agent, letter: &Letter, content: Word) -> Result<()> {
    let terms = agent.terms();
    let mut import = |id: &Option<Term>| id.as_ref().map_or(Ok(Word::NIL), |id| id.import(terms));
    let (id, answers) = (import(&letter.id)?, import(&letter.answers)?);
    let (sender, performative) = (terms.atom(&letter.from)?, terms.atom(&letter.performative)?);
    agent.deliver_message(Message { sender, performative, content, id, answers })
}

/// The term that a string is the source text of.
fn parse(agent: &mut Agent, host: &mut TurnHost<'_>, text: Word) -> Result<Word> {
    let term = agent.terms().variable(Name::Anonymous.word())?;
    let call = agent.terms().structure(Action::Term2string.word(), &[term, text])?;
    let mut answers = agent.query(host, term, call)?;
    Ok(agent.terms().next_item(&mut answers).unwrap_or(Word::NIL))
}

impl System {
    fn known_network(&mut self) -> &mut Network {
        self.network_mut().expect("arrivals are taken only with a network")
    }

    pub(in crate::outside) fn take_arrival(&mut self, arrival: Arrival, observer: &mut dyn Observer) {
        let Some(network) = self.outside.as_mut().and_then(|outside| outside.network.as_mut()) else { return };
        network.asks.sweep(&self.roster);
        match arrival {
            Arrival::News(host, news) => self.take_news(&host, news, observer),
            Arrival::Found(host) => network.places.set_lost(&host, false),
            Arrival::Lost(_) if network.is_stopping => {}
            Arrival::Lost(host) => {
                network.places.set_lost(&host, true);
                for ask in network.asks.abandon(&Destination::Host(host.clone())) {
                    self.fail_ask(ask, &format!("the host {host} is lost"), observer);
                }
            }
            Arrival::Published { from, to, letter } => self.take_publication(from, &to, letter, observer),
            Arrival::Client(name) => match trust::check_name(&name) {
                Ok(()) => _ = network.places.add_client(&name),
                Err(cause) => observer.warn(&format!("{} cannot be a client: {cause}", excerpt(&name))),
            },
        }
    }

    fn take_news(&mut self, host: &str, news: News, observer: &mut dyn Observer) {
        let origin = Destination::Host(host.to_owned());
        let is_there =
            |agent: &str| self.roster.find(agent.as_bytes()).is_none() && self.remote_host_of(agent) == Some(host);
        match news {
            News::Mail(letter) if is_there(&letter.from) => self.take_letter(&letter, &origin, observer),
            News::Mail(letter) => {
                self.refuse(&letter, &origin, &format!("the host {host} has no such agent"), observer)
            }
            News::Refused { to, answers, reason, .. } => {
                let ask = self.roster.find(to.as_bytes()).and_then(|seat| ask_of(seat, Some(&answers)));
                if let Some(ask) = ask.filter(|ask| self.known_network().asks.settle(ask, &origin)) {
                    self.fail_ask(ask, &format!("the host {host} refuses the ask: {reason}"), observer);
                }
            }
            News::Reset => self.known_network().places.reset(host),
            News::Joined(agent) if !is_there(&agent) => match self.check_newcomer(&agent) {
                Ok(()) => self.known_network().places.add(agent, host),
                Err(cause) => {
                    observer.warn(&format!("the agent {} of the host {host} is ignored: {cause}", excerpt(&agent)))
                }
            },
            News::Left(agent) if is_there(&agent) => self.known_network().places.remove(&agent),
            News::Client(name) if trust::check_name(&name).is_ok() => _ = self.known_network().places.add_client(&name),
            News::Service { name, provider, offered } if is_there(&provider) => {
                if !offered {
                    self.known_network().places.withdraw(&name, &provider);
                } else if self.known_network().places.offer(&name, &provider) {
                    for seat in self.directory.subscribers(&name).to_vec() {
                        self.hand_over(seat, observer, |agent| tell_of_offer(agent, &provider, &name));
                    }
                }
            }
            News::Stop { status, delay } => self.heed_stop(status, delay, observer),
            News::Joined(_) | News::Left(_) | News::Client(_) | News::Service { .. } => {}
        }
    }

    fn check_newcomer(&mut self, name: &str) -> Verdict {
        match trust::check_name(name) {
            Ok(()) if self.has_agent(name) => Err("another agent has that name".into()),
            Ok(()) if self.known_network().places.count() >= self.options.most_agents => {
                Err("there are too many".into())
            }
            verdict => verdict,
        }
    }

    fn heed_stop(&mut self, status: u8, delay: i64, observer: &mut dyn Observer) {
        let ticks = u64::try_from(delay).ok().filter(|&ticks| ticks > 0);
        self.schedule.set_alarm(self.time.now().saturating_add(ticks.unwrap_or(LAST_TICKS)), Alarm::Stop { status });
        self.known_network().is_stopping |= ticks.is_none();
        for seat in self.roster.all_seats().filter(|_| ticks.is_some()) {
            self.hand_over(seat, observer, |agent| tell_of_shutdown(agent, delay));
        }
    }

    /// Every host sees what clients publish, and what other hosts publish to clients.
    fn take_publication(
        &mut self,
        from: String,
        to: &str,
        letter: std::result::Result<Letter, String>,
        observer: &mut dyn Observer,
    ) {
        let is_for_others = self.known_network().places.destination_of(to).is_some() || self.has_agent(&from);
        if is_for_others && self.roster.find(to.as_bytes()).is_none() {
            return;
        }
        match self.check_newcomer(&from).and(letter) {
            Ok(letter) => {
                if self.known_network().places.add_client(&from) {
                    self.announce(|_| News::Client(from.clone()));
                }
                self.take_letter(&letter, &Destination::Client(from), observer);
            }
            Err(cause) => observer.warn(&describe_drop(&from, Some(to), &cause)),
        }
    }

    fn take_letter(&mut self, letter: &Letter, origin: &Destination, observer: &mut dyn Observer) {
        let seats: Vec<_> = match &letter.to {
            Some(name) => self.roster.find(name.as_bytes()).into_iter().collect(),
            None => self.roster.all_seats().filter(|&seat| self.roster.get(seat).is_some()).collect(),
        };
        let mut refusal = (seats.is_empty() && letter.to.is_some()).then(|| "there is no such agent".to_owned());
        let verdicts = [false, true].map(|is_trusted| trust::check(letter, is_trusted));
        for seat in seats {
            let ask = ask_of(seat, letter.answers.as_ref());
            // A reply that comes too late is discarded, as between agents of one host.
            if ask.as_ref().is_some_and(|ask| !self.known_network().asks.settle(ask, origin)) {
                continue;
            }
            let verdict = verdicts[usize::from(self.trusts(seat, &letter.from))].clone();
            if let Err(cause) = verdict.and_then(|()| self.post_letter(seat, letter, observer)) {
                ask.into_iter().for_each(|ask| self.fail_ask(ask, &format!("the reply is refused: {cause}"), observer));
                refusal = Some(cause);
            }
        }
        refusal.into_iter().for_each(|cause| self.refuse(letter, origin, &cause, observer));
    }

    fn trusts(&self, seat: Seat, sender: &str) -> bool {
        let entry = self.build.entries.get(self.roster[seat].birth.program as usize);
        entry.is_some_and(|entry| entry.trusted.iter().any(|name| name == sender || name == "*"))
    }

    /// A message for which the agent has no room is refused, as the fault is not the agent's.
    fn post_letter(&mut self, seat: Seat, letter: &Letter, observer: &mut dyn Observer) -> Verdict {
        let check = |agent| System::check_mailbox(agent, self.options.most_mail);
        self.roster[seat].agent.as_deref().map_or(Ok(()), check).map_err(|refusal| refusal.to_string())?;
        let Some(mut agent) = self.roster[seat].agent.take() else { return Ok(()) };
        let posted = letter.content.import(agent.terms()).and_then(|content| {
            let host = &mut TurnHost::new(self, seat, observer);
            let content = if letter.is_code { parse(&mut agent, host, content)? } else { content };
            deliver(&mut agent, letter, content)
        });
        self.roster[seat].agent = Some(agent);
        self.schedule.wake(seat);
        posted.map_err(|fault| fault.message().to_owned())
    }

    fn refuse(&mut self, letter: &Letter, origin: &Destination, cause: &str, observer: &mut dyn Observer) {
        observer.warn(&describe_drop(&letter.from, letter.to.as_deref(), cause));
        if let (Some(answers), Some(from)) = (letter.id.clone(), letter.to.clone()) {
            // If the way back is full, the warning is all that can be done.
            let _ =
                self.send(origin, News::Refused { from, to: letter.from.clone(), answers, reason: cause.to_owned() });
        }
    }

    fn fail_ask(&mut self, (seat, id): Ask, reason: &str, observer: &mut dyn Observer) {
        self.hand_over(seat, observer, |agent| agent.fail_ask(&id, reason));
    }
}

fn describe_drop(from: &str, to: Option<&str>, cause: &str) -> String {
    format!("a message from {} to {} is dropped: {cause}", excerpt(from), to.map_or("all".into(), excerpt))
}
