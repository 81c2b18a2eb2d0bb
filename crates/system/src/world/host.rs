//! The outside of a world: it notes what the world looks at and changes, and how each action goes.

use std::sync::Arc;

use conatus_compiler::{Birth, Build};
use conatus_engine::image::{Action, Effects, resource};
use conatus_engine::{ActionId, Compile, Fault, Growing, Host, Package, Parts, Place, Report, Result, Verdict, Word};
use rustc_hash::FxHashSet;

use super::dependencies::{Dependencies, Key, Reader};
use super::{NAME, News};
use crate::incident::{Incident, IncidentBuilder, IncidentKind, Spot, spot};
use crate::probe::{Fate, Probe, Unexplorable};
use crate::random::Random;
use crate::services::{self, Patterns};
use crate::traces::Script;
use crate::{Agent, Terms};

#[derive(Clone)]
pub(super) struct WorldHost {
    pub(super) build: Arc<Build>,
    pub(super) birth: Birth,
    pub(super) now: u64,
    pub(super) slip: u64,
    pub(super) is_perceiving: bool,
    /// Whether `.my_name` has been called since this was last cleared.
    pub(super) has_read_name: bool,
    pub(super) random: Random,
    pub(super) dependencies: Dependencies,
    /// What has been looked at since this was last taken.
    pub(super) consulted: FxHashSet<Key>,
    /// Whom the changes concern that have been made since this was last taken.
    pub(super) concerned: Vec<Reader>,
    pub(super) news: Vec<News>,
    pub(super) incident: IncidentBuilder,
    pub(super) patterns: Patterns,
    /// In a directed system, the action whose duration has just begun, with the arguments that it has bound.
    pub(super) begun: Option<Result<Package>>,
    /// What stands in for chance while every choice is explored.
    pub(super) script: Option<Script>,
    pub(super) probe: Option<Probe>,
}

impl WorldHost {
    pub(super) fn refuse(&self, cause: Unexplorable) -> Result<()> {
        self.probe.as_ref().map_or(Ok(()), |probe| Err(probe.refuse(cause)))
    }

    /// One of the numbers below `count`.
    pub(super) fn draw(&mut self, count: u32) -> u32 {
        match (&self.probe, &self.script) {
            (Some(probe), _) => probe.notes().choices.choose(count),
            (_, Some(script)) => script.choose(count),
            _ => self.random.below(count),
        }
    }

    fn quote(&self, spot: &Spot) -> String {
        match spot {
            Spot::Source(location) => {
                let text = self.build.sources.text(*location).split_whitespace().collect::<Vec<_>>().join(" ");
                format!("`{text}` ({})", self.build.sources.place(*location))
            }
            Spot::Elsewhere(place) => place.clone(),
        }
    }

    /// Why the world has not gained one of its facts, if that is what an incident of its start tells.
    pub(super) fn start_failure(&self, incident: &Incident) -> Option<String> {
        let IncidentKind::Failure { message, .. } = &incident.kind else { return None };
        let message = if message.is_empty() { "a function has no answer" } else { message };
        let fact = incident.stack.first().and_then(|start| start.step.as_ref());
        Some(fact.map_or_else(|| message.to_owned(), |fact| format!("{message}, in {}", self.quote(fact))))
    }

    /// What an agent is told of the failure of its action.
    fn reason(&self, incident: &Incident) -> String {
        let (IncidentKind::Failure { message, error, .. }, Some(action)) = (&incident.kind, incident.stack.first())
        else {
            return String::new();
        };
        let conditions = action
            .passed
            .iter()
            .filter(|passed| passed.matched)
            .map(|passed| format!("{} is false", self.quote(&passed.spot)));
        match (&action.step, conditions.collect::<Vec<_>>().join(", and ")) {
            (Some(effect), _) if error == "action_failed" => format!("the effect {} failed", self.quote(effect)),
            (Some(effect), _) => format!("{message}, in the effect {}", self.quote(effect)),
            (None, _) if error != "action_failed" => message.clone(),
            (None, conditions) if conditions.is_empty() => {
                format!("the world has no {}", action.trigger.as_deref().unwrap_or("such action"))
            }
            (None, conditions) => conditions,
        }
    }
}

impl Host<Growing> for WorldHost {
    fn now(&mut self) -> u64 {
        self.now
    }

    fn action_began(&mut self, terms: &mut Terms, action: Word, is_over: bool) {
        self.begun = (!is_over).then(|| terms.export(action, |_, parcel| Package::new(parcel)));
    }

