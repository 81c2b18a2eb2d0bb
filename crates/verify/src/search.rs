//! The search of the product of a system and an automaton, cheapest node first, a batch at a time.
//!
//! Batches are cut and merged in one order however many threads there are, so each result is repeatable.

use std::ops::ControlFlow;
use std::time::Instant;

use conatus_system::Overruns;
use conatus_system::explore::{Lack, Mover, Obstacle, Space};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::automaton::Automaton;
use crate::frontier::{Frontier, NO_PARENT};
use crate::graph::{Graph, Label, NOWHERE};
use crate::loops::{self, Lasso, Loops};
use crate::store::{Node, Store};
use crate::worker::{View, Worker};
use crate::{Halt, Objective, Progress, Settings};

/// How many nodes a worker has at a time, and how many workers a batch has.
const SHARE: usize = 256;
const WORKERS: usize = 32;
/// How many lacks are studied before the limits are looked at again.
const MOST_STUDIED: usize = 1024;
/// How many nodes there are when loops are first looked for. That is done again each time they have quadrupled.
const FIRST_LOOK: usize = 64;

/// How a search has ended.
pub(crate) enum End {
    /// No obligation is left at this node.
    Reached(Node),
    Looped(Lasso),
    Exhausted,
    Halted(Halt),
}

pub(crate) type Watcher<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

pub(crate) struct Search<'a> {
    pub(crate) space: Space,
    pub(crate) automaton: &'a Automaton,
    pub(crate) settings: &'a Settings,
    pub(crate) store: Store,
    pub(crate) frontier: Frontier,
    graph: Graph,
    overruns: Overruns,
    /// The nodes at which agents can overrun their tick, by whichever way they have come.
    pub(crate) overrun: FxHashSet<Node>,
    workers: Vec<Worker>,
    started: Instant,
}

impl<'a> Search<'a> {
    pub(crate) fn new(space: Space, automaton: &'a Automaton, settings: &'a Settings) -> Self {
        let (store, frontier, graph) = (Store::new(), Frontier::new(settings.objective), Graph::default());
        let (overruns, overrun, workers) = Default::default();
        Search {
            space,
            automaton,
            settings,
            store,
            frontier,
            graph,
            overruns,
            overrun,
            workers,
            started: Instant::now(),
        }
    }

    pub(crate) fn progress(&self) -> Progress {
        let bytes = self.space.bytes()
            + self.store.bytes()
            + self.frontier.bytes()
            + self.graph.bytes()
            + self.overruns.bytes();
        Progress { states: self.store.len(), bytes, elapsed: self.started.elapsed() }
    }

    pub(crate) fn run(&mut self, watch: Watcher<'_>) -> Result<End, Obstacle> {
        loop {
            match self.attempt(watch)? {
                Some(end @ (End::Exhausted | End::Halted(_))) => match self.find_loop() {
                    Loops { best: Some(lasso), .. } => return Ok(End::Looped(lasso)),
                    // Between two merged turns, an agent may still be able to move, or may have no deadline yet.
                    Loops { holds_clock: true, .. }
                        if matches!(end, End::Exhausted) && !self.space.separate_turns() => {}
                    _ => return Ok(end),
                },
                Some(end) => return Ok(end),
                None => {}
            }
            (self.store, self.frontier) = (Store::new(), Frontier::new(self.settings.objective));
            (self.graph, self.overruns, self.overrun, self.workers) = Default::default();
        }
    }

    /// Searches from the start, unless the space withdraws its states.
    fn attempt(&mut self, watch: Watcher<'_>) -> Result<Option<End>, Obstacle> {
        let (mut batch, mut cost, mut next_look) = (vec![NO_PARENT], 0, FIRST_LOOK);
        // A node that is expanded again may be cheaper than those that are under way.
        let mut highest = 0;
        let mut branching = 1;
        loop {
            let (nodes, states) = (batch.len(), self.store.len());
            if let Some(goal) = self.expand(&mut batch, cost) {
                return Ok(Some(End::Reached(goal)));
            }
            branching = branching.max((self.store.len() - states).div_ceil(nodes.max(1)));
            if !batch.is_empty() {
                if !self.learn()? {
                    return Ok(None);
                }
            } else {
                let next = self.frontier.least_cost();
                // All that takes no time has been seen then, so the cycles of the tick are known.
                let is_complete =
                    next.is_none() || (self.settings.objective == Objective::Fastest && next > Some(highest));
                let is_due = self.store.len() >= next_look;
                if (is_complete || is_due) && !self.pass_time_at_overruns(is_complete) {
                    return Ok(None);
                }
                if is_due {
                    next_look = 4 * self.store.len();
                    // The best loop is known only at the end, but any will do before it.
                    if self.settings.objective == Objective::Some
                        && let Some(lasso) = self.find_loop().best
                    {
                        return Ok(Some(End::Looped(lasso)));
                    }
                }
                let Some(next) = self.frontier.take(self.batch_size(branching), &mut batch) else {
                    return Ok(Some(End::Exhausted));
                };
                (cost, highest) = (next, highest.max(next));
            }
            if let Some(halt) = self.halt(watch) {
                return Ok(Some(End::Halted(halt)));
            }
        }
    }

