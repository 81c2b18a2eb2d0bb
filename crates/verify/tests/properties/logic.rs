//! Random temporal formulas, and their meaning on a lasso, straight from the definitions.

use std::fmt;

use fastrand::Rng;

use crate::support::Facts;

#[derive(Clone)]
pub(crate) enum Ltl {
    Fact(String),
    Prefix(&'static str, Box<Ltl>),
    Infix(&'static str, Box<Ltl>, Box<Ltl>),
}

impl Ltl {
    pub(crate) fn random(random: &mut Rng, facts: &[String], depth: u32) -> Ltl {
        if depth == 0 || random.u32(..8) == 0 {
            return Ltl::Fact(random.choice(facts).unwrap().clone());
        }
        let operator = random.choice(["not", "[]", "<>", "[]", "<>", "&", "|", "->", "U", "R"]).unwrap();
        let mut operand = || Box::new(Ltl::random(random, facts, depth - 1));
        match operator {
            "not" | "[]" | "<>" => Ltl::Prefix(operator, operand()),
            _ => Ltl::Infix(operator, operand(), operand()),
        }
    }

    /// Whether it holds at a position of a run whose last state is followed by the one at `back`.
    pub(crate) fn holds(&self, run: &[Facts], back: usize, at: usize) -> bool {
        let mut future = (at..run.len()).chain(back..at);
        let holds = |formula: &Ltl, at| formula.holds(run, back, at);
        match self {
            Ltl::Fact(fact) => run[at].contains(fact),
            Ltl::Prefix("not", operand) => !holds(operand, at),
            Ltl::Prefix("[]", operand) => future.all(|at| holds(operand, at)),
            Ltl::Prefix(_, operand) => future.any(|at| holds(operand, at)),
            Ltl::Infix("&", left, right) => holds(left, at) && holds(right, at),
            Ltl::Infix("|", left, right) => holds(left, at) || holds(right, at),
            Ltl::Infix("->", left, right) => !holds(left, at) || holds(right, at),
            Ltl::Infix("U", left, right) => {
                future.find(|&at| holds(right, at) || !holds(left, at)).is_some_and(|at| holds(right, at))
            }
            Ltl::Infix(_, left, right) => {
                future.find(|&at| !holds(right, at) || holds(left, at)).is_none_or(|at| holds(right, at))
            }
        }
    }
}

impl fmt::Display for Ltl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ltl::Fact(fact) => out.write_str(fact),
            Ltl::Prefix(operator, operand) => write!(out, "{operator} {operand}"),
            Ltl::Infix(operator, left, right) => write!(out, "({left} {operator} {right})"),
        }
    }
}
