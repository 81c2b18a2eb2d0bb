//! Finding out what an operation does to a state, by setting up a directed system and letting it happen there.

use std::sync::Arc;
use std::time::Instant;

use conatus_engine::image::Limit;
use conatus_engine::{Needs, Package, Result, Turn, detail};

use super::assumptions::Finding;
use super::catalogue::Job;
use super::drafts::Draft;
use super::glimpses::{Course, Glimpses};
use super::memo::{Operation, Question};
use super::mind::seat_mind;
use super::state::State;
use super::successors::Lack;
use super::{Obstacle, Space, memory_limit};
use crate::choices::Choices;
use crate::directed::Happening;
use crate::incident::{Incident, IncidentKind};
use crate::observer::{Line, Observer};
use crate::probe::{Fate, Notes, Probe, Unexplorable};
use crate::roster::Seat;
use crate::system::System;
use crate::tickets::is_stray_reply;
use crate::watching::Watcher;
use crate::world::Key;
use crate::{Agent, Terms};

/// How many ways there may be to answer the choices of one move.
pub(super) const MOST_BRANCHES: usize = 100_000;
/// How many choices all those ways may make together. A loop that draws until it wins has few ways, but long ones.
pub(super) const MOST_DRAWS: usize = 40 * MOST_BRANCHES;

/// A part of a state that an operation has looked at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Read {
    Goal(Key),
    Part(Question),
}

/// All that has come of studying an operation.
#[derive(Default)]
pub struct Lesson {
    pub(super) reads: Vec<Read>,
    pub(super) drafts: Vec<Draft>,
    /// Each with the number of its program.
    pub(super) findings: Vec<(u32, Finding)>,
    pub(super) needs: Vec<(Arc<str>, Needs)>,
    pub(super) incidents: Vec<Incident>,
    pub(super) obstacle: Option<Obstacle>,
}

#[derive(Default)]
pub(super) struct Listener {
    pub(super) incidents: Vec<Incident>,
    pub(super) has_overflowed: bool,
    /// What queries can see of the turn, if they ask about agents.
    pub(super) glimpses: Option<Glimpses>,
}

impl Observer for Listener {
    fn print(&mut self, _: Line<'_>) {}

    fn report(&mut self, incident: Incident) {
        self.has_overflowed |= matches!(
            incident.kind,
            IncidentKind::Failure { limit: Some(_), .. }
                | IncidentKind::World { limit: Some(_), .. }
                | IncidentKind::Stuck { .. }
        );
        self.incidents.push(incident);
    }

    fn overflowed(&mut self, _: &str, _: Limit) {
        self.has_overflowed = true;
    }

    fn watcher(&mut self) -> Option<&mut dyn Watcher> {
        self.glimpses.as_mut().map(|glimpses| glimpses as _)
    }
}

pub(super) struct Study<'a> {
    pub(super) space: &'a Space,
    pub(super) state: &'a State,
    pub(super) operation: Operation,
    /// Whether all agents take part, and not just the one that the operation is about.
    pub(super) is_whole: bool,
    pub(super) probe: Probe,
    pub(super) listener: Listener,
    pub(super) lesson: Lesson,
    /// The [`Notes::events`] of the last attempt.
    events: Option<Arc<[Package]>>,
}

fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() > deadline)
}

impl Space {
    /// Finds out what an expansion lacks, unless the deadline passes first. Many lacks can be studied at once.
    pub fn study(&self, lack: &Lack, deadline: Option<Instant>) -> Option<Lesson> {
        let (state, operation) = (&lack.state, lack.operation);
        let mut is_whole = matches!(operation, Operation::Begin | Operation::Notice(_));
        loop {
            let (probe, listener, lesson, events) = Default::default();
            let mut study = Study { space: self, state, operation, is_whole, probe, listener, lesson, events };
            let is_complete = match operation {
                Operation::Judge(number) => study.judge(number, lack.is_deadlock).map(|()| true),
                _ => study.try_each_choice(deadline),
            };
            match is_complete {
                Ok(false) if is_past(deadline) => return None,
                Ok(false) => is_whole = true,
                Ok(true) => return Some(Lesson { incidents: study.listener.incidents, ..study.lesson }),
                Err(fault) => {
                    let obstacle = if let Operation::Judge(_) = operation {
                        Obstacle::of_formula(fault)
                    } else {
                        Obstacle::Fault(fault)
                    };
                    return Some(Lesson { obstacle: Some(obstacle), ..Lesson::default() });
                }
            }
        }
    }

    /// What a directed system does for an operation.
    pub(super) fn happening(&self, operation: Operation, state: &State) -> Option<Happening> {
        let name = |seat| self.catalogue.society(state).roster[seat].name.to_string();
        Some(match operation {
            Operation::Begin => Happening::Begin,
            Operation::Turn(seat) if self.catalogue.mind(state, seat)?.retries.are_skipped => {
                Happening::Reason(name(seat))
            }
            Operation::Turn(seat) => Happening::Turn(name(seat)),
            Operation::Finish(seat, job) => Happening::Finish(name(seat), self.catalogue.jobs[job as usize].id.0),
            Operation::Event => Happening::Event,
            Operation::Notice(number) => Happening::Notice(number),
            _ => return None,
        })
    }

