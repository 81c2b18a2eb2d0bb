//! State formulas. Each becomes a rule of the world, and what it asks about agents becomes a call of the host.

use std::collections::BTreeSet;
use std::fmt::Display;

use conatus_compiler::{Deferred, Mention, Vocabulary};
use conatus_engine::image::Action;
use conatus_engine::{Fault, Result, Word};
use conatus_syntax::ast::{self, BinaryOp, Term, TermKind, UnaryOp};
use conatus_syntax::{Diagnostic, Node};

use super::judging::{Asker, IS_PERCEPT, PERCEIVED, PREFIX};
use super::{Obstacle, Space};
use crate::Agent;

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
        TermKind::Literal(literal) if ["true", "false"].contains(&literal.name.as_str()) => {}
        TermKind::Literal(literal) if !literal.is_call() || is_belief_call(literal) => visit(formula),
        _ => for_each_lookup_in_value(formula, visit),
    }
}

/// Whether it is `.belief(Literal)`, which looks up its argument.
pub fn is_belief_call(literal: &ast::Literal) -> bool {
    literal.name.as_str() == Action::Belief.declaration().name && literal.arguments.len() == 1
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
        }
        _ => {}
    }
}

/// The text that asks for a literal with each way in which its annotations match. Unification takes only the first.
fn with_each_match(literal: &ast::Literal, serial: usize, ask: impl Fn(&dyn Display, &str) -> String) -> String {
    let (all, rest) = (format!("ConatusAnswers{serial}"), format!("ConatusAnnotations{serial}"));
    let Some(wanted) =
        literal.annotations.as_ref().filter(|it| it.items.iter().any(|it| Node::Term(it).has_variable()))
    else {
        return ask(literal, &all);
    };
    let open = format!("{}[|{rest}]", ast::Literal { annotations: None, ..literal.clone() });
    let members = wanted.items.iter().map(|annotation| format!(".member({annotation}, {rest})"));
    let tail = wanted.tail.as_ref().map(|_| ask(literal, &format!("{all}Tail")));
    Vec::from_iter([ask(&open, &all)].into_iter().chain(members).chain(tail)).join(" & ")
}

/// The text that has the host answer a built-in about an agent.
fn ask_about(name: &str, topic: Topic, [who, what]: [&Term; 2], serial: usize) -> String {
    let ask =
        |row: &dyn Display, all: &str| format!("{PREFIX}{name}({who}, {row}, {all}) & .member([{who}, {row}], {all})");
    let all = format!("ConatusAnswers{serial}");
    match (topic, &what.kind) {
        // A variable would match no action that has a namespace.
        (Topic::Deed, _) if what.to_string() == "_" => {
            format!("{PREFIX}{name}({who}, _, {all}) & .member([{who} | _], {all})")
        }
        (Topic::Deed, TermKind::Literal(action)) => with_each_match(action, serial, ask),
        (Topic::Deed, _) => ask(&format!("({what})"), &all),
        (Topic::Goals, TermKind::Literal(goal)) => {
            with_each_match(goal, serial, |goal, all| ask(&format!("[{goal}]"), all))
        }
        (Topic::Goals, _) => ask(&format!("[({what})]"), &all),
        _ => {
            // What a function counts must be the agent's beliefs, and not the world's facts.
            let formula = Deferred::new(what, what.span.start as usize).formula;
            // Annotations are a set, so an instance of them does not tell which variable had which value.
            let variables = String::from_iter(variables_of_annotations(what).iter().map(|name| format!("{name}, ")));
            ask(&format!("[{variables}({formula})]"), &all)
        }
    }
}

fn variables_of_annotations(formula: &Term) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    Node::Term(formula).walk(&mut |node| {
        if let Node::Literal(ast::Literal { annotations: Some(annotations), .. }) = node {
            names.extend(annotations.items.iter().flat_map(|annotation| Node::Term(annotation).variables()));
        }
    });
    names
}

/// Has the host answer a literal if it is built in or a percept, and notes its topic if it has one.
fn rewrite(
    term: &mut Term,
    vocabulary: &Vocabulary,
    topics: &mut Vec<Option<Topic>>,
) -> std::result::Result<(), Diagnostic> {
    let TermKind::Literal(literal) = &term.kind else { return Ok(()) };
    let wanted = match &literal.arguments[..] {
        [Term { kind: TermKind::Literal(belief), .. }] if is_belief_call(literal) => belief,
        _ => literal,
    };
    let is_variable = matches!(wanted.name, ast::Name::Variable(_));
    let may_be_percept = vocabulary.percepts.has(wanted) || vocabulary.percepts.is_open;
    let (name, serial) = (literal.name.as_str(), topics.len());
    let perceived = with_each_match(wanted, serial, |percept, all| {
        format!("{PREFIX}{PERCEIVED}({all}) & .member({percept}, {all})")
    });
    let text = match (built_in(literal), &literal.arguments[..]) {
        (Some(topic), [who, what]) => ask_about(name, topic, [who, what], serial),
        (Some(_), _) => format!("{PREFIX}{name}"),
        _ if is_variable => format!("(not {PREFIX}{IS_PERCEPT}({wanted}) & {literal} | {perceived})"),
        _ if !may_be_percept || (vocabulary.facts.has(wanted) && !wanted.is_open()) => return Ok(()),
        _ if vocabulary.facts.is_open || wanted.is_open() => format!("({literal} | {perceived})"),
        _ => perceived,
    };
    topics.push(built_in(literal));
    conatus_syntax::parse_term(&text).map(|parsed| *term = parsed)
}

impl Space {
    /// Gives the world's engine a rule for a formula, and keeps the goal that asks it.
    pub(super) fn add_formula(&mut self, formula: &Term) -> std::result::Result<(), Obstacle> {
        let (mut formula, mut used, mut problem) = (formula.clone(), Vec::new(), None);
        for_each_lookup(&mut formula, &mut |term| {
            problem = problem.take().or(rewrite(term, &self.build.vocabulary, &mut used).err())
        });
        problem.map_or(Ok(()), |problem| Err(Obstacle::Formula(problem.message)))?;
        self.tells_deeds |= used.contains(&Some(Topic::Deed));
        self.tells_overflows |= used.contains(&Some(Topic::Overflow));
        self.tells_minds |= used.iter().any(|topic| matches!(topic, Some(Topic::Beliefs | Topic::Goals)));
        let (head, mut engine) = (format!("conatus_formula_{}", self.formulas.len()), self.engine.clone());
        let rule = conatus_syntax::parse_term(&format!("{{ {head} :- not (not ({formula})) }}"));
        self.add_rule(&mut engine, &rule.map_err(|problem| Obstacle::Formula(problem.message))?).map_err(|fault| {
            match engine.fault_message(fault) {
                Ok(text) if fault == Fault::Complaint => Obstacle::Formula(engine.terms().text_of(text).to_owned()),
                _ => Obstacle::of_formula(fault),
            }
        })?;
        self.engine = engine;
        self.formulas.push(head);
        Ok(())
    }

    fn add_rule(&self, engine: &mut Agent, rule: &Term) -> Result<()> {
        let routine = self.build.quote(&self.birth, engine.terms(), rule)?;
        let rule = engine.quotation_of(routine)?;
        let add = engine.terms().structure(Action::Assertz.word(), &[rule])?;
        if engine.query(&mut Asker::new(self, &self.birth), Word::NIL, add)? == Word::NIL {
            return Err(Fault::WrongArguments);
        }
        engine.compact().map(drop)
    }
}
