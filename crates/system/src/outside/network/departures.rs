//! What this host sends: its agents' mail, and changes to who is here and what they offer.

use conatus_engine::{Message, Result, Style, Word};

use super::{Destination, Letter, News};
use crate::Terms;
use crate::roster::Seat;
use crate::system::System;
use crate::term::{Term, export_unless_code};

fn export(terms: &mut Terms, word: Word) -> Result<Option<Term>> {
    export_unless_code(terms, word)
        .map_err(|problem| terms.complain(format_args!("this cannot go to another machine: {problem}")))
}

fn write_letter(terms: &mut Terms, to: Option<String>, message: Message) -> Result<Letter> {
    let (content, is_code) = match export(terms, message.content)? {
        Some(content) => (content, false),
        None => (terms.show(message.content, Style::Source).map(|text| terms.text_of(text).into())?, true),
    };
    let answers = if message.answers == Word::NIL { None } else { export(terms, message.answers)? };
    let id = (message.id != Word::NIL).then(|| terms.text_of(message.id).into());
    let [from, performative] = [message.sender, message.performative].map(|atom| terms.text_of(atom).to_owned());
    Ok(Letter { from, to, performative, content, is_code, id, answers })
}

impl System {
    /// Does the work of [`Host::forward`](conatus_engine::Host::forward).
    pub(crate) fn forward(&mut self, terms: &mut Terms, receiver: Option<Word>, message: Message) -> Result<bool> {
        let Some(network) = self.network() else { return Ok(false) };
        let (to, is_ask) = (receiver.map(|name| terms.text_of(name).to_owned()), message.id != Word::NIL);
        let destination = to.as_ref().map_or(Some(Destination::Everywhere), |name| network.places.destination_of(name));
        let destination = match destination {
            None => return Ok(false),
            Some(Destination::Host(host)) if is_ask && network.places.is_lost(&host) && !network.is_stopping => {
                let to = to.unwrap_or_default();
                return Err(terms.complain(format_args!("{to} cannot be asked, as its host {host} is lost")));
            }
            Some(destination) => destination,
        };
        let letter = write_letter(terms, to, message)?;
        let outcome = self.consult("send", |system| system.send(&destination, News::Mail(letter)))?;
        outcome.map_err(|problem| terms.complain(format_args!("{problem}")))?;
        if is_ask
            && let (Some(seat), Some(network)) = (self.roster.find(terms.bytes_of(message.sender)), self.network_mut())
        {
            network.asks.add((seat, terms.text_of(message.id).to_owned()), destination);
        }
        Ok(true)
    }

    pub(super) fn send(&mut self, destination: &Destination, news: News) -> std::result::Result<(), String> {
        let link = self.network_mut().and_then(|network| network.link.as_mut());
        link.map_or(Ok(()), |link| link.send(destination, news))
    }

    pub(super) fn announce(&mut self, news: impl FnOnce(&Self) -> News) {
        if self.network().is_some()
            && let Err(problem) = self.send(&Destination::Everywhere, news(self))
            && let Some(outside) = &self.outside
        {
            outside.handle.warn(format!("the other hosts are not told of a change: {problem}"));
        }
    }

    pub(crate) fn announce_birth(&mut self, name: &str) {
        self.announce(|_| News::Joined(name.to_owned()));
    }

    pub(crate) fn announce_death(&mut self, seat: Seat) {
        self.network_mut().into_iter().for_each(|network| network.asks.forget(seat));
        if self.roster.get(seat).is_some() {
            self.announce(|system| News::Left(system.roster[seat].name.to_string()));
        }
    }

    pub(crate) fn announce_service(&mut self, service: &str, provider: &str, offered: bool) {
        self.announce(|_| News::Service { name: service.to_owned(), provider: provider.to_owned(), offered });
    }

    pub(crate) fn announce_stop(&mut self, status: u8, delay: i64) {
        if self.network().is_some_and(|network| !network.is_stopping) {
            self.announce(|_| News::Stop { status, delay });
        }
    }
}
