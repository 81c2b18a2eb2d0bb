//! The states of a system as a graph whose edges carry one action or none, and the traces through it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Bounds, Refusal, Trace, TraceEnd};

/// The start is node 0.
pub(super) type Node = usize;
type Edge = (Option<Arc<str>>, Node);

#[derive(Default)]
struct Vertex {
    edges: Vec<Edge>,
    end: Option<TraceEnd>,
    is_visited: bool,
}

#[derive(Default)]
pub(super) struct Graph(Vec<Vertex>);

/// What can follow a sequence of actions: how it may end there, and the nodes that each further action leads to.
struct Outlook {
    ends: BTreeSet<TraceEnd>,
    next: Vec<(Arc<str>, Rc<[Node]>)>,
}

impl Graph {
    pub(super) fn add_node(&mut self) -> Node {
        self.0.push(Vertex::default());
        self.0.len() - 1
    }

    /// Joins two nodes by these actions, through new nodes if there are several.
    pub(super) fn add_path(&mut self, mut from: Node, mut actions: Vec<Arc<str>>, to: Node) {
        let last = actions.pop();
        for action in actions {
            let between = self.add_node();
            self.0[from].edges.push((Some(action), between));
            from = between;
        }
        self.0[from].edges.push((last, to));
    }

    pub(super) fn set_end(&mut self, node: Node, end: TraceEnd) {
        self.0[node].end = Some(end);
    }

    /// Says whether this is the first visit.
    pub(super) fn visit(&mut self, node: Node) -> bool {
        !std::mem::replace(&mut self.0[node].is_visited, true)
    }

    pub(super) fn edges(&self, node: Node) -> &[Edge] {
        &self.0[node].edges
    }

    fn silent_successors(&self, node: Node) -> impl Iterator<Item = Node> {
        self.edges(node).iter().filter(|(action, _)| action.is_none()).map(|&(_, to)| to)
    }

    /// Those of some nodes that lie on a loop without actions among them, or between two such loops.
    pub(super) fn in_silent_loops(&self, mut nodes: BTreeSet<Node>) -> BTreeSet<Node> {
        let mut arcs: Vec<_> =
            nodes.iter().flat_map(|&from| self.silent_successors(from).map(move |to| (from, to))).collect();
        for _direction in ["forward", "backward"] {
            arcs.retain(|(from, to)| nodes.contains(from) && nodes.contains(to));
            arcs.sort_unstable();
            let mut entries = FxHashMap::<Node, usize>::default();
            arcs.iter().for_each(|&(_, to)| *entries.entry(to).or_default() += 1);
            let mut unentered: Vec<_> = nodes.iter().copied().filter(|node| !entries.contains_key(node)).collect();
            while let Some(node) = unentered.pop() {
                nodes.remove(&node);
                for &(_, to) in arcs[arcs.partition_point(|arc| arc.0 < node)..].iter().take_while(|arc| arc.0 == node)
                {
                    let count = entries.entry(to).and_modify(|count| *count -= 1).or_default();
                    unentered.extend((*count == 0).then_some(to));
                }
            }
            arcs.iter_mut().for_each(|(from, to)| std::mem::swap(from, to));
        }
        nodes
    }

    /// Also says how many nodes it looked at.
    fn outlook(&self, nodes: &[Node]) -> (Outlook, usize) {
        let (mut seen, mut pending) = (FxHashSet::from_iter(nodes.iter().copied()), nodes.to_vec());
        let (mut ends, mut next) = (BTreeSet::new(), BTreeMap::<&Arc<str>, BTreeSet<Node>>::new());
        while let Some(node) = pending.pop() {
            ends.extend(self.0[node].end);
            for (action, to) in self.edges(node) {
                match action {
                    Some(action) => _ = next.entry(action).or_default().insert(*to),
                    None => pending.extend(seen.insert(*to).then_some(*to)),
                }
            }
        }
        let next = next.into_iter().map(|(action, nodes)| (Arc::clone(action), nodes.into_iter().collect())).collect();
        (Outlook { ends, next }, seen.len())
    }

    /// Every trace, in order.
    pub(super) fn traces(&self, bounds: Bounds) -> Result<Vec<Trace>, Refusal> {
        // Too many are found out before any takes memory.
        self.walk(bounds, |_, _| {})?;
        let mut traces = Vec::new();
        self.walk(bounds, |end, actions| traces.push(Trace { end, actions: actions.to_vec() }))?;
        traces.sort_unstable();
        Ok(traces)
    }

    /// Walks each sequence of actions once, with all the nodes that it may lead to.
    fn walk(&self, bounds: Bounds, mut visit: impl FnMut(TraceEnd, &[Arc<str>])) -> Result<(), Refusal> {
        /// How many nodes and actions may be looked at for each trace that is allowed.
        const EFFORT_PER_TRACE: usize = 128;
        let (mut traces, mut actions, mut outlooks) = (0, Vec::new(), FxHashMap::default());
        let (mut pending, mut effort) = (vec![(0, None, Rc::<[Node]>::from([0]))], 0);
        while let Some((length, action, nodes)) = pending.pop() {
            actions.truncate(length);
            actions.extend(action);
            let Outlook { ends, next } = outlooks.entry(nodes).or_insert_with_key(|nodes| {
                let (outlook, looked_at) = self.outlook(nodes);
                effort += looked_at;
                outlook
            });
            let is_cut = actions.len() == bounds.actions && !next.is_empty();
            for end in ends.iter().copied().chain(is_cut.then_some(TraceEnd::Cut)) {
                effort += actions.len();
                traces += 1;
                visit(end, &actions);
            }
            if !is_cut {
                let longer = |(action, nodes): &(_, _)| (actions.len(), Some(Arc::clone(action)), Rc::clone(nodes));
                pending.extend(next.iter().map(longer));
            }
            effort += 1;
            if traces > bounds.states || effort / EFFORT_PER_TRACE > bounds.states {
                return Err(Refusal::TooManyTraces);
            }
        }
        Ok(())
    }
}
