//! Running the tests of one file. They share a system, in order, until one leaves it unfit for the next.

use std::sync::Arc;
use std::time::{Duration, Instant};

use conatus_compiler::{Build, Sources, Suite, Test};
use conatus_system::{Clock, Ending, Options, System};

use super::coverage::Coverage;
use super::outcome::TestOutcome;
use super::watcher::{Progress, Watcher};

/// A test that creates agents without end must fail before it fills the memory.
const MOST_AGENTS: usize = 100_000;

pub(super) struct Bounds {
    pub(super) timeout: Duration,
    pub(super) settle: u64,
    pub(super) seed: u64,
}

pub(super) struct Runner<'a> {
    build: Arc<Build>,
    sources: &'a Sources,
    bounds: Bounds,
    coverage: &'a mut Coverage,
    /// The system that the last test left, if it can go on.
    system: Option<System>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(build: Arc<Build>, sources: &'a Sources, bounds: Bounds, coverage: &'a mut Coverage) -> Self {
        Runner { build, sources, bounds, coverage, system: None }
    }

    pub(super) fn run(mut self, tests: &[Test], wanted: &[usize]) -> Vec<TestOutcome> {
        let tester: String = self.build.entries.iter().flat_map(|entry| entry.names()).take(1).collect();
        let run_one = |number: &usize| {
            let (test, start) = (&tests[*number], Instant::now());
            let mut watcher = Watcher::new(&test.name, &tester, self.sources, self.bounds.timeout);
            if let Err(cause) = self.run_test(test, *number, &tester, &mut watcher) {
                let summary = format!("{}: {cause}", self.sources.place(test.plans[0]));
                watcher.outcome.abort(&summary, format!("error: {summary}"));
            }
            if let Some(system) = self.system.as_mut().filter(|_| wanted.last() == Some(number)) {
                system.end_after(self.bounds.settle);
                watcher.stop_pausing();
                system.run(&mut watcher);
            }
            self.coverage.reach(&watcher.chosen, self.sources);
            TestOutcome { duration: start.elapsed(), ..watcher.outcome }
        };
        wanted.iter().map(run_one).collect()
    }

    /// A system whose agent has done what its initial beliefs and goals make it do at once.
    fn start(&self, watcher: &mut Watcher<'_>) -> Result<System, String> {
        let options =
            Options { clock: Clock::Virtual, seed: self.bounds.seed, most_agents: MOST_AGENTS, ..Options::default() };
        let mut system = System::new(Arc::clone(&self.build), options).map_err(|error| error.to_string())?;
        system.run(watcher);
        Ok(system)
    }

    /// Gives the cause of a failure that the watcher cannot see.
    fn run_test(&mut self, test: &Test, number: usize, tester: &str, watcher: &mut Watcher<'_>) -> Result<(), String> {
        let mut system = self.system.take().map_or_else(|| self.start(watcher), Ok)?;
        if !system.post_goal(tester, Suite::NAMESPACE, Suite::GOAL, number as i32) {
            return Err(format!("the agent {tester} was ended before this test"));
        }
        watcher.progress = Progress::Running;
        let ending = system.run(watcher);
        let has_run = test.plans.iter().any(|plan| watcher.chosen.contains(plan));
        match (watcher.progress, ending) {
            (Progress::Running, Ending::Stopped { .. }) => {
                Err(".stopMAS ended the run before the test finished".into())
            }
            (Progress::Running, Ending::Quiet) => {
                Err("never finishes: its intention was dropped, or its agent killed".into())
            }
            (Progress::Running, _) => {
                Err(format!("did not finish in {} s (see --timeout)", self.bounds.timeout.as_secs_f64()))
            }
            (progress, ending) => {
                self.system = (ending == Ending::Interrupted).then_some(system);
                match progress == Progress::Achieved && !has_run {
                    true => Err("this plan never ran: another plan took its goal, or its failure".into()),
                    false => Ok(()),
                }
            }
        }
    }
}
