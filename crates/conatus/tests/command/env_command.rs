//! `--env-command`, with shell scripts as environments.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Outcome, command_in, conatus_in, folder_with};

const READY: &str = r#"read start; echo '{"type":"ready","protocol":1}'"#;
const TWO_ACTIONS: &str = "!g(1). +!g(N) <- go; .print(done). -!g(N)[error_msg(M)] <- .print(M); if (N < 2) { !g(2) }.";

fn run(agent: &str, script: &str, flags: &[&str]) -> Outcome {
    let folder = folder_with(&[("a.asl", agent), ("env.sh", script)]);
    conatus_in(folder.path(), &[&["run", "a.asl", "--env-command", "sh env.sh"], flags].concat())
}

#[test]
fn terms_keep_their_arity_and_types_both_ways() {
    let script = format!(
        r#"{READY}; read -r act; echo "$act" >&2
        echo "$act" | sed 's/.*"action":\(.*\)}}$/{{"type":"percepts","agent":"a","add":[\1]}}/'
        echo '{{"type":"succeed","id":1}}'; cat"#
    );
    let term = r#"ns::~f(1,"1",one,[2.5],g(x))[k]"#;
    let outcome = run(&format!("!g. +!g <- {term}; ?{term}; .print(same)."), &script, &[]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, "[a] same\n"), "{outcome:?}");
    let expected = r#"{"type":"act","id":1,"agent":"a","action":{"name":"f","args":[1,"1",{"name":"one","args":[]},[2.5],{"name":"g","args":[{"name":"x","args":[]}]}],"annotations":[{"name":"k","args":[]}],"namespace":"ns","negated":true}}"#;
    assert_eq!(outcome.stderr.trim(), expected);
}

#[test]
fn a_process_stands_in_for_the_class_that_a_project_names() {
    let script = format!(r#"{READY}; read act; echo '{{"type":"succeed","id":1}}'; cat"#);
    let project = "MAS p { environment: house.HouseEnv agents: a; }";
    let folder = folder_with(&[("p.mas2j", project), ("a.asl", TWO_ACTIONS), ("env.sh", &script)]);
    let outcome = conatus_in(folder.path(), &["run", "p.mas2j", "--env-command", "sh env.sh"]);
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("[a] done\n", ""));
}

