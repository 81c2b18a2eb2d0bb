//! Many agents together: whose turn it is, their mail, and the clock. This crate does not know the terminal.
//!
//! Agents take turns in the order in which they became ready. On the virtual clock that order, and so all output,
//! follows from the program and the seed alone, however many threads work the turns out.

mod asking;
mod choices;
mod clock;
mod components;
mod crew;
mod details;
mod directed;
mod directory;
pub mod explore;
mod host;
mod incident;
pub mod incidents;
mod mail;
mod mover;
mod observer;
mod options;
mod outside;
mod overruns;
mod pacing;
mod passage;
mod probe;
mod random;
mod reading;
mod roster;
mod schedule;
mod services;
mod snapshot;
mod steering;
mod system;
mod tape;
mod term;
mod tickets;
mod traces;
mod turn;
mod watching;
mod world;

pub use clock::{Clock, Interrupter};
pub use components::Splitter;
pub use incident::{Goal, Incident, IncidentKind, Passed, Spot, show, spot};
pub use observer::{Line, Observer, TestEvent, Verdict};
pub use options::Options;
pub use outside::{Action, Callback, Environment, Handle, KeepAlive, Percepts, Registration, Reply};
pub use outside::{Arrival, Destination, Letter, Link, News, Port};
pub use overruns::Overruns;
pub use snapshot::Snapshot;
pub use system::{Ending, Progress, StartError, System};
pub use tape::{Caption, Extent, Index, Recipe, Tape};
pub use term::{FromTerm, Literal, ParseError, Term};
pub use traces::{Bounds, Refusal, Trace, TraceEnd, Traces};
pub use watching::Watcher;

/// An agent of a system.
pub type Agent = conatus_engine::Agent<conatus_engine::Growing>;
/// The terms of such an agent.
pub type Terms = conatus_engine::Terms<conatus_engine::Growing>;
