//! Whether a state formula holds in a state. The world's engine solves it, and asks here about all but its facts.

use std::collections::BTreeSet;

use conatus_compiler::{Birth, Signature};
use conatus_engine::image::{Action, Effects, Name, resource};
use conatus_engine::{Compile, Fault, Growing, Host, Package, Parts, Report, Result, Word};
use indexmap::IndexSet;

use super::assumptions::{Finding, Lookahead};
use super::drafts::Draft;
use super::formulas::{RULE_PREFIX, topic};
use super::memo::Question;
use super::study::{Read, Study};
use super::{Obstacle, Space};
use crate::incident::{Incident, IncidentBuilder, Spot, spot};
use crate::probe::{Notes, Unexplorable};
use crate::services::{self, Patterns};
use crate::term::free_variables;
use crate::world::{Key, as_beliefs};
use crate::{Agent, Terms};

/// What stands before the name of each thing that the host answers.
pub(super) const PREFIX: &str = "conatus.";
/// The one of those that lists what any agent would perceive.
pub(super) const PERCEIVED: &str = "perceived";
/// The one that tells whether a literal can only be a percept.
pub(super) const IS_PERCEPT: &str = "is_percept";

/// Answers what a formula of the world asks about agents.
type Judge<'a> = &'a mut dyn FnMut(&mut Terms, Word) -> Result<bool>;

/// A name and an arity.
type Predicate = (String, usize);

fn predicate_of(terms: &Terms, literal: Word) -> Option<Predicate> {
    let core = Some(literal).filter(|&it| terms.is_literal(it)).map(|it| terms.core(it));
    let core = core.filter(|core| !core.is_variable())?;
    Some((terms.text_of(terms.functor(core)).to_owned(), terms.arguments(core).len()))
}

fn indirect((name, arity): &Predicate) -> Obstacle {
    Obstacle::Indirect(format!("{name}/{arity}"))
}

/// The outside of a formula, which has neither a clock nor chance, and notes what the formula looks at.
pub(super) struct Asker<'a> {
    space: &'a Space,
    birth: &'a Birth,
    reads: Vec<Key>,
    reads_goals: bool,
    /// The predicates that it has sought among the facts, and that may be percepts which no fact hides.
    doubtful: BTreeSet<Predicate>,
    refusal: Option<Obstacle>,
    builder: IncidentBuilder,
    incidents: Vec<Incident>,
    judge: Option<Judge<'a>>,
}

impl<'a> Asker<'a> {
    pub(super) fn new(space: &'a Space, birth: &'a Birth) -> Self {
        let (reads, reads_goals, doubtful, refusal, builder, incidents, judge) = Default::default();
        Asker { space, birth, reads, reads_goals, doubtful, refusal, builder, incidents, judge }
    }

    fn refuse<T>(&mut self, cause: Unexplorable) -> Result<T> {
        self.refusal.get_or_insert(Obstacle::Unexplorable(cause, None));
        Err(Fault::Unsupported)
    }
}

