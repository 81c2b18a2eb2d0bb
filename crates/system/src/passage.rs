//! When the clock moves. A run on either clock, the checker and `traces` all ask here.
//!
//! Time stands still while an agent can move. Agents that never stop would so hold back every deadline, and they are
//! said to *overrun* their tick. Time then passes between their turns, except on the virtual clock.

/// After so many steps within one tick, a search takes the agents to have overrun it.
pub(crate) const STEPS_PER_TICK: u32 = 1000;
/// After so many rounds of turns within one tick, the real clock does. A step takes at most two rounds, one to ask for
/// an action and one to start it, so a search has let time pass wherever a run does.
pub(crate) const ROUNDS_PER_TICK: u64 = 5 * STEPS_PER_TICK as u64 / 2;
/// A run ends rather than pass this tick, and a search is refused. Up to it, no deadline is beyond counting.
pub(crate) const LAST_TICK: u64 = i64::MAX as u64;

/// What decides whether time passes.
#[derive(Clone, Copy)]
pub(crate) struct Situation {
    /// Whether an agent can move, or a deadline has come and not been served.
    pub(crate) is_busy: bool,
    pub(crate) has_overrun: bool,
    /// The ticks until the next deadline.
    pub(crate) delay: Option<u64>,
    /// Whether something may happen at each tick on the way there, and a search must try that.
    pub(crate) is_interruptible: bool,
}

/// How far the clock may move before anything else happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passage {
    None,
    Ticks(u64),
    /// No deadline lies ahead.
    Unbounded,
}

impl Situation {
    #[inline]
    pub(crate) fn passage(self) -> Passage {
        match self.delay {
            _ if self.is_busy && !self.has_overrun => Passage::None,
            None => Passage::Unbounded,
            Some(_) if self.is_interruptible => Passage::Ticks(1),
            Some(delay) => Passage::Ticks(delay.max(1)),
        }
    }
}
