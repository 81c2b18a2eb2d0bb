//! The host of an engine that solves a state formula, or the part of one that is about an agent.

use std::collections::BTreeSet;

use conatus_compiler::Birth;
use conatus_engine::image::{Action, Effects, resource};
use conatus_engine::{Compile, Fault, Growing, Host, Parts, Report, Result, Word};

use super::formulas::{RULE_PREFIX, topic};
use super::percepts::Sought;
use super::{Obstacle, Space};
use crate::incident::{Incident, IncidentBuilder, Spot, spot};
use crate::probe::Unexplorable;
use crate::services::{self, Patterns};
use crate::world::Key;
use crate::{Agent, Terms};

/// What stands before the name of each thing that the host answers.
pub(super) const PREFIX: &str = "conatus.";
/// The one of those that lists the percepts which a literal may match.
pub(super) const PERCEIVED: &str = "perceived";
/// The one that says that the next look-up is of this literal, and that the percepts are sought too.
pub(super) const DIRECT: &str = "direct";
/// The one that matches a literal with each of a list, as with facts.
pub(super) const AMONG: &str = "among";
/// The one that tells whether a list has a literal, whatever their annotations.
pub(super) const IS_AMONG: &str = "is_among";

/// Answers what a formula of the world asks about agents.
type Judge<'a> = &'a mut dyn FnMut(&mut Terms, Word) -> Result<bool>;

/// A name and an arity.
pub(super) type Predicate = (String, usize);

fn name_and_arity(terms: &Terms, literal: Word) -> Option<(&str, usize)> {
    let core = Some(literal).filter(|&it| terms.is_literal(it)).map(|it| terms.core(it));
    let core = core.filter(|core| !core.is_variable())?;
    Some((terms.text_of(terms.functor(core)), terms.arguments(core).len()))
}

pub(super) fn predicate_of(terms: &Terms, literal: Word) -> Option<Predicate> {
    name_and_arity(terms, literal).map(|(name, arity)| (name.to_owned(), arity))
}

fn is_call_of(terms: &Terms, call: Word, name: &str, arity: usize) -> bool {
    terms.text_of(terms.functor(call)).strip_prefix(PREFIX) == Some(name) && terms.arguments(call).len() == arity
}

pub(super) fn indirect((name, arity): &Predicate) -> Obstacle {
    Obstacle::Indirect(format!("{name}/{arity}"))
}

/// The outside of a formula, which has neither a clock nor chance, and notes what the formula looks at.
pub(super) struct Asker<'a> {
    space: &'a Space,
    birth: &'a Birth,
    pub(super) reads: Vec<Key>,
    pub(super) reads_goals: bool,
    /// What it has sought among the facts alone, and may be a percept which no fact hides.
    pub(super) doubtful: BTreeSet<Sought>,
    /// What the last call of [`DIRECT`] has announced, until the next look-up.
    announced: Option<Sought>,
    /// Whether the present look-up was announced.
    is_direct: bool,
    pub(super) refusal: Option<Obstacle>,
    builder: IncidentBuilder,
    pub(super) incidents: Vec<Incident>,
    judge: Option<Judge<'a>>,
}

impl<'a> Asker<'a> {
    pub(super) fn new(space: &'a Space, birth: &'a Birth, judge: Option<Judge<'a>>) -> Self {
        let (reads, reads_goals, doubtful, announced, is_direct, refusal, builder, incidents) = Default::default();
        Asker { space, birth, reads, reads_goals, doubtful, announced, is_direct, refusal, builder, incidents, judge }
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

    fn seeking(&mut self, terms: &mut Terms, literal: Parts) {
        // An agent that is asked believes its percepts, so it can miss none.
        if self.judge.is_none() {
            return;
        }
        let (announced, percepts) = (self.announced.take(), &self.space.build.vocabulary.percepts);
        if name_and_arity(terms, literal.core).is_some_and(|(name, arity)| !percepts.may_have(name, arity)) {
            self.is_direct = false;
            return;
        }
        let sought = Sought::of(terms, literal);
        self.is_direct = announced.as_ref() == Some(&sought);
        let is_formula = terms.text_of(terms.functor(literal.core)).starts_with(RULE_PREFIX);
        if !self.is_direct && !is_formula && sought.may_be_percept(&self.space.build.vocabulary) {
            self.doubtful.insert(sought);
        }
    }

    fn consulted(&mut self, terms: &mut Terms, core: Option<Word>) {
        self.reads.push(Key::of_goal(terms, core));
        let is_direct = std::mem::take(&mut self.is_direct);
        let Some((name, arity)) = core.filter(|_| self.judge.is_some()).and_then(|core| name_and_arity(terms, core))
        else {
            return;
        };
        let names = &self.space.build.vocabulary;
        if names.facts.spells(name, arity) || name.starts_with(RULE_PREFIX) {
            return;
        }
        let sought = (name.to_owned(), arity);
        if topic(name, arity).is_some() && !(is_direct && names.percepts.spells(name, arity)) {
            self.refusal.get_or_insert_with(|| indirect(&sought));
        } else if !is_direct && names.percepts.may_have(name, arity) {
            // A warrant reads the premises of its rules without a formula that asks for them.
            self.doubtful.insert(Sought::any_of(sought));
        }
    }

    fn consulted_predicate(&mut self, terms: &mut Terms, functor: Word, arity: u32) {
        self.reads.push(Key::of_predicate(terms, functor, arity));
    }

    fn accessing(&mut self, effects: Effects) {
        self.reads_goals |= effects.reads(resource::GOALS | resource::PLANS);
        // A world has no goals, and no agent asks it, so outside `believes` this would always be false.
        if self.judge.is_some() && effects.reads(resource::GOALS | resource::IDENTITY) {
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
        if is_call_of(terms, call, DIRECT, 1) {
            let literal = terms.resolved_argument(call, 0)?;
            self.announced = Some(Sought::of(terms, terms.parts(literal)));
            return Ok(true);
        }
        self.judge.as_mut().map_or(Err(Fault::UnknownAction), |judge| judge(terms, call))
    }

    fn is_lookup(&self, terms: &Terms, call: Word) -> bool {
        is_call_of(terms, call, AMONG, 2)
    }

    fn compile(&mut self, terms: &mut Terms, what: Compile, source: Word) -> Result<Word> {
        self.space.build.compile(self.birth, terms, what, source)
    }
}
