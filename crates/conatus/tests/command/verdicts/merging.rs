//! Programs whose turns must not be taken ahead, or whose minds must not be one state.

use std::collections::BTreeSet;

use super::{SAY, assert_says, on, verdict};

const STEPS: &str = "A = 1; A = 1; A = 1; A = 1; A = 1";
const WORLD: &str = "action nop. action slow <- .wait(2).";

/// Asserts that what a run says is among what the checker finds, and that merging changes no verdict about it.
#[track_caller]
fn assert_found(agent: &str, flags: &[&str]) {
    let (agent, world) = (agent.replace("STEPS", STEPS), format!("{WORLD} {SAY}"));
    let with = |command: &[&str]| on(&[&agent], &world, &[command, flags].concat());
    let said = with(&["run", "--clock", "virtual"]).stdout.replace("[world] ", "");
    assert_eq!(verdict(&with(&["verify", "-q", &format!("A[] not said({said})")])), "fails", "{agent}");
    // A query that can tell when there is no deadlock has nothing merged.
    let [merged, plain] =
        ["false", "deadlock & not deadlock"].map(|more| with(&["verify", "-q", &format!("A<> said({said}) | {more}")]));
    assert_eq!(verdict(&merged), verdict(&plain), "{agent}");
}

#[test]
fn branches_keep_their_order_beside_an_action() {
    let race = format!("!g. +!g <- ((nop; .wait(3); X = 1) ||| ({STEPS}; .wait(3); X = 2)); say(X).");
    assert_says(&[&race], &format!("{WORLD} {SAY}"), "1");
    assert_found("!g. +!g <- ((slow; .wait(3); X = 1) ||| (.wait(2); STEPS; .wait(3); X = 2)); say(X).", &[]);
    assert_found("!g. +!g <- ((slow; X = 1) |&| (.wait(2); STEPS; X = 2)); say(X).", &[]);
}

#[test]
fn intentions_share_more_than_beliefs() {
    assert_found("!g. !h. +!g <- .wait(2); STEPS; .signal({+z}). +!h <- slow; .wait({+z}); say(heard).", &[]);
    assert_found("!g. !h. +!g <- .wait(2); STEPS; !z. +!z. +!h <- slow; .wait({+!z}); say(heard).", &[]);
    assert_found(
        "!g. !h. +!g <- .set_random_seed(1); .wait(2); STEPS; .choose(X, [1, 2, 3, 4, 5, 6]); say(X).
        +!h <- slow; .choose(_, [1, 2, 3]).",
        &[],
    );
    let agent = format!("!g. !h. +!g <- .wait(2); {STEPS}; {STEPS}. +!h <- slow; !!z; .wait(1). +!z.");
    assert_eq!(
        verdict(&on(&[&agent], WORLD, &["verify", "--limit", "intentions=2", "-q", "A[] not overflow"])),
        "fails"
    );
}

#[test]
fn intentions_whose_actions_end_together_share_the_fuel_of_a_turn() {
    let jobs = "!job(1). !job(2). !job(3). +!job(N) <- slow(N); .count(.range(_, 1, 4000), _); if (N == 3) { finish }.";
    let world = format!(
        "next(1). action slow(N) when next(N) <- -+next(N + 1); .wait(2). action finish <- +done.
        action look(N) : .count(done, N). {SAY}"
    );
    let agents = ["!g. +!g <- .wait(3); look(N); say(N).", jobs];
    assert_eq!(on(&agents, &world, &["run", "--clock", "virtual"]).stdout, "[world] 0\n");
    assert_eq!(verdict(&on(&agents, &world, &["verify", "-q", "A[] not said(0)"])), "fails");
}

#[test]
fn a_turn_ahead_ends_no_duration() {
    let agent = "!f. !g. !h. +!f <- .choose(_, [1, 2]). +!g <- pulse; look(N); say(N). +!h <- never.";
    let world =
        format!("action pulse <- +on; .wait(1); -on. action look(N) : .count(on, N). action never when false. {SAY}");
    assert_says(&[agent], &world, "0");
}

#[test]
fn a_loop_that_chance_ends_overruns_the_deadline_that_its_first_turn_sets() {
    let agent = "!long. !main. +!long <- .wait(200). rare :- .choose(1, [1, 2]).
        +!main <- while (not rare) { nop }; ((.wait(1); say(late)) ||| for (.range(_, 1, 9)) { nop }); .stopMAS.";
    assert_eq!(verdict(&on(&[agent], &format!("{WORLD} {SAY}"), &["verify", "-q", "A[] not said(late)"])), "fails");
}

#[test]
fn strong_fairness_counts_a_turn_that_nobody_sees() {
    let world = "action go when p <- +gone. action on <- +p. action off <- -p. action flip <- if (z) { -z } else { +z }. percept z.";
    for agents in [
        ["!g. !l. +!g <- go. +!l <- .wait(1); !l.", "!l. +!l <- on; off; .wait(1); !l."],
        ["!g. +!g <- go.", "!l. +!l <- on; off; flip; !l."],
    ] {
        assert_eq!(verdict(&on(&agents, world, &["verify", "--fairness", "strong", "-q", "A<> gone"])), "fails");
    }
}

