//! The percepts that a state formula sees: all that some agent would perceive now.

use std::collections::BTreeSet;

use conatus_compiler::Signature;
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

fn without_annotations(terms: &mut Terms, literal: Word) -> Result<Word> {
    terms.literal(Parts { annotations: Word::NIL, ..terms.parts(literal) })
}

/// Whether a list has a literal, whatever their annotations.
pub(super) fn is_among(terms: &mut Terms, literal: Word, mut others: Word) -> Result<bool> {
    while let Some(other) = terms.next_item(&mut others) {
        let (literal, other) = (without_annotations(terms, literal)?, without_annotations(terms, other)?);
        if terms.equal(literal, other)? {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Study<'_> {
    /// What some agent would perceive now of the wanted predicates, unless the world's text has facts in its place.
    pub(super) fn percepts(
        &mut self,
        terms: &mut Terms,
        is_wanted: impl Fn(&Predicate) -> bool,
    ) -> Result<Vec<Percept>> {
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
            let Parts { core, negated, namespace, .. } = terms.parts(literal);
            let Some((name, arity)) = predicate_of(terms, literal).filter(&is_wanted) else { continue };
            if !self.space.build.vocabulary.facts.has_in(Signature { name, negated, arity }, terms.text_of(namespace)) {
                self.lesson.reads.push(Read::Goal(Key::of_goal(terms, Some(core))));
                found.push(Percept::with_fact(terms, literal, &belief, world.engine())?);
            }
        }
        Ok(found)
    }

    /// Refuses a formula that has sought one of these among the facts alone, while it is only a percept.
    pub(super) fn missed_percept(
        &mut self,
        terms: &mut Terms,
        sought: &BTreeSet<Predicate>,
    ) -> Result<Option<Obstacle>> {
        if sought.is_empty() {
            return Ok(None);
        }
        let percepts = self.percepts(terms, |predicate| sought.contains(predicate))?;
        Ok(percepts
            .iter()
            .find(|percept| !percept.is_fact)
            .and_then(|it| predicate_of(terms, it.literal))
            .as_ref()
            .map(indirect))
    }
}
