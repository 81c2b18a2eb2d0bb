//! A run on the terminal: agents' lines on standard output, and all else on standard error.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::ops::ControlFlow;

use conatus_compiler::Sources;
use conatus_engine::image::Limit;
use conatus_inspector::Brake;
use conatus_system::{Incident, IncidentKind, Line, Observer, Spot, TestEvent, Watcher};

use super::{Status, incidents, problems};

/// How many waiting intentions are shown one by one.
const MOST_WAITING: usize = 20;

pub(super) struct Terminal<'a> {
    sources: &'a Sources,
    /// The inspector's hold on the run.
    pub(super) brake: Option<Brake>,
    output: BufWriter<StdoutLock<'static>>,
    write_error: Option<io::Error>,
    /// The places that have had a warning. A loop would otherwise repeat one without end.
    warned: HashSet<Spot>,
    waiting: usize,
    /// How often each agent has had no slot left, by the name of the limit.
    overflows: BTreeMap<(String, &'static str), u64>,
    has_reached_limit: bool,
    true_assertions: u64,
    false_assertions: u64,
}

impl<'a> Terminal<'a> {
    pub(super) fn new(sources: &'a Sources) -> Self {
        let output = BufWriter::new(io::stdout().lock());
        Terminal {
            sources,
            brake: None,
            output,
            write_error: None,
            warned: HashSet::new(),
            waiting: 0,
            overflows: BTreeMap::new(),
            has_reached_limit: false,
            true_assertions: 0,
            false_assertions: 0,
        }
    }

    pub(super) fn finish(self) -> Result<(), Status> {
        if self.waiting > MOST_WAITING {
            problems::write_to_stderr(&format!(
                "note: {} more intentions are still waiting",
                self.waiting - MOST_WAITING
            ));
        }
        for ((agent, limit), count) in &self.overflows {
            let times = if *count == 1 { "once".to_owned() } else { format!("{count} times") };
            problems::write_to_stderr(&format!("warning: {agent} overflowed its {limit} limit {times}"));
        }
        if self.true_assertions + self.false_assertions > 0 {
            problems::write_to_stderr(&format!(
                "note: assertions: {} passed, {} failed",
                self.true_assertions, self.false_assertions
            ));
        }
        match self.write_error {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                problems::show_error(&format!("cannot write the output: {error}"));
                Err(Status::UnusableInput)
            }
            _ if self.has_reached_limit => Err(Status::LimitReached),
            _ if self.false_assertions > 0 => Err(Status::Failed),
            _ => Ok(()),
        }
    }

    fn note(&mut self, written: io::Result<()>) {
        self.write_error = self.write_error.take().or(written.err());
    }
}

impl Observer for Terminal<'_> {
    fn print(&mut self, line: Line<'_>) {
        let prefix = if line.is_bare { ["", "", ""] } else { ["[", line.agent, "] "] };
        let mut parts = prefix.into_iter().chain([line.text, if line.ends_line { "\n" } else { "" }]);
        let written = parts.try_for_each(|part| self.output.write_all(part.as_bytes()));
        self.note(written);
    }

    fn report(&mut self, incident: Incident) {
        let is_shown = match &incident.kind {
            IncidentKind::Warning { spot, .. } => self.warned.insert(spot.clone()),
            IncidentKind::Waiting { .. } => {
                self.waiting += 1;
                self.waiting <= MOST_WAITING
            }
            IncidentKind::World { message, limit } => {
                self.has_reached_limit |= limit.is_some();
                self.warned.insert(Spot::Elsewhere(message.clone()))
            }
            IncidentKind::Failure { limit: None, .. } => true,
            IncidentKind::Failure { .. } | IncidentKind::Stuck { .. } => {
                self.has_reached_limit = true;
                true
            }
        };
        if is_shown {
            let _ = self.flush();
            problems::write_to_stderr(&incidents::describe(&incident, self.sources));
        }
    }

    fn warn(&mut self, message: &str) {
        let _ = self.flush();
        problems::write_to_stderr(&format!("warning: {message}"));
    }

    fn test_event(&mut self, agent: &str, event: TestEvent) {
        match event {
            TestEvent::Passed => self.true_assertions += 1,
            TestEvent::Failed { spot, verdict } => {
                self.false_assertions += 1;
                let _ = self.flush();
                problems::write_to_stderr(&incidents::describe_assertion(agent, spot.as_ref(), &verdict, self.sources));
            }
            TestEvent::Done => {}
        }
    }

    fn overflowed(&mut self, agent: &str, limit: Limit) {
        // A full stack fails a plan, which may handle that. The others lose work.
        self.has_reached_limit |= limit != Limit::GoalDepth;
        *self.overflows.entry((agent.to_owned(), limit.name())).or_default() += 1;
    }

    fn stubbed(&mut self, agent: &str, action: &str) {
        let _ = self.flush();
        let _ = writeln!(io::stderr(), "[{agent}] does {action}");
    }

    fn watcher(&mut self) -> Option<&mut dyn Watcher> {
        self.brake.as_mut().map(|brake| brake as _)
    }

    fn flush(&mut self) -> ControlFlow<()> {
        let written = self.output.flush();
        self.note(written);
        if self.write_error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
