//! Fuel, memory, mail and the other limits.

use super::{SAY, assert_says, on, verdict};
use crate::support::{conatus_in, folder_with};

#[test]
fn the_checker_has_the_mail_limit_of_a_run() {
    let sender = "!g. +!g <- .send([b, b, b], tell, p). -!g <- .print(refused); +refused.";
    let folder = folder_with(&[("a.asl", sender), ("b.asl", "")]);
    for (most, is_refused) in [("2", true), ("9", false)] {
        let with = |arguments: &[&str]| {
            conatus_in(folder.path(), &[arguments, &["a.asl", "b.asl", "--max-mail", most]].concat())
        };
        assert_eq!(with(&["run"]).stdout.contains("refused"), is_refused);
        assert_eq!(verdict(&with(&["verify", "-q", "E<> believes(a, refused)"])) == "holds", is_refused);
    }
}

#[test]
fn an_idle_agent_needs_no_fuel() {
    let with_least_fuel = |agents: &[&str], query| on(agents, "", &["verify", "--fuel", "1", "-q", query]);
    assert_eq!(verdict(&with_least_fuel(&["!g. +!g <- .wait(never)."], "A[] not deadlock")), "fails");
    let agents = ["", "!g. +!g <- .send(a, askOne, p, A, 3); .print(A); +got(A)."];
    assert_eq!(on(&agents, "", &["run", "--fuel", "1", "--clock", "virtual"]).stdout, "[b] false\n");
    assert_eq!(verdict(&with_least_fuel(&agents, "E<> believes(b, got(false))")), "holds");
}

#[test]
fn a_limit_of_the_world_is_an_overflow() {
    let world = "action n. action on <- +on. percept lit(X) : on & .range(X, 1, 100).";
    let outcome = on(&["!g. +!g <- on; n."], world, &["verify", "--limit", "work=50", "-q", "A[] not overflow"]);
    assert_eq!(verdict(&outcome), "fails");
}

#[test]
fn bounds_include_the_turn_in_which_an_agent_ends_itself() {
    let outcome = on(&["!g. +!g <- !h; .kill_agent(a). +!h <- !k; true. +!k <- true."], "", &["verify", "--bounds"]);
    assert!(outcome.stdout.contains("intentions 1, goal-depth 3"), "{outcome:?}");
}

#[test]
fn an_idle_agent_that_is_over_its_memory_limit_is_left_alone() {
    let agents = ["!g. +!g <- .wait(10); ok.", "!g. +!g <- .wait(2); on; .wait(2); off."];
    let world = "action ok <- +ok; .print(ok). action on <- +on. action off <- -on.
        percept p(I) : on & .my_name(a) & .range(I, 1, 100).";
    assert_eq!(on(&agents, world, &["run", "--limit", "memory=1000", "--clock", "virtual"]).stdout, "[world] ok\n");
    assert_eq!(verdict(&on(&agents, world, &["verify", "--limit", "memory=1000", "-q", "A[] not ok"])), "fails");
}

#[test]
fn mail_must_find_room_beside_the_initial_beliefs() {
    let sender = "!g. +!g <- .findall(I, .range(I, 1, 30), L); .send(b, tell, big(L)); say(sent). -!g <- say(refused).";
    let receiver = String::from_iter((0..40).map(|number| format!("fact({number}, f({number})). ")));
    let (agents, world) = ([sender, &receiver], "action say(X) <- +said(X); .print(X).");
    let mut said = std::collections::BTreeSet::new();
    for limit in ["memory=600", "memory=1000", "memory=4000"] {
        let word = on(&agents, world, &["run", "--clock", "virtual", "--limit", limit]).stdout.replace("[world] ", "");
        let query = format!("E<> said({word})");
        assert_eq!(
            verdict(&on(&agents, world, &["verify", "--limit", limit, "-q", &query])),
            "holds",
            "{limit} {word}"
        );
        said.insert(word);
    }
    assert_eq!(said.len(), 2);
}

