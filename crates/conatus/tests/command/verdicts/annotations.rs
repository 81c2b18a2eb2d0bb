//! A variable in an annotation takes each value, wherever the literal is looked up.

use super::{SAY, assert_says, on, verdict};

const ALARM: &str = "alarm[level(1), level(9)].";

#[test]
fn each_look_up_answers_with_each_annotation() {
    for (clauses, literal) in [("", "alarm"), ("", "_"), ("alarm -< smoke.", "alarm")] {
        let clauses = format!("{ALARM} {clauses} action look(All) : .findall(L, {literal}[level(L)], All).");
        let plans = "!g. +!g <- look(All); say(All).";
        assert_says(&[plans], &format!("{clauses} {SAY}"), "[1,9]");
        assert_says(&[&format!("{clauses} {plans}")], SAY, "[1,9]");
    }
}

#[test]
fn a_query_finds_each_annotation() {
    let world = format!("{ALARM} percept siren[level(L)] : alarm[level(L)]. action ring.");
    let agent = format!("{ALARM} !g[level(1), level(9)]. +!g <- ring[level(1), level(9)].");
    for place in [
        "alarm#",
        "siren#",
        "Any# & Any == siren",
        "believes(a, alarm#)",
        "desires(a, g#)",
        "intends(_, g#)",
        "did(a, ring#)",
    ] {
        for (annotations, test, expected) in [
            ("[level(L)]", "L == 9", "holds"),
            ("[level(L)]", "L == 5", "fails"),
            ("[level(K), level(L)]", "K == 9 & L == 1", "holds"),
            ("[level(L) | Rest]", "L == 9 & .member(level(1), Rest)", "holds"),
            ("[level(L) | Rest]", ".member(level(L), Rest)", "fails"),
        ] {
            let query = format!("E<> {} & {test}", place.replace('#', annotations));
            assert_eq!(verdict(&on(&[&agent], &world, &["verify", "-q", &query])), expected, "{query}");
        }
    }
}
