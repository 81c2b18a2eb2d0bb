//! The tokens of a `.delp` text. Each is a slice of it, and the empty one is the end.

use crate::ast::Span;

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    /// The first token not yet taken.
    pub(super) token: &'a str,
    end: usize,
    /// Where the token before it ended.
    pub(super) previous_end: usize,
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut scanner = Scanner { text, token: "", end: 0, previous_end: 0 };
        scanner.advance();
        scanner
    }

    pub(super) fn span(&self) -> Span {
        Span::new(self.end - self.token.len(), self.end)
    }

    /// Takes the current token.
    pub(super) fn advance(&mut self) -> &'a str {
        let mut rest = self.text[self.end..].trim_start();
        while let Some(length) = comment_length(rest) {
            rest = rest[length..].trim_start();
        }
        let token = &rest[..token_length(rest)];
        (self.previous_end, self.end) = (self.end, self.text.len() - rest.len() + token.len());
        std::mem::replace(&mut self.token, token)
    }

    pub(super) fn peek(mut self) -> &'a str {
        self.advance();
        self.token
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_there = self.token == token;
        if is_there {
            self.advance();
        }
        is_there
    }
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'%', ..] => Some(line_length(text)),
        [b'/', b'*', ..] => text[2..].find("*/").map(|inner| inner + 4),
        _ => None,
    }
}

/// A comment or a quotation that is not closed is one token, so that nothing is searched twice.
fn token_length(text: &str) -> usize {
    let name_end = |from: usize| text[from..].find(|c| !is_name_character(c)).map_or(text.len(), |end| from + end);
    match text.as_bytes() {
        [b'<', b'-', ..] | [b'-', b'<', ..] | [b':', b'-', ..] => 2,
        [b'/', b'*', ..] => text.len(),
        &[quote @ (b'"' | b'\''), ..] => match text[1..].find([quote.into(), '\n', '\r']) {
            Some(inner) => 1 + inner + usize::from(text.as_bytes()[1 + inner] == quote),
            None => text.len(),
        },
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => match name_end(1) {
            end if matches!(text.as_bytes()[end..], [b'.', b'0'..=b'9', ..]) => name_end(end + 1),
            end => end,
        },
        _ => name_end(0).max(text.chars().next().map_or(0, char::len_utf8)),
    }
}
