//! State formulas. Each becomes a rule of the world, and what it asks about agents becomes a call of the host.

use conatus_compiler::{Deferred, Mention, Vocabulary};
use conatus_engine::image::{Action, Name};
use conatus_engine::{Compile, Fault, Result, Word};
use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{self, BinaryOp, Term, TermKind, UnaryOp};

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
    let (name, all) = (literal.name.as_str(), format!("ConatusAnswers{}", topics.len()));
    let perceived = format!("{PREFIX}{PERCEIVED}({all}) & .member({wanted}, {all})");
    let text = match (built_in(literal), &literal.arguments[..]) {
        // A variable would match no action that has a namespace.
        (Some(Topic::Deed), [who, what]) if what.to_string() == "_" => {
            format!("{PREFIX}{name}({who}, _, {all}) & .member([{who} | _], {all})")
        }
        (Some(topic), [who, what]) => {
            // What a function counts must be the agent's beliefs, and not the world's facts.
            let what =
                if topic == Topic::Beliefs { &Deferred::new(what, what.span.start as usize).formula } else { what };
            format!("{PREFIX}{name}({who}, ({what}), {all}) & .member([{who}, ({what})], {all})")
        }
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
        self.add_rule(&mut engine, &format!("{{ {head} :- not (not ({formula})) }}")).map_err(|fault| match engine
            .fault_message(fault)
        {
            Ok(text) if fault == Fault::Complaint => Obstacle::Formula(engine.terms().text_of(text).to_owned()),
            _ => Obstacle::of_formula(fault),
        })?;
        self.engine = engine;
        self.formulas.push(head);
        Ok(())
    }

    fn add_rule(&self, engine: &mut Agent, text: &str) -> Result<()> {
        let terms = engine.terms();
        let text = terms.string(text)?;
        // `.term2string` would make an atom of a text that has an error.
        self.build.compile(&self.birth, terms, Compile::TermText, text)?;
        let rule = terms.variable(Name::Anonymous.word())?;
        let parse = terms.structure(Action::Term2string.word(), &[rule, text])?;
        let add = terms.structure(Action::Assertz.word(), &[rule])?;
        let both = terms.structure(Name::And.word(), &[parse, add])?;
        if engine.query(&mut Asker::new(self, &self.birth), Word::NIL, both)? == Word::NIL {
            return Err(Fault::WrongArguments);
        }
        engine.compact().map(drop)
    }
}
