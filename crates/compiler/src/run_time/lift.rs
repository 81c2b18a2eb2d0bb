//! From an agent's terms back to syntax trees. What has no syntax, or nests too deep, is captured as it is.

use conatus_engine::image::{Action, Function, Limit, Name};
use conatus_engine::{Fault, Parts, Result, Shape, Storage, Terms, Word};
use conatus_syntax::ast::{
    self, BinaryOp, Guard, Join, List, Literal, Plan, Rule, SmolStr, Span, State, Step, StepKind, StepOp, Term,
    TermKind, Transition, Trigger, TriggerOp, TriggerTarget, UnaryOp,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pool::{CAPTURED, HeapPool};
use crate::assemble::{Assembler, Origin, sign_of, trigger_kind};
use crate::tree;

/// Below this depth a ground term is data, and is captured whole.
const DEEPEST_CODE: usize = 64;
/// The most nodes that one piece of code may have, which also ends a cyclic body.
const MOST_NODES: usize = 1 << 22;
const SPAN: Span = Span { start: 0, end: 0 };

/// What becomes of free variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variables {
    /// Each use of the code has its own.
    Renamed,
    /// The code binds the very ones that it has now.
    Shared,
}

pub(super) struct Lifter<'a, S: Storage> {
    terms: &'a mut Terms<S>,
    variables: Variables,
    names: FxHashMap<Word, SmolStr>,
    taken: FxHashSet<SmolStr>,
    captured: Vec<Word>,
    depth: usize,
    nodes: usize,
}

fn binary_operator(symbol: &str) -> Option<BinaryOp> {
    BinaryOp::ALL.into_iter().find(|operator| operator.symbol() == symbol)
}

impl<'a, S: Storage> Lifter<'a, S> {
    pub(super) fn new(terms: &'a mut Terms<S>, variables: Variables) -> Self {
        let (names, taken, captured) = Default::default();
        Lifter { terms, variables, names, taken, captured, depth: 0, nodes: 0 }
    }

