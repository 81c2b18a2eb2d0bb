//! Reading the traces off a graph, each once: the subset construction, made as far as it is walked.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Edge, Graph, Node, Origin};
use super::{Bounds, Refusal, Trace, TraceEnd};

/// A node, and whether it was reached by events that came when the trace could have ended. A world may go on for
/// ever, so those are listed only on the way to an action.
type Position = (Node, bool);

/// What can follow a sequence of actions: how it may end there, and where each further action leads.
struct Outlook {
    ends: BTreeSet<TraceEnd>,
    next: Vec<(Arc<str>, Rc<[Position]>)>,
}

struct Listing<'a> {
    graph: &'a Graph,
    /// For each node, whether all goals can end with no further action or event.
    can_finish: Vec<bool>,
    /// Whether an action or an end can come with no event before it.
    can_progress: Vec<bool>,
    /// Whether an action can come at all.
    can_act: Vec<bool>,
}

/// Every trace, in order.
pub(super) fn traces(graph: &Graph, bounds: Bounds) -> Result<Vec<Trace>, Refusal> {
    let (is_silent, acts) = (|edge: &Edge| edge.label.is_none(), |node| graph.edges(node).iter().any(Edge::is_action));
    let listing = Listing {
        graph,
        can_finish: graph.reaching(|node| matches!(graph.end(node), Some(TraceEnd::Ok | TraceEnd::Fail)), is_silent),
        can_progress: graph.reaching(|node| graph.end(node).is_some() || acts(node), is_silent),
        can_act: graph.reaching(acts, |_| true),
    };
    // Too many are found out before any takes memory.
    listing.walk(bounds, |_, _| {})?;
    let mut traces = Vec::new();
    listing.walk(bounds, |end, actions| traces.push(Trace { end, actions: actions.to_vec() }))?;
    traces.sort_unstable();
    Ok(traces)
}

impl Listing<'_> {
    /// Also says how many nodes it looked at.
    fn outlook(&self, positions: &[Position]) -> (Outlook, usize) {
        let (mut seen, mut pending) = (FxHashSet::from_iter(positions.iter().copied()), positions.to_vec());
        let (mut ends, mut next) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<Position>>::new());
        while let Some((node, is_late)) = pending.pop() {
            ends.extend(self.graph.end(node).filter(|_| !is_late));
            let polls = !self.can_progress[node] && self.graph.edges(node).iter().any(|edge| edge.label.is_some());
            ends.extend((polls && !is_late).then_some(TraceEnd::Stuck));
            for edge in self.graph.edges(node) {
                let comes_late = edge.origin == Origin::EventBetweenTurns && self.can_finish[node];
                let to = (edge.to, !edge.is_action() && (is_late || comes_late));
                match &edge.label {
                    _ if to.1 && !self.can_act[edge.to] => {}
                    Some(label) => _ = next.entry(label).or_default().insert(to),
                    None => pending.extend(seen.insert(to).then_some(to)),
                }
            }
        }
        let next = next.into_iter().map(|(label, to)| (Arc::clone(label), to.into_iter().collect())).collect();
        (Outlook { ends, next }, seen.len())
    }

    /// Walks each sequence of actions once, with all the nodes that it may lead to.
    fn walk(&self, bounds: Bounds, mut visit: impl FnMut(TraceEnd, &[Arc<str>])) -> Result<(), Refusal> {
        /// How many nodes and actions may be looked at for each trace that is allowed.
        const EFFORT_PER_TRACE: usize = 256;
        let (mut traces, mut actions, mut outlooks) = (0, Vec::new(), FxHashMap::default());
        let (mut pending, mut effort) = (vec![(0, None, Rc::<[Position]>::from([(0, false)]))], 0);
        while let Some((length, action, positions)) = pending.pop() {
            actions.truncate(length);
            actions.extend(action);
            let Outlook { ends, next } = outlooks.entry(positions).or_insert_with_key(|positions| {
                let (outlook, looked_at) = self.outlook(positions);
                effort += looked_at;
                outlook
            });
            let is_cut = actions.len() == bounds.actions && !next.is_empty();
            // Agents loop for ever without an action, and no other line has the actions before that.
            let is_stuck = ends.is_empty() && next.is_empty() && !actions.is_empty();
            for end in
                ends.iter().copied().chain(is_stuck.then_some(TraceEnd::Stuck)).chain(is_cut.then_some(TraceEnd::Cut))
            {
                effort += actions.len();
                traces += 1;
                visit(end, &actions);
            }
            if !is_cut {
                let longer = |(action, to): &(_, _)| (actions.len(), Some(Arc::clone(action)), Rc::clone(to));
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
