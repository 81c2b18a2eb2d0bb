//! Giving outside input to the agents that it is for.

use conatus_engine::image::Name;
use conatus_engine::{Outcome, Result};

use super::actions::failure;
use super::handle::{Input, Percepts, Performative};
use crate::Agent;
use crate::observer::Observer;
use crate::roster::Seat;
use crate::system::{Ending, System};
use crate::term::Literal;

fn perceive(agent: &mut Agent, percept: &Literal, is_present: bool) -> Result<()> {
    percept.import(agent.terms()).and_then(|percept| agent.perceive(percept, is_present))
}

impl System {
    pub(super) fn take_input(&mut self, input: Input, observer: &mut dyn Observer) {
        match input {
            Input::Percepts(change) => self.change_percepts(change, observer),
            Input::Result { id, error } => {
                let Some((seat, id)) = self.outside().pending.take(id) else { return };
                self.hand_over(seat, observer, |agent| {
                    let outcome = error.map_or(Outcome::Succeeded, |reason| failure(agent.terms(), &reason));
                    agent.finish_action(id, outcome);
                    Ok(())
                });
            }
            Input::Answer { id, call } => {
                let Some((seat, id)) = self.outside().pending.take(id) else { return };
                self.hand_over(seat, observer, |agent| {
                    call.import(agent.terms()).map(|call| agent.finish_action(id, Outcome::Answered(call)))
                });
            }
            Input::Value { id, value } => {
                let Some((seat, id)) = self.outside().pending.take(id) else { return };
                self.hand_over(seat, observer, |agent| {
                    let terms = agent.terms();
                    let answer = value.import(terms).and_then(|value| terms.list(&[value]));
                    let outcome = answer.map_or_else(|fault| failure(terms, fault.message()), Outcome::Answered);
                    agent.finish_action(id, outcome);
                    Ok(())
                });
            }
            Input::Message { agent, performative, content } => {
                let Some(seat) = self.roster.find(agent.as_bytes()) else {
                    return observer.warn(&format!("there is no agent {agent} to give {content} to"));
                };
                let performative = match performative {
                    Performative::Tell => "tell",
                    Performative::Untell => "untell",
                    Performative::Achieve => "achieve",
                };
                self.hand_over(seat, observer, |agent| {
                    let (performative, content) = (agent.terms().atom(performative)?, content.import(agent.terms())?);
                    agent.deliver_from(Name::Own.word(), performative, content)
                });
            }
            Input::Remote(arrival) => self.take_arrival(*arrival, observer),
            Input::Warning(message) => observer.warn(&message),
            Input::Stop => self.ending = self.ending.or(Some(Ending::Stopped { status: 0 })),
        }
    }

    pub(super) fn hand_over(
        &mut self,
        seat: Seat,
        observer: &mut dyn Observer,
        gift: impl FnOnce(&mut Agent) -> Result<()>,
    ) {
        let Some(agent) = self.roster.get(seat).and_then(|member| member.agent.as_mut()) else { return };
        match gift(agent) {
            Ok(()) => self.schedule.wake(seat),
            Err(fault) => self.give_up_on(seat, fault, observer),
        }
    }

    fn change_percepts(&mut self, change: Percepts, observer: &mut dyn Observer) {
        let is_shared = change.agent.is_none();
        let seats: Vec<_> = match &change.agent {
            Some(name) => self.roster.find(name.as_bytes()).into_iter().collect(),
            None => self.roster.all_seats().collect(),
        };
        let differences = self.outside().percepts.change(change);
        for seat in seats {
            let (Some(member), Some(outside)) = (self.roster.get(seat), &self.outside) else { continue };
            let is_noticed = |difference: &&_| outside.percepts.is_noticed(&member.name, difference, is_shared);
            let noticed: Vec<_> = differences.iter().filter(is_noticed).collect();
            if !noticed.is_empty() {
                self.hand_over(seat, observer, |agent| {
                    noticed.iter().try_for_each(|news| perceive(agent, &news.percept, news.is_present))
                });
            }
        }
    }

    /// Gives a new agent the percepts that are there already.
    pub(crate) fn show_percepts(&self, name: &str, mut agent: Agent) -> Result<Agent> {
        let mut percepts = self.outside.iter().flat_map(|outside| outside.percepts.of_agent(name));
        percepts.try_for_each(|percept| perceive(&mut agent, percept, true)).map(|()| agent)
    }
}
