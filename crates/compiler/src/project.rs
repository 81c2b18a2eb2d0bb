//! What a target asks for: its agents, their files, and their options.

use std::path::{Path, PathBuf};

use conatus_engine::image::option;
use conatus_syntax::ast::{Literal, Span};
use conatus_syntax::project::{self, Class, Text};
use conatus_syntax::{Diagnostic, parse_literals, parse_project};
use rustc_hash::FxHashSet;

use crate::Settings;
use crate::belief_base::{self, BeliefBase};
use crate::expand::SearchPath;
use crate::sources::{FileId, Location, Reader};

/// The most agents that one entry of a project may ask for.
const MOST_INSTANCES: u32 = 10_000_000;

/// Jason's own classes that do just what Conatus does.
const STOCK_CLASSES: [&str; 8] = [
    "jason.asSemantics.Agent",
    "jason.architecture.AgArch",
    "jason.infra.local.LocalAgArch",
    "jason.infra.centralised.CentralisedAgArch",
    "jason.bb.DefaultBeliefBase",
    "jason.environment.Environment",
    "jason.control.ExecutionControl",
    "jason.control.ExecutionControlGUI",
];

/// Whether a Java class is one of Jason's own, whose work is built in.
pub fn is_stock_class(name: &str) -> bool {
    STOCK_CLASSES.contains(&name)
}

/// What to compile.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// A `.mas2j` file.
    Project(PathBuf),
    /// An agent for each file, named after it.
    Agents(Vec<PathBuf>),
}

impl Target {
    /// A lone `.mas2j` path is a project, and any other paths are agents.
    pub fn of(paths: Vec<PathBuf>) -> Self {
        match &paths[..] {
            [path] if is_project(path) => Target::Project(path.clone()),
            _ => Target::Agents(paths),
        }
    }
}

fn is_project(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mas2j"))
}

/// How much an agent prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Verbosity {
    /// Lines have no `[agent]` prefix.
    Bare,
    /// The usual.
    #[default]
    Normal,
    /// `.log` shows every level.
    Full,
}

impl Verbosity {
    /// The verbosity of one of Jason's levels.
    pub fn of_level(level: i64) -> Self {
        match level {
            ..=0 => Verbosity::Bare,
            1 => Verbosity::Normal,
            _ => Verbosity::Full,
        }
    }
}

/// One or more agents that start from the same program.
#[derive(Clone, Debug)]
pub struct Entry {
    stem: String,
    count: u32,
    /// The number of their program in the image.
    pub program: u32,
    /// How much they print.
    pub verbosity: Verbosity,
    /// The file that keeps the beliefs of its one agent between runs.
    pub belief_file: Option<PathBuf>,
    /// Where they run when there are several hosts, if the project says.
    pub host: Option<String>,
    /// The senders elsewhere from which they take code. `*` is anyone.
    pub trusted: Vec<String>,
}

impl Entry {
    /// The name of each agent. Several are numbered from 1.
    pub fn names(&self) -> impl Iterator<Item = String> {
        (1..=self.count)
            .map(|number| if self.count == 1 { self.stem.clone() } else { format!("{}{number}", self.stem) })
    }
}

/// What a program is made from.
#[derive(Clone, Default)]
pub(crate) struct Blueprint {
    pub(crate) file: Option<FileId>,
    /// The project file, in which `beliefs` and `goals` stand.
    pub(crate) origin: Option<FileId>,
    pub(crate) beliefs: Vec<Literal>,
    pub(crate) goals: Vec<Literal>,
    pub(crate) options: u32,
}

pub(crate) struct Project {
    pub(crate) name: Option<String>,
    pub(crate) search_path: SearchPath,
    pub(crate) entries: Vec<Entry>,
    /// The blueprint of each entry.
    pub(crate) blueprints: Vec<Blueprint>,
    pub(crate) world: Option<FileId>,
}

impl Project {
    fn new(beside: &Path, roots: &[Text]) -> Self {
        let search_path = SearchPath::new(beside.parent().unwrap_or(beside), roots.iter().map(|root| &*root.text));
        Project { name: None, search_path, entries: Vec::new(), blueprints: Vec::new(), world: None }
    }

    pub(crate) fn add(&mut self, stem: &str, count: u32, verbosity: Verbosity, blueprint: Blueprint) {
        let program = self.blueprints.len() as u32;
        let (belief_file, host, trusted) = Default::default();
        self.entries.push(Entry { stem: stem.to_owned(), count, program, verbosity, belief_file, host, trusted });
        self.blueprints.push(blueprint);
    }

    /// Notes the host of the last entry, and whom it trusts.
    fn place(&mut self, agent: &project::Agent) {
        let Some(entry) = self.entries.last_mut() else { return };
        let lists = agent.options.iter().filter(|(name, _)| name.text == "trusts");
        entry.trusted = lists.flat_map(|(_, list)| list.text.split(',')).map(|name| name.trim().to_owned()).collect();
        entry.host = agent.host.as_ref().map(|host| host.text.clone());
    }

