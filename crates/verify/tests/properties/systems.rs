//! Random programs in a world of three lamps. They use percepts, mail and its serial numbers, timers, durations, forks,
//! failure, suspension, polling loops, draws and turns that run out of fuel.

use std::collections::BTreeSet;
use std::sync::Arc;

use conatus_engine::{Moment, Style};
use conatus_system::{Agent, Clock, Incident, Line, Observer, Options, Progress, System, Watcher};
use conatus_verify::{Objective, Settings, Verdict};
use fastrand::Rng;

use crate::logic::Ltl;
use crate::support::{FAIRNESSES, Facts, Project, check, facts_after, replay, seeds};

const LAMPS: [&str; 3] = ["x", "y", "z"];
/// Systems with more states, or endlessly many, are passed over.
const MOST_STATES: usize = 1500;

fn fill(random: &mut Rng, templates: &[&str], agents: usize, depth: u32) -> String {
    let mut text = String::new();
    for sign in random.choice(templates).unwrap().chars() {
        match sign {
            '@' => text += random.choice(LAMPS).unwrap(),
            '#' => text += &random.u32(1..4).to_string(),
            '%' => text.push(random.choice(Vec::from_iter(('a'..).take(agents))).unwrap()),
            '^' => text += &fill(random, &["on(@)", "not on(@)", "noted(@)", "not noted(@)", "true"], agents, 0),
            '$' if depth > 0 && random.u32(..3) == 0 => text += &fill(random, &BLOCKS, agents, depth - 1),
            '$' => text += &fill(random, &STEPS, agents, 0),
            _ => text.push(sign),
        }
    }
    text
}

const STEPS: [&str; 23] = [
    "set(@)",
    "clear(@)",
    "flip(@)",
    "flip(@)",
    "take(@)",
    "give(@)",
    "win(@)",
    "pulse(@, #)",
    "pulse(@, #)",
    ".wait(#)",
    "+noted(@)",
    "-noted(@)[source(_)]",
    ".send(%, tell, noted(@))",
    ".send(%, askOne, noted(@), _)",
    ".wait(^, #, _)",
    "!pick",
    "!help",
    "+noted(@); -noted(@)[source(_)]",
    // A turn has less fuel than this takes.
    "for (.range(_, 1, 40) & ready) { ?ready }",
    "while (not on(@)) { .wait(#) }",
    "while (not noted(@)) { give(@) }",
    ".suspend(side); .wait(#); .resume(side)",
    ".send(%, tell, count)",
];
const BLOCKS: [&str; 8] = [
    "$; $",
    "($ |&| $)",
    "($ ||| $)",
    "if (^) { $ } else { $ }",
    "preserve (^) { $; $ }",
    "maintain (not noted(@)) { take(@); $ }",
    "for (on(L)) { flip(L) }",
    "?(^); $",
];

fn random_project(random: &mut Rng) -> Project {
    let count = random.usize(1..=2);
    let mut some = |templates: &[&str]| fill(random, templates, count, 1) + "\n";
    let agent = |_| {
        let start = some(&["!main.", "!main.", "!main.", "!main. !side."]);
        let main =
            some(&["+!main <- $; $; $.", "+!main <- $; $; flip(@); !main.", "+!main : ^ <- $; pulse(@, #); !main."]);
        let rest = [
            some(&["+!side <- $; $.", "+!side <- take(@); $; !side."]),
            some(&["", "", "-!main <- flip(@); !main.", "-!main <- $."]),
            some(&["", "", "", "+on(@) <- +noted(@).", "-on(@) <- set(@).", "+noted(@) <- flip(@)."]),
            some(&[
                "+!help : ^ <- flip(@). +!help <- give(@).",
                "+!help <- +noted(@).",
                "ATOMIC +!help <- flip(@); flip(@).",
            ]),
            some(&["", "", "", "+!kqml_received(_, tell, count, Id) <- if (Id == mid#) { flip(@) }."]),
        ];
        let common =
            "ready. +!pick <- .choose(L, [x, y]); flip(L). +!forget achieves not noted(L) <- -noted(L)[source(_)].";
        format!("{start}{main}{}{common}", rest.concat()).replace("ATOMIC", "@[atomic]")
    };
    let agents = (0..count).map(agent).collect();
    let laws = "action set(L) : not on(L) <- +on(L); SHOW.
        action clear(L) : on(L) <- -on(L); SHOW.
        action flip(L) <- if (on(L)) { -on(L) } else { +on(L) }; SHOW.
        action take(L) when not on(L) <- +on(L); SHOW.
        action win(L) when .choose(Drawn, [x, L]) & not on(Drawn) & Drawn == L <- +on(L); SHOW.
        action give(L) <- -on(L); SHOW.
        action pulse(L, Ticks) <- +on(L); SHOW; .wait(Ticks); -on(L); SHOW.\n";
    let percepts = some(&[
        "percept on(L).",
        "percept on(L).",
        "percept on(@).",
        "",
        "percept on(L) : .choose(L, [x, @]) & on(L).",
    ]);
    let events = some(&["", "", "event fuse : on(@) <- -on(@); SHOW.", "event spark : not on(@) <- +on(@); SHOW."]);
    let show = ".findall(on(Lamp), on(Lamp), Lamps); .print(Lamps)";
    Project { world: format!("{laws}{percepts}{events}").replace("SHOW", show), agents }
}