#[test]
fn a_process_that_misbehaves_fails_pending_and_later_actions_with_the_cause() {
    let cases = [
        ("read act; exit 7", "ended (exit status: 7)"),
        ("read act; exec sleep 600 >&-", "closed its output"),
        ("read act; echo hello; sleep 600", r#"sent nonsense in line 2, "hello": expected value"#),
        (r#"read act; echo '{"type":"percepts","add":[3]}'; sleep 600"#, "a literal is needed"),
        (r#"read act; echo '{"type":"succeed","id":9}'; sleep 600"#, "action 9, which was never started, in line 2"),
        ("read act; cat /dev/zero", "sent more than 16 MiB in line 2"),
    ];
    for (misdeed, cause) in cases {
        let outcome = run(TWO_ACTIONS, &format!("{READY}; {misdeed}"), &[]);
        let lines: Vec<_> = outcome.stdout.lines().collect();
        assert!(lines.len() == 2 && lines.iter().all(|line| line.ends_with(cause)), "{misdeed}: {outcome:?}");
        assert!(outcome.stderr.starts_with("warning: the environment "), "{outcome:?}");
    }
}

#[test]
fn a_process_that_stalls_or_stops_reading_fails_its_actions() {
    let large = "!g. +!g <- .findall(I, .range(I, 1, 50000), L); go(L). -!g[error_msg(M)] <- .print(M).";
    let outcome = run(large, &format!("{READY}; sleep 600"), &["--env-timeout", "1"]);
    assert_eq!(outcome.stdout, "[a] the environment did not answer `go` within 1 s (see --env-timeout)\n");
    let script = format!(r#"echo '{{"type":"keep_alive","on":true}}'; {READY}; sleep 600"#);
    let outcome = run(&large.replace("go(L)", "(go(L) ||| .wait(1))"), &script, &["--env-timeout", "1"]);
    assert!(outcome.stderr.contains("did not read its input within 1 s"), "{outcome:?}");
    let outcome = run(large, &format!("{READY}; exec sleep 600 <&-"), &[]);
    assert_eq!(outcome.stdout, "[a] the environment has closed its input\n");
}

#[test]
fn an_action_fails_though_its_reason_is_too_long() {
    let failure = format!(r#"{{"type":"fail","id":1,"reason":"{}"}}"#, "no".repeat(50));
    let script = format!("{READY}; read -r act; echo '{failure}'; cat");
    let outcome = run("!g. +!g <- go; .print(done). -!g <- .print(failed).", &script, &["--limit", "text-length=40"]);
    assert_eq!(outcome.stdout, "[a] failed\n", "{outcome:?}");
}

#[test]
fn a_process_that_never_gets_ready_is_unusable_input() {
    let cases = [
        ("exit 3", "30", "ended (exit status: 3)"),
        (r#"yes '{"type":"percepts"}'"#, "600", "messages before `ready`"),
        ("sleep 600", "0.1", "did not send `ready` within 0.1 s"),
        (r#"echo '{"type":"ready","protocol":2}'"#, "30", "asks for protocol 2 instead of 1"),
    ];
    for (script, timeout, cause) in cases {
        let outcome = run(TWO_ACTIONS, script, &["--env-timeout", timeout]);
        assert!(outcome.status == 2 && outcome.stdout.is_empty() && outcome.stderr.contains(cause), "{outcome:?}");
    }
    let outcome = conatus_in(folder_with(&[("a.asl", "")]).path(), &["run", "a.asl", "--env-command", "./absent"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("cannot start the environment `./absent`"), "{outcome:?}");
}

#[test]
fn a_process_hears_of_cancelled_actions_and_can_keep_and_stop_the_run() {
    let script = format!(
        r#"echo '{{"type":"keep_alive","on":true}}'; {READY}; read act; read cancel; echo "$cancel" >&2
        echo '{{"type":"succeed","id":1}}'; echo '{{"type":"goal","agent":"a","goal":"say(\"hi\")"}}'
        read act; echo '{{"type":"stop"}}'"#
    );
    let outcome = run("!g. +!g <- go ||| .wait(1). +!say(X) <- .print(X); bye.", &script, &[]);
    assert_eq!(
        (outcome.status, &*outcome.stdout, outcome.stderr.trim()),
        (0, "[a] hi\n", r#"{"type":"cancel","id":1}"#)
    );
}

/// Every descendant holds standard error open, so reading that to its end shows that none is left.
#[test]
fn no_descendant_outlives_a_run_that_is_interrupted_or_terminated() {
    for signal in [Signal::INT, Signal::TERM] {
        let script = format!("{READY}; read act; (sleep 60; echo survived >&2) & echo acting >&2; wait");
        let folder = folder_with(&[("a.asl", TWO_ACTIONS), ("env.sh", &script)]);
        let mut command = command_in(folder.path(), &["run", "a.asl", "--env-command", "sh env.sh"]);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap(), "acting");
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(lines.next(), None);
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

#[test]
fn a_belief_stays_while_any_of_its_percepts_does() {
    let script = format!(
        r#"echo '{{"type":"percepts","add":["p[x]","p[y]"]}}'; echo '{{"type":"percepts","agent":"a","add":["p[z]"]}}'; {READY}
        read act; echo '{{"type":"percepts","remove":["p[x]"]}}'; echo '{{"type":"succeed","id":1}}'
        read act; echo '{{"type":"percepts","clear":true}}'; echo '{{"type":"succeed","id":2}}'; cat"#
    );
    let agent = "!g. +!g <- go; !show; go; !show; .clone(b); .send(b, achieve, show).
        +!show <- .findall(A, p[|A], All); .print(All).";
    let outcome = run(agent, &script, &[]);
    assert_eq!(outcome.stdout, "[a] [[source(percept),y,z]]\n[a] [[source(percept),z]]\n[b] []\n", "{outcome:?}");
}
