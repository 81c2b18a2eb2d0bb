//! The line that shows how far a long search has come.

use std::io::{IsTerminal, Write, stderr};
use std::ops::ControlFlow;
use std::time::Duration;

use conatus_verify::Progress;

use crate::verification::grouped;

/// A terminal has one line that is rewritten. A log gets a new one now and then.
const TERMINAL_PERIOD: Duration = Duration::from_millis(250);
const LOG_PERIOD: Duration = Duration::from_secs(2);
const ERASE_LINE: &str = "\r\x1b[K";

pub(super) struct ProgressLine {
    is_terminal: bool,
    shown_at: Duration,
}

impl Default for ProgressLine {
    fn default() -> Self {
        ProgressLine { is_terminal: stderr().is_terminal(), shown_at: Duration::ZERO }
    }
}

impl ProgressLine {
    pub(super) fn update(&mut self, Progress { states, bytes, elapsed }: Progress) -> ControlFlow<()> {
        let period = if self.is_terminal { TERMINAL_PERIOD } else { LOG_PERIOD.max(self.shown_at / 2) };
        if elapsed >= self.shown_at + period {
            self.shown_at = elapsed;
            let [states, rate, megabytes] =
                [states, (states as f64 / elapsed.as_secs_f64()) as usize, bytes / 1_000_000].map(grouped);
            let (start, end) = if self.is_terminal { (ERASE_LINE, "") } else { ("", "\n") };
            let _ = write!(stderr(), "{start}{states} states, {rate} a second, {megabytes} MB{end}");
        }
        ControlFlow::Continue(())
    }

    pub(super) fn clear(self) {
        if self.is_terminal && !self.shown_at.is_zero() {
            let _ = write!(stderr(), "{ERASE_LINE}");
        }
    }
}
