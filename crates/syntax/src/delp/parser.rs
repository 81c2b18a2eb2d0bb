//! The grammar of `.delp` text. Nothing in it nests, so neither does the parser.

use super::scanner::{Scanner, is_name_character};
use super::{Argument, Clause, Literal, Operator, Query, Statement};
use crate::ast::Span;
use crate::diagnostic::{Diagnostic, check_length, excerpt};

type Attempt<T> = Result<T, Diagnostic>;

/// Gives each statement of a program to `take`, and returns the errors. A statement with one is left out.
pub fn parse_program<'a>(text: &'a str, mut take: impl FnMut(Statement<'a>)) -> Vec<Diagnostic> {
    let (mut scanner, mut errors) = (Scanner::new(text), Vec::from_iter(check_length(text.len()).err()));
    while !scanner.token.is_empty() {
        match scanner.statement() {
            Ok(statement) => take(statement),
            Err(error) => {
                errors.push(error);
                while !matches!(scanner.advance(), "." | "") {}
            }
        }
    }
    errors
}

/// Parses a text that is one query. A full stop may follow.
///
/// # Errors
/// The first error in the text.
pub fn parse_query(text: &str) -> Result<Query<'_>, Diagnostic> {
    parse_whole(text, Scanner::query)
}

/// Parses a text that is one clause. Parentheses round it and a full stop after it are optional.
///
/// # Errors
/// The first error in the text.
pub fn parse_clause(text: &str) -> Result<Clause<'_>, Diagnostic> {
    parse_whole(text, |scanner| if scanner.token == "(" { scanner.element() } else { scanner.clause() })
}

fn parse_whole<'a, T>(text: &'a str, read: impl FnOnce(&mut Scanner<'a>) -> Attempt<T>) -> Attempt<T> {
    let mut scanner = Scanner::new(text);
    let tree = read(&mut scanner)?;
    scanner.eat(".");
    scanner.expect("", "the end of the text").map(|()| tree)
}

impl<'a> Scanner<'a> {
    fn unexpected(&self, expected: &str) -> Diagnostic {
        let found = if self.token.is_empty() { "the end of the text".to_owned() } else { excerpt(self.token) };
        let span = if self.token.is_empty() { Span::new(self.previous_end, self.previous_end) } else { self.span() };
        let error = Diagnostic::error(span, format!("expected {expected}, found {found}"));
        match self.token {
            ":-" => error.with_hint("a strict rule has `<-`, and a defeasible one has `-<`"),
            "&" => error.with_hint("commas join the literals of a body"),
            "!" | "-" | "¬" => error.with_hint("strong negation is `~`"),
            "/" => error.with_hint("a comment starts with `%`"),
            "\u{fffd}" | "\0" => error.with_hint("save the file as UTF-8"),
            token if token.starts_with("/*") => error.with_hint("close the comment with `*/`"),
            _ => error,
        }
    }