    /// The world's engine with the facts of a state, and no action under way.
    pub(super) fn engine_in(&self, state: &State) -> Result<Agent> {
        let mut engine = self.engine.clone();
        self.catalogue.facts.load(&mut engine, &[], &state.facts).map(|()| engine)
    }
}

impl Study<'_> {
    /// Says whether the time and the agents that took part were enough.
    fn try_each_choice(&mut self, deadline: Option<Instant>) -> Result<bool> {
        let catalogue = &self.space.catalogue;
        let mind = self.operation.seat().and_then(|seat| catalogue.mind(self.state, seat));
        if matches!(self.operation, Operation::Turn(_)) && mind.is_some_and(|mind| !mind.may_have_turn()) {
            return Ok(true);
        }
        let engine = match self.operation {
            Operation::Finish(_, job) => {
                let Job { engine, facts, .. } = &catalogue.jobs[job as usize];
                let mut engine = engine.clone();
                catalogue.facts.load(&mut engine, facts, &self.state.facts).map(|()| engine)?
            }
            _ => self.space.engine_in(self.state)?,
        };
        self.lesson.reads.extend(self.is_whole.then_some(Read::Part(Question::AllMinds)));
        if let (Operation::Turn(seat), Some(mind)) = (self.operation, mind) {
            self.test_assumptions(&engine, seat, mind)?;
        }
        let (mut choices, mut draws) = (Choices::default(), 0);
        for _ in 0..MOST_BRANCHES {
            if is_past(deadline) {
                return Ok(false);
            }
            let Some(rest) = self.try_once(engine.clone(), choices)? else { return Ok(false) };
            choices = rest;
            draws += choices.answers().len();
            if draws > MOST_DRAWS {
                break;
            }
            if self.lesson.obstacle.is_some() || !choices.advance() {
                return Ok(true);
            }
        }
        self.lesson.obstacle =
            Some(Obstacle::Choices(self.operation.seat().map(|seat| self.name_of(seat).to_string())));
        Ok(true)
    }

    pub(super) fn name_of(&self, seat: Seat) -> &Arc<str> {
        &self.space.catalogue.society(self.state).roster[seat].name
    }

    /// A system with the society of the state, a world that has this engine, and no agent seated.
    pub(super) fn stage(&self, engine: Agent, now: u64) -> System {
        let (space, society) = (self.space, self.space.catalogue.society(self.state));
        let world = space.world.as_ref().map(|world| world.recast(self.probe.clone(), engine));
        let mut system =
            System::empty(Arc::clone(&space.build), space.options.clone(), world, Some(self.probe.clone()));
        (system.roster, system.directory) = (society.roster.clone(), society.directory.clone());
        system.roster.all_seats().for_each(|seat| system.schedule.admit(seat));
        society
            .notices
            .iter()
            .for_each(|&(delay, notice)| system.schedule.set_alarm(now.saturating_add(delay), notice));
        system.time.set(now);
        system
    }

    /// Makes the move with these choices, and gives them back, unless it needs agents that take no part.
    fn try_once(&mut self, engine: Agent, choices: Choices) -> Result<Option<Choices>> {
        let (catalogue, state, actor) = (&self.space.catalogue, self.state, self.operation.seat());
        let now = actor.and_then(|seat| catalogue.mind(state, seat)).map_or(0, |mind| mind.now);
        let mut before = engine.clone();
        let mut system = self.stage(engine, now);
        let cast: Vec<_> =
            catalogue.minds_of(state).filter(|&(seat, _)| self.is_whole || Some(seat) == actor).collect();
        cast.iter().for_each(|&(seat, mind)| seat_mind(&mut system, seat, mind.clone()));
        let newcomers = system.roster.all_seats().filter(|_| self.operation == Operation::Begin).collect();
        let assumptions = &self.space.assumptions;
        let tickets = (assumptions.details & detail::MESSAGE_NUMBERS == 0).then(|| catalogue.tickets(state));
        self.probe.replace(Notes { choices, newcomers, tickets, events: self.events.take(), ..Notes::default() });
        self.listener.has_overflowed = false;
        if let (Operation::Turn(seat), true) = (self.operation, self.space.tells_minds) {
            let habits = assumptions.of(system.roster[seat].birth.program);
            self.listener.glimpses = Some(Glimpses::new(habits, assumptions.details, self.probe.clone()));
            system.follow(true);
        }
        let turn = self.perform(&mut system);
        let mut draft = Draft { notes: self.probe.replace(Notes::default()), ..Draft::default() };
        self.events = draft.notes.events.take();
        let has_left = actor.is_some_and(|seat| system.roster.get(seat).is_none());
        let may_be_refused = assumptions.refuses_mail && !draft.notes.mail.is_empty();
        if !self.is_whole && (draft.notes.is_shared || has_left || may_be_refused) {
            return Ok(None);
        }
        self.read_notes(&mut draft.notes);
        if let Some((cause, spot)) = draft.notes.refusal.take() {
            self.lesson.obstacle = Some(Obstacle::Unexplorable(cause, spot));
            return Ok(Some(draft.notes.choices));
        }
        draft.acts = draft.notes.deeds.iter().any(|deed| deed.is_step()) || !draft.notes.mail.is_empty();
        self.check_replies(&draft.notes)?;
        self.lesson.needs.append(&mut draft.notes.last_needs);
        if let Some((seat, glimpses)) = actor.zip(self.listener.glimpses.take()) {
            let Some(Course { minds, early }) = glimpses.finish(draft.notes.outer_changes)? else {
                self.lesson.obstacle =
                    Some(Obstacle::Unexplorable(Unexplorable::ChangesInTurn, draft.notes.agent_spot));
                return Ok(Some(draft.notes.choices));
            };
            (draft.glimpses, draft.early_glimpses) = (minds.into_iter().map(|mind| (seat, mind)).collect(), early);
        }
        self.read_world(&mut system, &mut before, &mut draft)?;
        self.read_minds(&mut system, &cast, turn, &mut draft)?;
        if self.is_whole || matches!(self.operation, Operation::AgeNotices(_)) {
            self.read_society(system, now, &mut draft);
        }
        let deed = draft.notes.deeds.iter().rfind(|deed| matches!(deed.fate, Fate::Done | Fate::UnderWay));
        if let (Some(seat), Some(deed), true) = (actor, deed, self.space.tells_deeds) {
            draft.last_step.deed = Some((self.name_of(seat).to_string(), deed.action.clone()));
        }
        draft.last_step.has_overflowed =
            (self.listener.has_overflowed || draft.notes.has_overflowed) && self.space.tells_overflows;
        let answers: Vec<_> = draft.notes.choices.answers().collect();
        let choices = std::mem::replace(&mut draft.notes.choices, Choices::given(&answers));
        if self.is_step(&draft) {
            self.lesson.drafts.push(draft);
        }
        Ok(Some(choices))
    }

    fn perform(&mut self, system: &mut System) -> Option<Turn> {
        match self.operation {
            Operation::Deliver(seat, message) => {
                let parcel = self.space.catalogue.messages[message as usize].parcel();
                if system.post(seat, |agent| agent.deliver(parcel)).is_err() {
                    self.lesson.findings.push((0, Finding::MailRefused));
                }
                None
            }
            operation => system.let_happen(&self.space.happening(operation, self.state)?, &mut self.listener),
        }
    }

    pub(super) fn read_notes(&mut self, notes: &mut Notes) {
        self.lesson.reads.extend(notes.world_keys.drain(..).map(Read::Goal));
        self.lesson.reads.extend(notes.has_taken_ticket.then_some(Read::Part(Question::Tickets)));
        self.note_read(notes.details);
    }

    pub(super) fn note_read(&mut self, details: u8) {
        if details & detail::MEMOS != 0 {
            self.lesson.obstacle.get_or_insert(Obstacle::Memos);
        } else if details & detail::ASKER != 0 {
            self.lesson.obstacle.get_or_insert(Obstacle::Unexplorable(Unexplorable::Query, None));
        } else if details & !self.space.assumptions.details != 0 {
            self.lesson.findings.push((0, Finding::Read(details)));
        }
    }

    fn check_replies(&mut self, notes: &Notes) -> Result<()> {
        for (receiver, message) in &notes.mail {
            if is_stray_reply(&mut Terms::unlimited(self.space.build.image.clone()), message.parcel(), *receiver)? {
                self.note_read(detail::MESSAGE_NUMBERS);
            }
        }
        Ok(())
    }

    /// Has states keep more, once a mind with an encoding so long is near its limit on memory or on the depth of terms.
    ///
    /// Minds with one encoding and as many live words differ in what they will share or index, but not by this much.
    pub(super) fn check_nearness(&mut self, needs: Needs, encoded: usize) {
        if memory_limit(&self.space.build).is_some_and(|limit| 3 * (needs.live as usize + encoded) > limit as usize) {
            self.note_read(detail::LAYOUT);
        }
        if encoded > Limit::TermDepth.default_value() as usize {
            self.note_read(detail::SHARING);
        }
    }

    /// Stops the search where the garbage of a heap, which no state has, could decide whether it is full.
    pub(super) fn check_memory(&mut self, owner: &str, needs: Needs) {
        if memory_limit(&self.space.build).is_some_and(|limit| needs.heap_words() > Limit::EXACT_MEMORY.max(limit / 2))
        {
            self.lesson.obstacle.get_or_insert(Obstacle::Memory(owner.to_owned()));
        }
    }
}
