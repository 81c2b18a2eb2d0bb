//! How operators are spelt and how tightly they bind. The parser and the printer share these tables.

use crate::ast::{BinaryOp, Guard, Join, LawKind, StepOp, TriggerOp, TriggerTarget, UnaryOp};

/// Binding strength, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Power,
    Sign,
    Primary,
}

impl BinaryOp {
    /// Every infix operator.
    pub const ALL: [Self; 17] = {
        use BinaryOp::*;
        [
            Or,
            And,
            Less,
            LessOrEqual,
            Greater,
            GreaterOrEqual,
            Equal,
            NotEqual,
            Unify,
            Deconstruct,
            Add,
            Subtract,
            Multiply,
            Divide,
            Div,
            Mod,
            Power,
        ]
    };

    /// The operator as written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "|",
            Self::And => "&",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "\\==",
            Self::Unify => "=",
            Self::Deconstruct => "=..",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Div => "div",
            Self::Mod => "mod",
            Self::Power => "**",
        }
    }

    pub(crate) fn level(self) -> Level {
        use BinaryOp::*;
        match self {
            Or => Level::Or,
            And => Level::And,
            Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual | Unify | Deconstruct => Level::Comparison,
            Add | Subtract => Level::Sum,
            Multiply | Divide | Div | Mod => Level::Product,
            Power => Level::Power,
        }
    }

    /// The loosest terms that may stand on the left and on the right without parentheses.
    pub(crate) fn operand_levels(self) -> (Level, Level) {
        match self.level() {
            Level::Or => (Level::And, Level::Or),
            Level::And => (Level::Not, Level::And),
            Level::Comparison => (Level::Sum, Level::Sum),
            Level::Sum => (Level::Sum, Level::Product),
            Level::Product => (Level::Product, Level::Power),
            _ => (Level::Sign, Level::Power),
        }
    }
}

impl UnaryOp {
    /// The operator as written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Not => "not",
            Self::Minus => "-",
            Self::Plus => "+",
        }
    }

    pub(crate) fn level(self) -> Level {
        if self == Self::Not { Level::Not } else { Level::Sign }
    }
}

impl StepOp {
    /// Every sign, and its absence.
    pub const ALL: [Self; 12] = {
        use StepOp::*;
        [Do, Achieve, Spawn, Test, Add, AddFirst, AddLast, AddDetached, Remove, RemoveDetached, Replace, Establish]
    };

    /// The sign as written; empty for [`StepOp::Do`].
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Do => "",
            Self::Achieve => "!",
            Self::Spawn => "!!",
            Self::Test => "?",
            Self::Add => "+",
            Self::AddFirst => "+<",
            Self::AddLast => "+>",
            Self::AddDetached => "++",
            Self::Remove => "-",
            Self::RemoveDetached => "--",
            Self::Replace => "-+",
            Self::Establish => "achieve ",
        }
    }
}

impl TriggerOp {
    /// The sign as written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Remove => "-",
            Self::State => "^",
        }
    }
}

impl TriggerTarget {
    /// The sign as written; empty for [`TriggerTarget::Belief`].
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Belief => "",
            Self::Achieve => "!",
            Self::Test => "?",
        }
    }
}

impl Join {
    /// The operator as written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::All => "|&|",
            Self::First => "|||",
        }
    }
}

impl Guard {
    /// The keyword.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Preserve => "preserve",
            Self::Maintain => "maintain",
        }
    }
}

impl LawKind {
    /// The keyword that the clause starts with.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Action | Self::BlockingAction => "action",
            Self::Percept => "percept",
            Self::Event => "event",
        }
    }
}
