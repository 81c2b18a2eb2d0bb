//! The private view of one query: the program, with what its context adds and hides.

use std::borrow::Cow;

use conatus_engine::Result;
use conatus_engine::arguments::theory::{CONSTANT, FREE, Kind};
use conatus_syntax::delp::{Clause, Operator};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::Facts;
use crate::names::{Name, Names, Set, Vocabulary};
use crate::program::Program;
use crate::rules::{Rule, lay_out};

pub(crate) struct View<'a> {
    pub(crate) program: &'a Program,
    pub(crate) names: Names<'a>,
    /// The facts that the program lacks. These too may be hidden.
    pub(crate) added: Facts,
    hidden: FxHashSet<Box<[u32]>>,
    rules: Cow<'a, Set<Rule>>,
    /// How much more often than in the program each name occurs.
    mentions: FxHashMap<Name, i32>,
    /// Whether the context has changed anything, and whether it has added a strict rule.
    pub(crate) is_changed: bool,
    pub(crate) has_new_strict_rule: bool,
}

/// The fact with the other sign, if the rule is a fact.
fn opposite(rule: &Rule) -> Option<Rule> {
    let mut opposite = rule.as_fact().map(|_| rule.clone())?;
    opposite.parts[0].words[0] ^= 1;
    Some(opposite)
}

impl<'a> View<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        let (names, rules) = (Names::new(&program.vocabulary, Vocabulary::default()), Cow::Borrowed(&program.rules));
        let (added, hidden, mentions) = Default::default();
        View { program, names, added, hidden, rules, mentions, is_changed: false, has_new_strict_rule: false }
    }

    /// Applies one operation, and gives the facts that it sets aside.
    ///
    /// # Errors
    /// The pairs of complementary facts among the clauses, in the order of their older members.
    pub(crate) fn apply(
        &mut self,
        operator: Operator,
        clauses: &[Clause<'_>],
    ) -> std::result::Result<Vec<String>, Vec<Vec<String>>> {
        // A clause that is sent twice has the later of its places.
        let mut sent: Set<_> = clauses.iter().rev().map(|clause| self.names.rule(&[clause])).collect();
        sent.reverse();
        let newer_opposite =
            |(place, rule)| Some([rule, &sent[sent.get_index_of(&opposite(rule)?).filter(|&at| at > place)?]]);
        let pairs = sent.iter().enumerate().filter_map(newer_opposite);
        let conflicts: Vec<_> = pairs.map(|pair| pair.map(|fact| self.text(&fact.parts[0].words)).into()).collect();
        if operator != Operator::Hide && !conflicts.is_empty() {
            return Err(conflicts);
        }
        let mut set_aside = Vec::new();
        for rule in sent {
            let rival = opposite(&rule).filter(|rival| self.has(rival));
            let loser = match (operator, rival) {
                (Operator::Hide, _) => self.change(&rule, false).then_some(rule),
                (Operator::Supplement, Some(_)) => Some(rule),
                (_, rival) => {
                    self.change(&rule, true);
                    rival.filter(|rival| self.change(rival, false))
                }
            };
            set_aside.extend(loser.as_ref().and_then(Rule::as_fact).map(|fact| self.text(fact)));
        }
        Ok(set_aside)
    }

    pub(crate) fn text(&self, literal: &[u32]) -> String {
        self.names.literal(literal).to_string()
    }

    pub(crate) fn has_fact(&self, fact: &[u32]) -> bool {
        (self.program.facts.contains(fact) || self.added.contains(fact)) && !self.hidden.contains(fact)
    }

    fn has(&self, rule: &Rule) -> bool {
        rule.as_ground_fact().map_or_else(|| self.rules.contains(rule), |fact| self.has_fact(fact))
    }

    /// Makes a clause present or absent, and says whether it was not.
    fn change(&mut self, rule: &Rule, is_present: bool) -> bool {
        if self.has(rule) == is_present {
            return false;
        }
        match (rule.as_ground_fact(), is_present) {
            (Some(fact), true) => _ = self.hidden.remove(fact) || self.added.insert(fact),
            (Some(fact), false) => _ = self.hidden.insert(fact.into()),
            (None, true) => {
                self.has_new_strict_rule |= rule.kind == Kind::Strict;
                self.rules.to_mut().insert(rule.clone());
            }
            (None, false) => _ = self.rules.to_mut().swap_remove(rule),
        }
        rule.names().for_each(|name| *self.mentions.entry(name).or_default() += if is_present { 1 } else { -1 });
        self.is_changed = true;
        true
    }

    /// Whether some fact or rule has this name.
    pub(crate) fn knows(&self, name: Name) -> bool {
        [&self.program.mentions, &self.mentions].iter().filter_map(|mentions| mentions.get(&name)).sum::<i32>() > 0
    }

    /// Whether a strict rule has instances over a constant that only the context brings.
    pub(crate) fn has_new_strict_instances(&self) -> bool {
        let is_new = |name: &Name| matches!(name, Name::Constant(_)) && !self.program.mentions.contains_key(name);
        self.program.has_unbound_strict_rule && self.mentions.keys().any(is_new)
    }

    pub(crate) fn theory(&self) -> Cow<'a, [u32]> {
        match &self.rules {
            Cow::Borrowed(_) => Cow::Borrowed(&self.program.theory),
            Cow::Owned(rules) => Cow::Owned(lay_out(rules, &self.names.predicates(), self.program.uses_priorities)),
        }
    }

    /// Calls `supply` with each fact that may match a call, and with its age.
    pub(crate) fn for_each_fact(
        &self,
        call: &[u32],
        mut supply: impl FnMut(&[u32], usize) -> Result<()>,
    ) -> Result<()> {
        if let [CONSTANT, wanted] = *call {
            let mut offer = |word| if self.knows(Name::Constant(word)) { supply(&[CONSTANT, word], 0) } else { Ok(()) };
            return if wanted == FREE { self.names.constants().try_for_each(offer) } else { offer(wanted) };
        }
        let added = self.added.candidates(call).map(|(number, fact)| (self.program.facts.len() + number, fact));
        let mut all = self.program.facts.candidates(call).chain(added).filter(|(_, fact)| !self.hidden.contains(*fact));
        all.try_for_each(|(number, fact)| supply(fact, number + 1))
    }
}
