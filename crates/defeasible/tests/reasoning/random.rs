//! Seeded random programs give the answers, the trees and the conflicts that the definitions do.

use std::collections::BTreeMap;

use conatus_defeasible::{Answer, Budget, Program};
use conatus_syntax::delp::parse_query;

use crate::definitions::{Literals, Model, Rule, complement};
use crate::{ask, load};

/// The model tries every subset of the defeasible rules.
const MOST_GROUND_RULES: usize = 10;
const CONSTANTS: [&str; 2] = ["a", "b"];
/// The names of each family of programs, and how many arguments they have.
const PROPOSITIONS: &[(&str, usize)] = &[("p", 0), ("q", 0), ("r", 0), ("s", 0), ("t", 0), ("u", 0)];
const RELATIONS: &[(&str, usize)] = &[("p", 1), ("q", 1), ("r", 0), ("e", 2)];

struct Generator {
    state: u64,
    predicates: &'static [(&'static str, usize)],
}

#[derive(Clone)]
struct Clause {
    is_strict: bool,
    head: String,
    body: Vec<String>,
}

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % count
    }

    fn literal(&mut self, terms: &[&str], negations_in_six: usize) -> String {
        let (name, arity) = self.predicates[self.below(self.predicates.len())];
        let arguments: Vec<_> = (0..arity).map(|_| terms[self.below(terms.len())]).collect();
        spell(self.below(6) < negations_in_six, name, &arguments)
    }

    /// Premises are mostly earlier heads, so that most rules fire.
    fn rule(&mut self, is_strict: bool, earlier: &[Clause]) -> Clause {
        let terms = ["X", "X", "Y", "a", "b"];
        let length = [usize::from(is_strict), 1, 1, 1, 2, 2, 3][self.below(7)];
        let premise = |_| match self.below(8) {
            0 if !is_strict => format!("not {}", self.literal(&terms, 2)),
            0..=2 => self.literal(&terms, 2),
            _ => earlier[self.below(earlier.len())].head.clone(),
        };
        Clause { is_strict, body: (0..length).map(premise).collect(), head: self.literal(&terms, 3) }
    }

    fn clauses(&mut self) -> Vec<Clause> {
        let count = 1 + self.below(3);
        let fact = |_| Clause { is_strict: true, head: self.literal(&CONSTANTS, 1), body: Vec::new() };
        let mut clauses: Vec<_> = (0..count).map(fact).collect();
        let strictness = self.below(4);
        for _ in 0..4 + self.below(10) {
            let is_strict = self.below(8) < strictness;
            clauses.push(self.rule(is_strict, &clauses));
        }
        clauses
    }

    fn ground_literals(&self) -> BTreeMap<String, Literals> {
        let mut all = BTreeMap::new();
        for &(name, arity) in self.predicates {
            for choice in 0..2 << arity {
                let arguments: Vec<_> = (1..=arity).map(|position| CONSTANTS[choice >> position & 1]).collect();
                all.insert(spell(choice & 1 == 1, name, &arguments), 1 << all.len());
            }
        }
        all
    }
}

fn spell(is_negated: bool, name: &str, arguments: &[&str]) -> String {
    format!("{}{name}({})", if is_negated { "~" } else { "" }, arguments.join(",")).replace("()", "")
}

impl Clause {
    fn text(&self) -> String {
        format!("{} {} {}", self.head, if self.is_strict { "<-" } else { "-<" }, self.body.join(", "))
    }

    fn instances(&self, bits: &BTreeMap<String, Literals>) -> [Rule; 4] {
        [0, 1, 2, 3].map(|choice| {
            let bit = |text: &str| bits[&text.replace('X', CONSTANTS[choice & 1]).replace('Y', CONSTANTS[choice >> 1])];
            let assumed = self.body.iter().filter_map(|literal| literal.strip_prefix("not "));
            let premises = self.body.iter().filter(|literal| !literal.starts_with("not "));
            let (body, assumptions) =
                (premises.fold(0, |all, it| all | bit(it)), assumed.fold(0, |all, it| all | bit(it)));
            Rule { head: bit(&self.head), body, assumptions }
        })
    }
}

