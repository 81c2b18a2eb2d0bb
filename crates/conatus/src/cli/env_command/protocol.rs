//! The messages between a run and its environment's process: a JSON object a line.

use std::io::{BufRead, Read};

use conatus_system::{Literal, Percepts};
use serde::{Deserialize, Serialize};

/// It changes whenever an older environment would be misunderstood.
pub(super) const VERSION: u32 = 1;
/// The most bytes in a line from the process.
const LONGEST_LINE: usize = 16 << 20;
/// How many characters of a bad line are shown.
const LONGEST_EXCERPT: usize = 80;

/// To the process.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Request<'a> {
    Start { protocol: u32, agents: &'a [&'a str] },
    Act { id: u64, agent: &'a str, action: &'a Literal },
    Cancel { id: u64 },
}

impl Request<'_> {
    pub(super) fn line(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }
}

/// From the process.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Message {
    Ready { protocol: u32 },
    Percepts(Percepts),
    Succeed { id: u64 },
    Fail { id: u64, reason: String },
    Goal { agent: String, goal: Literal },
    KeepAlive { on: bool },
    Stop,
}

/// Reads a message, counting lines in `number`. The end of the input gives none. An error says what the process did.
pub(super) fn read(input: &mut impl BufRead, number: &mut u64) -> Result<Option<Message>, String> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        *number += 1;
        match input.take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line) {
            Ok(0) => return Ok(None),
            Ok(length) if length > LONGEST_LINE => {
                return Err(format!("sent more than {} MiB in line {number}", LONGEST_LINE >> 20));
            }
            Ok(_) => {}
            Err(error) => return Err(format!("cannot be read from: {error}")),
        }
    }
    serde_json::from_slice(&line).map(Some).map_err(|error| {
        let excerpt: String = String::from_utf8_lossy(line.trim_ascii()).chars().take(LONGEST_EXCERPT).collect();
        let (cause, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
        format!("sent nonsense in line {number}, {excerpt:?}: {}", cause.trim_end_matches(&place))
    })
}
