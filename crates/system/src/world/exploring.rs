//! What a search over all runs needs of a world: its state as bytes, and each of its moves by itself.

use std::collections::BTreeSet;

use conatus_engine::{Package, Result, Style, detail};

use super::{News, World};
use crate::Agent;
use crate::roster::Seat;
use crate::traces::Script;

impl World {
    /// A new world whose start has failed lacks its later facts and rules, so a search of it would prove nothing.
    pub(crate) fn check_start(&self) -> std::result::Result<(), String> {
        let failure = self.host.news.iter().find_map(|news| match news {
            News::Incident(incident) => self.host.start_failure(incident),
            _ => None,
        });
        failure.map_or(Ok(()), |reason| Err(format!("cannot start the world: {reason}")))
    }

    /// The text of a first fact that could change in place, where a state has only whether it is there.
    pub(crate) fn irregular_fact(&mut self) -> Result<Option<String>> {
        let Some(fact) = self.agent.irregular_fact()? else { return Ok(None) };
        let text = self.agent.terms().show(fact, Style::Source)?;
        Ok(Some(self.agent.terms().text_of(text).to_owned()))
    }

    /// Takes its choices from a script from now on.
    pub(crate) fn follow(&mut self, script: Script) {
        self.host.script = Some(script);
    }

    /// Appends its facts and the actions under way.
    pub(crate) fn encode(&mut self, now: u64, output: &mut Vec<u8>) -> Result<()> {
        self.agent.encode_in_detail(now, detail::MESSAGE_NUMBERS | detail::VARIABLE_ORDER, output).map(drop)
    }

    /// Appends what each agent has last perceived and the actions that it waits for, whose terms it may since have changed.
    pub(crate) fn encode_members(&mut self, output: &mut Vec<u8>) -> Result<()> {
        for member in self.members.values() {
            let mut bytes_of = |package: &Package| self.agent.encode_package(package);
            let percepts = member.view.answers.iter().flat_map(|answers| answers.iter());
            let percepts = percepts.map(&mut bytes_of).collect::<Result<BTreeSet<_>>>()?;
            let actions = member.blocked.iter().map(|(_, action)| bytes_of(action)).collect::<Result<Vec<_>>>()?;
            output.extend([percepts.len(), actions.len()].into_iter().flat_map(usize::to_le_bytes));
            percepts.iter().chain(&actions).for_each(|bytes| output.extend(bytes));
            // A condition that draws may hold when it is asked again, even of the same facts.
            output.push((member.may_unblock && !actions.is_empty()).into());
        }
        Ok(())
    }

    /// Has an agent perceive.
    pub(crate) fn show(&mut self, seat: Seat, agent: &mut Agent, now: u64) -> Result<()> {
        self.host.now = now;
        self.perceive(seat, agent)
    }

    /// The head of the clause of one of the [`World::possible_events`], with its arguments.
    pub(crate) fn event_name(&mut self, event: &Package) -> Result<String> {
        let terms = self.agent.terms();
        let event = terms.import(event.parcel())?;
        let name = terms.resolved_argument(event, 1)?;
        let text = terms.show(name, Style::Source)?;
        Ok(terms.text_of(text).to_owned())
    }
}
