//! Problems in a text, as plain records. Showing them is the caller's job.

use std::fmt;

use crate::ast::Span;

/// Whether a problem keeps the program from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The tree is incomplete or a guess.
    Error,
    /// The tree is complete, but the text may not say what its author meant.
    Warning,
}

/// One problem at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where it is. Empty where something is missing.
    pub span: Span,
    /// How to put it right.
    pub hint: Option<String>,
}

impl Diagnostic {
    /// An error without a hint.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span, hint: None }
    }

    /// A warning without a hint.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// The same diagnostic with a hint.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Whether it is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// What could be read from a text, and the problems met on the way.
#[derive(Clone, Debug, PartialEq)]
pub struct Parsed<T> {
    /// The result. Parts with errors may be missing from it.
    pub tree: T,
    /// The problems, in source order.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Parsed<T> {
    pub(crate) fn new(tree: T, mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        Self { tree, diagnostics }
    }

    /// Whether any diagnostic is more than a warning.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// A parser gave up on a construct, and has recorded why.
pub(crate) struct Reported;

/// What a parser has found wrong so far.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Where the parser stood at the latest error, so that one mistake is reported once.
    pub(crate) last_error_at: Option<u32>,
}

impl Findings {
    /// Records an error, unless the parser has not moved since the last one.
    pub(crate) fn report(&mut self, position: u32, error: Diagnostic) -> Reported {
        if self.last_error_at.replace(position) != Some(position) {
            self.diagnostics.push(error);
        }
        Reported
    }
}

/// Refuses a text whose offsets would not fit in a [`Span`].
pub(crate) fn check_length(length: usize) -> Result<(), Diagnostic> {
    match u32::try_from(length) {
        Ok(_) => Ok(()),
        Err(_) => Err(Diagnostic::error(Span::default(), "the text is 4 GiB or longer").with_hint("split the file")),
    }
}

/// Source text in backquotes, cut short so that a message stays on one line.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 30;
    let shown: String = text.chars().take_while(|c| !matches!(c, '\r' | '\n')).take(MAX_CHARACTERS).collect();
    if shown.len() < text.len() { format!("`{shown}...`") } else { format!("`{shown}`") }
}

#[cfg(test)]
mod tests {
    #[test]
    #[cfg(target_pointer_width = "64")]
    fn offsets_must_fit_in_a_span() {
        assert!(super::check_length(u32::MAX as usize).is_ok());
        assert_eq!(super::check_length(1 << 32).unwrap_err().message, "the text is 4 GiB or longer");
    }
}
