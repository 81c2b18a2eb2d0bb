//! What holds of the traces of every library, tried on random ones.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::libraries::{Language, Library};
use super::traces_of;
use crate::support::{command_in, conatus_in, folder_with};

const BOUND: usize = 6;

fn end_of(trace: &str) -> String {
    trace.split(':').next().unwrap().to_owned()
}

#[test]
fn a_can_library_and_its_translation_have_the_traces_of_can() {
    let (flags, mut ends) = (["--bound", &BOUND.to_string()], BTreeSet::new());
    for seed in 0..120 {
        let library = Library::random(seed, Language::Can);
        let (text, expected) = (library.can(), library.can_traces(BOUND));
        assert_eq!(traces_of(&[("main.can", &text)], &flags), expected, "seed {seed}:\n{text}");
        let translation = conatus_in(folder_with(&[("main.can", &text)]).path(), &["translate", "main.can"]).stdout;
        assert_eq!(traces_of(&[("main.asl", &translation)], &flags), expected, "seed {seed}:\n{translation}");
        ends.extend(expected.iter().map(|trace| end_of(trace)));
    }
    assert_eq!(Vec::from_iter(ends), ["cut", "fail", "ok", "stuck"]);
}

/// A run as a line of `conatus traces`. Two repairs may undo each other for ever, so it is cut as a trace is.
fn trace_of_run(source: &str) -> String {
    let folder = folder_with(&[("main.asl", source)]);
    let mut command = command_in(folder.path(), &["run", "main.asl", "--clock", "virtual"]);
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(run.stdout.take().unwrap()).lines();
    let mut actions = Vec::from_iter(lines.take(BOUND + 1).map(|line| line.unwrap().replace("[main]", "")));
    let is_cut = actions.len() > BOUND;
    if is_cut {
        actions.pop();
        run.kill().unwrap();
    }
    let report = String::from_utf8(run.wait_with_output().unwrap().stderr).unwrap();
    let end = match (report.contains("] an intention "), report.contains("no plan handled that")) {
        _ if is_cut => "cut:",
        (true, _) => "stuck:",
        (false, true) => "fail:",
        (false, false) => "ok:",
    };
    format!("{end}{}", actions.concat())
}

#[test]
fn every_run_is_in_the_trace_set() {
    let mut ends = BTreeSet::new();
    for seed in 0..150 {
        let goals = if seed % 3 == 0 { "!g. !j." } else { "!g." };
        let source = Library::random(seed, Language::Prs).agentspeak() + goals;
        let (run, traces) =
            (trace_of_run(&source), traces_of(&[("main.asl", &source)], &["--bound", &BOUND.to_string()]));
        assert!(traces.contains(&run), "seed {seed}: `{run}` is not among {traces:?}\n{source}");
        ends.insert(end_of(&run));
    }
    assert_eq!(Vec::from_iter(ends), ["cut", "fail", "ok", "stuck"]);
}
