//! Which parts of the engine a program can reach. Where that is in doubt, it reaches them.

use conatus_engine::image::{Action, Function, Header, Name, Op, Reach, Trigger, feature, option, part};
use conatus_syntax::ast::{BinaryOp, Literal, Step, StepKind, Term, TermKind, UnaryOp};
use rustc_hash::FxHashSet;

use super::roles::{self, Role};
use super::{Board, Port, numbers};
use crate::assemble::operator_name;
use crate::deferred::{self, Deferred};
use crate::expand::{Belief, Module};
use crate::tree::{self, Node};

/// What each part brings with it. No row needs an earlier one.
const IMPLICATIONS: [(u32, u32); 12] = [
    (part::ARGUMENTS, part::CLAUSES | part::VARIABLES | part::LITERALS),
    (part::MAIL, part::REFLECTION),
    (
        part::REFLECTION,
        part::ANNOTATIONS | part::WATCHES | part::TIMERS | part::LATE_ACTIONS | part::RETRY | part::ATOMIC,
    ),
    (part::RETRY, part::NAMES | part::VARIABLES),
    (part::NAMES, part::TEXT),
    (part::ANNOTATIONS, part::LITERALS),
    (part::ANNOTATIONS | part::WATCHES, part::CLAUSES | part::VARIABLES),
    (part::BRANCHES | part::COLLECTIONS, part::VARIABLES),
    (part::CLAUSES | part::VARIABLES, part::SEARCH),
    (part::CLAUSES | part::VARIABLES | part::LITERALS | part::TEXT | part::REALS, part::TERMS),
    (part::TIMERS, part::TERMS),
    (part::TERMS | part::SEARCH | part::MONITORS | part::ATOMIC, part::HEAP),
];
/// The annotations of a failure that take a message, a quotation or a place.
const DETAILS: [Name; 4] = [Name::ErrorMsg, Name::Code, Name::CodeSrc, Name::CodeLine];

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) reach: Reach,
    operators: FxHashSet<Name>,
    sends_to_variable: bool,
    is_without_heap: bool,
}

impl Survey {
    /// All that the source tells. That settles the layout of routines, and [`Survey::note`] adds the rest.
    pub(crate) fn of(module: &Module, board: &Board, sensors: &[Port], features: u32, options: u32) -> Survey {
        let mut survey = Survey { reach: Reach { features, options, ..Reach::default() }, ..Survey::default() };
        roles::walk(module, |_, node| {
            survey.node(node);
            if let Some(formula) = deferred::formula_of(node) {
                Node::Term(&Deferred::with(&module.functions, formula, 0).formula).walk(&mut |node| survey.node(node));
            }
        });
        survey.is_without_heap = board.is_without_heap;
        roles::for_each(module, |_, role, literal| {
            let is_proposition = literal.arguments.is_empty() && tree::is_bare(literal);
            survey.add_if(tree::is_open(literal), part::REFLECTION);
            survey.add_if(!is_proposition && !matches!(role, Role::Goal | Role::Performed), part::CLAUSES);
        });
        for sensor in sensors {
            survey.add_if(sensor.signature.arity > 0, part::CLAUSES | part::TEXT);
            survey.add_if(sensor.signature.negated, part::CLAUSES | part::LITERALS);
        }
        let reflective = feature::META_EVENTS | feature::SCOPES | feature::SLEEP_EVENTS;
        survey.add_if(features & reflective != 0 || options & option::KEYED_BELIEFS != 0, part::REFLECTION);
        survey.add_if(features & feature::INTEGERS == 0, part::REALS);
        survey.add_if(
            module.beliefs.iter().any(|(_, it)| matches!(it, Belief::Rule(_))),
            part::CLAUSES | part::VARIABLES,
        );
        survey.add_if(!module.laws.is_empty(), part::WATCHES);
        survey.add_if(options & option::REQUEUE != 0, part::HEAP);
        // It may send to itself.
        survey.add_if(survey.sends_to_variable && survey.reach.has_action(Action::MyName), part::MAIL);
        survey.add_if(features & feature::DEFEASIBLE != 0, part::ARGUMENTS);
        survey.add_if(module.retries.is_used(), part::RETRY);
        survey.add_if(board.has_late_actions, part::LATE_ACTIONS);
        survey.add_if(board.receives_messages || options & option::HANDLES_MAIL != 0, part::MAIL);
        survey
    }

    pub(crate) fn add(&mut self, parts: u32) {
        self.reach.parts |= parts;
        for (part, implied) in IMPLICATIONS {
            self.reach.parts |= if self.reach.has(part) { implied } else { 0 };
        }
    }

    fn add_if(&mut self, is_needed: bool, parts: u32) {
        self.add(if is_needed { parts } else { 0 });
    }

    fn node(&mut self, node: Node<'_>) {
        if let Some(function) = numbers::function_of(node) {
            self.reach.functions |= 1 << function as u32;
            self.reach.functions |= u64::from(function == Function::Random) << Function::Multiply as u32;
            self.add(part::TERMS);
        }
        match node {
            Node::Literal(literal) => self.literal(literal),
            Node::Plan(plan) => {
                self.add_if(plan.goal_condition.is_some() || plan.achieves.is_some(), part::REFLECTION);
                self.add_if(plan.label.iter().any(|it| tree::has_annotation(it, Name::Atomic.text(), 0)), part::ATOMIC);
            }
            Node::Term(Term { kind: TermKind::Unary(UnaryOp::Not, _), .. }) => _ = self.operators.insert(Name::Not),
            Node::Term(Term { kind: TermKind::Binary(operator, ..), .. }) => {
                self.operators.extend(operator_name(*operator));
                self.add_if(*operator == BinaryOp::Deconstruct, part::ANNOTATIONS | part::TEXT);
            }
            Node::Step(Step { kind: StepKind::Guard(..), .. }) => self.add(part::WATCHES),
            Node::Term(_) | Node::Step(_) => {}
        }
    }

