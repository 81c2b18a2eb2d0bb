//! Taking a directed world apart and putting it together: its engine, and what it keeps for each agent.

use conatus_engine::{ActionId, Package, Result};

use super::percepts::View;
use super::{Member, World};
use crate::Agent;
use crate::probe::Probe;
use crate::roster::Seat;

impl World {
    /// The same world with another probe and engine, and no agents.
    pub(crate) fn recast(&self, probe: Probe, agent: Agent) -> World {
        let host = super::WorldHost { probe: Some(probe), news: Vec::new(), ..self.host.clone() };
        World { agent: Box::new(agent), host, members: Default::default(), shared: self.shared.clone(), stuck: None }
    }

    /// The instance of the engine that has the facts, and the actions under way.
    pub(crate) fn engine(&mut self) -> &mut Agent {
        &mut self.agent
    }

    /// Takes an agent in that has perceived these percepts, and waits for these actions.
    pub(crate) fn seat(&mut self, seat: Seat, percepts: &[Package], blocked: Vec<(ActionId, Package)>) {
        self.members.insert(seat, Member { view: View::of(self.shared.len(), percepts), blocked, may_unblock: true });
    }

    /// Gives back what [`World::seat`] takes.
    pub(crate) fn unseat(&mut self, seat: Seat) -> (Vec<Package>, Vec<(ActionId, Package)>) {
        self.members.remove(&seat).map(|member| (member.view.into_percepts(), member.blocked)).unwrap_or_default()
    }

    /// What an agent would perceive now, and whether a clause has a fault. That gives nothing, as it does in a turn.
    pub(crate) fn percepts_of(&mut self, name: &str) -> (Vec<Package>, bool) {
        let answers = Vec::from_iter((0..self.shared.len()).map(|clause| self.answers_of(clause, name)));
        (
            answers.iter().flatten().flat_map(|answers| answers.iter().cloned()).collect(),
            answers.iter().any(Result::is_err),
        )
    }

    /// Makes the duration of an action be over, without going on with it.
    pub(crate) fn hasten(&mut self, name: &str, id: ActionId) -> Result<bool> {
        let actor = self.agent.terms().atom(name)?;
        Ok(self.agent.hasten(actor, id, 0))
    }
}
