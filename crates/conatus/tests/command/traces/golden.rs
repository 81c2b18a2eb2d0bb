//! Scenarios whose sets of traces were computed by a separate model of the rules in `docs/plans.md`. Those with a world
//! also have the lines of runs in which an event never comes, or comes between two turns.

use std::collections::BTreeSet;

use super::{set, traces_of};

/// Every scenario starts with `!g`, retries, and lets undeclared actions succeed.
#[track_caller]
fn traces(plans: &str, world: Option<&str>, bound: &str) -> BTreeSet<String> {
    let source = format!("{{ retry }} !g. {plans}");
    let files = Vec::from_iter([("main.asl", &*source)].into_iter().chain(world.map(|world| ("outside.world", world))));
    traces_of(&files, &["--stub-actions", "--bound", bound])
}

#[test]
fn g01_retry_takes_an_untried_plan_and_undoes_nothing() {
    let plans = "+!g <- a; ?no. +!g <- b.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: b", "ok: a b"]));
}

#[test]
fn g02_contexts_are_evaluated_again_at_each_retry() {
    let plans = "action a <- +p. +!g <- a; ?no. +!g : p <- b; ?no. +!g : not p <- c.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: c", "fail: a b"]));
}

#[test]
fn g03_achieve_is_verified_and_skipped_when_already_true() {
    let plans = "action y <- +p. +!g <- achieve p; achieve p; end.
        +!e achieves p <- x. +!f achieves p <- y; z.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: y z end", "ok: x y z end"]));
}

#[test]
fn g04_a_failed_exit_gives_way_and_a_completed_one_is_final() {
    let plans = "+!g <- graph { s0 -> s1 : !h; s0 -> s2 : b; s0 -> s1 : c; s2 -> s1 : ?no }. +!h <- a; ?no.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: c", "ok: a c", "fail: b", "fail: a b"]));
}

#[test]
fn g05_a_failing_branch_aborts_its_sibling() {
    let plans = "+!g <- graph { s -> l, r : true; l -> l2 : { a; ?no }; r -> r2 : { b; c }; l2, r2 -> f : true }.
        +!g <- r.";
    assert_eq!(
        traces(plans, None, "30"),
        set(&["ok: r", "ok: a r", "ok: a b r", "ok: b a r", "ok: a b c r", "ok: b a c r", "ok: b c a r"])
    );
}

#[test]
fn g06_a_join_that_cannot_be_reached_fails_the_graph() {
    let plans = "+!g <- graph { s0 -> s1 : a; s0 -> s2 : b; s1, s2 -> s3 : c }.";
    assert_eq!(traces(plans, None, "30"), set(&["fail: a", "fail: b"]));
}

#[test]
fn g07_a_loop_forgets_failed_exits_on_each_visit() {
    let plans = "action a <- +p. action b <- +q. +!h : not p <- a. +!h : p <- b.
        +!g <- graph { s0 -> s1 : ?(not q); s1 -> s0 : !h; s0 -> s2 : ?q; s2 -> s3 : end }.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: a b end"]));
}

#[test]
fn g08_an_unguarded_loop_is_cut() {
    let plans = "+!g <- graph { s0 -> s0 : a; s0 -> s1 : b }.";
    assert_eq!(traces(plans, None, "3"), set(&["ok: b", "ok: a b", "ok: a a b", "cut: a a a"]));
}

#[test]
fn g09_a_wait_blocks_its_own_branch_only() {
    let plans = "action b <- +p.
        +!g <- graph { s -> l, r : true; l -> l2 : { .wait(p); c }; r -> r2 : { a; b; d }; l2, r2 -> f : true }.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: a b c d", "ok: a b d c"]));
}

#[test]
fn g10_a_wait_adopted_after_a_pulse_misses_it() {
    let world = "percept p. next(1). event on : next(1) <- -+next(2); +p. event off : next(2) <- -+next(3); -p.";
    let plans = "+!g <- .wait(p); a.";
    assert_eq!(traces(plans, Some(world), "30"), set(&["ok: on a", "ok: on off a", "stuck:", "stuck: on off"]));
}

#[test]
fn g11_choosing_a_wait_commits_to_it() {
    let plans = "+!g <- graph { s0 -> s1 : .wait(p); s0 -> s1 : b }.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: b", "stuck:"]));
}

#[test]
fn g12_preserve_notices_a_brief_violation_unless_it_falls_between_two_turns() {
    let world = "p. percept p. next(1). event off : next(1) <- -+next(2); -p. event on : next(2) <- -+next(3); +p.";
    let plans = "+!g <- preserve (p) { !h }. +!h <- a; b.";
    assert_eq!(
        traces(plans, Some(world), "30"),
        set(&[
            "ok: a b",
            "ok: off on a b",
            "ok: a off on b",
            "fail: off",
            "fail: a off",
            "fail: off on",
            "fail: a off on"
        ])
    );
}

