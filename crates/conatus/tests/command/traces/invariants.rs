//! Validity, progress, and the rules of waits and guards hold after every settling, in random libraries and schedules.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use conatus_compiler::{Build, Disk, Settings, Target, compile};
use conatus_engine::{ActionId, Activity, Agent, Branch, Growing, Host, Report, Result, Style, Terms, Verdict, Word};

use super::libraries::{ACTIONS, BELIEFS, Beliefs, Language, Library, Literal};
use crate::support::{Random, folder_with};

/// The library's goal ends in an action of its own, and a second intention changes beliefs from outside its tree.
const SURROUNDINGS: &str = "!main. +!main <- !g; finish. action finish.
    !outside. +!outside <- a; b; +r; d; c; -r.";

/// A host that chooses at random, and notes what one move did.
struct Witness {
    random: Random,
    done: Vec<String>,
    was_offered_plan: bool,
    has_reported_failure: bool,
}

impl Host<Growing> for Witness {
    fn now(&mut self) -> u64 {
        0
    }

    fn action_ended(
        &mut self,
        terms: &mut Terms<Growing>,
        action: Word,
        _: Option<(Word, ActionId)>,
        verdict: Verdict,
    ) {
        let name = terms.show(action, Style::Source).unwrap();
        self.done.extend((verdict == Verdict::Done).then(|| terms.text_of(name).to_owned()));
    }

    fn report(&mut self, _: &mut Terms<Growing>, report: Report) {
        self.has_reported_failure |= matches!(report, Report::Failure { .. });
    }

    fn choose(&mut self, count: u32) -> Result<u32> {
        // A plan that applies is offered as one of two. After a failure these graphs have one exit left.
        self.was_offered_plan |= count == 2;
        Ok(self.random.below(count as usize) as u32)
    }
}

impl Witness {
    fn new(random: Random) -> Witness {
        Witness { random, done: Vec::new(), was_offered_plan: false, has_reported_failure: false }
    }
}

/// A settled agent.
struct Moment {
    beliefs: Beliefs,
    branches: BTreeMap<u32, Branch>,
    watchers: Vec<Option<u32>>,
    moves: u32,
}

impl Moment {
    fn of(agent: &Agent<Growing>) -> Moment {
        let (mut agent, mut beliefs) = (agent.clone(), 0);
        for (number, name) in BELIEFS.iter().enumerate() {
            let belief = agent.terms().atom(name).unwrap();
            let answers = agent.query(&mut Witness::new(Random(0)), belief, belief).unwrap();
            beliefs |= u8::from(answers != Word::NIL) << number;
        }
        let branches = agent.outline().unwrap().into_iter().map(|branch| (branch.id, branch)).collect();
        Moment { beliefs, branches, watchers: agent.watchers().unwrap(), moves: agent.moves() }
    }

    fn holds(&self, formula: &str) -> bool {
        let belief = BELIEFS.iter().position(|name| formula.trim_end_matches(')').ends_with(name)).unwrap();
        Literal(belief, !formula.starts_with("not")).holds(self.beliefs)
    }

    /// A branch, its parent, and so on.
    fn lineage<'a>(&'a self, branch: &'a Branch) -> impl Iterator<Item = &'a Branch> {
        std::iter::successors(Some(branch), |child| {
            self.branches.values().find(|parent| parent.branches.contains(&child.id))
        })
    }

    fn root_of(&self, branch: &Branch) -> u32 {
        self.lineage(branch).last().unwrap().id
    }

    fn is_inside(&self, branch: &Branch, ancestor: u32) -> bool {
        self.lineage(branch).any(|own| own.id == ancestor)
    }

