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

#[test]
fn each_match_of_annotations_answers_however_the_literal_is_written() {
    let (agent, world) =
        (["!job[urgent, risky]. +!job <- go[fast, loud]."], "action go. percept door[open, locked] : true.");
    for formula in [
        "door[_ | T] & .member(locked, T)",
        "door[_ | T] & .member(open, T)",
        "F = door[X] & F & X == open",
        "F = door[X] & F & X == locked",
        "did(a, go[_ | T]) & T == [fast]",
        "did(a, go[_ | T]) & T == [loud]",
        "G = go[X] & did(a, G) & X == loud",
        "G = go[X] & did(a, G) & X == fast",
        "G = job[X] & desires(a, G) & X == urgent",
        "G = job[X] & intends(a, G) & X == risky",
        "desires(a, job[_ | T]) & not .member(urgent, T)",
    ] {
        assert_eq!(verdict(&on(&agent, world, &["verify", "-q", &format!("E<> {formula}")])), "holds", "{formula}");
    }
}

#[test]
fn a_literal_keeps_the_tail_of_its_annotations_when_it_is_given_a_namespace() {
    let agent = "door[a, b]. !g. +!g : N::G = door[a, source(_) | Rest] & N::G <- say(Rest).";
    super::assert_says(&[agent], super::SAY, "[b]");
}

#[test]
fn a_ground_term_unifies_with_its_copy() {
    for making in [
        "T = f[a | X]; X = 1",
        "Y = c; X = [b | Y]; T = g(f[a | X])",
        "T = f[g[a | X]]; X = \"s\"",
        "T = f[a | X]; X = g(1)",
    ] {
        let agent =
            format!("!g. +!g <- !make(A); !make(B); A = B; +held(A); ?held(B); say(same). +!make(T) <- {making}.");
        assert_eq!(on(&[&agent], SAY, &["run"]).stdout, "[world] same\n", "{making}");
    }
}

#[test]
fn a_literal_whose_name_was_a_variable_is_not_merged_with_one_whose_name_was_not() {
    let agent = ["!g. +!g <- Z = Q + 1; !make(L); .wait(1); say(L); Q = 1; +z(Z).
        +!make(L) <- .choose(C, [1, 2]); if (C == 1) { L = N[A, B]; N = foo } else { L = foo[A, B] }; A = b; B = a."];
    let world = "action say(L) <- .term2string(L, Text); .print(Text); +said(Text).";
    for seed in 0..6 {
        let said = on(&agent, world, &["run", "--clock", "virtual", "--seed", &seed.to_string()]).stdout;
        let query = format!("A[] not said(\"{}\")", said.trim_start_matches("[world] ").trim_end());
        assert_eq!(verdict(&on(&agent, world, &["verify", "-q", &query])), "fails", "{query}");
    }
}
