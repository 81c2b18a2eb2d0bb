//! `conatus traces`, and CAN.

mod can;
mod can_model;
mod golden;
mod invariants;
mod libraries;
mod properties;
mod search;

use std::collections::BTreeSet;

use crate::support::{Outcome, conatus_in, folder_with};

/// Runs `conatus traces` on these files, of which the one that ends in `.world` is the world.
fn traces_outcome(files: &[(&str, &str)], flags: &[&str]) -> Outcome {
    let targets =
        files.iter().flat_map(|&(name, _)| name.ends_with(".world").then_some("--world").into_iter().chain([name]));
    let arguments: Vec<_> = ["traces"].into_iter().chain(targets).chain(flags.iter().copied()).collect();
    conatus_in(folder_with(files).path(), &arguments)
}

/// The lines of a search that must succeed, and list nothing twice.
#[track_caller]
fn traces_of(files: &[(&str, &str)], flags: &[&str]) -> BTreeSet<String> {
    let outcome = traces_outcome(files, flags);
    let lines: BTreeSet<_> = outcome.stdout.lines().map(str::to_owned).collect();
    assert_eq!((outcome.status, lines.len()), (0, outcome.stdout.lines().count()), "{files:?}\n{}", outcome.stderr);
    lines
}

fn set(lines: &[&str]) -> BTreeSet<String> {
    lines.iter().map(|&line| line.to_owned()).collect()
}
