//! What the search branches on, what it lists, and where it gives up.

use super::{set, traces_of, traces_outcome};

#[track_caller]
fn assert_stubbed(source: &str, expected: &[&str]) {
    assert_eq!(traces_of(&[("main.asl", source)], &["--stub-actions"]), set(expected), "{source}");
}

#[test]
fn every_plan_answer_and_choice_is_taken() {
    assert_stubbed("p(1). p(2). !g. +!g : p(X) <- a(X). +!g <- b.", &["ok: a(1)", "ok: a(2)", "ok: b"]);
    assert_stubbed(r#"!g. +!g <- .choose(X, [1, "two"]); a(X)."#, &["ok: a(1)", r#"ok: a("two")"#]);
    assert_stubbed("!g. +!g <- a; .fail. -!g <- b. -!g <- c.", &["ok: a b", "ok: a c"]);
    assert_stubbed("!g. +!g <- (a; b) ||| c.", &["ok: a b", "ok: a c", "ok: a c b", "ok: c"]);
}

#[test]
fn a_goal_retries_only_where_the_program_says_so() {
    assert_stubbed("!g. +!g <- a; ?no. +!g <- b.", &["fail: a", "ok: b"]);
}

#[test]
fn a_later_plan_is_not_called_unreachable() {
    assert_eq!(traces_outcome(&[("main.asl", "!g. +!g <- a. +!g <- b.")], &["--stub-actions"]).stderr, "");
}

#[test]
fn the_first_action_clause_that_applies_is_the_only_one() {
    assert_stubbed("p. action a : p <- +q. action a <- +r. !g. +!g <- a; ?q.", &["ok: a"]);
}

#[test]
fn intentions_interleave_unless_atomic() {
    assert_stubbed("!g. !h. +!g <- a; b. +!h <- c.", &["ok: a b c", "ok: a c b", "ok: c a b"]);
    assert_stubbed("!g. !h. @[atomic] +!g <- a; b. +!h <- c.", &["ok: a b c", "ok: c a b"]);
}

#[test]
fn time_passes_when_nothing_else_can_or_in_a_polling_loop() {
    assert_stubbed("!g. +!g <- (.wait(5); a) |&| (.wait(3); b) |&| c.", &["ok: c b a"]);
    assert_stubbed("!g. !h. +!g <- .wait(5); +p. +!h : p <- a. +!h : not p <- !h.", &["ok: a"]);
    assert_stubbed("!g. +!g : system.time < 2 <- a; .wait(1); !g. +!g : system.time >= 2.", &["ok: a a"]);
}

#[test]
fn the_actions_of_several_agents_have_their_names() {
    let files = [("ann.asl", "!g. +!g <- a; .send(bob, achieve, h); b."), ("bob.asl", "+!h <- c.")];
    assert_eq!(traces_of(&files, &["--stub-actions"]), set(&["ok: ann:a ann:b bob:c", "ok: ann:a bob:c ann:b"]));
}

#[test]
fn an_action_is_listed_when_it_ends_and_as_it_was_done() {
    let world = "free. item(7). action slow(X) : item(X) <- .wait(2). action look(X) : item(X).
        action take when free <- -free. action give <- +free. action never : no.";
    let traces = |agent| traces_of(&[("main.asl", agent), ("w.world", world)], &[]);
    assert_eq!(traces("!g. +!g <- slow(X) |&| look(_); look(X)."), set(&["ok: look(7) slow(7) look(7)"]));
    assert_eq!(traces("!g. +!g <- take; (take |&| give); take."), set(&["stuck: take give take"]));
    assert_eq!(traces("!g. +!g <- give; never."), set(&["fail: give"]));
    assert_eq!(traces("!g. +!g <- slow(_) ||| .wait(1); .wait(5)."), set(&["ok:"]));
}

#[test]
fn an_undeclared_action_fails_with_a_warning() {
    let outcome = traces_outcome(&[("main.asl", "action a. !g. +!g <- a; b.")], &[]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, "fail: a\n"));
    assert!(outcome.stderr.contains("no clause is about `b`"), "{outcome:?}");
}

#[test]
fn the_bound_counts_actions() {
    let traces = |bound| traces_of(&[("main.asl", "!g. +!g <- a; +p; b; +q.")], &["--stub-actions", "--bound", bound]);
    assert_eq!([traces("0"), traces("1"), traces("2")], [set(&["cut:"]), set(&["cut: a"]), set(&["ok: a b"])]);
}

