//! `conatus run --record` and `conatus replay`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use crate::docs::repository;
use crate::support::{Outcome, command_in, conatus_in, entries, folder_with};

fn record(folder: &Path, arguments: &[&str]) -> Outcome {
    conatus_in(folder, &[&["run", "--record", "run.jsonl"], arguments].concat())
}

fn replay(folder: &Path) -> Outcome {
    conatus_in(folder, &["replay", "run.jsonl"])
}

fn assert_same(recorded: &Outcome, replayed: &Outcome) {
    assert_eq!(format!("{replayed:?}"), format!("{recorded:?}"));
}

#[test]
fn a_run_with_a_process_replays_without_it_and_from_another_folder() {
    let example = |name| fs::read(repository().join("examples/greenhouse").join(name)).unwrap();
    let folder = folder_with(&["gardener.asl", "greenhouse.py"].map(|name| (name, example(name))));
    let recorded = record(folder.path(), &["gardener.asl", "--env-command", "python3 greenhouse.py"]);
    assert!(recorded.stdout.ends_with("All beds are moist\n"), "{recorded:?}");
    fs::remove_file(folder.path().join("greenhouse.py")).unwrap();
    let elsewhere = folder_with(&[("run.jsonl", fs::read(folder.path().join("run.jsonl")).unwrap())]);
    assert_same(&recorded, &replay(elsewhere.path()));
}

#[test]
fn a_real_run_in_a_world_with_events_replays() {
    let world = "n(0). percept n(N). action work <- .wait(2). event tick : n(N) <- -+n(N + 1).";
    let agent = "!g. +!g <- work; .print(system.time); !g. +n(N) <- .print(N, \" at \", system.time).";
    let folder = folder_with(&[("a.asl", agent), ("w.world", world)]);
    let recorded = record(folder.path(), &["a.asl", "--world", "w.world", "--event-rate", "0.5", "--until", "200"]);
    assert!(recorded.status == 0 && recorded.stderr.is_empty(), "{recorded:?}");
    assert_same(&recorded, &replay(folder.path()));
}

#[test]
fn files_used_at_run_time_come_from_the_recording_and_none_is_written() {
    let source = r#"!g. +!g <- .include("late.asl"); !late; .list_files(".", ".*asl", L); .print(L); .date(Y, _, _);
        .print(Y, " ", math.random); .count(ran(_), N); .print(N); +ran(N); .save_agent("saved.asl"); .stopMAS(0, 5)."#;
    let project = "MAS p { agents: a beliefBaseClass jason.bb.TextPersistentBB; }";
    let folder = folder_with(&[
        ("p.mas2j", project),
        ("a.asl", source),
        ("late.asl", "+!late <- .print(late)."),
        ("a.bb", "ran(0)."),
    ]);
    let recorded = record(folder.path(), &["p.mas2j"]);
    assert!(recorded.status == 5 && recorded.stdout.ends_with("[a] 1\n"), "{recorded:?}");
    ["late.asl", "saved.asl", "a.bb"].iter().for_each(|name| fs::remove_file(folder.path().join(name)).unwrap());
    assert_same(&recorded, &replay(folder.path()));
    assert_eq!(entries(folder.path()).len(), 3);
}

#[test]
fn a_killed_run_replays_up_to_the_cut_and_says_so() {
    let folder = folder_with(&[("a.asl", "!g. +!g <- .print(system.time, \" \", math.random); .wait(1); !g.")]);
    let mut command = command_in(folder.path(), &["run", "a.asl", "--record", "run.jsonl"]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut printed: Vec<_> = output.by_ref().take(10).collect();
    child.kill().and_then(|()| child.wait()).unwrap();
    printed.extend(output);
    let replayed = replay(folder.path());
    assert!(replayed.stdout.starts_with(&printed.join("\n")), "{printed:?} {replayed:?}");
    assert!(replayed.status == 0 && replayed.stderr.contains("the recording was cut short"), "{replayed:?}");
}

#[test]
fn other_sources_and_damaged_recordings_are_refused_with_the_place() {
    let folder =
        folder_with(&[("a.asl", r#"{ include("b.asl") }"#), ("b.asl", "!g. +!g <- .nano_time(T); .print(T).")]);
    record(folder.path(), &["a.asl"]);
    let good = fs::read_to_string(folder.path().join("run.jsonl")).unwrap();
    let cases = [
        (String::new(), "it does not start as a recording does"),
        (good.replace(r#""version":1"#, r#""version":99"#), "it has version 99 of the format"),
        (good.lines().take(2).collect::<Vec<_>>().join("\n"), "cut short before the run started"),
        (good.replace(r#"[0,"image""#, "?"), "line 4 is damaged"),
        (good.replace("nanoseconds", "calendar"), "the run departs from it in step 1"),
        (format!("{good}[{},\"mark\",null]\n", u64::MAX), "is damaged: step 18446744073709551615 cannot follow step"),
        (format!("{good}[0,\"mark\",null]\n"), "is damaged: step 0 cannot follow step"),
    ];
    let expected = replay(folder.path());
    fs::write(folder.path().join("run.jsonl"), format!("\u{feff}{}", good.replace('\n', "\r\n\r\n"))).unwrap();
    assert_same(&expected, &replay(folder.path()));
    fs::write(folder.path().join("run.jsonl"), good.replace(r#""image",""#, r#""image","0"#)).unwrap();
    assert_same(&expected, &replay(folder.path()));
    let assert_refused = |recording: &str, cause: &str| {
        fs::write(folder.path().join("run.jsonl"), recording).unwrap();
        let outcome = replay(folder.path());
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{cause}: {outcome:?}");
    };
    cases.iter().for_each(|(recording, cause)| assert_refused(recording, cause));
    fs::write(folder.path().join("b.asl"), "!other.").unwrap();
    assert_refused(&good, "b.asl differs");
    fs::remove_file(folder.path().join("b.asl")).unwrap();
    assert_refused(&good, "b.asl, which cannot be read");
}

#[test]
fn a_recording_never_overwrites_a_source() {
    let folder = folder_with(&[("a.asl", "b.")]);
    let outcome = conatus_in(folder.path(), &["run", "a.asl", "--record", "./a.asl"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("it is a source file"), "{outcome:?}");
    assert_eq!(fs::read_to_string(folder.path().join("a.asl")).unwrap(), "b.");
}
