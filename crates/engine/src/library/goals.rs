//! Actions that drop, end, suspend and resume goals.

use crate::agent::Agent;
use crate::beliefs::Subject;
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Action, Name, Sign, Site, Word};
use crate::intentions::{Awaited, Ending, Event, Frame, Intention, Scan};
use crate::queries::Flow;
use crate::storage::{Ref, Storage};

impl<S: Storage> Agent<S> {
    fn for_each_goal_event(
        &mut self,
        pattern: Word,
        mut visit: impl FnMut(&mut Self, Ref<Event>) -> Result<()>,
    ) -> Result<()> {
        self.for_each_event(|agent, event| {
            if agent.is_goal(pattern, agent[event].trigger(), agent.event_subject(event))? {
                visit(agent, event)
            } else {
                Ok(())
            }
        })
    }

    /// Drops an event, and the intention that waits for it.
    fn drop_event(&mut self, host: &mut dyn Host<S>, event: Ref<Event>) -> Result<()> {
        let (record, subject) = (self[event], self.event_subject(event));
        self.announce(record.trigger(), subject, Name::Dropped, None)?;
        self.announce(record.trigger(), subject, Name::Finished, None)?;
        self.withdraw(event);
        if record.intention.is_some() { self.drop_branch(host, record.intention) } else { Ok(()) }
    }

    pub(super) fn drop_goal(&mut self, host: &mut dyn Host<S>, call: Word, action: Action) -> Result<Flow> {
        if self.terms.arity(call) == 0 {
            return self.drop_branch(host, self.roots.agenda.current).map(|()| Flow::Go);
        }
        let pattern = self.pattern_argument(call, 0)?;
        if matches!(action, Action::DropDesire | Action::DropEvent) {
            self.for_each_goal_event(pattern, |agent, event| agent.drop_event(host, event))?;
        }
        self.for_each_intention(|agent, intention| {
            let has_goal = match action {
                Action::DropEvent => false,
                Action::DropFutureIntention => agent.will_achieve(intention, pattern)?,
                _ => agent.find_goal(intention, pattern, Scan::Own)?.is_some(),
            };
            if has_goal { agent.drop_branch(host, intention) } else { Ok(()) }
        })?;
        Ok(Flow::Go)
    }

    /// Whether some plan of an intention has a matching `!g` in the step that it has reached, or a later one.
    fn will_achieve(&mut self, intention: Ref<Intention>, pattern: Word) -> Result<bool> {
        let mut next = self.frames(intention, Scan::Own).next();
        while let Some(frame) = next {
            for position in 0.. {
                let Some(site) = self.sites_from(self.frame_routine(frame), self[frame].pc).nth(position) else {
                    break;
                };
                let step = self.quote_from(frame, site[Site::Term as usize])?;
                if let Some((Sign::Achieve, goal)) = self.terms.signed_step(step)
                    && self.terms.unifiable(pattern, goal)?
                {
                    return Ok(true);
                }
            }
            next = self.frame_below(frame, Scan::Own);
        }
        Ok(false)
    }

    pub(super) fn drop_all(&mut self, host: &mut dyn Host<S>, action: Action) -> Result<Flow> {
        let own = self.root_of(self.roots.agenda.current);
        let is_own = |agent: &Self, intention: Ref<Intention>| intention.is_some() && agent.root_of(intention) == own;
        if action != Action::DropAllIntentions {
            self.for_each_event(|agent, event| {
                if is_own(agent, agent[event].intention) { Ok(()) } else { agent.drop_event(host, event) }
            })?;
        }
        if action != Action::DropAllEvents {
            self.for_each_intention(|agent, intention| {
                if is_own(agent, intention) { Ok(()) } else { agent.drop_intention(host, intention) }
            })?;
            self.cancel_appointments();
        }
        Ok(Flow::Go)
    }

    fn cancel_appointments(&mut self) {
        let mut monitor = self.roots.agenda.timers.first();
        while monitor.is_some() {
            let next = self.terms.heap.next(monitor);
            if self[monitor].awaited() == Awaited::Appointment {
                self.cancel(monitor);
            }
            monitor = next;
        }
    }