#[test]
fn a_loop_without_actions_gives_no_trace() {
    let outcome = traces_outcome(&[("main.asl", "!g. +!g <- !g.")], &[]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
    assert!(outcome.stderr.contains("a loop without actions"), "{outcome:?}");
}

#[test]
fn the_actions_before_a_loop_without_actions_are_listed() {
    assert_stubbed("!g. +!g <- a; while (true) { .wait(1) }.", &["stuck: a"]);
}

#[test]
fn an_event_may_never_come_or_go_unseen_or_come_after_the_goals() {
    let world = "percept p. n(0). event on : n(0) <- -+n(1); +p. event off : n(1) <- -+n(2); -p.";
    let traces = |agent| traces_of(&[("main.asl", agent), ("w.world", world)], &["--stub-actions"]);
    assert!(traces("!g. +!g <- while (not p) { .wait(1) }; a.").is_superset(&set(&["stuck:", "ok: on a"])));
    assert_eq!(traces("+p <- a."), set(&["ok:", "ok: on a"]));
    assert!(traces("!g. +!g <- .wait(2); b. +p <- a.").contains("ok: on off b"));
}

#[test]
fn running_out_of_fuel_costs_a_tick() {
    let source = "!g. +!g <- for (.range(_, 1, 20)) { true }; a.";
    let files = [("main.asl", source), ("other.asl", "!h. +!h <- .wait(1); b.")];
    assert_eq!(traces_of(&files, &["--stub-actions"]), set(&["ok: main:a other:b"]));
    let with_little_fuel = traces_of(&files, &["--stub-actions", "--fuel", "10"]);
    assert_eq!(with_little_fuel, set(&["ok: main:a other:b", "ok: other:b main:a"]));
}

#[test]
fn serial_numbers_and_seeds_are_those_of_a_run() {
    let receiver = "+!kqml_received(_, _, _, Id) <- if (Id == mid3) { a; .stopMAS }.";
    let files = [("ann.asl", "!g. +!g <- .send(bob, tell, hi); .wait(1); !g."), ("bob.asl", receiver)];
    assert_eq!(traces_of(&files, &["--stub-actions"]), set(&["ok: bob:a"]));
    let draw = ".set_random_seed(1); .choose(X, [1, 2, 3])";
    assert_stubbed(&format!("!g. +!g <- {draw}; {}; X = Y; a.", draw.replace('X', "Y")), &["ok: a"]);
}

#[test]
fn a_search_without_end_stops_at_a_named_limit() {
    for (source, limit) in [
        ("!g(0). +!g(N) <- !g(N + 1).", "the limit of 5000 states"),
        ("!g. +!g <- !g; a.", "the limit of 5000 states"),
        ("!g. +!g <- !!g; !!g.", "the limit of 5000 states"),
        (r#"!g. +!g <- .create_agent(_, "main.asl")."#, "the limit of 5000 states"),
        ("!g. +!g : .range(X, 1, 100000000) <- a(X).", "the limit of 5000 states"),
        ("!g. +!g <- a; !g. +!g <- b; !g.", "the limit of 5000 traces"),
        ("r :- r. !g. +!g : r.", "the rule-depth limit"),
        ("!g. +!g : .range(X, 1, 100000000) & X < 0.", "the work limit"),
    ] {
        let flags = ["--stub-actions", "--max-states", "5000", "--limit", "work=100000", "--limit", "rule-depth=1000"];
        let outcome = traces_outcome(&[("main.asl", source)], &flags);
        assert_eq!((outcome.status, &*outcome.stdout), (3, ""), "{source}: {outcome:?}");
        assert!(outcome.stderr.contains(limit), "{source}: {outcome:?}");
    }
}

#[test]
fn what_cannot_be_listed_is_refused() {
    for (step, cause) in [
        (".random(X); a(X)", "at main.asl:1, main draws a random number"),
        (r#".save_agent("copy.asl")"#, "writes a file"),
        (".stopMAS(10)", "a delay"),
    ] {
        let outcome = traces_outcome(&[("main.asl", &format!("!g. +!g <- {step}."))], &["--stub-actions"]);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{outcome:?}");
        assert!(outcome.stderr.contains(cause), "{outcome:?}");
    }
}
