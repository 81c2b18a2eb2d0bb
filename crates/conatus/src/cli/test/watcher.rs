//! Watching the system while one test runs.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use conatus_compiler::{Location, Sources, Suite};
use conatus_system::{Goal, Incident, IncidentKind, Line, Observer, Spot, TestEvent, Verdict};

use super::outcome::TestOutcome;
use crate::cli::incidents;

/// How far the test's own intention has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Running,
    Achieved,
    /// It has failed, or waits for ever, and the outcome says so.
    Lost,
}

pub(super) struct Watcher<'a> {
    sources: &'a Sources,
    tester: &'a str,
    timeout: Duration,
    /// When the present stretch of the run began.
    since: Instant,
    /// Whether the run should pause once the test is not running.
    pauses: bool,
    warned: HashSet<Spot>,
    pub(super) progress: Progress,
    pub(super) outcome: TestOutcome,
    pub(super) chosen: HashSet<Location>,
}

fn runs_a_test(goal: &Goal) -> bool {
    goal.trigger
        .as_ref()
        .is_some_and(|trigger| trigger.starts_with(&format!("+!{}::{}(", Suite::NAMESPACE, Suite::GOAL)))
}

impl<'a> Watcher<'a> {
    pub(super) fn new(name: &str, tester: &'a str, sources: &'a Sources, timeout: Duration) -> Self {
        Watcher {
            sources,
            tester,
            timeout,
            since: Instant::now(),
            pauses: true,
            warned: HashSet::new(),
            progress: Progress::Achieved,
            outcome: TestOutcome { name: name.to_owned(), ..TestOutcome::default() },
            chosen: HashSet::new(),
        }
    }

    /// Lets the run go on to its end, with a new allowance of time.
    pub(super) fn stop_pausing(&mut self) {
        (self.pauses, self.since) = (false, Instant::now());
    }

    /// The innermost step of the user's, as the start of a summary.
    fn place_of<'s>(&self, mut spots: impl Iterator<Item = &'s Spot>) -> String {
        let spot = spots.find(|spot| !incidents::is_built_in(spot, self.sources));
        spot.map(|spot| format!("{}: ", incidents::place(spot, self.sources))).unwrap_or_default()
    }

    /// Why an incident fails the test, if it does. Other agents' goals may fail, as they may in Jason.
    fn cause(&self, Incident { agent, kind, stack }: &Incident, is_of_the_test: bool) -> Option<String> {
        match kind {
            IncidentKind::Failure { error, message, limit } if agent == self.tester || limit.is_some() => {
                let goal = stack.iter().find_map(|goal| goal.trigger.as_deref()).unwrap_or("the start");
                Some(format!("{goal} failed: {} ({error})", incidents::cause(error, message, stack.first())))
            }
            IncidentKind::Stuck { message } => Some(format!("the agent {agent} cannot go on: {message}")),
            IncidentKind::Waiting { reason, is_atomic } if is_of_the_test || (*is_atomic && agent == self.tester) => {
                Some(format!("never finishes: it {}", incidents::waits_for(reason)))
            }
            _ => None,
        }
    }
}

impl Observer for Watcher<'_> {
    fn print(&mut self, line: Line<'_>) {
        let end = if line.ends_line { "\n" } else { "" };
        let prefix = if line.is_bare { String::new() } else { format!("[{}] ", line.agent) };
        self.outcome.add_output(&format!("{prefix}{}{end}", line.text));
    }

    fn report(&mut self, mut incident: Incident) {
        if matches!(&incident.kind, IncidentKind::Warning { spot, .. } if !self.warned.insert(spot.clone())) {
            return;
        }
        let is_of_the_test = incident.stack.pop_if(|goal| runs_a_test(goal)).is_some();
        let details = incidents::describe(&incident, self.sources);
        let Some(cause) = self.cause(&incident, is_of_the_test) else {
            return self.outcome.add_output(&(details + "\n"));
        };
        let summary = self.place_of(incident.stack.iter().filter_map(|goal| goal.step.as_ref())) + &cause;
        self.outcome.fail(&summary, details);
        if is_of_the_test || (incident.agent == self.tester && !matches!(incident.kind, IncidentKind::Failure { .. })) {
            self.progress = Progress::Lost;
        }
    }

    fn plan_chosen(&mut self, _agent: &str, trigger: Location) {
        self.chosen.insert(trigger);
    }

    fn test_event(&mut self, agent: &str, event: TestEvent) {
        match event {
            TestEvent::Passed => self.outcome.assertions += 1,
            TestEvent::Failed { spot, verdict } => {
                self.outcome.assertions += 1;
                let cause = match &verdict {
                    Verdict::Mismatch { expected, actual } => format!("expected {expected}, actual {actual}"),
                    Verdict::Message(message) => message.clone(),
                };
                let details = incidents::describe_assertion(agent, spot.as_ref(), &verdict, self.sources);
                self.outcome.fail(&(self.place_of(spot.iter()) + &cause), details);
            }
            TestEvent::Done => self.progress = Progress::Achieved,
        }
    }

    /// The system calls this before its clock moves, so the next test starts in the tick in which this one ended.
    fn flush(&mut self) -> ControlFlow<()> {
        let is_over = (self.pauses && self.progress != Progress::Running) || self.since.elapsed() >= self.timeout;
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
