//! The layout of a routine, and the operands of its instructions.
//!
//! A routine is a plan, a rule, a body or an agent's start-up. It is a header, then instructions, then tables. Every
//! offset in it is relative, so the same words run from the image or from an agent's heap.
//!
//! An instruction is one word, `payload << 8 | op`, and is followed by its operands. An operand is a tree in prefix
//! order: an immediate [`Word`](super::Word) stands for itself, and any other node is `payload << 8 | operand << 2`.

numbered! {
    /// A node of an operand that is not a constant of one word.
    pub enum Operand {
        /// The variable in the payload's slot.
        Slot,
        /// A variable that occurs once. The payload is 1 if it takes a result of an action that nothing can then read.
        Any,
        /// A functor, and as many arguments as the payload says.
        Structure,
        /// As many items as the payload says, and a tail.
        List,
        /// A core, a namespace and annotations. The payload is 1 for strong negation.
        Literal,
        /// The function in the payload's low byte, applied to as many operands as the rest of it says.
        Function,
        /// A number whose bits are the next two words.
        Real,
        /// The payload's term among those that a routine captured at run time.
        Captured,
    }
}

numbered! {
    /// What [`Op::Close`](super::Op::Close) makes of the answers.
    pub enum Gathering {
        /// A list, in the order found.
        List,
        /// A sorted list without duplicates.
        Set,
        /// Their number.
        Count,
    }
}

numbered! {
    /// What an event says of its literal.
    pub enum Trigger {
        /// `+b`
        Added,
        /// `-b`
        Removed,
        /// `+!g`
        Achieve,
        /// `-!g`
        AchieveFailed,
        /// `+?g`
        Test,
        /// `-?g`
        TestFailed,
        /// `^!g`
        GoalState,
        /// `^?g`
        TestState,
        /// `achieve F`
        Establish,
        /// An action that has a clause.
        Action,
        /// Nothing: the routine is a body that runs in place.
        Inline,
    }
}

impl Trigger {
    /// The signs before the literal.
    pub const fn sign(self) -> &'static str {
        ["+", "-", "+!", "-!", "+?", "-?", "^!", "^?", "achieve ", "action ", ""][self as usize]
    }

    /// The trigger that reports the failure of this one.
    pub const fn failure(self) -> Option<Trigger> {
        match self {
            Trigger::Achieve => Some(Trigger::AchieveFailed),
            Trigger::Test => Some(Trigger::TestFailed),
            _ => None,
        }
    }

    /// Whether it is the coming or going of a belief.
    pub const fn is_belief(self) -> bool {
        matches!(self, Trigger::Added | Trigger::Removed)
    }
}

numbered! {
    /// The sign of a step in quoted code.
    pub enum Sign {
        /// `!`
        Achieve,
        /// `!!`
        Spawn,
        /// `?`
        Test,
        /// `+`
        Add,
        /// `+<`
        AddFirst,
        /// `+>`
        AddLast,
        /// `++`
        AddDetached,
        /// `-`
        Remove,
        /// `--`
        RemoveDetached,
        /// `-+`
        Replace,
        /// `achieve`
        Establish,
    }
}

impl Sign {
    /// How it is written.
    pub const fn text(self) -> &'static str {
        ["!", "!!", "?", "+", "+<", "+>", "++", "-", "--", "-+", "achieve "][self as usize]
    }
}

/// The bits that qualify [`Op::Add`](super::Op::Add) and [`Op::Remove`](super::Op::Remove).
pub mod change {
    /// The belief goes last.
    pub const LAST: u32 = 1;
    /// A plan for the event starts a new intention.
    pub const DETACHED: u32 = 2;
}

/// The bits of [`Op::Commit`](super::Op::Commit), which say where a stretch stands among the effects of its action.
pub mod stretch {
    /// It ends the action.
    pub const LAST: u32 = 1;
    /// It starts the action.
    pub const FIRST: u32 = 2;
}

/// The bits of [`Op::Compare`](super::Op::Compare).
pub mod comparison {
    /// It holds when the left side is less.
    pub const LESS: u32 = 1;
    /// It holds when the sides are equal.
    pub const EQUAL: u32 = 2;
    /// It holds when the left side is greater.
    pub const GREATER: u32 = 4;
}

numbered! {
    /// The words that a routine starts with. An offset of zero means that there is none.
    ///
    /// Those that fewer programs need come first, as an image for a device leaves out all before some word.
    pub enum Header {
        /// The predicate of its trigger or head.
        Predicate,
        /// The offset of an operand that is the routine as quoted code.
        Quotation,
        /// The offset of an operand that is the name of its file.
        File,
        /// The offset of the query of its goal condition.
        Condition,
        /// The offset of an operand that lists the routines of its sub-plans.
        SubPlans,
        /// How many slots it takes over from the plan that encloses it.
        Inherited,
        /// The offset of its [`Op::Confirm`](super::Op::Confirm).
        Confirmation,
        /// The offset of an operand for each slot's name.
        Names,
        /// The offset of the number of steps, which is followed by a [`Site`] for each.
        Sites,
        /// The argument by which a rule can be ruled out.
        GuardPosition,
        /// The key of that argument, or zero.
        GuardKey,
        /// How many slots its environment has.
        Slots,
        /// Its [`Trigger`] in the low byte, and [`routine`] bits above.
        Flags,
    }
}

numbered! {
    /// The words that describe one step.
    pub enum Site {
        /// The offset of its first instruction.
        Start,
        /// Its line in the source.
        Line,
        /// The offset of an operand that is its term.
        Term,
        /// The atom that names the error when it is false.
        Error,
    }
}

/// The bits of [`Header::Flags`].
pub mod routine {
    /// The plan excludes all other intentions.
    pub const ATOMIC: u32 = 1 << 8;
    /// The head of the rule has annotations.
    pub const ANNOTATED: u32 = 1 << 9;
    /// The plan has a goal condition.
    pub const CONDITION: u32 = 1 << 10;
    /// The plan has sub-plans.
    pub const SCOPE: u32 = 1 << 11;
    /// The plan is one of those that every agent has.
    pub const BUILT_IN: u32 = 1 << 12;
    /// The plan's program has a rule for `select__option`.
    pub const CONSULTS: u32 = 1 << 13;
    /// When the plan fails, its goal tries the others.
    pub const RETRY: u32 = 1 << 14;
    /// The action waits until its condition holds.
    pub const BLOCKS: u32 = 1 << 15;
    /// The theory of the rule's program accounts for it, so the reasoner never runs it.
    pub const IN_THEORY: u32 = 1 << 16;
    /// The plan retries, but its context binds no variable of its own, so a goal can try it only once.
    pub const SINGLE_TRY: u32 = 1 << 19;
    /// The rule is one for `select__option`, and has `_` for the number of the intention.
    pub const IGNORES_INTENTION: u32 = 1 << 20;
}

impl Operand {
    /// The operand word.
    pub const fn with(self, payload: u32) -> u32 {
        payload << 8 | (self as u32) << 2
    }
}
