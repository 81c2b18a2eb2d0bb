//! A `.delp` program outside any agent: its facts, the contexts of its queries, and the answers as data.
//!
//! All reasoning is the engine's. This crate lays rules out as a theory, which the compiler also does with it, and
//! supplies the facts that the engine asks for.

mod explanation;
mod facts;
mod inquiry;
mod names;
mod program;
mod question;
mod reply;
mod rules;
mod view;

pub use explanation::explain_belief;
pub use program::{Budget, Program};
pub use question::{Operation, Question};
pub use reply::{Answer, Attack, Defeat, Node, Reply, Tree};
pub use rules::{Part, Predicate, Rule, lay_out};
