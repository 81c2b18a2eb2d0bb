//! Warnings about programs that compile, but are unlikely to mean what their authors meant.
//!
//! A lint reports a *fault* when the program is almost surely wrong, and a *doubt* otherwise. Doubts are shown only on
//! request. A lint that cannot tell stays silent, and each takes time in proportion to the program.

mod calls;
mod goals;
mod grid;
mod handlers;
mod loops;
mod replacements;
mod shadows;
mod spelling;
mod tries;
mod variables;

use conatus_engine::image::{Action, feature};
use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{Literal, Plan, Span, StepKind, StepOp, TermKind};

use crate::Settings;
use crate::expand::{Module, is_generated};
use crate::project::Blueprint;
use crate::sources::{FileId, Reader, Sources};
use crate::tree::{self, Node};

pub(crate) use spelling::Speller;

/// Checks the module of each agent file of a project.
pub(crate) fn check(
    modules: &[(Option<FileId>, Module)],
    blueprints: &[Blueprint],
    settings: &Settings,
    reader: &mut Reader,
) {
    // Clauses that did not parse are missing, and most lints would report their absence.
    let is_complete = !reader.has_errors();
    let mut report = Report { sources: &reader.sources, wants_doubts: settings.reports_doubts, warnings: Vec::new() };
    let uses = calls::check(modules, &settings.host_names, &mut report);
    let plans_travel = uses.iter().any(|uses| uses.sends_plans);
    for ((file, module), uses) in modules.iter().zip(uses).filter(|_| is_complete) {
        if !plans_travel && !uses.adds_unknown_plans {
            goals::check(module, blueprints.iter().filter(|blueprint| blueprint.file == *file), &mut report);
        }
        let takes_first_plan = !uses.chooses_among_plans && settings.features() & feature::OPEN_CHOICES == 0;
        if takes_first_plan && module.plans.iter().all(|(_, plan)| plan.achieves.is_none()) {
            shadows::check(module, &mut report);
        }
        variables::check(module, &mut report);
        replacements::check(module, &mut report);
        if report.wants_doubts {
            handlers::check(module, &mut report);
            loops::check(module, &mut report);
            tries::check(module, &mut report);
        }
    }
    report.warnings.into_iter().for_each(|(file, warning)| reader.report(file, warning));
}

/// Checks a world. It has no plans, so only its calls and its grid are looked at.
pub(crate) fn check_world(world: &[(Option<FileId>, Module)], settings: &Settings, reader: &mut Reader) {
    let mut report = Report { sources: &reader.sources, wants_doubts: false, warnings: Vec::new() };
    calls::check(world, &settings.host_names, &mut report);
    world.iter().for_each(|(file, module)| grid::check(*file, module, &mut report));
    report.warnings.into_iter().for_each(|(file, warning)| reader.report(file, warning));
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Certainty {
    Fault,
    Doubt,
}

struct Report<'a> {
    sources: &'a Sources,
    wants_doubts: bool,
    warnings: Vec<(FileId, Diagnostic)>,
}

impl Report<'_> {
    fn warn(&mut self, certainty: Certainty, file: FileId, span: Span, message: String, hint: impl Into<String>) {
        // Nobody can act on a warning about a file that is built in.
        if (certainty == Certainty::Fault || self.wants_doubts) && !self.sources[file].is_built_in() {
            self.warnings.push((file, Diagnostic::warning(span, message).with_hint(hint)));
        }
    }
}

/// What tells one predicate or goal from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Signature<'a> {
    namespace: &'a str,
    negated: bool,
    name: &'a str,
    arity: usize,
}

impl<'a> Signature<'a> {
    /// There is none when a variable stands for the name or the namespace.
    fn of(literal: &'a Literal) -> Option<Self> {
        let (namespace, name, arity) = (tree::namespace(literal), literal.name.as_str(), literal.arguments.len());
        (!tree::is_open(literal)).then_some(Signature { namespace, negated: literal.negated, name, arity })
    }
}

impl std::fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.namespace != "default" {
            write!(f, "{}::", crate::Mention::as_written(self.namespace))?;
        }
        write!(f, "{}{}/{}", if self.negated { "~" } else { "" }, self.name, self.arity)
    }
}

/// The plans that the author wrote, without their sub-plans.
fn written_plans(module: &Module) -> impl Iterator<Item = (FileId, &Plan)> {
    module.plans.iter().map(|(file, plan)| (*file, plan)).filter(|(_, plan)| !is_generated(plan))
}

/// The plans that the author wrote, with their sub-plans and those that they add with `.add_plan`.
fn plans_to_come(module: &Module) -> Vec<(FileId, &Plan)> {
    fn descend<'a>(node: Node<'a>, visit: &mut dyn FnMut(&'a Plan)) {
        match node {
            Node::Plan(plan) => visit(plan),
            Node::Literal(call) if tree::action(call) != Some(Action::AddPlan) => return,
            _ => {}
        }
        node.for_each_child(&mut |child| descend(child, visit));
    }
    let mut plans = Vec::new();
    written_plans(module).for_each(|(file, plan)| descend(Node::Plan(plan), &mut |plan| plans.push((file, plan))));
    plans
}

/// Visits each step on a literal that the module's own plans can take. Quoted code may be meant for another agent.
fn for_each_step<'a>(module: &'a Module, visit: &mut impl FnMut(FileId, StepOp, &'a Literal)) {
    fn descend<'a>(node: Node<'a>, visit: &mut dyn FnMut(StepOp, &'a Literal)) {
        match node {
            Node::Step(step) => match &step.kind {
                StepKind::Simple(operator, term) => {
                    tree::as_literal(term).into_iter().for_each(|l| visit(*operator, l))
                }
                _ => node.for_each_child(&mut |child| descend(child, visit)),
            },
            Node::Plan(_) => node.for_each_child(&mut |child| descend(child, visit)),
            Node::Term(_) | Node::Literal(_) => {}
        }
    }
    for (file, plan) in &module.plans {
        descend(Node::Plan(plan), &mut |operator, literal| visit(*file, operator, literal));
    }
}

fn is_unconditional(plan: &Plan) -> bool {
    plan.context.as_ref().is_none_or(|context| {
        matches!(&context.kind, TermKind::Literal(literal) if literal.name.as_str() == "true" && !literal.negated)
    })
}

fn count_of_arguments(count: usize) -> String {
    match count {
        0 => "no arguments".into(),
        1 => "1 argument".into(),
        _ => format!("{count} arguments"),
    }
}
