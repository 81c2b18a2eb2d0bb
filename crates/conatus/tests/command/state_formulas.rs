//! What the literals of a query mean, and which are refused as they would be false in every state.

use crate::verdicts::{on, verdict};

#[test]
fn any_turn_ends_did() {
    let (agents, world) = (["!g. +!g <- one; two.", "!g. +!g <- +moved."], "action one <- +mid. action two <- -mid.");
    assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "A[] (mid -> did(a, one))"])), "fails");
    assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "E<> mid & not did(a, one)"])), "holds");
}

#[test]
fn did_sees_annotations() {
    for (agent, world) in [("", "action pay(_)."), ("action pay(_).", "")] {
        let agent = format!("{agent} !g. +!g <- pay(1)[urgent].");
        let answer = |query| verdict(&on(&[&agent], world, &["verify", "-q", query])).to_owned();
        assert_eq!([answer("E<> did(a, pay(1)[urgent])"), answer("E<> did(a, pay(1)[late])")], ["holds", "fails"]);
    }
}

#[test]
fn a_query_is_refused_whose_rule_could_never_hold() {
    let world = "action on <- +on. percept lit : on. seen :- lit. danger :- on & seen. fine :- on.";
    let answer = |query| on(&["!g. +!g <- on."], world, &["verify", "-q", query]);
    for (query, cause) in [
        ("A[] not seen", "needs `lit/0`"),
        ("A[] not danger", "needs `seen/0`"),
        ("E<> did(a, .print(_))", "no internal action"),
    ] {
        let outcome = answer(query);
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{outcome:?}");
    }
    assert_eq!(verdict(&answer("E<> fine")), "holds");
}

#[test]
fn the_order_of_conjuncts_changes_no_verdict() {
    let (agent, world) = ("!g. +!g <- on; !h; off. +!h <- .print(h).", "action on <- +on. action off <- -on.");
    for query in ["E<> on & not did(a, on) & intends(a, h)", "E<> intends(a, h) & on & not did(a, on)"] {
        assert_eq!(verdict(&on(&[agent], world, &["verify", "-q", query])), "holds", "{query}");
    }
}

#[test]
fn did_lasts_an_instant_whatever_else_a_query_reads() {
    let world = "action on <- +on. action off <- -on.";
    for body in ["on; +y; -y; off", "on; off; +y"] {
        let answer =
            |query| verdict(&on(&[&format!("!g. +!g <- {body}.")], world, &["verify", "-q", query])).to_owned();
        assert_eq!(answer("E<> on & not did(a, on)"), "holds");
        assert_eq!(answer("A[] (on -> did(a, on))"), "fails");
        assert_eq!(answer("A[] (did(a, on) -> on & not believes(a, y))"), "holds");
        assert_eq!(answer("ltl not on U did(a, on)"), "holds");
    }
}

#[test]
fn a_query_is_refused_that_comes_to_more_than_facts_by_a_variable_or_a_rule() {
    let world =
        "action on <- +on. percept lit : on. dark :- not lit. calm :- on | did(a, on). banned(lit). banned(on).";
    let answer = |query| on(&["!g. +!g <- on; .wait(never)."], world, &["verify", "-q", query]);
    for (query, hidden) in [
        ("A[] not (X = deadlock & X)", "`deadlock/0`"),
        ("A[] not (X = (on & lit) & X)", "`lit/0`"),
        ("A[] dark", "`lit/0`"),
        ("E<> calm", "`did/2`"),
    ] {
        let outcome = answer(query);
        assert!(outcome.status == 2 && outcome.stderr.contains(hidden), "{outcome:?}");
    }
    for query in ["E<> banned(X) & X & X == lit", "E<> banned(X) & X & X == on"] {
        assert_eq!(verdict(&answer(query)), "holds", "{query}");
    }
    let folder = crate::support::folder_with(&[("a.asl", "!g. +!g <- .wait(never).")]);
    let alone = crate::support::conatus_in(folder.path(), &["verify", "a.asl", "-q", "A[] not (X = deadlock & X)"]);
    assert_eq!(alone.status, 2, "{alone:?}");
}

