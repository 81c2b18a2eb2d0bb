//! The tree of a `.can` file.
//!
//! A file has four sections, each opened by a comment. All names are propositions.

mod parser;

use crate::ast::{SmolStr, Span};
pub use parser::parse_can;
pub(crate) use parser::tokens;

/// A parsed `.can` file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Library {
    /// The initial beliefs.
    pub beliefs: Vec<Name>,
    /// The external events, each of which starts an intention.
    pub events: Vec<Name>,
    /// The plans, in source order.
    pub plans: Vec<Plan>,
    /// The descriptions of actions.
    pub actions: Vec<Action>,
}

/// The name of a belief, an event or an action.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// As written.
    pub text: SmolStr,
    /// Where it stands.
    pub span: Span,
}

/// One part of a conjunction: `p`, or `~p`, `!p` or `not p`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// Whether the belief must be absent.
    pub is_negated: bool,
    /// The belief, or `true` or `false`.
    pub belief: Name,
}

/// `event : context <- body.`
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// What it handles.
    pub event: Name,
    /// What must all hold.
    pub context: Vec<Condition>,
    /// What it does.
    pub body: Body,
}

/// `name : precondition <- <{deleted}, {added}>`
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// Its name.
    pub name: Name,
    /// What must all hold.
    pub precondition: Vec<Condition>,
    /// The beliefs that it removes, first.
    pub deleted: Vec<Name>,
    /// Those that it adds.
    pub added: Vec<Name>,
}

/// The body of a plan, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// An action or an event.
    Call(Name),
    /// `P ; Q`, which binds tighter than `||`.
    Sequence(Vec<Body>),
    /// `P || Q`
    Parallel(Vec<Body>),
    /// `goal(success, event, failure)`
    Goal(Goal),
}

/// A declarative goal, which pursues an event again and again until one of two conditions holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    /// What must all hold for it to succeed.
    pub success: Vec<Condition>,
    /// The event, or an action.
    pub means: Name,
    /// What must all hold for it to fail.
    pub failure: Vec<Condition>,
}
