//! Formulas that are kept as terms and solved later, as those of guards are.
//!
//! Solving a term works out only pure functions. So each call that searches or asks the host becomes a goal of its own,
//! before the comparison or literal that it stood in.

use conatus_engine::image::{Action, Function, Usage};
use conatus_syntax::ast::{BinaryOp, List, Literal, Span, StepKind, StepOp, Term, TermKind, UnaryOp};

use crate::Mention;
use crate::expand::Functions;
use crate::tree::{self, Node};

/// A formula that can be solved as a term.
pub(crate) struct Deferred {
    /// It has no call of `.count` or of a registered function.
    pub(crate) formula: Term,
    /// The calls of the clock and of chance, for which there is no such goal.
    pub(crate) samples: Vec<Span>,
}

impl Deferred {
    /// Its new variables are numbered from `first`.
    pub(crate) fn with(functions: &Functions, formula: &Term, first: usize) -> Self {
        let (mut rewriter, mut formula) = (Rewriter { functions, next: first, samples: Vec::new() }, formula.clone());
        rewriter.formula(&mut formula);
        Deferred { formula, samples: rewriter.samples }
    }
}

/// The formula that a step or a plan keeps as a term.
pub(crate) fn formula_of(node: Node<'_>) -> Option<&Term> {
    match node {
        Node::Step(step) => match &step.kind {
            StepKind::Guard(_, formula, _) | StepKind::Simple(StepOp::Establish, formula) => Some(formula),
            _ => None,
        },
        Node::Plan(plan) => plan.achieves.as_ref(),
        Node::Term(_) | Node::Literal(_) => None,
    }
}

struct Rewriter<'a> {
    functions: &'a Functions,
    next: usize,
    samples: Vec<Span>,
}

impl Rewriter<'_> {
    fn formula(&mut self, formula: &mut Term) {
        let (mut goals, mut is_comparison) = (Vec::new(), false);
        match &mut formula.kind {
            TermKind::Unary(UnaryOp::Not, operand) => self.formula(operand),
            TermKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                [left, right].into_iter().for_each(|side| self.formula(side));
            }
            TermKind::Binary(operator, left, right) => {
                is_comparison = !matches!(operator, BinaryOp::Unify | BinaryOp::Deconstruct);
                [left, right].into_iter().for_each(|side| self.value(side, &mut goals));
            }
            TermKind::Literal(literal) => self.arguments(literal, &mut goals),
            _ => {}
        }
        let (span, has_calls) = (formula.span, !goals.is_empty());
        for goal in goals.into_iter().rev() {
            formula.kind = TermKind::Binary(BinaryOp::And, tree::term(goal).into(), formula.clone().into());
        }
        // `not not` keeps it one part of a conjunction that is achieved by its parts.
        for _ in 0..if has_calls && is_comparison { 2 } else { 0 } {
            *formula = Term { kind: TermKind::Unary(UnaryOp::Not, formula.clone().into()), span };
        }
    }

    fn arguments(&mut self, literal: &mut Literal, goals: &mut Vec<Literal>) {
        let formula = Mention::formula_position(literal);
        let (has_template, mut of_template) = (formula == Some(1) && literal.arguments.len() == 3, Vec::new());
        for (position, argument) in literal.arguments.iter_mut().enumerate() {
            if formula == Some(position) {
                self.formula(argument);
                // A template is worked out for each answer.
                for goal in of_template.drain(..) {
                    argument.kind = TermKind::Binary(BinaryOp::And, argument.clone().into(), tree::term(goal).into());
                }
            } else {
                self.value(argument, if has_template && position == 0 { &mut of_template } else { &mut *goals });
            }
        }
    }

    fn value(&mut self, value: &mut Term, goals: &mut Vec<Literal>) {
        match &mut value.kind {
            TermKind::Unary(_, operand) => self.value(operand, goals),
            TermKind::Binary(_, left, right) => [left, right].into_iter().for_each(|side| self.value(side, goals)),
            TermKind::List(list) => list.items.iter_mut().for_each(|item| self.value(item, goals)),
            TermKind::Literal(call) => {
                self.arguments(call, goals);
                self.await_tail(call, goals);
                if let Some((goal, result)) = self.as_goal(call) {
                    goals.push(goal);
                    *value = result;
                }
            }
            _ => {}
        }
    }

    /// Puts a variable in the place of a function's list that has a tail, which would be measured while that is free.
    fn await_tail(&mut self, call: &mut Literal, goals: &mut Vec<Literal>) {
        let (is_function, span) = (tree::function(call).is_some(), call.span);
        if let [argument] = &mut call.arguments[..]
            && is_function
            && matches!(&argument.kind, TermKind::List(list) if list.tail.is_some())
        {
            let whole = self.new_variable(span);
            let items = vec![std::mem::replace(argument, whole.clone())];
            let only = Term { kind: TermKind::List(List { items, tail: None }), span };
            goals.push(tree::structure(Action::Member.declaration().name, vec![whole, only], span));
        }
    }

    fn new_variable(&mut self, span: Span) -> Term {
        self.next += 1;
        tree::variable(format!("_1_value{}", self.next - 1), span)
    }

    /// The goal that works a call out, and the variable that takes its value.
    fn as_goal(&mut self, call: &Literal) -> Option<(Literal, Term)> {
        let (function, span) = (tree::function(call), call.span);
        self.samples.extend(function.filter(|it| it.declaration().usage == Usage::Hosted).map(|_| span));
        let rule = tree::functor(call).and_then(|name| self.functions.get(&(name.into(), call.arguments.len())));
        let result = (function == Some(Function::Count) || rule.is_some()).then(|| self.new_variable(span))?;
        let with_result = |callee: &Literal| Literal {
            arguments: call.arguments.iter().chain([&result]).cloned().collect(),
            ..callee.clone()
        };
        let goal = if function == Some(Function::Count) {
            with_result(call)
        } else {
            let list = List { items: vec![result.clone()], tail: Some(tree::variable("_", span).into()) };
            let arguments =
                vec![result.clone(), tree::term(with_result(rule?)), Term { kind: TermKind::List(list), span }];
            tree::structure(Action::Findall.declaration().name, arguments, span)
        };
        Some((goal, result))
    }
}
