//! A formula means the same in a context, in a guard and in a query.

use super::{SAY, assert_says, on, verdict};

const FACTS: &str = "left(6). right(7). level(unknown). queue([a, b, c]). p(1). p(2). q(1, x).";

#[test]
fn a_formula_that_is_true_in_a_context_is_true_in_a_guard_and_in_a_query() {
    for formula in [
        "T = A + B & left(A) & right(B) & T > 10",
        "queue([H | T]) & .length([H | T]) > 2",
        "not (queue([H | T]) & .length([H | T]) == 1)",
        ".min(.count(q(X, _)), p(X), 0)",
        ".findall(X + 1, p(X), [2, 3]) & p(X)",
    ] {
        assert_says(&[&format!("{FACTS} !g. +!g : {formula} <- say(yes).")], SAY, "yes");
        assert_says(&[&format!("{FACTS} !g. +!g <- preserve ({formula}) {{ say(yes) }}.")], SAY, "yes");
        for query in [format!("A[] {formula}"), format!("A[] believes(a, {formula})")] {
            assert_eq!(verdict(&on(&[FACTS], FACTS, &["verify", "-q", &query])), "holds", "{query}");
        }
    }
}

#[test]
fn arithmetic_that_has_an_error_is_not_compared_as_a_term() {
    for formula in ["level(X) & X + 1 > 5", "left(X) & X div 0 > 5", "left(X) & .length(X) > 5"] {
        for step in [format!("preserve ({formula}) {{ true }}"), format!("F = ({formula}); ?F")] {
            assert_says(&[&format!("{FACTS} !g. +!g <- {step}; say(yes). -!g <- say(no).")], SAY, "no");
        }
        assert_eq!(on(&[FACTS], "", &["verify", "-q", &format!("A[] believes(a, {formula})")]).status, 2);
    }
}

#[test]
fn believes_shares_its_variables_with_the_rest_of_the_formula() {
    for query in ["A[] T = A + B & believes(a, left(A) & right(B)) & T == 13", "A[] believes(Who, not met(Who))"] {
        assert_eq!(verdict(&on(&[&format!("{FACTS} met(b).")], "", &["verify", "-q", query])), "holds", "{query}");
    }
}

#[test]
fn a_query_sees_what_a_context_or_a_guard_sees() {
    for (plans, seen) in [
        ("+!g <- +alarm; say(done). +alarm : alarm & .abolish(alarm).", "believes(a, alarm)"),
        ("+!g <- !h. +!h : .desire(h) & not .intend(h).", "desires(a, h) & not intends(a, h)"),
        (
            "+!g <- preserve (not (wet & .intend(h))) { !h }. -!g. +!h <- +wet; say(no).",
            "believes(a, wet) & intends(a, h)",
        ),
        ("+!g <- preserve (not .desire(h)) { !h }. -!g. +!h <- say(no).", "desires(a, h)"),
    ] {
        assert_eq!(
            verdict(&on(&[&format!("!g. {plans}")], SAY, &["verify", "-q", &format!("E<> {seen}")])),
            "holds",
            "{plans}"
        );
    }
}

#[test]
fn a_goal_that_nothing_defines_is_an_error_within_believes_too() {
    let ask = |goal| on(&["!g. +!g <- .wait(1)."], "", &["verify", "-q", &format!("E<> believes(a, .intend({goal}))")]);
    assert_eq!([verdict(&ask("g")), verdict(&ask("_"))], ["holds"; 2]);
    assert!(ask("h").stderr.contains("no program has the goal `h/0`"));
}

#[test]
fn a_variable_that_only_one_alternative_binds_cannot_be_compared() {
    let verify = |query| on(&["k."], "p(1). q(2).", &["verify", "-q", query]);
    for query in ["A[] (p(X) | true) & X > 5", "A[] Y = X & X > 5"] {
        let outcome = verify(query);
        assert!(outcome.status == 2 && outcome.stderr.contains("`X` is compared"), "{outcome:?}");
    }
    assert_eq!(verdict(&verify("A[] (p(X) | q(X)) & X > 1")), "holds");
}