#[test]
fn no_query_sees_half_of_an_agents_own_action() {
    let agent = ["x. action own <- +y; -x. !g. +!g <- own."];
    for fuel in ["1", "2", "3", "4", "1000"] {
        let answer = |query| on(&agent, "", &["verify", "--fuel", fuel, "-q", query]);
        assert_eq!(verdict(&answer("E<> believes(a, x & y)")), "fails", "{fuel}");
        assert_eq!(verdict(&answer("A<> believes(a, y & not x)")), "holds", "{fuel}");
    }
}

#[test]
fn a_limit_in_a_waiting_formula_fails_the_plan() {
    for plan in [
        "+!g <- .wait(go & deep(1)).",
        "+!g <: go & deep(1) <- .wait(9).",
        "+!g <- preserve (not (go & deep(1))) { .wait(9) }.",
    ] {
        let agent = format!("deep(N) :- deep(N + 1) & true. !g. !h. +!h <- .wait(1); +go. {plan}");
        let handled = format!("{agent} -!g[error(E)] <- .print(E).");
        let with = |agent: &str, command: &[&str]| on(&[agent], "", &[command, &["--limit", "rule-depth=50"]].concat());
        assert_eq!(with(&agent, &["run", "--clock", "virtual"]).status, 3, "{plan}");
        assert_eq!(with(&handled, &["run", "--clock", "virtual"]).stdout, "[a] limit_reached\n", "{plan}");
        assert_eq!(verdict(&with(&agent, &["verify", "-q", "A[] not overflow"])), "fails", "{plan}");
        assert_eq!(verdict(&with(&handled, &["verify", "-q", "A[] not overflow"])), "holds", "{plan}");
    }
}

#[test]
fn the_level_of_a_log_is_a_part_of_a_state() {
    for (level, expected) in [(1, "hidden"), (2, "failed")] {
        let agent = format!(
            "!g. +!g <- .verbose({level}); nop; !log(R); say(R). +!log(hidden) <- X = f(X); .log(fine, X). -!log(failed)."
        );
        assert_says(&[&agent], &format!("action nop. {SAY}"), expected);
    }
}

#[test]
fn traces_has_the_status_of_a_run_that_overflows() {
    for command in ["run", "traces"] {
        let outcome = on(&["!g. !h. !i. +!g. +!h. +!i."], "", &[command, "--limit", "events=1"]);
        assert!(outcome.status == 3 && outcome.stderr.contains("events limit"), "{outcome:?}");
    }
}

#[test]
fn a_line_near_its_limit_tells_how_long_an_identifier_is() {
    let agent = format!(
        r#"!g. +!g <- for (.range(_, 1, 12)) {{ .send(a, tell, x) }}; .send(a, tell, last).
        +!kqml_received(_, tell, x, _). +!kqml_received(_, tell, last, Id) <- .print("{}", Id); say(fits).
        -!kqml_received(_, _, _, _) <- say(long)."#,
        "x".repeat(196)
    );
    let with = |command: &[&str]| on(&[&agent], SAY, &[command, &["--limit", "text-length=200"]].concat());
    assert_eq!(with(&["run"]).stdout, "[world] long\n");
    assert_eq!(verdict(&with(&["verify", "-q", "A<> said(long)"])), "holds");
}

#[test]
fn a_term_that_is_too_deep_tells_whether_another_shares_its_words() {
    let agent = "!g. +!g <- !pair(X, Y); nop; X == Y; say(equal). -!g <- say(limit).
        +!pair(X, Y) <- .choose(C, [1, 2]); !deep(12, X); if (C == 1) { Y = X } else { !deep(12, Y) }.
        +!deep(0, a). +!deep(N, f(X)) <- !deep(N - 1, X).";
    let world = format!("action nop. {SAY}");
    let with = |command: &[&str]| on(&[agent], &world, &[command, &["--limit", "term-depth=8"]].concat());
    let said =
        std::collections::BTreeSet::from_iter((0..8).map(|seed| with(&["run", "--seed", &seed.to_string()]).stdout));
    assert_eq!(said.len(), 2, "{said:?}");
    for word in ["equal", "limit"] {
        assert_eq!(verdict(&with(&["verify", "-q", &format!("A[] not said({word})")])), "fails", "{word}");
    }
}

