//! `conatus verify`

mod progress;
mod queries;
mod report;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use conatus_syntax::Diagnostic;
use conatus_system::{Caption, Options, Tape};
use conatus_verify::{Fairness, Objective, Outcome, Settings, Verdict};

use super::run::unusable;
use super::target::{SystemLimits, TargetArguments};
use super::{Status, incidents, problems};
use crate::verification::{Model, Watcher, why_unknown};
use progress::ProgressLine;

#[derive(Args)]
pub(super) struct Verify {
    #[command(flatten)]
    target: TargetArguments,
    /// A query, or a .q file with a query a line; may be repeated
    #[arg(short, long = "query", value_name = "QUERY", required_unless_present = "bounds")]
    queries: Vec<String>,
    /// Which witness or counterexample to show
    #[arg(long, value_enum, default_value_t = TraceName::Some)]
    trace: TraceName,
    /// Which endless runs count
    #[arg(long, value_enum, default_value_t = FairnessName::Weak)]
    fairness: FairnessName,
    /// Print a line of JSON for each query
    #[arg(long)]
    json: bool,
    /// Report the most that each agent can ever need of each store
    #[arg(long)]
    bounds: bool,
    /// Save the first trace in this file, for `conatus replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let each action succeed that no clause is about
    #[arg(long)]
    stub_actions: bool,
    #[command(flatten)]
    limits: SystemLimits,
    /// Give up on a query beyond this many states
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Give up on a query beyond this much memory
    #[arg(long, value_name = "MB", default_value_t = Settings::DEFAULT_MEGABYTES)]
    max_memory: usize,
    /// Give up on a query after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    max_time: Option<Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
enum TraceName {
    /// The first that is found
    Some,
    /// One with the fewest actions, messages and events
    Shortest,
    /// One that takes the fewest ticks
    Fastest,
}

#[derive(Clone, Copy, ValueEnum)]
enum FairnessName {
    /// All
    None,
    /// Those in which an agent moves that is enabled all the time
    Weak,
    /// Those in which an agent moves that is enabled again and again
    Strong,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("write a number of seconds, such as 60")
}

impl Verify {
    fn settings(&self) -> Settings {
        Settings {
            objective: match self.trace {
                TraceName::Some => Objective::Some,
                TraceName::Shortest => Objective::Shortest,
                TraceName::Fastest => Objective::Fastest,
            },
            fairness: match self.fairness {
                FairnessName::None => Fairness::None,
                FairnessName::Weak => Fairness::Weak,
                FairnessName::Strong => Fairness::Strong,
            },
            most_states: self.max_states.unwrap_or(Settings::MOST_STATES),
            most_bytes: self.max_memory.saturating_mul(1_000_000),
            most_time: self.max_time,
            ..Settings::default()
        }
    }

    pub(super) fn execute(&self) -> Result<(), Status> {
        let queries = queries::read(&self.queries)?;
        let recipe =
            Model::recipe(self.target.recipe(Options { stubs_actions: self.stub_actions, ..self.limits.options() }));
        let mut tape = self.record.as_ref().map(|path| Tape::record(path, &recipe));
        let compilation = recipe.compile(tape.as_ref()).map_err(unusable)?;
        tape.iter().for_each(|tape| tape.pause(true));
        problems::show(&compilation.problems, &compilation.sources);
        let model = Model::of(compilation, recipe.options).ok_or(Status::UnusableInput)?;
        let mut has_errors = false;
        for written in &queries {
            let doubts = model.doubts(&written.query);
            has_errors |= doubts.iter().any(Diagnostic::is_error);
            written.show(doubts);
        }
        if has_errors {
            return Err(Status::UnusableInput);
        }
        let (settings, mut verdicts, mut shown) = (self.settings(), Vec::new(), Vec::new());
        let mut search = |search: &dyn Fn(Watcher<'_>) -> Result<Outcome, String>| {
            let mut line = ProgressLine::default();
            let outcome = search(&mut |progress| line.update(progress));
            line.clear();
            let outcome = outcome.map_err(unusable)?;
            remark_on(&outcome, &model, &mut shown);
            verdicts.push(outcome.verdict);
            Ok(outcome)
        };
        for written in &queries {
            let outcome = search(&|watch| model.check(&written.query, &settings, watch))?;
            if let Some((tape, trace)) = tape.as_ref().zip(outcome.trace.as_ref()) {
                let (query, fails) = (written.text().to_owned(), outcome.verdict == Verdict::Fails);
                tape.pause(false);
                tape.set_caption(&Caption { query, fails, loops_after: trace.loop_start });
            }
            let story = outcome.trace.as_ref().map(|trace| model.tell(trace, tape.take())).transpose();
            report::query(written.text(), &outcome, story.map_err(unusable)?.as_ref(), self.json)?;
        }
        if self.bounds {
            let mut outcome = search(&|watch| model.bounds(&settings, watch))?;
            if outcome.verdict == Verdict::Holds && model.has_slot_limits() {
                // A run that overflows needs more than it was seen to use.
                outcome.verdict = search(&|watch| model.check_no_overflow(&settings, watch))?.verdict;
            }
            if outcome.verdict == Verdict::Fails {
                problems::write_to_stderr("note: some run overflows; for the bounds, leave out the limits on slots");
            }
            report::bounds(&outcome, self.json)?;
        }
        if tape.is_some() {
            problems::write_to_stderr("note: no query has a trace, so nothing is recorded");
        }
        let faults = [(Verdict::Fails, Status::Failed), (Verdict::Unknown, Status::LimitReached)];
        faults.into_iter().find(|(verdict, _)| verdicts.contains(verdict)).map_or(Ok(()), |(_, status)| Err(status))
    }
}

/// Shows what has gone wrong in some run, unless that has been shown, and why there is no verdict.
fn remark_on(outcome: &Outcome, model: &Model, shown: &mut Vec<String>) {
    for text in outcome.incidents.iter().map(|incident| incidents::describe(incident, &model.build.sources)) {
        if !shown.contains(&text) {
            let without_level = text.split_once(": ").map_or(&*text, |(_, rest)| rest);
            problems::write_to_stderr(&format!("warning: in some run, {without_level}"));
            shown.push(text);
        }
    }
    why_unknown(outcome).into_iter().for_each(|cause| problems::write_to_stderr(&format!("note: {cause}")));
}
