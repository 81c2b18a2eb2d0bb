//! Which program a buffer is part of, and what the compiler says of that program.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use conatus_compiler::{Compilation, FileId, Files, Mention, Settings, Suite, Target, compile};
use conatus_syntax::Language;
use lsp_types::{TextDocumentPositionParams, Uri};

use crate::documents::{Document, Documents, NOBODY};
use crate::positions::Positions;
use crate::uri;

pub(crate) struct Workspace {
    pub(crate) documents: Arc<Documents>,
    test_folders: &'static [&'static str],
    /// What has been compiled since the last change, by its main file.
    programs: RefCell<HashMap<PathBuf, Rc<Compilation>>>,
}

/// A file within its program.
#[derive(Clone)]
pub(crate) struct Home {
    pub(crate) program: Rc<Compilation>,
    pub(crate) file: FileId,
}

/// A place that the editor asks about.
pub(crate) struct Cursor<'a> {
    pub(crate) document: &'a Document,
    pub(crate) home: Home,
    pub(crate) offset: u32,
}

impl Cursor<'_> {
    pub(crate) fn touches(&self, place: conatus_compiler::Location) -> bool {
        place.file == self.home.file && (place.span.start..=place.span.end).contains(&self.offset)
    }

    pub(crate) fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.home.program.mentions.names.iter()
    }

    /// The mentions under the cursor: one for each time that the file is included.
    pub(crate) fn mentions_here(&self) -> Vec<&Mention> {
        self.mentions().filter(|mention| self.touches(mention.place)).collect()
    }
}

impl Workspace {
    pub(crate) fn new(test_folders: &'static [&'static str]) -> Self {
        Workspace { documents: Arc::default(), test_folders, programs: RefCell::default() }
    }

    /// Forgets all that was compiled, and gives the buffers for changing.
    pub(crate) fn change(&mut self) -> &mut Documents {
        self.programs.get_mut().clear();
        Arc::make_mut(&mut self.documents)
    }

    pub(crate) fn cursor(&self, at: &TextDocumentPositionParams) -> Option<Cursor<'_>> {
        let document = self.documents.get(&at.text_document.uri)?;
        let offset = Positions::new(&document.text).offset(at.position);
        Some(Cursor { document, home: self.home(document)?, offset })
    }

    /// A file of a program as the editor knows it. One that is built in has no URI.
    pub(crate) fn view<'a>(&'a self, program: &'a Compilation, file: FileId) -> Option<(Uri, Positions<'a>)> {
        let source = Some(&program.sources[file]).filter(|source| !source.is_built_in())?;
        Some(match self.documents.at(&source.path) {
            Some(document) => (document.uri.clone(), Positions::new(&document.text)),
            None => (uri::from_path(&source.path), Positions::new(&source.text)),
        })
    }

    /// The nearest project that uses a buffer; or else the file that includes it; or else the buffer alone.
    pub(crate) fn home(&self, document: &Document) -> Option<Home> {
        let within = |program: Rc<Compilation>| {
            let mut files = program.sources.iter();
            let file = files.find(|(_, source)| uri::identity(&source.path) == document.identity).map(|(file, _)| file);
            drop(files);
            Some(Home { file: file?, program })
        };
        let alone = || within(self.program(&document.path, document.language));
        if document.language == Language::Project {
            return alone();
        }
        let projects = self.projects_above(&document.path).map(|path| self.program(&path, Language::Project));
        let includers = std::iter::once_with(|| self.includers(&document.path)).flatten();
        let includers = includers.filter_map(|path| Some(self.program(&path, Language::of(&path)?)));
        projects.chain(includers).find_map(within).or_else(alone)
    }

    fn program(&self, path: &Path, language: Language) -> Rc<Compilation> {
        let compile = || {
            let (settings, files) = (Settings::default().with_all_lints().with_mentions(), self.documents.clone());
            Rc::new(match language {
                Language::Project => compile(&Target::Project(path.to_owned()), &settings, files),
                Language::World => compile(&Target::Agents(vec![NOBODY.into()]), &settings.with_world(path), files),
                Language::Agent | Language::Can => (self.tests(path, &settings))
                    .unwrap_or_else(|| compile(&Target::Agents(vec![path.to_owned()]), &settings, files)),
            })
        };
        self.programs.borrow_mut().entry(path.to_owned()).or_insert_with(compile).clone()
    }

    /// A file as `conatus test` compiles it, if it has tests.
    fn tests(&self, path: &Path, settings: &Settings) -> Option<Compilation> {
        let folders = path.ancestors().skip(1).flat_map(|above| self.test_folders.iter().map(|name| above.join(name)));
        let folders: Vec<_> = folders.filter(|folder| folder.is_dir()).collect();
        let projects: Vec<_> = self.projects_above(path).collect();
        let suite = Suite::compile(path, &folders, &projects, settings, self.documents.clone());
        (!suite.tests.is_empty()).then_some(suite.compilation)
    }

    fn projects_above(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let files = path.ancestors().skip(1).flat_map(|folder| self.files_in(folder));
        files.filter(|file| Language::of(file) == Some(Language::Project))
    }

    /// The files nearby that name this one, and those that name them, the outermost first.
    fn includers(&self, path: &Path) -> Vec<PathBuf> {
        let open = self.documents.iter().map(|document| document.path.clone());
        let nearby: BTreeSet<_> =
            path.ancestors().skip(1).take(2).flat_map(|at| self.files_in(at)).chain(open).collect();
        let read =
            |file: PathBuf| Some((String::from_utf8_lossy(&self.documents.read(&file).ok()?).into_owned(), file));
        let is_other_source =
            |file: &PathBuf| file != path && Language::of(file).is_some_and(|language| language != Language::Project);
        let mut others: Vec<_> = nearby.into_iter().filter(is_other_source).filter_map(read).collect();
        let (mut found, mut next) = (vec![path.to_owned()], 0);
        while let Some(name) = found.get(next).and_then(|file| file.file_name()).map(|name| name.display().to_string())
        {
            found.extend(others.extract_if(.., |(text, _)| text.contains(&name)).map(|(_, file)| file));
            next += 1;
        }
        found.drain(1..).rev().collect()
    }

    /// The files of a folder, saved or not.
    fn files_in(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let saved = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let open = self.documents.iter().map(|document| &document.path).filter(|path| path.parent() == Some(folder));
        saved.chain(open.cloned()).collect()
    }
}
