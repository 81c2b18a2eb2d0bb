//! Whether a query can tell that a turn has been taken which changes nothing else. Any turn ends `did` and `overflow`.

use conatus_syntax::Node;
use conatus_syntax::ast::{BinaryOp, Term, TermKind, UnaryOp};
use conatus_syntax::query::{Formula, Query};
use conatus_system::explore::built_in;

/// Whether a state formula can only gain (`rises`), or only lose, by what the last step has done.
fn is_monotone(formula: &Term, rises: bool) -> bool {
    let is_about_last_step = |literal| matches!(built_in(literal), Some("did" | "overflow"));
    match &formula.kind {
        TermKind::Unary(UnaryOp::Not, operand) => is_monotone(operand, !rises),
        TermKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
            is_monotone(left, rises) && is_monotone(right, rises)
        }
        TermKind::Literal(literal) if is_about_last_step(literal) => rises,
        _ => {
            let mut mentions = false;
            Node::Term(formula)
                .walk(&mut |node| mentions |= matches!(node, Node::Literal(it) if is_about_last_step(it)));
            !mentions
        }
    }
}

fn is_monotone_in(query: &Query, formula: &Formula, rises: bool) -> bool {
    match formula {
        Formula::State(number) => is_monotone(&query.conditions[*number].0, rises),
        Formula::Not(operand) => is_monotone_in(query, operand, !rises),
        Formula::All(parts) | Formula::Any(parts) => parts.iter().all(|part| is_monotone_in(query, part, rises)),
        _ => false,
    }
}

/// Such a turn repeats the state before it, but for the last step. So it is no news to `<> p` where `p` can only gain by
/// that step, nor to `[] p` where it can only lose.
pub(crate) fn sees_every_turn(query: &Query) -> bool {
    let is_blind = match &query.formula {
        Formula::Eventually(state) => is_monotone_in(query, state, true),
        Formula::Always(state) => is_monotone_in(query, state, false),
        _ => false,
    };
    !is_blind
        && query.conditions.iter().any(|(formula, _)| !(is_monotone(formula, true) && is_monotone(formula, false)))
}