    fn check(&self) {
        assert!(
            self.watchers.iter().all(|owner| owner.is_some_and(|id| self.branches.contains_key(&id))),
            "a monitor is left over"
        );
        let movers: BTreeSet<_> = self.branches.values().filter_map(|branch| branch.next_move).collect();
        assert!(movers.iter().all(|&number| number < self.moves));
        for branch in self.branches.values() {
            let is_suspended_by = |guard: &Branch| match (&guard.activity, &guard.branches[..]) {
                (Activity::Guarding { .. }, &[block, _repair]) => self.is_inside(branch, block),
                _ => false,
            };
            assert_eq!(branch.is_frozen, self.lineage(branch).any(is_suspended_by), "only repairs suspend: {branch:?}");
            assert!(branch.branches.iter().all(|id| self.branches.contains_key(id)));
            let is_leaf = matches!(branch.activity, Activity::Stepping | Activity::Selecting);
            assert_eq!(branch.next_move.is_some(), is_leaf && !branch.is_frozen, "progress: {branch:?}");
            let is_watching = self.watchers.contains(&Some(branch.id));
            match (&branch.activity, branch.branches.len()) {
                (Activity::Graph { held }, 1..) => {
                    assert_eq!(held.len(), BTreeSet::from_iter(held).len(), "{branch:?}")
                }
                (Activity::Guarding { is_active: true, .. }, 2) | (Activity::Stepping | Activity::Selecting, 0) => {}
                (Activity::Passing | Activity::Waiting(_), 0) | (Activity::Guarding { .. }, 1) if branch.is_frozen => {}
                (Activity::Waiting(formula), 0) => assert!(!self.holds(formula) && is_watching, "{branch:?}"),
                (Activity::Guarding { formula, .. }, 1) => assert!(self.holds(formula) && is_watching, "{branch:?}"),
                _ => panic!("not valid after settling: {branch:?}"),
            }
        }
    }
}

/// One move, and the settling after it.
struct Change<'a> {
    before: &'a Moment,
    after: &'a Moment,
    /// Whose move it was, unless it began an intention.
    mover: Option<&'a Branch>,
    /// The text of the step, if it was one. That of a guard is its formula.
    step: &'a str,
    adopts_preserve: bool,
    witness: &'a Witness,
}

impl Change<'_> {
    /// Whether something failed in the intention of a branch: the step itself, or a `preserve`.
    fn has_failure_around(&self, branch: &Branch) -> bool {
        let is_related = |other: &Branch| self.before.root_of(other) == self.before.root_of(branch);
        let has_no_plan = |mover: &Branch| mover.activity == Activity::Selecting && !self.witness.was_offered_plan;
        let is_violated = |guard: &Branch| match &guard.activity {
            Activity::Guarding { formula, is_active: false } => !self.after.holds(formula),
            _ => false,
        };
        let is_refused =
            ACTIONS.iter().any(|action| action.name == self.step && action.apply(self.before.beliefs).is_none())
                || (self.adopts_preserve && !self.before.holds(self.step));
        self.mover.is_some_and(|mover| is_related(mover) && (is_refused || has_no_plan(mover)))
            || self.before.branches.values().any(|guard| is_related(guard) && is_violated(guard))
    }

    fn check_beliefs(&self) {
        let before = self.before.beliefs;
        let done = ACTIONS.iter().find(|action| action.name == self.step).and_then(|action| action.apply(before));
        let expected = match self.step {
            "+r" => before | 0b100,
            "-r" => before & !0b100,
            _ => done.unwrap_or(before),
        };
        assert_eq!(self.after.beliefs, expected, "after `{}`", self.step);
        assert_eq!(self.witness.done, Vec::from_iter((done.is_some() || self.step == "finish").then_some(self.step)));
    }

    /// Whether nothing in a block stood in the way of its success.
    fn may_have_finished(&self, block: u32) -> bool {
        self.before.branches.values().filter(|branch| self.before.is_inside(branch, block)).all(|branch| match &branch
            .activity
        {
            Activity::Waiting(formula) => self.after.holds(formula),
            Activity::Stepping | Activity::Selecting => self.mover == Some(branch),
            _ => true,
        })
    }

    /// Checks what became of a branch, and says which rule applied.
    fn check_branch(&self, old: &Branch) -> &'static str {
        let Some(new) = self.after.branches.get(&old.id) else {
            if old.goals.first().is_some_and(|(goal, _)| goal == "main") {
                assert!(self.witness.done == ["finish"] || self.witness.has_reported_failure, "an intention vanished");
            }
            return self.check_end(old, None);
        };
        for ((goal, tried), (same, now_tried)) in old.goals.iter().zip(&new.goals) {
            assert!(goal == same && tried <= now_tried, "{old:?} became {new:?}");
        }
        if old.is_frozen && new.is_frozen {
            assert_eq!(old, new, "a suspended block changed");
            return "stays suspended";
        }
        if (&old.activity, old.address, old.branches.first()) != (&new.activity, new.address, new.branches.first()) {
            return self.check_end(old, Some(new));
        }
        if old.is_frozen { "resumes" } else { "other" }
    }

    /// Checks why a branch has stopped doing what it did.
    fn check_end(&self, old: &Branch, new: Option<&Branch>) -> &'static str {
        let goes_on = new.is_some_and(|new| new.activity != Activity::Selecting);
        match &old.activity {
            Activity::Waiting(formula) if self.after.holds(formula) => "a wait passes",
            Activity::Waiting(_) => {
                assert!(new.is_none() && self.has_failure_around(old), "a wait vanished: {old:?}");
                "a wait is aborted"
            }
            Activity::Guarding { formula, .. }
                if self.after.holds(formula) && self.may_have_finished(old.branches[0]) =>
            {
                "a guard's block ends"
            }
            Activity::Guarding { is_active, .. } => {
                assert!(!goes_on && self.has_failure_around(old), "`{}` ended {old:?}", self.step);
                if *is_active { "a maintain fails" } else { "a preserve fails" }
            }
            _ => "other",
        }
    }
}

