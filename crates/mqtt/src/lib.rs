//! Joins a system to other hosts, and to any other client, through an MQTT broker.
//!
//! A broker may lose or repeat what it has taken, as when it restarts. So hosts number what they tell each other, and
//! repeat it until the other host itself confirms it. That protocol, in `hosts` and `channel`, does no I/O and reads no
//! clock. `session` runs it on a thread of its own.

mod address;
mod bridge;
mod census;
mod channel;
mod clients;
mod connection;
mod hosts;
mod node;
mod outbox;
mod session;
mod settings;
#[cfg(test)]
mod simulation;
mod socket;
mod topics;

pub use address::Address;
pub use bridge::{ActionRoute, PerceptRoute};
pub use connection::Connection;
pub use settings::Settings;

/// The most bytes of a payload, coming or going.
const LARGEST_PAYLOAD: usize = 1 << 20;
/// The most bytes that wait for one host, or for the broker.
const BUFFER_BYTES: usize = 64 << 20;
