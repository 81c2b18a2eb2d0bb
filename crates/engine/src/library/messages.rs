//! Sending messages. Each send ends the turn, and the host delivers it then.

use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::{Host, Moment};
use crate::image::{Name, Word};
use crate::intentions::{Awaited, Cause, Message, Monitor};
use crate::queries::Flow;
use crate::storage::Storage;
use crate::target::{part, reaches};
use crate::terms::{Shape, Style};

impl Message {
    #[inline(always)]
    fn moment(self, receiver: Option<Word>) -> Moment {
        Moment::Message { receiver, performative: self.performative, content: self.content }
    }
}

impl<S: Storage> Agent<S> {
    /// The message whose performative is an argument, and whose content is the next.
    #[inline(always)]
    fn message(&mut self, call: Word, index: usize) -> Result<Message> {
        let (performative, content) = (self.argument(call, index)?, self.argument(call, index + 1)?);
        if !self.terms.is_atom(performative) {
            return Err(Fault::WrongArguments);
        }
        Ok(Message { sender: self.roots.name, performative, content, id: Word::NIL, answers: Word::NIL })
    }

    pub(super) fn send(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let (to, mut message) = (self.argument(call, 0)?, self.message(call, 1)?);
        let is_ask = reaches(part::MAIL)
            && matches!(Name::of(message.performative), Some(Name::AskOne | Name::AskAll | Name::AskHow));
        let timeout = (self.terms.arity(call) == 5).then(|| self.number_argument(call, 4)).transpose()?;
        let answer = self.optional_argument(call, 3)?;
        match answer {
            Some(_) if is_ask => message.id = self.new_ticket(host, true)?,
            Some(id) => message.answers = id,
            None => {}
        }
        let is_group = self.terms.shape(to) == Shape::List;
        let count = if is_group { self.terms.list_length(to)? } else { 1 };
        let mut others = to;
        for _ in 0..count {
            let receiver = if is_group { self.terms.next_item(&mut others).unwrap_or(to) } else { to };
            if !self.send_to(host, receiver, message)? {
                return self.fail_for_want_of(host, receiver);
            }
        }
        let Some(answer) = answer.filter(|_| is_ask) else { return Ok(Flow::Go) };
        if count == 0 {
            return self.answer(call, 3, Word::NIL);
        }
        let missing = if is_group { Word::int(count as i32) } else { Word::NIL };
        let ask = self.terms.named(Name::Group, &[message.id, message.performative, missing, Word::NIL])?;
        let monitor = self.add(Monitor::new(Awaited::Reply, ask, answer))?;
        if let Some(ticks) = timeout {
            self.start_timer(monitor, host.now(), ticks);
        }
        self.wait_for(monitor)
    }

    fn send_to(&mut self, host: &mut dyn Host<S>, receiver: Word, message: Message) -> Result<bool> {
        let name = match self.terms.resolve(receiver)? {
            own if own == Name::Own.word() => self.roots.name,
            name if self.terms.is_atom(name) || self.terms.is_string(name) => name,
            name if reaches(part::NAMES) && self.terms.is_literal(name) => {
                self.terms.show(self.terms.core(name), Style::Text)?
            }
            _ => return Err(Fault::WrongArguments),
        };
        self.turn_is_over = true;
        self.show_moment(host, message.moment(Some(name)));
        if !reaches(part::SHORTCUTS) {
            if !reaches(part::MAIL) || self.terms.bytes_of(name) != self.terms.bytes_of(self.roots.name) {
                return host.forward(&mut self.terms, Some(name), message);
            }
            // No board need know how to reach its own agent.
            let content = self.terms.copy(message.content)?;
            return self.deliver_message(Message { content, ..message }).map(|()| true);
        }
        match self
            .terms
            .export_structure(message.fields(), |terms, parcel| host.send(Some(terms.bytes_of(name)), parcel))
        {
            Ok(false) => host.forward(&mut self.terms, Some(name), message),
            is_found => is_found,
        }
    }

    #[cold]
    fn fail_for_want_of(&mut self, host: &mut dyn Host<S>, receiver: Word) -> Result<Flow> {
        let message = self.terms.message(|terms| {
            terms.write("there is no agent named ")?;
            terms.write_term(receiver, Style::Text)
        });
        let annotation = self.terms.named(Name::AgentNotFound, &[receiver])?;
        let annotations = self.terms.list(&[annotation])?;
        self.fail_step(host, Cause::Given(Name::ReceiverNotFound, message, annotations)).map(|()| Flow::StepDone)
    }

    pub(super) fn broadcast(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let message = self.message(call, 0)?;
        self.turn_is_over = true;
        self.show_moment(host, message.moment(None));
        host.forward(&mut self.terms, None, message)?;
        if !reaches(part::SHORTCUTS) {
            return Ok(Flow::Go);
        }
        self.terms.export_structure(message.fields(), |_, parcel| host.send(None, parcel)).map(|_| Flow::Go)
    }
}
