//! Visiting every state that lies within the bound, once: first all that take no action to reach, then one, and so on.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::graph::{Graph, Node, Origin};
use super::stage::Stage;
use super::state::{Distinctions, Move, Pace, State};
use super::{Bounds, Refusal, TraceEnd};
use crate::incident::{Incident, IncidentKind};
use crate::mover::Mover;
use crate::overruns::Overruns;
use crate::passage::{LAST_TICK, Passage, Situation};
use crate::roster::Seat;

/// A move whose result is large, or that takes many choices or much fuel, counts as several states. So states that
/// grow without end reach the limit in about the time that small ones do. An agent weighs a state, besides its bytes.
const BYTES_PER_STATE: usize = 512;
const FREE_WEIGHT: usize = 8;
const CHOICES_PER_STATE: usize = 32;
const FUEL_PER_STATE: usize = 1000;
/// While a state is kept whole, it borrows one more for each so many bytes of its encoding. That bounds the memory.
const BYTES_PER_LOAN: usize = 128;

/// A state that is kept whole, and what it has borrowed.
type Kept = (Box<State>, usize);

struct Search<'a> {
    stage: &'a mut Stage,
    pace: Pace,
    distinctions: Distinctions,
    bound: usize,
    allowance: usize,
    graph: Graph,
    known: FxHashMap<[u8; 32], Node>,
    /// The states whose moves have not been made yet.
    open: FxHashMap<Node, Kept>,
    /// Those in which a deadline waits for agents that can move, until it is known whether they overrun their tick.
    busy: FxHashMap<Node, Kept>,
    overruns: Overruns,
    /// The fewest actions that lead to each node, and for each such number the nodes that are still to be followed.
    depths: FxHashMap<Node, usize>,
    levels: BTreeMap<usize, Vec<Node>>,
    encoding: Vec<u8>,
}

/// What the outcomes of some moves were.
#[derive(Clone, Copy, Default)]
struct Outcomes {
    changes: bool,
    /// Whether there is one that leaves all as it was.
    stutters: bool,
}

/// Starts again whenever the program turns out to see something by which states were not told apart.
pub(super) fn explore(stage: &mut Stage, start: &State, bounds: Bounds, pace: Pace) -> Result<Graph, Refusal> {
    loop {
        let (graph, known, open, busy, overruns, depths, levels, encoding) = Default::default();
        let (distinctions, bound, allowance) = (stage.begin_search(pace), bounds.actions, bounds.states);
        let mut search = Search {
            stage,
            pace,
            distinctions,
            bound,
            allowance,
            graph,
            known,
            open,
            busy,
            overruns,
            depths,
            levels,
            encoding,
        };
        if search.run(start)? {
            return Ok(search.graph);
        }
    }
}

