//! Finding the file that a name stands for.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use conatus_syntax::Diagnostic;
use indexmap::IndexSet;

use super::standard;
use crate::sources::{FileId, Location, Reader};

/// The folders in which a project's files are looked for.
#[derive(Clone, Debug)]
pub(crate) struct SearchPath {
    /// The project's own.
    pub(crate) folder: PathBuf,
    roots: Vec<PathBuf>,
    /// Whether the host starts the tests, so that no tester may start them too.
    is_for_tests: bool,
}

/// `base/name` without `.` parts, whichever system's separators the name has.
fn join(base: &Path, name: &str) -> PathBuf {
    let name = name.strip_prefix("file:").unwrap_or(name).replace('\\', "/");
    base.join(name).components().filter(|part| *part != Component::CurDir).collect()
}

impl SearchPath {
    pub(crate) fn new<'a>(folder: &Path, roots: impl Iterator<Item = &'a str>) -> Self {
        Self { folder: join(folder, ""), roots: roots.map(|root| join(folder, root)).collect(), is_for_tests: false }
    }

    /// The working folder, and then these.
    pub(crate) fn for_tests(roots: impl Iterator<Item = PathBuf>) -> Self {
        Self { folder: PathBuf::new(), roots: roots.collect(), is_for_tests: true }
    }

    pub(crate) fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.folder).chain(&self.roots)
    }

    /// Opens a file that is named at a place, or reports there why it cannot.
    pub(crate) fn open(&self, name: &str, place: Location, reader: &mut Reader) -> Option<FileId> {
        let found = self.find(name, Some(place.file), reader).inspect(|file| reader.link(place, *file));
        found.map_err(|problem| reader.report(place.file, Diagnostic { span: place.span, ..problem })).ok()
    }

    /// Looks beside a file, then in the project's folder, along its source path, and among the built-in files.
    pub(crate) fn find(&self, name: &str, beside: Option<FileId>, reader: &mut Reader) -> Result<FileId, Diagnostic> {
        let problem = |message: String| Diagnostic::error(Default::default(), message);
        if name.contains("://") && !name.starts_with("file:") {
            return Err(problem(format!("`{name}` is not a local file")).with_hint("download it, and name the copy"));
        }
        let portable = name.replace('\\', "/");
        let is_replaced = self.is_for_tests && Path::new(&portable).ends_with(standard::TESTER);
        if let Some(found) = standard::open_packaged(if is_replaced { standard::TEST_GOALS } else { &portable }, reader)
        {
            return found;
        }
        let beside = beside.map(|file| &reader.sources[file]).filter(|file| !file.is_built_in());
        let own = beside.and_then(|file| file.path.parent().map(Path::to_owned));
        let paths: IndexSet<_> = own.iter().chain(self.folders()).map(|base| join(base, name)).collect();
        for path in &paths {
            match reader.open(path) {
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                opened => return opened.map_err(|error| problem(format!("cannot read {}: {error}", path.display()))),
            }
        }
        if let Some(file) = standard::open_test_file(name, reader) {
            return Ok(file);
        }
        let tried: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        Err(problem(format!("cannot find `{name}`")).with_hint(format!("looked for {}", tried.join(", "))))
    }

    /// How a program sees the name of a file, in `url` and `code_src`.
    pub(crate) fn url(&self, path: &Path) -> String {
        format!("file:{}", path.strip_prefix(&self.folder).unwrap_or(path).to_string_lossy().replace('\\', "/"))
    }
}
