//! `conatus ask`

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Outcome, command_in, conatus_in, folder_with};

const BIRDS: &str = "Bird(X) <- Chicken(X).  Chicken(tina).  Scared(tina) <- true.  Bird(\"<b>\").  Chicken(rosa).
    Flies(X) -< Bird(X).  ~Flies(X) -< Chicken(X).  Flies(X) -< Chicken(X), Scared(X).";

fn ask(program: impl AsRef<[u8]>, arguments: &[&str]) -> Outcome {
    conatus_in(folder_with(&[("p.delp", program)]).path(), &[&["ask", "p.delp"], arguments].concat())
}

#[test]
fn each_query_or_instance_gets_a_line() {
    let outcome = ask(BIRDS, &["Flies(rosa)", "[[+(Scared(rosa))], Flies(Who)]", "~Bird(X)", "Swims(tina)"]);
    let instances = ["\"<b>\"", "rosa", "tina"].map(|who| format!("[[+(Scared(rosa))], Flies({who})] YES\n")).concat();
    assert_eq!(outcome.stdout, format!("Flies(rosa) NO\n{instances}~Bird(X) UNDECIDED\nSwims(tina) UNKNOWN\n"));
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
}

#[test]
fn queries_come_from_standard_input_and_a_bad_one_stops_no_other() {
    let folder = folder_with(&[("p.delp", b"\xef\xbb\xbf% Garc\xeda\r\na.\r\nb -< a.")]);
    let mut command = command_in(folder.path(), &["ask", "p.delp"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all("\u{feff}a\r\n\r\n% why\r\nb(\r\n~b".as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b"a YES\n~b NO\n"[..]));
    assert!(String::from_utf8(output.stderr).unwrap().contains("standard input:4:3"));
}

#[test]
fn each_error_of_a_program_has_its_place_and_cause() {
    let cases = [
        ("a :- b.", "p.delp:1:3", "a strict rule has `<-`"),
        ("a.\nb <- not a.", "p.delp:2:6", "only in a defeasible rule"),
        ("p(f(a)).", "p.delp:1:4", "no function symbols"),
        ("a -< b", "p.delp:1:7", "expected `.`"),
        ("a. /* b.", "p.delp:1:4", "close the comment"),
        ("use_criterion(newest).", "p.delp:1:15", "`more_specific` or `rules_priorities`"),
        ("has_priority(a -< b, c -< d).", "p.delp:1:16", "parentheses"),
        ("p(\"a).", "p.delp:1:3", "a constant or a variable"),
    ];
    for (program, place, cause) in cases {
        let Outcome { status, stdout, stderr } = ask(program, &["a"]);
        assert!(status == 2 && stdout.is_empty() && stderr.contains(place) && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn running_out_of_budget_is_its_own_answer() {
    for limit in ["work", "memory"] {
        let outcome = ask(BIRDS, &["Flies(tina)", "--limit", &format!("{limit}=50")]);
        assert_eq!((outcome.status, &*outcome.stdout), (3, "Flies(tina) LIMIT\n"));
        assert!(outcome.stderr.contains(&format!("ran out of {limit}")));
    }
}

#[test]
fn trees_are_data_in_json() {
    let line: Value = serde_json::from_str(&ask("a. b. p -< a. ~p -< b.", &["--explain=json", "p"]).stdout).unwrap();
    let nodes = json!([
        {"parent": null, "claim": "p", "rules": ["p -< a"], "attack": null, "defeated": true},
        {"parent": 0, "claim": "~p", "rules": ["~p -< b"], "attack": {"kind": "blocking", "at": "p"}, "defeated": false},
    ]);
    assert_eq!((&line["query"], &line["answer"]), (&json!("p"), &json!("UNDECIDED")));
    assert_eq!(line["trees"][0], json!({"nodes": nodes, "pruned": false}));
}

#[test]
fn a_drawing_has_a_box_for_each_line_of_the_text_and_keeps_names_as_text() {
    let [text, drawing] = ["--explain", "--explain=svg"].map(|flag| ask(BIRDS, &[flag, "Flies(X)"]).stdout);
    let counts = |text: &str, marks: [&str; 2]| marks.map(|mark| text.matches(mark).count());
    assert_eq!(counts(&text, ["[U]", "[D]"]), [5, 2]);
    assert_eq!(counts(&drawing, ["class=\"undefeated\"", "class=\"defeated\""]), [5, 2]);
    assert!(drawing.contains("&lt;b&gt;") && !drawing.contains("<b>"));
}

#[test]
fn trees_that_are_too_large_are_pruned() {
    let ladder = include_str!("../../../../benches/defeasible/workloads/ladder_32.delp");
    let outcome = ask(ladder, &["--explain", "p"]);
    assert!(outcome.stdout.starts_with("p NO\n") && outcome.stdout.contains("pruned:"), "{}", outcome.stderr);
}
