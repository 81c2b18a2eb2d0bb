//! Percepts that differ only in their annotations. They are one belief, which stays for as long as any of them does.

use conatus_engine::image::Name;
use conatus_engine::{Package, Parts, Result, Word};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::Terms;

/// The percepts of one agent that have annotations, under their literal without those.
#[derive(Clone, Default)]
pub(super) struct Variants(FxHashMap<Package, Vec<Package>>);

fn is_annotated(terms: &Terms, percept: Word) -> bool {
    terms.parts(percept).annotations != Word::NIL
}

fn bare(terms: &mut Terms, percept: Word) -> Result<Package> {
    let bare = terms.literal(Parts { annotations: Word::NIL, ..terms.parts(percept) })?;
    terms.canonical_package(bare)
}

/// The beliefs that one agent's percepts make, each with its source.
pub(crate) fn as_beliefs(terms: &mut Terms, percepts: &[Package]) -> Result<Vec<Package>> {
    let source = terms.structure(Name::Source.word(), &[Name::Percept.word()])?;
    let mut beliefs = IndexMap::<Package, Vec<Word>>::new();
    for percept in percepts {
        let percept = terms.import(percept.parcel())?;
        let (annotations, mut own) =
            (beliefs.entry(bare(terms, percept)?).or_insert_with(|| vec![source]), terms.parts(percept).annotations);
        annotations.extend(std::iter::from_fn(|| terms.next_item(&mut own)));
    }
    let belief = |(bare, annotations): (Package, Vec<Word>)| {
        let (bare, annotations) = (terms.import(bare.parcel())?, terms.list(&annotations)?);
        let belief = terms.literal(Parts { annotations, ..terms.parts(bare) })?;
        terms.canonical_package(belief)
    };
    beliefs.into_iter().map(belief).collect()
}

impl Variants {
    pub(super) fn of<'a>(terms: &mut Terms, percepts: impl Iterator<Item = &'a Package>) -> Result<Self> {
        let mut variants = Variants::default();
        for percept in percepts {
            let percept = terms.import(percept.parcel())?;
            variants.insert(terms, percept)?;
        }
        Ok(variants)
    }

    pub(super) fn insert(&mut self, terms: &mut Terms, percept: Word) -> Result<()> {
        if is_annotated(terms, percept) {
            self.0.entry(bare(terms, percept)?).or_default().push(terms.canonical_package(percept)?);
        }
        Ok(())
    }

    /// Takes a percept out, and gives its variants that are left. `stays` says whether the one without annotations is.
    pub(super) fn remove(
        &mut self,
        terms: &mut Terms,
        percept: Word,
        stays: impl FnOnce(&Package) -> bool,
    ) -> Result<Vec<Package>> {
        if self.0.is_empty() {
            return Ok(Vec::new());
        }
        let (bare, own) = (bare(terms, percept)?, terms.canonical_package(percept)?);
        let mut left = self.0.remove(&bare).unwrap_or_default();
        left.retain(|other| *other != own);
        if !left.is_empty() {
            self.0.insert(bare.clone(), left.clone());
        }
        left.extend(Some(bare).filter(stays));
        Ok(left)
    }
}