    /// Gives each agent of the last entry an entry of its own, which starts with the beliefs of its last run.
    fn make_persistent(&mut self, origin: FileId, span: Span, reader: &mut Reader) {
        let Some((entry, blueprint)) = self.entries.pop().zip(self.blueprints.pop()) else { return };
        for stem in entry.names() {
            let (path, mut blueprint) = (self.search_path.folder.join(format!("{stem}.bb")), blueprint.clone());
            blueprint.beliefs.extend(belief_base::recall(&path, origin, span, reader));
            let program = self.blueprints.len() as u32;
            self.entries.push(Entry { stem, count: 1, program, belief_file: Some(path), ..entry.clone() });
            self.blueprints.push(blueprint);
        }
    }

    /// A name of the last entry that is in `taken`. All the others are put there.
    fn claim_names(&self, taken: &mut FxHashSet<String>) -> Option<String> {
        self.entries.last()?.names().find_map(|name| taken.replace(name))
    }
}

pub(crate) fn read(target: &Target, settings: &Settings, reader: &mut Reader) -> Option<Project> {
    let mut project = match target {
        Target::Project(path) => read_project(path, settings, reader),
        Target::Agents(paths) => read_agents(paths, reader),
    }?;
    project.world = settings.world.as_ref().map_or(project.world, |path| open(path, reader));
    Some(project)
}

pub(crate) fn open(path: &Path, reader: &mut Reader) -> Option<FileId> {
    let problem = |error| Diagnostic::error(Span::default(), format!("cannot read {}: {error}", path.display()));
    reader.open(path).map_err(|error| reader.report(None, problem(error))).ok()
}

/// The world that stands in for a Java environment: `pkg.HouseEnv` is `HouseEnv.world`.
fn find_world(class: &Text, origin: FileId, search_path: &SearchPath, reader: &mut Reader) -> Option<FileId> {
    let name = format!("{}.world", class.text.rsplit('.').next().unwrap_or_default());
    let found = search_path.find(&name, Some(origin), reader).map_err(|problem| {
        let message =
            format!("the environment `{}` is a Java class, and there is no `{name}` to stand in for it", class.text);
        let others = "write that file, or give `--world`, `--env-command` or `--stub-actions`";
        Diagnostic::error(class.span, message)
            .with_hint(format!("{}; {others}", problem.hint.unwrap_or(problem.message)))
    });
    found
        .inspect(|file| reader.link(Location { file: origin, span: class.span }, *file))
        .map_err(|problem| {
            reader.report_all(origin, Vec::from_iter(Some(problem).filter(|_| !is_stock_class(&class.text))))
        })
        .ok()
}

