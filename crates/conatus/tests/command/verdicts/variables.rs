//! Free variables, whose ages and names are no part of their terms.

use super::{SAY, assert_says, on, verdict};

#[test]
fn the_name_of_two_unified_variables_tells_which_is_older() {
    let agent = ["heads :- .choose(N, [0, 1]) & N == 0.
        !g. +!g <- if (heads) { .list([X]); .list([Y]) } else { .list([Y]); .list([X]) }; .wait(1);
                   X = Y; .term2string(f(X), Text); say(Text)."];
    let traces = on(&agent, SAY, &["traces"]).stdout;
    for text in [r#""f(X)""#, r#""f(Y)""#] {
        assert_eq!(verdict(&on(&agent, SAY, &["verify", "-q", &format!("E<> said({text})")])), "holds", "{text}");
        assert!(traces.contains(text), "{traces}");
    }
}

#[test]
fn no_binding_changes_a_member_of_a_collection() {
    for (add, read) in [
        (".set.add(C, f(_))", ".member(f(#), C)"),
        (".set.add(C, f(_))", ".set.to_list(C, [f(#)])"),
        (".map.put(C, k, f(_))", ".map.get(C, k, f(#))"),
        (".map.put(C, k, f(_))", ".map.value(C, f(#))"),
        (".map.put(C, f(_), v)", ".map.key(C, K#); K# = f(#)"),
        (".queue.create(C); .queue.add(C, f(_))", ".queue.head(C, f(#))"),
        (".queue.create(C); .queue.add(C, f(_))", ".queue.copy(C, D#); .queue.remove(D#, f(#))"),
        (".namespace_set_prop(n, k, f(_))", ".namespace_get_prop(n, k, f(#))"),
    ] {
        let [first, second] = ["1", "2"].map(|value| read.replace('#', value));
        assert_says(&[&format!("!g. +!g <- {add}; {first}; {second}; say(both).")], SAY, "both");
    }
}

#[test]
fn a_member_with_a_variable_is_found_by_its_copy() {
    let set = "!g. +!g <- .set.add_all(S, [f(X, 1), f(X, 2)]); .member(M, S); .set.remove(S, M); say(.length(S)).";
    assert_says(&[set], SAY, "1");
    assert_says(&["!g. +!g <- .map.put(M, k(_), 7); .map.key(M, K); .map.get(M, K, V); say(V)."], SAY, "7");
}

#[test]
fn a_sub_plan_binds_no_variable_of_another_intention() {
    for start in [".send(a, tell, e)", "!!sub", "(!sub |&| true)"] {
        let agent = format!(
            "!g. +!g : Y = f(_) <- {start}; .wait(1); .eval(IsGround, .ground(Y)); say(IsGround).
            {{ +e <- !sub. +!sub <- Y = f(1). }}"
        );
        assert_says(&[&agent], SAY, "false");
    }
    let signalled = "!g. +e(1). +!g <- .signal({+e(_)}); .wait(1). { +e(2) <- say(both). }";
    assert_says(&[signalled], SAY, "both");
    assert_says(&["!g. +!g : Y = f(_) <- !sub; say(Y). { +!sub <- Y = f(1). }"], SAY, "f(1)");
}

#[test]
fn a_variable_that_stands_as_a_namespace_is_passed_on_like_any_other() {
    let agent = ["home::owner(ann). work::owner(bob)."];
    for (query, expected) in [
        ("A[] believes(a, N::owner(ann)) & N == home", "holds"),
        ("A[] believes(a, N::owner(ann)) & believes(a, N::owner(bob))", "fails"),
        ("A[] believes(a, N::owner(ann) & not not N == home)", "holds"),
    ] {
        assert_eq!(verdict(&on(&agent, "", &["verify", "-q", query])), expected, "{query}");
    }
    let world = "hall::heat(20). oven::heat(90). event read : not shown(_) & In::heat(90) <- ?In::heat(T); +shown(T).";
    assert_eq!(verdict(&on(&agent, world, &["verify", "-q", "ltl [] not shown(20)"])), "holds");
    assert_eq!(verdict(&on(&agent, world, &["verify", "-q", "E<> shown(90)"])), "holds");
    for (test, expected) in
        [("R::smoke", "[oven]"), ("not R::smoke", "[hall]"), (r##".puts("#{R}", "hall")"##, "[hall]")]
    {
        let agent = format!(
            "room(oven). room(hall). oven::smoke. d(R) -< room(R) & {test}. !g. +!g <- .findall(R, d(R), All); say(All)."
        );
        assert_says(&[&agent], SAY, expected);
    }
}

#[test]
fn no_variable_in_did_misses_an_action_in_silence() {
    let ask = |formula| {
        on(&["!g. +!g <- arm::fire[hard]."], "action arm::fire.", &["verify", "-q", &format!("A[] not ({formula})")])
    };
    assert_eq!(verdict(&ask("did(a, _Action)")), "fails");
    assert_eq!(verdict(&ask("did(a, default::X)")), "holds");
    for formula in ["did(a, _1)", "did(a, X[hard])", "did(a, _[hard])", "Y = X & did(a, Y)"] {
        let outcome = ask(formula);
        assert!(outcome.status == 2 && outcome.stderr.contains("namespace"), "{formula} {outcome:?}");
    }
}

#[test]
fn a_variable_of_a_gathered_formula_has_no_value_after_it() {
    for goal in [".findall(X, p(X), L)", ".count(p(X), N)", ".eval(true, p(X))", "believes(a, not not p(X))"] {
        let outcome = on(&["p(1)."], "p(1).", &["verify", "-q", &format!("A[] {goal} & X > 5")]);
        assert!(outcome.status == 2 && outcome.stderr.contains("`X` is compared"), "{goal} {outcome:?}");
    }
}

#[test]
fn a_term_that_is_yet_to_be_put_together_shows_whether_it_is_shared() {
    for (part, value) in [("V[a]", "p[X]"), ("~V", "p[X, a]"), ("n::V", "p[X, a]")] {
        let agent = format!(
            "!g. +!g <- !make(V, A, B); .wait(1); V = {value}; A = B; .eval(R, .ground(X)); say(R).
            +!make(V, A, B) <- A = f({part}); .choose(C, [1, 2]); if (C == 1) {{ B = A }} else {{ B = f({part}) }}."
        );
        for query in ["E<> said(true)", "E<> said(false)"] {
            assert_eq!(verdict(&on(&[&agent], SAY, &["verify", "-q", query])), "holds", "{part} {query}");
        }
    }
}

#[test]
fn the_name_that_survives_a_unification_shows_in_a_world_and_at_a_limit() {
    let long = "Q".repeat(70);
    let world = format!("action name(Term, Text) <- .term2string(Term, Text). {SAY}");
    let by_world = r#"name(A, Text); Text = "f(P)""#;
    for (test, limit) in [(by_world, "text-length=1000"), (".print(A)", "text-length=60")] {
        let agent = format!(
            "!g. +!g <- !make(A, B); .wait(1); A = B; {test}; say(p). -!g <- say(q).
            +!make(A, B) : .choose(1, [1, 2]) <- !p(A); !q(B). +!make(A, B) <- !q(B); !p(A). +!p(f(P)). +!q(f({long}))."
        );
        for query in ["E<> said(p)", "E<> said(q)"] {
            let outcome = on(&[&agent], &world, &["verify", "--limit", limit, "-q", query]);
            assert_eq!(verdict(&outcome), "holds", "{test} {query}");
        }
    }
}

#[test]
fn arithmetic_on_a_variable_that_stands_nowhere_else_is_an_error() {
    let verify = |query| on(&[""], "p(1).", &["verify", "-q", query]);
    let outcome = verify("A[] not (p(_) & Z = Y + 1 & Z < 5)");
    assert!(outcome.status == 2 && outcome.stderr.contains("`Y`"), "{outcome:?}");
    assert_eq!(verdict(&verify("A[] Z = Y + 1 & p(Y) & Z < 5")), "holds");
}
