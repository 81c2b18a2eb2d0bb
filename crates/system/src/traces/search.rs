//! Visiting every state that lies within the bound, once: first all that take no action to reach, then one, and so on.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::graph::{Graph, Node};
use super::stage::Stage;
use super::state::{Move, State};
use super::{Bounds, Refusal, TraceEnd};
use crate::incident::{Incident, IncidentKind};

/// A move whose result is large, or that takes many choices, counts as several states. So states that grow without
/// end reach the limit in about the time that small ones do. An agent weighs a state, besides its bytes.
const BYTES_PER_STATE: usize = 512;
const FREE_WEIGHT: usize = 8;
const CHOICES_PER_STATE: usize = 32;
/// While a state is kept whole, it borrows one more for each so many bytes of its encoding. That bounds the memory.
const BYTES_PER_LOAN: usize = 128;

struct Search<'a> {
    stage: &'a mut Stage,
    graph: Graph,
    known: FxHashMap<[u8; 32], Node>,
    /// The states whose moves have not been made yet, each with what it has borrowed.
    open: FxHashMap<Node, (Box<State>, usize)>,
    /// The nodes that the present number of actions leads to, and those that one more does.
    level: Vec<Node>,
    next_level: Vec<Node>,
    allowance: usize,
    /// Whether states at different ticks are different.
    tells_ticks_apart: bool,
    encoding: Vec<u8>,
}

/// Gives no graph if the program turns out to read the clock, and ticks were not told apart.
pub(super) fn explore(
    stage: &mut Stage,
    start: &State,
    bounds: Bounds,
    tells_ticks_apart: bool,
) -> Result<Option<Graph>, Refusal> {
    let (graph, known, open, level, next_level, encoding) = Default::default();
    let mut search =
        Search { stage, graph, known, open, level, next_level, allowance: bounds.states, tells_ticks_apart, encoding };
    let root = search.graph.add_node();
    search.make(root, start, Move::Begin)?;
    search.follow(root);
    for _ in 0..=bounds.actions {
        search.finish_level()?;
        if search.stage.script.reads_clock() && !tells_ticks_apart {
            return Ok(None);
        }
        search.level = std::mem::take(&mut search.next_level);
        if search.level.is_empty() {
            break;
        }
    }
    Ok(Some(search.graph))
}

impl Search<'_> {
    fn finish_level(&mut self) -> Result<(), Refusal> {
        while !self.level.is_empty() {
            let mut busy = FxHashMap::default();
            while let Some(node) = self.level.pop() {
                if !self.graph.visit(node) {
                    continue;
                }
                if let Some((state, loan)) = self.open.remove(&node) {
                    if self.expand(node, &state)? {
                        busy.insert(node, (state, loan));
                    } else {
                        self.allowance += loan;
                    }
                }
                self.follow(node);
            }
            // As in a run, a loop that only polls does not stop the clock.
            for node in self.graph.in_silent_loops(busy.keys().copied().collect()) {
                self.pass_time(node, &busy[&node].0, self.stage.has_events())?;
                self.follow(node);
            }
            self.allowance += busy.values().map(|(_, loan)| loan).sum::<usize>();
        }
        Ok(())
    }

    fn follow(&mut self, node: Node) {
        for (action, to) in self.graph.edges(node) {
            if action.is_some() { &mut self.next_level } else { &mut self.level }.push(*to);
        }
    }

    /// Makes all moves of a state. Says whether a deadline has to wait there for agents that can move.
    fn expand(&mut self, node: Node, state: &State) -> Result<bool, Refusal> {
        if let Some(end) = state.end() {
            self.graph.set_end(node, end);
            return Ok(false);
        }
        let mut is_busy = false;
        for next in state.moves_of_agents() {
            is_busy |= self.make(node, state, next)?;
        }
        let has_events = self.stage.has_events();
        let has_event_now = has_events && self.make(node, state, Move::Event)?;
        if !is_busy {
            self.pass_time(node, state, has_event_now || (has_events && self.tells_ticks_apart))?;
        }
        if self.graph.edges(node).is_empty() {
            self.graph.set_end(node, TraceEnd::Stuck);
        }
        Ok(is_busy && state.next_deadline().is_some())
    }

    /// Lets the clock go on to the next deadline, or by one tick if an event could come before that.
    fn pass_time(&mut self, node: Node, state: &State, may_be_interrupted: bool) -> Result<(), Refusal> {
        let Some(deadline) = state.next_deadline() else { return Ok(()) };
        let tick = if may_be_interrupted { deadline.min(state.now.saturating_add(1)) } else { deadline };
        self.make(node, state, Move::Time(tick)).map(drop)
    }

    /// Makes a move with every answer to its choices, and says whether it could be made at all.
    fn make(&mut self, node: Node, state: &State, next: Move) -> Result<bool, Refusal> {
        let mut is_made = false;
        loop {
            if let Some((actions, after)) = self.stage.attempt(state, next)? {
                let to = self.node_of(after)?;
                self.graph.add_path(node, actions, to);
                is_made = true;
            }
            self.spend(self.stage.script.length() / CHOICES_PER_STATE)?;
            if !self.stage.script.advance() {
                return Ok(is_made);
            }
        }
    }

    fn node_of(&mut self, mut state: State) -> Result<Node, Refusal> {
        self.encoding.clear();
        self.encoding.extend(if self.tells_ticks_apart { state.now } else { 0 }.to_le_bytes());
        state.encode(&mut self.encoding).map_err(|fault| {
            let kind = IncidentKind::Stuck { message: format!("its state cannot be compared: {}", fault.message()) };
            Refusal::Broken(Incident { agent: "an agent".to_owned(), kind, stack: Vec::new() })
        })?;
        let weight = self.encoding.len() / BYTES_PER_STATE + state.roster.count();
        self.spend(weight.saturating_sub(FREE_WEIGHT))?;
        match self.known.entry(Sha256::digest(&self.encoding).into()) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(vacant) => {
                let node = *vacant.insert(self.graph.add_node());
                let loan = self.encoding.len() / BYTES_PER_LOAN;
                self.open.insert(node, (Box::new(state), loan));
                self.spend(1 + loan).map(|()| node)
            }
        }
    }

    fn spend(&mut self, states: usize) -> Result<(), Refusal> {
        self.allowance = self.allowance.checked_sub(states).ok_or(Refusal::TooManyStates)?;
        Ok(())
    }
}
