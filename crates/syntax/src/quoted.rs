//! The contents of strings and quoted atoms, read and written.

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::ast::SmolStr;

/// The text with LF for every line ending, so that a program means the same after a checkout on Windows.
pub(crate) fn unify_line_endings(text: &str) -> Cow<'_, str> {
    if !text.contains("\r\n") {
        return Cow::Borrowed(text);
    }
    let mut unified = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match line.strip_suffix('\n') {
            Some(content) => unified.extend([content.trim_end_matches('\r'), "\n"]),
            None => unified.push_str(line),
        }
    }
    Cow::Owned(unified)
}

/// The value of what stands between a string's quotes.
///
/// As in Jason, only `\n` and `\"` are decoded, and a backslash before them protects nothing: `\\n` is a backslash
/// and a line feed.
pub(crate) fn string_value(contents: &str) -> SmolStr {
    let contents = unify_line_endings(contents);
    if contents.contains('\\') { contents.replace("\\n", "\n").replace("\\\"", "\"").into() } else { contents.into() }
}

/// Writes a string in quotes, undoing [`string_value`].
pub(crate) fn write_string(f: &mut fmt::Formatter<'_>, value: &str) -> fmt::Result {
    f.write_char('"')?;
    for character in value.chars() {
        match character {
            '\n' => f.write_str("\\n")?,
            '"' => f.write_str("\\\"")?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('"')
}
