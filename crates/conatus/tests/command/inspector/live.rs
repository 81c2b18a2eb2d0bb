//! Pausing and stepping a run, which must print what it would without that.

use std::time::Duration;

use serde_json::json;

use super::client::{Client, each};
use crate::docs::repository;
use crate::support::{conatus_in, entries, folder_with};

#[test]
fn a_run_that_is_stepped_and_looked_at_prints_the_same() {
    let targets =
        ["auction/auction.mas2j", "courier/courier.mas2j", "household/household.mas2j", "traveller/traveller.asl"];
    let examples = repository().join("examples");
    let failing = folder_with(&[(
        "main.asl",
        "!a. !b. +!a <- .print(math.random); ?x. +!b <- .wait(y). +z <- .stopMAS(0, 7). z.",
    )]);
    for (folder, target) in targets.map(|target| (&*examples, target)).into_iter().chain([(failing.path(), "main.asl")])
    {
        let arguments = ["run", target, "--clock", "virtual"];
        let client = Client::start(folder, &[&arguments[..], &["--inspect", "--paused"]].concat());
        let mut stops = 0;
        while let stop @ serde_json::Value::Object(_) =
            &client.run_until(json!([{ "kind": "moments" }]))["live"]["stop"]
        {
            client.ask("view", json!({ "at": stop }));
            assert!(client.ask("why", json!({ "at": stop }))["chain"].is_array());
            stops += 1;
        }
        assert!(stops > 0);
        assert_eq!(format!("{:?}", client.interrupt()), format!("{:?}", conatus_in(folder, &arguments)));
    }
}

#[test]
fn a_breakpoint_stops_the_run_at_its_line() {
    let folder = folder_with(&[("main.asl", "!count(0).\n+!count(N) <- .wait(1);\n  +seen(N);\n  !count(N + 1).")]);
    let client = Client::start(folder.path(), &["run", "main.asl", "--clock", "virtual", "--inspect", "--paused"]);
    assert_eq!(client.turns(), 0);
    let breakpoint = json!({ "kind": "lines", "lines": [[0, 3]] });
    let stops = [(); 3].map(|()| client.run_until(json!([breakpoint]))["live"]["stop"].clone());
    let rows = client.rows_from(super::client::end_of(0), false, 10, &breakpoint);
    assert_eq!(each(&rows, "/text"), ["+seen(0)", "+seen(1)", "+seen(2)"]);
    assert_eq!([0, 1, 2].map(|row| rows[row]["at"].clone()), stops);

    let turns = client.turns();
    client.ask("run", json!({ "until": [] }));
    while client.turns() == turns {}
    client.ask("pause", json!({}));
    assert_eq!(client.settled()["live"], json!({ "pace": "paused", "stop": null }));
    assert_eq!(client.interrupt().status, 130);
}

#[test]
fn a_pause_takes_none_of_the_agents_time() {
    let source =
        "!a. !b. +!a <- .send(self, tell, x); .wait(1); .print(first); .stopMAS. +!b <- .wait(1500); .print(second).";
    let folder = folder_with(&[("main.asl", source)]);
    let client = Client::start(folder.path(), &["run", "main.asl", "--inspect", "--paused"]);
    client.run_until(json!([{ "kind": "messages" }]));
    std::thread::sleep(Duration::from_millis(1600));
    assert_eq!(client.run_until(json!([]))["ending"], json!({ "stopped": { "status": 0 } }));
    assert_eq!(client.interrupt().stdout, "[main] first\n");
}

#[test]
fn a_run_that_sleeps_can_be_paused_and_keeps_the_recording_that_was_asked_for() {
    let folder = folder_with(&[("main.asl", "!a. +!a <- .print(asleep); .wait(1000000).")]);
    let client = Client::start(folder.path(), &["run", "main.asl", "--inspect", "--record", "run.jsonl"]);
    while client.rows("output") == json!([]) {}
    client.ask("pause", json!({}));
    assert_eq!(client.settled()["live"]["pace"], "paused");
    client.interrupt();
    assert_eq!(entries(folder.path()).len(), 2);
    assert_eq!(conatus_in(folder.path(), &["replay", "run.jsonl"]).stdout, "[main] asleep\n");
}
