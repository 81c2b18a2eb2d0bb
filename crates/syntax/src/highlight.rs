//! The words of a text and their kinds, for showing it in colour.

use crate::ast::Span;
use crate::lexer::Lexer;
use crate::token::TokenKind;

/// Each token and comment in order, with a word for its kind. Only white space lies between them.
pub fn highlight(text: &str) -> Vec<(Span, &'static str)> {
    let (mut lexer, mut words) = (Lexer::new(text), Vec::new());
    loop {
        let token = lexer.next_token(|comment| words.push((comment, "comment")));
        let kind = match token.kind {
            TokenKind::End => return words,
            TokenKind::Atom if text[token.span.range()].contains('.') => "library",
            TokenKind::Atom => "name",
            TokenKind::Variable => "variable",
            TokenKind::Number => "number",
            TokenKind::String => "string",
            TokenKind::Arrow | TokenKind::ColonMinus | TokenKind::Bang | TokenKind::Question => "keyword",
            kind if kind.is_keyword() => "keyword",
            _ => "sign",
        };
        words.push((token.span, kind));
    }
}
