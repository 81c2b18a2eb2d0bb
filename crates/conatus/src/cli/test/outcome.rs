//! What came of a test, and of a file of tests.

use std::time::Duration;

use conatus_compiler::{Location, Problem, Sources};

/// How many failures of one test are kept.
const MOST_FAILURES: usize = 20;
/// How many bytes of one test's output are kept.
const MOST_OUTPUT: usize = 64 * 1024;

pub(super) struct FileOutcome {
    pub(super) name: String,
    /// Why it does not compile.
    pub(super) error: Option<String>,
    pub(super) tests: Vec<TestOutcome>,
}

/// One reason for which a test has failed.
pub(super) struct Failure {
    /// The place and the cause, on one line.
    pub(super) summary: String,
    pub(super) details: String,
}

#[derive(Default)]
pub(super) struct TestOutcome {
    pub(super) name: String,
    pub(super) assertions: u64,
    /// The first failures.
    pub(super) failures: Vec<Failure>,
    pub(super) failure_count: u64,
    /// What the agents printed, and the incidents that did not fail the test.
    pub(super) output: String,
    pub(super) duration: Duration,
}

impl TestOutcome {
    pub(super) fn has_passed(&self) -> bool {
        self.failure_count == 0
    }

    pub(super) fn fail(&mut self, summary: &str, details: String) {
        self.failure_count += 1;
        if self.failures.len() < MOST_FAILURES {
            self.failures.push(Failure { summary: one_line(summary), details });
        }
    }

    /// Fails for a cause that ended the test, which is shown first however many assertions were false before.
    pub(super) fn abort(&mut self, summary: &str, details: String) {
        self.failure_count += 1;
        self.failures.insert(0, Failure { summary: one_line(summary), details });
    }

    pub(super) fn add_output(&mut self, text: &str) {
        if self.output.len() < MOST_OUTPUT {
            self.output.push_str(text);
            if self.output.len() >= MOST_OUTPUT {
                self.output.push_str("\n... the rest of the output is left out\n");
            }
        }
    }
}

/// The text with its line breaks and other control characters escaped.
pub(super) fn one_line(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() })
        .collect()
}

pub(super) fn describe_problem(Problem { file, diagnostic }: &Problem, sources: &Sources) -> String {
    let place = file.map(|file| format!("{}: ", sources.place(Location { file, span: diagnostic.span })));
    one_line(&(place.unwrap_or_default() + &diagnostic.message))
}
