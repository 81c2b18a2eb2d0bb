//! `--threads` changes nothing that a run prints.

use std::path::Path;

use crate::docs::repository;
use crate::support::{Outcome, Random, conatus_in, entries, folder_with};

/// Steps that reach outside their agent in every way, or that depend on what has reached it. `N` is a number.
const STEPS: &[&str] = &[
    "!spin(N * 40)",
    "!spin(N * 900)",
    ".print(N, \" \", math.random)",
    ".count(heard(_), C); .print(C)",
    ".count(lamp(_), C); .print(C)",
    ".concat(w, N mod 4 + 1, To); .send(To, tell, heard(N))",
    ".concat(w, N mod 4 + 1, To); .send(To, askOne, heard(_), Reply, 3); .print(Reply)",
    ".send(self, achieve, spin(N))",
    ".broadcast(achieve, spin(N * 10))",
    ".wait(N); .print(system.time)",
    ".wait(heard(_), 2, Waited); .print(Waited)",
    "switch(N)",
    ".choose(C, [a, b, c]); .print(C)",
    ".replace(\"a1b2\", \"[0-9]\", \"-\", T); .term2string(C, \"f(N)\"); .print(T, C)",
    ".puts(\"plain\")",
    "?(.all_names(All) & .length(All, C)); .print(C)",
    "Step = {.send(w1, tell, heard(late))}; Step",
    ".concat(extra, N, Who); .create_agent(Who, \"extra.asl\")",
    ".concat(extra, N, Who); .kill_agent(Who)",
    "!!lost(N)",
    "(!spin(N * 50) ||| switch(N))",
    ".df_register(w); .df_search(w, Found); .print(Found)",
];
const SPIN: &str = "+!spin(0). +!spin(K) <- !spin(K - 1).";
const WORLD: &str = "percept lamp(K). action switch(K) <- .wait(K mod 3); +lamp(K).";

fn outcome(folder: &Path, project: &str, threads: &str, flags: &[&str]) -> Outcome {
    conatus_in(
        folder,
        &[&["run", project, "--clock", "virtual", "--until", "2000", "--threads", threads], flags].concat(),
    )
}

fn assert_same_on_threads(folder: &Path, project: &str, flags: &[&str]) -> Outcome {
    let (one, three) = (outcome(folder, project, "1", flags), outcome(folder, project, "3", flags));
    assert_eq!(format!("{three:?}"), format!("{one:?}"), "{project} in {}", folder.display());
    one
}

fn random_worker(random: &mut Random) -> String {
    let mut step = |_| STEPS[random.below(STEPS.len())].replace('N', &random.below(9).to_string());
    let steps = (0..14).map(&mut step).enumerate().map(|(number, step)| format!("+!step({number}) <- {step}.\n"));
    let main = "!main. +!main <- for (.range(I, 0, 13)) { !spin(300); !step(I) }. -!step(I) <- .print(failed(I)).";
    format!("{main}\n{}{SPIN}", steps.collect::<String>())
}

#[test]
fn random_systems_print_the_same_on_one_thread_and_on_three() {
    for seed in 0..40 {
        let random = &mut Random(seed);
        let mut files = Vec::from_iter(["w1.asl", "w2.asl", "w3.asl", "w4.asl"].map(|it| (it, random_worker(random))));
        files.extend([
            ("p.mas2j", "MAS p { environment: Room agents: w1; w2; w3; w4; }".to_owned()),
            ("Room.world", WORLD.to_owned()),
            ("extra.asl", format!("!main. +!main <- !spin(9000); .print(done). {SPIN}")),
        ]);
        let fuel = ["700", "10000"][seed as usize % 2];
        let run = assert_same_on_threads(folder_with(&files).path(), "p.mas2j", &["--fuel", fuel]);
        assert!(run.status == 0 && !run.stdout.is_empty(), "{seed}: {run:?}");
    }
}

#[test]
fn the_examples_print_the_same_on_one_thread_and_on_three() {
    let files = entries(&repository().join("examples")).into_iter().flat_map(|example| entries(&example));
    let projects = Vec::from_iter(files.filter(|file| file.extension().is_some_and(|it| it == "mas2j")));
    assert!(projects.len() > 5);
    for project in projects {
        assert_same_on_threads(project.parent().unwrap(), project.to_str().unwrap(), &[]);
    }
}

#[test]
fn a_real_run_on_threads_replays_on_one() {
    let agent = format!("!g. +!g <- for (.range(_, 1, 9)) {{ !spin(3000); .print(system.time); .wait(1) }}. {SPIN}");
    let folder = folder_with(&[("a.asl", &*agent), ("p.mas2j", "MAS p { agents: a #5; }")]);
    let recorded = conatus_in(folder.path(), &["run", "p.mas2j", "--threads", "2", "--record", "run.jsonl"]);
    assert_eq!(recorded.stdout.lines().count(), 45, "{recorded:?}");
    assert_eq!(conatus_in(folder.path(), &["replay", "run.jsonl"]).stdout, recorded.stdout);
}

#[test]
fn no_threads_is_refused() {
    let refused = conatus_in(folder_with(&[("a.asl", "b.")]).path(), &["run", "a.asl", "--threads", "0"]);
    assert!(refused.status == 2 && refused.stderr.contains("1..=1024"), "{refused:?}");
}
