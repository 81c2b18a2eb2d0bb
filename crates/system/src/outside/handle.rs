//! The way into a system from any thread: a queue of inputs, which the system takes between turns.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use serde::{Deserialize, Serialize};

use crate::clock::Interrupter;
use crate::term::Literal;

/// One piece of news from outside.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Input {
    Percepts(Percepts),
    Result { id: u64, error: Option<String> },
    Answer { id: u64, call: Literal },
    Value { id: u64, value: crate::Term },
    Message { agent: String, performative: Performative, content: Literal },
    Remote(Box<super::Arrival>),
    Warning(String),
    Stop,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Performative {
    Tell,
    Untell,
    Achieve,
}

/// A change of percepts, which agents see all at once. A percept lasts until it is removed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Percepts {
    pub(super) agent: Option<String>,
    pub(super) clear: bool,
    pub(super) remove: Vec<Literal>,
    pub(super) add: Vec<Literal>,
}

impl Percepts {
    /// A change of what all agents perceive, those created later included.
    pub fn for_all() -> Self {
        Percepts::default()
    }

    /// A change of what one agent perceives besides that.
    pub fn for_agent(name: impl Into<String>) -> Self {
        Percepts { agent: Some(name.into()), ..Percepts::default() }
    }

    /// Removes each percept that this change does not add. One that stays raises no event.
    #[must_use]
    pub fn clear(self) -> Self {
        Percepts { clear: true, ..self }
    }

    /// Removes the percept that equals this literal.
    #[must_use]
    pub fn without(mut self, percept: Literal) -> Self {
        self.remove.push(percept);
        self
    }

    /// Adds a percept, unless it is there.
    #[must_use]
    pub fn with(mut self, percept: Literal) -> Self {
        self.add.push(percept);
        self
    }
}

#[derive(Debug)]
pub(super) struct Inbox {
    pub(super) inputs: VecDeque<Input>,
    /// Whether an input came from the thread that runs the agents, and so at a point that every run has.
    pub(super) has_own_input: bool,
    pub(super) runner: ThreadId,
    pub(super) keep_alives: usize,
    pub(super) is_closed: bool,
}

/// Reaches a system from any thread, and wakes it if it sleeps. What is posted takes effect in order, between turns.
#[derive(Clone, Debug)]
pub struct Handle {
    inbox: Arc<Mutex<Inbox>>,
    interrupter: Interrupter,
}

impl Handle {
    pub(super) fn new(interrupter: Interrupter) -> Self {
        let runner = thread::current().id();
        let inbox = Inbox { inputs: VecDeque::new(), has_own_input: false, runner, keep_alives: 0, is_closed: false };
        Handle { inbox: Arc::new(Mutex::new(inbox)), interrupter }
    }

    pub(super) fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn post(&self, input: Input) {
        let mut inbox = self.inbox();
        if !inbox.is_closed {
            inbox.has_own_input |= inbox.runner == thread::current().id();
            inbox.inputs.push_back(input);
            self.interrupter.nudge();
        }
    }

    fn send(&self, agent: &str, performative: Performative, content: Literal) {
        match content.check_depth() {
            Ok(()) => self.post(Input::Message { agent: agent.to_owned(), performative, content }),
            Err(problem) => self.warn(format!("{} is not given to {agent}: {problem}", content.name)),
        }
    }

    /// Changes what agents perceive.
    pub fn perceive(&self, change: Percepts) {
        match change.remove.iter().chain(&change.add).try_for_each(Literal::check_depth) {
            Ok(()) => self.post(Input::Percepts(change)),
            Err(problem) => self.warn(format!("a change of percepts is left out: {problem}")),
        }
    }

    /// Adds a belief with `source(self)`, as if the agent had sent itself a `tell`.
    pub fn add_belief(&self, agent: &str, belief: Literal) {
        self.send(agent, Performative::Tell, belief);
    }

    /// Removes the beliefs with `source(self)` that match, as if the agent had sent itself an `untell`.
    pub fn remove_belief(&self, agent: &str, belief: Literal) {
        self.send(agent, Performative::Untell, belief);
    }

    /// Gives an agent a new goal, as if it had sent itself an `achieve`.
    pub fn add_goal(&self, agent: &str, goal: Literal) {
        self.send(agent, Performative::Achieve, goal);
    }

    /// Shows a warning among the run's reports, and again when the run is replayed.
    pub fn warn(&self, message: impl Into<String>) {
        self.post(Input::Warning(message.into()));
    }

    /// Ends the run, as `.stopMAS` does.
    pub fn stop(&self) {
        self.post(Input::Stop);
    }

    /// Keeps the run from ending for lack of work, for as long as the result exists.
    pub fn keep_alive(&self) -> KeepAlive {
        self.inbox().keep_alives += 1;
        KeepAlive(self.clone())
    }

    /// Ends the system's sleep, so that the condition of its `run_while` is asked at once.
    pub fn wake(&self) {
        self.interrupter.nudge();
    }

    /// How many inputs the system has yet to take. A source that can outrun it should wait while this is large.
    pub fn backlog(&self) -> usize {
        self.inbox().inputs.len()
    }

    /// Whether the system has gone or been interrupted, so that posting has no effect.
    pub fn is_closed(&self) -> bool {
        self.inbox().is_closed || self.interrupter.is_interrupted()
    }
}

/// While this exists, a system with nothing to do sleeps until there is input. [`Handle::keep_alive`] makes one.
#[derive(Debug)]
#[must_use = "it has an effect only until it is dropped"]
pub struct KeepAlive(Handle);

impl Drop for KeepAlive {
    fn drop(&mut self) {
        self.0.inbox().keep_alives -= 1;
        self.0.interrupter.nudge();
    }
}