#[test]
fn deadlines_that_overlap_make_an_overrun() {
    let world = "next(1). percept next(N). action step(N) : next(N) <- -+next(N mod 6 + 1). action alarm <- +ringing.";
    let failures = "-!g[error(deadline_reached)] <- alarm. -!g.";
    let first = format!("!g. +!g <- !two[hard_deadline(1)]; step(5); !g. +!two <- step(1); step(3). {failures}");
    let second =
        format!("!g. +!g <- step(2); !two[hard_deadline(1)]; !g. +!two <- step(4); step(6). +next(_). {failures}");
    assert_eq!(verdict(&on(&[&first, &second], world, &["verify", "-q", "A[] not ringing"])), "fails");
}

/// `B` is `A` itself or a copy of it, in either order, and then a step can tell which.
#[test]
fn a_term_is_not_its_copy_where_a_step_can_tell() {
    let deep = "deep(0, X, X). deep(N, X, Y) :- N > 0 & deep(N - 1, f(X, 0), Y).
        same(A, B) :- deep(99999, A, T) & deep(99999, B, U) & T == U.";
    for (term, test) in [("p[a, X]", "A = B; .ground(X)"), ("f(f(f(K, 0), 0), 0)", "?same(A, B)")] {
        for order in ["[0, 1]", "[1, 0]"] {
            let agent = format!(
                "{deep} !g. -!g <- say(no).
                +!g <- K = k; A = {term}; !twin(A, {term}, B); .wait(1); {test}; say(yes).
                +!twin(A, Copy, B) <- .choose(N, {order}); .nth(N, [A, Copy], B)."
            );
            let run = |seed: u32| {
                on(&[&agent], SAY, &["run", "--clock=virtual", "--fuel=1000000", &format!("--seed={seed}")])
            };
            for word in BTreeSet::from_iter((0..4).map(|seed| run(seed).stdout.replace("[world] ", ""))) {
                let outcome = on(&[&agent], SAY, &["verify", "--fuel=1000000", "-q", &format!("E<> said({word})")]);
                assert_eq!(verdict(&outcome), "holds", "{word} {agent}");
            }
        }
    }
}

#[test]
fn each_round_of_a_loop_over_percepts_reads_them() {
    let clerk = "!g. +!g <- for (job(X)) { .wait(1); +seen(X) }; say(.count(seen(_))).";
    for (jobs, change, counts) in
        [("job(1). job(2).", "+job(3)", [2, 3]), ("job(1). job(2). job(3).", "-job(3)", [2, 3])]
    {
        let world = format!("{jobs} percept job(X). action change <- {change}. {SAY}");
        for count in counts {
            let query = format!("E<> said({count})");
            let outcome = on(&["!g. +!g <- .wait(1); change.", clerk], &world, &["verify", "-q", &query]);
            assert_eq!(verdict(&outcome), "holds", "{change} {count}");
        }
    }
}

#[test]
fn a_turn_keeps_its_place_where_a_program_has_changed_the_beliefs_that_percepts_make() {
    let actions = "percept p. action on <- +p. action off <- -p. action n. action bad <- +bad; .print(bad).";
    for (facts, other, agent) in [
        ("", "on; off", "p[source(percept)]. !g. +!g <- n; if (not p) { bad }."),
        ("", ".wait(1); on; off", "!g. +!g <- +p[source(percept)]; .wait(1); n; if (not p) { bad }."),
        ("p.", ".wait(1); off; on", "!g. +!g <- -p[source(percept)]; .wait(1); n; if (p) { bad }."),
        ("p.", "off", "p[source(percept)]. !g. +!g <- n; .wait(1); if (p) { bad }."),
    ] {
        let (agents, world) = ([&*format!("!g. +!g <- {other}."), agent], format!("{facts} {actions}"));
        assert_eq!(on(&agents, &world, &["run", "--clock", "virtual"]).stdout, "[world] bad\n", "{agent}");
        assert_eq!(verdict(&on(&agents, &world, &["verify", "-q", "A[] not bad"])), "fails", "{agent}");
    }
}

#[test]
fn a_turn_keeps_its_place_if_perceiving_could_reach_a_limit() {
    let agents = ["!g. +!g <- open; n; m.", "!g. +!g <- on."];
    for (limit, condition, expected) in
        [("memory=1000", ".range(X, 1, 500)", "needs so much memory"), ("rule-depth=50", "deep(X)", "fails:")]
    {
        let world = format!(
            "action open <- +go. action on when go <- +f. action n <- +done. action m. deep(X) :- deep(X) & go.
            percept big(X) : f & not done & .my_name(a) & {condition}."
        );
        assert!(on(&agents, &world, &["run", "--clock", "virtual", "--limit", limit]).stderr.contains("limit is"));
        let outcome = on(&agents, &world, &["verify", "--limit", limit, "-q", "A[] not overflow"]);
        assert!(outcome.stdout.contains(expected) || outcome.stderr.contains(expected), "{outcome:?}");
    }
}

#[test]
fn a_notice_may_come_before_the_turn_that_removes_its_plan() {
    let (listener, world) =
        ("!g. +!g <- .wait(1); .remove_plan(l). @l +jag_shutting_down(_) <- bad.", "action bad <- +bad; .print(bad).");
    for notice in [".stopMAS(3)", ".kill_agent(b, 3)"] {
        let agents = [&*format!("!g. +!g <- .wait(1); {notice}."), listener];
        assert_eq!(on(&agents, world, &["run", "--clock", "virtual"]).stdout, "[world] bad\n");
        assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "A[] not bad"])), "fails", "{notice}");
    }
}