    pub(super) fn assemble(self, origin: Origin<'_>, write: impl FnOnce(Assembler<'_>) -> u32) -> Result<Word> {
        HeapPool::new(self.terms, self.captured).assemble(|pool| write(Assembler::new(pool, origin)))
    }

    /// Lifts a resolved term one level down.
    fn nested<T>(&mut self, word: Word, lift: impl FnOnce(&mut Self, Word) -> Result<T>) -> Result<T> {
        self.nodes += 1;
        if self.depth >= ast::MAX_NESTING || self.nodes > MOST_NODES {
            return Err(if self.nodes > MOST_NODES { Limit::TermSize } else { Limit::Nesting }.into());
        }
        let word = self.terms.resolve(word)?;
        self.depth += 1;
        let lifted = lift(self, word);
        self.depth -= 1;
        lifted
    }

    fn capture(&mut self, word: Word) -> SmolStr {
        self.captured.push(word);
        format!("{CAPTURED}{}", self.captured.len() - 1).into()
    }

    fn name(&mut self, word: Word) -> ast::Name {
        if !word.is_variable() {
            return ast::Name::Atom(self.terms.text_of(word).into());
        }
        if let Some(name) = self.names.get(&word) {
            return ast::Name::Variable(name.clone());
        }
        let mut name = SmolStr::from(self.terms.text_of(self.terms.variable_name(word)));
        if self.variables == Variables::Shared {
            name = self.capture(word);
        }
        let mut number = self.names.len();
        while tree::is_anonymous(&name) || !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("_{number}").into();
        }
        self.names.insert(word, name.clone());
        ast::Name::Variable(name)
    }

    fn term(&mut self, word: Word) -> Result<Term> {
        self.nested(word, Self::term_kind).map(|kind| Term { kind, span: SPAN })
    }

    fn arguments(&mut self, core: Word) -> Result<Vec<Term>> {
        self.terms.arguments(core).to_vec().into_iter().map(|argument| self.term(argument)).collect()
    }

    fn term_kind(&mut self, word: Word) -> Result<TermKind> {
        let shape = self.terms.shape(word);
        if shape == Shape::Collection
            || (self.depth > DEEPEST_CODE && !word.is_immediate() && self.terms.is_ground(word)?)
        {
            return Ok(tree::variable(self.capture(word), SPAN).kind);
        }
        Ok(match (shape, self.terms.quotation(word)) {
            (Shape::Number(number), _) => TermKind::Number(number.real()),
            (Shape::String, _) => TermKind::String(self.terms.text_of(word).into()),
            (Shape::List, _) => TermKind::List(self.list(word)?),
            (_, Some(Name::Plan)) => TermKind::Plan(self.plan(word)?.into()),
            (_, Some(Name::Rule)) => TermKind::Rule(self.rule(word)?.into()),
            (_, Some(Name::Trigger)) => TermKind::Trigger(self.trigger(word)?.into()),
            (_, Some(_)) => TermKind::Body(self.steps(word)?),
            _ => self.operation(word, shape)?,
        })
    }

    /// An operator and its operands, or else a literal.
    fn operation(&mut self, word: Word, shape: Shape) -> Result<TermKind> {
        let core = self.terms.core(word);
        let (functor, operands) = (self.terms.functor(core), self.terms.arguments(core));
        let is_operator = Name::of(functor).is_some_and(Name::is_operator) || matches!(shape, Shape::Expression(_));
        Ok(match (binary_operator(self.terms.text_of(functor)).filter(|_| is_operator), operands) {
            (Some(operator), &[left, right]) => {
                TermKind::Binary(operator, self.term(left)?.into(), self.term(right)?.into())
            }
            (_, &[operand]) if functor == Name::Not.word() => TermKind::Unary(UnaryOp::Not, self.term(operand)?.into()),
            (_, &[operand]) if functor == Function::Negate.word() => {
                TermKind::Unary(UnaryOp::Minus, self.term(operand)?.into())
            }
            _ => TermKind::Literal(self.parts(word)?.into()),
        })
    }

    fn list(&mut self, mut list: Word) -> Result<List> {
        self.terms.list_length(list)?;
        let mut items = Vec::new();
        while let Some(item) = self.terms.next_item(&mut list) {
            items.push(self.term(item)?);
        }
        Ok(List { items, tail: (list != Word::NIL).then(|| self.term(list).map(Box::new)).transpose()? })
    }

    fn parts(&mut self, word: Word) -> Result<Literal> {
        let Parts { core, namespace, negated, annotations } = self.terms.parts(word);
        Ok(Literal {
            namespace: (namespace != Name::Default.word()).then(|| self.name(namespace)),
            negated,
            name: self.name(self.terms.functor(core)),
            arguments: self.arguments(core)?,
            annotations: (annotations != Word::NIL).then(|| self.list(annotations)).transpose()?,
            span: SPAN,
        })
    }

    fn literal(&mut self, word: Word) -> Result<Literal> {
        self.nested(word, |lifter, word| match lifter.terms.shape(word) {
            Shape::Literal | Shape::Variable => lifter.parts(word),
            _ => Err(Fault::NotALiteral),
        })
    }

    fn trigger(&mut self, word: Word) -> Result<Trigger> {
        let (kind, literal) = self.terms.trigger_parts(word).ok_or(Fault::WrongArguments)?;
        let operators = [TriggerOp::Add, TriggerOp::Remove, TriggerOp::State].into_iter();
        let targets = [TriggerTarget::Achieve, TriggerTarget::Test, TriggerTarget::Belief];
        let mut signs = operators.flat_map(|operator| targets.map(|target| (operator, target)));
        let (operator, target) =
            signs.find(|&(operator, target)| trigger_kind(operator, target) == kind).ok_or(Fault::WrongArguments)?;
        Ok(Trigger { operator, target, literal: self.literal(literal)?, span: SPAN })
    }

    pub(super) fn rule(&mut self, word: Word) -> Result<Rule> {
        let &[head, body] = self.terms.arguments(self.terms.core(word)) else { return Err(Fault::WrongArguments) };
        Ok(Rule { head: self.literal(head)?, body: self.term(body)?, is_defeasible: false, span: SPAN })
    }

    pub(super) fn plan(&mut self, word: Word) -> Result<Plan> {
        let mut parts = self.terms.plan_parts(word).ok_or(Fault::WrongArguments)?;
        let (absent, mut sub_plans) = (Name::Empty.word(), Vec::new());
        let label = (parts.label != absent).then(|| self.literal(parts.label)).transpose()?;
        let trigger = self.trigger(parts.trigger)?;
        let context = (parts.context != Name::True.word()).then(|| self.term(parts.context)).transpose()?;
        let goal_condition = (parts.condition != absent).then(|| self.term(parts.condition)).transpose()?;
        let body = self.steps(parts.body)?;
        while let Some(sub_plan) = self.terms.next_item(&mut parts.sub_plans) {
            sub_plans.push(self.nested(sub_plan, Self::plan)?);
        }
        Ok(Plan { label, trigger, achieves: None, context, goal_condition, body, sub_plans, span: SPAN })
    }

    /// The steps of a body, or of a term that is one step.
    pub(super) fn steps(&mut self, mut body: Word) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            body = self.terms.resolve(body)?;
            let (step, rest) = match (self.terms.quotation(body), self.terms.arguments(self.terms.core(body))) {
                (Some(Name::EmptyBody), _) => return Ok(steps),
                (Some(Name::Body), &[step, rest]) => (step, rest),
                _ => (body, Name::EmptyBody.word()),
            };
            steps.extend(self.nested(step, |lifter, step| match lifter.terms.quotation(step) {
                Some(Name::Body | Name::EmptyBody) => lifter.steps(step),
                _ => Ok(vec![Step { kind: lifter.step(step)?, span: SPAN }]),
            })?);
            body = rest;
        }
    }

    fn transition(&mut self, [inputs, outputs, body]: [Word; 3]) -> Result<Transition> {
        let mut states = |names| {
            let state = |name: &Term| State {
                name: tree::as_text(name).map_or_else(|| name.to_string().into(), SmolStr::from),
                span: SPAN,
            };
            let states: Vec<_> = self.list(names)?.items.iter().map(state).collect();
            if states.is_empty() { Err(Fault::WrongArguments) } else { Ok(states) }
        };
        Ok(Transition { inputs: states(inputs)?, outputs: states(outputs)?, body: self.steps(body)?, span: SPAN })
    }

    fn step(&mut self, step: Word) -> Result<StepKind> {
        if let Some((sign, term)) = self.terms.signed_step(step) {
            let operator = StepOp::ALL.into_iter().find(|&operator| sign_of(operator) == Some(sign));
            return Ok(StepKind::Simple(operator.unwrap_or(StepOp::Add), self.term(term)?));
        }
        let core = self.terms.core(step);
        let action = Action::of(self.terms.functor(core)).filter(|action| action.is_statement());
        Ok(match (action, &self.terms.arguments(core).to_vec()[..]) {
            (None, _) if self.terms.quotation(step) == Some(Name::Step) => return Err(Fault::WrongArguments),
            (None, _) => StepKind::Simple(StepOp::Do, self.term(step)?),
            (Some(Action::IfThenElse), &[condition, block, ref otherwise @ ..]) if otherwise.len() < 2 => {
                StepKind::If {
                    branches: vec![(self.term(condition)?, self.steps(block)?)],
                    otherwise: otherwise.first().map(|&block| self.steps(block)).transpose()?,
                }
            }
            (Some(Action::Foreach), &[condition, block]) => StepKind::For(self.term(condition)?, self.steps(block)?),
            (Some(Action::Loop), &[condition, block]) => StepKind::While(self.term(condition)?, self.steps(block)?),
            (Some(Action::Preserve), &[formula, block]) => {
                StepKind::Guard(Guard::Preserve, self.term(formula)?, self.steps(block)?)
            }
            (Some(Action::Maintain), &[formula, block]) => {
                StepKind::Guard(Guard::Maintain, self.term(formula)?, self.steps(block)?)
            }
            (Some(Action::Graph), parts @ [_, ..]) if parts.len().is_multiple_of(3) => {
                StepKind::Graph(parts.as_chunks().0.iter().map(|&parts| self.transition(parts)).collect::<Result<_>>()?)
            }
            (Some(Action::Fork), &[join, ref branches @ ..]) if !branches.is_empty() => {
                let join = if self.terms.resolve(join)? == Name::ForkFirst.word() { Join::First } else { Join::All };
                StepKind::Fork(join, branches.iter().map(|&branch| self.steps(branch)).collect::<Result<_>>()?)
            }
            _ => return Err(Fault::WrongArguments),
        })
    }
}
