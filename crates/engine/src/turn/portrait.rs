//! What an agent is doing and why, as plain values for a debugger. Their words last until the next collection.

use alloc::vec::Vec;

use crate::agent::Agent;
use crate::beliefs::Subject;
use crate::fault::Result;
use crate::host::Place;
use crate::image::{Header, Name, Site, Trigger, Word};
use crate::intentions::{Awaited, Event, Frame, Intention, Message, Passed, Scan, Station};
use crate::queries::Environment;
use crate::storage::{Ref, Storage};

/// Of a deep stack, so many plans are given from the top, and so many from the bottom.
const SHOWN_FRAMES: u32 = 12;

/// An intention, or a branch of one.
#[derive(Clone, Debug)]
pub struct Strand {
    /// Its number, which it keeps for life.
    pub id: u32,
    /// The number of the intention that it is a branch of.
    pub parent: Option<u32>,
    /// Whether it is the one that runs.
    pub is_current: bool,
    /// Whether a `maintain` has suspended it.
    pub is_frozen: bool,
    /// What it waits for, as a term.
    pub awaits: Option<Word>,
    /// The goal or event for which it needs a plan next.
    pub event: Option<(Trigger, Word)>,
    /// Its plans, the outermost first.
    pub plans: Vec<Running>,
    /// The states that hold a token, if it runs a graph.
    pub tokens: Option<Vec<u32>>,
    /// Its number among the transitions, if it is a branch of a graph.
    pub transition: Option<u32>,
}

/// A plan in progress.
#[derive(Clone, Debug)]
pub struct Running {
    /// What it handles. A branch, or a body that runs in place, handles nothing.
    pub goal: Option<(Trigger, Word)>,
    /// How many plans lie below it.
    pub depth: u32,
    /// Its trigger.
    pub plan: Place,
    /// The step that it has reached.
    pub step: Place,
    /// The name and value of each variable that it has used.
    pub variables: Vec<(Word, Word)>,
    frame: Word,
}

/// What became of a plan when one was chosen for a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It runs.
    Chosen,
    /// Its trigger does not match.
    Mismatch,
    /// This part of its context is the furthest that was false.
    False(Place),
    /// It had failed for this goal before.
    Tried,
    /// An earlier plan applied.
    Unasked,
}

impl<S: Storage> Agent<S> {
    /// The first so many intentions and branches, the current one first, and how many there are.
    pub fn strands(&mut self, most: usize) -> Result<(Vec<Strand>, usize)> {
        let (mut strands, mut count) = (Vec::new(), 0);
        self.for_each_intention(|agent, intention| {
            count += 1;
            if count <= most { agent.strand(intention).map(|strand| strands.push(strand)) } else { Ok(()) }
        })?;
        Ok((strands, count))
    }

    /// The current intention, after all that it is a branch of.
    pub fn lineage(&mut self) -> Result<Vec<Strand>> {
        let (mut strands, mut intention) = (Vec::new(), self.roots.agenda.current);
        while intention.is_some() {
            strands.insert(0, self.strand(intention)?);
            intention = self[intention].parent;
        }
        Ok(strands)
    }

    /// The number of the current intention, and the depth of its top plan.
    pub fn position(&self) -> Option<(u32, u32)> {
        let intention = Some(self.roots.agenda.current).filter(Ref::is_some).map(|current| self[current])?;
        Some((intention.serial, if intention.top.is_some() { self[intention.top].depth } else { 0 }))
    }

    /// Whether some intention waits.
    pub fn is_waiting(&self) -> bool {
        !self.station(Station::Parked).is_empty()
    }

    fn strand(&mut self, intention: Ref<Intention>) -> Result<Strand> {
        let record = self[intention];
        let frames = self.frames(intention, Scan::Own).zip(0..);
        let frames = frames.filter(|&(frame, position)| position.min(self[frame].depth) < SHOWN_FRAMES);
        let frames: Vec<_> = frames.map(|(frame, _)| frame).collect();
        let awaits = match record.monitor.is_some().then(|| self[record.monitor]) {
            _ if !record.is_at(Station::Parked) => None,
            Some(monitor) if matches!(monitor.awaited(), Awaited::Event | Awaited::Formula) => {
                Some(self.terms.named(Name::Wait, &[monitor.subject])?)
            }
            Some(monitor) if monitor.awaited() == Awaited::Time => {
                let ticks = self.terms.number(monitor.ticks())?;
                Some(self.terms.named(Name::Wait, &[ticks])?)
            }
            _ => self.waiting_reason(intention)?,
        };
        let parent = record.parent.is_some().then(|| self[record.parent]);
        let bottom = self.frames(intention, Scan::Own).last();
        Ok(Strand {
            id: record.serial,
            parent: parent.map(|parent| parent.serial),
            is_current: intention == self.roots.agenda.current,
            is_frozen: record.is_frozen(),
            awaits,
            event: record.event.is_some().then(|| self.whole_event(record.event)).transpose()?,
            plans: frames.into_iter().rev().map(|frame| self.running(frame)).collect::<Result<_>>()?,
            tokens: (record.is(Intention::GRAPH) && record.first_branch.is_some())
                .then(|| self.tokens(intention).collect()),
            transition: parent.filter(|parent| parent.is(Intention::GRAPH)).and(bottom).map(|it| self[it].predicate),
        })
    }

