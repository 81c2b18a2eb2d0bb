//! The payloads between hosts.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// It changes whenever an older host would misread a payload.
pub(super) const PROTOCOL: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    /// It listens for another host of its name, and is not to be written to yet.
    Starting,
    Up,
    /// The broker says this when the connection breaks.
    Disconnected,
    Left,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Heartbeat<'a> {
    pub(super) protocol: u32,
    /// New each time that the host starts.
    pub(super) run: &'a str,
    pub(super) state: State,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Frame<'a> {
    pub(super) protocol: u32,
    pub(super) run: &'a str,
    /// The run of the receiver.
    #[serde(rename = "for")]
    pub(super) addressee: &'a str,
    pub(super) received: u64,
    pub(super) first: u64,
    #[serde(borrow)]
    pub(super) news: Vec<&'a RawValue>,
}

pub(super) fn decode<'a, T: Deserialize<'a>>(payload: &'a [u8], protocol: fn(&T) -> u32) -> Result<T, String> {
    let value = serde_json::from_slice(payload).map_err(|error| error.to_string())?;
    match protocol(&value) {
        PROTOCOL => Ok(value),
        other => Err(format!("it is in protocol {other}, and this host speaks {PROTOCOL}")),
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("every key is a string")
}