#[test]
fn g13_a_violation_by_the_last_action_counts() {
    let plans = "p. action b <- -p. +!g <- preserve (p) { !h }. +!h <- a; b. +!h <- c.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: c", "fail: a b"]));
}

#[test]
fn g14_maintain_finishes_its_repair_and_resumes_in_place() {
    let world = "p. action on <- +p. percept p. next(1). event off : next(1) <- -+next(2); -p.";
    let plans = "+!g <- maintain (p) { !h }. +!h <- a; b. +!fix achieves p <- on; tidy.";
    assert_eq!(
        traces(plans, Some(world), "30"),
        set(&["ok: a b", "ok: a b off on tidy", "ok: a off on tidy b", "ok: off on tidy a b"])
    );
}

#[test]
fn g15_a_failed_repair_aborts_the_body() {
    let plans = "p. action a <- -p. +!g <- maintain (p) { !h }. +!g : not p <- r. +!h <- a; b. +!fix achieves p <- x.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: a x r"]));
}

#[test]
fn g16_suspension_leaves_sibling_branches_running() {
    let plans = "p. action a <- -p. action on <- +p. +!h <- a; b. +!fix achieves p <- on.
        +!g <- graph { s -> l, r : true; l -> l2 : maintain (p) { !h }; r -> r2 : s; l2, r2 -> f : true }.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: a on b s", "ok: a on s b", "ok: a s on b", "ok: s a on b"]));
}

#[test]
fn g17_a_suspended_inner_preserve_is_not_watching() {
    let plans = "p. q. action a <- -p. action x <- -q. action y <- +p; +q.
        +!g <- maintain (p) { !h }. +!h <- preserve (q) { !i }. +!i <- a; b. +!fix achieves p <- x; y.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: a x y b"]));
}

#[test]
fn g18_an_outer_preserve_watches_an_inner_repair() {
    let plans = "p. q. action a <- -q. action x <- -p. action y <- +q.
        +!g <- preserve (p) { !h }. +!h <- maintain (q) { !i }. +!i <- a; b.
        +!fix achieves q <- x; y. +!fix achieves q <- y.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: a y b", "fail: a x"]));
}

#[test]
fn g19_the_outer_of_two_conditions_is_repaired_first() {
    let plans = "p. q. action a <- -p; -q. action x <- +p. action y <- +q.
        +!g <- maintain (p) { !h }. +!h <- maintain (q) { !i }. +!i <- a; b.
        +!e achieves p <- x. +!f achieves q <- y.";
    assert_eq!(traces(plans, None, "30"), set(&["ok: a x y b"]));
}

/// The trace that de Silva, Meneguzzi and Logan give for their graph.
const PUBLISHED: &str = "ok: ev0_1 ev0_2 ev1_1 ev2_1 ev2_2 ev5_1 ev1_2 ev4_1 ev4_2 ev5_2 ev6_1 ev6_2";

#[test]
fn no_series_parallel_form_has_the_published_trace() {
    let leaves = [0, 1, 2, 4, 5, 6].map(|n| format!("+!ev{n} <- ev{n}_1; ev{n}_2. ")).concat();
    let of_body = |body: &str| traces(&format!("+!g <- {body}. {leaves}"), None, "30");
    let graph = of_body(
        "graph { s0 -> s1, s2 : !ev0; s1 -> s3 : !ev1; s2 -> s4, s5 : !ev2;
                 s3, s4 -> s6 : !ev4; s5 -> s7 : !ev5; s6, s7 -> s8 : !ev6 }",
    );
    assert!(graph.contains(PUBLISHED) && graph.iter().all(|trace| trace.starts_with("ok:")));
    let forms = ["(!ev1 |&| !ev2); (!ev4 |&| !ev5)", "!ev2; ((!ev1; !ev4) |&| !ev5)", "(!ev1 |&| (!ev2; !ev5)); !ev4"]
        .map(|middle| of_body(&format!("!ev0; {middle}; !ev6")));
    assert_eq!((graph.len(), forms.each_ref().map(BTreeSet::len)), (53, [36, 15, 15]));
    assert!(forms.iter().all(|form| form.is_subset(&graph) && !form.contains(PUBLISHED)));
    assert_eq!(BTreeSet::from_iter(forms.iter().flatten()).len(), 49);
    // One extra belief states the same order without a graph.
    assert_eq!(of_body("!ev0; ((!ev1; .wait(p); !ev4) |&| (!ev2; +p; !ev5)); !ev6"), graph);
}
