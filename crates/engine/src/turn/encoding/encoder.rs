//! The walk that writes an encoding.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::agent::{Agent, Phase};
use crate::beliefs::{Clause, Relation};
use crate::fault::Result;
use crate::image::{Limit, VERSION, Word, feature};
use crate::intentions::{Awaited, Frame, Intention, Monitor, SYNCHRONOUS, Scan, Selection};
use crate::queries::{Choice, Search};
use crate::storage::{Kind, Links, Record, Ref, Storage, detail, header};
use crate::terms::Binding;

/// How many nodes of a literal's annotations are searched for a variable.
const MOST_INSPECTED: usize = 128;

/// What the next words of an encoding are.
#[derive(Clone, Copy)]
enum Tag {
    Immediate,
    Seen,
    Object,
    String,
    Ticket,
}

pub(super) struct Encoder<'a, S: Storage> {
    agent: &'a Agent<S>,
    now: u64,
    details: u8,
    output: &'a mut Vec<u8>,
    pending: Vec<Word>,
    numbers: BTreeMap<Word, u32>,
    tickets: Vec<&'a [u8]>,
    /// The variables that backtracking could free again. Any other bound variable is just its value.
    revocable: BTreeSet<Word>,
    /// Whether it has met a term that may unify otherwise with itself than with a copy.
    pub(super) shows_sharing: bool,
}

impl<'a, S: Storage> Encoder<'a, S> {
    pub(super) fn new(agent: &'a Agent<S>, now: u64, details: u8, output: &'a mut Vec<u8>) -> Self {
        let (pending, numbers, tickets, revocable, shows_sharing) = Default::default();
        Encoder { agent, now, details, output, pending, numbers, tickets, revocable, shows_sharing }
    }

    fn keeps(&self, detail: u8) -> bool {
        self.details & detail != 0
    }

    /// Whether it keeps indexes and spare capacity, which decide how many words a later step takes.
    fn keeps_room(&self) -> bool {
        self.keeps(detail::LAYOUT) || self.agent.uses(feature::MEASURED)
    }

    fn write(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.output.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.output.push(number as u8);
    }

    fn write_all(&mut self, numbers: &[u32]) {
        numbers.iter().for_each(|&number| self.write(number));
    }

    /// Writes the agent with these lists of its intentions and its relations.
    pub(super) fn write_agent(&mut self, intentions: Word, mut relations: Word) -> Result<()> {
        let agent = self.agent;
        self.output.push(self.details & detail::SHARING);
        for intention in agent.terms.items(intentions) {
            self.revocable.extend(trail_of(agent, Ref::new(intention)).map(|binding| agent[binding].object));
        }
        self.write_registers()?;
        while let Some(relation) = agent.next_relation(&mut relations) {
            let Relation { count, watches, indexes, .. } = agent[relation];
            if count > 0 || !watches.is_empty() || (indexes.is_some() && self.keeps_room()) {
                self.walk(&[relation.0])?;
            }
        }
        if self.keeps(detail::VARIABLE_ORDER) {
            let variables = self.numbers.iter().filter(|(word, _)| word.is_variable());
            self.write_all(&Vec::from_iter(variables.map(|(_, &number)| number)));
        }
        Ok(())
    }

    /// The numbers of the message identifiers that it has met, in order.
    pub(super) fn ticket_numbers(&self) -> Vec<u32> {
        let number = |text: &&[u8]| {
            let digits = text.iter().filter(|byte| byte.is_ascii_digit());
            digits.fold(0u32, |number, digit| number.wrapping_mul(10).wrapping_add(u32::from(digit - b'0')))
        };
        self.tickets.iter().map(number).collect()
    }

    fn write_registers(&mut self) -> Result<()> {
        let agent = self.agent;
        let mut roots = agent.roots;
        roots.beliefs = Default::default();
        (roots.selection.passed, roots.selection.tried) = Default::default();
        if roots.selection.consulted != roots.selection.event {
            roots.selection.consulted = Ref::NONE;
        }
        let is_searching = matches!(agent.phase, Phase::Select | Phase::Step) || roots.search.watcher.is_some();
        if !is_searching {
            roots.search = Search::default();
        }
        if agent.phase != Phase::Select {
            roots.selection = Selection::default();
        }
        let pc = if is_searching { agent.pc } else { 0 };
        let gap_pc = if roots.agenda.replacing.is_some() { agent.gap_pc } else { 0 };
        let flags = [agent.turn_is_over, agent.handles_mail, agent.scope_has_ended].map(u32::from);
        let sleep = if agent.uses(feature::SLEEP_EVENTS) { agent.sleep as u32 } else { 0 };
        self.write_all(&[VERSION, *agent.program, agent.phase as u32, pc, gap_pc, sleep, agent.cycles_ignored]);
        self.write_all(&flags);
        self.write(agent.faulty_action.map_or(0, |action| action as u32 + 1));
        let (debt, overrun) =
            (if agent.owes_fuel { agent.fuel } else { 0 }, agent.overrun.map_or(0, |it| it as u32 + 1));
        self.write_all(&[debt, overrun, agent.features & feature::GAINED, agent.serials.namespace]);
        for (detail, serial) in
            [(detail::MESSAGE_NUMBERS, agent.serials.message), (detail::INTENTION_NUMBERS, agent.serials.intention)]
        {
            if self.keeps(detail) {
                self.write(serial);
            }
        }
        self.walk(bytemuck::cast_slice(&[roots]))
    }

