//! The programs that are compared: those of the repository, and random ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use conatus_compiler::{Board, Disk, Files, Settings, Target, compile};
use conatus_engine::image::{Limit, Section, part};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::on_desktop::Mode;
use crate::program::AMPLE;
use crate::scene::Scene;
use crate::{on_desktop, on_device, program};

struct Source(String);

impl Files for Source {
    fn read(&self, _: &Path) -> std::io::Result<Vec<u8>> {
        Ok(self.0.clone().into_bytes())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stores {
    #[default]
    Ample,
    Heap(usize),
    /// What `--world` would make of the needs of this run.
    Proved,
}

#[derive(Default)]
struct Trial<'a> {
    scene: Scene,
    slots: [u32; 3],
    stores: Stores,
    /// The fuel of a turn, unless it is the default.
    fuel: Option<u32>,
    mail: &'a [(&'a str, &'a str)],
}

/// What a program does on the desktop and on a device, and its parts there. Gives nothing if it is refused.
fn compare(path: &Path, files: Arc<dyn Files>, trial: Trial<'_>) -> Option<([Vec<String>; 2], u32)> {
    let Trial { mut scene, slots, stores, fuel, mail } = trial;
    let limits = Limit::CAPACITIES.into_iter().zip(slots);
    let settings = limits.fold(Settings::default(), |settings, (limit, value)| settings.with_limit(limit, value));
    let settings = fuel.into_iter().fold(settings, Settings::with_fuel);
    let (has_late_actions, receives_messages) = (scene.has_late_actions, !mail.is_empty());
    let board = Board { infers_sensors: scene.is_lively, has_late_actions, receives_messages, ..Board::default() };
    let target = Target::of(vec![path.to_owned()]);
    let build_for = |board| compile(&target, &settings.clone().for_board(board), files.clone()).build;
    let is_without_heap = !build_for(board.clone())?.device?.reach.has(part::HEAP);
    let build = build_for(Board { is_without_heap, ..board })?;
    let device = build.device.as_ref()?;
    let settings = if device.reach.has(part::REALS) { settings } else { settings.with_integers() };
    let desktop = compile(&target, &settings.with_environment(), files).build?;
    (scene.sensors, scene.readings) = (device.sensors.clone(), vec![None; device.sensors.len()]);
    scene.fuel = desktop.image[Section::Fuel as usize];
    let (expected, _) = on_desktop::run(scene.clone(), &desktop, mail, Mode::Plain);
    let mut needs = conatus_engine::Needs::default();
    let is_wanted = |&mode: &Mode| fuel.is_some() || (mode == Mode::Measured && stores == Stores::Proved);
    for mode in [Mode::Traced, Mode::Followed, Mode::Ahead, Mode::Measured].into_iter().filter(is_wanted) {
        let log;
        (log, needs) = on_desktop::run(scene.clone(), &desktop, mail, mode);
        assert_eq!(first_difference(&[expected.clone(), log]), None, "{mode:?}");
    }
    let sizes = match stores {
        Stores::Ample => AMPLE,
        Stores::Heap(words) => [words, AMPLE[1], AMPLE[2]],
        Stores::Proved => conatus_firmware::proved_stores(needs).map(|(_, size)| size as usize),
    };
    program::load(&build, slots, sizes);
    let actual = on_device::run(scene, &device.actions, mail);
    Some(([expected, actual], device.reach.parts))
}

fn first_difference([expected, actual]: &[Vec<String>; 2]) -> Option<String> {
    let at = (0..expected.len().max(actual.len())).find(|&at| expected.get(at) != actual.get(at))?;
    Some(format!(
        "after {:?}\n  plain {:?}\n  other {:?}",
        &expected[at.saturating_sub(5)..at],
        expected.get(at),
        actual.get(at)
    ))
}

#[test]
fn every_agent_of_the_repository_does_what_it_does_on_the_desktop() {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["crates/conatus/tests/cases", "examples", "benches/firmware"].map(|folder| root.join(folder));
    let entries = folders.into_iter().flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name());
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let (mut compared, mut differences) = (0, Vec::new());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "asl")) {
        for (is_lively, stores, fuel) in
            [(false, Stores::Ample, None), (true, Stores::Ample, Some(7)), (true, Stores::Proved, None)]
        {
            let trial =
                Trial { scene: Scene { is_lively, ..Scene::default() }, slots: [32, 16, 32], stores, fuel, mail: &[] };
            match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| compare(&path, Arc::new(Disk), trial))) {
                Ok(None) => {}
                Ok(Some((logs, _))) => {
                    compared += 1;
                    differences.extend(first_difference(&logs).map(|text| format!("{}: {text}", path.display())));
                }
                Err(_) => differences.push(format!("{}: a panic", path.display())),
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(compared > 300, "only {compared} runs were compared");
}

