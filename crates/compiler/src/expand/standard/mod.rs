//! The files that are built in: our libraries, `$conatus/...`, and our equivalents of Jason's, `$jasonJar/...`.

use std::path::Path;

use conatus_syntax::Diagnostic;

use crate::sources::{FileId, Reader};

const OWN: &str = "$conatus";
const JAR: &str = "$jasonJar";
/// The folder of the jar that test projects have on their source path.
const TEST_FOLDER: &str = "test/jason/inc";

pub(crate) const ASSERTIONS: &str = "$jasonJar/test/jason/inc/test_assert.asl";
pub(crate) const TEST_GOALS: &str = "$jasonJar/test/jason/inc/test_goals.asl";
pub(crate) const TESTER: &str = "tester_agent.asl";

pub(crate) const GRID: &str = "$conatus/grid.world";

const LIBRARIES: [(&str, &str); 2] =
    [(GRID, include_str!("grid.world")), ("$conatus/decision.asl", include_str!("decision.asl"))];

const FILES: [(&str, &str); 8] = [
    ("test/jason/inc/tester_agent.asl", include_str!("tester_agent.asl")),
    ("test/jason/inc/test_assert.asl", include_str!("test_assert.asl")),
    ("test/jason/inc/test_performance.asl", include_str!("test_performance.asl")),
    ("test/jason/inc/test_goals.asl", include_str!("test_goals.asl")),
    ("test/jason/inc/test_manager.asl", include_str!("test_manager.asl")),
    ("test/jason/inc/mock_agent.asl", include_str!("mock_agent.asl")),
    ("asl/kqmlPlans.asl", include_str!("../../link/prelude.asl")),
    ("templates/agent", include_str!("agent_template.asl")),
];

/// Whether a source file is built into the compiler.
pub(crate) fn contains(path: &Path) -> bool {
    path.starts_with(JAR) || path.starts_with(OWN)
}

/// Adds a text as a built-in file, unless that has been done.
pub(crate) fn add(name: &str, text: &str, reader: &mut Reader) -> FileId {
    add_at(&format!("{JAR}/{name}"), text, reader)
}

fn add_at(path: &str, text: &str, reader: &mut Reader) -> FileId {
    reader.find(path.as_ref()).unwrap_or_else(|| reader.add(path.as_ref(), text.to_owned()))
}

fn open(name: &str, reader: &mut Reader) -> Option<FileId> {
    FILES.iter().find(|(known, _)| *known == name).map(|(name, text)| add(name, text, reader))
}

/// Opens a test file by its bare name.
pub(super) fn open_test_file(name: &str, reader: &mut Reader) -> Option<FileId> {
    open(&format!("{TEST_FOLDER}/{name}"), reader)
}

/// Opens what a name such as `$jasonJar/...` stands for. Gives `None` if the name is not within a Java package.
pub(super) fn open_packaged(name: &str, reader: &mut Reader) -> Option<Result<FileId, Diagnostic>> {
    let (package, inside) = name.split_once('/').filter(|(package, _)| package.starts_with('$'))?;
    let problem = |message: String| Diagnostic::error(Default::default(), message);
    if package == OWN {
        let library = LIBRARIES.iter().find(|(path, _)| *path == name);
        return Some(library.map(|(path, text)| add_at(path, text, reader)).ok_or_else(|| {
            problem(format!("`{name}` is not among the libraries that are built in"))
                .with_hint(format!("those are: {}", LIBRARIES.map(|(path, _)| path).join(", ")))
        }));
    }
    if package != JAR && package != "$jason" {
        let problem = problem(format!("`{name}` is in the Java package `{package}`, which cannot be read here"));
        return Some(Err(problem.with_hint("copy the file into the project, and name the copy")));
    }
    Some(open(inside, reader).ok_or_else(|| {
        let known = FILES.map(|(name, _)| name).join(", ");
        problem(format!("`{name}` is not among the files of Jason's that are built in"))
            .with_hint(format!("those are, after `{JAR}/`: {known}"))
    }))
}