    pub(super) fn walk(&mut self, roots: &[Word]) -> Result<()> {
        self.pending.extend(roots.iter().rev());
        let mut effort = self.agent.terms.image().limit(Limit::TermSize) as usize + self.agent.heap_words();
        while let Some(word) = self.pending.pop() {
            effort = effort.checked_sub(1).ok_or(Limit::TermSize)?;
            self.visit(word);
        }
        Ok(())
    }

    fn visit(&mut self, word: Word) {
        let terms = &self.agent.terms;
        match terms.heap.kind(word) {
            _ if terms.is_string(word) => {
                self.write_all(&[Tag::String as u32, terms.bytes_of(word).len() as u32]);
                self.output.extend(terms.bytes_of(word));
            }
            None => self.write_all(&[Tag::Immediate as u32, word.0]),
            Some(Kind::Ticket) => self.write_ticket(terms.spelling_of(word)),
            Some(Kind::Entry) => self.pending.push(self.agent.clause_at(word).0),
            Some(Kind::Variable) if !terms.heap.field(word, 0).is_null() && !self.revocable.contains(&word) => {
                self.pending.push(terms.heap.field(word, 0));
            }
            Some(
                kind @ (Kind::Atom | Kind::Real | Kind::Cons | Kind::Structure | Kind::Expression | Kind::Literal),
            ) if !self.keeps(detail::SHARING) => {
                self.shows_sharing |= kind == Kind::Expression || (kind == Kind::Literal && self.is_unsettled(word));
                self.write_object(word, terms.heap.fields(word));
            }
            Some(kind) => {
                let next = self.numbers.len() as u32;
                match *self.numbers.entry(word).or_insert(next) {
                    number if number == next => self.write_record(kind, word),
                    number => self.write_all(&[Tag::Seen as u32, number]),
                }
            }
        }
    }

    /// Whether a literal is yet to be put together, or may come to have a variable in an annotation. Unification passes
    /// over a term that both sides share, and so neither fails nor binds there as it may with a copy.
    fn is_unsettled(&self, literal: Word) -> bool {
        let &[core, namespace, annotations, ..] = self.agent.terms.heap.fields(literal) else { return true };
        core.is_variable() || namespace.is_variable() || self.may_have_variable(annotations)
    }

    /// Whether a term has a variable that is or could become free, or is too large to tell quickly.
    fn may_have_variable(&self, term: Word) -> bool {
        let (heap, mut pending) = (&self.agent.terms.heap, Vec::from([term]));
        for _ in 0..MOST_INSPECTED {
            let Some(word) = pending.pop() else { return false };
            match heap.kind(word) {
                Some(Kind::Variable) if heap.field(word, 0).is_null() || self.revocable.contains(&word) => return true,
                Some(Kind::Variable) => pending.push(heap.field(word, 0)),
                Some(Kind::Expression) => return true,
                Some(Kind::Cons | Kind::Structure | Kind::Literal) => pending.extend(heap.fields(word)),
                _ => {}
            }
        }
        true
    }

    fn write_ticket(&mut self, text: &'a [u8]) {
        let number = self.tickets.iter().position(|&seen| seen == text).unwrap_or_else(|| {
            self.tickets.push(text);
            self.tickets.len() - 1
        });
        self.write_all(&[Tag::Ticket as u32, number as u32, text.starts_with(SYNCHRONOUS.as_bytes()).into()]);
        if self.keeps(detail::MESSAGE_NUMBERS) {
            self.write(text.len() as u32);
            self.output.extend(text);
        }
    }

