//! What can go wrong inside an agent. A fault fails one plan, and never the process.

use crate::image::{Limit, Name};

/// The result of an operation inside an agent.
pub type Result<T> = core::result::Result<T, Fault>;

/// Why an operation could not be carried out. It is one byte, as every hot function returns one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A named limit was reached.
    Limit(Limit),
    /// An internal action got arguments that it cannot use.
    WrongArguments,
    /// An operand of arithmetic is bound to something else than a number.
    NotANumber,
    /// The right side of `div` is zero.
    DivisionByZero,
    /// The image has only integers, and a result is not one that it can hold.
    Inexact,
    /// A variable that stands for a step or a formula has no value.
    Unbound,
    /// A belief, goal or action is not a literal.
    NotALiteral,
    /// A name with a dot is not in the library.
    UnknownAction,
    /// An action that blocks or sends stands in a condition.
    NotInCondition,
    /// A message names an agent that does not exist.
    NoReceiver,
    /// The host does not offer what was asked of it.
    Unsupported,
    /// The cause is the text given to [`Terms::complain`](crate::Terms::complain).
    Complaint,
}

impl Fault {
    /// The argument of the `error` annotation.
    pub(crate) fn error(self) -> Name {
        match self {
            Fault::Limit(_) => Name::LimitReached,
            Fault::WrongArguments => Name::WrongArguments,
            Fault::NotANumber | Fault::DivisionByZero | Fault::Inexact => Name::ArithmeticError,
            Fault::Unbound => Name::BodyVarWithoutValue,
            Fault::NotALiteral => Name::BodyVarNotLiteral,
            Fault::NoReceiver => Name::ReceiverNotFound,
            Fault::UnknownAction | Fault::NotInCondition | Fault::Unsupported | Fault::Complaint => {
                Name::InternalAction
            }
        }
    }

    /// What went wrong, in a few words.
    pub fn message(self) -> &'static str {
        match self {
            Fault::Limit(limit) => limit.description(),
            Fault::WrongArguments => "wrong arguments",
            Fault::NotANumber => "arithmetic on something that is not a number",
            Fault::DivisionByZero => "integer division by zero",
            Fault::Inexact => "the result is not an integer of 31 bits",
            Fault::Unbound => "the variable has no value",
            Fault::NotALiteral => "a literal is needed here",
            Fault::UnknownAction => "there is no such internal action",
            Fault::NotInCondition => "this action cannot stand in a condition",
            Fault::NoReceiver => "there is no agent of that name",
            Fault::Unsupported => "this host does not offer the action",
            Fault::Complaint => "the action reported an error",
        }
    }
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Fault::Limit(limit)
    }
}
