//! Choosing what to run and how, and loading it.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::Renderer;
use conatus_compiler::{Settings, Target};
use conatus_system::{Callback, Clock, Environment, Options, Recipe, Registration, Tape};

use crate::output::Output;
use crate::{Error, System, problems};

enum Origin {
    Sources(Vec<PathBuf>),
    Recording(PathBuf),
}

/// Gathers what a [`System`] is made from. Its defaults are those of `conatus run`.
#[must_use = "nothing is loaded before `load`"]
pub struct Builder {
    origin: Origin,
    settings: Settings,
    options: Options,
    seed: Option<u64>,
    environment: Option<Box<dyn Environment>>,
    performer: Option<Box<dyn Environment>>,
    registrations: Vec<Registration>,
    recording: Option<PathBuf>,
    broker: Option<String>,
    output: Output,
}

/// A virtual run is the same each time, unless it is told otherwise.
pub(crate) fn default_seed(clock: Clock) -> u64 {
    if clock == Clock::Real { RandomState::new().hash_one(()) } else { 0 }
}

impl Builder {
    /// Starts from one `.mas2j` project, or from agent files: an agent each, named after its file.
    pub fn new(paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Builder::of(Origin::Sources(paths.into_iter().map(Into::into).collect()))
    }

    /// Starts from a recording. It stands in for all that the other methods set, except where output goes.
    pub fn replay(recording: impl Into<PathBuf>) -> Self {
        Builder::of(Origin::Recording(recording.into()))
    }

    fn of(origin: Origin) -> Self {
        let (settings, options, seed, environment, performer, registrations, recording, broker, output) =
            Default::default();
        Builder { origin, settings, options, seed, environment, performer, registrations, recording, broker, output }
    }

    /// Sets the clock, which is otherwise the real one.
    pub fn clock(mut self, clock: Clock) -> Self {
        self.options.clock = clock;
        self
    }

    /// Sets the seed of all random numbers. It is otherwise 0 on the virtual clock, and new each time on the real one.
    pub fn seed(self, seed: u64) -> Self {
        Builder { seed: Some(seed), ..self }
    }

    /// Shares the agents' reasoning among this many threads. The run is the same, and closures stay on its own thread.
    pub fn threads(mut self, count: usize) -> Self {
        self.options.threads = count;
        self
    }

    /// Ends the run after this tick.
    pub fn until(mut self, tick: u64) -> Self {
        self.options.until = Some(tick);
        self
    }

    /// Takes the world from a `.world` file, whatever the project names.
    pub fn world(self, file: impl Into<PathBuf>) -> Self {
        Builder { settings: self.settings.with_world(file), ..self }
    }

    /// Sets what gets all the agents' actions. It stands in for a project's `environment:`.
    pub fn environment(self, environment: impl Environment + 'static) -> Self {
        Builder { environment: Some(Box::new(environment)), settings: self.settings.with_environment(), ..self }
    }

    /// Registers an internal action, whose name has a dot in it. It holds unless it returns `false`.
    ///
    /// An `Err`, or an argument of the wrong type, is an error in the plan. All agents wait while the body runs, so slow
    /// work belongs in an [`Environment`].
    ///
    /// ```
    /// let builder = conatus::Builder::new(["robot.asl"])
    ///     .action("geo.is_near", |x: f64, y: f64| x.hypot(y) < 1.0)
    ///     .action("disk.save", |path: String, text: String| std::fs::write(path, text));
    /// ```
    pub fn action<P>(mut self, name: &str, body: impl Callback<P>) -> Self {
        self.registrations.push(Registration::action(name, body));
        self
    }

    /// Registers a function, whose name has a dot in it. Both `N = text.number("7")` and `text.number("7", N)` call
    /// this one:
    ///
    /// ```
    /// let builder = conatus::Builder::new(["robot.asl"]).function("text.number", |text: String| text.parse::<f64>());
    /// ```
    pub fn function<P>(mut self, name: &str, body: impl Callback<P>) -> Self {
        self.registrations.push(Registration::function(name, body));
        self
    }

