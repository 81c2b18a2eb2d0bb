//! Making and reading syntax trees.

use conatus_engine::image::{Action, Function};
use conatus_syntax::ast::{BinaryOp, List, Literal, Name, SmolStr, Span, Term, TermKind, UnaryOp};

pub(crate) use conatus_syntax::{Node, is_anonymous};

pub(crate) fn structure(name: &str, arguments: Vec<Term>, span: Span) -> Literal {
    named(Name::Atom(name.into()), arguments, span)
}

pub(crate) fn named(name: Name, arguments: Vec<Term>, span: Span) -> Literal {
    Literal { namespace: None, negated: false, name, arguments, annotations: None, span }
}

pub(crate) fn term(literal: Literal) -> Term {
    Term { span: literal.span, kind: TermKind::Literal(Box::new(literal)) }
}

pub(crate) fn atom(name: &str, span: Span) -> Term {
    term(structure(name, Vec::new(), span))
}

pub(crate) fn variable(name: impl Into<SmolStr>, span: Span) -> Term {
    term(named(Name::Variable(name.into()), Vec::new(), span))
}

/// A formula as the literal whose functor is its outermost operator.
pub(crate) fn as_head(formula: &Term) -> Option<Literal> {
    Some(match &formula.kind {
        TermKind::Literal(literal) => (**literal).clone(),
        TermKind::Unary(operator @ UnaryOp::Not, operand) => {
            structure(operator.symbol(), vec![(**operand).clone()], formula.span)
        }
        TermKind::Binary(operator, left, right) if crate::assemble::operator_name(*operator).is_some() => {
            structure(operator.symbol(), vec![(**left).clone(), (**right).clone()], formula.span)
        }
        _ => return None,
    })
}

/// Whether this is what [`as_head`] makes of `A & B`.
pub(crate) fn is_conjunction(head: &Literal) -> bool {
    functor(head) == Some(BinaryOp::And.symbol()) && head.arguments.len() == 2
}

/// The parts of a formula that `&` joins, in order.
pub(crate) fn conjuncts(formula: &Term) -> Vec<&Term> {
    match &formula.kind {
        TermKind::Binary(BinaryOp::And, left, right) => [conjuncts(left), conjuncts(right)].concat(),
        _ => vec![formula],
    }
}

pub(crate) fn as_literal(term: &Term) -> Option<&Literal> {
    if let TermKind::Literal(literal) = &term.kind { Some(literal) } else { None }
}

/// The text of a string or of an atom.
pub(crate) fn as_text(term: &Term) -> Option<&str> {
    match &term.kind {
        TermKind::String(text) => Some(text),
        TermKind::Literal(literal) if literal.arguments.is_empty() => functor(literal),
        _ => None,
    }
}

pub(crate) fn functor(literal: &Literal) -> Option<&str> {
    if let Name::Atom(name) = &literal.name { Some(name) } else { None }
}

/// Whether a literal is only a functor and arguments, or only a variable.
pub(crate) fn is_bare(literal: &Literal) -> bool {
    let is_default = literal.namespace.as_ref().is_none_or(|name| name.as_str() == "default");
    is_default && !literal.negated && annotations(literal).is_none()
}

/// Whether a variable stands for the whole literal, or for its namespace.
pub(crate) fn is_open(literal: &Literal) -> bool {
    literal.is_open()
}

pub(crate) fn is_plain_variable(term: &Term) -> bool {
    as_literal(term).is_some_and(|literal| functor(literal).is_none() && is_bare(literal))
}

/// The annotations of a literal, unless they are empty.
pub(crate) fn annotations(literal: &Literal) -> Option<&List> {
    literal.annotations.as_ref().filter(|list| !list.items.is_empty() || list.tail.is_some())
}

pub(crate) fn has_annotation(literal: &Literal, name: &str, arity: usize) -> bool {
    let mut items = literal.annotations.iter().flat_map(|list| &list.items).filter_map(as_literal);
    items.any(|item| functor(item) == Some(name) && item.arguments.len() == arity)
}

/// Gives a literal the annotation `name(argument)`, unless it has one of that name.
pub(crate) fn annotate_unless_present(literal: &mut Literal, name: &str, argument: Term) {
    if !has_annotation(literal, name, 1) {
        let annotation = term(structure(name, vec![argument], literal.span));
        literal.annotations.get_or_insert_default().items.push(annotation);
    }
}

pub(crate) fn action(literal: &Literal) -> Option<Action> {
    let name = functor(literal).filter(|_| literal.is_call()).map(|_| literal.short_name())?;
    Action::ALL.iter().copied().find(|action| action.declaration().name == name)
}

/// The function that a literal calls. A name is a function only at its own arity.
pub(crate) fn function(literal: &Literal) -> Option<Function> {
    let name = functor(literal).filter(|_| literal.is_call())?;
    let declares = |function: &Function| {
        function.declaration().name == name && function.declaration().accepts(literal.arguments.len())
    };
    Function::ALL.iter().copied().find(declares)
}

/// The namespace of a literal, as written or as a module gave it.
pub(crate) fn namespace(literal: &Literal) -> &str {
    literal.namespace.as_ref().map_or("default", Name::as_str)
}

/// Whether two terms are written alike.
pub(crate) fn is_same_term(left: &Term, right: &Term) -> bool {
    left.to_string() == right.to_string()
}

/// False only when no bindings could make two literals equal, annotations apart.
pub(crate) fn may_unify(left: &Literal, right: &Literal) -> bool {
    let is_unknown = |literal| is_open(literal) || literal.is_call();
    is_unknown(left)
        || is_unknown(right)
        || ((namespace(left), left.negated, &left.name) == (namespace(right), right.negated, &right.name)
            && left.arguments.len() == right.arguments.len()
            && left.arguments.iter().zip(&right.arguments).all(|(left, right)| terms_may_unify(left, right)))
}

fn terms_may_unify(left: &Term, right: &Term) -> bool {
    match (&left.kind, &right.kind) {
        (TermKind::Literal(left), TermKind::Literal(right)) => may_unify(left, right),
        (TermKind::Number(_), TermKind::Number(_)) | (TermKind::String(_), TermKind::String(_)) => {
            left.kind == right.kind
        }
        _ => true,
    }
}

/// Puts a formula that was parsed from a string, and all its parts outside braces, at the place of that string.
pub(crate) fn relocate(term: &mut Term, span: Span) {
    let relocate_list = |list: &mut List| {
        list.items.iter_mut().chain(list.tail.as_deref_mut()).for_each(|item| relocate(item, span));
    };
    term.span = span;
    match &mut term.kind {
        TermKind::Literal(literal) => {
            literal.span = span;
            literal.arguments.iter_mut().for_each(|argument| relocate(argument, span));
            literal.annotations.iter_mut().for_each(relocate_list);
        }
        TermKind::List(list) => relocate_list(list),
        TermKind::Unary(_, operand) => relocate(operand, span),
        TermKind::Binary(_, left, right) => [left, right].into_iter().for_each(|operand| relocate(operand, span)),
        _ => {}
    }
}
