//! The bodies of rules as the reasoner sees them: alternatives, each of premises, assumptions and tests.

use conatus_syntax::ast::{BinaryOp, Literal, Rule, Term, TermKind, UnaryOp};

use crate::expand::Functions;
use crate::tree::{self, Node};

/// How many rules one rule with `|` may stand for.
pub(super) const MOST_ALTERNATIVES: usize = 256;

/// The conjuncts of each way in which a formula can hold, unless there are too many ways.
pub(super) fn alternatives(formula: &Term) -> Option<Vec<Vec<&Term>>> {
    let all = match &formula.kind {
        TermKind::Binary(BinaryOp::Or, left, right) => [alternatives(left)?, alternatives(right)?].concat(),
        TermKind::Binary(BinaryOp::And, left, right) => {
            let (left, right) = (alternatives(left)?, alternatives(right)?);
            let pairs = left.iter().flat_map(|first| right.iter().map(move |second| [&first[..], second].concat()));
            pairs.take(MOST_ALTERNATIVES + 1).collect()
        }
        TermKind::Literal(literal) if is_truth(literal, "true") => vec![Vec::new()],
        _ => vec![vec![formula]],
    };
    (all.len() <= MOST_ALTERNATIVES).then_some(all)
}

fn is_truth(literal: &Literal, value: &str) -> bool {
    tree::functor(literal) == Some(value) && literal.arguments.is_empty() && !literal.negated
}

/// Whether a literal asks the belief base for a predicate that is known here.
pub(super) fn is_belief(literal: &Literal) -> bool {
    !tree::is_open(literal) && !literal.is_call() && !is_truth(literal, "true") && !is_truth(literal, "false")
}

fn is_call(literal: &Literal, functions: &Functions) -> bool {
    literal.is_call() || functions.contains_key(&(literal.name.as_str().into(), literal.arguments.len()))
}

/// Whether a term is a value as it is written: it has no variable, and nothing to work out.
pub(super) fn is_constant(term: &Term, functions: &Functions) -> bool {
    let mut is_constant = true;
    Node::Term(term).walk(&mut |node| {
        is_constant &= match node {
            Node::Literal(literal) => !tree::is_open(literal) && !is_call(literal, functions),
            Node::Term(term) => match &term.kind {
                TermKind::Unary(UnaryOp::Minus, operand) => matches!(operand.kind, TermKind::Number(_)),
                kind => {
                    matches!(kind, TermKind::Number(_) | TermKind::String(_) | TermKind::List(_) | TermKind::Literal(_))
                }
            },
            Node::Step(_) | Node::Plan(_) => false,
        }
    });
    is_constant
}

/// The first argument that is neither a variable nor a constant.
pub(super) fn compound_argument<'a>(literal: &'a Literal, functions: &Functions) -> Option<&'a Term> {
    literal.arguments.iter().find(|it| !tree::is_plain_variable(it) && !is_constant(it, functions))
}

pub(super) fn is_plain(literal: &Literal, functions: &Functions) -> bool {
    is_belief(literal) && tree::annotations(literal).is_none() && compound_argument(literal, functions).is_none()
}

/// Whether a `:-` rule is a strict rule of the theory: it has only plain literals, joined by `&` and `|`.
pub(super) fn is_strict(rule: &Rule, functions: &Functions) -> bool {
    let is_premise = |term: &&Term| tree::as_literal(term).is_some_and(|literal| is_plain(literal, functions));
    is_plain(&rule.head, functions) && alternatives(&rule.body).is_some_and(|all| all.iter().flatten().all(is_premise))
}

/// The `L` of a conjunct `not L` that another argument can attack. In `not p(_)`, the `_` asks for no instance at all.
pub(super) fn assumption<'a>(conjunct: &'a Term, functions: &Functions) -> Option<&'a Literal> {
    let TermKind::Unary(UnaryOp::Not, inner) = &conjunct.kind else { return None };
    let is_anonymous = |term| tree::is_plain_variable(term) && Node::Term(term).occurrences().is_empty();
    tree::as_literal(inner).filter(|it| is_plain(it, functions) && !it.arguments.iter().any(is_anonymous))
}

/// The literals that a formula may ask the belief base for.
pub(super) fn consulted(formula: &Term) -> Vec<&Literal> {
    match &formula.kind {
        TermKind::Unary(UnaryOp::Not, inner) => consulted(inner),
        TermKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => [consulted(left), consulted(right)].concat(),
        TermKind::Literal(literal) if is_belief(literal) => vec![literal],
        TermKind::Literal(call) => {
            use conatus_engine::image::Action::{Count, Eval, Findall, Max, Min, Setof};
            let position = match tree::action(call) {
                Some(Findall | Setof | Eval | Min | Max) => Some(1),
                action => action.filter(|&it| it == Count).map(|_| 0),
            };
            position.and_then(|position| call.arguments.get(position)).map(consulted).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

/// Whether a test only compares and calculates, so that the values of its variables decide it.
pub(super) fn is_pure(test: &Term, functions: &Functions) -> bool {
    let mut is_pure = !matches!(test.kind, TermKind::Literal(_) | TermKind::Unary(..));
    Node::Term(test).walk(&mut |node| {
        if let Node::Literal(literal) = node {
            let usage = tree::function(literal).map(|function| function.declaration().usage);
            is_pure &= !is_call(literal, functions) || usage == Some(conatus_engine::image::Usage::Pure);
        }
    });
    is_pure
}
