//! The numbers of predicates and constants. Those of a query come after the program's, which it never changes.

use std::cmp::Ordering;
use std::hash::Hash;

use conatus_engine::Word;
use conatus_engine::arguments::theory::{Kind, Role, as_variable, variable};
use conatus_syntax::ast::SmolStr;
use conatus_syntax::delp::{Argument, Clause, Literal};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::rules::{Part, Predicate, Rule};

pub(crate) type Set<T> = IndexSet<T, FxBuildHasher>;

#[derive(Default)]
pub(crate) struct Vocabulary {
    predicates: Set<(SmolStr, usize)>,
    constants: Set<SmolStr>,
}

impl Vocabulary {
    /// One whose only predicate is the engine's own.
    pub(crate) fn reserved() -> Self {
        Vocabulary { predicates: Set::from_iter([(SmolStr::default(), 1)]), constants: Set::default() }
    }
}

/// A predicate of either sign, or a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Predicate(u32),
    Constant(u32),
}

/// The names in the words of a literal.
pub(crate) fn names_in(words: &[u32]) -> impl Iterator<Item = Name> {
    let constants = words[1..].iter().filter(|&&word| as_variable(word).is_none()).map(|&word| Name::Constant(word));
    constants.chain([Name::Predicate(words[0] / 2)])
}

pub(crate) struct Names<'a> {
    shared: &'a Vocabulary,
    pub(crate) own: Vocabulary,
}

fn number<T: Hash + Eq>(shared: &Set<T>, own: &mut Set<T>, name: T) -> u32 {
    shared.get_index_of(&name).unwrap_or_else(|| shared.len() + own.insert_full(name).0) as u32
}

fn named<'a, T>(shared: &'a Set<T>, own: &'a Set<T>, number: u32) -> &'a T {
    shared.get_index(number as usize).unwrap_or_else(|| &own[number as usize - shared.len()])
}

impl<'a> Names<'a> {
    pub(crate) fn new(shared: &'a Vocabulary, own: Vocabulary) -> Self {
        Names { shared, own }
    }

    pub(crate) fn predicates(&self) -> Vec<Predicate> {
        let all = self.shared.predicates.iter().chain(&self.own.predicates);
        all.map(|(name, arity)| Predicate { arity: *arity, is_checked: !name.is_empty(), is_computed: false }).collect()
    }

    pub(crate) fn constants(&self) -> impl Iterator<Item = u32> {
        (0..(self.shared.constants.len() + self.own.constants.len()) as u32).map(|number| Word::atom(number).0)
    }

    /// A literal as its predicate and arguments. `variables` are those that its clause has had so far.
    pub(crate) fn words<'t>(&mut self, literal: &Literal<'t>, variables: &mut Set<(&'t str, usize)>) -> Vec<u32> {
        let key = (SmolStr::new(literal.name), literal.arguments.len());
        let predicate = 2 * number(&self.shared.predicates, &mut self.own.predicates, key) + u32::from(literal.negated);
        let arguments = literal.arguments.iter().map(|argument| match *argument {
            Argument::Constant(text) => {
                Word::atom(number(&self.shared.constants, &mut self.own.constants, text.into())).0
            }
            Argument::Variable(name) => {
                let occurrence = if name == "_" { variables.len() } else { 0 };
                variable(variables.insert_full((name, occurrence)).0 as u32)
            }
        });
        [predicate].into_iter().chain(arguments).collect()
    }

    /// One clause, or the two of a priority. Clauses that differ only in the order of their bodies give equal rules.
    pub(crate) fn rule(&mut self, clauses: &[&Clause<'_>]) -> Rule {
        let (mut variables, mut parts) = (Set::default(), Vec::new());
        for clause in clauses {
            parts.push(Part { role: Role::Head, words: self.words(&clause.head, &mut variables) });
            let mut body: Vec<_> = clause.body.iter().collect();
            body.sort_by_key(|(literal, is_assumption)| {
                (*is_assumption, literal.name, literal.negated, &literal.arguments)
            });
            body.dedup_by_key(|(literal, is_assumption)| {
                (*is_assumption, literal.name, literal.negated, &literal.arguments)
            });
            for (literal, is_assumption) in body {
                let role = if *is_assumption { Role::Assumption } else { Role::Premise };
                parts.push(Part { role, words: self.words(literal, &mut variables) });
            }
        }
        let kind = match clauses {
            [clause] if clause.is_defeasible => Kind::Defeasible,
            [_] => Kind::Strict,
            _ => Kind::Priority,
        };
        Rule { kind, parts }
    }

    fn constant(&self, word: u32) -> &str {
        Word(word).as_atom().map_or("_", |number| named(&self.shared.constants, &self.own.constants, number).as_str())
    }

    pub(crate) fn literal(&self, words: &[u32]) -> Literal<'_> {
        let name = &named(&self.shared.predicates, &self.own.predicates, words[0] / 2).0;
        let arguments = words[1..].iter().map(|&word| Argument::Constant(self.constant(word))).collect();
        Literal { negated: words[0] & 1 == 1, name, arguments, span: Default::default() }
    }

    /// The order of two instances of one predicate, as an agent has it: numbers, then strings, then atoms.
    pub(crate) fn order(&self, left: &[u32], right: &[u32]) -> Ordering {
        let rank = |word: &u32| {
            let text = self.constant(*word);
            let value = text.parse::<f64>().ok().filter(|_| !text.starts_with(char::is_alphabetic));
            (value.is_none(), value, text)
        };
        left[1..].iter().map(rank).partial_cmp(right[1..].iter().map(rank)).unwrap_or(Ordering::Equal)
    }
}
