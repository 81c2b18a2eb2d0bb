//! Actions on lists. Those that also take a string hand it to `strings`.

use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Action, Word};
use crate::queries::Flow;
use crate::storage::Storage;
use crate::terms::{ListBuilder, Shape};

impl<S: Storage> Agent<S> {
    /// `.length`, and `.empty`, which has no second argument.
    pub(super) fn length(&mut self, call: Word) -> Result<Flow> {
        let items = self.argument(call, 0)?;
        match self.terms.length_of(items)? {
            Some(length) if self.terms.arity(call) == 2 => {
                self.terms.number(length as i64).and_then(|length| self.answer(call, 1, length))
            }
            length => Ok((length == Some(0)).into()),
        }
    }

    pub(super) fn concat(&mut self, call: Word) -> Result<Flow> {
        let last = self.terms.arity(call) - 1;
        if self.list_argument(call, 0).is_err() {
            return self.concat_texts(call, last);
        }
        let result = self.argument(call, last)?;
        if !matches!(self.terms.shape(result), Shape::List | Shape::Variable) {
            return Err(self.terms.complain(format_args!("the last argument of .concat is not a list or a variable")));
        }
        let mut joined = Word::NIL;
        for index in (0..last).rev() {
            let part = self.list_argument(call, index)?;
            joined = if joined == Word::NIL { part } else { self.terms.append(part, joined)? };
        }
        self.answer(call, last, joined)
    }

    pub(super) fn nth(&mut self, call: Word) -> Result<Flow> {
        let (position, source) = (self.argument(call, 0)?, self.argument(call, 1)?);
        let items = if self.terms.is_string(source) { self.characters(source)? } else { self.items_argument(call, 1)? };
        if position.is_variable() {
            let mut next = 0;
            let pairs = self.terms.filter_map(items, |terms, item| {
                next += 1;
                terms.cons(Word::int(next - 1), item).map(Some)
            })?;
            let pattern = self.terms.cons(position, self.terms.argument(call, 2))?;
            return self.answer_with(pattern, pairs);
        }
        let position = self.number_argument(call, 0)?.whole();
        let reachable = usize::try_from(position).ok().filter(|&position| position < self.heap_words());
        match reachable.and_then(|position| self.terms.items(items).nth(position)) {
            Some(item) => self.answer(call, 2, item),
            None => {
                let length = self.terms.list_length(items)?;
                Err(self.terms.complain(format_args!("there is no position {position} among {length} items")))
            }
        }
    }

    pub(super) fn delete(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let last = self.terms.arity(call) - 1;
        let (what, source) = (self.argument(call, 0)?, self.argument(call, last - 1)?);
        let start = self.terms.as_number(what).map(|start| start.whole());
        let positions = match start {
            Some(start) if last == 2 => Some(start..start.saturating_add(1)),
            Some(start) => Some(start..self.number_argument(call, 1)?.whole()),
            None if last == 2 => None,
            None => return Err(Fault::WrongArguments),
        };
        let is_text = self.terms.is_string(source);
        if is_text && positions.is_none() && self.terms.is_string(what) {
            return host.serve(self, Action::Delete, call).map(Flow::from);
        }
        if self.terms.shape(source) != Shape::List && !(is_text && positions.is_some()) {
            return Err(self
                .terms
                .complain(format_args!(".delete takes a list, or a string with a position or a pattern")));
        }
        let (items, mut position) = (if is_text { self.characters(source)? } else { source }, -1);
        let kept = self.terms.filter_map(items, |terms, item| {
            position += 1;
            let goes = positions
                .as_ref()
                .map_or_else(|| terms.unifiable(what, item), |range| Ok(range.contains(&position)))?;
            Ok((!goes).then_some(item))
        })?;
        let result = if is_text { self.joined(kept)? } else { kept };
        self.answer(call, last, result)
    }

    pub(super) fn reverse(&mut self, call: Word) -> Result<Flow> {
        let source = self.argument(call, 0)?;
        let reversed = match self.terms.shape(source) {
            Shape::List => self.terms.reversed(source)?,
            Shape::String => self.terms.compose_string(|terms| {
                terms.write_transformed(source, |text, write| text.chars().rev().for_each(write))
            })?,
            _ => return Err(Fault::WrongArguments),
        };
        self.answer(call, 1, reversed)
    }

    pub(super) fn sort(&mut self, call: Word) -> Result<Flow> {
        let list = self.list_argument(call, 0)?;
        let sorted = self.terms.sorted(list, false)?;
        self.answer(call, 1, sorted)
    }