#[test]
fn a_built_in_hides_no_fact_of_the_world() {
    for world in ["action fill <- +overflow.", "action fill <- +full. percept overflow : full."] {
        let answer = |query| on(&["!g. +!g <- fill."], world, &["verify", "-q", query]);
        let outcome = answer("A[] not overflow");
        assert!(outcome.status == 2 && outcome.stderr.contains("`default::overflow`"), "{outcome:?}");
        assert_eq!(verdict(&answer("A[] not default::overflow")), "fails");
    }
}

#[test]
fn a_world_argues_beside_agents_that_do_not() {
    let world = "bird(t). chicken(t). flies(X) -< bird(X). ~flies(X) -< bird(X) & chicken(X).
        action look : .answer(flies(t), A) <- .print(A).";
    assert_eq!(on(&["!g. +!g <- look."], world, &["run"]).stdout, "[world] no\n");
    assert_eq!(verdict(&on(&["!g. +!g <- look."], world, &["verify", "-q", "A[] ~flies(t) & not flies(t)"])), "holds");
}

#[test]
fn a_function_within_believes_counts_the_beliefs_of_the_agent() {
    let agent =
        r#"{ register_function("my.next", 1, "next") } next(X, X + 1). item(1). !g. +!g <- +item(2); +item(3)."#;
    let answer = |query| on(&[agent], "item(a).", &["verify", "-q", query]);
    for (query, expected) in [
        ("A[] believes(a, .count(item(_)) < 3)", "fails"),
        ("A[] believes(a, .count(item(_)) + 1 < 5)", "holds"),
        ("E<> believes(a, N = .count(item(_))) & believes(a, M = .count(item(1))) & N + M == 4", "holds"),
        ("A[] .count(item(_)) == 1", "holds"),
    ] {
        assert_eq!(verdict(&answer(query)), expected, "{query}");
    }
    assert_eq!(verdict(&answer("A[] believes(a, my.next(1) == 2)")), "holds");
    let outcome = answer("A[] my.next(1) > 0");
    assert!(outcome.status == 2 && outcome.stderr.contains("is a function of an agent"), "{outcome:?}");
}

#[test]
fn did_is_the_start_of_an_action_whoever_has_its_clause() {
    let clause = "action fire <- +lit; .wait(5); -lit.";
    for (own, world, lit) in [(clause, "", "believes(a, lit)"), ("", clause, "lit")] {
        for body in ["fire", "fire ||| .wait(1)"] {
            let query = format!("ltl <> did(a, fire) & [] (did(a, fire) -> {lit})");
            assert_eq!(
                verdict(&on(&[&format!("{own} !g. +!g <- {body}.")], world, &["verify", "-q", &query])),
                "holds"
            );
        }
    }
}

#[test]
fn overflow_includes_the_notice_that_finds_no_slot() {
    let busy = "!g. @x[atomic] +!g <- ++e; .wait(2). +e. +jag_shutting_down(_).";
    for agents in [
        ["!g. +!g <- .wait(1); .kill_agent(b, 5).", busy],
        ["!g. +!g <- .stopMAS(5).", "!g. +!g. +jag_shutting_down(_)."],
    ] {
        let run = on(&agents, "", &["run", "--clock", "virtual", "--limit", "events=1"]);
        assert!(run.stderr.contains("b overflowed"), "{run:?}");
        assert_eq!(verdict(&on(&agents, "", &["verify", "--limit", "events=1", "-q", "A[] not overflow"])), "fails");
    }
}

#[test]
fn fairness_counts_the_turn_in_the_course_of_which_a_query_is_met() {
    let agents = ["!g. +!g <- +q; .wait(1).", "!g. +!g <- nop; !g."];
    for (fairness, expected) in [("weak", "holds"), ("strong", "holds"), ("none", "fails")] {
        let outcome = on(&agents, "action nop.", &["verify", "--fairness", fairness, "-q", "A<> believes(a, q)"]);
        assert_eq!(verdict(&outcome), expected, "{fairness}");
    }
}

