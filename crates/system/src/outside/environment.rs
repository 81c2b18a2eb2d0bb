//! What a host implements to give agents something to act on.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::handle::{Handle, Input};
use crate::term::{Literal, Term};

/// What agents perceive and act on. It is dropped with its system.
///
/// Its methods are called on the thread that runs the agents, so slow work belongs on another one. A closure that takes
/// an [`Action`] is an environment too.
#[allow(unused_variables)]
pub trait Environment: Send {
    /// Called once, with the agents' names, before any has a turn: the time to give the first percepts.
    ///
    /// # Errors
    /// An error keeps the system from starting.
    fn start(&mut self, handle: &Handle, agents: &[&str]) -> Result<(), Box<dyn Error + Send + Sync>> {
        Ok(())
    }

    /// An agent starts an action. Its intention waits until the action is finished or dropped.
    fn act(&mut self, action: Action);

    /// Nothing waits any more for the action with this [`Action::id`], which may be one that it never got.
    fn cancel(&mut self, id: u64) {}
}

impl<F: FnMut(Action) + Send> Environment for F {
    fn act(&mut self, action: Action) {
        self(action);
    }
}

/// An action that an agent waits for. Finish it at once or later, on any thread. Dropping it fails it.
#[derive(Debug)]
pub struct Action {
    pub(super) id: u64,
    pub(super) agent: Arc<str>,
    pub(super) literal: Literal,
    pub(super) handle: Handle,
    pub(super) is_cancelled: Arc<AtomicBool>,
    /// What dropping it reports.
    pub(super) outcome: Option<Result<Option<Term>, String>>,
}

impl Action {
    /// A number that no other action of the system has.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The name of the agent that acts.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// What it does, such as `move(north, 2)`.
    pub fn literal(&self) -> &Literal {
        &self.literal
    }

    /// The way to change percepts. The agent sees changes made before the action finishes by the time it goes on.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Whether nothing waits for it any more, as its intention, its agent or the system has gone.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    /// Lets the intention go on.
    pub fn succeed(mut self) {
        self.outcome = Some(Ok(None));
    }

    /// Unifies the action's last argument with a value. The intention goes on, unless they do not unify.
    pub fn answer(mut self, value: impl Into<Term>) {
        let value = value.into();
        self.outcome = Some(value.check_depth().map(|()| Some(value)));
    }

    /// Fails the step with `error(action_failed)`, and with the reason as its `error_msg`.
    pub fn fail(mut self, reason: impl Into<String>) {
        self.outcome = Some(Err(reason.into()));
    }
}

impl Drop for Action {
    fn drop(&mut self) {
        let outcome = self.outcome.take().unwrap_or_else(|| Err("the environment dropped the action".into()));
        if !self.is_cancelled() {
            self.handle.post(match outcome {
                Ok(Some(value)) => Input::Value { id: self.id, value },
                outcome => Input::Result { id: self.id, error: outcome.err() },
            });
        }
    }
}
