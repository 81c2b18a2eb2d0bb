//! Goals that retry without end.

use std::collections::BTreeSet;

use conatus_syntax::ast::{BinaryOp, Plan, Step, StepKind, StepOp, Term, TermKind, TriggerOp, TriggerTarget};
use rustc_hash::FxHashSet;

use super::{Certainty, Report, Signature, plans_to_come};
use crate::expand::Module;
use crate::sources::FileId;
use crate::tree::{self, Node};

pub(super) fn check(module: &Module, report: &mut Report) {
    for (file, plan) in plans_to_come(module) {
        let is_for_goal = (plan.trigger.operator, plan.trigger.target) == (TriggerOp::Add, TriggerTarget::Achieve);
        if is_for_goal && module.retries.covers(&plan.trigger.literal) {
            check_plan(file, plan, report);
        }
    }
}

/// The named variables that a context has and its trigger has not. Each value of theirs is a try of its own.
pub(super) fn context_variables(plan: &Plan) -> BTreeSet<&str> {
    let of_context = plan.context.as_ref().map(|context| Node::Term(context).variables()).unwrap_or_default();
    &of_context - &Node::Literal(&plan.trigger.literal).variables()
}

/// Warns of a plan that gives its own context a new answer, and so a new try, before it may fail.
fn check_plan(file: FileId, plan: &Plan, report: &mut Report) {
    let (mut variables, mut predicates) = (context_variables(plan), FxHashSet::default());
    for part in plan.context.iter().flat_map(tree::conjuncts) {
        match tree::as_literal(part) {
            Some(literal) => predicates.extend(Signature::of(literal)),
            // A comparison may be what ends the tries.
            None => variables = &variables - &Node::Term(part).variables(),
        }
    }
    let is_new_value = |argument: &Term| {
        let is_growing = matches!(
            argument.kind,
            TermKind::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply, ..) | TermKind::List(_)
        );
        is_growing && !Node::Term(argument).variables().is_disjoint(&variables)
    };
    let renews = |step: &Step| match &step.kind {
        StepKind::Simple(StepOp::Add | StepOp::AddFirst | StepOp::AddLast | StepOp::Replace, term) => {
            tree::as_literal(term).is_some_and(|fact| {
                Signature::of(fact).is_some_and(|it| predicates.contains(&it))
                    && fact.arguments.iter().any(is_new_value)
            })
        }
        _ => false,
    };
    if let Some(position) = plan.body.iter().position(renews).filter(|position| position + 1 < plan.body.len()) {
        let message = "this gives the context a new answer, so if a later step fails, the goal retries without end";
        let hint = "bound the value in the context, or read it in the body with `?`";
        report.warn(Certainty::Doubt, file, plan.body[position].span, message.into(), hint);
    }
}
