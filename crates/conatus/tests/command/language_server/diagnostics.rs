use serde_json::json;

use super::editor::Editor;

#[test]
fn problems_follow_the_unsaved_buffer_in_utf16() {
    let mut editor = Editor::with(&[("a.asl", "!go.\n+!go.\n")]);
    editor.open_with("a.asl", "!go.\r\n+!go <- .print(\"é😀\"); !og.\r\n");
    editor.expect_problems("a.asl", &["1:24-1:26 no plan handles the goal `og/0`\nhelp: "]);
    let range = json!({ "start": { "line": 1, "character": 24 }, "end": { "line": 1, "character": 26 } });
    editor.change("a.asl", json!({ "range": range, "text": "go" }));
    editor.expect_problems("a.asl", &[]);
    editor.retype("a.asl", "\u{feff}p(%).");
    editor.expect_problems("a.asl", &["0:3-0:4 unexpected character"]);
    editor.retype("a.asl", "a.\rp(%).");
    editor.expect_problems("a.asl", &["1:2-1:3 unexpected character"]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("a.asl") } }));
    editor.expect_problems("a.asl", &[]);
}

#[test]
fn a_file_is_checked_within_its_project() {
    let mut editor = Editor::with(&[
        ("team.mas2j", "MAS team { environment: Room agents: bob; aslSourcePath: \"src\"; \"lib\"; }"),
        ("Room.world", "action wave : .prnt(1)."),
        ("src/bob.asl", "{ include(\"walk.asl\") }\n!walk.\n+!rest."),
        ("lib/walk.asl", "+!walk <- !rest."),
    ]);
    editor.open("lib/walk.asl");
    editor.expect_problems("lib/walk.asl", &[]);
    editor.expect_problems("Room.world", &["0:14-0:22 there is no internal action"]);
    editor.retype("lib/walk.asl", "+!run <- !rest.");
    editor.expect_problems("src/bob.asl", &["1:1-1:5 no plan handles the goal `walk/0`"]);

    std::fs::write(editor.path("Room.world"), "action wave.").unwrap();
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    editor.expect_problems("Room.world", &[]);

    editor.open_with("team.mas2j", "MAS team { agents: ann; }");
    editor.expect_problems("team.mas2j", &["0:19-0:22 cannot find `ann.asl`"]);
    editor.open_with("ann.asl", "never_saved.");
    editor.expect_problems("team.mas2j", &[]);
}

#[test]
fn without_a_project_a_file_is_checked_as_what_it_is() {
    let mut editor = Editor::with(&[
        ("main.asl", "{ include(\"inc/../inc/part.asl\") } +!rest."),
        ("inc/part.asl", "+!walk <- !rest."),
        ("lone.world", "percept p.\n+!g."),
        ("src/agt/sums.asl", "+!add(X, X)."),
        ("src/test/sums_test.asl", "{ include(\"sums.asl\") } @[test] +!t <- !add(1, X); !assert_equals(1, X)."),
    ]);
    for name in ["inc/part.asl", "src/test/sums_test.asl"] {
        editor.open(name);
        editor.expect_problems(name, &[]);
    }
    editor.open("lone.world");
    editor.expect_problems("lone.world", &["1:0-1:3 a world cannot have plans"]);
    editor.open_with("untitled:Untitled-1", "!go.");
    editor.expect_problems("untitled:Untitled-1", &["0:1-0:3 no plan handles"]);
}

#[test]
#[cfg(unix)]
fn includes_that_would_never_end_are_errors() {
    let mut editor = Editor::with(&[("a.asl", "{ include(\"b.asl\") }"), ("b.asl", "{ include(\"a.asl\") }")]);
    editor.open("a.asl");
    editor.expect_problems("a.asl", &["0:10-0:17 `b.asl` includes itself"]);
    assert!(std::process::Command::new("mkfifo").arg(editor.path("pipe.asl")).status().unwrap().success());
    editor.retype("a.asl", "{ include(\"pipe.asl\") }");
    editor.expect_problems("a.asl", &["0:10-0:20 cannot read"]);
}
