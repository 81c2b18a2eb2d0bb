//! Systems that are given as a graph, so that their fair runs can be listed without the checker.

use conatus_system::explore::{Fate, Scene};
use conatus_verify::{Fairness, Settings, Verdict};
use fastrand::Rng;

use crate::logic::Ltl;
use crate::support::{FAIRNESSES, Facts, Project, check, facts_after, replay, seeds};

const STATES: usize = 4;
const LONGEST_LASSO: usize = 6;
const AGENTS: [&str; 2] = ["a", "b"];

/// Who can go from which state to which. `nobody` stays where no agent can move.
struct Graph(Vec<Edge>);
type Edge = (&'static str, usize, usize);

fn facts(state: usize) -> Facts {
    Facts::from([format!("at({state})")])
}

impl Graph {
    fn random(random: &mut Rng) -> Graph {
        let edge =
            |_| (random.choice(["a", "a", "b", "b", "world"]).unwrap(), random.usize(..STATES), random.usize(..STATES));
        let mut graph = Graph((0..8).map(edge).collect());
        let quiet: Vec<_> =
            (0..STATES).filter(|&state| !AGENTS.iter().any(|agent| graph.enables(agent, state))).collect();
        graph.0.extend(quiet.into_iter().map(|state| ("nobody", state, state)));
        graph
    }

    fn enables(&self, agent: &str, state: usize) -> bool {
        self.0.iter().any(|&(mover, from, _)| mover == agent && from == state)
    }

    fn project(&self) -> Project {
        let edges: String = self.0.iter().map(|(mover, from, to)| format!("edge({mover}, {from}, {to}). ")).collect();
        let laws = "at(0).
            action go when .my_name(Me) & at(S) & edge(Me, S, _) <- .findall(T, edge(Me, S, T), All); .choose(T, All); -+at(T).
            event drift : at(S) & edge(world, S, T) <- -+at(T).";
        Project { world: edges + laws, agents: vec!["!g. +!g <- go; !g.".to_owned(); AGENTS.len()] }
    }

    fn is_fair(&self, cycle: &[Edge], fairness: Fairness) -> bool {
        AGENTS.iter().all(|&agent| {
            let mut enabled = cycle.iter().map(|&(_, from, _)| self.enables(agent, from));
            let is_owed = match fairness {
                Fairness::None => false,
                Fairness::Weak => enabled.all(|is_enabled| is_enabled),
                Fairness::Strong => enabled.any(|is_enabled| is_enabled),
            };
            !is_owed || cycle.iter().any(|&(mover, ..)| mover == agent)
        })
    }

    /// Whether a fair lasso that begins with this path breaks a formula.
    fn has_counterexample(&self, path: &mut Vec<Edge>, formula: &Ltl, fairness: Fairness) -> bool {
        let at = path.last().map_or(0, |&(.., to)| to);
        let breaks = |back| !formula.holds(&Vec::from_iter(path.iter().map(|&(_, from, _)| facts(from))), back, 0);
        (0..path.len()).any(|back| path[back].1 == at && self.is_fair(&path[back..], fairness) && breaks(back))
            || path.len() < LONGEST_LASSO
                && self.0.iter().filter(|&&(_, from, _)| from == at).any(|&edge| {
                    path.push(edge);
                    (self.has_counterexample(path, formula, fairness), path.pop()).0
                })
    }
}

#[test]
fn verdicts_agree_with_a_direct_evaluation() {
    let (mut tally, mut fairness_matters) = ([0; 2], [0; 2]);
    for seed in seeds(400) {
        let random = &mut Rng::with_seed(seed);
        let graph = Graph::random(random);
        let (build, atoms) = (graph.project().build(), Vec::from_iter((0..STATES).flat_map(facts)));
        let formula = Ltl::random(random, &atoms, 3);
        let verdicts = FAIRNESSES.map(|fairness| {
            let outcome = check(&build, &format!("ltl {formula}"), &Settings { fairness, ..Settings::default() });
            let context = format!("seed {seed}, {fairness:?}, {formula}\n{}", graph.project());
            tally[usize::from(outcome.verdict == Verdict::Holds)] += 1;
            let Some(trace) = outcome.trace else {
                assert_eq!(outcome.verdict, Verdict::Holds, "{context}");
                assert!(!graph.has_counterexample(&mut Vec::new(), &formula, fairness), "{context}");
                return Verdict::Holds;
            };
            let scenes = &replay(&build, &trace)[..trace.moves.len()];
            let states = facts_after(scenes, facts(0));
            let number = |position: usize| (0..STATES).find(|&state| states[position] == facts(state)).unwrap();
            let (mut path, mut back) = (Vec::new(), 0);
            let acts = |scene: &Scene| scene.deeds.iter().any(|deed| deed.fate == Fate::Done);
            for (position, scene) in scenes.iter().enumerate().filter(|(_, scene)| acts(scene)) {
                let edge = (&*scene.agent, number(position - 1), number(position));
                path.push(*graph.0.iter().find(|&&own| own == edge).unwrap_or_else(|| panic!("{edge:?}: {context}")));
                back += usize::from(trace.loop_start.is_none_or(|start| position < start));
            }
            let last = number(scenes.len() - 1);
            if trace.loop_start.is_some() {
                if back == path.len() {
                    assert!(graph.enables("nobody", last), "{context}");
                    path.push(("nobody", last, last));
                }
                assert!(path[back].1 == last && graph.is_fair(&path[back..], fairness), "{context}");
            } else {
                // Any way to go on must break the formula, and staying is one.
                path.push(("nobody", last, last));
            }
            assert!(
                !formula.holds(&Vec::from_iter(path.iter().map(|&(_, from, _)| facts(from))), back, 0),
                "{context}"
            );
            outcome.verdict
        });
        (0..2).for_each(|rank| fairness_matters[rank] += usize::from(verdicts[rank] != verdicts[rank + 1]));
    }
    assert!(tally.iter().all(|&count| count > 200) && !fairness_matters.contains(&0), "{tally:?} {fairness_matters:?}");
}
