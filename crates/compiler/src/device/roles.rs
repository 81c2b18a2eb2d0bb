//! What each literal of a program is there for.

use conatus_engine::image::{Action, Function};
use conatus_syntax::ast::{BinaryOp, Literal, StepKind, StepOp, Term, TermKind, Trigger, TriggerTarget, UnaryOp};

use crate::expand::{Belief, Module};
use crate::sources::FileId;
use crate::tree::{self, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A belief that is asked for, or whose change is reacted to.
    Consulted,
    /// A belief that the agent has from the start, adds, or works out.
    Supplied,
    /// A belief that the agent removes.
    Removed,
    Goal,
    /// An action of the environment.
    Performed,
}

/// Calls `visit` on every node that runs. The label of a plan does not.
pub(super) fn walk<'a>(module: &'a Module, mut visit: impl FnMut(FileId, Node<'a>)) {
    let mut of_label = 0;
    module.walk(|file, node| {
        if of_label > 0 {
            of_label -= 1;
            return;
        }
        if let Node::Plan(plan) = node {
            plan.label.iter().for_each(|label| Node::Literal(label).walk(&mut |_| of_label += 1));
        }
        visit(file, node);
    });
}

/// Calls `visit` on each belief, goal and action of a module.
pub(super) fn for_each<'a>(module: &'a Module, mut visit: impl FnMut(FileId, Role, &'a Literal)) {
    for (file, belief) in &module.beliefs {
        match belief {
            Belief::Fact(fact) => visit(*file, Role::Supplied, fact),
            Belief::Rule(rule) => {
                visit(*file, Role::Supplied, &rule.head);
                formula(&rule.body, &mut |role, literal| visit(*file, role, literal));
            }
        }
    }
    for (file, law) in &module.laws {
        law.condition.iter().for_each(|condition| formula(condition, &mut |role, literal| visit(*file, role, literal)));
    }
    walk(module, |file, node| of_node(node, &mut |role, literal| visit(file, role, literal)));
}

type Visit<'a, 'b> = &'b mut dyn FnMut(Role, &'a Literal);

fn formula<'a>(term: &'a Term, visit: Visit<'a, '_>) {
    match &term.kind {
        TermKind::Unary(UnaryOp::Not, inner) => formula(inner, visit),
        TermKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
            formula(left, visit);
            formula(right, visit);
        }
        _ => literal(Role::Consulted, term, visit),
    }
}

fn literal<'a>(role: Role, term: &'a Term, visit: Visit<'a, '_>) {
    let is_built_in = |it: &Literal| it.is_call() || matches!(tree::as_text(term), Some("true" | "false"));
    tree::as_literal(term).filter(|it| !is_built_in(it)).into_iter().for_each(|it| visit(role, it));
}

fn trigger<'a>(trigger: &'a Trigger, visit: Visit<'a, '_>) {
    match trigger.target {
        TriggerTarget::Belief => visit(Role::Consulted, &trigger.literal),
        TriggerTarget::Test => visit(Role::Supplied, &trigger.literal),
        TriggerTarget::Achieve => visit(Role::Goal, &trigger.literal),
    }
}

fn of_node<'a>(node: Node<'a>, visit: Visit<'a, '_>) {
    match node {
        Node::Plan(plan) => {
            trigger(&plan.trigger, visit);
            plan.context.iter().chain(&plan.goal_condition).chain(&plan.achieves).for_each(|it| formula(it, visit));
        }
        Node::Term(Term { kind: TermKind::Trigger(quoted), .. }) => trigger(quoted, visit),
        Node::Term(_) => {}
        Node::Step(step) => match &step.kind {
            StepKind::Simple(StepOp::Do, term) if tree::as_literal(term).is_some() => {
                literal(Role::Performed, term, visit)
            }
            StepKind::Simple(StepOp::Do | StepOp::Test | StepOp::Establish, term) => formula(term, visit),
            StepKind::Simple(StepOp::Achieve | StepOp::Spawn, term) => literal(Role::Goal, term, visit),
            StepKind::Simple(StepOp::Remove | StepOp::RemoveDetached, term) => literal(Role::Removed, term, visit),
            StepKind::Simple(_, term) => literal(Role::Supplied, term, visit),
            StepKind::If { branches, .. } => branches.iter().for_each(|(condition, _)| formula(condition, visit)),
            StepKind::For(condition, _) | StepKind::While(condition, _) | StepKind::Guard(_, condition, _) => {
                formula(condition, visit)
            }
            StepKind::Graph(_) | StepKind::Fork(..) => {}
        },
        Node::Literal(call) => match (tree::action(call), &call.arguments[..]) {
            (Some(Action::Findall | Action::Setof | Action::Min | Action::Max), [_, asked, _])
            | (Some(Action::Eval), [_, asked])
            | (Some(Action::Count | Action::Belief | Action::Answer), [asked, ..]) => formula(asked, visit),
            // A variable here is mostly a number of ticks.
            (Some(Action::Wait), [awaited, ..]) if !tree::is_plain_variable(awaited) => formula(awaited, visit),
            (Some(Action::Asserta | Action::Assertz), [belief]) => literal(Role::Supplied, belief, visit),
            (Some(Action::Abolish), [belief]) => literal(Role::Removed, belief, visit),
            (None, [asked]) if tree::function(call) == Some(Function::Count) => formula(asked, visit),
            _ => {}
        },
    }
}

/// The belief whose change a call of `.wait` awaits, which is written like a body that makes the change.
pub(super) fn awaited_change(node: Node<'_>) -> Option<&Literal> {
    let Node::Literal(call) = node else { return None };
    let awaited = call.arguments.first().filter(|_| tree::action(call) == Some(Action::Wait))?;
    match &awaited.kind {
        TermKind::Body(steps) => match &steps.first()?.kind {
            StepKind::Simple(_, belief) => tree::as_literal(belief),
            _ => None,
        },
        _ => None,
    }
}
