//! From the bytes of a file to text.

use crate::ast::Span;
use crate::diagnostic::{Diagnostic, Parsed, check_length};
use crate::lexer::Lexer;
use crate::token::TokenKind;

const SAVE_AS_UTF8: &str = "save the file as UTF-8";

/// Reads an `.asl` or `.mas2j` file as UTF-8, without its byte-order mark.
///
/// Bytes that are not UTF-8 become U+FFFD. That is harmless in comments, where old programs often have a Latin-1
/// name. The first such byte anywhere else is an error.
pub fn decode(bytes: &[u8]) -> Parsed<String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut text = String::with_capacity(bytes.len());
    let mut replaced = Vec::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        if let Some(&byte) = chunk.invalid().first() {
            let start = text.len();
            text.push(char::REPLACEMENT_CHARACTER);
            replaced.push((Span::new(start, text.len()), byte));
        }
    }
    let error = check_length(text.len()).err().or_else(|| {
        let (span, byte) = first_outside_comments(&text, &replaced)?;
        let message = format!("the file is not UTF-8: byte 0x{byte:02X} here is from another encoding");
        Some(Diagnostic::error(span, message).with_hint(SAVE_AS_UTF8))
    });
    Parsed::new(text, error.into_iter().collect())
}

fn first_outside_comments(text: &str, replaced: &[(Span, u8)]) -> Option<(Span, u8)> {
    let mut lexer = Lexer::new(text);
    let mut token = lexer.next_token(|_| ());
    replaced.iter().copied().find(|(span, _)| {
        while token.kind != TokenKind::End && token.span.end <= span.start {
            token = lexer.next_token(|_| ());
        }
        token.span.start <= span.start && token.kind != TokenKind::UnclosedComment
    })
}
