//! Failure handlers that never run, or that can keep outer handlers from running.

use conatus_syntax::ast::{Plan, StepKind, StepOp, Term, TriggerOp, TriggerTarget};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Certainty, Report, Signature, count_of_arguments, is_unconditional};
use crate::expand::{Module, is_generated};
use crate::sources::FileId;
use crate::tree::{self, Node};

pub(super) fn check(module: &Module, report: &mut Report) {
    let mut handlers: IndexMap<Signature, Vec<(FileId, &Plan)>> = IndexMap::new();
    let mut plans: FxHashMap<Signature, Vec<&Plan>> = FxHashMap::default();
    let mut arities = FxHashMap::default();
    for (file, plan) in module.plans.iter().filter(|(_, plan)| plan.trigger.target == TriggerTarget::Achieve) {
        match (plan.trigger.operator, Signature::of(&plan.trigger.literal)) {
            (TriggerOp::Remove, None) if always_applies(plan) => return,
            (TriggerOp::Remove, Some(goal)) => handlers.entry(goal).or_default().push((*file, plan)),
            (TriggerOp::Add, Some(goal)) => {
                plans.entry(goal).or_default().push(plan);
                arities.insert(goal.name, goal.arity);
            }
            _ => {}
        }
    }
    let guarded = subgoals_of(handlers.keys().copied(), &plans);
    for (goal, group) in &handlers {
        let Some(&(file, last)) = group.last().filter(|(_, plan)| !is_generated(plan)) else { continue };
        let (message, hint) = match arities.get(goal.name) {
            Some(&arity) if arity != goal.arity && !plans.contains_key(goal) => (
                format!("this handles failures of `{goal}`, which has no plans"),
                format!("the plans for `{}` have {}, and so must its handler", goal.name, count_of_arguments(arity)),
            ),
            _ if guarded.contains(goal) && !group.iter().any(|(_, plan)| always_applies(plan)) => (
                format!("when no handler of `{goal}` applies, the intention is dropped and outer handlers do not run"),
                "add a last handler that always applies; with the body `.fail` it passes the failure on".into(),
            ),
            _ => continue,
        };
        report.warn(Certainty::Doubt, file, last.trigger.span, message, hint);
    }
}

/// The goals that can run beneath a different one of `roots`.
fn subgoals_of<'a>(
    roots: impl Iterator<Item = Signature<'a>>,
    plans: &FxHashMap<Signature<'a>, Vec<&'a Plan>>,
) -> FxHashSet<Signature<'a>> {
    let (mut pending, mut reached) = (Vec::from_iter(roots), FxHashSet::default());
    while let Some(goal) = pending.pop() {
        for plan in plans.get(&goal).into_iter().flatten() {
            Node::Plan(plan).walk(&mut |node| {
                if let Node::Step(step) = node
                    && let StepKind::Simple(StepOp::Achieve, term) = &step.kind
                    && let Some(subgoal) = tree::as_literal(term).and_then(Signature::of)
                    && subgoal != goal
                    && reached.insert(subgoal)
                {
                    pending.push(subgoal);
                }
            });
        }
    }
    reached
}

fn always_applies(handler: &Plan) -> bool {
    let literal = &handler.trigger.literal;
    let asks_for_nothing = |annotation: &Term| {
        tree::as_literal(annotation).is_some_and(|annotation| {
            !annotation.arguments.is_empty() && annotation.arguments.iter().all(tree::is_plain_variable)
        })
    };
    is_unconditional(handler)
        && literal.arguments.iter().all(tree::is_plain_variable)
        && literal.annotations.iter().flat_map(|list| &list.items).all(asks_for_nothing)
}
