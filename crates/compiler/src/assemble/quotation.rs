//! Code as operands, in the form that the engine's `terms::quoted` describes.
//!
//! A routine's own quotation also gives each of its sites a term. It meets the steps in the order of their code.

use conatus_engine::Word;
use conatus_engine::image::{self, Action, Name, Operand, Sign, Site};
use conatus_syntax::ast::{
    BinaryOp, Guard, Join, Law, Plan, Rule, State, Step, StepKind, StepOp, Term, TermKind, Trigger, TriggerOp,
    TriggerTarget,
};

use super::Assembler;
use crate::tree;

/// The functor of a connective or a relation.
pub(crate) fn operator_name(operator: BinaryOp) -> Option<Name> {
    Name::ALL.iter().copied().take_while(|name| name.is_operator()).find(|name| name.text() == operator.symbol())
}

pub(crate) fn sign_of(operator: StepOp) -> Option<Sign> {
    // `+<b` is only another spelling of `+b`.
    let operator = if operator == StepOp::AddFirst { StepOp::Add } else { operator };
    Sign::ALL.iter().copied().find(|sign| sign.text() == operator.symbol())
}

pub(crate) fn trigger_kind(operator: TriggerOp, target: TriggerTarget) -> image::Trigger {
    use image::Trigger::*;
    match (operator, target) {
        (TriggerOp::Add, TriggerTarget::Belief) => Added,
        (TriggerOp::Remove, TriggerTarget::Belief) => Removed,
        (TriggerOp::Add, TriggerTarget::Achieve) => Achieve,
        (TriggerOp::Remove, TriggerTarget::Achieve) => AchieveFailed,
        (TriggerOp::Add, TriggerTarget::Test) => Test,
        (TriggerOp::Remove, TriggerTarget::Test) => TestFailed,
        (TriggerOp::State, TriggerTarget::Test) => TestState,
        (TriggerOp::State, _) => GoalState,
    }
}

/// The variable that a step is, if it is nothing more.
fn as_rest(step: &Step) -> Option<&Term> {
    match &step.kind {
        StepKind::Simple(StepOp::Do, term) if tree::is_plain_variable(term) => Some(term),
        _ => None,
    }
}

