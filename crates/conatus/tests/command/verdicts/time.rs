//! When time passes, on either clock and in the checker.

use super::{SAY, on, verdict};
use crate::support::folder_with;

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
fn any_number_of_ticks_can_pass_in_a_long_loop_that_ends() {
    let agents = ["!g. +!g <- for (.range(_, 1, 1100)) { n }; finish.", "!g. +!g <- .wait(5); bark."];
    let world = "action n. action finish <- +finished. action bark <- +barked.";
    assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "A[] (barked -> finished)"])), "fails");
    assert!(on(&agents, world, &["traces", "--bound", "2000"]).stdout.contains("b:bark a:finish"));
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
fn traces_refuses_a_percept_that_reads_the_clock() {
    let outcome =
        on(&["+late <- say.", "!g. +!g <- .wait(6); say."], "percept late : system.time > 3. action say.", &["traces"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("a percept that reads the clock"), "{outcome:?}");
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
fn an_overrun_lasts_several_ticks_whichever_trace_is_wanted() {
    let agent = ["!g. +!g <- !try[hard_deadline(3)]; !g. +!try <- poll. -!g <- alarm."];
    for trace in ["some", "shortest", "fastest"] {
        let arguments = ["verify", "--trace", trace, "-q", "A[] not ringing"];
        assert_eq!(verdict(&on(&agent, "action poll. action alarm <- +ringing.", &arguments)), "fails", "{trace}");
    }
}

#[test]
fn the_reason_of_a_wait_tells_its_whole_duration() {
    let agent = ["!g. !watch.
        +!g <- .set.create(S); .choose(N, [0, 1]); .wait(N); .set.add_all(S, [N, 1]); !!h(S); .wait(2 - N); .set.clear(S).
        +!h(S) <- .wait(.length(S) + 5).
        +!watch <- .wait(4); .suspended(h(_), wait(_)[time(T)]); say(T)."];
    for ticks in [6, 7] {
        assert_eq!(verdict(&on(&agent, SAY, &["verify", "-q", &format!("E<> said({ticks})")])), "holds", "{ticks}");
    }
}

#[test]
fn an_anonymous_variable_can_pass_an_elapsed_time_on() {
    let agent = ["!g. !signal. +!g <- .choose(N, [1, 2]); .wait(N); !!f(_).
        +!f(Elapsed) <- .wait(go, -1, Elapsed); say(Elapsed). +!signal <- .wait(5); +go."];
    for ticks in [3, 4] {
        assert_eq!(verdict(&on(&agent, SAY, &["verify", "-q", &format!("E<> said({ticks})")])), "holds", "{ticks}");
    }
}

#[test]
fn a_frozen_wait_is_timed_past_its_deadline_on_either_clock() {
    let timer =
        "ok. !g. +!g <- maintain (ok) { .wait(never, 2, E) |&| -ok }; .print(E). +!repair achieves ok <- .wait(ok).";
    let worker = "!g. +!g <- for (.range(I, 1, 100)) { X = I }; .send(a, tell, ok).";
    let run = |clock| on(&[timer, worker], "", &["run", "--fuel", "10", "--clock", clock]).stdout;
    assert_eq!([run("real"), run("virtual")], ["[a] 30\n"; 2]);
}

#[test]
fn any_elapsed_time_is_right() {
    for (wait, expected) in [("never, 1e17", "1e17"), ("go, -1", "3e18"), ("go, 1e30", "3e18"), ("go, 4e18", "3e18")] {
        let agent =
            format!("!g. !h. +!g <- .wait({wait}, E); .eval(R, E == {expected}); say(R). +!h <- .wait(3e18); +go.");
        assert_eq!(on(&[&agent], SAY, &["run", "--clock", "virtual"]).stdout, "[world] true\n", "{wait}");
    }
}

#[test]
fn a_turn_that_rests_on_a_lucky_draw_does_not_end_an_overrun() {
    let world = "percept ping : .my_name(Me) & asked(Me) & .choose(X, [1, 2]) & X == 1.
        action ask(Whom) <- +asked(Whom). action answer <- .my_name(Me); -asked(Me). action await when not asked(_).
        action n. action mark <- +marked. action bark : marked <- +barked. action bark.";
    let verify = |steps| {
        let asker = format!(
            "!g. +!w(N) <- for (.range(_, 1, N)) {{ n }}.
            +!g <- .wait(1); (.wait(1); bark) ||| (!w({steps}); ask(b); await; !w(9); mark; !w({steps}))."
        );
        on(&[&asker, "+ping <- answer."], world, &["verify", "-q", "A[] not barked"])
    };
    assert_eq!((verdict(&verify(400)), verdict(&verify(600))), ("holds", "fails"));
}

#[test]
fn traces_refuse_an_endless_wait_for_an_event_that_a_later_tick_may_allow() {
    for event in ["e : system.time > 3 & not z <- +z", "e : not z <- system.time > 3; +z"] {
        let world = format!("percept z. action go. event {event}.");
        let outcome = on(&["!g. +!g <- .wait(z); go."], &world, &["traces"]);
        assert!(outcome.status == 2 && outcome.stderr.contains("reads the clock"), "{outcome:?}");
        assert!(on(&["!g. +!g <- .wait(z, 9); go."], &world, &["traces"]).stdout.contains("ok: e go"));
    }
}

#[test]
fn a_wait_that_outlasts_the_integers_fails_only_if_it_has_to_say_how_long_it_took() {
    for (elapsed, expected) in [("_", "yes"), ("T", "no")] {
        let agent = format!(
            "!g. !h. +!g <- .wait(p, -1, {elapsed}); say(yes). -!g[error(arithmetic_error)] <- say(no).
            +!h <- .wait(1000000000); .wait(1000000000); +p."
        );
        let outcome = on(&[&agent], SAY, &["run", "--integers", "--clock", "virtual"]);
        assert_eq!(outcome.stdout, format!("[world] {expected}\n"), "{outcome:?}");
        let query = format!("A<> said({expected})");
        assert_eq!(verdict(&on(&[&agent], SAY, &["verify", "--integers", "-q", &query])), "holds");
    }
}

#[test]
fn the_real_clock_moves_between_timed_waits_that_a_busy_loop_renews() {
    let agent = "!g. !h. +!g <- .wait({+ping}, -1, T); if (T > 0) { say(late) }; !g.
        +!h <- step; .signal({+ping}); step; step; !h.";
    let outcome = on(&[agent], &format!("{SAY} action step."), &["run", "--until", "30"]);
    assert_eq!(outcome.status, 0, "{outcome:?}");
}

#[test]
fn each_round_of_a_trace_must_overrun_anew() {
    // Only before `ready` can `b` poll, but it comes to the same state in each later round.
    let agents = [
        "!g. +!g <- .wait(2); bark; !g.",
        "!g. +!g : not ready <- poll; !g. +!g <- !h. +!h <- open; close; await; !h.",
    ];
    let world = "percept ready. action poll : .choose(X, [1, 2]) & X == 1 <- +ready. action poll.
        action open <- +open. action close <- -open. action await when barked <- -barked.
        action bark : ready & open <- +barked; +late. action bark : ready <- +barked; -late. action bark.";
    let verify = |query| verdict(&on(&agents, world, &["verify", "-q", query])).to_owned();
    assert_eq!([verify("E<> late"), verify("ltl <> [] not late")], ["holds", "holds"]);
    let toggling = ["!g. +!g <- .wait(2); y; !g.", "!g. +!g <- z; !g."];
    let world = "action y. action z : p <- -p. action z <- +p. percept p.";
    for query in ["ltl []<> p", "ltl []<> (p | believes(a, p) & false)"] {
        assert_eq!(verdict(&on(&toggling, world, &["verify", "--fairness", "none", "-q", query])), "holds", "{query}");
    }
}

#[test]
fn a_run_counts_in_which_time_passes_only_while_no_deadline_is_pending() {
    let agent = "!g. +!g <- w; (.wait(q, 5, E) ||| (X = 1; s)); if (E > 0) { y }; reset; !g.";
    let world = "percept q. action w when p. action s <- +armed; .wait(9). action y <- +d.
        action reset <- -p; -q; -armed. event z : not p <- +p. event u : armed & not q <- +q.";
    assert_eq!(verdict(&on(&[agent], world, &["verify", "-q", "ltl []<> did(a, reset) -> <> d"])), "fails");
}

#[test]
fn merged_turns_do_not_decide_whether_events_may_hold_the_clock() {
    let world = "action v. action y <- +d. action w when p <- -p. event z : not p <- +p.";
    for first in ["w", "v"] {
        let agent = format!("!g. +!g <- {first}; ((.wait(1); y) ||| w); !g.");
        // A query that reads goals has no turn merged.
        for goal in ["d", "(d | intends(a, g) & false)"] {
            let query = format!("ltl []<> p -> <> {goal}");
            assert_eq!(verdict(&on(&[&agent], world, &["verify", "-q", &query])), "fails", "{agent} {goal}");
        }
    }
}

#[test]
fn a_duration_of_no_ticks_does_not_let_events_hold_the_clock() {
    let world = "action y <- +d. action w when p <- .wait(0); -p. event z : not p <- +p.";
    let agents = ["!g. +!g <- .wait(2); y.", "!g. +!g <- w; !g."];
    assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "A<> d"])), "holds");
}
