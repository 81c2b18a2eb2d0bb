//! What comes from outside: percepts, messages, and the replies to asks.

use super::{Awaited, Cause, Monitor, Station};
use crate::agent::Agent;
use crate::beliefs::{Clause, Subject};
use crate::fault::Result;
use crate::host::{Host, Moment};
use crate::image::{Limit, Name, OTHER_PREDICATE, Trigger, Word};
use crate::storage::{Kind, Links, Ref, Storage, linked, record};
use crate::target::{part, reaches};
use crate::terms::{Parcel, Parts, PlanParts, Style, Terms};

/// The start of the identifier of an ask whose sender waits.
pub const SYNCHRONOUS: &str = "samid";
/// The start of any other identifier.
pub const ASYNCHRONOUS: &str = "mid";

/// The most times that a message lies in the heap before a plan has it: as it came, as a belief, and with its source.
const COPIES: usize = 3;

/// The performative of a reply that fails its ask. No program can write it.
const FAILURE: Word = Name::Group.word();

record! {
    /// A message, or a percept.
    Mail {
        /// For a percept, its predicate if that is known, above the bits that say what has happened. For the first
        /// message of a mailbox, how many there are.
        news,;
        links: Links,
        content: Word,
    }
}

linked!(Mail);

impl Mail {
    /// The percept has appeared, and not vanished.
    const PRESENT: u32 = 1;
    /// Its source is the agent itself.
    pub(crate) const OWN: u32 = 2;
    /// It keeps to term order.
    const IN_ORDER: u32 = 4;
    pub(crate) const APPEARED: u32 = Mail::PRESENT | Mail::IN_ORDER;
    /// Only its annotations have vanished.
    const IN_PART: u32 = 8;
    /// It ends a batch, and a later one waits behind it.
    const LAST: u32 = 16;
    const PREDICATE_SHIFT: u32 = 5;
}

/// The parts of a message. On its way it is `{group}` of these.
#[derive(Clone, Copy, Debug)]
pub struct Message {
    /// An atom.
    pub sender: Word,
    /// An atom, such as `tell`.
    pub performative: Word,
    /// Any term.
    pub content: Word,
    /// Its identifier if the sender waits for a reply, and otherwise `[]`.
    pub id: Word,
    /// The identifier that it answers, or `[]`.
    pub answers: Word,
}

impl Message {
    pub(crate) fn fields(self) -> [Word; 6] {
        [Name::Group.word(), self.sender, self.performative, self.content, self.id, self.answers]
    }

    /// The parts of a message that is on its way.
    pub fn unpack<S: Storage>(terms: &Terms<S>, packed: Word) -> Message {
        let [sender, performative, content, id, answers] = core::array::from_fn(|index| terms.argument(packed, index));
        Message { sender, performative, content, id, answers }
    }
}

impl<S: Storage> Agent<S> {
    /// Puts a message from [`Host::send`] in the mailbox.
    pub fn deliver(&mut self, message: Parcel<'_>) -> Result<()> {
        self.make_room()?;
        // Reading it takes copies, and no plan could answer for a lack of room then.
        if !self.has_room_for(COPIES * message.words.len())? {
            return Err(Limit::Memory.into());
        }
        let content = self.terms.import(message)?;
        self.post(content)
    }

    /// Puts a message that the host has made in the mailbox. All three are terms of this agent.
    pub fn deliver_from(&mut self, sender: Word, performative: Word, content: Word) -> Result<()> {
        self.deliver_message(Message { sender, performative, content, id: Word::NIL, answers: Word::NIL })
    }

    /// As [`Agent::deliver_from`], of a message that may be a question or a reply.
    pub fn deliver_message(&mut self, message: Message) -> Result<()> {
        let packed = self.terms.heap.object(Kind::Structure, message.fields())?;
        self.post(packed)
    }

    /// Fails the ask with this identifier, unless the mail that is there already answers it.
    pub fn fail_ask(&mut self, id: &str, reason: &str) -> Result<()> {
        let (answers, content) = (self.terms.string(id)?, self.terms.string(reason)?);
        self.deliver_message(Message { sender: FAILURE, performative: FAILURE, content, id: Word::NIL, answers })
    }

    /// The identifiers of the asks that wait for a reply.
    pub fn open_asks(&self) -> impl Iterator<Item = &str> {
        self.asks().map(|monitor| self.terms.text_of(self.terms.argument(self[monitor].subject, 0)))
    }

