//! Recursive descent over AgentSpeak. This file has the entry points and the cursor.
//!
//! The parser never backtracks. A method named after a construct reads one, or records a diagnostic and returns
//! [`Reported`]; `eat` takes a token if it is there, and `expect` insists. Steps and items recover from errors.

mod errors;
mod graphs;
mod items;
mod laws;
mod literals;
mod nesting;
mod plans;
mod recovery;
mod steps;
mod terms;

use crate::ast::{Literal, Plan, Source, Span, Term, Trigger};
use crate::diagnostic::{Diagnostic, Findings, Parsed, Reported, check_length};
use crate::lexer::Lexer;
use crate::token::{Token, TokenKind};

/// Parses an `.asl` file. Items and steps with errors are left out of the tree.
pub fn parse_source(text: &str) -> Parsed<Source> {
    if let Err(error) = check_length(text.len()) {
        return Parsed::new(Source::default(), vec![error]);
    }
    let mut parser = Parser::new(text);
    let items = parser.file();
    Parsed::new(Source { items, comments: parser.comments }, parser.findings.diagnostics)
}

/// Parses a text that is one term or formula.
///
/// # Errors
/// The first error in the text.
pub fn parse_term(text: &str) -> Result<Term, Diagnostic> {
    parse_whole(text, Parser::formula)
}

/// Parses literals separated by commas, as in the project options `beliefs` and `goals`. There may be none.
///
/// # Errors
/// The first error in the text.
pub fn parse_literals(text: &str) -> Result<Vec<Literal>, Diagnostic> {
    parse_whole(text, Parser::literals)
}

/// Parses a text that is one plan. The final dot and enclosing braces are optional.
///
/// # Errors
/// The first error in the text.
pub fn parse_plan(text: &str) -> Result<Plan, Diagnostic> {
    parse_whole(text, |parser| parser.optionally_braced(Parser::lone_plan))
}

/// Parses a text that is one trigger. Enclosing braces are optional.
///
/// # Errors
/// The first error in the text.
pub fn parse_trigger(text: &str) -> Result<Trigger, Diagnostic> {
    parse_whole(text, |parser| parser.optionally_braced(Parser::trigger))
}

fn parse_whole<'a, T>(text: &'a str, read: impl FnOnce(&mut Parser<'a>) -> Attempt<T>) -> Result<T, Diagnostic> {
    check_length(text.len())?;
    let mut parser = Parser::new(text);
    let tree = read(&mut parser).and_then(|tree| parser.expect(TokenKind::End, "the end of the text").map(|_| tree));
    match (parser.findings.diagnostics.into_iter().find(Diagnostic::is_error), tree) {
        (Some(error), _) => Err(error),
        (None, Ok(tree)) => Ok(tree),
        (None, Err(Reported)) => unreachable!("only `Parser::report` gives up, and it keeps the first error"),
    }
}

type Attempt<T> = Result<T, Reported>;

struct Parser<'a> {
    text: &'a str,
    /// Stands just after `token`.
    lexer: Lexer<'a>,
    /// The first token not yet taken.
    token: Token,
    previous: Token,
    /// Opening brackets of any shape taken so far, less the closing ones. Recovery steers by it.
    open_brackets: usize,
    /// What `open_brackets` was at the start of the simple step in hand.
    step_brackets: Option<usize>,
    nesting: nesting::Nesting,
    comments: Vec<Span>,
    findings: Findings,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        let nothing = Token { kind: TokenKind::End, span: Span::default(), starts_line: false };
        let mut parser = Self {
            text,
            lexer: Lexer::new(text),
            token: nothing,
            previous: nothing,
            open_brackets: 0,
            step_brackets: None,
            nesting: nesting::Nesting::default(),
            comments: Vec::new(),
            findings: Findings::default(),
        };
        parser.advance();
        parser
    }

    /// Takes the current token and gives its span.
    fn advance(&mut self) -> Span {
        use TokenKind::*;
        match self.token.kind {
            OpenParen | OpenBracket | OpenBrace => self.open_brackets += 1,
            CloseParen | CloseBracket | CloseBrace => self.open_brackets = self.open_brackets.saturating_sub(1),
            _ => {}
        }
        self.previous = self.token;
        self.token = self.lexer.next_token(|comment| self.comments.push(comment));
        self.previous.span
    }

    /// The tokens after the current one. They end in [`TokenKind::End`] for ever.
    fn upcoming(&self) -> impl Iterator<Item = Token> + use<'a> {
        let mut lexer = self.lexer;
        std::iter::repeat_with(move || lexer.next_token(|_| ()))
    }

    /// The token after the current one.
    fn peek(&self) -> Token {
        self.upcoming().next().unwrap_or(self.token)
    }

    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    /// Whether the current token is this name. The keywords that Jason lacks are names wherever they start nothing.
    fn at_word(&self, word: &str) -> bool {
        self.at(TokenKind::Atom) && self.slice(self.token.span) == word
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word) && self.eat(TokenKind::Atom)
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, kind: TokenKind, expected: &str) -> Attempt<Span> {
        if self.at(kind) { Ok(self.advance()) } else { Err(self.unexpected(expected)) }
    }

    /// Takes the bracket that matches the one at `opening`.
    fn close(&mut self, opening: Span, kind: TokenKind, expected: &str) -> Attempt<Span> {
        if self.at(kind) { Ok(self.advance()) } else { Err(self.unclosed(opening, expected)) }
    }

    fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// From `start` to the last token taken.
    fn span_from(&self, start: Span) -> Span {
        start.to(self.previous.span)
    }

    fn optionally_braced<T>(&mut self, read: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if !self.at(TokenKind::OpenBrace) {
            return read(self);
        }
        let opening = self.advance();
        let tree = read(self)?;
        self.close(opening, TokenKind::CloseBrace, "`}`")?;
        Ok(tree)
    }
}
