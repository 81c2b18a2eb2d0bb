//! A plan graph as a Petri net, and the checks that make it a safe one.

use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{State, Transition};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

/// How many markings the check for two tokens in one state may visit.
const MOST_MARKINGS: usize = 200_000;

/// The states before and after one transition, by number.
pub(crate) struct Arcs {
    pub(crate) inputs: Vec<usize>,
    pub(crate) outputs: Vec<usize>,
}

pub(crate) struct Net<'a> {
    pub(crate) transitions: &'a [Transition],
    /// The first mention of each state. State 0 is the initial one.
    pub(crate) states: IndexMap<&'a str, &'a State>,
    pub(crate) arcs: Vec<Arcs>,
}

impl<'a> Net<'a> {
    pub(crate) fn new(transitions: &'a [Transition]) -> Self {
        let mut states = IndexMap::new();
        let mut number = |state: &'a State| {
            let entry = states.entry(&*state.name);
            let number = entry.index();
            entry.or_insert(state);
            number
        };
        let mut numbers = |named: &'a [State]| named.iter().map(&mut number).collect();
        let arcs = transitions
            .iter()
            .map(|transition| Arcs { inputs: numbers(&transition.inputs), outputs: numbers(&transition.outputs) })
            .collect();
        Net { transitions, states, arcs }
    }

    /// The transitions that leave each state.
    pub(crate) fn exits(&self) -> Vec<Vec<usize>> {
        let mut exits = vec![Vec::new(); self.states.len()];
        self.arcs
            .iter()
            .enumerate()
            .for_each(|(transition, arcs)| arcs.inputs.iter().for_each(|&state| exits[state].push(transition)));
        exits
    }

    /// Each transition and output of it that leads back to a state on the way there.
    pub(crate) fn loop_arcs(&self) -> FxHashSet<(usize, usize)> {
        let exits = self.exits();
        let onward = |state: usize| {
            exits[state].iter().flat_map(|&exit| self.arcs[exit].outputs.iter().map(move |&output| (exit, output)))
        };
        let (mut path, mut closing) = (vec![(0, onward(0))], FxHashSet::default());
        let (mut seen, mut left) = (FxHashSet::from_iter([0]), FxHashSet::default());
        while let Some((state, arcs)) = path.last_mut() {
            match arcs.next() {
                Some((_, output)) if seen.insert(output) => path.push((output, onward(output))),
                Some((exit, output)) => closing.extend((!left.contains(&output)).then_some((exit, output))),
                None => {
                    left.insert(*state);
                    path.pop();
                }
            }
        }
        closing
    }

    /// What makes the graph malformed. Each kind of fault is looked for only if there is none of those before it.
    pub(crate) fn problems(&self) -> Vec<Diagnostic> {
        let checks = [Self::repeated_states, Self::joins_with_rivals, Self::unreachable_states, Self::second_token];
        checks.iter().map(|check| check(self)).find(|problems| !problems.is_empty()).unwrap_or_default()
    }

    fn repeated_states(&self) -> Vec<Diagnostic> {
        let sides = self.transitions.iter().flat_map(|transition| [&transition.inputs, &transition.outputs]);
        let repeated = sides.filter_map(|side| {
            let mut seen = FxHashSet::default();
            side.iter().find(|state| !seen.insert(&state.name))
        });
        repeated
            .map(|state| {
                problem(
                    state,
                    "is named twice on one side of the arrow, as if it could hold two tokens",
                    "name it once",
                )
            })
            .collect()
    }

    fn joins_with_rivals(&self) -> Vec<Diagnostic> {
        let exits = self.exits();
        let joins = self.transitions.iter().zip(&self.arcs).filter(|(_, arcs)| arcs.inputs.len() > 1);
        let inputs = joins.flat_map(|(transition, arcs)| transition.inputs.iter().zip(&arcs.inputs));
        let hint = "make the choice before this state, or after the join";
        inputs
            .filter(|&(_, &state)| exits[state].len() > 1)
            .map(|(state, _)| problem(state, "feeds a join, and has another exit", hint))
            .collect()
    }

    fn unreachable_states(&self) -> Vec<Diagnostic> {
        let (exits, mut reached, mut pending) = (self.exits(), vec![false; self.states.len()], vec![0]);
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut reached[state], true) {
                let open = exits[state]
                    .iter()
                    .map(|&exit| &self.arcs[exit])
                    .filter(|arcs| arcs.inputs.iter().all(|&input| reached[input]));
                pending.extend(open.flat_map(|arcs| &arcs.outputs));
            }
        }
        let hint =
            format!("no path leads here from `{}`, the first state named; is a name misspelt?", self.states[0].name);
        let mut unreached = self.states.values().zip(reached).filter(|(_, is_reached)| !is_reached);
        unreached.next().map(|(state, _)| problem(state, "cannot be reached", &hint)).into_iter().collect()
    }

    /// Explores the markings with the steps ignored.
    fn second_token(&self) -> Vec<Diagnostic> {
        let (exits, mut entries) = (self.exits(), vec![0; self.states.len()]);
        self.arcs.iter().flat_map(|arcs| &arcs.outputs).chain([&0]).for_each(|&state| entries[state] += 1);
        // Without a fork there is only ever one token, and without a merge or a loop no state is entered twice.
        if self.arcs.iter().all(|arcs| arcs.outputs.len() == 1) || entries.iter().all(|&count| count == 1) {
            return Vec::new();
        }
        let (mut seen, mut pending) = (FxHashSet::from_iter([vec![0]]), vec![vec![0]]);
        while let Some(marking) = pending.pop() {
            for &exit in marking.iter().flat_map(|&state| &exits[state]) {
                let Arcs { inputs, outputs } = &self.arcs[exit];
                if !inputs.iter().all(|input| marking.contains(input)) {
                    continue;
                }
                let mut next: Vec<_> = marking.iter().copied().filter(|state| !inputs.contains(state)).collect();
                if let Some(position) = outputs.iter().position(|output| next.contains(output)) {
                    let hint = "branches meet in a join, which is one transition: `a, b -> c : step`";
                    return vec![problem(&self.transitions[exit].outputs[position], "could hold two tokens", hint)];
                }
                next.extend(outputs);
                next.sort_unstable();
                if seen.len() == MOST_MARKINGS {
                    let message =
                        format!("starts a graph with more than {MOST_MARKINGS} markings, which is too many to check");
                    return vec![problem(self.states[0], &message, "move some branches into plans of their own")];
                }
                pending.extend(seen.insert(next.clone()).then_some(next));
            }
        }
        Vec::new()
    }
}

fn problem(state: &State, what: &str, hint: &str) -> Diagnostic {
    Diagnostic::error(state.span, format!("the state `{}` {what}", state.name)).with_hint(hint)
}
