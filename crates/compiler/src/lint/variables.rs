//! Variables that are used once, that have no value where one is needed, or that look shared and are not.

use conatus_engine::image::Action;
use conatus_syntax::ast::{BinaryOp, Literal, Name, Plan, Span, StepKind, StepOp, Term, TermKind, UnaryOp};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::calls::formula_argument;
use super::spelling::Speller;
use super::{Certainty, Report, written_plans};
use crate::expand::{Belief, Module};
use crate::sources::FileId;
use crate::tree::{self, Node};

/// How many of a clause's variables are searched for the one that was meant.
const MOST_CANDIDATES: usize = 100;

/// What one occurrence does with a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It may give the variable a value, or we cannot tell.
    Binds,
    /// It makes sense only if the variable gets a value at some time.
    Reads,
    /// It needs the value at once.
    Compares,
}

struct Variable {
    first: (Span, Role),
    second: Option<Span>,
    is_bound: bool,
    /// The first occurrence that does not bind it.
    read: Option<Span>,
}

/// The variables of one clause, in the order in which it reaches them.
#[derive(Default)]
struct Clause<'a> {
    variables: IndexMap<&'a str, Variable, FxBuildHasher>,
}

pub(super) fn check(module: &Module, report: &mut Report) {
    let (mut clause, mut speller) = (Clause::default(), Speller::default());
    for (file, belief) in &module.beliefs {
        if let Belief::Rule(rule) = belief {
            clause.mention_all(Node::Literal(&rule.head));
            clause.node(Node::Term(&rule.body), Role::Binds);
            clause.finish(*file, &mut speller, report);
        }
    }
    for (file, plan) in written_plans(module) {
        clause.plan(plan);
        clause.finish(file, &mut speller, report);
    }
}

impl<'a> Clause<'a> {
    fn plan(&mut self, plan: &'a Plan) {
        plan.label.iter().chain([&plan.trigger.literal]).for_each(|literal| self.mention_all(Node::Literal(literal)));
        plan.achieves.iter().for_each(|formula| self.mention_all(Node::Term(formula)));
        plan.context.iter().for_each(|context| self.node(Node::Term(context), Role::Binds));
        plan.goal_condition.iter().for_each(|condition| self.mention_all(Node::Term(condition)));
        plan.body.iter().for_each(|step| self.node(Node::Step(step), Role::Binds));
        plan.sub_plans.iter().for_each(|sub_plan| self.plan(sub_plan));
    }

    /// For the parts whose order of evaluation is not that of the text.
    fn mention_all(&mut self, node: Node<'a>) {
        node.walk(&mut |node| match node {
            Node::Literal(literal) => self.mention(literal, Role::Binds),
            Node::Term(term) => self.mention_in_text(term),
            Node::Step(_) | Node::Plan(_) => {}
        });
    }

    fn node(&mut self, node: Node<'a>, role: Role) {
        let computed = if role == Role::Binds { Role::Reads } else { role };
        let inner = match node {
            Node::Literal(literal) => return self.literal(literal, role),
            Node::Plan(_) => return self.mention_all(node),
            Node::Step(step) => match &step.kind {
                StepKind::Simple(StepOp::Add | StepOp::AddFirst | StepOp::AddLast, _)
                | StepKind::Simple(StepOp::AddDetached | StepOp::Replace, _) => Role::Reads,
                StepKind::Simple(StepOp::Do | StepOp::Achieve | StepOp::Spawn, term)
                    if tree::is_plain_variable(term) =>
                {
                    Role::Reads
                }
                _ => Role::Binds,
            },
            Node::Term(term) => match &term.kind {
                TermKind::Body(_) | TermKind::Trigger(_) | TermKind::Plan(_) | TermKind::Rule(_) => {
                    return self.mention_all(node);
                }
                TermKind::String(_) => return self.mention_in_text(term),
                TermKind::Number(_) | TermKind::Literal(_) | TermKind::List(_) | TermKind::Unary(UnaryOp::Not, _) => {
                    role
                }
                TermKind::Unary(..) => computed,
                TermKind::Binary(operator, ..) => match operator {
                    BinaryOp::And | BinaryOp::Or | BinaryOp::Unify | BinaryOp::Deconstruct => role,
                    BinaryOp::Less | BinaryOp::LessOrEqual | BinaryOp::Greater | BinaryOp::GreaterOrEqual => {
                        Role::Compares
                    }
                    BinaryOp::Equal | BinaryOp::NotEqual => Role::Compares,
                    _ => computed,
                },
            },
        };
        node.for_each_child(&mut |child| self.node(child, inner));
    }