/// Those random systems that are small.
fn small_systems(count: u64) -> impl Iterator<Item = (Rng, Project, String)> {
    seeds(count).filter_map(|seed| {
        let mut random = Rng::with_seed(seed);
        let project = random_project(&mut random);
        let settings = Settings { merges: false, most_states: MOST_STATES, ..Settings::default() };
        let context = format!("seed {seed}\n{project}");
        (check(&project.build(), "A[] true", &settings).verdict == Verdict::Holds).then_some((random, project, context))
    })
}

/// What the world has last printed.
struct Lamps(String);

impl Observer for Lamps {
    fn print(&mut self, line: Line<'_>) {
        line.text.clone_into(&mut self.0);
    }

    fn report(&mut self, _: Incident) {}
}

/// A state formula that fixes the lamps, and if wanted what each agent has noted.
fn describe(system: &System, lamps: &Lamps, with_beliefs: bool) -> String {
    let literal = |holds: bool, text: String| if holds { text } else { format!("not {text}") };
    let mut parts =
        Vec::from_iter(LAMPS.map(|lamp| literal(lamps.0.contains(&format!("on({lamp})")), format!("on({lamp})"))));
    for agent in system.agents().filter(|_| with_beliefs) {
        let beliefs = system.beliefs(agent).unwrap();
        for fact in LAMPS.map(|lamp| format!("noted({lamp})")) {
            let is_believed = beliefs.iter().any(|belief| belief.to_string().starts_with(&fact));
            parts.push(literal(is_believed, format!("believes({agent}, {fact})")));
        }
    }
    parts.join(" & ")
}

#[test]
fn the_states_of_a_random_run_are_a_path_of_the_checker() {
    let mut changes = 0;
    for (mut random, project, context) in small_systems(80) {
        let build = project.build();
        for with_beliefs in [false, true] {
            let options =
                Options { clock: Clock::Virtual, seed: random.u64(..), event_rate: 0.5, ..Options::default() };
            let (mut system, mut lamps) = (System::new(Arc::clone(&build), options).unwrap(), Lamps(String::new()));
            let mut states = Vec::new();
            for _ in 0..60 {
                let is_over = matches!(system.step(&mut lamps), Progress::Ended(_));
                states.push((describe(&system, &lamps, with_beliefs), system.now()));
                states.dedup_by(|later, earlier| later.0 == earlier.0);
                if is_over || states.len() == 12 {
                    break;
                }
            }
            changes += states.len() - 1;
            let path = states.iter().rfold("true".to_owned(), |rest, (state, _)| format!("<> (({state}) & {rest})"));
            let outcome = check(
                &build,
                &format!("ltl not {path}"),
                &Settings { objective: Objective::Fastest, ..Settings::default() },
            );
            let trace = outcome.trace.unwrap_or_else(|| panic!("{states:?} {context}"));
            assert!(replay(&build, &trace).last().unwrap().time <= states.last().unwrap().1, "{states:?} {context}");
        }
    }
    assert!(changes > 300, "{changes}");
}

