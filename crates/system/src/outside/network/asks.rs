//! The asks that wait for a reply from elsewhere.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Destination;
use crate::roster::{Roster, Seat};

/// The agent that asks, and the identifier of its ask.
pub(super) type Ask = (Seat, String);

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Asks {
    /// Where each missing reply is to come from.
    open: BTreeMap<Ask, Vec<Destination>>,
    /// How many there may be before those are looked for that have timed out or been dropped.
    next_sweep: usize,
}

impl Asks {
    pub(super) fn add(&mut self, ask: Ask, destination: Destination) {
        self.open.entry(ask).or_default().push(destination);
    }

    /// Counts a reply, and says whether one was due. Any agent may reply on behalf of the one that was asked.
    pub(super) fn settle(&mut self, ask: &Ask, origin: &Destination) -> bool {
        let Some(missing) = self.open.get_mut(ask) else { return false };
        let on_behalf =
            || missing.iter().position(|asked| matches!((asked, origin), (Destination::Host(_), Destination::Host(_))));
        let Some(position) = missing.iter().position(|asked| asked == origin).or_else(on_behalf) else { return false };
        missing.swap_remove(position);
        if missing.is_empty() {
            self.open.remove(ask);
        }
        true
    }

    /// Removes and gives those that wait for a host.
    pub(super) fn abandon(&mut self, host: &Destination) -> Vec<Ask> {
        let (abandoned, others) =
            std::mem::take(&mut self.open).into_iter().partition(|(_, missing)| missing.contains(host));
        self.open = others;
        abandoned.into_keys().collect()
    }

    pub(super) fn forget(&mut self, asker: Seat) {
        self.open.retain(|(seat, _), _| *seat != asker);
    }

    /// Now and then, forgets the asks for which no intention waits any more. Those of the agent in its turn are kept.
    pub(super) fn sweep(&mut self, roster: &Roster) {
        if self.open.len() <= self.next_sweep {
            return;
        }
        let mut awaited = BTreeMap::new();
        self.open.retain(|(seat, id), _| {
            let ids = || roster[*seat].agent.as_ref().map(|agent| agent.open_asks().collect::<FxHashSet<_>>());
            awaited.entry(*seat).or_insert_with(ids).as_ref().is_none_or(|ids| ids.contains(&**id))
        });
        self.next_sweep = 2 * self.open.len() + 1024;
    }
}
