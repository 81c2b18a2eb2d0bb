//! What queries can see of an agent in the middle of a turn: its mind between any two steps.
//!
//! Nothing else moves meanwhile, so these are no states of a search. They label the step that the turn is. Once the turn
//! has changed the world or the agents, they are judged beside what it leaves of those.

use conatus_engine::image::Action;
use conatus_engine::{Moment, Result};
use rustc_hash::FxHashSet;

use super::assumptions::Habits;
use super::catalogue::Keyed;
use super::mind::Mind;
use super::story::goals;
use crate::Agent;
use crate::probe::Probe;
use crate::system::System;
use crate::watching::Watcher;
use crate::world::Key;

/// What the key of a glimpse starts with, and that of no other mind.
const MARK: u8 = 2;

pub(super) struct Glimpses {
    beliefs: FxHashSet<u32>,
    goals: FxHashSet<u32>,
    details: u8,
    /// What could last be seen.
    view: Vec<u8>,
    minds: Result<Vec<Keyed<Box<Mind>>>>,
    probe: Probe,
    /// At the first glimpse after any: the [`outer_changes`](crate::probe::Notes::outer_changes), and the minds so far.
    first_late: Option<(u32, usize)>,
}

/// Each mind that looked different from the one before it.
pub(super) struct Course {
    pub(super) minds: Vec<Keyed<Box<Mind>>>,
    /// How many came before the turn had changed the world or the agents.
    pub(super) early: usize,
}

impl Glimpses {
    pub(super) fn new(habits: &Habits, details: u8, probe: Probe) -> Self {
        let (beliefs, goals) = (habits.observed.clone(), habits.observed_goals.clone());
        Glimpses { beliefs, goals, details, view: Vec::new(), minds: Ok(Vec::new()), probe, first_late: None }
    }

    /// There is no course if some glimpse fits neither the state before the turn nor the one after it.
    pub(super) fn finish(self, outer_changes: u32) -> Result<Option<Course>> {
        let minds = self.minds?;
        let (seen, early) = self.first_late.unwrap_or((outer_changes, minds.len()));
        Ok((seen == outer_changes).then_some(Course { minds, early }))
    }

    /// Bytes that are equal for two agents of which the queries say the same.
    fn view_of(&self, agent: &mut Agent) -> Result<Vec<u8>> {
        let mut view = [&[MARK], agent.name().as_bytes(), &[0]].concat();
        if self.goals.contains(&Key::ANYTHING.predicate) {
            let tickets = agent.encode_in_detail(0, self.details, &mut view)?;
            view.extend(tickets.into_iter().flat_map(u32::to_le_bytes));
            return Ok(view);
        }
        for action in [Action::Desire, Action::Intend].into_iter().filter(|_| !self.goals.is_empty()) {
            let mut rest = goals(agent, action)?;
            while let Some(goal) = agent.terms().next_item(&mut rest) {
                let core = agent.terms().core(goal);
                if self.goals.contains(&Key::predicate_of(agent.terms(), Some(core))) {
                    let bytes = agent.encode_term(goal)?;
                    view.extend((bytes.len() as u32).to_le_bytes().into_iter().chain(bytes));
                }
            }
            view.extend(0u32.to_le_bytes());
        }
        let sees_all = self.beliefs.contains(&Key::ANYTHING.predicate);
        let is_seen = |terms: &mut _, functor, arity| {
            sees_all || self.beliefs.contains(&Key::of_predicate(terms, functor, arity).predicate)
        };
        agent.encode_beliefs(is_seen, self.details, &mut view).map(|()| view)
    }

    fn look_at(&mut self, agent: &Agent) -> Result<()> {
        let outer_changes = self.probe.notes().outer_changes;
        let is_first_late = outer_changes > 0 && self.first_late.is_none();
        if is_first_late {
            self.first_late = Some((outer_changes, self.minds.as_ref().map_or(0, Vec::len)));
        }
        if self.beliefs.is_empty() && self.goals.is_empty() {
            return Ok(());
        }
        let mut agent = agent.committed()?;
        agent.follow(false);
        let view = self.view_of(&mut agent)?;
        let earlier = std::mem::replace(&mut self.view, view);
        // The first view is that of the state which the turn starts in.
        if let (Ok(minds), true) = (&mut self.minds, is_first_late || !(earlier.is_empty() || earlier == self.view)) {
            let bytes = agent.compact()?;
            minds.push(Keyed { key: self.view[..].into(), part: Box::new(Mind::new(agent, 0)), bytes });
        }
        Ok(())
    }
}

impl Watcher for Glimpses {
    fn moment(&mut self, _: &System, agent: &mut Agent, moment: Moment) {
        match moment {
            // These two come within a step, which is atomic.
            Moment::Action(_) | Moment::Message { .. } => {}
            // This is the state after the turn.
            Moment::Turn { has_acted: true } => {}
            Moment::Chosen(_) => self.glimpse(&agent.having_chosen()),
            _ => self.glimpse(agent),
        }
    }

    fn glimpse(&mut self, agent: &Agent) {
        if let Err(fault) = self.look_at(agent) {
            self.minds = Err(fault);
        }
    }

    fn world_event(&mut self, _: &str) {}
}
