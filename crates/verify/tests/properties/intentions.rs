//! Random agents whose intentions only compute and act, so that turns are merged while their actions are pending.

use conatus_verify::{Fairness, Settings, Verdict};
use fastrand::Rng;

use crate::logic::Ltl;
use crate::support::{Project, check, seeds};

/// Most actions wait for their number, so that often only one of them can start.
const WORLD: &str = "turn(0).
    action quick(N) when turn(N) <- -+turn((N + 1) mod 3).
    action slow(N) when turn(N) <- -turn(N); +busy; .wait(2); -busy; +turn((N + 1) mod 3).
    action late(N) when turn(N) <- -+turn((N + 1) mod 3); .wait(1); +lit.
    action dim(_) when lit <- -lit.";
const ACTIONS: [&str; 4] = ["quick", "slow", "late", "dim"];
const THOUGHTS: [&str; 4] = [".choose(_, [1, 2])", "A = 1; A = 1", "!help", "true"];

fn random_agent(random: &mut Rng) -> String {
    let intention = |number| {
        let step = |position| match random.bool() {
            true => random.choice(THOUGHTS).unwrap().to_owned(),
            false => format!("{}({})", random.choice(ACTIONS).unwrap(), (number + position / 2) % 3),
        };
        let steps = Vec::from_iter((0..4).map(step)).join("; ");
        let again = if random.u32(..4) == 0 { format!("; quick({number}); !g{number}") } else { String::new() };
        format!("!g{number}. +!g{number} <- {steps}{again}.\n")
    };
    String::from_iter((0..3).map(intention)) + "+!help."
}

#[test]
fn merging_turns_beside_pending_actions_changes_no_verdict() {
    let (mut verdicts, atoms) = ([0; 2], ["busy", "lit", "turn(0)", "turn(1)"].map(str::to_owned));
    for seed in seeds(300) {
        let random = &mut Rng::with_seed(seed);
        let project = Project { world: WORLD.to_owned(), agents: vec![random_agent(random)] };
        let build = project.build_with_fuel(10_000);
        let formulas = [(); 3].map(|()| format!("ltl {}", Ltl::random(random, &atoms, 2)));
        for query in formulas.iter().map(String::as_str).chain(["A[] not deadlock", "A[] not (busy & lit)"]) {
            let fairness = random.choice([Fairness::None, Fairness::Weak]).unwrap();
            let [merged, plain] = [true, false]
                .map(|merges| check(&build, query, &Settings { merges, fairness, ..Settings::default() }).verdict);
            assert_eq!(merged, plain, "seed {seed}, {fairness:?}, {query}\n{project}");
            verdicts[usize::from(merged == Verdict::Holds)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}
