//! Actions: those that the host carries out, and those that have a clause, whose effects come in atomic stretches.

use super::selection::Passed;
use super::{Awaited, Cause, Intention, Monitor, Station};
use crate::agent::{Agent, Phase};
use crate::beliefs::Subject;
use crate::fault::Result;
use crate::host::{ActionId, Host, Moment, Outcome, Verdict};
use crate::image::{Action, Header, Name, OTHER_PREDICATE, Op, Trigger, Word, feature, routine, stretch};
use crate::queries::Flow;
use crate::storage::{Ref, Storage};
use crate::target::{REACH, part, reaches};

impl<S: Storage> Agent<S> {
    /// Carries out the action of the current step, by the agent's own clause if it has one.
    #[inline(never)]
    pub(crate) fn start_action(&mut self, host: &mut dyn Host<S>, action: Word) -> Result<Flow> {
        self.trace_place(host);
        self.show_moment(host, Moment::Action(action));
        if self.uses(feature::ACTION_CLAUSES) {
            let subject = self.subject(OTHER_PREDICATE, action)?;
            if self.has_plans(Trigger::Action, subject, Ref::NONE)? {
                self.trace_interference();
                let top = self.top();
                let event = self.internal_event(Trigger::Action, subject, top, Ref::NONE)?;
                self[top].pc = self.pc;
                self.begin_selection(event)?;
                return self.try_next_plan(host);
            }
        }
        self.ask_environment(host, action)
    }

    /// Parks the current intention until the environment has carried out an action.
    pub(crate) fn ask_environment(&mut self, host: &mut dyn Host<S>, action: Word) -> Result<Flow> {
        self.turn_is_over = true;
        if !reaches(part::LATE_ACTIONS) {
            let (intention, top) = (self.roots.agenda.current, self.top());
            self[top].pc = self.pc;
            if !matches!(host.act(&mut self.terms, action, ActionId(0)), Outcome::Succeeded) {
                self[intention].flags |= Intention::REFUSED;
            }
            self.put(intention, Station::Answered);
            return Ok(Flow::StepDone);
        }
        let in_flight = self.roots.agenda.actions.iter(&self.terms.heap).zip(0..);
        let last = in_flight.take_while(|&(monitor, number)| self[monitor].duration == number).last();
        let (previous, id) = last.map_or((Ref::NONE, 0), |(monitor, number)| (monitor, number + 1));
        let monitor = self.add(Monitor {
            duration: id,
            flags: Monitor::IN_FLIGHT,
            ..Monitor::new(Awaited::Action, action, Word::NULL)
        })?;
        self.roots.agenda.actions.insert(&mut self.terms.heap, previous, monitor);
        self.wait_for(monitor)?;
        let outcome = host.act(&mut self.terms, action, ActionId(id));
        self.record_outcome(monitor, outcome);
        Ok(Flow::StepDone)
    }

    /// Gives the outcome of an action that was pending, and has not been cancelled.
    pub fn finish_action(&mut self, id: ActionId, outcome: Outcome) {
        if let Some(monitor) = self.action_in_flight(id) {
            self.record_outcome(monitor, outcome);
        }
    }

    /// Whether an action that has had to wait may start now. It may not while its intention is suspended or frozen, or
    /// while a guard round it has yet to see a change.
    pub fn may_start(&self, id: ActionId) -> bool {
        let is_held =
            |intention: Ref<Intention>| self[intention].is_frozen() || self[intention].is(Intention::SUSPENDED);
        !self.action_in_flight(id).is_some_and(|monitor| is_held(self[monitor].intention)) && !self.awaits_guard(id)
    }

    /// Whether a guard stands round an action in flight, and something has changed that it may not have seen.
    pub fn awaits_guard(&self, id: ActionId) -> bool {
        let agenda = &self.roots.agenda;
        let has_changed = !agenda.percepts.is_empty()
            || self.is_guard(self.roots.search.watcher)
            || agenda.dirty.iter(&self.terms.heap).any(|watch| self.is_guard(self[watch].monitor));
        has_changed && self.is_guarded(id)
    }

    /// Whether a guard stands round an action in flight.
    pub fn is_guarded(&self, id: ActionId) -> bool {
        let parent = |&branch: &Ref<Intention>| Some(self[branch].parent).filter(Ref::is_some);
        self.action_in_flight(id).is_some_and(|monitor| {
            let mut enclosing = core::iter::successors(Some(self[monitor].intention), parent);
            enclosing.any(|intention| self.is_guard(self[intention].monitor))
        })
    }

    fn is_guard(&self, monitor: Ref<Monitor>) -> bool {
        monitor.is_some() && self[monitor].awaited() == Awaited::Guard
    }

