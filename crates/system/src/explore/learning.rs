//! Taking lessons in: their parts get numbers, and their effects go into the memo.

use conatus_engine::Result;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::catalogue::shelve;
use super::drafts::Draft;
use super::facts::toggle;
use super::memo::{Effect, Question, Subject};
use super::state::{Running, State};
use super::study::{Lesson, Read};
use super::successors::Lack;
use super::{Obstacle, Space};
use crate::Terms;
use crate::incident::{Incident, IncidentKind, Spot};
use crate::world::Key;

/// How many incidents are kept.
const MOST_INCIDENTS: usize = 8;
/// What a fact takes beside its encoding, with its masks.
const FACT_BYTES: usize = 256;

fn spot_of(incident: &Incident) -> Option<&Spot> {
    match &incident.kind {
        IncidentKind::Warning { spot, .. } => Some(spot),
        _ => incident.stack.iter().find_map(|goal| goal.step.as_ref()),
    }
}

impl Lack {
    /// Drops each lack that is at the same point of the memo as an earlier one.
    pub fn drop_repeats(lacks: &mut Vec<Lack>) {
        let mut seen = FxHashSet::default();
        lacks.retain(|lack| seen.insert(lack.gap.clone()));
    }
}

impl Space {
    /// Takes in the lesson for each lack. Says whether the states so far still stand; if not, an assumption has
    /// proved false, and the search must begin again.
    ///
    /// # Errors
    /// The system cannot be explored any further.
    pub fn learn(&mut self, lessons: impl Iterator<Item = (Lack, Lesson)>) -> std::result::Result<bool, Obstacle> {
        let mut obstacle = None;
        for (lack, mut lesson) in lessons {
            obstacle = obstacle.or(lesson.obstacle.take());
            self.learn_one(&lack, lesson).map_err(Obstacle::Fault)?;
        }
        if !self.keep_standing() {
            return Ok(false);
        }
        obstacle.map_or(Ok(true), Err)
    }

    fn learn_one(&mut self, lack: &Lack, lesson: Lesson) -> Result<()> {
        lesson.findings.into_iter().for_each(|(program, finding)| self.assumptions.take_in(program, finding));
        for (name, needs) in lesson.needs {
            let most = self.needs.entry(name.to_string()).or_default();
            *most = most.max(needs);
        }
        for incident in lesson.incidents {
            let is_known = self.incidents.iter().any(|known| spot_of(known) == spot_of(&incident));
            self.incidents.extend((!is_known && self.incidents.len() < MOST_INCIDENTS).then_some(incident));
        }
        let mut scratch = Terms::unlimited(self.build.image.clone());
        let effects = lesson.drafts.into_iter().map(|draft| self.number(draft, &lack.state, &mut scratch));
        let effects = effects.collect::<Result<_>>()?;
        let mut questions = IndexSet::with_hasher(FxBuildHasher);
        for read in lesson.reads {
            questions.insert(match read {
                Read::Goal(Key::ANYTHING) => Question::AllFacts,
                Read::Goal(key) => Question::Facts(self.catalogue.facts.mask_for(key, &mut scratch)?),
                Read::Part(question) => question,
            });
        }
        let subject = Subject { state: &lack.state, is_deadlock: lack.is_deadlock };
        self.memo.keep(lack.operation, subject, &self.catalogue, questions.into_iter().collect(), effects);
        Ok(())
    }

    fn number(&mut self, draft: Draft, state: &State, scratch: &mut Terms) -> Result<Effect> {
        let (catalogue, mut facts) = (&mut self.catalogue, Vec::new());
        for (key, fact) in draft.facts {
            catalogue.bytes += if catalogue.facts.all.contains_key(&key) { 0 } else { FACT_BYTES + 2 * key.len() };
            toggle(&mut facts, &[catalogue.facts.number(key, fact, scratch)?]);
        }
        let started = draft.started.map(|(mut job, delay)| {
            job.part.facts.clone_from(&state.facts);
            toggle(&mut job.part.facts, &facts);
            Running { job: shelve(&mut catalogue.jobs, job, &mut catalogue.bytes), delay }
        });
        let number_society =
            |(society, left)| Box::new((shelve(&mut catalogue.societies, society, &mut catalogue.bytes), left));
        let society = draft.society.map(number_society);
        let minds =
            draft.minds.into_iter().map(|(seat, mind, thoughts)| (seat, catalogue.number_mind(seat, mind), thoughts));
        let minds = minds.collect();
        let glimpses = draft.glimpses.into_iter().map(|(seat, mind)| catalogue.number_mind(seat, mind)).collect();
        let mail = draft
            .notes
            .mail
            .into_iter()
            .map(|(seat, message)| (seat, catalogue.messages.insert_full(message).0 as u32));
        Ok(Effect {
            choices: draft.notes.choices.answers().collect(),
            facts: facts.into(),
            minds,
            mail: mail.collect(),
            cancelled: draft.notes.cancelled.into(),
            society,
            started,
            acts: draft.acts,
            glimpses,
            early_glimpses: draft.early_glimpses,
            wakes: draft.wakes,

            last_step: catalogue.last_steps.insert_full(draft.last_step).0 as u32,
        })
    }
}
