use std::collections::HashSet;

use conatus_compiler::Settings;
use conatus_engine::image::{Limit, Trigger};
use conatus_engine::{Agent, Fault, Growing};

use crate::copies::BUSY;
use crate::support::{Transcript, agent_of};

const ROUTES: &str = r#"
    +!short <- +at(3); +name("ab"); !!guard.
    +!long <- .wait(40);
        for (.range(I, 1, 3000)) { +junk(I, f(I)); !!nothing; ?junk(I, _) }; .abolish(junk(_, _));
        for (.range(I, 1, 3)) { -+at(I) }; .concat(a, b, Name); +name(Name);
        .send(other, askOne, late, _, 1); !!guard.
    +!elsewhere <- +at(4); +name("ab"); !!guard.
    +!nothing.
    +!guard : at(X) <- !ask(f(X, _)); .print(never).
    +!ask(Question) <- .send(other, askOne, Question, _, 1000).
"#;

pub(crate) fn encoding(agent: &mut Agent<Growing>, now: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    agent.encode(now, &mut bytes).unwrap();
    bytes
}

/// The encoding of an agent that has pursued a goal until only the long ask is left, some ticks after that began.
fn after(goal: &str, ticks: u64) -> Vec<u8> {
    let (mut agent, mut host) = (agent_of(ROUTES, &Settings::default()), Transcript::default());
    let goal = agent.terms().atom(goal).unwrap();
    agent.post_event(Trigger::Achieve, goal).unwrap();
    loop {
        let now = host.now;
        host.turn(&mut agent);
        if host.now >= now + 1000 {
            return encoding(&mut agent, now + ticks);
        }
    }
}

#[test]
fn one_state_has_one_encoding_whatever_the_route() {
    // The long way leaves garbage, an index, other serial numbers, a string in the heap, and a later clock.
    assert_eq!(after("short", 0), after("long", 0));
}

#[test]
fn another_belief_or_another_remaining_delay_has_another_encoding() {
    assert_ne!(after("short", 0), after("elsewhere", 0));
    assert_ne!(after("short", 0), after("short", 1));
}

#[test]
fn each_point_of_a_run_that_ends_has_its_own_encoding() {
    let (mut agent, mut host, mut seen) =
        (agent_of(BUSY, &Settings::default().with_fuel(1)), Transcript::default(), HashSet::new());
    while host.turn(&mut agent) {
        let bytes = encoding(&mut agent, host.now);
        assert_eq!(bytes, encoding(&mut agent.clone(), host.now));
        assert!(seen.insert(bytes));
    }
}

#[test]
fn a_loop_comes_back_to_the_same_encoding() {
    let source = "n(0). !tick. +!tick : n(N) <- -+n((N + 1) mod 3); .wait(10); !tick.";
    let (mut agent, mut host) = (agent_of(source, &Settings::default()), Transcript::default());
    let states: HashSet<_> = (0..1000).map(|_| host.turn(&mut agent).then(|| encoding(&mut agent, host.now))).collect();
    assert_eq!(states.len(), 3);
}

#[test]
fn encoding_an_idle_agent_leaves_no_garbage() {
    let mut agent = agent_of("a(1). b(2).", &Settings::default());
    Transcript::default().turn(&mut agent);
    let words = agent.heap_words();
    encoding(&mut agent, 0);
    assert_eq!(agent.heap_words(), words);
}

#[test]
fn a_cyclic_term_is_refused() {
    let mut agent =
        agent_of("!go. +!go <- X = f(X); .wait(1); .print(X).", &Settings::default().with_limit(Limit::TermSize, 1000));
    Transcript::default().turn(&mut agent);
    assert_eq!(agent.encode(0, &mut Vec::new()), Err(Fault::Limit(Limit::TermSize)));
}
