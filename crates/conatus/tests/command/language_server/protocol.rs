use serde_json::{Value, json};

use super::editor::Editor;

const QUESTIONS: [&str; 6] = ["completion", "definition", "documentSymbol", "formatting", "hover", "references"];

#[test]
fn the_status_says_how_the_conversation_ended() {
    let mut editor = Editor::with(&[]);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.ending(), (Some(0), String::new()));

    let mut editor = Editor::with(&[]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.ending(), (Some(1), String::new()));

    let mut editor = Editor::with(&[]);
    editor.hang_up();
    assert_eq!(editor.ending(), (Some(1), String::new()));

    for nonsense in ["hello\n", "Content-Length: 2\r\n\r\n{]"] {
        let mut editor = Editor::with(&[]);
        editor.write(nonsense);
        let (status, errors) = editor.ending();
        assert!(status == Some(2) && errors.contains("malformed"), "{errors}");
    }
}

#[test]
fn wrong_messages_are_refused_and_the_server_goes_on() {
    assert_eq!(Editor::start(&[]).request("textDocument/hover", json!({}))["error"]["code"], -32002);
    let mut editor = Editor::with(&[]);
    assert_eq!(editor.request("textDocument/colour", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({ "position": -1 }))["error"]["code"], -32602);
    editor.notify("textDocument/didOpen", json!(7));
    editor.notify("$/cancelRequest", json!({ "id": 1 }));
    editor.retype("closed.asl", "a.");
    QUESTIONS.iter().for_each(|method| assert_eq!(editor.ask_at(method, "closed.asl", 0, 0), Value::Null));

    editor.open_with("a.asl", "!😀.");
    let backwards = json!({ "start": { "line": 9, "character": 9 }, "end": { "line": 0, "character": 2 } });
    editor.change("a.asl", json!({ "range": backwards, "text": "go." }));
    editor.expect_problems("a.asl", &["0:1-0:3 no plan handles"]);
}

/// Every text that an author passes through on the way, and the whole with each character missing.
#[test]
fn every_question_about_a_broken_file_is_answered() {
    let files = [
        ("a.mas2j", "MAS m { environment: W agents: a [goals=\"g('é')\"] #2; }"),
        (
            "c.can",
            "// External events\ne\n// Plan library\ne : ~p <- a; (a || if).\n// Actions description\na : p <- <{p}, {}>",
        ),
        ("W.world", "percept p : q(X). /* 😀 */ action a(X) when p <- -q(X). event e <- +q(1)."),
        (
            "a.asl",
            "\u{feff}{ begin ebdg(p) } +!p <- a(1). { end }\r\n// é\n@l +!g('é') : n::~b[s] & .count(p, N) <- \
             .send(a, tell, b(\"😀\")); if (N > 1.5) { !!g({ +p <- ?p }) } graph { s -> t :-p }.",
        ),
    ];
    let mut editor = Editor::with(&files);
    for (name, text) in files {
        editor.open(name);
        for (offset, next) in text.char_indices() {
            let (before, after) = (&text[..offset], &text[offset + next.len_utf8()..]);
            let (line, last) = before.split('\n').enumerate().last().unwrap();
            for damaged in [before, &format!("{before}{after}")] {
                editor.retype(name, damaged);
                QUESTIONS.iter().for_each(|method| _ = editor.ask_at(method, name, line, last.chars().count()));
            }
        }
        editor.retype(name, text);
    }
    editor.retype("a.asl", &"f(".repeat(100_000));
    QUESTIONS.iter().for_each(|method| _ = editor.ask_at(method, "a.asl", 7, 7));
    editor.retype("a.asl", "+!g(_).");
    editor.expect_problems("a.asl", &[]);
}
