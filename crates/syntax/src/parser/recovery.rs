//! Finding a place to continue after an error.

use super::{Attempt, Parser};
use crate::ast::Span;
use crate::diagnostic::{Diagnostic, Reported};
use crate::token::TokenKind;

/// How many tokens a guess may look at. The bound keeps parsing linear.
const MAX_LOOKAHEAD: usize = 100;

impl Parser<'_> {
    /// Takes the dot that ends a clause. Where the next clause plainly starts, reports the dot missing and goes on.
    #[inline(never)]
    pub(super) fn final_dot(&mut self, clause: &str) -> Attempt<()> {
        use TokenKind::*;
        if self.eat(Dot) {
            return Ok(());
        }
        if self.at_glued_dot() {
            let message = format!("this dot is read as part of {}", self.token.describe(self.text));
            let hint = format!("put a space after the dot that ends a {clause}");
            self.report(Diagnostic::error(self.token.span, message).with_hint(hint));
            self.lexer.seek(self.token.span.start + 1);
            self.advance();
            return Ok(());
        }
        let kind = self.token.kind;
        let starts_clause = kind.starts_plan() || kind.starts_literal() || matches!(kind, Bang | OpenBrace);
        let ends_block = kind == CloseBrace && self.open_brackets > 0;
        if kind == End || ends_block || starts_clause && self.token.starts_line {
            let error = Diagnostic::error(self.after_previous(), format!("missing `.` at the end of this {clause}"));
            self.report(error.with_hint("add `.` here"));
            return Ok(());
        }
        Err(match (clause, kind) {
            ("plan", Comma) => self.unexpected_with("`;` or `.`", "steps are separated by `;`"),
            ("plan" | "rule", Arrow | Colon | ColonMinus) if !self.at_glued_minus() => {
                self.unexpected_with("`.`", "if a new plan or rule starts before this, end the one above with `.`")
            }
            ("plan", _) => self.unexpected("`;` or `.`"),
            (_, Comma | Semicolon) => self.unexpected_with("`.`", &format!("each {clause} ends with its own `.`")),
            _ => self.unexpected("`.`"),
        })
    }

    /// Whether a final dot has been read as the start of a name, as in `p(1).q(2).`
    pub(super) fn at_glued_dot(&self) -> bool {
        self.at(TokenKind::Atom)
            && self.previous.span.end == self.token.span.start
            && self.slice(self.token.span).starts_with('.')
    }

    /// Whether the current token opens a line that can only be the head of a plan or rule.
    ///
    /// Inside quoted code such a head may follow the brace, so there the answer is no.
    pub(super) fn line_starts_clause(&self) -> bool {
        use TokenKind::*;
        if !self.token.starts_line || self.previous.kind == OpenBrace {
            return false;
        }
        if self.at(At) || self.at_goal_trigger() {
            return true;
        }
        let mut line = self
            .upcoming()
            .take(MAX_LOOKAHEAD)
            .take_while(|token| !token.starts_line)
            .map(|token| token.kind)
            .take_while(|kind| !matches!(kind, Semicolon | Dot | OpenBrace | CloseBrace | End));
        match self.token.kind {
            Plus | Minus => line.any(|kind| matches!(kind, Colon | LessColon | Arrow)),
            Atom | Tilde => line.any(|kind| kind == ColonMinus),
            _ => false,
        }
    }

    /// Skips the rest of a step in a sequence that began inside `open_brackets`. Fails if the clause ends first.
    #[inline(never)]
    pub(super) fn skip_step(&mut self, open_brackets: usize) -> Attempt<()> {
        use TokenKind::*;
        loop {
            let closes = matches!(self.token.kind, CloseBrace | CloseParen) && open_brackets > 0;
            if self.open_brackets <= open_brackets && (self.at(Semicolon) || closes) {
                return Ok(());
            }
            if self.at(End) || self.at_final_dot() || self.line_starts_clause() {
                return Err(Reported);
            }
            self.skip_token();
        }
    }

    /// Skips the rest of the clause that began at `start`, inside `open_brackets` blocks of sub-plans.
    #[inline(never)]
    pub(super) fn skip_clause(&mut self, start: Span, open_brackets: usize) {
        if self.token.span == start && !self.at_final_dot() {
            self.skip_token();
        }
        let is_directive = self.slice(start) == "{";
        while !self.at(TokenKind::End) && !self.line_starts_clause() {
            let closes_block = self.at(TokenKind::CloseBrace) && self.open_brackets == open_brackets;
            if closes_block && open_brackets > 0 {
                break;
            }
            let is_last = self.at_final_dot() || is_directive && self.at(TokenKind::CloseBrace);
            self.skip_token();
            if is_last {
                break;
            }
        }
        self.open_brackets = open_brackets;
    }

    /// A dot before `}` may belong to a quoted plan.
    fn at_final_dot(&self) -> bool {
        self.at(TokenKind::Dot) && self.peek().kind != TokenKind::CloseBrace
    }

    /// An unclosed comment hides the rest of the file, which must not pass in silence.
    fn skip_token(&mut self) {
        if self.at(TokenKind::UnclosedComment) {
            self.unexpected("a token");
        }
        self.advance();
    }
}
