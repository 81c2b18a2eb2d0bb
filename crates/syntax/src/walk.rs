//! Walking trees.

use std::collections::BTreeSet;

use crate::ast::{List, Literal, Name, Plan, Step, StepKind, Term, TermKind};

/// Whether each occurrence of this variable is a new one.
pub fn is_anonymous(name: &str) -> bool {
    name.strip_prefix('_').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

impl Literal {
    /// Whether it is spelt like a call of an internal action or a function.
    pub fn is_call(&self) -> bool {
        let name = self.name.as_str();
        !matches!(self.name, Name::Variable(_)) && name.contains('.') && !name.starts_with(['\'', '='])
    }

    /// Its name as the library spells it: `.print` for `jason.stdlib.print`.
    pub fn short_name(&self) -> &str {
        let name = self.name.as_str();
        name.strip_prefix("jason.stdlib").filter(|rest| rest.starts_with('.')).unwrap_or(name)
    }

    /// Whether a variable stands for the whole literal, or for its namespace.
    pub fn is_open(&self) -> bool {
        self.namespace.iter().chain([&self.name]).any(|name| matches!(name, Name::Variable(_)))
    }

    /// The variables that a call of `.puts` names in its text, as `#{X}`.
    fn interpolated(&self) -> impl Iterator<Item = &str> {
        let text = match self.arguments.first().map(|first| &first.kind) {
            Some(TermKind::String(text)) if self.short_name() == ".puts" => text,
            _ => "",
        };
        let is_variable = |name: &&str| {
            name.starts_with(|first: char| first.is_ascii_uppercase() || first == '_')
                && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        };
        text.split("#{").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).filter(is_variable)
    }
}

/// A part of a tree.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each is the type of the same name")]
pub enum Node<'a> {
    Term(&'a Term),
    Literal(&'a Literal),
    Step(&'a Step),
    Plan(&'a Plan),
}

impl<'a> Node<'a> {
    /// Calls `visit` on this node and on all below it, in source order.
    pub fn walk(self, visit: &mut impl FnMut(Node<'a>)) {
        visit(self);
        self.for_each_child(&mut |child| child.walk(visit));
    }

    /// Whether this node or one below it is a literal of some kind.
    pub fn has_literal(self, is_wanted: impl Fn(&Literal) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |node| is_found |= matches!(node, Node::Literal(literal) if is_wanted(literal)));
        is_found
    }

    /// Calls `visit` on the nodes just below this one, in source order.
    pub fn for_each_child(self, visit: &mut dyn FnMut(Node<'a>)) {
        let items = |list: &'a List| list.items.iter().chain(list.tail.as_deref()).map(Node::Term);
        match self {
            Node::Term(term) => match &term.kind {
                TermKind::Number(_) | TermKind::String(_) => {}
                TermKind::Literal(literal) => visit(Node::Literal(literal)),
                TermKind::List(list) => items(list).for_each(visit),
                TermKind::Unary(_, operand) => visit(Node::Term(operand)),
                TermKind::Binary(_, left, right) => [Node::Term(left), Node::Term(right)].into_iter().for_each(visit),
                TermKind::Body(steps) => steps.iter().map(Node::Step).for_each(visit),
                TermKind::Trigger(trigger) => visit(Node::Literal(&trigger.literal)),
                TermKind::Plan(plan) => visit(Node::Plan(plan)),
                TermKind::Rule(rule) => [Node::Literal(&rule.head), Node::Term(&rule.body)].into_iter().for_each(visit),
            },
            Node::Literal(literal) => {
                literal
                    .arguments
                    .iter()
                    .map(Node::Term)
                    .chain(literal.annotations.iter().flat_map(items))
                    .for_each(visit);
            }
            Node::Step(step) => match &step.kind {
                StepKind::Simple(_, term) => visit(Node::Term(term)),
                StepKind::If { branches, otherwise } => {
                    for (condition, block) in branches {
                        visit(Node::Term(condition));
                        block.iter().map(Node::Step).for_each(&mut *visit);
                    }
                    otherwise.iter().flatten().map(Node::Step).for_each(visit);
                }
                StepKind::Graph(transitions) => {
                    transitions.iter().flat_map(|transition| &transition.body).map(Node::Step).for_each(visit)
                }
                StepKind::For(condition, block)
                | StepKind::While(condition, block)
                | StepKind::Guard(_, condition, block) => {
                    visit(Node::Term(condition));
                    block.iter().map(Node::Step).for_each(visit);
                }
                StepKind::Fork(_, branches) => branches.iter().flatten().map(Node::Step).for_each(visit),
            },
            Node::Plan(plan) => {
                plan.label.iter().chain([&plan.trigger.literal]).map(Node::Literal).for_each(&mut *visit);
                plan.achieves
                    .iter()
                    .chain(&plan.context)
                    .chain(&plan.goal_condition)
                    .map(Node::Term)
                    .for_each(&mut *visit);
                plan.body.iter().map(Node::Step).chain(plan.sub_plans.iter().map(Node::Plan)).for_each(visit);
            }
        }
    }

    /// Its variables, but for the anonymous ones.
    pub fn variables(self) -> BTreeSet<&'a str> {
        self.occurrences().into_iter().collect()
    }

    /// Each use of a variable that is not anonymous, in source order: as a term, as a namespace, or in the text of `.puts`.
    pub fn occurrences(self) -> Vec<&'a str> {
        let mut names = Vec::new();
        self.walk(&mut |node| {
            let Node::Literal(literal) = node else { return };
            let variables =
                literal.namespace.iter().chain([&literal.name]).filter(|it| matches!(it, Name::Variable(_)));
            names.extend(variables.map(Name::as_str).chain(literal.interpolated()).filter(|name| !is_anonymous(name)));
        });
        names
    }

    /// Whether a variable stands anywhere in it.
    pub fn has_variable(self) -> bool {
        let mut found = false;
        self.walk(&mut |node| {
            if let Node::Literal(literal) = node {
                found |= literal.is_open();
            }
        });
        found
    }
}
