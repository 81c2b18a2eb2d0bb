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

/// Marks a collection that has been given a member with a free variable.
const OPEN: u32 = 1 << 8;

record! {
    Collection {
        /// Its [`Flavor`], and the bit [`OPEN`].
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
        self.heap.is(term, Kind::Collection).then(|| Flavor::from_number(self.stretch(term).flavor & !OPEN))?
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

    /// What decides how many words its next use takes: its flags, and the free places before and after its members.
    #[cfg(feature = "alloc")]
    pub(crate) fn layout_of(&self, collection: Word) -> [u32; 3] {
        let Collection { flavor, start, end, table } = self.stretch(collection);
        [flavor, start, self.heap.length(table) as u32 - end]
    }

    fn is_open(&self, collection: Word) -> bool {
        self.stretch(collection).flavor & OPEN != 0
    }

    /// A copy of a term for a collection to keep.
    pub(crate) fn copy_into(&mut self, collection: Word, term: Word) -> Result<Word> {
        let (copy, is_ground) = self.snapshot(term)?;
        self.heap[Ref::<Collection>::new(collection)].flavor |= if is_ground { 0 } else { OPEN };
        Ok(copy)
    }

    /// A part of a member, with new variables. Binding its own would change the collection for all who hold it.
    pub(crate) fn copy_out_of(&mut self, collection: Word, part: Word) -> Result<Word> {
        if self.is_open(collection) { self.copy(part) } else { Ok(part) }
    }

    /// A list of its members, as a program gets them.
    pub(crate) fn items_of(&mut self, collection: Word) -> Result<Word> {
        let members = self.member_list(collection)?;
        self.copy_out_of(collection, members)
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

    fn key_at(&self, collection: Word, position: usize) -> Word {
        let member = self.members(collection)[position];
        if self.flavor(collection) == Some(Flavor::Map) { self.heap.field(member, 0) } else { member }
    }

    /// As [`Terms::locate`], and a key with free variables also finds the one that it is a copy of.
    pub(crate) fn find_key(&mut self, collection: Word, key: Word) -> Result<core::result::Result<usize, usize>> {
        if self.is_open(collection) && !self.is_ground(key)? {
            for position in 0..self.members(collection).len() {
                let own = self.key_at(collection, position);
                if self.unifiable(own, key)? && self.print_alike(own, key)? {
                    return Ok(Ok(position));
                }
            }
        }
        self.locate(collection, key)
    }

    /// The position of an item or key in an ordered collection, or else where it belongs.
    pub(crate) fn locate(&mut self, collection: Word, key: Word) -> Result<core::result::Result<usize, usize>> {
        let (mut low, mut high) = (0, self.members(collection).len());
        while low < high {
            let middle = low + (high - low) / 2;
            match self.compare(self.key_at(collection, middle), key)? {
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
