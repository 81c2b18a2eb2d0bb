//! Runs AgentSpeak agents inside a Rust program.
//!
//! A [`Builder`] loads a project and gives a [`System`], which runs it. The agents act on an [`Environment`], and call
//! the internal actions and functions that were registered. A [`Handle`] gives them percepts, beliefs and goals from
//! any thread. All of these speak in [`Term`]s.
//!
//! ```
//! use conatus::{Action, Builder, Literal, Percepts};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("robot.asl");
//! std::fs::write(&path, "!go.  +!go <- move(geo.double(2)); ?at(X); +reached(X).")?;
//!
//! let mut system = Builder::new([path])
//!     .function("geo.double", |x: f64| 2.0 * x)
//!     .environment(|action: Action| match action.literal().argument::<f64>(0) {
//!         Ok(x) => {
//!             action.handle().perceive(Percepts::for_all().clear().with(Literal::new("at", [x])));
//!             action.succeed();
//!         }
//!         Err(problem) => action.fail(problem),
//!     })
//!     .load()?;
//! system.run()?;
//! assert!(system.beliefs("robot")?.contains(&"reached(4)[source(self)]".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod checker;
mod cli;
pub mod defeasible;
mod error;
pub mod firmware;
mod output;
mod problems;
mod system;
mod verification;

pub use builder::Builder;
pub use checker::{Checker, Finding};
#[doc(hidden)]
pub use cli::main as command;
use conatus_system::incidents;
pub use conatus_system::{
    Action, Callback, Clock, Ending, Environment, FromTerm, Handle, KeepAlive, Literal, ParseError, Percepts, Progress,
    Reply, Term,
};
pub use conatus_verify::{Fairness, Objective, Verdict};
pub use error::Error;
pub use system::System;
pub use verification::TraceStep;

/// The examples of the guide run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Guide;
