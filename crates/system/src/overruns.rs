//! The states of a search in which agents have overrun their tick, so that time passes although they can move.
//!
//! The graph has the states in which agents can move while a deadline is pending, and the steps that take no time. A
//! tick is overrun on a weakly fair cycle of it, at the end of a very long path, and in all that those lead to,
//! for as long as agents can move.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::components::Splitter;
use crate::mover::Mover;
use crate::passage::STEPS_PER_TICK;

struct Vertex {
    edges: Range<u32>,
    /// One of the vertices of its strongly connected component.
    component: u32,
    /// The most components that a path to it has passed, up to [`STEPS_PER_TICK`].
    depth: u32,
}

/// The graph. The search numbers the states.
#[derive(Default)]
pub struct Overruns {
    vertices: IndexMap<u32, Vertex, FxBuildHasher>,
    /// Where each step leads, and who takes it.
    edges: Vec<(u32, Mover)>,
    /// The vertices before this one have all their successors, and so their final components.
    settled: usize,
    /// The states to which time has passed from an overrun, and that have not been marked yet.
    heirs: Vec<u32>,
    /// Those of them that have not been added. One in which no agent can move never is.
    awaited: FxHashSet<u32>,
}

impl Overruns {
    /// Adds a state with the steps of its agents that take no time, unless it has been added.
    pub fn add(&mut self, state: u32, steps: impl Iterator<Item = (u32, Mover)>) {
        self.vertices.entry(state).or_insert_with(|| {
            let start = self.edges.len() as u32;
            self.edges.extend(steps);
            self.heirs.extend(self.awaited.take(&state));
            Vertex { edges: start..self.edges.len() as u32, component: 0, depth: 0 }
        });
    }

    /// Whether a tick of an overrun leaves a deadline pending that had this delay.
    pub fn is_prolonged(delay: u64) -> bool {
        delay > 1
    }

    /// Notes that time has passed from an overrun to this state, short of the deadline. So more may pass at once.
    pub fn carry_over(&mut self, state: u32) {
        self.heirs.push(state);
    }

    /// About how many bytes it takes.
    pub fn bytes(&self) -> usize {
        self.vertices.len() * (size_of::<Vertex>() + 24) + size_of_val(&self.edges[..]) + 8 * self.awaited.len()
    }

    fn edges_of(&self, vertex: u32) -> &[(u32, Mover)] {
        let Range { start, end } = self.vertices[vertex as usize].edges;
        &self.edges[start as usize..end as usize]
    }

    fn vertex_of(&self, state: u32) -> Option<u32> {
        self.vertices.get_index_of(&state).map(|vertex| vertex as u32)
    }

    /// The states that are now found to overrun. `is_complete` says that no step leads to a state yet to be added.
    pub fn find(&mut self, is_complete: bool) -> Vec<u32> {
        self.sweep(is_complete, true)
    }

    /// As [`Overruns::find`], without the states that a cycle only leads to. A state may be given again.
    ///
    /// It is for a search with loops, which must tell a later visit of such a state from one that follows the cycle.
    pub fn find_starts(&mut self, is_complete: bool) -> Vec<u32> {
        self.sweep(is_complete, false)
    }

