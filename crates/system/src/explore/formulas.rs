//! State formulas. Each becomes a rule of the world, and what it asks about agents becomes a call of the host.
//! The formula of a `believes` becomes a rule of the agent that is asked.

use std::collections::BTreeSet;

use conatus_compiler::{Birth, Mention, Vocabulary, resolve_namespaces};
use conatus_engine::image::Action;
use conatus_engine::{Result, Word};
use conatus_syntax::ast::{self, BinaryOp, Rule, Term, TermKind, UnaryOp};
use conatus_syntax::{Diagnostic, Node, is_anonymous};

use super::asker::{AMONG, DIRECT, IS_AMONG, PERCEIVED, PREFIX};
use super::{Obstacle, Space};
use crate::Agent;

/// What stands before the name of each rule that is made of a formula.
pub(super) const RULE_PREFIX: &str = "conatus_";

/// What a built-in literal of a state formula is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The action of the last step.
    Deed,
    /// Whether the last step reached a limit.
    Overflow,
    /// Whether there is a next step.
    Deadlock,
    /// An agent's beliefs.
    Beliefs,
    /// An agent's goals.
    Goals,
}

/// What a formula can ask beside the world's facts and percepts, by name and arity.
pub(super) fn topic(name: &str, arity: usize) -> Option<Topic> {
    match (name, arity) {
        ("did", 2) => Some(Topic::Deed),
        ("overflow", 0) => Some(Topic::Overflow),
        ("deadlock", 0) => Some(Topic::Deadlock),
        ("believes", 2) => Some(Topic::Beliefs),
        ("desires" | "intends", 2) => Some(Topic::Goals),
        _ => None,
    }
}

/// What a literal of a state formula is about, if it is built in.
pub fn built_in(literal: &ast::Literal) -> Option<Topic> {
    let is_plain = literal.namespace.is_none() && !literal.negated && literal.annotations.is_none();
    topic(literal.name.as_str(), literal.arguments.len()).filter(|_| is_plain)
}

/// Visits each literal of a formula that is looked up, within `.count` and its kin too.
pub fn for_each_lookup(formula: &mut Term, visit: &mut dyn FnMut(&mut Term)) {
    match &mut formula.kind {
        TermKind::Unary(UnaryOp::Not, operand) => for_each_lookup(operand, visit),
        TermKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
            [left, right].into_iter().for_each(|side| for_each_lookup(side, visit));
        }
        TermKind::Literal(literal) if is_truth_value(literal) => {}
        TermKind::Literal(literal) if built_in(literal) == Some(Topic::Beliefs) => visit(formula),
        TermKind::Literal(literal) if !literal.is_call() || is_belief_call(literal) => {
            for_each_lookup_in_value(formula, visit);
            visit(formula);
        }
        _ => for_each_lookup_in_value(formula, visit),
    }
}

fn is_truth_value(literal: &ast::Literal) -> bool {
    ["true", "false"].contains(&literal.name.as_str()) && literal.arguments.is_empty() && !literal.negated
}

/// Whether it is `.belief(Literal)`, which looks up its argument.
pub fn is_belief_call(literal: &ast::Literal) -> bool {
    literal.short_name() == Action::Belief.declaration().name && literal.arguments.len() == 1
}

fn for_each_lookup_in_value(value: &mut Term, visit: &mut dyn FnMut(&mut Term)) {
    match &mut value.kind {
        TermKind::Unary(_, operand) => for_each_lookup_in_value(operand, visit),
        TermKind::Binary(_, left, right) => {
            [left, right].into_iter().for_each(|side| for_each_lookup_in_value(side, visit))
        }
        TermKind::List(list) => list.items.iter_mut().for_each(|item| for_each_lookup_in_value(item, visit)),
        TermKind::Literal(literal) => {
            let formula = Mention::formula_position(literal);
            for (position, argument) in literal.arguments.iter_mut().enumerate() {
                match formula == Some(position) {
                    true => for_each_lookup(argument, visit),
                    false => for_each_lookup_in_value(argument, visit),
                }
            }
            let annotations = literal.annotations.iter_mut().flat_map(|list| &mut list.items);
            annotations.for_each(|annotation| for_each_lookup_in_value(annotation, visit));
        }
        _ => {}
    }
}

