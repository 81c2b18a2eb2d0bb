//! Programs on which a run, the checker and `traces` could be led to disagree. Each is a folder of `tests/verdicts`.

use std::path::Path;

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

pub(crate) fn verdict(outcome: &Outcome) -> &str {
    outcome.stdout.split_once(':').unwrap_or_else(|| panic!("{outcome:?}")).0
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
fn a_program_that_reads_a_message_identifier_sees_that_of_a_run() {
    assert_eq!(run("message-id", &format!("{TWO} --until 50")), "[world] BAD\n");
    assert_verdict("message-id", TWO, "A[] not bad", "fails");
    assert_verdict("message-id", TWO, "A<> bad", "holds");
}

#[test]
fn a_program_that_only_passes_an_identifier_back_is_finite() {
    let asker = "!g. +!g <- .send(b, askOne, p(_), p(X)); -+got(X); !g.";
    let folder =
        folder_with(&[("a.asl", asker), ("b.asl", "+!kqml_received(S, askOne, _, Id) <- .send(S, tell, p(1), Id).")]);
    let outcome = conatus_in(folder.path(), &["verify", "a.asl", "b.asl", "-q", "A[] not believes(a, got(2))"]);
    assert_eq!(verdict(&outcome), "holds");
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

#[cfg(unix)]
#[test]
fn a_host_that_was_asleep_keeps_the_order_and_fires_no_burst() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let source =
        "!g. !h. +!g <- for (.range(_, 1, 6)) { .print(system.time); .wait(40) }. +!h <- .wait(210); .print(late).";
    let folder = folder_with(&[("a.asl", source)]);
    let mut command = crate::support::command_in(folder.path(), &["run", "a.asl"]);
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(|line| line.unwrap()[4..].to_owned());
    let first = lines.next();
    kill_process(Pid::from_child(&child), Signal::STOP).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(400));
    kill_process(Pid::from_child(&child), Signal::CONT).unwrap();
    let mut lines = Vec::from_iter(first.into_iter().chain(lines));
    assert!(child.wait().unwrap().success());
    assert_eq!(lines.pop().unwrap(), "late");
    let times = Vec::from_iter(lines.iter().map(|line| line.parse::<u64>().unwrap()));
    assert!(times.len() == 6 && times.windows(2).all(|pair| pair[1] >= pair[0] + 40), "{times:?}");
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

/// Gives a command on agents called `a`, `b` and so on, in a world.
pub(crate) fn on(agents: &[&str], world: &str, arguments: &[&str]) -> Outcome {
    let names = ["a.asl", "b.asl", "c.asl"];
    let files = Vec::from_iter(names.into_iter().zip(agents.iter().copied()).chain([("w.world", world)]));
    conatus_in(folder_with(&files).path(), &[arguments, &names[..agents.len()], &["--world", "w.world"]].concat())
}

#[test]
fn a_query_sees_a_percept_however_it_is_looked_up() {
    for query in ["E<> X = lit & X", "E<> .belief(lit)", "E<> .count(lit[source(percept)], 1)"] {
        let outcome = on(&["!g. +!g <- on."], "action on <- +on. percept lit : on.", &["verify", "-q", query]);
        assert_eq!(verdict(&outcome), "holds", "{query}");
    }
}

#[test]
fn any_number_of_ticks_can_pass_in_a_long_loop_that_ends() {
    let agents = ["!g. +!g <- for (.range(_, 1, 1100)) { n }; finish.", "!g. +!g <- .wait(5); bark."];
    let world = "action n. action finish <- +finished. action bark <- +barked.";
    assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "A[] (barked -> finished)"])), "fails");
    assert!(on(&agents, world, &["traces", "--bound", "2000"]).stdout.contains("b:bark a:finish"));
}

