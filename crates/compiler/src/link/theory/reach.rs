//! How the predicates of a module depend on each other. A predicate and its strong negation count as one.

use conatus_syntax::ast::{Literal, Rule};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::shapes::consulted;
use crate::tree;

/// A namespace, a name and an arity.
pub(super) type Key<'a> = (&'a str, &'a str, usize);
pub(super) type Keys<'a> = IndexSet<Key<'a>, FxBuildHasher>;

pub(super) fn key(literal: &Literal) -> Key<'_> {
    (tree::namespace(literal), literal.name.as_str(), literal.arguments.len())
}

pub(super) struct Reach<'a> {
    /// The heads of defeasible rules, and then the other predicates that those rules reach.
    pub(super) reached: Keys<'a>,
    pub(super) defeasible_count: usize,
    /// What the defeasible rules may ask for.
    pub(super) needed: Keys<'a>,
    /// What may ask for a defeasible literal when it is called, the defeasible predicates included.
    pub(super) dependent: Keys<'a>,
    /// What a rule outside the theory may answer for.
    pub(super) computed: Keys<'a>,
}

/// Each head with each predicate of its body.
fn edges<'a>(rules: &[&'a Rule]) -> Vec<(Key<'a>, Key<'a>)> {
    rules.iter().flat_map(|rule| consulted(&rule.body).into_iter().map(|it| (key(&rule.head), key(it)))).collect()
}

/// These predicates, and after them all that edges lead to.
fn closure<'a>(mut keys: Keys<'a>, edges: impl Iterator<Item = (Key<'a>, Key<'a>)>) -> Keys<'a> {
    let mut targets = FxHashMap::<_, Vec<_>>::default();
    edges.for_each(|(from, to)| targets.entry(from).or_default().push(to));
    let mut next = 0;
    while let Some(key) = keys.get_index(next) {
        keys.extend(targets.remove(key).unwrap_or_default());
        next += 1;
    }
    keys
}

impl<'a> Reach<'a> {
    pub(super) fn of(defeasible: &[&'a Rule], premises: &[Key<'a>], strict: &[&'a Rule], others: &[&'a Rule]) -> Self {
        let heads = |rules: &[&'a Rule]| rules.iter().map(|rule| key(&rule.head)).collect::<Keys<'a>>();
        let (down, other_edges) = (edges(strict), edges(others));
        let up = || down.iter().map(|&(head, premise)| (premise, head));
        let with_premises =
            |keys: Keys<'a>| closure(keys.into_iter().chain(premises.iter().copied()).collect(), down.iter().copied());
        Reach {
            // Two conclusions can disagree through what follows from them.
            reached: with_premises(closure(heads(defeasible), up())),
            defeasible_count: heads(defeasible).len(),
            needed: with_premises(heads(defeasible)),
            dependent: closure(heads(defeasible), up().chain(other_edges.into_iter().map(|(head, it)| (it, head)))),
            computed: closure(heads(others), up()),
        }
    }
}
