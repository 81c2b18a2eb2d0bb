//! The state of the exchange with a process, which the run and three threads share: a reader, a writer and a watchdog.
//!
//! Only the reader and the writer wait for the process without a limit, and never with the state locked.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::Receiver;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use conatus_system::{Action, Handle, KeepAlive};

use super::child::Child;
use super::protocol::{self, Message, VERSION};

/// How long a process has to exit, once either side has closed a stream.
const GRACE: Duration = Duration::from_secs(1);
/// How often the watchdog looks.
const WATCH_PERIOD: Duration = Duration::from_millis(20);
/// The reader pauses while the system is this many inputs behind, and so the process pauses too.
const LONGEST_BACKLOG: usize = 1024;
/// Nothing is taken in before `ready`, so until then the reader cannot pause.
const MOST_BEFORE_READY: usize = 250_000;

#[derive(Default)]
pub(super) struct State {
    child: Option<Child>,
    pub(super) is_ready: bool,
    /// Each action with its start. The oldest comes first.
    pub(super) actions: BTreeMap<u64, (Action, Instant)>,
    /// The highest identifier that has been sent.
    pub(super) last_id: u64,
    /// When the writer began the line that it is at.
    writing_since: Option<Instant>,
    keep_alive: Option<KeepAlive>,
    /// Why the exchange is over, if it is.
    pub(super) failure: Option<String>,
}

pub(super) struct Link {
    handle: Handle,
    state: Mutex<State>,
}

impl Link {
    pub(super) fn new(handle: Handle, child: Child) -> Self {
        Link { handle, state: Mutex::new(State { child: Some(child), ..State::default() }) }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Kills the process, and fails each action with what it did.
    pub(super) fn fail(&self, misdeed: &str) {
        let mut state = self.state();
        if state.failure.is_none() {
            let cause = format!("the environment {misdeed}");
            self.handle.warn(&cause);
            std::mem::take(&mut state.actions).into_values().for_each(|(action, _)| action.fail(&cause));
            (state.failure, state.keep_alive, state.child) = (Some(cause), None, None);
        }
    }

    /// Gives a process whose input has been closed the time to exit by itself.
    pub(super) fn close(&self) {
        let mut state = self.state();
        state.failure.get_or_insert_with(|| "the run has ended".into());
        let child = state.child.take();
        drop(state);
        child.map(|mut child| child.wait_for(GRACE));
    }

    pub(super) fn read(&self, output: ChildStdout) {
        let (mut output, mut line) = (BufReader::new(output), 0);
        let misdeed = loop {
            while self.handle.backlog() > LONGEST_BACKLOG && self.state().is_ready {
                sleep(Duration::from_millis(1));
            }
            match protocol::read(&mut output, &mut line).map(|message| message.map(|message| self.obey(message))) {
                Ok(Some(Ok(()))) => {}
                Ok(Some(Err(misdeed))) => break format!("{misdeed}, in line {line}"),
                Ok(None) => break self.last_words(),
                Err(misdeed) => break misdeed,
            }
        };
        self.fail(&misdeed);
    }

    fn last_words(&self) -> String {
        // The child stays in the state, so that a run that ends meanwhile still kills it.
        let status = self.state().child.as_mut().and_then(|child| child.wait_for(GRACE));
        status.map_or("closed its output".into(), |status| format!("ended ({status})"))
    }

    fn obey(&self, message: Message) -> Result<(), String> {
        let mut state = self.state();
        match message {
            _ if state.failure.is_some() => {}
            Message::Ready { protocol: VERSION } => state.is_ready = true,
            Message::Ready { protocol } => return Err(format!("asks for protocol {protocol} instead of {VERSION}")),
            _ if !state.is_ready && self.handle.backlog() >= MOST_BEFORE_READY => {
                return Err(format!("sent more than {MOST_BEFORE_READY} messages before `ready`"));
            }
            Message::Percepts(change) => self.handle.perceive(change),
            Message::Succeed { id } | Message::Fail { id, .. } if id == 0 || id > state.last_id => {
                return Err(format!("answered action {id}, which was never started"));
            }
            // An action that is missing has been cancelled meanwhile.
            Message::Succeed { id } => state.actions.remove(&id).into_iter().for_each(|(action, _)| action.succeed()),
            Message::Fail { id, reason } => {
                state.actions.remove(&id).into_iter().for_each(|(action, _)| action.fail(&reason))
            }
            Message::Goal { agent, goal } => self.handle.add_goal(&agent, goal),
            Message::KeepAlive { on } => state.keep_alive = on.then(|| self.handle.keep_alive()),
            Message::Stop => {
                self.handle.stop();
                state.failure = Some("the environment has stopped the run".into());
            }
        }
        Ok(())
    }

    pub(super) fn write(&self, mut input: ChildStdin, lines: Receiver<String>) {
        let write = |line: String| {
            self.state().writing_since = Some(Instant::now());
            input.write_all(line.as_bytes()).map(|()| self.state().writing_since = None)
        };
        if lines.iter().try_for_each(write).is_err() {
            // If it has exited, the reader has its last lines to pass on, and then a better cause.
            sleep(2 * GRACE);
            self.fail("has closed its input");
        }
    }

    pub(super) fn watch(&self, timeout: Duration) {
        while self.state().failure.is_none() {
            sleep(WATCH_PERIOD);
            let state = self.state();
            let overdue = state.actions.values().next().filter(|(_, start)| start.elapsed() > timeout);
            let name = overdue.map(|(action, _)| action.literal().name.clone());
            // Cancelled actions are never overdue, yet their lines would pile up.
            let is_deaf = state.writing_since.is_some_and(|start| start.elapsed() > timeout);
            drop(state);
            if let Some(name) = name {
                self.fail(&format!("did not answer `{name}` {}", within(timeout)));
            } else if is_deaf {
                self.fail(&format!("did not read its input {}", within(timeout)));
            }
        }
    }
}

pub(super) fn within(timeout: Duration) -> String {
    format!("within {} s (see --env-timeout)", timeout.as_secs_f64())
}
