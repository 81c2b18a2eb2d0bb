//! The goal patterns: directives that rewrite the plans of their block, and add plans around them.
//!
//! Each method shows in AgentSpeak what it adds. Names that start with `p__` are the patterns' own.

use conatus_syntax::ast::{
    BinaryOp, List, Literal, Plan, Span, Step, StepKind, StepOp, Term, TermKind, Trigger, TriggerOp, TriggerTarget,
    UnaryOp,
};
use conatus_syntax::{Diagnostic, parse_term, parse_trigger};
use rustc_hash::FxHashMap;

use super::{Belief, Module, Scope, misused};
use crate::sources::FileId;
use crate::tree;

/// The name of each pattern, and how it is written.
pub(super) const PATTERNS: [(&str, &str); 9] = [
    ("dg", "dg(Goal)"),
    ("bdg", "bdg(Goal)"),
    ("ebdg", "ebdg(Goal)"),
    ("bc", "bc(Goal)` or `bc(Goal, Pattern)"),
    ("smc", "smc(Goal, Failure)"),
    ("rc", "rc(Goal, Motive)"),
    ("omc", "omc(Goal, Failure, Motive)"),
    ("mg", "mg(Goal)` or `mg(Goal, Pattern)"),
    ("sga", r#"sga("+trigger", "context", Goal)"#),
];

/// Annotates a goal that is posted again while its first attempt is still on the stack.
const RETRY: &str = "p__retry";
const ANNOTATIONS: &str = "P__Annotations";

type Event = (TriggerOp, TriggerTarget);
const GOAL: Event = (TriggerOp::Add, TriggerTarget::Achieve);
const FAILURE: Event = (TriggerOp::Remove, TriggerTarget::Achieve);
const ADDITION: Event = (TriggerOp::Add, TriggerTarget::Belief);
const REMOVAL: Event = (TriggerOp::Remove, TriggerTarget::Belief);

pub(super) fn is_pattern(name: &str) -> bool {
    PATTERNS.iter().any(|(known, _)| *known == name)
}

/// Whether a pattern made this plan. A written trigger has a sign before its literal.
pub(crate) fn is_generated(plan: &Plan) -> bool {
    plan.trigger.span == plan.trigger.literal.span
}

/// Joins the plans that patterns made for one belief event, as only the first of them would ever run.
pub(super) fn merge_reactions(module: &mut Module) {
    let is_reaction =
        |plan: &Plan| is_generated(plan) && plan.trigger.target == TriggerTarget::Belief && plan.context.is_none();
    if !module.plans.iter().any(|(_, plan)| is_reaction(plan)) {
        return;
    }
    let mut positions = FxHashMap::default();
    for (file, plan) in std::mem::take(&mut module.plans) {
        let end = module.plans.len();
        let position = is_reaction(&plan).then(|| *positions.entry((file, plan.trigger.to_string())).or_insert(end));
        match position.and_then(|position| module.plans.get_mut(position)) {
            Some((_, first)) => first.body.extend(plan.body),
            None => module.plans.push((file, plan)),
        }
    }
}

/// The plans of one block, which are the last of their module so far.
pub(super) struct Block<'a> {
    pub(super) module: &'a mut Module,
    pub(super) first_plan: usize,
    pub(super) scope: &'a Scope,
    /// Where the directive stands, which is also the place of all that it adds.
    pub(super) file: FileId,
    pub(super) span: Span,
}

