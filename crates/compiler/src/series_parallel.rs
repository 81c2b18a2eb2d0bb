//! Whether a plan graph is series-parallel: whether reductions shrink it to a single step.
//!
//! It is the order among the steps that counts, so a state that only repeats an order which others impose is dropped.
//! Choices and loops that stay within one branch, or enclose whole forks, reduce too.

use std::collections::{BTreeMap, BTreeSet};

type States = BTreeSet<usize>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    inputs: States,
    outputs: States,
}

/// The steps that lead to a state, and those that leave it.
#[derive(Default)]
struct Ends {
    entries: Vec<usize>,
    exits: Vec<usize>,
}

struct Graph {
    steps: Vec<Step>,
    states: BTreeMap<usize, Ends>,
}

/// Takes the inputs and outputs of each transition. State 0 is the initial one.
pub(crate) fn reduces<'a>(arcs: impl Iterator<Item = (&'a [usize], &'a [usize])>) -> bool {
    let start: (&[usize], &[usize]) = (&[], &[0]);
    let set = |states: &[usize]| states.iter().copied().collect();
    let mut graph =
        Graph::of(arcs.chain([start]).map(|(from, to)| Step { inputs: set(from), outputs: set(to) }).collect());
    // With one token, every run is a sequence.
    while graph.steps.iter().any(|step| step.outputs.len() > 1) {
        let rules = [Graph::drop_endings, Graph::join_series, Graph::join_parallel, Graph::drop_implied_order];
        match rules.iter().find_map(|rule| rule(&graph)) {
            Some(steps) => graph = Graph::of(steps),
            None => return false,
        }
    }
    true
}

impl Graph {
    /// Steps between the same states are a choice, and become one. A step back to its own states is a loop, and goes.
    fn of(mut steps: Vec<Step>) -> Self {
        steps.retain(|step| step.inputs != step.outputs);
        steps.sort();
        steps.dedup();
        let mut states = BTreeMap::<usize, Ends>::new();
        for (number, step) in steps.iter().enumerate() {
            step.inputs.iter().for_each(|&state| states.entry(state).or_default().exits.push(number));
            step.outputs.iter().for_each(|&state| states.entry(state).or_default().entries.push(number));
        }
        Graph { steps, states }
    }

    /// The steps on both sides of a state that takes part in no choice.
    fn link(&self, state: usize) -> Option<(usize, usize)> {
        let Ends { entries, exits } = &self.states[&state];
        (entries.len() == 1 && exits.len() == 1).then(|| (entries[0], exits[0]))
    }

    fn without_steps(&self, is_dropped: impl Fn(usize) -> bool) -> Vec<Step> {
        self.steps.iter().enumerate().filter(|(number, _)| !is_dropped(*number)).map(|(_, step)| step.clone()).collect()
    }

    /// Neither a final state, nor an exit that just ends its branch, orders anything.
    fn drop_endings(&self) -> Option<Vec<Step>> {
        let finals: States = self.states.iter().filter(|(_, ends)| ends.exits.is_empty()).map(|(&it, _)| it).collect();
        if !finals.is_empty() {
            return Some(without_states(self.steps.clone(), &finals));
        }
        let choices = self.states.values().filter(|ends| ends.exits.len() > 1);
        let ending = *choices.flat_map(|ends| &ends.exits).find(|&&exit| self.steps[exit].outputs.is_empty())?;
        Some(self.without_steps(|number| number == ending))
    }

    /// Where some states are always filled together and emptied together, joins each way in to each way out.
    fn join_series(&self) -> Option<Vec<Step>> {
        let is_seam = |seam: &&States| {
            seam.iter().map(|state| &self.states[state]).all(|Ends { entries, exits }| {
                entries.iter().all(|&entry| self.steps[entry].outputs == **seam)
                    && exits.iter().all(|&exit| self.steps[exit].inputs == **seam)
            })
        };
        let seams = self.steps.iter().map(|step| &step.outputs).filter(is_seam);
        // A fork or a join that was copied would no longer reduce, so those wait until they have.
        let copies_only_plain_steps = |Ends { entries, exits }: &&Ends| {
            (entries.len() == 1 || exits.iter().all(|&exit| self.steps[exit].outputs.len() <= 1))
                && (exits.len() == 1 || entries.iter().all(|&entry| self.steps[entry].inputs.len() <= 1))
        };
        let Ends { entries, exits } = (seams.filter_map(|seam| Some(&self.states[seam.first()?])))
            .filter(copies_only_plain_steps)
            .min_by_key(|ends| ends.entries.len() * ends.exits.len())?;
        let mut steps = self.without_steps(|number| entries.contains(&number) || exits.contains(&number));
        for (&entry, &exit) in entries.iter().flat_map(|entry| exits.iter().map(move |exit| (entry, exit))) {
            steps.push(Step { inputs: self.steps[entry].inputs.clone(), outputs: self.steps[exit].outputs.clone() });
        }
        Some(steps)
    }

    /// Of two steps that come after the same steps and before the same steps, drops one.
    fn join_parallel(&self) -> Option<Vec<Step>> {
        let neighbours = |step: &Step| -> Option<(BTreeSet<usize>, BTreeSet<usize>)> {
            let before = step.inputs.iter().map(|&state| Some(self.link(state)?.0)).collect::<Option<_>>()?;
            let after = step.outputs.iter().map(|&state| Some(self.link(state)?.1)).collect::<Option<_>>()?;
            Some((before, after))
        };
        let mut seen = BTreeSet::new();
        let twin = self.steps.iter().position(|step| neighbours(step).is_some_and(|both| !seen.insert(both)))?;
        let Step { inputs, outputs } = &self.steps[twin];
        Some(without_states(self.without_steps(|number| number == twin), &(inputs | outputs)))
    }

    /// Drops a state between two steps that another chain of steps already puts in that order.
    fn drop_implied_order(&self) -> Option<Vec<Step>> {
        let is_implied = |&state: &usize| {
            let Some((first, last)) = self.link(state) else { return false };
            let (mut reached, mut pending) = (BTreeSet::new(), vec![first]);
            while let Some(step) = pending.pop() {
                let others = self.steps[step].outputs.iter().filter(|&&other| other != state);
                pending.extend(others.filter_map(|&other| Some(self.link(other)?.1)).filter(|&it| reached.insert(it)));
            }
            reached.contains(&last)
        };
        let state = self.states.keys().copied().find(is_implied)?;
        Some(without_states(self.steps.clone(), &States::from([state])))
    }
}

fn without_states(mut steps: Vec<Step>, dropped: &States) -> Vec<Step> {
    for side in steps.iter_mut().flat_map(|step| [&mut step.inputs, &mut step.outputs]) {
        side.retain(|state| !dropped.contains(state));
    }
    steps
}