    /// Has each node expanded again at which agents are now found to overrun. Says whether the states still stand.
    fn pass_time_at_overruns(&mut self, is_complete: bool) -> bool {
        let mut found = self.overruns.find_starts(is_complete);
        found.retain(|&node| self.overrun.insert(node));
        found.iter().for_each(|&node| self.frontier.reopen(node));
        found.is_empty() || self.space.separate_turns()
    }

    /// How many nodes can be expanded without going far past a limit, if each leads to so many new ones.
    fn batch_size(&self, branching: usize) -> usize {
        let Progress { states, bytes, .. } = self.progress();
        let fitting = self.settings.most_bytes.saturating_sub(bytes) / (self.store.bytes() / states.max(1)).max(1);
        (self.settings.most_states.saturating_sub(states).min(fitting) / branching).clamp(1, SHARE * WORKERS)
    }

    fn halt(&self, watch: Watcher<'_>) -> Option<Halt> {
        let (progress, settings) = (self.progress(), self.settings);
        let causes = [
            (progress.states > settings.most_states.min(Settings::MOST_STATES), Halt::States),
            (progress.bytes > settings.most_bytes, Halt::Memory),
            (settings.most_time.is_some_and(|most| progress.elapsed > most), Halt::Time),
            (watch(progress).is_break(), Halt::Interrupted),
        ];
        causes.into_iter().find_map(|(applies, halt)| applies.then_some(halt))
    }

    fn find_loop(&self) -> Loops {
        loops::find(&self.graph, self.settings.fairness, |node| self.frontier.cost(node))
    }

    /// Expands a batch, and leaves in it the nodes that lack something. Gives a goal if one is among the others.
    fn expand(&mut self, batch: &mut Vec<Node>, cost: u64) -> Option<Node> {
        let Search { space, automaton, store, frontier, graph, overruns, overrun, workers, settings, .. } = self;
        let count = batch.len().div_ceil(SHARE);
        workers.resize_with(workers.len().max(count), Worker::default);
        let view = View { space, automaton, store, frontier, objective: settings.objective, overrun };
        match &mut workers[..count] {
            [only] => only.expand(batch, cost, view),
            several => {
                several
                    .par_iter_mut()
                    .zip(batch.par_chunks(SHARE))
                    .for_each(|(worker, share)| worker.expand(share, cost, view));
            }
        }
        batch.clear();
        for worker in &mut workers[..count] {
            if worker.goal.is_some() {
                return worker.goal;
            }
            batch.append(&mut worker.incomplete);
            let mut instant: Vec<(u32, u32, Mover)> = Vec::new();
            for (arrival, key) in worker.arrivals() {
                let node = key.map_or(NOWHERE, |key| {
                    let node = store.find(key, arrival.hash).unwrap_or_else(|| store.add(key, arrival.hash));
                    frontier.offer(node, arrival.from, arrival.cost);
                    node
                });
                if let Some(label) = arrival.label {
                    graph.add(arrival.from, node, label);
                }
                let Some(mover) = arrival.before_deadline else { continue };
                if arrival.label.is_some() && instant.last().is_none_or(|&(from, ..)| from != arrival.from) {
                    graph.add(arrival.from, NOWHERE, Label { mover: Mover::Deadline, put_off: u64::MAX });
                }
                instant.push((arrival.from, node, mover));
            }
            let of_nodes = instant.chunk_by(|one, other| one.0 == other.0);
            for steps in of_nodes.filter(|steps| !store.key(steps[0].0).has_overrun) {
                let own = steps.iter().filter(|step| step.2.is_of_agents());
                overruns.add(steps[0].0, own.map(|&(_, to, mover)| (to, mover)));
            }
        }
        None
    }

    /// Has the space learn what the workers have lacked. Says whether its states still stand.
    fn learn(&mut self) -> Result<bool, Obstacle> {
        let mut lacks: Vec<_> = self.workers.iter_mut().flat_map(|worker| worker.expansion.lacks.drain(..)).collect();
        Lack::drop_repeats(&mut lacks);
        lacks.truncate(MOST_STUDIED);
        let deadline = self.settings.most_time.and_then(|most| self.started.checked_add(most));
        let lessons: Vec<_> = match &lacks[..] {
            [only] => vec![self.space.study(only, deadline)],
            several => several.par_iter().map(|lack| self.space.study(lack, deadline)).collect(),
        };
        self.space.learn(lacks.into_iter().zip(lessons).filter_map(|(lack, lesson)| Some((lack, lesson?))))
    }
}
