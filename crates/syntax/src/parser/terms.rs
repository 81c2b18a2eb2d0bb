//! Formulas and expressions, by precedence climbing.

use super::{Attempt, Parser};
use crate::ast::{BinaryOp, Span, Term, TermKind, UnaryOp};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::operator::Level;
use crate::quoted::string_value;
use crate::token::TokenKind;

impl Parser<'_> {
    /// A term with any operators.
    pub(super) fn formula(&mut self) -> Attempt<Term> {
        self.term(Level::Or)
    }

    /// A term with no operator looser than `loosest` outside brackets.
    pub(super) fn term(&mut self, loosest: Level) -> Attempt<Term> {
        self.measured(|parser| {
            let first = match parser.token.kind {
                TokenKind::Not if loosest <= Level::Not => parser.prefixed(UnaryOp::Not),
                TokenKind::Minus => parser.prefixed(UnaryOp::Minus),
                TokenKind::Plus => parser.prefixed(UnaryOp::Plus),
                _ => parser.primary(),
            }?;
            parser.operators_after(first, loosest)
        })
    }

    /// Extends `left` with the infix operators that follow it.
    pub(super) fn operators_after(&mut self, mut left: Term, loosest: Level) -> Attempt<Term> {
        let mut compared = false;
        while let Some(operator) = self.infix_operator().filter(|operator| operator.level() >= loosest) {
            let compares = operator.level() == Level::Comparison;
            if compared && compares {
                return Err(self.reject("comparisons do not chain", "join two comparisons with `&`: `A < B & B < C`"));
            }
            compared = compares;
            self.sink()?;
            self.take_operator(operator);
            let right = self.nested(|parser| parser.term(operator.operand_levels().1))?;
            if operator.level() >= Level::Sum {
                self.check_numeric(&left);
                self.check_numeric(&right);
            }
            let span = left.span.to(right.span);
            left = Term { kind: TermKind::Binary(operator, Box::new(left), Box::new(right)), span };
        }
        Ok(left)
    }

    /// The infix operator that the current token is, or was meant to be.
    pub(super) fn infix_operator(&self) -> Option<BinaryOp> {
        Some(match self.token.kind {
            // The next plan after a missing dot, or the next step after a missing semicolon.
            TokenKind::Plus | TokenKind::Minus if self.at_goal_trigger() || self.sign_starts_step() => return None,
            TokenKind::Bar => BinaryOp::Or,
            TokenKind::Ampersand => BinaryOp::And,
            TokenKind::Less => BinaryOp::Less,
            TokenKind::LessOrEqual => BinaryOp::LessOrEqual,
            TokenKind::Greater => BinaryOp::Greater,
            TokenKind::GreaterOrEqual => BinaryOp::GreaterOrEqual,
            TokenKind::Equal => BinaryOp::Equal,
            TokenKind::NotEqual => BinaryOp::NotEqual,
            TokenKind::Unify => BinaryOp::Unify,
            TokenKind::Deconstruct => BinaryOp::Deconstruct,
            TokenKind::Plus => BinaryOp::Add,
            TokenKind::Minus => BinaryOp::Subtract,
            TokenKind::Star => BinaryOp::Multiply,
            TokenKind::Slash => BinaryOp::Divide,
            TokenKind::Div => BinaryOp::Div,
            TokenKind::Mod => BinaryOp::Mod,
            TokenKind::StarStar => BinaryOp::Power,
            TokenKind::ForeignOperator => match self.slice(self.token.span) {
                "&&" => BinaryOp::And,
                "||" => BinaryOp::Or,
                "=<" => BinaryOp::LessOrEqual,
                "=>" => BinaryOp::GreaterOrEqual,
                "=:=" => BinaryOp::Equal,
                _ => BinaryOp::NotEqual,
            },
            _ => return None,
        })
    }

    #[inline(never)] // Like all the rare paths here: its locals stay out of the recursive frames.
    fn take_operator(&mut self, operator: BinaryOp) {
        if self.at(TokenKind::ForeignOperator) {
            let message = format!("{} is not an AgentSpeak operator", self.token.describe(self.text));
            self.report(
                Diagnostic::error(self.token.span, message).with_hint(format!("write `{}`", operator.symbol())),
            );
        }
        self.advance();
    }

    /// Literals pass, because only the compiler knows which names are functions.
    #[inline(never)]
    fn check_numeric(&mut self, operand: &Term) {
        let hint = match operand.kind {
            TermKind::String(_) => "`.concat(A, B, Result)` joins strings",
            TermKind::List(_) => "`.concat(A, B, Result)` joins lists",
            _ => return,
        };
        let message = format!("arithmetic needs numbers, but this is {}", excerpt(self.slice(operand.span)));
        self.report(Diagnostic::error(operand.span, message).with_hint(hint));
    }

    #[inline(never)]
    fn prefixed(&mut self, operator: UnaryOp) -> Attempt<Term> {
        let start = self.advance();
        let operand = self.nested(|parser| parser.term(operator.level()))?;
        if operator != UnaryOp::Not {
            self.check_numeric(&operand);
        }
        Ok(unary(operator, operand, start))
    }

    /// A term with no operators outside brackets.
    #[inline(always)]
    pub(super) fn primary(&mut self) -> Attempt<Term> {
        match self.token.kind {
            TokenKind::OpenParen => self.parenthesised(),
            TokenKind::OpenBracket => self.list_term(),
            TokenKind::OpenBrace => self.quoted_code(),
            kind if kind.starts_literal() => self.literal_term(),
            _ => self.constant(),
        }
    }

    #[inline(never)]
    fn constant(&mut self) -> Attempt<Term> {
        let text = self.slice(self.token.span);
        let kind = match self.token.kind {
            TokenKind::Number => TermKind::Number(text.parse().map_err(|_| self.unexpected("a number"))?),
            TokenKind::String => TermKind::String(string_value(&text[1..text.len() - 1])),
            _ => return Err(self.missing_term()),
        };
        Ok(Term { kind, span: self.advance() })
    }

    #[inline(never)]
    fn parenthesised(&mut self) -> Attempt<Term> {
        let opening = self.advance();
        let mut term = self.nested(Self::formula)?;
        term.span = opening.to(self.close(opening, TokenKind::CloseParen, "`)`")?);
        Ok(term)
    }
}

pub(super) fn unary(operator: UnaryOp, operand: Term, start: Span) -> Term {
    let span = start.to(operand.span);
    Term { kind: TermKind::Unary(operator, Box::new(operand)), span }
}
