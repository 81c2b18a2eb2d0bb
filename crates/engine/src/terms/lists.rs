//! Lists, and tables: arrays of resolved items for work that needs positions.

use super::Terms;
use crate::fault::Result;
use crate::image::{Limit, Word};
use crate::storage::{Heap, Kind, Storage, cell_in, header};
use crate::target::{part, reaches};

/// A list that is built from its first item on.
#[derive(Clone, Copy, Debug)]
pub struct ListBuilder {
    first: Word,
    last: Word,
}

impl Default for ListBuilder {
    fn default() -> Self {
        ListBuilder { first: Word::NIL, last: Word::NULL }
    }
}

impl ListBuilder {
    /// Appends an item.
    #[inline]
    pub fn push<S: Storage>(&mut self, terms: &mut Terms<S>, item: Word) -> Result<()> {
        let cell = terms.cons(item, Word::NIL)?;
        self.first = self.with_tail(terms, cell);
        self.last = cell;
        Ok(())
    }

    /// The list.
    #[inline]
    pub fn finish(self) -> Word {
        self.first
    }

    /// The list, with this tail.
    #[inline]
    pub fn with_tail<S: Storage>(self, terms: &mut Terms<S>, tail: Word) -> Word {
        if self.last.is_null() {
            return tail;
        }
        terms.heap.set_field(self.last, 1, tail);
        self.first
    }
}

impl<S: Storage> Terms<S> {
    /// `[head | tail]`
    #[inline(always)]
    pub fn cons(&mut self, head: Word, tail: Word) -> Result<Word> {
        self.heap.object(Kind::Cons, [head, tail])
    }

    /// A list of these items.
    pub fn list(&mut self, items: &[Word]) -> Result<Word> {
        items.iter().try_rfold(Word::NIL, |tail, &item| self.cons(item, tail))
    }

    /// Takes the first item off a list, unresolved. At the end, `list` is the tail.
    ///
    /// A loop over a list that came from a program must first check with [`Terms::list_length`] that it ends.
    #[inline(always)]
    pub fn next_item(&self, list: &mut Word) -> Option<Word> {
        loop {
            if let Some([head, tail]) = self.heap.cell(*list) {
                *list = tail;
                return Some(head);
            }
            let followed = self.follow(*list);
            if followed == core::mem::replace(list, followed) {
                return None;
            }
        }
    }

    /// The unresolved items of a list that is known to end.
    #[inline]
    pub(crate) fn items(&self, mut list: Word) -> impl Iterator<Item = Word> {
        core::iter::from_fn(move || self.next_item(&mut list))
    }

    /// The number of items before the tail.
    #[inline]
    pub fn list_length(&self, mut list: Word) -> Result<usize> {
        // Only a cyclic list can have more items than the heap has words.
        for length in 0..self.heap.top {
            if self.next_item(&mut list).is_none() {
                return Ok(length);
            }
        }
        Err(Limit::TermSize.into())
    }

    /// Calls `visit` on each resolved item, and gives the tail.
    #[inline]
    pub fn for_each_item(
        &mut self,
        mut list: Word,
        mut visit: impl FnMut(&mut Self, Word) -> Result<()>,
    ) -> Result<Word> {
        let mut most = self.heap.top;
        while let Some(item) = self.next_item(&mut list) {
            most = most.checked_sub(1).ok_or(Limit::TermSize)?;
            let item = self.resolve(item)?;
            visit(self, item)?;
        }
        Ok(list)
    }

    /// The list of what `transform` gives for the resolved items.
    pub(crate) fn filter_map(
        &mut self,
        list: Word,
        mut transform: impl FnMut(&mut Self, Word) -> Result<Option<Word>>,
    ) -> Result<Word> {
        let mut result = ListBuilder::default();
        self.for_each_item(list, |terms, item| {
            transform(terms, item)?.map_or(Ok(()), |item| result.push(terms, item))
        })?;
        Ok(result.finish())
    }

    /// The items of `front`, and then `back`.
    pub(crate) fn append(&mut self, front: Word, back: Word) -> Result<Word> {
        let mut result = ListBuilder::default();
        self.for_each_item(front, |terms, item| result.push(terms, item))?;
        Ok(result.with_tail(self, back))
    }

    /// The items in reverse order, with the same tail.
    pub(crate) fn reversed(&mut self, list: Word) -> Result<Word> {
        let mut reversed = ListBuilder::default();
        let tail = self.for_each_item(list, |terms, item| {
            reversed.first = terms.cons(item, reversed.first)?;
            reversed.last = if reversed.last.is_null() { reversed.first } else { reversed.last };
            Ok(())
        })?;
        Ok(reversed.with_tail(self, tail))
    }

    /// A table of the resolved items.
    pub(crate) fn table_of(&mut self, mut list: Word) -> Result<Word> {
        if reaches(part::SHORTCUTS)
            && let Some(table) = self.heap.table_of_constants(self.follow(list))
        {
            return Ok(table);
        }
        let length = self.list_length(list)?;
        let table = self.heap.blank(Kind::Table, 0, length)?;
        for address in table.address() + 1..=table.address() + length {
            let item = self.next_item(&mut list).unwrap_or(Word::NIL);
            self.heap.words[address] = self.resolve(item)?.0;
        }
        Ok(table)
    }

    /// A list of some fields of an object.
    pub(crate) fn list_of(&mut self, object: Word, mut fields: core::ops::Range<usize>) -> Result<Word> {
        fields.try_rfold(Word::NIL, |tail, index| self.cons(self.heap.field(object, index), tail))
    }
}

impl<S: Storage> Heap<S> {
    /// A table of the items of a list, in one pass, if all are constants and the heap need not grow.
    fn table_of_constants(&mut self, mut list: Word) -> Option<Word> {
        let (start, mut length) = (self.top, 0);
        let (used, free) = self.words.split_at_mut(start);
        let (first, fields) = free.split_first_mut()?;
        for field in fields.iter_mut().take(header::MAX_LENGTH) {
            match cell_in(used, list) {
                Some([head, tail]) if head.is_immediate() => (*field, list, length) = (head.0, tail, length + 1),
                _ => break,
            }
        }
        if list != Word::NIL {
            fields[..length].fill(0);
            return None;
        }
        (*first, self.top) = (header::new(Kind::Table, 0, length), start + 1 + length);
        Some(Word::object(start))
    }

    /// A list of the fields of a table, whose cells are made all at once.
    pub(super) fn list_of_table(&mut self, table: Word, length: usize) -> Result<Word> {
        if length == 0 {
            return Ok(Word::NIL);
        }
        let start = self.reserve(3 * length)?;
        let (older, cells) = self.words[..start + 3 * length].split_at_mut(start);
        let mut next = start;
        for (cell, &item) in cells.as_chunks_mut().0.iter_mut().zip(&older[table.address() + 1..]) {
            next += 3;
            *cell = [header::new(Kind::Cons, 0, 2), item, Word::object(next).0];
        }
        cells[3 * length - 1] = Word::NIL.0;
        Ok(Word::object(start))
    }
}
