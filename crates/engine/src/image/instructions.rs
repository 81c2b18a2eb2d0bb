//! The instructions of the engine. Queries and plan bodies share the set.
//!
//! A row has the [`Effects`] of its instruction. `Act`, `Solve` and `Perform` also have those of the action that they run.

use super::Effects;
use super::effects::effects;

macro_rules! instructions {
    ($($(#[$doc:meta])* $variant:ident
        $(reads($($read:ident)*))? $(writes($($written:ident)*))? $(needs($($part:ident)*))? $(forced($forced:literal))?;
    )*) => {
        numbered! {
            /// An instruction.
            pub enum Op { $($(#[$doc])* $variant,)* }
        }

        impl Op {
            /// What it reads, writes and needs.
            #[inline]
            pub const fn effects(self) -> Effects {
                match self { $(Op::$variant => effects!([$($($read)*)?] [$($($written)*)?] [$($($part)*)?]),)* }
            }

            /// Whether a step that starts with it only passes on what has been decided.
            pub const fn is_forced(self) -> bool {
                match self { $(Op::$variant => false $(| $forced)?,)* }
            }
        }
    };
}

instructions! {
    /// Matches the arguments of the goal against as many operands as the payload says.
    MatchArguments needs(VARIABLES);
    /// Matches an operand against the annotations of the event.
    MatchAnnotations needs(VARIABLES);
    /// Matches an operand against the whole literal of the event.
    MatchLiteral needs(VARIABLES);
    /// Offers an operand as the annotations of a rule's head.
    OfferAnnotations needs(VARIABLES);
    /// Looks the operand up among the beliefs. The payload is its predicate.
    Call reads(BELIEFS);
    /// Solves the operand, whatever formula it turns out to be.
    Solve reads(BELIEFS) needs(VARIABLES);
    /// Runs the internal action in the payload on the operand.
    Act needs(TERMS);
    /// Unifies two operands. The right side comes first.
    Unify needs(VARIABLES);
    /// Compares two operands. The payload has a bit each for less, equal and greater.
    Compare needs(TERMS);
    /// `=..` on two operands.
    Deconstruct needs(VARIABLES);
    /// Leaves a choice that goes on at the payload's distance.
    Try needs(SEARCH);
    /// Drops the choice that leads to the payload's distance, and every later one.
    Cut needs(SEARCH);
    /// Drops every choice later than the one that leads to the payload's distance.
    Keep needs(SEARCH);
    /// Backtracks.
    Fail;
    /// Backtracks, and does not count as a part of a context that is false.
    Backtrack needs(SEARCH);
    /// Goes forward by the payload.
    Jump needs(SEARCH);
    /// Starts gathering answers in the payload's slot.
    Open needs(VARIABLES);
    /// Adds a copy of the operand to the payload's slot, and backtracks.
    Gather needs(VARIABLES);
    /// Counts an answer in the payload's slot, and backtracks.
    Count needs(VARIABLES);
    /// Turns the payload's slot into its result. The next word is a [`Gathering`](super::Gathering).
    Close needs(VARIABLES);
    /// Sets the payload's slot to what the host gives for the function in the next word.
    Sample reads(CLOCK CHANCE) needs(VARIABLES);
    /// Leaves a rule.
    Proceed needs(VARIABLES);
    /// Asks `select__option`, whose predicate is the payload, whether the present candidate may be chosen.
    Consult reads(BELIEFS) needs(VARIABLES);
    /// Ends a context or a condition with success.
    Succeed;
    /// Ends a step, and drops its choices.
    Next;
    /// Ends the test of a loop, and keeps its choices.
    Hold needs(SEARCH);
    /// Asks the innermost `for` for its next answer.
    Again needs(SEARCH);
    /// Undoes a round of the innermost `while`, and goes back by the payload.
    Repeat needs(SEARCH);
    /// Ends a plan.
    Return forced(true);
    /// `!g`. The payload of this and the next five is a predicate, and the operand is the literal.
    Achieve writes(EVENTS);
    /// `!!g`
    Spawn writes(EVENTS);
    /// Raises `+?g`.
    Inquire writes(EVENTS) needs(TERMS);
    /// Adds a belief. The word after the operand holds [`change`](super::change) bits.
    Add writes(BELIEFS);
    /// Removes a belief. The word after the operand holds [`change`](super::change) bits.
    Remove writes(BELIEFS);
    /// The first half of `-+b`. It leaves the literal for [`Op::Replace`].
    Displace writes(BELIEFS);
    /// The second half of `-+b`.
    Replace writes(BELIEFS);
    /// Adds the rule whose routine is the first operand, and whose head is like the second.
    AddRule writes(BELIEFS) needs(VARIABLES);
    /// Adds the plan whose routine is the operand.
    AddPlan writes(PLANS) needs(VARIABLES);
    /// Runs the operand as a step: an action of the environment, or whatever a variable holds. With the payload 1 it
    /// is an action even if its name has a dot.
    Perform;
    /// Starts as many branches as the payload says. Then come a word that is 1 for a race, and the distance to
    /// each branch.
    Fork needs(BRANCHES) forced(true);
    /// Ends a branch.
    Join needs(BRANCHES) forced(true);
    /// Goes on only if the present candidate, with as many slots as the payload says, has not failed for its goal.
    Untried needs(VARIABLES);
    /// Lets the host pass over a candidate that applies.
    Offer needs(VARIABLES);
    /// `achieve F`. The payload is a predicate, and the operand is the formula.
    Establish writes(EVENTS) needs(VARIABLES);
    /// Solves the formula that the frame's plan was to achieve.
    Confirm reads(BELIEFS) needs(VARIABLES) forced(true);
    /// Starts a block that the operand must hold throughout. Then come the distances to the block, and to the
    /// code that repairs the formula, which is zero for `preserve`.
    Guard needs(BRANCHES WATCHES);
    /// Ends the repair of a formula.
    Repaired needs(VARIABLES) forced(true);
    /// Starts a graph of as many transitions as the payload says. Then come the number of states, and for each
    /// transition the distances to its code and to its arcs: how many inputs, how many outputs, and those states.
    Graph needs(BRANCHES) forced(true);
    /// Ends a transition.
    Arrive needs(BRANCHES) forced(true);
    /// Starts a stretch of effects, which happens whole or not at all.
    Begin needs(VARIABLES);
    /// Ends a stretch. The payload has its [`stretch`](super::stretch) bits.
    Commit needs(VARIABLES);
    /// Unifies the second operand with `[Part | Others]`, for each part of the first: a conjunction, or a list.
    Conjunct needs(VARIABLES);
    /// Fails the step, whatever choices it has left.
    Abort needs(VARIABLES);
}

impl Op {
    /// The instruction word.
    pub const fn with(self, payload: u32) -> u32 {
        payload << 8 | self as u32
    }
}
