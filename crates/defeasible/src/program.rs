//! A program that has been loaded. Queries only read it, so any number of threads can share one.

use std::sync::OnceLock;

use conatus_engine::arguments::theory::{Kind, as_variable};
use conatus_syntax::Diagnostic;
use conatus_syntax::delp::{Query, Statement, parse_program};
use rustc_hash::FxHashMap;

use crate::facts::Facts;
use crate::names::{Name, Names, Set, Vocabulary, names_in};
use crate::question::Question;
use crate::reply::{Answer, Reply};
use crate::rules::{Rule, lay_out};
use crate::view::View;

/// What one query may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Steps of the reasoner.
    pub work: u64,
    /// Words of memory, each of four bytes.
    pub memory: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Budget { work: 1_000_000_000, memory: 1 << 28 }
    }
}

/// Facts, strict rules and defeasible rules.
pub struct Program {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) facts: Facts,
    pub(crate) rules: Set<Rule>,
    pub(crate) uses_priorities: bool,
    pub(crate) has_unbound_strict_rule: bool,
    pub(crate) theory: Vec<u32>,
    /// How often the facts and rules have each name.
    pub(crate) mentions: FxHashMap<Name, i32>,
    /// Whether the strict part is free of contradiction, once that is known.
    pub(crate) is_consistent: OnceLock<bool>,
}

impl Rule {
    /// Its one literal, if it is a fact.
    pub(crate) fn as_fact(&self) -> Option<&[u32]> {
        (self.kind == Kind::Strict && self.parts.len() == 1).then(|| &*self.parts[0].words)
    }

    pub(crate) fn as_ground_fact(&self) -> Option<&[u32]> {
        self.as_fact().filter(|fact| fact[1..].iter().all(|&argument| as_variable(argument).is_none()))
    }

    /// The names that it makes known.
    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        self.parts.iter().filter(|_| self.kind != Kind::Priority).flat_map(|part| names_in(&part.words))
    }
}

impl Program {
    /// Reads the text of a `.delp` file.
    ///
    /// # Errors
    /// The errors in the text.
    pub fn parse(text: &str) -> Result<Program, Vec<Diagnostic>> {
        let (none, mut uses_priorities, mut mentions) = (Vocabulary::default(), false, FxHashMap::default());
        let (mut names, mut facts, mut rules) =
            (Names::new(&none, Vocabulary::reserved()), Facts::default(), Set::default());
        let errors = parse_program(text, |statement| {
            let rule = match statement {
                Statement::Clause(clause) => names.rule(&[&clause]),
                Statement::Priority(stronger, weaker) => names.rule(&[&stronger, &weaker]),
                Statement::Criterion { uses_priorities: chosen } => return uses_priorities = chosen,
            };
            let rule = match rule.as_ground_fact() {
                Some(fact) => facts.insert(fact).then_some(&rule),
                None => rules.insert(rule).then(|| &rules[rules.len() - 1]),
            };
            rule.into_iter().flat_map(Rule::names).for_each(|name| *mentions.entry(name).or_default() += 1);
        });
        if !errors.is_empty() {
            return Err(errors);
        }
        let (theory, is_consistent) = (lay_out(&rules, &names.predicates(), uses_priorities), OnceLock::new());
        let has_unbound_strict_rule = rules.iter().any(|rule| rule.kind == Kind::Strict && rule.is_unbound());
        Ok(Program {
            vocabulary: names.own,
            facts,
            rules,
            uses_priorities,
            has_unbound_strict_rule,
            theory,
            mentions,
            is_consistent,
        })
    }

    /// Finds out whether the strict part is contradictory. Otherwise the first query does, within a second budget like its own.
    pub fn prepare(&self, budget: Budget) {
        let _ = View::new(self).conflict(budget.into());
    }

    /// Answers a query.
    pub fn ask(&self, query: &Query<'_>, budget: Budget) -> Reply {
        self.reply(query, budget, false)
    }

    /// Answers a query, and gives the dialectical trees too.
    pub fn explain(&self, query: &Query<'_>, budget: Budget) -> Reply {
        self.reply(query, budget, true)
    }

    /// Answers a question.
    ///
    /// # Errors
    /// Some part of it does not parse.
    pub fn answer(&self, question: &Question, budget: Budget) -> Result<Reply, String> {
        Ok(self.reply(&question.parse()?, budget, question.explain))
    }

    fn reply(&self, query: &Query<'_>, budget: Budget, explains: bool) -> Reply {
        let (mut view, mut set_aside) = (View::new(self), Vec::new());
        for (operator, clauses) in &query.context {
            match view.apply(*operator, clauses) {
                Ok(facts) => set_aside.push(facts),
                Err(conflicts) => return Reply { conflicts, ..Reply::of(Answer::Invalid) },
            }
        }
        match view.answer(&query.goal, budget.into(), explains) {
            Ok(found) => Reply { set_aside, ..found },
            Err(fault) => Reply::over_budget(fault),
        }
    }
}
