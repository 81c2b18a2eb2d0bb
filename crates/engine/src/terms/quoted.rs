//! Code as data. Quoted code is made of structures whose functors no program can write.
//!
//! | Code | Term |
//! |---|---|
//! | body | `{body}(Step, Rest)`, ended by `{}` or by a variable that stands for the rest |
//! | step | the term itself, or `{step}(Sign, Term)` if it has a sign |
//! | trigger | `{trigger}(Trigger, Literal)` |
//! | rule | `{rule}(Head, Body)` |
//! | plan | `{plan}(Label, Trigger, Context, Body, Condition, SubPlans)` |

use super::Terms;
use crate::fault::Result;
use crate::image::{Name, Sign, Trigger, Word};
use crate::storage::Storage;

/// A quoted plan, taken apart.
#[derive(Clone, Copy, Debug)]
pub struct PlanParts {
    /// A literal, whose functor is the empty atom if the plan has no name.
    pub label: Word,
    /// A quoted trigger.
    pub trigger: Word,
    /// A formula, or `true`.
    pub context: Word,
    /// A quoted body.
    pub body: Word,
    /// A formula, or the empty atom.
    pub condition: Word,
    /// A list of quoted plans.
    pub sub_plans: Word,
}

impl PlanParts {
    /// The plan that is only a trigger.
    pub(crate) fn of_trigger(trigger: Word) -> PlanParts {
        let (absent, context, body) = (Name::Empty.word(), Name::True.word(), Name::EmptyBody.word());
        PlanParts { label: absent, trigger, context, body, condition: absent, sub_plans: Word::NIL }
    }
}

impl<S: Storage> Terms<S> {
    /// What kind of quoted code a resolved term is.
    #[inline(always)]
    pub fn quotation(&self, term: Word) -> Option<Name> {
        Name::of(self.functor(self.core(term))).filter(|name| name.is_quotation())
    }

    /// The parts of a resolved term that is a quoted plan.
    pub fn plan_parts(&self, term: Word) -> Option<PlanParts> {
        let core = self.core(term);
        let part = |index| self.follow(self.argument(core, index));
        self.is_named(core, Name::Plan, 6).then(|| PlanParts {
            label: part(0),
            trigger: part(1),
            context: part(2),
            body: part(3),
            condition: part(4),
            sub_plans: part(5),
        })
    }

    /// A quoted plan.
    pub fn plan(&mut self, parts: PlanParts) -> Result<Word> {
        self.named(
            Name::Plan,
            &[parts.label, parts.trigger, parts.context, parts.body, parts.condition, parts.sub_plans],
        )
    }

    /// A quoted trigger.
    pub fn trigger(&mut self, trigger: Trigger, literal: Word) -> Result<Word> {
        self.named(Name::Trigger, &[Word::int(trigger as i32), literal])
    }

    /// The sign and the unresolved term of a resolved step that has a sign.
    pub fn signed_step(&self, step: Word) -> Option<(Sign, Word)> {
        let core = self.is_named(step, Name::Step, 2).then(|| self.core(step))?;
        Some((Sign::from_number(self.argument(core, 0).as_int()? as u32)?, self.argument(core, 1)))
    }

    /// The kind and the unresolved literal of a resolved trigger. A body of one belief change is a trigger too.
    pub fn trigger_parts(&self, term: Word) -> Option<(Trigger, Word)> {
        let mut core = self.core(term);
        if self.is_named(core, Name::Trigger, 2) {
            return Some((Trigger::from_number(self.argument(core, 0).as_int()? as u32)?, self.argument(core, 1)));
        }
        if self.is_named(core, Name::Body, 2) && self.follow(self.argument(core, 1)) == Name::EmptyBody.word() {
            core = self.follow(self.argument(core, 0));
        }
        match self.signed_step(core)? {
            (Sign::Add, literal) => Some((Trigger::Added, literal)),
            (Sign::Remove, literal) => Some((Trigger::Removed, literal)),
            _ => None,
        }
    }
}
