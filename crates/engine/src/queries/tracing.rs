//! Telling a host that follows an agent closely what it reads and changes, and where.

use crate::agent::{Agent, Phase};
use crate::host::{Host, Moment};
use crate::image::{Action, Word, feature};
use crate::storage::Storage;

impl<S: Storage> Agent<S> {
    /// From now on, shows its host each [`Moment`], or none. It runs alike either way.
    pub fn follow(&mut self, is_followed: bool) {
        self.features = self.features & !feature::FOLLOWED | if is_followed { feature::FOLLOWED } else { 0 };
    }

    #[inline(always)]
    pub(crate) fn show_moment(&mut self, host: &mut dyn Host<S>, moment: Moment) {
        if self.uses(feature::FOLLOWED) {
            host.moment(self, moment);
        }
    }

    /// Shows the step that the registers point to, if the current intention is about to run one.
    #[inline(always)]
    pub(crate) fn show_step(&mut self, host: &mut dyn Host<S>) {
        if self.uses(feature::FOLLOWED) {
            self.tell_step(host);
        }
    }

    #[cold]
    #[inline(never)]
    fn tell_step(&mut self, host: &mut dyn Host<S>) {
        if self.phase == Phase::Step && self.top().is_some() {
            let routine = self.frame_routine(self.top());
            if self.site(routine, self.pc).is_some() && self.start_of_step(routine, self.pc) == self.pc {
                host.moment(self, Moment::Step(self.place(routine, Some(self.pc))));
            }
        }
    }

    /// Tells where the present instruction is.
    #[inline(always)]
    pub(crate) fn trace_place(&mut self, host: &mut dyn Host<S>) {
        if self.uses(feature::TRACED) {
            self.tell_place(host);
        }
    }

    #[cold]
    fn tell_place(&mut self, host: &mut dyn Host<S>) {
        let place = self.place(self[self.roots.search.environment].routine, Some(self.pc - 1));
        host.reached(&mut self.terms, place);
    }

    /// Tells of a step that adds or removes a resolved term.
    #[inline(always)]
    pub(crate) fn trace_change(&mut self, host: &mut dyn Host<S>, literal: Word) {
        if self.uses(feature::TRACED) {
            let is_fact = self.terms.is_literal(literal) && self.terms.quotation(literal).is_none();
            let core = is_fact.then(|| self.terms.core(literal));
            host.changing(&mut self.terms, core);
        }
    }

    /// Tells of an internal action, which may reach beliefs by other ways than a query or a step.
    #[cold]
    pub(crate) fn trace_action(&mut self, host: &mut dyn Host<S>, action: Action) {
        use Action::*;
        self.trace_place(host);
        let is_on_collection = (SetCreate as u8..=QueueToList as u8).contains(&(action as u8));
        if matches!(action, Answer | Belief | RelevantRules | ListRules | Namespace | NamespaceGetProp | Clone) {
            host.consulted(&mut self.terms, None);
        } else if is_on_collection
            || matches!(action, Abolish | Asserta | Assertz | NamespaceSetProp | AddPlan | RemovePlan | Include)
        {
            host.changing(&mut self.terms, None);
        }
    }
}