impl Assembler<'_> {
    pub(super) fn quote_trigger(&mut self, trigger: &Trigger) {
        self.structure(Name::Trigger.word(), 2);
        self.word(Word::int(trigger_kind(trigger.operator, trigger.target) as i32));
        self.literal(&trigger.literal);
    }

    pub(super) fn quote_rule(&mut self, rule: &Rule) {
        self.structure(Name::Rule.word(), 2);
        self.literal(&rule.head);
        self.operand(&rule.body);
    }

    pub(super) fn quote_plan(&mut self, plan: &Plan, is_own: bool) {
        if let Some(formula) = plan.achieves.as_ref().filter(|_| !is_own) {
            self.error(
                formula.span,
                "a quoted plan or a sub-plan cannot have `achieves`",
                "write the plan at the top of a file",
            );
        }
        self.structure(Name::Plan.word(), 6);
        match &plan.label {
            Some(label) => self.literal(label),
            None => self.word(Name::Empty.word()),
        }
        self.quote_trigger(&plan.trigger);
        self.operand_or(plan.context.as_ref(), Name::True);
        match &plan.body[..] {
            [only] if !is_own && as_rest(only).is_some() => self.operand_or(as_rest(only), Name::EmptyBody),
            steps if !is_own => self.quote_open_body(steps),
            steps => self.quote_body(steps, true),
        }
        self.operand_or(plan.goal_condition.as_ref(), Name::Empty);
        if !plan.sub_plans.is_empty() {
            self.code.push(Operand::List.with(plan.sub_plans.len() as u32));
        }
        plan.sub_plans.iter().for_each(|sub_plan| self.quote_plan(sub_plan, false));
        self.word(Word::NIL);
    }

    /// The clause of an action, as the plan that it runs as.
    pub(super) fn quote_law(&mut self, law: &Law) {
        self.structure(Name::Plan.word(), 6);
        self.word(Name::Empty.word());
        self.structure(Name::Trigger.word(), 2);
        self.word(Word::int(image::Trigger::Action as i32));
        self.literal(&law.head);
        self.operand_or(law.condition.as_ref(), Name::True);
        self.quote_body(&law.effects, true);
        self.code.extend([Name::Empty.word().0, Word::NIL.0]);
    }

    fn quote_states(&mut self, states: &[State]) {
        self.code.push(Operand::List.with(states.len() as u32));
        self.code.extend(states.iter().map(|state| self.pool.string(&state.name)));
        self.word(Word::NIL);
    }

    fn operand_or(&mut self, term: Option<&Term>, absent: Name) {
        match term {
            Some(term) => self.operand(term),
            None => self.word(absent.word()),
        }
    }

    /// A body in which a variable after the first step, and at the end, stands for the rest.
    pub(super) fn quote_open_body(&mut self, steps: &[Step]) {
        match steps.split_last().and_then(|(last, front)| Some((as_rest(last)?, front))) {
            Some((rest, front)) if !front.is_empty() => {
                front.iter().for_each(|step| self.quote_step(step, false));
                self.operand(rest);
            }
            _ => self.quote_body(steps, false),
        }
    }

    pub(super) fn quote_body(&mut self, steps: &[Step], is_own: bool) {
        steps.iter().for_each(|step| self.quote_step(step, is_own));
        self.word(Name::EmptyBody.word());
    }

    /// A block of a statement that is written as a call. One of a single step is printed without its braces.
    pub(super) fn quote_block(&mut self, block: &Term) {
        if matches!(block.kind, TermKind::Body(_)) || tree::is_plain_variable(block) {
            return self.operand(block);
        }
        self.start_step(false);
        self.operand(block);
        self.word(Name::EmptyBody.word());
    }

    /// Starts a body, whose first step and rest must follow.
    fn start_step(&mut self, is_own: bool) {
        self.structure(Name::Body.word(), 2);
        if is_own {
            self.sites[self.quoted_sites][Site::Term as usize] = self.here();
            self.quoted_sites += 1;
        }
    }

    fn quote_step(&mut self, step: &Step, is_own: bool) {
        self.start_step(is_own);
        match &step.kind {
            StepKind::Simple(operator, term) => {
                if let Some(sign) = sign_of(*operator) {
                    self.structure(Name::Step.word(), 2);
                    self.word(Word::int(sign as i32));
                }
                match tree::as_literal(term) {
                    Some(literal) => self.literal(literal),
                    None => self.operand(term),
                }
            }
            StepKind::If { branches, otherwise } => self.quote_if(branches, otherwise.as_deref(), is_own),
            StepKind::For(condition, block) | StepKind::While(condition, block) => {
                self.structure(
                    if matches!(step.kind, StepKind::For(..)) { Action::Foreach } else { Action::Loop }.word(),
                    2,
                );
                self.operand(condition);
                self.quote_body(block, is_own);
            }
            StepKind::Guard(guard, condition, block) => {
                self.structure(if *guard == Guard::Preserve { Action::Preserve } else { Action::Maintain }.word(), 2);
                self.operand(condition);
                self.quote_body(block, is_own);
            }
            StepKind::Graph(transitions) => {
                self.structure(Action::Graph.word(), 3 * transitions.len());
                for transition in transitions {
                    self.quote_states(&transition.inputs);
                    self.quote_states(&transition.outputs);
                    self.quote_body(&transition.body, is_own);
                }
            }
            StepKind::Fork(join, branches) => {
                self.structure(Action::Fork.word(), 1 + branches.len());
                self.word(if *join == Join::All { Name::ForkAll } else { Name::ForkFirst }.word());
                branches.iter().for_each(|branch| self.quote_body(branch, is_own));
            }
        }
    }

    /// Each `elif` is the one step of the `else` before it.
    fn quote_if(&mut self, branches: &[(Term, Vec<Step>)], otherwise: Option<&[Step]>, is_own: bool) {
        for (index, (condition, block)) in branches.iter().enumerate() {
            if index > 0 {
                self.start_step(is_own);
            }
            let has_else = index + 1 < branches.len() || otherwise.is_some();
            self.structure(Action::IfThenElse.word(), 2 + usize::from(has_else));
            self.operand(condition);
            self.quote_body(block, is_own);
        }
        otherwise.into_iter().for_each(|block| self.quote_body(block, is_own));
        (1..branches.len()).for_each(|_| self.word(Name::EmptyBody.word()));
    }
}
