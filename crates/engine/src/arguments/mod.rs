//! Defeasible Logic Programming: which literals are warranted by facts, strict rules and defeasible rules.
//!
//! A [`Reasoner`] reads its rules from a [`theory`] and works in one slice of words. An inquiry has two stages:
//!
//! 1. `grounding` makes the instances of rules that the question touches, as `relevance` directs. It stops with a
//!    request whenever it needs facts, so they may lie anywhere: in an agent's beliefs, or in a server's index.
//! 2. `dialectics` searches the argumentation lines. It draws arguments from `supports` one at a time, attacks from
//!    `attacks`, and preferences from `comparison`. Or `conflicts` finds the facts that contradict each other.
//!
//! Nothing recurses, and every loop spends work, so an inquiry ends in an answer or in a [`Limit`](crate::image::Limit).

mod answer;
mod attacks;
mod closure;
mod comparison;
mod conflicts;
mod dialectics;
mod grounding;
mod records;
mod relevance;
mod supports;
pub mod theory;
mod workspace;

pub use answer::{Answer, Finding};
pub use dialectics::{Defeat, Visit, Visitor};
pub use records::{Argument, Literal, Rule};
pub use workspace::{Id, Inquiry, Reasoner, Scope};
