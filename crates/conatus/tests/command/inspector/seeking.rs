//! Going to any turn of a long recording, whatever has become of its checkpoints.

use std::fs;

use serde_json::{Value, json};

use super::client::{Client, each, end_of, viewing};
use crate::support::conatus_in;

const FILES: [(&str, &str); 3] = [
    ("a.asl", "!go(0). +!go(1500). +!go(N) <- step; .send(b, tell, n(N, math.floor(math.random(100)))); !go(N + 1)."),
    ("b.asl", "+n(N, R)[source(a)] <- -n(N, R)[source(a)]; -+last(N, R); take."),
    (
        "w.world",
        "count(0). action step : count(N) <- .wait(1); -+count(N + 1); +free. action take when free <- -free.
         percept count(N). event spill <- -+spilt(system.time). draw(N mod 9, 0, dot) :- count(N).",
    ),
];
const FLAGS: [&str; 6] = ["--world", "w.world", "--event-rate", "0.1", "--until", "1600"];

fn is_checkpoint(line: &str) -> bool {
    line.contains(r#","checkpoint","#)
}

fn views(client: &Client, turns: u64) -> Vec<Value> {
    let places = [turns, 4100, 2047, 2048, 2049, 2050, 1, turns - 1, 4097];
    places.into_iter().flat_map(|turn| ["a", "b", "(world)"].map(|agent| client.view(&end_of(turn), agent))).collect()
}

#[test]
fn checkpoints_give_what_replaying_from_the_start_does() {
    let (client, folder) = viewing(&FILES, &FLAGS);
    let (turns, text) = (client.turns(), fs::read_to_string(folder.path().join("run.jsonl")).unwrap());
    assert!(text.lines().filter(|line| is_checkpoint(line)).count() >= 2);
    let expected = views(&client, turns);
    let rewritten = |change: &dyn Fn(&str) -> String| {
        fs::write(folder.path().join("other.jsonl"), text.split_inclusive('\n').map(change).collect::<String>())
            .unwrap();
        Client::start(folder.path(), &["view", "other.jsonl"])
    };
    let variants: [&dyn Fn(&str) -> String; 5] = [
        &|line| if line.starts_with('{') { format!("\u{feff}{line}") } else { format!("{line}\n") },
        &|line| if is_checkpoint(line) { String::new() } else { line.to_owned() },
        &|line| if is_checkpoint(line) { line.replace('A', "B") } else { line.to_owned() },
        &|line| line.replace(r#""maker":""#, r#""maker":"9"#),
        &|line| line.replace('\n', "\r\n"),
    ];
    for variant in variants {
        assert_eq!(views(&rewritten(variant), turns), expected);
    }

    // Only a checkpoint can get past a damaged line.
    let number = text.lines().position(|line| line.contains(r#","clock",100]"#)).unwrap() + 1;
    let damaged = rewritten(&|line| line.replace(r#","clock",100]"#, ",oops"));
    assert_eq!(damaged.view(&end_of(turns), "a"), expected[0]);
    let problem = damaged.try_ask("view", json!({ "at": end_of(2000) })).unwrap_err();
    assert_eq!(problem, format!("cannot replay other.jsonl: line {number} is damaged"));
    assert_eq!(damaged.view(&end_of(1), "a"), client.view(&end_of(1), "a"));
}

#[test]
fn rows_are_the_same_in_both_directions_and_in_any_batches() {
    let (client, _folder) = viewing(&FILES, &["--world", "w.world", "--until", "12"]);
    let (all, end) = (client.rows("all"), end_of(client.turns()));
    assert!(each(&all, "/kind").len() > 100);
    for count in [1, 7] {
        assert_eq!(client.rows_from(end_of(0), false, count, &json!({ "kind": "all" })), all);
        assert_eq!(client.rows_from(end.clone(), true, count, &json!({ "kind": "all" })), all);
    }
}

#[test]
fn a_recording_that_was_cut_short_is_shown_up_to_the_cut() {
    let (whole, folder) = viewing(&FILES, &FLAGS);
    let text = fs::read_to_string(folder.path().join("run.jsonl")).unwrap();
    fs::write(folder.path().join("cut.jsonl"), &text[..text.rfind(r#""state":"#).unwrap() + 40]).unwrap();
    let cut = Client::start(folder.path(), &["view", "cut.jsonl"]);
    assert_eq!(cut.ask("status", json!({}))["ending"], Value::Null);
    assert!((2048..whole.turns()).contains(&cut.turns()));
    assert_eq!(cut.view(&end_of(cut.turns()), "b"), whole.view(&end_of(cut.turns()), "b"));
    assert_eq!(conatus_in(folder.path(), &["replay", "cut.jsonl"]).status, 0);

    let survey =
        std::iter::repeat_with(|| whole.ask("survey", json!({}))).find(|it| it["turns"] == whole.turns()).unwrap();
    let messages: u64 = survey["buckets"].as_array().unwrap().iter().map(|counts| counts[1].as_u64().unwrap()).sum();
    assert_eq!(messages, 1500);
}
