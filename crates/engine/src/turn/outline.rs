//! The trees of a settled agent as plain values, so that a host can check what must be true of them.

use alloc::string::String;
use alloc::vec::Vec;

use crate::agent::Agent;
use crate::fault::Result;
use crate::image::Word;
use crate::intentions::{Awaited, Frame, Intention, Monitor, Scan, Station};
use crate::storage::{Ref, Storage};
use crate::terms::Style;

/// An intention, or a branch of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// Its number, which it keeps for life.
    pub id: u32,
    /// The numbers of its own branches. A guard has its block, and then any repair.
    pub branches: Vec<u32>,
    /// The goals and events that it handles, outermost first, each with how many plans it has tried if it retries.
    pub goals: Vec<(String, usize)>,
    /// Where it is in the code.
    pub address: u32,
    /// What it does there.
    pub activity: Activity,
    /// Whether a guard has suspended it.
    pub is_frozen: bool,
    /// The number of the move that is its own, if it has one.
    pub next_move: Option<u32>,
}

/// What a [`Branch`] does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It takes a step next.
    Stepping,
    /// It has only to start branches or to pass on a result, which settling does.
    Passing,
    /// Its last goal needs a plan.
    Selecting,
    /// It waits for this formula.
    Waiting(String),
    /// It guards a block.
    Guarding {
        /// What must hold.
        formula: String,
        /// Whether it is a `maintain`.
        is_active: bool,
    },
    /// It runs a graph.
    Graph {
        /// Each state that has a token, and each input of each running transition.
        held: Vec<u32>,
    },
    /// It waits for something else.
    Parked,
}

impl<S: Storage> Agent<S> {
    /// Every intention and branch of an agent that is settled.
    pub fn outline(&mut self) -> Result<Vec<Branch>> {
        let mut all = Vec::new();
        self.for_each_intention(|agent, intention| agent.branch(intention).map(|branch| all.push(branch)))?;
        Ok(all)
    }

    /// For each formula that a change of belief would wake, the [`Branch::id`] that it belongs to, if that still
    /// waits for it.
    pub fn watchers(&mut self) -> Result<Vec<Option<u32>>> {
        let (mut lists, mut relations) = (Vec::from([self.roots.agenda.watching_all]), self.all_relations()?);
        while let Some(relation) = self.next_relation(&mut relations) {
            lists.push(self[relation].watches);
        }
        let owner = |monitor: Ref<Monitor>| {
            let (Monitor { frame, intention, .. }, owner) = (self[monitor], self[self[monitor].intention]);
            let is_own = owner.monitor == monitor || self.frames(intention, Scan::Own).any(|own| own == frame);
            (is_own && !owner.is_at(Station::Gone)).then_some(owner.serial)
        };
        Ok(lists.iter().flat_map(|list| list.iter(&self.terms.heap)).map(|watch| owner(self[watch].monitor)).collect())
    }

    fn branch(&mut self, intention: Ref<Intention>) -> Result<Branch> {
        let (record, station) = (self[intention], self[intention].station_when_thawed());
        let present = |branch: Ref<Intention>| Some(branch).filter(Ref::is_some);
        let branches = core::iter::successors(present(record.first_branch), |&at| present(self[at].next_branch));
        let branches = branches.map(|branch| self[branch].serial).collect();
        let frames = self.frames(intention, Scan::Own).filter(|&frame| !self[frame].is(Frame::BRANCH));
        let mut goals: Vec<_> = frames.map(|frame| (self[frame].literal, self.tried_by(frame))).collect();
        goals.reverse();
        if station == Station::Queued {
            let event = self[record.event];
            goals.push((event.literal, self.terms.heap.cell(event.tried).map_or(Word::NIL, |[_, tried]| tried)));
        }
        let goals = goals.into_iter().map(|(goal, tried)| Ok((self.source_of(goal)?, self.terms.list_length(tried)?)));
        let goals = goals.collect::<Result<_>>()?;
        let monitor = record.monitor.is_some().then(|| self[record.monitor]);
        let activity = match (station, monitor.map(|monitor| (monitor.awaited(), monitor))) {
            (Station::Queued, _) => Activity::Selecting,
            (Station::Ready | Station::Urgent, _) if self.is_forced(intention) => Activity::Passing,
            (Station::Ready | Station::Urgent, _) => Activity::Stepping,
            (_, Some((Awaited::Formula, wait))) => Activity::Waiting(self.source_of(wait.subject)?),
            (_, Some((Awaited::Guard, guard))) => {
                Activity::Guarding { formula: self.source_of(guard.subject)?, is_active: guard.duration != 0 }
            }
            _ if record.is(Intention::GRAPH) && record.first_branch.is_some() => {
                Activity::Graph { held: self.held_states(intention).collect() }
            }
            _ => Activity::Parked,
        };
        let mut movers = self.leaves().chain(self.open_events().map(|event| self[event].intention));
        Ok(Branch {
            id: record.serial,
            branches,
            goals,
            address: if record.top.is_some() { self[record.top].pc } else { 0 },
            activity,
            is_frozen: record.is_frozen(),
            next_move: movers.position(|mover| mover == intention).map(|number| number as u32),
        })
    }

    fn tried_by(&self, frame: Ref<Frame>) -> Word {
        let mut monitor = self[frame].monitors;
        while monitor.is_some() && self[monitor].awaited() != Awaited::Tried {
            monitor = self[monitor].sibling;
        }
        if monitor.is_some() { self[monitor].subject } else { Word::NIL }
    }

    fn source_of(&mut self, term: Word) -> Result<String> {
        self.terms.show(term, Style::Source).map(|text| self.terms.text_of(text).into())
    }
}
