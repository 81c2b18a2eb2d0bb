//! `conatus test`

mod coverage;
pub(super) mod discovery;
mod junit;
mod outcome;
mod report;
mod runner;
mod watcher;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use conatus_compiler::{Disk, Suite};

use super::target::SettingArguments;
use super::{Status, problems};
use coverage::Coverage;
use discovery::Candidate;
use outcome::FileOutcome;
use runner::{Bounds, Runner};

#[derive(Args)]
pub(super) struct Test {
    /// Test files, or folders in which to find them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose `FILE::NAME` has this text; may be repeated
    #[arg(long = "filter", short, value_name = "TEXT")]
    filters: Vec<String>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Another folder in which to look for included files; may be repeated
    #[arg(long = "source-path", value_name = "FOLDER")]
    source_paths: Vec<PathBuf>,
    /// How much real time one test may take
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    timeout: Duration,
    /// How long the agents may go on after a file's last test
    #[arg(long, value_name = "TICKS", default_value_t = 2000)]
    settle: u64,
    /// The seed of all random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Show what the agents print in tests that pass, too
    #[arg(long)]
    show_output: bool,
    #[command(flatten)]
    settings: SettingArguments,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("write a number of seconds above 0")
}

fn unusable(message: &str) -> Status {
    problems::show_error(message);
    Status::UnusableInput
}

impl Test {
    pub(super) fn execute(&self) -> Result<(), Status> {
        let (mut files, mut coverage) = (Vec::new(), Coverage::default());
        for candidate in discovery::candidates(&self.paths).map_err(|message| unusable(&message))? {
            if let Some(file) = self.test_file(&candidate, &mut coverage) {
                report::show_file(&file, self.show_output);
                files.push(file);
            }
        }
        if files.is_empty() {
            return Err(unusable(match self.filters.is_empty() {
                true => "no test was found: a test is a plan such as `@[test] +!name <- ...` in an .asl file",
                false => "no test matches the filter",
            }));
        }
        report::show_summary(&files, &coverage);
        if let Some(path) = &self.junit {
            junit::save(path, &files)
                .map_err(|error| unusable(&format!("cannot write {}: {error}", path.display())))?;
        }
        if files.iter().any(|file| file.error.is_some()) {
            return Err(Status::UnusableInput);
        }
        if files.iter().flat_map(|file| &file.tests).all(|test| test.has_passed()) {
            Ok(())
        } else {
            Err(Status::Failed)
        }
    }

    fn compile(&self, path: &Path) -> Suite {
        let folders: Vec<_> = self.source_paths.iter().cloned().chain(discovery::usual_folders()).collect();
        let settings = self.settings.settings().watched();
        Suite::compile(path, &folders, &discovery::projects_around(path), &settings, Arc::new(Disk))
    }

    /// Gives nothing for a file that has no test to run.
    fn test_file(&self, candidate: &Candidate, coverage: &mut Coverage) -> Option<FileOutcome> {
        let Suite { tests, compilation } = self.compile(&candidate.path);
        let (name, sources) = (candidate.name(), &compilation.sources);
        let is_wanted = |&number: &usize| {
            let full_name = format!("{name}::{}", tests[number].name);
            self.filters.is_empty() || self.filters.iter().any(|filter| full_name.contains(filter))
        };
        let wanted: Vec<_> = (0..tests.len()).filter(is_wanted).collect();
        let error = compilation.problems.iter().find(|problem| problem.is_error());
        // An error may have hidden the tests of a file.
        if wanted.is_empty() && !(error.is_some() && tests.is_empty() && candidate.may_have_tests(sources)) {
            return None;
        }
        problems::show(&compilation.problems, sources);
        let error = error.map(|problem| outcome::describe_problem(problem, sources));
        let outcomes = compilation.build.map(|build| {
            coverage.add_plans(sources);
            let bounds = Bounds { timeout: self.timeout, settle: self.settle, seed: self.seed };
            Runner::new(Arc::new(build), sources, bounds, coverage).run(&tests, &wanted)
        });
        Some(FileOutcome { name, error, tests: outcomes.unwrap_or_default() })
    }
}
