//! A loaded system, as an embedding program sees it.

use conatus_system::{Ending, Handle, Literal, Progress};

use crate::Error;
use crate::output::Output;

/// The agents of one project, made by [`Builder::load`](crate::Builder::load). It can move to another thread.
///
/// Dropping it cancels the pending actions, drops the environment and completes the recording.
pub struct System {
    inner: conatus_system::System,
    handle: Handle,
    output: Output,
}

impl System {
    pub(crate) fn new(mut inner: conatus_system::System, output: Output) -> Self {
        System { handle: inner.handle(), inner, output }
    }

    /// Runs until `.stopMAS`, or until nothing more can happen. It sleeps while it waits for time or input.
    ///
    /// After [`Ending::Quiet`], post something and run it again to go on.
    ///
    /// # Errors
    /// A file of persistent beliefs or the recording cannot be written, or a replay cannot follow its recording.
    pub fn run(&mut self) -> Result<Ending, Error> {
        let ending = self.inner.run(&mut self.output);
        self.save().map(|()| ending)
    }

    /// As [`System::run`], but it pauses with no ending once `goes_on` is false. That is asked after each turn, and while
    /// the system sleeps, every 50 ms and after [`Handle::wake`].
    ///
    /// # Errors
    /// As for [`System::run`].
    pub fn run_while(&mut self, goes_on: impl FnMut() -> bool) -> Result<Option<Ending>, Error> {
        let ending = self.inner.run_while(&mut self.output, goes_on);
        ending.map(|ending| self.save().map(|()| ending)).transpose()
    }

    /// Takes in what has been posted, and gives at most one agent a turn. It never sleeps.
    ///
    /// # Errors
    /// As for [`System::run`], in the step that ends the run.
    pub fn step(&mut self) -> Result<Progress, Error> {
        match self.inner.step(&mut self.output) {
            ended @ Progress::Ended(_) => self.save().map(|()| ended),
            progress => Ok(progress),
        }
    }

    /// Writes the files of persistent beliefs, as every ending does: for a run that is given up before its end.
    ///
    /// # Errors
    /// As for [`System::run`].
    pub fn save(&mut self) -> Result<(), Error> {
        self.inner.save_beliefs().and(self.inner.check_tape()).map_err(Error)
    }

    /// The way to post percepts, beliefs and goals. Clone it for another thread.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// The names of the agents, the oldest first.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.inner.agents()
    }

    /// The clock of the run, in ticks.
    pub fn now(&self) -> u64 {
        self.inner.now()
    }

    /// The facts that an agent believes, with their annotations. Those that a [`Term`](crate::Term) cannot hold are left out.
    ///
    /// # Errors
    /// There is no such agent, or it has no room to list them.
    pub fn beliefs(&self, agent: &str) -> Result<Vec<Literal>, Error> {
        self.inner.beliefs(agent).map_err(Error)
    }

    /// Each instance of a formula, such as `at(X, Y) & X > 0`, that follows from an agent's facts and rules.
    ///
    /// Like [`System::beliefs`], it works on a copy of the agent, so asking never changes a run.
    ///
    /// # Errors
    /// There is no such agent, the search reaches a limit, or an answer cannot leave the agent.
    pub fn query(&mut self, agent: &str, formula: &Literal) -> Result<Vec<Literal>, Error> {
        self.inner.query(agent, formula).map_err(Error)
    }
}

impl Drop for System {
    fn drop(&mut self) {
        // Each ending has checked the recording, and now there is nobody to tell.
        let _ = self.inner.detach();
    }
}
