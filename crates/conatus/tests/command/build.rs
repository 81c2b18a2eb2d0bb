//! What `conatus build` writes and refuses. `.ci/firmware` compiles and runs what it writes.

use std::fs;
use std::process::Command;

use crate::support::{Outcome, conatus_in, folder_with, run_agent};

/// Builds the first file, and gives the header too.
fn build(files: &[(&str, &str)], flags: &[&str]) -> (Outcome, String) {
    let folder = folder_with(files);
    let outcome = conatus_in(folder.path(), &[&["build", files[0].0, "--out", "out"], flags].concat());
    let header = outcome.stdout.lines().find_map(|line| line.strip_prefix("header:  "));
    let header = header.map(|path| fs::read_to_string(folder.path().join(path)).unwrap());
    (outcome, header.unwrap_or_default())
}

#[track_caller]
fn line<'a>(outcome: &'a Outcome, label: &str) -> &'a str {
    outcome.stdout.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_else(|| panic!("{outcome:?}")).trim()
}

#[track_caller]
fn assert_refused((outcome, _): (Outcome, String), words: &[&str]) {
    assert!(outcome.status == 2 && words.iter().all(|word| outcome.stderr.contains(word)), "{outcome:?}");
}

#[test]
fn what_is_read_and_never_added_is_a_sensor() {
    let files =
        [("main.asl", "known. r :- near(_). !g. +!g : known & r & ~lit & not mine <- +mine; go(1); go. -hot <- cool.")];
    let (inferred, named) = (build(&files, &[]).0, build(&files, &["--sensors", "known,at/2"]).0);
    assert_eq!((line(&inferred, "actions:"), line(&inferred, "sensors:")), ("cool/0 go/0 go/1", "hot/0 ~lit/0 near/1"));
    assert_eq!(line(&named, "sensors:"), "at/2 known/0");
    assert_refused(build(&files, &["--sensors", "at/two"]), &["`at/two` is no sensor"]);
    assert_refused(build(&files, &["--late", "fly"]), &["`fly`", "no such action"]);
}

#[test]
fn what_cannot_work_is_refused_with_its_line() {
    for step in [
        ".add_plan(\"+!x.\")",
        ".create_agent(b)",
        ".printf(\"x\")",
        "robot.beep",
        "X = a; X",
        ".ask(\"a.delp\", [], p, _)",
    ] {
        let source = format!("!g.\n\n+!g <- {step}.");
        assert_refused(
            build(&[("main.asl", &source), ("a.delp", "p.")], &[]),
            &["main.asl:3", "cannot work on a device"],
        );
    }
    assert_refused(build(&[("two.mas2j", "MAS two { agents: a #2; }"), ("a.asl", "")], &[]), &["one agent"]);
}

#[test]
fn floating_point_is_linked_only_where_it_is_needed() {
    let numbers = |source, flags| line(&build(&[("main.asl", source)], flags).0, "numbers:").starts_with("integers");
    assert!(numbers("+t(X) <- set(X * 2 div 3).", &[]) && !numbers("+t(X) <- set(X).", &["--floats"]));
    assert!(!numbers("+t(X) <- set(X / 2).", &[]) && numbers("+t(X) <- set(X / 2).", &["--integers"]));
    assert_refused(
        build(&[("main.asl", "\n+t(X) <- set(X * 0.5).")], &["--integers"]),
        &["main.asl:2", "floating point"],
    );
}

#[test]
fn with_integers_a_result_that_is_not_one_fails_its_plan() {
    let source = "!t(6, 2). !t(7, 2). !t(1073741823, -1). !square(32768).
        +!t(X, Y) <- .print(X / Y - 1). +!square(X) <- .print(X * X). -!G[error(E)] <- .print(E).";
    let mut lines = Vec::from_iter(run_agent(source, &["--integers"]).stdout.lines().map(|line| line[7..].to_owned()));
    lines.sort();
    assert_eq!(lines, ["-1073741824", "2", "arithmetic_error", "arithmetic_error"]);
}

#[test]
fn any_name_becomes_a_distinct_identifier() {
    let source = "!g. +!g : aB & a_b <- move; move(1); self; 'a b'; a_b; '*/ é@name@'.";
    let (outcome, header) = build(&[("2 core.asl", source)], &[]);
    let names = ["move(void)", "move_1(conatus_term", "the_self(", "a_b(", "a_b_v2(", "name("];
    assert!(names.iter().all(|name| header.contains(&format!("bool the_2_core_action_{name}"))), "{outcome:?}{header}");
    assert!(
        header.contains("FLAG_AB = 0") && header.contains("FLAG_A_B_V2 = 1") && header.contains("\\u{e9}@name@'/0")
    );
}

