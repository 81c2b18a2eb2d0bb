//! A temporal formula as an automaton that accepts the runs which satisfy it.
//!
//! A stage is a set of obligations on the rest of the run. A run is accepted if it comes to the empty stage, or goes on
//! for ever and puts off no `U` for ever. This is a generalised Büchi automaton with its acceptance on the transitions.

use std::collections::BTreeSet;

use conatus_syntax::query::Formula;
use indexmap::IndexSet;

/// How many ways there may be to leave all stages, and how many `U` a formula may have.
const MOST_TRANSITIONS: usize = 100_000;
const MOST_PROMISES: u32 = u64::BITS;

/// The formula needs a larger automaton than is built.
pub(crate) struct TooLarge;

/// A formula with its negations moved inwards. Its operands are numbers in the table of all.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Obligation {
    State(usize, bool),
    All(Vec<usize>),
    Any(Vec<usize>),
    Until(usize, usize),
    Release(usize, usize),
}

/// Where an automaton may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub(crate) stage: u32,
    /// A bit for each `U` that this puts off.
    pub(crate) put_off: u64,
}

impl Target {
    /// Where it is before the first state.
    pub(crate) const START: Target = Target { stage: 1, put_off: 0 };
}

#[derive(Clone, Default)]
struct Transition {
    /// The state formulas that must be false, and those that must be true.
    needs: [u64; 2],
    next: BTreeSet<usize>,
    put_off: u64,
}

pub(crate) struct Automaton {
    obligations: IndexSet<Obligation>,
    /// The first is empty.
    stages: IndexSet<BTreeSet<usize>>,
    transitions: Vec<Vec<([u64; 2], Target)>>,
}

impl Automaton {
    /// The stage with no obligation left.
    pub(crate) const DONE: u32 = 0;

    /// Accepts the runs for which a formula has this truth value.
    pub(crate) fn of(formula: &Formula, truth: bool) -> Result<Self, TooLarge> {
        let (obligations, transitions) = Default::default();
        let mut automaton = Automaton { obligations, stages: IndexSet::from([BTreeSet::new()]), transitions };
        let root = automaton.normalise(formula, truth);
        if automaton.promises_before(automaton.obligations.len()) > MOST_PROMISES {
            return Err(TooLarge);
        }
        automaton.stages.insert(BTreeSet::from([root]));
        let mut budget = MOST_TRANSITIONS;
        while let Some(stage) = automaton.stages.get_index(automaton.transitions.len()) {
            let found = automaton.ways_to_meet(stage, &mut budget)?;
            let number = |Transition { needs, next, put_off }| {
                (needs, Target { stage: automaton.stages.insert_full(next).0 as u32, put_off })
            };
            let found = found.into_iter().map(number).collect();
            automaton.transitions.push(found);
        }
        Ok(automaton)
    }

    fn normalise(&mut self, formula: &Formula, truth: bool) -> usize {
        let (is_until, left, right) = match formula {
            Formula::Not(operand) => return self.normalise(operand, !truth),
            Formula::State(number) => return self.number(Obligation::State(*number, truth)),
            Formula::All(operands) | Formula::Any(operands) => {
                let operands = operands.iter().map(|operand| self.normalise(operand, truth)).collect();
                let is_all = matches!(formula, Formula::All(_)) == truth;
                return self.number(if is_all { Obligation::All(operands) } else { Obligation::Any(operands) });
            }
            Formula::Eventually(right) => (true, &Formula::All(Vec::new()), &**right),
            Formula::Always(right) => (false, &Formula::Any(Vec::new()), &**right),
            Formula::Until(both) => (true, &both[0], &both[1]),
            Formula::Release(both) => (false, &both[0], &both[1]),
        };
        let (left, right) = (self.normalise(left, truth), self.normalise(right, truth));
        self.number(if is_until == truth { Obligation::Until(left, right) } else { Obligation::Release(left, right) })
    }

