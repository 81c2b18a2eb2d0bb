//! State formulas. Each becomes a rule of the world, and what it asks about agents becomes a call of the host.

use conatus_compiler::Birth;
use conatus_engine::image::{Action, Name};
use conatus_engine::{Compile, Fault, Growing, Host, Package, Place, Report, Result, Word};
use conatus_syntax::ast::{self, Term, TermKind};

use super::assumptions::{Finding, Lookahead};
use super::drafts::Draft;
use super::memo::Question;
use super::study::{Read, Study};
use super::{Obstacle, Space};
use crate::incident::IncidentBuilder;
use crate::observer::Observer;
use crate::probe::Unexplorable;
use crate::world::Key;
use crate::{Agent, Terms};

/// What stands before the name of each thing that the host answers.
const PREFIX: &str = "conatus.";
/// The things that a formula can ask beside the world's facts, and their arities.
const BUILT_IN: [(&str, usize); 6] =
    [("deadlock", 0), ("overflow", 0), ("believes", 2), ("desires", 2), ("intends", 2), ("did", 2)];

/// The name of a literal that is one of the things that a state formula can ask beside the world's facts.
pub fn built_in(literal: &ast::Literal) -> Option<&'static str> {
    let is_plain = literal.namespace.is_none() && !literal.negated && literal.annotations.is_none();
    let own = (literal.name.as_str(), literal.arguments.len());
    BUILT_IN.iter().find(|&&known| is_plain && known == own).map(|&(name, _)| name)
}

/// Has the host answer each built-in literal, and notes its name.
fn rewrite(term: &mut Term, used: &mut Vec<&'static str>) {
    match &mut term.kind {
        TermKind::Unary(_, operand) => rewrite(operand, used),
        TermKind::Binary(_, left, right) => [left, right].into_iter().for_each(|side| rewrite(side, used)),
        TermKind::Literal(literal) => match (built_in(literal), &literal.arguments[..]) {
            (Some(name), arguments) => {
                used.push(name);
                let all = format!("ConatusAnswers{}", used.len());
                let text = match arguments {
                    [who, what] => {
                        format!("{PREFIX}{name}({who}, ({what}), {all}) & .member([{who}, ({what})], {all})")
                    }
                    _ => format!("{PREFIX}{name}"),
                };
                conatus_syntax::parse_term(&text).into_iter().for_each(|parsed| *term = parsed);
            }
            (None, _) if literal.name.as_str().starts_with('.') => {
                literal.arguments.iter_mut().for_each(|argument| rewrite(argument, used));
            }
            (None, _) => {}
        },
        _ => {}
    }
}

/// The outside of a formula while it is compiled, or of an agent that a formula asks.
struct Asker<'a> {
    space: &'a Space,
    birth: &'a Birth,
    reads: Vec<u32>,
}

impl Host<Growing> for Asker<'_> {
    fn now(&mut self) -> u64 {
        0
    }

    fn read_clock(&mut self) -> Result<u64> {
        Err(Fault::Unsupported)
    }

    fn consulted(&mut self, terms: &mut Terms, core: Option<Word>) {
        self.reads.push(Key::predicate_of(terms, core));
    }

    fn compile(&mut self, terms: &mut Terms, what: Compile, source: Word) -> Result<Word> {
        self.space.build.compile(self.birth, terms, what, source)
    }
}

impl Space {
    /// Gives the world's engine a rule for a formula, and keeps the goal that asks it.
    pub(super) fn add_formula(&mut self, formula: &Term) -> Result<()> {
        let (mut formula, mut used) = (formula.clone(), Vec::new());
        rewrite(&mut formula, &mut used);
        self.tells_deeds |= used.contains(&"did");
        self.tells_overflows |= used.contains(&"overflow");
        let (head, mut engine) = (format!("conatus_formula_{}", self.formulas.len()), self.engine.clone());
        let terms = engine.terms();
        let text = terms.string(&format!("{{ {head} :- not (not ({formula})) }}"))?;
        let rule = terms.variable(Name::Anonymous.word())?;
        let parse = terms.structure(Action::Term2string.word(), &[rule, text])?;
        let add = terms.structure(Action::Assertz.word(), &[rule])?;
        let both = terms.structure(Name::And.word(), &[parse, add])?;
        let added = engine.query(&mut Asker { space: self, birth: &self.birth, reads: Vec::new() }, Word::NIL, both)?;
        if added == Word::NIL {
            return Err(Fault::WrongArguments);
        }
        engine.compact()?;
        self.engine = engine;
        self.formulas.push(head);
        Ok(())
    }
}

/// The outside of a formula while it is judged.
struct Judge<'a, 'b> {
    study: &'a mut Study<'b>,
    is_deadlock: bool,
    incident: IncidentBuilder,
}