/// Follows one random schedule, and notes the rules that applied.
fn follow_schedule(build: &Build, source: &str, random: &mut Random, rules: &mut BTreeSet<&'static str>) {
    let mut agent = Agent::<Growing>::new(Arc::clone(&build.image), 0, "main").unwrap();
    agent.settle_fully(&mut Witness::new(Random(0))).unwrap();
    let mut before = Moment::of(&agent);
    for _ in 0..150 {
        if before.moves == 0 {
            return;
        }
        let (number, mut next) = (random.below(before.moves as usize) as u32, agent.clone());
        let mut witness = Witness::new(Random(random.below(usize::MAX) as u64));
        if !next.make_move(&mut witness, number).unwrap() {
            continue;
        }
        let was_offered_plan = witness.was_offered_plan;
        next.settle_fully(&mut witness).unwrap();
        let (after, witness) = (Moment::of(&next), Witness { was_offered_plan, ..witness });
        after.check();
        let mover = before.branches.values().find(|branch| branch.next_move == Some(number));
        let place = mover
            .filter(|mover| mover.activity == Activity::Stepping)
            .and_then(|mover| build.debug.location(mover.address));
        let step = place.map_or("", |place| &source[place.span.start as usize..place.span.end as usize]);
        let adopts_preserve = place.is_some_and(|place| source[..place.span.start as usize].ends_with("preserve ("));
        let change = Change { before: &before, after: &after, mover, step, adopts_preserve, witness: &witness };
        change.check_beliefs();
        rules.extend(before.branches.values().map(|branch| change.check_branch(branch)));
        (agent, before) = (next, after);
    }
}

#[test]
fn the_invariants_hold_after_every_settling() {
    let (mut rules, settings) = (BTreeSet::new(), Settings::default().with_open_choices());
    for seed in 0..300 {
        let source = Library::random(seed, Language::Prs).agentspeak() + SURROUNDINGS;
        // Shown only if the test fails.
        println!("seed {seed}:\n{source}");
        let folder = folder_with(&[("main.asl", &source)]);
        let build =
            compile(&Target::of(vec![folder.path().join("main.asl")]), &settings, Arc::new(Disk)).build.unwrap();
        let mut random = Random(seed);
        (0..12).for_each(|_| follow_schedule(&build, &source, &mut random, &mut rules));
    }
    let ends = ["a guard's block ends", "a maintain fails", "a preserve fails", "a wait is aborted", "a wait passes"];
    assert_eq!(Vec::from_iter(rules), [&ends[..], &["other", "resumes", "stays suspended"]].concat());
}
