//! State formulas. Each becomes a rule of the world, and what it asks about agents becomes a call of the host.

use conatus_compiler::{Mention, Vocabulary};
use conatus_engine::image::{Action, Name};
use conatus_engine::{Fault, Result, Word};
use conatus_syntax::ast::{self, BinaryOp, Term, TermKind, UnaryOp};

use super::Space;
use super::judging::{Asker, PERCEIVED, PREFIX};

/// The things that a formula can ask beside the world's facts, and their arities.
const BUILT_IN: [(&str, usize); 6] =
    [("deadlock", 0), ("overflow", 0), ("believes", 2), ("desires", 2), ("intends", 2), ("did", 2)];

/// The name of a literal that is one of the things that a state formula can ask beside the world's facts.
pub fn built_in(literal: &ast::Literal) -> Option<&'static str> {
    let is_plain = literal.namespace.is_none() && !literal.negated && literal.annotations.is_none();
    let own = (literal.name.as_str(), literal.arguments.len());
    BUILT_IN.iter().find(|&&known| is_plain && known == own).map(|&(name, _)| name)
}

/// Visits each literal of a formula that is looked up, within `.count` and its kin too.
pub fn for_each_lookup(formula: &mut Term, visit: &mut dyn FnMut(&mut Term)) {
    match &mut formula.kind {
        TermKind::Unary(UnaryOp::Not, operand) => for_each_lookup(operand, visit),
        TermKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
            [left, right].into_iter().for_each(|side| for_each_lookup(side, visit));
        }
        TermKind::Literal(literal) if ["true", "false"].contains(&literal.name.as_str()) => {}
        TermKind::Literal(literal) if !is_call(literal) || is_belief_call(literal) => visit(formula),
        _ => for_each_lookup_in_value(formula, visit),
    }
}

/// Whether it is `.belief(Literal)`, which looks up its argument.
pub fn is_belief_call(literal: &ast::Literal) -> bool {
    literal.name.as_str() == Action::Belief.declaration().name && literal.arguments.len() == 1
}

fn is_call(literal: &ast::Literal) -> bool {
    literal.name.as_str().contains('.') && !literal.name.as_str().starts_with('\'')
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

/// Has the host answer a literal if it is built in or a percept, and notes its name.
fn rewrite(term: &mut Term, vocabulary: &Vocabulary, used: &mut Vec<&'static str>) {
    let TermKind::Literal(literal) = &term.kind else { return };
    let wanted = match &literal.arguments[..] {
        [Term { kind: TermKind::Literal(belief), .. }] if is_belief_call(literal) => belief,
        _ => literal,
    };
    let is_variable = matches!(wanted.name, ast::Name::Variable(_));
    let is_percept = is_variable
        || (!vocabulary.facts.has(wanted) && (vocabulary.percepts.has(wanted) || vocabulary.percepts.is_open));
    let Some(name) = built_in(literal).or(is_percept.then_some(PERCEIVED)) else { return };
    used.push(name);
    let all = format!("ConatusAnswers{}", used.len());
    let text = match &literal.arguments[..] {
        _ if name == PERCEIVED && (is_variable || vocabulary.facts.is_open) => {
            format!("({literal} | {PREFIX}{name}({all}) & .member({wanted}, {all}))")
        }
        _ if name == PERCEIVED => format!("{PREFIX}{name}({all}) & .member({wanted}, {all})"),
        [who, what] => format!("{PREFIX}{name}({who}, ({what}), {all}) & .member([{who}, ({what})], {all})"),
        _ => format!("{PREFIX}{name}"),
    };
    conatus_syntax::parse_term(&text).into_iter().for_each(|parsed| *term = parsed);
}

impl Space {
    /// Gives the world's engine a rule for a formula, and keeps the goal that asks it.
    pub(super) fn add_formula(&mut self, formula: &Term, merges: bool) -> Result<()> {
        let (mut formula, mut used) = (formula.clone(), Vec::new());
        for_each_lookup(&mut formula, &mut |term| rewrite(term, &self.build.vocabulary, &mut used));
        self.tells_deeds |= used.contains(&"did");
        self.tells_overflows |= used.contains(&"overflow");
        self.tells_minds |= used.iter().any(|name| ["believes", "desires", "intends"].contains(name));
        // A formula may come to its goals only within a turn, where `did` and `deadlock` are false.
        if used.iter().any(|name| ["desires", "intends"].contains(name))
            && used.iter().any(|name| ["did", "overflow", "deadlock"].contains(name))
            && !merges
        {
            self.assumptions.observe_goals();
        }
        let (head, mut engine) = (format!("conatus_formula_{}", self.formulas.len()), self.engine.clone());
        let terms = engine.terms();
        let text = terms.string(&format!("{{ {head} :- not (not ({formula})) }}"))?;
        let rule = terms.variable(Name::Anonymous.word())?;
        let parse = terms.structure(Action::Term2string.word(), &[rule, text])?;
        let add = terms.structure(Action::Assertz.word(), &[rule])?;
        let both = terms.structure(Name::And.word(), &[parse, add])?;
        if engine.query(&mut Asker::new(self, &self.birth), Word::NIL, both)? == Word::NIL {
            return Err(Fault::WrongArguments);
        }
        engine.compact()?;
        self.engine = engine;
        self.formulas.push(head);
        Ok(())
    }
}
