//! Whether a query can tell that a turn has been taken which changes no fact and no belief.
//!
//! There is no `deadlock` before such a turn, and no `did` or `overflow` after it. Without `deadlock` it is only one more
//! instant in which the other two are over.

use conatus_syntax::Node;
use conatus_syntax::ast::{BinaryOp, Term, TermKind, UnaryOp};
use conatus_syntax::query::{Formula, Query};
use conatus_system::explore::{Topic, built_in};

use crate::Fairness;

const LAST_STEP: &[Topic] = &[Topic::Deed, Topic::Overflow];
const NEXT_STEP: &[Topic] = &[Topic::Deadlock];

fn mentions(formula: &Term, topics: &[Topic]) -> bool {
    Node::Term(formula).has_literal(|literal| built_in(literal).is_some_and(|topic| topics.contains(&topic)))
}

fn mentions_steps(formula: &Term) -> bool {
    mentions(formula, LAST_STEP) || mentions(formula, NEXT_STEP)
}

/// Whether a state formula can only gain (`rises`), or only lose, by those literals, and no part needs both kinds at once.
fn is_monotone(formula: &Term, rises: bool) -> bool {
    match &formula.kind {
        TermKind::Unary(UnaryOp::Not, operand) => is_monotone(operand, !rises),
        TermKind::Binary(operator @ (BinaryOp::And | BinaryOp::Or), left, right) => {
            let needs_both =
                (*operator == BinaryOp::And) == rises && mentions(formula, LAST_STEP) && mentions(formula, NEXT_STEP);
            !needs_both && is_monotone(left, rises) && is_monotone(right, rises)
        }
        TermKind::Literal(literal) if built_in(literal).is_some() && mentions_steps(formula) => rises,
        _ => !mentions_steps(formula),
    }
}

fn is_monotone_in(query: &Query, formula: &Formula, rises: bool) -> bool {
    match formula {
        Formula::State(number) => is_monotone(&query.conditions[*number].0, rises),
        Formula::Not(operand) => is_monotone_in(query, operand, !rises),
        Formula::All(parts) | Formula::Any(parts) => {
            let has = |topics| query.conditions.iter().any(|(formula, _)| mentions(formula, topics));
            !(has(LAST_STEP) && has(NEXT_STEP)) && parts.iter().all(|part| is_monotone_in(query, part, rises))
        }
        _ => false,
    }
}

fn is_about_one_state(formula: &Formula) -> bool {
    match formula {
        Formula::State(_) => true,
        Formula::Not(operand) => is_about_one_state(operand),
        Formula::All(parts) | Formula::Any(parts) => parts.iter().all(is_about_one_state),
        _ => false,
    }
}

/// Whether the verdict is only about which states there are, so that fairness has no say in it.
fn is_about_reachability(query: &Query) -> bool {
    match (&query.formula, query.is_existential) {
        (Formula::Always(state), false) | (Formula::Eventually(state), true) => is_about_one_state(state),
        _ => false,
    }
}

/// Such a turn adds a state that is like its neighbour, but for those literals being false. So it is no news to `<> p`
/// where `p` can only gain by them, nor to `[] p` where it can only lose.
pub(crate) fn sees_every_turn(query: &Query, fairness: Fairness) -> bool {
    // Such a turn is all that strong fairness asks of an agent, even if it has an action that could start now and then.
    if fairness == Fairness::Strong && !is_about_reachability(query) {
        return true;
    }
    let is_blind = match &query.formula {
        Formula::Eventually(state) => is_monotone_in(query, state, true),
        Formula::Always(state) => is_monotone_in(query, state, false),
        _ => false,
    };
    !is_blind && query.conditions.iter().any(|(formula, _)| mentions(formula, NEXT_STEP))
}
