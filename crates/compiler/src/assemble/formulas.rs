//! Formulas as instructions. The code of one falls through when it holds, and backtracks when it does not.

use conatus_engine::Word;
use conatus_engine::image::comparison::{EQUAL, GREATER, LESS};
use conatus_engine::image::{Action, Function, Gathering, Name, OTHER_PREDICATE, Op, Operand};
use conatus_syntax::ast::{self, BinaryOp, Literal, Term, TermKind, UnaryOp};

use super::{Assembler, operator_name};
use crate::tree::{self, Node};

/// Whether a term has the form of a formula.
pub(super) fn is_formula(term: &Term) -> bool {
    match &term.kind {
        TermKind::Literal(_) | TermKind::Unary(UnaryOp::Not, _) => true,
        TermKind::Binary(operator, ..) => operator_name(*operator).is_some(),
        _ => false,
    }
}

impl Assembler<'_> {
    /// A formula whose conjuncts are each marked, so that a report can name the one that was false.
    pub(super) fn marked_formula(&mut self, formula: &Term) {
        if let TermKind::Binary(BinaryOp::And, left, right) = &formula.kind {
            self.marked_formula(left);
            return self.marked_formula(right);
        }
        self.mark(formula.span);
        self.formula(formula);
    }

    pub(super) fn formula(&mut self, formula: &Term) {
        match &formula.kind {
            TermKind::Literal(literal) => self.goal(literal),
            TermKind::Unary(UnaryOp::Not, inner) => {
                let after = self.label();
                self.op_to(Op::Try, after);
                self.formula(inner);
                self.op_to(Op::Cut, after);
                self.op(Op::Fail, 0);
                self.place(after);
            }
            TermKind::Binary(BinaryOp::And, left, right) => {
                self.formula(left);
                self.formula(right);
            }
            TermKind::Binary(BinaryOp::Or, left, right) => {
                let (second, after) = (self.label(), self.label());
                self.op_to(Op::Try, second);
                self.formula(left);
                self.op_to(Op::Jump, after);
                self.place(second);
                self.formula(right);
                self.place(after);
            }
            TermKind::Binary(operator, left, right) if is_formula(formula) => self.relation(*operator, left, right),
            _ => self.error(formula.span, "this cannot be true or false", "write a literal or a comparison"),
        }
    }

    /// Keeps only the first answer of the code that `query` writes. Without one, `failure` follows.
    pub(super) fn first_answer_or(&mut self, failure: Op, query: impl FnOnce(&mut Self)) {
        let (none, after) = (self.label(), self.label());
        self.op_to(Op::Try, none);
        query(self);
        self.op_to(Op::Cut, none);
        self.op_to(Op::Jump, after);
        self.place(none);
        self.op(failure, 0);
        self.place(after);
    }

    fn relation(&mut self, operator: BinaryOp, left: &Term, right: &Term) {
        self.hoist(Node::Term(left));
        self.hoist(Node::Term(right));
        let (op, payload) = match operator {
            BinaryOp::Unify => (Op::Unify, 0),
            BinaryOp::Deconstruct => (Op::Deconstruct, 0),
            BinaryOp::Less => (Op::Compare, LESS),
            BinaryOp::LessOrEqual => (Op::Compare, LESS | EQUAL),
            BinaryOp::Greater => (Op::Compare, GREATER),
            BinaryOp::GreaterOrEqual => (Op::Compare, GREATER | EQUAL),
            BinaryOp::Equal => (Op::Compare, EQUAL),
            _ => (Op::Compare, LESS | GREATER),
        };
        self.op(op, payload);
        let operands = if op == Op::Unify { [right, left] } else { [left, right] };
        operands.into_iter().for_each(|operand| self.operand(operand));
    }

    fn goal(&mut self, literal: &Literal) {
        match (tree::action(literal), tree::functor(literal)) {
            (Some(action), _) => self.action(action, literal),
            (None, Some("true")) if literal.arguments.is_empty() && !literal.negated => {}
            (None, Some("false")) if literal.arguments.is_empty() && !literal.negated => self.op(Op::Fail, 0),
            _ => {
                let mut named = None;
                if matches!(&literal.namespace, Some(ast::Name::Variable(name)) if tree::is_anonymous(name)) {
                    // The engine binds the namespace and reads the operand again, so it needs a slot.
                    let slot = self.temporary() as usize;
                    named = Some(Literal {
                        namespace: Some(ast::Name::Variable(self.slots[slot].clone())),
                        ..literal.clone()
                    });
                }
                let literal = named.as_ref().unwrap_or(literal);
                let predicate = if literal.is_call() { OTHER_PREDICATE } else { self.predicate(literal) };
                self.hoist_arguments(literal);
                self.op(if predicate == OTHER_PREDICATE { Op::Solve } else { Op::Call }, predicate);
                self.literal(literal);
                if named.is_some() {
                    Node::Literal(literal).walk(&mut |node| self.forget(node));
                }
            }
        }
    }

    fn forget(&mut self, node: Node<'_>) {
        if let Node::Literal(literal) = node {
            self.hoisted.remove(&std::ptr::from_ref(literal));
        }
    }

    fn action(&mut self, action: Action, call: &Literal) {
        match (action, &call.arguments[..]) {
            (Action::Findall | Action::Setof, [template, formula, result]) if is_formula(formula) => {
                let gathering = if action == Action::Setof { Gathering::Set } else { Gathering::List };
                let slot = self.gather(gathering, Some(template), formula);
                self.unify_with(Operand::Slot.with(slot), result);
            }
            (Action::Count, [formula, result]) if is_formula(formula) => {
                let slot = self.gather(Gathering::Count, None, formula);
                self.unify_with(Operand::Slot.with(slot), result);
            }
            (Action::Min | Action::Max, [template, formula, result]) if is_formula(formula) => {
                let slot = self.gather(Gathering::List, Some(template), formula);
                self.hoist(Node::Term(result));
                self.op(Op::Act, action as u32);
                self.structure(action.word(), 2);
                self.code.push(Operand::Slot.with(slot));
                self.operand(result);
            }
            (Action::Eval, [result, formula]) if is_formula(formula) => self.evaluate(result, formula),
            _ => {
                self.hoist_arguments(call);
                self.op(Op::Act, action as u32);
                self.call(action, call);
            }
        }
    }

    /// The call of an action. It marks a `_` that takes a time or the number of an intention, which a search may then
    /// leave out of its states.
    fn call(&mut self, action: Action, call: &Literal) {
        let position = match action {
            Action::Intention | Action::CurrentIntention => 0,
            Action::Desire | Action::Intend | Action::Suspended => 1,
            Action::Wait => 2,
            _ => return self.core(call),
        };
        self.structure_with_result(action.word(), &call.arguments, position);
    }

    fn structure_with_result(&mut self, functor: Word, arguments: &[Term], result: usize) {
        self.structure(functor, arguments.len());
        for (position, argument) in arguments.iter().enumerate() {
            let plain = tree::as_literal(argument).filter(|literal| position == result && tree::is_bare(literal));
            match plain.map(|literal| (&literal.name, &literal.arguments[..])) {
                Some((ast::Name::Variable(name), [])) if tree::is_anonymous(name) => {
                    self.code.push(Operand::Any.with(1))
                }
                Some((ast::Name::Atom(name), parts @ [_, _]))
                    if functor == Action::CurrentIntention.word() && name == Name::Intention.text() =>
                {
                    self.structure_with_result(Name::Intention.word(), parts, 0);
                }
                _ => self.operand(argument),
            }
        }
    }

    fn unify_with(&mut self, value: u32, result: &Term) {
        self.hoist(Node::Term(result));
        self.op(Op::Unify, 0);
        self.code.push(value);
        self.operand(result);
    }

    /// Runs through all answers of a formula, and gives the slot that then holds the result.
    fn gather(&mut self, gathering: Gathering, template: Option<&Term>, formula: &Term) -> u32 {
        let (slot, done) = (self.temporary(), self.label());
        self.op(Op::Open, slot);
        self.op_to(Op::Try, done);
        self.formula(formula);
        template.into_iter().for_each(|template| self.hoist(Node::Term(template)));
        self.op(if template.is_some() { Op::Gather } else { Op::Count }, slot);
        template.into_iter().for_each(|template| self.operand(template));
        self.place(done);
        self.op(Op::Close, slot);
        self.code.push(gathering as u32);
        slot
    }

    /// `.eval`. It backtracks out of a formula that holds, which takes its bindings back.
    fn evaluate(&mut self, result: &Term, formula: &Term) {
        let (holds, fails, after) = (self.label(), self.label(), self.label());
        self.hoist(Node::Term(result));
        self.op_to(Op::Try, holds);
        self.op_to(Op::Try, fails);
        self.formula(formula);
        self.op_to(Op::Cut, fails);
        self.op(Op::Fail, 0);
        self.place(fails);
        self.op_to(Op::Cut, holds);
        self.unify_with(Name::False.word().0, result);
        self.op_to(Op::Jump, after);
        self.place(holds);
        self.unify_with(Name::True.word().0, result);
        self.place(after);
    }

    pub(super) fn hoist_arguments(&mut self, literal: &Literal) {
        Node::Literal(literal).for_each_child(&mut |child| self.hoist(child));
    }

    /// Works out the calls in a term that an operand cannot: those that search, or ask the host.
    pub(super) fn hoist(&mut self, node: Node<'_>) {
        match node {
            Node::Literal(call) if self.hoisted.contains_key(&std::ptr::from_ref(call)) => {}
            Node::Literal(call) => {
                if let Some(slot) = self.hoist_call(call) {
                    self.hoisted.insert(call, slot);
                }
            }
            Node::Term(Term { kind: TermKind::Body(_) | TermKind::Plan(_) | TermKind::Rule(_), .. }) => {}
            _ => node.for_each_child(&mut |child| self.hoist(child)),
        }
    }

    fn hoist_call(&mut self, call: &Literal) -> Option<u32> {
        let function = tree::function(call);
        if let (Some(Function::Count), [formula]) = (function, &call.arguments[..]) {
            return Some(self.gather(Gathering::Count, None, formula));
        }
        self.hoist_arguments(call);
        match (function, self.registered(call)) {
            (Some(function @ (Function::Random | Function::Time)), _) => {
                Some(self.sample(function, call.arguments.first()))
            }
            (None, Some(action)) if action.name == call.name && call.is_call() => Some(self.ask_host(call)),
            (None, Some(predicate)) => Some(self.ask_rule(call, predicate)),
            _ => None,
        }
    }

    fn sample(&mut self, function: Function, scale: Option<&Term>) -> u32 {
        let sample = self.temporary();
        self.op(Op::Sample, sample);
        self.code.push(function as u32);
        let Some(scale) = scale else { return sample };
        let scaled = self.temporary();
        self.op(Op::Unify, 0);
        self.code.extend([Operand::Function.with(2 << 8 | Function::Multiply as u32), Operand::Slot.with(sample)]);
        self.operand(scale);
        self.code.push(Operand::Slot.with(scaled));
        scaled
    }

    /// Calls a function of the host as an internal action, whose last argument takes the value.
    fn ask_host(&mut self, call: &Literal) -> u32 {
        let (slot, functor) = (self.temporary(), conatus_engine::Word(self.pool.atom(call.name.as_str())));
        self.op(Op::Solve, OTHER_PREDICATE);
        self.structure(functor, call.arguments.len() + 1);
        call.arguments.iter().for_each(|argument| self.operand(argument));
        self.code.push(Operand::Slot.with(slot));
        slot
    }

    /// Takes the first answer of the rule behind a registered function.
    fn ask_rule(&mut self, call: &Literal, predicate: Literal) -> u32 {
        let slot = self.temporary();
        let placeholders = vec![tree::variable("_", call.span); call.arguments.len() + 1];
        let number = self.predicate(&Literal { arguments: placeholders, ..predicate.clone() });
        let namespace = self.pool.atom(predicate.namespace.as_ref().map_or(Name::Default.text(), ast::Name::as_str));
        let functor = conatus_engine::Word(self.pool.atom(predicate.name.as_str()));
        self.first_answer_or(Op::Backtrack, |assembler| {
            assembler.op(Op::Call, number);
            assembler.code.push(Operand::Literal.with(0));
            assembler.structure(functor, call.arguments.len() + 1);
            call.arguments.iter().for_each(|argument| assembler.operand(argument));
            assembler.code.extend([Operand::Slot.with(slot), namespace, conatus_engine::Word::NIL.0]);
        });
        slot
    }
}