#[test]
fn a_variable_that_is_spelt_as_an_operator_of_ltl_gets_a_hint() {
    let outcome = on(&["k."], "at(1).", &["verify", "-q", "ltl [] (at(R) & 2 < R)"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("`U` and `R` are operators"), "{outcome:?}");
}

#[test]
fn a_function_that_does_not_exist_is_an_error_wherever_it_stands() {
    let world = r#"v(-3). host(example.org). action pkg.go(_)."#;
    let verify = |formula: &str| on(&["!g. +!g <- pkg.go(1)."], world, &["verify", "-q", &format!("E<> {formula}")]);
    for formula in [
        "math.abz(1) == 3",
        "math.abs(1, 2) = 3",
        ".lenght([]) == 1",
        "v(my.f(1))",
        "believes(a, 1 = math.p)",
        "believes(a, my.nothing == 9)",
    ] {
        let outcome = verify(formula);
        assert!(outcome.status == 2 && outcome.stderr.contains("there is no function"), "{outcome:?}");
    }
    for formula in ["v(X) & math.abs(X) == 3", "host(example.org)", "did(a, X) & X == pkg.go(1)"] {
        assert_eq!(verdict(&verify(formula)), "holds", "{formula}");
    }
}

#[test]
fn a_formula_means_in_believes_what_it_means_as_a_context() {
    let agent = ["z. v(::q). nat(0). nat(N) :- nat(M) & N = M + 1."];
    for formula in ["N::z & N == this_ns", "v(::q)", "::z", "nat(4)"] {
        assert_eq!(
            verdict(&on(&agent, "", &["verify", "-q", &format!("A[] believes(a, {formula})")])),
            "holds",
            "{formula}"
        );
    }
    let counted = on(&["b(1). b(2)."], "", &["verify", "-q", "A[] .count(believes(a, b(_)), 2)"]);
    assert_eq!(verdict(&counted), "holds");
    let worker = r#"{ register_function("twice", 1, "double") } double(X, 2 * X)."#;
    let boss = r#"!hire. +!hire <- .concat("worker", ".asl", File); .create_agent(w, File)."#;
    let folder = crate::support::folder_with(&[("boss.asl", boss), ("worker.asl", worker)]);
    let outcome =
        crate::support::conatus_in(folder.path(), &["verify", "boss.asl", "-q", "A<> believes(w, twice(3) == 6)"]);
    assert_eq!(verdict(&outcome), "holds");
}

#[test]
fn what_would_be_false_in_every_state_by_a_slip_is_an_error() {
    let world = "v(1). at(a). mine :- .my_name(Me) & at(Me). action go(_).";
    for (formula, cause) in [
        ("v(.count(typo))", "`typo/0`"),
        ("did(a, go(.count(typo)))", "`typo/0`"),
        ("N::typo", "typo/0`"),
        ("intends(a, h(.count(v(_))))", "cannot be called in this goal"),
        ("_Done", "is a variable"),
        ("_1", "is a variable"),
        ("mine", "running agent"),
    ] {
        let outcome = on(&["!h(1). +!h(X) <- go(X)."], world, &["verify", "-q", &format!("A[] not {formula}")]);
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{formula} {outcome:?}");
    }
}

#[test]
fn true_with_a_sign_or_arguments_is_a_predicate_like_any_other() {
    let step =
        |text: &str| format!("!g. +!g <- .term2string(T, \"{text}\"); if (T) {{ say(yes) }} else {{ say(no) }}.");
    assert_says(&[&step("~true")], SAY, "no");
    assert_says(&[&format!("~false. {}", step("~false"))], SAY, "yes");
    for query in ["A[] ~true", "A[] believes(a, ~true)", "A[] not true(1)", "A[] not ~false"] {
        assert_eq!(on(&["p."], "", &["verify", "-q", query]).status, 2, "{query}");
    }
}

#[test]
fn believes_stops_at_its_first_answer_unless_a_variable_or_a_count_tells_the_others() {
    let verify =
        |query| verdict(&on(&["n(0). n(X + 1) :- n(X). p(1). p(2)."], "", &["verify", "-q", query])).to_owned();
    assert_eq!(verify("A[] not believes(a, n(X) & X == 5)"), "fails");
    for query in
        ["A[] believes(a, p(X)) & X == 1", "A[] believes(a, p(X)) & X == 2", "A[] .count(believes(a, p(X)), 2)"]
    {
        assert_eq!(verify(query), "holds", "{query}");
    }
}

#[test]
fn a_goal_that_is_a_formula_must_be_one_that_some_program_has() {
    let agent = "!g. +!g <- !h; achieve u(1) & not v. +!h. v. +!f achieves u(X) & not v <- +u(X); -v.";
    let verify = |goal| on(&[agent], "", &["verify", "-q", &format!("E<> intends(a, {goal})")]);
    for goal in ["g | h", "g & h", "not g", "u(1) & v"] {
        assert!(verify(goal).stderr.contains("this matches nothing"), "{goal}");
    }
    for goal in ["u(1) & not v", "u(_) & _"] {
        assert_eq!(verdict(&verify(goal)), "holds", "{goal}");
    }
}

#[test]
fn the_full_name_of_an_internal_action_means_what_the_short_one_does() {
    assert_says(&["k. !g. +!g : jason.stdlib.answer(k, A) <- say(A)."], SAY, "yes");
    let verify = |query| on(&["!g. +!g <- .wait(1)."], "percept p : true.", &["verify", "-q", query]);
    assert!(verify("A[] not did(a, jason.stdlib.wait(_))").stderr.contains("sees no internal action"));
    assert_eq!(verdict(&verify("A[] jason.stdlib.belief(p)")), "holds");
}
