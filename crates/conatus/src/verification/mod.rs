//! What the command and the library share of model checking: compiling for it, and putting its results into words.

mod doubts;
mod story;
mod words;

use std::ops::ControlFlow;
use std::sync::Arc;

use conatus_compiler::{Build, Compilation};
use conatus_engine::image::{Image, Limit};
use conatus_syntax::Diagnostic;
use conatus_syntax::query::{Query, parse_query};
use conatus_system::explore::{directed, retell};
use conatus_system::{Options, Recipe, Tape};
use conatus_verify::{Outcome, Progress, Settings, Trace};

pub(crate) use story::Story;
pub use story::TraceStep;
pub(crate) use words::{grouped, headline, why_unknown};

pub(crate) type Watcher<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// A compiled project, ready to be checked.
pub(crate) struct Model {
    pub(crate) build: Arc<Build>,
    options: Options,
}

impl Model {
    /// The recipe with which a project is checked, and its traces are replayed.
    pub(crate) fn recipe(Recipe { target, settings, options }: Recipe) -> Recipe {
        let settings = if options.stubs_actions { settings.with_environment() } else { settings };
        Recipe { target, settings, options: directed(&options) }
    }

    pub(crate) fn of(compilation: Compilation, options: Options) -> Option<Model> {
        Some(Model { build: Arc::new(compilation.build?), options })
    }

    /// Errors and warnings about a query that may not ask what its author meant.
    pub(crate) fn doubts(&self, query: &Query) -> Vec<Diagnostic> {
        doubts::of(query, &self.build)
    }

    pub(crate) fn check(&self, query: &Query, settings: &Settings, watch: Watcher<'_>) -> Result<Outcome, String> {
        let outcome = conatus_verify::check(&self.build, &self.options, query, settings, watch);
        outcome.map_err(|refusal| words::refusal(refusal, &self.build.sources))
    }

    pub(crate) fn bounds(&self, settings: &Settings, watch: Watcher<'_>) -> Result<Outcome, String> {
        let outcome = conatus_verify::bounds(&self.build, &self.options, settings, watch);
        outcome.map_err(|refusal| words::refusal(refusal, &self.build.sources))
    }

    pub(crate) fn has_slot_limits(&self) -> bool {
        Limit::CAPACITIES.into_iter().any(|limit| Image(&self.build.image).limit(limit) < limit.default_value())
    }

    pub(crate) fn check_no_overflow(&self, settings: &Settings, watch: Watcher<'_>) -> Result<Outcome, String> {
        self.check(&parse_query("A[] not overflow").map_err(|problem| problem.message)?, settings, watch)
    }

    /// Runs a trace, and records that on the tape if there is one.
    pub(crate) fn tell(&self, trace: &Trace, tape: Option<Tape>) -> Result<Story, String> {
        let scenes =
            retell(Arc::clone(&self.build), &self.options, &trace.moves, trace.is_quiet, trace.has_glimpses, tape)?;
        Ok(Story { scenes, loop_start: trace.loop_start, sources: Arc::clone(&self.build.sources) })
    }
}
