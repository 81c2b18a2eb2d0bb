//! The directory: which agents offer each service, and which want to hear of offers. A service is its text.

use std::collections::BTreeMap;

use crate::roster::Seat;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
struct Listing {
    providers: Vec<Seat>,
    subscribers: Vec<Seat>,
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Directory(BTreeMap<String, Listing>);

/// Adds a seat unless it is there, and says whether it did.
fn enlist(seats: &mut Vec<Seat>, seat: Seat) -> bool {
    let is_new = !seats.contains(&seat);
    seats.extend(is_new.then_some(seat));
    is_new
}

impl Directory {
    /// Gives the subscribers that must be told.
    pub(crate) fn register(&mut self, service: &str, provider: Seat) -> Vec<Seat> {
        let listing = self.0.entry(service.to_owned()).or_default();
        if enlist(&mut listing.providers, provider) { listing.subscribers.clone() } else { Vec::new() }
    }

    pub(crate) fn deregister(&mut self, service: &str, provider: Seat) {
        self.0.get_mut(service).into_iter().for_each(|listing| listing.providers.retain(|&seat| seat != provider));
        self.prune();
    }

    pub(crate) fn subscribe(&mut self, service: &str, subscriber: Seat) {
        enlist(&mut self.0.entry(service.to_owned()).or_default().subscribers, subscriber);
    }

    /// The providers of a service, in the order of their offers.
    pub(crate) fn providers(&self, service: &str) -> &[Seat] {
        self.0.get(service).map_or(&[], |listing| &listing.providers)
    }

    pub(crate) fn subscribers(&self, service: &str) -> &[Seat] {
        self.0.get(service).map_or(&[], |listing| &listing.subscribers)
    }

    pub(crate) fn forget(&mut self, agent: Seat) {
        let lists = self.0.values_mut().flat_map(|listing| [&mut listing.providers, &mut listing.subscribers]);
        lists.for_each(|seats| seats.retain(|&seat| seat != agent));
        self.prune();
    }

    fn prune(&mut self) {
        self.0.retain(|_, listing| !listing.providers.is_empty() || !listing.subscribers.is_empty());
    }
}