impl Host<Growing> for Asker<'_> {
    fn now(&mut self) -> u64 {
        0
    }

    fn read_clock(&mut self) -> Result<u64> {
        self.refuse(Unexplorable::Clock)
    }

    fn random(&mut self) -> Result<f64> {
        self.refuse(Unexplorable::Random)
    }

    fn choose(&mut self, _: u32) -> Result<u32> {
        self.refuse(Unexplorable::Query)
    }

    fn serve(&mut self, agent: &mut Agent, action: Action, call: Word) -> Result<bool> {
        let cause = if action.effects().reads(resource::CLOCK) { Unexplorable::Clock } else { Unexplorable::Query };
        services::serve_alone(&mut Patterns::default(), agent, action, call).unwrap_or_else(|| self.refuse(cause))
    }

    fn consulted(&mut self, terms: &mut Terms, core: Option<Word>) {
        self.reads.push(Key::of_goal(terms, core));
        let Some(sought) = core.filter(|_| self.judge.is_some()).and_then(|core| predicate_of(terms, core)) else {
            return;
        };
        let (names, (name, arity)) = (&self.space.build.vocabulary, (&*sought.0, sought.1));
        if names.facts.spells(name, arity) {
            return;
        }
        if names.is_only_perceived(name, arity) || topic(name, arity).is_some() {
            self.refusal.get_or_insert_with(|| indirect(&sought));
        } else if names.percepts.may_have(name, arity) && !name.starts_with(RULE_PREFIX) {
            self.doubtful.insert(sought);
        }
    }

    fn consulted_predicate(&mut self, terms: &mut Terms, functor: Word, arity: u32) {
        self.reads.push(Key::of_predicate(terms, functor, arity));
    }

    fn accessing(&mut self, effects: Effects) {
        self.reads_goals |= effects.reads(resource::GOALS | resource::PLANS);
        // A world has no goals, so outside `believes` this would always be false.
        if self.judge.is_some() && effects.reads(resource::GOALS) {
            _ = self.refuse::<()>(Unexplorable::Query);
        }
    }

    fn report(&mut self, terms: &mut Terms, report: Report) {
        // What is in no source is the formula itself, where an error would pass for a proof.
        if let Report::Warning { message, place } = report
            && !matches!(spot(terms, place, &self.space.build.debug), Spot::Source(_))
        {
            self.refusal.get_or_insert_with(|| Obstacle::Formula(terms.text_of(message).to_owned()));
            return;
        }
        self.incidents.extend(self.builder.add("query", terms, report, &self.space.build.debug));
    }

    fn call(&mut self, terms: &mut Terms, call: Word) -> Result<bool> {
        self.judge.as_mut().map_or(Err(Fault::UnknownAction), |judge| judge(terms, call))
    }

    fn compile(&mut self, terms: &mut Terms, what: Compile, source: Word) -> Result<Word> {
        self.space.build.compile(self.birth, terms, what, source)
    }
}

/// An agent's name, as a string if it is asked for by one.
fn name_like(terms: &mut Terms, asked: Word, name: &str) -> Result<Word> {
    if terms.is_string(asked) { terms.string(name) } else { terms.atom(name) }
}

