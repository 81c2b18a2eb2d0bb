//! Failure: finding the nearest goal that has a handler, and raising its `-!` event.

use super::{Frame, Intention};
use crate::agent::Agent;
use crate::beliefs::Subject;
use crate::fault::{Fault, Result};
use crate::host::{Host, Mishap, Moment, Verdict};
use crate::image::{Action, Limit, Name, Site, Trigger, Word, feature};
use crate::storage::{Ref, Storage};
use crate::target::{REACH, part, reaches};
use crate::terms::Style;

/// Why a step or a goal failed.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    /// The step is false.
    False,
    Fault(Fault),
    /// No plan applies to the event under selection.
    NoPlan,
    /// An error, a string that describes it, and a list of further annotations.
    Given(Name, Word, Word),
    /// `.fail_goal`, which adds no annotations.
    Forced,
}

/// A failure on its way to a handler.
#[derive(Clone, Copy)]
pub(crate) struct Failure {
    pub(crate) error: Word,
    pub(crate) message: Word,
    pub(crate) limit: Option<Limit>,
    /// What the failure event gets, beside the goal's own.
    pub(super) annotations: Word,
}

impl Failure {
    fn moment(self, in_selection: bool) -> Moment {
        Moment::Failure { error: self.error, message: self.message, in_selection }
    }
}