impl Search<'_> {
    /// Says whether the distinctions were enough.
    fn run(&mut self, start: &State) -> Result<bool, Refusal> {
        let root = self.graph.add_node();
        self.make(root, start, Move::Begin)?;
        self.reach(root, 0);
        while let Some((depth, nodes)) = self.levels.pop_first() {
            for node in nodes {
                if let Some(kept) = self.open.remove(&node) {
                    self.expand(node, kept)?;
                }
                self.follow(node);
                if self.stage.distinctions() != self.distinctions {
                    return Ok(false);
                }
            }
            if self.is_settled(depth) {
                self.serve_overruns(depth)?;
            }
        }
        Ok(self.stage.distinctions() == self.distinctions)
    }

    fn reach(&mut self, node: Node, depth: usize) {
        if depth <= self.bound && self.depths.get(&node).is_none_or(|&known| depth < known) {
            self.depths.insert(node, depth);
            self.levels.entry(depth).or_default().push(node);
        }
    }

    fn follow(&mut self, node: Node) {
        for number in 0..self.graph.edges(node).len() {
            let edge = &self.graph.edges(node)[number];
            self.reach(edge.to, self.depths[&node] + usize::from(edge.label.is_some()));
        }
    }

    /// Whether each loop through the states of this depth is known. One of turns may have actions, and so several depths.
    fn is_settled(&self, depth: usize) -> bool {
        self.levels.is_empty() || (self.pace == Pace::Steps && !self.levels.contains_key(&depth))
    }

    /// Lets time pass where agents keep a deadline waiting without end.
    fn serve_overruns(&mut self, depth: usize) -> Result<(), Refusal> {
        let mut found = self.overruns.find(true);
        while let Some(node) = found.pop().map(|node| node as Node) {
            if let Some((state, loan)) = self.busy.remove(&node) {
                self.overrun(node, &state)?;
                self.allowance += loan;
            }
            // Time may have led only to known states, where the overrun goes on.
            if found.is_empty() && self.is_settled(depth) {
                found = self.overruns.find(true);
            }
        }
        if self.pace == Pace::Steps && !self.levels.contains_key(&depth) {
            self.allowance += self.busy.drain().map(|(_, (_, loan))| loan).sum::<usize>();
            self.overruns = Overruns::default();
        }
        Ok(())
    }

    fn overrun(&mut self, node: Node, state: &State) -> Result<(), Refusal> {
        if state.delay().is_none() {
            let cause = "times a wait without a deadline, beside agents that are busy for any number of ticks";
            return Err(Refusal::Unexplorable { agent: "the program".to_owned(), cause, spot: None });
        }
        let is_interruptible = self.pace == Pace::Turns || self.stage.has_events();
        let situation = Situation { is_busy: true, has_overrun: true, delay: state.delay(), is_interruptible };
        let earlier = self.graph.edges(node).len();
        self.pass_time(node, state, situation.passage())?;
        if is_interruptible && situation.delay.is_some_and(Overruns::is_prolonged) {
            self.graph.edges(node)[earlier..].iter().for_each(|edge| self.overruns.carry_over(edge.to as u32));
        }
        self.follow(node);
        Ok(())
    }

    /// Makes all moves of a state.
    fn expand(&mut self, node: Node, (mut state, loan): Kept) -> Result<(), Refusal> {
        self.allowance += loan;
        if let Some(end) = state.final_end(self.pace) {
            self.graph.set_end(node, end);
            return Ok(());
        }
        let (mut is_busy, mut may_move, mut steps) = (false, false, Vec::new());
        for (mover, next) in state.moves_of_agents(self.pace) {
            let Outcomes { changes, stutters } = self.make_noting(node, &state, next, |to, ended| {
                let movers = ended.iter().map(|seat| Mover::Ended(seat.0)).chain([Mover::Agent(mover)]);
                steps.extend(movers.map(|mover| (to as u32, mover)));
            })?;
            (is_busy, may_move) = (is_busy || (changes && !stutters), may_move || changes);
        }
        let has_events = self.stage.has_events();
        let may_react = is_busy || state.end().is_none() || state.has_belief_plans();
        let has_event = has_events && may_react && self.make(node, &state, Move::Event)?.changes;
        let has_timed_event = std::mem::take(&mut self.stage.are_events_timed);
        let is_interruptible = may_move || has_event || (has_events && self.distinctions.ticks);
        let delay = state.delay();
        if may_move && !is_busy && (delay.is_some() || state.is_timing()) {
            self.overruns.add(node as u32, steps.iter().map(|&(to, _)| (to, Mover::Draw)));
        }
        match (Situation { is_busy, has_overrun: false, delay, is_interruptible }).passage() {
            Passage::None if delay.is_some() || state.is_timing() => {
                self.overruns.add(node as u32, steps.into_iter());
                self.busy.insert(node, (state, loan));
                self.spend(loan)
            }
            Passage::Unbounded if has_timed_event || (has_event && (self.distinctions.ticks || state.is_timing())) => {
                let cause = "reads the clock, and waits without a deadline for an event that could come at any tick";
                Err(Refusal::Unexplorable { agent: "the program".to_owned(), cause, spot: None })
            }
            Passage::Unbounded => {
                self.graph.set_end(node, state.end().unwrap_or(TraceEnd::Stuck));
                Ok(())
            }
            passage => self.pass_time(node, &state, passage),
        }
    }

    fn pass_time(&mut self, node: Node, state: &State, passage: Passage) -> Result<(), Refusal> {
        let Passage::Ticks(ticks) = passage else { return Ok(()) };
        let tick = state.now.saturating_add(ticks);
        if tick > LAST_TICK {
            let cause = "waits for more than 2^63 ticks; to wait for ever, write `.wait(false)`";
            return Err(Refusal::Unexplorable { agent: "the program".to_owned(), cause, spot: None });
        }
        self.make(node, state, Move::Time(tick)).map(drop)
    }

    fn make(&mut self, node: Node, state: &State, next: Move) -> Result<Outcomes, Refusal> {
        self.make_noting(node, state, next, |_, _| {})
    }

    /// Makes a move with every answer to its choices, and tells of each state to which a loop could so go on.
    fn make_noting(
        &mut self,
        node: Node,
        state: &State,
        next: Move,
        mut note: impl FnMut(Node, &[Seat]),
    ) -> Result<Outcomes, Refusal> {
        let origin = match (next, self.pace) {
            (Move::Event, Pace::Steps) => Origin::Event,
            (Move::Event, Pace::Turns) => Origin::EventBetweenTurns,
            _ => Origin::Agent,
        };
        let mut outcomes = Outcomes::default();
        loop {
            if let Some((labels, after)) = self.stage.attempt(state, next)? {
                let ended = state.roster.left_by(&after.roster);
                let to = self.node_of(after)?;
                if matches!(next, Move::Turn(_)) && to == node && labels.is_empty() && !self.stage.is_still_busy {
                    outcomes.stutters = true;
                } else {
                    outcomes.changes = true;
                    if self.pace == Pace::Turns || labels.is_empty() {
                        note(to, &ended);
                    }
                    self.graph.add_path(node, origin, labels, to);
                }
            }
            self.spend(self.stage.script.length() / CHOICES_PER_STATE + self.stage.fuel_used / FUEL_PER_STATE)?;
            if !self.stage.script.advance() {
                return Ok(outcomes);
            }
        }
    }

    fn node_of(&mut self, mut state: State) -> Result<Node, Refusal> {
        self.encoding.clear();
        state.encode(self.pace, self.distinctions, &mut self.encoding).map_err(|fault| {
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
