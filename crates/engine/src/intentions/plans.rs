//! The plan library: the image's plans, until the agent changes them, and the sub-plans of frames.
//!
//! The candidates for an event are an address in the image, as an integer, or else a list of `[routine | scope]`.

use super::Frame;
use crate::agent::Agent;
use crate::beliefs::Subject;
use crate::fault::Result;
use crate::image::{Header, Name, OTHER_PREDICATE, Program, Trigger, Word};
use crate::storage::{Kind, Ref, Storage};
use crate::target::{REACH, part, reaches};
use crate::terms::{ListBuilder, PlanParts};

impl<S: Storage> Agent<S> {
    /// The address of the image's index of plans for an event, or zero.
    #[inline(always)]
    fn plan_index(&self, trigger: Trigger, predicate: u32) -> u32 {
        let image = self.terms.image();
        if !REACH.has_trigger(trigger) {
            return 0;
        }
        image.word(image.word(self.program_word(Program::Triggers) + predicate) + trigger as u32)
    }

    /// Whether the image's index does not have all the plans that can be seen from a scope.
    #[inline(always)] // Also on a device, where it folds.
    fn needs_listing(&self, scope: Ref<Frame>) -> bool {
        reaches(part::REFLECTION) && (!self.roots.library.is_null() || scope.is_some())
    }

    /// Whether any plan is about this trigger and predicate, whatever its arguments.
    #[inline(always)]
    pub(crate) fn has_plans(&mut self, trigger: Trigger, subject: Subject, scope: Ref<Frame>) -> Result<bool> {
        if !self.needs_listing(scope) {
            return Ok(self.plan_index(trigger, subject.predicate) != 0);
        }
        Ok(self.listed_plans(trigger, subject, scope)? != Word::NIL)
    }

    /// The plans that may match an event, in the order in which they are tried.
    #[inline(always)]
    pub(crate) fn candidates(&mut self, trigger: Trigger, subject: Subject, scope: Ref<Frame>) -> Result<Word> {
        if self.needs_listing(scope) {
            return self.listed_plans(trigger, subject, scope);
        }
        let (image, index) = (self.terms.image(), self.plan_index(trigger, subject.predicate));
        if index == 0 {
            return Ok(Word::NIL);
        }
        let mut plans = image.word(index);
        let key_at = |position: u32| {
            self.terms.key(self.terms.follow(self.terms.argument(subject.parts.core, image.word(position) as usize)))
        };
        if reaches(part::SHORTCUTS) && image.word(index + 3) > 0 {
            let key = key_at(index + 1);
            plans = if key.is_null() { plans } else { image.plans_for_key(index, key) };
        } else if !reaches(part::SHORTCUTS) && reaches(part::TERMS) && image.word(index + 1) > 0 {
            let key = key_at(index + 2);
            if !key.is_null() && (0..image.word(index + 1)).all(|at| image.word(index + 3 + at) != key.0) {
                return Ok(Word::NIL);
            }
        }
        Ok(Word::int(plans as i32))
    }

    /// Takes the next candidate: a routine, and the frame of which it is a sub-plan.
    #[inline(always)]
    pub(crate) fn next_plan(&self, candidates: &mut Word) -> Option<(Word, Ref<Frame>)> {
        if let Some(address) = candidates.as_int() {
            *candidates = Word::int(address + 1);
            let routine = Word(self.terms.image().word(address as u32));
            return (!routine.is_null()).then_some((routine, Ref::NONE));
        }
        let entry = reaches(part::REFLECTION).then(|| self.terms.next_item(candidates))??;
        let scope = self.terms.heap.field(entry, 1);
        Some((
            self.terms.heap.field(entry, 0),
            if self.terms.heap.is(scope, Kind::Frame) { Ref::new(scope) } else { Ref::NONE },
        ))
    }

