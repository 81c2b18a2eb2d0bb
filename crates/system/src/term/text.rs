//! Terms to and from the text of a program.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use conatus_engine::Number;
use conatus_syntax::ast::{self, BinaryOp, Name, TermKind, UnaryOp};

use super::{Literal, Term};

/// The operators that make formulas. The others are arithmetic, which is not a value.
pub(crate) const CONNECTIVES: [&str; 10] = ["&", "|", "<", "<=", ">", ">=", "==", "\\==", "=", "=.."];

/// Text is not a term, or not a literal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    offset: u32,
    message: String,
}

impl Display for ParseError {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}, at byte {}", self.message, self.offset)
    }
}

impl std::error::Error for ParseError {}

fn refuse<T>(span: ast::Span, what: &str) -> Result<T, ParseError> {
    Err(ParseError { offset: span.start, message: format!("{what} cannot be used outside an agent") })
}

fn lower(term: &ast::Term) -> Result<Term, ParseError> {
    let is_connective = |operator: &BinaryOp| CONNECTIVES.contains(&operator.symbol());
    Ok(match &term.kind {
        TermKind::Number(value) => Term::Number(*value),
        TermKind::String(text) => Term::String(text.to_string()),
        TermKind::List(list) => Term::List(lower_list(list)?),
        TermKind::Literal(literal) => lower_literal(literal)?,
        TermKind::Unary(UnaryOp::Not, operand) => Literal::new("not", [lower(operand)?]).into(),
        TermKind::Unary(sign, operand) => match lower(operand)? {
            Term::Number(value) => Term::Number(if *sign == UnaryOp::Minus { -value } else { value }),
            _ => return refuse(term.span, "arithmetic"),
        },
        TermKind::Binary(operator, left, right) if is_connective(operator) => {
            Literal::new(operator.symbol(), [lower(left)?, lower(right)?]).into()
        }
        TermKind::Binary(..) => return refuse(term.span, "arithmetic"),
        _ => return refuse(term.span, "quoted code"),
    })
}

fn lower_list(list: &ast::List) -> Result<Vec<Term>, ParseError> {
    let mut items = list.items.iter().map(lower).collect::<Result<Vec<_>, _>>()?;
    if let Some(tail) = &list.tail {
        let Term::List(rest) = lower(tail)? else { return refuse(tail.span, "a list with an open tail") };
        items.extend(rest);
    }
    Ok(items)
}

fn lower_literal(literal: &ast::Literal) -> Result<Term, ParseError> {
    let ast::Literal { namespace, negated, name, arguments, annotations, span } = literal;
    match (namespace, name) {
        (None, Name::Variable(name)) if !negated && annotations.is_none() => Ok(Term::Variable(name.to_string())),
        (Some(Name::Variable(_)), _) | (_, Name::Variable(_)) => refuse(*span, "a variable as a part of a name"),
        (_, Name::Atom(name)) => Ok(Term::Literal(Literal {
            namespace: namespace.as_ref().map(|name| name.as_str().to_owned()).filter(|name| name != "default"),
            negated: *negated,
            name: name.to_string(),
            arguments: arguments.iter().map(lower).collect::<Result<_, _>>()?,
            annotations: annotations.as_ref().map(lower_list).transpose()?.unwrap_or_default(),
        })),
    }
}

impl FromStr for Term {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let tree = conatus_syntax::parse_term(text);
        lower(&tree.map_err(|problem| ParseError { offset: problem.span.start, message: problem.message })?)
    }
}

impl FromStr for Literal {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.parse()? {
            Term::Literal(literal) => Ok(literal),
            other => Err(ParseError { offset: 0, message: format!("{other} is not a literal") }),
        }
    }
}

fn write_all(out: &mut Formatter<'_>, open: char, terms: &[Term], close: char) -> fmt::Result {
    write!(out, "{open}")?;
    for (index, term) in terms.iter().enumerate() {
        write!(out, "{}{term}", if index == 0 { "" } else { "," })?;
    }
    write!(out, "{close}")
}

impl Display for Term {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Term::Number(value) => Number::from(*value).fmt(out),
            Term::String(text) => ast::Term { kind: TermKind::String(text.into()), span: Default::default() }.fmt(out),
            Term::List(items) => write_all(out, '[', items, ']'),
            Term::Literal(literal) => literal.fmt(out),
            Term::Variable(name) => out.write_str(name),
        }
    }
}

impl Display for Literal {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if let Some(namespace) = &self.namespace {
            write!(out, "{namespace}::")?;
        }
        out.write_str(if self.negated { "~" } else { "" })?;
        match (&*self.name, &self.arguments[..]) {
            ("not", [operand]) => write!(out, "(not {operand})")?,
            (name, [left, right]) if CONNECTIVES.contains(&name) => write!(out, "({left} {name} {right})")?,
            (name, []) => out.write_str(name)?,
            (name, arguments) => out.write_str(name).and_then(|()| write_all(out, '(', arguments, ')'))?,
        }
        if self.annotations.is_empty() { Ok(()) } else { write_all(out, '[', &self.annotations, ']') }
    }
}
