//! The name at an editor's cursor, in a text that need not parse.

use crate::ast::Span;
use crate::lexer::Lexer;
use crate::token::{Token, TokenKind};

/// The name that touches an offset, which may be just begun, like `.` or `math.`, or still empty.
///
/// There is none in a comment, a string, a number or a variable, nor after the dot that ends a clause.
pub fn word_at(text: &str, offset: u32) -> Option<Span> {
    use TokenKind::*;
    let (mut lexer, mut previous) = (Lexer::new(text), None::<Token>);
    loop {
        let mut in_comment = false;
        let token = lexer.next_token(|comment| {
            let is_open_ended = text[comment.range()].starts_with("//");
            in_comment |= comment.start < offset && offset < comment.end + u32::from(is_open_ended);
        });
        let is_name = token.kind == Atom || token.kind.is_keyword();
        match token.kind {
            _ if in_comment => return None,
            _ if is_name && (token.span.start..=token.span.end).contains(&offset) => return Some(token.span),
            _ if token.kind == End || token.span.start >= offset => return Some(Span { start: offset, end: offset }),
            _ if token.span.end < offset => {}
            Dot => {
                return match previous.filter(|_| !token.starts_line) {
                    Some(Token { kind: Atom, span, .. }) => Some(span.to(token.span)),
                    Some(Token {
                        kind: Variable | Number | String | CloseParen | CloseBracket | CloseBrace, ..
                    }) => None,
                    _ => Some(token.span),
                };
            }
            Variable | Number | String | UnclosedString | UnclosedAtom | UnclosedComment => return None,
            _ => {}
        }
        previous = Some(token);
    }
}
