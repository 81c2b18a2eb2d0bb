//! The facts, rules and events of a world.

use super::{SAY, assert_says, on, verdict};

#[test]
fn a_run_goes_on_while_some_draw_would_let_an_event_happen() {
    let printed = |condition: &str, more: &[&str]| {
        let world = format!("event e : {condition} & not bad <- +bad; .print(bad).");
        on(&["!g. +!g."], &world, &[&["run", "--clock", "virtual", "--event-rate", "1"], more].concat()).stdout
    };
    for seed in ["1", "2", "3", "4"] {
        assert_eq!(printed(".choose(X, [1, 2, 3, 4]) & X == 4", &["--seed", seed]), "[world] bad\n");
    }
    assert_eq!(printed("system.time > 50", &["--until", "200"]), "[world] bad\n");
    assert_eq!(printed("system.time < 0", &[]), "");
}

#[test]
fn a_call_of_a_java_class_is_refused_with_its_line() {
    let outcome = on(&["!g.\n+!g <- pkg.foo(1)."], "", &["verify", "-q", "A[] true"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("a.asl:2 calls an internal action"), "{outcome:?}");
}

#[test]
fn no_effect_can_tell_in_which_order_a_world_came_by_its_facts() {
    for (clause, expected) in [
        ("take(X) <- -q(X)", "1"),
        ("take(X) : .belief(q(X))", "1"),
        ("take(X) : F = q(X) & F", "1"),
        ("take(X) <- -+q(9); ?q(X)", "2"),
        ("take(X) : .findall(N, q(N), X)", "[1,2,3,0]"),
        ("take(X) : d(X)", "1"),
    ] {
        let world = format!(
            "q(0) :- true. d(X) -< q(X) & X > 0. action put(X) <- +q(X). action add(X) <- .assertz(q(X)).
            action {clause}. action say(X) <- +said(X); .print(X)."
        );
        for start in ["put(1); put(2); put(3)", "put(3); put(1); add(2)", "add(2); add(3); add(1)"] {
            let agent = format!("!g. +!g <- {start}; take(X); say(X).");
            assert_eq!(on(&[&agent], &world, &["run"]).stdout, format!("[world] {expected}\n"), "{clause}: {start}");
            assert_eq!(verdict(&on(&[&agent], &world, &["verify", "-q", &format!("A<> said({expected})")])), "holds");
        }
    }
}

#[test]
fn a_world_tries_its_rules_in_order() {
    let world = "l(X) :- X = 2. l(X) :- X = 3. l(X) :- X = 1. l(7). action show : .findall(X, l(X), L) <- .print(L).";
    assert_eq!(on(&["!g. +!g <- show."], world, &["run"]).stdout, "[world] [7,2,3,1]\n");
}

#[test]
fn an_event_that_fails_is_no_way_out_of_a_deadlock() {
    let (agent, world) = (["!g. +!g <- .wait(p)."], "percept p. event spoil <- +p; 1 > 2.");
    assert_eq!(verdict(&on(&agent, world, &["verify", "-q", "A[] not deadlock"])), "fails");
    let outcome = on(&agent, world, &["run", "--clock", "virtual", "--event-rate", "1", "--until", "9"]);
    assert!(outcome.stderr.contains("event spoil") && !outcome.stderr.contains("{event}"), "{outcome:?}");
}

#[test]
fn traces_refuses_a_fact_that_is_drawn() {
    let outcome = on(&["+b(X) : X > 0.5 <- high."], "b(math.random). percept b(X). action high.", &["traces"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("draws a random number"), "{outcome:?}");
}

#[test]
fn a_stretch_that_fails_leaves_the_facts_as_they_were() {
    let many = String::from_iter((3..20).map(|number| format!("s({number}). ")));
    for effects in ["+s(1)[j]", "-+s(1)[j]", "+s(1)[j]; -s(1)", "-s(2)[k]", "-s(5); +s(5)[j]; +s(0)", ".abolish(s(_))"]
    {
        let clauses = format!(
            "s(1)[k]. s(2)[j, k]. {many} action spoil : s(9) <- {effects}; 1 = 2.
            action look(All) : s(5) & .findall([X | A], s(X)[|A], All)."
        );
        let plans = "!g. +!g <- look(Before); !try; look(Before); say(same). +!try <- spoil. -!try.";
        assert_says(&[plans], &format!("{clauses} {SAY}"), "same");
        assert_says(&[&format!("{clauses} {plans}")], SAY, "same");
    }
}

#[test]
fn no_condition_changes_a_world() {
    for clause in ["action go : .asserta(bad).", "action go : .abolish(ok).", "action go. percept p : .asserta(bad)."] {
        let world = format!("ok. {clause} action look(N) : .count(bad | not ok, N). {SAY}");
        let agent = ["!g. +!g <- !try; look(N); say(N). +!try <- go. -!try."];
        assert_says(&agent, &world, "0");
        assert!(on(&agent, &world, &["run"]).stderr.contains("only the effects"), "{clause}");
    }
}

#[test]
fn a_defeasible_rule_of_a_world_knows_who_acts() {
    let world = format!("k. who(X) -< k & .my_name(X). action ask(X) : who(X). {SAY}");
    assert_says(&["!g. +!g <- ask(X); say(X)."], &world, "a");
}

#[test]
fn an_action_fails_though_its_reason_is_too_long() {
    let plans = ["!g. +!g <- unlock(guess). -!g <- say(failed)."];
    for clause in
        [": Code == the_code_of_the_door_of_the_house", "<- .wait(1); Code == the_code_of_the_door_of_the_house"]
    {
        let (world, limit) = (format!("action unlock(Code) {clause}. {SAY}"), "--limit=text-length=40");
        let outcome = on(&plans, &world, &["run", "--clock=virtual", limit]);
        assert_eq!((outcome.status, &*outcome.stdout), (0, "[world] failed\n"), "{outcome:?}");
        assert_eq!(verdict(&on(&plans, &world, &["verify", limit, "-q", "A<> said(failed)"])), "holds");
    }
}

#[test]
fn an_action_whose_term_cannot_be_kept_is_refused() {
    let plans = "!g. +!g <- tie(_); say(tied).";
    for effects in ["X = f(X)", "X = f(X); .wait(1)"] {
        let clause = format!("action tie(X) <- {effects}.");
        for (agent, world) in [(plans.into(), format!("{clause} {SAY}")), (format!("{clause} {plans}"), SAY.into())] {
            let outcome = on(&[&agent], &world, &["verify", "-q", "A[] not did(a, tie(_))"]);
            assert!(outcome.status == 2 && outcome.stderr.contains("cyclic"), "{agent} {world} {outcome:?}");
        }
    }
}

#[test]
fn a_world_can_match_regular_expressions() {
    let world =
        format!(r#"action tidy(Text, Tidy) : .replace(Text, "[0-9]+", "", Bare) & .term2string(Tidy, Bare). {SAY}"#);
    assert_says(&[r#"!g. +!g <- tidy("r2d2", Name); say(Name)."#], &world, "rd");
}

#[test]
fn a_world_that_fails_to_start_is_not_searched() {
    for command in [&["verify", "-q", "A[] not bad"][..], &["traces"]] {
        let outcome = on(&["+p <- spoil."], "b(1 div 0). p. percept p. action spoil <- +bad.", command);
        assert!(outcome.status == 2 && outcome.stderr.contains("w.world:1"), "{outcome:?}");
    }
}

#[test]
fn a_function_of_the_world_does_not_stand_in_for_that_of_an_agent() {
    let program = |factor| format!(r#"{{ register_function("scale", 1, "s") }} s(X, {factor} * X)."#);
    let ask = |query| on(&[&program(2)], &program(3), &["verify", "-q", query]);
    assert_eq!(verdict(&ask("A[] scale(1) == 3")), "holds");
    assert_eq!(verdict(&ask("A[] believes(a, scale(1) == 2)")), "holds");
}

#[test]
fn terms_that_print_alike_stay_apart() {
    let world = r#"event two : not said(_) <- +said(["a", "b"]). event one : not said(_) <- +said(["a\",\"b"]).
        percept said(_)."#;
    let agent = ["+said(List) <- !echo(List). +!echo(_)."];
    for place in ["said(#)", "believes(a, said(#))", "intends(a, echo(#))"] {
        for list in ["[_]", "[_, _]"] {
            let query = format!("E<> {}", place.replace('#', list));
            assert_eq!(verdict(&on(&agent, world, &["verify", "-q", &query])), "holds", "{query}");
        }
    }
}

#[test]
fn a_waiting_action_keeps_the_arguments_that_it_was_called_with() {
    let world = "action ship(Order) when open <- .set.to_list(Order, All); +shipped(All). action open <- +open.";
    let agent = ["pick(S) :- .choose(Item, [tea, poison]) & .set.add(S, Item).
        !g. +!g : pick(S) <- ship(S) |&| (.wait(1); .set.clear(S); .wait(1); open)."];
    let traces = on(&agent, world, &["traces"]).stdout;
    for item in ["tea", "poison"] {
        assert_eq!(verdict(&on(&agent, world, &["verify", "-q", &format!("E<> shipped([{item}])")])), "holds");
        assert!(traces.contains(item), "{traces}");
    }
}

#[test]
fn an_action_under_way_keeps_the_number_of_an_identifier() {
    let agents = [
        "!g. +!g <- .choose(N, [0, 1]); if (N == 1) { .send(b, tell, first) }; .send(b, tell, last).",
        "+!kqml_received(_, _, last, Id) <- file(Id). +!kqml_received(_, _, _, _).",
    ];
    let world = "action file(Id) <- .wait(2); .term2string(Id, Text); +filed(Text).";
    for id in ["mid1", "mid2"] {
        assert_eq!(verdict(&on(&agents, world, &["verify", "-q", &format!("E<> filed(\"{id}\")")])), "holds", "{id}");
    }
}

#[test]
fn an_action_under_way_keeps_the_order_of_its_variables() {
    let world = format!(
        "pair(L) :- A = f(_) & B = f(_) & .choose(N, [0, 1]) & (N == 0 & L = [A, B] | N == 1 & L = [B, A]).
        action sort(R) : pair(L) <- .wait(1); .sort(L, Sorted); .eval(R, L == Sorted). {SAY}"
    );
    let agent = ["!g. +!g <- sort(R); say(R)."];
    let traces = on(&agent, &world, &["traces"]).stdout;
    for result in ["true", "false"] {
        assert_eq!(verdict(&on(&agent, &world, &["verify", "-q", &format!("E<> said({result})")])), "holds");
        assert!(traces.contains(&format!("say({result})")), "{traces}");
    }
}

#[test]
fn a_collection_in_a_fact_is_refused_wherever_it_comes_from() {
    let function = r#"{ register_function("my.set", 0, "fresh") } fresh(S) :- .set.create(S). action visit."#;
    for (world, place) in [
        (format!("{function} visitors(my.set)."), "`visitors({})`"),
        (format!("{function} visitors[my.set]."), "`visitors[{}]`"),
        ("action visit <- .set.create(S); .wait(1);\n+visitors(S).".to_owned(), "w.world:2"),
    ] {
        let outcome = on(&["!g. +!g <- visit."], &world, &["verify", "-q", "A[] true"]);
        assert!(outcome.status == 2 && outcome.stderr.contains(place), "{outcome:?}");
    }
}

#[test]
fn a_start_that_fails_names_the_belief_and_the_cause() {
    let function = r#"{ register_function("my.f", 0, "f") } f(1) :- false."#;
    for (belief, cause) in [("b(1 div 0)", "division by zero"), ("b(my.f)", "no answer")] {
        let source = format!("{function} first. {belief}. last.");
        assert!(on(&[&source], "", &["run"]).stderr.contains(&format!("a.asl:1: {belief}")), "{belief}");
        let refusal = on(&["k."], &source, &["verify", "-q", "A[] true"]).stderr;
        assert!(refusal.contains(&format!("{cause}, in `{belief}`")), "{refusal}");
    }
}

#[test]
fn an_action_binds_its_free_arguments_or_fails() {
    let world = format!("action t(S, N) <- .set.add(S, 1); N = 5. action cyclic(X) <- X = f(X). {SAY}");
    assert_says(&["!g. +!g <- .set.create(S); t(S, N); say(N)."], &world, "5");
    let outcome = on(&["!g. +!g <- cyclic(_); say(bound). -!g <- say(failed)."], &world, &["run"]);
    assert_eq!(outcome.stdout, "[world] failed\n");
}

#[test]
fn an_action_is_shown_as_it_was_called_whatever_its_effects_do_to_their_copy() {
    let agent = ["!g. +!g <- .set.add(S, bomb); load(box(S, N)); say(N)."];
    for rest in ["", "; .wait(1)"] {
        let world = format!("action load(box(S, N)) <- .set.remove(S, bomb); .length(S, N){rest}. {SAY}");
        assert_says(&agent, &world, "0");
        let query = "A<> did(a, load(box(S, 0))) & .member(bomb, S)";
        assert_eq!(verdict(&on(&agent, &world, &["verify", "-q", query])), "holds");
        assert_eq!(on(&agent, &world, &["traces"]).stdout, "ok: load(box({bomb},0)) say(0)\n");
    }
}

#[test]
fn traces_ask_a_condition_that_draws_again_after_an_event_that_leaves_the_facts_as_they_were() {
    let world = "n(1). action get when .choose(X, [1, 2]) & X == 1. action late. event e <- -+n(1).";
    let listed = on(&["!g. !h. +!g <- get. +!h <- .wait(1); late."], world, &["traces", "--bound", "3"]).stdout;
    assert!(listed.lines().any(|line| line == "ok: late e get"), "{listed}");
}

#[test]
fn a_condition_that_draws_is_asked_again_just_where_a_run_asks_it() {
    let world = "action get when .choose(X, [1, 2]) & X == 1. action touch <- +t; -t. action say(X) <- .print(X).";
    let timer = "!h. +!h <- .wait(p, 6, E); say(E).";
    let cases = [
        ("!g. +!g <- get; +p.", vec![0, 6]),
        ("!g. !i. +!i <- .wait(3). +!g <- .wait(1); get; +p.", vec![1, 6]),
        ("!g. !i. +!i <- .wait(2); touch; .wait(2). +!g <- get; +p.", vec![0, 2, 6]),
        ("!g. !i. +!i <- .wait(4). +!g <- (.wait(1); get) ||| .wait(2); .wait(1); get; +p.", vec![2, 3, 6]),
    ];
    for (agent, expected) in cases {
        let agent = format!("{timer} {agent}");
        let run = |seed: u32| on(&[&agent], world, &["run", "--clock", "virtual", "--seed", &seed.to_string()]).stdout;
        let mut ran = Vec::from_iter((0..40).map(|seed| run(seed)[8..9].parse::<u32>().unwrap()));
        ran.sort_unstable();
        ran.dedup();
        let is_possible = |ticks: &u32| {
            verdict(&on(&[&agent], world, &["verify", "-q", &format!("E<> did(a, say({ticks}))")])) == "holds"
        };
        assert_eq!((&ran, &Vec::from_iter((0..=6).filter(is_possible))), (&expected, &expected), "{agent}");
    }
}

#[test]
fn a_percept_that_draws_is_asked_only_in_the_turns_that_a_run_gives() {
    let world = "percept p : .choose(X, [1, 2]) & X == 1. action say(X).";
    let agent = ["!h. !i. +!h <- .wait(p, 6, E); say(E). +!i <- .wait(2)."];
    for (ticks, expected) in [(0, "holds"), (1, "fails"), (2, "holds"), (3, "fails"), (6, "holds")] {
        let query = format!("E<> did(a, say({ticks}))");
        assert_eq!(verdict(&on(&agent, world, &["verify", "-q", &query])), expected, "{query}");
    }
}

#[test]
fn only_an_event_whose_effects_stand_has_a_condition_draw_again() {
    let agent = ["!g. !h. +!g <- get; +p. +!h <- .wait(p, 6, E); say(E)."];
    for (effects, expected) in [("+t; -t", "fails"), ("+t; false", "holds")] {
        let world =
            format!("action get when .choose(X, [1, 2]) & X == 1. action say(X) <- .print(X). event e <- {effects}.");
        let run = |seed: u32| {
            let seed = seed.to_string();
            on(&agent, &world, &["run", "--clock", "virtual", "--event-rate", "0.5", "--until", "9", "--seed", &seed])
        };
        assert_eq!((0..60).any(|seed| run(seed).stdout == "[world] 2\n"), expected == "fails");
        assert_eq!(verdict(&on(&agent, &world, &["verify", "-q", "A[] not did(a, say(2))"])), expected);
    }
}

#[test]
fn a_limit_within_a_rule_is_blamed_on_the_effect_that_has_called_it() {
    let world = "deep(N) :- deep(N + 1) & true. action k <- .wait(1); +p; .count(deep(1), _).";
    for limit in ["work=500", "rule-depth=50"] {
        let outcome = on(&["!g. +!g <- k."], world, &["run", "--clock", "virtual", "--limit", limit]);
        assert!(outcome.stderr.contains("in the effect `.count(deep(1), _)`"), "{outcome:?}");
    }
}

#[test]
fn a_trace_tells_how_each_duration_ends() {
    let world =
        "action fall <- .wait(2); false. action walk <- .wait(3). action ride <- .wait(4). action end <- +done.";
    let agent = ["!g. +!g <- walk ||| .wait(1); ride; fall. -!g <- end."];
    let table = on(&agent, world, &["verify", "-q", "E<> done"]).stdout;
    assert!(table.contains("ride ends") && table.contains("fall fails"), "{table}");
    let answer: serde_json::Value =
        serde_json::from_str(&on(&agent, world, &["verify", "-q", "E<> done", "--json"]).stdout).unwrap();
    let failed = answer["trace"].as_array().unwrap().iter().filter(|step| step["failed"] == true);
    assert_eq!(Vec::from_iter(failed.map(|step| &step["action"])), ["fall"]);
}

#[test]
fn the_effects_of_an_action_come_with_its_did_whatever_else_the_query_reads() {
    for body in ["open", "preserve (not .intend(other)) { open }"] {
        let agent = format!("k. !g. +!g <- {body}.");
        let query = "ltl (not opened U did(a, open)) & [] believes(a, k)";
        assert_eq!(verdict(&on(&[&agent], "action open <- +opened.", &["verify", "-q", query])), "holds", "{body}");
    }
}