    fn action_in_flight(&self, id: ActionId) -> Option<Ref<Monitor>> {
        self.roots.agenda.actions.iter(&self.terms.heap).find(|&monitor| self[monitor].duration == id.0)
    }

    fn record_outcome(&mut self, monitor: Ref<Monitor>, outcome: Outcome) {
        self[monitor].result = match outcome {
            Outcome::Pending => return,
            Outcome::Succeeded => Name::True.word(),
            Outcome::Answered(action) => action,
            Outcome::NoEnvironment => Name::NoEnvironment.word(),
            Outcome::Failed(reason) => reason,
        };
        self.cancel(monitor);
        self.move_to(self[monitor].intention, Station::Answered);
    }

    /// Deals with an action to which no clause applies.
    #[cold]
    pub(super) fn decline_action(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let (subject, passed) = (self.event_subject(self.roots.selection.event), self.roots.selection.passed);
        let present = |passed: Ref<Passed>| Some(passed).filter(Ref::is_some);
        let mut matched = core::iter::successors(present(passed), |&passed| present(self[passed].earlier));
        let blocks = matched.any(|passed| self.header(self[passed].routine, Header::Flags) & routine::BLOCKS != 0);
        let is_world = self.uses(feature::IS_WORLD);
        if !blocks && (is_world || passed.is_some()) {
            self.fail_event(host, Cause::NoPlan)?;
        } else if is_world {
            self.end_action(host, subject, Verdict::Blocked)?;
        } else {
            let action = self.terms.assemble(subject.parts)?;
            self.return_to(self.top());
            if blocks {
                let monitor = self.add(Monitor::new(Awaited::Change, action, Word::NULL))?;
                self.watch(monitor, Ref::NONE)?;
                self.wait_for(monitor)?;
            } else {
                // It is a step like any other action, so the cycle ends with it.
                self.phase = Phase::Step;
                return self.ask_environment(host, action);
            }
        }
        self.phase = Phase::Act;
        Ok(Flow::StepDone)
    }

    /// The actor and the number of a world's action, which are its first annotations.
    pub(crate) fn attempt_of(&self, annotations: Word) -> Option<(Word, ActionId)> {
        let mut items = self.terms.items(annotations).filter(|_| self.uses(feature::IS_WORLD));
        Some((items.next()?, ActionId(items.next()?.as_int()? as u32)))
    }

    /// Whom `.my_name` names: in a world, the agent that acts or perceives.
    pub(crate) fn actor(&self) -> Word {
        let annotations = match self.phase {
            Phase::Select => self[self.roots.selection.event].annotations,
            Phase::Step => self[self.top()].annotations,
            _ => Word::NIL,
        };
        self.attempt_of(annotations).map_or(self.roots.name, |(actor, _)| actor)
    }

    /// An action as it was called, with what its clause has bound.
    fn as_called(&mut self, action: Subject) -> Result<Word> {
        if !self.uses(feature::IS_WORLD) {
            return self.terms.assemble(action.parts);
        }
        let called = self.terms.items(action.parts.annotations).nth(2);
        self.terms.assemble(action.with(called.unwrap_or(action.parts.core), Word::NIL).parts)
    }

