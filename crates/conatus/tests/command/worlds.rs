//! `.world` files: actions, percepts and events.

use crate::support::{Outcome, conatus_in, folder_with};

/// Runs agents named `a`, `b` and so on in a world, on the virtual clock.
fn run_in(world: &str, agents: &[&str], flags: &[&str]) -> Outcome {
    let names = &["a.asl", "b.asl", "c.asl"][..agents.len()];
    let files: Vec<_> = names.iter().copied().zip(agents.iter().copied()).chain([("w.world", world)]).collect();
    conatus_in(
        folder_with(&files).path(),
        &[&["run", "--clock", "virtual", "--world", "w.world"], names, flags].concat(),
    )
}

#[track_caller]
fn assert_prints(world: &str, agents: &[&str], expected: &[&str]) {
    let outcome = run_in(world, agents, &[]);
    assert_eq!(outcome.stdout.lines().collect::<Vec<_>>(), expected, "{}", outcome.stderr);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
}

#[test]
fn effects_before_a_duration_happen_at_the_start_and_the_rest_at_the_end() {
    let world = "at(0). action go : at(X) <- -at(X); .wait(5); +at(X + 1). percept at(X).";
    let walker = "!walk. +!walk <- go; ?at(X)[source(S)]; .print(X, S, system.time).";
    let watcher = r#"+at(X) <- .print("+", X, " at ", system.time). -at(X) <- .print("-", X, " at ", system.time)."#;
    assert_prints(world, &[watcher, walker], &["[a] +0 at 0", "[a] -0 at 0", "[b] 1percept5", "[a] +1 at 5"]);
}

#[test]
fn facts_are_a_set_in_term_order_without_sources() {
    let world = "n(3). n(1). n(2). n(1). n(9) :- true.
        action add <- +n(0); +n(2).
        action show : .findall(X, n(X), L) & not n(_)[source(_)] <- .print(L).
        percept n(X).";
    let agent = "!go. +!go <- add; show. +n(X) <- .print(X).";
    let outcome = run_in(world, &[agent], &[]);
    let lines: Vec<_> = outcome.stdout.lines().collect();
    assert!(lines.contains(&"[world] [0,1,2,3,9]"), "{outcome:?}");
    assert_eq!(lines.iter().filter_map(|line| line.strip_prefix("[a] ")).collect::<String>(), "12390");
}

#[test]
fn a_failed_action_says_which_condition_was_false() {
    let world = "door(shut).\naction pass(a).\naction pass(_) : door(_) & door(open).\naction odd <- 1 > 2.";
    let agent = "!try(pass(b)). !try(odd). !try(fly). +!try(A) <- A. -!try(_)[error(action_failed), error_msg(M)] <- .print(M).";
    let expected = [
        "[a] `door(open)` (w.world:3) is false",
        "[a] the effect `1 > 2` (w.world:4) failed",
        "[a] the world has no action fly",
    ];
    assert_prints(world, &[agent], &expected);
}

#[test]
fn a_stretch_that_fails_is_undone_and_an_earlier_one_is_not() {
    let world = "p(1). p(2).
        action go <- +begun; .wait(1); for (p(X)) { -p(X); +q(X); if (X == 2) { false } }.
        percept p(X). percept q(X). percept begun.";
    let agent = "!go. +!go <- go. -!go <- .setof(B, B[source(percept)], L); .print(L).";
    assert_prints(world, &[agent], &["[a] [begun,p(1),p(2)]"]);
}

#[test]
fn a_waiting_action_parks_only_its_intention_and_starts_in_the_tick_that_allows_it() {
    let world = "free.
        action take when free & .my_name(Me) <- -free; .wait(1); +held(Me).
        action give : .my_name(Me) & held(Me) <- -held(Me); +free.
        percept mine : .my_name(Me) & held(Me).";
    let first = "!go. +!go <- take; .wait(10); give.";
    let second =
        "!go. !other. +!go <- take; ?mine; .print(system.time). +!other <- .wait(3); not mine; .print(meanwhile).";
    assert_prints(world, &[first, second], &["[b] meanwhile", "[b] 12"]);
}

#[test]
fn an_action_that_never_starts_is_named_at_the_end() {
    let outcome = run_in("action enter when open.", &["!go. +!go <- enter."], &[]);
    assert!(outcome.status == 0 && outcome.stderr.contains("still waits to do enter"), "{outcome:?}");
}

#[test]
fn a_percept_of_two_clauses_lasts_while_either_gives_it() {
    let world = "x. y. percept on : x. percept on : y & .my_name(_). action drop(F) <- -F.";
    let agent = "!go. +!go <- drop(x); .print(half); drop(y). -on <- .print(off).";
    assert_prints(world, &[agent], &["[a] half", "[a] off"]);
}

