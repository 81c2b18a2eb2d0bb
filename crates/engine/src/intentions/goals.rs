//! Finding goals in intentions, and ending, dropping, suspending and resuming them from outside.

use super::{Cause, Frame, Intention, Station};
use crate::agent::Agent;
use crate::beliefs::Subject;
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Name, Trigger, Word};
use crate::storage::{Ref, Storage};

/// How a goal is ended before its plan has.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Succeed,
    Fail(Cause),
}

/// Which frames of a branch are looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scan {
    Own,
    /// Its parents' too.
    Whole,
}

impl<S: Storage> Agent<S> {
    /// The frames of an intention, from the top.
    pub(crate) fn frames(&self, intention: Ref<Intention>, scan: Scan) -> impl Iterator<Item = Ref<Frame>> {
        let below = move |&frame: &Ref<Frame>| self.frame_below(frame, scan);
        core::iter::successors(Some(self[intention].top).filter(Ref::is_some), below)
    }

    pub(crate) fn frame_below(&self, frame: Ref<Frame>, scan: Scan) -> Option<Ref<Frame>> {
        Some(self[frame].below)
            .filter(|below| below.is_some() && (scan == Scan::Whole || !self[frame].is(Frame::BRANCH)))
    }

    /// Whether an event or a frame is for a goal that matches a pattern. Nothing is bound.
    pub(crate) fn is_goal(&mut self, pattern: Word, trigger: Trigger, subject: Subject) -> Result<bool> {
        if trigger != Trigger::Achieve && trigger != Trigger::Establish {
            return Ok(false);
        }
        let goal = self.terms.assemble(subject.parts)?;
        self.terms.unifiable(pattern, goal)
    }

    /// The topmost frame of an intention whose goal matches a pattern.
    pub(crate) fn find_goal(
        &mut self,
        intention: Ref<Intention>,
        pattern: Word,
        scan: Scan,
    ) -> Result<Option<Ref<Frame>>> {
        let mut next = self.frames(intention, scan).next();
        while let Some(frame) = next {
            if self.is_goal(pattern, self[frame].trigger(), self.frame_subject(frame))? {
                break;
            }
            next = self.frame_below(frame, scan);
        }
        Ok(next)
    }

    /// Ends a goal of an intention, with all that it has started.
    pub(crate) fn end_goal(
        &mut self,
        host: &mut dyn Host<S>,
        intention: Ref<Intention>,
        frame: Ref<Frame>,
        ending: Ending,
    ) -> Result<()> {
        self.interrupt(host, intention);
        self.within(intention, |agent| match ending {
            Ending::Fail(cause) => {
                let mut above = agent.top();
                while above != frame {
                    agent.end_frame(above);
                    above = agent[above].below;
                }
                agent.fail_goal(host, frame, cause)
            }
            Ending::Succeed => {
                agent.rewind_goal(frame, false)?;
                if agent.leave_goal(intention, frame)? {
                    agent.end_step(agent.pc)?;
                }
                Ok(())
            }
        })
    }

    /// Drops a branch of a fork, whose siblings go on; and any other intention as a whole.
    pub(crate) fn drop_branch(&mut self, host: &mut dyn Host<S>, mut branch: Ref<Intention>) -> Result<()> {
        while self[branch].parent.is_some() {
            let parent = self[self[branch].parent];
            if parent.monitor.is_none()
                && !parent.is(Intention::GRAPH)
                && self[parent.first_branch].next_branch.is_some()
            {
                let fork = self[branch].parent;
                self[fork].flags |= if parent.is(Intention::RACING) { 0 } else { Intention::INCOMPLETE };
                self.announce_dropped(branch)?;
                self.discard(host, branch);
                return Ok(());
            }
            branch = self[branch].parent;
        }
        self.drop_intention(host, branch)
    }

    pub(super) fn announce_dropped(&mut self, intention: Ref<Intention>) -> Result<()> {
        self.announce_all(intention, Name::Dropped, None)?;
        self.announce_all(intention, Name::Finished, None)
    }

    /// Drops the whole intention of which this one may be a branch. No handler runs.
    pub(crate) fn drop_intention(&mut self, host: &mut dyn Host<S>, intention: Ref<Intention>) -> Result<()> {
        let root = self.root_of(intention);
        self.announce_dropped(root)?;
        self.discard(host, root);
        Ok(())
    }

    /// Drops the intentions that sub-plans started for goals that have ended.
    #[cold]
    pub(crate) fn drop_orphans(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        self.scope_has_ended = false;
        let has_ended = |agent: &Self, scope: Ref<Frame>| scope.is_some() && agent[scope].is(Frame::ENDED);
        self.for_each_event(|agent, event| {
            if agent[event].intention.is_none() && has_ended(agent, agent[event].scope) {
                agent.withdraw(event);
            }
            Ok(())
        })?;
        self.for_each_intention(|agent, intention| {
            if has_ended(agent, agent[intention].scope) { agent.drop_intention(host, intention) } else { Ok(()) }
        })
    }

    /// Keeps an intention from taking steps. What it waits for can still happen meanwhile.
    pub(crate) fn suspend(&mut self, intention: Ref<Intention>) -> Result<()> {
        if self[intention].is(Intention::SUSPENDED) {
            return Ok(());
        }
        self[intention].flags |= Intention::SUSPENDED;
        if self[intention].is_at(Station::Ready) || self[intention].is_at(Station::Urgent) {
            self.lift(intention);
            self.make_ready(intention);
        }
        self.announce_all(intention, Name::Suspended, Some(Name::SuspendIa.word()))
    }

    pub(crate) fn resume(&mut self, intention: Ref<Intention>) -> Result<()> {
        let record = self[intention];
        if !record.is(Intention::SUSPENDED) {
            return Ok(());
        }
        self[intention].flags &= !(Intention::SUSPENDED | Intention::HELD_BACK);
        self.announce_all(intention, Name::Resumed, Some(Name::ResumeIa.word()))?;
        if record.is(Intention::HELD_BACK) {
            self.lift(intention);
            self.make_ready(intention);
            self.announce_frame(record.top, Name::Executing, None)
        } else if record.monitor.is_some() {
            self.announce_wait(intention)
        } else {
            Ok(())
        }
    }
}
