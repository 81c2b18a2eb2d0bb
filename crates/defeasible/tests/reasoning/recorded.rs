//! Each `NAME.delp` beside a `NAME.expected` gives the answers there.

use std::fs;
use std::path::Path;

use crate::{ask, load};

fn check_folder(folder: &str, programs: usize) {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "delp"));
    assert_eq!(paths.len(), programs);
    for path in paths {
        let program = load(&fs::read_to_string(&path).unwrap());
        for line in fs::read_to_string(path.with_extension("expected")).unwrap().lines() {
            let (query, expected) = line.rsplit_once(' ').unwrap();
            assert_eq!(ask(&program, query).answer.to_string(), expected, "{query} in {}", path.display());
        }
    }
}

#[test]
fn the_conformance_cases_give_their_answers() {
    check_folder("tests/conformance", 34);
}

#[test]
fn the_workloads_give_their_answers() {
    check_folder("../../benches/defeasible/workloads", 16);
}
