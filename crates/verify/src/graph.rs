//! The edges of the nodes that an accepted run could come back to, and their strongly connected components.

use conatus_system::explore::Mover;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::store::Node;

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
    /// The edges of one node are added one after the other.
    pub(crate) fn add(&mut self, from: Node, to: Node, label: Label) {
        self.ranges.resize(self.ranges.len().max(from as usize + 1), [0, 0]);
        let [start, end] = &mut self.ranges[from as usize];
        (*start, *end) = (if start == end { self.edges.len() } else { *start }, self.edges.len() + 1);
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
}

/// Splits sets of nodes into components, by Tarjan's algorithm on a stack of its own.
pub(crate) struct Splitter<'a> {
    graph: &'a Graph,
    /// For each node, the least place on the stack that it is known to reach, or one of the two marks.
    lowest: Vec<u32>,
}

const UNVISITED: u32 = u32::MAX - 1;
const OUTSIDE: u32 = u32::MAX;

impl<'a> Splitter<'a> {
    pub(crate) fn new(graph: &'a Graph) -> Self {
        Splitter { graph, lowest: vec![OUTSIDE; graph.len()] }
    }

    /// Each component that has a cycle, of the part of the graph among these nodes.
    pub(crate) fn split(&mut self, nodes: &[Node]) -> Vec<Vec<Node>> {
        let (graph, lowest) = (self.graph, &mut self.lowest);
        nodes.iter().for_each(|&node| lowest[node as usize] = UNVISITED);
        let (mut stack, mut path, mut components) = (Vec::new(), Vec::<(Node, u32, u32)>::new(), Vec::new());
        let mut roots = nodes.iter().copied();
        loop {
            let next = match path.last_mut() {
                Some((node, _, taken)) => graph.edges_of(*node).get(*taken as usize).map(|&(to, _)| to),
                None => match roots.find(|&root| lowest[root as usize] == UNVISITED) {
                    None => return components,
                    root => root,
                },
            };
            match (next.map(|next| (next, lowest.get(next as usize).copied().unwrap_or(OUTSIDE))), path.last_mut()) {
                (Some((next, UNVISITED)), _) => {
                    lowest[next as usize] = stack.len() as u32;
                    path.push((next, stack.len() as u32, 0));
                    stack.push(next);
                }
                (Some((_, reached)), Some((node, _, taken))) => {
                    lowest[*node as usize] = lowest[*node as usize].min(reached);
                    *taken += 1;
                }
                (_, last) => {
                    if let Some(&mut (node, place, _)) =
                        last.filter(|(node, place, _)| lowest[*node as usize] == *place)
                    {
                        let members = &stack[place as usize..];
                        members.iter().for_each(|&member| lowest[member as usize] = OUTSIDE);
                        let has_cycle = members.len() > 1 || graph.edges_of(node).iter().any(|&(to, _)| to == node);
                        components.extend(has_cycle.then(|| members.to_vec()));
                        stack.truncate(place as usize);
                    }
                    path.pop();
                }
            }
        }
    }
}
