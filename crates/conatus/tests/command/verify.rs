//! `conatus verify`

use serde_json::{Value, json};

use crate::docs::repository;
use crate::support::{Outcome, conatus_in, folder_with};

/// Checks an agent called `a`, and a world if there is one.
fn verify(agent: &str, world: &str, flags: &[&str]) -> Outcome {
    let folder = folder_with(&[("a.asl", agent), ("w.world", world)]);
    let target: &[&str] =
        if world.is_empty() { &["verify", "a.asl"] } else { &["verify", "a.asl", "--world", "w.world"] };
    conatus_in(folder.path(), &[target, flags].concat())
}

fn answer(agent: &str, world: &str, query: &str, flags: &[&str]) -> Value {
    let outcome = verify(agent, world, &[&["--json", "-q", query], flags].concat());
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"))
}

fn assert_verdicts(agent: &str, world: &str, verdicts: &[(&str, &str)]) {
    for (verdict, query) in verdicts {
        assert_eq!(answer(agent, world, query, &[])["verdict"], *verdict, "{query}");
    }
}

const ROADS: &str = "at(home).
    action fly : at(home) <- .wait(9); -+at(goal).
    action hop : at(home) <- .wait(2); -+at(inn).
    action hop : at(inn) <- .wait(3); -+at(goal).";
const TRAVELLER: &str =
    "!go.\n+!go <- .choose(Way, [air, land]); !by(Way).\n+!by(air) <- fly.\n+!by(land) <- hop; hop.";

#[test]
fn each_form_of_query_has_its_meaning() {
    assert_verdicts(
        TRAVELLER,
        ROADS,
        &[
            ("holds", "A[] at(_)"),
            ("fails", "A[] not at(inn)"),
            ("holds", "E<> at(inn)"),
            ("fails", "E<> at(inn) & at(home)"),
            ("holds", "A<> at(goal)"),
            ("fails", "A<> at(inn)"),
            ("holds", "E[] not at(inn)"),
            ("fails", "E[] not at(goal)"),
            ("holds", "at(inn) --> at(goal)"),
            ("fails", "at(home) --> at(inn)"),
            ("holds", "ltl (at(home) | at(inn)) U at(goal)"),
            ("fails", "ltl at(home) U at(goal)"),
            ("holds", "ltl at(goal) R (at(P) & P \\== sea)"),
            ("holds", "ltl <> [] at(goal) & not <> deadlock"),
            ("holds", "A[] did(a, fly) -> not at(inn)"),
            ("holds", "E<> did(Who, hop) & Who == a & at(inn)"),
            ("holds", "A[] at(inn) -> intends(a, by(land)) & desires(a, go)"),
            ("fails", "E<> at(inn) & intends(a, by(air))"),
        ],
    );
}

#[test]
fn the_shortest_trace_need_not_be_the_fastest() {
    let [shortest, fastest] =
        ["shortest", "fastest"].map(|kind| answer(TRAVELLER, ROADS, "E<> at(goal)", &["--trace", kind]));
    assert_eq!(shortest["trace"], json!([{"agent": "a", "action": "fly", "at": 0, "source": "a.asl:3"}]));
    assert_eq!([&shortest["time"], &fastest["time"], &fastest["trace"][1]["at"]], [9, 5, 2]);
}

#[test]
fn seven_philosophers_have_no_states_of_mere_bookkeeping() {
    let read =
        |name: &str| std::fs::read_to_string(repository().join("benches/verify/philosophers").join(name)).unwrap();
    let resize = |name| (name, read(name).replace("size(5)", "size(7)").replace("#5", "#7"));
    let folder = folder_with(&["Table.world", "philosopher.asl", "table.mas2j"].map(resize));
    let outcome = conatus_in(folder.path(), &["verify", "table.mas2j", "-q", "A[] not deadlock"]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, "holds: A[] not deadlock (2,847 states)\n"));
}

#[test]
fn an_event_may_come_at_any_tick_and_never_has_to() {
    let world = "action work <- +busy; .wait(3); -busy; +done. event knock : busy & not heard <- +heard.";
    assert_verdicts(
        "!g. +!g <- work.",
        world,
        &[("holds", "E<> heard"), ("fails", "A<> heard"), ("holds", "A<> done")],
    );
    let waiter = "!g. +!g <- .wait(rung).";
    assert_verdicts(
        waiter,
        "percept rung. event ring <- +rung.",
        &[("holds", "A[] not deadlock"), ("fails", "A<> rung")],
    );
    assert_verdicts(waiter, "percept rung.", &[("fails", "A[] not deadlock")]);
}

