//! Source files, and problems at places in them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use conatus_syntax::ast::Span;
use conatus_syntax::{Diagnostic, LineIndex, Parsed, Severity};

use crate::{Mentions, Settings};

/// Where source files come from.
pub trait Files: Send + Sync {
    /// The bytes of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// The file system.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // A span counts in 32 bits. A device or a pipe tells no size, and may have no end.
        const MOST_BYTES: u64 = u32::MAX as u64;
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        if file.metadata()?.len() > MOST_BYTES || file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES
        {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, "a file must be smaller than 4 GiB"));
        }
        Ok(bytes)
    }
}

/// Names a file among [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// A file that has been read.
#[derive(Debug)]
pub struct SourceFile {
    /// Its path, as the user would write it.
    pub path: PathBuf,
    /// Its text.
    pub text: String,
    /// Where its lines end.
    pub lines: LineIndex,
}

impl SourceFile {
    /// Whether it is part of Conatus, and not one of the user's.
    pub fn is_built_in(&self) -> bool {
        crate::expand::standard::contains(&self.path)
    }
}

/// The files of one compilation.
#[derive(Debug, Default)]
pub struct Sources(Vec<SourceFile>);

impl std::ops::Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.0[file.0 as usize]
    }
}

impl Sources {
    /// Each file, in the order in which they were read.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.0)
    }

    /// The text at a location.
    pub fn text(&self, location: Location) -> &str {
        self[location.file].text.get(location.span.range()).unwrap_or_default()
    }

    /// The line on which a location starts.
    pub fn line(&self, location: Location) -> u32 {
        self[location.file].lines.line(location.span.start)
    }

    /// `path:line`
    pub fn place(&self, location: Location) -> String {
        format!("{}:{}", self[location.file].path.display(), self.line(location))
    }
}

/// A stretch of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file.
    pub file: FileId,
    /// The bytes.
    pub span: Span,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The file that the diagnostic's span is in. A problem with the command line has none.
    pub file: Option<FileId>,
    /// What is wrong.
    pub diagnostic: Diagnostic,
}

impl Problem {
    /// Whether it keeps the program from running.
    pub fn is_error(&self) -> bool {
        self.diagnostic.severity == Severity::Error
    }
}

/// Reads files, and gathers the problems of a compilation.
pub(crate) struct Reader {
    pub(crate) files: Arc<dyn Files>,
    pub(crate) sources: Sources,
    problems: Vec<Problem>,
    /// Gathered only for editors.
    pub(crate) mentions: Option<Mentions>,
}

impl Reader {
    pub(crate) fn new(files: Arc<dyn Files>) -> Self {
        Self { files, sources: Sources::default(), problems: Vec::new(), mentions: None }
    }

    pub(crate) fn with(self, settings: &Settings) -> Self {
        Self { mentions: settings.lists_mentions.then(Mentions::default), ..self }
    }

    /// Notes that a place names a file.
    pub(crate) fn link(&mut self, place: Location, file: FileId) {
        self.mentions.iter_mut().for_each(|mentions| mentions.files.push((place, file)));
    }

    /// Reads a file, unless that has been done.
    pub(crate) fn open(&mut self, path: &Path) -> io::Result<FileId> {
        if let Some(file) = self.find(path) {
            return Ok(file);
        }
        let bytes = self.files.read(path)?;
        if crate::expand::is_delp(path) {
            return Ok(self.add(path, conatus_syntax::delp::decode(&bytes)));
        }
        let decoded = conatus_syntax::decode(&bytes);
        let file = self.add(path, decoded.tree);
        self.report_all(file, decoded.diagnostics);
        Ok(file)
    }

    pub(crate) fn find(&self, path: &Path) -> Option<FileId> {
        let is_same = |known: &Path| known.strip_prefix(".").unwrap_or(known) == path.strip_prefix(".").unwrap_or(path);
        self.sources.0.iter().position(|file| is_same(&file.path)).map(|index| FileId(index as u32))
    }

    pub(crate) fn add(&mut self, path: &Path, text: String) -> FileId {
        self.sources.0.push(SourceFile { path: path.to_owned(), lines: LineIndex::new(&text), text });
        FileId(self.sources.0.len() as u32 - 1)
    }

    pub(crate) fn parse<T>(&mut self, file: FileId, parser: fn(&str) -> Parsed<T>) -> T {
        let parsed = parser(&self.sources[file].text);
        self.report_all(file, parsed.diagnostics);
        parsed.tree
    }

    pub(crate) fn report(&mut self, file: impl Into<Option<FileId>>, diagnostic: Diagnostic) {
        self.problems.push(Problem { file: file.into(), diagnostic });
    }

    pub(crate) fn report_all(&mut self, file: FileId, diagnostics: Vec<Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.report(file, diagnostic));
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// A file that several agents include has each of its problems once.
    pub(crate) fn finish(mut self) -> (Sources, Vec<Problem>) {
        let order =
            |problem: &Problem| (problem.file, problem.diagnostic.span.start, problem.diagnostic.message.clone());
        self.problems.sort_by_cached_key(order);
        self.problems.dedup();
        // The user can do nothing about a warning in a built-in file.
        self.problems
            .retain(|problem| problem.is_error() || problem.file.is_none_or(|file| !self.sources[file].is_built_in()));
        (self.sources, self.problems)
    }
}
