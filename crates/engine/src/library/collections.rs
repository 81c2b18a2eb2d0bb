//! Actions on sets, maps and queues. A collection keeps and gives copies, so no binding changes its members.

use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::image::{Action, Name, Word};
use crate::queries::Flow;
use crate::storage::Storage;
use crate::terms::{Flavor, Terms};

impl<S: Storage> Terms<S> {
    fn add_item(&mut self, collection: Word, item: Word) -> Result<()> {
        let (item, flavor) = (self.copy_into(collection, item)?, self.flavor(collection));
        let position = match flavor {
            Some(Flavor::Queue) => Err(self.members(collection).len()),
            _ => self.locate(collection, item)?,
        };
        match position {
            Ok(_) if flavor == Some(Flavor::Set) => Ok(()),
            Ok(position) | Err(position) => self.insert_member(collection, position, item),
        }
    }

    fn remove_key(&mut self, collection: Word, key: Word) -> Result<Option<Word>> {
        Ok(self.find_key(collection, key)?.ok().map(|position| self.remove_member(collection, position)))
    }
}

impl<S: Storage> Agent<S> {
    pub(super) fn create(&mut self, call: Word, flavor: Flavor) -> Result<Flow> {
        let flavor = match self.optional_argument(call, 1)? {
            None => flavor,
            Some(option) if self.terms.text_of(option) == Name::Priority.text() => Flavor::PriorityQueue,
            Some(_) => return Err(Fault::WrongArguments),
        };
        let collection = self.terms.collection(flavor)?;
        self.answer(call, 0, collection)
    }

    pub(super) fn put_entry(&mut self, map: Word, key: Word, value: Word) -> Result<Flow> {
        let entry = self.terms.cons(key, value)?;
        let entry = self.terms.copy_into(map, entry)?;
        match self.terms.find_key(map, key)? {
            Ok(position) => self.terms.replace_member(map, position, entry),
            Err(position) => self.terms.insert_member(map, position, entry)?,
        }
        Ok(Flow::Go)
    }

    pub(super) fn use_collection(&mut self, call: Word, action: Action, flavor: Flavor) -> Result<Flow> {
        use Action::*;
        if matches!(action, SetAdd | SetAddAll | SetUnion | MapPut) && self.argument(call, 0)?.is_variable() {
            let new = self.terms.collection(flavor)?;
            self.answer(call, 0, new)?;
        }
        let collection = self.argument(call, 0)?;
        let own =
            self.terms.flavor(collection).map(|own| if own == Flavor::PriorityQueue { Flavor::Queue } else { own });
        if own != Some(flavor) {
            return Err(Fault::WrongArguments);
        }
        let other = self.optional_argument(call, 1)?.unwrap_or(Word::NIL);
        match action {
            SetAdd | QueueAdd => self.terms.add_item(collection, other)?,
            SetRemove => _ = self.terms.remove_key(collection, other)?,
            SetAddAll | SetUnion | QueueAddAll => {
                let items = self.items_argument(call, 1)?;
                self.terms.for_each_item(items, |terms, item| terms.add_item(collection, item))?;
            }
            SetDifference => {
                let items = self.items_argument(call, 1)?;
                self.terms.for_each_item(items, |terms, item| terms.remove_key(collection, item).map(drop))?;
            }
            SetIntersection => {
                let items = self.items_argument(call, 1)?;
                let kept = self.terms.filter_map(items, |terms, item| terms.remove_key(collection, item))?;
                self.terms.clear_collection(collection)?;
                self.terms.for_each_item(kept, |terms, item| terms.add_item(collection, item))?;
            }
            SetClear | MapClear | QueueClear => self.terms.clear_collection(collection)?,
            MapPut => return self.put_entry(collection, other, self.terms.argument(call, 2)),
            _ => return self.read_collection(call, action, collection, other),
        }
        Ok(Flow::Go)
    }

    fn read_collection(&mut self, call: Word, action: Action, collection: Word, key: Word) -> Result<Flow> {
        use Action::*;
        let first = self.terms.members(collection).first().copied();
        let (index, result) = match action {
            SetCopy | MapCopy | QueueCopy => (1, Some(self.terms.duplicate_collection(collection)?)),
            SetToList | QueueToList => (1, Some(self.terms.member_list(collection)?)),
            QueueHead => (1, first),
            QueueRemove => (1, first.map(|_| self.terms.remove_member(collection, 0))),
            MapRemove => (2, self.terms.remove_key(collection, key)?.map(|entry| self.terms.heap.field(entry, 1))),
            MapGet => match (self.terms.find_key(collection, key)?, self.optional_argument(call, 3)?) {
                (Ok(position), _) => (2, Some(self.terms.heap.field(self.terms.members(collection)[position], 1))),
                (Err(_), default) => return default.map_or(Ok(Flow::False), |default| self.answer(call, 2, default)),
            },
            MapKey if self.terms.is_ground(key)? => return Ok(self.terms.locate(collection, key)?.is_ok().into()),
            _ => {
                let (entries, field) = (self.terms.items_of(collection)?, usize::from(action == MapValue));
                let items = self.terms.filter_map(entries, |terms, entry| Ok(Some(terms.heap.field(entry, field))))?;
                return self.answer_with(key, items);
            }
        };
        let Some(result) = result else { return Ok(Flow::False) };
        let result = self.terms.copy_out_of(collection, result)?;
        self.answer(call, index, result)
    }
}
