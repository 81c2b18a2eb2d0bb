//! The protocol between hosts: who is there, and a channel to each. The caller brings payloads and the time.

mod hearing;
mod peer;
mod wire;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use conatus_system::{Arrival, Destination, News, Term};

pub(crate) use wire::{State, encode};

use crate::LARGEST_PAYLOAD;
use crate::census::Census;
use crate::topics::Topic;
use peer::Peer;
use wire::{Frame, Heartbeat, PROTOCOL};

const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const FRAME_BYTES: usize = 64 << 10;
/// Room for the fields of a frame beside its news.
const FRAME_OVERHEAD: usize = 256;

#[derive(Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "warnings are rare")]
pub(crate) enum Event {
    Arrival(Arrival),
    Warning(String),
}

pub(crate) struct Hosts {
    pub(crate) name: String,
    pub(crate) run: String,
    pub(crate) state: State,
    /// Whether a host of the same name was there first.
    pub(crate) has_twin: bool,
    /// Whether another host has ended the run, after which hosts are expected to leave.
    pub(crate) is_stopping: bool,
    pub(crate) largest_payload: usize,
    /// What the system is to be told.
    pub(crate) events: Vec<Event>,
    admits_any: bool,
    peers: BTreeMap<String, Peer>,
    census: Census,
    timeout: Duration,
    buffer: usize,
    last_beat: Option<Instant>,
    /// The standing troubles that have had their one warning.
    warned: BTreeSet<String>,
}

impl Hosts {
    /// Without `others`, any host may join.
    pub(crate) fn new(
        [name, run]: [String; 2],
        others: Option<&BTreeSet<String>>,
        (timeout, buffer): (Duration, usize),
        now: Instant,
    ) -> Self {
        let (has_twin, is_stopping, events, census, last_beat, warned) = Default::default();
        let peers = others.into_iter().flatten().map(|host| (host.clone(), Peer::new(&census, now))).collect();
        let (state, largest_payload, admits_any) = (State::Starting, LARGEST_PAYLOAD, others.is_none());
        Hosts {
            name,
            run,
            state,
            has_twin,
            is_stopping,
            largest_payload,
            events,
            admits_any,
            peers,
            census,
            timeout,
            buffer,
            last_beat,
            warned,
        }
    }

    pub(crate) fn heartbeat(&self, state: State) -> (Topic, Vec<u8>) {
        (Topic::Host(self.name.clone()), encode(&Heartbeat { protocol: PROTOCOL, run: &self.run, state }))
    }

    pub(crate) fn come_up(&mut self) {
        (self.state, self.last_beat) = (State::Up, None);
    }

    /// The hosts that have not told of themselves yet, and whether each is known to be running.
    pub(crate) fn strangers(&self) -> impl Iterator<Item = bool> {
        self.peers.values().filter(|peer| !peer.channel.has_received()).map(|peer| peer.run.is_some())
    }

    /// The hosts that are not lost and have yet to confirm something, and whether each is known to be running.
    pub(crate) fn debtors(&self) -> impl Iterator<Item = bool> {
        self.peers.values().filter(|peer| !peer.is_lost && peer.channel.len() > 0).map(|peer| peer.run.is_some())
    }

    /// How many messages each host has not confirmed.
    pub(crate) fn unconfirmed(&self) -> impl Iterator<Item = (&str, usize)> {
        self.peers.iter().map(|(host, peer)| (&**host, peer.channel.lasting_items().count()))
    }

    /// Gives the hosts that have never been heard their full time from now.
    pub(crate) fn start_waiting(&mut self, now: Instant) {
        self.peers.values_mut().filter(|peer| peer.run.is_none()).for_each(|peer| peer.heard = now);
    }

    /// This host has lost or regained the broker. The others are likely to have done the same.
    pub(crate) fn reconnect(&mut self) {
        self.last_beat = None;
        for peer in self.peers.values_mut() {
            peer.disconnected = None;
            peer.channel.rewind();
        }
    }

