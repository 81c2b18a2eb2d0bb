//! The percepts that a host's environment has given: those for all agents, and those for each one.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::handle::Percepts;
use crate::term::Literal;

/// Each percept under its JSON, as a term with numbers in it cannot be hashed.
type Set = IndexMap<String, Literal>;

fn keyed(percept: Literal) -> (String, Literal) {
    (serde_json::to_string(&percept).unwrap_or_default(), percept)
}

/// A percept that has come into a set, or left it.
pub(super) struct Difference {
    key: String,
    pub(super) percept: Literal,
    pub(super) is_present: bool,
}

#[derive(Default)]
pub(super) struct PerceptStore {
    shared: Set,
    private: FxHashMap<String, Set>,
}

/// The keys of each set, with the agent that it is for.
pub(super) type SavedPercepts = Vec<(Option<String>, Vec<String>)>;

impl PerceptStore {
    pub(super) fn save(&self) -> SavedPercepts {
        let sets = self.private.iter().map(|(name, set)| (Some(name.clone()), set)).chain([(None, &self.shared)]);
        sets.map(|(agent, set)| (agent, set.keys().cloned().collect())).collect()
    }

    pub(super) fn restore(saved: &SavedPercepts) -> Option<Self> {
        let mut store = PerceptStore::default();
        for (agent, keys) in saved {
            let add = keys.iter().map(|key| serde_json::from_str(key).ok()).collect::<Option<_>>()?;
            store.change(Percepts { agent: agent.clone(), add, ..Percepts::default() });
        }
        Some(store)
    }

    /// Makes a change, and gives what it removed and then what it added.
    pub(super) fn change(&mut self, Percepts { agent, clear, remove, add }: Percepts) -> Vec<Difference> {
        let set = agent.map_or(&mut self.shared, |name| self.private.entry(name).or_default());
        let added: Set = add.into_iter().map(keyed).collect();
        let doomed: Vec<_> = match clear {
            true => set.keys().cloned().collect(),
            false => remove.into_iter().map(|percept| keyed(percept).0).collect(),
        };
        let gone = doomed.iter().filter(|key| !added.contains_key(*key)).filter_map(|key| set.swap_remove_entry(key));
        let mut differences: Vec<_> =
            gone.map(|(key, percept)| Difference { key, percept, is_present: false }).collect();
        for (key, percept) in added {
            if set.insert(key.clone(), percept.clone()).is_none() {
                differences.push(Difference { key, percept, is_present: true });
            }
        }
        differences
    }

    /// Whether an agent notices a difference in one of its two sets. It does not if the other has that percept.
    pub(super) fn is_noticed(&self, agent: &str, difference: &Difference, is_shared: bool) -> bool {
        let other = if is_shared { self.private.get(agent) } else { Some(&self.shared) };
        !other.is_some_and(|set| set.contains_key(&difference.key))
    }

    pub(super) fn of_agent(&self, name: &str) -> impl Iterator<Item = &Literal> {
        self.shared.values().chain(self.private.get(name).into_iter().flat_map(Set::values))
    }
}
