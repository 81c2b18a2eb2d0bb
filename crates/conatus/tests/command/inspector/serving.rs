//! Whom the inspector answers, and what it says to bad input.

use serde_json::json;

use super::client::{end_of, viewing};
use crate::docs::repository;
use crate::support::{conatus_in, entries};

const FILES: [(&str, &str); 1] = [("main.asl", "n(1). !go. +!go <- .print(hello).")];

#[test]
fn only_its_own_page_is_answered() {
    let (client, _folder) = viewing(&FILES, &[]);
    assert!(client.host.starts_with("127.0.0.1:"));
    let (host, origin) = (format!("Host: {}", client.host), format!("Origin: http://{}", client.host));
    let cases: [(&[&str], u16); 10] = [
        (&[&host], 200),
        (&[&host, &origin, "Sec-Fetch-Site: same-origin"], 200),
        (&["Host: localhost:9000", "Origin: http://localhost:9000"], 200),
        (&[], 403),
        (&["Host: example.test"], 403),
        (&["Host: localhost.example.test", "Origin: http://localhost.example.test"], 403),
        (&[&host, "Origin: http://example.test"], 403),
        (&[&host, "Origin: http://127.0.0.1:1"], 403),
        (&[&host, "Origin: null"], 403),
        (&[&host, "Sec-Fetch-Site: cross-site"], 403),
    ];
    for (headers, status) in cases {
        let headers = [headers, &["Content-Type: application/json"]].concat();
        assert_eq!(client.send("GET /", &headers, "").0, status, "{headers:?}");
        assert_eq!(client.send("POST /api", &headers, r#"{"ask":"status"}"#).0, status, "{headers:?}");
    }
    assert_eq!(client.send("POST /api", &[&host, "Content-Type: text/plain"], r#"{"ask":"status"}"#).0, 415);
    assert_eq!(client.send("GET /main.asl", &[&host], "").0, 404);
}

#[test]
fn each_file_of_the_page_is_built_in() {
    let (client, _folder) = viewing(&FILES, &[]);
    for path in entries(&repository().join("crates/inspector/web/src")) {
        let name = path.file_name().unwrap().to_str().unwrap().replace("index.html", "");
        if !name.ends_with(".d.ts") {
            let (_, head, body) = client.send(&format!("GET /{name}"), &[&format!("Host: {}", client.host)], "");
            assert_eq!(body, std::fs::read_to_string(&path).unwrap(), "{name}");
            assert!(head.contains("content-security-policy: default-src 'self';"));
        }
    }
}

#[test]
fn a_bad_question_gets_its_reason() {
    let (client, _folder) = viewing(&FILES, &[]);
    let query =
        |agent, formula: &str| client.try_ask("query", json!({ "at": end_of(1), "agent": agent, "formula": formula }));
    assert_eq!(query("nobody", "n(X)").unwrap_err(), "there is no agent nobody now");
    assert!(query("main", "n(X").is_err() && query("main", &"f(".repeat(100_000)).is_err());
    assert!(query("main", "n(X) & .nth(a, b, X)").unwrap()["warning"].is_string());
    assert_eq!(query("main", ".abolish(n(_))").unwrap()["count"], 1);
    assert_eq!(query("main", "n(X)").unwrap()["count"], 1);
    assert_eq!(client.try_ask("view", json!({ "at": end_of(99) })).unwrap_err(), "the recording has no turn 99");
    assert_eq!(client.try_ask("pause", json!({})).unwrap_err(), "this run is not live");
    assert!(client.try_ask("rows", json!({ "count": -1 })).is_err());
    for backward in [false, true] {
        let rows = client.rows_from(end_of(u64::MAX), backward, usize::MAX, &json!({ "kind": "output" }));
        assert_eq!(rows.as_array().unwrap().len(), usize::from(backward));
    }
}

#[test]
fn what_cannot_be_shown_is_refused_by_name() {
    let (client, folder) = viewing(&FILES, &[]);
    let port = client.host.split_once(':').unwrap().1;
    let refusal = |arguments: &[&str]| {
        let outcome = conatus_in(folder.path(), arguments);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""));
        outcome.stderr
    };
    assert!(
        refusal(&["run", "main.asl", "--inspect", "--port", port])
            .contains(&format!("cannot listen on {}", client.host))
    );
    assert!(refusal(&["run", "main.asl", "--paused"]).contains("--inspect"));
    assert!(refusal(&["view", "main.asl"]).contains("main.asl: it does not start as a recording does"));
    assert!(refusal(&["view", "."]).contains("it is not a plain file"));
    assert!(refusal(&["view", "missing.jsonl"]).contains("missing.jsonl"));
    std::fs::write(folder.path().join("main.asl"), "other.").unwrap();
    assert!(refusal(&["view", "run.jsonl"]).contains("main.asl differs"));
    // One that is open has read its sources.
    assert_eq!(client.rows("output")[0]["text"], "hello");
    assert_eq!(client.interrupt().status, 0);
}
