//! The queries of `conatus verify`: Uppaal's five forms, and linear temporal logic.
//!
//! Each longest part of a query that has no temporal operator and no `->` is one state formula, with its own variables.

use crate::ast::{MAX_NESTING, Span, Term};
use crate::diagnostic::{Diagnostic, check_length};
use crate::lexer::Lexer;
use crate::token::{Token, TokenKind};

/// A question about the runs of a system.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    /// Whether one run is enough, rather than every run being needed.
    pub is_existential: bool,
    /// What those runs must satisfy.
    pub formula: Formula,
    /// Each state formula, and where it stands. The spans within a term count from there.
    pub conditions: Vec<(Term, Span)>,
}

/// A statement about a run.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// One of [`Query::conditions`] holds in the first state.
    State(usize),
    /// `not f`
    Not(Box<Formula>),
    /// `f & g & h`
    All(Vec<Formula>),
    /// `f | g | h`. An implication is one of these too.
    Any(Vec<Formula>),
    /// `[] f`
    Always(Box<Formula>),
    /// `<> f`
    Eventually(Box<Formula>),
    /// `f U g`
    Until(Box<[Formula; 2]>),
    /// `f R g`
    Release(Box<[Formula; 2]>),
}

const FORMS: &str = "write `A[] p`, `E<> p`, `A<> p`, `E[] p`, `p --> q` or `ltl F`";
/// The signs that have no meaning within a state formula. The lexer may give each as several tokens.
const SEPARATORS: [&str; 5] = ["-->", "->", "&", "|", "<>"];

type Result<T> = std::result::Result<T, Diagnostic>;

/// A part of a query. One that is plain may yet become part of a longer state formula.
enum Part {
    Plain(Span),
    Temporal(Formula),
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    position: usize,
    depth: usize,
    is_ltl: bool,
    conditions: Vec<(Term, Span)>,
}

/// Where each query of a `.q` file stands. There is one a line, among comments.
pub fn query_lines(text: &str) -> Vec<Span> {
    let mut lines = Vec::<Span>::new();
    for token in tokens_of(text).into_iter().filter(|token| token.kind != TokenKind::End) {
        match lines.last_mut() {
            Some(line) if !token.starts_line => *line = line.to(token.span),
            _ => lines.push(token.span),
        }
    }
    lines
}

fn tokens_of(text: &str) -> Vec<Token> {
    let (mut lexer, mut tokens) = (Lexer::new(text), Vec::<Token>::new());
    while tokens.last().is_none_or(|token| token.kind != TokenKind::End) {
        tokens.push(lexer.next_token(|_| {}));
    }
    tokens
}

/// Parses a query.
///
/// # Errors
/// The first error in the text.
pub fn parse_query(text: &str) -> Result<Query> {
    check_length(text.len())?;
    let mut parser =
        Parser { text, tokens: tokens_of(text), position: 0, depth: 0, is_ltl: false, conditions: Vec::new() };
    let (is_existential, formula) = parser.query()?;
    if parser.token().kind != TokenKind::End {
        return Err(Diagnostic::error(parser.token().span, "the query should end here").with_hint(FORMS));
    }
    Ok(Query { is_existential, formula, conditions: parser.conditions })
}

