//! An agent's defeasible beliefs, against a program that is loaded afresh for each state, and as hosts see them.

use std::fmt::Write;
use std::fs;

use conatus_compiler::Settings;
use conatus_defeasible::{Budget, Program, Reply};
use conatus_engine::image::{Limit, Trigger};
use conatus_engine::{Agent, Fixed, Growing, Host, Style, Terms, Word};
use conatus_syntax::delp::parse_query;

use crate::encoding::encoding;
use crate::support::{Transcript, agent_of, constant_image_of};

fn output(source: &str) -> Vec<String> {
    Transcript::default().finish(&mut agent_of(source, &Settings::default()))
}

fn output_in_fixed_storage(source: &str) -> Vec<String> {
    let agent = Agent::<Fixed<4096, 8192, 128>>::new(constant_image_of(source), 0, "main");
    Transcript::default().finish(&mut agent.unwrap())
}

#[test]
fn an_agent_that_includes_a_conformance_case_gives_its_answers_in_either_storage() {
    let mut count = 0;
    for entry in fs::read_dir("../defeasible/tests/conformance").unwrap() {
        let path = entry.unwrap().path();
        let Ok(lines) = fs::read_to_string(path.with_extension("expected")) else { continue };
        let cases = lines.lines().filter(|line| path.extension().unwrap() == "delp" && !line.starts_with('['));
        let (queries, answers): (Vec<_>, Vec<_>) = cases.filter_map(|line| line.rsplit_once(' ')).unzip();
        let literals: Vec<_> = queries.iter().map(|it| parse_query(it).unwrap().goal.to_tree().to_string()).collect();
        let source = format!(
            "{{ include(\"{}\") }} !main. +!main <- for (.member(L, [{}])) {{ .answer(L, A); .print(A) }}.",
            path.with_extension("delp").display(),
            literals.join(", ")
        );
        let expected: Vec<_> = answers.iter().map(|answer| answer.to_lowercase()).collect();
        assert_eq!(output(&source), expected, "{}", path.display());
        assert_eq!(output_in_fixed_storage(&source), expected, "{}", path.display());
        count += expected.len();
    }
    assert!(count > 80, "{count}");
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    fn literal(&mut self, argument: &str) -> String {
        format!("{}{}({argument})", ["", "", "~"][self.below(3)], ["p", "q", "r", "s", "t"][self.below(5)])
    }

    /// Rules as a `.delp` file has them. The first reaches every predicate, and the others make `p` defeasible.
    fn rules(&mut self) -> String {
        let mut rules = "all -< p(a), q(1.5), r(a), s(a), t(a).\np(X) -< q(X).\n".to_owned();
        for _ in 0..7 {
            let (head, first, second) = (self.literal("X"), self.literal("X"), self.literal("X"));
            let body = [
                format!("<- {first}, {second}"),
                format!("-< {first}"),
                format!("-< {first}, {second}"),
                format!("-< {first}, not {second}"),
            ];
            writeln!(rules, "{head} {}.", body[self.below(4)]).unwrap();
        }
        rules
    }
}

fn ask(rules: &str, facts: &[String], query: &str) -> Reply {
    let program = Program::parse(&format!("{rules}{}", facts.iter().map(|it| format!("{it}.\n")).collect::<String>()));
    program.ok().unwrap().ask(&parse_query(query).unwrap(), Budget::default())
}

/// An agent that changes its facts at random and asks after each change, with what it must print.
fn story(seed: u64, revises: bool) -> (String, Vec<String>) {
    let mut dice = Dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let (rules, mut facts, mut steps, mut expected) = (dice.rules(), Vec::<String>::new(), String::new(), Vec::new());
    for _ in 0..30 {
        let constant = ["a", "1.5"][dice.below(2)];
        let (mut fact, query, is_added) = (dice.literal(constant), dice.literal(constant), dice.below(5) < 3);
        if !is_added && !facts.is_empty() {
            fact = facts[dice.below(facts.len())].clone();
        }
        write!(steps, "{}{fact}; !show({query}); ", if is_added { '+' } else { '-' }).unwrap();
        facts.retain(|other| *other != fact);
        facts.extend(is_added.then_some(fact));
        while let Some(conflict) = ask(&rules, &facts, "all").conflicts.first().filter(|_| revises) {
            facts.retain(|other| *other != conflict[0]);
        }
        let instances = ask(&rules, &facts, "p(X)").instances.unwrap_or_default().join(",");
        let answer = ask(&rules, &facts, &query).answer.to_string().to_lowercase();
        expected.push(format!("{answer} [{instances}] {}", facts.len()));
    }
    let show =
        r#"+!show(L) <- .answer(L, A); .findall(p(X), p(X), All); .print(A, " ", All, " ", .count(.belief(_)))."#;
    let (revision, rules) =
        (if revises { "{ revise(oldest) }" } else { "" }, rules.replace("<-", ":-").replace(',', " &"));
    (format!("{revision} {rules} !main. +!main <- {steps} true. {show}"), expected)
}

