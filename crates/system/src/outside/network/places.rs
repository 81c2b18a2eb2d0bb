//! Who is elsewhere: the agents of other hosts, what they offer, and the clients.

use std::collections::{BTreeMap, BTreeSet};

use conatus_compiler::Build;
use indexmap::{IndexMap, IndexSet};

use super::{Destination, host_of, places_agents};

/// Beyond this, the client that came first is forgotten.
const MOST_CLIENTS: usize = 10_000;

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Places {
    /// The host of each agent that the project places, this host's too, in the project's order.
    placed: IndexMap<String, String>,
    /// The host of each agent that now runs elsewhere.
    agents: BTreeMap<String, String>,
    offers: BTreeMap<String, IndexSet<String>>,
    lost: BTreeSet<String>,
    clients: IndexSet<String>,
}

impl Places {
    pub(super) fn new(build: &Build, own: &str) -> Self {
        let entries = build.entries.iter().filter(|_| places_agents(build));
        let placed: IndexMap<_, _> =
            entries.flat_map(|entry| entry.names().map(|name| (name, host_of(entry).to_owned()))).collect();
        let agents = placed.clone().into_iter().filter(|(_, host)| host != own).collect();
        Places { placed, agents, ..Places::default() }
    }

    pub(super) fn host_of(&self, agent: &str) -> Option<&str> {
        self.agents.get(agent).map(String::as_str)
    }

    pub(super) fn destination_of(&self, name: &str) -> Option<Destination> {
        let agent = self.agents.get(name).cloned().map(Destination::Host);
        agent.or_else(|| self.clients.get(name).cloned().map(Destination::Client))
    }

    pub(super) fn rank(&self, agent: &str) -> usize {
        self.placed.get_index_of(agent).unwrap_or(usize::MAX)
    }

    pub(super) fn is_lost(&self, host: &str) -> bool {
        self.lost.contains(host)
    }

    pub(super) fn set_lost(&mut self, host: &str, is_lost: bool) {
        _ = if is_lost { self.lost.insert(host.to_owned()) } else { self.lost.remove(host) };
    }

    fn is_reachable(&self, agent: &str) -> bool {
        self.host_of(agent).is_some_and(|host| !self.is_lost(host))
    }

    pub(super) fn count(&self) -> usize {
        self.agents.len()
    }

    pub(super) fn agents(&self) -> impl Iterator<Item = &str> {
        self.agents.keys().map(String::as_str).filter(|agent| self.is_reachable(agent))
    }

    pub(super) fn providers(&self, service: &str) -> impl Iterator<Item = &str> {
        self.offers.get(service).into_iter().flatten().map(String::as_str).filter(|agent| self.is_reachable(agent))
    }

    pub(super) fn add(&mut self, agent: String, host: &str) {
        self.agents.insert(agent, host.to_owned());
    }

    pub(super) fn remove(&mut self, agent: &str) {
        self.agents.remove(agent);
        self.offers.retain(|_, providers| {
            providers.shift_remove(agent);
            !providers.is_empty()
        });
    }

    /// Leaves a host with the agents that the project gives it, and no offers.
    pub(super) fn reset(&mut self, host: &str) {
        self.agents.retain(|_, own| own != host);
        self.offers.retain(|_, providers| {
            providers.retain(|agent| self.agents.contains_key(agent));
            !providers.is_empty()
        });
        let placed = self.placed.iter().filter(|(_, own)| *own == host);
        self.agents.extend(placed.map(|(agent, host)| (agent.clone(), host.clone())));
    }

    /// Says whether the offer is new.
    pub(super) fn offer(&mut self, service: &str, provider: &str) -> bool {
        self.offers.entry(service.to_owned()).or_default().insert(provider.to_owned())
    }

    pub(super) fn withdraw(&mut self, service: &str, provider: &str) {
        if self
            .offers
            .get_mut(service)
            .is_some_and(|providers| providers.shift_remove(provider) && providers.is_empty())
        {
            self.offers.remove(service);
        }
    }

    /// Says whether the client is new.
    pub(super) fn add_client(&mut self, name: &str) -> bool {
        let is_new = self.clients.insert(name.to_owned());
        if self.clients.len() > MOST_CLIENTS {
            self.clients.shift_remove_index(0);
        }
        is_new
    }
}
