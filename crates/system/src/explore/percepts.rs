//! The percepts that a state formula sees: all that some agent would perceive now.

use std::collections::BTreeSet;

use conatus_compiler::{Signature, Vocabulary};
use conatus_engine::{Package, Parts, Result, Word};
use indexmap::IndexSet;

use super::Obstacle;
use super::asker::{Predicate, indirect, predicate_of};

use super::study::{Read, Study};
use crate::probe::{Notes, Unexplorable};
use crate::world::{Key, as_beliefs};
use crate::{Agent, Terms};

/// A percept with its source. A world may have added the same fact, and then the two are one, with all annotations.
pub(super) struct Percept {
    pub(super) literal: Word,
    is_fact: bool,
}

impl Percept {
    fn with_fact(terms: &mut Terms, mut literal: Word, package: &Package, world: &mut Agent) -> Result<Self> {
        let own = world.terms().import(package.parcel())?;
        let Some(fact) = world.fact_like(own)? else { return Ok(Percept { literal, is_fact: false }) };
        let fact = world.terms().export(fact, |_, parcel| terms.import(parcel))??;
        let mut annotations = terms.parts(fact).annotations;
        while let Some(annotation) = terms.next_item(&mut annotations) {
            literal = terms.annotate(literal, annotation)?;
        }
        Ok(Percept { literal, is_fact: true })
    }
}

/// What a look-up goes through. Each part that is left out stands for any.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sought {
    predicate: Option<Predicate>,
    negated: Option<bool>,
    namespace: Option<String>,
}

impl Sought {
    pub(super) fn of(terms: &Terms, Parts { core, negated, namespace, .. }: Parts) -> Self {
        let Some(predicate) = predicate_of(terms, core) else { return Sought::default() };
        let namespace = (!namespace.is_variable()).then(|| terms.text_of(namespace).into());
        Sought { predicate: Some(predicate), negated: Some(negated), namespace }
    }

    pub(super) fn any_of(predicate: Predicate) -> Self {
        Sought { predicate: Some(predicate), ..Sought::default() }
    }

    /// Whether a percept may be among it, and no fact of the world's text stands in its place.
    pub(super) fn may_be_percept(&self, Vocabulary { facts, percepts, .. }: &Vocabulary) -> bool {
        let Some((name, arity)) = &self.predicate else { return true };
        let is_hidden = self.negated.zip(self.namespace.as_ref()).is_some_and(|(negated, namespace)| {
            facts.has_in(Signature { name: name.clone(), negated, arity: *arity }, namespace)
        });
        percepts.may_have(name, *arity) && !is_hidden
    }

    pub(super) fn covers(&self, other: &Sought) -> bool {
        (self.predicate.is_none() || self.predicate == other.predicate)
            && (self.negated.is_none() || self.negated == other.negated)
            && (self.namespace.is_none() || self.namespace == other.namespace)
    }
}

fn without_annotations(terms: &mut Terms, literal: Word) -> Result<Word> {
    terms.literal(Parts { annotations: Word::NIL, ..terms.parts(literal) })
}

/// Whether a list has a literal, whatever their annotations.
pub(super) fn is_among(terms: &mut Terms, literal: Word, mut others: Word) -> Result<bool> {
    let literal = without_annotations(terms, literal)?;
    while let Some(other) = terms.next_item(&mut others) {
        let other = without_annotations(terms, other)?;
        if terms.equal(literal, other)? {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Study<'_> {
    /// What some agent would perceive now of the wanted predicates, unless the world's text has facts in its place.
    pub(super) fn percepts(&mut self, terms: &mut Terms, is_wanted: impl Fn(&Sought) -> bool) -> Result<Vec<Percept>> {
        let Some(world) = &self.space.world else { return Ok(Vec::new()) };
        let mut world = world.recast(self.probe.clone(), self.space.engine_in(self.state)?);
        let names = self.space.catalogue.society(self.state).roster.names();
        let perceive = || Vec::from_iter(names.map(|name| world.percepts_of(name).0));
        let (percepts, notes) = self.aside(Notes::default(), perceive);
        let chance = (notes.choices.answers().len() > 0).then_some((Unexplorable::Query, None));
        if let Some((cause, spot)) = notes.refusal.or(chance) {
            self.lesson.obstacle.get_or_insert(Obstacle::Unexplorable(cause, spot));
        }
        let (mut beliefs, mut found) = (IndexSet::new(), Vec::new());
        for own in percepts {
            beliefs.extend(as_beliefs(terms, &own)?);
        }
        for belief in beliefs {
            let literal = terms.import(belief.parcel())?;
            let (core, own) = (terms.core(literal), Sought::of(terms, terms.parts(literal)));
            if is_wanted(&own) && own.may_be_percept(&self.space.build.vocabulary) {
                self.lesson.reads.push(Read::Goal(Key::of_goal(terms, Some(core))));
                found.push(Percept::with_fact(terms, literal, &belief, world.engine())?);
            }
        }
        Ok(found)
    }

    /// Refuses a formula that has sought one of these among the facts alone, while it is only a percept.
    pub(super) fn missed_percept(&mut self, terms: &mut Terms, sought: &BTreeSet<Sought>) -> Result<Option<Obstacle>> {
        if sought.is_empty() {
            return Ok(None);
        }
        let percepts = self.percepts(terms, |percept| sought.iter().any(|own| own.covers(percept)))?;
        Ok(percepts
            .iter()
            .find(|percept| !percept.is_fact)
            .and_then(|it| predicate_of(terms, it.literal))
            .as_ref()
            .map(indirect))
    }
}
