//! Trees to an image. This crate does not know how agents are scheduled.
//!
//! `project` finds what each agent starts from, `expand` turns a file and its directives into plain clauses,
//! `assemble` turns one clause into a routine, and `link` lays routines and indexes out as an image. `run_time` uses
//! the same `expand` and `assemble` for code that an agent makes while it runs.

mod assemble;
mod belief_base;
mod can;
mod deferred;
mod device;
mod expand;
mod link;
mod lint;
mod mentions;
mod net;
mod plan_graph;
mod project;
mod run_time;
mod series_parallel;
mod settings;
mod sources;
mod suite;
mod tree;
mod vocabulary;

use std::path::PathBuf;
use std::sync::Arc;

use conatus_syntax::ast::Literal;

pub use can::{Translation, translate};
use deferred::Deferred;
pub use device::{Board, Device, Port, Signature};
pub use link::DebugTable;
pub use mentions::{Mention, Mentions, Role, Subject};
pub use plan_graph::{GraphStep, PlanGraph};
pub use project::{Entry, Target, Verbosity, is_stock_class};
pub use run_time::Birth;
pub use settings::Settings;
pub use sources::{Disk, FileId, Files, Location, Problem, SourceFile, Sources};
pub use suite::{Suite, Test};
pub use vocabulary::{Names, Vocabulary, nearest_spelling};

use expand::{Functions, Retries, SearchPath};
pub use expand::{WorldShape, resolve_namespaces};

/// What came of compiling a target.
pub struct Compilation {
    /// Every file that was read.
    pub sources: Arc<Sources>,
    /// Errors and warnings, file by file.
    pub problems: Vec<Problem>,
    /// The result, unless there was an error.
    pub build: Option<Build>,
    /// Where things are named. Empty without [`Settings::with_mentions`].
    pub mentions: Mentions,
}

impl Compilation {
    fn of(mut reader: sources::Reader, build: Option<Build>) -> Self {
        let mentions = reader.mentions.take().unwrap_or_default();
        let (sources, problems) = reader.finish();
        let sources = Arc::new(sources);
        let build = build
            .filter(|_| !problems.iter().any(Problem::is_error))
            .map(|build| Build { sources: Arc::clone(&sources), ..build });
        Compilation { sources, problems, build, mentions }
    }
}

/// A compiled project.
pub struct Build {
    /// The name after `MAS`, if the target is a project.
    pub name: Option<String>,
    /// What the engine runs.
    pub image: Arc<[u32]>,
    /// The agents that a run starts with.
    pub entries: Vec<Entry>,
    /// Where the image's code came from.
    pub debug: DebugTable,
    /// The files that `debug` points into.
    pub sources: Arc<Sources>,
    /// The world, if there is one.
    pub world: Option<WorldShape>,
    /// What queries can ask about.
    pub vocabulary: Vocabulary,
    /// What the image needs, if it was compiled for a [`Board`].
    pub device: Option<Device>,
    /// The programs of the files that `.create_agent` names, by that name.
    spawnable: Vec<(String, u32)>,
    /// The `.delp` files that `.ask` may be given, by their names.
    asked: rustc_hash::FxHashMap<conatus_syntax::ast::SmolStr, conatus_defeasible::Program>,
    /// The program of an agent whose file is known only at run time.
    blank_program: Option<u32>,
    /// The registered functions of each program.
    functions: Vec<Functions>,
    retries: Vec<Retries>,
    host_functions: Vec<(String, usize)>,
    search_path: SearchPath,
    files: Arc<dyn Files>,
}

impl Build {
    /// The folder that the project's relative paths start from.
    pub fn folder(&self) -> &PathBuf {
        &self.search_path.folder
    }

    /// Whether a literal calls a function of the library, or one that some program has registered.
    pub fn is_function(&self, call: &Literal) -> bool {
        tree::function(call).is_some() || (0..self.functions.len()).any(|program| self.has_registered(program, call))
    }

    /// Whether some agent has registered it.
    pub fn is_function_of_agents(&self, call: &Literal) -> bool {
        let is_agent = |&program: &usize| self.world.as_ref().is_none_or(|world| world.program as usize != program);
        (0..self.functions.len()).filter(is_agent).any(|program| self.has_registered(program, call))
    }

    /// Whether the world has.
    pub fn is_function_of_world(&self, call: &Literal) -> bool {
        self.world.iter().any(|world| self.has_registered(world.program as usize, call))
    }

    fn has_registered(&self, program: usize, call: &Literal) -> bool {
        self.functions[program].contains_key(&(call.name.as_str().into(), call.arguments.len()))
    }

    /// The `.delp` file that a string of the project names.
    pub fn defeasible_program(&self, name: &str) -> Option<&conatus_defeasible::Program> {
        self.asked.get(name)
    }
}

/// Compiles a project, or a set of agent files.
pub fn compile(target: &Target, settings: &Settings, files: Arc<dyn Files>) -> Compilation {
    let mut reader = sources::Reader::new(files).with(settings);
    let build = project::read(target, settings, &mut reader).map(|project| link::link(project, settings, &mut reader));
    Compilation::of(reader, build)
}