#[test]
fn a_flag_comes_before_a_proof_and_a_proof_before_the_config() {
    let config =
        "\u{feff}# Sizes\r\nEVENT_BASE_SIZE = 7\r\n\r\nINTENTION_BASE_SIZE=5 # five\r\nINTENTION_STACK_SIZE:=9";
    let files = [("data/main.asl", "!g. +!g <- !h; a. +!h <- a."), ("agent.config", config), ("a.world", "action a.")];
    assert_eq!(line(&build(&files, &[]).0, "sizes:"), "events=7 intentions=5 goal-depth=9");
    let proved = build(&files, &["--world", "a.world", "--limit", "events=3"]).0;
    assert_eq!(line(&proved, "sizes:"), "events=3 intentions=1 goal-depth=2, from proved bounds");
}

#[test]
fn a_proof_warns_of_a_failure_that_it_meets() {
    let (outcome, _) = build(&[("main.asl", "!g. +!g <- a."), ("a.world", "action b.")], &["--world", "a.world"]);
    assert!(outcome.status == 0 && outcome.stderr.contains("warning: in some run"), "{outcome:?}");
}

#[test]
fn a_memory_too_small_for_the_initial_beliefs_gets_a_warning() {
    let warnings = |limit| build(&[("main.asl", "at(1, 2). +!g : at(X, _) <- go(X).")], &["--limit", limit]).0.stderr;
    assert!(
        warnings("memory=10").contains("memory=10 may be too little") && !warnings("memory=500").contains("memory")
    );
}

#[test]
fn run_takes_the_slots_of_a_config() {
    let folder = folder_with(&[
        ("main.asl", "!g(2). +!g(0) <- .print(deep). +!g(N) <- !g(N - 1); true."),
        ("c", "INTENTION_STACK_SIZE=2"),
    ]);
    assert_eq!(conatus_in(folder.path(), &["run", "main.asl"]).stdout, "[main] deep\n");
    assert_eq!(conatus_in(folder.path(), &["run", "main.asl", "--config", "c"]).status, 3);
}

#[test]
fn a_handler_of_an_external_goal_needs_a_slot() {
    let source = "!g. +!g <- !!h; .wait(5). -!h <- .print(handled).";
    assert_eq!(run_agent(source, &["--limit", "intentions=2"]).stdout, "[main] handled\n");
    assert_eq!(run_agent(source, &["--limit", "intentions=1"]).stdout, "");
}

#[test]
fn a_bad_config_is_refused_with_its_line() {
    for (config, cause) in [("\nEVENT_BASE_SIZE=0", "from 1 to"), ("\nEVENTS=3", "the settings are")] {
        assert_refused(build(&[("main.asl", ""), ("agent.config", config)], &[]), &["agent.config:2", cause]);
    }
    assert_refused(build(&[("main.asl", "")], &["--limit", "goal-depth=500000000"]), &["more than 64 MB"]);
}

#[test]
fn the_functions_of_a_project_are_its_board() {
    let functions = "inline bool\naction_go () { return true; }\n// bool action_halt()\nbool update_on(bool var); bool update_unused(bool var);";
    let project = |source| build(&[("main.asl", source), ("functions.h", functions)], &[]);
    assert_eq!(line(&project("+on : other <- go; -on.").0, "sensors:"), "on/0");
    assert_refused(project("+on <- go;\n halt."), &["main.asl:2", "no `bool action_halt()`"]);
}

#[test]
fn only_its_own_files_are_replaced() {
    let folder = folder_with(&[("main.asl", ""), ("mine/Cargo.toml", "[package]")]);
    let status = |out| conatus_in(folder.path(), &["build", "main.asl", "--out", out]).status;
    assert_eq!([status("out"), status("out"), status("mine"), status("main.asl/out")], [0, 0, 2, 2]);
    assert_eq!(fs::read_to_string(folder.path().join("mine/Cargo.toml")).unwrap(), "[package]");
}

/// The copy of the engine is rewritten a little, so it can break though the engine itself compiles.
#[test]
fn the_written_crate_compiles() {
    let folder = folder_with(&[("main.asl", "+t(X) <- set(X).")]);
    assert_eq!(conatus_in(folder.path(), &["build", "main.asl", "--out", "out"]).status, 0);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--offline", "--target-dir", env!("CARGO_TARGET_TMPDIR")]);
    let output = cargo.current_dir(folder.path().join("out/c")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