/// Triggers, conditions and steps. A program draws on the first of these, and on up to three of the others.
const VOCABULARIES: &[[&[&str]; 3]] = &[
    [
        &["+!g", "+!g", "+!h", "+!h", "+!k", "-!g", "-!h", "+p", "-p", "+s", "-s", "+t"],
        &["true", "true", "p", "q", "s", "t", "s & u"],
        &["a", "b", "!g", "!h", "!k", "!!g", "!!h", "!!k", "+p", "-p", "+q", "-q", "-+p", "++p", "--p", "-s", "true"],
    ],
    [&["+!g"], &["not p", "s | t", "not (s & q)"], &["if (s) { a } else { b }", "while (p) { -p; a }"]],
    [&["+?p", "-?p"], &["q"], &["?p", "?s", ".fail"]],
    [&["@[atomic] +!h", "@[atomic] +s"], &["q"], &["a"]],
    [
        &["+!m(X)", "+n(X)", "+v(X)"],
        &["v(X)", "n(X) & X > 0"],
        &["!m(1)", "+n(2)", "-n(_)", "-+n(1)", "c(X)", "c([X, 2])"],
    ],
    [
        &["+!m(X)"],
        &["r(X)", "X = 1 + Y", "v(X) & X * 2 >= 2"],
        &["X = 3 div 2", "c(X + 1)", "?v(X); !m(X - 1)", "?r(X)", "c(1 div 0)"],
    ],
    [&["+!g"], &["q"], &[".wait(3)", ".wait(0)", ".at(\"now +2 ms\", {+!h}); .wait(1)"]],
    [&["+!g"], &["q"], &[".wait(s)", ".wait({+p})", ".wait(not t, 4)", ".wait({-s}, 2, T)"]],
    [&["+!g"], &["q"], &["(a |&| !h)", "(!k ||| b)"]],
    [&["+!g"], &["q"], &["preserve (s) { a; !h }", "preserve (not p & not t) { !k; b }"]],
    [&["+!g"], &["q"], &["graph { x -> y, z : a; y -> w : !h; z -> o : b; w, o -> e : !k; e -> f : ?s; e -> i : b }"]],
    [
        &["-!g[error(E)]", "+s[source(percept)]"],
        &["p[source(self)]"],
        &["+p[x]", "-s[source(percept)]", "!h[hard_deadline(2)]"],
    ],
    [&["+~w", "+!~j"], &["~w", "~z"], &["+~w", "-~w", "!~j", "+ns::p"]],
    [
        &["+!g"],
        &[".count(n(_), 0)", ".member(X, [1, 2])"],
        &[".findall(X, n(X), L)", ".abolish(n(_))", ".abolish(p)", ".print(X, \"x\")"],
    ],
    [
        &["+!g"],
        &[".intend(h)", ".desire(k)"],
        &[".drop_intention(h)", ".succeed_goal(g)", ".fail_goal(h)", ".drop_all_events"],
    ],
    [&["+!g"], &["q"], &[".drop_desire(g)", ".drop_all_desires", ".succeed_goal(h)", ".fail_goal(g)"]],
    [&["+!g"], &["q"], &[".send(hub, tell, p)", ".broadcast(achieve, m(X))", ".choose(X, [1, 2])", "c(0.5)"]],
    [&["+!h achieves p"], &["q"], &["achieve p", "maintain (p) { a; b }"]],
    [&["+!h achieves p", "+!k achieves q & p"], &["q"], &["achieve (p & q)", "maintain (q & p) { a; !h }"]],
    [&["+!g"], &["p & q & p"], &["for (.range(_, 1, 9) & q & p) { ?p }", "while (not s) { ?q }", "for (n(X)) { +q }"]],
    [
        &["+!g"],
        &["q"],
        &["+n(1)", "-n(_)", "preserve (.count(n(_)) < 1) { a; !h }", "preserve (not .intend(k)) { b; a }"],
    ],
    [
        &["+!g"],
        &["q"],
        &[
            "for (.range(I, 1, 9)) { +>w(k(I mod 3), I) }",
            "for (w(k(1), X)) { c(X); -w(k(1), X + 3) }",
            "for (w(k(0), X) & X < 20) { c(X); +>w(k(0), X + 3) }",
        ],
    ],
    [
        &["+!g"],
        &["q[A]", "p[A] & A \\== x"],
        &["+p[x, y]", "+q[x, y]", "for (q[A]) { c(A) }", "for (B[x]) { c(B) }", "for (N::p[A]) { c(N, A) }"],
    ],
    [
        &["+!g"],
        &["q"],
        &["-+n(0)", "-+n(2)", "preserve (n(X) & 4 div X > 1) { a; !h }", ".wait(n(X) & 4 div X > 1, 3, _)"],
    ],
    [
        &["+!g"],
        &["q"],
        &[
            ".set.add_all(S, [f(_), f(2)]); .member(f(1), S); .member(f(3), S); c(.length(S))",
            ".map.put(M, k(_), 1); .map.key(M, K); .map.remove(M, K, V); c(V)",
        ],
    ],
];
const PREAMBLES: &[&str] = &[
    "",
    "",
    "",
    "",
    "p.",
    "q. p.",
    "r(X) :- v(X) | n(X).",
    "{ retry }",
    "q -< s. ~q -< s & t. r(X) -< v(X) & not p.",
    "{ revise(oldest) } ~w :- p. ~z -< n(f(1)) | u.",
    "action b : s <- +q; -p.",
];

