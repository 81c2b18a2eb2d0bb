//! Plan bodies as instructions. Each step ends in a `Next` that leads straight to the step that follows it.

use conatus_engine::image::{Name, OTHER_PREDICATE, Op, change};
use conatus_syntax::ast::{BinaryOp, Guard, Join, Literal, Step, StepKind, StepOp, Term, TermKind};

use super::formulas::is_formula;
use super::{Assembler, Label};
use crate::Deferred;
use crate::tree::{self, Node};

impl Assembler<'_> {
    /// A whole body, which leads to whatever comes next.
    pub(super) fn steps(&mut self, steps: &[Step]) {
        let end = self.label();
        self.block(steps, None, end);
        self.place(end);
    }

    /// Where a block is entered: at its first step, or at `after` if it has none.
    pub(super) fn entry(&mut self, steps: &[Step], after: Label) -> Label {
        if steps.is_empty() { after } else { self.label() }
    }

    pub(super) fn block(&mut self, mut steps: &[Step], mut entry: Option<Label>, after: Label) {
        while let Some((step, rest)) = steps.split_first() {
            entry.into_iter().for_each(|entry| self.place(entry));
            let next = self.entry(rest, after);
            self.step(step, next);
            (steps, entry) = (rest, Some(next));
        }
    }

    fn step(&mut self, step: &Step, next: Label) {
        match &step.kind {
            StepKind::Simple(operator, term) => {
                self.site(step.span, error_of(*operator, term));
                self.simple_step(*operator, term, next);
                self.op_to(Op::Next, next);
            }
            StepKind::If { branches, otherwise } => {
                self.conditional(branches, otherwise.as_deref().unwrap_or_default(), next)
            }
            StepKind::For(condition, block) => self.repetition(Op::Again, condition, block, next),
            StepKind::While(condition, block) => self.repetition(Op::Repeat, condition, block, next),
            StepKind::Guard(guard, condition, block) => {
                self.site(condition.span, Name::ConditionLost);
                let condition = self.deferred(condition);
                self.guard(*guard, &condition, block, next);
            }
            StepKind::Graph(transitions) => {
                self.site(step.span, Name::GraphStuck);
                self.graph(transitions, next);
            }
            StepKind::Fork(join, branches) => {
                self.site(step.span, Name::IaFailed);
                self.fork(*join, branches, next);
            }
        }
    }

    fn simple_step(&mut self, operator: StepOp, term: &Term, next: Label) {
        match operator {
            StepOp::Do => self.action_step(term),
            StepOp::Test => self.test_goal(term, next),
            StepOp::Establish => {
                let formula = self.deferred(term);
                self.establish(&formula);
            }
            StepOp::Achieve => _ = self.on_literal(Op::Achieve, term),
            StepOp::Spawn => _ = self.on_literal(Op::Spawn, term),
            StepOp::Add | StepOp::AddFirst => self.change(Op::Add, term, 0),
            StepOp::AddLast => self.change(Op::Add, term, change::LAST),
            StepOp::AddDetached => self.change(Op::Add, term, change::DETACHED),
            StepOp::Remove => self.change(Op::Remove, term, 0),
            StepOp::RemoveDetached => self.change(Op::Remove, term, change::DETACHED),
            StepOp::Replace => {
                let predicate = self.on_literal(Op::Displace, term);
                self.op(Op::Replace, predicate);
            }
        }
    }

    fn action_step(&mut self, term: &Term) {
        let is_query = |literal| match tree::action(literal) {
            Some(action) => !action.is_statement(),
            None => matches!(tree::as_text(term), Some("true" | "false")),
        };
        match &term.kind {
            TermKind::Literal(literal) if !is_query(literal) => {
                self.hoist_arguments(literal);
                self.op(Op::Perform, (literal.is_call() && self.pool.has_clause(literal.name.as_str())).into());
                self.literal(literal);
            }
            TermKind::Body(_) => {
                self.op(Op::Perform, 0);
                self.operand(term);
            }
            _ if is_formula(term) => match self.host_assignment(term) {
                Some((variable, call)) => {
                    self.hoist_arguments(call);
                    self.op(Op::Perform, 0);
                    self.call_with_result(call, variable);
                }
                None => self.formula(term),
            },
            _ => self.error(
                term.span,
                "this is not a step",
                "a step is an action, a goal, a belief change or a comparison",
            ),
        }
    }

    /// The sides of `X = host.function(..)`. That step is compiled as the call itself, so that the host can defer it.
    fn host_assignment<'t>(&self, term: &'t Term) -> Option<(&'t Term, &'t Literal)> {
        let TermKind::Binary(BinaryOp::Unify, variable, value) = &term.kind else { return None };
        let call = tree::as_literal(value).filter(|call| call.is_call() && tree::is_bare(call))?;
        let is_hosts = self.registered(call).is_some_and(|target| target.name == call.name);
        (is_hosts && tree::is_plain_variable(variable)).then_some((variable, call))
    }

    fn test_goal(&mut self, formula: &Term, next: Label) {
        let Some(literal) = tree::as_literal(formula).filter(|literal| !literal.is_call()) else {
            return self.formula(formula);
        };
        let unanswered = self.label();
        self.hoist_arguments(literal);
        self.op_to(Op::Try, unanswered);
        self.formula(formula);
        self.op_to(Op::Next, next);
        self.place(unanswered);
        self.on_literal(Op::Inquire, formula);
    }

    /// An instruction whose payload is a predicate and whose operand is a literal. Gives the predicate.
    pub(super) fn on_literal(&mut self, op: Op, term: &Term) -> u32 {
        let Some(literal) = tree::as_literal(term) else {
            self.error(
                term.span,
                "a goal or a belief must be a literal",
                "write a name such as `ready`, or `at(X, Y)`",
            );
            return OTHER_PREDICATE;
        };
        let predicate = self.predicate(literal);
        self.hoist_arguments(literal);
        self.op(op, predicate);
        self.literal(literal);
        predicate
    }

    fn change(&mut self, op: Op, term: &Term, bits: u32) {
        if matches!(term.kind, TermKind::Plan(_) | TermKind::Rule(_)) {
            self.hoist(Node::Term(term));
            self.op(op, OTHER_PREDICATE);
            self.operand(term);
        } else {
            self.on_literal(op, term);
        }
        self.code.push(bits);
    }

    fn conditional(&mut self, branches: &[(Term, Vec<Step>)], otherwise: &[Step], next: Label) {
        let last = self.entry(otherwise, next);
        for (index, (condition, block)) in branches.iter().enumerate() {
            let is_last = index + 1 == branches.len();
            let (fails, entry) = (self.label(), self.entry(block, next));
            let alternative = if is_last { last } else { self.label() };
            self.site(condition.span, Name::IaFailed);
            self.op_to(Op::Try, fails);
            self.formula(condition);
            self.op_to(Op::Next, entry);
            self.place(fails);
            self.op_to(Op::Next, alternative);
            self.block(block, Some(entry), next);
            if !is_last {
                self.place(alternative);
            }
        }
        self.block(otherwise, Some(last), next);
    }

    /// A `for`, whose rounds end in [`Op::Again`], or a `while`, whose rounds end in [`Op::Repeat`].
    fn repetition(&mut self, round_end: Op, condition: &Term, block: &[Step], next: Label) {
        let (test, exit, again) = (self.label(), self.label(), self.label());
        let entry = self.entry(block, again);
        self.site(condition.span, Name::IaFailed);
        self.place(test);
        self.op_to(Op::Try, exit);
        self.formula(condition);
        if round_end == Op::Repeat {
            self.op_to(Op::Keep, exit);
        }
        self.op_to(Op::Hold, entry);
        self.place(exit);
        self.op_to(Op::Hold, next);
        self.block(block, Some(entry), again);
        self.place(again);
        self.op_to(round_end, test);
    }

    /// A formula as it is kept, to be tested again and again.
    fn deferred(&mut self, formula: &Term) -> Term {
        let Deferred { formula, samples } = Deferred::with(self.origin.functions, formula, self.slots.len());
        for span in samples {
            let hint = "give its value to a variable in an earlier step; `hard_deadline` limits the time of a goal";
            self.error(
                span,
                "this formula is tested when beliefs change, so it cannot read the clock or draw a number",
                hint,
            );
        }
        formula
    }

    fn establish(&mut self, formula: &Term) {
        let Some(head) = tree::as_head(formula) else { return self.formula(formula) };
        let predicate = self.predicate(&head);
        self.op(Op::Establish, predicate);
        self.literal(&head);
    }

    fn guard(&mut self, guard: Guard, condition: &Term, block: &[Step], next: Label) {
        if !is_formula(condition) {
            self.formula(condition);
        }
        let (base, end, repair, repaired) = (self.code.len(), self.label(), self.label(), self.label());
        let entry = self.entry(block, end);
        self.op(Op::Guard, 0);
        self.operand(condition);
        self.distance(base, entry);
        match guard {
            Guard::Preserve => self.code.push(0),
            Guard::Maintain => self.distance(base, repair),
        }
        self.op_to(Op::Next, next);
        if guard == Guard::Maintain {
            self.place(repair);
            self.establish(condition);
            self.op_to(Op::Next, repaired);
            self.place(repaired);
            self.op(Op::Repaired, 0);
        }
        self.block(block, Some(entry), end);
        self.place(end);
        self.op(Op::Join, 0);
    }

    fn fork(&mut self, join: Join, branches: &[Vec<Step>], next: Label) {
        let (base, end) = (self.code.len(), self.label());
        self.op(Op::Fork, branches.len() as u32);
        self.code.push((join == Join::First).into());
        let entries: Vec<_> = branches.iter().map(|branch| self.entry(branch, end)).collect();
        entries.iter().for_each(|&entry| self.distance(base, entry));
        self.op_to(Op::Next, next);
        branches.iter().zip(entries).for_each(|(branch, entry)| self.block(branch, Some(entry), end));
        self.place(end);
        self.op(Op::Join, 0);
    }
}

/// The error of a step that is false.
fn error_of(operator: StepOp, term: &Term) -> Name {
    match tree::as_literal(term) {
        _ if operator == StepOp::Test => Name::TestGoalFailed,
        Some(_) => Name::IaFailed,
        None => Name::ConstraintFailed,
    }
}
