//! Guards, waits, loops and what they see.

use super::{SAY, assert_says, on, verdict};
use crate::support::{conatus_in, folder_with};

#[test]
fn a_handler_in_a_suspended_block_waits_for_the_repair() {
    let agent = "c. !g. !h. +!g <- maintain (c) { !k }. +!k <- .wait(100). -!k <- move.
        +!h <- .wait(1); -c; .wait(1); .fail_goal(k). +!r achieves c <- .wait(5); fix; +c.";
    let world = "action move <- .print(move). action fix <- .print(fix).";
    assert_eq!(on(&[agent], world, &["run", "--clock", "virtual"]).stdout, "[world] fix\n[world] move\n");
}

#[test]
fn the_formula_of_an_achieve_may_start_with_a_parenthesis() {
    let agent = "c. !g. +!g <- achieve (a | b) & c; .print(done). +!z achieves a | b <- +a.";
    assert_eq!(on(&[agent], "", &["run"]).stdout, "[a] done\n");
}

#[test]
fn the_trace_of_a_program_that_includes_a_file_replays() {
    let folder =
        folder_with(&[("a.asl", r#"!g. +!g <- .include("x.asl"); +done."#), ("x.asl", "+done <- .print(seen).")]);
    conatus_in(folder.path(), &["verify", "a.asl", "-q", "E<> believes(a, done)", "--record", "run.jsonl"]);
    let outcome = conatus_in(folder.path(), &["replay", "run.jsonl"]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, "[a] seen\n"), "{outcome:?}");
}

#[test]
fn there_is_no_deadlock_before_a_silent_turn() {
    let answer =
        |query| on(&["!g. +!g <- ok; .print(moving); .wait(never)."], "action ok <- +ok.", &["verify", "-q", query]);
    assert_eq!(verdict(&answer("A[] (ok -> deadlock)")), "fails");
    assert_eq!(verdict(&answer("E<> ok & not deadlock")), "holds");
    assert_eq!(verdict(&answer("E<> did(a, ok) & deadlock")), "fails");
}

#[test]
fn the_reason_of_a_wait_has_the_number_of_a_run() {
    let agent = "!g. +!g <- !c; .wait(1); !!t. +!c <- .choose(C, [1, 2]); if (C == 1) { !!z }. +!z. +!h <- .wait(100).
        +!t <- !!h; .wait(1); .suspended(h, wait(N)); saw(N).";
    for query in ["E<> saw(3)", "E<> saw(4)"] {
        assert_eq!(verdict(&on(&[agent], "action saw(N) <- +saw(N).", &["verify", "-q", query])), "holds", "{query}");
    }
}

#[test]
fn a_guard_works_out_its_functions_at_each_test() {
    let printed = |body: &str| {
        let source = format!(
            r#"{{ register_function("my.load", 0, "load") }} load(N) :- .count(p(_), N). p(1). !g.
            +!g <- {body}; .print(done). -!g <- .print(failed).
            +!fill achieves .count(p(_)) > 1 <- .count(p(_), N); +p(N + 1); .print(filled).
            +!put(N) achieves q(N) <- +q(N); .print(N)."#
        );
        crate::support::run_agent(&source, &[]).stdout.replace("[main] ", "").replace('\n', " ")
    };
    assert_eq!(printed("preserve (.count(p(_)) > 0) { -p(1); .print(late) }"), "failed ");
    assert_eq!(printed("preserve (.count(p(_)) + 1 < 4) { +p(2); .print(two); +p(3); .print(late) }"), "two failed ");
    assert_eq!(printed("preserve (my.load < 3) { +p(2); .print(two); +p(3); .print(late) }"), "two failed ");
    assert_eq!(printed("maintain (.count(p(_)) > 1) { -p(2); .print(on); -p(2) }"), "filled filled on filled done ");
    assert_eq!(printed("achieve .count(p(_)) > 1 & q(7)"), "filled 7 done ");
    assert_eq!(printed("achieve q(.count(p(_))); +p(2); achieve q(my.load)"), "1 2 done ");
    let outcome = crate::support::run_agent("!g. +!g <- preserve (system.time < 5) { .wait(9) }.", &[]);
    assert!(outcome.status == 2 && outcome.stderr.contains("cannot read the clock"), "{outcome:?}");
}

#[test]
fn an_action_that_waits_is_not_woken_by_the_states_of_goals() {
    let agent = "action go when p(1) <- +x. !h. +!h <- go. ^!h[state(waiting)] <- .print(waits).";
    assert_eq!(on(&[agent], "", &["run", "--clock", "virtual", "--until", "9"]).stdout, "[a] waits\n");
    assert_eq!(verdict(&on(&[agent], "", &["verify", "-q", "A[] not deadlock"])), "fails");
}

#[test]
fn a_for_cannot_tell_whether_its_relation_has_an_index() {
    for (key, other, count) in [("a", "b", 1), ("k(a)", "k(b)", 1), ("a", "k(b)", 1), ("k(a)", "k(b)", 9)] {
        let others = String::from_iter((0..count).map(|number| format!("p({other}, {number}). ")));
        let source = format!(
            "p({key}, 1). {others} p({key}, 2). p({other}, 99). !g.
            +!g <- for (p({key}, X)) {{ .print(X); -p({key}, 2) }}; for (p({key}, X) & X < 4) {{ .print(X); +>p({key}, X + 1) }}."
        );
        assert_eq!(crate::support::run_agent(&source, &[]).stdout, "[main] 1\n[main] 2\n[main] 1\n", "{source}");
    }
}

#[test]
fn a_guard_sees_what_changes_without_an_event() {
    for start in [
        "!!h; preserve (.intend(h) | .desire(h)) { .wait(30); late }",
        ".set.add(S, 1); preserve (.member(1, S)) { .set.remove(S, 1); late }",
        ".df_register(s); preserve (.df_search(s, [_])) { .df_deregister(s); late }",
    ] {
        let (agent, world) = (
            format!("!g. +!h <- .wait(3). +!g <- {start}. -!g <- lost."),
            "action late <- +late. action lost <- +lost.",
        );
        assert_eq!(verdict(&on(&[&agent], world, &["verify", "-q", "ltl <> lost & [] not late"])), "holds", "{start}");
    }
}

#[test]
fn a_guard_sees_what_another_agent_has_changed_before_its_block_is_accepted() {
    let world = "action slow <- .wait(10). action late <- +late. action lost <- +lost.";
    for block in [".wait(10)", "slow"] {
        let guarded = format!("!g. +!g <- preserve (.df_search(s, [])) {{ {block} }}; late. -!g <- lost.");
        let agents = [&guarded, "!g. +!g <- .wait(1); .df_register(s)."];
        assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "ltl <> lost & [] not late"])), "holds", "{block}");
    }
}