    /// All the plans about a trigger and predicate, as a list.
    #[inline(never)]
    pub(crate) fn listed_plans(&mut self, trigger: Trigger, subject: Subject, scope: Ref<Frame>) -> Result<Word> {
        let mut plans = ListBuilder::default();
        let mut frame = scope;
        while frame.is_some() {
            let own = self.sub_plans(frame, trigger, subject)?;
            self.terms.for_each_item(own, |terms, entry| plans.push(terms, entry))?;
            frame = self[frame].outer;
        }
        let index = self.plan_index(trigger, subject.predicate);
        let mut global = match (self.roots.library.is_null(), index) {
            (true, 0) => Word::NIL,
            (true, _) => Word::int(self.terms.image().word(index) as i32),
            (false, _) => self.library_entries_about(subject)?,
        };
        while let Some((routine, _)) = self.next_plan(&mut global) {
            if self.trigger_of(routine) == trigger {
                let entry = self.terms.cons(routine, Word::NIL)?;
                plans.push(&mut self.terms, entry)?;
            }
        }
        Ok(plans.finish())
    }

    /// The sub-plans of a frame that are about a trigger and predicate.
    pub(crate) fn sub_plans(&mut self, frame: Ref<Frame>, trigger: Trigger, subject: Subject) -> Result<Word> {
        let mut routines = self.build_field(self.frame_routine(frame), Header::SubPlans)?;
        let mut plans = ListBuilder::default();
        while let Some(routine) = self.terms.next_item(&mut routines) {
            if self.trigger_of(routine) == trigger && self.is_about(routine, subject)? {
                let entry = self.terms.cons(routine, frame.0)?;
                plans.push(&mut self.terms, entry)?;
            }
        }
        Ok(plans.finish())
    }

    /// The entries of a changed library that are about a predicate. They are kept until the library next changes.
    fn library_entries_about(&mut self, subject: Subject) -> Result<Word> {
        let relation = self.relation_or_new(subject)?;
        if self[relation].plans.is_null() || self[relation].library_serial != self.serials.library {
            let (mut entries, mut library) = (ListBuilder::default(), self.roots.library);
            while let Some(entry) = self.terms.next_item(&mut library) {
                if self.is_about(self.terms.heap.field(entry, 0), subject)? {
                    entries.push(&mut self.terms, entry)?;
                }
            }
            (self[relation].plans, self[relation].library_serial) = (entries.finish(), self.serials.library);
        }
        Ok(self[relation].plans)
    }

    fn is_about(&mut self, routine: Word, subject: Subject) -> Result<bool> {
        let predicate = self.header(routine, Header::Predicate);
        if predicate != OTHER_PREDICATE {
            return Ok(predicate == subject.predicate);
        }
        let plan = self.quoted_plan(routine)?;
        let Some((_, literal)) = self.terms.trigger_parts(plan.trigger) else { return Ok(false) };
        let (own, other) = (self.terms.parts(literal), subject.parts);
        let has_functor = self.terms.same_atom(self.terms.functor(own.core), self.terms.functor(other.core));
        let has_shape = self.terms.arity(own.core) == self.terms.arity(other.core) && own.negated == other.negated;
        let is_built_in_goal = self.terms.is_named(other.core, Name::KqmlReceived, 4);
        Ok((own.namespace.is_variable() || self.terms.same_atom(own.namespace, other.namespace))
            && if own.core.is_variable() { !is_built_in_goal } else { has_functor && has_shape })
    }

    /// A plan as a term, with new variables.
    pub(crate) fn quoted_plan(&mut self, routine: Word) -> Result<PlanParts> {
        let quotation = self.build_field(routine, Header::Quotation)?;
        self.terms.plan_parts(quotation).ok_or(crate::Fault::WrongArguments)
    }

    /// The plan of a library entry as a term, with the label that it has now.
    pub(crate) fn entry_plan(&mut self, entry: Word) -> Result<PlanParts> {
        Ok(PlanParts { label: self.terms.heap.field(entry, 1), ..self.quoted_plan(self.terms.heap.field(entry, 0))? })
    }

    /// All plans, as a list of `[routine | label]`.
    pub(crate) fn library(&mut self) -> Result<Word> {
        if !self.roots.library.is_null() {
            return Ok(self.roots.library);
        }
        let (mut entries, mut plans) = (ListBuilder::default(), Word::int(self.program_word(Program::Plans) as i32));
        while let Some((routine, _)) = self.next_plan(&mut plans) {
            let label = self.quoted_plan(routine)?.label;
            let entry = self.terms.cons(routine, label)?;
            entries.push(&mut self.terms, entry)?;
        }
        Ok(entries.finish())
    }

    pub(crate) fn set_library(&mut self, entries: Word) {
        self.roots.library = entries;
        self.serials.library = self.serials.library.wrapping_add(1);
    }
}