fn programs(extras: std::ops::Range<usize>, preambles: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(select(&VOCABULARIES[1..]), extras).prop_flat_map(move |extras| {
        let words = |kind: usize| {
            select(Vec::from_iter(
                [&VOCABULARIES[0]]
                    .into_iter()
                    .chain(extras.iter().cycle().take(2 * extras.len()))
                    .flat_map(|it| it[kind].to_vec()),
            ))
        };
        let plan = (words(0), words(1), prop::collection::vec(words(2), 1..4));
        (select(preambles), prop::collection::vec(plan, 3..12)).prop_map(|(preamble, plans)| {
            let plans =
                plans.iter().map(|(trigger, context, body)| format!("{trigger} : {context} <- {}.\n", body.join("; ")));
            format!("{preamble}\n!g. !h.\n{}", String::from_iter(plans))
        })
    })
}

fn check(source: &str, trial: Trial<'_>) -> Result<u32, TestCaseError> {
    let compared = compare(Path::new("main.asl"), Arc::new(Source(source.to_owned())), trial);
    let (logs, parts) = compared.ok_or(TestCaseError::reject("it does not compile, or never acts"))?;
    first_difference(&logs).map_or(Ok(parts), |text| Err(TestCaseError::fail(format!("{text}\n{source}"))))
}

fn lively(seed: u64, has_late_actions: bool) -> Scene {
    Scene { seed, is_lively: true, has_late_actions, ..Scene::default() }
}

#[test]
fn memory_may_run_out_while_a_failure_leaves_a_branch() {
    let source = "!g. !h. +!g : not p <- !!h; achieve p. -!h <- a. +!h <- maintain (p) { a; b }.";
    for heap in 250..600 {
        let scene = lively(9_889_488_606_406_043_897, false);
        let trial = Trial { scene, slots: [8, 4, 5], stores: Stores::Heap(heap), ..Trial::default() };
        let ([_, actual], _) = compare(Path::new("main.asl"), Arc::new(Source(source.to_owned())), trial).unwrap();
        assert!(!actual.is_empty(), "{heap}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, max_global_rejects: 1 << 20, ..Config::default() })]

    #[test]
    fn propositions_need_no_heap_and_never_run_out_of_cells(source in programs(0..1, &["", "q. p."]), seed: u64, slots in [1..5u32, 1..4u32, 1..6u32]) {
        let parts = check(&source, Trial { scene: lively(seed, false), slots, ..Trial::default() })?;
        prop_assert_eq!(parts & part::HEAP, 0);
    }

    #[test]
    fn each_feature_works_without_the_others(source in programs(0..2, PREAMBLES), seed: u64, is_late: bool, slots in [1..9u32, 1..5u32, 2..7u32]) {
        check(&source, Trial { scene: lively(seed, is_late), slots, stores: Stores::Heap(4096), ..Trial::default() })?;
    }

    #[test]
    fn features_work_together(source in programs(2..4, PREAMBLES), seed: u64, is_late: bool) {
        let mail: &[_] = if seed % 4 == 0 { &[("tell", "n"), ("achieve", "m"), ("askOne", "n"), ("untell", "n")] } else { &[] };
        check(&source, Trial { scene: lively(seed, is_late), slots: [8, 4, 5], mail, ..Trial::default() })?;
    }

    #[test]
    fn every_mode_spends_the_same_fuel_in_each_turn(source in programs(0..4, PREAMBLES), seed: u64, is_late: bool, fuel in select(&[1, 2, 3, 5, 8, 20, 200][..])) {
        let mail: &[_] = if seed % 4 == 0 { &[("tell", "n"), ("achieve", "m"), ("askOne", "n")] } else { &[] };
        check(&source, Trial { scene: lively(seed, is_late), slots: [8, 4, 5], fuel: Some(fuel), mail, ..Trial::default() })?;
    }

    #[test]
    fn proved_stores_are_never_full(source in programs(1..4, PREAMBLES), seed: u64, is_late: bool) {
        check(&source, Trial { scene: lively(seed, is_late), slots: [8, 4, 5], stores: Stores::Proved, ..Trial::default() })?;
    }

    #[test]
    fn a_heap_that_is_too_small_is_no_panic(source in programs(1..4, PREAMBLES), seed: u64, heap in 8..400usize) {
        let trial = Trial { scene: lively(seed, seed % 2 == 0), slots: [8, 4, 5], stores: Stores::Heap(heap), ..Trial::default() };
        let compared = compare(Path::new("main.asl"), Arc::new(Source(source)), trial);
        prop_assert!(compared.is_none_or(|([_, actual], _)| !actual.is_empty()));
    }
}
