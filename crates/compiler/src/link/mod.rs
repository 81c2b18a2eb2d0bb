//! Lays a project out as an image: the routines of each program, and then the tables that find them.

mod board;
mod built_in;
mod features;
mod indexes;
mod labels;
mod pool;
mod programs;
pub(crate) mod theory;

use std::sync::Arc;

use conatus_engine::image::{HEADER_WORDS, MAGIC, Name, Section, Trigger, VERSION, change, feature, option, routine};
use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{Literal, Rule};
use rustc_hash::FxHashMap;

use crate::assemble::{Assembler, Initial, Origin, Pool};
use crate::expand::{self, Belief, Functions, Module, Scope, SearchPath};
use crate::project::{Blueprint, Entry, Project};
use crate::sources::{FileId, Reader, Sources};
use crate::{Build, Deferred, Settings, Vocabulary, lint, tree};
use features::Usage;
use indexes::Indexed;
pub(crate) use labels::label_plans;
pub use pool::DebugTable;
use pool::ImagePool;

/// How many agents have their names in the image.
const MOST_NAMES: usize = 1 << 16;

/// The compiled clauses of one agent file, which all its programs share.
struct Library {
    module: Module,
    /// The routine of each of the module's rules, in order.
    rules: Vec<u32>,
    plans: Vec<Indexed>,
    handles_mail: bool,
    /// The address of its theory's bindings, or zero.
    theory: u32,
}

/// Makes the [`Origin`] of each file.
pub(crate) struct Origins<'a> {
    sources: &'a Sources,
    urls: FxHashMap<FileId, String>,
}

impl<'a> Origins<'a> {
    pub(crate) fn new(sources: &'a Sources, search_path: &SearchPath) -> Self {
        Origins { sources, urls: sources.iter().map(|(id, file)| (id, search_path.url(&file.path))).collect() }
    }

    pub(crate) fn of<'b>(&'b self, file: Option<FileId>, functions: &'b Functions) -> Origin<'b> {
        let (url, lines) = (file.map_or("", |file| &self.urls[&file]), file.map(|file| &self.sources[file].lines));
        Origin { file, url, lines, functions, retries: None, offers: false, flags: 0 }
    }

    pub(crate) fn rules(&self, module: &Module, pool: &mut dyn Pool) -> Vec<u32> {
        let compile = |(position, (file, belief)): (usize, &(FileId, Belief))| match belief {
            Belief::Rule(rule) => {
                let flags =
                    if module.theory.accounts_for.get(position) == Some(&true) { routine::IN_THEORY } else { 0 };
                Some(
                    Assembler::new(pool, Origin { flags, ..self.of(Some(*file), &module.functions) })
                        .rule(rule)
                        .routine,
                )
            }
            Belief::Fact(_) => None,
        };
        module.beliefs.iter().enumerate().filter_map(compile).collect()
    }

    /// The beliefs of a module in the order in which they are added: each goes first, so the last comes first.
    pub(crate) fn beliefs<'b>(
        &'b self,
        module: &'b Module,
        rules: &'b [u32],
    ) -> impl Iterator<Item = (Origin<'b>, Initial<'b>)> {
        let mut rules = rules.iter().rev().copied();
        module.beliefs.iter().rev().map(move |(file, belief)| {
            let initial = match belief {
                Belief::Fact(fact) => Initial::Fact(fact),
                Belief::Rule(Rule { head, .. }) => Initial::Rule(head, rules.next().unwrap_or_default()),
            };
            (self.of(Some(*file), &module.functions), initial)
        })
    }

    pub(crate) fn goals<'b>(&'b self, module: &'b Module) -> impl Iterator<Item = (Origin<'b>, Initial<'b>)> {
        module.goals.iter().map(|(file, goal)| (self.of(Some(*file), &module.functions), Initial::Goal(goal)))
    }
}

