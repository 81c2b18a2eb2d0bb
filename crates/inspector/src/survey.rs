//! How much happens where in a run, for the timeline. It is worked out a little at a time, while a page asks for it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use conatus_engine::Moment;
use serde::Serialize;

use crate::replay::Replay;
use crate::tracer::Sight;

const MOST_BUCKETS: u64 = 1024;
const SLICE: Duration = Duration::from_millis(50);

#[derive(Clone, Serialize)]
pub(crate) struct Survey {
    /// How many turns have been looked at.
    turns: u64,
    /// How many turns one bucket stands for.
    width: u64,
    /// The actions, messages, printed lines and failures of each stretch.
    buckets: Vec<[u64; 4]>,
}

impl Survey {
    pub(crate) fn new() -> Self {
        Survey { turns: 0, width: 1, buckets: Vec::new() }
    }

    pub(crate) fn advance(&mut self, replay: &mut Replay) -> Result<(), String> {
        let (last, mut started) = (replay.extent()?.steps, None);
        if self.turns < last {
            self.turns = replay.play(self.turns + 1..=last, |at, sight| {
                match sight {
                    Sight::Moment(.., Moment::Action(_)) => self.count(at.turn, 0),
                    Sight::Moment(.., Moment::Message { .. }) => self.count(at.turn, 1),
                    Sight::Line(_) => self.count(at.turn, 2),
                    Sight::Moment(.., Moment::Failure { .. }) => self.count(at.turn, 3),
                    Sight::After(_)
                        if at.turn % 16 == 0 && started.get_or_insert_with(Instant::now).elapsed() > SLICE =>
                    {
                        return ControlFlow::Break(());
                    }
                    _ => {}
                }
                ControlFlow::Continue(())
            })?;
        }
        Ok(())
    }

    fn count(&mut self, turn: u64, kind: usize) {
        while (turn - 1) / self.width >= MOST_BUCKETS {
            let merge = |pair: &[[u64; 4]]| std::array::from_fn(|kind| pair.iter().map(|bucket| bucket[kind]).sum());
            (self.buckets, self.width) = (self.buckets.chunks(2).map(merge).collect(), 2 * self.width);
        }
        let bucket = ((turn - 1) / self.width) as usize;
        self.buckets.resize(self.buckets.len().max(bucket + 1), [0; 4]);
        self.buckets[bucket][kind] += 1;
    }
}
