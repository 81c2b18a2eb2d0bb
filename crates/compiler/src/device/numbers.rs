//! Whether a program needs floating point, and what an image of integers cannot have.

use conatus_engine::image::{Action, Function, part};
use conatus_engine::{Number, Word};
use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{Span, Term, TermKind, UnaryOp};

use crate::assemble::arithmetic;
use crate::expand::Module;
use crate::sources::Reader;
use crate::tree::{self, Node};

/// The function that a node applies.
pub(super) fn function_of(node: Node<'_>) -> Option<Function> {
    match node {
        Node::Literal(call) => tree::function(call),
        Node::Term(Term { kind: TermKind::Unary(UnaryOp::Minus, operand), .. }) => {
            (!matches!(operand.kind, TermKind::Number(_))).then_some(Function::Negate)
        }
        Node::Term(Term { kind: TermKind::Binary(operator, ..), .. }) => arithmetic(*operator),
        _ => None,
    }
}

/// The place of a node that has next to no use among integers.
fn fraction(node: Node<'_>) -> Option<Span> {
    use Function::*;
    match node {
        Node::Term(Term { kind: TermKind::Number(value), span }) => {
            Some(*span).filter(|_| !matches!(Number::from(*value), Number::Whole(it) if Word::try_int(it).is_some()))
        }
        Node::Literal(call) => {
            let draws = matches!(&call.arguments[..], [_] | [_, Term { kind: TermKind::Number(_), .. }]);
            let is_real = matches!(
                tree::function(call),
                Some(Sin | Cos | Tan | Asin | Acos | Atan | Log | Pi | E | StdDev | Random)
            );
            (is_real || (draws && tree::action(call) == Some(Action::Random))).then_some(call.span)
        }
        _ => None,
    }
}

/// Whether a program may well meet a fraction. The clock counts as one, as it outgrows 31 bits in twelve days.
pub(crate) fn needs_reals(module: &Module) -> bool {
    let mut needs = false;
    module.walk(|_, node| {
        let may_divide = function_of(node).is_some_and(|function| function.effects().needs & part::REALS != 0);
        needs |= may_divide || fraction(node).is_some();
    });
    needs
}

pub(crate) fn check_integers(module: &Module, reader: &mut Reader) {
    module.walk(|file, node| {
        if let Some(span) = fraction(node) {
            let problem = Diagnostic::error(span, "this needs floating point, and the image has only integers");
            reader.report(file, problem.with_hint("leave out `--integers`, or count in smaller units"));
        }
    });
}
