//! `select__option(Trigger, Intention, Plan, Unifier)`: a rule with which a program vets each applicable plan.

use crate::agent::Agent;
use crate::beliefs::{Clause, Relation};
use crate::fault::Result;
use crate::image::{Header, Name, Word, routine};
use crate::queries::Flow;
use crate::storage::{Ref, Storage, detail};
use crate::target::{part, reaches};

impl<S: Storage> Agent<S> {
    #[inline(never)]
    pub(crate) fn consult_selector(&mut self, predicate: u32) -> Result<Flow> {
        let (event, environment) = (self.roots.selection.event, self.roots.search.environment);
        let relation = self.relation(self.subject(predicate, Name::SelectOption.word())?);
        if relation.is_none() || self[relation].count == 0 {
            return Ok(Flow::Go);
        }
        self.roots.selection.consulted = event;
        self.note_progress();
        if reaches(part::EXPLANATIONS) && !self.ignores_intention(relation) {
            self.terms.heap.note_read(detail::INTENTION_NUMBERS);
        }
        let literal = self.terms.assemble(self.event_subject(event).parts)?;
        let trigger = self.terms.trigger(self[event].trigger(), literal)?;
        let intention = self[event].intention;
        let intention =
            if intention.is_some() { self.terms.number(i64::from(self[intention].serial))? } else { Word::int(-1) };
        let bindings = self.bindings(environment)?;
        let unifier =
            self.terms.filter_map(bindings, |terms, pair| terms.structure_from(Name::Map.word(), pair).map(Some))?;
        let scratch = Ref::new(self.terms.heap.duplicate(environment.0)?);
        let plan = self.build_at(scratch, self.header(self[environment].routine, Header::Quotation))?;
        // The rule gets a copy, so it cannot bind the plan's variables.
        let goal = self.terms.named(Name::SelectOption, &[trigger, intention, plan, unifier])?;
        let goal = self.terms.copy(goal)?;
        self.call(self.subject(predicate, goal)?)
    }

    /// Whether each clause of `select__option` is a rule with `_` for the intention.
    fn ignores_intention(&self, relation: Ref<Relation>) -> bool {
        self[relation].clauses.iter(&self.terms.heap).all(|clause| {
            self[clause].is(Clause::RULE)
                && self.header(self[clause].body, Header::Flags) & routine::IGNORES_INTENTION != 0
        })
    }
}
