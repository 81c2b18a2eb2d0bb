//! A test file: its `@[test]` plans, and a program in which the host can start each of them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use conatus_engine::image::Name;
use conatus_syntax::ast::{Item, Plan, TermKind, TriggerOp, TriggerTarget};
use conatus_syntax::{Diagnostic, parse_project, parse_source};

use crate::expand::{self, SearchPath, standard};
use crate::project::{self, Blueprint, Project, Verbosity};
use crate::sources::{FileId, Files, Location, Reader, Sources};
use crate::{Compilation, Settings, link, tree};

/// One `@[test]` plan.
#[derive(Clone, Debug)]
pub struct Test {
    /// Its goal, as text.
    pub name: String,
    /// Its trigger, and those of the later test plans that stand in for it when its context is false.
    pub plans: Vec<Location>,
}

/// A compiled test file.
pub struct Suite {
    /// The tests, in library order. The goal `NAMESPACE::GOAL(N)` runs number `N`, and then calls `.test.done`.
    pub tests: Vec<Test>,
    /// One agent, named after the file. A file that has no test is not built.
    pub compilation: Compilation,
}

impl Suite {
    /// The namespace of the goal that runs a test. It keeps that goal from a program's catch-all plans.
    pub const NAMESPACE: &str = "conatus";
    /// The name of that goal.
    pub const GOAL: &str = "test";

    /// Compiles a test file. Other files are looked for in `folders`, and on the source paths of `projects`.
    pub fn compile(
        path: &Path,
        folders: &[PathBuf],
        projects: &[PathBuf],
        settings: &Settings,
        files: Arc<dyn Files>,
    ) -> Suite {
        let own_folder = path.parent().map(Path::to_owned);
        let project_folders = projects.iter().flat_map(|project| source_folders(project, &files));
        let search_path =
            SearchPath::for_tests(own_folder.into_iter().chain(folders.iter().cloned()).chain(project_folders));
        let mut reader = Reader::new(files).with(settings);
        let tests = project::open(path, &mut reader).map(|file| find_tests(file, &search_path, &mut reader));
        let tests = tests.unwrap_or_default();
        let build = (!tests.is_empty()).then(|| {
            let file = Some(standard::add("tests.asl", &driver(path, &tests), &mut reader));
            let world = settings.world.as_ref().and_then(|path| project::open(path, &mut reader));
            let mut project = Project { name: None, search_path, entries: Vec::new(), blueprints: Vec::new(), world };
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            project.add(&name, 1, Verbosity::Normal, Blueprint { file, ..Blueprint::default() });
            link::link(project, settings, &mut reader)
        });
        Suite { tests, compilation: Compilation::of(reader, build) }
    }

    /// The trigger of each plan in the user's files that is not itself a test.
    pub fn plans_under_test(sources: &Sources) -> Vec<Location> {
        let mut triggers = Vec::new();
        for (file, source) in sources.iter().filter(|(_, source)| !source.is_built_in()) {
            visit_plans(&parse_source(&source.text).tree.items, &mut |plan| {
                triggers.extend((!is_test(plan)).then_some(Location { file, span: plan.trigger.span }))
            });
        }
        triggers
    }
}

fn visit_plans(items: &[Item], visit: &mut dyn FnMut(&Plan)) {
    fn visit_plan(plan: &Plan, visit: &mut dyn FnMut(&Plan)) {
        visit(plan);
        plan.sub_plans.iter().for_each(|sub_plan| visit_plan(sub_plan, visit));
    }
    for item in items {
        match item {
            Item::Plan(plan) => visit_plan(plan, visit),
            Item::Directive(directive) => visit_plans(directive.block.as_deref().unwrap_or_default(), visit),
            _ => {}
        }
    }
}

/// A project's folder and its source path. Its problems are left to the commands that run it.
fn source_folders(project: &Path, files: &Arc<dyn Files>) -> Vec<PathBuf> {
    let mut reader = Reader::new(Arc::clone(files));
    let roots = reader.open(project).map(|file| reader.parse(file, parse_project).source_paths).unwrap_or_default();
    SearchPath::new(project.parent().unwrap_or(project), roots.iter().map(|root| &*root.text))
        .folders()
        .cloned()
        .collect()
}

fn is_test(plan: &Plan) -> bool {
    plan.label.as_ref().is_some_and(|label| tree::has_annotation(label, "test", 0))
}

fn has_context(plan: &Plan) -> bool {
    plan.context.as_ref().is_some_and(|context| match &context.kind {
        TermKind::Literal(literal) => tree::functor(literal) != Some(Name::True.text()),
        _ => true,
    })
}

fn find_tests(file: FileId, search_path: &SearchPath, reader: &mut Reader) -> Vec<Test> {
    let module = expand::expand(file, Name::Default.text(), 0, search_path, reader);
    let mut tests: Vec<(Test, &Plan)> = Vec::new();
    for (file, plan) in module.plans.iter().filter(|(_, plan)| is_test(plan)) {
        let goal = &plan.trigger.literal;
        let is_private = goal.namespace.as_ref().is_some_and(|name| name.as_str().starts_with('#'));
        if (plan.trigger.operator, plan.trigger.target) != (TriggerOp::Add, TriggerTarget::Achieve)
            || tree::is_open(goal)
            || is_private
        {
            let problem = Diagnostic::error(plan.trigger.span, "a test must be a plan for a named, public goal");
            reader.report(*file, problem.with_hint("write `@[test] +!name <- ...`"));
            continue;
        }
        let (name, trigger) = (goal.to_string(), Location { file: *file, span: plan.trigger.span });
        match tests.iter_mut().rfind(|(test, _)| test.name == name) {
            Some((test, last)) if has_context(last) || last.to_string() == plan.to_string() => {
                test.plans.push(trigger);
                *last = plan;
            }
            _ => tests.push((Test { name, plans: vec![trigger] }, plan)),
        }
    }
    tests.into_iter().map(|(test, _)| test).collect()
}

/// The assertions come first, ahead of any catch-all plan. The other goals come last, so a file may have its own.
fn driver(path: &Path, tests: &[Test]) -> String {
    let own = path.to_string_lossy().replace('\\', "/").replace('"', "\\\"");
    let mut text = String::new();
    for name in [standard::ASSERTIONS, &own, standard::TEST_GOALS] {
        let _ = writeln!(text, "{{ include(\"{name}\") }}");
    }
    for (number, test) in tests.iter().enumerate() {
        let _ = writeln!(text, "+!{}::{}({number}) <- !{}; .test.done.", Suite::NAMESPACE, Suite::GOAL, test.name);
    }
    text
}
