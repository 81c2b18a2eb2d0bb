//! What a query gives. Literals and rules are text, as a `.delp` file has them.

use std::fmt;

use conatus_engine::image::Limit;
use conatus_engine::{Fault, arguments};
use serde::{Deserialize, Serialize};

/// The answer to a query. It displays in capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Answer {
    /// The literal is warranted, or some instance of it is.
    Yes,
    /// Its complement is warranted.
    No,
    /// Neither is.
    Undecided,
    /// Its predicate, or one of its constants, occurs nowhere in the program.
    Unknown,
    /// The facts and strict rules contradict each other.
    Invalid,
    /// The budget ran out first, so nothing is known.
    Limit,
}

impl From<arguments::Answer> for Answer {
    fn from(answer: arguments::Answer) -> Self {
        match answer {
            arguments::Answer::Yes => Answer::Yes,
            arguments::Answer::No => Answer::No,
            arguments::Answer::Undecided => Answer::Undecided,
            arguments::Answer::Unknown => Answer::Unknown,
            arguments::Answer::Invalid => Answer::Invalid,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["YES", "NO", "UNDECIDED", "UNKNOWN", "INVALID", "LIMIT"][*self as usize])
    }
}

/// An answer, and what goes with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    /// The answer.
    pub answer: Answer,
    /// For a query with variables, the warranted instances in term order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instances: Option<Vec<String>>,
    /// For [`Answer::Invalid`], minimal sets of facts that conflict. Each has its oldest fact first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<Vec<String>>,
    /// For each operation of the context, the facts that it hid or left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<Vec<String>>,
    /// For [`Answer::Limit`], what ran out: `work`, `memory`, or the room for an `explanation`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<String>,
    /// If they were asked for, a tree for each argument for the literal, and then for its complement.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trees: Vec<Tree>,
}

impl Reply {
    pub(crate) fn of(answer: Answer) -> Self {
        let (instances, conflicts, set_aside, limit, trees) = Default::default();
        Reply { answer, instances, conflicts, set_aside, limit, trees }
    }

    pub(crate) fn over_budget(fault: Fault) -> Self {
        let limit = match fault {
            Fault::Limit(limit @ (Limit::Work | Limit::Memory)) => limit.name(),
            _ => "explanation",
        };
        Reply { limit: Some(limit.to_owned()), ..Reply::of(Answer::Limit) }
    }
}

/// A marked dialectical tree. It is flat, as a line may be very long.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tree {
    /// Its nodes, depth first. The first is the root.
    pub nodes: Vec<Node>,
    /// Whether the whole trees were too large, so that each node ends at its first undefeated child.
    #[serde(rename = "pruned")]
    pub is_pruned: bool,
}

/// An argument in a tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Node {
    /// The position of the node that it defeats.
    pub parent: Option<usize>,
    /// What it is an argument for.
    pub claim: String,
    /// Its defeasible rules. A literal of the strict part needs none.
    pub rules: Vec<String>,
    /// How it defeats its parent.
    pub attack: Option<Attack>,
    /// Its mark: whether it has an undefeated child.
    #[serde(rename = "defeated")]
    pub is_defeated: bool,
}

/// How and where one argument defeats another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attack {
    /// The kind of defeat.
    pub kind: Defeat,
    /// The claim of the sub-argument that it disagrees with, or the `L` of `not L`.
    pub at: String,
}

/// The kinds of defeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Defeat {
    /// The attacker is better.
    Proper,
    /// Neither is better.
    Blocking,
    /// The attacker proves what the other assumes to be false. This counts as proper.
    Assumption,
}
