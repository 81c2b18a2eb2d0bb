//! Putting a question to a copy of an agent, and saying what each answer rests on.

use std::sync::Arc;

use conatus_compiler::{Birth, Build};
use conatus_engine::image::{Action, Name};
use conatus_engine::{Compile, Fault, Growing, Host, Package, Report, Result, Style, Word};
use conatus_system::{Agent, Terms, show};
use serde_json::{Value, json};

use crate::beliefs::Belief;

const MOST_ANSWERS: usize = 50;

/// Offers the clock and the compiler, and keeps the first warning.
pub(crate) struct Asker<'a> {
    pub(crate) build: &'a Build,
    pub(crate) now: u64,
    pub(crate) warning: Option<String>,
}

impl Host<Growing> for Asker<'_> {
    fn now(&mut self) -> u64 {
        self.now
    }

    fn compile(&mut self, terms: &mut Terms, what: Compile, source: Word) -> Result<Word> {
        // Reading a file would move the recording on.
        if what == Compile::Include {
            return Err(Fault::Unsupported);
        }
        self.build.compile(&Birth { program: 0, file: None }, terms, what, source)
    }

    fn report(&mut self, terms: &mut Terms, report: Report) {
        if let Report::Warning { message, .. } = report {
            self.warning.get_or_insert_with(|| show(terms, message, Style::Text));
        }
    }
}

impl Asker<'_> {
    /// The instances of a formula.
    pub(crate) fn answers(&mut self, agent: &mut Agent, formula: &Package) -> Result<Vec<Package>> {
        let formula = agent.terms().import(formula.parcel())?;
        self.collect(agent, formula, formula)
    }

    /// Packages outlast the collections of further queries.
    fn collect(&mut self, agent: &mut Agent, template: Word, formula: Word) -> Result<Vec<Package>> {
        let (found, mut answers) = (agent.query(self, template, formula)?, Vec::new());
        agent
            .terms()
            .for_each_item(found, |terms, it| terms.export(it, |_, parcel| answers.push(Package::new(parcel))))?;
        Ok(answers)
    }

    /// The body of the first rule that gives a literal, with its variables bound.
    fn rule_behind(&mut self, agent: &mut Agent, literal: Word) -> Result<Option<Word>> {
        let terms = agent.terms();
        let [rules, body] = [terms.variable(Name::Anonymous.word())?, terms.variable(Name::Anonymous.word())?];
        let rule = terms.structure(Name::Rule.word(), &[literal, body])?;
        let listed = terms.structure(Action::RelevantRules.word(), &[literal, rules])?;
        let chosen = terms.structure(Action::Member.word(), &[rule, rules])?;
        let formula = terms.structure(Name::And.word(), &[chosen, body])?;
        let formula = terms.structure(Name::And.word(), &[listed, formula])?;
        let bodies = self.collect(agent, body, formula)?;
        bodies.first().map(|body| agent.terms().import(body.parcel())).transpose()
    }

    /// Each answer to a question, with the parts of the formula or of the rule that make it true, and the
    /// dialectical trees if it is defeasible.
    pub(crate) fn ask(&mut self, agent: &mut Agent, question: &Package) -> Result<Value> {
        let (answers, mut shown) = (self.answers(agent, question)?, Vec::new());
        for answer in answers.iter().take(MOST_ANSWERS) {
            let answer = agent.terms().import(answer.parcel())?;
            let (text, mut because) = (show(agent.terms(), answer, Style::Bare), grounds(agent, answer)?);
            if matches!(&because[..], [only] if only["kind"] == "derived") {
                because = self.rule_behind(agent, answer)?.map_or(Ok(Vec::new()), |body| grounds(agent, body))?;
            }
            shown.push(json!({ "text": text, "because": because }));
        }
        let question = agent.terms().import(question.parcel())?;
        let verdict = conatus_defeasible::explain_belief(agent, self, question)?;
        Ok(json!({ "verdict": verdict, "shown": shown, "count": answers.len(), "warning": self.warning }))
    }
}

/// A term that a user has written.
pub(crate) fn parse(text: &str, build: &Build) -> std::result::Result<Package, String> {
    conatus_syntax::parse_term(text).map_err(|problem| problem.to_string())?;
    let mut asker = Asker { build, now: 0, warning: None };
    let parsed = Agent::new(Arc::clone(&build.image), 0, "").and_then(|mut agent| {
        let terms = agent.terms();
        let (term, text) = (terms.variable(Name::Anonymous.word())?, terms.string(text)?);
        let call = terms.structure(Action::Term2string.word(), &[term, text])?;
        asker.collect(&mut agent, term, call)
    });
    parsed.map_err(Fault::message)?.pop().ok_or_else(|| asker.warning.unwrap_or_else(|| format!("cannot ask {text}")))
}

/// The parts of a conjunction. Each is a `fact` that the agent has now, a `test`, or else was `derived` or is gone.
pub(crate) fn grounds(agent: &mut Agent, formula: Word) -> Result<Vec<Value>> {
    let (mut pending, mut grounds) = (vec![formula], Vec::new());
    while let Some(part) = pending.pop() {
        let terms = agent.terms();
        let part = terms.resolve(part)?;
        let core = terms.core(part);
        if terms.is_named(core, Name::And, 2) {
            pending.extend(terms.arguments(core).iter().rev());
        } else if part != Name::True.word() {
            let is_test = !terms.is_literal(part) || !is_plain_name(terms.text_of(terms.functor(core)));
            let text = show(terms, part, Style::Bare);
            let fact = if is_test { None } else { agent.fact_like(part)? };
            let annotations = fact.map(|fact| Belief::of(agent.terms(), fact)).transpose()?.map(|it| it.annotations);
            let kind = if fact.is_some() {
                "fact"
            } else if is_test {
                "test"
            } else {
                "derived"
            };
            grounds.push(json!({ "text": text, "kind": kind, "annotations": annotations }));
        }
    }
    Ok(grounds)
}

/// Whether a functor is that of a belief, and not of an operator or an internal action.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase()) && name != Name::Not.text() && !name.contains('.')
}
