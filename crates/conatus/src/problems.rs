//! Showing errors and warnings, each with its place, an excerpt and a hint.

use std::io::Write;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use conatus_compiler::{Problem, Sources};
use conatus_syntax::Diagnostic;

/// How many problems are shown one by one.
const MOST_SHOWN: usize = 50;

/// Writes a paragraph. Colours reach only a terminal, and there is nobody to tell if writing fails.
pub(super) fn write_to_stderr(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}\n");
}

pub(super) fn show_error(message: &str) {
    write_to_stderr(&Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(message))]));
}

pub(super) fn show(problems: &[Problem], sources: &Sources) {
    paragraphs(problems, sources, &Renderer::styled()).iter().for_each(|text| write_to_stderr(text));
}

/// The errors, and then the warnings.
pub(super) fn paragraphs(problems: &[Problem], sources: &Sources, renderer: &Renderer) -> Vec<String> {
    let (errors, warnings): (Vec<_>, Vec<_>) = problems.iter().partition(|problem| problem.is_error());
    let shown = errors.iter().chain(&warnings).take(MOST_SHOWN).map(|problem| render(problem, sources, renderer));
    let hidden = problems.len().saturating_sub(MOST_SHOWN);
    shown.chain((hidden > 0).then(|| format!("note: {hidden} more problems are not shown"))).collect()
}

/// Shows the problems of a text that was not compiled.
pub(super) fn show_in_text(diagnostics: &[Diagnostic], path: &Path, text: &str) {
    for diagnostic in diagnostics.iter().take(MOST_SHOWN) {
        write_to_stderr(&render_in(diagnostic, Some((path, text)), &Renderer::styled()));
    }
}

/// The same as one text.
pub(super) fn describe_in_text(diagnostics: &[Diagnostic], path: &Path, text: &str, renderer: &Renderer) -> String {
    let shown =
        diagnostics.iter().take(MOST_SHOWN).map(|diagnostic| render_in(diagnostic, Some((path, text)), renderer));
    shown.collect::<Vec<_>>().join("\n\n")
}

fn render(problem: &Problem, sources: &Sources, renderer: &Renderer) -> String {
    render_in(&problem.diagnostic, problem.file.map(|file| (&*sources[file].path, &*sources[file].text)), renderer)
}

pub(super) fn render_in(diagnostic: &Diagnostic, file: Option<(&Path, &str)>, renderer: &Renderer) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let excerpt = file.map(|(path, text)| {
        let span = diagnostic.span.range();
        let within = span.start.min(text.len())..span.end.min(text.len());
        Snippet::source(text).path(path.to_string_lossy()).annotation(AnnotationKind::Primary.span(within))
    });
    let hint = diagnostic.hint.as_ref().map(|hint| Level::HELP.message(hint));
    let group = Group::with_title(level.primary_title(&diagnostic.message)).elements(excerpt).elements(hint);
    renderer.render(&[group])
}
