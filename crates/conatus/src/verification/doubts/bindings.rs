//! Variables of a state formula that have no value where one is meant. Each would make a query hold by a slip.

use std::collections::BTreeSet;

use conatus_compiler::{Build, Mention};
use conatus_syntax::ast::BinaryOp::{
    Add, And, Div, Divide, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, Mod, Multiply, NotEqual, Or, Power,
    Subtract, Unify,
};
use conatus_syntax::ast::{Literal, Name, Term, TermKind, UnaryOp};
use conatus_syntax::{Diagnostic, Node, is_anonymous};
use conatus_system::explore::{Topic, built_in};

/// The variables that something has given a value, whichever alternatives were taken.
type Bound<'a> = BTreeSet<&'a str>;

struct Analysis<'a> {
    whole: &'a Term,
    build: &'a Build,
    problems: Vec<Diagnostic>,
}

pub(super) fn problems(formula: &Term, build: &Build) -> Vec<Diagnostic> {
    let mut analysis = Analysis { whole: formula, build, problems: Vec::new() };
    analysis.formula(formula, &mut Bound::new());
    analysis.problems
}

/// The name of a variable that stands by itself, unless it is meant to match anything.
fn named_variable(term: &Term) -> Option<&str> {
    let TermKind::Literal(literal) = &term.kind else { return None };
    let is_plain = literal.namespace.is_none() && literal.annotations.is_none() && !literal.negated;
    Some(literal.name.as_str()).filter(|name| is_plain && literal.is_open() && *name != "_")
}

impl<'a> Analysis<'a> {
    fn formula(&mut self, formula: &'a Term, bound: &mut Bound<'a>) {
        match &formula.kind {
            TermKind::Unary(UnaryOp::Not, operand) => self.formula(operand, &mut bound.clone()),
            TermKind::Binary(And, left, right) => [left, right].into_iter().for_each(|side| self.formula(side, bound)),
            TermKind::Binary(Or, left, right) => {
                let mut other = bound.clone();
                self.formula(left, bound);
                self.formula(right, &mut other);
                bound.retain(|name| other.contains(name));
            }
            TermKind::Binary(Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual, left, right) => {
                [left, right].into_iter().for_each(|side| self.operand(Node::Term(side), bound));
            }
            // Two variables without a value give each other none.
            TermKind::Binary(Unify, left, right)
                if [left, right].iter().all(|side| named_variable(side).is_some_and(|name| !bound.contains(name))) => {}
            TermKind::Binary(Unify, left, right) => {
                // Arithmetic may wait for a later value, but not for a variable that stands nowhere else.
                let repeated = Bound::from_iter(
                    Node::Term(formula).variables().into_iter().filter(|name| self.occurrences(name) > 1),
                );
                let is_arithmetic = |side: &&Term| {
                    matches!(side.kind, TermKind::Binary(Add | Subtract | Multiply | Divide | Div | Mod | Power, ..))
                };
                [&**left, right]
                    .into_iter()
                    .filter(is_arithmetic)
                    .for_each(|side| self.operand(Node::Term(side), &repeated));
                self.goal(formula, bound);
            }
            _ => self.goal(formula, bound),
        }
    }

    fn goal(&mut self, goal: &'a Term, bound: &mut Bound<'a>) {
        if let Some(name) = named_variable(goal).filter(|name| is_anonymous(name) || self.occurrences(name) == 1) {
            let problem = Diagnostic::error(goal.span, format!("`{name}` is a variable, so it matches any fact"));
            return self.problems.push(problem.with_hint("a name starts with a small letter; for any fact, write `_`"));
        }
        let mut binder = goal;
        if let TermKind::Literal(literal) = &goal.kind {
            match (built_in(literal), &literal.arguments[..]) {
                (Some(Topic::Beliefs), [who, what]) => {
                    bound.extend(Node::Term(who).variables());
                    return self.formula(what, bound);
                }
                (Some(Topic::Deed), [_, what]) => {
                    let is_free = |name: &&str| !bound.contains(name) && self.build.vocabulary.actions.has_namespaces();
                    self.problems.extend(named_variable(what).filter(|name| !is_anonymous(name)).filter(is_free).map(
                        |name| {
                            Diagnostic::error(
                                what.span,
                                format!("`{name}` would miss each action that has a namespace"),
                            )
                            .with_hint(format!("write `Space::{name}` for all actions, or `default::{name}`"))
                        },
                    ));
                }
                (_, arguments) => {
                    self.problems.extend(super::calls::unusable_call(literal));
                    // Of a call that gathers answers, only the result gets a value.
                    if let (true, [first, .., last]) = (self.inner_formula(literal, bound), arguments) {
                        binder = if literal.short_name() == ".eval" { first } else { last };
                    }
                }
            }
        }
        bound.extend(Node::Term(binder).variables());
    }

    /// Goes through the formula of a `.count` or its kin, and says whether the literal is one of those.
    fn inner_formula(&mut self, call: &'a Literal, bound: &Bound<'a>) -> bool {
        let inner = Mention::formula_position(call).map(|position| &call.arguments[position]);
        inner.map(|inner| self.formula(inner, &mut bound.clone())).is_some()
    }

    fn operand(&mut self, node: Node<'a>, bound: &Bound<'a>) {
        match node {
            Node::Literal(call) if self.inner_formula(call, bound) => {}
            Node::Literal(Literal { name: Name::Variable(name), span, .. }) if !bound.contains(name.as_str()) => {
                let hint = match is_anonymous(name) {
                    true => "to match a pattern, write `=`",
                    false => {
                        "put the comparison after what binds it; for an implication, write `not (p(X) & not X > 5)`"
                    }
                };
                self.problems.push(
                    Diagnostic::error(*span, format!("`{name}` is compared, but may have no value here"))
                        .with_hint(hint),
                );
            }
            Node::Step(_) | Node::Plan(_) => {}
            _ => node.for_each_child(&mut |child| self.operand(child, bound)),
        }
    }

    fn occurrences(&self, name: &str) -> usize {
        Node::Term(self.whole).occurrences().into_iter().filter(|&other| other == name).count()
    }
}