#[test]
fn a_handler_in_a_suspended_block_waits_for_the_repair() {
    let agent = "c. !g. !h. +!g <- maintain (c) { !k }. +!k <- .wait(100). -!k <- move.
        +!h <- .wait(1); -c; .wait(1); .fail_goal(k). +!r achieves c <- .wait(5); fix; +c.";
    let world = "action move <- .print(move). action fix <- .print(fix).";
    assert_eq!(on(&[agent], world, &["run", "--clock", "virtual"]).stdout, "[world] fix\n[world] move\n");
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
fn the_formula_of_an_achieve_may_start_with_a_parenthesis() {
    let agent = "c. !g. +!g <- achieve (a | b) & c; .print(done). +!z achieves a | b <- +a.";
    assert_eq!(on(&[agent], "", &["run"]).stdout, "[a] done\n");
}

#[test]
fn a_wait_takes_the_ticks_of_a_long_turn_on_either_clock() {
    let waiter = "!g. !h. +!g <- .wait(p, 100, E); .print(E). +!h <- .wait(1); +p.";
    let with_long_test = format!("{waiter} !k. +!k <- .wait(p & .count(.range(_, 1, 55000), _)).");
    let timer = "!g. +!g <- .wait(p, -1, E); .print(E).";
    let worker = "!g. +!g <- .count(.range(_, 1, 55000), _); .send(a, tell, p).";
    for agents in [&[&*with_long_test][..], &[timer, worker]] {
        let [real, simulated] = ["real", "virtual"].map(|clock| on(agents, "", &["run", "--clock", clock]).stdout);
        assert!(real == simulated && ["[a] 5\n", "[a] 6\n"].contains(&&*real), "{real} {simulated}");
    }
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
fn an_idle_agent_that_is_over_its_memory_limit_is_left_alone() {
    let agents = ["!g. +!g <- .wait(10); ok.", "!g. +!g <- .wait(2); on; .wait(2); off."];
    let world = "action ok <- +ok; .print(ok). action on <- +on. action off <- -on.
        percept p(I) : on & .my_name(a) & .range(I, 1, 100).";
    assert_eq!(on(&agents, world, &["run", "--limit", "memory=1000", "--clock", "virtual"]).stdout, "[world] ok\n");
    assert_eq!(verdict(&on(&agents, world, &["verify", "--limit", "memory=1000", "-q", "A[] not ok"])), "fails");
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
fn a_call_of_a_java_class_is_refused_with_its_line() {
    let outcome = on(&["!g.\n+!g <- pkg.foo(1)."], "", &["verify", "-q", "A[] true"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("a.asl:2 calls an internal action"), "{outcome:?}");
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
fn a_timed_wait_without_a_deadline_can_tell_an_overrun() {
    let timer = "!g. +!g <- .wait(go, -1, T); if (T > 0) { late }.";
    let (world, busy) = ("action nop. action late <- +late.", |rounds| {
        format!("!g. +!g <- for (.range(_, 1, {rounds})) {{ nop }}; .send(b, tell, go).")
    });
    for (rounds, expected) in [(20, "holds"), (1100, "fails")] {
        assert_eq!(verdict(&on(&[&busy(rounds), timer], world, &["verify", "-q", "A[] not late"])), expected);
    }
    let polling = "!g. +!g <- while (not never) { nop }.";
    let outcome = on(&[polling, timer], world, &["traces", "--bound", "2"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("times a wait without a deadline"), "{outcome:?}");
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
fn a_notice_comes_after_the_initial_goals() {
    let victim =
        "!g. +!g <- +x; .wait(1). +jag_shutting_down(_) : x <- say(after). +jag_shutting_down(_) <- say(before).";
    let world = "action say(X) <- +said(X); .print(X).";
    for notice in [".kill_agent(b, 5)", ".stopMAS(5)"] {
        let agents = [&format!("!g. +!g <- {notice}."), victim];
        assert_eq!(on(&agents, world, &["run", "--clock", "virtual"]).stdout, "[world] after\n");
        assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "A<> said(after)"])), "holds");
    }
}

#[test]
fn traces_has_the_reply_that_outlives_its_asker() {
    let folder = folder_with(&[
        ("a.asl", "!g. +!g <- .send(b, askOne, x(_), _, 2); .kill_agent(a)."),
        ("b.asl", "+?x(1) <- .wait(4). +?y(2) <- .wait(4)."),
        ("c.asl", r#"!g. +!g <- .wait(3); .create_agent(a, "heir.asl")."#),
        ("heir.asl", "!g. +!g <- .send(b, askOne, y(_), R, 9); R =.. [Name, _]; say(Name)."),
        ("w.world", "action say(X) <- .print(X)."),
    ]);
    let output = |command: &[&str]| {
        conatus_in(folder.path(), &[command, &["a.asl", "b.asl", "c.asl", "--world", "w.world"]].concat()).stdout
    };
    let said = output(&["run", "--clock", "virtual"]).replace("[world] ", "");
    assert_eq!(output(&["traces"]), format!("ok: a:say({})\n", said.trim_end()));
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
fn traces_refuses_a_percept_that_reads_the_clock() {
    let outcome =
        on(&["+late <- say.", "!g. +!g <- .wait(6); say."], "percept late : system.time > 3. action say.", &["traces"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("a percept that reads the clock"), "{outcome:?}");
}

#[test]
fn a_message_may_come_after_its_receiver_is_created() {
    let agents = [r#"!g. +!g <- .create_agent(k, "c.asl")."#, "!g. +!g <- .send(k, tell, x).", "+x <- got."];
    assert_eq!(verdict(&on(&agents, "action got.", &["verify", "-q", "A[] not did(k, got)"])), "fails");
}

#[test]
fn a_percept_that_nothing_reads_costs_the_fuel_of_a_run() {
    let outcome = on(&["!g. +!g <- .wait(y)."], "p. percept p.", &["verify", "--fuel", "1", "-q", "A<> deadlock"]);
    assert_eq!(verdict(&outcome), "holds");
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
fn a_belief_that_poses_as_a_percept_keeps_its_place() {
    let agent = "!g. +!g <- put(1); +p(3)[source(percept)]; nop; .findall(X, p(X), All); say(All).";
    let world = "percept p(X). action put(X) <- +p(X). action nop. action say(X) <- +said(X); .print(X).";
    assert_eq!(on(&[agent], world, &["run"]).stdout, "[world] [3,1]\n");
    assert_eq!(verdict(&on(&[agent], world, &["verify", "-q", "A<> said([3, 1])"])), "holds");
}

#[test]
fn a_long_timeout_leaves_the_elapsed_time_right() {
    for (timeout, wait, expected) in [("5e9", "5", "5"), ("1e300", "5", "5"), ("5e9", "6e9", "1")] {
        let agent =
            format!("!g. !h. +!g <- .wait({{+p}}, {timeout}, E); .print(E mod 4999999999). +!h <- .wait({wait}); +p.");
        assert_eq!(on(&[&agent], "", &["run", "--clock", "virtual"]).stdout, format!("[a] {expected}\n"));
    }
}

#[test]
fn no_run_goes_past_the_last_tick() {
    let agent = ["!g. +!g <- .wait(1e300); .wait(1e300); .print(beyond)."];
    assert_eq!(on(&agent, "", &["run", "--clock", "virtual"]).stdout, "");
    for command in [&["traces"][..], &["verify", "-q", "A[] true"]] {
        let outcome = on(&agent, "", command);
        assert!(outcome.status == 2 && outcome.stderr.contains("2^63 ticks"), "{outcome:?}");
    }
}

#[test]
fn a_world_tries_its_rules_in_order() {
    let world = "l(X) :- X = 2. l(X) :- X = 3. l(X) :- X = 1. l(7). action show : .findall(X, l(X), L) <- .print(L).";
    assert_eq!(on(&["!g. +!g <- show."], world, &["run"]).stdout, "[world] [7,2,3,1]\n");
}

#[test]
fn the_checker_has_the_beliefs_of_a_run_where_percepts_have_annotations() {
    for (beliefs, step, percepts, asked) in [
        ("", "off", "percept p[x] : true. percept p : on.", "p"),
        ("p[y].", "-p[x]", "percept p[x] : on.", "p[x]"),
        ("p(f[x]).", "off", "percept p(f) : on. percept p(f[x]) : on.", "p(_)[source(percept)]"),
    ] {
        let agent = format!("{beliefs} !g. +!g <- nop; {step}; nop; nop; .count({asked}, N); say(N).");
        let world = format!("on. {percepts} action nop. action off <- -on. action say(N) <- +said(N); .print(N).");
        let said = on(&[&agent], &world, &["run"]).stdout.replace("[world] ", "");
        assert_eq!(
            verdict(&on(&[&agent], &world, &["verify", "-q", &format!("A<> said({said})")])),
            "holds",
            "{agent}"
        );
    }
}
