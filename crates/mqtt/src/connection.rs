//! Joining the other hosts, and leaving them.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use conatus_system::{Action, Arrival, Destination, Environment, Handle, KeepAlive, Link, News, Port, System};
use rumqttc::{LastWill, QoS};

use crate::hosts::{Hosts, State};
use crate::node::{Node, Phase, Shared};
use crate::topics::{Topic, Topics, can_publish_to, level};
use crate::{Settings, session};

/// How long a new host listens, for the hosts that run already and for one of its own name.
const LISTENING: Duration = Duration::from_millis(250);
/// How long it then waits for those to tell of their agents and services.
const INTRODUCTIONS: Duration = Duration::from_secs(2);
/// How long a host that ends waits after Ctrl-C, or for a host that it has never heard.
const SHORT_FAREWELL: Duration = Duration::from_secs(2);

/// A system's place among the hosts. The system keeps it up until it is detached.
pub struct Connection(Arc<Shared>);

impl Connection {
    /// Connects a system whose options name its host. If actions have topics, `environment` becomes one that publishes
    /// those, and leaves the others to what it was.
    ///
    /// # Errors
    /// The settings or the host's name cannot be used, or the broker cannot be reached.
    pub fn open(
        settings: Settings,
        system: &mut System,
        environment: &mut Option<Box<dyn Environment>>,
    ) -> Result<Self, String> {
        let shared = Arc::new(prepare(settings, system.port()?)?);
        let run = shared.node().hosts.run.clone();
        let (topic, will) = shared.node().hosts.heartbeat(State::Disconnected);
        let will = LastWill::new(shared.topics.name(&topic), will, QoS::AtMostOnce, false, None);
        let options = shared.settings.options(format!("conatus{run}"), will)?;
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| error.to_string())?;
        let own = Arc::clone(&shared);
        let thread = thread::Builder::new().name("mqtt".into()).spawn(move || {
            runtime.block_on(session::run(&own, options));
            runtime.shutdown_background();
        });
        let thread = Some(thread.map_err(|error| error.to_string())?);
        let link = Membership { shared: Arc::clone(&shared), thread, _alive: shared.port.handle.keep_alive() };
        join(&shared)?;
        system.link(Box::new(link));
        if !shared.settings.actions.is_empty() {
            *environment = Some(Box::new(Publisher { shared: Arc::clone(&shared), others: environment.take() }));
        }
        Ok(Connection(shared))
    }

    /// After the system has been detached: a warning about each place that mail may not have reached.
    pub fn losses(&self) -> Vec<String> {
        let node = self.0.node();
        let hosts = node.hosts.unconfirmed().map(|(host, count)| (format!("the host {host}"), count));
        let broker = ("the broker".to_owned(), node.outbox.queue.iter().filter(|it| it.is_wanted()).count());
        let places = hosts.filter(|_| !node.hosts.is_stopping).chain([broker]).filter(|(_, count)| *count > 0);
        places.map(|(place, count)| format!("{place} has not confirmed {count} message(s)")).collect()
    }
}

fn prepare(settings: Settings, port: Port) -> Result<Shared, String> {
    let project = || format!("conatus/{}", level(port.project.as_deref().unwrap_or("default")));
    let topics = Topics { prefix: settings.address.prefix.clone().unwrap_or_else(project) };
    let sample = topics.name(&Topic::Mail { to: port.host.clone(), from: port.host.clone() });
    if port.host.is_empty() || !can_publish_to(&sample) {
        return Err("the host needs a name, and the prefix of the topics cannot have `+` or `#` in it".into());
    } else if let Some(route) = settings.percepts.iter().find(|route| route.captures(&sample).is_some()) {
        return Err(format!("the percepts on {} would include the agents' mail", route.filter));
    }
    let names = [port.host.clone(), format!("{:016x}", RandomState::new().hash_one(std::process::id()))];
    let mut hosts = Hosts::new(names, port.others.as_ref(), (settings.host_timeout, settings.buffer), Instant::now());
    port.unplaced.iter().try_for_each(|agent| hosts.send(&Destination::Everywhere, &News::Joined(agent.clone())))?;
    settings.clients.iter().for_each(|name| port.deliver(Arrival::Client(name.clone())));
    let (outbox, readings, has_started, is_leaving, is_overrun, news, publications) = Default::default();
    let node = Node { phase: Phase::Connecting, hosts, outbox, readings, has_started, is_leaving, is_overrun };
    Ok(Shared { settings, topics, port, node: Mutex::new(node), news, publications })
}

/// Sleeps for as long as a condition on the node and the time passed holds.
fn wait_while(shared: &Shared, goes_on: impl Fn(&Node, Duration) -> bool) {
    let start = Instant::now();
    while goes_on(&shared.node(), start.elapsed()) {
        thread::sleep(Duration::from_millis(5));
    }
}

fn join(shared: &Shared) -> Result<(), String> {
    let wait = |goes_on: &dyn Fn(&Node, Duration) -> bool| {
        wait_while(shared, |node, time| !shared.port.is_interrupted() && goes_on(node, time));
    };
    wait(&|node, _| node.phase == Phase::Connecting);
    if let Phase::Refused(cause) = &shared.node().phase {
        return Err(format!("cannot connect to the broker at {}: {cause}", shared.settings.address));
    }
    wait(&|node, time| time < LISTENING && !node.hosts.has_twin);
    if shared.node().hosts.has_twin {
        return Err(format!(
            "another process already runs as the host `{}` under {}",
            shared.port.host, shared.topics.prefix
        ));
    }
    shared.node().hosts.come_up();
    shared.news.notify_one();
    let waits_for_all = shared.settings.waits_for_hosts;
    wait(&|node, time| node.hosts.strangers().any(|is_running| waits_for_all || is_running && time < INTRODUCTIONS));
    let node = &mut *shared.node();
    node.hosts.start_waiting(Instant::now());
    node.has_started = true;
    Ok(())
}

struct Membership {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    _alive: KeepAlive,
}

impl Link for Membership {
    fn send(&mut self, destination: &Destination, news: News) -> Result<(), String> {
        self.shared.send(destination, news)
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let Shared { settings, port, .. } = &*self.shared;
        wait_while(&self.shared, |node, time| {
            let is_early = time < SHORT_FAREWELL;
            let is_owed = node.hosts.debtors().any(|is_running| is_running || is_early && !port.is_interrupted());
            let has_time = if port.is_interrupted() { is_early } else { time < settings.host_timeout };
            node.has_started && has_time && (is_owed || !node.outbox.queue.is_empty())
        });
        self.shared.node().is_leaving = true;
        self.shared.news.notify_one();
        // A panic on that thread has been shown already.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Publisher {
    shared: Arc<Shared>,
    others: Option<Box<dyn Environment>>,
}

impl Environment for Publisher {
    fn start(&mut self, handle: &Handle, agents: &[&str]) -> Result<(), Box<dyn Error + Send + Sync>> {
        self.others.as_mut().map_or(Ok(()), |others| others.start(handle, agents))
    }

    fn act(&mut self, action: Action) {
        let name = action.literal().name.clone();
        match (self.shared.settings.actions.iter().find(|route| route.name == name), &mut self.others) {
            (Some(route), _) => self.shared.act(route, action),
            (None, Some(others)) => others.act(action),
            (None, None) => action.fail(format!("the action {name} has no topic")),
        }
    }

    fn cancel(&mut self, id: u64) {
        self.others.iter_mut().for_each(|others| others.cancel(id));
    }
}