    fn action_ended(&mut self, terms: &mut Terms, action: Word, attempt: Option<(Word, ActionId)>, verdict: Verdict) {
        // An event has no actor to tell, so its failure stays among the news.
        let Some((actor, id)) = attempt.filter(|&(actor, _)| terms.is_atom(actor)) else {
            if let (Some(probe), Verdict::Failed) = (&self.probe, verdict) {
                probe.notes().deeds.last_mut().into_iter().for_each(|event| event.fate = Fate::Failed);
            }
            return;
        };
        let mut reason = String::new();
        if let (Verdict::Failed, Some(News::Incident(incident))) = (verdict, self.news.last()) {
            reason = self.reason(incident);
            self.news.pop_if(|news| !is_about_a_limit(news));
        }
        let has_answer = verdict == Verdict::Done && !terms.arguments(terms.core(action)).is_empty();
        let answer = has_answer.then(|| terms.export(action, |_, parcel| Package::new(parcel))).transpose();
        let (verdict, reason, answer) = match answer {
            Ok(answer) => (verdict, reason, answer),
            Err(_) => {
                _ = self.refuse(Unexplorable::Action);
                (Verdict::Failed, "the action was done, but its answer is too large, or is cyclic".to_owned(), None)
            }
        };
        self.news.push(News::Ended { actor: terms.text_of(actor).to_owned(), id, verdict, reason, answer });
    }

    fn consulted(&mut self, terms: &mut Terms, core: Option<Word>) {
        let key = Key::of_goal(terms, core);
        self.consulted.insert(key);
        self.probe.iter().for_each(|probe| probe.notes().world_keys.push(key));
    }

    fn changing(&mut self, terms: &mut Terms, core: Option<Word>) {
        self.probe.iter().for_each(|probe| probe.notes().world_keys.push(Key::of_goal(terms, core)));
    }

    fn reached(&mut self, terms: &mut Terms, place: Place) {
        self.probe.iter().for_each(|probe| probe.notes().last_spot = Some(spot(terms, place, &self.build.debug)));
    }

    fn read_clock(&mut self) -> Result<u64> {
        if let Some(script) = &self.script {
            script.note_clock();
            if self.is_perceiving {
                return Err(script.refuse(
                    "has a percept that reads the clock, which wakes no agent; give an action a duration instead",
                ));
            }
        }
        self.refuse(Unexplorable::Clock).map(|()| self.now.saturating_add(self.slip))
    }

    fn accessing(&mut self, effects: Effects) {
        self.has_read_name |= effects.reads(resource::IDENTITY);
        // A state has only the facts of a world, and each action under way by itself.
        if effects.writes(resource::PLANS) {
            _ = self.refuse(Unexplorable::WorldRules);
        } else if effects.writes(resource::PROPERTIES | resource::EVENTS) || effects.reads(resource::GOALS) {
            _ = self.refuse(Unexplorable::WorldState);
        }
    }

    fn changed(&mut self, terms: &mut Terms, fact: Parts) {
        self.dependencies.concerned(terms, fact.core, &mut self.concerned);
        let Some(probe) = &self.probe else { return };
        probe.notes().outer_changes += 1;
        let mut pack = || -> Result<Option<Package>> {
            if terms.holds_collection(fact.core)? || terms.holds_collection(fact.annotations)? {
                return Ok(None);
            }
            let bare = terms.literal(Parts { annotations: Word::NIL, ..fact })?;
            terms.export(bare, |_, parcel| Some(Package::new(parcel)))
        };
        match pack() {
            Ok(Some(bare)) => probe.notes().changed_facts.push(bare),
            Ok(None) => _ = probe.refuse(Unexplorable::WorldState),
            Err(_) => _ = probe.refuse(Unexplorable::Fact),
        }
    }

    fn print(&mut self, text: &str, _: bool) {
        self.news.push(News::Printed(text.to_owned()));
    }

    fn report(&mut self, terms: &mut Terms, report: Report) {
        self.news.extend(self.incident.add(NAME, terms, report, &self.build.debug).map(News::Incident));
    }

    fn random(&mut self) -> Result<f64> {
        self.consulted.insert(Key::ANYTHING);
        self.refuse(Unexplorable::Random)?;
        self.script.as_ref().map_or_else(|| Ok(self.random.fraction()), Script::random)
    }

    fn choose(&mut self, count: u32) -> Result<u32> {
        self.consulted.insert(Key::ANYTHING);
        self.probe.iter().for_each(|probe| probe.notes().has_drawn_percept |= self.is_perceiving);
        Ok(self.draw(count))
    }

    fn serve(&mut self, agent: &mut Agent, action: Action, call: Word) -> Result<bool> {
        services::serve_alone(&mut self.patterns, agent, action, call).unwrap_or(Err(Fault::Unsupported))
    }

    fn compile(&mut self, terms: &mut Terms, what: Compile, source: Word) -> Result<Word> {
        if what == Compile::Rule {
            self.refuse(Unexplorable::WorldRules)?;
        }
        self.build.compile(&self.birth, terms, what, source)
    }
}

fn is_about_a_limit(news: &News) -> bool {
    matches!(news, News::Incident(Incident { kind: IncidentKind::Failure { limit: Some(_), .. }, .. }))
}
