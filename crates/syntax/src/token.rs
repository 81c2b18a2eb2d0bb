//! The words and signs of AgentSpeak.

use crate::ast::Span;
use crate::diagnostic::{Diagnostic, excerpt};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: TokenKind,
    pub(crate) span: Span,
    /// Whether a line ends between the previous token and this one.
    pub(crate) starts_line: bool,
}

/// The signs of steps and triggers (`-+`, `+!`, `!!`) are two tokens each, since `1-+2` is arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Atom,
    Variable,
    Number,
    String,

    Not,
    Div,
    Mod,
    If,
    Elif,
    Else,
    For,
    While,

    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,

    Dot,
    Comma,
    Semicolon,
    Colon,
    ColonColon,
    /// `:-`, or the `-<` of a defeasible rule.
    ColonMinus,
    Arrow,
    LessColon,
    At,
    Tilde,
    Caret,
    Bang,
    Question,
    ForkAll,
    ForkFirst,

    Bar,
    Ampersand,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Unify,
    Deconstruct,
    Plus,
    Minus,
    Star,
    Slash,
    StarStar,

    /// An operator of another language, such as `!=`.
    ForeignOperator,
    UnclosedString,
    UnclosedAtom,
    UnclosedComment,
    /// A character that starts no token.
    Stray,
    End,
}

impl TokenKind {
    pub(crate) fn is_keyword(self) -> bool {
        use TokenKind::*;
        matches!(self, Not | Div | Mod | If | Elif | Else | For | While)
    }

    pub(crate) fn starts_literal(self) -> bool {
        matches!(self, Self::Atom | Self::Variable | Self::Tilde | Self::ColonColon)
    }

    pub(crate) fn starts_term(self) -> bool {
        use TokenKind::*;
        self.starts_literal()
            || matches!(self, Number | String | Not | Plus | Minus | OpenParen | OpenBracket | OpenBrace)
    }

    pub(crate) fn starts_step(self) -> bool {
        use TokenKind::*;
        self.starts_term() || matches!(self, Bang | Question | If | For | While)
    }

    pub(crate) fn starts_plan(self) -> bool {
        matches!(self, Self::At | Self::Plus | Self::Minus | Self::Caret)
    }
}

impl Token {
    /// How a message names this token.
    pub(crate) fn describe(self, source: &str) -> String {
        match self.kind {
            TokenKind::End => "the end of the text".to_owned(),
            _ => excerpt(&source[self.span.range()]),
        }
    }

    /// What is wrong with a token that is an error wherever it stands.
    pub(crate) fn defect(self, source: &str) -> Option<Diagnostic> {
        let start = self.span.start as usize;
        let unclosed = |what, delimiter: &str| {
            Diagnostic::error(Span::new(start, start + delimiter.len()), format!("this {what} is never closed"))
                .with_hint(format!("end it with `{delimiter}`"))
        };
        match self.kind {
            TokenKind::UnclosedString => Some(unclosed("string", "\"")),
            TokenKind::UnclosedAtom => Some(unclosed("quoted atom", "'")),
            TokenKind::UnclosedComment => Some(unclosed("comment", "*/")),
            TokenKind::Stray => source[start..].chars().next().map(|character| stray(character, self.span)),
            _ => None,
        }
    }
}

fn stray(character: char, span: Span) -> Diagnostic {
    let message = if character.is_ascii_graphic() || character.is_alphanumeric() {
        format!("unexpected character `{character}`")
    } else {
        format!("unexpected character U+{:04X}", u32::from(character))
    };
    let hint = match character {
        '%' => "a comment starts with `//`, and the remainder operator is `mod`",
        '#' => "a comment starts with `//`",
        '\\' => "negation is `not`, and inequality is `\\==`",
        '“' | '”' | '‘' | '’' | '`' => "use straight quotes: `\"` for a string, `'` for an atom",
        _ if character.is_alphanumeric() => "names are ASCII; other letters need a string or a quoted atom",
        _ if character.is_whitespace() => "replace it with an ordinary space",
        _ => "remove it, or put it in a string",
    };
    Diagnostic::error(span, message).with_hint(hint)
}