    /// Lets registered actions and functions take time. Where a call of one is a whole step, as in `llm.ask(Q, A)` or
    /// `A = llm.ask(Q)`, `performer` gets it as an [`Action`](crate::Action), and only that intention waits.
    ///
    /// ```
    /// fn think(question: String) -> usize { question.len() }
    ///
    /// let builder = conatus::Builder::new(["robot.asl"]).function("llm.ask", think).defer(
    ///     ["llm.ask"],
    ///     |action: conatus::Action| {
    ///         std::thread::spawn(move || match action.literal().argument(0) {
    ///             Ok(question) => action.answer(think(question)),
    ///             Err(problem) => action.fail(problem),
    ///         });
    ///     },
    /// );
    /// ```
    pub fn defer(
        mut self,
        names: impl IntoIterator<Item: Into<String>>,
        performer: impl Environment + 'static,
    ) -> Self {
        self.options.deferred = names.into_iter().map(Into::into).collect();
        Builder { performer: Some(Box::new(performer)), ..self }
    }

    /// Writes what agents print here instead of to standard output, each line in one piece.
    pub fn print_to(mut self, stream: impl std::io::Write + Send + 'static) -> Self {
        self.output.stream = Some(Box::new(stream));
        self
    }

    /// Takes the agent's name and the text of each `.print`, which otherwise go to standard output.
    pub fn on_print(mut self, receiver: impl FnMut(&str, &str) + Send + 'static) -> Self {
        self.output.printer = Some(Box::new(receiver));
        self
    }

    /// Takes each warning, unhandled failure and intention left waiting, which otherwise go to standard error.
    pub fn on_report(mut self, receiver: impl FnMut(&str) + Send + 'static) -> Self {
        self.output.reporter = Some(Box::new(receiver));
        self
    }

    /// Records the run in a file, for [`Builder::replay`] or `conatus replay`.
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Builder { recording: Some(path.into()), ..self }
    }

    /// Runs only the agents that the project places at `host`, and reaches the others through an MQTT broker, as
    /// `conatus run --broker URL --host NAME` does. The run then ends only when it is stopped.
    pub fn broker(mut self, url: impl Into<String>, host: impl Into<String>) -> Self {
        (self.broker, self.options.host) = (Some(url.into()), Some(host.into()));
        self
    }

    /// Compiles the sources, makes the agents and starts the environment. No agent has a turn yet.
    ///
    /// # Errors
    /// A source has errors, a registered name cannot be used, the environment does not start, the broker cannot be reached, or the recording cannot be
    /// written or replayed.
    pub fn load(self) -> Result<System, Error> {
        let Builder {
            origin,
            settings,
            options,
            seed,
            mut environment,
            performer,
            registrations,
            recording,
            broker,
            mut output,
        } = self;
        let is_replay = matches!(origin, Origin::Recording(_));
        let (tape, recipe) = match origin {
            Origin::Sources(paths) if paths.is_empty() => return Err(Error("there is no file to load".into())),
            Origin::Sources(paths) => {
                if let Some(name) =
                    options.deferred.iter().find(|name| registrations.iter().all(|it| it.name() != *name))
                {
                    return Err(Error(format!("cannot defer `{name}`: no action or function has that name")));
                }
                let settings = Registration::declare(&registrations, settings).map_err(Error)?;
                let options = Options { seed: seed.unwrap_or_else(|| default_seed(options.clock)), ..options };
                let recipe = Recipe { target: Target::of(paths), settings, options };
                (recording.map(|path| Tape::record(&path, &recipe)), recipe)
            }
            Origin::Recording(path) => {
                environment = None;
                Tape::replay(&path).map(|(tape, recipe)| (Some(tape), recipe)).map_err(Error)?
            }
        };
        let compilation = recipe.compile(tape.as_ref()).map_err(Error)?;
        let problems = problems::paragraphs(&compilation.problems, &compilation.sources, &Renderer::plain());
        let build = compilation.build.ok_or_else(|| Error(problems.join("\n\n")))?;
        problems.iter().for_each(|warning| output.tell(warning));
        output.sources = compilation.sources;
        let mut system =
            conatus_system::System::new(Arc::new(build), recipe.options).map_err(|error| Error(error.to_string()))?;
        system.register(registrations);
        performer.filter(|_| !is_replay).into_iter().for_each(|performer| system.defer_to(performer));
        if let Some(url) = broker.filter(|_| !is_replay) {
            let settings = conatus_mqtt::Settings::new(url.parse().map_err(Error)?);
            conatus_mqtt::Connection::open(settings, &mut system, &mut environment).map_err(Error)?;
        }
        environment.map_or(Ok(()), |environment| system.connect(environment)).map_err(Error)?;
        tape.map_or(Ok(()), |tape| system.attach_tape(tape)).map_err(Error)?;
        Ok(System::new(system, output))
    }
}