    fn literal(&mut self, literal: &'a Literal, role: Role) {
        self.mention(literal, role);
        let mut formula = None;
        let mut inner = role;
        if literal.is_call() {
            formula = formula_argument(literal);
            inner = match tree::action(literal) {
                Some(Action::Print | Action::Println | Action::Printf) => Role::Reads,
                None if tree::function(literal).is_some() && role == Role::Binds => Role::Reads,
                None if tree::function(literal).is_some() => role,
                _ => Role::Binds,
            };
        }
        // The formula of `.findall` runs before its template is read.
        formula.into_iter().for_each(|formula| self.node(Node::Term(formula), Role::Binds));
        for argument in &literal.arguments {
            if !formula.is_some_and(|formula| std::ptr::eq(formula, argument)) {
                self.node(Node::Term(argument), inner);
            }
        }
        let annotations = literal.annotations.iter().flat_map(|list| list.items.iter().chain(list.tail.as_deref()));
        annotations.for_each(|annotation| self.node(Node::Term(annotation), role));
    }

    fn mention(&mut self, literal: &'a Literal, role: Role) {
        for name in literal.namespace.iter().chain([&literal.name]) {
            if let Name::Variable(name) = name {
                self.record(name, literal.span, role);
            }
        }
    }

    /// `.puts` reads the variables that a string names as `#{X}`.
    fn mention_in_text(&mut self, term: &'a Term) {
        let TermKind::String(text) = &term.kind else { return };
        for (name, _) in text.split("#{").skip(1).filter_map(|rest| rest.split_once('}')) {
            if self.variables.contains_key(name) {
                self.record(name, term.span, Role::Reads);
            }
        }
    }

    fn record(&mut self, name: &'a str, span: Span, role: Role) {
        if name == "_" {
            return;
        }
        let new = Variable { first: (span, role), second: None, is_bound: false, read: None };
        let variable = self.variables.entry(name).or_insert(new);
        // A goal pattern repeats a trigger's variables at their own place.
        if span != variable.first.0 {
            variable.second.get_or_insert(span);
        }
        match role {
            Role::Binds => variable.is_bound = true,
            Role::Reads | Role::Compares => _ = variable.read.get_or_insert(span),
        }
    }

    fn finish(&mut self, file: FileId, speller: &mut Speller, report: &mut Report) {
        for (&name, variable) in &self.variables {
            let mut hint_or = |hint: String| {
                let bound = self
                    .variables
                    .iter()
                    .take(MOST_CANDIDATES)
                    .filter(|(_, other)| other.is_bound)
                    .map(|(name, _)| *name);
                speller.nearest(name, bound).map_or(hint, |meant| format!("did you mean `{meant}`?"))
            };
            let (first, role) = variable.first;
            if tree::is_anonymous(name) {
                let certainty = if variable.read.is_some() { Certainty::Fault } else { Certainty::Doubt };
                if let Some(span) = variable.read.or(variable.second) {
                    let message = format!("each `{name}` is a new variable, which shares no value with another");
                    report.warn(certainty, file, span, message, "to share one, start the name with a capital letter");
                }
            } else if !variable.is_bound {
                let hint =
                    hint_or("bind it first, with a belief or with `=`; an atom starts with a small letter".into());
                report.warn(Certainty::Fault, file, first, format!("nothing gives `{name}` a value"), hint);
            } else if role == Role::Compares {
                let message = format!("`{name}` is compared before it has a value");
                report.warn(Certainty::Fault, file, first, message, "put the comparison after what binds it");
            } else if variable.second.is_none() && report.wants_doubts && !name.starts_with('_') {
                let hint = format!("if any value will do, write `_` or `_{name}`");
                report.warn(Certainty::Doubt, file, first, format!("`{name}` is used only once"), hint);
            }
        }
        self.variables.clear();
    }
}
