//! Putting the questions of one query to the engine's reasoner.

use std::cell::Cell;

use conatus_engine::arguments::theory::{FREE, as_variable};
use conatus_engine::arguments::{self, Answer, Finding, Id, Inquiry, Reasoner, Scope};
use conatus_engine::image::Limit;
use conatus_engine::{Fault, Result};
use conatus_syntax::delp::Literal;

use crate::explanation::Recorder;
use crate::names::{Set, names_in};
use crate::program::Budget;
use crate::reply::{Reply, Tree};
use crate::view::View;

/// The words that an inquiry first gets, and by how much they grow each time that they are too few.
const LEAST_MEMORY: u32 = 1 << 14;
const GROWTH: u32 = 16;

/// What is left of a budget.
pub(crate) struct Allowance(Cell<Budget>);

impl From<Budget> for Allowance {
    fn from(budget: Budget) -> Self {
        Allowance(Cell::new(budget))
    }
}

/// Which of a goal and its complement is warranted.
#[derive(Default)]
struct Warrants {
    has_claim: bool,
    has_complement: bool,
    /// The warranted instances of a goal with variables.
    instances: Option<Vec<String>>,
}

/// A view with its theory laid out.
struct Examination<'a> {
    view: &'a View<'a>,
    theory: &'a [u32],
    left: &'a Allowance,
}

fn spell(reasoner: &mut Reasoner<'_>, words: &[u32]) -> Result<()> {
    words.iter().try_for_each(|&word| reasoner.spell(word))
}

fn results(reasoner: &Reasoner<'_>) -> Vec<Id<arguments::Literal>> {
    (0..).map_while(|position| reasoner.result(position)).collect()
}

impl View<'_> {
    pub(crate) fn conflict(&self, left: Allowance) -> Result<Vec<String>> {
        Examination { view: self, theory: &self.theory(), left: &left }.conflict()
    }

    pub(crate) fn answer(&mut self, goal: &Literal<'_>, left: Allowance, explains: bool) -> Result<Reply> {
        let goal = self.names.words(goal, &mut Set::default());
        let examination = Examination { view: self, theory: &self.theory(), left: &left };
        // What all queries share has a budget of its own, so that the first gets the answer of any other.
        if self.program.is_consistent.get().is_none() {
            let checked = View::new(self.program).conflict(left.0.get().into());
            // The context may hide what makes the program hard, so a limit is then no answer yet.
            if !self.is_changed {
                checked?;
            }
        }
        let conflict = examination.conflict()?;
        let is_known = names_in(&goal).all(|name| self.knows(name));
        // The variables of a file range over its own constants, so nothing is warranted of another.
        let is_argued = conflict.is_empty() && is_known;
        let warrants = if is_argued { examination.warrants(&goal)? } else { Warrants::default() };
        let answer = Answer::decide(|finding| {
            Ok(match finding {
                Finding::Contradiction => !conflict.is_empty(),
                Finding::Warrant => warrants.has_claim,
                Finding::ComplementWarrant => warrants.has_complement,
                Finding::UnknownName => !is_known,
            })
        })?;
        let conflicts = if conflict.is_empty() { Vec::new() } else { vec![conflict] };
        let mut reply = Reply { conflicts, instances: warrants.instances, ..Reply::of(answer.into()) };
        if explains && is_argued {
            let before = left.0.get();
            reply.trees = examination.trees(&goal, false).or_else(|_| {
                left.0.set(before);
                examination.trees(&goal, true)
            })?;
        }
        Ok(reply)
    }
}

