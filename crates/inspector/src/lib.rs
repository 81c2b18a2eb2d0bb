//! The web inspector. All that it shows comes from replaying a recording, so looking cannot change a run.
//!
//! A live run is a recording that still grows, and a [`Brake`] that holds the run between two steps. To answer a
//! question, `replay` goes to the nearest snapshot and plays on from there, and `tracer` numbers the moments of each
//! turn on the way. The page is in `web/src`.

mod asking;
mod beliefs;
mod filter;
mod grid;
mod intentions;
mod live;
mod program;
mod replay;
mod rows;
mod server;
mod session;
mod survey;
mod tracer;
mod view;
mod why;

pub use live::{Brake, Control};
pub use server::Inspector;
