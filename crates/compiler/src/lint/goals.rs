//! Goals that no plan handles.

use conatus_engine::image::Name;
use conatus_syntax::ast::{self, Literal, Plan, StepOp, Trigger, TriggerOp, TriggerTarget};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::spelling::Speller;
use super::{Certainty, Report, Signature, count_of_arguments, for_each_step};
use crate::expand::Module;
use crate::project::Blueprint;
use crate::sources::FileId;
use crate::tree::{self, Node};

/// Stands for a variable in the place of a namespace.
const ANY_NAMESPACE: &str = "";

/// The goals that a module has plans for, sub-plans and quoted plans included.
#[derive(Default)]
struct Repertoire<'a> {
    goals: FxHashSet<Signature<'a>>,
    /// The first goal of each name.
    by_name: IndexMap<&'a str, Signature<'a>, FxBuildHasher>,
    /// The namespaces that have a plan for every goal.
    catch_alls: FxHashSet<&'a str>,
    failures: FxHashSet<Signature<'a>>,
}

pub(super) fn check<'a>(module: &'a Module, blueprints: impl Iterator<Item = &'a Blueprint>, report: &mut Report) {
    let (mut repertoire, mut speller) = (Repertoire::default(), Speller::default());
    for (_, plan) in &module.plans {
        Node::Plan(plan).walk(&mut |node| {
            if let Node::Plan(plan) = node {
                repertoire.add(&plan.trigger);
            }
        });
    }
    // `conatus test` adds the assertion goals to a file of tests, and checks the whole.
    let is_test = |plan: &Plan| plan.label.as_ref().is_some_and(|label| tree::has_annotation(label, "test", 0));
    if module.plans.iter().any(|(_, plan)| is_test(plan)) && !repertoire.by_name.contains_key("assert_equals") {
        return;
    }
    let mut check_goal = |file: FileId, literal: &Literal| {
        if let Some(goal) = Signature::of(literal).filter(|goal| !repertoire.handles(*goal)) {
            // With a handler for it, the author may be counting on the failure.
            let certainty = if repertoire.failures.contains(&goal) { Certainty::Doubt } else { Certainty::Fault };
            let message = format!("no plan handles the goal `{goal}`");
            report.warn(certainty, file, literal.span, message, repertoire.hint(goal, &mut speller));
        }
    };
    module.goals.iter().for_each(|(file, goal)| check_goal(*file, goal));
    for blueprint in blueprints {
        blueprint.origin.iter().for_each(|file| blueprint.goals.iter().for_each(|goal| check_goal(*file, goal)));
    }
    for_each_step(module, &mut |file, operator, literal| {
        if matches!(operator, StepOp::Achieve | StepOp::Spawn) {
            check_goal(file, literal);
        }
    });
}

impl<'a> Repertoire<'a> {
    fn add(&mut self, Trigger { operator, target, literal, .. }: &'a Trigger) {
        let is_any = matches!(literal.namespace, Some(ast::Name::Variable(_)));
        let namespace = if is_any { ANY_NAMESPACE } else { tree::namespace(literal) };
        let (negated, arity) = (literal.negated, literal.arguments.len());
        let goal = tree::functor(literal).map(|name| Signature { namespace, negated, name, arity });
        match (operator, target, goal) {
            (TriggerOp::Add, TriggerTarget::Achieve, Some(goal)) => {
                self.goals.insert(goal);
                self.by_name.entry(goal.name).or_insert(goal);
            }
            (TriggerOp::Add, TriggerTarget::Achieve, None) => _ = self.catch_alls.insert(namespace),
            (TriggerOp::Remove, TriggerTarget::Achieve, Some(goal)) => _ = self.failures.insert(goal),
            _ => {}
        }
    }

    fn handles(&self, goal: Signature) -> bool {
        let has_plan =
            |namespace| self.goals.contains(&Signature { namespace, ..goal }) || self.catch_alls.contains(namespace);
        has_plan(goal.namespace) || has_plan(ANY_NAMESPACE) || goal.name == Name::KqmlReceived.text()
    }

    fn hint(&self, goal: Signature, speller: &mut Speller) -> String {
        match self.by_name.get(goal.name) {
            Some(other) if other.arity != goal.arity => {
                format!("there is a plan for `{}` with {}", goal.name, count_of_arguments(other.arity))
            }
            Some(other) if other.namespace == "default" && other.negated == goal.negated => {
                format!("the plan is outside this namespace: write `default::{}`", goal.name)
            }
            Some(other) => format!("did you mean `{other}`?"),
            None => match speller.nearest(goal.name, self.by_name.keys().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("add a plan that starts with `+!{}`, or include the file that has one", goal.name),
            },
        }
    }
}
