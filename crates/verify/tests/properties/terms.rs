//! One term, built in several ways: with parts that are bound early or late, shared or copied. Minds that have it may be
//! merged only if no program can tell the ways apart.

use std::collections::BTreeSet;
use std::sync::Arc;

use conatus_system::{Clock, Incident, Line, Observer, Options, System};
use conatus_verify::{Settings, Verdict};
use fastrand::Rng;

use crate::support::{Project, check, seeds};

const WAYS: usize = 8;
const LEAVES: [&str; 6] = ["a", "b", "1", "0.5", "\"x\"", "U"];
const TESTS: [&str; 8] = [
    "X = Y",
    "X == Y",
    "X < Y",
    "R = X",
    "X = _[R]",
    "X =.. R",
    ".copy_term(X, R)",
    ".setof(Z, .member(Z, [X, Y, f[a, b]]), R)",
];

/// The bindings that a way of building makes after its term. Which term it is rests on `shape` alone.
struct Way {
    shape: Rng,
    manner: Rng,
    bindings: Vec<String>,
}

impl Way {
    fn perhaps_late(&mut self, text: String) -> String {
        if self.manner.u32(..4) > 0 {
            return text;
        }
        let variable = format!("T{}", self.bindings.len());
        self.bindings.push(format!("{variable} = {text}"));
        variable
    }

    fn term(&mut self, depth: u32) -> String {
        if depth == 0 || self.shape.u32(..5) == 0 {
            let leaf = self.shape.choice(LEAVES).unwrap();
            return self.perhaps_late(leaf.to_owned());
        }
        let core = if self.shape.bool() { format!("f({})", self.term(depth - 1)) } else { "f".to_owned() };
        let (core, mut annotations) = (self.perhaps_late(core), [self.term(depth - 1), self.term(depth - 1)]);
        self.manner.shuffle(&mut annotations);
        let [first, second] = annotations;
        let rest = self.perhaps_late(format!("[{second}]"));
        self.perhaps_late(format!("{core}[{first} | {rest}]"))
    }
}

fn random_project(seed: u64) -> Project {
    let plan = |number: usize| {
        let manner = Rng::with_seed(seed * WAYS as u64 + number as u64);
        let mut way = Way { shape: Rng::with_seed(seed), manner, bindings: Vec::new() };
        let first = way.term(2);
        way.shape = Rng::with_seed(seed);
        let second = if way.manner.bool() { way.term(2) } else { "X".to_owned() };
        way.bindings.reverse();
        way.bindings.push("U = b".to_owned());
        format!("+!make({number}, X, Y) <- X = {first}; Y = {second}; {}.\n", way.bindings.join("; "))
    };
    let tests =
        String::from_iter(TESTS.iter().zip(0..).map(|(test, number)| format!("t({number}, X, Y, R) :- {test}.\n")));
    // Pending arithmetic has every mind keep its sharing, which must then be enough.
    let pending = if seed.is_multiple_of(2) { "true" } else { "Later = Free + 1" };
    let agent = format!(
        "{tests}{}+!pick(X, Y) <- .choose(Way, {:?}); !make(Way, X, Y).
        !main. +!main <- {pending}; !pick(X, Y); .wait(1); .findall([N, R], t(N, X, Y, R), All);
            .term2string(All, Text); .replace(Text, \"_[0-9A-Za-z]*|[^0-9a-z,]\", \"\", Plain); say(Plain).",
        String::from_iter((0..WAYS).map(plan)),
        Vec::from_iter(0..WAYS),
    );
    Project { world: "action say(Text) <- .print(Text); +said(Text).".to_owned(), agents: vec![agent] }
}

#[derive(Default)]
struct Said(BTreeSet<String>);

impl Observer for Said {
    fn print(&mut self, line: Line<'_>) {
        self.0.insert(line.text.to_owned());
    }

    fn report(&mut self, incident: Incident) {
        panic!("{incident:?}");
    }
}

#[test]
fn the_checker_finds_all_that_a_run_can_tell_of_how_a_term_was_built() {
    let mut differences = 0;
    for project in seeds(60).map(random_project) {
        let (build, mut said) = (project.build_with_fuel(10_000), Said::default());
        for seed in 0..3 * WAYS as u64 {
            let options = Options { clock: Clock::Virtual, seed, ..Options::default() };
            System::new(Arc::clone(&build), options).unwrap().run(&mut said);
        }
        for text in &said.0 {
            let outcome = check(&build, &format!("A[] not said(\"{text}\")"), &Settings::default());
            assert_eq!(outcome.verdict, Verdict::Fails, "{text}\n{project}");
        }
        differences += said.0.len() - 1;
    }
    assert!(differences > 50, "{differences}");
}
