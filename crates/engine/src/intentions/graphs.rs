//! Plan graphs. A graph is a safe Petri net, each of whose running transitions is a branch of the intention.
//!
//! Bindings travel with tokens, and a token that closes a loop has those with which it entered it. So the marking
//! keeps one table of slots for each state, and a token is only a flag.

use super::{Cause, Intention};
use crate::agent::Agent;
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Name, Word, feature};
use crate::queries::{Environment, Flow};
use crate::storage::{Kind, Ref, Storage};

/// A running graph.
#[derive(Clone, Copy)]
struct Graph {
    /// A table: how far the step's `Next` is from `start`, and then the fields that the methods name.
    marking: Word,
    environment: Ref<Environment>,
    start: u32,
    states: u32,
    transitions: u32,
}

impl Graph {
    fn token(self, state: u32) -> usize {
        1 + state as usize
    }

    fn bindings(self, state: u32) -> usize {
        self.token(self.states + state)
    }

    /// Set once the transition has failed since its token arrived.
    fn failure(self, transition: u32) -> usize {
        self.bindings(self.states + transition)
    }
}

impl<S: Storage> Agent<S> {
    #[inline(never)]
    pub(crate) fn start_graph(&mut self, host: &mut dyn Host<S>, transitions: u32) -> Result<Flow> {
        let (intention, start) = (self.roots.agenda.current, self.pc - 1);
        let (states, environment) = (self.fetch(), self.roots.search.environment);
        let marking = self.terms.heap.blank(Kind::Table, 0, (1 + 2 * states + transitions) as usize)?;
        let graph = Graph { marking, environment, start, states, transitions };
        // The `Next` follows the arcs of the last transition.
        self.pc = self.arcs(graph, transitions - 1).1.end;
        self.terms.heap.set_field(marking, 0, Word::int((self.pc - start) as i32));
        let slots = self.slots_of(environment)?;
        self.terms.heap.set_field(marking, graph.bindings(0), slots);
        self.set_flag(graph, graph.token(0), true);
        self[intention].joined = marking;
        self.wait_for_branches(Intention::GRAPH);
        self.advance_graph(host, graph).map(|()| Flow::StepDone)
    }

    fn graph_of(&self, intention: Ref<Intention>) -> Graph {
        let (marking, top) = (self[intention].joined, self[self[intention].top]);
        let (environment, start) =
            (top.environment, top.pc - self.terms.heap.field(marking, 0).as_int().unwrap_or(0) as u32);
        Graph {
            marking,
            environment,
            start,
            states: self.code_in(environment, start + 1),
            transitions: self.code_in(environment, start) >> 8,
        }
    }

    /// The addresses of a transition's inputs, and of its outputs, whose low bit says that they close a loop.
    fn arcs(&self, graph: Graph, transition: u32) -> (core::ops::Range<u32>, core::ops::Range<u32>) {
        let word = |address| self.code_in(graph.environment, address);
        let arcs = graph.start + word(graph.start + 3 + 2 * transition);
        let outputs = arcs + 2 + word(arcs);
        (arcs + 2..outputs, outputs..outputs + word(arcs + 1))
    }

    fn inputs(&self, graph: Graph, transition: u32) -> impl Iterator<Item = u32> {
        self.arcs(graph, transition).0.map(move |address| self.code_in(graph.environment, address))
    }

    /// The transitions that have the same first input as this one. No state that feeds a join has another exit.
    fn rivals(&self, graph: Graph, transition: u32) -> impl Iterator<Item = u32> {
        let state = self.inputs(graph, transition).next();
        (0..graph.transitions).filter(move |&other| self.inputs(graph, other).next() == state)
    }

    fn flag(&self, graph: Graph, field: usize) -> bool {
        !self.terms.heap.field(graph.marking, field).is_null()
    }

    fn set_flag(&mut self, graph: Graph, field: usize, value: bool) {
        self.terms.heap.set_field(graph.marking, field, if value { Word::NIL } else { Word::NULL });
    }

    fn is_enabled(&self, graph: Graph, transition: u32) -> bool {
        !self.flag(graph, graph.failure(transition))
            && self.inputs(graph, transition).all(|state| self.flag(graph, graph.token(state)))
    }

    /// Starts all that can start in the graph of the current intention. If nothing runs then, the graph has ended.
    fn advance_graph(&mut self, host: &mut dyn Host<S>, graph: Graph) -> Result<()> {
        let intention = self.roots.agenda.current;
        for first in 0..graph.transitions {
            if !self.is_enabled(graph, first) {
                continue;
            }
            let exits = || self.rivals(graph, first).filter(|&exit| self.is_enabled(graph, exit));
            let chosen =
                if self.uses(feature::OPEN_CHOICES) { host.choose_alternative(exits().count() as u32)? } else { 0 };
            let transition = exits().nth(chosen as usize).unwrap_or(first);
            let Some(slots) = self.take_tokens(graph, transition)? else {
                return self.fail_graph(
                    host,
                    Name::ConstraintFailed,
                    "the branches that meet in a join have bound a variable differently",
                );
            };
            let entry = graph.start + self.code_in(graph.environment, graph.start + 2 + 2 * transition);
            self.start_branch(Ref::NONE, entry, slots, transition)?;
        }
        if self[intention].first_branch.is_some() {
            return Ok(());
        }
        let is_held = |state| self.flag(graph, graph.token(state));
        if (0..graph.transitions).any(|transition| self.inputs(graph, transition).any(is_held)) {
            return self.fail_graph(host, Name::GraphStuck, "a join of the graph can no longer be reached");
        }
        for state in 0..graph.states {
            if self.flag(graph, graph.token(state)) {
                self.adopt_bindings(self.terms.heap.field(graph.marking, graph.bindings(state)))?;
            }
        }
        self[intention].joined = Word::NULL;
        self.lift(intention);
        self.end_step(self.step_after(self.top())).map(drop)
    }

