//! Model checking from a Rust program.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use annotate_snippets::Renderer;
use conatus_compiler::Target;
use conatus_syntax::Diagnostic;
use conatus_syntax::query::parse_query;
use conatus_system::Recipe;
use conatus_verify::{Fairness, Objective, Settings, Verdict};

use crate::verification::{Model, Story, TraceStep, headline, why_unknown};
use crate::{Error, incidents, problems};

type Stopper = Box<dyn FnMut() -> bool + Send>;

/// Checks queries over every run of a project. Its defaults are those of `conatus verify`.
///
/// ```
/// use conatus::{Checker, Verdict};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("coin.asl");
/// std::fs::write(&path, "!toss.  +!toss <- .choose(Side, [heads, tails]); +shows(Side).")?;
///
/// let mut checker = Checker::new([path]);
/// assert_eq!(checker.check("E<> believes(coin, shows(tails))")?.verdict, Verdict::Holds);
/// assert_eq!(checker.check("A<> believes(coin, shows(tails))")?.verdict, Verdict::Fails);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is checked before `check`"]
pub struct Checker {
    recipe: Recipe,
    settings: Settings,
    should_stop: Stopper,
}

/// The answer to a query. It displays as the command would show it, with the story of its trace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Whether the query holds.
    pub verdict: Verdict,
    /// How many states were stored.
    pub states: usize,
    /// The steps of a witness or a counterexample, if the verdict has one.
    pub trace: Option<Vec<TraceStep>>,
    /// The clock at its last state.
    pub time: Option<u64>,
    /// How many of its steps come before those that repeat for ever, if it is endless.
    pub loop_start: Option<usize>,
    /// Warnings about the sources and the query, and the unhandled failures of some runs.
    pub warnings: Vec<String>,
    text: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Checker {
    /// Starts from one `.mas2j` project, or from agent files: an agent each, named after its file.
    pub fn new(paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        let (target, (settings, options)) =
            (Target::of(paths.into_iter().map(Into::into).collect()), Default::default());
        let recipe = Model::recipe(Recipe { target, settings, options });
        Checker { recipe, settings: Settings::default(), should_stop: Box::new(|| false) }
    }

    /// Takes the world from a `.world` file, whatever the project names.
    pub fn world(mut self, file: impl Into<PathBuf>) -> Self {
        self.recipe.settings = self.recipe.settings.with_world(file);
        self
    }

    /// Sets which trace is given, of all that would do.
    pub fn trace(mut self, objective: Objective) -> Self {
        self.settings.objective = objective;
        self
    }

    /// Sets which endless runs count.
    pub fn fairness(mut self, fairness: Fairness) -> Self {
        self.settings.fairness = fairness;
        self
    }

    /// Gives up on a query beyond this many states.
    pub fn max_states(mut self, states: usize) -> Self {
        self.settings.most_states = states;
        self
    }

    /// Gives up on a query beyond this many bytes.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.settings.most_bytes = bytes;
        self
    }

    /// Gives up on a query after this long.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.settings.most_time = Some(time);
        self
    }

    /// Gives up on a query as soon as this returns `true`. It is called often, on the thread that checks.
    pub fn stop_when(self, should_stop: impl FnMut() -> bool + Send + 'static) -> Self {
        Checker { should_stop: Box::new(should_stop), ..self }
    }

    /// Compiles the sources, and checks a query.
    ///
    /// # Errors
    /// A source or the query has errors, or the program does something that cannot be explored.
    pub fn check(&mut self, text: &str) -> Result<Finding, Error> {
        let render = |problem| problems::render_in(&problem, Some((Path::new("query"), text)), &Renderer::plain());
        let query = parse_query(text).map_err(|error| Error(render(error)))?;
        let compilation = self.recipe.compile(None).map_err(Error)?;
        let mut warnings = problems::paragraphs(&compilation.problems, &compilation.sources, &Renderer::plain());
        let model = Model::of(compilation, self.recipe.options.clone()).ok_or_else(|| Error(warnings.join("\n\n")))?;
        let (errors, doubts): (Vec<_>, Vec<_>) = model.doubts(&query).into_iter().partition(Diagnostic::is_error);
        if !errors.is_empty() {
            return Err(Error(Vec::from_iter(errors.into_iter().map(render)).join("\n\n")));
        }
        warnings.extend(doubts.into_iter().map(render));
        let mut watch = |_| if (self.should_stop)() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let outcome = model.check(&query, &self.settings, &mut watch).map_err(Error)?;
        warnings.extend(outcome.incidents.iter().map(|incident| incidents::describe(incident, &model.build.sources)));
        let story = outcome.trace.as_ref().map(|trace| model.tell(trace, None)).transpose().map_err(Error)?;
        let details = story.as_ref().map(Story::to_string).or_else(|| why_unknown(&outcome)).unwrap_or_default();
        Ok(Finding {
            verdict: outcome.verdict,
            states: outcome.progress.states,
            trace: story.as_ref().map(Story::steps),
            time: story.as_ref().map(Story::time),
            loop_start: story.as_ref().and_then(Story::loop_start),
            warnings,
            text: format!("{}\n{details}", headline(text, &outcome)).trim_end().to_owned(),
        })
    }
}
