//! Where the output of an embedded system goes.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use conatus_compiler::Sources;
use conatus_system::{Incident, IncidentKind, Line, Observer, Spot, TestEvent};

use crate::{incidents, problems};

type Printer = Box<dyn FnMut(&str, &str) + Send>;
type Reporter = Box<dyn FnMut(&str) + Send>;

/// What has no receiver goes to the standard streams.
#[derive(Default)]
pub(crate) struct Output {
    pub(crate) printer: Option<Printer>,
    pub(crate) stream: Option<Box<dyn Write + Send>>,
    pub(crate) reporter: Option<Reporter>,
    pub(crate) sources: Arc<Sources>,
    /// The places that have had a warning. A loop would otherwise repeat one without end.
    warned: HashSet<Spot>,
}

impl Output {
    pub(crate) fn tell(&mut self, text: &str) {
        match &mut self.reporter {
            Some(reporter) => reporter(text),
            None => problems::write_to_stderr(text),
        }
    }
}

impl Observer for Output {
    fn print(&mut self, Line { agent, text, is_bare, ends_line }: Line<'_>) {
        if let Some(printer) = &mut self.printer {
            return printer(agent, text);
        }
        let end = if ends_line { "\n" } else { "" };
        let line = if is_bare { format!("{text}{end}") } else { format!("[{agent}] {text}{end}") };
        // A closed standard output is the host's affair, and no reason to stop its agents.
        _ = match &mut self.stream {
            Some(stream) => stream.write_all(line.as_bytes()),
            None => io::stdout().write_all(line.as_bytes()),
        };
    }

    fn report(&mut self, incident: Incident) {
        if !matches!(&incident.kind, IncidentKind::Warning { spot, .. } if !self.warned.insert(spot.clone())) {
            self.tell(&incidents::describe(&incident, &self.sources));
        }
    }

    fn warn(&mut self, message: &str) {
        self.tell(&format!("warning: {message}"));
    }

    fn test_event(&mut self, agent: &str, event: TestEvent) {
        if let TestEvent::Failed { spot, verdict } = event {
            self.tell(&incidents::describe_assertion(agent, spot.as_ref(), &verdict, &self.sources));
        }
    }
}
