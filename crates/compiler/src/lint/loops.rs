//! Loops that take more memory with each round.

use conatus_syntax::ast::{
    BinaryOp, Literal, Name, Plan, Step, StepKind, StepOp, Term, TermKind, TriggerOp, TriggerTarget,
};
use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::{Certainty, Report, Signature, is_unconditional, written_plans};
use crate::expand::Module;
use crate::sources::FileId;
use crate::tree::{self, Node};

type Goals<'a> = IndexMap<Signature<'a>, Vec<(FileId, &'a Plan)>>;

/// A step `!goal` of a plan.
struct Call<'a> {
    file: FileId,
    /// The positions of the plan's goal, and of the goal that it calls.
    goals: (usize, usize),
    literal: &'a Literal,
    is_last: bool,
    /// Whether the goal comes to this step whenever nothing fails.
    is_certain: bool,
    /// Whether the goal retries, and could then try something else.
    has_further_try: bool,
}

pub(super) fn check(module: &Module, report: &mut Report) {
    let mut goals = Goals::new();
    for (file, plan) in written_plans(module) {
        if (plan.trigger.operator, plan.trigger.target) == (TriggerOp::Add, TriggerTarget::Achieve)
            && let Some(goal) = Signature::of(&plan.trigger.literal)
        {
            goals.entry(goal).or_default().push((file, plan));
            if module.retries.covers(&plan.trigger.literal) {
                check_tries(file, plan, report);
            }
        }
    }
    let calls = calls_of(module, &goals);
    for call in on_cycles(&calls, |call| call.is_last).filter(|call| call.has_further_try) {
        let goal = goals.get_index(call.goals.0).map(|(goal, _)| goal.to_string()).unwrap_or_default();
        let message =
            format!("each round of this loop keeps its frame, as `{goal}` retries and could have a further try");
        let hint = "write the loop with `while`, or leave this goal out of `{ retry(..) }`";
        report.warn(Certainty::Doubt, call.file, call.literal.span, message, hint);
    }
    for call in on_cycles(&calls, |call| call.is_certain).filter(|call| !call.is_last) {
        let message = "each round of this loop keeps its frame, as this goal is not the last step of its plan";
        report.warn(
            Certainty::Doubt,
            call.file,
            call.literal.span,
            message.into(),
            "make it the last step, or write `!!`",
        );
    }
}

fn calls_of<'a>(module: &Module, goals: &Goals<'a>) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    for (from, plans) in goals.values().enumerate() {
        let general = plans.iter().filter(|(_, plan)| matches_any_goal(plan)).count();
        for (position, &(file, plan)) in plans.iter().enumerate() {
            let has_rival = general > usize::from(matches_any_goal(plan));
            let has_further_try =
                module.retries.covers(&plan.trigger.literal) && (has_rival || !context_variables(plan).is_empty());
            let is_certain = position == 0 && is_unconditional(plan) && matches_any_goal(plan);
            for_each_call(&plan.body, true, is_certain, &mut |literal, is_last, is_certain| {
                let to = Signature::of(literal).and_then(|goal| goals.get_index_of(&goal));
                calls.extend(to.map(|to| Call {
                    file,
                    goals: (from, to),
                    literal,
                    is_last,
                    is_certain,
                    has_further_try,
                }));
            });
        }
    }
    calls
}

/// Tells of each `!goal`, whether it is the last step, and whether it is certain to be reached.
fn for_each_call<'a>(
    steps: &'a [Step],
    is_last: bool,
    is_certain: bool,
    visit: &mut dyn FnMut(&'a Literal, bool, bool),
) {
    for (position, step) in steps.iter().enumerate() {
        let is_last = is_last && position + 1 == steps.len();
        match &step.kind {
            StepKind::Simple(StepOp::Achieve, term) => {
                tree::as_literal(term).into_iter().for_each(|goal| visit(goal, is_last, is_certain));
            }
            StepKind::If { branches, otherwise } => {
                let blocks = branches.iter().map(|(_, block)| block).chain(otherwise);
                blocks.for_each(|block| for_each_call(block, is_last, false, visit));
            }
            StepKind::Guard(_, _, block) => for_each_call(block, false, is_certain, visit),
            _ => {}
        }
    }
}

/// Those of some kind of calls that lie on a cycle of that kind.
fn on_cycles<'c, 'a>(calls: &'c [Call<'a>], is_of_kind: fn(&Call) -> bool) -> impl Iterator<Item = &'c Call<'a>> {
    let calls = calls.iter().filter(move |call| is_of_kind(call));
    let graph = DiGraph::<(), (), usize>::from_edges(calls.clone().map(|call| call.goals));
    let mut components = vec![0; graph.node_count()];
    for (component, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        members.into_iter().for_each(|member| components[member.index()] = component);
    }
    calls.filter(move |call| components[call.goals.0] == components[call.goals.1])
}

fn matches_any_goal(plan: &Plan) -> bool {
    plan.trigger.literal.arguments.iter().all(tree::is_plain_variable)
}

fn variables_of(node: Node<'_>) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    node.walk(&mut |node| {
        if let Node::Literal(literal) = node
            && matches!(literal.name, Name::Variable(_))
            && !tree::is_anonymous(literal.name.as_str())
        {
            names.insert(literal.name.as_str());
        }
    });
    names
}

/// The named variables that a context has and its trigger has not. Each value of theirs is a try of its own.
fn context_variables(plan: &Plan) -> FxHashSet<&str> {
    let of_context = plan.context.as_ref().map(|context| variables_of(Node::Term(context))).unwrap_or_default();
    &of_context - &variables_of(Node::Literal(&plan.trigger.literal))
}

/// Warns of a plan that gives its own context a new answer, and so a new try, before it may fail.
fn check_tries(file: FileId, plan: &Plan, report: &mut Report) {
    let (mut variables, mut predicates) = (context_variables(plan), FxHashSet::default());
    for part in plan.context.iter().flat_map(tree::conjuncts) {
        match tree::as_literal(part) {
            Some(literal) => predicates.extend(Signature::of(literal)),
            // A comparison may be what ends the tries.
            None => variables = &variables - &variables_of(Node::Term(part)),
        }
    }
    let is_new_value = |argument: &Term| {
        let is_growing = matches!(
            argument.kind,
            TermKind::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply, ..) | TermKind::List(_)
        );
        is_growing && !variables_of(Node::Term(argument)).is_disjoint(&variables)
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
