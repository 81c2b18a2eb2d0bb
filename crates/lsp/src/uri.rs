//! Between `file:` URIs and paths.

use std::path::{Component, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The path of a local file.
pub(crate) fn to_path(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.0.strip_prefix("file:")?;
    let path = ["//localhost/", "///"]
        .iter()
        .find(|start| rest.starts_with(**start))
        .map_or(rest, |start| &rest[start.len() - 1..]);
    let path = percent_decode_str(path).decode_utf8().ok()?;
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(PathBuf::from(if has_drive { path.trim_start_matches('/') } else { &path }))
}

pub(crate) fn from_path(path: &Path) -> Uri {
    let path = tidy(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    Uri(format!("{start}{}", utf8_percent_encode(&path, ESCAPED)))
}

/// The same for every path to one file, even if it has not been saved yet.
pub(crate) fn identity(path: &Path) -> PathBuf {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| tidy(path))
}

/// A path without `..`.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !tidy.pop() {
            tidy.push(part);
        }
    }
    tidy
}