    fn sweep(&mut self, is_complete: bool, spreads: bool) -> Vec<u32> {
        let (first, count) = (self.settled as u32, self.vertices.len() - self.settled);
        let successor = |vertex: u32, number: usize| {
            let &(state, _) = self.edges_of(first + vertex).get(number)?;
            Some(self.vertex_of(state).and_then(|to| to.checked_sub(first)).unwrap_or(u32::MAX))
        };
        let (mut order, mut sizes) = (Vec::with_capacity(count), Vec::new());
        Splitter::new(count).split(&Vec::from_iter(0..count as u32), successor, |members| {
            order.extend(members.iter().map(|member| first + member));
            sizes.push(members.len() as u32);
        });
        for vertex in self.settled..self.vertices.len() {
            self.vertices[vertex].component = vertex as u32;
        }
        let (mut found, mut earlier, mut rest) = (Vec::new(), Vec::new(), &order[..]);
        for state in std::mem::take(&mut self.heirs) {
            match self.vertex_of(state) {
                Some(vertex) => {
                    let is_deeper = self.deepen(vertex, STEPS_PER_TICK, &mut found);
                    earlier.extend((is_deeper && vertex < first).then_some(vertex));
                }
                None => _ = self.awaited.insert(state),
            }
        }
        for size in sizes.into_iter().rev() {
            let members;
            (rest, members) = rest.split_at(rest.len() - size as usize);
            members.iter().for_each(|&member| self.vertices[member as usize].component = members[0]);
            let deepest = members.iter().map(|&member| self.vertices[member as usize].depth).max().unwrap_or(0);
            let is_cycle = self.is_fair_cycle(members);
            if is_cycle && !spreads {
                found.extend(members.iter().filter_map(|&member| Some(*self.vertices.get_index(member as usize)?.0)));
            }
            let depth = if is_cycle && spreads { STEPS_PER_TICK } else { deepest };
            members.iter().for_each(|&member| _ = self.deepen(member, depth, &mut found));
            for &member in members {
                self.pass_on(member, &mut found, &mut earlier);
            }
        }
        while let Some(vertex) = earlier.pop() {
            self.pass_on(vertex, &mut found, &mut earlier);
        }
        if is_complete {
            self.settled = self.vertices.len();
        }
        found
    }

    /// Whether a component has a cycle in which each mover moves that is enabled all the time.
    ///
    /// Draws alone make none, as a run gives an idle agent no turn before something has changed.
    fn is_fair_cycle(&self, members: &[u32]) -> bool {
        let is_inner = |state| self.vertex_of(state).is_some_and(|to| self.is_in(to, members));
        if !self.edges_of(members[0]).iter().any(|&(state, _)| is_inner(state)) {
            return false;
        }
        // For each mover: at how many members it is enabled, the last of those, and whether it moves within.
        let mut movers = FxHashMap::<Mover, (usize, Option<u32>, bool)>::default();
        for &member in members {
            for &(state, mover) in self.edges_of(member) {
                let (enabled, last, moves) = movers.entry(mover.served()).or_default();
                *enabled += usize::from(mover == mover.served() && last.replace(member) != Some(member));
                *moves |= is_inner(state);
            }
        }
        movers.remove(&Mover::Draw);
        movers.values().any(|&(.., moves)| moves)
            && movers.values().all(|&(enabled, _, moves)| moves || enabled < members.len())
    }

    fn is_in(&self, vertex: u32, members: &[u32]) -> bool {
        self.vertices[vertex as usize].component == members[0]
    }

    /// Gives the successors of a vertex their depth. Those that are settled and have changed are listed.
    fn pass_on(&mut self, vertex: u32, found: &mut Vec<u32>, changed: &mut Vec<u32>) {
        let Vertex { ref edges, component, depth } = self.vertices[vertex as usize];
        for edge in edges.clone() {
            let Some(to) = self.vertex_of(self.edges[edge as usize].0) else { continue };
            let further = u32::from(self.vertices[to as usize].component != component);
            if self.deepen(to, depth + further, found) && (to as usize) < self.settled {
                changed.push(to);
            }
        }
    }

    /// Says whether the vertex was less deep.
    fn deepen(&mut self, vertex: u32, depth: u32, found: &mut Vec<u32>) -> bool {
        let Some((&state, Vertex { depth: own, .. })) = self.vertices.get_index_mut(vertex as usize) else {
            return false;
        };
        let is_deeper = *own < depth.min(STEPS_PER_TICK);
        if is_deeper {
            *own = depth.min(STEPS_PER_TICK);
            found.extend((*own == STEPS_PER_TICK).then_some(state));
        }
        is_deeper
    }
}
