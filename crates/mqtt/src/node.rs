//! All the state of one connected host, which the agents' thread and the connection's thread share.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use conatus_system::{Action, Arrival, Destination, News, Port};
use tokio::sync::Notify;

use crate::bridge::Readings;
use crate::hosts::{Event, Hosts};
use crate::outbox::{Outbox, Publication, Purpose};
use crate::topics::{Topic, Topics, can_publish_to};
use crate::{ActionRoute, LARGEST_PAYLOAD, Settings, clients};

/// While the system has so many inputs yet to take, hosts must repeat their news, and all else is dropped.
const LONGEST_BACKLOG: usize = 100_000;
const LONGEST_WARNING: usize = 400;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Phase {
    /// It has never been connected.
    Connecting,
    Refused(String),
    Connected,
    Reconnecting(Instant),
}

pub(crate) struct Node {
    pub(crate) phase: Phase,
    pub(crate) hosts: Hosts,
    pub(crate) outbox: Outbox,
    pub(crate) readings: Readings,
    /// Whether the agents have started.
    pub(crate) has_started: bool,
    pub(crate) is_leaving: bool,
    pub(crate) is_overrun: bool,
}

pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) topics: Topics,
    pub(crate) port: Port,
    pub(crate) node: Mutex<Node>,
    /// Rings when there may be something to tell the hosts.
    pub(crate) news: Notify,
    /// Rings when there may be something in the outbox.
    pub(crate) publications: Notify,
}

/// A warning may quote what a stranger has sent, so it is kept short and inert.
fn printable(text: &str) -> String {
    let inert = |character: char| if character.is_control() { char::REPLACEMENT_CHARACTER } else { character };
    text.chars().take(LONGEST_WARNING).map(inert).collect()
}

impl Shared {
    pub(crate) fn node(&self) -> MutexGuard<'_, Node> {
        self.node.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn warn(&self, warning: &str) {
        self.port.handle.warn(printable(warning));
    }

    /// Gives the system what the protocol has for it.
    pub(crate) fn pass_on(&self, node: &mut Node) {
        for event in node.hosts.events.drain(..) {
            match event {
                Event::Arrival(arrival) => self.port.deliver(arrival),
                Event::Warning(warning) => self.warn(&warning),
            }
        }
    }

    pub(crate) fn send(&self, destination: &Destination, mut news: News) -> Result<(), String> {
        let node = &mut *self.node();
        node.hosts.seal(&mut news);
        let Destination::Client(client) = destination else {
            self.news.notify_one();
            return node.hosts.send(destination, &news);
        };
        let Some((topic, payload)) = clients::write(client, news) else { return Ok(()) };
        let topic = self.topics.name(&topic);
        self.check_room(node, &topic, &payload)
            .map(|()| self.enqueue(node, Publication { topic, payload, purpose: Purpose::Mail }))
    }

    pub(crate) fn act(&self, route: &ActionRoute, action: Action) {
        let node = &mut *self.node();
        match route.publication(action.literal()).and_then(|it| self.check_room(node, &it.0, &it.1).map(|()| it)) {
            Ok((topic, payload)) => {
                self.enqueue(node, Publication { topic, payload, purpose: Purpose::Action(action.into()) })
            }
            Err(problem) => action.fail(problem),
        }
    }

    fn check_room(&self, node: &Node, topic: &str, payload: &[u8]) -> Result<(), String> {
        let (size, largest) = (topic.len() + payload.len(), node.hosts.largest_payload);
        if size > largest || !can_publish_to(topic) {
            Err(format!("the message has {size} bytes with its topic, which is more than can be sent"))
        } else if !node.outbox.has_room(self.settings.buffer) {
            Err(format!("the buffer for the broker is full, with {} messages", node.outbox.queue.len()))
        } else {
            Ok(())
        }
    }

    fn enqueue(&self, node: &mut Node, publication: Publication) {
        node.outbox.push(publication);
        self.publications.notify_one();
    }

    /// Takes in what the broker has delivered.
    pub(crate) fn hear(&self, topic: &str, payload: &[u8]) {
        let (node, now) = (&mut *self.node(), Instant::now());
        let has_room = self.port.handle.backlog() < LONGEST_BACKLOG;
        let verdict = match self.topics.parse(topic) {
            _ if payload.len() > LARGEST_PAYLOAD => {
                Err(format!("it has {} bytes, and the limit is {LARGEST_PAYLOAD}", payload.len()))
            }
            Some(Topic::Host(host)) => node.hosts.hear_heartbeat(&host, payload, now),
            Some(Topic::Link { from, .. }) => node.hosts.hear_frame(&from, payload, has_room, now),
            _ if !has_room => Err("the agents are too far behind".into()),
            Some(Topic::Mail { to, from }) => {
                let mut letter = clients::read(&from, &to, payload);
                node.hosts.unseal(letter.as_mut().ok().and_then(|letter| letter.answers.as_mut()));
                let letter = letter.map_err(|cause| printable(&cause));
                self.port.deliver(Arrival::Published { from, to, letter });
                Ok(())
            }
            None => self.perceive(node, topic, payload),
        };
        // Warnings are inputs too, so an overrun gets only one.
        node.is_overrun &= !has_room;
        if let Err(cause) = verdict
            && !std::mem::replace(&mut node.is_overrun, !has_room)
        {
            self.warn(&format!("a payload on {topic:.150} is dropped: {cause}"));
        }
        self.pass_on(node);
        self.news.notify_one();
    }

    fn perceive(&self, node: &mut Node, topic: &str, payload: &[u8]) -> Result<(), String> {
        if self.settings.percepts.iter().all(|route| route.captures(topic).is_none()) {
            return Err(format!("mail goes to {}/mail/RECEIVER/SENDER", self.topics.prefix));
        }
        for route in &self.settings.percepts {
            node.readings
                .update(route, topic, payload)?
                .into_iter()
                .for_each(|change| self.port.handle.perceive(change));
        }
        Ok(())
    }
}
