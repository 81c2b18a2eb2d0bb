//! `conatus check --graphs`, and the errors for malformed graphs.

use std::fs;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::support::{conatus_in, entries, folder_with};

const CHECK: [&str; 4] = ["check", "main.asl", "--graphs", "out"];

/// A graph whose transitions are the arrows between the semicolons, each with an action.
fn plan_of(arrows: &str) -> String {
    let transitions: Vec<_> = arrows.split(';').map(|arrow| format!("{arrow} : act")).collect();
    format!("+!go <- graph {{ {} }}.", transitions.join(";"))
}

#[track_caller]
fn assert_verdict(verdict: &str, graphs: &[&str]) {
    for arrows in graphs {
        let outcome = conatus_in(folder_with(&[("main.asl", plan_of(arrows))]).path(), &CHECK);
        assert!(outcome.stderr.starts_with(&format!("main.asl:1: {verdict}, drawn in out")), "{arrows}: {outcome:?}");
        assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
    }
}

/// `1 -> 3` and `2 -> 4,5` come before `3,4 -> 6`, and only the second comes before `5 -> 7`.
const N_SHAPE: &str = "0 -> 1,2; 1 -> 3; 2 -> 4,5; 3,4 -> 6; 5 -> 7; 6,7 -> 8";

#[test]
fn an_n_shape_is_not_series_parallel_wherever_it_stands() {
    let graphs = [
        N_SHAPE,
        "0 -> 1,2; 1 -> 3; 2 -> 4,5; 3,4 -> 6; 5 -> 7",
        &format!("{N_SHAPE}; 8 -> 0; 8 -> 9"),
        &format!("s -> 8; s -> 0; {N_SHAPE}; 1 -> 1"),
        &format!("s -> 0,t; {N_SHAPE}; 8,t -> 9"),
    ];
    assert_verdict("not series-parallel", &graphs);
}

#[test]
fn an_n_shape_with_one_more_order_is_series_parallel() {
    let graphs = [
        "0 -> 1,2; 1 -> 3,x; 2 -> 4,5; 3,4 -> 6; 5,x -> 7; 6,7 -> 8",
        "0 -> 1,2; 1,x -> 3; 2 -> 4,5,x; 3,4 -> 6; 5 -> 7; 6,7 -> 8",
        "0 -> 1,2; 1 -> 3; 2 -> 4,5; 3,4,x -> 6; 5 -> 7,x; 6,7 -> 8",
        "0 -> 1,2; 1 -> 3; 2 -> 4; 3,4 -> a,b; a -> 6; b -> 7; 6,7 -> 8",
        "0 -> 2; 2 -> 1,5; 1 -> 3; 3 -> 6; 5 -> 7; 6,7 -> 8",
        "0 -> 1,2; 1 -> 3; 2 -> 5; 5 -> 7; 3,7 -> 6; 6 -> 8",
    ];
    assert_verdict("series-parallel", &graphs);
}

#[test]
fn choices_and_loops_that_nest_are_series_parallel() {
    let graphs = [
        "a -> a",
        "a -> b; a -> c; b -> c; b -> d; c -> d; d -> a",
        "s -> a,b; a -> c; b -> d",
        "s -> a,b; a -> x; a -> y; x -> c; y -> c; b -> d; c,d -> e",
        "s -> a,b; a -> x; x -> a; x -> c; b -> d; c,d -> e; e -> s; e -> f",
        "s -> a,b; a -> x; x -> p,q; p -> r; r,q -> x; x -> c; b -> d; c,d -> e",
        "s -> a,b; a -> c; a -> lost; b -> d; c,d -> e",
        "s -> a,b; s -> x,y; a -> c; b -> d; c,d -> e; x -> z; y,z -> e",
    ];
    assert_verdict("series-parallel", &graphs);
}

#[test]
fn a_long_row_of_choices_is_drawn() {
    let choices: Vec<_> = (0..190).map(|step| format!("{} -> {}", step / 2, step / 2 + 1)).collect();
    assert_verdict("series-parallel", &[&format!("{}; 95 -> 0", choices.join(";"))]);
}

