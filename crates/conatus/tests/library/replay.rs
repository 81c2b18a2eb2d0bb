use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use conatus::{Action, Builder, Clock, Ending, Error, Literal, Percepts};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Log, Project, literal};

const AGENTS: [&str; 3] = ["a.asl", "b.asl", "c.asl"];

/// Steps whose outcome or order differs from run to run.
const STEPS: [&str; 16] = [
    ".wait(1)",
    ".wait(math.random(3))",
    ".print(math.random)",
    ".print(system.time)",
    ".nano_time(N#); .print(N#)",
    ".time(_, _, _, M#); .print(M#)",
    ".print(host.noise(#))",
    ".send(a, tell, news(math.random))",
    ".broadcast(achieve, answer(#))",
    ".send(b, askOne, seen(_), R#, 2); .print(R#)",
    "work(#)",
    "work(#); .findall(X, seen(X), L#); .print(L#)",
    "(work(#) ||| .wait(1))",
    "!!answer(#)",
    "for (.range(I#, 1, 200)) { -+count(I#) }",
    ".wait(seen(_), 2, E#); .print(E#)",
];

const REACTIONS: &str = "+seen(X) <- .print(saw(X, system.time)).  +news(X)[source(S)] <- .print(S, X).
    +!answer(N) <- work(N); .print(answered(N)).  -!answer(N)[error_msg(M)] <- .print(N, M).";

fn program() -> impl Strategy<Value = String> {
    let body = prop::collection::vec(prop::sample::select(&STEPS[..]), 1..7).prop_map(|steps| {
        let numbered = steps.iter().enumerate().map(|(index, step)| step.replace('#', &index.to_string()));
        numbered.collect::<Vec<_>>().join("; ")
    });
    (body.clone(), body).prop_map(|(g, h)| format!("!g. !h. +!g <- {g}. +!h <- {h}.\n{REACTIONS}"))
}

/// Adds an environment and a function whose answers, and their timing, depend on the real time.
fn unpredictable(builder: Builder) -> Builder {
    let start = Instant::now();
    let noise = move || start.elapsed().subsec_nanos() / 7;
    builder.function("host.noise", move |x: f64| x + f64::from(noise()) / 3.0).environment(move |action: Action| {
        thread::spawn(move || {
            thread::sleep(Duration::from_micros((noise() % 2000).into()));
            let audience = if noise() % 2 == 0 { Percepts::for_all() } else { Percepts::for_agent(action.agent()) };
            action.handle().perceive(audience.clear().with(Literal::new("seen", [noise() % 5])));
            if noise() % 4 == 0 { action.fail(noise().to_string()) } else { action.succeed() }
        });
    })
}

fn replay(recording: &Path) -> Result<(Ending, Vec<String>), Error> {
    let log = Log::default();
    let ending = log.watch(Builder::replay(recording)).load()?.run()?;
    Ok((ending, log.lines()))
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_recorded_run_replays_to_the_same_output_and_any_cut_to_its_start(
        programs in [program(), program(), program()],
        is_real in prop::bool::weighted(0.75),
        until in prop_oneof![3 => Just(u64::MAX), 1 => 1..6u64],
        cut in any::<prop::sample::Index>(),
    ) {
        let project = Project::new(&[0, 1, 2].map(|index| (AGENTS[index], &*programs[index])));
        let path = project.folder.path().join("run.jsonl");
        let builder = project.builder(&AGENTS).clock(if is_real { Clock::Real } else { Clock::Virtual }).until(until);
        let ending = unpredictable(builder).record(&path).load().unwrap().run().unwrap();
        prop_assert_eq!(replay(&path).unwrap(), (ending, project.log.lines()));

        let text = fs::read_to_string(&path).unwrap();
        let start = text.find(r#""mark",null]"#).unwrap() + 13;
        fs::write(&path, &text.as_bytes()[..start + cut.index(text.len() - start)]).unwrap();
        let (cut_ending, lines) = replay(&path).unwrap();
        prop_assert_eq!(cut_ending, Ending::Cut);
        prop_assert!(project.log.lines().starts_with(&lines));
    }
}

#[test]
fn recording_does_not_change_a_run() {
    let source = "!g. +!g <- for (.range(I, 1, 20)) { .wait(math.random(9)); work; .broadcast(tell, n(I)) }.
        +n(I)[source(S)] <- .print(S, I, \" \", system.time).";
    let output = |is_recorded: bool| {
        let project = Project::new(&AGENTS.map(|name| (name, source)));
        let builder = project.builder(&AGENTS).clock(Clock::Virtual).environment(Action::succeed);
        let builder = if is_recorded { builder.record(project.folder.path().join("run.jsonl")) } else { builder };
        builder.load().unwrap().run().unwrap();
        project.log.lines()
    };
    assert_eq!(output(true).len(), 120);
    assert_eq!(output(true), output(false));
}

#[test]
fn a_system_that_was_run_several_times_replays_as_one_run() {
    let project = Project::new(&[("a.asl", "!w. +!w <- .wait(never). +!say(X) <- .print(X).")]);
    let path = project.folder.path().join("run.jsonl");
    let mut system = project.builder(&["a.asl"]).record(&path).load().unwrap();
    for goal in ["say(1)", "say(2)"] {
        system.handle().add_goal("a", literal(goal));
        system.run().unwrap();
    }
    drop(system);
    assert_eq!(project.log.lines().len(), 4);
    assert_eq!(replay(&path).unwrap(), (Ending::Quiet, project.log.lines()));
}
