//! Problems with a query. A misspelt name is simply false in every state, which would pass for a proof.

mod bindings;
mod calls;
mod names;

use std::collections::BTreeSet;

use conatus_compiler::{Build, resolve_namespaces};
use conatus_syntax::ast::{Literal, Term};
use conatus_syntax::query::Query;
use conatus_syntax::{Diagnostic, Node};

fn indicator(literal: &Literal) -> String {
    let namespace = literal.namespace.as_ref().map_or_else(String::new, |name| format!("{}::", name.as_str()));
    format!(
        "`{namespace}{}{}/{}`",
        if literal.negated { "~" } else { "" },
        literal.name.as_str(),
        literal.arguments.len()
    )
}

fn problems(formula: &Term, build: &Build) -> Vec<Diagnostic> {
    let (mut found, mut unknown) = (names::problems(formula, build), Vec::new());
    calls::misplaced_calls(Node::Term(formula), false, build, &mut found);
    found.extend(bindings::problems(formula, build));
    calls::unknown_calls(Node::Term(formula), false, build, &mut unknown);
    unknown.retain(|problem| found.iter().all(|other| other.span != problem.span));
    found.append(&mut unknown);
    found
}

pub(super) fn of(query: &Query, build: &Build) -> Vec<Diagnostic> {
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    for (mut formula, span) in query.conditions.iter().cloned() {
        resolve_namespaces(&mut formula);
        let placed = |problem: Diagnostic| Diagnostic { span: problem.span.after(span.start), ..problem };
        all.extend(problems(&formula, build).into_iter().map(placed));
        for name in Node::Term(&formula).variables().into_iter().filter(|&name| !seen.insert(name.to_owned())) {
            let doubt = Diagnostic::warning(span, format!("`{name}` is not the `{name}` of another state formula"));
            all.push(
                doubt.with_hint(
                    "each has its own variables; within one, write `not (p(X) & not q(X))` for an implication",
                ),
            );
        }
    }
    all
}