pub(crate) fn link(mut project: Project, settings: &Settings, reader: &mut Reader) -> Build {
    let world_file = project.world.take();
    let (mut modules, mut usage, spawnable) = expand_all(&mut project, reader);
    let mut vocabulary = Vocabulary::default();
    modules.iter().for_each(|(_, module)| vocabulary.add_agent(module));
    project.blueprints.iter().for_each(|blueprint| vocabulary.add_blueprint(blueprint));
    if usage.creates_unknown_agents {
        vocabulary.open();
    }
    let blank_program = usage.creates_unknown_agents.then(|| {
        project.blueprints.push(Blueprint::default());
        project.blueprints.len() as u32 - 1
    });
    let world = world_file.map(|file| {
        let mut module = expand::expand(file, Name::Default.text(), 0, &project.search_path, reader);
        vocabulary.add_world(&module);
        usage.scan_world(&module);
        let shape = expand::shape_world(&mut module, project.blueprints.len() as u32, reader);
        project.blueprints.push(Blueprint { file: Some(file), options: option::WORLD, ..Blueprint::default() });
        // The same file may also be an agent's, by mistake.
        modules.insert(0, (Some(file), module));
        lint::check_world(&modules[..1], settings, reader);
        expand::WorldShape { file: Some(file), ..shape }
    });
    usage.features |= settings.features();
    let asked = if usage.asks { programs::load(&modules, &project, reader) } else { FxHashMap::default() };
    let mut pool = ImagePool::new();
    let heads = modules.iter().flat_map(|(_, module)| &module.laws).map(|(_, law)| &law.head);
    pool.clauses = heads.filter(|head| head.is_call()).map(|head| head.name.to_string()).collect();
    let with_clauses = pool.clauses.iter().fold(settings.clone(), Settings::with_host_name);
    lint::check(&modules[world.iter().len()..], &project.blueprints, &with_clauses, reader);
    // As symbols, the names of agents are one word each in messages and sources.
    project.entries.iter().flat_map(Entry::names).take(MOST_NAMES).for_each(|name| _ = pool.atom(&name));
    let interface =
        settings.board.as_ref().map(|it| board::prepare(it, &project, &modules, &mut usage, &mut pool, reader));
    if usage.features & feature::INTEGERS != 0 {
        modules.iter().for_each(|(_, module)| crate::device::check_integers(module, reader));
    }
    let origins = Origins::new(&reader.sources, &project.search_path);
    let (solvers, prelude) = (built_in::solvers(&mut pool), built_in::prelude(&mut pool));
    let compile = |(file, mut module): (_, Module)| {
        module.add_host_functions(&settings.host_functions);
        (file, compile_library(module, &prelude, &usage, &origins, &mut pool))
    };
    let blank = (settings.board.is_none() || modules.is_empty()).then(|| (None, Module::default()));
    let libraries: Vec<_> = modules.into_iter().chain(blank).map(compile).collect();
    let library_of =
        |blueprint: &Blueprint| libraries.iter().position(|(file, _)| *file == blueprint.file).unwrap_or_default();

    let starts: Vec<_> = (project.blueprints.iter().zip(0..))
        .map(|(blueprint, number)| match blank_program == Some(number) {
            true => built_in::blank_start(&mut pool),
            false => compile_start(blueprint, &libraries[library_of(blueprint)].1, &origins, &mut pool),
        })
        .collect();
    let tables: Vec<_> = libraries.iter().map(|(_, library)| indexes::lay_out(&library.plans, &mut pool)).collect();
    let mut programs = vec![starts.len() as u32];
    for (blueprint, start) in project.blueprints.iter().zip(starts) {
        let library = library_of(blueprint);
        let Library { handles_mail, theory, ref module, .. } = libraries[library].1;
        let mut options = blueprint.options | if handles_mail { option::HANDLES_MAIL } else { 0 };
        options |= if module.theory.revision.is_some() { option::REVISES } else { 0 };
        programs.push(pool.append(&[start, options, tables[library].0, tables[library].1]));
        if usage.features & feature::DEFEASIBLE != 0 {
            pool.append(&[theory]);
        }
    }
    let (solvers, programs) = (pool.append(&solvers), pool.append(&programs));
    let sections = [
        (Section::Magic, MAGIC),
        (Section::Version, VERSION),
        (Section::Fuel, settings.fuel()),
        (Section::Features, usage.features),
        (Section::Solvers, solvers),
        (Section::Programs, programs),
    ];
    let functions = project
        .blueprints
        .iter()
        .map(|blueprint| libraries[library_of(blueprint)].1.module.functions.clone())
        .collect();
    let retries =
        project.blueprints.iter().map(|blueprint| libraries[library_of(blueprint)].1.module.retries.clone()).collect();
    let mut device = interface.and_then(|interface| board::conclude(interface, &project.entries, &mut pool));
    let (mut words, debug, problems) = pool.finish();
    sections.into_iter().for_each(|(section, value)| words[section as usize] = value);
    words[Section::ALL.len()..HEADER_WORDS].copy_from_slice(settings.limits());
    device.iter_mut().for_each(|device| board::narrow(&mut words, &mut device.reach));
    problems.into_iter().for_each(|problem| reader.report(problem.file, problem.diagnostic));
    let (entries, search_path, files) = (project.entries, project.search_path, Arc::clone(&reader.files));
    let host_functions = settings.host_functions.clone();
    Build {
        name: project.name,
        image: words.into(),
        device,
        entries,
        debug,
        spawnable,
        asked,
        blank_program,
        functions,
        retries,
        world,
        vocabulary,
        sources: Arc::default(),
        host_functions,
        search_path,
        files,
    }
}

type Modules = Vec<(Option<FileId>, Module)>;

