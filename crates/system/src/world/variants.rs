//! Percepts that differ only in their annotations. They are one belief, which stays for as long as any of them does.

use conatus_engine::{Package, Parts, Result, Word};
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