#[test]
fn deadlines_that_fall_together_come_in_either_order() {
    let world = "action paint(Colour) <- .wait(2); -+wall(Colour). percept wall(Colour).";
    let outcomes = [("holds", "E<> believes(a, done) & wall(red)"), ("holds", "E<> believes(a, done) & wall(blue)")];
    assert_verdicts("!g. +!g <- paint(red) |&| paint(blue); +done.", world, &outcomes);
}

#[test]
fn agents_may_come_and_go_and_stop_the_run() {
    let parent = r#"!g. +!g <- .create_agent(kid, "kid.asl"); .send(kid, askOne, age(_), age(N)); +knows(N); .kill_agent(kid); .stopMAS(5)."#;
    let folder = folder_with(&[("a.asl", parent), ("kid.asl", "age(3). !wait. +!wait <- .wait(never).")]);
    let queries =
        ["-q", "A<> believes(a, knows(3))", "-q", "A[] not deadlock", "-q", "ltl <> [] not believes(_, age(_))"];
    let outcome = conatus_in(folder.path(), &[&["verify", "a.asl"], &queries[..]].concat());
    assert_eq!(outcome.status, 0, "{outcome:?}");
}

#[test]
fn a_belief_that_is_told_is_seen_to_come_in_its_own_turn() {
    let agent = "!g. +!g <- -noted[source(_)]; .send(a, tell, noted); flip; !g.";
    let world = "action flip <- if (on) { -on } else { +on }.";
    assert_verdicts(agent, world, &[("holds", "E<> on & not believes(a, noted)")]);
}

#[test]
fn what_cannot_be_explored_is_refused_with_its_line() {
    let steps =
        [(".random(X); .print(X)", "random"), (".print(system.time)", "clock"), (".save_agent(\"x.asl\")", "file")];
    for (step, cause) in steps {
        let outcome = verify(&format!("!g.\n+!g <- .wait(1);\n{step}."), "", &["-q", "A[] true"]);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""));
        assert!(["a.asl:3", cause, "help: "].iter().all(|part| outcome.stderr.contains(part)), "{}", outcome.stderr);
    }
    let outcome = verify("!g. +!g <- toss.", "\naction toss <- +side(math.random).", &["-q", "A[] true"]);
    assert!(outcome.stderr.contains("w.world:2 draws a random number"), "{}", outcome.stderr);
    assert_verdicts("!g. +!g <- .random([x, y], X); +got(X).", "", &[("holds", "E<> believes(a, got(y))")]);
}

#[test]
fn at_a_limit_the_verdict_is_unknown_and_says_what_grows() {
    let cases = [
        ("n(0). !g. +!g : n(N) <- -+n(N + 1); .wait(1); !g.", "--max-states=500", "`n/1` of a keeps taking new values"),
        ("!g(0). +!g(N) <- +seen(N); .wait(1); !g(N + 1).", "--max-memory=2", "`seen/1` of a keeps growing"),
        (
            "!g. +!g <- !!h; .wait(1); !g. +!h <- .wait(no).",
            "--max-states=100",
            "the set of intentions of a keeps growing",
        ),
        ("!g. +!g <- .wait(1); !g.", "--max-time=0", "`--max-time`"),
    ];
    for (agent, limit, cause) in cases {
        let outcome = verify(agent, "", &["-q", "A[] true", limit]);
        assert!(
            outcome.status == 3 && outcome.stdout.starts_with("unknown: ") && outcome.stderr.contains(cause),
            "{outcome:?}"
        );
    }
}

#[test]
fn an_endless_system_can_still_have_a_counterexample() {
    let agent = "n(0). !g. +!g : n(N) <- .choose(Step, [0, 1]); -+n(N + Step); .wait(1); !g.";
    assert_verdicts(agent, "", &[("fails", "A[] not believes(a, n(20))"), ("fails", "A<> believes(a, n(20))")]);
}

