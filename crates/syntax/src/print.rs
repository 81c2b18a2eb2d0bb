//! Trees back to text that parses to the same tree, with parentheses only where Jason's grammar needs them.

use std::fmt::{Display, Formatter, Result, Write};

use crate::ast::{
    Directive, Item, Join, Law, LawKind, List, Literal, Name, Plan, Rule, Step, StepKind, StepOp, Term, TermKind,
    Transition, Trigger, UnaryOp,
};
use crate::operator::Level;
use crate::quoted::write_string;

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.kind {
            TermKind::Number(number) => write_number(f, *number),
            TermKind::String(value) => write_string(f, value),
            TermKind::Literal(literal) => literal.fmt(f),
            TermKind::List(list) => list.fmt(f),
            TermKind::Unary(UnaryOp::Not, operand) => write!(f, "not {}", Within(Level::Comparison, operand)),
            // `-(-X)` keeps its parentheses: at the start of a step, `--X` is a belief change.
            TermKind::Unary(sign, operand) => write!(f, "{}{}", sign.symbol(), Within(Level::Primary, operand)),
            TermKind::Binary(operator, left, right) => {
                let (left_level, right_level) = operator.operand_levels();
                write!(f, "{} {} {}", Within(left_level, left), operator.symbol(), Within(right_level, right))
            }
            TermKind::Body(steps) => Block(steps).fmt(f),
            TermKind::Trigger(trigger) => write!(f, "{{ {trigger} }}"),
            TermKind::Plan(plan) => write_quoted_plan(f, plan),
            TermKind::Rule(rule) => write!(f, "{{ {} :- {} }}", rule.head, rule.body),
        }
    }
}

fn write_number(f: &mut Formatter<'_>, number: f64) -> Result {
    if number == f64::INFINITY {
        // Infinity has no name, so it can only have come from a number that is too large.
        f.write_str("1e999")
    } else if number == 0.0 || (1e-5..1e16).contains(&number.abs()) {
        write!(f, "{number}")
    } else {
        write!(f, "{number:e}")
    }
}

/// A term in a place that takes nothing looser than the given level.
struct Within<'a>(Level, &'a Term);

impl Display for Within<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Self(loosest, term) = *self;
        let level = match term.kind {
            TermKind::Unary(operator, _) => operator.level(),
            TermKind::Binary(operator, ..) => operator.level(),
            _ => Level::Primary,
        };
        if level < loosest { write!(f, "({term})") } else { term.fmt(f) }
    }
}

fn write_separated(f: &mut Formatter<'_>, separator: &str, parts: impl IntoIterator<Item: Display>) -> Result {
    for (index, part) in parts.into_iter().enumerate() {
        if index > 0 {
            f.write_str(separator)?;
        }
        part.fmt(f)?;
    }
    Ok(())
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(self.as_str())
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if let Some(namespace) = &self.namespace {
            namespace.fmt(f)?;
            f.write_str("::")?;
        }
        if self.negated {
            f.write_char('~')?;
        }
        self.name.fmt(f)?;
        if !self.arguments.is_empty() {
            f.write_char('(')?;
            write_separated(f, ", ", &self.arguments)?;
            f.write_char(')')?;
        }
        self.annotations.as_ref().map_or(Ok(()), |annotations| annotations.fmt(f))
    }
}

impl Display for List {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_char('[')?;
        write_separated(f, ", ", self.items.iter().map(|item| Within(Level::Sum, item)))?;
        if let Some(tail) = &self.tail {
            f.write_str(if self.items.is_empty() { "|" } else { " | " })?;
            tail.fmt(f)?;
        }
        f.write_char(']')
    }
}

impl Display for Trigger {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}{}{}", self.operator.symbol(), self.target.symbol(), self.literal)
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.kind {
            StepKind::Simple(sign @ (StepOp::Do | StepOp::Test | StepOp::Establish), term) => {
                write!(f, "{}{term}", sign.symbol())
            }
            StepKind::Simple(sign, term) => write!(f, "{}{}", sign.symbol(), Within(Level::Primary, term)),
            StepKind::If { branches, otherwise } => {
                for (index, (condition, steps)) in branches.iter().enumerate() {
                    write!(f, "{} ({condition}) {}", if index == 0 { "if" } else { " elif" }, Block(steps))?;
                }
                otherwise.as_ref().map_or(Ok(()), |steps| write!(f, " else {}", Block(steps)))
            }
            StepKind::For(condition, steps) => write!(f, "for ({condition}) {}", Block(steps)),
            StepKind::While(condition, steps) => write!(f, "while ({condition}) {}", Block(steps)),
            StepKind::Guard(guard, condition, steps) => write!(f, "{} ({condition}) {}", guard.keyword(), Block(steps)),
            StepKind::Graph(transitions) => {
                f.write_str("graph { ")?;
                write_separated(f, "; ", transitions)?;
                f.write_str(" }")
            }
            StepKind::Fork(join, branches) => {
                let separator = format!(" {} ", join.symbol());
                write_separated(f, &separator, branches.iter().map(|steps| Branch(*join, steps)))
            }
        }
    }
}

