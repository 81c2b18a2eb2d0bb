//! What an instruction, an action or a function reads, writes and needs. Each has this in its row of its table.
//!
//! Tracing, the checker's reductions, the features of an image, the parts of a firmware and the lints follow from it.

/// The state that an operation can reach beside its operands.
pub mod resource {
    /// Facts and rules.
    pub const BELIEFS: u16 = 1;
    /// Intentions, and the events that are goals.
    pub const GOALS: u16 = 1 << 1;
    /// The plan library.
    pub const PLANS: u16 = 1 << 2;
    /// The properties of namespaces.
    pub const PROPERTIES: u16 = 1 << 3;
    /// Sets, maps and queues, which change in place wherever they are held.
    pub const COLLECTIONS: u16 = 1 << 4;
    /// The events that are queued or scheduled.
    pub const EVENTS: u16 = 1 << 5;
    /// What is printed.
    pub const OUTPUT: u16 = 1 << 6;
    /// The clock and the calendar.
    pub const CLOCK: u16 = 1 << 7;
    /// The random numbers.
    pub const CHANCE: u16 = 1 << 8;
    /// The file system.
    pub const FILES: u16 = 1 << 9;
    /// Other agents, their mailboxes and the directory.
    pub const AGENTS: u16 = 1 << 10;
    /// Who the agent is, or in a world who acts or perceives.
    pub const IDENTITY: u16 = 1 << 11;
}

/// A part of a row of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    reads: u16,
    writes: u16,
    /// The [`part`](super::part)s of the engine that it needs, whatever its arguments.
    pub needs: u32,
}

impl Effects {
    pub(super) const fn new(reads: u16, writes: u16, needs: u32) -> Self {
        Effects { reads, writes, needs }
    }

    /// Whether its result may depend on any of these [`resource`]s.
    #[inline]
    pub const fn reads(self, resources: u16) -> bool {
        self.reads & resources != 0
    }

    /// Whether it may change any of these [`resource`]s.
    #[inline]
    pub const fn writes(self, resources: u16) -> bool {
        self.writes & resources != 0
    }

    /// Whether it reads or writes any of these [`resource`]s.
    #[inline]
    pub const fn touches(self, resources: u16) -> bool {
        self.reads(resources) || self.writes(resources)
    }

    /// Whether it puts code into the plan library.
    pub const fn adds_plans(self) -> bool {
        self.writes(resource::PLANS) && self.needs & super::part::RUN_TIME_CODE != 0
    }
}

/// The [`Effects`] of a row that says `reads(..) writes(..) needs(..)`.
macro_rules! effects {
    ([$($read:ident)*] [$($written:ident)*] [$($part:ident)*]) => {
        $crate::image::Effects::new(
            0 $(| $crate::image::resource::$read)*,
            0 $(| $crate::image::resource::$written)*,
            0 $(| $crate::image::part::$part)*,
        )
    };
}

pub(super) use effects;