    pub(super) fn end_action(&mut self, host: &mut dyn Host<S>, action: Subject, verdict: Verdict) -> Result<()> {
        let (attempt, literal) = (self.attempt_of(action.parts.annotations), self.as_called(action)?);
        host.action_ended(&mut self.terms, literal, attempt, verdict);
        Ok(())
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is_in_stretch(&self) -> bool {
        REACH.has_op(Op::Begin) && !self.roots.agenda.journal.is_null()
    }

    /// Notes a change of the present stretch. Its event is raised only if the whole stretch succeeds.
    #[cold]
    pub(super) fn note_change(&mut self, trigger: Trigger, fact: Subject) -> Result<()> {
        let fact = self.terms.assemble(fact.parts)?;
        let change = self.terms.cons(Word::int(trigger as i32), fact)?;
        self.roots.agenda.journal = self.terms.cons(change, self.roots.agenda.journal)?;
        if trigger == Trigger::Added && self.uses(feature::IS_WORLD) && !self.terms.is_ground(fact)? {
            return Err(self.terms.complain(format_args!("a fact of a world cannot have a free variable")));
        }
        Ok(())
    }

    fn next_change(&self, changes: &mut Word) -> Option<(Trigger, Subject)> {
        let [trigger, fact] = self.terms.heap.cell(self.terms.next_item(changes)?)?;
        Some((Trigger::from_number(trigger.as_int()? as u32)?, self.subject_of(self.terms.parts(fact))))
    }

    #[inline(never)]
    pub(crate) fn commit(&mut self, host: &mut dyn Host<S>, bits: u32) -> Result<Flow> {
        let (mut changes, mut latest_first) = (Word::NIL, self.roots.agenda.journal);
        while let Some(item) = self.terms.next_item(&mut latest_first) {
            // The others are of the undo log.
            if self.terms.heap.field(item, 0).is_immediate() {
                changes = self.terms.cons(item, changes)?;
            }
        }
        // From here on the effects stand, even if an event of theirs finds no slot and fails the plan.
        self.roots.agenda.journal = Word::NULL;
        self.turn_is_over = true;
        if self.uses(feature::TRACED) && bits & stretch::FIRST != 0 {
            let action = self.as_called(self.frame_subject(self.top()))?;
            host.action_began(&mut self.terms, action, bits & stretch::LAST != 0);
        }
        while let Some((trigger, fact)) = self.next_change(&mut changes) {
            host.changed(&mut self.terms, fact.parts);
            self.raise(trigger, fact)?;
        }
        if bits & stretch::LAST != 0 {
            self.end_action(host, self.frame_subject(self.top()), Verdict::Done)?;
        }
        Ok(Flow::Go)
    }

    /// Takes back the changes of a stretch that has failed, if one is under way.
    pub(crate) fn roll_back(&mut self) -> Result<()> {
        if !self.is_in_stretch() {
            return Ok(());
        }
        let mut changes = core::mem::take(&mut self.roots.agenda.journal);
        if reaches(part::CLAUSES) {
            while let Some(item) = self.terms.next_item(&mut changes) {
                self.undo_entry(item)?;
            }
        }
        // Without clauses, a belief is its sources, so each change has an inverse.
        while let Some((trigger, fact)) = self.next_change(&mut changes) {
            self.change_proposition(fact, trigger != Trigger::Added);
        }
        Ok(())
    }

    /// Lets the intention go on, or fail, whose action finished first.
    #[inline(never)]
    pub(crate) fn admit_answered(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        let intention = self.station(Station::Answered).first();
        self.lift_from(intention, Station::Answered);
        self.take_up(intention);
        let outcome = self.go_on_after_action(host, intention);
        self.put_aside();
        outcome
    }

    /// The outcome of an action. One that is a value goes to its last argument.
    #[inline(always)] // Also on a device, where it folds.
    fn take_value(&mut self, monitor: Ref<Monitor>) -> Result<Word> {
        let Monitor { subject, result, .. } = self[monitor];
        let Some([value, _]) = self.terms.heap.cell(result).filter(|_| reaches(part::EXPLANATIONS)) else {
            return Ok(result);
        };
        let last = self.terms.arguments(self.terms.core(subject)).last().copied();
        match last.map_or(Ok(false), |last| self.terms.attempt(|terms| terms.unify(last, value)))? {
            true => Ok(Name::True.word()),
            false => Ok(self.terms.plain_message("its result does not unify with its last argument")),
        }
    }

    #[inline(always)]
    fn go_on_after_action(&mut self, host: &mut dyn Host<S>, intention: Ref<Intention>) -> Result<()> {
        let (monitor, mut result) = (self[intention].monitor, Word::NO_TEXT);
        let has_failed = if reaches(part::LATE_ACTIONS) {
            (self[intention].monitor, result) = (Ref::NONE, self.take_value(monitor)?);
            result == Name::NoEnvironment.word() || self.terms.is_string(result)
        } else {
            self[intention].is(Intention::REFUSED)
        };
        if has_failed {
            let (message, extra) = match reaches(part::EXPLANATIONS) && result == Name::NoEnvironment.word() {
                true => (self.terms.plain_message("no environment configured!"), self.terms.list(&[result])?),
                false => (result, Word::NIL),
            };
            self[intention].flags &= !Intention::REFUSED;
            return self.fail_step(host, Cause::Given(Name::ActionFailed, message, extra));
        }
        if reaches(part::EXPLANATIONS) && result != Name::True.word() {
            let (asked, done) = (self.terms.core(self[monitor].subject), self.terms.core(result));
            let fits = self.terms.attempt(|terms| terms.unify(asked, done))?;
            if !fits && self.terms.functor(asked) == Action::Ask.word() {
                return self.fail_step(host, Cause::False);
            }
            // An argument may have changed meanwhile, as a set does, and must not keep the others from their values.
            for index in 0..if fits { 0 } else { self.terms.arity(asked).min(self.terms.arity(done)) } {
                self.terms.attempt(|terms| terms.unify(terms.argument(asked, index), terms.argument(done, index)))?;
            }
        }
        self.announce_frame(self.top(), Name::Executing, None)?;
        self.end_step(self.step_after(self.top())).map(drop)
    }
}
