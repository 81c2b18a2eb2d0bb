//! What a module says about its defeasible beliefs beside its rules: `.delp` files, priorities and `revise`.

use std::path::Path;

use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{Literal, Rule};
use conatus_syntax::delp::{Clause, Statement, parse_program};

use super::{Belief, Expander, Scope, misused};
use crate::sources::{FileId, Location};
use crate::tree;

#[derive(Default)]
pub(crate) struct Theory {
    /// The stronger and the weaker rule of each.
    pub(crate) priorities: Vec<(FileId, [Rule; 2])>,
    pub(crate) uses_priorities: bool,
    /// The `.delp` files that the module includes.
    pub(crate) programs: Vec<FileId>,
    /// Where `revise` stands.
    pub(crate) revision: Option<Location>,
    /// Once the theory has been laid out: for each belief, whether it is a rule that the reasoner must not run.
    pub(crate) accounts_for: Vec<bool>,
}

pub(crate) fn is_delp(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("delp"))
}

impl Expander<'_> {
    /// Takes in a `.delp` file.
    pub(super) fn program(&mut self, file: FileId, scope: &Scope) {
        let (beliefs, theory) = (&mut self.module.beliefs, &mut self.module.theory);
        let scoped = |clause: &Clause<'_>| {
            let mut rule = clause.to_tree();
            scope.rule(&mut rule);
            rule
        };
        let errors = parse_program(&self.reader.sources[file].text, |statement| match statement {
            Statement::Clause(fact) if !fact.is_defeasible && fact.body.is_empty() => {
                beliefs.push((file, Belief::of(scoped(&fact).head)));
            }
            Statement::Clause(rule) => beliefs.push((file, Belief::Rule(scoped(&rule)))),
            Statement::Priority(stronger, weaker) => theory.priorities.push((file, [&stronger, &weaker].map(scoped))),
            Statement::Criterion { uses_priorities } => theory.uses_priorities = uses_priorities,
        });
        theory.programs.push(file);
        self.reader.report_all(file, errors);
    }

    pub(super) fn revise(&mut self, file: FileId, call: &Literal) -> Result<(), Diagnostic> {
        if !matches!(&call.arguments[..], [policy] if tree::as_text(policy) == Some("oldest")) {
            return Err(misused(call, "{ revise(oldest) }"));
        }
        self.module.theory.revision = Some(Location { file, span: call.span });
        Ok(())
    }
}
