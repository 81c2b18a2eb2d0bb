//! The clauses of a world as rules and actions, which is all that the engine knows.
//!
//! Percept `N` becomes a rule for `{percept}(N, Literal)`. Event `N` becomes a rule for `{event}(N, Name, Values)`,
//! which gives each way in which it can happen, and an action with that same head.

use conatus_engine::image::{Action, Name};
use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{self, BinaryOp, Law, LawKind, List, Literal, Rule, SmolStr, Span, Term, TermKind};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{Belief, Module};
use crate::Mention;
use crate::sources::Reader;
use crate::tree::{self, Node};

/// What a system must know of a world beside its code.
#[derive(Clone, Debug, Default)]
pub struct WorldShape {
    /// The number of its program.
    pub program: u32,
    /// Its main file.
    pub file: Option<crate::FileId>,
    /// For each percept clause, whether it may differ from agent to agent.
    pub personal_percepts: Vec<bool>,
    /// What its percept clauses let an agent perceive.
    pub percepts: Vec<crate::Signature>,
    /// Whether it has an event clause.
    pub has_events: bool,
}

pub(crate) fn check_agent(module: &mut Module, reader: &mut Reader) {
    for (file, law) in module.laws.extract_if(.., |(_, law)| matches!(law.kind, LawKind::Percept | LawKind::Event)) {
        let problem = Diagnostic::error(law.span, format!("an agent cannot have the clause `{}`", law.kind.keyword()));
        reader.report(file, problem.with_hint("move it to a .world file"));
    }
}

pub(crate) fn shape_world(module: &mut Module, program: u32, reader: &mut Reader) -> WorldShape {
    let plans = module.plans.drain(..).map(|(file, plan)| (file, plan.trigger.span, "plans"));
    for (file, span, what) in plans.chain(module.goals.drain(..).map(|(file, goal)| (file, goal.span, "goals"))) {
        let hint = "a world has facts, rules, and `action`, `percept` and `event` clauses";
        reader.report(file, Diagnostic::error(span, format!("a world cannot have {what}")).with_hint(hint));
    }
    if let Some(place) = module.theory.revision.take() {
        let problem = Diagnostic::error(place.span, "a world cannot revise its facts");
        reader.report(place.file, problem.with_hint("remove the old fact in the effects that add the new one"));
    }
    let (personal, mut shape) = (personal_rules(module), WorldShape { program, ..WorldShape::default() });
    for (order, (file, mut law)) in std::mem::take(&mut module.laws).into_iter().enumerate() {
        match law.kind {
            LawKind::Percept => {
                shape.percepts.extend(crate::Signature::of(&law.head));
                let head = tree::term(law.head.clone());
                let is_personal = law.condition.iter().chain([&head]).any(|part| mentions(part, &personal));
                let rule = percept_rule(law, shape.personal_percepts.len());
                shape.personal_percepts.push(is_personal);
                module.beliefs.push((file, Belief::Rule(rule)));
                continue;
            }
            LawKind::Event => {
                shape.has_events = true;
                module.beliefs.push((file, Belief::Rule(event_rule(&mut law, order))));
            }
            LawKind::Action | LawKind::BlockingAction => {}
        }
        module.laws.push((file, law));
    }
    shape
}

/// Whether a formula has `.my_name`, one of these names, or a variable that could stand for any.
fn mentions(formula: &Term, names: &FxHashSet<SmolStr>) -> bool {
    let is_variable = |goal: &Term| tree::as_literal(goal).is_some_and(|it| tree::functor(it).is_none());
    let mut found = is_variable(formula);
    Node::Term(formula).walk(&mut |node| match node {
        Node::Literal(literal) => {
            let asked =
                Mention::formula_position(literal).or((tree::action(literal) == Some(Action::Answer)).then_some(0));
            found |= names.contains(literal.name.as_str())
                || tree::action(literal) == Some(Action::MyName)
                || asked.and_then(|position| literal.arguments.get(position)).is_some_and(is_variable);
        }
        Node::Term(Term { kind: TermKind::Binary(BinaryOp::And | BinaryOp::Or, left, right), .. }) => {
            found |= is_variable(left) || is_variable(right);
        }
        Node::Term(Term { kind: TermKind::Unary(ast::UnaryOp::Not, operand), .. }) => found |= is_variable(operand),
        _ => {}
    });
    found
}

/// The names of the rules and functions that may lead to `.my_name`.
fn personal_rules(module: &Module) -> FxHashSet<SmolStr> {
    let mut names = FxHashSet::default();
    loop {
        let known = names.len();
        for (_, belief) in &module.beliefs {
            if let Belief::Rule(rule) = belief
                && mentions(&rule.body, &names)
            {
                names.insert(rule.head.name.as_str().into());
            }
        }
        for ((function, _), predicate) in &module.functions {
            if names.contains(predicate.name.as_str()) {
                names.insert(function.clone());
            }
        }
        if names.len() == known {
            return names;
        }
    }
}

fn number(value: usize, span: Span) -> Term {
    Term { kind: TermKind::Number(value as f64), span }
}

fn binary(operator: BinaryOp, left: Term, right: Term) -> Term {
    Term { span: left.span, kind: TermKind::Binary(operator, left.into(), right.into()) }
}

fn percept_rule(Law { head, condition, span, .. }: Law, order: usize) -> Rule {
    // Where the literal is its own condition, each `_` in it must be the same on both sides.
    let answer = Literal {
        namespace: Some(ast::Name::Variable("_1_space".into())),
        ..tree::named(ast::Name::Variable("_1_percept".into()), Vec::new(), span)
    };
    let naming = binary(BinaryOp::Unify, tree::term(answer.clone()), tree::term(head));
    let body = match condition {
        Some(condition) => binary(BinaryOp::And, condition, naming),
        None => binary(BinaryOp::And, naming, tree::term(answer.clone())),
    };
    Rule {
        head: tree::structure(Name::PerceptLaw.text(), vec![number(order, span), tree::term(answer)], span),
        body,
        is_defeasible: false,
        span,
    }
}

/// Moves an event's condition to a rule, whose head carries its variables to the effects.
fn event_rule(law: &mut Law, order: usize) -> Rule {
    let span = law.span;
    let body = law.condition.take().unwrap_or_else(|| tree::atom("true", span));
    let names: IndexSet<_> = Node::Term(&body).occurrences().into_iter().collect();
    let values = List { items: names.into_iter().map(|name| tree::variable(name, span)).collect(), tail: None };
    let name = tree::term(Literal { namespace: None, ..law.head.clone() });
    law.head = tree::structure(
        Name::EventLaw.text(),
        vec![number(order, span), name, Term { kind: TermKind::List(values), span }],
        law.head.span,
    );
    Rule { head: law.head.clone(), body, is_defeasible: false, span }
}
