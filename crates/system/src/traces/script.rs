//! What stands in for chance and the clock while traces are listed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use conatus_engine::{Fault, Result};

use crate::choices::Choices;

#[derive(Default)]
struct Lines {
    choices: Choices,
    refusal: Option<&'static str>,
    reads_clock: bool,
}

/// A handle that the agents' host and the world's share.
#[derive(Clone, Default)]
pub(crate) struct Script(Arc<Mutex<Lines>>);

impl Script {
    pub(super) const DRAWS: &str =
        "draws a random number, which has too many values to list; `.choose(X, List)` has few";

    fn lines(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn choose(&self, count: u32) -> u32 {
        self.lines().choices.choose(count)
    }

    /// How many questions the last attempt asked.
    pub(super) fn length(&self) -> usize {
        self.lines().choices.answers().len()
    }

    /// Goes on to the next way of answering. If there is none, it is blank for the next move.
    pub(crate) fn advance(&self) -> bool {
        self.lines().choices.advance()
    }

    pub(crate) fn random(&self) -> Result<f64> {
        Err(self.refuse(Script::DRAWS))
    }

    /// Notes what cannot be explored, and gives the fault with which to stop it.
    pub(crate) fn refuse(&self, cause: &'static str) -> Fault {
        self.lines().refusal.get_or_insert(cause);
        Fault::Unsupported
    }

    pub(crate) fn refusal(&self) -> Option<&'static str> {
        self.lines().refusal
    }

    /// Notes that the program may have read the clock.
    pub(crate) fn note_clock(&self) {
        self.lines().reads_clock = true;
    }

    /// Runs something, and says whether that has read the clock.
    pub(super) fn watch_clock<T>(&self, run: impl FnOnce() -> T) -> (T, bool) {
        let earlier = std::mem::take(&mut self.lines().reads_clock);
        let (result, has_read) = (run(), self.reads_clock());
        self.lines().reads_clock |= earlier;
        (result, has_read)
    }

    pub(crate) fn reads_clock(&self) -> bool {
        self.lines().reads_clock
    }
}