/// A program as text and as a model, and a context that completes the text.
fn generate(generator: &mut Generator, bits: &BTreeMap<String, Literals>) -> (String, String, Model) {
    let (clauses, mut model) = (generator.clauses(), Model::default());
    let (mut text, mut context) = ("names(a, b).\n".to_owned(), Vec::new());
    let uses_context = generator.below(3) == 0;
    for clause in &clauses {
        (if clause.is_strict { &mut model.strict } else { &mut model.defeasible }).extend(clause.instances(bits));
        let is_opposed = clauses.iter().any(|other| {
            other.head.replace('~', "") == clause.head.replace('~', "")
                && other.head != clause.head
                && other.body.is_empty()
        });
        match uses_context && !is_opposed && generator.below(3) == 0 {
            true => context.push(format!("({})", clause.text())),
            false => text += &format!("{}.\n", clause.text()),
        }
    }
    let ranked: Vec<_> = clauses.iter().filter(|clause| !clause.is_strict).collect();
    if generator.below(3) == 0 {
        text += "use_criterion(rules_priorities).\n";
        let priorities = model.priorities.insert(Vec::new());
        for _ in 0..2 * ranked.len() {
            let [high, low] = [(); 2].map(|()| ranked[generator.below(ranked.len())]);
            text += &format!("has_priority(({}), ({})).\n", high.text(), low.text());
            priorities.extend(high.instances(bits).into_iter().zip(low.instances(bits)));
        }
    }
    (text, context.join(","), model)
}

/// Gives the answer and the most nodes of a tree, if the program has the literal's predicate.
fn check(program: &Program, query: &str, model: &Model, claim: Literals, text: &str) -> Option<(Answer, usize)> {
    let reply = program.explain(&parse_query(query).unwrap(), Budget::default());
    if reply.answer == Answer::Unknown {
        return None;
    }
    assert_eq!(reply.answer, model.answer(claim), "{query} in\n{text}");
    let mut found: Vec<_> = reply.trees.iter().map(|tree| (!tree.nodes[0].is_defeated, tree.nodes.len())).collect();
    if reply.answer != Answer::Invalid && reply.trees.iter().all(|tree| !tree.is_pruned) {
        let mut expected = [model.trees(claim), model.trees(complement(claim))].concat();
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "the trees of {query} in\n{text}");
    }
    Some((reply.answer, found.iter().map(|tree| tree.1).max().unwrap_or(0)))
}

fn check_family(predicates: &'static [(&'static str, usize)], programs: u64) {
    let (mut answers, mut large_trees) = ([0; 5], 0);
    for seed in 0..programs {
        let mut generator = Generator { state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), predicates };
        let bits = generator.ground_literals();
        let (text, context, mut model) = generate(&mut generator, &bits);
        if model.simplify() > MOST_GROUND_RULES {
            continue;
        }
        model.find_arguments_and_defeats();
        let (program, query) = (load(&text), |literal: &str| format!("[[*({context})],{literal}]"));
        let mut warranted = Vec::new();
        for (literal, &claim) in &bits {
            let Some((answer, nodes)) = check(&program, &query(literal), &model, claim, &text) else { continue };
            answers[answer as usize] += 1;
            large_trees += usize::from(nodes > 3);
            warranted.extend((answer == Answer::Yes && literal.starts_with("p(")).then(|| literal.clone()));
        }
        let open = ask(&program, &query("p(X)"));
        assert_eq!(open.instances.unwrap_or_default(), warranted, "{} in\n{text}", query("p(X)"));
        for conflict in open.conflicts {
            let facts = conflict.iter().fold(0, |all, fact| all | bits[fact]);
            let is_minimal = conflict.iter().all(|fact| !model.conflict(facts & !bits[fact]));
            assert!(model.conflict(facts) && is_minimal, "{conflict:?} for {} in\n{text}", query("p(X)"));
        }
    }
    let [yes, no, undecided, _, invalid] = answers;
    println!("{yes} yes, {no} no, {undecided} undecided, {invalid} invalid, {large_trees} with large trees");
    assert!([yes, no, undecided, invalid, large_trees].iter().all(|&count| count > 100));
}

fn programs() -> u64 {
    std::env::var("CONATUS_PROGRAMS").map_or(3_000, |count| count.parse().unwrap())
}

#[test]
fn propositional_programs_agree_with_the_definitions() {
    check_family(PROPOSITIONS, programs());
}

#[test]
fn programs_with_variables_agree_with_the_definitions() {
    check_family(RELATIONS, programs());
}
