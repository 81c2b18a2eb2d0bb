//! Taking in what other hosts publish.

use std::time::Instant;

use conatus_system::{Arrival, News};

use super::peer::Peer;
use super::wire::{self, Frame, Heartbeat};
use super::{Event, Hosts, State};

const MOST_HOSTS: usize = 1000;
const LONGEST_RUN: usize = 64;

impl Hosts {
    pub(crate) fn hear_heartbeat(&mut self, host: &str, payload: &[u8], now: Instant) -> Result<(), String> {
        let Heartbeat { run, state, .. } = wire::decode(payload, |beat: &Heartbeat| beat.protocol)?;
        let peer = self.peers.get_mut(host).filter(|peer| peer.run.as_deref() == Some(run));
        match (state, peer) {
            _ if run == self.run => {}
            (State::Starting, _) => {
                self.last_beat = None;
                self.has_twin |= host == self.name && self.state == State::Starting && *run < *self.run;
            }
            (State::Up, _) if host == self.name => {
                self.has_twin = true;
                self.warn_once(format!("another process also runs as the host {host}"));
            }
            (State::Up, _) => _ = self.meet(host, run, now),
            (State::Disconnected, Some(peer)) => peer.disconnected = Some(now),
            (State::Left, Some(peer)) => {
                peer.retire(&self.census);
                self.lose(host, "has left");
            }
            (State::Disconnected | State::Left, None) => {}
        }
        Ok(())
    }

    /// Without room, news is not taken, and so comes again.
    pub(crate) fn hear_frame(
        &mut self,
        host: &str,
        payload: &[u8],
        has_room: bool,
        now: Instant,
    ) -> Result<(), String> {
        let frame = wire::decode(payload, |frame: &Frame| frame.protocol)?;
        if frame.addressee != self.run || host == self.name {
            return Ok(());
        }
        let Some(peer) = self.meet(host, frame.run, now) else { return Ok(()) };
        peer.channel.confirm(frame.received, now);
        for json in peer.channel.accept(frame.first, if has_room { &frame.news } else { &[] }) {
            let event = serde_json::from_str(json.get()).map(|mut news| {
                match &mut news {
                    News::Mail(letter) => self.unseal(letter.answers.as_mut()),
                    News::Refused { answers, .. } => self.unseal(Some(answers)),
                    News::Stop { .. } => self.is_stopping = true,
                    _ => {}
                }
                Event::Arrival(Arrival::News(host.to_owned(), news))
            });
            let complain = |error| Event::Warning(format!("news from the host {host} is dropped: {error}"));
            self.events.push(event.unwrap_or_else(complain));
        }
        Ok(())
    }

    /// Notes that a run of a host is alive, and gives the host unless that run is to be ignored.
    fn meet(&mut self, host: &str, run: &str, now: Instant) -> Option<&mut Peer> {
        if !self.peers.contains_key(host) {
            if !self.admits_any || self.peers.len() >= MOST_HOSTS {
                self.warn_once(format!("the host {host} is ignored, as it is not one of this project's"));
                return None;
            }
            self.peers.insert(host.to_owned(), Peer::new(&self.census, now));
        }
        let peer = self.peers.get_mut(host).filter(|peer| !peer.has_retired(run) && run.len() <= LONGEST_RUN)?;
        if peer.run.as_ref().is_some_and(|known| known != run) {
            peer.retire(&self.census);
            self.lose(host, "has started anew");
        }
        let peer = self.peers.get_mut(host)?;
        if peer.run.is_none() {
            (peer.run, self.last_beat) = (Some(run.to_owned()), None);
        }
        let was_lost = std::mem::take(&mut peer.is_lost);
        if peer.disconnected.take().is_some() || was_lost {
            peer.channel.rewind();
        }
        self.events.extend(was_lost.then(|| Event::Arrival(Arrival::Found(host.to_owned()))));
        peer.heard = now;
        Some(peer)
    }

    fn warn_once(&mut self, warning: String) {
        if self.warned.len() < MOST_HOSTS && self.warned.insert(warning.clone()) {
            self.events.push(Event::Warning(warning));
        }
    }
}
