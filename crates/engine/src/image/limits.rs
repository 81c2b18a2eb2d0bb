//! The limits of an agent. They are part of the image, so every host stops a program at the same point.

numbered! {
    /// A bound on what one agent may use.
    pub enum Limit {
        /// Live words of heap.
Memory,
        /// Words of the work stack, in which the defeasible reasoner works too.
        Stack,
        /// Bytes in one string or printed line.
        TextLength,
        /// Levels of nesting in one term. The tail of a list is not a level.
        TermDepth,
        /// Nodes in one term.
        TermSize,
        /// Levels of annotations within annotations, or of list functions within lists.
        Nesting,
        /// Rules that have been entered and not left.
        RuleDepth,
        /// Plans on the stack of one intention.
        GoalDepth,
        /// Inferences in something that cannot pause: a change of a world, a percept, a query by the host, or a warrant.
        Work,
        /// Events in the queue.
        Events,
        /// Intentions, without their branches.
        Intentions,
    }
}

impl Limit {
    /// The limits that are a number of slots. Each overflow of one is counted.
    pub const CAPACITIES: [Limit; 3] = [Limit::Events, Limit::Intentions, Limit::GoalDepth];

    /// Up to this many words, [`Limit::Memory`] is reached at the first safe point at which more are live. A higher
    /// one may be passed by an eighth, so that an agent which is just below it does not collect at every step.
    pub const EXACT_MEMORY: u32 = 1 << 15;

    /// The value that an image has unless told otherwise.
    pub const fn default_value(self) -> u32 {
        match self {
            Limit::Memory | Limit::Stack => 1 << 28,
            Limit::TextLength => 1 << 24,
            Limit::TermDepth => 100_000,
            Limit::TermSize => 1 << 24,
            Limit::Nesting => 200,
            Limit::Work => 50_000_000,
            Limit::Events | Limit::Intentions => self.maximum(),
            Limit::RuleDepth | Limit::GoalDepth => 1_000_000,
        }
    }

    /// The limit of this name with a value, if it can have that.
    pub fn checked(name: &str, value: u32) -> Option<(Limit, u32)> {
        let limit = Limit::ALL.iter().find(|limit| limit.name() == name)?;
        (1..=limit.maximum()).contains(&value).then_some((*limit, value))
    }

    /// The name that messages and the command line use.
    pub const fn name(self) -> &'static str {
        match self {
            Limit::Memory => "memory",
            Limit::Stack => "stack",
            Limit::TextLength => "text-length",
            Limit::TermDepth => "term-depth",
            Limit::TermSize => "term-size",
            Limit::Nesting => "nesting",
            Limit::RuleDepth => "rule-depth",
            Limit::GoalDepth => "goal-depth",
            Limit::Work => "work",
            Limit::Events => "events",
            Limit::Intentions => "intentions",
        }
    }

    /// The largest value that the engine's addresses and native stack allow.
    pub const fn maximum(self) -> u32 {
        match self {
            Limit::Memory | Limit::Stack => 1 << 28,
            Limit::TextLength => 1 << 24,
            Limit::Nesting => 1000,
            _ => 1 << 29,
        }
    }

    pub(crate) const fn description(self) -> &'static str {
        match self {
            Limit::Memory => "the agent's memory is full",
            Limit::Stack => "the agent's work stack is full",
            Limit::TextLength => "a text is too long, or is made from a cyclic term",
            Limit::TermDepth => "a term is nested too deep, or is cyclic",
            Limit::TermSize => "a term is too large, or is cyclic",
            Limit::Nesting => "annotations or list functions are nested too deep, or are cyclic",
            Limit::RuleDepth => "rules call each other too deep",
            Limit::GoalDepth => "goals call each other too deep",
            Limit::Work => "a search that cannot pause takes too many inferences",
            Limit::Events => "the event queue is full",
            Limit::Intentions => "the set of intentions is full",
        }
    }
}