/// A state formula while its literals are rewritten.
struct Rewriter<'a> {
    vocabulary: &'a Vocabulary,
    /// For each literal that the host answers, its topic if it has one.
    topics: Vec<Option<Topic>>,
    belief_rules: &'a mut Vec<Rule>,
    /// Whether a `believes` stands within `.count` or its kin.
    counts_beliefs: bool,
    /// Each use of a variable in the whole formula.
    occurrences: Vec<&'a str>,
}

/// The formula that has one answer if this one has any.
fn once(formula: Term) -> Term {
    let not = |operand: Term| Term { span: operand.span, kind: TermKind::Unary(UnaryOp::Not, operand.into()) };
    not(not(formula))
}

fn rule_for(name: String, variables: BTreeSet<&str>, body: Term) -> Rule {
    let literal = |name, arguments| ast::Literal {
        namespace: None,
        negated: false,
        name,
        arguments,
        annotations: None,
        span: body.span,
    };
    let variable = |name: &str| Term {
        kind: TermKind::Literal(literal(ast::Name::Variable(name.into()), Vec::new()).into()),
        span: body.span,
    };
    let head = literal(ast::Name::Atom(name.into()), variables.into_iter().map(variable).collect());
    Rule { head, span: body.span, body, is_defeasible: false }
}

/// Whether a literal is nothing but a variable.
fn is_bare_variable(literal: &ast::Literal) -> bool {
    literal.is_open() && literal.to_string() == literal.name.as_str()
}

impl Rewriter<'_> {
    /// The text that has the host answer a built-in about an agent.
    fn ask_about(&mut self, name: &str, topic: Topic, [who, what]: [&Term; 2]) -> String {
        let all = format!("ConatusAnswers{}", self.topics.len());
        let of_mind = |goal: String| {
            format!("{PREFIX}{name}({who}, {goal}, {all}Free, {all}) & .member([{who}, {all}Free], {all})")
        };
        match (topic, &what.kind) {
            // A variable would match no action that has a namespace.
            (Topic::Deed, TermKind::Literal(any)) if is_anonymous(any.name.as_str()) && is_bare_variable(any) => {
                format!("{PREFIX}{name}({who}, [], _)")
            }
            // The host refuses a variable that misses an action by its namespace, unless one is written.
            (Topic::Deed, TermKind::Literal(action)) if action.namespace.is_some() => {
                format!("{PREFIX}{name}({who}, [], {all}) & {PREFIX}{AMONG}({what}, {all})")
            }
            (Topic::Deed, _) => format!("{PREFIX}{name}({who}, ({what}), {all}) & {PREFIX}{AMONG}(({what}), {all})"),
            (Topic::Goals, _) => of_mind(format!("({what})")),
            _ => {
                let name = format!("{RULE_PREFIX}belief_{}", self.belief_rules.len());
                let (mut variables, own) = (Node::Term(what).variables(), Node::Term(what).occurrences());
                let count = |all: &[&str], name| all.iter().filter(|&&other| other == name).count();
                variables.retain(|&name| count(&self.occurrences, name) > count(&own, name));
                // A context stops at its first answer, and so can this unless the others are told apart or counted.
                let body = if variables.is_empty() && !self.counts_beliefs { once(what.clone()) } else { what.clone() };
                let rule = rule_for(name, variables, body);
                let text = of_mind(rule.head.to_string());
                self.belief_rules.push(rule);
                text
            }
        }
    }

    /// The text that seeks a literal among the facts and among the percepts. `.belief` takes each of them once.
    fn ask_for_percept(&self, wanted: &ast::Literal, is_belief: bool) -> String {
        let all = format!("ConatusAnswers{}", self.topics.len());
        // Each `_` must be the same variable wherever the literal stands.
        let (held, naming) = match is_bare_variable(wanted) && !is_anonymous(wanted.name.as_str()) {
            true => (wanted.to_string(), "true".to_owned()),
            false => (format!("{all}Space::{all}Literal"), format!("{all}Space::{all}Literal = {wanted}")),
        };
        let (fact, percept) = match is_belief {
            true => (format!(".belief({held})"), format!(".member({held}, {all})")),
            false => (held.clone(), format!("{PREFIX}{AMONG}({held}, {all})")),
        };
        // A look-up is announced, so each namespace needs its own.
        let has_open_space = matches!(wanted.namespace, Some(ast::Name::Variable(_)));
        let space = if has_open_space { format!(".namespace({all}Space)") } else { "true".to_owned() };
        let only_fact = format!("{space} & {PREFIX}{DIRECT}({held}) & {fact} & not {PREFIX}{IS_AMONG}({held}, {all})");
        format!("{naming} & {PREFIX}{PERCEIVED}({held}, {all}) & ({only_fact} | {percept})")
    }

    /// Has the host answer a literal if it is built in, or may be a percept.
    fn rewrite(&mut self, term: &mut Term) -> std::result::Result<(), Diagnostic> {
        let Vocabulary { facts, percepts, .. } = self.vocabulary;
        let TermKind::Literal(literal) = &term.kind else { return Ok(()) };
        let wanted = match &literal.arguments[..] {
            [Term { kind: TermKind::Literal(belief), .. }] if is_belief_call(literal) => belief,
            _ => literal,
        };
        let is_variable = matches!(wanted.name, ast::Name::Variable(_));
        let may_be_percept = (percepts.has(wanted) || percepts.is_open) && (wanted.is_open() || !facts.has(wanted));
        let text = match (built_in(literal), &literal.arguments[..]) {
            (Some(topic), [who, what]) => self.ask_about(literal.name.as_str(), topic, [who, what]),
            (Some(_), _) => format!("{PREFIX}{}", literal.name.as_str()),
            _ if is_variable || may_be_percept => self.ask_for_percept(wanted, is_belief_call(literal)),
            _ => return Ok(()),
        };
        self.topics.push(built_in(literal));
        conatus_syntax::parse_term(&text).map(|parsed| *term = parsed)
    }
}

