//! The image format, and one agent that runs it.
//!
//! The engine has no I/O, clock or randomness of its own: all of that comes through a [`Host`]. An [`Agent`] is plain
//! data in one heap, so it can be cloned, encoded, or laid out statically with [`Fixed`] storage.
//!
//! The layers, each of which uses only those before it: `image`, `storage`, `terms`, `beliefs`, `queries`,
//! `arguments`, `intentions`, `library`, `defeasible`, `turn`. From `beliefs` on, each adds its methods to [`Agent`].

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

#[macro_use]
pub mod image;
mod agent;
pub mod arguments;
mod beliefs;
mod defeasible;
mod fault;
mod host;
mod intentions;
mod library;
mod queries;
mod storage;
mod target;
mod terms;
mod turn;

pub use agent::Agent;
pub use fault::{Fault, Result};
pub use host::{ActionId, Compile, Host, Mishap, Moment, Outcome, Place, Report, Verdict};
pub use image::Word;
pub use intentions::{ASYNCHRONOUS, Message, SYNCHRONOUS};
pub use storage::{Array, Buffer, Fixed, Storage, detail};
pub use terms::{ListBuilder, Number, Parcel, Parts, PlanParts, Shape, Style, Terms};
pub use turn::Turn;
#[cfg(feature = "alloc")]
pub use turn::portrait;
#[cfg(feature = "alloc")]
pub use {storage::Growing, terms::Package, turn::Activity, turn::Branch, turn::Needs};
