//! Which files may hold tests, and where the files that they include may be.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use conatus_compiler::Sources;
use walkdir::{DirEntry, WalkDir};

/// Where Jason's build looks for agents and test helpers.
pub(in crate::cli) const USUAL_FOLDERS: [&str; 5] =
    ["src/agt", "src/asl", "src/test/jason/asl", "src/test/jason/inc", "inc"];
/// Folders in which build tools keep copies of the sources.
const BUILD_FOLDERS: [&str; 4] = ["bin", "build", "target", "node_modules"];

pub(super) struct Candidate {
    pub(super) path: PathBuf,
    /// Whether the user named this very file.
    is_named: bool,
}

impl Candidate {
    pub(super) fn name(&self) -> String {
        self.path.strip_prefix(".").unwrap_or(&self.path).display().to_string()
    }

    /// Whether a file that does not compile should be reported as a test file.
    pub(super) fn may_have_tests(&self, sources: &Sources) -> bool {
        let is_of_a_test = |line: &str| line.contains("!assert_") || (line.contains('@') && line.contains("test"));
        self.is_named || sources.iter().next().is_none_or(|(_, file)| file.text.lines().any(is_of_a_test))
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub(in crate::cli) fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && (name.starts_with('.') || BUILD_FOLDERS.contains(&&*name))
}

/// Each `.asl` file under the paths, once, in order. A project stands for its folder.
pub(super) fn candidates(paths: &[PathBuf]) -> Result<Vec<Candidate>, String> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let metadata = path.metadata().map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        let root = if metadata.is_file() && has_extension(path, "mas2j") { folder_of(path) } else { path };
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| !is_passed_over(entry)) {
            let entry = entry.map_err(|error| format!("cannot read {}: {error}", root.display()))?;
            let (is_named, path) = (entry.depth() == 0, entry.into_path());
            if path.is_file() && (is_named || has_extension(&path, "asl")) && seen.insert(identity(&path)) {
                found.push(Candidate { path, is_named });
            }
        }
    }
    Ok(found)
}

/// The same path for a file, however it was reached.
pub(super) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// An [`identity`] as seen from the working folder, if it lies below that.
pub(super) fn shortened(path: &Path) -> PathBuf {
    path.strip_prefix(identity(Path::new("."))).unwrap_or(path).to_owned()
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn usual_folders() -> impl Iterator<Item = PathBuf> {
    USUAL_FOLDERS.into_iter().map(PathBuf::from).filter(|folder| folder.is_dir())
}

/// The projects in the nearest folder above a file that has any.
pub(super) fn projects_around(file: &Path) -> Vec<PathBuf> {
    let projects_in = |folder: &Path| {
        let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
        let mut projects: Vec<_> =
            paths.filter(|path| has_extension(path, "mas2j") && path.is_file()).map(|path| shortened(&path)).collect();
        projects.sort();
        Some(projects).filter(|projects| !projects.is_empty())
    };
    identity(file).ancestors().skip(1).find_map(projects_in).unwrap_or_default()
}