impl<S: Storage> Agent<S> {
    /// Whether anything in this build could keep a failure from ending its intention.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn can_take_failures() -> bool {
        let has_handlers = REACH.has_trigger(Trigger::AchieveFailed) || REACH.has_trigger(Trigger::TestFailed);
        has_handlers || reaches(part::BRANCHES | part::RETRY)
    }

    /// Fails the step that the current intention is in.
    pub(crate) fn fail_step(&mut self, host: &mut dyn Host<S>, cause: Cause) -> Result<()> {
        let failure = self.describe(cause, None)?;
        self.show_moment(host, failure.moment(false));
        self.fail_from(host, self.top(), failure, false)
    }

    /// Fails the goal of a frame of the current intention.
    pub(crate) fn fail_goal(&mut self, host: &mut dyn Host<S>, frame: Ref<Frame>, cause: Cause) -> Result<()> {
        let failure = self.describe(cause, None)?;
        self.show_moment(host, failure.moment(false));
        self[frame].flags &= !Frame::RETRY;
        self.fail_from(host, frame, failure, false)
    }

    /// Fails the event under selection. Its own handler comes before those of the stack.
    #[cold]
    pub(crate) fn fail_event(&mut self, host: &mut dyn Host<S>, cause: Cause) -> Result<()> {
        if !Self::can_take_failures() && self.roots.agenda.current.is_none() {
            host.mishap(Mishap::Failure, 0);
            return Ok(());
        }
        let intention = self.selecting_intention()?;
        let event = self[self.roots.selection.event];
        let subject = self.event_subject(self.roots.selection.event);
        let last = self.last_failure().filter(|_| matches!(cause, Cause::NoPlan));
        let failure = last.map_or_else(|| self.describe(cause, Some((event.trigger(), subject))), Ok)?;
        self.show_moment(host, failure.moment(true));
        self.announce(event.trigger(), subject, Name::Failed, Some(failure.error))?;
        match event.trigger().failure() {
            Some(trigger) if self.has_plans(trigger, subject, event.scope)? => {
                // A handler is the first plan of an external goal, and so starts an intention.
                if event.intention.is_none() && self.uses(feature::BOUNDED) && !self.claim_intention() {
                    self.discard(host, intention);
                    return Ok(());
                }
                self.raise_failure(trigger, subject, failure, event.caller, event.scope)
            }
            _ if self[intention].top.is_none() => self.give_up(host, failure, true),
            _ => self.fail_from(host, event.caller, failure, true),
        }
    }

    /// Ends the current intention, as the handlers that were found for its failure do not apply.
    #[cold]
    pub(crate) fn abandon_handling(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        let annotations = self[self.roots.selection.event].annotations;
        let argument = |name| {
            self.terms.find_annotation(annotations, name, 1).map(|found| self.terms.argument(self.terms.core(found), 0))
        };
        let error = argument(Name::Error).unwrap_or(Name::DropByFailGoal.word());
        let message = argument(Name::ErrorMsg).unwrap_or(Name::Empty.word());
        let is_named = |limit: &&Limit| self.terms.text_of(message).starts_with(limit.description());
        let limit = reaches(part::EXPLANATIONS).then(|| Limit::ALL.iter().find(is_named).copied()).flatten();
        let failure = Failure { error, message, limit, annotations };
        self.show_moment(host, failure.moment(true));
        self.give_up(host, failure, true)
    }

    /// Climbs from a frame until something takes the failure.
    fn fail_from(
        &mut self,
        host: &mut dyn Host<S>,
        mut frame: Ref<Frame>,
        failure: Failure,
        in_selection: bool,
    ) -> Result<()> {
        let origin = self.roots.agenda.current;
        let mut takers = if Self::can_take_failures() { frame } else { Ref::NONE };
        // Nothing is unwound before it is known that the failure will be taken, so that a report has the whole stack.
        while takers.is_some() && !self.takes_failure(takers, failure)? {
            takers = self[takers].caller;
        }
        if takers.is_none() {
            return self.give_up(host, failure, in_selection);
        }
        loop {
            let (intention, record) = (self.roots.agenda.current, self[frame]);
            if record.is(Frame::RETRY) && failure.limit.is_none() {
                self.retry_goal(frame, failure)?;
                break;
            }
            self.announce_frame(frame, Name::Failed, Some(failure.error))?;
            self.end_frame(frame);
            if record.is(Frame::BRANCH) {
                let parent = self[intention].parent;
                self.discard(host, intention);
                if frame == takers {
                    if self[parent].is(Intention::GRAPH) {
                        self.put_aside();
                        self.give_up_transition(host, parent, record.predicate)?;
                    }
                    break;
                }
                self.interrupt(host, parent);
                self.put_aside();
                self.take_up(parent);
            } else if let Some(trigger) = record.trigger().failure().filter(|_| frame == takers) {
                let goal = self.rewind_goal(frame, failure.limit.is_none())?;
                self.announce_frame(frame, Name::Executing, Some(Name::HasFailurePlan.word()))?;
                // A handler goes on top of the failed frames, unless those are what used up a limit.
                if failure.limit.is_some() {
                    self.unwind(intention, record.caller);
                }
                self.raise_failure(trigger, goal, failure, record.caller, record.outer)?;
                break;
            }
            frame = record.caller;
        }
        if self.roots.agenda.current != origin {
            self.put_aside();
            self.take_up(origin);
        }
        Ok(())
    }

    /// A goal takes a failure if it retries or has a handler, a graph if another exit is left, and a race if another
    /// branch is. A limit would only be reached again, so it is left to handlers.
    fn takes_failure(&mut self, frame: Ref<Frame>, failure: Failure) -> Result<bool> {
        if self[frame].is(Frame::RETRY) && failure.limit.is_none() {
            return Ok(true);
        }
        if self[frame].is(Frame::BRANCH) {
            let mut parent = self[self.roots.agenda.current].parent;
            while self[parent].top != self[frame].below {
                parent = self[parent].parent;
            }
            if self[parent].is(Intention::GRAPH) {
                return Ok(failure.limit.is_none() && self.has_other_exit(parent, self[frame].predicate));
            }
            return Ok(self[parent].is(Intention::RACING) && self[self[parent].first_branch].next_branch.is_some());
        }
        match self[frame].trigger().failure() {
            Some(trigger) => self.has_plans(trigger, self.frame_subject(frame), self[frame].outer),
            None => Ok(false),
        }
    }

    /// Takes back all that a goal's plan has bound. Gives the goal, and with `as_chosen` it keeps what the plan's
    /// trigger and context bound, which takes a copy.
    pub(crate) fn rewind_goal(&mut self, frame: Ref<Frame>, as_chosen: bool) -> Result<Subject> {
        let environment = self[frame].environment.0;
        self.cut_since(environment);
        self.terms.undo(frame.0);
        let mut goal = self.frame_subject(frame);
        if reaches(part::VARIABLES) && as_chosen && self.terms.trail.last.0 > environment {
            goal.parts.core = self.terms.freeze(goal.parts.core)?;
        }
        self.terms.undo(environment);
        Ok(goal)
    }

    fn raise_failure(
        &mut self,
        trigger: Trigger,
        goal: Subject,
        failure: Failure,
        caller: Ref<Frame>,
        scope: Ref<Frame>,
    ) -> Result<()> {
        let annotations = self.terms.annotation_union(failure.annotations, goal.parts.annotations)?;
        self.raise_within(trigger, goal.with(goal.parts.core, annotations), caller, scope)
    }

    fn give_up(&mut self, host: &mut dyn Host<S>, failure: Failure, in_selection: bool) -> Result<()> {
        let intention = self.roots.agenda.current;
        self.report_failure(host, failure, in_selection)?;
        if self.uses(feature::IS_WORLD) {
            let action = if in_selection {
                self.event_subject(self.roots.selection.event)
            } else {
                self.frame_subject(self.top())
            };
            self.end_action(host, action, Verdict::Failed)?;
        }
        self.announce_all(intention, Name::Failed, Some(failure.error))?;
        self.discard(host, self.root_of(intention));
        Ok(())
    }

    /// The message of a fault, as a string. It is empty if there is no room.
    pub fn fault_message(&mut self, fault: Fault) -> Word {
        if !reaches(part::REFLECTION) {
            return Word::NO_TEXT;
        }
        if fault == Fault::Complaint {
            return core::mem::take(&mut self.terms.complaint);
        }
        let action = self.faulty_action.take().filter(|_| reaches(part::EXPLANATIONS)).map(Action::declaration);
        let message = self.terms.compose_string(|terms| {
            terms.write(fault.message())?;
            match (fault, action) {
                (Fault::Limit(limit), _) if terms.image().limit(limit) < limit.maximum() => {
                    let value = terms.image().limit(limit);
                    terms.write_formatted(format_args!(" (the {} limit is {value})", limit.name()))
                }
                (Fault::Limit(limit), _) => terms.write_formatted(format_args!(" (the {} limit)", limit.name())),
                (Fault::WrongArguments, Some(action)) => {
                    terms.write_formatted(format_args!(": the form is {}({})", action.name, action.signature))
                }
                _ => Ok(()),
            }
        });
        message.unwrap_or_else(|_| self.terms.plain_message(fault.message()))
    }

    fn describe(&mut self, cause: Cause, event: Option<(Trigger, Subject)>) -> Result<Failure> {
        let limit = if let Cause::Fault(Fault::Limit(limit)) = cause { Some(limit) } else { None };
        if !reaches(part::ANNOTATIONS) {
            return Ok(Failure { error: Word::NIL, message: Word::NIL, limit, annotations: Word::NIL });
        }
        let top = self.top();
        let site = if top.is_some() { self.site(self.frame_routine(top), self[top].pc) } else { None };
        let code = match (event, site) {
            _ if !reaches(part::REFLECTION) => Ok(Name::True.word()),
            (Some((Trigger::Action, action)), _) => Ok(action.parts.core),
            (Some((_, subject)), _) => self.terms.assemble(subject.parts),
            (None, _) if top.is_some() && self[top].is(Frame::CONFIRMING) => {
                self.terms.assemble(self.frame_subject(top).parts)
            }
            (None, Some(site)) => {
                let step = self.build_at(self[top].environment, site[Site::Term as usize]);
                step.map(|step| self.terms.signed_step(step).map_or(step, |(_, term)| term))
            }
            (None, None) => Ok(Name::True.word()),
        };
        // The step may hold the very term that was too large.

        let code = code
            .ok()
            .filter(|_| limit.is_none())
            .and_then(|code| self.terms.copy(code).ok())
            .unwrap_or(Name::Anonymous.word());
        let (error, message, extra) = match cause {
            Cause::Forced => {
                let (error, message) = (Name::DropByFailGoal.word(), Name::Empty.word());
                return Ok(Failure { error, message, limit: None, annotations: Word::NIL });
            }
            Cause::Given(error, message, extra) => (error, message, extra),
            Cause::Fault(fault) => (fault.error(), self.fault_message(fault), Word::NIL),
            Cause::False | Cause::NoPlan => {
                let error = match event {
                    Some((Trigger::Action, _)) => Name::ActionFailed,
                    Some((Trigger::Establish, _)) => Name::NotAchieved,
                    None if top.is_some() && self[top].is(Frame::CONFIRMING) => Name::NotAchieved,
                    Some(_) if self.roots.selection.consulted == self.roots.selection.event => Name::NoOption,
                    Some((trigger, subject))
                        if self.has_plans(trigger, subject, self[self.roots.selection.event].scope)? =>
                    {
                        Name::NoApplicable
                    }
                    Some(_) => Name::NoRelevant,
                    None => site.and_then(|site| Name::of(Word(site[Site::Error as usize]))).unwrap_or(Name::IaFailed),
                };
                (error, self.plain_message(error, event.map_or(Trigger::Inline, |event| event.0), code), Word::NIL)
            }
        };
        let mut annotations = self.terms.copy(extra)?;
        if !reaches(part::REFLECTION) {
            let own = self.terms.named(Name::Error, &[error.word()])?;
            return Ok(Failure {
                error: error.word(),
                message,
                limit,
                annotations: self.terms.cons(own, annotations)?,
            });
        }
        let place = site.map(|_| self.place(self.frame_routine(top), Some(self[top].pc)));
        let passing_line = if error == Name::ConstraintFailed { self.line_of_left_operand(top) } else { None };
        let has_own_message = self.terms.find_annotation(annotations, Name::ErrorMsg, 1).is_some();
        let standard = [
            (Name::ErrorMsg, Some(message).filter(|_| !has_own_message)),
            (Name::Error, Some(error.word())),
            (Name::CodeSrc, place.map(|place| place.file)),
            (Name::CodeLine, place.map(|place| Word::int(passing_line.unwrap_or(place.line) as i32))),
            (Name::Code, Some(code)),
        ];
        for (name, argument) in standard.into_iter().filter_map(|(name, argument)| Some((name, argument?))) {
            let annotation = self.terms.named(name, &[argument])?;
            annotations = self.terms.cons(annotation, annotations)?;
        }
        Ok(Failure { error: error.word(), message, limit, annotations })
    }

    fn plain_message(&mut self, error: Name, trigger: Trigger, code: Word) -> Word {
        let (before, after) = match error {
            Name::NoRelevant => ("Found a goal for which there is no relevant plan: ", ""),
            Name::NoApplicable => ("Found a goal for which there is no applicable plan: ", ""),
            Name::ActionFailed if trigger == Trigger::Action => ("no clause applies to the ", ""),
            Name::ActionFailed => ("the effect ", " failed"),
            Name::NotAchieved if trigger == Trigger::Establish => ("no plan applies to ", ""),
            Name::NotAchieved => ("no plan has achieved ", ""),
            Name::TestGoalFailed => ("Failed to test '", "'"),
            Name::ConstraintFailed => ("Constraint ", " was not satisfied"),
            _ => return Word::NO_TEXT,
        };
        self.terms.message(|terms| {
            terms.write(before)?;
            terms.write(trigger.sign())?;
            terms.write_term(code, Style::Source)?;
            terms.write(after)
        })
    }
}
