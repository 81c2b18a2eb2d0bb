//! Expanding nodes. Workers only read the search, so they run side by side, and their findings are merged in order.

use conatus_system::explore::{Expansion, Space};
use rustc_hash::FxHashMap;

use crate::Objective;
use crate::automaton::{Automaton, Target};
use crate::frontier::{Frontier, NO_PARENT};
use crate::graph::Label;
use crate::store::{Key, Node, Store};

/// What workers read.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) space: &'a Space,
    pub(crate) automaton: &'a Automaton,
    pub(crate) store: &'a Store,
    pub(crate) frontier: &'a Frontier,
    pub(crate) objective: Objective,
}

/// A step to a node that may be new or cheaper, or one that the graph must have.
pub(crate) struct Arrival {
    pub(crate) from: Node,
    pub(crate) cost: u64,
    /// If it is an edge of the graph.
    pub(crate) label: Option<Label>,
    pub(crate) hash: u32,
    stage: u32,
    /// Where its state ends among the worker's bytes.
    end: usize,
}

#[derive(Default)]
pub(crate) struct Worker {
    pub(crate) expansion: Expansion,
    /// For each stage and set of truths, where the automaton may go, and whether it may come back to that stage.
    targets: FxHashMap<(u32, u64), (Vec<Target>, bool)>,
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
            if !view.space.expand(key.map(|key| key.state), &mut self.expansion) {
                self.incomplete.push(node);
                continue;
            }
            let (stage, truths) = (key.map_or(Automaton::DONE, |key| key.stage), self.expansion.truths);
            let (targets, keeps_edges) = self.targets.entry((stage, truths)).or_insert_with(|| match key {
                Some(_) => (view.automaton.targets(stage, truths), view.automaton.may_recur(stage)),
                None => (vec![Target { stage: Automaton::START, put_off: 0 }], false),
            });
            for &Target { stage, put_off } in targets.iter() {
                if stage == Automaton::DONE {
                    self.goal = Some(node);
                    return;
                }
                for (step, state) in self.expansion.steps() {
                    if !*keeps_edges && key.is_some_and(|key| key.stage == stage && key.state == state) {
                        continue;
                    }
                    let (hash, cost) = (Key { state, stage }.hash(), cost.saturating_add(view.objective.cost(step)));
                    let label = keeps_edges.then_some(Label { mover: step.mover, put_off });
                    self.bytes.extend_from_slice(state);
                    self.arrivals.push(Arrival { from: node, cost, label, hash, stage, end: self.bytes.len() });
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
            let key = Key { state: &self.bytes[state.clone()], stage: arrival.stage };
            let is_known = |node| view.frontier.cost(node) <= arrival.cost;
            if arrival.label.is_none() && view.store.find(key, arrival.hash).is_some_and(is_known) {
                return false;
            }
            self.bytes.copy_within(state.clone(), kept);
            kept += state.len();
            arrival.end = kept;
            true
        });
    }

    pub(crate) fn arrivals(&self) -> impl Iterator<Item = (&Arrival, Key<'_>)> {
        let mut start = 0;
        self.arrivals.iter().map(move |arrival| {
            let state = &self.bytes[std::mem::replace(&mut start, arrival.end)..arrival.end];
            (arrival, Key { state, stage: arrival.stage })
        })
    }
}
