//! Terms as operands.

use conatus_engine::image::{self, Function, OTHER_PREDICATE, Operand, Usage};
use conatus_engine::{Number, Word};
use conatus_syntax::ast::{BinaryOp, List, Literal, Name, Term, TermKind, UnaryOp};

use super::{Assembler, operator_name};
use crate::tree;

pub(crate) fn arithmetic(operator: BinaryOp) -> Option<Function> {
    Function::ALL.iter().copied().find(|function| function.declaration().name == operator.symbol())
}

/// The value of a number with any signs before it.
pub(crate) fn constant(term: &Term) -> Option<f64> {
    match &term.kind {
        TermKind::Number(value) => Some(*value),
        TermKind::Unary(UnaryOp::Minus, operand) => constant(operand).map(|value| -value),
        _ => None,
    }
}

impl Assembler<'_> {
    pub(super) fn operand(&mut self, term: &Term) {
        if let Some(value) = constant(term) {
            return self.number(value);
        }
        match &term.kind {
            TermKind::Number(value) => self.number(*value),
            TermKind::String(text) => self.code.push(self.pool.string(text)),
            TermKind::Literal(literal) => self.call_or_literal(literal),
            TermKind::List(list) => self.list(list),
            TermKind::Unary(UnaryOp::Plus, operand) => self.operand(operand),
            TermKind::Unary(UnaryOp::Minus, operand) => self.calculation(Function::Negate, &[operand]),
            TermKind::Unary(UnaryOp::Not, operand) => {
                self.structure(image::Name::Not.word(), 1);
                self.operand(operand);
            }
            TermKind::Binary(operator, left, right) => match operator_name(*operator) {
                Some(name) => {
                    self.structure(name.word(), 2);
                    self.operand(left);
                    self.operand(right);
                }
                None => self.calculation(arithmetic(*operator).unwrap_or(Function::Add), &[left, right]),
            },
            TermKind::Body(steps) => self.quote_open_body(steps),
            TermKind::Trigger(trigger) => self.quote_trigger(trigger),
            TermKind::Plan(plan) => self.quote_plan(plan, false),
            TermKind::Rule(rule) => self.quote_rule(rule),
        }
    }

    fn number(&mut self, value: f64) {
        if let Number::Whole(whole) = Number::from(value)
            && let Some(small) = Word::try_int(whole)
        {
            return self.word(small);
        }
        self.code.extend([Operand::Real.with(0), value.to_bits() as u32, (value.to_bits() >> 32) as u32]);
    }

    /// Starts a structure, whose arguments must follow.
    pub(super) fn structure(&mut self, functor: Word, arity: usize) {
        if arity > 0 {
            self.pool.survey().into_iter().for_each(|survey| survey.add(image::part::TERMS));
            self.code.push(Operand::Structure.with(arity as u32));
        }
        self.word(functor);
    }

    fn calculation(&mut self, function: Function, operands: &[&Term]) {
        self.code.push(Operand::Function.with((operands.len() as u32) << 8 | function as u32));
        for operand in operands {
            if function.is_operator() {
                self.check_numeric(operand);
            }
            self.operand(operand);
        }
    }

    fn check_numeric(&mut self, operand: &Term) {
        if let Some(literal) = tree::as_literal(operand)
            && let Some(name) = tree::functor(literal)
            && tree::function(literal).is_none()
            && self.registered(literal).is_none()
        {
            let hint = match literal.is_call() {
                true => "the functions are in the library reference; `register_function` makes one of a rule",
                false => "a variable starts with a capital letter, and `.concat` joins text",
            };
            self.error(operand.span, format!("`{name}` is not a number, a variable or a function of this arity"), hint);
        }
    }

    /// The predicate of a registered function that a literal calls.
    pub(super) fn registered(&self, literal: &Literal) -> Option<Literal> {
        let Name::Atom(name) = &literal.name else { return None };
        self.origin.functions.get(&(name.clone(), literal.arguments.len())).cloned()
    }

    fn call_or_literal(&mut self, literal: &Literal) {
        if let Some(&slot) = self.hoisted.get(&std::ptr::from_ref(literal)) {
            return self.code.push(Operand::Slot.with(slot));
        }
        match tree::function(literal).filter(|function| function.declaration().usage == Usage::Pure) {
            Some(function) => self.calculation(function, &literal.arguments.iter().collect::<Vec<_>>()),
            None => self.literal(literal),
        }
    }

    pub(super) fn literal(&mut self, literal: &Literal) {
        if tree::is_bare(literal) {
            return self.core(literal);
        }
        self.code.push(Operand::Literal.with(literal.negated.into()));
        self.core(literal);
        match &literal.namespace {
            Some(name) => self.name(name),
            None => self.word(image::Name::Default.word()),
        }
        self.list(literal.annotations.as_ref().unwrap_or(&List::default()));
    }

    /// A call with one more argument.
    pub(super) fn call_with_result(&mut self, call: &Literal, result: &Term) {
        self.code.push(Operand::Structure.with(call.arguments.len() as u32 + 1));
        self.name(&call.name);
        call.arguments.iter().chain([result]).for_each(|argument| self.operand(argument));
    }

    pub(super) fn core(&mut self, literal: &Literal) {
        if !literal.arguments.is_empty() {
            self.code.push(Operand::Structure.with(literal.arguments.len() as u32));
        }
        match tree::action(literal) {
            Some(action) => self.word(action.word()),
            None => self.name(&literal.name),
        }
        let statement = tree::action(literal).filter(|action| action.is_statement());
        let is_block = |position: usize| {
            statement.is_some_and(|it| if it == image::Action::Graph { position % 3 == 2 } else { position > 0 })
        };
        for (position, argument) in literal.arguments.iter().enumerate() {
            if is_block(position) { self.quote_block(argument) } else { self.operand(argument) }
        }
    }

    fn name(&mut self, name: &Name) {
        let node = match name {
            Name::Atom(text) => self.pool.atom(text),
            Name::Variable(text) if tree::is_anonymous(text) => Operand::Any.with(0),
            Name::Variable(text) => self.pool.captured(text).unwrap_or_else(|| Operand::Slot.with(self.slot(text))),
        };
        self.code.push(node);
    }

    pub(super) fn list(&mut self, list: &List) {
        if !list.items.is_empty() {
            self.code.push(Operand::List.with(list.items.len() as u32));
        }
        list.items.iter().for_each(|item| self.operand(item));
        match &list.tail {
            Some(tail) => self.operand(tail),
            None => self.word(Word::NIL),
        }
    }

    /// The number of a literal's predicate, unless a variable decides that.
    pub(super) fn predicate(&mut self, literal: &Literal) -> u32 {
        let namespace = match &literal.namespace {
            None => image::Name::Default.text(),
            Some(Name::Atom(name)) => name,
            Some(Name::Variable(_)) => return OTHER_PREDICATE,
        };
        let shape = (literal.arguments.len() as u32) << 1 | u32::from(literal.negated);
        tree::functor(literal).map_or(OTHER_PREDICATE, |functor| self.pool.predicate(functor, namespace, shape))
    }

    /// The index key of the operand at an offset, or null if it could match terms of several keys.
    pub(super) fn key_at(&self, offset: usize) -> Word {
        let keyed = |word: u32| {
            Some(Word(word)).filter(|word| word.as_int().is_some() || word.as_atom().is_some() || *word == Word::NIL)
        };
        match self.code[offset] {
            node if node & 0xff == Operand::List.with(0) => Word::LIST_KEY,
            node if node & 0xff == Operand::Structure.with(0) => keyed(self.code[offset + 1]).unwrap_or(Word::NULL),
            node => keyed(node).unwrap_or(Word::NULL),
        }
    }
}
