//! The tables that find the plans for an event, by its trigger, its predicate and one of its arguments.

use std::collections::BTreeMap;

use conatus_engine::Word;
use conatus_engine::image::{Name, OTHER_PREDICATE, Reach, Trigger, part};
use conatus_syntax::ast::{self, Literal, Plan};
use rustc_hash::FxHashMap;

use super::pool::ImagePool;
use crate::assemble::{Head, Pool, trigger_kind};
use crate::tree;

/// An index repeats each plan that takes any key under every key, so it is left out where that takes more words.
const MOST_REPEATS: usize = 1 << 16;

/// A compiled plan.
#[derive(Clone)]
pub(super) struct Indexed {
    head: Head,
    trigger: Trigger,
    /// Its trigger, if a variable in that makes it a plan for many predicates.
    open: Option<Literal>,
}

impl Indexed {
    pub(super) fn new(plan: &Plan, head: Head) -> Self {
        let ast::Trigger { operator, target, literal, .. } = &plan.trigger;
        Indexed::about(trigger_kind(*operator, *target), literal, head)
    }

    pub(super) fn about(trigger: Trigger, literal: &Literal, head: Head) -> Self {
        Indexed { head, trigger, open: Some(literal).filter(|it| tree::is_open(it)).cloned() }
    }

    fn key(&self, position: usize) -> Word {
        self.head.keys.get(position).copied().unwrap_or(Word::NULL)
    }
}

/// Whether a trigger with a variable may match a predicate. Mail is kept from a plan that takes every goal.
fn covers(trigger: &Literal, [functor, namespace, shape]: [u32; 3], pool: &mut ImagePool) -> bool {
    let in_namespace = match &trigger.namespace {
        Some(ast::Name::Variable(_)) => true,
        Some(ast::Name::Atom(name)) => pool.atom(name) == namespace,
        None => namespace == Name::Default.word().0,
    };
    in_namespace
        && match tree::functor(trigger) {
            Some(name) => {
                pool.atom(name) == functor
                    && shape == (trigger.arguments.len() as u32) << 1 | u32::from(trigger.negated)
            }
            None => (shape & 1 == 1 || !trigger.negated) && [functor, shape] != [Name::KqmlReceived.word().0, 4 << 1],
        }
}

/// Writes each distinct table once.
struct Tables<'a> {
    pool: &'a mut ImagePool,
    written: FxHashMap<Vec<u32>, u32>,
}

impl Tables<'_> {
    fn write(&mut self, words: Vec<u32>) -> u32 {
        *self.written.entry(words).or_insert_with_key(|words| self.pool.append(words))
    }

    fn list<'b>(&mut self, plans: impl Iterator<Item = &'b Indexed>) -> u32 {
        self.write(plans.map(|plan| plan.head.routine).chain([0]).collect())
    }

    /// An index by the argument that tells most of these plans apart.
    fn index(&mut self, plans: &[&Indexed]) -> u32 {
        let arity = plans.iter().map(|plan| plan.head.keys.len()).max().unwrap_or(0);
        let group = |position| {
            let mut groups = BTreeMap::<Word, Vec<usize>>::new();
            plans
                .iter()
                .enumerate()
                .for_each(|(order, plan)| groups.entry(plan.key(position)).or_default().push(order));
            (groups.remove(&Word::NULL).unwrap_or_default(), groups, position)
        };
        let affordable =
            (0..arity).map(group).filter(|(unkeyed, groups, _)| unkeyed.len() * groups.len() <= MOST_REPEATS);
        let (unkeyed, groups, position) =
            affordable.rev().max_by_key(|(_, groups, _)| groups.len()).unwrap_or_default();
        let all = self.list(plans.iter().copied());
        if let Some(survey) = &self.pool.survey {
            // A device tries each plan in turn. It only needs to know when none can match, as that takes less fuel.
            let is_closed = unkeyed.is_empty() && plans.iter().all(|plan| !plan.trigger.is_belief());
            let keys = match groups.into_keys().map(|key| key.0) {
                _ if !survey.reach.has(part::TERMS) => Vec::new(),
                keys if is_closed && keys.len() > 0 => {
                    [keys.len() as u32, position as u32].into_iter().chain(keys).collect()
                }
                _ => vec![0],
            };
            return self.write([vec![all], keys].concat());
        }
        let any = self.list(unkeyed.iter().map(|&order| plans[order]));
        let mut index = vec![all, position as u32, any, groups.len() as u32];
        for (key, mut members) in groups {
            members.extend(&unkeyed);
            members.sort_unstable();
            index.extend([key.0, self.list(members.into_iter().map(|order| plans[order]))]);
        }
        self.write(index)
    }
}

/// Gives the address of the list of all plans, and that of the table of triggers. No predicate may be added later.
pub(super) fn lay_out(plans: &[Indexed], pool: &mut ImagePool) -> (u32, u32) {
    let mut about = vec![Vec::new(); pool.predicates.len()];
    for plan in plans {
        let Some(trigger) = &plan.open else {
            about[plan.head.predicate as usize].push(plan);
            continue;
        };
        for (predicate, plans) in about.iter_mut().enumerate() {
            if predicate == OTHER_PREDICATE as usize || covers(trigger, pool.predicates[predicate], pool) {
                plans.push(plan);
            }
        }
    }
    let reach = pool.survey.as_ref().map_or(Reach::ALL, |survey| survey.reach);
    let triggers =
        &Trigger::ALL[..Trigger::ALL.iter().rposition(|&it| reach.has_trigger(it)).map_or(0, |last| last + 1)];
    let mut tables = Tables { pool, written: FxHashMap::default() };
    let mut rows = Vec::with_capacity(about.len());
    for plans in about {
        let index_of = |trigger: &Trigger| {
            let own: Vec<_> = plans.iter().copied().filter(|plan| plan.trigger == *trigger).collect();
            if own.is_empty() { 0 } else { tables.index(&own) }
        };
        let row = triggers.iter().map(index_of).collect();
        rows.push(tables.write(row));
    }
    (tables.list(plans.iter().filter(|_| reach.has(part::REFLECTION))), tables.write(rows))
}