    fn literal(&mut self, literal: &Literal) {
        self.add_if(tree::is_open(literal), part::VARIABLES);
        self.add_if(!literal.arguments.is_empty(), part::TERMS);
        self.add_if(!tree::is_bare(literal), part::LITERALS);
        self.add_if(tree::functor(literal) == Some(Name::SelectOption.text()), part::REFLECTION);
        if let Some(annotations) = tree::annotations(literal) {
            self.add(part::ANNOTATIONS);
            self.add_if(annotations.tail.is_some(), part::REFLECTION);
            for annotation in annotations.items.iter().filter_map(tree::as_literal) {
                let name = tree::functor(annotation);
                self.add_if(name.is_none_or(|name| DETAILS.map(Name::text).contains(&name)), part::REFLECTION);
                self.add_if(name == Some(Name::HardDeadline.text()), part::TIMERS);
                let is_local = |origin| matches!(tree::as_text(origin), Some("self" | "percept"));
                self.add_if(
                    name == Some(Name::Source.text()) && !annotation.arguments.iter().all(is_local),
                    part::MAIL,
                );
            }
        }
        if let Some(action) = tree::action(literal) {
            self.reach.actions[action as usize / 64] |= 1 << (action as usize % 64);
            self.sends_to_variable |=
                action == Action::Send && literal.arguments.first().is_some_and(tree::is_plain_variable);
            self.add(part::TERMS | action.effects().needs | parts_of_arguments(action, &literal.arguments));
        }
    }

    /// Takes account of an instruction that has been written.
    pub(crate) fn note(&mut self, op: Op, payload: u32) {
        self.reach.ops |= 1 << op as u32;
        if op == Op::Act {
            self.reach.actions[payload as usize / 64] |= 1 << (payload % 64);
        }
        self.add(op.effects().needs);
    }

    pub(crate) fn note_plan(&mut self, trigger: Trigger) {
        self.reach.triggers |= 1 << trigger as u32;
    }

    /// Whether a formula with this functor may have to be solved as a term.
    pub(crate) fn may_solve(&self, functor: conatus_engine::Word) -> bool {
        let is_named = match (Name::of(functor), Action::of(functor)) {
            (Some(name), _) => name == Name::True || self.operators.contains(&name),
            (_, action) => action.is_some_and(|action| self.reach.has_action(action)),
        };
        self.reach.has(part::MAIL) || (self.reach.has(part::WATCHES) && is_named)
    }

    pub(crate) fn keeps_sites(&self) -> bool {
        self.reach.has(part::ANNOTATIONS) || self.reach.features & feature::ACTION_CLAUSES != 0
    }

    /// The first word of a routine's header that the engine may read.
    pub(crate) fn first_header(&self, is_rule: bool) -> usize {
        match () {
            () if self.is_without_heap => Header::ALL.len(),
            () if self.reach.has(part::REFLECTION) => 0,
            () if self.reach.has(part::NAMES) || self.keeps_sites() => Header::Names as usize,
            () if is_rule => Header::GuardPosition as usize,
            () => Header::Slots as usize,
        }
    }

    /// Whether the text of a reserved symbol can come to light, though the program does not spell it.
    pub(crate) fn may_show(&self, symbol: conatus_engine::Word) -> bool {
        self.reach.has(part::REFLECTION)
            || Name::of(symbol).is_some_and(|name| {
                self.reach.has(part::ANNOTATIONS)
                    || (Name::Empty as u8..=Name::Default as u8).contains(&(name as u8))
                    || self.operators.contains(&name)
                    || ((Name::Yes as u8..=Name::Invalid as u8).contains(&(name as u8))
                        && self.reach.has_action(Action::Answer))
                    || (name.is_quotation() && self.reach.has(part::NAMES))
            })
            || Function::of(symbol).is_some_and(|function| self.reach.has_function(function))
            || Action::of(symbol).is_some_and(|action| self.reach.has_action(action))
    }
}

/// What a call needs because of its arguments, beyond the row of its action.
fn parts_of_arguments(action: Action, arguments: &[Term]) -> u32 {
    use Action::{Fail, Send, Wait};
    let is_ticks =
        |term: &Term| numbers::function_of(Node::Term(term)).is_some() || matches!(term.kind, TermKind::Number(_));
    match (action, arguments) {
        (Send, [_, performative, _]) if tree::as_text(performative).is_none_or(|it| it.starts_with("ask")) => {
            part::MAIL
        }
        (Send, [to, _, _]) if tree::as_text(to) == Some(Name::Own.text()) => part::MAIL,
        (Send, [to, _, _]) if tree::as_literal(to).is_some_and(|it| !it.arguments.is_empty()) => part::NAMES,
        (Send, [_, _, _]) | (Fail, []) => 0,
        (Send, _) => part::MAIL,
        (Fail, _) => part::ANNOTATIONS,
        (Wait, [ticks]) if is_ticks(ticks) => part::TIMERS,
        (Wait, [formula])
            if !tree::is_plain_variable(formula)
                && tree::as_literal(formula).is_none_or(|it| tree::function(it).is_none()) =>
        {
            part::WATCHES
        }
        (Wait, _) => part::TIMERS | part::WATCHES,
        _ => 0,
    }
}
