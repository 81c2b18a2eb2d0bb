//! Actions that wait for their condition.

use conatus_engine::{ActionId, Outcome, Package};

use super::{Member, World};
use crate::Agent;
use crate::probe::Fate;
use crate::roster::Seat;

impl World {
    pub(super) fn put_off(&mut self, seat: Seat, id: ActionId, action: Package, fate: Fate) {
        self.note_deed(id, &action, fate);
        if let Some(Member { blocked, .. }) = self.members.get_mut(&seat) {
            blocked.insert(blocked.partition_point(|(other, _)| other.0 < id.0), (id, action));
        }
    }

    /// The actions that wait for their condition.
    pub(crate) fn blocked(&self) -> impl Iterator<Item = (Seat, ActionId)> {
        self.members.iter().flat_map(|(&seat, member)| member.blocked.iter().map(move |&(id, _)| (seat, id)))
    }

    /// Takes an action from among the [`World::blocked`], to be attempted again.
    pub(crate) fn take_blocked(&mut self, seat: Seat, id: ActionId) -> Option<Package> {
        let blocked = &mut self.members.get_mut(&seat)?.blocked;
        let position = blocked.iter().position(|&(own, _)| own == id)?;
        Some(blocked.remove(position).1)
    }

    /// The actions of an agent that wait for their condition, unless this move stops short of them.
    #[inline]
    pub(crate) fn waiting(&self, seat: Seat) -> Vec<ActionId> {
        match self.members.get(&seat) {
            Some(member) if !member.blocked.is_empty() && !self.holds() => {
                member.blocked.iter().map(|&(id, _)| id).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether an agent's next turn tries its waiting actions.
    pub(crate) fn is_retrying(&self, seat: Seat) -> bool {
        self.members.get(&seat).is_some_and(|member| member.may_unblock)
    }

    /// In a directed system, that is a part of the move.
    pub(crate) fn set_retrying(&mut self, seat: Seat, retries: bool) {
        self.members.entry(seat).and_modify(|member| member.may_unblock = retries);
    }

    /// Starts the first of an agent's waiting actions that now can, and gives how it went.
    pub(crate) fn start_waiting(
        &mut self,
        (seat, name): (Seat, &str),
        agent: &mut Agent,
        now: u64,
    ) -> Option<(ActionId, Outcome)> {
        let waiting = self.waiting(seat);
        let member = self.members.get_mut(&seat).filter(|member| member.may_unblock)?;
        member.may_unblock = waiting.iter().any(|&id| !agent.may_start(id));
        waiting.into_iter().find_map(|id| Some((id, self.try_waiting((seat, name), id, agent, now)?)))
    }

    /// Tries an action that waits, and gives its outcome if it has started or failed.
    pub(crate) fn try_waiting(
        &mut self,
        actor: (Seat, &str),
        id: ActionId,
        agent: &mut Agent,
        now: u64,
    ) -> Option<Outcome> {
        let action = agent.may_start(id).then(|| self.take_blocked(actor.0, id))??;
        let outcome = self.attempt(actor, action, id, now, agent.terms());
        let member =
            self.members.get_mut(&actor.0).filter(|member| member.blocked.iter().all(|&(own, _)| own != id))?;
        member.may_unblock = true;
        Some(outcome)
    }
}
