//! Reading, running and translating `.can` files.

use super::{set, traces_of};
use crate::support::{Outcome, conatus_in, folder_with};

fn library(beliefs: &str, plans: &str, actions: &str) -> String {
    format!(
        "// Initial belief bases\n{beliefs}\n// External events\ng\n// Plan library\n{plans}\n// Actions description\n{actions}\n"
    )
}

fn command(name: &str, text: &str) -> Outcome {
    conatus_in(folder_with(&[("main.can", text)]).path(), &[name, "main.can"])
}

#[test]
fn a_file_runs_and_its_failures_point_into_it() {
    let actions = "a : p <- <{p}, {q}>\nb : p <- <{}, {}>";
    let retried = command("run", &library("p", "g : p <- a; b.\ng : q <- true.", actions));
    assert_eq!((retried.status, &*retried.stderr), (0, ""));
    let failed = command("run", &library("p", "g : p <- a; b.", actions));
    assert!(failed.stderr.contains("+!g failed") && failed.stderr.contains("main.can:6"), "{failed:?}");
}

#[test]
fn an_agent_of_a_project_can_be_a_can_file() {
    let agent = library("", "g <- a.", "a <- <{}, {}>");
    let folder = folder_with(&[("main.mas2j", "MAS main { agents: bob robot.can; }"), ("robot.can", &agent)]);
    assert_eq!(conatus_in(folder.path(), &["traces", "main.mas2j"]).stdout, "ok: a\n");
}

#[test]
fn a_file_as_people_save_it_means_the_same() {
    let clean = library("1. p", "g : p & ~q <- a; b || c. // why", "a <- <{}, {}>\nb <- <{}, {}>\nc : <- <{}, {}>");
    for text in [clean.clone(), format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.trim_end().to_owned()] {
        assert_eq!(traces_of(&[("main.can", &text)], &[]), set(&["ok: a b c", "ok: a c b", "ok: c a b"]));
    }
}

#[test]
fn names_that_agentspeak_reserves_stay_names() {
    for name in ["Up", "_x", "if", "div", "begin", "action", "achieve", "graph", "preserve", "goal", "percept"] {
        let as_action =
            library(name, &format!("g : {name} <- {name}."), &format!("{name} : {name} <- <{{{name}}}, {{}}>"));
        for text in [as_action, library("", &format!("g <- {name}.\n{name} <- a."), "a <- <{}, {}>")] {
            let (direct, translation) = (traces_of(&[("main.can", &text)], &[]), command("translate", &text).stdout);
            assert!(direct.len() == 1 && direct.iter().all(|trace| trace.starts_with("ok: ")), "{name}: {direct:?}");
            assert_eq!(traces_of(&[("main.asl", &translation)], &[]), direct, "{translation}");
        }
    }
}

#[test]
fn a_declarative_goal_restarts_until_one_of_its_conditions_holds() {
    let plans =
        "g <- goal(won, e, lost); rest.\ne : ~warm <- warm_up.\ne : warm <- win; extra.\ne : warm <- lose; extra.";
    let actions =
        "warm_up <- <{}, {warm}>\nwin <- <{}, {won}>\nlose <- <{}, {lost}>\nextra <- <{}, {}>\nrest <- <{}, {}>";
    let traces = |beliefs| traces_of(&[("main.can", &library(beliefs, plans, actions))], &[]);
    assert_eq!(traces(""), set(&["ok: warm_up win rest", "fail: warm_up lose"]));
    assert_eq!([traces("lost"), traces("won, lost")], [set(&["fail:"]), set(&["ok: rest"])]);
    // A run stops the plan as promptly as the search does: `extra` would take the last action's precondition away.
    let actions = "win <- <{}, {won}>\nextra <- <{fresh}, {}>\nrest : fresh <- <{}, {}>";
    let run = command("run", &library("fresh", "g <- goal(won, e, false); rest.\ne <- win; extra.", actions));
    assert_eq!((run.status, &*run.stderr), (0, ""));
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let nested = format!("g <- {}a.", "(".repeat(100_000));
    for (text, message, line) in [
        ("g <- a.".to_owned(), "expected a comment that opens a section", 1),
        (library("p : <1, 0>", "", ""), "weighted beliefs", 2),
        (library("1. p\n2. q", "", ""), "a second belief base", 3),
        (library("", "g <- a b.", ""), "expected `.`", 6),
        (library("", "g <- goal(p, e).", ""), "goal(success, event, failure)", 6),
        (library("", &nested, ""), "nest more than", 6),
        (library("", "g <- a.", "a <- <{}>"), "expected `,`", 8),
        (library("", "g <- a.", "a <- <{}, {}>\na <- <{}, {}>"), "described twice", 9),
        (library("", "g <- true.", "g <- <{}, {}>"), "has the name of an event", 8),
    ] {
        for outcome in ["run", "traces", "translate"].map(|name| command(name, &text)) {
            assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{message}");
            assert!(
                outcome.stderr.contains(message) && outcome.stderr.contains(&format!("main.can:{line}:")),
                "{outcome:?}"
            );
        }
    }
}
