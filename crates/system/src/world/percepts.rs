//! What each agent perceives. A clause is asked again only when a fact that it looked for has changed.

use std::sync::Arc;

use conatus_engine::image::Name;
use conatus_engine::{Fault, Package, Parts, Result, Word};
use rustc_hash::FxHashMap;

use super::dependencies::Reader;
use super::variants::Variants;
use super::{News, World};
use crate::roster::Seat;
use crate::{Agent, Terms};

/// The answers of one clause.
pub(super) type Answers = Arc<[Package]>;

/// What one agent has perceived.
#[derive(Clone, Default)]
pub(super) struct View {
    pub(super) answers: Vec<Answers>,
    /// How often each percept is among the answers.
    counts: FxHashMap<Package, u32>,
    /// It is made when it is first needed.
    variants: Option<Variants>,
    /// The clauses that may have other answers now.
    pub(super) stale: Vec<usize>,
}

impl View {
    pub(super) fn new(clauses: usize) -> Self {
        View { answers: vec![Answers::default(); clauses], stale: (0..clauses).collect(), ..View::default() }
    }

    /// A view in which these have been perceived.
    pub(super) fn of(clauses: usize, percepts: &[Package]) -> Self {
        let mut view = View::new(clauses);
        if !percepts.is_empty() {
            view.update(vec![(0, percepts.into())]);
        }
        view
    }

    pub(super) fn into_percepts(self) -> Vec<Package> {
        self.counts.into_keys().collect()
    }

    /// Takes new answers for some clauses, and gives the percepts that have vanished and those that have appeared.
    pub(super) fn update(&mut self, news: Vec<(usize, Answers)>) -> [Vec<Package>; 2] {
        let (mut vanished, mut appeared) = (Vec::new(), Vec::new());
        for percept in news.iter().flat_map(|(_, answers)| answers.iter()) {
            match self.counts.get_mut(percept) {
                Some(count) => *count += 1,
                None => appeared.extend(self.counts.insert(percept.clone(), 1).is_none().then(|| percept.clone())),
            }
        }
        for (clause, answers) in news {
            for percept in std::mem::replace(&mut self.answers[clause], answers).iter() {
                match self.counts.get_mut(percept) {
                    Some(count @ 2..) => *count -= 1,
                    _ => vanished.extend(self.counts.remove_entry(percept).map(|(percept, _)| percept)),
                }
            }
        }
        [vanished, appeared]
    }

    /// Takes new answers, and tells the agent what has vanished and then what has appeared, each in term order.
    fn show(&mut self, news: Vec<(usize, Answers)>, agent: &mut Agent, scratch: &mut Terms) -> Result<()> {
        let mut variants = self.variants.take().map_or_else(|| Variants::of(scratch, self.counts.keys()), Ok)?;
        let [vanished, appeared] = self.update(news);
        agent.begin_percepts();
        let mut sorted = import_sorted(agent.terms(), &vanished)?;
        // One without annotations comes before its variants, so it has been dealt with if it has vanished.
        while let Some(percept) = agent.terms().next_item(&mut sorted) {
            let stays = |bare: &Package| self.counts.contains_key(bare) && !appeared.contains(bare);
            let left = variants.remove(agent.terms(), percept, stays)?;
            let left = import_all(agent.terms(), &left)?;
            agent.withdraw_percept(percept, &left)?;
        }
        let mut sorted = import_sorted(agent.terms(), &appeared)?;
        while let Some(percept) = agent.terms().next_item(&mut sorted) {
            variants.insert(agent.terms(), percept)?;
            agent.perceive_in_order(percept)?;
        }
        self.variants = Some(variants);
        Ok(())
    }
}

fn import_all(terms: &mut Terms, percepts: &[Package]) -> Result<Vec<Word>> {
    percepts.iter().map(|percept| terms.import(percept.parcel())).collect()
}

fn import_sorted(terms: &mut Terms, percepts: &[Package]) -> Result<Word> {
    let percepts = import_all(terms, percepts)?;
    let list = terms.list(&percepts)?;
    terms.sorted(list, false)
}

impl World {
    /// Asks a clause, as an agent would see it, and notes what the answers rest on.
    fn ask_percept(&mut self, reader: Reader, clause: usize, name: &str) -> Result<Answers> {
        self.host.consulted.clear();
        let answers = self.answers_of(clause, name);
        self.host.dependencies.forget(reader);
        self.host.dependencies.add(reader, self.host.consulted.drain());
        answers
    }