/// The lines of text that an SVG file shows. It must be well formed.
fn texts(svg: &str) -> Vec<String> {
    let (mut reader, mut texts) = (Reader::from_str(svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name() == quick_xml::events::BytesStart::new("tspan").name() => {
                let span = reader.read_to_end(tag.name()).unwrap();
                let raw = &svg[span.start as usize..span.end as usize];
                assert!(!raw.contains('<'), "{raw}");
                texts.push(quick_xml::escape::unescape(raw).unwrap().into_owned());
            }
            Event::Eof => return texts,
            _ => {}
        }
    }
}

#[test]
fn a_drawing_shows_each_state_step_and_arrow_and_text_stays_text() {
    let source = "+!go <- graph { s -> a, 'b&c' : say(\"<script>é\u{1}</script>\"); a, 'b&c' -> e : { x; !go } }.";
    let folder = folder_with(&[("main.asl", source)]);
    assert_eq!(conatus_in(folder.path(), &CHECK).status, 0);
    let svg = fs::read_to_string(folder.path().join("out/main-1.svg")).unwrap();
    assert_eq!(texts(&svg), ["s", "a", "'b&c'", "e", r#"say("<script>é\u{1}</script>")"#, "x;", "!go"]);
    assert_eq!(svg.matches("<path ").count(), 6);
}

#[test]
fn nested_and_included_graphs_each_get_a_file() {
    let main = "{ include(\"lib/main.asl\") }\n+!a <- graph { s -> t : graph { u -> v : act } }.";
    let folder = folder_with(&[("main.asl", main), ("lib/main.asl", "\n+!b <- if (p) { graph { s -> t : act } }.")]);
    assert_eq!(conatus_in(folder.path(), &CHECK).stderr.lines().count(), 3);
    let out = folder.path().join("out");
    assert_eq!(entries(&out), ["main-2-2.svg", "main-2-3.svg", "main-2.svg"].map(|name| out.join(name)));
}

#[test]
fn what_cannot_be_drawn_is_explained() {
    let chain: Vec<_> = (0..201).map(|state| format!("{state} -> {}", state + 1)).collect();
    let cases = [
        ("+!go.".to_owned(), "new", 0, "there is no graph to draw"),
        (plan_of("a -> b"), "main.asl", 2, "cannot make main.asl"),
        (plan_of(&chain.join(";")), "new", 3, "the graph at main.asl:1 has 402 arrows"),
    ];
    for (source, target, status, message) in cases {
        let outcome =
            conatus_in(folder_with(&[("main.asl", source)]).path(), &["check", "main.asl", "--graphs", target]);
        assert!(outcome.status == status && outcome.stderr.contains(message), "{outcome:?}");
    }
}

#[test]
fn malformed_graphs_are_errors_that_point_at_a_state() {
    let graphs = [
        "a -> b; c -> d",
        "a -> b, b",
        "a -> b, c; b, c -> d; b -> e",
        "a -> b, c; b -> d; c -> d",
        "a -> a, b",
        "a -> b; b, c -> d; d -> c",
    ];
    let plans = graphs.iter().enumerate().map(|(number, arrows)| plan_of(arrows).replace("go", &format!("go{number}")));
    let folder = folder_with(&[("main.asl", plans.collect::<Vec<_>>().join("\n"))]);
    let outcome = conatus_in(folder.path(), &CHECK);
    assert!(outcome.status == 2 && !folder.path().join("out").exists(), "{outcome:?}");
    insta::assert_snapshot!(outcome.stderr);
}

#[test]
fn graphs_that_do_not_parse() {
    let bodies = ["", "a -> : act", "-> b : act", "a -> b", "a -> B : act", "a -> b : x b -> c : y"];
    let source = bodies.map(|body| format!("+!go <- graph {{ {body} }}.")).join("\n");
    let outcome = conatus_in(folder_with(&[("main.asl", source)]).path(), &CHECK);
    assert_eq!(outcome.status, 2);
    insta::assert_snapshot!(outcome.stderr);
}