    /// Makes the identifier of an ask this run's own, as each run numbers its asks from 1.
    pub(crate) fn seal(&self, news: &mut News) {
        if let News::Mail(letter) = news
            && let Some(Term::String(id)) = &mut letter.id
        {
            id.extend(["/", &self.run]);
        }
    }

    pub(crate) fn unseal(&self, answers: Option<&mut Term>) {
        if let Some(Term::String(id)) = answers
            && let Some(own) = id.strip_suffix(&self.run).and_then(|rest| rest.strip_suffix('/'))
        {
            id.truncate(own.len());
        }
    }

    pub(crate) fn send(&mut self, destination: &Destination, news: &News) -> Result<(), String> {
        let (item, is_mail) = (peer::item(news), matches!(news, News::Mail(_) | News::Refused { .. }));
        let (size, largest) = (item.json.get().len(), self.largest_payload.saturating_sub(FRAME_OVERHEAD));
        if size > largest {
            return Err(format!("the message has {size} bytes as JSON, and at most {largest} can be sent"));
        }
        let is_for_all = *destination == Destination::Everywhere;
        let is_meant = |host: &String| is_for_all || matches!(destination, Destination::Host(meant) if meant == host);
        // A host that is gone for good must not end all broadcasts.
        let objects = |peer: &Peer| is_mail && !peer.channel.has_room(self.buffer) && !(is_for_all && peer.is_lost);
        if let Some((host, peer)) = self.peers.iter().find(|(host, peer)| is_meant(host) && objects(peer)) {
            return Err(format!("the buffer for the host {host} is full, with {} messages", peer.channel.len()));
        }
        self.census.note(news);
        for (_, peer) in self.peers.iter_mut().filter(|(host, _)| is_meant(host)) {
            if peer.channel.has_room(self.buffer) || matches!(news, News::Stop { .. }) {
                // What it has missed may be the very agent that sends.
                if peer.is_behind {
                    peer.catch_up(&self.census);
                }
                peer.channel.push(item.clone());
            } else {
                peer.is_behind |= !is_mail;
            }
        }
        Ok(())
    }

    /// Gives up on the hosts that have been silent for too long.
    pub(crate) fn check(&mut self, now: Instant) {
        let overdue = self.peers.iter().filter(|(_, peer)| !peer.is_lost && peer.is_overdue(self.timeout, now));
        for host in overdue.map(|(host, _)| host.clone()).collect::<Vec<_>>() {
            self.lose(&host, "does not answer");
        }
    }

    /// What is to be published now.
    pub(crate) fn outgoing(&mut self, now: Instant) -> Vec<(Topic, Vec<u8>)> {
        let mut payloads = Vec::new();
        if self.last_beat.is_none_or(|last| now - last >= LONGEST_PAUSE.min(self.timeout / 4)) {
            self.last_beat = Some(now);
            payloads.push(self.heartbeat(self.state));
        }
        let most_bytes = FRAME_BYTES.min(self.largest_payload.saturating_sub(FRAME_OVERHEAD));
        for (host, peer) in self.peers.iter_mut().filter(|(_, peer)| self.state == State::Up && !peer.is_lost) {
            if peer.is_behind && peer.channel.has_room(self.buffer) {
                peer.catch_up(&self.census);
            }
            while let Some(addressee) = &peer.run
                && let Some(batch) = peer.channel.next_batch(most_bytes, now)
            {
                let (received, first, news) = (batch.received, batch.first, batch.items);
                let frame = Frame { protocol: PROTOCOL, run: &self.run, addressee, received, first, news };
                payloads.push((Topic::Link { to: host.clone(), from: self.name.clone() }, encode(&frame)));
            }
        }
        payloads
    }

    fn lose(&mut self, host: &str, cause: &str) {
        if self.peers.get_mut(host).is_some_and(|peer| !std::mem::replace(&mut peer.is_lost, true)) {
            self.events.extend((!self.is_stopping).then(|| Event::Warning(format!("the host {host} {cause}"))));
            self.events.push(Event::Arrival(Arrival::Lost(host.to_owned())));
        }
    }
}
