//! Telling the user why an intention failed, or what it waits for.

use super::failure::Failure;
use super::selection::Passed;
use super::{Awaited, Frame, Intention, Station};
use crate::agent::Agent;
use crate::beliefs::Subject;
use crate::fault::{Fault, Result};
use crate::host::{Host, Mishap, Place, Report};
use crate::image::{Header, Name, Trigger, Word, routine};
use crate::queries::Environment;
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};

/// A report shows so many goals at the top of a deep stack, and so many at the bottom.
const SHOWN_GOALS: u32 = 10;

impl<S: Storage> Agent<S> {
    pub(super) fn report_failure(
        &mut self,
        host: &mut dyn Host<S>,
        failure: Failure,
        in_selection: bool,
    ) -> Result<()> {
        let top = self.top();
        host.mishap(Mishap::Failure, if top.is_some() { self[top].pc } else { 0 });
        if !reaches(part::EXPLANATIONS) {
            return Ok(());
        }
        let Failure { error, message, limit, .. } = failure;
        host.report(&mut self.terms, Report::Failure { error, message, limit });
        if in_selection {
            let event = self.roots.selection.event;
            let (trigger, subject) = (self[event].trigger(), self.event_subject(event));
            self.report_goal(host, trigger, subject, Ref::NONE)?;
            if let Some(place) = self.place_of_failure(failure).filter(|_| !self[event].tried.is_null()) {
                host.report(&mut self.terms, Report::LastTry(place));
            }
            let mut plans = self.listed_plans(trigger, subject, self[event].scope)?;
            while let Some((plan, _)) = self.next_plan(&mut plans).filter(|_| limit.is_none()) {
                if !self.report_passed(host, self.roots.selection.passed, plan) && !self.is_built_in(plan) {
                    let place = self.place(plan, None);
                    host.report(&mut self.terms, Report::Passed { place, matched: false, tried: false });
                }
            }
        }
        self.report_stack(host, self.top(), true)
    }

    /// Where a failure arose whose frames have gone, as far as its annotations tell.
    fn place_of_failure(&self, failure: Failure) -> Option<Place> {
        let argument = |name| {
            self.terms
                .find_annotation(failure.annotations, name, 1)
                .map(|found| self.terms.argument(self.terms.core(found), 0))
        };
        Some(Place { address: None, file: argument(Name::CodeSrc)?, line: argument(Name::CodeLine)?.as_int()? as u32 })
    }

    pub(crate) fn is_built_in(&self, plan: Word) -> bool {
        self.header(plan, Header::Flags) & routine::BUILT_IN != 0
    }

    fn report_goal(
        &mut self,
        host: &mut dyn Host<S>,
        trigger: Trigger,
        goal: Subject,
        frame: Ref<Frame>,
    ) -> Result<()> {
        let is_plain = (trigger.failure().is_none() && trigger != Trigger::Establish)
            || goal.parts.annotations == self.roots.beliefs.own_source;
        let literal = self.terms.assemble(if is_plain { goal.with(goal.parts.core, Word::NIL) } else { goal }.parts)?;
        let place = frame.is_some().then(|| self.place(self.frame_routine(frame), Some(self[frame].pc)));
        host.report(&mut self.terms, Report::Goal { trigger, literal, place });
        Ok(())
    }

    /// Reports a plan if it is among those passed over, and says whether it is.
    fn report_passed(&mut self, host: &mut dyn Host<S>, mut passed: Ref<Passed>, plan: Word) -> bool {
        while passed.is_some() && self[passed].routine != plan {
            passed = self[passed].earlier;
        }
        if passed.is_some() && !self.is_built_in(plan) {
            let place = self.place(plan, Some(self[passed].furthest));
            let tried = self.is_at_untried(plan, self[passed].furthest);
            host.report(&mut self.terms, Report::Passed { place, matched: true, tried });
        }
        passed.is_some()
    }

    fn report_stack(&mut self, host: &mut dyn Host<S>, mut frame: Ref<Frame>, with_passed: bool) -> Result<()> {
        let mut position = 0;
        while frame.is_some() {
            let record = self[frame];
            if position < SHOWN_GOALS || record.depth < SHOWN_GOALS {
                let (trigger, goal) = (record.trigger(), self.frame_subject(frame));
                self.report_goal(host, trigger, goal, frame)?;
                if with_passed && record.passed.is_some() {
                    let mut plans = self.listed_plans(trigger, goal, record.outer)?;
                    while let Some((plan, _)) = self.next_plan(&mut plans) {
                        self.report_passed(host, record.passed, plan);
                    }
                }
            } else if position == SHOWN_GOALS {
                host.report(&mut self.terms, Report::Omitted(record.depth + 1 - SHOWN_GOALS));
            }
            (frame, position) = (record.below, position + 1);
        }
        host.report(&mut self.terms, Report::End);
        Ok(())
    }

