//! Recording errors, and guessing at the mistake behind an unexpected token.

use super::Parser;
use crate::ast::Span;
use crate::diagnostic::{Diagnostic, Reported};
use crate::token::TokenKind;

impl Parser<'_> {
    #[cold]
    pub(super) fn report(&mut self, error: Diagnostic) -> Reported {
        self.findings.report(self.token.span.start, error)
    }

    /// An error at the current token.
    #[cold]
    #[inline(never)]
    pub(super) fn reject(&mut self, message: &str, hint: &str) -> Reported {
        self.report(Diagnostic::error(self.token.span, message).with_hint(hint))
    }

    /// The empty span where a forgotten token belongs.
    pub(super) fn after_previous(&self) -> Span {
        Span { start: self.previous.span.end, end: self.previous.span.end }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn unexpected(&mut self, expected: &str) -> Reported {
        self.report(self.mismatch(expected, self.likely_mistake()))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn unexpected_with(&mut self, expected: &str, hint: &str) -> Reported {
        self.report(self.mismatch(expected, Some(hint)))
    }

    fn mismatch(&self, expected: &str, hint: Option<&str>) -> Diagnostic {
        self.runaway_quote().or_else(|| self.token.defect(self.text)).unwrap_or_else(|| {
            let span = if self.at(TokenKind::End) { self.after_previous() } else { self.token.span };
            let message = format!("expected {expected}, found {}", self.token.describe(self.text));
            Diagnostic { hint: hint.map(str::to_owned), ..Diagnostic::error(span, message) }
        })
    }

    /// Quotes may span lines, so a forgotten one shows only as nonsense after the next quote in the file.
    fn runaway_quote(&self) -> Option<Diagnostic> {
        let (what, quote) = match self.previous.kind {
            TokenKind::String => ("string", '"'),
            TokenKind::Atom => ("quoted atom", '\''),
            _ => return None,
        };
        let start = self.previous.span.start;
        let text_follows = !self.token.starts_line && !self.at(TokenKind::End);
        (text_follows && self.slice(self.previous.span).contains('\n')).then(|| {
            Diagnostic::error(Span { start, end: start + 1 }, format!("this {what} runs on into the code below it"))
                .with_hint(format!("its closing `{quote}` is probably missing"))
        })
    }

    fn likely_mistake(&self) -> Option<&'static str> {
        use TokenKind::*;
        Some(match (self.token.kind, self.slice(self.token.span)) {
            (Atom, "is") => "there is no `is`; `X = Y + 1` evaluates the expression",
            (Atom, "and") => "write `&` for \"and\"",
            (Atom, "or") => "write `|` for \"or\"",
            (Caret, _) => "the power operator is `**`",
            (Arrow, _) if self.at_glued_minus() => "`<-` is one token; to compare with a negative, write `X < -1`",
            (ColonColon, _) => "a literal has at most one namespace, which is an atom or a variable",
            _ => return None,
        })
    }

    /// Whether `<-` looks like `<` and a minus sign.
    pub(super) fn at_glued_minus(&self) -> bool {
        let next = self.peek();
        next.span.start == self.token.span.end && matches!(next.kind, TokenKind::Number | TokenKind::Variable)
    }

    /// The bracket at `opening` is not closed where it should be.
    #[cold]
    #[inline(never)]
    pub(super) fn unclosed(&mut self, opening: Span, expected: &str) -> Reported {
        use TokenKind::*;
        let bracket = self.slice(opening);
        let closing = match bracket {
            "(" => ')',
            "[" => ']',
            _ => '}',
        };
        let is_over = matches!(self.token.kind, End | Dot | Semicolon | CloseParen | CloseBracket | CloseBrace)
            || self.at(Arrow) && !self.at_glued_minus()
            || self.line_starts_clause();
        if !is_over {
            return self.unexpected(expected);
        }
        let hint = if self.at(Dot) && self.peek().kind == CloseBrace && closing == '}' {
            "steps inside braces take no final `.`; remove it".to_owned()
        } else {
            format!("add `{closing}` before {}", self.token.describe(self.text))
        };
        self.report(Diagnostic::error(opening, format!("this `{bracket}` is not closed")).with_hint(hint))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn empty_arguments(&mut self, opening: Span) {
        let error = Diagnostic::error(opening.to(self.token.span), "the parentheses hold no arguments");
        self.report(error.with_hint("remove them: a name without arguments stands alone"));
    }

    #[cold]
    pub(super) fn reserved_word(&mut self) -> Reported {
        let word = self.slice(self.token.span);
        let hint = match self.token.kind {
            TokenKind::Not => "`not` belongs in formulas; a belief that something is false is written `~p`".to_owned(),
            _ => format!("choose another name, or quote it: `'{word}'`"),
        };
        self.reject(&format!("`{word}` is a reserved word"), &hint)
    }

    #[cold]
    pub(super) fn missing_term(&mut self) -> Reported {
        use TokenKind::*;
        match (self.previous.kind, self.token.kind) {
            (_, Not) => self.reject("`not` needs parentheses here", "write `(not p)`"),
            (_, kind) if kind.is_keyword() => self.reserved_word(),
            (Comma, CloseParen | CloseBracket) => self.unexpected_with("a term", "remove the last `,`"),
            (_, Bang) => self.unexpected_with("a term", "negation is `not`; a goal as a term needs braces: `{ !g }`"),
            _ => self.unexpected("a term"),
        }
    }

    #[cold]
    pub(super) fn missing_step(&mut self) -> Reported {
        match self.token.kind {
            TokenKind::Else | TokenKind::Elif => {
                self.unexpected_with("a step", "it must come straight after the `}` of an `if`, with no `;` between")
            }
            TokenKind::Semicolon => self.unexpected_with("a step", "remove this `;`"),
            _ => self.unexpected("a step"),
        }
    }

    #[cold]
    pub(super) fn missing_item(&mut self) -> Reported {
        let expected = "a belief, rule, goal, plan or directive";
        match (self.previous.kind, self.token.kind) {
            (TokenKind::CloseBrace | TokenKind::Dot, TokenKind::Dot) => {
                self.unexpected_with(expected, "remove this `.`")
            }
            (TokenKind::Dot, TokenKind::Question | TokenKind::CloseBrace | TokenKind::Semicolon) => self
                .unexpected_with(expected, "if this is part of the plan above, the `.` before it ended that too soon"),
            _ => self.unexpected(expected),
        }
    }
}
