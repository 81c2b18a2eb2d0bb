//! The editor's open buffers, which stand in for the files of their names.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use conatus_compiler::{Disk, Files};
use conatus_syntax::Language;
use lsp_types::{DidChangeTextDocumentParams, TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use crate::positions::Positions;
use crate::uri;

/// An empty agent, for a world that has none.
pub(crate) const NOBODY: &str = "$nobody.asl";

#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) uri: Uri,
    /// Relative, and made up, if the buffer is not a file.
    pub(crate) path: PathBuf,
    pub(crate) identity: PathBuf,
    pub(crate) language: Language,
    pub(crate) version: i32,
    pub(crate) text: String,
}

#[derive(Clone, Default)]
pub(crate) struct Documents(BTreeMap<String, Document>);

impl Documents {
    pub(crate) fn open(&mut self, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        let extension = Some(language_id.as_str()).filter(|id| *id != "agentspeak").unwrap_or("asl");
        let by_choice = PathBuf::from(format!("{}.{extension}", uri.0.replace(['/', '\\', ':'], "-")));
        let language = Language::of(Path::new(&uri.0)).or(Language::of(&by_choice)).unwrap_or(Language::Agent);
        let path = uri::to_path(&uri).unwrap_or(by_choice);
        self.0.insert(uri.0.clone(), Document { identity: uri::identity(&path), uri, path, language, version, text });
    }

    pub(crate) fn edit(&mut self, edit: DidChangeTextDocumentParams) {
        let Some(document) = self.0.get_mut(&edit.text_document.text_document_identifier.uri.0) else { return };
        document.version = edit.text_document.version;
        for change in edit.content_changes {
            match change {
                TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(all) => document.text = all.text,
                TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                    let positions = Positions::new(&document.text);
                    let (start, end) = (positions.byte(part.range.start), positions.byte(part.range.end));
                    document.text.replace_range(start.min(end)..start.max(end), &part.text);
                }
            }
        }
    }

    pub(crate) fn close(&mut self, uri: &Uri) {
        self.0.remove(&uri.0);
    }

    pub(crate) fn get(&self, uri: &Uri) -> Option<&Document> {
        self.0.get(&uri.0)
    }

    pub(crate) fn at(&self, path: &Path) -> Option<&Document> {
        let identity = uri::identity(path);
        self.iter().find(|document| document.identity == identity)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Document> {
        self.0.values()
    }
}

impl Files for Documents {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.at(path) {
            Some(document) => Ok(document.text.clone().into_bytes()),
            None if path == Path::new(NOBODY) => Ok(Vec::new()),
            // A pipe or a device might never end.
            None if !path.metadata()?.is_file() => Err(io::Error::other("it is not a plain file")),
            None => Disk.read(path),
        }
    }
}