/// Expands the file of each blueprint. A file that `.create_agent` names becomes a blueprint too.
fn expand_all(project: &mut Project, reader: &mut Reader) -> (Modules, Usage, Vec<(String, u32)>) {
    let (mut modules, mut usage, mut spawnable) = (Modules::new(), Usage::default(), Vec::<(String, u32)>::new());
    let mut next = 0;
    while let Some(blueprint) = project.blueprints.get(next) {
        next += 1;
        let Some(file) = blueprint.file.filter(|_| modules.iter().all(|(known, _)| *known != blueprint.file)) else {
            continue;
        };
        let mut module = expand::expand(file, Name::Default.text(), 0, &project.search_path, reader);
        expand::check_agent(&mut module, reader);
        label_plans(&mut module, true, &project.search_path, reader);
        for name in usage.scan(&module) {
            // A file that is missing now may be written before it is needed.
            if let Ok(file) = project.search_path.find(&name, None, reader) {
                if spawnable.iter().all(|(known, _)| *known != name) {
                    spawnable.push((name, project.blueprints.len() as u32));
                    project.blueprints.push(Blueprint { file: Some(file), ..Blueprint::default() });
                }
            } else {
                usage.expect_unknown_code();
            }
        }
        modules.push((Some(file), module));
    }
    (modules, usage, spawnable)
}

fn compile_library(
    mut module: Module,
    prelude: &[Indexed],
    usage: &Usage,
    origins: &Origins<'_>,
    pool: &mut ImagePool,
) -> Library {
    let has_theory = usage.features & feature::DEFEASIBLE != 0 && theory::is_wanted(&module);
    let theory = if has_theory { theory::lay_out(&mut module, origins, pool) } else { 0 };
    let rules = origins.rules(&module, pool);
    let is_selector = |belief: &Belief| matches!(belief, Belief::Rule(Rule { head, .. }) if tree::functor(head) == Some(Name::SelectOption.text()));
    let flags = if module.beliefs.iter().any(|(_, belief)| is_selector(belief)) { routine::CONSULTS } else { 0 };
    let offers = usage.features & feature::OPEN_CHOICES != 0;
    let origin =
        |file| Origin { flags, offers, retries: Some(&module.retries), ..origins.of(Some(file), &module.functions) };
    // Off a device, code that is compiled at run time may have an `achieve` too.
    let establishes = usage.establishes || pool.survey.is_none();
    let mut plans = Vec::new();
    if establishes {
        plans.extend(built_in::already_achieved(pool));
    }
    for (file, plan) in &module.plans {
        plans.push(Indexed::new(plan, Assembler::new(pool, origin(*file)).plan(plan)));
        if let Some(formula) = &plan.achieves {
            let Some(head) = tree::as_head(&Deferred::with(&module.functions, formula, 0).formula) else {
                pool.report(Some(*file), Diagnostic::error(formula.span, "a plan achieves a literal or a formula"));
                continue;
            };
            plans.push(Indexed::about(
                Trigger::Establish,
                &head,
                Assembler::new(pool, origin(*file)).plan_for(Trigger::Establish, &head, plan),
            ));
        }
    }
    if establishes {
        plans.extend(built_in::achieve_parts(pool));
    }
    for (file, law) in &module.laws {
        plans.push(Indexed::about(Trigger::Action, &law.head, Assembler::new(pool, origin(*file)).law(law)));
    }
    plans.extend_from_slice(prelude);
    let handles_mail = handles_mail(&module);
    Library { module, rules, plans, handles_mail, theory }
}

fn handles_mail(module: &Module) -> bool {
    module.plans.iter().any(|(_, plan)| tree::functor(&plan.trigger.literal) == Some(Name::KqmlReceived.text()))
}

fn compile_start(blueprint: &Blueprint, library: &Library, origins: &Origins<'_>, pool: &mut ImagePool) -> u32 {
    let mut extra = Module { functions: library.module.functions.clone(), ..Module::default() };
    if let Some(file) = blueprint.origin {
        let scoped = |literal: &Literal| {
            let mut literal = literal.clone();
            Scope::of_module(Name::Default.text().into()).top_literal(&mut literal);
            literal
        };
        // A project's beliefs are added in the order written.
        extra.beliefs.extend(blueprint.beliefs.iter().rev().map(|belief| (file, Belief::of(scoped(belief)))));
        extra.goals.extend(blueprint.goals.iter().map(|goal| (file, scoped(goal))));
    }
    let (module, extra_rules) = (&library.module, origins.rules(&extra, pool));
    let mut beliefs: Vec<_> = origins.beliefs(&extra, &extra_rules).collect();
    let mut own: Vec<_> = origins.beliefs(module, &library.rules).collect();
    if blueprint.options & option::WORLD != 0 {
        // Each rule of a world goes last, and its facts have no order.
        own.reverse();
    }
    let revises = module.theory.revision.is_some();
    if revises {
        // Facts age as they are added, so these come in source order, each goes last, and the project's follow them.
        let is_key = |(_, belief): &mut _| matches!(belief, Initial::Fact(fact) if tree::namespace(fact) == "conatus");
        own.reverse();
        own.extend(beliefs.extract_if(.., |belief| !is_key(belief)));
    }
    let initials = beliefs.into_iter().chain(own).chain(origins.goals(&extra)).chain(origins.goals(module));
    let bits = if revises { change::LAST } else { 0 };
    Assembler::new(pool, origins.of(blueprint.file, &module.functions)).initials(initials, bits)
}
