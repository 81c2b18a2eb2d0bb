//! Programs that are kept as folders of `tests/verdicts`.

use std::path::Path;

use super::verdict;
use crate::support::{Outcome, conatus_in, folder_with};

/// Gives a command in the folder of a case. Its queries come last.
fn command(case: &str, line: &str, queries: &[&str]) -> Outcome {
    let arguments = Vec::from_iter(line.split(' ').chain(queries.iter().flat_map(|query| ["-q", query])));
    conatus_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/verdicts").join(case), &arguments)
}

/// What a run prints on the virtual clock.
fn run(case: &str, target: &str) -> String {
    command(case, &format!("run {target} --clock virtual"), &[]).stdout
}

#[track_caller]
fn assert_verdict(case: &str, target: &str, query: &str, expected: &str) {
    assert_eq!(verdict(&command(case, &format!("verify {target}"), &[query])), expected, "{target}: {query}");
}

const ONE: &str = "a.asl --world w.world";
const TWO: &str = "a.asl b.asl --world w.world";

#[test]
fn the_checker_spends_the_fuel_of_a_run() {
    let target = "worker.asl guard.asl --world w.world";
    assert_eq!(run("fuel-differs", target), "[world] CRASH\n[world] armed\n");
    assert_verdict("fuel-differs", target, "A[] not crash", "fails");
    let slower = format!("{target} --fuel 1000");
    assert_eq!(run("fuel-differs", &slower), "[world] armed\n[world] finished safely\n");
    assert_verdict("fuel-differs", &slower, "A[] not crash", "holds");
}

#[test]
fn a_conjunction_is_achieved_in_any_order_or_by_its_parts() {
    assert_eq!(run("maintain-conjunction", "a.asl"), "[a] done\n");
    assert_eq!(run("maintain-conjunction", "b.asl"), "[b] done\n");
    let printed = |plans: &str| {
        let source = format!("!g. +!g <- achieve (a & b); .print(done). -!g <- .print(failed). {plans}");
        crate::support::run_agent(&source, &[]).stdout.replace("[main] ", "").replace('\n', " ")
    };
    assert_eq!(printed("+!x achieves b & a <- .print(both); +a; +b. +!y achieves a <- .print(a); +a."), "both done ");
    assert_eq!(printed("a. +!x achieves a <- .print(a). +!y achieves b <- .print(b); +b."), "b done ");
    assert_eq!(printed("+!x achieves a <- +a. +!y achieves b <- -a; +b."), "failed ");
}

#[test]
fn a_run_and_the_checker_have_one_memory_limit() {
    let mut fits = Vec::new();
    for words in (100..=460).step_by(20) {
        let target = format!("{ONE} --limit memory={words}");
        let outcome = command("memory-limit", &format!("run {target} --clock virtual --until 500"), &[]);
        let is_well = outcome.stdout.is_empty() && outcome.stderr.is_empty();
        assert_verdict("memory-limit", &target, "A[] not bad & not overflow", if is_well { "holds" } else { "fails" });
        fits.push(is_well);
    }
    assert!(fits.contains(&true) && fits.contains(&false), "{fits:?}");
}

#[test]
fn a_program_that_reads_a_message_identifier_sees_that_of_a_run() {
    assert_eq!(run("message-id", &format!("{TWO} --until 50")), "[world] BAD\n");
    assert_verdict("message-id", TWO, "A[] not bad", "fails");
    assert_verdict("message-id", TWO, "A<> bad", "holds");
}

#[test]
fn a_query_sees_what_comes_and_goes_within_a_turn() {
    for query in ["A[] not believes(a, armed)", "A[] not intends(a, fire)", "A[] not desires(a, fire)"] {
        let outcome = command("mid-turn-state", &format!("verify {ONE}"), &[query]);
        assert!(verdict(&outcome) == "fails" && outcome.stdout.contains("+armed -armed"), "{outcome:?}");
    }
    let endless = "!g. +!g <- .send(a, tell, p(1)); +p(2); -p(1)[source(_)]; .wait(1); !g.";
    let outcome =
        conatus_in(folder_with(&[("a.asl", endless)]).path(), &["verify", "a.asl", "-q", "A[] not believes(a, p(2))"]);
    assert_eq!(verdict(&outcome), "fails");
    assert_verdict("mid-turn-state", ONE, "believes(a, armed) --> not believes(a, armed)", "holds");
}

