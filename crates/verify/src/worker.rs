//! Expanding nodes. Workers only read the search, so they run side by side, and their findings are merged in order.

use conatus_system::Overruns;
use conatus_system::explore::{Expansion, Mover, Space};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Objective;
use crate::automaton::{Automaton, Target};
use crate::frontier::{Frontier, NO_PARENT};
use crate::graph::Label;
use crate::store::{Key, Node, Store};

/// What stands for the stage before the first state, and after a step in the course of which the automaton is stuck.
const NO_STAGE: u32 = u32::MAX;

/// What workers read.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) space: &'a Space,
    pub(crate) automaton: &'a Automaton,
    pub(crate) store: &'a Store,
    pub(crate) frontier: &'a Frontier,
    pub(crate) objective: Objective,
    /// The nodes at which agents can overrun their tick, by whichever way they have come.
    pub(crate) overrun: &'a FxHashSet<Node>,
}

impl View<'_> {
    /// The node for a state to which an overrun goes on. It needs none of its own if one can start there anyway.
    #[cold]
    fn within_overrun<'k>(self, key: Key<'k>) -> Key<'k> {
        let may_start = self.store.find(key, key.hash()).is_some_and(|node| self.overrun.contains(&node));
        Key { has_overrun: !may_start, ..key }
    }
}

/// Whether agents that have overrun a tick still do after a step. An event ends that, and so does the deadline.
fn prolongs_overrun(mover: Mover, delay: u64) -> bool {
    mover.is_of_agents() || (mover == Mover::Deadline && Overruns::is_prolonged(delay))
}

/// A step to a node that may be new or cheaper, or one that the graph must have.
pub(crate) struct Arrival {
    pub(crate) from: Node,
    pub(crate) cost: u64,
    /// If it is an edge of the graph.
    pub(crate) label: Option<Label>,
    /// Who takes it, if agents can move while a deadline is pending.
    pub(crate) before_deadline: Option<Mover>,

    pub(crate) hash: u32,
    stage: u32,
    has_overrun: bool,
    /// Where its state ends among the worker's bytes.
    end: usize,
}

impl Arrival {
    #[inline]
    fn key<'k>(&self, state: &'k [u8]) -> Key<'k> {
        Key { state, stage: self.stage, has_overrun: self.has_overrun }
    }
}

#[derive(Default)]
pub(crate) struct Worker {
    pub(crate) expansion: Expansion,
    /// For each stage and set of truths, where the automaton may go, and whether it may come back to that stage.
    targets: FxHashMap<(u32, [u64; 2]), (Vec<Target>, bool)>,
    arrivals: Vec<Arrival>,
    bytes: Vec<u8>,
    /// The nodes that must wait for the lacks of the expansion.
    pub(crate) incomplete: Vec<Node>,
    /// The first node at which no obligation is left.
    pub(crate) goal: Option<Node>,
}

impl Worker {
    pub(crate) fn expand(&mut self, nodes: &[Node], cost: u64, view: View<'_>) {
        self.arrivals.clear();
        self.bytes.clear();
        for &node in nodes {
            let key = (node != NO_PARENT).then(|| view.store.key(node));
            let has_overrun =
                !view.overrun.is_empty() && (key.is_some_and(|key| key.has_overrun) || view.overrun.contains(&node));
            if !view.space.expand(key.map(|key| key.state), has_overrun, &mut self.expansion) {
                self.incomplete.push(node);
                continue;
            }
            let (stage, truths) = (key.map_or(NO_STAGE, |key| key.stage), self.expansion.truths);
            let (targets, keeps_edges) = self.targets.entry((stage, truths)).or_insert_with(|| match key {
                Some(_) => (view.automaton.targets_from(stage, truths), view.automaton.may_recur(stage)),
                None => (vec![Target::START], false),
            });
            let deadline = self.expansion.deadline;
            for &target in targets.iter() {
                if target.stage == Automaton::DONE {
                    self.goal = Some(node);
                    return;
                }
                for (step, state) in self.expansion.steps() {
                    let mut arrive = |Target { stage, put_off }| {
                        let is_loop = key.is_some_and(|key| key.stage == stage && key.state == state);
                        if is_loop && !*keeps_edges && deadline.is_none() {
                            return;
                        }
                        let mut next = Key { state, stage, has_overrun: false };
                        if has_overrun
                            && stage != NO_STAGE
                            && deadline.is_some_and(|it| prolongs_overrun(step.mover, it))
                        {
                            next = view.within_overrun(next);
                        }
                        let (hash, cost) = (next.hash(), cost.saturating_add(view.objective.cost(step)));
                        let label = keeps_edges.then_some(Label { mover: step.mover, put_off });
                        self.bytes.extend_from_slice(state);
                        let (before_deadline, end) = (deadline.map(|_| step.mover), self.bytes.len());
                        self.arrivals.push(Arrival {
                            from: node,
                            cost,
                            label,
                            before_deadline,

                            hash,
                            stage,
                            has_overrun: next.has_overrun,
                            end,
                        });
                    };
                    match self.expansion.glimpses(step) {
                        [] => arrive(target),
                        glimpses => match &view.automaton.targets_through(target, glimpses)[..] {
                            // Its mover is enabled all the same, which fairness and overruns must know.
                            [] if *keeps_edges || deadline.is_some() => arrive(Target { stage: NO_STAGE, ..target }),
                            reached => reached.iter().copied().for_each(arrive),
                        },
                    }
                }
            }
        }
        self.drop_known(view);
    }

    /// Leaves out the arrivals that bring nothing. In a loop of their own, the misses of the cache overlap.
    fn drop_known(&mut self, view: View<'_>) {
        let (mut start, mut kept) = (0, 0);
        self.arrivals.retain_mut(|arrival| {
            let state = std::mem::replace(&mut start, arrival.end)..arrival.end;
            let key = arrival.key(&self.bytes[state.clone()]);
            let is_known = |node| view.frontier.cost(node) <= arrival.cost;
            if arrival.label.is_none()
                && arrival.before_deadline.is_none()
                && view.store.find(key, arrival.hash).is_some_and(is_known)
            {
                return false;
            }
            self.bytes.copy_within(state.clone(), kept);
            kept += state.len();
            arrival.end = kept;
            true
        });
    }

    /// Each with the node that it leads to, if the automaton can follow it.
    pub(crate) fn arrivals(&self) -> impl Iterator<Item = (&Arrival, Option<Key<'_>>)> {
        let mut start = 0;
        self.arrivals.iter().map(move |arrival| {
            let state = &self.bytes[std::mem::replace(&mut start, arrival.end)..arrival.end];
            (arrival, (arrival.stage != NO_STAGE).then_some(arrival.key(state)))
        })
    }
}