    fn asks(&self) -> impl Iterator<Item = Ref<Monitor>> {
        let monitors = self.station(Station::Parked).iter(&self.terms.heap).map(|intention| self[intention].monitor);
        monitors.filter(|&monitor| monitor.is_some() && self[monitor].awaited() == Awaited::Reply)
    }

    #[inline(always)]
    pub(crate) fn post(&mut self, content: Word) -> Result<()> {
        let mail = self.add(Mail { content, ..Mail::default() })?;
        self.roots.agenda.mail.push(&mut self.terms.heap, mail);
        self.note_unread(self.unread() + 1);
        Ok(())
    }

    /// How many messages are in the mailbox. A device does not count them.
    #[inline]
    pub fn unread(&self) -> u32 {
        let first = self.roots.agenda.mail.first();
        if reaches(part::SHORTCUTS) && first.is_some() { self[first].news } else { 0 }
    }

    #[inline(always)]
    fn note_unread(&mut self, count: u32) {
        let first = self.roots.agenda.mail.first();
        if reaches(part::SHORTCUTS) && first.is_some() {
            self[first].news = count;
        }
    }

    /// Sets the percepts that come next apart from those that it has yet to take in.
    pub fn begin_percepts(&mut self) {
        let last = self.roots.agenda.percepts.last();
        if last.is_some() {
            self[last].news |= Mail::LAST;
        }
    }

    /// Tells the agent that a percept has appeared or vanished. It takes effect at the start of the next cycle.
    pub fn perceive(&mut self, literal: Word, present: bool) -> Result<()> {
        self.terms.literal_parts(literal)?;
        self.queue_percept(literal, if present { Mail::PRESENT } else { 0 })
    }

    /// Tells the agent of a percept that takes its place in term order, whenever the others came.
    pub fn perceive_in_order(&mut self, literal: Word) -> Result<()> {
        self.terms.literal_parts(literal)?;
        self.perceive_as(OTHER_PREDICATE, literal, true, false)
    }

    /// Tells the agent that a percept has vanished, while these stay that differ from it only in their annotations.
    pub fn withdraw_percept(&mut self, percept: Word, variants: &[Word]) -> Result<()> {
        if variants.is_empty() {
            return self.perceive(percept, false);
        }
        let (mut parts, source) = (self.terms.literal_parts(percept)?, self.source(Name::Percept)?);
        parts.annotations = self.terms.difference(parts.annotations, source)?;
        for &variant in variants {
            parts.annotations = self.terms.difference(parts.annotations, self.terms.parts(variant).annotations)?;
        }
        if parts.annotations == Word::NIL {
            return Ok(());
        }
        let lost = self.terms.assemble(parts)?;
        self.queue_percept(lost, OTHER_PREDICATE << Mail::PREDICATE_SHIFT | Mail::IN_PART)
    }

    /// As [`Agent::perceive`], in term order, of a literal whose predicate is known. With `as_own`, its source is `self`.
    pub fn perceive_as(&mut self, predicate: u32, literal: Word, present: bool, as_own: bool) -> Result<()> {
        let news = if present { Mail::APPEARED } else { 0 } | if as_own { Mail::OWN } else { 0 };
        self.queue_percept(literal, predicate << Mail::PREDICATE_SHIFT | news)
    }

