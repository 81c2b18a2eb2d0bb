//! The actions and sensors of a program.

use std::collections::{BTreeMap, BTreeSet};

use conatus_engine::Word;
use conatus_engine::image::{Name, OTHER_PREDICATE};
use conatus_syntax::ast::{Law, Literal, Rule};

use super::roles::{self, Role};
use super::{Board, Port, Signature};
use crate::assemble::Pool;
use crate::expand::{Belief, Module};
use crate::sources::Location;
use crate::tree;

pub(crate) struct Interface {
    pub(crate) actions: Vec<Port>,
    pub(crate) sensors: Vec<Port>,
}

impl Signature {
    pub(crate) fn of(literal: &Literal) -> Option<Signature> {
        let name = tree::functor(literal)?.to_owned();
        Some(Signature { name, negated: literal.negated, arity: literal.arguments.len() })
    }

    fn predicate(&self, namespace: &str, pool: &mut dyn Pool) -> u32 {
        pool.predicate(&self.name, namespace, (self.arity as u32) << 1 | u32::from(self.negated))
    }
}

/// Whether a clause takes every action of its name, so that none reaches the board.
fn takes_all(law: &Law) -> bool {
    let variables = law.head.arguments.iter().filter(|it| tree::is_plain_variable(it)).filter_map(tree::as_literal);
    let (anonymous, named): (Vec<_>, Vec<_>) =
        variables.map(|it| it.name.as_str()).partition(|it| tree::is_anonymous(it));
    anonymous.len() + BTreeSet::from_iter(named).len() == law.head.arguments.len()
}

impl Interface {
    /// Also gives every belief a predicate, as a device has no others.
    pub(crate) fn of(module: &Module, board: &Board, pool: &mut dyn Pool) -> Interface {
        let mut awaited = Vec::new();
        roles::walk(module, |_, node| awaited.extend(roles::awaited_change(node)));
        let (mut performed, mut consulted) = (BTreeMap::new(), BTreeMap::new());
        let (mut supplied, mut removed) = (BTreeSet::new(), BTreeSet::new());
        roles::for_each(module, |file, role, literal| {
            let Some(signature) = Signature::of(literal).filter(|_| !tree::is_open(literal)) else { return };
            let (location, namespace) = (Location { file, span: literal.span }, tree::namespace(literal));
            if role == Role::Performed {
                performed.entry(Signature { negated: false, ..signature }).or_insert(location);
                return;
            }
            signature.predicate(namespace, pool);
            match if awaited.iter().any(|&it| std::ptr::eq(it, literal)) { Role::Consulted } else { role } {
                _ if namespace != Name::Default.text() => {}
                Role::Consulted => _ = consulted.entry(signature).or_insert(location),
                Role::Supplied => _ = supplied.insert(signature),
                Role::Removed => _ = removed.insert(signature),
                Role::Goal | Role::Performed => {}
            }
        });
        for (_, law) in module.laws.iter().filter(|(_, law)| takes_all(law)) {
            Signature::of(&law.head).into_iter().for_each(|head| _ = performed.remove(&head));
        }

        // What argues for a literal also settles its complement.
        for (_, belief) in &module.beliefs {
            if let Belief::Rule(Rule { head, is_defeasible: true, .. }) = belief {
                supplied.extend(Signature::of(head).map(|it| Signature { negated: !it.negated, ..it }));
            }
        }

        let is_own =
            |name: &str| [Name::JagSleeping, Name::JagAwaking, Name::JagShuttingDown].map(Name::text).contains(&name);
        let inferred =
            consulted.keys().filter(|it| board.infers_sensors && !supplied.contains(it) && !is_own(&it.name));
        let mut port = |signature: &Signature, location, is_sensor| Port {
            functor: Word(pool.atom(&signature.name)),
            predicate: if is_sensor { signature.predicate(Name::Default.text(), pool) } else { OTHER_PREDICATE },
            is_shared: is_sensor && (supplied.contains(signature) || removed.contains(signature)),
            signature: signature.clone(),
            location,
        };
        let sensors = BTreeSet::from_iter(inferred.chain(&board.sensors));
        Interface {
            sensors: sensors.into_iter().map(|it| port(it, consulted.get(it).copied(), true)).collect(),
            actions: performed.iter().map(|(it, &location)| port(it, Some(location), false)).collect(),
        }
    }
}
