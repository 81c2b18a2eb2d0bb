//! Loops that take more memory with each round.

use conatus_engine::image::Name;
use conatus_syntax::ast::{Literal, Plan, Step, StepKind, StepOp, TriggerOp, TriggerTarget};
use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::tries::context_variables;
use super::{Certainty, Report, Signature, is_unconditional, plans_to_come};
use crate::expand::Module;
use crate::sources::FileId;
use crate::tree::{self, Node};

/// How many other plans, calls or possible goals are compared with each call.
const MOST_COMPARED: usize = 64;

/// A goal of a `!`, or a formula of an `achieve`.
#[derive(Default)]
struct Goal<'a> {
    plans: Vec<(FileId, &'a Plan)>,
    /// How plans call it.
    calls: Vec<&'a Literal>,
}

/// What decides whether the loops of a module grow.
#[derive(Default)]
struct Goals<'a> {
    all: IndexMap<(StepOp, Signature<'a>), Goal<'a>>,
    /// Those that a `^!` plan is about. None stands for all.
    watched: FxHashSet<Option<Signature<'a>>>,
    has_plan_for_any: bool,
}

/// A step `!goal` or `achieve F` of a plan.
struct Call<'a> {
    file: FileId,
    plan: &'a Plan,
    /// The positions of the plan's goal, and of the goal that it calls.
    goals: (usize, usize),
    literal: &'a Literal,
    is_last: bool,
    /// Whether the goal comes to this step whenever nothing fails.
    is_certain: bool,
}

pub(super) fn check(module: &Module, report: &mut Report) {
    let mut goals = Goals::of(module);
    let calls = goals.calls(module);
    calls.iter().for_each(|call| goals.all[call.goals.1].calls.push(call.literal));
    let tails = on_cycles(&calls, |call| call.is_last).filter_map(|call| Some((call, goals.obstacle(call, module)?)));
    let others = on_cycles(&calls, |call| call.is_certain).filter(|call| !call.is_last);
    let mut seen = FxHashSet::default();
    for (call, cause) in tails.chain(others.map(|call| (call, "this is not the last step of its plan"))) {
        if seen.insert(std::ptr::from_ref(call.literal)) {
            let message = format!("each round of this loop keeps its frame, as {cause}");
            let hint = "if it has no end, write it with `while` or `!!`";
            report.warn(Certainty::Doubt, call.file, call.literal.span, message, hint);
        }
    }
}

impl<'a> Goals<'a> {
    fn of(module: &'a Module) -> Self {
        let mut goals = Goals::default();
        for (file, plan) in plans_to_come(module) {
            let mut add = |goal| goals.all.entry(goal).or_default().plans.push((file, plan));
            if let Some(formula) = plan.achieves.as_ref().and_then(tree::as_literal).and_then(Signature::of) {
                add((StepOp::Establish, formula));
            }
            match (plan.trigger.operator, plan.trigger.target, Signature::of(&plan.trigger.literal)) {
                (TriggerOp::Add, TriggerTarget::Achieve, Some(goal)) => add((StepOp::Achieve, goal)),
                (TriggerOp::Add, TriggerTarget::Achieve, None) => goals.has_plan_for_any = true,
                (TriggerOp::State, TriggerTarget::Achieve, goal) => _ = goals.watched.insert(goal),
                _ => {}
            }
        }
        goals
    }