#[test]
fn no_query_sees_a_binding_that_is_only_tried() {
    for plan in
        ["+!go(W) : W = cliff & slow. +!go(home).", "+!go(W) <- if (W = cliff & slow) { true } else { W = home }."]
    {
        let agent = format!("slow :- .range(I, 1, 20000) & I < 0. !go(_). {plan}");
        let outcome = on(&[&agent], "", &["verify", "-q", "E<> desires(a, go(W)) & W == cliff"]);
        assert_eq!(verdict(&outcome), "fails", "{plan}");
    }
}

#[test]
fn spare_capacity_adds_up() {
    const WORDS: u64 = 9000;
    let many = format!("{:?}", Vec::from_iter(0..300));
    let agent = ["!start. +!start <- for (.range(K, 1, 20)) { .set.create(S); +box(K, S) }; !loop.
        +!loop <- !use; .wait(1); !loop.
        +!use <- .findall(K, box(K, _), All); .choose(K, All); ?box(K, S);
            .set.add_all(S, MANY); .set.difference(S, MANY)."
        .replace("MANY", &many)];
    let agent = [&*agent[0]];
    let run =
        |words: u64| on(&agent, "", &["run", "--clock=virtual", "--until=200", &format!("--limit=memory={words}")]);
    assert_eq!(run(WORDS).status, 3);
    let arguments = ["verify", &format!("--limit=memory={WORDS}"), "--max-states=20", "-q", "A[] not overflow"];
    assert_ne!(verdict(&on(&agent, "", &arguments)), "holds");
}

