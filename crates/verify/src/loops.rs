//! Loops that the automaton accepts, and that are fair.

use std::collections::VecDeque;

use conatus_system::Splitter;
use conatus_system::explore::Mover;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Fairness;
use crate::graph::{Graph, Label};
use crate::store::Node;

/// A loop from a node back to it, as the label of each step and where that leads.
pub(crate) struct Lasso {
    pub(crate) entry: Node,
    pub(crate) steps: Vec<(Label, Node)>,
}

/// What the loops of a graph come to.
pub(crate) struct Loops {
    /// A fair, accepted loop, through the cheapest node that is on one.
    pub(crate) best: Option<Lasso>,
    /// Whether agents can go round an accepted loop that is unfair to the clock.
    pub(crate) holds_clock: bool,
}

impl Fairness {
    /// What this promises one mover. Time cannot be held up by things that never have to happen.
    fn towards(self, mover: Mover) -> Fairness {
        match mover {
            Mover::Agent(_) => self,
            Mover::Clock | Mover::Due if self != Fairness::None => Fairness::Strong,
            Mover::Deadline if self != Fairness::None => Fairness::Weak,
            Mover::Ended(_)
            | Mover::Clock
            | Mover::Due
            | Mover::Deadline
            | Mover::Draw
            | Mover::World
            | Mover::Nobody => Fairness::None,
        }
    }
}

/// What has happened at some nodes, and on some of their edges.
struct Tally {
    fairness: Fairness,
    nodes: usize,
    /// For each mover, at how many of the nodes it is enabled, and the last count at which it was.
    enabled: FxHashMap<Mover, [usize; 2]>,
    moved: FxHashSet<Mover>,
    /// The `U` that every edge puts off.
    put_off: u64,
}

impl Tally {
    fn new(fairness: Fairness) -> Self {
        Tally { fairness, nodes: 0, enabled: FxHashMap::default(), moved: FxHashSet::default(), put_off: u64::MAX }
    }

    fn visit(&mut self, graph: &Graph, node: Node) {
        self.nodes += 1;
        for (_, label) in graph.edges(node) {
            let [count, last] = self.enabled.entry(label.mover).or_default();
            *count += usize::from(std::mem::replace(last, self.nodes) != self.nodes);
            // Where nothing has to happen, any time can pass.
            self.moved.extend((label.mover == Mover::Nobody).then_some(Mover::Clock));
        }
    }

    fn take(&mut self, label: Label) {
        self.moved.insert(label.mover.served());
        self.put_off &= label.put_off;
    }

    /// The movers that repeating all this for ever would be unfair to, with what each is promised.
    fn wronged(&self) -> Vec<(Mover, Fairness)> {
        let idle = self.enabled.iter().filter(|(mover, _)| !self.moved.contains(mover));
        idle.filter_map(|(&mover, &[count, _])| match self.fairness.towards(mover) {
            Fairness::Weak if count == self.nodes => Some((mover, Fairness::Weak)),
            Fairness::Strong => Some((mover, Fairness::Strong)),
            _ => None,
        })
        .collect()
    }
}

fn is_enabled(graph: &Graph, node: Node, mover: Mover) -> bool {
    graph.edges(node).any(|(_, label)| label.mover == mover)
}

pub(crate) fn find(graph: &Graph, fairness: Fairness, cost: impl Fn(Node) -> u64) -> Loops {
    let mut splitter = Splitter::new(graph.len());
    let mut open = graph.cycles(&mut splitter, &Vec::from_iter(0..graph.len() as Node));
    let (mut best, mut holds_clock) = (None::<(Node, Vec<Node>)>, false);
    let (mut component_of, mut number) = (vec![0u32; graph.len()], 0);
    while let Some(mut component) = open.pop() {
        number += 1;
        component.iter().for_each(|&node| component_of[node as usize] = number);
        let mut tally = Tally::new(fairness);
        for &node in &component {
            tally.visit(graph, node);
            let inner = graph.edges(node).filter(|&(to, _)| component_of.get(to as usize) == Some(&number));
            inner.for_each(|(_, label)| tally.take(label));
        }
        let wronged = tally.wronged();
        if tally.put_off == 0 && wronged.is_empty() {
            let Some(entry) = component.iter().copied().min_by_key(|&node| (cost(node), node)) else { continue };
            if best.as_ref().is_none_or(|&(other, _)| (cost(entry), entry) < (cost(other), other)) {
                best = Some((entry, component));
            }
        } else if tally.put_off == 0 {
            let is_agent = |mover: &Mover| matches!(mover, Mover::Agent(_));
            holds_clock |= tally.moved.iter().any(is_agent) && !wronged.iter().all(|(mover, _)| is_agent(mover));
            // A loop can still be fair to a mover that never moves, by keeping it disabled.
            component.retain(|&node| !wronged.iter().any(|&(mover, _)| is_enabled(graph, node, mover)));
            open.extend(graph.cycles(&mut splitter, &component));
        }
    }
    let best = best.and_then(|(entry, component)| close_loop(graph, fairness, entry, &component.into_iter().collect()));
    Loops { best, holds_clock }
}

/// Walks through a fair component, always to the nearest thing that is still owed, and then back.
fn close_loop(graph: &Graph, fairness: Fairness, entry: Node, component: &FxHashSet<Node>) -> Option<Lasso> {
    let (mut tally, mut steps, mut at) = (Tally::new(fairness), Vec::new(), entry);
    tally.visit(graph, entry);
    loop {
        let (wronged, put_off) = (tally.wronged(), tally.put_off);
        let is_paid = wronged.is_empty() && put_off == 0;
        if is_paid && at == entry {
            return Some(Lasso { entry, steps });
        }
        let amends = |to, label: Label, &(mover, promise): &(Mover, Fairness)| {
            label.mover.served() == mover
                || (mover == Mover::Clock && is_enabled(graph, to, Mover::Nobody))
                || (promise == Fairness::Weak && !is_enabled(graph, to, mover))
        };
        let is_wanted = |to, label: Label| match is_paid {
            true => to == entry,
            false => put_off & !label.put_off != 0 || wronged.iter().any(|owed| amends(to, label, owed)),
        };
        for (label, to) in walk(graph, component, at, is_wanted)? {
            tally.take(label);
            tally.visit(graph, to);
            steps.push((label, to));
            at = to;
        }
    }
}

/// The fewest edges within a component that end with a wanted one.
fn walk(
    graph: &Graph,
    component: &FxHashSet<Node>,
    from: Node,
    is_wanted: impl Fn(Node, Label) -> bool,
) -> Option<Vec<(Label, Node)>> {
    let (mut queue, mut came_by) = (VecDeque::from([from]), FxHashMap::<Node, (Node, Label)>::default());
    while let Some(mut node) = queue.pop_front() {
        // Where the run can simply stay, that is the plainest loop.
        let edges = graph.edges(node).filter(|(to, _)| component.contains(to));
        let wanted = edges.clone().filter(|&(to, label)| is_wanted(to, label));
        if let Some((to, label)) = wanted.min_by_key(|(_, label)| label.mover == Mover::World) {
            let mut path = vec![(label, to)];
            while let Some(&(before, label)) = came_by.get(&node) {
                path.push((label, std::mem::replace(&mut node, before)));
            }
            path.reverse();
            return Some(path);
        }
        for (to, label) in edges.filter(|&(to, _)| to != from) {
            came_by.entry(to).or_insert_with(|| {
                queue.push_back(to);
                (node, label)
            });
        }
    }
    None
}
