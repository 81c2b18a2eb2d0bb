//! The best way known to each node, and the nodes that are still to be expanded, the cheapest first.

use std::collections::{BTreeMap, VecDeque};

use conatus_system::explore::Step;

use crate::Objective;
use crate::store::Node;

/// The parent of a node that a run starts in.
pub(crate) const NO_PARENT: Node = Node::MAX;

impl Objective {
    #[inline]
    pub(crate) fn cost(self, step: Step) -> u64 {
        match self {
            Objective::Some => 0,
            Objective::Shortest => step.acts.into(),
            Objective::Fastest => step.ticks,
        }
    }
}

pub(crate) struct Frontier {
    parents: Vec<Node>,
    /// Empty where all steps are free. The order is then breadth-first.
    costs: Vec<u64>,
    has_costs: bool,
    queues: BTreeMap<u64, VecDeque<Node>>,
}

impl Frontier {
    pub(crate) fn new(objective: Objective) -> Self {
        Frontier {
            parents: Vec::new(),
            costs: Vec::new(),
            has_costs: objective != Objective::Some,
            queues: BTreeMap::new(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let queued: usize = self.queues.values().map(|queue| queue.capacity() * size_of::<Node>()).sum();
        size_of_val(&self.parents[..]) + size_of_val(&self.costs[..]) + queued
    }

    #[inline]
    pub(crate) fn cost(&self, node: Node) -> u64 {
        self.costs.get(node as usize).copied().unwrap_or(0)
    }

    /// Notes a way to a node, unless one as cheap is known. A new node is the next in number.
    #[inline]
    pub(crate) fn offer(&mut self, node: Node, parent: Node, cost: u64) {
        if node as usize == self.parents.len() {
            self.parents.push(parent);
            self.costs.extend(self.has_costs.then_some(cost));
        } else if cost < self.cost(node) {
            (self.parents[node as usize], self.costs[node as usize]) = (parent, cost);
        } else {
            return;
        }
        self.queues.entry(cost).or_default().push_back(node);
    }

    /// Has a node expanded once more.
    pub(crate) fn reopen(&mut self, node: Node) {
        self.queues.entry(self.cost(node)).or_default().push_back(node);
    }

    pub(crate) fn least_cost(&self) -> Option<u64> {
        self.queues.keys().next().copied()
    }

    /// Takes up to so many of the cheapest nodes, and gives their cost.
    pub(crate) fn take(&mut self, most: usize, batch: &mut Vec<Node>) -> Option<u64> {
        let (cost, mut queue) = self.queues.pop_first()?;
        batch.clear();
        batch.extend(queue.drain(..most.min(queue.len())).filter(|&node| self.cost(node) == cost));
        self.queues.extend((!queue.is_empty()).then_some((cost, queue)));
        Some(cost)
    }

    /// The nodes from the start to this one.
    pub(crate) fn path_to(&self, node: Node) -> Vec<Node> {
        let parent = |&node: &Node| Some(self.parents[node as usize]).filter(|&parent| parent != NO_PARENT);
        let mut path: Vec<_> = std::iter::successors(Some(node), parent).collect();
        path.reverse();
        path
    }
}
