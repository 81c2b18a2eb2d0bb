//! From text to tokens, one at a time.
//!
//! The lexer neither allocates nor fails: bad text becomes a token that says so. A copy of it serves to look ahead.

use crate::ast::Span;
use crate::token::{Token, TokenKind};

#[derive(Clone, Copy)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    /// Always on a character boundary.
    position: usize,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    /// Continues from `offset`, which must be on a character boundary.
    pub(crate) fn seek(&mut self, offset: u32) {
        self.position = offset as usize;
    }

    /// The next token, after telling `on_comment` of each comment before it.
    pub(crate) fn next_token(&mut self, on_comment: impl FnMut(Span)) -> Token {
        let starts_line = self.skip_blanks(on_comment);
        let start = self.position;
        let (kind, length) = scan(&self.text[start..]);
        self.position += length;
        Token { kind, span: Span::new(start, self.position), starts_line }
    }

    /// Skips white space and comments, and tells whether a line ended among them.
    fn skip_blanks(&mut self, mut on_comment: impl FnMut(Span)) -> bool {
        let mut line_ended = false;
        loop {
            let rest = &self.text[self.position..];
            let comment = match rest.as_bytes() {
                [blank, ..] if blank.is_ascii_whitespace() => {
                    line_ended |= matches!(blank, b'\n' | b'\r');
                    self.position += 1;
                    continue;
                }
                [b'/', b'/', ..] => &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())],
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(inner_length) => &rest[..inner_length + 4],
                    None => return line_ended,
                },
                _ => return line_ended,
            };
            line_ended |= comment.contains('\n');
            on_comment(Span::new(self.position, self.position + comment.len()));
            self.position += comment.len();
        }
    }
}

/// The kind and length of the token that `text` starts with.
fn scan(text: &str) -> (TokenKind, usize) {
    use TokenKind::*;
    let bytes = text.as_bytes();
    match bytes {
        [] => (End, 0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Number, number_length(bytes)),
        [b'a'..=b'z', ..] => word(bytes),
        [b'.', next, ..] if is_name_byte(next) => word(bytes),
        [b'A'..=b'Z' | b'_', ..] => (Variable, count(bytes, is_name_byte)),
        [b'"', ..] => string_length(bytes).map_or((UnclosedString, bytes.len()), |length| (String, length)),
        [b'\'', ..] => text[1..].find('\'').map_or((UnclosedAtom, bytes.len()), |inner| (Atom, inner + 2)),
        [b'/', b'*', ..] => (UnclosedComment, bytes.len()),

        [b'|', b'&', b'|', ..] => (ForkAll, 3),
        [b'|', b'|', b'|', ..] => (ForkFirst, 3),
        [b'\\', b'=', b'=', ..] => (NotEqual, 3),
        [b'=', b'.', b'.', ..] => (Deconstruct, 3),
        [b'=', b':' | b'\\', b'=', ..] | [b'!', b'=', b'=', ..] => (ForeignOperator, 3),
        [b'!' | b'\\', b'=', ..] | [b'=', b'<' | b'>', ..] | [b'<', b'>', ..] => (ForeignOperator, 2),
        [b'&', b'&', ..] | [b'|', b'|', ..] => (ForeignOperator, 2),
        [b':', b':', ..] => (ColonColon, 2),
        [b':', b'-', ..] | [b'-', b'<', ..] => (ColonMinus, 2),
        [b'<', b'-', ..] => (Arrow, 2),
        [b'<', b':', b':', rest @ ..] if !rest.starts_with(b":") => (Less, 1),
        [b'<', b':', ..] => (LessColon, 2),
        [b'<', b'=', ..] => (LessOrEqual, 2),
        [b'>', b'=', ..] => (GreaterOrEqual, 2),
        [b'=', b'=', ..] => (Equal, 2),
        [b'*', b'*', ..] => (StarStar, 2),

        [b'(', ..] => (OpenParen, 1),
        [b')', ..] => (CloseParen, 1),
        [b'[', ..] => (OpenBracket, 1),
        [b']', ..] => (CloseBracket, 1),
        [b'{', ..] => (OpenBrace, 1),
        [b'}', ..] => (CloseBrace, 1),
        [b'.', ..] => (Dot, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semicolon, 1),
        [b':', ..] => (Colon, 1),
        [b'@', ..] => (At, 1),
        [b'~', ..] => (Tilde, 1),
        [b'^', ..] => (Caret, 1),
        [b'!', ..] => (Bang, 1),
        [b'?', ..] => (Question, 1),
        [b'|', ..] => (Bar, 1),
        [b'&', ..] => (Ampersand, 1),
        [b'<', ..] => (Less, 1),
        [b'>', ..] => (Greater, 1),
        [b'=', ..] => (Unify, 1),
        [b'+', ..] => (Plus, 1),
        [b'-', ..] => (Minus, 1),
        [b'*', ..] => (Star, 1),
        [b'/', ..] => (Slash, 1),
        _ => (Stray, text.chars().next().map_or(0, char::len_utf8)),
    }
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn count(bytes: &[u8], accept: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| accept(byte)).count()
}

/// An atom or keyword. A dot belongs to it when a letter, digit or `_` follows.
fn word(bytes: &[u8]) -> (TokenKind, usize) {
    let mut length = count(bytes, is_name_byte);
    while matches!(&bytes[length..], [b'.', next, ..] if is_name_byte(next)) {
        length += 1 + count(&bytes[length + 1..], is_name_byte);
    }
    let kind = match &bytes[..length] {
        b"not" => TokenKind::Not,
        b"div" => TokenKind::Div,
        b"mod" => TokenKind::Mod,
        b"if" => TokenKind::If,
        b"elif" => TokenKind::Elif,
        b"else" => TokenKind::Else,
        b"for" => TokenKind::For,
        b"while" => TokenKind::While,
        _ => TokenKind::Atom,
    };
    (kind, length)
}

fn number_length(bytes: &[u8]) -> usize {
    let digits_end = |start: usize| start + count(&bytes[start..], u8::is_ascii_digit);
    let mut length = digits_end(0);
    if let [b'.', b'0'..=b'9', ..] = bytes[length..] {
        length = digits_end(length + 1);
    }
    match bytes[length..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_end(length + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_end(length + 2),
        _ => length,
    }
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        match bytes.get(length)? {
            b'"' => return Some(length + 1),
            b'\\' => length += 2,
            _ => length += 1,
        }
    }
}
