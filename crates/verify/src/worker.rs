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
    /// The nodes at which agents have overrun their tick.
    pub(crate) overrun: &'a FxHashSet<Node>,
}

/// A step to a node that may be new or cheaper, or one that the graph must have.
pub(crate) struct Arrival {
    pub(crate) from: Node,
    pub(crate) cost: u64,
    /// If it is an edge of the graph.
    pub(crate) label: Option<Label>,
    /// Who takes it, if agents can move while a deadline is pending.
    pub(crate) before_deadline: Option<Mover>,
    /// Whether that deadline waits for them.
    pub(crate) holds_deadline: bool,
    /// Whether it is a tick of an overrun, after which the deadline is still pending.
    pub(crate) prolongs_overrun: bool,
    pub(crate) hash: u32,
    stage: u32,
    /// Where its state ends among the worker's bytes.
    end: usize,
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
            let has_overrun = !view.overrun.is_empty() && view.overrun.contains(&node);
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
                        let (hash, cost) =
                            (Key { state, stage }.hash(), cost.saturating_add(view.objective.cost(step)));
                        let label = keeps_edges.then_some(Label { mover: step.mover, put_off });
                        self.bytes.extend_from_slice(state);
                        let holds_deadline = deadline.is_some_and(|deadline| deadline.is_held);
                        let is_instant = holds_deadline || step.mover == Mover::Draw;
                        let (before_deadline, end) =
                            (deadline.filter(|_| is_instant).map(|_| step.mover), self.bytes.len());
                        let prolongs_overrun = step.mover == Mover::Deadline
                            && deadline.is_some_and(|it| Overruns::is_prolonged(it.delay));
                        self.arrivals.push(Arrival {
                            from: node,
                            cost,
                            label,
                            before_deadline,
                            holds_deadline,
                            prolongs_overrun,
                            hash,
                            stage,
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
            let key = Key { state: &self.bytes[state.clone()], stage: arrival.stage };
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
            (arrival, (arrival.stage != NO_STAGE).then_some(Key { state, stage: arrival.stage }))
        })
    }
}