impl Space {
    /// Gives the world's engine a rule for a formula, and keeps the goal that asks it.
    pub(super) fn add_formula(&mut self, formula: &Term) -> std::result::Result<(), Obstacle> {
        let (mut formula, mut problem) = (formula.clone(), None);
        resolve_namespaces(&mut formula);
        let counts_beliefs = Node::Term(&formula).has_literal(|call| {
            Mention::formula_position(call).is_some()
                && Node::Literal(call).has_literal(|it| built_in(it) == Some(Topic::Beliefs))
        });
        let (vocabulary, belief_rules) = (&self.build.vocabulary, &mut self.belief_rules);
        let written = formula.clone();
        let occurrences = Node::Term(&written).occurrences();
        let mut rewriter = Rewriter { vocabulary, topics: Vec::new(), belief_rules, counts_beliefs, occurrences };
        for_each_lookup(&mut formula, &mut |term| problem = problem.take().or(rewriter.rewrite(term).err()));
        problem.map_or(Ok(()), |problem| Err(Obstacle::Formula(problem.message)))?;
        let used = rewriter.topics;
        self.tells_deeds |= used.contains(&Some(Topic::Deed));
        self.tells_overflows |= used.contains(&Some(Topic::Overflow));
        self.tells_minds |= used.iter().any(|topic| matches!(topic, Some(Topic::Beliefs | Topic::Goals)));
        let (name, mut engine) = (format!("{RULE_PREFIX}formula_{}", self.formulas.len()), self.engine.clone());
        let rule = rule_for(name.clone(), BTreeSet::new(), once(formula));
        engine.terms().lift_memory_limit();
        let added = engine.terms().atom(&name).and_then(|head| self.add_rule(&mut engine, &self.birth, head, &rule));
        added.and_then(|()| engine.compact()).map_err(|fault| Obstacle::of_formula_in(&mut engine, fault))?;
        self.engine = engine;
        self.formulas.push(name);
        Ok(())
    }

    /// Compiles a rule as that program's source would be, so that a formula means in a query what it does there.
    pub(super) fn add_rule(&self, engine: &mut Agent, birth: &Birth, head: Word, rule: &Rule) -> Result<()> {
        let routine = self.build.compile_rule(birth, engine.terms(), rule)?;
        engine.add_compiled_rule(head, routine)
    }
}