#[test]
fn merging_states_changes_no_verdict_and_each_counterexample_breaks_its_query() {
    let (mut verdicts, atoms) = ([0; 2], LAMPS.map(|lamp| format!("on({lamp})")));
    for (mut random, project, context) in small_systems(80) {
        let build = project.build();
        for objective in [Objective::Some, Objective::Shortest, Objective::Fastest] {
            let (formula, fairness) = (Ltl::random(&mut random, &atoms, 2), random.choice(FAIRNESSES).unwrap());
            let context = format!("{formula}, {fairness:?}, {objective:?}, {context}");
            let [merged, plain] = [true, false].map(|merges| {
                let outcome = check(
                    &build,
                    &format!("ltl {formula}"),
                    &Settings { merges, fairness, objective, ..Settings::default() },
                );
                let Some(trace) = outcome.trace else { return (outcome.verdict, None) };
                let (scenes, length) = (replay(&build, &trace), trace.moves.len());
                let run = facts_after(&scenes, Facts::new());
                let back = trace.loop_start.unwrap_or(length) - 1;
                assert_eq!(run[back + 1..length], run[length..], "the loop does not repeat: {context}");
                assert!(run[back] == run[length - 1] && !formula.holds(&run[..length], back, 0), "{context}");
                (
                    outcome.verdict,
                    (objective == Objective::Fastest && trace.loop_start.is_none()).then(|| scenes[back].time),
                )
            });
            assert_eq!(merged, plain, "{context}");
            let first = check(&build, &format!("ltl {formula}"), &Settings { fairness, ..Settings::default() });
            assert_eq!(merged.0, first.verdict, "the trace that is wanted changes the verdict: {context}");
            verdicts[usize::from(merged.0 == Verdict::Holds)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn neither_merging_states_nor_reading_more_changes_a_verdict_about_the_agents() {
    let templates = [
        "deadlock",
        "on(@)",
        "believes(%, on(@))",
        "believes(%, noted(@))",
        "believes(_, noted(@)[source(self)])",
        "did(%, flip(@))",
        "did(_, take(_))",
        "intends(%, main)",
        "desires(%, help)",
    ];
    let mut verdicts = [0; 2];
    for (mut random, project, context) in small_systems(80) {
        let build = project.build();
        for _ in 0..4 {
            let atoms = [(); 2].map(|()| fill(&mut random, &templates, project.agents.len(), 0));
            let (formula, fairness) = (Ltl::random(&mut random, &atoms, 2), random.choice(FAIRNESSES).unwrap());
            let verdict = |merges, more: &str| {
                let settings = Settings { merges, fairness, ..Settings::default() };
                check(&build, &format!("ltl ({formula}) {more}"), &settings).verdict
            };
            let merged = verdict(true, "");
            assert_eq!(merged, verdict(false, ""), "{formula}, {fairness:?}, {context}");
            let tautology = "& [] (believes(_, noted(_)) | desires(_, _) | true)";
            assert_eq!(merged, verdict(true, tautology), "{formula}, {fairness:?}, {context}");
            verdicts[usize::from(merged == Verdict::Holds)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn what_holds_of_more_runs_holds_of_the_fairer_ones_with_or_without_merging() {
    let shapes = ["[]<> P", "<>[] not P", "<> P", "[]<> P -> []<> Q", "[]<> P -> <> Q", "<>[] P -> []<> Q"];
    let mut differences = 0;
    for (mut random, project, context) in small_systems(80) {
        let build = project.build();
        let [p, q] = [(); 2].map(|()| fill(&mut random, &["on(@)", "did(%, flip(_))"], project.agents.len(), 0));
        let query = format!("ltl {}", random.choice(shapes).unwrap().replace('P', &p).replace('Q', &q));
        let [merged, plain] = [true, false].map(|merges| {
            let settings = |fairness| Settings { merges, fairness, ..Settings::default() };
            FAIRNESSES.map(|fairness| check(&build, &query, &settings(fairness)).verdict == Verdict::Holds)
        });
        assert!(merged == plain && merged.is_sorted(), "{merged:?} {plain:?} {query} {context}");
        differences += usize::from(merged[0] != merged[2]);
    }
    assert!(differences > 0);
}

/// Each `noted` belief that an agent has had at any step of a run.
#[derive(Default)]
struct Minds(BTreeSet<String>);

impl Observer for Minds {
    fn print(&mut self, _: Line<'_>) {}

    fn report(&mut self, _: Incident) {}

    fn watcher(&mut self) -> Option<&mut dyn Watcher> {
        Some(self)
    }
}

impl Watcher for Minds {
    fn moment(&mut self, _: &System, agent: &mut Agent, _: Moment) {
        let (name, mut beliefs) = (agent.name().to_owned(), agent.beliefs().unwrap());
        while let Some(belief) = agent.terms().next_item(&mut beliefs) {
            let terms = agent.terms();
            let text = terms.show(terms.core(belief), Style::Source).unwrap();
            let text = terms.text_of(text);
            self.0.extend(text.starts_with("noted").then(|| format!("believes({name}, {text})")));
        }
    }

    fn world_event(&mut self, _: &str) {}
}

#[test]
fn the_checker_finds_each_belief_that_a_run_has_at_any_step_on_either_clock() {
    let mut found = 0;
    for (mut random, project, context) in small_systems(80) {
        let (build, mut minds) = (project.build(), Minds::default());
        for clock in [Clock::Virtual, Clock::Real] {
            let options =
                Options { clock, seed: random.u64(..), event_rate: 0.5, until: Some(12), ..Options::default() };
            let mut system = System::new(Arc::clone(&build), options).unwrap();
            system.follow(true);
            (0..6000).find(|_| matches!(system.step(&mut minds), Progress::Ended(_)));
        }
        for belief in &minds.0 {
            let outcome = check(&build, &format!("A[] not {belief}"), &Settings::default());
            assert_eq!(outcome.verdict, Verdict::Fails, "{belief} {context}");
        }
        found += minds.0.len();
    }
    assert!(found > 20, "{found}");
}
