use conatus_engine::image::Action;
use serde_json::Value;

use super::editor::{Editor, range};

const BOB: &str = "\
{ include(\"../lib/walk.asl\") }
{ include(\"../lib/walk.asl\", far) }
tired(0).
+!day : light & tired(_) <- .print(\"😀\"); !walk(park); !far::walk(sea); wave; +seen(park).
-!walk(_) <- .drop_desire(walk(_)); .findall(X, seen(X), _).
+!walk.
";

fn team() -> Editor {
    let mut editor = Editor::with(&[
        ("team.mas2j", "MAS team {\n environment: Room\n agents: bob; ann;\n aslSourcePath: \"src\";\n}"),
        ("Room.world", "on.\npercept light : on.\naction wave."),
        ("src/bob.asl", BOB),
        ("src/ann.asl", "+!walk(_).\n+!boss <- .send(bob, achieve, day)."),
        ("lib/walk.asl", "// On foot.\n+!walk(To) : near(To) <- step.\n+!walk(_)."),
    ]);
    editor.open("src/bob.asl");
    editor
}

#[test]
fn a_goal_leads_to_its_plans_and_back() {
    let mut editor = team();
    let plans = ["lib/walk.asl 1:2-1:6", "lib/walk.asl 2:2-2:6"];
    assert_eq!(editor.places("definition", "src/bob.asl", "!wa|lk(park)"), plans);
    assert_eq!(editor.places("definition", "src/bob.asl", "far::walk|"), plans);
    assert_eq!(editor.places("references", "src/bob.asl", "far::|walk"), ["src/bob.asl 3:61-3:65"]);
    editor.open("lib/walk.asl");
    assert_eq!(
        editor.places("references", "lib/walk.asl", "+!|walk(To)"),
        ["src/bob.asl 3:43-3:47", "src/bob.asl 3:61-3:65", "src/bob.asl 4:2-4:6", "src/bob.asl 4:26-4:30"]
    );
    assert_eq!(editor.places("references", "src/bob.asl", "+!d|ay"), ["src/ann.asl 1:30-1:33"]);
    assert_eq!(editor.places("definition", "src/bob.asl", "(pa|rk)"), [""; 0]);
}

#[test]
fn beliefs_actions_and_files_lead_to_their_sources() {
    let mut editor = team();
    editor.open("team.mas2j");
    for (file, excerpt, place) in [
        ("src/bob.asl", "ti|red(_)", "src/bob.asl 2:0-2:5"),
        ("src/bob.asl", "se|en(X)", "src/bob.asl 3:79-3:83"),
        ("src/bob.asl", "li|ght", "Room.world 1:8-1:13"),
        ("src/bob.asl", "wa|ve", "Room.world 2:7-2:11"),
        ("src/bob.asl", "lib/|walk", "lib/walk.asl 0:0-0:0"),
        ("team.mas2j", "a|nn", "src/ann.asl 0:0-0:0"),
        ("team.mas2j", "Ro|om", "Room.world 0:0-0:0"),
    ] {
        assert_eq!(editor.places("definition", file, excerpt), [place]);
    }
}

#[test]
fn a_can_library_is_understood_too() {
    let text = "// Plan library\ngo <- step.\n// Actions description\nstep <- <{}, {far}>";
    let mut editor = Editor::with(&[("a.can", text)]);
    editor.open("a.can");
    assert_eq!(editor.places("definition", "a.can", "st|ep."), ["a.can 3:0-3:4"]);
    assert_eq!(editor.ask_at("documentSymbol", "a.can", 0, 0)[1]["name"], "step");
    editor.retype("a.can", "// Plan library\ngo <- ;");
    editor.expect_problems("a.can", &["1:6-1:7 expected an action or an event"]);
}

#[test]
fn hovering_shows_the_declaration_or_the_plans() {
    let mut editor = team();
    let hover = editor.ask("hover", "src/bob.asl", ".fin|dall");
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(text.contains(".findall(Term, Formula, List)") && text.contains(Action::Findall.declaration().description));
    assert_eq!(range(&hover["range"]), "4:36-4:44");
    assert_eq!(
        editor.ask("hover", "src/bob.asl", "!wa|lk(park)")["contents"]["value"],
        "```agentspeak\n// On foot.\n+!walk(To) : near(To)\n+!walk(_)\n```"
    );
    editor.retype("src/bob.asl", "+!broken( <- X = math.abs(1); \".print\" // .print");
    assert!(editor.ask("hover", "src/bob.asl", "math|.abs")["contents"]["value"].to_string().contains("absolute"));
    assert_eq!(["\".pr|int", "/ .pr|int"].map(|at| editor.ask("hover", "src/bob.asl", at)), [Value::Null, Value::Null]);
}

#[test]
fn completion_offers_what_fits_in_an_unfinished_plan() {
    let mut editor = team();
    let mut offers = |typed: &str| {
        editor.retype("src/bob.asl", &format!("{BOB}{typed}"));
        let items = editor.ask("completion", "src/bob.asl", &format!("\n{typed}|"));
        items.as_array().cloned().unwrap_or_default()
    };
    let labels = |items: Vec<Value>| Vec::from_iter(items.iter().map(|it| it["label"].as_str().unwrap().to_owned()));
    assert_eq!(labels(offers("+!new <- !")), ["day", "far::walk", "walk", "walk"]);
    assert_eq!(labels(offers("+!new <- !far::w")), ["walk"]);
    assert_eq!(labels(offers("+!new <- ?"))[..5], ["far::near", "light", "near", "seen", "tired"]);
    assert!(labels(offers("+!new <- w")).contains(&"wave".into()));
    let library = labels(offers("+!new <- ."));
    assert!(library.contains(&".send".into()) && library.iter().all(|label| label.starts_with('.')));
    let maths = offers("+!new <- X = \"é😀\"; X = math.");
    assert_eq!((&maths[0]["detail"], &*range(&maths[0]["textEdit"]["range"])), (&"math.abs(X)".into(), "6:24-6:29"));
    for typed in ["+!new <- wave.", "+!new <- f(1).", "// !", "+!new <- .print(\"!", "+!new <- X"] {
        assert_eq!(labels(offers(typed)), [""; 0], "{typed}");
    }
}

#[test]
fn the_outline_has_all_that_parses() {
    let mut editor = team();
    let mut outline = |name: &str, text: &str| {
        editor.open_with(name, text);
        let describe = |it: &Value| format!("{} {} {}", it["name"], range(&it["range"]), it["children"][0]["name"]);
        Vec::from_iter(editor.ask_at("documentSymbol", name, 0, 0).as_array().unwrap().iter().map(describe))
    };
    assert_eq!(
        outline("a.asl", "b(1).\nbroken(.\n!g.\n@l +!g(X,\n  Y) <- a. { +s. }\naction a : b."),
        [
            r#""b(1)" 0:0-0:4 null"#,
            r#""!g" 2:1-2:2 null"#,
            r#""+!g(X, Y)" 3:0-4:18 "+s""#,
            r#""action a" 5:0-5:13 null"#
        ]
    );
    assert_eq!(outline("a.mas2j", "MAS m { agents: bob #2; ; }"), [r#""bob" 0:16-0:23 null"#]);
}

#[test]
fn formatting_edits_only_the_lines_that_change() {
    let mut editor = Editor::with(&[]);
    let mut edits = |text: &str| {
        editor.open_with("a.asl", text);
        let describe = |edit: &Value| format!("{} {}", range(&edit["range"]), edit["newText"].as_str().unwrap());
        editor.ask_at("formatting", "a.asl", 0, 0).as_array().map(|edits| Vec::from_iter(edits.iter().map(describe)))
    };
    assert_eq!(edits("a.\r\nb( \"😀\" ).\r\nc.").unwrap(), ["1:0-1:10 b(\"😀\").", "2:0-2:2 c.\r\n"]);
    assert_eq!(edits("a.\n\n \n").unwrap(), ["1:0-3:0 "]);
    assert_eq!(edits("a.\n"), Some(Vec::new()));
    assert_eq!(edits("a( ."), None);
}
