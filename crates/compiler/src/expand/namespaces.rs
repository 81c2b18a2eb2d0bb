//! Giving each literal its namespace. Only literals at the top of a clause, a formula or a step take the module's.

use conatus_syntax::ast::{
    BinaryOp, Law, List, Literal, Name, Plan, Rule, SmolStr, Step, StepKind, StepOp, Term, TermKind, UnaryOp,
};

use crate::tree;

const DEFAULT: &str = "default";
const THIS_MODULE: &str = "this_ns";
/// The atoms that mean the same in every module.
const KEYWORDS: [&str; 17] = [
    "true",
    "false",
    "self",
    "atomic",
    "percept",
    "breakpoint",
    "all_unifs",
    "default",
    "tell",
    "untell",
    "achieve",
    "unachieve",
    "askOne",
    "askAll",
    "askHow",
    "tellHow",
    "untellHow",
];

/// The namespaces at one point of a file.
#[derive(Clone)]
pub(crate) struct Scope {
    /// What `this_ns` means.
    module: SmolStr,
    /// What a literal without a prefix gets.
    pub(super) current: SmolStr,
    /// The file's private namespaces, each with the name that it really has.
    private: Vec<(SmolStr, SmolStr)>,
}

/// Gives `this_ns` and a bare `::` in a formula the meaning that they have in an agent's main file.
pub fn resolve_namespaces(formula: &mut Term) {
    Scope::of_module(DEFAULT.into()).term(formula, true);
}

impl Scope {
    pub(crate) fn of_module(namespace: SmolStr) -> Self {
        Scope { module: namespace.clone(), current: namespace, private: Vec::new() }
    }

    pub(super) fn resolve(&self, name: &str) -> SmolStr {
        let private = self.private.iter().find(|(written, _)| written == name);
        private.map_or_else(
            || if name == THIS_MODULE { self.module.clone() } else { name.into() },
            |(_, real)| real.clone(),
        )
    }

    pub(super) fn make_private(&mut self, name: &str, number: impl FnOnce() -> u32) -> SmolStr {
        if self.resolve(name) == name {
            self.private.push((name.into(), format!("#{}{name}", number()).into()));
        }
        self.resolve(name)
    }

    pub(crate) fn top_literal(&self, literal: &mut Literal) {
        self.literal(literal, true);
    }

    pub(super) fn rule(&self, rule: &mut Rule) {
        self.rule_at(rule, true);
    }

    pub(super) fn plan(&self, plan: &mut Plan) {
        self.plan_at(plan, true);
    }

    pub(super) fn law(&self, law: &mut Law) {
        self.literal(&mut law.head, true);
        law.condition.iter_mut().for_each(|condition| self.term(condition, true));
        self.steps(&mut law.effects, true);
    }

    fn literal(&self, literal: &mut Literal, is_top: bool) {
        let is_keyword = match (tree::functor(literal), literal.arguments.len()) {
            (Some(name), 0) => KEYWORDS.contains(&name),
            (name, arity) => name == Some("source") && arity == 1,
        };
        match &literal.namespace {
            _ if literal.is_call() => literal.namespace = None,
            Some(Name::Atom(name)) => literal.namespace = Some(Name::Atom(self.resolve(name))),
            None if literal.name.as_str() == THIS_MODULE => literal.name = Name::Atom(self.module.clone()),
            None if is_top && !is_keyword && self.current != DEFAULT => {
                literal.namespace = Some(Name::Atom(self.current.clone()))
            }
            Some(Name::Variable(_)) | None => {}
        }
        literal.arguments.iter_mut().for_each(|argument| self.term(argument, false));
        literal.annotations.iter_mut().for_each(|list| self.list(list));
    }

    fn list(&self, list: &mut List) {
        list.items.iter_mut().chain(list.tail.as_deref_mut()).for_each(|item| self.term(item, false));
    }

    fn term(&self, term: &mut Term, is_top: bool) {
        match &mut term.kind {
            TermKind::Number(_) | TermKind::String(_) => {}
            TermKind::Literal(literal) => self.literal(literal, is_top),
            TermKind::List(list) => self.list(list),
            TermKind::Unary(operator, operand) => self.term(operand, is_top && *operator == UnaryOp::Not),
            TermKind::Binary(operator, left, right) => {
                for operand in [left, right] {
                    let is_code = matches!(
                        operand.kind,
                        TermKind::Body(_) | TermKind::Trigger(_) | TermKind::Plan(_) | TermKind::Rule(_)
                    );
                    self.term(operand, is_top && (is_code || matches!(operator, BinaryOp::And | BinaryOp::Or)));
                }
            }
            TermKind::Body(steps) => self.steps(steps, is_top),
            TermKind::Trigger(trigger) => self.literal(&mut trigger.literal, is_top),
            TermKind::Plan(plan) => self.plan_at(plan, is_top),
            TermKind::Rule(rule) => self.rule_at(rule, is_top),
        }
    }

    fn rule_at(&self, rule: &mut Rule, is_top: bool) {
        self.literal(&mut rule.head, is_top);
        self.term(&mut rule.body, is_top);
    }

    fn plan_at(&self, plan: &mut Plan, is_top: bool) {
        plan.label.iter_mut().for_each(|label| self.literal(label, is_top && !label.name.as_str().is_empty()));
        self.literal(&mut plan.trigger.literal, is_top);
        plan.achieves
            .iter_mut()
            .chain(&mut plan.context)
            .chain(&mut plan.goal_condition)
            .for_each(|formula| self.term(formula, is_top));
        self.steps(&mut plan.body, is_top);
        plan.sub_plans.iter_mut().for_each(|sub_plan| self.plan_at(sub_plan, is_top));
    }

    fn steps(&self, steps: &mut [Step], is_top: bool) {
        for step in steps {
            match &mut step.kind {
                // Such a variable stands for any step, or for the rest of a body.
                StepKind::Simple(StepOp::Do, term) if tree::is_plain_variable(term) => {}
                StepKind::Simple(_, term) => self.term(term, is_top),
                StepKind::If { branches, otherwise } => {
                    for (condition, block) in branches {
                        self.term(condition, is_top);
                        self.steps(block, is_top);
                    }
                    otherwise.iter_mut().for_each(|block| self.steps(block, is_top));
                }
                StepKind::Graph(transitions) => {
                    transitions.iter_mut().for_each(|transition| self.steps(&mut transition.body, is_top))
                }
                StepKind::For(condition, block)
                | StepKind::While(condition, block)
                | StepKind::Guard(_, condition, block) => {
                    self.term(condition, is_top);
                    self.steps(block, is_top);
                }
                StepKind::Fork(_, branches) => branches.iter_mut().for_each(|branch| self.steps(branch, is_top)),
            }
        }
    }
}
