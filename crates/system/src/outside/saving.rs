//! What a snapshot needs of the outside, and when a recording gets one as a checkpoint.

use serde::{Deserialize, Serialize};

use super::Outside;
use super::actions::{Pending, SavedActions};
use super::network::Network;
use super::percepts::{PerceptStore, SavedPercepts};
use crate::system::System;

/// The fewest steps between two checkpoints.
const LEAST_GAP: u64 = 2048;
/// How many words of heap may be saved for each step, so that a large system is not slowed down.
const WORDS_PER_STEP: u64 = 8;
/// The gap is at least this part of the run so far, so that an endless run does not fill the disk with checkpoints.
const FINEST_PART: u64 = 512;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedOutside(SavedActions, SavedPercepts, Option<Network>);

impl Outside {
    pub(crate) fn save(&self) -> SavedOutside {
        SavedOutside(self.pending.save(), self.percepts.save(), self.network.as_ref().map(Network::unlinked))
    }

    pub(crate) fn restore(&mut self, SavedOutside(actions, percepts, network): &SavedOutside) -> Option<()> {
        (self.pending, self.percepts) = (Pending::restore(actions), PerceptStore::restore(percepts)?);
        self.network = network.as_ref().map(Network::unlinked);
        Some(())
    }
}

#[derive(Default)]
pub(super) struct Checkpoints {
    steps: u64,
    last: u64,
    due: u64,
}

impl Checkpoints {
    /// Says whether a checkpoint may be due.
    pub(super) fn count_step(&mut self) -> bool {
        self.steps += 1;
        self.steps > self.due
    }
}

impl System {
    #[cold]
    pub(super) fn consider_checkpoint(&mut self) {
        let tape = self.tape().filter(|tape| !tape.is_replay()).cloned();
        let words = tape.as_ref().map_or(u64::MAX, |_| self.heap_words() as u64);
        let checkpoints = &mut self.outside().checkpoints;
        let gap = LEAST_GAP.max(words / WORDS_PER_STEP).max(checkpoints.last / FINEST_PART);
        let is_due = checkpoints.steps > checkpoints.last + gap;
        checkpoints.last = if is_due { checkpoints.steps } else { checkpoints.last };
        checkpoints.due = checkpoints.last + gap;
        if is_due && let Some((tape, state)) = tape.zip(self.save()) {
            tape.write_checkpoint(&state);
        }
    }
}
