//! Choices: what a search goes back to when something is false.

use super::{Environment, Flow};
use crate::agent::Agent;
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Action, Word, feature};
use crate::storage::{Ref, Storage, record};
use crate::target::{REACH, part, reaches};
use crate::terms::Parts;

numbered! {
    /// What a choice has left to try.
    pub(crate) enum Alternative {
        /// Other code.
        Code,
        /// The clauses from the cursor on.
        Clauses,
        /// The items of the list in the cursor, for the goal to unify with.
        Items,
        /// The numbers from the cursor on. The extra word is `[last | step]`.
        Numbers,
        /// The annotations in the cursor, for the first in the goal. The extra word is `[all wanted | all offered]`.
        Annotations,
        /// The facts in the cursor's list, for a goal whose annotations are the extra word.
        Facts,
    }
}

impl Alternative {
    #[inline(always)] // Also on a device, where it folds.
    fn is_reached(self) -> bool {
        match self {
            Alternative::Code => true,
            Alternative::Clauses => reaches(part::CLAUSES),
            Alternative::Items => reaches(part::TERMS),
            Alternative::Numbers => REACH.has_action(Action::Range),
            Alternative::Annotations => reaches(part::ANNOTATIONS),
            Alternative::Facts => reaches(part::ANNOTATIONS) && lists_facts(),
        }
    }
}

/// Whether a look-up can be answered from a list of facts, and not from the clauses of one predicate.
#[inline(always)] // Also on a device, where it folds.
fn lists_facts() -> bool {
    reaches(part::REFLECTION) || REACH.features & feature::DEFEASIBLE != 0
}

record! {
    Choice {
        alternative,
        /// Where the search goes on after the alternative.
        resume,;
        previous: Ref<Choice>,
        environment: Ref<Environment>,
        goal: Word,
        cursor: Word,
        extra: Word,
    }
}

/// An alternative, and what it works on. `choice` is its record, once it has one.
#[derive(Clone, Copy)]
pub(crate) struct Attempt {
    pub(crate) choice: Ref<Choice>,
    pub(crate) goal: Word,
    pub(crate) cursor: Word,
    pub(crate) extra: Word,
}

impl Attempt {
    #[inline(always)]
    pub(crate) fn first(goal: Word, cursor: Word, extra: Word) -> Attempt {
        Attempt { choice: Ref::NONE, goal, cursor, extra }
    }
}

/// The number after `now`, unless that is beyond `last`.
#[inline(always)]
fn within(now: i64, step: i64, last: i64) -> Option<i64> {
    now.checked_add(step).filter(|&next| if step > 0 { next <= last } else { next >= last })
}

impl<S: Storage> Agent<S> {
    #[inline(always)]
    pub(crate) fn set_choice(&mut self, choice: Ref<Choice>) {
        if reaches(part::SEARCH) {
            self.roots.search.choice = choice;
            self.terms.trail.boundary = choice.0.max(self.roots.search.base);
        }
    }