impl Parser<'_> {
    fn token(&self) -> Token {
        self.tokens[self.position]
    }

    /// The position after a sign, if the next tokens spell it.
    fn after(&self, mut sign: &str) -> Option<usize> {
        let mut position = self.position;
        while !sign.is_empty() {
            let token = self.tokens.get(position).filter(|token| token.kind != TokenKind::End)?;
            (sign, position) = (sign.strip_prefix(&self.text[token.span.range()])?, position + 1);
        }
        Some(position)
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.after(sign).map(|position| self.position = position).is_some()
    }

    /// A word is one token, so `Up` is not `U`.
    fn is_at_word(&self, word: &str) -> bool {
        &self.text[self.token().span.range()] == word
    }

    fn query(&mut self) -> Result<(bool, Formula)> {
        if self.is_at_word("ltl") {
            (self.position, self.is_ltl) = (self.position + 1, true);
            return Ok((false, self.formula()?));
        }
        let forms = [("A[]", false, true), ("E<>", true, false), ("A<>", false, false), ("E[]", true, true)];
        if let Some((_, is_existential, is_always)) = forms.into_iter().find(|(sign, ..)| self.eat(sign)) {
            let operand = Box::new(self.formula()?);
            return Ok((
                is_existential,
                if is_always { Formula::Always(operand) } else { Formula::Eventually(operand) },
            ));
        }
        if !self.text.contains("-->") {
            return Err(Diagnostic::error(Span::new(0, self.text.len()), "this is not a query").with_hint(FORMS));
        }
        let cause = Formula::Not(Box::new(self.formula()?));
        if !self.eat("-->") {
            return Err(Diagnostic::error(self.token().span, "expected `-->`").with_hint(FORMS));
        }
        let effect = Formula::Eventually(Box::new(self.formula()?));
        Ok((false, Formula::Always(Box::new(Formula::Any(vec![cause, effect])))))
    }

    fn formula(&mut self) -> Result<Formula> {
        self.implication().and_then(|part| self.close(part))
    }

    /// Makes a plain part a state formula.
    fn close(&mut self, part: Part) -> Result<Formula> {
        let span = match part {
            Part::Temporal(formula) => return Ok(formula),
            Part::Plain(span) => span,
        };
        let text = &self.text[span.range()];
        let known = self.conditions.iter().position(|(_, other)| &self.text[other.range()] == text);
        if known.is_none() {
            let term =
                crate::parse_term(text).map_err(|error| Diagnostic { span: error.span.after(span.start), ..error })?;
            self.conditions.push((term, span));
        }
        Ok(Formula::State(known.unwrap_or(self.conditions.len() - 1)))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(Diagnostic::error(self.token().span, format!("the query nests deeper than {MAX_NESTING}")));
        }
        self.depth += 1;
        parse(self).inspect(|_| self.depth -= 1)
    }

    fn implication(&mut self) -> Result<Part> {
        let left = self.chain("|", Formula::Any, |parser| parser.chain("&", Formula::All, Self::until))?;
        if !self.eat("->") {
            return Ok(left);
        }
        let premise = Formula::Not(Box::new(self.close(left)?));
        Ok(Part::Temporal(Formula::Any(vec![premise, self.nested(Self::formula)?])))
    }

    fn chain(
        &mut self,
        sign: &str,
        join: fn(Vec<Formula>) -> Formula,
        operand: fn(&mut Self) -> Result<Part>,
    ) -> Result<Part> {
        let mut parts = vec![operand(self)?];
        while self.eat(sign) {
            match (parts.last_mut(), operand(self)?) {
                (Some(Part::Plain(first)), Part::Plain(next)) => *first = first.to(next),
                (_, next) => parts.push(next),
            }
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        Ok(Part::Temporal(join(parts.into_iter().map(|part| self.close(part)).collect::<Result<_>>()?)))
    }

    fn is_at_until(&self) -> bool {
        self.is_ltl && (self.is_at_word("U") || self.is_at_word("R"))
    }

    fn until(&mut self) -> Result<Part> {
        let left = self.prefixed()?;
        if !self.is_at_until() {
            return Ok(left);
        }
        let join = if self.is_at_word("U") { Formula::Until } else { Formula::Release };
        self.position += 1;
        let operands = self.close(left).and_then(|left| Ok((left, self.nested(Self::until)?)));
        let (left, right) = operands.map_err(|error| match error.hint {
            None => error.with_hint("in `ltl`, `U` and `R` are operators; give a variable another name"),
            Some(_) => error,
        })?;
        Ok(Part::Temporal(join(Box::new([left, self.close(right)?]))))
    }

    fn prefixed(&mut self) -> Result<Part> {
        let first = self.token();
        if first.kind == TokenKind::Not {
            self.position += 1;
            return Ok(match self.nested(Self::prefixed)? {
                Part::Plain(span) => Part::Plain(first.span.to(span)),
                Part::Temporal(formula) => Part::Temporal(Formula::Not(Box::new(formula))),
            });
        }
        let is_always = self.eat("[]");
        if !is_always && !self.eat("<>") {
            return self.primary();
        }
        if !self.is_ltl {
            let error = Diagnostic::error(
                first.span.to(self.tokens[self.position - 1].span),
                "this form takes no further temporal operator",
            );
            return Err(error.with_hint("they nest after `ltl`, as in `ltl [] <> p`"));
        }
        let operand = self.nested(Self::prefixed).and_then(|operand| self.close(operand)).map(Box::new)?;
        Ok(Part::Temporal(if is_always { Formula::Always(operand) } else { Formula::Eventually(operand) }))
    }

    /// All up to the next operator outside brackets. If that is one pair of parentheses, it is parsed within.
    fn primary(&mut self) -> Result<Part> {
        use TokenKind::*;
        let (start, mut depth, mut groups) = (self.position, 0, 0);
        loop {
            let kind = self.token().kind;
            let is_closing = matches!(kind, CloseParen | CloseBracket | CloseBrace);
            let is_at_operator = || self.is_at_until() || SEPARATORS.iter().any(|sign| self.after(sign).is_some());
            if kind == End || (depth == 0 && (is_closing || is_at_operator())) {
                break;
            }
            groups += usize::from(depth == 0);
            depth = depth + usize::from(matches!(kind, OpenParen | OpenBracket | OpenBrace)) - usize::from(is_closing);
            self.position += 1;
        }
        if groups == 0 {
            return Err(Diagnostic::error(self.token().span, "expected a formula"));
        }
        let span = self.tokens[start].span.to(self.tokens[self.position - 1].span);
        if groups > 1 || self.tokens[start].kind != OpenParen {
            return Ok(Part::Plain(span));
        }
        self.position = start + 1;
        let inner = self.nested(Self::implication)?;
        if !self.eat(")") {
            return Err(Diagnostic::error(self.token().span, "expected `)`"));
        }
        Ok(if let Part::Plain(_) = inner { Part::Plain(span) } else { inner })
    }
}