#[test]
fn indexes_of_one_size_do_not_stand_for_each_other() {
    let outcomes = ["[0, 1]", "[1, 0]"].map(|order| {
        let agent = format!(
            "!g. pick :- .choose(N, {order}) & N == 0.
            +!g <- for (.range(I, 1, 40)) {{ +p(I, I) }}; if (pick) {{ ?p(5, _) }} else {{ ?p(_, 5) }}; .wait(2);
                ?p(6, _); .findall(X, .range(X, 1, 668), L); .wait(1); .length(L, _)."
        );
        assert_eq!(verdict(&on(&[&agent], "", &["verify", "--limit=memory=4000", "-q", "A[] not overflow"])), "fails");
        on(&[&agent], "", &["verify", "--bounds", "--json"]).stdout
    });
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn the_memory_limit_of_agents_is_not_that_of_their_world() {
    let (agent, limit) = (["!g. +!g <- fill."], "--limit=memory=1000");
    let world = "action fill <- .findall(I, .range(I, 1, 30000), All); +big(All); +full; .print(full).";
    assert_eq!(on(&agent, world, &["run", limit]).stdout, "[world] full\n");
    assert_eq!(verdict(&on(&agent, world, &["verify", limit, "-q", "A<> full"])), "holds");
}

#[test]
fn a_message_or_an_agent_without_room_is_an_overflow() {
    for (step, limit) in [(".send(b, tell, x); .send(b, tell, y)", "--max-mail=1"), (".clone(c)", "--max-agents=2")] {
        let agents = [&*format!("!g. +!g <- {step}."), ""];
        assert_eq!(verdict(&on(&agents, "", &["verify", limit, "-q", "A[] not overflow"])), "fails", "{limit}");
        assert_eq!(verdict(&on(&agents, "", &["verify", "-q", "A[] not overflow"])), "holds");
    }
}

#[test]
fn a_formatted_line_has_the_limit_of_any_other() {
    for step in [r#".printf("%s %s", S, S)"#, r##".puts("#{S} #{S}")"##] {
        let agent = format!(r#"!g. +!g <- S = "twenty bytes of text"; {step}."#);
        let outcome = on(&[&agent], "", &["run", "--limit", "text-length=30"]);
        assert!(outcome.stdout.is_empty() && outcome.stderr.contains("text-length"), "{outcome:?}");
    }
}

#[test]
fn the_time_limit_ends_a_step_with_many_outcomes() {
    let agent = ["!g. +!g <- .findall(X, .range(X, 1, 90000), L); .choose(C, L); +picked(C)."];
    assert_eq!(verdict(&on(&agent, "", &["verify", "--max-time", "1", "-q", "A[] not deadlock"])), "unknown");
}

#[test]
fn a_failure_is_handled_even_if_its_message_does_not_fit() {
    let long = r#".concat("a string of twenty-five..", "and another twenty-five..", _)"#;
    let world = format!("loop :- loop & loop. action deep <- ?loop. action long <- {long}. {SAY}");
    for (step, limit) in [("deep", "text-length=20"), ("long", "text-length=48"), ("?loop", "text-length=20")] {
        let agent = format!("loop :- loop & loop. !g. +!g <- {step}. -!g <- say(ok).");
        assert_eq!(on(&[&agent], &world, &["run", "--limit", limit]).stdout, "[world] ok\n", "{step}");
        assert_eq!(verdict(&on(&[&agent], &world, &["verify", "--limit", limit, "-q", "A<> said(ok)"])), "holds");
    }
}

#[test]
fn a_handler_has_the_room_that_a_failed_gathering_took() {
    let agent = "!g. +!g <- .findall(f(I), .range(I, 1, 5000), _). -!g <- say(handled).";
    assert_eq!(on(&[agent], SAY, &["run", "--limit", "memory=10000"]).stdout, "[world] handled\n");
}

#[test]
fn the_nesting_limit_tells_a_shared_term_from_a_copy() {
    let agent = ["wrap(0, A, A). wrap(N, A, f[T]) :- N > 0 & wrap(N - 1, A, T).
        !g. +!g <- !pair(A, B); .wait(1); ?wrap(199, A, P); ?wrap(199, B, Q); P = Q; say(same). -!g <- say(limit).
        +!pair(A, A) : .choose(1, [1, 2]) <- ?wrap(2, z, A). +!pair(A, B) <- ?wrap(2, z, A); ?wrap(2, z, B)."];
    for query in ["E<> said(same)", "E<> said(limit)"] {
        assert_eq!(verdict(&on(&agent, SAY, &["verify", "-q", query])), "holds", "{query}");
    }
}

#[test]
fn an_own_action_is_done_and_ends_the_turn_though_an_event_of_it_has_no_slot() {
    let agent = ["action fire <- +shot; +smoke. +shot. +smoke. !g. +!g <- fire. -!g <- flee."];
    let query = "ltl <> (did(a, fire) & <> did(a, flee))";
    assert_eq!(verdict(&on(&agent, "action flee.", &["verify", "--limit", "events=1", "-q", query])), "holds");
}

#[test]
fn a_limit_that_overflows_is_no_bound() {
    let bounds =
        |limit| on(&["!g. +!g <- !!h; !!h; !!h; !!h. +!h <- .wait(1)."], "", &["verify", "--bounds", "--limit", limit]);
    let (cut, ample) = (bounds("intentions=2"), bounds("intentions=9"));
    assert!(cut.status == 1 && verdict(&cut) == "fails" && !cut.stdout.contains("intentions"), "{cut:?}");
    assert!(ample.status == 0 && ample.stdout.contains("intentions 4"), "{ample:?}");
}

#[test]
fn the_garbage_of_a_receiver_does_not_keep_a_message_out() {
    let text = r#"text(0, "xxxx"). text(N, T) :- N > 0 & text(N - 1, U) & .concat(U, U, T)."#;
    for (beliefs, doublings, limit) in [(80, 12, 36_000), (90, 12, 33_000), (100, 12, 38_000), (160, 13, 72_000)] {
        let receiver = format!(
            "{text} !g. +!kqml_received(_, _, _, _).
            +!g <- for (.range(I, 1, {beliefs})) {{ ?text(8, T); +k(I, T) }}; .wait(1); .abolish(k(_, _))."
        );
        let sender = format!("{text} !g. +!g <- .wait(2); ?text({doublings}, T); .send(a, tell, m(T)); say(sent).");
        let outcome =
            on(&[&receiver, &sender], SAY, &["run", "--clock", "virtual", "--limit", &format!("memory={limit}")]);
        assert_eq!(outcome.stdout, "[world] sent\n", "{limit} {outcome:?}");
    }
}

#[test]
fn a_stubbed_action_that_is_too_large_to_show_still_has_its_line() {
    let outcome = on(&["!g. +!g <- go(f(g(h(1))))."], "", &["run", "--stub-actions", "--limit", "text-length=8"]);
    assert!(outcome.stderr.contains("[a] does an action that is too large to show"), "{outcome:?}");
}

#[test]
fn a_search_with_many_moves_in_each_state_stops_near_its_limit() {
    let world = "event e(N) : .range(N, 1, 100) <- +f(N).";
    let outcome = on(&[""], world, &["verify", "-q", "A[] not f(0)", "--max-states", "6000", "--json"]);
    let answer: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert!((6001..=6100).contains(&answer["states"].as_u64().unwrap()), "{outcome:?}");
}

#[test]
fn a_comparison_in_a_world_that_a_run_may_take_to_its_limit_is_refused() {
    let agent = ["!g. +!g <- put; go |&| { .wait(1); put }."];
    let world = "action put <- .abolish(p(_)); +p([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]).
        action go : p(T) <- .wait(3); ?p(U); [T, T, T, T, T, T] == [U, U, U, U, U, U]; +ok.";
    assert_eq!(on(&agent, world, &["run", "--clock", "virtual", "--limit", "term-size=40"]).status, 3);
    let outcome = on(&agent, world, &["verify", "-q", "A<> ok", "--limit", "term-size=40"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("has the world compare terms"), "{outcome:?}");
    assert_eq!(verdict(&on(&agent, world, &["verify", "-q", "A<> ok", "--limit", "term-size=400"])), "holds");
}

#[test]
fn a_warrant_that_is_asked_again_shares_nothing_with_the_first_answer() {
    for pause in ["true", ".wait(1)"] {
        let agent = format!(
            "k. d([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]) -< k. !g. -!g <- say(limit).
            +!g <- ?d(T); {pause}; ?d(U); [T, T, T, T, T, T] == [U, U, U, U, U, U]; say(same)."
        );
        let limited = |command: &[&str]| on(&[&agent], SAY, &[command, &["--limit", "term-size=40"]].concat());
        assert_eq!(limited(&["run", "--clock", "virtual"]).stdout, "[world] limit\n");
        assert_eq!(verdict(&limited(&["verify", "-q", "A<> did(a, say(limit))"])), "holds");
    }
}

#[test]
fn bounds_count_the_notices_of_an_agent_that_comes_or_goes_in_the_same_turn() {
    let handler = "+jag_shutting_down(_).";
    for (agent, name) in [
        ("!g. +!g : .kill_agent(b, 3) & .kill_agent(b, 3) <- .kill_agent(b).", "b"),
        ("!g. +!g : .clone(c) <- .kill_agent(c, 3) & .kill_agent(c, 4).", "c"),
    ] {
        let outcome = on(&[&format!("{agent} {handler}"), handler], SAY, &["verify", "--bounds"]);
        assert!(outcome.stdout.contains(&format!("{name}: events 2,")), "{outcome:?}");
    }
}

#[test]
fn what_the_reasoner_has_kept_takes_no_room_from_mail() {
    let agents = [
        "d(X) -< true. !g. +!g <- for (.range(I, 1, 60)) { ?d(I) }.",
        "!g. +!g <- .findall(X, .range(X, 1, 900), L); .wait(20); .send(a, tell, m(L)); say(sent). -!g.",
    ];
    for (limit, is_sent) in [("memory=8000", false), ("memory=8400", true), ("memory=8900", true)] {
        let run = on(&agents, SAY, &["run", "--clock", "virtual", "--limit", limit]);
        let proof = on(&agents, SAY, &["verify", "-q", "A<> did(b, say(sent))", "--limit", limit]);
        assert_eq!((run.stdout == "[world] sent\n", verdict(&proof) == "holds"), (is_sent, is_sent), "{limit}");
    }
}
