//! Ground facts in the order of their age, indexed by predicate and by each argument.

use conatus_engine::arguments::theory::FREE;
use rustc_hash::FxHashMap;

use crate::names::Set;

#[derive(Default)]
pub(crate) struct Facts {
    all: Set<Box<[u32]>>,
    /// The facts with a predicate, a position and a constant there. Position zero has all of a predicate.
    index: FxHashMap<[u32; 3], Vec<u32>>,
}

/// The keys under which a fact or a call is indexed. One argument needs none, as it is either free or the whole fact.
fn keys(words: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let bound = (0..).zip(words).filter(|&(position, &word)| position == 0 || (word != FREE && words.len() > 2));
    bound.map(|(position, &word)| [words[0], position, word])
}

impl Facts {
    /// Says whether the fact is new.
    pub(crate) fn insert(&mut self, fact: &[u32]) -> bool {
        let (number, is_new) = self.all.insert_full(fact.into());
        keys(fact).filter(|_| is_new).for_each(|key| self.index.entry(key).or_default().push(number as u32));
        is_new
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn contains(&self, fact: &[u32]) -> bool {
        self.all.contains(fact)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.all.iter().map(|fact| &**fact)
    }

    /// The facts that may match a call, each after its number.
    pub(crate) fn candidates<'a>(&'a self, call: &[u32]) -> impl Iterator<Item = (usize, &'a [u32])> + use<'a> {
        let (exact, list) = if call[1..].contains(&FREE) {
            let lists = keys(call).map(|key| self.index.get(&key).map_or(&[][..], Vec::as_slice));
            (None, lists.min_by_key(|list| list.len()).unwrap_or_default())
        } else {
            (self.all.get_index_of(call), &[][..])
        };
        exact.into_iter().chain(list.iter().map(|&number| number as usize)).map(|number| (number, &*self.all[number]))
    }
}
