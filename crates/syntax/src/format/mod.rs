//! Laying out source files.
//!
//! The formatter changes only blanks within lines: indentation, spacing and alignment. Every token stays on its line,
//! because a program can read line numbers (`code_line`), and the grammar tells some forms apart by line breaks.

mod agent;
mod can;
mod page;
mod project;
mod roles;

use std::path::Path;

use crate::ast::Span;
use crate::decode::decode;
use crate::diagnostic::{Diagnostic, Parsed};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// One level of indentation.
const INDENT: usize = 4;
/// Where the text after a leading `<-` or `:` stands, from the start of its clause.
const AFTER_NECK: usize = 6;
/// A line lines up under an earlier one only as far as this column. Beyond it, the line is indented instead.
const LAST_ANCHOR: usize = 48;

/// A kind of source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// `.asl`
    Agent,
    /// `.world`
    World,
    /// `.mas2j`
    Project,
    /// `.can`
    Can,
}

impl Language {
    /// The kind of file that has this name.
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "asl" => Some(Self::Agent),
            "world" => Some(Self::World),
            "mas2j" => Some(Self::Project),
            "can" => Some(Self::Can),
            _ => None,
        }
    }

    /// The text laid out, and what it says in a form that does not depend on layout.
    fn lay_out(self, text: &str) -> Result<(String, String), Vec<Diagnostic>> {
        match self {
            Self::Agent | Self::World => {
                let source = without_errors(crate::parse_source(text))?;
                Ok((agent::lay_out(text, &source), source.items.iter().map(|item| format!("{item}\n")).collect()))
            }
            Self::Can => Ok(can::lay_out(text, &without_errors(crate::can::parse_can(text))?)),
            Self::Project => Ok(project::lay_out(text, &without_errors(crate::parse_project(text))?)),
        }
    }
}

/// Lays out the bytes of a file. A byte-order mark, line endings and the bytes of comments stay as they are.
///
/// # Errors
/// The file's syntax errors, at their places in the text that [`decode`] gives.
pub fn format(language: Language, bytes: &[u8]) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let (text, meaning) = language.lay_out(&without_errors(decode(bytes))?)?;
    if !language.lay_out(&text).is_ok_and(|(_, again)| again == meaning) {
        let error = Diagnostic::error(Span::default(), "formatting would change what this file means");
        return Err(vec![error.with_hint("this is a fault in Conatus, and the file is left as it is")]);
    }
    Ok(encode_like(bytes, &text))
}

fn without_errors<T>(Parsed { tree, mut diagnostics }: Parsed<T>) -> Result<T, Vec<Diagnostic>> {
    diagnostics.retain(Diagnostic::is_error);
    if diagnostics.is_empty() { Ok(tree) } else { Err(diagnostics) }
}

/// Undoes [`decode`]: each U+FFFD of `text` becomes the bytes that it stood for in `original`.
fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let mut replaced = original.utf8_chunks().flat_map(|chunk| {
        let written = chunk.valid().matches(char::REPLACEMENT_CHARACTER).map(str::as_bytes);
        written.chain(Some(chunk.invalid()).filter(|bytes| !bytes.is_empty()))
    });
    let mut bytes = if original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.to_vec() } else { Vec::new() };
    for (index, part) in text.split(char::REPLACEMENT_CHARACTER).enumerate() {
        if index > 0 {
            bytes.extend(replaced.next().unwrap_or_default());
        }
        bytes.extend(part.as_bytes());
    }
    bytes
}
