//! Keeping an agent's beliefs from one run to the next, as Jason's `TextPersistentBB` does.

use std::path::Path;

use conatus_engine::image::Name;
use conatus_engine::{Fault, Result, Word};

use crate::roster::Seat;
use crate::system::System;
use crate::{Agent, Terms};

fn is_percept(terms: &mut Terms, fact: Word) -> Result<bool> {
    let (source, mut is_found) = (terms.structure(Name::Source.word(), &[Name::Percept.word()])?, false);
    terms.for_each_item(terms.parts(fact).annotations, |terms, annotation| {
        terms.equal(annotation, source).map(|is_equal| is_found |= is_equal)
    })?;
    Ok(is_found)
}

/// The agent's facts as source text, without its percepts and the declarations of its keys.
pub(super) fn facts(agent: &Agent) -> Result<String> {
    let mut agent = agent.committed()?;
    let (beliefs, mut text) = (agent.beliefs()?, String::new());
    agent.terms().for_each_item(beliefs, |terms, belief| {
        let is_own = terms.text_of(terms.parts(belief).namespace) != "conatus";
        if is_own && terms.quotation(belief).is_none() && !is_percept(terms, belief)? {
            let clause = terms.show_clause(belief)?;
            text.extend([terms.text_of(clause), "\n"]);
        }
        Ok(())
    })?;
    Ok(text)
}

pub(super) fn write(facts: Result<String>, path: &Path) -> std::result::Result<(), String> {
    let failure = |cause: &str| format!("cannot write {}: {cause}", path.display());
    let text = facts.map_err(|fault: Fault| failure(fault.message()))?;
    std::fs::write(path, text).map_err(|error| failure(&error.to_string()))
}

impl System {
    /// The file that keeps an agent's beliefs, if one does.
    pub(super) fn belief_file(&self, seat: Seat) -> Option<&Path> {
        let member = &self.roster[seat];
        let entry = self.build.entries.get(member.birth.program as usize)?;
        entry.belief_file.as_deref().filter(|_| entry.names().any(|name| name == *member.name))
    }

    /// Writes the belief file of each agent that has one, and has loaded it whole. For the end of a run.
    ///
    /// # Errors
    /// The first file that could not be written, and why. The others have been tried.
    pub fn save_beliefs(&mut self) -> std::result::Result<(), String> {
        if self.is_replay() {
            return Ok(());
        }
        let kept =
            self.build.entries.iter().filter_map(|entry| Some((entry.names().next()?, entry.belief_file.as_ref()?)));
        let save_one = |(name, path): (String, &std::path::PathBuf)| {
            let seat = self.roster.find(name.as_bytes())?;
            write(facts(self.roster[seat].agent.as_ref().filter(|agent| agent.has_started())?), path).err()
        };
        kept.filter_map(save_one).collect::<Vec<_>>().into_iter().next().map_or(Ok(()), Err)
    }
}