impl Study<'_> {
    pub(super) fn judge(&mut self, number: usize, is_deadlock: bool) -> Result<()> {
        let space = self.space;
        let mut engine = space.engine_in(self.state)?;
        let goal = engine.terms().atom(&space.formulas[number])?;
        let mut direct = BTreeSet::new();
        let mut judge = |terms: &mut Terms, call| self.answer(terms, call, is_deadlock, &mut direct);
        let mut asker = Asker { judge: Some(&mut judge), ..Asker::new(space, &space.birth) };
        let holds = engine.query(&mut asker, Word::NIL, goal)? != Word::NIL;
        let Asker { reads, doubtful, refusal, incidents, .. } = asker;
        self.lesson.reads.extend(reads.into_iter().map(Read::Goal));
        let refusal = refusal.or(self.missed_percept(engine.terms(), &(&doubtful - &direct))?);
        self.take_in(&mut engine, refusal, incidents);
        self.lesson.drafts.extend(holds.then(Draft::default));
        Ok(())
    }

    /// Refuses a formula that has sought one of these among the facts alone, while it is only a percept.
    fn missed_percept(&mut self, terms: &mut Terms, sought: &BTreeSet<Predicate>) -> Result<Option<Obstacle>> {
        if sought.is_empty() {
            return Ok(None);
        }
        let mut percepts = self.percepts(terms)?;
        let percepts = std::iter::from_fn(|| terms.next_item(&mut percepts));
        Ok(percepts.filter_map(|it| predicate_of(terms, it)).find(|it| sought.contains(it)).as_ref().map(indirect))
    }

    /// Passes on what asking an engine has brought up.
    fn take_in(&mut self, engine: &mut Agent, refusal: Option<Obstacle>, incidents: Vec<Incident>) {
        self.note_read(engine.terms().take_details_read());
        self.listener.incidents.extend(incidents);
        self.lesson.obstacle = self.lesson.obstacle.take().or(refusal);
    }

    /// Notes in `direct` each predicate that the formula seeks among the percepts too.
    fn answer(
        &mut self,
        terms: &mut Terms,
        call: Word,
        is_deadlock: bool,
        direct: &mut BTreeSet<Predicate>,
    ) -> Result<bool> {
        let name = terms.text_of(terms.functor(call)).strip_prefix(PREFIX).ok_or(Fault::UnknownAction)?.to_owned();
        let last_step = &self.space.catalogue.last_steps[self.state.last_step as usize];
        let (rows, last) = match (&*name, terms.arguments(call).len()) {
            ("deadlock", 0) => {
                self.lesson.reads.push(Read::Part(Question::Deadlock));
                return Ok(is_deadlock);
            }
            ("overflow", 0) => {
                self.lesson.reads.push(Read::Part(Question::LastStep));
                return Ok(last_step.has_overflowed);
            }
            (PERCEIVED, 1) => {
                let (percepts, wanted) = (self.percepts(terms)?, terms.resolved_argument(call, 0)?);
                return terms.unify(wanted, percepts);
            }
            (IS_PERCEPT, 1) => {
                let literal = terms.resolved_argument(call, 0)?;
                let (sought, names) = (predicate_of(terms, literal), &self.space.build.vocabulary);
                direct.extend(sought.clone());
                return Ok(sought.is_some_and(|(name, arity)| names.is_only_perceived(&name, arity)));
            }
            ("did", 3) => (self.deeds(terms, call)?, 2),
            (attitude, 4) => {
                let [who, goal, wanted] = [0, 1, 2].map(|index| terms.resolved_argument(call, index));
                let (who, goal) = (who?, goal?);
                // An instance of the goal may not unify with it, so a row has only the values of its variables.
                let free = free_variables(terms, goal)?;
                let question = terms.list(&[who, goal, free])?;
                let question = terms.export(question, |_, parcel| Package::new(parcel))?;
                let name = (!who.is_variable()).then(|| terms.text_of(who));
                let rows = self.ask_agents(attitude, name, &question)?;
                terms.unify(wanted?, free)?;
                (rows.iter().map(|row| terms.import(row.parcel())).collect::<Result<Vec<_>>>()?, 3)
            }
            _ => return Err(Fault::UnknownAction),
        };
        let (rows, wanted) = (terms.list(&rows)?, terms.resolved_argument(call, last)?);
        terms.unify(wanted, rows)
    }

    /// The call is `did(Who, Action, _)`. Gives `[Who, Action]` if the last step has an action.
    fn deeds(&mut self, terms: &mut Terms, call: Word) -> Result<Vec<Word>> {
        self.lesson.reads.push(Read::Part(Question::LastStep));
        let Some((name, deed)) = &self.space.catalogue.last_steps[self.state.last_step as usize].deed else {
            return Ok(Vec::new());
        };
        let (who, asked) = (terms.resolved_argument(call, 0)?, terms.resolved_argument(call, 1)?);
        let (asked, deed) = (terms.parts(asked), terms.import(deed.parcel())?);
        let default = Name::Default.word();
        let is_asked = who.is_variable() || terms.text_of(who) == name;
        let is_plain = asked.core.is_variable() && asked.namespace == default;
        if is_asked && is_plain && terms.parts(deed).namespace != default {
            let problem =
                "a variable in `did` would miss an action that has a namespace; write `Space::X` for all actions";
            self.lesson.obstacle.get_or_insert(Obstacle::Formula(problem.to_owned()));
        }
        let row = [name_like(terms, who, name)?, deed];
        terms.list(&row).map(|row| vec![row])
    }

    /// A list of all that some agent would perceive now and the world has no facts like, each once and with its source.
    fn percepts(&mut self, terms: &mut Terms) -> Result<Word> {
        let Some(world) = &self.space.world else { return Ok(Word::NIL) };
        let mut world = world.recast(self.probe.clone(), self.space.engine_in(self.state)?);
        let names = self.space.catalogue.society(self.state).roster.names();
        let perceive = || Vec::from_iter(names.map(|name| world.percepts_of(name)));
        let (percepts, notes) = self.aside(Notes::default(), perceive);
        let chance = (notes.choices.answers().len() > 0).then_some((Unexplorable::Query, None));
        if let Some((cause, spot)) = notes.refusal.or(chance) {
            self.lesson.obstacle.get_or_insert(Obstacle::Unexplorable(cause, spot));
        }
        let mut beliefs = IndexSet::new();
        for own in percepts {
            beliefs.extend(as_beliefs(terms, &own)?);
        }
        if self.space.build.vocabulary.facts.is_open {
            // Both count where any fact could be added, and one that is both counts once.
            for belief in std::mem::take(&mut beliefs) {
                let engine = world.engine();
                let literal = engine.terms().import(belief.parcel())?;
                let core = engine.terms().core(literal);
                self.lesson.reads.push(Read::Goal(Key::of_goal(engine.terms(), Some(core))));
                beliefs.extend(engine.fact_like(literal)?.is_none().then_some(belief));
            }
        }
        let mut percepts = beliefs.iter().map(|belief| terms.import(belief.parcel())).collect::<Result<Vec<_>>>()?;
        percepts.retain(|&percept| {
            let Parts { core, negated, namespace, .. } = terms.parts(percept);
            let signature = Signature {
                name: terms.text_of(terms.functor(core)).to_owned(),
                negated,
                arity: terms.arguments(core).len(),
            };
            !self.space.build.vocabulary.facts.has_in(signature, terms.text_of(namespace))
        });
        terms.list(&percepts)
    }

    /// The question is `[Who, Goal, Variables]`. Gives `[Who, Variables]` for each agent and each answer of its own.
    fn ask_agents(&mut self, attitude: &str, who: Option<&str>, question: &Package) -> Result<Vec<Package>> {
        let (space, state, mut rows) = (self.space, self.state, Vec::new());
        let action = match attitude {
            "desires" => Some(Action::Desire),
            "intends" => Some(Action::Intend),
            _ => None,
        };
        for (seat, mind) in space.catalogue.minds_of(state) {
            let member = &space.catalogue.society(state).roster[seat];
            if who.is_some_and(|who| who != &*member.name) {
                continue;
            }
            self.lesson.reads.push(Read::Part(Question::Mind(seat)));
            let mut agent = mind.agent.committed()?;
            let terms = agent.terms();
            terms.lift_memory_limit();
            let mut items = terms.import(question.parcel())?;
            let [who, asked, free] = [(); 3].map(|()| terms.next_item(&mut items).unwrap_or(Word::NIL));
            let (name, template) = (name_like(terms, who, &member.name)?, terms.list(&[who, free])?);
            if !terms.unify(who, name)? {
                continue;
            }
            let named = Some(terms.core(asked)).filter(|core| action.is_some() && !core.is_variable());
            let goal_predicate = Key::predicate_of(terms, named);
            let goal = action.map_or(Ok(asked), |action| terms.structure(action.word(), &[asked]))?;
            let functor = terms.text_of(terms.functor(goal));
            if let Some(rule) = space.belief_rules.iter().find(|rule| rule.head.name.as_str() == functor)
                && let Err(fault) = space.add_rule(&mut agent, &member.birth, goal, rule)
            {
                self.lesson.obstacle.get_or_insert(Obstacle::of_formula_in(&mut agent, fault));
                continue;
            }
            let mut asker = Asker::new(space, &member.birth);
            let answers = agent.query(&mut asker, template, goal)?;
            let mut findings = Vec::from_iter(asker.reads.iter().map(|key| Finding::Observed(key.predicate)));
            if asker.reads_goals {
                findings.extend([Finding::ObservedGoal(goal_predicate), Finding::AtMost(Lookahead::Never)]);
            }
            self.lesson.findings.extend(findings.into_iter().map(|finding| (member.birth.program, finding)));
            self.take_in(&mut agent, asker.refusal, asker.incidents);
            agent.terms().for_each_item(answers, |terms, answer| {
                terms.export(answer, |_, parcel| rows.push(Package::new(parcel)))
            })?;
        }
        Ok(rows)
    }
}