impl Study<'_> {
    pub(super) fn judge(&mut self, number: usize, is_deadlock: bool) -> Result<()> {
        let mut engine = self.space.engine_in(self.state)?;
        let goal = engine.terms().atom(&self.space.formulas[number])?;
        let mut judge = Judge { study: self, is_deadlock, incident: IncidentBuilder::default() };
        let holds = engine.query(&mut judge, Word::NIL, goal)? != Word::NIL;
        self.lesson.drafts.extend(holds.then(Draft::default));
        Ok(())
    }
}

impl Judge<'_, '_> {
    fn refuse(&mut self, cause: Unexplorable) -> Fault {
        self.study.lesson.obstacle = Some(Obstacle::Unexplorable(cause, None));
        Fault::Unsupported
    }

    /// Each agent that `who` may be, with each instance of `what` that it believes, desires or intends.
    fn ask_agents(&mut self, attitude: &str, who: Option<&str>, what: &Package) -> Result<Vec<(String, Package)>> {
        let (space, state, lesson) = (self.study.space, self.study.state, &mut self.study.lesson);
        let mut rows = Vec::new();
        for (seat, mind) in space.catalogue.minds_of(state) {
            let member = &space.catalogue.society(state).roster[seat];
            if who.is_some_and(|who| who != &*member.name) {
                continue;
            }
            lesson.reads.push(Read::Part(Question::Mind(seat)));
            let mut agent: Agent = mind.agent.clone();
            let template = agent.terms().import(what.parcel())?;
            let action = match attitude {
                "desires" => Some(Action::Desire),
                "intends" => Some(Action::Intend),
                _ => None,
            };
            let goal = action.map_or(Ok(template), |action| agent.terms().structure(action.word(), &[template]))?;
            let mut asker = Asker { space, birth: &member.birth, reads: Vec::new() };
            let answers = agent.query(&mut asker, template, goal)?;
            let observed = asker.reads.into_iter().map(Finding::Observed);
            let findings = observed.chain(action.map(|_| Finding::AtMost(Lookahead::Never)));
            lesson.findings.extend(findings.map(|finding| (member.birth.program, finding)));
            agent.terms().for_each_item(answers, |terms, answer| {
                terms.export(answer, |_, parcel| rows.push((member.name.to_string(), Package::new(parcel))))
            })?;
        }
        Ok(rows)
    }
}

impl Host<Growing> for Judge<'_, '_> {
    fn now(&mut self) -> u64 {
        0
    }

    fn read_clock(&mut self) -> Result<u64> {
        Err(self.refuse(Unexplorable::Clock))
    }

    fn random(&mut self) -> Result<f64> {
        Err(self.refuse(Unexplorable::Random))
    }

    fn consulted(&mut self, terms: &mut Terms, core: Option<Word>) {
        self.study.lesson.reads.push(Read::Goal(Key::of_goal(terms, core)));
    }

    fn report(&mut self, terms: &mut Terms, report: Report) {
        let report = match report {
            Report::Warning { message, place } if place.address.is_none() => {
                Report::Warning { message, place: Place { line: 0, ..place } }
            }
            other => other,
        };
        let incident = self.incident.add("query", terms, report, &self.study.space.build.debug);
        incident.into_iter().for_each(|incident| self.study.listener.report(incident));
    }

    fn call(&mut self, terms: &mut Terms, call: Word) -> Result<bool> {
        let name = terms.text_of(terms.functor(call)).strip_prefix(PREFIX).ok_or(Fault::UnknownAction)?.to_owned();
        let last_step = &self.study.space.catalogue.last_steps[self.study.state.last_step as usize];
        let reads = &mut self.study.lesson.reads;
        let rows = match (&*name, terms.arguments(call).len()) {
            ("deadlock", 0) => {
                reads.push(Read::Part(Question::Deadlock));
                return Ok(self.is_deadlock);
            }
            ("overflow", 0) => {
                reads.push(Read::Part(Question::LastStep));
                return Ok(last_step.has_overflowed);
            }
            ("did", 3) => {
                reads.push(Read::Part(Question::LastStep));
                Vec::from_iter(last_step.deed.clone())
            }
            (attitude, 3) => {
                let (who, what) = (terms.resolved_argument(call, 0)?, terms.resolved_argument(call, 1)?);
                let what = terms.export(what, |_, parcel| Package::new(parcel))?;
                self.ask_agents(attitude, (!who.is_variable()).then(|| terms.text_of(who)), &what)?
            }
            _ => return Err(Fault::UnknownAction),
        };
        let row = |(who, what): (String, Package)| {
            let row = [terms.atom(&who)?, terms.import(what.parcel())?];
            terms.list(&row)
        };
        let rows = rows.into_iter().map(row).collect::<Result<Vec<_>>>()?;
        let (rows, wanted) = (terms.list(&rows)?, terms.resolved_argument(call, 2)?);
        terms.unify(wanted, rows)
    }

    fn compile(&mut self, terms: &mut Terms, what: Compile, source: Word) -> Result<Word> {
        self.study.space.build.compile(&self.study.space.birth, terms, what, source)
    }
}
