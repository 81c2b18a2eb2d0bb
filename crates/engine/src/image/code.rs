//! The instructions of the engine, and the layout of a routine.
//!
//! A routine is a plan, a rule, a body or an agent's start-up. It is a header, then instructions, then tables. Every
//! offset in it is relative, so the same words run from the image or from an agent's heap.
//!
//! An instruction is one word, `payload << 8 | op`, and is followed by its operands. An operand is a tree in prefix
//! order: an immediate [`Word`](super::Word) stands for itself, and any other node is `payload << 8 | operand << 2`.

numbered! {
    /// An instruction. Queries and plan bodies share the set.
    pub enum Op {
        /// Matches the arguments of the goal against as many operands as the payload says.
        MatchArguments,
        /// Matches an operand against the annotations of the event.
        MatchAnnotations,
        /// Matches an operand against the whole literal of the event.
        MatchLiteral,
        /// Offers an operand as the annotations of a rule's head.
        OfferAnnotations,
        /// Looks the operand up among the beliefs. The payload is its predicate.
        Call,
        /// Solves the operand, whatever formula it turns out to be.
        Solve,
        /// Runs the internal action in the payload on the operand.
        Act,
        /// Unifies two operands. The right side comes first.
        Unify,
        /// Compares two operands. The payload has a bit each for less, equal and greater.
        Compare,
        /// `=..` on two operands.
        Deconstruct,
        /// Leaves a choice that goes on at the payload's distance.
        Try,
        /// Drops the choice that leads to the payload's distance, and every later one.
        Cut,
        /// Drops every choice later than the one that leads to the payload's distance.
        Keep,
        /// Backtracks.
        Fail,
        /// Backtracks, and does not count as a part of a context that is false.
        Backtrack,
        /// Goes forward by the payload.
        Jump,
        /// Starts gathering answers in the payload's slot.
        Open,
        /// Adds a copy of the operand to the payload's slot, and backtracks.
        Gather,
        /// Counts an answer in the payload's slot, and backtracks.
        Count,
        /// Turns the payload's slot into its result. The next word is a [`Gathering`].
        Close,
        /// Sets the payload's slot to what the host gives for the function in the next word.
        Sample,
        /// Leaves a rule.
        Proceed,
        /// Asks `select__option`, whose predicate is the payload, whether the present candidate may be chosen.
        Consult,
        /// Ends a context or a condition with success.
        Succeed,
        /// Ends a step, and drops its choices.
        Next,
        /// Ends the test of a loop, and keeps its choices.
        Hold,
        /// Asks the innermost `for` for its next answer.
        Again,
        /// Undoes a round of the innermost `while`, and goes back by the payload.
        Repeat,
        /// Ends a plan.
        Return,
        /// `!g`. The payload of this and the next five is a predicate, and the operand is the literal.
        Achieve,
        /// `!!g`
        Spawn,
        /// Raises `+?g`.
        Inquire,
        /// Adds a belief. The word after the operand holds [`change`] bits.
        Add,
        /// Removes a belief. The word after the operand holds [`change`] bits.
        Remove,
        /// The first half of `-+b`. It leaves the literal for [`Op::Replace`].
        Displace,
        /// The second half of `-+b`.
        Replace,
        /// Adds the rule whose routine is the first operand, and whose head is like the second.
        AddRule,
        /// Adds the plan whose routine is the operand.
        AddPlan,
        /// Runs the operand as a step: an action of the environment, or whatever a variable holds. With the payload 1 it
        /// is an action even if its name has a dot.
        Perform,
        /// Starts as many branches as the payload says. Then come a word that is 1 for a race, and the distance to
        /// each branch.
        Fork,
        /// Ends a branch.
        Join,
        /// Goes on only if the present candidate, with as many slots as the payload says, has not failed for its goal.
        Untried,
        /// Lets the host pass over a candidate that applies.
        Offer,
        /// `achieve F`. The payload is a predicate, and the operand is the formula.
        Establish,
        /// Solves the formula that the frame's plan was to achieve.
        Confirm,
        /// Starts a block that the operand must hold throughout. Then come the distances to the block, and to the
        /// code that repairs the formula, which is zero for `preserve`.
        Guard,
        /// Ends the repair of a formula.
        Repaired,
        /// Starts a graph of as many transitions as the payload says. Then come the number of states, and for each
        /// transition the distances to its code and to its arcs: how many inputs, how many outputs, and those states.
        Graph,
        /// Ends a transition.
        Arrive,
        /// Starts a stretch of effects, which happens whole or not at all.
        Begin,
        /// Ends a stretch. The payload is 1 if that ends its action.
        Commit,
        /// Fails the step, whatever choices it has left.
        Abort,
    }
}

numbered! {
    /// A node of an operand that is not a constant of one word.
    pub enum Operand {
        /// The variable in the payload's slot.
        Slot,
        /// A variable that occurs once.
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
    /// What [`Op::Close`] makes of the answers.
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

    pub(crate) const fn is_belief(self) -> bool {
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

/// The bits that qualify [`Op::Add`] and [`Op::Remove`].
pub mod change {
    /// The belief goes last.
    pub const LAST: u32 = 1;
    /// A plan for the event starts a new intention.
    pub const DETACHED: u32 = 2;
}

/// The bits of [`Op::Compare`].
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
        /// The offset of its [`Op::Confirm`].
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
}

impl Op {
    /// The instruction word.
    pub const fn with(self, payload: u32) -> u32 {
        payload << 8 | self as u32
    }
}

impl Operand {
    /// The operand word.
    pub const fn with(self, payload: u32) -> u32 {
        payload << 8 | (self as u32) << 2
    }
}
