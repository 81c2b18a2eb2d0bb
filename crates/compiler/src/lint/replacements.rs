//! `-+b` on a predicate with several facts, of which it removes the first whatever its arguments.

use conatus_syntax::ast::StepOp;
use rustc_hash::FxHashMap;

use super::{Certainty, Report, Signature, for_each_step};
use crate::expand::{Belief, Module};

pub(super) fn check(module: &Module, report: &mut Report) {
    let mut steps = Vec::new();
    for_each_step(module, &mut |file, operator, literal| {
        if operator == StepOp::Replace {
            steps.extend(Signature::of(literal).map(|predicate| (file, literal.span, predicate)));
        }
    });
    if steps.is_empty() {
        return;
    }
    let mut facts: FxHashMap<_, usize> = steps.iter().map(|&(.., predicate)| (predicate, 0)).collect();
    for (_, belief) in &module.beliefs {
        if let Belief::Fact(fact) = belief
            && let Some(count) = Signature::of(fact).and_then(|predicate| facts.get_mut(&predicate))
        {
            *count += 1;
        }
    }
    for (file, span, predicate) in steps.into_iter().filter(|(.., predicate)| facts[predicate] > 1) {
        // With several arguments, one of them is most likely meant as a key.
        let certainty = if predicate.arity > 1 { Certainty::Fault } else { Certainty::Doubt };
        let message = format!("`-+` removes the first `{predicate}` fact, whatever its arguments");
        let hint = format!(
            "there are {} of them at the start: remove the one that you mean with `-`, and then add with `+`",
            facts[&predicate]
        );
        report.warn(certainty, file, span, message, hint);
    }
}
