//! The edges of the nodes that an accepted run could come back to, and their strongly connected components.

use conatus_system::Splitter;
use conatus_system::explore::Mover;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::store::Node;

/// Where an edge leads that only says that its mover is owed a move.
pub(crate) const NOWHERE: Node = Node::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub(crate) mover: Mover,
    /// A bit for each `U` that the automaton puts off.
    pub(crate) put_off: u64,
}

#[derive(Default)]
pub(crate) struct Graph {
    /// Each with the number of its label.
    edges: Vec<(Node, u32)>,
    /// For each node, where its edges are.
    ranges: Vec<[usize; 2]>,
    labels: IndexSet<Label, FxBuildHasher>,
}

impl Graph {
    /// The edges of one node are added one after the other, and replace any that it had before those of another.
    pub(crate) fn add(&mut self, from: Node, to: Node, label: Label) {
        self.ranges.resize(self.ranges.len().max(from as usize + 1), [0, 0]);
        let [start, end] = &mut self.ranges[from as usize];
        (*start, *end) = (if *end == self.edges.len() { *start } else { self.edges.len() }, self.edges.len() + 1);
        self.edges.push((to, self.labels.insert_full(label).0 as u32));
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.edges[..]) + size_of_val(&self.ranges[..])
    }

    /// No node from this number on has an edge.
    pub(crate) fn len(&self) -> usize {
        self.ranges.len()
    }

    fn edges_of(&self, node: Node) -> &[(Node, u32)] {
        self.ranges.get(node as usize).map_or(&[], |&[start, end]| &self.edges[start..end])
    }

    pub(crate) fn edges(&self, node: Node) -> impl Iterator<Item = (Node, Label)> + Clone {
        self.edges_of(node).iter().map(|&(to, label)| (to, self.labels[label as usize]))
    }

    /// Each component that has a cycle, of the part of the graph among these nodes.
    pub(crate) fn cycles(&self, splitter: &mut Splitter, nodes: &[Node]) -> Vec<Vec<Node>> {
        let (mut components, successor) =
            (Vec::new(), |node, number| self.edges_of(node).get(number).map(|edge: &(Node, u32)| edge.0));
        splitter.split(nodes, successor, |members| {
            if members.len() > 1 || self.edges_of(members[0]).iter().any(|&(to, _)| to == members[0]) {
                components.push(members.to_vec());
            }
        });
        components
    }
}
