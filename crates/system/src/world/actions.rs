//! An agent's action in a world: trying it, cancelling it, and telling the agent how it went.

use conatus_engine::{ActionId, Outcome, Package, Parts, Result, Verdict, Word};

use super::dependencies::Reader;
use super::{News, World};
use crate::Terms;
use crate::probe::{Fate, Probe};
use crate::roster::Seat;
use crate::term::free_variables;

/// What an agent is told of a fault that the world itself reports.
const NOT_CARRIED_OUT: &str = "the world could not carry the action out";

impl World {
    /// Whether some clause is about an action of this name and arity.
    pub(crate) fn knows(&mut self, action: &Package) -> bool {
        let action = self.agent.terms().import(action.parcel());
        action.and_then(|action| self.agent.has_clause_for(action)) == Ok(true)
    }

    /// Tries an action of an agent, whose terms get the reason if it fails. A fault of the world fails it too.
    pub(crate) fn attempt(
        &mut self,
        (seat, name): (Seat, &str),
        action: Package,
        id: ActionId,
        now: u64,
        terms: &mut Terms,
    ) -> Outcome {
        if self.holds() {
            self.put_off(seat, id, action, Fate::Held);
            return Outcome::Pending;
        }
        let draws = self.host.probe.as_ref().map_or(0, |probe| probe.notes().choices.asked());
        let outcome = match self.attend(|world| world.carry_out(name, &action, id, now)) {
            Some(Some(News::Ended { verdict: Verdict::Blocked, .. })) => {
                self.host.dependencies.add(Reader::Blocked(seat), self.host.consulted.drain());
                if let Some(mut notes) = self.host.probe.as_ref().map(Probe::notes) {
                    notes.has_lost_draw |= notes.choices.asked() > draws;
                }
                self.put_off(seat, id, action, Fate::Waits);
                Some(Outcome::Pending)
            }
            Some(Some(News::Ended { verdict, reason, answer, .. })) => {
                let fate = if verdict == Verdict::Done { Fate::Done } else { Fate::Failed };
                self.note_bound_deed(id, &action, Ok(answer.as_ref().unwrap_or(&action)), fate);
                self.attend(|_| outcome_of(verdict, &reason, answer, terms))
            }
            Some(_) => {
                if let Some(begun) = self.host.begun.take() {
                    self.note_bound_deed(id, &action, begun.as_ref().map_err(|&fault| fault), Fate::UnderWay);
                }
                Some(Outcome::Pending)
            }
            None => {
                self.note_deed(id, &action, Fate::Failed);
                None
            }
        };
        self.pass_on_changes();
        outcome.unwrap_or_else(|| Outcome::failure(terms, NOT_CARRIED_OUT))
    }

    /// Runs an action up to its duration, and gives the news of its end if it has none.
    fn carry_out(&mut self, name: &str, action: &Package, id: ActionId, now: u64) -> Result<Option<News>> {
        if self.next_deadline().is_some_and(|deadline| deadline <= now) {
            self.run(now)?;
        }
        let own = self.agent.terms();
        let (literal, actor) = (own.import(action.parcel())?, own.atom(name)?);
        let called = own.holds_collection(literal)?.then(|| twin(own, literal, action)).transpose()?;
        self.agent.attempt(literal, called, actor, id)?;
        self.host.consulted.clear();
        self.work(now)?;
        let is_it = |news: &News| matches!(news, News::Ended { actor, id: own, .. } if actor == name && *own == id);
        Ok(self.host.news.iter().rposition(is_it).map(|position| self.host.news.remove(position)))
    }

    /// Whether the move of a directed system stops short of actions.
    pub(super) fn holds(&self) -> bool {
        self.host.probe.as_ref().is_some_and(|probe| probe.notes().holds)
    }

    pub(super) fn note_deed(&self, id: ActionId, action: &Package, fate: Fate) {
        self.host.probe.iter().for_each(|probe| probe.note_packed_deed(Ok(action.clone()), Some(id), fate));
    }

    fn note_bound_deed(&mut self, id: ActionId, action: &Package, answer: Result<&Package>, fate: Fate) {
        if let Some(probe) = &self.host.probe {
            let done = answer.and_then(|answer| as_done(action, answer, self.agent.terms()));
            probe.note_packed_deed(done, Some(id), fate);
        }
    }

    /// Forgets an action that is waiting, or under way, or whose end has not been passed on.
    pub(crate) fn cancel(&mut self, (seat, name): (Seat, &str), id: ActionId) -> Result<()> {
        self.members.get_mut(&seat).into_iter().for_each(|member| member.blocked.retain(|&(own, _)| own != id));
        self.host
            .news
            .retain(|news| !matches!(news, News::Ended { actor, id: own, .. } if actor == name && *own == id));
        let actor = self.agent.terms().atom(name)?;
        self.agent.abandon(&mut self.host, actor, Some(id))
    }
}

/// Another copy of an action, with the variables of the first. It keeps the collections that the effects change there.
fn twin(terms: &mut Terms, first: Word, action: &Package) -> Result<Word> {
    let second = terms.import(action.parcel())?;
    let (old, new) = (free_variables(terms, first)?, free_variables(terms, second)?);
    terms.unify(new, old).map(|_| second)
}

/// An action with the arguments that its clause has bound.
fn as_done(action: &Package, answer: &Package, terms: &mut Terms) -> Result<Package> {
    let (action, answer) = (terms.import(action.parcel())?, terms.import(answer.parcel())?);
    let done = terms.literal(Parts { core: terms.core(answer), ..terms.parts(action) })?;
    terms.export(done, |_, parcel| Package::new(parcel))
}

pub(crate) fn outcome_of(
    verdict: Verdict,
    reason: &str,
    answer: Option<Package>,
    terms: &mut Terms,
) -> Result<Outcome> {
    match (verdict, answer) {
        (Verdict::Done, None) => Ok(Outcome::Succeeded),
        (Verdict::Done, Some(answer)) => terms.import(answer.parcel()).map(Outcome::Answered),
        _ => Ok(Outcome::failure(terms, reason)),
    }
}