#[test]
fn a_dropped_intention_cancels_its_action() {
    let world = "action slow <- .wait(10); +done. percept done.";
    let agent =
        "!go. !stop. +!go <- slow. +!stop <- .wait(5); .drop_intention(go); .wait(20); not done; .print(cancelled).";
    assert_prints(world, &[agent], &["[a] cancelled"]);
}

#[test]
fn events_are_drawn_from_the_seed_at_the_rate() {
    let world = "n(0). event tick : n(N) & .member(Step, [1, 1000]) <- -+n(N + Step). percept n(N).";
    let agent = "!end. +!end <- .wait(2000); ?n(N); .print(N mod 1000, \" \", N div 1000).";
    let counts = |flags: &[&str]| -> Vec<u32> {
        let outcome = run_in(world, &[agent], &[&["--until", "2000"], flags].concat());
        outcome.stdout[4..].split_whitespace().map(|count| count.parse().unwrap()).collect()
    };
    assert_eq!(counts(&[]), [0, 0]);
    let drawn = counts(&["--event-rate", "0.2", "--seed", "5"]);
    assert!(drawn.iter().all(|count| (150..250).contains(count)), "{drawn:?}");
    assert_eq!(drawn, counts(&["--event-rate", "0.2", "--seed", "5"]));
    assert_ne!(drawn, counts(&["--event-rate", "0.2", "--seed", "6"]));
}

#[test]
fn a_run_ends_when_no_event_can_happen() {
    let outcome = run_in(
        "event ring : not rung <- +rung. percept rung.",
        &["+rung <- .print(heard)."],
        &["--event-rate", "0.01"],
    );
    assert_eq!((outcome.status, &*outcome.stdout), (0, "[a] heard\n"));
}

#[test]
fn a_project_finds_the_world_of_its_environment_or_names_the_file() {
    let files = [
        ("m.mas2j", "MAS m { environment: pkg.HouseEnv(3) agents: a; }"),
        ("a.asl", "!go. +!go <- knock(2); .print(done)."),
    ];
    let folder = folder_with(&files);
    let outcome = conatus_in(folder.path(), &["run", "m.mas2j"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("looked for HouseEnv.world"), "{outcome:?}");
    let outcome = conatus_in(folder.path(), &["run", "m.mas2j", "--stub-actions"]);
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("[a] done\n", "[a] does knock(2)\n"));
    std::fs::write(folder.path().join("HouseEnv.world"), "action knock(N) <- .print(N).").unwrap();
    assert_eq!(conatus_in(folder.path(), &["run", "m.mas2j"]).stdout, "[world] 2\n[a] done\n");
}

#[test]
fn a_world_that_never_finishes_reaches_the_work_limit() {
    let endless = ".range(_, 1, 1e15) & false";
    for (world, agent) in
        [(format!("action go : {endless}."), "!go. +!go <- go."), (format!("percept p : {endless}."), "")]
    {
        let outcome = run_in(&world, &[agent], &["--limit", "work=50000"]);
        assert!(outcome.status == 3 && outcome.stderr.contains("the work limit is 50000"), "{outcome:?}");
    }
}

#[test]
fn a_percept_with_a_variable_is_reported() {
    let outcome = run_in("percept at(X) : true.", &[""], &[]);
    assert!(outcome.stderr.contains("the percept at(X) is not a literal without variables"), "{outcome:?}");
}

#[test]
fn what_a_world_cannot_have() {
    let world = "!goal.\n+b <- act.\naction a <- !g; while (x) { +y }; .send(a, tell, b).\naction b <- if (x) { .wait(1) }; .wait(x).\nevent e <- .wait(1).\n";
    let outcome = run_in(world, &["percept p."], &[]);
    assert_eq!(outcome.status, 2);
    insta::assert_snapshot!(outcome.stderr);
}

#[test]
fn an_action_binds_its_arguments_and_can_stand_in_for_one_in_java() {
    let world =
        "free(b). free(a). action take(X) : free(X) <- -free(X); .wait(2). action clock.read(T) <- T = system.time.";
    assert_prints(world, &["!go. +!go <- take(X); clock.read(T); .print(X, T)."], &["[a] a2"]);
}

#[test]
fn a_bad_duration_or_a_fact_with_a_variable_fails_the_action() {
    let world = "action rest(T) <- .wait(T).\naction put(X) <- +v(X).\npercept v(X).";
    let agent = "!go. +!go <- !try(rest(x)); !try(put(_)); put(1); ?v(X); .print(X). +!try(A) <- A. -!try(_)[error_msg(M)] <- .print(M).";
    let expected = [
        "[a] the duration of an action is not a number, in the effect `.wait(T)` (w.world:1)",
        "[a] a fact of a world cannot have a free variable, in the effect `+v(X)` (w.world:2)",
        "[a] 1",
    ];
    assert_prints(world, &[agent], &expected);
}
