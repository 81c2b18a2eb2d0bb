//! `conatus run`

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use conatus_mqtt::Connection;
use conatus_system::{Clock, Ending, Environment, Interrupter, Options, Recipe, System, Tape};

use super::broker::BrokerArguments;
use super::env_command::{self, EnvironmentArguments, Process};
use super::inspect::{InspectArguments, Inspection};
use super::target::{SystemLimits, TargetArguments};
use super::terminal::Terminal;
use super::{Status, problems};

#[derive(Args)]
pub(super) struct Run {
    #[command(flatten)]
    target: TargetArguments,
    /// The clock of the run
    #[arg(long, value_enum, default_value_t = ClockName::Real)]
    clock: ClockName,
    /// The seed of all random numbers [default: 0 on the virtual clock, and a new one on the real clock]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many threads share the work. The output is that of one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Stop after this tick
    #[arg(long, value_name = "TICKS")]
    until: Option<u64>,
    /// How many of the world's events happen in a tick, on average
    #[arg(long, value_name = "RATE", default_value_t = 0.0, value_parser = parse_rate)]
    event_rate: f64,
    /// Show each action that no world has a clause for on standard error, and let it succeed
    #[arg(long)]
    stub_actions: bool,
    #[command(flatten)]
    limits: SystemLimits,
    #[command(flatten)]
    environment: EnvironmentArguments,
    /// Write all that comes from outside to this file, for `conatus replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    broker: BrokerArguments,
    #[command(flatten)]
    inspection: InspectArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum ClockName {
    /// A tick is a millisecond
    Real,
    /// Waiting takes no time, and one seed gives one output
    Virtual,
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.0..=1000.0).contains(rate)).ok_or("write a number from 0 to 1000, such as 0.01")
}

impl Run {
    fn options(&self) -> Options {
        let clock = match self.clock {
            ClockName::Real => Clock::Real,
            ClockName::Virtual => Clock::Virtual,
        };
        let seed = crate::builder::default_seed(clock);
        Options {
            clock,
            seed: self.seed.unwrap_or(seed),
            until: self.until,
            threads: self.threads.into(),
            host: self.broker.host(),

            event_rate: self.event_rate,
            stubs_actions: self.stub_actions,
            ..self.limits.options()
        }
    }

    pub(super) fn execute(&self) -> Result<(), Status> {
        let (mut recipe, process) = (self.target.recipe(self.options()), self.environment.environment());
        if self.stub_actions || process.is_some() || self.broker.has_actions() {
            recipe.settings = recipe.settings.with_environment();
        }
        let inspection = self.inspection.prepare(self.record.as_deref())?;
        let recording = inspection.as_ref().map(|it| &it.recording).or(self.record.as_ref());
        let tape = recording.map(|path| Tape::record(path, &recipe));
        perform(recipe, tape, process, self.broker.settings().map_err(unusable)?, inspection)
    }
}

pub(super) fn unusable(problem: String) -> Status {
    problems::show_error(&problem);
    Status::UnusableInput
}

pub(super) fn stop_on_ctrl_c(interrupter: Interrupter) {
    if let Err(error) = ctrlc::set_handler(move || interrupter.interrupt()) {
        problems::show_error(&format!("Ctrl-C will not stop this run cleanly: {error}"));
    }
}

/// Compiles a recipe, and runs it on the terminal.
pub(super) fn perform(
    recipe: Recipe,
    tape: Option<Tape>,
    process: Option<Process>,
    broker: Option<conatus_mqtt::Settings>,
    inspection: Option<Inspection>,
) -> Result<(), Status> {
    let compilation = recipe.compile(tape.as_ref()).map_err(unusable)?;
    problems::show(&compilation.problems, &compilation.sources);
    let (build, sources) = (compilation.build.ok_or(Status::UnusableInput)?, compilation.sources);
    let mut system = System::new(Arc::new(build), recipe.options).map_err(|error| {
        problems::show_error(&error.to_string());
        Status::LimitReached
    })?;
    stop_on_ctrl_c(system.interrupter());
    if process.is_some() || broker.is_some() || inspection.is_some() {
        env_command::interrupt_on_termination(system.interrupter());
    }
    let mut environment = process.map(|process| Box::new(process) as Box<dyn Environment>);
    let connection = broker.map(|broker| Connection::open(broker, &mut system, &mut environment));
    let connection = connection.transpose().map_err(unusable)?;
    environment.map_or(Ok(()), |environment| system.connect(environment)).map_err(unusable)?;
    tape.map_or(Ok(()), |tape| system.attach_tape(tape)).map_err(unusable)?;
    let (inspected, brake) = inspection.map(|inspection| inspection.start(&system)).transpose()?.unzip();
    let mut terminal = Terminal::new(&sources);
    terminal.brake = brake;
    let ending = system.run(&mut terminal);
    let saved = system.save_beliefs().map_err(unusable);
    let detached = system.detach().map_err(unusable);
    for loss in connection.iter().flat_map(Connection::losses) {
        problems::write_to_stderr(&format!("warning: {loss}"));
    }
    // The process is about to end, which frees many agents faster than dropping each would.
    std::mem::forget(system);
    if ending == Ending::Cut && detached.is_ok() {
        problems::write_to_stderr("note: the recording was cut short here, before its run ended");
    }
    let finished = terminal.finish();
    inspected.into_iter().for_each(|inspected| inspected.linger());
    finished.and(saved).and(detached)?;
    match ending {
        Ending::Interrupted => Err(Status::Interrupted),
        Ending::Stopped { status: status @ 1.. } => Err(Status::Chosen(status)),
        Ending::Stopped { .. } | Ending::Quiet | Ending::TimeUp | Ending::Cut => Ok(()),
    }
}