    /// A call of a variable may be one of each goal that the module uses as a value.
    fn calls(&self, module: &'a Module) -> Vec<Call<'a>> {
        let (values, mut calls) = (values(module), Vec::new());
        let passed = self.all.keys().filter(|(_, goal)| values.contains(goal)).take(MOST_COMPARED);
        let passed = Vec::from_iter(passed.map(|&(_, goal)| goal));
        for (from, (&(kind, _), goal)) in self.all.iter().enumerate() {
            for (position, &(file, plan)) in goal.plans.iter().enumerate() {
                let is_certain =
                    kind == StepOp::Achieve && position == 0 && is_unconditional(plan) && matches_any_goal(plan);
                for_each_call(&plan.body, true, is_certain, &mut |(operator, literal), is_last, is_certain| {
                    let named = Signature::of(literal);
                    let is_certain = is_certain && named.is_some();
                    let callees = named.as_ref().map_or(&passed[..], std::slice::from_ref);
                    for to in callees.iter().filter_map(|&goal| self.all.get_index_of(&(operator, goal))) {
                        calls.push(Call { file, plan, goals: (from, to), literal, is_last, is_certain });
                    }
                });
            }
        }
        calls
    }

    /// Why a call is no tail call even as the last step.
    fn obstacle(&self, call: &Call, module: &Module) -> Option<&'static str> {
        let (&(kind, signature), goal) = self.all.get_index(call.goals.0)?;
        if kind == StepOp::Establish {
            Some("an `achieve` tests its formula when the plan has ended")
        } else if call.plan.goal_condition.is_some() || !call.plan.sub_plans.is_empty() {
            Some("its plan has a goal condition or sub-plans")
        } else if tree::has_annotation(call.literal, Name::HardDeadline.text(), 1) {
            Some("each goal has a deadline of its own")
        } else if self.watched.contains(&Some(signature)) || self.watched.contains(&None) {
            Some("a `^!` plan is told when its goal ends")
        } else {
            let retries = module.retries.covers(&call.plan.trigger.literal);
            let has_further_try = || self.has_plan_for_any || has_other_answer(call) || has_rival(call, goal);
            (retries && has_further_try()).then_some("its goal retries, and could have a further try")
        }
    }
}

/// The literals that stand as an argument, in a list or in a comparison, and so may come to be a variable's value.
fn values(module: &Module) -> FxHashSet<Signature<'_>> {
    let mut found = FxHashSet::default();
    module.walk(|_, node| {
        if matches!(node, Node::Literal(_)) || matches!(node, Node::Term(term) if tree::as_literal(term).is_none()) {
            node.for_each_child(&mut |child| {
                if let Node::Term(term) = child {
                    found.extend(tree::as_literal(term).and_then(Signature::of));
                }
            });
        }
    });
    found
}

/// Whether the trigger and context of a call's plan bind a variable that could have another value.
fn has_other_answer(Call { plan, literal, .. }: &Call) -> bool {
    let is_free = |argument| tree::as_literal(argument).is_some_and(|it| tree::is_anonymous(it.name.as_str()));
    let binds_goal =
        literal.arguments.iter().any(is_free) && plan.context.iter().any(|it| Node::Term(it).has_variable());
    binds_goal || !context_variables(plan).is_empty()
}

/// Whether another plan may match the goal of a call's plan round after round, as that for a count's last value cannot.
fn has_rival(Call { plan, goals, literal, .. }: &Call, goal: &Goal) -> bool {
    let own = &plan.trigger.literal.arguments;
    let is_same = |one: &_, other: Option<&_>| other.is_some_and(|other| tree::is_same_term(one, other));
    let is_kept = |position: usize| goals.0 == goals.1 && is_same(&own[position], literal.arguments.get(position));
    let mut is_later = false;
    goal.plans.iter().take(MOST_COMPARED).any(|&(_, other)| {
        let is_own = std::ptr::eq(other, *plan);
        is_later |= is_own;
        // An earlier plan without a context would have been chosen.
        let may_match =
            (is_later || !is_unconditional(other)) && tree::may_unify(&other.trigger.literal, &plan.trigger.literal);
        let matches = |call: &Literal| {
            other.trigger.literal.arguments.iter().enumerate().all(|(position, pattern)| {
                let is_given = is_same(pattern, call.arguments.get(position)) || is_kept(position);
                tree::is_plain_variable(pattern) || is_same(pattern, own.get(position)) || (may_match && is_given)
            })
        };
        !is_own && goal.calls.iter().take(MOST_COMPARED).any(|call| matches(call))
    })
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
