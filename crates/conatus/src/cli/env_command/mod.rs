//! `--env-command`: an [`Environment`] that passes everything on to another process.

mod child;
mod link;
mod protocol;

use std::error::Error;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;
use conatus_system::{Action, Environment, Handle};

use child::Child;
pub(super) use child::interrupt_on_termination;
use link::Link;
use protocol::{Request, VERSION};

#[derive(Args)]
pub(super) struct EnvironmentArguments {
    /// Start this program as the environment, and speak JSON lines with it; quotes group words, as in a shell
    #[arg(long, value_name = "PROGRAM", value_parser = parse_words, conflicts_with_all = ["world", "stub_actions"])]
    env_command: Option<Words>,
    /// How long that program may take to get ready, and to answer each action
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds, requires = "env_command")]
    env_timeout: Duration,
}

#[derive(Clone)]
struct Words(Vec<String>);

fn parse_words(text: &str) -> Result<Words, &'static str> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    if words.is_empty() { Err("it names no program") } else { Ok(Words(words)) }
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("write a number of seconds above 0")
}

impl EnvironmentArguments {
    pub(super) fn environment(&self) -> Option<Process> {
        let Words(words) = self.env_command.clone()?;
        Some(Process { words, timeout: self.env_timeout, running: None })
    }
}

pub(super) struct Process {
    words: Vec<String>,
    timeout: Duration,
    /// Sending a line fails only once the writer has gone, and the writer reports why.
    running: Option<(Arc<Link>, Sender<String>)>,
}

impl Environment for Process {
    fn start(&mut self, handle: &Handle, agents: &[&str]) -> Result<(), Box<dyn Error + Send + Sync>> {
        let (child, input, output) = Child::spawn(&self.words)
            .map_err(|error| format!("cannot start the environment `{}`: {error}", self.words[0]))?;
        let (link, (lines, unwritten)) = (Arc::new(Link::new(handle.clone(), child)), mpsc::channel());
        lines.send(Request::Start { protocol: VERSION, agents }.line())?;
        self.running = Some((Arc::clone(&link), lines));
        let ([reader, writer, watchdog], timeout) = ([(); 3].map(|()| Arc::clone(&link)), self.timeout);
        thread::Builder::new().spawn(move || reader.read(output))?;
        thread::Builder::new().spawn(move || writer.write(input, unwritten))?;
        thread::Builder::new().spawn(move || watchdog.watch(timeout))?;
        let start = Instant::now();
        while !handle.is_closed() {
            match &*link.state() {
                state if state.is_ready => break,
                link::State { failure: Some(cause), .. } => return Err(format!("{cause}; it never got ready").into()),
                _ => {}
            }
            if start.elapsed() > timeout {
                link.fail(&format!("did not send `ready` {}", link::within(timeout)));
            }
            thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    fn act(&mut self, action: Action) {
        let Some((link, lines)) = &self.running else { return };
        let line = Request::Act { id: action.id(), agent: action.agent(), action: action.literal() }.line();
        let mut state = link.state();
        if let Some(cause) = &state.failure {
            return action.fail(cause);
        }
        state.last_id = action.id();
        state.actions.insert(action.id(), (action, Instant::now()));
        let _ = lines.send(line);
    }

    fn cancel(&mut self, id: u64) {
        if let Some((link, lines)) = &self.running
            && link.state().actions.remove(&id).is_some()
        {
            let _ = lines.send(Request::Cancel { id }.line());
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some((link, lines)) = self.running.take() {
            drop(lines);
            link.close();
        }
    }
}