    pub(super) fn extreme(&mut self, call: Word, greatest: bool) -> Result<Flow> {
        if self.terms.arity(call) != 2 {
            return Err(Fault::WrongArguments);
        }
        let (list, mut best) = (self.list_argument(call, 0)?, Word::NULL);
        self.terms.for_each_item(list, |terms, item| {
            let (lesser, greater) = if greatest { (best, item) } else { (item, best) };
            if best.is_null() || terms.compare(lesser, greater)?.is_lt() {
                best = item;
            }
            Ok(())
        })?;
        if best.is_null() { Ok(Flow::False) } else { self.answer(call, 1, best) }
    }

    pub(super) fn range(&mut self, call: Word) -> Result<Flow> {
        let (first, last) = (self.number_argument(call, 1)?.whole(), self.number_argument(call, 2)?.whole());
        let step = if self.terms.arity(call) == 4 { self.number_argument(call, 3)?.whole() } else { 1 };
        let (low, high) = match step.signum() {
            0 => return Err(Fault::WrongArguments),
            1 => (first, last),
            _ => (last, first),
        };
        let value = self.argument(call, 0)?;
        if value.is_variable() {
            return if low > high { Ok(Flow::False) } else { self.answer_with_numbers(value, first, last, step) };
        }
        let value = self.number_argument(call, 0)?.whole();
        Ok(((low..=high).contains(&value) && value.abs_diff(first).is_multiple_of(step.unsigned_abs())).into())
    }

    /// `.union`, `.intersection` and `.difference`, as one merge of the sorted lists.
    pub(super) fn combine_lists(&mut self, call: Word, action: Action) -> Result<Flow> {
        let (first, second) = (self.items_argument(call, 0)?, self.items_argument(call, 1)?);
        let first = if action == Action::Union { self.terms.append(first, second)? } else { first };
        let mut result = self.terms.sorted(first, true)?;
        if action != Action::Union {
            let mut others = self.terms.sorted(second, false)?;
            result = self.terms.filter_map(result, |terms, item| {
                let mut order = core::cmp::Ordering::Less;
                while others != Word::NIL {
                    order = terms.compare(terms.heap.field(others, 0), item)?;
                    if order.is_ge() {
                        break;
                    }
                    others = terms.heap.field(others, 1);
                }
                Ok((order.is_eq() == (action == Action::Intersection)).then_some(item))
            })?;
        }
        self.answer(call, 2, result)
    }

    /// `.prefix`, `.suffix` and `.sublist`. Only parts of the wanted length are made, where that is known.
    pub(super) fn answer_with_parts(&mut self, call: Word, action: Action) -> Result<Flow> {
        let (pattern, source) = (self.argument(call, 0)?, self.argument(call, 1)?);
        let is_text = self.terms.is_string(source) && action != Action::Sublist;
        let items = if is_text { self.characters(source)? } else { self.list_argument(call, 1)? };
        let table = self.terms.table_of(items)?;
        let length = self.terms.heap.length(table);
        let wanted = match self.terms.shape(pattern) {
            Shape::String => Some(self.terms.text_of(pattern).chars().count()),
            Shape::List if self.terms.for_each_item(pattern, |_, _| Ok(()))? == Word::NIL => {
                Some(self.terms.list_length(pattern)?)
            }
            Shape::List | Shape::Variable => None,
            _ => return Err(Fault::WrongArguments),
        };
        let starts = 0..if action == Action::Prefix { length.min(1) } else { length };
        let windows = starts.flat_map(|start| {
            let least = if action == Action::Suffix { length } else { start + 1 };
            let ends = wanted.map_or(least..=length, |wanted| least.max(start + wanted)..=length.min(start + wanted));
            ends.rev().map(move |end| start..end)
        });
        let mut parts = ListBuilder::default();
        for window in windows.chain(core::iter::once(0..0)) {
            let part = self.terms.list_of(table, window)?;
            let part = if is_text { self.joined(part)? } else { part };
            parts.push(&mut self.terms, part)?;
        }
        self.answer_with(pattern, parts.finish())
    }

    pub(super) fn shuffle(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let list = self.list_argument(call, 0)?;
        let table = self.terms.table_of(list)?;
        let length = self.terms.heap.length(table);
        for last in (1..length).rev() {
            let chosen = host.choose(last as u32 + 1)?;
            self.terms.heap.fields_mut(table).swap(last, chosen as usize);
        }
        let shuffled = self.terms.list_of(table, 0..length)?;
        self.answer(call, 1, shuffled)
    }
}
