//! Loops that take more memory with each round.

use conatus_engine::image::Name;
use conatus_syntax::ast::{
    self, BinaryOp, Literal, Plan, Step, StepKind, StepOp, Term, TermKind, TriggerOp, TriggerTarget,
};
use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::{Certainty, Report, Signature, is_unconditional, written_plans};
use crate::expand::Module;
use crate::sources::FileId;
use crate::tree::{self, Node};

/// How many other plans of a goal are compared with each.
const MOST_RIVALS: usize = 256;

/// The plans of each goal of a `!`, and of each formula of an `achieve`.
type Goals<'a> = IndexMap<(StepOp, Signature<'a>), Vec<(FileId, &'a Plan)>>;

/// A step `!goal` or `achieve F` of a plan.
struct Call<'a> {
    file: FileId,
    /// The positions of the plan's goal, and of the goal that it calls.
    goals: (usize, usize),
    literal: &'a Literal,
    is_last: bool,
    /// Whether the goal comes to this step whenever nothing fails.
    is_certain: bool,
    /// Why it would be no tail call even as the last step.
    obstacle: Option<&'static str>,
}

pub(super) fn check(module: &Module, report: &mut Report) {
    let (mut goals, mut plans) = (Goals::new(), Vec::from_iter(written_plans(module)));

    let (mut watched, mut takes_any_goal) = (FxHashSet::default(), false);
    for position in 0.. {
        let Some(&(file, plan)) = plans.get(position) else { break };
        plans.extend(plan.sub_plans.iter().map(|sub_plan| (file, sub_plan)));
        let formula = plan.achieves.as_ref().and_then(tree::as_literal).and_then(Signature::of);
        formula
            .into_iter()
            .for_each(|formula| goals.entry((StepOp::Establish, formula)).or_default().push((file, plan)));
        match (plan.trigger.operator, plan.trigger.target, Signature::of(&plan.trigger.literal)) {
            (TriggerOp::Add, TriggerTarget::Achieve, Some(goal)) => {
                goals.entry((StepOp::Achieve, goal)).or_default().push((file, plan));
                if module.retries.covers(&plan.trigger.literal) {
                    check_tries(file, plan, report);
                }
            }
            (TriggerOp::Add, TriggerTarget::Achieve, None) => takes_any_goal = true,
            (TriggerOp::State, TriggerTarget::Achieve, goal) => _ = watched.insert(goal),
            _ => {}
        }
    }
    let mut calls = Vec::new();
    for (from, (&(kind, goal), plans)) in goals.iter().enumerate() {
        for (position, &(file, plan)) in plans.iter().enumerate() {
            let is_certain =
                kind == StepOp::Achieve && position == 0 && is_unconditional(plan) && matches_any_goal(plan);
            for_each_call(&plan.body, true, is_certain, &mut |(operator, literal), is_last, is_certain| {
                let Some(to) = Signature::of(literal).and_then(|goal| goals.get_index_of(&(operator, goal))) else {
                    return;
                };
                let has_further_try = || takes_any_goal || has_further_try(plan, plans, literal);
                let obstacle = if kind == StepOp::Establish {
                    Some("an `achieve` tests its formula when the plan has ended")
                } else if plan.goal_condition.is_some() || !plan.sub_plans.is_empty() {
                    Some("its plan has a goal condition or sub-plans")
                } else if tree::has_annotation(literal, Name::HardDeadline.text(), 1) {
                    Some("each goal has a deadline of its own")
                } else if watched.contains(&Some(goal)) || watched.contains(&None) {
                    Some("a `^!` plan is told when its goal ends")
                } else {
                    let retries = module.retries.covers(&plan.trigger.literal) && has_further_try();
                    retries.then_some("its goal retries, and could have a further try")
                };
                calls.push(Call { file, goals: (from, to), literal, is_last, is_certain, obstacle });
            });
        }
    }
    let tails = on_cycles(&calls, |call| call.is_last).filter_map(|call| Some((call, call.obstacle?)));
    let others = on_cycles(&calls, |call| call.is_certain).filter(|call| !call.is_last);
    for (call, cause) in tails.chain(others.map(|call| (call, "this is not the last step of its plan"))) {
        let message = format!("each round of this loop keeps its frame, as {cause}");
        report.warn(
            Certainty::Doubt,
            call.file,
            call.literal.span,
            message,
            "if it has no end, write it with `while` or `!!`",
        );
    }
}

/// Whether a plan that makes this call leaves its goal another answer of the context, or another plan.
fn has_further_try(plan: &Plan, plans: &[(FileId, &Plan)], call: &Literal) -> bool {
    let is_rival = |other: &Plan| {
        let mut pairs = other.trigger.literal.arguments.iter().zip(&plan.trigger.literal.arguments);
        !std::ptr::eq(other, plan)
            && pairs.all(|(own, its)| tree::is_plain_variable(own) || own.to_string() == its.to_string())
    };
    let is_free = |argument| tree::as_literal(argument).is_some_and(|it| tree::is_anonymous(it.name.as_str()));
    let binds_goal = call.arguments.iter().any(is_free) && plan.context.iter().any(|it| Node::Term(it).has_variable());
    binds_goal
        || !context_variables(plan).is_empty()
        || plans.iter().take(MOST_RIVALS).any(|(_, other)| is_rival(other))
}

/// Tells of each call, whether it is the last step, and whether it is certain to be reached.
fn for_each_call<'a>(
    steps: &'a [Step],
    is_last: bool,
    is_certain: bool,
    visit: &mut dyn FnMut((StepOp, &'a Literal), bool, bool),
) {
    for (position, step) in steps.iter().enumerate() {
        let is_last = is_last && position + 1 == steps.len();
        match &step.kind {
            StepKind::Simple(operator @ (StepOp::Achieve | StepOp::Establish), term) => {
                tree::as_literal(term).into_iter().for_each(|goal| visit((*operator, goal), is_last, is_certain));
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
            && matches!(literal.name, ast::Name::Variable(_))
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