    fn number(&mut self, obligation: Obligation) -> usize {
        self.obligations.insert_full(obligation).0
    }

    fn promises_before(&self, number: usize) -> u32 {
        self.obligations.iter().take(number).filter(|other| matches!(other, Obligation::Until(..))).count() as u32
    }

    /// Each way to meet the obligations of a stage: what must hold now, and what is left for the next state.
    fn ways_to_meet(&self, stage: &BTreeSet<usize>, budget: &mut usize) -> Result<Vec<Transition>, TooLarge> {
        // An operand's number is below its formula's, so taking the greatest first meets each obligation once.
        let (mut open, mut found) = (vec![(stage.clone(), Transition::default())], Vec::new());
        'ways: while let Some((mut due, mut way)) = open.pop() {
            *budget = budget.checked_sub(1).ok_or(TooLarge)?;
            while let Some(number) = due.pop_last() {
                let mut branch =
                    |now: &[usize], way: Transition| open.push((due.iter().chain(now).copied().collect(), way));
                match self.obligations[number] {
                    Obligation::State(formula, truth) => way.needs[usize::from(truth)] |= 1 << formula,
                    Obligation::All(ref operands) => due.extend(operands),
                    Obligation::Any(ref operands) => {
                        operands.iter().for_each(|&operand| branch(&[operand], way.clone()));
                        continue 'ways;
                    }
                    Obligation::Until(left, right) => {
                        branch(&[right], way.clone());
                        way.put_off |= 1 << self.promises_before(number);
                        way.next.insert(number);
                        due.insert(left);
                    }
                    Obligation::Release(left, right) => {
                        if self.obligations[left] != Obligation::Any(Vec::new()) {
                            branch(&[left, right], way.clone());
                        }
                        way.next.insert(number);
                        due.insert(right);
                    }
                }
            }
            // `f R g` obliges to `g` anyway.
            for number in way.next.clone() {
                if let Obligation::Release(_, right) = self.obligations[number] {
                    way.next.remove(&right);
                }
            }
            found.extend((way.needs[0] & way.needs[1] == 0).then_some(way));
        }
        Ok(found)
    }

    /// Where it may go from a stage, in a state with these truths. Ways that only oblige to more than another are left out.
    fn targets(&self, stage: u32, truths: u64) -> Vec<Target> {
        let is_as_good = |one: Target, other: Target| {
            one.put_off & !other.put_off == 0
                && self.stages[one.stage as usize].is_subset(&self.stages[other.stage as usize])
        };
        let mut targets = Vec::new();
        for &([must_not, must], target) in &self.transitions[stage as usize] {
            if must_not & truths == 0 && must & !truths == 0 && !targets.iter().any(|&other| is_as_good(other, target))
            {
                targets.retain(|&other| !is_as_good(target, other));
                targets.push(target);
            }
        }
        targets
    }

    /// Where it may go from a stage, in a state and in the instant after it.
    pub(crate) fn targets_from(&self, stage: u32, truths: [u64; 2]) -> Vec<Target> {
        let distinct = if truths[0] == truths[1] { &truths[..1] } else { &truths[..] };
        self.targets_through(Target { stage, put_off: u64::MAX }, distinct)
    }

    /// Where it may go from a target, through states with each of these truths in turn.
    pub(crate) fn targets_through(&self, first: Target, glimpses: &[u64]) -> Vec<Target> {
        let mut reached = vec![first];
        for &truths in glimpses {
            let mut next = Vec::new();
            for Target { stage, put_off } in reached {
                for target in self.targets(stage, truths) {
                    let target = Target { put_off: put_off & target.put_off, ..target };
                    if !next.contains(&target) {
                        next.push(target);
                    }
                }
            }
            reached = next;
        }
        reached
    }

    /// Whether an accepted run can come back to this stage for ever.
    pub(crate) fn may_recur(&self, stage: u32) -> bool {
        self.stages[stage as usize].iter().any(|&number| matches!(self.obligations[number], Obligation::Release(..)))
    }
}