#[test]
fn a_counterexample_replays() {
    let agent = "!g. +!g <- .choose(N, [1, 2, 3]); .print(N); set(N); .wait(4); .print(late); set(0).";
    let world = "action set(N) <- .wait(N); -+dial(N). event jam : dial(3) <- +jammed; .print(jam).";
    let folder = folder_with(&[("a.asl", agent), ("w.world", world)]);
    let flags = [
        "verify",
        "a.asl",
        "--world",
        "w.world",
        "--trace=shortest",
        "--record=c.jsonl",
        "-q",
        "A[] not (jammed & dial(0))",
    ];
    assert_eq!(conatus_in(folder.path(), &flags).status, 1);
    let replay = conatus_in(folder.path(), &["replay", "c.jsonl"]);
    let mut lines: Vec<_> = replay.stdout.lines().collect();
    lines[1..].sort_unstable();
    assert_eq!((replay.status, lines), (0, vec!["[a] 3", "[a] late", "[world] jam"]));
}

#[test]
fn bounds_are_enough_and_one_slot_fewer_is_not() {
    let agent = "!g. +!g <- .choose(N, [1, 3]); for (.range(I, 1, N)) { !!job(I) }; .wait(2); !g.
        +!job(I) <- !work(I). +!work(_) <- .wait(1).";
    let bounds = verify(agent, "", &["--bounds", "--json"]);
    let bounds = &serde_json::from_str::<Value>(&bounds.stdout).unwrap()["bounds"][0];
    for (limit, key) in [("events", "events"), ("intentions", "intentions"), ("goal-depth", "goal_depth")] {
        let most = bounds[key].as_u64().unwrap();
        for (slots, verdict) in [(most, "holds"), (most - 1, "fails")].into_iter().filter(|&(slots, _)| slots > 0) {
            let flags = ["--limit", &format!("{limit}={slots}")];
            assert_eq!(answer(agent, "", "A[] not overflow", &flags)["verdict"], verdict, "{limit}={slots}");
        }
    }
    assert_eq!(bounds["intentions"], 4);
}

#[test]
fn a_file_of_queries_is_read_as_people_save_it() {
    let queries = "\u{feff}// Safety\r\nA[] at(_)  // always somewhere\r\n\r\n/* Liveness */ A<> at(inn)";
    let folder = folder_with(&[
        ("a.asl", TRAVELLER),
        ("w.world", ROADS),
        ("all.q", queries),
        ("bad.q", "E<> at(inn)\nE<> at(\n"),
    ]);
    let run = |file| {
        conatus_in(folder.path(), &["verify", "a.asl", "--world", "w.world", "--json", "-q", file, "-q", "E<> true"])
    };
    let (good, bad) = (run("all.q"), run("bad.q"));
    let asked = good.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["query"].clone());
    assert_eq!((good.status, json!(Vec::from_iter(asked))), (1, json!(["A[] at(_)", "A<> at(inn)", "E<> true"])));
    assert!(bad.status == 2 && bad.stdout.is_empty() && bad.stderr.contains("bad.q:2:"), "{bad:?}");
}

#[test]
fn a_query_that_cannot_be_meant_gets_a_message() {
    let deep = format!("ltl {}p", "<> ".repeat(10_000));
    let wide = format!("ltl {}", Vec::from_iter((0..40).map(|n| format!("<> [] at({n})"))).join(" | "));
    let cases = [
        ("at(home)", 2, "this is not a query"),
        ("A[] <> at(home)", 2, "they nest after `ltl`"),
        ("ltl at(home) U", 2, "expected a formula"),
        ("ltl (at(home)", 2, "expected `)`"),
        ("E<> at(home) && at(inn)", 2, "write `&`"),
        (&deep, 2, "nests deeper"),
        (&wide, 2, "too large"),
        ("A[] not att(home)", 2, "did you mean `at/1`?"),
        ("A[] not believes(b, at(_))", 2, "there is no agent `b`"),
        ("A[] not believes(a, at(_))", 2, "no program has the belief `at/1`"),
        ("A[] not intends(a, goo)", 2, "did you mean `go/0`?"),
        ("A[] not did(a, swim)", 2, "no program has the action `swim/0`"),
        ("A[] at(P) -> P = home", 0, "each has its own variables"),
    ];
    for (query, status, message) in cases {
        let outcome = verify(TRAVELLER, ROADS, &["-q", query]);
        assert!(outcome.status == status && outcome.stderr.contains(message), "{query:.40}: {outcome:?}");
    }
    let outcome = verify("!g. +!g <- +armed.", ROADS, &["-q", "A[] not armed"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("`believes(Agent, armed)`"), "{outcome:?}");
}