    /// Writes an object as if it had these fields.
    fn write_object(&mut self, object: Word, fields: &[Word]) {
        let header = self.agent.terms.heap.header(object);
        let (raw, words) = fields.split_at(header::raw(header));
        self.write_all(&[Tag::Object as u32, header]);
        self.write_all(bytemuck::cast_slice(raw));
        if self.agent.terms.heap.is(object, Kind::Literal) {
            // One whose part is a variable, even a bound one, has its annotations sorted anew whenever it is read.
            self.write(fields.iter().any(|part| part.is_variable()).into());
        }
        self.pending.extend(words.iter().rev());
    }

    fn write_as<T: Record>(&mut self, object: Word, simplify: impl FnOnce(T) -> T) {
        self.write_object(object, bytemuck::cast_slice(&[simplify(self.agent[Ref::<T>::new(object)])]));
    }

    fn write_record(&mut self, kind: Kind, object: Word) {
        let agent = self.agent;
        match kind {
            Kind::Collection => {
                let members = agent.terms.members(object);
                let flavor = agent.terms.flavor(object).map_or(0, |flavor| flavor as u32);
                self.write_all(&[Tag::Object as u32, kind as u32, flavor, members.len() as u32]);
                if self.keeps_room() {
                    self.write_all(&agent.terms.layout_of(object));
                }
                self.pending.extend(members.iter().rev());
            }
            Kind::Relation => {
                if self.keeps_room() {
                    agent.index_shapes(Ref::new(object)).for_each(|shape| self.write_all(&shape));
                    self.write(0);
                }
                self.write_as(object, |relation| Relation {
                    library_serial: 0,
                    links: Links::default(),
                    indexes: Ref::NONE,
                    plans: Word::NULL,
                    ..relation
                });
            }
            Kind::Clause => self.write_as(object, |clause| Clause { entries: Ref::NONE, ..clause }),
            Kind::Frame => self.write_as(object, |mut frame: Frame| {
                frame.passed = Ref::NONE;
                frame
            }),
            Kind::Monitor => self.write_monitor(Ref::new(object)),
            Kind::Intention => self.write_intention(Ref::new(object)),
            _ => self.write_object(object, agent.terms.heap.fields(object)),
        }
    }

    /// A monitor's times count from now, and are left out where no program can read them.
    fn write_monitor(&mut self, monitor: Ref<Monitor>) {
        let mut record = self.agent[monitor];
        let tells_elapsed = self.agent.tells_elapsed(&record);
        let is_timed = record.is(Monitor::TIMED) || tells_elapsed;
        record.set_deadline(if is_timed { record.deadline().wrapping_sub(self.now) } else { 0 });
        let shows_duration = match record.awaited() {
            Awaited::Action | Awaited::Guard => true,
            // The reason `wait(Intention)[time(Ticks)]` tells both.
            Awaited::Time => self.keeps(detail::INTENTION_NUMBERS),
            _ => false,
        };
        record.duration = if tells_elapsed || shows_duration { record.duration } else { 0 };
        self.write_as(monitor.0, |_| record);
    }

    /// Failure and backtracking undo the bindings that are newer than a frame or a choice, so those counts are state.
    fn write_intention(&mut self, intention: Ref<Intention>) {
        let agent = self.agent;
        let trail: Vec<Word> = trail_of(agent, intention).map(|binding| binding.0).collect();
        let is_current = intention == agent.roots.agenda.current;
        let choice = if is_current { agent.roots.search.choice } else { agent[intention].choice };
        let present = |choice: Ref<Choice>| Some(choice).filter(Ref::is_some);
        let choices = core::iter::successors(present(choice), |&choice| present(agent[choice].previous));
        let frames = agent.frames(intention, Scan::Own).flat_map(|frame| [frame.0, agent[frame].environment.0]);
        let last = Ref::new(trail.first().copied().unwrap_or(Word::NULL));
        let serial = if self.keeps(detail::INTENTION_NUMBERS) { agent[intention].serial } else { 0 };
        self.write_as(intention.0, |mut record: Intention| {
            (record.serial, record.choice, record.trail) = (serial, choice, last);
            record
        });
        for moment in frames.chain(choices.map(|choice| choice.0)) {
            self.write(trail.partition_point(|&binding| binding >= moment) as u32);
        }
    }
}

/// An intention's bindings, the newest first.
fn trail_of<S: Storage>(agent: &Agent<S>, intention: Ref<Intention>) -> impl Iterator<Item = Ref<Binding>> {
    let last = if intention == agent.roots.agenda.current { agent.terms.trail.last } else { agent[intention].trail };
    let present = |binding: Ref<Binding>| Some(binding).filter(Ref::is_some);
    core::iter::successors(present(last), move |&binding| present(agent[binding].previous))
}