#[test]
fn a_wait_for_a_collection_is_tested_again_at_the_next_event() {
    let agent = "!g. !t. +!t <- .wait(2); !!e. +!e.
        +!g <- .set.create(S); (.wait(.member(1, S)); say(seen)) |&| (.wait(1); .set.add(S, 1)).";
    assert_says(&[agent], SAY, "seen");
}

#[test]
fn a_plan_without_a_context_is_reported_as_declined() {
    let outcome = on(&["select__option(_, _, _, _) :- false. !g. +!g <- go."], "action go.", &["run"]);
    assert!(outcome.stderr.contains("a.asl:1: select__option declined it"), "{outcome:?}");
}

#[test]
fn a_goal_is_intended_once_and_with_the_bindings_of_its_plan() {
    for others in ["", "!other. +!other <- .print(1); .print(2); .print(3)."] {
        for call in ["!park(_); .print(done)", "!park(_)", "!!park(_)"] {
            for body in ["", "<- true", "<- .print(driving)", "<: true", "<- .fail"] {
                let agent = format!("free(garage). !main. +!main <- {call}. +!park(X) : free(X) {body}. {others}");
                let never = "A[] not (intends(a, park(lake)) | .count(desires(a, park(_))) > 1)";
                let outcome = on(&[&agent], "", &["verify", "-q", never, "-q", "A<> intends(a, park(garage))"]);
                assert_eq!(outcome.status, 0, "{agent} {outcome:?}");
            }
        }
    }
}

#[test]
fn a_block_whose_repair_never_ends_is_said_to_be_suspended() {
    let agent = "ok. !g. +!g <- maintain (ok) { -ok; .print(resumed) }. +!repair achieves ok <- .wait(never).";
    let outcome = on(&[agent], "", &["run", "--clock", "virtual"]);
    assert!(outcome.stderr.contains("is still suspended until `maintain`"), "{outcome:?}");
}

#[test]
fn a_query_sees_what_the_last_step_leaves_to_the_test_of_a_loop_or_an_achieve() {
    let paid = "paid :- done | coin & .abolish(coin) & .asserta(done). !g.";
    for plans in [
        "+!g <- while (not paid) { +coin }.",
        "+!g <- achieve paid. +!earn achieves paid <- +coin.",
        "+!g <- for (.range(_, 1, 2) & (paid | true)) { .asserta(coin) }; .abolish(coin).",
        "+!g <- maintain (paid) { say(in) }. +!earn achieves paid <- +coin.",
    ] {
        let outcome = on(&[&format!("{paid} {plans}")], SAY, &["verify", "-q", "A[] not believes(a, coin)"]);
        assert_eq!(verdict(&outcome), "fails", "{plans}");
    }
}
