//! Telling a host that follows an agent closely what it reads and changes, and where.

use super::Choice;
use crate::agent::{Agent, Phase};
use crate::host::{Host, Moment};
use crate::image::resource::{BELIEFS, COLLECTIONS, PLANS, PROPERTIES};
use crate::image::{Effects, Op, Section, Word, feature};
use crate::storage::{Ref, Storage};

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

    #[inline(always)]
    pub(crate) fn show_mind(&self, host: &mut dyn Host<S>) {
        if self.uses(feature::FOLLOWED) {
            host.glimpse(self);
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
            } else {
                // What the compiler has put between two steps, such as the test of an `achieve`, may change the mind too.
                host.glimpse(self);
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

    /// Tells of a look-up whose goal may never be built.
    #[cold]
    pub(crate) fn trace_lookup(&mut self, host: &mut dyn Host<S>, predicate: u32) {
        let image = self.terms.image();
        let key = image.section(Section::Predicates) + 3 * predicate;
        let (functor, arity) = (Word(image.word(key)), image.word(key + 2) >> 1);
        host.consulted_predicate(&mut self.terms, functor, arity);
    }

    /// Tells that a choice goes on among the clauses of its goal.
    #[cold]
    pub(super) fn trace_retry(&mut self, host: &mut dyn Host<S>, choice: Ref<Choice>) {
        let goal = self[choice].goal;
        host.consulted(&mut self.terms, Some(goal));
    }

    /// Notes that from here on it may matter in which order intentions and branches take their steps.
    #[inline(always)]
    pub(crate) fn trace_interference(&mut self) {
        if self.uses(feature::TRACED) {
            self.features |= feature::INTERFERED;
        }
    }

    /// An intention that starts others can have any number of them share a turn.
    #[inline(always)]
    pub(crate) fn trace_spawn(&mut self) {
        #[cfg(feature = "alloc")]
        if self.uses(feature::TRACED) && !self.is_starting() {
            self.trace_interference();
        }
    }

    /// Tells of a step that adds or removes a resolved term.
    #[inline(always)]
    pub(crate) fn trace_change(&mut self, host: &mut dyn Host<S>, literal: Word) {
        if self.uses(feature::TRACED) {
            self.tell_change(host, literal);
        }
    }

    #[cold]
    fn tell_change(&mut self, host: &mut dyn Host<S>, literal: Word) {
        if self.uses(feature::IS_WORLD) {
            // Its host may refuse a change.
            self.tell_place(host);
        }
        if self.terms.quotation(literal).is_some() {
            self.trace_place(host);
            // Code counts as a plan, since a host that minds the one minds the other.
            return self.trace_effects(host, Op::AddPlan.effects());
        }
        // A revision may discard facts of any predicate.
        let core = Some(self.terms.core(literal)).filter(|_| self.terms.is_literal(literal) && !self.revises());
        host.changing(&mut self.terms, core);
    }

    /// Tells of an instruction or an action that may reach state without naming a predicate.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn trace_effects(&mut self, host: &mut dyn Host<S>, effects: Effects) {
        if self.uses(feature::IS_WORLD | feature::TRACED) {
            if effects.reads(BELIEFS | PROPERTIES) {
                host.consulted(&mut self.terms, None);
            }
            if effects.writes(BELIEFS | PROPERTIES | PLANS | COLLECTIONS) {
                host.changing(&mut self.terms, None);
            }
            host.accessing(effects);
        }
    }
}