impl Block<'_> {
    pub(super) fn apply(&mut self, call: &Literal) -> Result<(), Diagnostic> {
        let Some((name, form)) = PATTERNS.into_iter().find(|(name, _)| *name == call.name.as_str()) else {
            return Err(Diagnostic::error(call.span, format!("there is no goal pattern `{}`", call.name.as_str()))
                .with_hint(format!("the patterns are {}", PATTERNS.map(|(name, _)| name).join(", "))));
        };
        let literal = |position: usize| {
            let written = call.arguments.get(position).and_then(tree::as_literal);
            let mut literal = written.filter(|literal| !tree::is_open(literal)).ok_or(misused(call, form))?.clone();
            self.scope.top_literal(&mut literal);
            Ok(Literal { span: self.span, ..literal })
        };
        let goal = literal(if name == "sga" { 2 } else { 0 })?;
        let inner = call.arguments.get(1).map(|pattern| tree::as_literal(pattern).ok_or(misused(call, form)));
        match name {
            "dg" => self.declarative(&goal),
            "bdg" => self.backtracking(&goal),
            "ebdg" => self.exclusive(&goal),
            "bc" => {
                match inner {
                    Some(pattern) => self.apply(pattern?)?,
                    None => self.backtracking(&goal),
                }
                self.persist(&goal);
            }
            "smc" | "rc" | "omc" => {
                let failure = (name != "rc").then(|| literal(1)).transpose()?;
                let motive = (name != "smc").then(|| literal(if name == "rc" { 1 } else { 2 })).transpose()?;
                self.committed(&goal);
                failure.iter().for_each(|failure| self.fail_on(failure, &goal));
                motive.iter().for_each(|motive| self.end_without(motive, &goal));
            }
            "mg" => {
                match inner {
                    Some(pattern) => self.apply(pattern?)?,
                    None => self.committed(&goal),
                }
                self.maintain(&goal);
            }
            _ => self.sequence(self.adopter(call, form)?, &goal),
        }
        Ok(())
    }

    /// `+!g : g.`, `+!g : .intend(g).` unless it is a retry, `?g` after each plan, and `+g <- .succeed_goal(g).`
    fn declarative(&mut self, goal: &Literal) {
        self.check_after_plans(goal);
        let is_retry = self.call(".member", [tree::atom(RETRY, self.span), self.annotations()]);
        let is_pursued = and(self.call(".intend", [quote(goal)]), not(is_retry));
        self.prepend(self.plan(GOAL, &self.with_annotations(goal), Some(is_pursued), []));
        self.prepend(self.plan(GOAL, goal, Some(quote(goal)), []));
        self.append(self.plan(ADDITION, goal, None, [self.act(".succeed_goal", goal)]));
    }

    /// As `dg`, with `-!g <- !g.`
    fn backtracking(&mut self, goal: &Literal) {
        self.declarative(goal);
        self.append(self.plan(FAILURE, goal, None, [self.retry(goal)]));
    }

    /// As `bdg`, but the plan numbered `N` notes `p__tried(N, g)`, and is passed over until `g` comes or goes.
    fn exclusive(&mut self, goal: &Literal) {
        self.check_after_plans(goal);
        let span = self.span;
        let tried = |number: Term, goal: &Literal| tree::structure("p__tried", vec![number, quote(goal)], span);
        let alternatives = self.plans_for(goal).filter(|plan| plan.trigger.operator == TriggerOp::Add);
        for (plan, number) in alternatives.zip(1..) {
            let note = tried(Term { kind: TermKind::Number(f64::from(number)), span }, &plan.trigger.literal);
            plan.context = Some(plan.context.take().into_iter().fold(not(quote(&note)), and));
            plan.body.insert(0, step(StepOp::Add, quote(&note)));
        }
        let forget = self.act(".abolish", &tried(tree::variable("_", span), goal));
        self.prepend(self.plan(GOAL, goal, Some(quote(goal)), []));
        self.append(self.plan(FAILURE, goal, None, [self.retry(goal)]));
        self.append(self.plan(ADDITION, goal, None, [forget.clone(), self.act(".succeed_goal", goal)]));
        self.append(self.plan(REMOVAL, goal, None, [forget]));
    }

    /// `+!g <- !g.`, which keeps the goal while no other plan applies.
    fn persist(&mut self, goal: &Literal) {
        self.append(self.plan(GOAL, goal, None, [self.retry(goal)]));
    }

    fn committed(&mut self, goal: &Literal) {
        self.backtracking(goal);
        self.persist(goal);
    }

    /// `+f <- .fail_goal(g).` Only that failure has no `error` annotation, and it is passed on rather than retried.
    fn fail_on(&mut self, failure: &Literal, goal: &Literal) {
        let error = self.call("error", [tree::variable("_", self.span)]);
        let was_given_up = not(self.call(".member", [error, self.annotations()]));
        let pass_on = step(StepOp::Do, self.call(".fail", []));
        self.prepend(self.plan(FAILURE, &self.with_annotations(goal), Some(was_given_up), [pass_on]));
        self.append(self.plan(ADDITION, failure, None, [self.act(".fail_goal", goal)]));
    }

    /// `-m <- .succeed_goal(g).`
    fn end_without(&mut self, motive: &Literal, goal: &Literal) {
        self.append(self.plan(REMOVAL, motive, None, [self.act(".succeed_goal", goal)]));
    }

    /// `g.` and `-g <- !g.`
    fn maintain(&mut self, goal: &Literal) {
        self.module.beliefs.push((self.file, Belief::of(goal.clone())));
        self.append(self.plan(REMOVAL, goal, None, [step(StepOp::Achieve, quote(goal))]));
    }

    /// The plan, still without a body, whose trigger and context `sga` has as strings.
    fn adopter(&self, call: &Literal, form: &str) -> Result<Plan, Diagnostic> {
        let [trigger, context, ..] = &call.arguments[..] else { return Err(misused(call, form)) };
        let text = |term| tree::as_text(term).ok_or(misused(call, form));
        let within = |string: &Term, problem| Diagnostic { span: string.span, ..problem };
        let Trigger { operator, target, literal, .. } =
            parse_trigger(text(trigger)?).map_err(|problem| within(trigger, problem))?;
        let mut literal = tree::term(literal);
        let mut formula = parse_term(text(context)?).map_err(|problem| within(context, problem))?;
        [&mut literal, &mut formula].into_iter().for_each(|term| tree::relocate(term, self.span));
        let literal = tree::as_literal(&literal).ok_or(misused(call, form))?;
        let mut plan = self.plan((operator, target), literal, Some(formula), []);
        self.scope.plan(&mut plan);
        Ok(plan)
    }

    /// The adopter queues `p__due(g)`. An atomic plan starts the oldest such goal whenever `p__busy` does not hold.
    fn sequence(&mut self, adopter: Plan, goal: &Literal) {
        let own = |name, arguments| tree::structure(name, arguments, self.span);
        let (due, pursue) = (own("p__due", vec![quote(goal)]), own("p__pursue", vec![quote(goal)]));
        let (busy, mut label) = (own("p__busy", vec![]), own("", vec![]));
        label.annotations = Some(List { items: vec![tree::atom("atomic", self.span)], tail: None });
        self.append(Plan { body: vec![self.act(".assertz", &due)], ..adopter });
        let start = [(StepOp::Add, &busy), (StepOp::Remove, &due), (StepOp::Spawn, &pursue)]
            .map(|(operator, literal)| step(operator, quote(literal)));
        for (event, subject) in [(ADDITION, &due), (REMOVAL, &busy)] {
            let plan = self.plan(event, subject, Some(and(not(quote(&busy)), quote(&due))), start.clone());
            self.append(Plan { label: Some(label.clone()), ..plan });
        }
        let release = step(StepOp::RemoveDetached, quote(&busy));
        self.append(self.plan(GOAL, &pursue, None, [step(StepOp::Achieve, quote(goal)), release.clone()]));
        self.append(self.plan(FAILURE, &pursue, None, [release]));
    }

    /// The written `+!g` and `-!g` plans. Those that ask for an annotation are left alone, as in Jason.
    fn plans_for(&mut self, goal: &Literal) -> impl Iterator<Item = &mut Plan> {
        self.module.plans[self.first_plan..].iter_mut().map(|(_, plan)| plan).filter(move |plan| {
            let Trigger { operator, target, literal, .. } = &plan.trigger;
            [GOAL, FAILURE].contains(&(*operator, *target))
                && !is_generated(plan)
                && tree::annotations(literal).is_none()
                && tree::may_unify(literal, goal)
        })
    }

    fn check_after_plans(&mut self, goal: &Literal) {
        for plan in self.plans_for(goal) {
            plan.body.push(step(StepOp::Test, quote(&plan.trigger.literal)));
        }
    }

    fn prepend(&mut self, plan: Plan) {
        self.module.plans.insert(self.first_plan, (self.file, plan));
    }

    fn append(&mut self, plan: Plan) {
        self.module.plans.push((self.file, plan));
    }

    fn plan(&self, event: Event, subject: &Literal, context: Option<Term>, body: impl Into<Vec<Step>>) -> Plan {
        let span = self.span;
        let trigger = Trigger { operator: event.0, target: event.1, literal: subject.clone(), span };
        Plan {
            label: None,
            trigger,
            achieves: None,
            context,
            goal_condition: None,
            body: body.into(),
            sub_plans: Vec::new(),
            span,
        }
    }

    fn call(&self, name: &str, arguments: impl Into<Vec<Term>>) -> Term {
        tree::term(tree::structure(name, arguments.into(), self.span))
    }

    fn act(&self, action: &str, argument: &Literal) -> Step {
        step(StepOp::Do, self.call(action, [quote(argument)]))
    }

    fn retry(&self, goal: &Literal) -> Step {
        let mut again = goal.clone();
        again.annotations.get_or_insert_default().items.push(tree::atom(RETRY, self.span));
        step(StepOp::Achieve, tree::term(again))
    }

    fn annotations(&self) -> Term {
        tree::variable(ANNOTATIONS, self.span)
    }

    /// A trigger's literal that binds [`Self::annotations`].
    fn with_annotations(&self, goal: &Literal) -> Literal {
        Literal { annotations: Some(List { items: Vec::new(), tail: Some(self.annotations().into()) }), ..goal.clone() }
    }
}

fn quote(literal: &Literal) -> Term {
    tree::term(literal.clone())
}

fn step(operator: StepOp, term: Term) -> Step {
    Step { span: term.span, kind: StepKind::Simple(operator, term) }
}

fn not(formula: Term) -> Term {
    Term { span: formula.span, kind: TermKind::Unary(UnaryOp::Not, formula.into()) }
}

fn and(left: Term, right: Term) -> Term {
    Term { span: left.span, kind: TermKind::Binary(BinaryOp::And, left.into(), right.into()) }
}
