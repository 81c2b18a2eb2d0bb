//! The clauses of a `.delp` text as those of an agent.

use super::{Argument, Clause, Literal};
use crate::ast::{self, BinaryOp, Name, Rule, Span, Term, TermKind, UnaryOp};

fn bare(name: Name, span: Span) -> ast::Literal {
    ast::Literal { namespace: None, negated: false, name, arguments: Vec::new(), annotations: None, span }
}

fn term(literal: ast::Literal) -> Term {
    Term { span: literal.span, kind: TermKind::Literal(literal.into()) }
}

/// An agent can write a name that is not an atom's only in quotes.
fn atom(name: &str) -> Name {
    let is_plain = name.starts_with(|first: char| first.is_ascii_lowercase()) && name.is_ascii();
    Name::Atom(if is_plain || name.starts_with('\'') { name.into() } else { format!("'{name}'").into() })
}

impl Literal<'_> {
    /// The literal as an agent writes it: `Flies(tina)` is `'Flies'(tina)`.
    pub fn to_tree(&self) -> ast::Literal {
        let span = self.span;
        let argument = |(position, argument): (usize, &Argument<'_>)| match *argument {
            // To an agent, a name that starts with `_` is a new variable each time, unless a digit follows.
            Argument::Variable("_") => term(bare(Name::Variable(format!("_{}_{position}", span.start).into()), span)),
            Argument::Variable(name) if name.starts_with('_') => {
                term(bare(Name::Variable(format!("_0{name}").into()), span))
            }
            Argument::Variable(name) => term(bare(Name::Variable(name.into()), span)),
            Argument::Constant(text) if text.starts_with('"') => {
                Term { kind: TermKind::String(text[1..text.len() - 1].into()), span }
            }
            Argument::Constant(text) => match text.parse().ok().filter(|_| !text.starts_with(char::is_alphabetic)) {
                Some(value) => Term { kind: TermKind::Number(value), span },
                None => term(bare(atom(text), span)),
            },
        };
        let arguments = self.arguments.iter().enumerate().map(argument).collect();
        ast::Literal { negated: self.negated, arguments, ..bare(atom(self.name), span) }
    }
}

/// A balanced tree, as a body may be longer than trees may be deep.
fn conjunction(literals: &[(Literal<'_>, bool)], span: Span) -> Term {
    match literals {
        [] => term(bare(atom("true"), span)),
        [(literal, false)] => term(literal.to_tree()),
        [(literal, true)] => {
            Term { kind: TermKind::Unary(UnaryOp::Not, term(literal.to_tree()).into()), span: literal.span }
        }
        _ => {
            let (left, right) = literals.split_at(literals.len() / 2);
            let (left, right) = (conjunction(left, span), conjunction(right, span));
            Term { span: left.span.to(right.span), kind: TermKind::Binary(BinaryOp::And, left.into(), right.into()) }
        }
    }
}

impl Clause<'_> {
    /// The clause as a rule of an agent. A fact has the body `true`.
    pub fn to_tree(&self) -> Rule {
        let body = conjunction(&self.body, self.head.span);
        Rule { head: self.head.to_tree(), span: self.head.span.to(body.span), body, is_defeasible: self.is_defeasible }
    }
}
