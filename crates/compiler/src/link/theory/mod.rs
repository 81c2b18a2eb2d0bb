//! The theory of a module: its defeasible rules and its plain `:-` rules, laid out for the engine's reasoner.
//!
//! Any other `:-` rule stays code, and its answers count as facts. The conjuncts of a defeasible rule that are no
//! literals become one such rule, its test.

mod builder;
mod reach;
mod shapes;

use conatus_engine::image::Action;
use conatus_syntax::ast::Rule;

use super::Origins;
use super::pool::ImagePool;
use crate::expand::{Belief, Module};
use crate::sources::{FileId, Location};
use crate::tree::Node;
use builder::Builder;
use reach::{Reach, key};
use shapes::consulted;

fn rules(module: &Module) -> impl Iterator<Item = (FileId, &Rule)> {
    module.beliefs.iter().filter_map(|(file, it)| if let Belief::Rule(rule) = it { Some((*file, rule)) } else { None })
}

/// Where a module has a defeasible rule, or `revise`.
pub(crate) fn places(module: &Module) -> impl Iterator<Item = Location> {
    let defeasible = rules(module).filter(|(_, rule)| rule.is_defeasible);
    defeasible.map(|(file, rule)| Location { file, span: rule.span }).chain(module.theory.revision)
}

pub(crate) fn is_wanted(module: &Module) -> bool {
    let mut is_wanted = places(module).next().is_some();
    let name = Action::Answer.declaration().name;
    module.walk(|_, node| is_wanted |= matches!(node, Node::Literal(it) if it.short_name() == name));
    is_wanted
}

/// Lays a module's theory out, and gives the address of its bindings. The defeasible rules leave the module.
pub(super) fn lay_out(module: &mut Module, origins: &Origins<'_>, pool: &mut ImagePool) -> u32 {
    let functions = &module.functions;
    let of_kind =
        |wanted: &dyn Fn(&Rule) -> bool| rules(module).map(|it| it.1).filter(|it| wanted(it)).collect::<Vec<_>>();
    let is_strict = |rule: &Rule| !rule.is_defeasible && shapes::is_strict(rule, functions);
    let (defeasible, strict) = (of_kind(&|rule| rule.is_defeasible), of_kind(&is_strict));
    let others = of_kind(&|rule| !rule.is_defeasible && !is_strict(rule));
    let premises: Vec<_> = defeasible.iter().flat_map(|rule| consulted(&rule.body)).map(key).collect();
    let reach = Reach::of(&defeasible, &premises, &strict, &others);
    let mut builder = Builder::new(pool, origins, functions, reach);

    let mut accounts_for = Vec::new();
    for (file, belief) in &module.beliefs {
        match belief {
            Belief::Fact(_) => accounts_for.push(false),
            Belief::Rule(rule) if rule.is_defeasible => builder.defeasible_rule(*file, rule),
            Belief::Rule(rule) => accounts_for.push(builder.other_rule(*file, rule)),
        }
    }
    module.theory.priorities.iter().for_each(|(_, rules)| builder.priority(rules));
    if builder.has_unbound_rule() {
        // Its instances are those over all constants of a `.delp` file, whether or not a rule reaches their facts.
        for (_, belief) in module.beliefs.iter().filter(|(file, _)| module.theory.programs.contains(file)) {
            if let Belief::Fact(fact) = belief {
                fact.arguments.iter().for_each(|argument| _ = builder.constant(argument));
            }
        }
    }
    let bindings = builder.finish(module.theory.uses_priorities);
    module.beliefs.retain(|(_, belief)| !matches!(belief, Belief::Rule(rule) if rule.is_defeasible));
    module.theory.accounts_for = accounts_for;
    bindings
}
