//! The `.delp` files that `.ask` may be given. They are read with the sources, so a run never has to.

use conatus_defeasible::Program;
use conatus_engine::image::Action;
use conatus_syntax::ast::{SmolStr, Term, TermKind};
use rustc_hash::FxHashMap;

use super::Modules;
use crate::expand::is_delp;
use crate::project::Project;
use crate::sources::Reader;
use crate::tree::{self, Node};

/// Loads each file that a string of the project names, if some agent calls `.ask`.
pub(super) fn load(modules: &Modules, project: &Project, reader: &mut Reader) -> FxHashMap<SmolStr, Program> {
    let (mut names, mut first_arguments) = (Vec::new(), Vec::new());
    let mut visit = |file, node| match node {
        Node::Term(Term { kind: TermKind::String(name), span }) => names.push((name, (file, *span))),
        Node::Literal(call) if tree::action(call) == Some(Action::Ask) => {
            first_arguments.extend(call.arguments.first().map(|it| (file, it.span)));
        }
        _ => {}
    };
    modules.iter().for_each(|(_, module)| module.walk(|file, node| visit(Some(file), node)));
    for blueprint in &project.blueprints {
        let literals = blueprint.beliefs.iter().chain(&blueprint.goals);
        literals.for_each(|literal| Node::Literal(literal).walk(&mut |node| visit(blueprint.origin, node)));
    }
    let mut programs = FxHashMap::default();
    for (name, (file, span)) in names.into_iter().filter(|_| !first_arguments.is_empty()) {
        if !is_delp(name.as_str().as_ref()) || name.contains("://") || programs.contains_key(name) {
            continue;
        }
        match project.search_path.find(name, None, reader) {
            Ok(source) => match Program::parse(&reader.sources[source].text) {
                Ok(program) => _ = programs.insert(name.clone(), program),
                Err(errors) => reader.report_all(source, errors),
            },
            Err(problem) if first_arguments.contains(&(file, span)) => {
                reader.report(file, conatus_syntax::Diagnostic { span, ..problem });
            }
            // The string may be meant for something else.
            Err(_) => {}
        }
    }
    programs
}
