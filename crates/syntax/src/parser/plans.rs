//! Plans, triggers, and code quoted in braces.

use super::{Attempt, Parser};
use crate::ast::{
    Literal, Name, Plan, Rule, SmolStr, Span, Step, StepKind, StepOp, Term, TermKind, Trigger, TriggerOp, TriggerTarget,
};
use crate::diagnostic::Diagnostic;
use crate::token::TokenKind;

impl Parser<'_> {
    /// A plan with its final dot and its sub-plans.
    pub(super) fn plan(&mut self) -> Attempt<Box<Plan>> {
        let mut plan = self.plan_head()?;
        self.plan_clauses(&mut plan)?;
        self.final_dot("plan")?;
        self.sub_plans(&mut plan)?;
        Ok(plan)
    }

    /// A plan that is the whole text, and so needs no final dot.
    pub(super) fn lone_plan(&mut self) -> Attempt<Plan> {
        let mut plan = self.plan_head()?;
        self.complete_quoted_plan(&mut plan)?;
        Ok(*plan)
    }

    fn complete_quoted_plan(&mut self, plan: &mut Plan) -> Attempt<()> {
        self.plan_clauses(plan)?;
        self.eat(TokenKind::Dot);
        self.sub_plans(plan)
    }

    /// `@label trigger`
    #[inline(never)]
    fn plan_head(&mut self) -> Attempt<Box<Plan>> {
        let start = self.token.span;
        let label = if self.eat(TokenKind::At) { Some(self.label()?) } else { None };
        Ok(bare_plan(label, self.trigger()?, start))
    }

    fn label(&mut self) -> Attempt<Literal> {
        if !self.at(TokenKind::OpenBracket) {
            let label = self.literal("a label after `@`")?;
            if !label.arguments.is_empty() {
                let error = Diagnostic::error(label.span, "a label cannot take arguments");
                self.report(error.with_hint("use annotations instead: `@name[key(value)]`"));
            }
            return Ok(label);
        }
        let start = self.token.span;
        let annotations = Some(self.list()?);
        let (name, span) = (Name::Atom(SmolStr::default()), self.span_from(start));
        Ok(Literal { namespace: None, negated: false, name, arguments: Vec::new(), annotations, span })
    }

    pub(super) fn trigger(&mut self) -> Attempt<Trigger> {
        let operator = match self.token.kind {
            TokenKind::Plus => TriggerOp::Add,
            TokenKind::Minus => TriggerOp::Remove,
            TokenKind::Caret => TriggerOp::State,
            _ => return Err(self.unexpected_with("a trigger", "a trigger looks like `+!goal`, `+belief` or `-belief`")),
        };
        let start = self.advance();
        let target = if self.eat(TokenKind::Bang) {
            TriggerTarget::Achieve
        } else if self.eat(TokenKind::Question) {
            TriggerTarget::Test
        } else {
            TriggerTarget::Belief
        };
        let literal = self.literal(if target == TriggerTarget::Belief { "a belief" } else { "a goal" })?;
        Ok(Trigger { operator, target, literal, span: self.span_from(start) })
    }

    /// Whether the next two tokens are like `+!`, which only a trigger can be.
    pub(super) fn at_goal_trigger(&self) -> bool {
        matches!(self.token.kind, TokenKind::Plus | TokenKind::Minus | TokenKind::Caret)
            && matches!(self.peek().kind, TokenKind::Bang | TokenKind::Question)
    }

    /// `: context <: goal_condition <- body`
    fn plan_clauses(&mut self, plan: &mut Plan) -> Attempt<()> {
        if self.at_word("achieves") && self.peek().kind.starts_term() {
            self.advance();
            plan.achieves = Some(self.nested(Self::formula)?);
        }
        if self.eat(TokenKind::Colon) {
            plan.context = Some(self.nested(Self::formula)?);
        }
        if self.eat(TokenKind::LessColon) {
            plan.goal_condition = Some(self.nested(Self::formula)?);
        }
        if self.arrow()? {
            plan.body = self.sequence()?;
        }
        Ok(())
    }

    /// Takes `<-`, and tells whether a body follows.
    #[inline(never)]
    fn arrow(&mut self) -> Attempt<bool> {
        match self.token.kind {
            TokenKind::Arrow => {}
            TokenKind::ColonMinus => {
                self.reject("`:-` belongs to rules, not plans", "write `<-` before a body, or `:` before a context");
            }
            TokenKind::Comma | TokenKind::Semicolon => {
                return Err(self.unexpected_with("`<-` or `.`", "the conditions of a context are joined by `&` or `|`"));
            }
            kind if kind.starts_step() && !self.token.starts_line && !self.at_glued_dot() && !self.at_sub_plans() => {
                return Err(self.unexpected("`<-` or `.`"));
            }
            _ => return Ok(false),
        }
        self.advance();
        Ok(true)
    }

    /// A brace after a plan opens sub-plans unless it opens a directive.
    fn at_sub_plans(&self) -> bool {
        self.at(TokenKind::OpenBrace) && {
            let next = self.peek().kind;
            next.starts_plan() || next == TokenKind::CloseBrace
        }
    }

    #[inline(never)]
    fn sub_plans(&mut self, plan: &mut Plan) -> Attempt<()> {
        if self.at_sub_plans() {
            let opening = self.advance();
            let open_brackets = self.open_brackets;
            while self.token.kind.starts_plan() {
                let start = self.token.span;
                match self.nested(Self::plan) {
                    Ok(sub_plan) => plan.sub_plans.push(*sub_plan),
                    Err(_) => self.skip_clause(start, open_brackets),
                }
            }
            self.close(opening, TokenKind::CloseBrace, "a plan or `}`")?;
        }
        plan.span = self.span_from(plan.span);
        Ok(())
    }

    /// A body, trigger, plan or rule in braces.
    #[inline(never)]
    pub(super) fn quoted_code(&mut self) -> Attempt<Term> {
        let opening = self.advance();
        let kind = self.nested(|parser| {
            if parser.at(TokenKind::At) || parser.at(TokenKind::Caret) || parser.at_goal_trigger() {
                return parser.quoted_plan_or_trigger();
            }
            let steps = parser.sequence()?;
            parser.quoted_steps(steps)
        })?;
        let expected = if matches!(kind, TermKind::Body(_)) { "`;` or `}`" } else { "`}`" };
        Ok(Term { kind, span: opening.to(self.close(opening, TokenKind::CloseBrace, expected)?) })
    }

    #[inline(never)]
    fn quoted_plan_or_trigger(&mut self) -> Attempt<TermKind> {
        let mut plan = self.plan_head()?;
        if plan.label.is_none() && self.at(TokenKind::CloseBrace) {
            return Ok(TermKind::Trigger(Box::new(plan.trigger)));
        }
        self.complete_quoted_plan(&mut plan)?;
        Ok(TermKind::Plan(plan))
    }

    /// What looked like a body of one step may turn out to be the head of a plan or rule.
    #[inline(never)]
    fn quoted_steps(&mut self, steps: Vec<Step>) -> Attempt<TermKind> {
        use TokenKind::*;
        if self.previous.kind == Semicolon || !matches!(self.token.kind, Colon | LessColon | Arrow | ColonMinus | Dot) {
            return Ok(TermKind::Body(steps));
        }
        let [Step { kind, span }] = match <[Step; 1]>::try_from(steps) {
            Ok(only) => only,
            Err(steps) => return Ok(TermKind::Body(steps)),
        };
        let (operator, literal) = match kind {
            StepKind::Simple(StepOp::Do, Term { kind: TermKind::Literal(head), .. }) if self.at(ColonMinus) => {
                return self.quoted_rule(*head);
            }
            StepKind::Simple(StepOp::Add, Term { kind: TermKind::Literal(head), .. }) => (TriggerOp::Add, head),
            StepKind::Simple(StepOp::Remove, Term { kind: TermKind::Literal(head), .. }) => (TriggerOp::Remove, head),
            kind => return Ok(TermKind::Body(vec![Step { kind, span }])),
        };
        let mut plan =
            bare_plan(None, Trigger { operator, target: TriggerTarget::Belief, literal: *literal, span }, span);
        self.complete_quoted_plan(&mut plan)?;
        Ok(TermKind::Plan(plan))
    }

    #[inline(never)]
    fn quoted_rule(&mut self, head: Literal) -> Attempt<TermKind> {
        if self.slice(self.token.span) == "-<" {
            return Err(self.reject(
                "a defeasible rule cannot be quoted",
                "write it at the top of a file, or as a string for `.ask`",
            ));
        }
        let rule = Box::new(self.rule(head)?);
        self.eat(TokenKind::Dot);
        Ok(TermKind::Rule(rule))
    }

    /// The rest of a rule, from `:-` or `-<` on.
    pub(super) fn rule(&mut self, head: Literal) -> Attempt<Rule> {
        let neck = self.advance();
        let is_defeasible = self.slice(neck) == "-<";
        let body = self.nested(Self::formula)?;
        if self.at(TokenKind::Comma) || self.at(TokenKind::Semicolon) {
            let message = format!("{} cannot join the conditions of a rule", self.token.describe(self.text));
            let hint = "write `&` for \"and\" and `|` for \"or\"";
            return Err(self.report(Diagnostic::error(self.token.span, message).with_hint(hint)));
        }
        Ok(Rule { span: self.span_from(head.span), head, body, is_defeasible })
    }
}

fn bare_plan(label: Option<Literal>, trigger: Trigger, span: Span) -> Box<Plan> {
    Box::new(Plan {
        label,
        trigger,
        achieves: None,
        context: None,
        goal_condition: None,
        body: Vec::new(),
        sub_plans: Vec::new(),
        span,
    })
}
