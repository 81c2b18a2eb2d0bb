//! An ordered stream to one run of another host and back, over a carrier that loses and repeats: go-back-N.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde_json::value::RawValue;

use crate::BUFFER_BYTES;

/// How many frames may be unconfirmed. While that many are, news gathers into larger ones.
const WINDOW: usize = 32;
const FIRST_PATIENCE: Duration = Duration::from_millis(500);
const LONGEST_PATIENCE: Duration = Duration::from_secs(4);

/// One piece of news.
#[derive(Clone)]
pub(crate) struct Item {
    pub(crate) json: Box<RawValue>,
    /// Whether it still means something to a later run of the other host.
    pub(crate) outlasts_run: bool,
}

/// What one frame carries.
pub(crate) struct Batch<'a> {
    /// How many items have come from the other side.
    pub(crate) received: u64,
    /// The number of the first item, counted from 0.
    pub(crate) first: u64,
    pub(crate) items: Vec<&'a RawValue>,
}

#[derive(Default)]
pub(crate) struct Channel {
    unconfirmed: VecDeque<Item>,
    bytes: usize,
    confirmed: u64,
    /// For each frame under way, the number after its last item.
    in_flight: VecDeque<u64>,
    /// When to go back to the first unconfirmed item.
    deadline: Option<Instant>,
    failures: u32,
    received: u64,
    owes_receipt: bool,
}

impl Channel {
    pub(crate) fn len(&self) -> usize {
        self.unconfirmed.len()
    }

    pub(crate) fn has_room(&self, most_items: usize) -> bool {
        self.len() < most_items && self.bytes < BUFFER_BYTES
    }

    pub(crate) fn has_received(&self) -> bool {
        self.received > 0
    }

    pub(crate) fn lasting_items(&self) -> impl Iterator<Item = &Item> {
        self.unconfirmed.iter().filter(|item| item.outlasts_run)
    }

    pub(crate) fn push(&mut self, item: Item) {
        self.bytes += item.json.get().len();
        self.unconfirmed.push_back(item);
    }

    /// Sends again all that is unconfirmed, as the carrier has just come back.
    pub(crate) fn rewind(&mut self) {
        self.in_flight.clear();
        (self.deadline, self.failures, self.owes_receipt) = (None, 0, true);
    }

    fn patience(&self) -> Duration {
        FIRST_PATIENCE.saturating_mul(1 << self.failures.min(8)).min(LONGEST_PATIENCE)
    }

    /// The next frame to send, of about so many bytes unless one item is larger.
    pub(crate) fn next_batch(&mut self, most_bytes: usize, now: Instant) -> Option<Batch<'_>> {
        if self.deadline.take_if(|deadline| *deadline <= now).is_some() {
            self.in_flight.clear();
            self.failures += 1;
        }
        let (first, mut bytes) = (self.in_flight.back().copied().unwrap_or(self.confirmed), 0);
        let unsent = self.unconfirmed.range((first - self.confirmed) as usize..).map(|item| &*item.json);
        let fits = |item: &&RawValue| {
            let is_first = bytes == 0;
            bytes += item.get().len() + 1;
            self.in_flight.len() < WINDOW && (is_first || bytes <= most_bytes)
        };
        let items: Vec<_> = unsent.take_while(fits).collect();
        if !items.is_empty() {
            self.in_flight.push_back(first + items.len() as u64);
            self.deadline = self.deadline.or(Some(now + self.patience()));
        }
        (std::mem::take(&mut self.owes_receipt) || !items.is_empty()).then_some(Batch {
            received: self.received,
            first,
            items,
        })
    }

    /// Forgets the items of which the other side has so many.
    pub(crate) fn confirm(&mut self, count: u64, now: Instant) {
        let Some(new) = count.checked_sub(self.confirmed).filter(|new| (1..=self.len() as u64).contains(new)) else {
            return;
        };
        self.bytes -= self.unconfirmed.drain(..new as usize).map(|item| item.json.get().len()).sum::<usize>();
        self.in_flight.retain(|&end| end > count);
        (self.confirmed, self.failures) = (count, 0);
        self.deadline = (!self.in_flight.is_empty()).then(|| now + self.patience());
    }

    /// Those items of a frame that come next. After a gap there are none, and the other side will go back.
    pub(crate) fn accept<'a, T>(&mut self, first: u64, items: &'a [T]) -> &'a [T] {
        self.owes_receipt |= !items.is_empty();
        let known = self.received.checked_sub(first).and_then(|known| usize::try_from(known).ok());
        let new = known.and_then(|known| items.get(known..)).unwrap_or_default();
        self.received += new.len() as u64;
        new
    }
}
