//! What this host knows of one other.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use conatus_system::News;

use crate::census::Census;
use crate::channel::{Channel, Item};

/// How many earlier runs of a host are remembered, so that what they left under way is not taken for a new one.
const RETIRED_RUNS: usize = 16;

pub(super) fn item(news: &News) -> Item {
    let outlasts_run = matches!(news, News::Mail(letter) if letter.answers.is_none());
    Item { json: serde_json::value::to_raw_value(news).expect("every key is a string"), outlasts_run }
}

pub(super) struct Peer {
    pub(super) run: Option<String>,
    retired: VecDeque<String>,
    pub(super) channel: Channel,
    pub(super) heard: Instant,
    /// When the broker said that its connection broke, unless it has been heard since.
    pub(super) disconnected: Option<Instant>,
    pub(super) is_lost: bool,
    /// Whether it has missed a change, for want of room.
    pub(super) is_behind: bool,
}

impl Peer {
    pub(super) fn new(census: &Census, now: Instant) -> Self {
        let (run, retired, channel, disconnected, is_lost, is_behind) = Default::default();
        let mut peer = Peer { run, retired, channel, heard: now, disconnected, is_lost, is_behind };
        peer.catch_up(census);
        peer
    }

    pub(super) fn catch_up(&mut self, census: &Census) {
        census.summary().iter().for_each(|news| self.channel.push(item(news)));
        self.is_behind = false;
    }

    pub(super) fn has_retired(&self, run: &str) -> bool {
        self.retired.iter().any(|retired| retired == run)
    }

    /// Ends its present run. The mail that this has not confirmed waits for the next.
    pub(super) fn retire(&mut self, census: &Census) {
        self.retired.truncate(RETIRED_RUNS);
        self.run.take().into_iter().for_each(|run| self.retired.push_front(run));
        let earlier = std::mem::take(&mut self.channel);
        self.catch_up(census);
        earlier.lasting_items().for_each(|item| self.channel.push(item.clone()));
    }

    pub(super) fn is_overdue(&self, timeout: Duration, now: Instant) -> bool {
        /// A host whose connection has broken is back within this time, if it is alive and the broker can be reached.
        const TIME_TO_RECONNECT: Duration = Duration::from_secs(5);
        now - self.heard >= timeout || self.disconnected.is_some_and(|since| now - since >= TIME_TO_RECONNECT)
    }
}
