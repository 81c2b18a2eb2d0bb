//! Who must look again when a fact changes.
//!
//! A search leaves a key for each goal that it asked: the predicate, which arguments were known, and their hash. A
//! changed fact gives the same key for each such set of arguments, so finding whom it concerns takes no scan.

use conatus_engine::Word;
use conatus_engine::image::mix;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Terms;
use crate::roster::Seat;

/// Something that has been worked out from the facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(super) enum Reader {
    /// A percept clause that is the same for all agents.
    Shared(usize),
    Percept(Seat, usize),
    /// That an agent's waiting actions cannot start.
    Blocked(Seat),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Key {
    pub(crate) predicate: u32,
    /// A bit for each argument in the hash.
    pub(crate) arguments: u32,
    hash: u32,
}

impl Key {
    /// What a search that reads the clock, draws a number or looks at all facts leaves.
    pub(crate) const ANYTHING: Key = Key { predicate: 0, arguments: 0, hash: 0 };

    /// The key of a goal, or of a search that may read anything.
    pub(crate) fn of_goal(terms: &mut Terms, core: Option<Word>) -> Key {
        core.map_or(Key::ANYTHING, |core| Key::of(terms, core, u32::MAX))
    }

    pub(crate) fn predicate_of(terms: &mut Terms, core: Option<Word>) -> u32 {
        core.map_or(Key::ANYTHING, |core| Key::of(terms, core, 0)).predicate
    }

    /// The key of every goal with this name and arity.
    pub(crate) fn of_predicate(terms: &mut Terms, functor: Word, arity: u32) -> Key {
        Key { predicate: mix(terms.hash(functor).ok().flatten().unwrap_or(0), arity) | 1, ..Key::default() }
    }

    /// The key of those wanted arguments of a core that can be hashed.
    pub(crate) fn of(terms: &mut Terms, core: Word, wanted: u32) -> Key {
        let (functor, arity) = (terms.functor(core), terms.arguments(core).len());
        let mut key = Key::of_predicate(terms, functor, arity as u32);
        for position in (0..arity.min(32)).filter(|position| wanted >> position & 1 == 1) {
            if let Ok(Some(hash)) = terms.hash(terms.arguments(core)[position]) {
                (key.arguments, key.hash) = (key.arguments | 1 << position, mix(key.hash, hash));
            }
        }
        key
    }
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Dependencies {
    readers: FxHashMap<Key, FxHashSet<Reader>>,
    keys: FxHashMap<Reader, Vec<Key>>,
    /// For each predicate, the sets of arguments by which it has been asked.
    patterns: FxHashMap<u32, Vec<u32>>,
}

impl Dependencies {
    pub(super) fn add(&mut self, reader: Reader, keys: impl Iterator<Item = Key>) {
        for key in keys {
            if self.readers.entry(key).or_default().insert(reader) {
                self.keys.entry(reader).or_default().push(key);
                let patterns = self.patterns.entry(key.predicate).or_default();
                if !patterns.contains(&key.arguments) {
                    patterns.push(key.arguments);
                }
            }
        }
    }

    pub(super) fn forget(&mut self, reader: Reader) {
        for key in self.keys.remove(&reader).unwrap_or_default() {
            if self.readers.get_mut(&key).is_some_and(|readers| readers.remove(&reader) && readers.is_empty()) {
                self.readers.remove(&key);
            }
        }
    }

    pub(super) fn reads_anything(&self, reader: Reader) -> bool {
        self.readers.get(&Key::ANYTHING).is_some_and(|readers| readers.contains(&reader))
    }

    /// Adds the readers whom a change of a fact may concern.
    pub(super) fn concerned(&self, terms: &mut Terms, fact: Word, found: &mut Vec<Reader>) {
        let predicate = Key::of(terms, fact, 0).predicate;
        found.extend(self.readers.get(&Key::ANYTHING).into_iter().flatten());
        for &arguments in self.patterns.get(&predicate).into_iter().flatten() {
            match Key::of(terms, fact, arguments) {
                key if key.arguments == arguments => found.extend(self.readers.get(&key).into_iter().flatten()),
                // A fact with a variable may match any goal.
                _ => found.extend(
                    self.readers.iter().filter(|(key, _)| key.predicate == predicate).flat_map(|(_, readers)| readers),
                ),
            }
        }
    }
}
