//! What a program can reach of the engine. Firmware is compiled for one reach, and the rest is never linked.
//!
//! Leaving out what a program cannot reach changes nothing that it could see.

use super::{Action, Function, Op, Trigger};

/// The parts of the engine that a build can do without.
pub mod part {
    /// Reports that say why a plan failed. No device has them.
    pub const EXPLANATIONS: u32 = 1;
    /// Hash tables, indexes and fast paths, which trade code and memory for time. No device has them.
    pub const SHORTCUTS: u32 = 1 << 1;
    /// Plans and rules that are compiled as the agent runs. No device has them.
    pub const RUN_TIME_CODE: u32 = 1 << 2;
    /// Routines as terms, the message, code and place of a failure, and literals that a variable stands for.
    pub const REFLECTION: u32 = 1 << 3;
    /// Annotations as terms. Without them, the sources of a literal are the bits of an integer.
    pub const ANNOTATIONS: u32 = 1 << 4;
    /// The names of variables.
    pub const NAMES: u32 = 1 << 5;
    /// Strings and atoms that are not in the image.
    pub const TEXT: u32 = 1 << 6;
    /// Numbers other than integers of 31 bits.
    pub const REALS: u32 = 1 << 7;
    /// Sets, maps and queues.
    pub const COLLECTIONS: u32 = 1 << 8;
    /// Literals with a namespace, a sign or annotations.
    pub const LITERALS: u32 = 1 << 9;
    /// Variables, and the trail.
    pub const VARIABLES: u32 = 1 << 10;
    /// Terms of more than one word.
    pub const TERMS: u32 = 1 << 11;
    /// Relations of facts and rules. Without them, each belief is a proposition: one byte that holds its sources.
    pub const CLAUSES: u32 = 1 << 12;
    /// Environments and choices. Without them, a routine stands for its own environment.
    pub const SEARCH: u32 = 1 << 13;
    /// Forks, graphs and guarded blocks.
    pub const BRANCHES: u32 = 1 << 14;
    /// Waits for formulas and events, guards and goal conditions.
    pub const WATCHES: u32 = 1 << 15;
    /// Deadlines.
    pub const TIMERS: u32 = 1 << 16;
    /// A record of each action in flight. Without it, the host must answer each action at once.
    pub const LATE_ACTIONS: u32 = 1 << 17;
    /// Goals that try their other plans.
    pub const RETRY: u32 = 1 << 18;
    /// Atomic plans.
    pub const ATOMIC: u32 = 1 << 19;
    /// Messages.
    pub const MAIL: u32 = 1 << 20;
    /// A heap, and its collector. Without it, each event, intention and frame has a cell.
    pub const HEAP: u32 = 1 << 21;
    /// Code in whole words. Without this, each word after the header of the image holds two.
    pub const WIDE_CODE: u32 = 1 << 22;
    /// The defeasible reasoner.
    pub const ARGUMENTS: u32 = 1 << 23;
    /// Any of these needs monitors.
    pub const MONITORS: u32 = WATCHES | TIMERS | LATE_ACTIONS | RETRY | MAIL;
}

/// What a program can reach. Each field is a set of bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// Its [`part`]s.
    pub parts: u32,
    /// Its [`feature`](super::feature)s.
    pub features: u32,
    /// Its [`option`](super::option)s.
    pub options: u32,
    /// The [`Trigger`]s that it has plans for.
    pub triggers: u32,
    /// Its instructions.
    pub ops: u128,
    /// Its functions.
    pub functions: u64,
    /// Its internal actions.
    pub actions: [u64; Action::ALL.len().div_ceil(64)],
}

impl Reach {
    /// The whole engine.
    pub const ALL: Reach = Reach {
        parts: !0,
        features: !0,
        options: !0,
        triggers: !0,
        ops: !0,
        functions: !0,
        actions: [!0; Action::ALL.len().div_ceil(64)],
    };

    /// Whether it has any of these parts.
    #[inline(always)] // Also on a device, where it folds.
    pub const fn has(&self, parts: u32) -> bool {
        self.parts & parts != 0
    }

    /// Whether it has an instruction.
    #[inline(always)] // Also on a device, where it folds.
    pub const fn has_op(&self, op: Op) -> bool {
        self.ops == !0 || self.ops >> op as u32 & 1 == 1
    }

    /// Whether it has a plan for some event of this kind.
    #[inline(always)] // Also on a device, where it folds.
    pub const fn has_trigger(&self, trigger: Trigger) -> bool {
        self.triggers == !0 || self.triggers >> trigger as u32 & 1 == 1
    }

    /// Whether it has a function.
    #[inline(always)] // Also on a device, where it folds.
    pub const fn has_function(&self, function: Function) -> bool {
        self.functions == !0 || self.functions >> function as u32 & 1 == 1
    }

    /// Whether it has an internal action.
    #[inline(always)] // Also on a device, where it folds.
    pub const fn has_action(&self, action: Action) -> bool {
        self.has(part::RUN_TIME_CODE) || self.actions[action as usize / 64] >> (action as usize % 64) & 1 == 1
    }
}
