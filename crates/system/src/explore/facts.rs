//! A world's state is the set of facts in which it differs from its start. A fact gets a number when it first changes.

use conatus_engine::{Package, Result};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::world::Key;
use crate::{Agent, Terms};

/// 64 facts, from the number `64 * index` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Block {
    pub(super) index: u32,
    pub(super) bits: u64,
}

/// Adds the facts that a set lacks, and removes those that it has. Both have their blocks in order, and none empty.
#[inline]
pub(super) fn toggle(set: &mut Vec<Block>, changes: &[Block]) {
    for &change in changes {
        match set.binary_search_by_key(&change.index, |block| block.index) {
            Ok(at) if set[at].bits == change.bits => _ = set.remove(at),
            Ok(at) => set[at].bits ^= change.bits,
            Err(at) => set.insert(at, change),
        }
    }
}

pub(super) fn numbers(set: &[Block]) -> impl Iterator<Item = usize> {
    set.iter().flat_map(|block| {
        let rests = std::iter::successors(Some(block.bits), |bits| Some(bits & (bits - 1)).filter(|&bits| bits != 0));
        rests.map(|bits| 64 * block.index as usize + bits.trailing_zeros() as usize)
    })
}

/// The facts that a goal may match.
#[derive(Default)]
pub(super) struct Mask {
    first: u32,
    words: Vec<u64>,
}

impl Mask {
    fn include(&mut self, number: usize) {
        let index = (number / 64) as u32;
        if self.words.is_empty() {
            self.first = index;
        }
        self.words.splice(..0, (index..self.first).map(|_| 0));
        self.first = self.first.min(index);
        let at = (index - self.first) as usize;
        self.words.resize(self.words.len().max(at + 1), 0);
        self.words[at] |= 1 << (number % 64);
    }

    #[inline]
    pub(super) fn select(&self, block: Block) -> u64 {
        self.words.get(block.index.wrapping_sub(self.first) as usize).map_or(0, |word| word & block.bits)
    }
}

pub(super) struct Fact {
    pub(super) literal: Package,
    pub(super) is_initial: bool,
}

/// The facts of one predicate, and the goals about it.
#[derive(Default)]
struct Predicate {
    facts: Vec<usize>,
    /// Each set of arguments by which it has been asked.
    asked_by: Vec<u32>,
    /// The facts that no hash can place, and that any goal may match.
    irregular: Vec<usize>,
    masks: Vec<u32>,
}

/// The facts that have ever changed, by their encoding.
#[derive(Default)]
pub(super) struct Facts {
    pub(super) all: IndexMap<Vec<u8>, Fact, FxBuildHasher>,
    pub(super) masks: Vec<Mask>,
    mask_of: FxHashMap<Key, u32>,
    predicates: FxHashMap<u32, Predicate>,
}

impl Facts {
    /// The set of just this fact.
    pub(super) fn number(&mut self, key: Vec<u8>, fact: Fact, terms: &mut Terms) -> Result<Block> {
        let (number, is_new) = (self.all.get_index_of(&key).unwrap_or(self.all.len()), !self.all.contains_key(&key));
        if is_new {
            self.all.insert(key, fact);
            let whole = self.key_of(number, u32::MAX, terms)?;
            let predicate = self.predicates.entry(whole.predicate).or_default();
            predicate.facts.push(number);
            for arguments in predicate.asked_by.clone() {
                self.place(number, arguments, terms)?;
            }
        }
        Ok(Block { index: (number / 64) as u32, bits: 1 << (number % 64) })
    }

    fn key_of(&self, number: usize, arguments: u32, terms: &mut Terms) -> Result<Key> {
        let literal = terms.import(self.all[number].literal.parcel())?;
        Ok(Key::of(terms, terms.core(literal), arguments))
    }

    /// Puts a fact in the mask of the goals that have its values for these arguments.
    fn place(&mut self, number: usize, arguments: u32, terms: &mut Terms) -> Result<()> {
        let key = self.key_of(number, arguments, terms)?;
        if key.arguments == arguments {
            let mask = self.mask(key);
            self.masks[mask as usize].include(number);
            return Ok(());
        }
        let predicate = self.predicates.entry(key.predicate).or_default();
        predicate.irregular.push(number);
        predicate.masks.iter().for_each(|&mask| self.masks[mask as usize].include(number));
        Ok(())
    }

    fn mask(&mut self, key: Key) -> u32 {
        *self.mask_of.entry(key).or_insert_with(|| {
            let (predicate, mut mask) = (self.predicates.entry(key.predicate).or_default(), Mask::default());
            predicate.irregular.iter().for_each(|&number| mask.include(number));
            predicate.masks.push(self.masks.len() as u32);
            self.masks.push(mask);
            self.masks.len() as u32 - 1
        })
    }

    /// The number of the mask of the facts that a goal with this key may match, now or later.
    pub(super) fn mask_for(&mut self, key: Key, terms: &mut Terms) -> Result<u32> {
        let predicate = self.predicates.entry(key.predicate).or_default();
        if !predicate.asked_by.contains(&key.arguments) {
            predicate.asked_by.push(key.arguments);
            for number in predicate.facts.clone() {
                self.place(number, key.arguments, terms)?;
            }
        }
        Ok(self.mask(key))
    }

    /// Takes a world's engine from one state to another.
    pub(super) fn load(&self, engine: &mut Agent, from: &[Block], to: &[Block]) -> Result<()> {
        let mut changes = from.to_vec();
        toggle(&mut changes, to);
        let differs = |number: usize| {
            to.iter().any(|block| block.index as usize == number / 64 && block.bits >> (number % 64) & 1 == 1)
        };
        // A fact may replace one that has other annotations, so that must go first.
        for present in [false, true] {
            for number in
                numbers(&changes).filter(|&number| (self.all[number].is_initial != differs(number)) == present)
            {
                let literal = engine.terms().import(self.all[number].literal.parcel())?;
                engine.set_fact(literal, present)?;
            }
        }
        Ok(())
    }
}
