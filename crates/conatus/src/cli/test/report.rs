//! The results on the terminal: a line a test and a summary on standard output, and the details on standard error.

use std::io::Write;

use super::coverage::Coverage;
use super::outcome::{FileOutcome, one_line};
use crate::cli::problems::write_to_stderr;

/// A reader that has gone away must not change the exit status, which is what tells of a failure.
fn write_line(line: &str) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn show_file(file: &FileOutcome, shows_output: bool) {
    if let Some(error) = &file.error {
        write_line(&format!("ERROR {}: {error}", one_line(&file.name)));
    }
    for test in &file.tests {
        let name = one_line(&format!("{}::{}", file.name, test.name));
        write_line(&match (test.failures.first(), test.failure_count) {
            (None, _) => format!("ok    {name}"),
            (Some(first), 1) => format!("FAIL  {name}: {}", first.summary),
            (Some(first), count) => format!("FAIL  {name}: {} (and {} more)", first.summary, count - 1),
        });
        test.failures.iter().for_each(|failure| write_to_stderr(&failure.details));
        if !test.output.is_empty() && (shows_output || !test.has_passed()) {
            write_to_stderr(&format!("note: the output of {name}\n{}", test.output.trim_end()));
        }
    }
}

pub(super) fn show_summary(files: &[FileOutcome], coverage: &Coverage) {
    let unreached = coverage.unreached();
    if !unreached.is_empty() {
        write_to_stderr(&format!("note: no test reached these plans\n    {}", unreached.join("\n    ")));
    }
    let tests = || files.iter().flat_map(|file| &file.tests);
    let passed = tests().filter(|test| test.has_passed()).count();
    let mut summary = format!("{passed} passed, {} failed", tests().count() - passed);
    if let broken @ 1.. = files.iter().filter(|file| file.error.is_some()).count() {
        summary += &format!(", {} not compiled", counted(broken as u64, "file"));
    }
    summary += &format!("; {}", counted(tests().map(|test| test.assertions).sum(), "assertion"));
    if let plans @ 1.. = coverage.plan_count() {
        summary += &format!("; {} of {} reached", plans - unreached.len(), counted(plans as u64, "plan"));
    }
    write_line(&summary);
}
