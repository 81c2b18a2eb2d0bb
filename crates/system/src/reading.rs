//! Reading an agent's beliefs from outside. It works on a copy of the agent, as looking must not change the run.

use conatus_engine::{Fault, Growing, Host, Word};

use crate::system::System;
use crate::term::{Literal, export_literal};
use crate::{Agent, Terms};

/// Offers the clock and the host's own calls, and nothing that would leave a trace in the run.
struct QueryHost<'a>(&'a mut System);

impl Host<Growing> for QueryHost<'_> {
    fn now(&mut self) -> u64 {
        self.0.now()
    }

    fn call(&mut self, terms: &mut Terms, call: Word) -> Result<bool, Fault> {
        self.0.answer(terms, call).conclude(terms, call)
    }
}

impl System {
    fn copy_of(&self, name: &str) -> Result<Agent, String> {
        let agent = self.roster.find(name.as_bytes()).and_then(|seat| self.roster[seat].agent.as_deref());
        Ok(agent.ok_or_else(|| format!("there is no agent {name}"))?.committed().map_err(Fault::message)?)
    }

    /// The facts that an agent believes, or why they cannot be given.
    pub fn beliefs(&self, name: &str) -> Result<Vec<Literal>, String> {
        let mut agent = self.copy_of(name)?;
        let (mut rest, mut facts) = (agent.beliefs().map_err(Fault::message)?, Vec::new());
        while let Some(belief) = agent.terms().next_item(&mut rest) {
            // Rules are quoted code, so they are among those left out.
            facts.extend(export_literal(agent.terms(), belief));
        }
        facts.retain(|fact| fact.namespace.as_deref() != Some("conatus"));
        Ok(facts)
    }

    /// Each instance of a formula that follows from an agent's beliefs, or why they cannot be given.
    pub fn query(&mut self, name: &str, formula: &Literal) -> Result<Vec<Literal>, String> {
        let mut agent = formula.check_depth().and_then(|()| self.copy_of(name))?;
        let word = formula.import(agent.terms());
        let answers = word.and_then(|word| agent.query(&mut QueryHost(self), word, word));
        let mut rest = answers.map_err(|fault| format!("cannot answer {formula}: {}", fault.message()))?;
        std::iter::from_fn(|| agent.terms().next_item(&mut rest).map(|answer| export_literal(agent.terms(), answer)))
            .collect()
    }
}
