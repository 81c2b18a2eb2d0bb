//! Giving outside input to the agents that it is for.

use conatus_engine::image::Name;
use conatus_engine::{Outcome, Result};

use super::handle::{Input, Percepts, Performative};
use super::percepts::News;
use crate::Agent;
use crate::observer::Observer;
use crate::roster::Seat;
use crate::system::{Ending, System};
use crate::term::Literal;

fn perceive(agent: &mut Agent, percept: &Literal) -> Result<()> {
    percept.import(agent.terms()).and_then(|percept| agent.perceive(percept, true))
}

fn tell(agent: &mut Agent, news: &News) -> Result<()> {
    match news {
        News::Appeared(percept) => perceive(agent, percept),
        News::Vanished(percept, variants) => {
            let percept = percept.import(agent.terms())?;
            let variants = variants.iter().map(|variant| variant.import(agent.terms())).collect::<Result<Vec<_>>>()?;
            agent.withdraw_percept(percept, &variants)
        }
    }
}

impl System {
    pub(super) fn take_input(&mut self, input: Input, observer: &mut dyn Observer) {
        match input {
            Input::Percepts(change) => self.change_percepts(change, observer),
            Input::Result { id, error } => {
                let Some((seat, id)) = self.outside().pending.take(id) else { return };
                self.hand_over(seat, observer, |agent| {
                    let outcome = error.map_or(Outcome::Succeeded, |reason| Outcome::failure(agent.terms(), &reason));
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
                    let outcome =
                        answer.map_or_else(|fault| Outcome::failure(terms, fault.message()), Outcome::Answered);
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
            let news = differences.iter().filter_map(|it| outside.percepts.news(&member.name, it, is_shared));
            let news: Vec<_> = news.collect();
            if !news.is_empty() {
                self.hand_over(seat, observer, |agent| news.iter().try_for_each(|news| tell(agent, news)));
            }
        }
    }

    /// Takes from a clone the percepts that were for its parent alone.
    pub(crate) fn withdraw_inherited(&self, parent: &str, mut clone: Agent) -> Result<Agent> {
        let lost = self.outside.as_ref().map(|outside| outside.percepts.not_inherited(parent, clone.name()));
        lost.iter().flatten().try_for_each(|news| tell(&mut clone, news)).map(|()| clone)
    }

    /// Gives a new agent the percepts that are there already.
    pub(crate) fn show_percepts(&self, name: &str, mut agent: Agent) -> Result<Agent> {
        let mut percepts = self.outside.iter().flat_map(|outside| outside.percepts.of_agent(name));
        percepts.try_for_each(|percept| perceive(&mut agent, percept)).map(|()| agent)
    }
}
