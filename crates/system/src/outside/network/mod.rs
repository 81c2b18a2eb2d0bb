//! A system as one of several hosts: what it knows of the others, and what it tells them. A [`Link`] does the carrying.
//!
//! All that comes from elsewhere is an input, and the outcome of each send is consulted, so such a run replays alone.

mod arrivals;
mod asks;
mod departures;
mod news;
mod places;
mod trust;

use std::collections::BTreeSet;

use conatus_compiler::{Build, Entry};

pub use news::{Arrival, Destination, Letter, Link, News};

use super::handle::{Handle, Input};
use crate::clock::Interrupter;
use crate::system::System;
use asks::Asks;
use places::Places;

/// Where the agents run that have no `at`, in a project in which others have one.
const DEFAULT_HOST: &str = "main";

fn places_agents(build: &Build) -> bool {
    build.entries.iter().any(|entry| entry.host.is_some())
}

fn host_of(entry: &Entry) -> &str {
    entry.host.as_deref().unwrap_or(DEFAULT_HOST)
}

/// The entries that run at a host: all of them, if there is no host or the project places none.
pub(crate) fn entries_at(build: &Build, host: Option<String>) -> impl Iterator<Item = &Entry> {
    let host = host.filter(|_| places_agents(build));
    build.entries.iter().filter(move |entry| host.as_ref().is_none_or(|host| host == host_of(entry)))
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Network {
    /// A replay has none.
    #[serde(skip)]
    link: Option<Box<dyn Link>>,
    places: Places,
    asks: Asks,
    /// Whether another host has ended the run.
    is_stopping: bool,
}

impl Network {
    /// A copy for a replay.
    pub(super) fn unlinked(&self) -> Self {
        Network { link: None, places: self.places.clone(), asks: self.asks.clone(), ..*self }
    }

    pub(super) fn new(build: &Build, host: &str) -> Self {
        Network { link: None, places: Places::new(build, host), asks: Asks::default(), is_stopping: false }
    }
}

/// What a [`Link`] needs of its system.
pub struct Port {
    /// The way to warn, and to keep the run alive.
    pub handle: Handle,
    /// The name of the project, unless the target is agent files.
    pub project: Option<String>,
    /// The name of this host.
    pub host: String,
    /// The other hosts that the project names. If it places no agent at all, any host may join.
    pub others: Option<BTreeSet<String>>,
    /// The agents here of which other hosts cannot know from the project.
    pub unplaced: Vec<String>,
    interrupter: Interrupter,
}

impl Port {
    /// Whether the run has been interrupted, as by Ctrl-C.
    pub fn is_interrupted(&self) -> bool {
        self.interrupter.is_interrupted()
    }

    /// Gives the system something that has come from elsewhere.
    pub fn deliver(&self, arrival: Arrival) {
        self.handle.post(Input::Remote(Box::new(arrival)));
    }
}

impl System {
    fn network(&self) -> Option<&Network> {
        self.outside.as_ref()?.network.as_ref()
    }

    fn network_mut(&mut self) -> Option<&mut Network> {
        self.outside.as_mut()?.network.as_mut()
    }

    /// The way into the system for its link.
    ///
    /// # Errors
    /// The options have the virtual clock, no host, or one at which the project has no agent.
    pub fn port(&mut self) -> Result<Port, String> {
        if self.time.is_virtual() {
            return Err("hosts share no virtual clock, so a run with a broker needs the real one".into());
        }
        let host = self.options.host.clone().ok_or("the run has no host name")?;
        let named = || self.build.entries.iter().map(|entry| host_of(entry).to_owned()).collect::<BTreeSet<_>>();
        let mut others = places_agents(&self.build).then(named);
        if let Some(others) = &mut others
            && !others.remove(&host)
        {
            let hosts = Vec::from_iter(others.iter().map(|name| format!("`{name}`"))).join(", ");
            return Err(format!("the project has no agent at the host `{host}`; its hosts are {hosts}"));
        }
        let unplaced = self.roster.names().filter(|_| others.is_none()).map(str::to_owned).collect();
        let (handle, project, interrupter) = (self.handle(), self.build.name.clone(), self.interrupter());
        Ok(Port { handle, project, host, others, unplaced, interrupter })
    }

    /// Takes the link that was made from [`System::port`]. [`System::detach`] drops it.
    pub fn link(&mut self, link: Box<dyn Link>) {
        if let Some(network) = self.network_mut() {
            network.link = Some(link);
        }
    }

    /// The host of an agent that runs elsewhere.
    pub(crate) fn remote_host_of(&self, agent: &str) -> Option<&str> {
        self.network()?.places.host_of(agent)
    }

    fn has_agent(&self, name: &str) -> bool {
        self.roster.find(name.as_bytes()).is_some() || self.remote_host_of(name).is_some()
    }

    /// The name itself if it is free, and otherwise with the first free number after it.
    pub(crate) fn free_name(&mut self, wanted: &str) -> String {
        let numbered = (self.roster.free_suffix(wanted)..).map(|number| format!("{wanted}_{number}"));
        let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
        names.find(|name| !self.has_agent(name)).unwrap_or_default()
    }

    /// The agents of all hosts that are not lost, those of the project first and in its order.
    pub(crate) fn all_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.roster.names().collect();
        if let Some(Network { places, .. }) = self.network() {
            names.extend(places.agents());
            names.sort_by_key(|name| places.rank(name));
        }
        names
    }

    /// The agents that offer a service: first those here, and then those of other hosts that are not lost.
    pub(crate) fn providers<'a>(&'a self, service: &'a str) -> impl Iterator<Item = &'a str> {
        let here = self.directory.providers(service).iter().map(|&seat| &*self.roster[seat].name);
        here.chain(self.network().into_iter().flat_map(|network| network.places.providers(service)))
    }
}