impl Examination<'_> {
    /// Runs an inquiry, and starts it again with more memory if that runs out.
    fn inquire<T>(&self, scope: Scope, mut run: impl FnMut(&mut Reasoner<'_>) -> Result<T>) -> Result<T> {
        let (budget, mut size) = (self.left.0.get(), LEAST_MEMORY);
        loop {
            let (mut memory, mut inquiry) =
                (vec![0; size.min(budget.memory) as usize], Inquiry::new(scope, budget.work));
            let outcome = run(&mut Reasoner::new(self.theory, &mut memory, &mut inquiry));
            if !matches!(outcome, Err(Fault::Limit(Limit::Memory))) || size >= budget.memory {
                self.left.0.set(Budget { work: inquiry.work_left(), ..budget });
                return outcome;
            }
            size = size.saturating_mul(GROWTH);
        }
    }

    fn ground(&self, reasoner: &mut Reasoner<'_>) -> Result<()> {
        let mut pattern = Vec::new();
        while let Some(call) = reasoner.ground()? {
            reasoner.spelling(call).clone_into(&mut pattern);
            self.view.for_each_fact(&pattern, |fact, age| {
                spell(reasoner, fact)?;
                reasoner.supply(call, age as u32)
            })?;
        }
        Ok(())
    }

    /// A minimal set of conflicting facts, or none. If the program has none, only what the context adds can conflict.
    fn conflict(&self) -> Result<Vec<String>> {
        let (view, known) = (self.view, &self.view.program.is_consistent);
        let suspects_all = known.get() != Some(&true) || view.has_new_strict_rule || view.has_new_strict_instances();
        if !suspects_all && view.added.len() == 0 {
            return Ok(Vec::new());
        }
        let conflict = self.inquire(Scope::Conflict, |reasoner| {
            if suspects_all {
                reasoner.suspect_all()?;
            }
            for fact in view.added.iter().filter(|fact| !suspects_all && view.has_fact(fact)) {
                spell(reasoner, fact)?;
                reasoner.suspect()?;
            }
            self.ground(reasoner)?;
            reasoner.isolate_conflict()?;
            Ok(results(reasoner).into_iter().map(|fact| view.text(reasoner.spelling(fact))).collect::<Vec<_>>())
        })?;
        if !view.is_changed {
            known.get_or_init(|| conflict.is_empty());
        }
        Ok(conflict)
    }

    fn pose(reasoner: &mut Reasoner<'_>, goal: &[u32], is_negated: bool) -> Result<Id<arguments::Literal>> {
        reasoner.spell(goal[0] ^ u32::from(is_negated))?;
        goal[1..].iter().try_for_each(|&word| reasoner.spell(if as_variable(word).is_some() { FREE } else { word }))?;
        reasoner.pose()
    }

    /// The results that give one value to each variable of the goal, in term order.
    fn instances(&self, reasoner: &Reasoner<'_>, goal: &[u32]) -> Vec<Id<arguments::Literal>> {
        let mut instances = results(reasoner);
        instances.retain(|&instance| {
            let mut values = rustc_hash::FxHashMap::default();
            let mut pairs = goal.iter().zip(reasoner.spelling(instance)).skip(1);
            pairs.all(|(argument, value)| *values.entry(argument).or_insert(value) == value)
        });
        instances.sort_by(|&left, &right| self.view.names.order(reasoner.spelling(left), reasoner.spelling(right)));
        instances
    }

    fn warrants(&self, goal: &[u32]) -> Result<Warrants> {
        self.inquire(Scope::Warrant, |reasoner| {
            let claim = Self::pose(reasoner, goal, false)?;
            if is_open(goal) {
                self.ground(reasoner)?;
                reasoner.find_warranted(claim)?;
                let texts = self.instances(reasoner, goal).into_iter().map(|it| self.view.text(reasoner.spelling(it)));
                let instances: Vec<_> = texts.collect();
                return Ok(Warrants {
                    has_claim: !instances.is_empty(),
                    has_complement: false,
                    instances: Some(instances),
                });
            }
            let complement = Self::pose(reasoner, goal, true)?;
            self.ground(reasoner)?;
            let has_claim = reasoner.is_warranted(claim, &mut ())?;
            let has_complement = !has_claim && reasoner.is_warranted(complement, &mut ())?;
            Ok(Warrants { has_claim, has_complement, instances: None })
        })
    }

    /// The trees of a ground goal and of its complement, or those of each derivable instance of an open goal.
    fn trees(&self, goal: &[u32], prunes: bool) -> Result<Vec<Tree>> {
        self.inquire(Scope::Warrant, |reasoner| {
            let mut claims = vec![Self::pose(reasoner, goal, false)?];
            if !is_open(goal) {
                claims.push(Self::pose(reasoner, goal, true)?);
            }
            self.ground(reasoner)?;
            if is_open(goal) {
                reasoner.find_derivable(claims[0])?;
                claims = self.instances(reasoner, goal);
            }
            let mut recorder = Recorder::new(prunes);
            claims.into_iter().try_for_each(|claim| reasoner.is_warranted(claim, &mut recorder).map(drop))?;
            recorder.finish(&mut |literal| Ok(self.view.text(reasoner.spelling(literal))))
        })
    }
}

fn is_open(goal: &[u32]) -> bool {
    goal[1..].iter().any(|&argument| as_variable(argument).is_some())
}
