//! The percepts that a host's environment has given: those for all agents, and those for each one.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::handle::Percepts;
use crate::term::Literal;

/// A percept under its JSON, as a term with numbers in it cannot be hashed.
#[derive(Clone)]
struct Percept {
    key: String,
    /// The key that it has without its annotations.
    bare: String,
    literal: Literal,
}

impl Percept {
    fn new(mut literal: Literal) -> Self {
        let json = |literal: &Literal| serde_json::to_string(literal).unwrap_or_default();
        let (key, annotations) = (json(&literal), std::mem::take(&mut literal.annotations));
        let bare = if annotations.is_empty() { key.clone() } else { json(&literal) };
        Percept { key, bare, literal: Literal { annotations, ..literal } }
    }
}

#[derive(Default)]
struct Set {
    percepts: IndexMap<String, Percept>,
    /// The keys of those that have annotations, under their key without them.
    annotated: FxHashMap<String, Vec<String>>,
}

impl Set {
    fn has(&self, percept: &Percept) -> bool {
        self.percepts.contains_key(&percept.key)
    }

    fn insert(&mut self, percept: &Percept) -> bool {
        let is_new = self.percepts.insert(percept.key.clone(), percept.clone()).is_none();
        if is_new && percept.key != percept.bare {
            self.annotated.entry(percept.bare.clone()).or_default().push(percept.key.clone());
        }
        is_new
    }

    fn remove(&mut self, key: &str) -> Option<Percept> {
        let percept = self.percepts.swap_remove(key)?;
        if let Some(keys) = self.annotated.get_mut(&percept.bare) {
            keys.retain(|other| other != key);
            if keys.is_empty() {
                self.annotated.remove(&percept.bare);
            }
        }
        Some(percept)
    }

    /// Those that differ from a percept in their annotations at most.
    fn variants<'a>(&'a self, percept: &'a Percept) -> impl Iterator<Item = &'a Literal> {
        let keys = self.annotated.get(&percept.bare).into_iter().flatten().chain([&percept.bare]);
        keys.filter_map(|key| Some(&self.percepts.get(key)?.literal))
    }
}

/// A percept that has come into a set, or left it.
pub(super) struct Difference {
    percept: Percept,
    is_present: bool,
    /// If it has left, its variants that were still in the set.
    variants: Vec<Literal>,
}

/// What an agent is told of a percept.
pub(super) enum News {
    Appeared(Literal),
    /// With its variants that stay.
    Vanished(Literal, Vec<Literal>),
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
        sets.map(|(agent, set)| (agent, set.percepts.keys().cloned().collect())).collect()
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
        let added: IndexMap<_, _> = add.into_iter().map(Percept::new).map(|it| (it.key.clone(), it)).collect();
        let doomed: Vec<_> = match clear {
            true => set.percepts.keys().cloned().collect(),
            false => remove.into_iter().map(|literal| Percept::new(literal).key).collect(),
        };
        let gone = doomed.iter().filter(|key| !added.contains_key(*key)).filter_map(|key| {
            let percept = set.remove(key)?;
            Some(Difference { variants: set.variants(&percept).cloned().collect(), percept, is_present: false })
        });
        let mut differences: Vec<_> = gone.collect();
        let new = added.into_values().filter(|percept| set.insert(percept));
        differences.extend(new.map(|percept| Difference { percept, is_present: true, variants: Vec::new() }));
        differences
    }

    /// What an agent notices of a difference in one of its two sets. That is nothing if the other has the percept.
    pub(super) fn news(&self, agent: &str, difference: &Difference, is_shared: bool) -> Option<News> {
        let other = if is_shared { self.private.get(agent) } else { Some(&self.shared) };
        let Difference { percept, is_present, variants } = difference;
        let staying = variants.iter().chain(other.into_iter().flat_map(|set| set.variants(percept)));
        (!other.is_some_and(|set| set.has(percept))).then(|| match is_present {
            true => News::Appeared(percept.literal.clone()),
            false => News::Vanished(percept.literal.clone(), staying.cloned().collect()),
        })
    }

    fn sets_of(&self, name: &str) -> impl Iterator<Item = &Set> + Clone + use<'_> {
        [&self.shared].into_iter().chain(self.private.get(name))
    }

    pub(super) fn of_agent(&self, name: &str) -> impl Iterator<Item = &Literal> {
        self.sets_of(name).flat_map(|set| set.percepts.values().map(|percept| &percept.literal))
    }

    /// The percepts of a parent that are not for its clone.
    pub(super) fn not_inherited(&self, parent: &str, child: &str) -> Vec<News> {
        let (own, sets) = (self.private.get(parent), self.sets_of(child));
        let lost =
            own.into_iter().flat_map(|set| set.percepts.values()).filter(|it| !sets.clone().any(|set| set.has(it)));
        let staying = |percept| sets.clone().flat_map(|set| set.variants(percept)).cloned().collect();
        lost.map(|percept| News::Vanished(percept.literal.clone(), staying(percept))).collect()
    }
}
