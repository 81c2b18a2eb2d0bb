//! What a host can ask between two turns: a query of any agent, and an action of a world.

use super::interpreter::Stop;
use crate::agent::{Agent, Phase};
use crate::fault::{Fault, Result};
use crate::host::{ActionId, Host};
use crate::image::{Action, Limit, Name, OTHER_PREDICATE, Trigger, Word, feature};
use crate::intentions::Interrupted;
use crate::queries::Environment;
use crate::storage::{Kind, Ref, Storage};

impl<S: Storage> Agent<S> {
    /// A list of `template` for each answer of a formula, in the order found. Every other word of the host's is stale
    /// afterwards.
    ///
    /// # Errors
    /// A limit was reached, which may be [`Limit::Work`].
    pub fn query(&mut self, host: &mut dyn Host<S>, template: Word, formula: Word) -> Result<Word> {
        self.query_as(host, self.roots.name, template, formula)
    }

    /// As [`Agent::query`], with another answer to `.my_name`.
    pub fn query_as(&mut self, host: &mut dyn Host<S>, name: Word, template: Word, formula: Word) -> Result<Word> {
        let routine = self.terms.image().solver(Name::True.word()).ok_or(Fault::Unsupported)?;
        let answers = self.terms.variable(Name::Anonymous.word())?;
        let call = self.terms.structure(Action::Findall.word(), &[template, formula, answers])?;
        let (search, trail, current) = (self.roots.search, self.terms.trail, self.roots.agenda.current);
        let selecting = if self.phase == Phase::Select { self.roots.selection.event } else { Ref::NONE };
        let words: [Word; size_of::<Interrupted>() / 4] =
            bytemuck::cast(Interrupted { search, trail, current, selecting, name: self.roots.name, answers });
        self.roots.interrupted = self.terms.heap.object(Kind::Table, words)?;
        let registers = (self.pc, self.phase, self.furthest, self.turn_is_over, self.overrun.take(), self.fuel);
        self.take_up(Ref::NONE);
        (self.roots.name, self.phase, self.fuel) = (name, Phase::Query, self.terms.image().limit(Limit::Work));
        let stop = self.enter_routine(Environment { routine, ..Environment::default() }).and_then(|environment| {
            self.roots.search.base = environment.0;
            self.fill_slot(0, call)?;
            self.execute(host)
        });
        let saved = self.interrupted();
        self.roots.interrupted = Word::NULL;
        (self.roots.search, self.terms.trail, self.roots.name) = (saved.search, saved.trail, saved.name);
        self.roots.agenda.current = saved.current;
        (self.pc, self.phase, self.furthest, self.turn_is_over, self.overrun, self.fuel) = registers;
        match stop? {
            Stop::Done => Ok(self.terms.follow(saved.answers)),
            Stop::Failed => Ok(Word::NIL),
            Stop::Paused => Err(Limit::Work.into()),
        }
    }

    /// Has a world try an action of an agent in its next turns, and tell [`Host::action_ended`] how it went.
    ///
    /// The host is told of `called`, if there is one: a twin of the action with its variables, but not its collections.
    pub fn attempt(&mut self, action: Word, called: Option<Word>, actor: Word, id: ActionId) -> Result<()> {
        let subject = self.subject(OTHER_PREDICATE, action)?;
        let items = [actor, Word::int(id.0 as i32), called.map_or(Word::NIL, |called| self.terms.core(called))];
        let annotations = self.terms.list(&items[..2 + usize::from(called.is_some())])?;
        self.raise(Trigger::Action, subject.with(subject.parts.core, annotations))
    }

    /// Whether some clause is about an action of this name and arity.
    pub fn has_clause_for(&mut self, action: Word) -> Result<bool> {
        self.has_plans(Trigger::Action, self.subject(OTHER_PREDICATE, action)?, Ref::NONE)
    }

    /// Ends the actions that a world has under way for an agent, or one of them. Their last effects never happen.
    pub fn abandon(&mut self, host: &mut dyn Host<S>, actor: Word, id: Option<ActionId>) -> Result<()> {
        debug_assert!(self.uses(feature::IS_WORLD));
        self.for_each_intention(|world, intention| {
            let attempt = world.attempt_of(world[world[intention].top].annotations);
            if attempt
                .is_some_and(|(own, number)| world.terms.same_atom(own, actor) && id.is_none_or(|id| id == number))
            {
                world.discard(host, intention);
            }
            Ok(())
        })
    }

    /// Fails, in the next turn, the plan in which the last turn ran out of fuel.
    pub fn overrun(&mut self, limit: Limit) {
        self.overrun = Some(limit);
    }
}
