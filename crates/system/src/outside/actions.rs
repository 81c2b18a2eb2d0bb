//! The actions that a host's environment has under way.
//!
//! An agent may use an [`ActionId`] again, so each action gets a number of its own. A late result then finds nothing.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use conatus_engine::{ActionId, Outcome, Word};

use super::environment::{Action, Environment};
use super::{Outside, System};
use crate::Terms;
use crate::roster::Seat;
use crate::term::export_literal;

#[derive(Default)]
pub(super) struct Pending {
    by_number: BTreeMap<u64, (Seat, ActionId, Arc<AtomicBool>)>,
    numbers: BTreeMap<(Seat, u32), u64>,
    started: u64,
}

/// How many actions have started, and the number, agent and identifier of each that is pending.
pub(super) type SavedActions = (u64, Vec<(u64, Seat, u32)>);

impl Pending {
    pub(super) fn save(&self) -> SavedActions {
        (self.started, self.numbers.iter().map(|(&(seat, id), &number)| (number, seat, id)).collect())
    }

    pub(super) fn restore((started, actions): &SavedActions) -> Self {
        Pending {
            by_number: actions
                .iter()
                .map(|&(number, seat, id)| (number, (seat, ActionId(id), Arc::default())))
                .collect(),
            numbers: actions.iter().map(|&(number, seat, id)| ((seat, id), number)).collect(),
            started: *started,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    /// Gives a new action its number, and the flag that tells of its cancellation.
    pub(super) fn start(&mut self, seat: Seat, id: ActionId) -> (u64, Arc<AtomicBool>) {
        let is_cancelled = Arc::default();
        self.started += 1;
        self.by_number.insert(self.started, (seat, id, Arc::clone(&is_cancelled)));
        self.numbers.insert((seat, id.0), self.started);
        (self.started, is_cancelled)
    }

    pub(super) fn take(&mut self, number: u64) -> Option<(Seat, ActionId)> {
        let (seat, id, _) = self.by_number.remove(&number)?;
        self.numbers.remove(&(seat, id.0));
        Some((seat, id))
    }
}

impl Outside {
    /// Cancels the actions from one seat and identifier up to another.
    pub(super) fn cancel(&mut self, first: (Seat, u32), last: (Seat, u32)) {
        let numbers: Vec<u64> = self.pending.numbers.range(first..=last).map(|(_, &number)| number).collect();
        for number in numbers {
            self.pending.by_number[&number].2.store(true, Ordering::Relaxed);
            self.pending.take(number);
            self.environment.iter_mut().chain(&mut self.performer).for_each(|environment| environment.cancel(number));
        }
    }
}

impl System {
    /// Sets what carries out the internal actions that the options defer.
    pub fn defer_to(&mut self, performer: Box<dyn Environment>) {
        self.outside().performer = Some(performer);
    }

    pub(crate) fn defers(&self, name: &[u8]) -> bool {
        self.options.deferred.iter().any(|deferred| deferred.as_bytes() == name)
    }

    /// Hands an action to the host's environment, if there is one.
    pub(crate) fn act_outside(&mut self, seat: Seat, terms: &mut Terms, action: Word, id: ActionId) -> Option<Outcome> {
        let is_deferred = self.defers(terms.bytes_of(terms.functor(terms.core(action))));
        let outside = self.outside.as_mut().filter(|outside| outside.has_environment || is_deferred)?;
        let literal = match export_literal(terms, action) {
            Ok(literal) => literal,
            Err(problem) => return Some(Outcome::failure(terms, &problem)),
        };
        let (id, is_cancelled) = outside.pending.start(seat, id);
        if let Some(environment) = if is_deferred { &mut outside.performer } else { &mut outside.environment } {
            let (agent, handle) = (Arc::clone(&self.roster[seat].name), outside.handle.clone());
            environment.act(Action { id, agent, literal, handle, is_cancelled, outcome: None });
        }
        Some(Outcome::Pending)
    }

    /// Cancels one action of an agent, or all of them.
    pub(crate) fn cancel_outside(&mut self, seat: Seat, id: Option<ActionId>) {
        if let Some(outside) = &mut self.outside {
            let (first, last) = id.map_or((0, u32::MAX), |id| (id.0, id.0));
            outside.cancel((seat, first), (seat, last));
        }
    }
}