/// Steps in braces.
impl Display for Transition {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write_separated(f, ", ", self.inputs.iter().map(|state| &state.name))?;
        f.write_str(" -> ")?;
        write_separated(f, ", ", self.outputs.iter().map(|state| &state.name))?;
        match &self.body[..] {
            [only] if !matches!(&only.kind, StepKind::Simple(StepOp::Do, Term { kind: TermKind::Body(_), .. })) => {
                write!(f, " : {only}")
            }
            steps => write!(f, " : {}", Block(steps)),
        }
    }
}

impl Display for Law {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{} {}", self.kind.keyword(), self.head)?;
        if let Some(condition) = &self.condition {
            write!(f, " {} {condition}", if self.kind == LawKind::BlockingAction { "when" } else { ":" })?;
        }
        f.write_str(if self.effects.is_empty() { "" } else { " <- " })?;
        write_separated(f, "; ", &self.effects)?;
        f.write_char('.')
    }
}

struct Block<'a>(&'a [Step]);

impl Display for Block<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(if self.0.is_empty() { "{" } else { "{ " })?;
        write_separated(f, "; ", self.0)?;
        f.write_str(" }")
    }
}

/// One branch of a fork with the given join.
struct Branch<'a>(Join, &'a [Step]);

impl Display for Branch<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Self(outer, steps) = *self;
        let binds_tighter = |step: &Step| match step.kind {
            StepKind::Fork(inner, _) => inner == Join::All && outer == Join::First,
            _ => true,
        };
        match steps {
            [only] if binds_tighter(only) => only.fmt(f),
            _ => {
                f.write_char('(')?;
                write_separated(f, "; ", steps)?;
                f.write_char(')')
            }
        }
    }
}

/// Prints the final dot, and then the sub-plans.
impl Display for Plan {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write_plan_clauses(f, self)?;
        f.write_char('.')?;
        if !self.sub_plans.is_empty() {
            f.write_str(" { ")?;
            write_separated(f, " ", &self.sub_plans)?;
            f.write_str(" }")?;
        }
        Ok(())
    }
}

fn write_plan_clauses(f: &mut Formatter<'_>, plan: &Plan) -> Result {
    if let Some(label) = &plan.label {
        write!(f, "@{label} ")?;
    }
    plan.trigger.fmt(f)?;
    if let Some(formula) = &plan.achieves {
        write!(f, " achieves {formula}")?;
    }
    if let Some(context) = &plan.context {
        write!(f, " : {context}")?;
    }
    if let Some(goal_condition) = &plan.goal_condition {
        write!(f, " <: {goal_condition}")?;
    }
    if !plan.body.is_empty() {
        f.write_str(" <- ")?;
    }
    write_separated(f, "; ", &plan.body)
}

fn write_quoted_plan(f: &mut Formatter<'_>, plan: &Plan) -> Result {
    let only_trigger =
        plan.label.is_none() && plan.context.is_none() && plan.goal_condition.is_none() && plan.body.is_empty();
    f.write_str("{ ")?;
    // The dot is what tells a plan that is only a trigger from a quoted trigger.
    if only_trigger || !plan.sub_plans.is_empty() { plan.fmt(f) } else { write_plan_clauses(f, plan) }?;
    f.write_str(" }")
}

/// Prints the final dot.
impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{} {} {}.", self.head, if self.is_defeasible { "-<" } else { ":-" }, self.body)
    }
}

impl Display for Directive {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Some(items) = &self.block else { return write!(f, "{{ {} }}", self.call) };
        writeln!(f, "{{ begin {} }}", self.call)?;
        items.iter().try_for_each(|item| writeln!(f, "{item}"))?;
        f.write_str("{ end }")
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Item::Belief(belief) => write!(f, "{belief}."),
            Item::Rule(rule) => rule.fmt(f),
            Item::Goal(goal) => write!(f, "!{goal}."),
            Item::Plan(plan) => plan.fmt(f),
            Item::Law(law) => law.fmt(f),
            Item::Directive(directive) => directive.fmt(f),
        }
    }
}
