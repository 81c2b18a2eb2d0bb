//! Programs on which a run, the checker and `traces` could be led to disagree.

mod agents;
mod annotations;
mod defeasible;
mod formulas;
mod limits;
mod merging;
mod percepts;
mod plans;
mod samples;
mod time;
mod variables;
mod worlds;

use crate::support::{Outcome, conatus_in, folder_with};

/// An action by which a program shows a result both to a run and to a query.
const SAY: &str = "action say(X) <- +said(X); .print(X).";

pub(crate) fn verdict(outcome: &Outcome) -> &str {
    outcome.stdout.split_once(':').unwrap_or_else(|| panic!("{outcome:?}")).0
}

/// Gives a command on agents called `a`, `b` and so on, in a world.
pub(crate) fn on(agents: &[&str], world: &str, arguments: &[&str]) -> Outcome {
    let names = ["a.asl", "b.asl", "c.asl"];
    let files = Vec::from_iter(names.into_iter().zip(agents.iter().copied()).chain([("w.world", world)]));
    conatus_in(folder_with(&files).path(), &[arguments, &names[..agents.len()], &["--world", "w.world"]].concat())
}

/// Asserts that a run says this and nothing else, and that the checker finds the same of every run.
#[track_caller]
fn assert_says(agents: &[&str], world: &str, expected: &str) {
    let outcome = on(agents, world, &["run", "--clock", "virtual"]);
    assert_eq!(outcome.stdout, format!("[world] {expected}\n"), "{agents:?} {world} {outcome:?}");
    let query = format!("ltl <> said({expected}) & [] not (said(X) & X \\== {expected})");
    assert_eq!(verdict(&on(agents, world, &["verify", "-q", &query])), "holds", "{agents:?} {world}");
}