    /// A clause that has a fault gives nothing.
    fn or_nothing(&mut self, answers: Result<Answers>) -> Answers {
        answers.map_err(|fault| self.note(fault)).unwrap_or_default()
    }

    pub(super) fn answers_of(&mut self, clause: usize, name: &str) -> Result<Answers> {
        let terms = self.agent.terms();
        let [core, namespace] = [terms.variable(Name::Anonymous.word())?, terms.variable(Name::Anonymous.word())?];
        let percept = terms.literal(Parts { namespace, ..Parts::plain(core) })?;
        let (goal, name) =
            (terms.structure(Name::PerceptLaw.word(), &[Word::int(clause as i32), percept])?, terms.atom(name)?);
        self.host.is_perceiving = true;
        let found = self.agent.query_as(&mut self.host, name, percept, goal);
        self.host.is_perceiving = false;
        let (found, mut answers) = (found?, Vec::new());
        self.agent.terms().for_each_item(found, |terms, percept| {
            if !terms.is_literal(percept) || !terms.is_ground(percept)? {
                let text = terms.show(percept, conatus_engine::Style::Source)?;
                let text = terms.text_of(text).to_owned();
                return Err(terms.complain(format_args!("the percept {text} is not a literal without variables")));
            }
            terms.canonical_package(percept).map(|percept| answers.push(percept))
        })?;
        Ok(answers.into())
    }

    /// Asks again a clause that is the same for all agents, and wakes them if it has other answers.
    pub(super) fn refresh_shared(&mut self, clause: usize) {
        let was_drawn = self.host.dependencies.reads_anything(Reader::Shared(clause));
        self.host.has_read_name = false;
        let answers = self.ask_percept(Reader::Shared(clause), clause, super::NAME);
        // A warrant may come to `.my_name` by rules that the clause does not lead to. And a limit counts only if an agent
        // perceives while it is reached. Each agent then asks for itself.
        let is_personal = self.host.has_read_name || matches!(answers, Err(Fault::Limit(_)));
        if is_personal {
            self.host.dependencies.forget(Reader::Shared(clause));
        }
        let answers = (!is_personal).then(|| self.or_nothing(answers));
        let has_changed = is_personal || self.shared[clause] != answers;
        self.shared[clause].clone_from(&answers);
        if !has_changed && !was_drawn {
            return;
        }
        // Each agent draws for itself, and may hold an answer that the facts no longer allow.
        for (&seat, member) in
            self.members.iter_mut().filter(|(_, it)| has_changed || Some(&it.view.answers[clause]) != answers.as_ref())
        {
            if !member.view.stale.contains(&clause) {
                member.view.stale.push(clause);
            }
            self.host.news.push(News::Concerns(seat));
        }
    }

    /// Tells an agent what has changed since it last perceived.
    pub(super) fn perceive(&mut self, seat: Seat, agent: &mut Agent) -> Result<()> {
        let Some(stale) = self.members.get_mut(&seat).map(|member| std::mem::take(&mut member.view.stale)) else {
            return Ok(());
        };
        // A directed system asks every clause, in order, so that its choices come in one order on any path.
        let stale = if self.host.probe.is_some() { (0..self.shared.len()).collect() } else { stale };
        let (mut news, mut restless) = (Vec::new(), Vec::new());
        for clause in stale {
            let reader =
                if self.shared[clause].is_some() { Reader::Shared(clause) } else { Reader::Percept(seat, clause) };
            let reads_anything = self.host.dependencies.reads_anything(reader);
            let answers = match &self.shared[clause] {
                Some(answers) if !reads_anything => Arc::clone(answers),
                _ => {
                    let answers = self.ask_percept(reader, clause, agent.name());
                    self.or_nothing(answers)
                }
            };
            // The clock and chance change without a word, so such a clause is asked at every turn.
            restless.extend(self.host.dependencies.reads_anything(reader).then_some(clause));
            news.push((clause, answers));
        }
        let Some(view) = self.members.get_mut(&seat).map(|member| &mut member.view) else { return Ok(()) };
        view.stale = restless;
        news.retain(|(clause, answers)| view.answers[*clause] != *answers);
        if news.is_empty() { Ok(()) } else { view.show(news, agent, self.agent.terms()) }
    }

    /// A clone has perceived what its parent has.
    pub(crate) fn inherit(&mut self, parent: Seat, child: Seat) {
        let Some(view) = self.members.get(&parent).map(|member| member.view.clone()) else { return };
        let stale = (0..self.shared.len()).collect();
        self.members.entry(child).and_modify(|member| member.view = View { stale, ..view });
    }
}
