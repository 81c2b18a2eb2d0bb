//! The tokens of a project file.
//!
//! Comments, strings and punctuation are AgentSpeak's. Words are wider, to take in class names, paths and numbers, and
//! all have the kind [`TokenKind::Atom`].

use super::Text;
use crate::ast::Span;
use crate::diagnostic::{Diagnostic, Findings, Reported};
use crate::lexer::Lexer;
use crate::token::{Token, TokenKind};

pub(crate) struct Cursor<'a> {
    pub(super) source: &'a str,
    lexer: Lexer<'a>,
    /// The first token not yet taken.
    pub(crate) token: Token,
    /// The last token taken.
    pub(super) previous: Span,
    pub(super) comments: Vec<Span>,
    pub(super) findings: Findings,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(source: &'a str) -> Self {
        let (mut lexer, mut comments) = (Lexer::new(source), Vec::new());
        let token = next_token(source, &mut lexer, |comment| comments.push(comment));
        Self { source, lexer, token, previous: Span::default(), comments, findings: Findings::default() }
    }

    pub(crate) fn advance(&mut self) -> Span {
        self.previous = self.token.span;
        self.token = next_token(self.source, &mut self.lexer, |comment| self.comments.push(comment));
        self.previous
    }

    pub(super) fn peek(&self) -> TokenKind {
        next_token(self.source, &mut self.lexer.clone(), |_| ()).kind
    }

    /// The current token as written.
    pub(super) fn spelling(&self) -> &'a str {
        &self.source[self.token.span.range()]
    }

    pub(super) fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    pub(super) fn eat(&mut self, spelling: &str) -> bool {
        let found = self.spelling() == spelling;
        if found {
            self.advance();
        }
        found
    }

    pub(super) fn expect(&mut self, spelling: &str, hint: &str) -> Result<(), Reported> {
        if self.eat(spelling) { Ok(()) } else { Err(self.unexpected(&format!("`{spelling}`"), hint)) }
    }

    pub(super) fn text(&self, span: Span) -> Text {
        Text { text: self.source[span.range()].to_owned(), span }
    }

    pub(super) fn report(&mut self, error: Diagnostic) -> Reported {
        self.findings.report(self.token.span.start, error)
    }

    pub(super) fn unexpected(&mut self, expected: &str, hint: &str) -> Reported {
        let error = self.token.defect(self.source).filter(|_| !self.at(TokenKind::Stray)).unwrap_or_else(|| {
            let span = if self.at(TokenKind::End) { self.after_previous() } else { self.token.span };
            Diagnostic::error(span, format!("expected {expected}, found {}", self.token.describe(self.source)))
                .with_hint(hint)
        });
        let reported = self.report(error);
        if matches!(self.token.kind, TokenKind::UnclosedString | TokenKind::UnclosedAtom | TokenKind::UnclosedComment) {
            // It has swallowed the rest of the text, so nothing more is worth saying.
            self.findings.last_error_at = Some(self.token.span.end);
            self.advance();
        }
        reported
    }

    /// The empty span where a forgotten token belongs.
    pub(super) fn after_previous(&self) -> Span {
        Span { start: self.previous.end, end: self.previous.end }
    }
}

fn next_token(source: &str, lexer: &mut Lexer<'_>, on_comment: impl FnMut(Span)) -> Token {
    let mut token = lexer.next_token(on_comment);
    let start = token.span.start as usize;
    let length = word_length(&source[start..]);
    if length > 0 {
        token = Token { kind: TokenKind::Atom, span: Span::new(start, start + length), ..token };
        lexer.seek(token.span.end);
    }
    token
}

fn word_length(text: &str) -> usize {
    let ends_word = |&(offset, character): &(usize, char)| match character {
        '/' => matches!(text.as_bytes().get(offset + 1), Some(b'/' | b'*')),
        // The drive of a Windows path.
        ':' => !(offset == 1 && text[2..].starts_with(['/', '\\'])),
        '_' | '.' | '-' | '$' | '\\' => false,
        _ => !character.is_alphanumeric(),
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(offset, _)| offset)
}