    fn fail_graph(&mut self, host: &mut dyn Host<S>, error: Name, message: &str) -> Result<()> {
        let message = self.terms.plain_message(message);
        self.interrupt(host, self.roots.agenda.current);
        self.fail_step(host, Cause::Given(error, message, Word::NIL))
    }

    /// Takes the tokens of a transition's inputs, and gives their bindings unless those disagree.
    fn take_tokens(&mut self, graph: Graph, transition: u32) -> Result<Option<Word>> {
        let mut merged = Word::NULL;
        for address in self.arcs(graph, transition).0 {
            let state = self.code_in(graph.environment, address);
            self.set_flag(graph, graph.token(state), false);
            let slots = self.terms.copy(self.terms.heap.field(graph.marking, graph.bindings(state)))?;
            if merged.is_null() {
                merged = slots;
                continue;
            }
            for slot in 0..self.terms.heap.length(slots) {
                match (self.terms.heap.field(merged, slot), self.terms.heap.field(slots, slot)) {
                    (Word::NULL, value) => self.terms.heap.set_field(merged, slot, value),
                    (own, value) if !value.is_null() && !self.terms.unify(own, value)? => return Ok(None),
                    _ => {}
                }
            }
        }
        Ok(Some(merged))
    }

    /// Ends the current branch, a transition that has succeeded.
    #[inline(never)]
    pub(crate) fn arrive(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let (branch, top) = (self.roots.agenda.current, self[self.top()]);
        let (parent, slots) = (self[branch].parent, self.slots_of(top.environment)?);
        let (graph, transition) = (self.graph_of(parent), top.predicate);
        for other in 0..graph.transitions {
            if self.inputs(graph, other).next() == self.inputs(graph, transition).next() {
                self.set_flag(graph, graph.failure(other), false);
            }
        }
        for address in self.arcs(graph, transition).1 {
            let output = self.code_in(graph.environment, address);
            let (state, closes_loop) = (output >> 1, output & 1 == 1);
            self.set_flag(graph, graph.token(state), true);
            if !closes_loop || !self.flag(graph, graph.bindings(state)) {
                self.terms.heap.set_field(graph.marking, graph.bindings(state), slots);
            }
        }
        self.discard(host, branch);
        self.within(parent, |agent| agent.advance_graph(host, graph)).map(|()| Flow::StepDone)
    }

    /// The states of an intention's graph that have a token, and the inputs of its running transitions.
    #[cfg(feature = "alloc")]
    pub(crate) fn held_states(&self, intention: Ref<Intention>) -> impl Iterator<Item = u32> {
        let (graph, present) = (self.graph_of(intention), |branch: Ref<Intention>| Some(branch).filter(Ref::is_some));
        let branches =
            core::iter::successors(present(self[intention].first_branch), move |&at| present(self[at].next_branch));
        let bottoms = branches.filter_map(|branch| self.frames(branch, super::Scan::Own).last());
        let inputs = bottoms.flat_map(move |frame| self.inputs(graph, self[frame].predicate));
        (0..graph.states).filter(move |&state| self.flag(graph, graph.token(state))).chain(inputs)
    }

    /// The states that hold a token, in the graph that an intention runs.
    #[cfg(feature = "alloc")]
    pub(crate) fn tokens(&self, intention: Ref<Intention>) -> impl Iterator<Item = u32> {
        let graph = self.graph_of(intention);
        (0..graph.states).filter(move |&state| self.flag(graph, graph.token(state)))
    }

    /// Whether the state that a failing transition has left has an exit that has not failed.
    pub(super) fn has_other_exit(&self, parent: Ref<Intention>, transition: u32) -> bool {
        let graph = self.graph_of(parent);
        self.rivals(graph, transition).any(|exit| exit != transition && !self.flag(graph, graph.failure(exit)))
    }

    /// Returns the token of a transition that has failed, so that another exit can take it.
    pub(super) fn give_up_transition(
        &mut self,
        host: &mut dyn Host<S>,
        parent: Ref<Intention>,
        transition: u32,
    ) -> Result<()> {
        let graph = self.graph_of(parent);
        let state = self.inputs(graph, transition).next().unwrap_or(0);
        self.set_flag(graph, graph.failure(transition), true);
        self.set_flag(graph, graph.token(state), true);
        self.within(parent, |agent| agent.advance_graph(host, graph))
    }
}