#[test]
fn a_percept_in_a_query_is_true_where_it_is_perceived() {
    let target = "pump.asl --world tank.world";
    assert_verdict("percept-name-in-query", target, "A[] not low", "fails");
    assert_verdict("percept-name-in-query", target, "low --> false", "fails");
    assert_verdict("percept-name-in-query", target, "A[] not (low & level(3))", "holds");
}

#[test]
fn the_real_clock_serves_deadlines_in_the_verified_order() {
    assert_verdict("real-clock-drift", TWO, "A[] not bad", "holds");
    // These compete for the processors, so each is late in its own way.
    std::thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| assert_eq!(command("real-clock-drift", &format!("run {TWO}"), &[]).stdout, "[world] ok\n"));
        }
    });
}

#[test]
fn a_loop_under_retry_is_flat_or_gets_a_warning() {
    let outcome = command("retry-loops", &format!("run {ONE} --clock virtual --limit goal-depth=16 --until 100"), &[]);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    assert_eq!(command("retry-loops", &format!("check {ONE}"), &[]).stderr, "");
    assert_verdict("retry-loops", ONE, "A[] not overflow", "holds");
    assert!(command("retry-loops", "check endless.asl", &[]).stderr.contains("retries without end"));
}

#[test]
fn one_seed_gives_one_draw() {
    assert_eq!(run("seeded-random", ONE), "[world] good\n");
    assert_verdict("seeded-random", ONE, "A[] not bad", "holds");
}

#[test]
fn a_string_switches_no_feature_on() {
    let [plain, with_string] = ["a", "b"]
        .map(|name| run("strings-switch-features", &format!("{name}.asl")).replace(&format!("[{name}] "), ""));
    assert_eq!(plain, with_string);
    assert!(plain.contains("finished"), "{plain}");
}

#[test]
fn what_is_suspended_starts_no_action() {
    assert_eq!(run("suspended-action-starts", ONE), "");
    assert_verdict("suspended-action-starts", ONE, "A[] not crash", "holds");
    assert_verdict("suspended-action-starts", ONE, "A<> did(a, drive)", "holds");
    assert_eq!(run("suspended-action-starts", "suspend.asl --world suspend.world"), "[suspend] halted\n");
    let traces = command("suspended-action-starts", "traces suspend.asl --world suspend.world", &[]);
    assert_eq!(traces.stdout, "stuck: prime\n");
}

#[test]
fn time_passes_in_a_loop_of_untimed_actions() {
    assert_eq!(command("time-lock", &format!("run {ONE}"), &[]).stdout, "[world] BAD\n");
    assert_verdict("time-lock", ONE, "A[] not bad", "fails");
    assert_verdict("time-lock", ONE, "A[] not deadlock", "holds");
    assert!(command("time-lock", &format!("traces {ONE} --bound 3"), &[]).stdout.contains("ok: tick bad\n"));
}

#[test]
fn traces_lists_the_run_in_which_an_event_never_comes() {
    assert_eq!(command("traces-forces-events", &format!("traces {ONE}"), &[]).stdout, "ok: start work\nstuck:\n");
}

#[test]
fn traces_lists_the_run_in_which_both_branches_of_a_race_act() {
    let outcome = command("traces-misses-race", "run a.asl --stub-actions --clock virtual", &[]);
    assert_eq!(outcome.stderr, "[a] does a\n[a] does b\n");
    assert_eq!(command("traces-misses-race", "traces a.asl --stub-actions", &[]).stdout, "ok: a\nok: a b\nok: b\n");
}
