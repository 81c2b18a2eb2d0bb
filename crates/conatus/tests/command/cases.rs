//! Each folder `cases/GROUP/NAME` is a project `NAME.mas2j` that must print its `expected.txt`.

use std::path::Path;

use crate::support::{conatus_in, entries};

#[test]
fn every_case_prints_what_is_expected() {
    assert_all_print_what_is_expected(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
}

pub(crate) fn assert_all_print_what_is_expected(root: &Path) {
    let groups = entries(root);
    let cases: Vec<_> = groups.iter().filter(|group| group.is_dir()).flat_map(|group| entries(group)).collect();
    assert!(cases.len() > 100);
    let mut failures = Vec::new();
    for case in &cases {
        let project = format!("{}.mas2j", case.file_name().unwrap().to_str().unwrap());
        let outcome = conatus_in(case, &["run", &project, "--clock", "virtual"]);
        let expected = std::fs::read_to_string(case.join("expected.txt")).unwrap();
        if outcome.stdout != expected || outcome.status != 0 {
            failures.push(format!(
                "{}\nexpected:\n{expected}got {}:\n{}{}",
                case.display(),
                outcome.status,
                outcome.stdout,
                outcome.stderr
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