#[test]
fn answers_follow_each_change_of_belief_with_and_without_revision() {
    let mut all = String::new();
    for seed in 0..200 {
        let (source, expected) = story(seed, seed % 2 == 1);
        assert_eq!(output(&source), expected, "{source}");
        if seed % 10 < 2 {
            assert_eq!(output_in_fixed_storage(&source), expected, "{source}");
        }
        all += &expected.concat();
    }
    assert!(["yes", "no ", "undecided", "invalid", "p(1.5),p(a)"].iter().all(|it| all.matches(it).count() > 100));
}

const BIRDS: &str = "bird(tweety). bird(tux). penguin(tux). unrelated.
    flies(X) -< bird(X).  ~flies(X) -< bird(X) & penguin(X).";

#[test]
fn reasoning_in_a_loop_fits_a_small_store_and_never_allocates() {
    let source = format!(
        "{BIRDS} {{ revise(oldest) }} !go(0). +!go(2000) <- .wait(1).
        +!go(N) <- +penguin(tweety); ?not flies(_); +~penguin(tweety); ?flies(tweety); !go(N + 1)."
    );
    let (image, mut host) = (constant_image_of(&source), Transcript::default());
    let allocations = allocation_counter::measure(|| {
        let mut agent = Agent::<Fixed<1024, 1024, 32>>::new(image, 0, "main").unwrap();
        while host.turn(&mut agent) {}
    });
    assert_eq!((host.now, host.lines, allocations.count_total), (1, Vec::new(), 0));
}

#[test]
fn running_out_of_budget_fails_the_plan() {
    let source = format!("{BIRDS} !go. +!go : flies(tux). +!go <- .print(undecided). -!go[error(E)] <- .print(E).");
    for (limit, value) in [(Limit::Work, 30), (Limit::Stack, 100)] {
        let mut agent = agent_of(&source, &Settings::default().with_limit(limit, value));
        assert_eq!(Transcript::default().finish(&mut agent), ["limit_reached"], "{limit:?}");
    }
}

fn after(source: &str, goal: &str) -> Agent<Growing> {
    let mut agent = agent_of(source, &Settings::default());
    let goal = agent.terms().atom(goal).unwrap();
    agent.post_event(Trigger::Achieve, goal).unwrap();
    assert_eq!(Transcript::default().finish(&mut agent), [""; 0]);
    agent
}

#[test]
fn what_has_been_asked_leaves_no_trace_in_an_encoding() {
    let source = format!(
        "{BIRDS} +!quiet <- !!watch. +!curious <- ?flies(_); ?not flies(tux); !!watch. +!watch <- .wait(flies(tux))."
    );
    assert_eq!(encoding(&mut after(&source, "quiet"), 0), encoding(&mut after(&source, "curious"), 0));
}

#[test]
fn an_encoding_has_the_order_of_ages_and_not_the_ages() {
    let source = "{ revise(oldest) } +!once <- +a; +b. +!again <- +b; +~a; +a; +a; +b. +!reversed <- +b; +a.";
    let [once, again, reversed] = ["once", "again", "reversed"].map(|goal| encoding(&mut after(source, goal), 0));
    assert!(once == again && once != reversed);
}

#[derive(Default)]
struct Follower(Vec<String>);

impl Host<Growing> for Follower {
    fn now(&mut self) -> u64 {
        0
    }

    fn consulted(&mut self, terms: &mut Terms<Growing>, core: Option<Word>) {
        self.0.push(core.map_or("anything", |core| terms.text_of(terms.functor(core))).to_owned());
    }
}

/// The instances of `flies`, and the names that the host heard of.
fn fliers(agent: &mut Agent<Growing>) -> (String, Vec<String>) {
    let (terms, mut host) = (agent.terms(), Follower::default());
    let (name, who) = (terms.atom("flies").unwrap(), terms.atom("Who").and_then(|it| terms.variable(it)).unwrap());
    let goal = terms.structure(name, &[who]).unwrap();
    let answers = agent.query(&mut host, who, goal).unwrap();
    let text = agent.terms().show(answers, Style::Source).unwrap();
    (agent.terms().text_of(text).to_owned(), host.0)
}

#[test]
fn a_result_is_kept_until_a_belief_that_it_rests_on_changes() {
    let mut agent = after(&format!("{BIRDS} rich(X) -< owns(X). +!start."), "start");
    agent.trace();
    let mut count_after = |name, argument| {
        let (name, argument) = (agent.terms().atom(name).unwrap(), agent.terms().atom(argument).unwrap());
        let fact = agent.terms().structure(name, &[argument]).unwrap();
        agent.set_fact(fact, true).unwrap();
        // An inquiry that runs looks for the facts of `bird`, besides the two signs that every call tells of.
        fliers(&mut agent).1.iter().filter(|name| *name == "bird").count() > 2
    };
    let facts = [("bird", "tweety"), ("bird", "tweety"), ("owns", "tux"), ("penguin", "tweety"), ("owns", "tweety")];
    assert_eq!(facts.map(|(name, argument)| count_after(name, argument)), [true, false, false, true, false]);
}

#[test]
fn a_host_that_queries_gets_the_warranted_instances_and_hears_what_they_rest_on_each_time() {
    let mut agent = after(&format!("{BIRDS} +!start."), "start");
    agent.trace();
    for _ in 0..2 {
        let (instances, mut names) = fliers(&mut agent);
        names.sort();
        names.dedup();
        assert_eq!((&*instances, names.join(" ")), ("[tweety]", "bird flies penguin".to_owned()));
    }
}
