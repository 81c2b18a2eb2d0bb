//! Who takes a step, as fairness sees it.

/// The one who takes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mover {
    /// The agent in this seat.
    Agent(u32),
    /// The step before this one, once more for the seat of each agent that it ends. That agent is owed no more moves.
    Ended(u32),
    /// Time passes, perhaps to the end of a duration.
    Clock,
    /// A duration or a notice ends whose time has come.
    Due,
    /// Time passes although agents can move, as they have overrun their tick.
    Deadline,
    /// In `traces`, a move that only some draws let an agent make. It never has to happen.
    Draw,
    /// An event, or anything else that never has to happen.
    World,
    /// Nothing has to happen any more, and the state repeats.
    Nobody,
}

impl Mover {
    /// Whether its step is one of those with which agents can hold the clock.
    #[must_use]
    pub fn is_of_agents(self) -> bool {
        matches!(self.served(), Mover::Agent(_) | Mover::Due)
    }

    /// Whose claim to a move its step meets.
    #[must_use]
    pub fn served(self) -> Mover {
        if let Mover::Ended(seat) = self { Mover::Agent(seat) } else { self }
    }
}