    /// Whether the search has a choice to go back to.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn has_choice(&self) -> bool {
        reaches(part::SEARCH) && self.roots.search.choice != self.roots.search.floor
    }

    #[inline(always)]
    pub(super) fn push_choice(&mut self, alternative: Alternative, resume: u32, attempt: Attempt) -> Result<()> {
        let (Attempt { goal, cursor, extra, .. }, search) = (attempt, self.roots.search);
        let (previous, environment) = (search.choice, search.environment);
        let choice =
            self.add(Choice { alternative: alternative as u32, resume, previous, environment, goal, cursor, extra })?;
        self.roots.search.choice = choice;
        self.terms.trail.boundary = choice.0;
        Ok(())
    }

    /// Leaves a choice that goes on at other code.
    #[inline(always)]
    pub(crate) fn try_else(&mut self, resume: u32) -> Result<()> {
        self.push_choice(Alternative::Code, resume, Attempt::first(Word::NULL, Word::NULL, Word::NULL))
    }

    /// Notes where an alternative goes on after the present attempt. If `next` is null, it does not.
    #[inline(always)]
    pub(crate) fn leave_choice(&mut self, alternative: Alternative, attempt: Attempt, next: Word) -> Result<()> {
        match (attempt.choice.is_some(), next.is_null()) {
            (true, true) => self.set_choice(self[attempt.choice].previous),
            (true, false) => self[attempt.choice].cursor = next,
            (false, false) => self.push_choice(alternative, self.pc, Attempt { cursor: next, ..attempt })?,
            (false, true) => {}
        }
        Ok(())
    }

    /// Drops the choices that are later than `choice`.
    #[inline(never)]
    pub(crate) fn cut_to(&mut self, choice: Ref<Choice>) {
        self.set_choice(choice);
        self.terms.tidy(self.terms.trail.boundary);
    }

    /// Drops the choices that were made since `moment`.
    pub(crate) fn cut_since(&mut self, moment: Word) {
        let mut choice = self.roots.search.choice;
        while reaches(part::SEARCH) && choice.0 > moment {
            choice = self[choice].previous;
        }
        self.set_choice(choice);
    }

    /// The choice that this environment left for the code at `resume`.
    #[inline]
    pub(crate) fn choice_for(&self, resume: u32) -> Ref<Choice> {
        let mut choice = self.roots.search.choice;
        loop {
            let record = &self[choice];
            let is_code = record.alternative == Alternative::Code as u32;
            if is_code && record.resume == resume && record.environment == self.roots.search.environment {
                return choice;
            }
            choice = record.previous;
        }
    }

    /// Goes back to the last choice, which must be above the floor, and tries what it has left.
    #[inline(always)]
    pub(crate) fn retry(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let choice = self.roots.search.choice;
        let Choice { alternative, resume, previous, environment, .. } = self[choice];
        self.terms.undo(choice.0);
        (self.roots.search.environment, self.pc) = (environment, resume);
        match Alternative::among(alternative, Alternative::is_reached).unwrap_or(Alternative::Code) {
            Alternative::Code => {
                self.set_choice(previous);
                Ok(Flow::Inferred)
            }
            Alternative::Clauses => {
                // The clauses may have changed since the choice was made, so this is a look-up of its own.
                if self.uses(feature::TRACED) {
                    self.trace_retry(host, choice);
                }
                self.try_again(Self::try_clause)
            }
            Alternative::Items => self.try_again(Self::try_item),
            Alternative::Numbers => self.try_again(Self::try_number),
            Alternative::Annotations => self.try_again(Self::try_annotations),
            Alternative::Facts => self.try_again(Self::try_listed_fact),
        }
    }

    /// Each alternative gets a function of its own, so that a simple one saves few registers.
    #[inline(never)]
    fn try_again(&mut self, alternative: impl FnOnce(&mut Self, Attempt) -> Result<Flow>) -> Result<Flow> {
        let choice = self.roots.search.choice;
        let Choice { goal, cursor, extra, .. } = self[choice];
        alternative(self, Attempt { choice, goal, cursor, extra })
    }

    /// Answers with each item of a list that unifies with `pattern`.
    pub(crate) fn answer_with(&mut self, pattern: Word, items: Word) -> Result<Flow> {
        self.terms.list_length(items)?;
        self.try_item(Attempt::first(pattern, items, Word::NULL))
    }

    /// As [`Agent::answer_with`], and with each way in which the annotations match, as any look-up answers.
    pub(crate) fn answer_with_listed_facts(&mut self, pattern: Parts, facts: Word) -> Result<Flow> {
        let goal = self.terms.assemble(Parts { annotations: Word::NIL, ..pattern })?;
        if !reaches(part::ANNOTATIONS) || pattern.annotations == Word::NIL {
            return self.answer_with(goal, facts);
        }
        self.try_listed_fact(Attempt::first(goal, facts, pattern.annotations))
    }

    /// Takes the item at the cursor, and leaves a choice for those after it.
    #[inline(always)]
    fn take_item(&mut self, alternative: Alternative, attempt: Attempt) -> Result<Option<Word>> {
        let mut rest = attempt.cursor;
        let item = self.terms.next_item(&mut rest);
        let has_more = self.terms.next_item(&mut { rest }).is_some();
        self.leave_choice(alternative, attempt, if has_more { rest } else { Word::NULL }).map(|()| item)
    }

    #[inline(always)]
    fn try_item(&mut self, attempt: Attempt) -> Result<Flow> {
        let Some(item) = self.take_item(Alternative::Items, attempt)? else { return Ok(Flow::False) };
        Ok(if self.terms.unify(attempt.goal, item)? { Flow::Inferred } else { Flow::False })
    }

    fn try_listed_fact(&mut self, attempt: Attempt) -> Result<Flow> {
        let Some(fact) = self.take_item(Alternative::Facts, attempt)? else { return Ok(Flow::False) };
        let parts = self.terms.parts(fact);
        let bare = self.terms.assemble(Parts { annotations: Word::NIL, ..parts })?;
        if !self.terms.unify(attempt.goal, bare)? {
            return Ok(Flow::False);
        }
        self.answer_with_annotations(attempt.extra, parts.annotations)
    }

    /// Answers with `first`, and each further step up to `last`.
    pub(crate) fn answer_with_numbers(&mut self, variable: Word, first: i64, last: i64, step: i64) -> Result<Flow> {
        let (first, last, step) = (self.terms.number(first)?, self.terms.number(last)?, self.terms.number(step)?);
        let extra = self.terms.cons(last, step)?;
        self.try_number(Attempt::first(variable, first, extra))
    }

    #[inline(always)]
    fn try_number(&mut self, attempt: Attempt) -> Result<Flow> {
        let [last, step] = self.terms.heap.cell(attempt.extra).unwrap_or_default();
        let next = match (attempt.cursor.as_int(), step.as_int(), last.as_int()) {
            (Some(now), Some(step), Some(last)) => {
                within(now.into(), step.into(), last.into()).map_or(Word::NULL, |next| Word::int(next as i32))
            }
            _ => self.next_large_number([attempt.cursor, step, last])?,
        };
        self.leave_choice(Alternative::Numbers, attempt, next)?;
        Ok(if self.terms.unify(attempt.goal, attempt.cursor)? { Flow::Inferred } else { Flow::False })
    }

    #[cold]
    fn next_large_number(&mut self, numbers: [Word; 3]) -> Result<Word> {
        let [now, step, last] = numbers.map(|term| self.terms.as_number(term).map_or(0, |number| number.whole()));
        within(now, step, last).map_or(Ok(Word::NULL), |next| self.terms.number(next))
    }

    /// Answers with each way in which the wanted annotations are among the offered ones.
    #[inline(never)]
    pub(crate) fn answer_with_annotations(&mut self, wanted: Word, offered: Word) -> Result<Flow> {
        self.terms.list_length(wanted)?;
        let extra = self.terms.cons(wanted, offered)?;
        self.try_annotations(Attempt::first(wanted, offered, extra))
    }

    fn try_annotations(&mut self, mut attempt: Attempt) -> Result<Flow> {
        let (wanted, offered) = (self.terms.heap.field(attempt.extra, 0), self.terms.heap.field(attempt.extra, 1));
        loop {
            let mut rest = attempt.goal;
            let Some(annotation) = self.terms.next_item(&mut rest) else {
                return Ok(if self.terms.match_annotation_tail(wanted, rest, offered)? {
                    Flow::Inferred
                } else {
                    Flow::False
                });
            };
            let mut candidates = attempt.cursor;
            let candidate = self.next_unifiable(annotation, &mut candidates)?;
            let has_more = self.next_unifiable(annotation, &mut { candidates })?.is_some();
            self.leave_choice(Alternative::Annotations, attempt, if has_more { candidates } else { Word::NULL })?;
            if !candidate.map_or(Ok(false), |candidate| self.terms.unify(annotation, candidate))? {
                return Ok(Flow::False);
            }
            attempt = Attempt::first(rest, offered, attempt.extra);
        }
    }

    fn next_unifiable(&mut self, pattern: Word, candidates: &mut Word) -> Result<Option<Word>> {
        while let Some(candidate) = self.terms.next_item(candidates) {
            if self.terms.unifiable(pattern, candidate)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }
}
