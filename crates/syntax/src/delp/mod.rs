//! `.delp` programs and their queries, in the spellings of both TweetyProject and the UNS engine.
//!
//! The trees borrow their names from the text, as a program may have very many facts.

mod parser;
mod scanner;
mod trees;

use std::fmt;

pub use parser::{parse_clause, parse_program, parse_query};

use crate::ast::Span;

/// Reads a file as UTF-8, without its byte-order mark. Other bytes become U+FFFD, which only a comment may hold.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).into_owned()
}

/// Whether a text has only white space and comments.
pub fn is_blank(text: &str) -> bool {
    scanner::Scanner::new(text).token.is_empty()
}

/// An argument of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Argument<'a> {
    /// A name, a number or quoted text, as written.
    Constant(&'a str),
    /// A name that starts with a capital or `_`. Each `_` alone is a variable of its own.
    Variable(&'a str),
}

/// `~name(arguments)`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal<'a> {
    /// Whether it has `~`.
    pub negated: bool,
    /// The name of its predicate.
    pub name: &'a str,
    /// Empty when there are no parentheses.
    pub arguments: Vec<Argument<'a>>,
    /// Where it stands.
    pub span: Span,
}

/// A fact, a rule or a presumption.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause<'a> {
    /// Whether it has `-<`.
    pub is_defeasible: bool,
    /// What it concludes.
    pub head: Literal<'a>,
    /// Its literals, each with whether it stands after `not`.
    pub body: Vec<(Literal<'a>, bool)>,
}

/// What ends in a full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement<'a> {
    /// `p(a).`, `h <- b.` or `h -< b.`
    Clause(Clause<'a>),
    /// `has_priority((stronger), (weaker)).`
    Priority(Clause<'a>, Clause<'a>),
    /// `use_criterion(rules_priorities).`, or `more_specific`.
    Criterion {
        /// Whether it is the first.
        uses_priorities: bool,
    },
}

/// What a context does with its clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `+` adds them, and hides each fact whose complement is among them.
    Override,
    /// `*` adds them, except for each fact whose complement is present.
    Supplement,
    /// `-` hides them.
    Hide,
}

impl Operator {
    /// The operator with this sign.
    pub fn of(sign: &str) -> Option<Operator> {
        match sign {
            "+" | "⊕" => Some(Operator::Override),
            "*" | "⊗" => Some(Operator::Supplement),
            "-" | "⊖" => Some(Operator::Hide),
            _ => None,
        }
    }
}

/// `literal`, or `[[+(clauses), *(clauses), -(clauses)], literal]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query<'a> {
    /// The operations, from left to right.
    pub context: Vec<(Operator, Vec<Clause<'a>>)>,
    /// What is asked.
    pub goal: Literal<'a>,
}

impl fmt::Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.negated { "~" } else { "" }, self.name)?;
        for (position, Argument::Constant(text) | Argument::Variable(text)) in self.arguments.iter().enumerate() {
            write!(f, "{}{text}", if position == 0 { '(' } else { ',' })?;
        }
        f.write_str(if self.arguments.is_empty() { "" } else { ")" })
    }
}

/// It has no full stop.
impl fmt::Display for Clause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrow = if self.is_defeasible { " -<" } else { " <-" };
        write!(f, "{}", self.head)?;
        for (position, (literal, is_assumption)) in self.body.iter().enumerate() {
            write!(
                f,
                "{} {}{literal}",
                if position == 0 { arrow } else { "," },
                if *is_assumption { "not " } else { "" }
            )?;
        }
        f.write_str(if self.is_defeasible && self.body.is_empty() { " -< true" } else { "" })
    }
}
