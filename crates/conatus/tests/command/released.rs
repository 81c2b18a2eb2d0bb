//! What users have stored with a release. The files of `tests/released` must never be made anew.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{conatus_in, entries, folder_with};

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")
}

/// The folders that have a `run.jsonl`.
pub(crate) fn recordings() -> Vec<PathBuf> {
    let folders = Vec::from_iter(entries(&stored()).into_iter().filter(|folder| folder.join("run.jsonl").exists()));
    assert!(folders.len() >= 4);
    folders
}

#[test]
fn each_recording_replays() {
    for folder in recordings() {
        let outcome = conatus_in(&folder, &["replay", "run.jsonl"]);
        assert_eq!(outcome.stdout, fs::read_to_string(folder.join("expected.txt")).unwrap(), "{folder:?}");
        assert_ne!(outcome.status, 2, "{outcome:?}");
    }
}

#[test]
fn persistent_beliefs_are_read_whole() {
    let read = |name| fs::read_to_string(stored().join("beliefs").join(name)).unwrap();
    let folder = folder_with(&["keeper.mas2j", "keeper.asl", "keeper.bb"].map(|name| (name, read(name))));
    for _ in ["as released", "as written again"] {
        assert_eq!(conatus_in(folder.path(), &["run", "keeper.mas2j"]).stdout, read("expected.txt"));
    }
}
