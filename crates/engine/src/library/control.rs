//! Actions that wait, raise events, fail and take chances.

use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::{Compile, Host};
use crate::image::{Name, OTHER_PREDICATE, Trigger, Word};
use crate::intentions::{Awaited, Cause, Monitor};
use crate::queries::Flow;
use crate::storage::{Ref, Storage};
use crate::target::{part, reaches};
use crate::terms::{ListBuilder, Number, Shape};

/// The units of `.at`, by their full name, in ticks. The first letter also stands for each.
const UNITS: [(&str, i64); 4] = [("second", 1000), ("minute", 60_000), ("hour", 3_600_000), ("day", 86_400_000)];

/// The ticks of a text such as `now +2 s`.
fn delay(text: &str) -> Option<i64> {
    let rest = text.trim().strip_prefix("now")?.trim_start();
    if rest.is_empty() {
        return Some(0);
    }
    let rest = rest.strip_prefix('+')?.trim_start();
    let (count, unit) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let ticks = match unit.trim_start() {
        "" | "ms" => 1,
        unit => {
            UNITS.iter().find(|(name, _)| [&name[..1], name].contains(&unit) || unit.strip_suffix('s') == Some(name))?.1
        }
    };
    count.parse::<i64>().ok()?.checked_mul(ticks)
}

impl<S: Storage> Agent<S> {
    /// The kind and the resolved literal of an argument that is a trigger, or the text of one.
    pub(super) fn trigger_argument(
        &mut self,
        host: &mut dyn Host<S>,
        call: Word,
        index: usize,
    ) -> Result<(Trigger, Word)> {
        let mut term = self.argument(call, index)?;
        if reaches(part::RUN_TIME_CODE) && self.terms.is_string(term) {
            term = self.parse(host, Compile::TriggerText, term)?;
        }
        let (trigger, literal) = self.terms.trigger_parts(term).ok_or(Fault::WrongArguments)?;
        Ok((trigger, self.terms.resolve(literal)?))
    }

    pub(super) fn wait(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let subject = self.argument(call, 0)?;
        let elapsed = self.optional_argument(call, 2)?.unwrap_or(Word::NULL);
        let mut timeout = (self.terms.arity(call) > 1).then(|| self.number_argument(call, 1)).transpose()?;
        let monitor = if let Some(ticks) = self.terms.as_number(subject) {
            timeout = Some(ticks);
            self.add(Monitor::new(Awaited::Time, Word::NULL, elapsed))?
        } else if self[self.top()].trigger() == Trigger::Action {
            return Err(self.terms.complain(format_args!("the duration of an action is not a number")));
        } else if !reaches(part::WATCHES) {
            return Err(Fault::WrongArguments);
        } else if self.terms.is_string(subject) || self.terms.trigger_parts(subject).is_some() {
            let (trigger, literal) = self.trigger_argument(host, call, 0)?;
            if reaches(part::RUN_TIME_CODE) {
                self.gain_features_for(trigger, literal);
            }
            let relation =
                self.subject(OTHER_PREDICATE, literal).map_or(Ok(Ref::NONE), |of| self.relation_or_new(of))?;
            let awaited = self.terms.trigger(trigger, literal)?;
            let monitor = self.add(Monitor::new(Awaited::Event, awaited, elapsed))?;
            self.watch(monitor, relation).map(|()| monitor)?
        } else if self.terms.is_literal(subject) {
            let monitor =
                self.add(Monitor { flags: Monitor::FRESH, ..Monitor::new(Awaited::Formula, subject, elapsed) })?;
            self.mark_dirty(monitor).map(|()| monitor)?
        } else {
            return Err(Fault::WrongArguments);
        };
        match timeout {
            Some(ticks) if ticks.whole() >= 0 || self[monitor].awaited() == Awaited::Time => {
                self.start_timer(monitor, host.now(), ticks);
            }
            Some(_) => self[monitor].set_deadline(host.now()),
            None => {}
        }
        if reaches(part::SHORTCUTS) && self.tells_elapsed(&self[monitor]) {
            host.timing(self[monitor].is(Monitor::TIMED));
        }
        self.wait_for(monitor)
    }

    pub(super) fn schedule(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let when = self.argument(call, 0)?;
        let ticks = delay(self.terms.text_of(when)).ok_or(Fault::WrongArguments)?;
        let (trigger, literal) = self.trigger_argument(host, call, 1)?;
        self.terms.literal_parts(literal)?;
        let literal = self.terms.copy(literal)?;
        let event = self.terms.trigger(trigger, literal)?;
        let monitor = self.add(Monitor::new(Awaited::Appointment, event, Word::NULL))?;
        self.start_timer(monitor, host.now(), Number::from(ticks));
        Ok(Flow::Go)
    }

    pub(super) fn signal(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let (trigger, mut literal) = self.trigger_argument(host, call, 0)?;
        if self.terms.arity(call) == 2 {
            literal = self.terms.annotate(literal, Name::Signal.word())?;
        }
        let subject = self.detached(self.subject(OTHER_PREDICATE, literal)?)?;
        let subject = self.with_default_source(subject)?;
        self.raise(trigger, subject).map(|()| Flow::Go)
    }

    pub(super) fn fail(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let arity = self.terms.arity(call);
        if arity == 0 || self.is_in_condition() {
            return Ok(Flow::False);
        }
        let annotations = self.terms.list_of(call, 1..1 + arity)?;
        let message = match self.terms.find_annotation(annotations, Name::ErrorMsg, 1) {
            Some(own) => self.terms.show(self.terms.argument(self.terms.core(own), 0), crate::Style::Text)?,
            None => Word::NO_TEXT,
        };
        self.fail_step(host, Cause::Given(Name::InternalAction, message, annotations)).map(|()| Flow::StepDone)
    }

    pub(super) fn choose(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let items = self.items_argument(call, 1)?;
        let table = self.terms.table_of(items)?;
        match self.terms.heap.length(table) as u32 {
            0 => Ok(Flow::False),
            count => self.answer(call, 0, self.terms.heap.field(table, host.choose(count)? as usize)),
        }
    }

    pub(super) fn random(&mut self, host: &mut dyn Host<S>, call: Word, at: u32) -> Result<Flow> {
        let first = self.argument(call, 0)?;
        let (items, result) = match self.terms.shape(first) {
            Shape::List if self.terms.arity(call) > 1 => (Some(self.terms.table_of(first)?), 1),
            Shape::Variable if self.terms.arity(call) < 3 => (None, 0),
            _ => return Err(Fault::WrongArguments),
        };
        if items.is_some_and(|items| self.terms.heap.length(items) == 0) {
            return Ok(Flow::False);
        }
        let has_count = self.terms.arity(call) > result + 1;
        let count = if has_count { self.number_argument(call, result + 1)?.whole() } else { 1 };
        if count == 0 {
            self.try_else(at)?;
        }
        let mut draws = ListBuilder::default();
        for _ in 0..count.max(1) {
            let draw = match items {
                Some(items) => {
                    self.terms.heap.field(items, host.choose(self.terms.heap.length(items) as u32)? as usize)
                }
                None if reaches(part::REALS) => self.terms.number(host.random()?)?,
                None => return Err(Fault::Inexact),
            };
            draws.push(&mut self.terms, draw)?;
        }
        self.answer_with(self.terms.argument(call, result), draws.finish())
    }
}
