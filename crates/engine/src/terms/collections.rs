//! Sets, maps and queues: the only terms that change. Each is a stretch of a table, in order unless it is a plain queue.

use super::Terms;
use crate::fault::Result;
use crate::image::Word;
use crate::storage::{Kind, Ref, Storage, move_words, record};

numbered! {
    pub(crate) enum Flavor {
        Set,
        /// Each member is `[key | value]`.
        Map,
        Queue,
        PriorityQueue,
    }
}

record! {
    Collection {
        flavor,
        start,
        end,;
        table: Word,
    }
}

impl<S: Storage> Terms<S> {
    pub(crate) fn collection(&mut self, flavor: Flavor) -> Result<Word> {
        let table = self.heap.blank(Kind::Table, 0, 0)?;
        Ok(self.heap.add(Collection { flavor: flavor as u32, start: 0, end: 0, table })?.0)
    }

    /// What kind of collection a resolved term is.
    pub(crate) fn flavor(&self, term: Word) -> Option<Flavor> {
        self.heap.is(term, Kind::Collection).then(|| Flavor::from_number(self.stretch(term).flavor))?
    }

    fn stretch(&self, collection: Word) -> Collection {
        self.heap[Ref::<Collection>::new(collection)]
    }

    fn set_stretch(&mut self, collection: Word, stretch: Collection) {
        self.heap[Ref::<Collection>::new(collection)] = stretch;
    }

    pub(crate) fn members(&self, collection: Word) -> &[Word] {
        let stretch = self.stretch(collection);
        &self.heap.fields(stretch.table)[stretch.start as usize..stretch.end as usize]
    }

    /// The free places before its members, and after them.
    #[cfg(feature = "alloc")]
    pub(crate) fn spare_capacity(&self, collection: Word) -> [u32; 2] {
        let Collection { start, end, table, .. } = self.stretch(collection);
        [start, self.heap.length(table) as u32 - end]
    }

    pub(crate) fn member_list(&mut self, collection: Word) -> Result<Word> {
        let stretch = self.stretch(collection);
        self.list_of(stretch.table, stretch.start as usize..stretch.end as usize)
    }

    pub(crate) fn duplicate_collection(&mut self, collection: Word) -> Result<Word> {
        let stretch = self.stretch(collection);
        let table = self.heap.duplicate(stretch.table)?;
        Ok(self.heap.add(Collection { table, ..stretch })?.0)
    }

    pub(crate) fn clear_collection(&mut self, collection: Word) -> Result<()> {
        let table = self.heap.blank(Kind::Table, 0, 0)?;
        self.set_stretch(collection, Collection { start: 0, end: 0, table, ..self.stretch(collection) });
        Ok(())
    }

    /// The position of an item or key in an ordered collection, or else where it belongs.
    pub(crate) fn locate(&mut self, collection: Word, key: Word) -> Result<core::result::Result<usize, usize>> {
        let is_map = self.flavor(collection) == Some(Flavor::Map);
        let (mut low, mut high) = (0, self.members(collection).len());
        while low < high {
            let middle = low + (high - low) / 2;
            let member = self.members(collection)[middle];
            match self.compare(if is_map { self.heap.field(member, 0) } else { member }, key)? {
                core::cmp::Ordering::Less => low = middle + 1,
                core::cmp::Ordering::Equal => return Ok(Ok(middle)),
                core::cmp::Ordering::Greater => high = middle,
            }
        }
        Ok(Err(low))
    }

    pub(crate) fn insert_member(&mut self, collection: Word, position: usize, member: Word) -> Result<()> {
        let mut stretch = self.stretch(collection);
        if stretch.end as usize == self.heap.length(stretch.table) {
            let count = self.members(collection).len();
            let table = self.heap.blank(Kind::Table, 0, 2 * count + 2)?;
            let from = stretch.table.address() + 1 + stretch.start as usize;
            move_words(&mut self.heap.words, from..from + count, table.address() + 1);
            stretch = Collection { start: 0, end: count as u32, table, ..stretch };
        }
        stretch.end += 1;
        let after = &mut self.heap.fields_mut(stretch.table)[stretch.start as usize + position..stretch.end as usize];
        after.rotate_right(1);
        after[0] = member;
        self.set_stretch(collection, stretch);
        Ok(())
    }

    pub(crate) fn replace_member(&mut self, collection: Word, position: usize, member: Word) {
        let stretch = self.stretch(collection);
        self.heap.set_field(stretch.table, stretch.start as usize + position, member);
    }

    pub(crate) fn remove_member(&mut self, collection: Word, position: usize) -> Word {
        let mut stretch = self.stretch(collection);
        let members = &mut self.heap.fields_mut(stretch.table)[stretch.start as usize..stretch.end as usize];
        let member = core::mem::take(&mut members[position]);
        // The shorter side moves, so that both ends are cheap.
        if position < members.len() / 2 {
            members[..=position].rotate_right(1);
            stretch.start += 1;
        } else {
            members[position..].rotate_left(1);
            stretch.end -= 1;
        }
        self.set_stretch(collection, stretch);
        member
    }
}