    /// The environment and address that the search has reached, outside the rules that are to be passed over.
    pub(crate) fn calling_place(&self, skips: impl Fn(&Self, Ref<Environment>) -> bool) -> (Ref<Environment>, u32) {
        let (mut environment, mut pc) = (self.roots.search.environment, self.pc);
        while skips(self, environment) && self[environment].parent.is_some() {
            (environment, pc) = (self[environment].parent, self[environment].resume);
        }
        (environment, pc)
    }

    /// Tells of an error that makes the present condition false.
    #[cold]
    pub(crate) fn warn(&mut self, host: &mut dyn Host<S>, fault: Fault) -> Result<()> {
        host.mishap(Mishap::Warning, self.pc - 1);
        if !reaches(part::EXPLANATIONS) {
            return Ok(());
        }
        let (environment, pc) = self.calling_place(|agent, own| agent.is_built_in(agent[own].routine));
        if self.is_built_in(self[environment].routine) && self.roots.search.watcher.is_some() {
            return self.warn_at(host, fault, self.place_of_step());
        }
        self.warn_at(host, fault, self.place(self[environment].routine, Some(pc - 1)))
    }

    /// Tells of an error in the formula under test.
    #[cold]
    pub(crate) fn warn_in_wait(&mut self, host: &mut dyn Host<S>, fault: Fault) -> Result<()> {
        host.mishap(Mishap::Warning, self[self.top()].pc);
        if reaches(part::EXPLANATIONS) { self.warn_at(host, fault, self.place_of_step()) } else { Ok(()) }
    }

    fn place_of_step(&self) -> Place {
        self.place(self.frame_routine(self.top()), Some(self[self.top()].pc))
    }

    fn warn_at(&mut self, host: &mut dyn Host<S>, fault: Fault, place: Place) -> Result<()> {
        let message = self.fault_message(fault);
        host.report(&mut self.terms, Report::Warning { message, place });
        host.report(&mut self.terms, Report::End);
        Ok(())
    }

    /// Why an intention cannot go on, if it cannot, in the terms of `.suspended`.
    pub(crate) fn waiting_reason(&mut self, intention: Ref<Intention>) -> Result<Option<Word>> {
        let record = self[intention];
        if record.monitor.is_none() {
            return Ok(match record {
                _ if record.is(Intention::SUSPENDED) => Some(Name::SuspendIa.word()),
                _ if record.first_branch.is_some() => Some(Name::Fork.word()),
                _ if record.is_frozen() => Some(Name::ConditionLost.word()),
                _ => record.is_at(Station::Parked).then_some(Name::GoalCondition.word()),
            });
        }
        let monitor = self[record.monitor];
        let detail = match monitor.awaited() {
            Awaited::Reply => return Ok(Some(Name::WaitingAsk.word())),
            Awaited::Action | Awaited::Change => return self.terms.named(Name::Action, &[monitor.subject]).map(Some),
            Awaited::Time => {
                let ticks = self.terms.number(monitor.ticks())?;
                self.terms.named(Name::Time, &[ticks])?
            }
            _ => self.terms.trigger_parts(monitor.subject).map_or(monitor.subject, |(_, literal)| literal),
        };
        let serial = self.terms.number(i64::from(record.serial))?;
        let wait = self.terms.named(Name::Wait, &[serial])?;
        self.terms.annotate(wait, detail).map(Some)
    }

    /// As [`Agent::waiting_reason`], for a program. The reason `wait(N)` tells it the number of the intention.
    pub(crate) fn tell_waiting_reason(&mut self, intention: Ref<Intention>) -> Result<Option<Word>> {
        let reason = self.waiting_reason(intention)?;
        if reason.is_some_and(|reason| self.terms.is_named(self.terms.core(reason), Name::Wait, 1)) {
            self.terms.heap.note_read(crate::storage::detail::INTENTION_NUMBERS);
        }
        Ok(reason)
    }

    /// Reports each intention that is left, and what it waits for. For the end of a run.
    pub fn report_waiting(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        if self.station(Station::Parked).is_empty() {
            return Ok(());
        }
        self.for_each_intention(|agent, intention| {
            let record = agent[intention];
            if record.first_branch.is_some() {
                return Ok(());
            }
            let reason = match record.monitor.is_some().then(|| agent[record.monitor]) {
                Some(monitor) if matches!(monitor.awaited(), Awaited::Event | Awaited::Formula) => {
                    agent.terms.named(Name::Wait, &[monitor.subject])?
                }
                // Its reason would give the number of the intention, which reads as a delay.
                Some(monitor) if monitor.awaited() == Awaited::Time => {
                    let ticks = agent.terms.number(monitor.ticks())?;
                    agent.terms.named(Name::Wait, &[ticks])?
                }
                _ => agent.waiting_reason(intention)?.unwrap_or(Name::Atomic.word()),
            };
            host.report(&mut agent.terms, Report::Waiting { reason, atomic: record.is(Intention::ATOMIC) });
            agent.report_stack(host, record.top, false)
        })
    }
}