#[test]
fn an_argument_that_could_match_nothing_is_refused() {
    let answer = |agent: &str, query: &str| on(&[agent], "action set(X) <- +v(X).", &["verify", "-q", query]);
    for formula in [
        "did(a, set(1) | set(2))",
        "did(a, \"set\")",
        "intends(a, g | g)",
        "intends(a, {+!g})",
        "v(X) & X > math.foo(1)",
    ] {
        let outcome = answer("!g. +!g <- set(1).", &format!("E<> {formula}"));
        assert_eq!(outcome.status, 2, "{outcome:?}");
    }
    let agent = "!g. +!g <- achieve p & q. +!both achieves p & q <- set(1); +p; +q.";
    assert_eq!(verdict(&answer(agent, "E<> intends(a, p & q)")), "holds");
}

#[test]
fn overflow_includes_the_first_percepts_and_the_conditions_of_events() {
    let (world, mut verdicts) = ("percept big(L) : .findall(X, .range(X, 1, 150), L).", Vec::new());
    let agent = "x. !g. +!g <- .findall(X, .range(X, 1, 40), L); +y(L).";
    for words in (200..1200).step_by(48) {
        let limit = format!("memory={words}");
        let run = on(&[agent], world, &["run", "--clock", "virtual", "--limit", &limit]);
        let found = verdict(&on(&[agent], world, &["verify", "--limit", &limit, "-q", "A[] not overflow"])).to_owned();
        assert_eq!(found == "holds", run.status == 0, "{limit}: {run:?}");
        verdicts.push(found);
    }
    assert_ne!(verdicts.first(), verdicts.last());
    assert_eq!(verdict(&on(&["x."], "event e : r. r :- r & x. x.", &["verify", "-q", "A[] not overflow"])), "fails");
}

#[test]
fn did_anything_includes_an_action_in_a_namespace() {
    assert_eq!(
        verdict(&on(&["!g. +!g <- n::go(1)."], "action n::go(_).", &["verify", "-q", "A[] not did(_, _)"])),
        "fails"
    );
}

#[test]
fn an_answer_is_refused_where_there_is_no_theory() {
    let answer = |query| on(&["q. r -< q."], "p.", &["verify", "-q", query]);
    assert_eq!(verdict(&answer("A[] believes(a, .answer(r, yes))")), "holds");
    assert_eq!(answer("A[] not .answer(p, yes)").status, 2);
}

#[test]
fn a_draw_that_may_start_an_action_is_a_deadlock_only_where_it_fails() {
    let world = "action open <- +open. action need when open & .choose(X, [1, 2]) & X == 1 <- +went.";
    for agents in [&["!g. +!g <- open; need."][..], &["!g. +!g <- need.", "!g. +!g <- .wait(1); open."]] {
        for (query, expected) in [
            ("A<> deadlock", "fails"),
            ("A[] not deadlock", "fails"),
            ("ltl [] (deadlock -> [] deadlock)", "holds"),
            ("A<> went | deadlock", "holds"),
        ] {
            assert_eq!(verdict(&on(agents, world, &["verify", "-q", query])), expected, "{query}");
        }
    }
}