    fn running(&mut self, frame: Ref<Frame>) -> Result<Running> {
        let (record, routine) = (self[frame], self.frame_routine(frame));
        let has_goal = !record.is(Frame::BRANCH) && record.trigger() != Trigger::Inline;
        let goal = has_goal.then(|| self.whole(record.trigger(), self.frame_subject(frame))).transpose()?;
        Ok(Running {
            goal,
            depth: record.depth,
            plan: self.place(routine, None),
            step: self.place(routine, Some(record.pc)),
            variables: self.variables(record.environment).collect(),
            frame: frame.0,
        })
    }

    /// A goal or event with its annotations, unless those say only that it is the agent's own.
    fn whole(&mut self, trigger: Trigger, subject: Subject) -> Result<(Trigger, Word)> {
        let is_own = subject.parts.annotations == self.roots.beliefs.own_source;
        let subject = if is_own { subject.with(subject.parts.core, Word::NIL) } else { subject };
        Ok((trigger, self.terms.assemble(subject.parts)?))
    }

    fn whole_event(&mut self, event: Ref<Event>) -> Result<(Trigger, Word)> {
        self.whole(self[event].trigger(), self.event_subject(event))
    }

    /// The events that wait for their turn.
    pub fn pending_events(&mut self) -> Result<Vec<(Trigger, Word)>> {
        let agenda = self.roots.agenda;
        let queues = [agenda.urgent_events, agenda.announcements, agenda.events, agenda.deferred];
        let events: Vec<_> = queues.iter().flat_map(|queue| queue.iter(&self.terms.heap)).collect();
        events.into_iter().map(|event| self.whole_event(event)).collect()
    }

    /// The sender, performative and content of each message that has not been read.
    pub fn unread_mail(&self) -> Vec<[Word; 3]> {
        let mail = self.roots.agenda.mail.iter(&self.terms.heap);
        let messages = mail.map(|mail| Message::unpack(&self.terms, self[mail].content));
        messages.map(|message| [message.sender, message.performative, message.content]).collect()
    }

    /// Quoted code of a frame's plan, with the values that its variables have. The frame stays as it is.
    fn quote(&mut self, frame: Ref<Frame>, offset: u32) -> Result<Option<Word>> {
        let environment = Ref::<Environment>::new(self.terms.heap.duplicate(self[frame].environment.0)?);
        (offset != 0).then(|| self.build_at(environment, offset)).transpose()
    }

    /// The context of a plan, with the values that its variables have.
    pub fn context_of(&mut self, plan: &Running) -> Result<Option<Word>> {
        let frame = Ref::new(plan.frame);
        let quoted = self.quote(frame, self.header(self.frame_routine(frame), Header::Quotation))?;
        Ok(quoted.and_then(|quoted| self.terms.plan_parts(quoted)).map(|parts| parts.context))
    }

    /// The step that the current intention has reached, with the values that its variables have.
    pub fn current_step(&mut self) -> Result<Option<Word>> {
        let Some(top) = self.position().map(|_| self.top()).filter(Ref::is_some) else { return Ok(None) };
        self.quote(top, self.site(self.frame_routine(top), self[top].pc).map_or(0, |site| site[Site::Term as usize]))
    }

    /// The event for which a plan is being chosen, or has just been.
    pub fn selected_event(&mut self) -> Result<(Trigger, Word)> {
        self.whole_event(self.roots.selection.event)
    }

    /// The trigger and the fate of each plan about the goal of a running plan, or else about the selected event.
    pub fn rivals_of(&mut self, plan: Option<&Running>) -> Result<Vec<(Place, Fate)>> {
        let (trigger, subject, scope, passed, chosen) = match plan.map(|plan| Ref::<Frame>::new(plan.frame)) {
            Some(frame) => {
                let record = self[frame];
                (record.trigger(), self.frame_subject(frame), record.outer, record.passed, self.frame_routine(frame))
            }
            None => {
                let (event, passed) = (self.roots.selection.event, self.roots.selection.passed);
                (self[event].trigger(), self.event_subject(event), self[event].scope, passed, Word::NULL)
            }
        };
        let present = |passed: Ref<Passed>| Some(passed).filter(Ref::is_some);
        let (mut plans, mut rivals, mut is_settled) = (self.listed_plans(trigger, subject, scope)?, Vec::new(), false);
        while let Some((routine, _)) = self.next_plan(&mut plans) {
            let passed = core::iter::successors(present(passed), |&passed| present(self[passed].earlier));
            let fate = match passed.map(|passed| self[passed]).find(|passed| passed.routine == routine) {
                _ if routine == chosen => Fate::Chosen,
                Some(Passed { furthest, .. }) if self.is_at_untried(routine, furthest) => Fate::Tried,
                Some(Passed { furthest, .. }) => Fate::False(self.place(routine, Some(furthest))),
                None if is_settled => Fate::Unasked,
                None => Fate::Mismatch,
            };
            is_settled |= fate == Fate::Chosen;
            if !self.is_built_in(routine) {
                rivals.push((self.place(routine, None), fate));
            }
        }
        Ok(rivals)
    }
}
