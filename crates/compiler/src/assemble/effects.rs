//! The clause of an action. Its effects are stretches, each one step, and each `.wait` between two is a step too.

use conatus_engine::image::{Action, Header, Name, Op, Trigger, Usage, change, routine, stretch};
use conatus_syntax::ast::{Law, LawKind, Step, StepKind, StepOp, Term};

use super::formulas::is_formula;
use super::{Assembler, Head};
use crate::tree;

fn action_of(step: &Step) -> Option<(Action, &Term)> {
    let StepKind::Simple(StepOp::Do, term) = &step.kind else { return None };
    Some((tree::action(tree::as_literal(term)?)?, term))
}

impl Assembler<'_> {
    pub(crate) fn law(mut self, law: &Law) -> Head {
        if tree::is_open(&law.head) || tree::action(&law.head).is_some() {
            self.error(
                law.head.span,
                "this cannot be the head of an action",
                "write a name such as `move(X)`, which is not in the library",
            );
        }
        self.pool.survey().into_iter().for_each(|survey| survey.note_plan(Trigger::Action));
        let (predicate, keys) = (self.predicate(&law.head), self.match_arguments(&law.head));
        law.condition.iter().for_each(|condition| self.marked_formula(condition));
        self.op(Op::Succeed, 0);
        self.op(Op::Begin, 0);
        let mut bits = stretch::FIRST;
        for effect in &law.effects {
            match action_of(effect) {
                Some((Action::Wait, wait)) if law.kind != LawKind::Event => {
                    self.duration(effect, wait, std::mem::take(&mut bits))
                }
                _ => self.effect(effect),
            }
        }
        self.op(Op::Commit, bits | stretch::LAST);
        self.op(Op::Next, 1);
        self.op(Op::Return, 0);
        self.quote(|it| it.quote_law(law));
        self.set_header(Header::Predicate, predicate);
        let flags = Trigger::Action as u32 | if law.kind == LawKind::BlockingAction { routine::BLOCKS } else { 0 };
        Head { routine: self.finish(flags, law.head.span), predicate, keys }
    }

    fn duration(&mut self, step: &Step, wait: &Term, bits: u32) {
        let is_ticks = |ticks: &Term| {
            !is_formula(ticks) || tree::as_literal(ticks).is_some_and(|it| tree::functor(it).is_none() || it.is_call())
        };
        if !tree::as_literal(wait).is_some_and(|wait| matches!(&wait.arguments[..], [ticks] if is_ticks(ticks))) {
            self.error(
                step.span,
                "among effects, `.wait` takes only a number of ticks",
                "to wait for a condition, write `when` before it",
            );
        }
        self.op(Op::Commit, bits);
        self.op(Op::Next, 1);
        self.site(step.span, Name::ActionFailed);
        self.formula(wait);
        self.op(Op::Next, 1);
        self.op(Op::Begin, 0);
    }

    fn effect(&mut self, step: &Step) {
        self.site(step.span, Name::ActionFailed);
        match &step.kind {
            StepKind::Simple(StepOp::Do | StepOp::Test, formula) if is_effect(step) => {
                self.first_answer_or(Op::Abort, |it| it.formula(formula))
            }
            StepKind::Simple(operator, term) if is_effect(step) => {
                self.first_answer_or(Op::Abort, |it| it.belief_effect(*operator, term))
            }
            StepKind::If { branches, otherwise } => {
                let end = self.label();
                for (index, (condition, block)) in branches.iter().enumerate() {
                    if index > 0 {
                        self.site(condition.span, Name::ActionFailed);
                    }
                    let fails = self.label();
                    self.op_to(Op::Try, fails);
                    self.formula(condition);
                    self.op_to(Op::Cut, fails);
                    block.iter().for_each(|effect| self.effect(effect));
                    self.op_to(Op::Jump, end);
                    self.place(fails);
                }
                otherwise.iter().flatten().for_each(|effect| self.effect(effect));
                self.place(end);
            }
            StepKind::For(condition, block) => {
                let end = self.label();
                self.op_to(Op::Try, end);
                self.formula(condition);
                block.iter().for_each(|effect| self.effect(effect));
                self.op(Op::Backtrack, 0);
                self.place(end);
            }
            _ => self.refuse_effect(step),
        }
    }

    fn belief_effect(&mut self, operator: StepOp, term: &Term) {
        if operator == StepOp::Replace {
            let predicate = self.on_literal(Op::Displace, term);
            return self.op(Op::Replace, predicate);
        }
        self.on_literal(
            if matches!(operator, StepOp::Remove | StepOp::RemoveDetached) { Op::Remove } else { Op::Add },
            term,
        );
        self.code.push(change::DETACHED);
    }

    fn refuse_effect(&mut self, step: &Step) {
        let hint = match action_of(step) {
            Some((Action::Wait, _)) => "only an action takes time, and its `.wait` stands outside `if` and `for`",
            _ => {
                "effects are `+b`, `-b`, `-+b`, `if`, `for`, comparisons, and internal actions that neither block nor send"
            }
        };
        self.error(step.span, "this cannot be an effect", hint);
        // The quotation gives a term to a site for each step, whether it is compiled or not.
        tree::Node::Step(step).walk(&mut |_| self.site(step.span, Name::ActionFailed));
    }
}

fn is_effect(step: &Step) -> bool {
    match (&step.kind, action_of(step)) {
        (_, Some((action, _))) => {
            !action.is_statement() && !matches!(action.declaration().usage, Usage::Step | Usage::Shared)
        }
        (StepKind::Simple(StepOp::Do, term), _) => {
            tree::as_literal(term).is_none() || matches!(tree::as_text(term), Some("true" | "false"))
        }
        (StepKind::Simple(operator, _), _) => !matches!(operator, StepOp::Achieve | StepOp::Spawn | StepOp::Establish),
        _ => false,
    }
}