fn read_agents(paths: &[PathBuf], reader: &mut Reader) -> Option<Project> {
    let (mut project, mut taken) = (Project::new(paths.first()?, &[]), FxHashSet::default());
    for path in paths {
        let mut refuse =
            |message, hint: &str| reader.report(None, Diagnostic::error(Span::default(), message).with_hint(hint));
        if is_project(path) {
            refuse(format!("{} is a project", path.display()), "give one project, or only agent files");
            continue;
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if !taken.insert(name.to_string()) {
            refuse(
                format!("two files would both be the agent `{name}`"),
                "rename one, or name the agents in a .mas2j project",
            );
        }
        project.add(&name, 1, Verbosity::Normal, Blueprint { file: open(path, reader), ..Blueprint::default() });
    }
    Some(project)
}

fn read_project(path: &Path, settings: &Settings, reader: &mut Reader) -> Option<Project> {
    let origin = open(path, reader)?;
    let tree = reader.parse(origin, parse_project);
    if reader.has_errors() {
        return None;
    }
    reader.report_all(origin, java_problems(&tree));
    let (mut project, mut taken) = (Project::new(path, &tree.source_paths), FxHashSet::default());
    project.name = Some(tree.name.text.clone());
    let environment = tree.environment.as_ref().filter(|_| settings.world.is_none() && !settings.has_environment);
    project.world = environment.and_then(|class| find_world(&class.name, origin, &project.search_path, reader));
    for agent in &tree.agents {
        let mut named = agent.file.as_ref().unwrap_or(&agent.name).clone();
        if agent.file.is_none() || Path::new(&named.text).extension().is_none() {
            named.text += ".asl";
        }
        let file = project.search_path.open(&named.text, Location { file: origin, span: named.span }, reader);
        let mut blueprint = Blueprint { file, origin: Some(origin), ..Blueprint::default() };
        let BeliefBase { keys, is_persistent, problems, .. } = BeliefBase::of(agent.belief_base.as_ref());
        reader.report_all(origin, problems);
        blueprint.options |= if keys.is_empty() { 0 } else { option::KEYED_BELIEFS };
        blueprint.beliefs = keys;
        let mut verbosity = Verbosity::Normal;
        for (name, value) in &agent.options {
            if let Err(problem) = apply_option(&name.text, value, &mut blueprint, &mut verbosity) {
                reader.report(origin, problem);
            }
        }
        let (count, span) = agent.count.unwrap_or((1, agent.span));
        if count > MOST_INSTANCES {
            reader
                .report(origin, Diagnostic::error(span, format!("an entry can have at most {MOST_INSTANCES} agents")));
            continue;
        }
        project.add(&agent.name.text, count, verbosity, blueprint);
        project.place(agent);
        if let Some(name) = project.claim_names(&mut taken) {
            let problem = Diagnostic::error(agent.name.span, format!("there is already an agent named `{name}`"));
            reader.report(origin, problem.with_hint("give each agent its own name, or use `#2` for several"));
        }
        if is_persistent {
            project.make_persistent(origin, agent.name.span, reader);
        }
    }
    Some(project)
}

fn apply_option(
    name: &str,
    value: &Text,
    blueprint: &mut Blueprint,
    verbosity: &mut Verbosity,
) -> Result<(), Diagnostic> {
    let expected = |forms: &str| Diagnostic::error(value.span, format!("`{name}` must be {forms}"));
    match (name, &*value.text) {
        ("beliefs", _) => blueprint.beliefs.extend(literals(value)?),
        ("goals", _) => blueprint.goals.extend(literals(value)?),
        ("events", "requeue") => blueprint.options |= option::REQUEUE,
        ("events", "discard" | "retrieve") | ("intBels", "sameFocus") | ("tro", "true") => {}
        ("events", _) => return Err(expected("`discard`, `requeue` or `retrieve`")),
        ("intBels", "newFocus") => blueprint.options |= option::NEW_FOCUS,
        ("intBels", _) => return Err(expected("`sameFocus` or `newFocus`")),
        ("tro", "false") => blueprint.options |= option::KEEP_FRAMES,
        ("tro", _) => return Err(expected("`true` or `false`")),
        ("nrcbp", cycles) => {
            let patience =
                cycles.parse::<u16>().map_err(|_| expected("a number of cycles up to 65535"))?.saturating_sub(1);
            blueprint.options =
                blueprint.options & ((1 << option::PATIENCE_SHIFT) - 1) | u32::from(patience) << option::PATIENCE_SHIFT;
        }
        ("verbose", level) => *verbosity = Verbosity::of_level(level.parse().map_err(|_| expected("0, 1 or 2"))?),
        _ => {}
    }
    Ok(())
}

/// The literals in the text of an option. Each has the span of the whole text.
fn literals(value: &Text) -> Result<Vec<Literal>, Diagnostic> {
    let literals = parse_literals(&value.text).map_err(|problem| Diagnostic { span: value.span, ..problem })?;
    Ok(literals.into_iter().map(|literal| Literal { span: value.span, ..literal }).collect())
}

/// One message for each Java class that a project names.
fn java_problems(tree: &project::Project) -> Vec<Diagnostic> {
    let mut roles: Vec<(&Class, &str, &str)> = Vec::new();
    roles.extend(tree.execution_control.iter().map(|class| {
        (class, "execution control", "remove it, and use `--clock virtual` for runs that repeat exactly")
    }));
    roles.extend(
        tree.directives
            .iter()
            .map(|(_, class)| (class, "directive", "write out the plans that it adds, or `include` them")),
    );
    for agent in &tree.agents {
        roles.extend(
            agent
                .agent_class
                .iter()
                .map(|class| (class, "agent class", "remove it, and choose among plans with their contexts")),
        );
        roles.extend(
            agent.architectures.iter().map(|class| {
                (class, "architecture", "remove it, and let an environment supply the percepts and actions")
            }),
        );
    }
    let bases = tree.agents.iter().flat_map(|agent| BeliefBase::of(agent.belief_base.as_ref()).foreign);
    let bases: Vec<_> = bases.map(|name| Class { name, arguments: Vec::new() }).collect();
    let hint = "use `jason.bb.IndexedBB` for keys, or `jason.bb.TextPersistentBB` to keep beliefs in a file";
    roles.extend(bases.iter().map(|class| (class, "belief base", hint)));
    let mut seen = FxHashSet::from_iter(STOCK_CLASSES);
    let mut problems: Vec<_> = (roles.into_iter().filter(|(class, ..)| seen.insert(&class.name.text)))
        .map(|(Class { name, .. }, role, hint)| {
            Diagnostic::error(name.span, format!("the {role} `{}` is a Java class, which cannot run here", name.text))
                .with_hint(hint)
        })
        .collect();
    let is_known = |name: &str| ["Local", "Centralised"].contains(&name);
    if let Some(Class { name, .. }) = tree.infrastructure.as_ref().filter(|class| !is_known(&class.name.text)) {
        let message = format!("there is no infrastructure `{}`, so all agents run in one process", name.text);
        problems.push(Diagnostic::warning(name.span, message).with_hint("write `Local`, or leave the line out"));
    }
    problems
}