#[test]
fn the_goals_of_a_world_cannot_be_asked() {
    let outcome = on(&["!g. +!g <- .wait(1)."], "", &["verify", "-q", "A[] not .intend(g)"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("`intends`"), "{outcome:?}");
}

#[test]
fn a_variable_without_a_value_makes_no_query_hold() {
    let answer = |query| on(&["!g. +!g <- go; ns::fire."], "at(1).", &["verify", "--stub-actions", "-q", query]);
    for (query, cause) in [
        ("A[] not at(X) | X > 5", "`X` is compared"),
        ("A[] not (X < 2 & at(X))", "`X` is compared"),
        ("A[] not believes(a, X == 1)", "`X` is compared"),
        ("A[] .count(at(X)) > X", "`X` is compared"),
        ("A[] Open", "`Open` is a variable"),
        ("A[] not (did(a, X) & X \\== go)", "`Space::X`"),
        ("A[] not did(a, other::fire)", "`other::fire/0`"),
    ] {
        let outcome = answer(query);
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{query} {outcome:?}");
    }
    for query in [
        "A[] at(X) & X < 2 & .count(at(Y) & Y >= X) > 0",
        "A[] F & F = at(_)",
        "E<> did(a, N::X) & N == ns & X == fire",
    ] {
        assert_eq!(verdict(&answer(query)), "holds", "{query}");
    }
}

#[test]
fn a_formula_that_does_not_compile_is_an_error() {
    for query in ["A[] not (level(L) & L > max + 1)", "A[] not level(living-room)", "A[] not believes(a, x(-max))"] {
        let outcome = on(&["!g. +!g <- +x(1); fill."], "action fill <- +level(9).", &["verify", "-q", query]);
        assert!(outcome.status == 2 && outcome.stderr.contains("is not a number"), "{query} {outcome:?}");
    }
}

#[test]
fn an_error_in_a_formula_is_no_proof() {
    let agent = r#"!g. +!g <- +x(1); N = arm; N::fire; .create_agent(k(1))."#;
    for (query, cause) in [
        ("A[] not (level(L) & .memebr(L, [9]))", "`.memebr/2` is not in the library"),
        ("A[] not believes(a, x(L) & .member(L))", "`.member/1`"),
        ("A[] not .wait(1)", "only be a step"),
        ("A[] not (level(L) & .nth(L, L, _))", "cannot judge the query"),
        ("A[] not believes(a, x(L) & .nth(L, L, _))", "cannot judge the query"),
        ("A[] not did(a, X)", "`Space::X`"),
        ("A[] not believes(k(1), x(_))", "named by an atom"),
    ] {
        let outcome = on(&[agent], "level(9).", &["verify", "--stub-actions", "-q", query]);
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{query} {outcome:?}");
    }
}

#[test]
fn did_sees_what_an_action_binds_before_its_duration() {
    let clause = "item(bomb). action pick(X, Y) : item(X) <- .wait(1); Y = late.";
    for (own, world) in [("", clause), (clause, "")] {
        let answer = |query| on(&[&format!("{own} !g. +!g <- pick(_, _).")], world, &["verify", "-q", query]);
        assert_eq!(verdict(&answer("E<> did(a, pick(X, Y)) & X == bomb & not .ground(Y)")), "holds");
        assert_eq!(verdict(&answer("E<> did(a, pick(rose, _))")), "fails");
    }
}

#[test]
fn a_percept_has_the_annotations_of_all_its_variants_for_one_agent() {
    let world = "percept door[front] : true. percept door[wide] : .my_name(a). percept door[low] : .my_name(b).";
    let answer = |query| on(&["", ""], world, &["verify", "-q", query]);
    assert_eq!(
        [verdict(&answer("A[] door[front, wide]")), verdict(&answer("E<> door[wide, low]"))],
        ["holds", "fails"]
    );
}

#[test]
fn a_query_has_no_current_intention() {
    for call in [".current_intention(_)", ".intention(_, _, _, current)"] {
        let outcome = on(&[&format!("r :- {call}. !g. +!g <- ?r.")], "", &["verify", "-q", "A[] not believes(a, r)"]);
        assert!(outcome.status == 2 && outcome.stderr.contains("only a running agent"), "{outcome:?}");
    }
}

#[test]
fn a_percept_is_not_missed_through_a_namespace_or_belief() {
    let answer =
        |query| on(&[""], "z. percept g::z : true. percept q(1) : true. r :- .belief(q(1)).", &["verify", "-q", query]);
    assert_eq!(verdict(&answer("A[] N = g & N::z & M = default & M::z")), "holds");
    assert_eq!(answer("A[] not r").status, 2);
}
