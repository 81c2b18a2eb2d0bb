//! The states of a system as a graph whose edges carry one action, one event or nothing.

use std::sync::Arc;

use super::TraceEnd;

/// The start is node 0.
pub(super) type Node = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Agent,
    Event,
    /// An event between two turns, where the agents may have done all but finish.
    EventBetweenTurns,
}

pub(super) struct Edge {
    pub(super) label: Option<Arc<str>>,
    pub(super) origin: Origin,
    pub(super) to: Node,
}

impl Edge {
    pub(super) fn is_action(&self) -> bool {
        self.label.is_some() && self.origin == Origin::Agent
    }
}

#[derive(Default)]
struct Vertex {
    edges: Vec<Edge>,
    end: Option<TraceEnd>,
}

#[derive(Default)]
pub(super) struct Graph(Vec<Vertex>);

impl Graph {
    pub(super) fn add_node(&mut self) -> Node {
        self.0.push(Vertex::default());
        self.0.len() - 1
    }

    /// Joins two nodes by these labels, through new nodes if there are several. Only the first can be an event.
    pub(super) fn add_path(&mut self, mut from: Node, mut origin: Origin, mut labels: Vec<Arc<str>>, to: Node) {
        let last = labels.pop();
        for label in labels {
            let between = self.add_node();
            self.0[from].edges.push(Edge { label: Some(label), origin, to: between });
            (from, origin) = (between, Origin::Agent);
        }
        self.0[from].edges.push(Edge { label: last, origin, to });
    }

    /// Adds the paths of another graph.
    pub(super) fn unite(&mut self, mut other: Graph) {
        let offset = self.0.len();
        other.0.iter_mut().flat_map(|vertex| &mut vertex.edges).for_each(|edge| edge.to += offset);
        self.0.append(&mut other.0);
        self.add_path(0, Origin::Agent, Vec::new(), offset);
    }

    pub(super) fn set_end(&mut self, node: Node, end: TraceEnd) {
        self.0[node].end = Some(end);
    }

    pub(super) fn end(&self, node: Node) -> Option<TraceEnd> {
        self.0[node].end
    }

    pub(super) fn edges(&self, node: Node) -> &[Edge] {
        &self.0[node].edges
    }

    /// For each node, whether edges of some kind lead from it to a goal.
    pub(super) fn reaching(&self, is_goal: impl Fn(Node) -> bool, is_passable: impl Fn(&Edge) -> bool) -> Vec<bool> {
        let arcs_into =
            |from| self.edges(from).iter().filter(|edge| is_passable(edge)).map(move |edge| (edge.to, from));
        let mut arcs: Vec<(Node, Node)> = (0..self.0.len()).flat_map(arcs_into).collect();
        arcs.sort_unstable();
        let mut reaches: Vec<bool> = (0..self.0.len()).map(is_goal).collect();
        let mut pending: Vec<Node> = (0..self.0.len()).filter(|&node| reaches[node]).collect();
        while let Some(node) = pending.pop() {
            for &(_, from) in arcs[arcs.partition_point(|arc| arc.0 < node)..].iter().take_while(|arc| arc.0 == node) {
                pending.extend((!std::mem::replace(&mut reaches[from], true)).then_some(from));
            }
        }
        reaches
    }
}