    fn queue_percept(&mut self, literal: Word, news: u32) -> Result<()> {
        let percept = self.add(Mail { news, links: Links::default(), content: literal })?;
        self.roots.agenda.percepts.push(&mut self.terms.heap, percept);
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn admit_percepts(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        let source = self.source(Name::Percept)?;
        while let Some(percept) = self.roots.agenda.percepts.pop(&mut self.terms.heap) {
            let Mail { news, content, .. } = self[percept];
            self.take_in_from(host, source, news >> Mail::PREDICATE_SHIFT, content, news)?;
            if news & Mail::LAST != 0 || self.roots.agenda.percepts.is_empty() {
                self.show_moment(host, Moment::Percepts);
            }
        }
        Ok(())
    }

    /// Takes in a percept at once, for [`Host::sense`].
    #[allow(dead_code, reason = "only a device's host has percepts of its own")]
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn take_in(&mut self, host: &mut dyn Host<S>, predicate: u32, percept: Word, news: u32) -> Result<()> {
        let source = self.source(Name::Percept)?;
        self.take_in_from(host, source, predicate, percept, news)
    }

    #[inline(always)] // Also on a device, where it folds.
    fn take_in_from(
        &mut self,
        host: &mut dyn Host<S>,
        source: Word,
        predicate: u32,
        percept: Word,
        news: u32,
    ) -> Result<()> {
        let mut subject = self.subject(predicate, percept)?;
        let source = if news & Mail::OWN == 0 { source } else { self.own_source() };
        if !reaches(part::SHORTCUTS) || news & Mail::IN_PART == 0 {
            subject.parts.annotations = self.terms.annotation_union(subject.parts.annotations, source)?;
        }
        if news & Mail::PRESENT != 0 { self.believe(host, subject, true) } else { self.lose_percept(subject) }?;
        if news & Mail::IN_ORDER != 0 { self.sort_in_last_percept(subject) } else { Ok(()) }
    }

    /// A percept is no pattern: it leaves the belief that equals it, whichever of its annotations that still has.
    #[inline(always)] // Also on a device, where it folds.
    fn lose_percept(&mut self, percept: Subject) -> Result<()> {
        let fact = if reaches(part::ANNOTATIONS) { self.find_fact(percept)? } else { Ref::NONE };
        if fact.is_none() || self[fact].is(Clause::OPEN) {
            let may_match = !reaches(part::ANNOTATIONS) || !self.terms.is_ground(percept.parts.core)?;
            return if may_match { self.disbelieve(percept, percept) } else { Ok(()) };
        }
        let (held, core) = (self[fact].annotations, self[fact].body);
        let kept = self.terms.difference(held, percept.parts.annotations)?;
        let lost = self.terms.difference(held, kept)?;
        if lost == Word::NIL {
            return Ok(());
        }
        match self.terms.find_annotation(kept, Name::Source, 1) {
            Some(_) => self[fact].annotations = kept,
            None => self.remove_clause(self.relation(percept), fact)?,
        }
        self.raise(Trigger::Removed, percept.with(core, lost))
    }

    /// The number of the last identifier that it has made.
    pub fn last_ticket(&self) -> u32 {
        self.serials.message
    }

    /// Makes no identifier with a number up to this one.
    pub fn skip_tickets(&mut self, last: u32) {
        self.serials.message = self.serials.message.max(last);
    }

    /// A new identifier for a message.
    pub(crate) fn new_ticket(&mut self, host: &mut dyn Host<S>, is_synchronous: bool) -> Result<Word> {
        self.serials.message = host.number_ticket(self.serials.message.wrapping_add(1));
        let (start, serial) = (if is_synchronous { SYNCHRONOUS } else { ASYNCHRONOUS }, self.serials.message);
        self.terms.compose(Kind::Ticket, |terms| terms.write_formatted(format_args!("{start}{serial}")))
    }

    /// Takes one message from the mailbox.
    #[inline(always)]
    pub(crate) fn read_mail(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        let Some(mail) = self.roots.agenda.mail.pop(&mut self.terms.heap) else { return Ok(()) };
        self.note_unread(self[mail].news.wrapping_sub(1));
        let mut message = Message::unpack(&self.terms, self[mail].content);
        if message.answers != Word::NIL && self.terms.spelling_of(message.answers).starts_with(SYNCHRONOUS.as_bytes()) {
            return self.take_reply(host, message);
        }
        if self.terms.same_atom(message.sender, self.roots.name) {
            message.sender = Name::Own.word();
        }
        if !self.handles_mail && self.take_shortcut(host, message)? {
            return Ok(());
        }
        let id = match (message.id, message.answers) {
            (Word::NIL, Word::NIL) => self.new_ticket(host, false)?,
            (Word::NIL, id) | (id, _) => id,
        };
        let goal =
            self.terms.named(Name::KqmlReceived, &[message.sender, message.performative, message.content, id])?;
        self.raise(Trigger::Achieve, self.subject(OTHER_PREDICATE, goal)?)
    }

    /// Carries out a `tell`, `achieve` or `signal` of one literal without any plan, and says whether it was one.
    #[inline]
    fn take_shortcut(&mut self, host: &mut dyn Host<S>, message: Message) -> Result<bool> {
        let Some(performative @ (Name::Tell | Name::Achieve | Name::Signal)) = Name::of(message.performative) else {
            return Ok(false);
        };
        let Ok(mut subject) = self.subject(OTHER_PREDICATE, message.content) else { return Ok(false) };
        if self.terms.quotation(message.content).is_some()
            || (performative == Name::Tell && !self.terms.is_ground(message.content)?)
        {
            return Ok(false);
        }
        subject.parts = self.terms.with_nested_source(subject.parts, message.sender)?;
        match performative {
            Name::Tell => {
                self.trace_change(host, message.content);
                self.believe(host, subject, false)?;
            }
            Name::Achieve => self.raise_often(Trigger::Achieve, subject)?,
            _ => {
                let signal = self.terms.list(&[Name::Signal.word()])?;
                subject.parts.annotations = self.terms.annotation_union(signal, subject.parts.annotations)?;
                self.raise(Trigger::Added, subject)?;
            }
        }
        Ok(true)
    }

    /// Hands a reply to the intention that asked. One that comes too late is discarded.
    fn take_reply(&mut self, host: &mut dyn Host<S>, reply: Message) -> Result<()> {
        let id_of = |monitor: Ref<Monitor>| self.terms.argument(self[monitor].subject, 0);
        // An agent's own numbers differ from each other whatever they are. A host that renumbers looks out for others.
        let is_answered =
            |&monitor: &Ref<Monitor>| self.terms.spelling_of(id_of(monitor)) == self.terms.spelling_of(reply.answers);
        let found = self.asks().find(is_answered);
        let Some(monitor) = found else { return Ok(()) };
        if cfg!(feature = "alloc") && reply.performative == FAILURE {
            let intention = self[monitor].intention;
            return self.within(intention, |agent| {
                agent.interrupt(host, intention);
                agent.fail_step(host, Cause::Given(Name::AskFailed, reply.content, Word::NIL))
            });
        }
        let [id, performative, missing, replies] =
            core::array::from_fn(|index| self.terms.argument(self[monitor].subject, index));
        let answer = match Name::of(reply.performative) {
            Some(Name::Untell) if performative == Name::AskOne.word() => Name::False.word(),
            _ => self.terms.map_literals(reply.content, &|terms, literal| with_sender(terms, literal, reply.sender))?,
        };
        let Some(missing) = missing.as_int() else { return self.answer_ask(host, monitor, answer) };
        let replies = self.terms.cons(answer, replies)?;
        self[monitor].subject = self.terms.named(Name::Group, &[id, performative, Word::int(missing - 1), replies])?;
        if missing == 1 { self.stop_asking(host, monitor) } else { Ok(()) }
    }

    /// Ends an ask with what it has: the replies of several receivers so far, or `timeout` for one.
    pub(crate) fn stop_asking(&mut self, host: &mut dyn Host<S>, monitor: Ref<Monitor>) -> Result<()> {
        let ask = self[monitor].subject;
        let answer = match self.terms.argument(ask, 2).as_int() {
            Some(_) => self.terms.reversed(self.terms.argument(ask, 3))?,
            None => Name::Timeout.word(),
        };
        self.answer_ask(host, monitor, answer)
    }

    fn answer_ask(&mut self, host: &mut dyn Host<S>, monitor: Ref<Monitor>, answer: Word) -> Result<()> {
        let Monitor { intention, result, .. } = self[monitor];
        self.within(intention, |agent| {
            if agent.terms.attempt(|terms| terms.unify(result, answer))? {
                agent[monitor].result = Word::NULL;
                agent.wake(monitor);
                return Ok(());
            }
            let message = agent.terms.message(|terms| {
                terms.write("the reply ")?;
                terms.write_term(answer, Style::Source)?;
                terms.write(" does not unify with the fourth argument of .send")
            });
            agent.interrupt(host, intention);
            agent.fail_step(host, Cause::Given(Name::AskFailed, message, Word::NIL))
        })
    }
}

/// A literal, or the label of a plan, with the sender as its source.
fn with_sender<S: Storage>(terms: &mut Terms<S>, literal: Word, sender: Word) -> Result<Word> {
    if let Some(plan) = terms.plan_parts(literal) {
        let others = terms.select_sources(terms.parts(plan.label).annotations, false)?;
        let label = terms.with_nested_source(Parts { annotations: others, ..terms.parts(plan.label) }, sender)?;
        let label = terms.assemble(label)?;
        return terms.plan(PlanParts { label, ..plan });
    }
    let parts = terms.with_nested_source(terms.parts(literal), sender)?;
    terms.assemble(parts)
}