    fn expect(&mut self, token: &str, expected: &str) -> Attempt<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    /// Items between commas, up to and including the token that closes them.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Attempt<T>) -> Attempt<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn statement(&mut self) -> Attempt<Statement<'a>> {
        let statement = if self.eat("use_criterion") {
            self.expect("(", "`(`")?;
            let uses_priorities = self.eat("rules_priorities");
            if !uses_priorities {
                self.expect("more_specific", "`more_specific` or `rules_priorities`")?;
            }
            self.expect(")", "`)`").map(|()| Statement::Criterion { uses_priorities })?
        } else if self.eat("has_priority") {
            self.expect("(", "`(`")?;
            let stronger = self.ranked_rule()?;
            self.expect(",", "`,`")?;
            let weaker = self.ranked_rule()?;
            self.expect(")", "`)`").map(|()| Statement::Priority(stronger, weaker))?
        } else {
            Statement::Clause(self.clause()?)
        };
        self.expect(".", "`.`").map(|()| statement)
    }

    fn ranked_rule(&mut self) -> Attempt<Clause<'a>> {
        let rule = self.element()?;
        let error = Diagnostic::error(rule.head.span, "only a defeasible rule can have a priority");
        if rule.is_defeasible { Ok(rule) } else { Err(error.with_hint("write `has_priority((a -< b), (~a -< c)).`")) }
    }

    /// A fact, or any clause in parentheses.
    fn element(&mut self) -> Attempt<Clause<'a>> {
        if self.eat("(") {
            let clause = self.clause()?;
            return self.expect(")", "`,` or `)`").map(|()| clause);
        }
        let head = self.literal()?;
        if matches!(self.token, "<-" | "-<") {
            return Err(self.unexpected("`,` or `)`").with_hint("put the rule in parentheses of its own"));
        }
        Ok(Clause { is_defeasible: false, head, body: Vec::new() })
    }

    fn clause(&mut self) -> Attempt<Clause<'a>> {
        let (head, is_defeasible, mut body) = (self.literal()?, self.eat("-<"), Vec::new());
        let mut has_more = (is_defeasible || self.eat("<-")) && !matches!(self.token, "." | ")" | "");
        while has_more {
            let negation = self.span();
            let is_assumption = self.token == "not" && !matches!(self.peek(), "," | "." | ")" | "") && self.eat("not");
            if is_assumption && !is_defeasible {
                let error = Diagnostic::error(negation, "`not` can stand only in a defeasible rule");
                return Err(error.with_hint("write `-<` for the arrow, or `~` for strong negation"));
            }
            let is_enclosed = is_assumption && self.eat("(");
            let literal = self.literal()?;
            if is_enclosed {
                self.expect(")", "`)`")?;
            }
            if is_assumption || literal.negated || literal.name != "true" || !literal.arguments.is_empty() {
                body.push((literal, is_assumption));
            }
            has_more = self.eat(",");
        }
        Ok(Clause { is_defeasible, head, body })
    }

    fn literal(&mut self) -> Attempt<Literal<'a>> {
        let (start, negated) = (self.span().start as usize, self.eat("~"));
        if !self.token.starts_with(char::is_alphabetic) {
            return Err(self.unexpected("a literal"));
        }
        let name = self.advance();
        let arguments = if self.eat("(") { self.list(")", Self::argument)? } else { Vec::new() };
        Ok(Literal { negated, name, arguments, span: Span::new(start, self.previous_end) })
    }

    fn argument(&mut self) -> Attempt<Argument<'a>> {
        let argument = match self.token.as_bytes() {
            [first @ (b'"' | b'\''), .., last] if first == last && !self.token.contains('\u{fffd}') => {
                Argument::Constant(self.token)
            }
            [b'-', b'0'..=b'9', ..] => Argument::Constant(self.token),
            _ if self.token.starts_with(|first: char| first.is_uppercase() || first == '_') => {
                Argument::Variable(self.token)
            }
            _ if self.token.starts_with(is_name_character) => Argument::Constant(self.token),
            _ => return Err(self.unexpected("a constant or a variable")),
        };
        self.advance();
        if self.token == "(" {
            let error = Diagnostic::error(self.span(), "an argument cannot have arguments");
            return Err(error.with_hint("a program has constants and variables, and no function symbols"));
        }
        Ok(argument)
    }

    fn query(&mut self) -> Attempt<Query<'a>> {
        if !self.eat("[") {
            return Ok(Query { context: Vec::new(), goal: self.literal()? });
        }
        self.expect("[", "`[` and the operations of a context")?;
        let context = self.list("]", |scanner| {
            let operator = Operator::of(scanner.token).ok_or_else(|| scanner.unexpected("`+`, `*` or `-`"))?;
            scanner.advance();
            scanner.expect("(", "`(`")?;
            Ok((operator, scanner.list(")", Self::element)?))
        })?;
        self.expect(",", "`,`")?;
        let goal = self.literal()?;
        self.expect("]", "`]`").map(|()| Query { context, goal })
    }
}