    /// `.succeed_goal` and `.fail_goal`.
    pub(super) fn end_goals(&mut self, host: &mut dyn Host<S>, call: Word, ending: Ending) -> Result<Flow> {
        // Ending the caller's own goal takes its bindings back, and the pattern must outlast that.
        let pattern = self.pattern_argument(call, 0)?;
        let pattern = self.terms.copy(pattern)?;
        self.for_each_intention(|agent, intention| match agent.find_goal(intention, pattern, Scan::Own)? {
            Some(frame) => agent.end_goal(host, intention, frame, ending),
            None => Ok(()),
        })?;
        self.for_each_goal_event(pattern, |agent, event| agent.end_goal_event(host, event, ending))?;
        Ok(Flow::Go)
    }

    /// Ends a goal for which no plan has been chosen yet.
    fn end_goal_event(&mut self, host: &mut dyn Host<S>, event: Ref<Event>, ending: Ending) -> Result<()> {
        let (record, subject) = (self[event], self.event_subject(event));
        self.withdraw(event);
        if let Ending::Fail(cause) = ending {
            self.roots.selection = crate::intentions::Selection { event, ..Default::default() };
            return self.within(record.intention, |agent| agent.fail_event(host, cause));
        }
        self.announce(record.trigger(), subject, Name::Achieved, None)?;
        self.announce(record.trigger(), subject, Name::Finished, None)?;
        if record.caller.is_some() {
            self.step_over(record.intention);
            self.make_ready(record.intention);
        } else if record.intention.is_some() {
            self.discard(host, record.intention);
        }
        Ok(())
    }

    pub(super) fn done(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let outward = |frame: Ref<Frame>| {
            core::iter::successors(Some(frame), |&inner| Some(self[inner].outer).filter(Ref::is_some))
        };
        let mut frames = self.frames(self.roots.agenda.current, Scan::Whole).flat_map(outward);
        let found = frames.find(|&frame| self[frame].is(Frame::CONDITION) && self[frame].monitors.is_some());
        drop(frames);
        let Some(frame) = found else {
            return Err(self.terms.complain(format_args!(".done needs an enclosing goal that has a goal condition")));
        };
        self.end_goal(host, self[self[frame].monitors].intention, frame, Ending::Succeed).map(|()| Flow::Go)
    }

    /// Binds a pattern to the first goal that it matches. Programs queue goals by `.resume(g(_))` waking just one.
    fn narrow(&mut self, pattern: Word, goal: Subject) -> Result<()> {
        let goal = self.terms.assemble(goal.parts)?;
        let goal = self.terms.copy(goal)?;
        self.terms.unify(pattern, goal).map(drop)
    }

    pub(super) fn suspend_or_resume(&mut self, call: Word, suspends: bool) -> Result<Flow> {
        let own = self.roots.agenda.current;
        let change =
            |agent: &mut Self, intention| if suspends { agent.suspend(intention) } else { agent.resume(intention) };
        if self.terms.arity(call) == 0 {
            self.suspend(own)?;
        } else {
            let pattern = self.pattern_argument(call, 0)?;
            let is_due = |agent: &Self, intention: Ref<Intention>| {
                suspends != (intention.is_some() && agent[intention].is(Intention::SUSPENDED))
            };
            self.for_each_intention(|agent, intention| match agent.find_goal(intention, pattern, Scan::Whole)? {
                Some(frame) if is_due(agent, intention) => {
                    agent.narrow(pattern, agent.frame_subject(frame))?;
                    change(agent, intention)
                }
                _ => Ok(()),
            })?;
            self.for_each_goal_event(pattern, |agent, event| {
                if !is_due(agent, agent[event].intention) {
                    return Ok(());
                }
                let (goal, intention) = (agent.event_subject(event), agent.intention_of(event)?);
                let (state, reason) =
                    if suspends { (Name::Suspended, Name::SuspendIa) } else { (Name::Resumed, Name::ResumeIa) };
                agent.narrow(pattern, goal)?;
                agent.announce(agent[event].trigger(), goal, state, Some(reason.word()))?;
                change(agent, intention)
            })?;
        }
        if self[own].is(Intention::SUSPENDED) {
            // Even as its last step, this keeps the goal on the stack.
            let top = self.top();
            self[top].pc = self.pc;
            self.step_over(own);
            self.make_ready(own);
        }
        Ok(Flow::Go)
    }
}
