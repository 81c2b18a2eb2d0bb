//! What the targets share. An input reaches no file but those given here, no socket and no process.

#[path = "../../crates/syntax/tests/invariants/mod.rs"]
mod invariants;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use conatus_compiler::{Compilation, Files, Problem, Settings, Sources, Target};
use conatus_syntax::{Diagnostic, Language, decode, format};
use conatus_system::{Incident, Line, Observer, Progress, System};
use tempfile::NamedTempFile;

/// One file of any bytes. `includer.asl` includes it, every other agent file is a small program, and no more exists.
pub struct InMemory(pub PathBuf, pub Vec<u8>);

impl Files for InMemory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match Language::of(path) {
            _ if path.file_name() == self.0.file_name() => Ok(self.1.clone()),
            _ if path.ends_with("includer.asl") => Ok(format!("{{ include({:?}) }}", self.0).into()),
            Some(Language::Agent) => Ok(b"b(0). !g(1). +!g(X) : b(Y) <- .print(X + Y); go(X).".into()),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }
}

/// Compiles a target, among whose files one has this name and these bytes, as an editor would.
pub fn compile(target: &str, name: &str, bytes: &[u8], settings: Settings) -> Compilation {
    let (target, files) = (Target::of(vec![target.into()]), Arc::new(InMemory(name.into(), bytes.into())));
    let compilation = conatus_compiler::compile(&target, &settings.with_all_lints().with_mentions(), files);
    assert_eq!(compilation.build.is_none(), compilation.problems.iter().any(Problem::is_error));
    check_problems(&compilation.problems, &compilation.sources);
    compilation
}

/// Each problem can be shown in its file.
pub fn check_problems(problems: &[Problem], sources: &Sources) {
    for Problem { file, diagnostic } in problems {
        file.iter().for_each(|&file| check_place(diagnostic, &sources[file].text));
    }
}

/// A diagnostic can be shown in its text.
pub fn check_place(diagnostic: &Diagnostic, text: &str) {
    assert!(text.get(diagnostic.span.range()).is_some(), "{diagnostic:?}");
}

/// Reads, prints and formats a file.
pub fn check_syntax(language: Language, bytes: &[u8]) {
    let decoded = decode(bytes);
    decoded.diagnostics.iter().for_each(|error| check_place(error, &decoded.tree));
    if let Ok(once) = format(language, bytes) {
        assert_eq!(format(language, &once), Ok(once));
    }
    // The checks take a text that has been decoded.
    let text = decoded.tree.trim_start_matches('\u{feff}');
    match language {
        Language::Agent | Language::World => invariants::check_any_text(text),
        Language::Project | Language::Can => invariants::check_formatting(language, text),
    }
}

/// For the readers that take only a path.
pub fn temporary_file(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

struct Unobserved;

impl Observer for Unobserved {
    fn print(&mut self, _: Line<'_>) {}

    fn report(&mut self, _: Incident) {}
}

/// Runs a system to its end, or for so many steps.
pub fn run(system: &mut System, steps: usize) {
    (0..steps).find(|_| matches!(system.step(&mut Unobserved), Progress::Ended(_)));
}
