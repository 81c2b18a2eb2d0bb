//! Why there is no firmware.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use conatus_compiler::{Location, Problem, Sources};
use conatus_syntax::Diagnostic;

/// Why an agent could not be built, or not be written.
pub struct Error {
    problems: Vec<Problem>,
    sources: Arc<Sources>,
    is_limit: bool,
}

impl Error {
    #[doc(hidden)]
    pub fn in_sources(problems: Vec<Problem>, sources: Arc<Sources>) -> Self {
        Error { problems, sources, is_limit: false }
    }

    #[doc(hidden)]
    pub fn new(message: impl Into<String>) -> Self {
        let diagnostic = Diagnostic::error(Default::default(), message);
        Error::in_sources(vec![Problem { file: None, diagnostic }], Arc::default())
    }

    #[doc(hidden)]
    pub fn of_limit(message: String) -> Self {
        Error { is_limit: true, ..Error::new(message) }
    }

    pub(crate) fn of_file(doing: &str, path: &Path, cause: &std::io::Error) -> Self {
        Error::new(format!("cannot {doing} {}: {cause}", path.display()))
    }

    #[doc(hidden)]
    pub fn problems(&self) -> (&[Problem], &Sources) {
        (&self.problems, &self.sources)
    }

    /// Whether the search for bounds reached a limit before it had an answer.
    pub fn is_limit(&self) -> bool {
        self.is_limit
    }
}

/// A problem on one line, with its place.
pub(crate) fn line_of(Problem { file, diagnostic }: &Problem, sources: &Sources) -> String {
    let place = file.map(|file| sources.place(Location { file, span: diagnostic.span }) + ": ");
    let hint = diagnostic.hint.as_ref().map(|hint| format!(" ({hint})"));
    format!("{}{}{}", place.unwrap_or_default(), diagnostic.message, hint.unwrap_or_default())
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.problems.iter().filter(|problem| problem.is_error());
        out.write_str(&Vec::from_iter(errors.map(|problem| line_of(problem, &self.sources))).join("\n"))
    }
}

/// As [`fmt::Display`], since this is what a `build.rs` prints when its `main` fails.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}
