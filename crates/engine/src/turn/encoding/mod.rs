//! The canonical encoding: equal bytes for two agents that no program could tell apart.
//!
//! It is a walk from the roots. A term is written by value and a record is numbered when first met, so garbage,
//! addresses and sharing leave no trace. Nor do indexes, memos and what is kept only to explain failures.
//! Each [`detail`] is kept on request.

mod encoder;

use alloc::vec::Vec;

use crate::agent::Agent;
use crate::beliefs::Relation;
use crate::fault::Result;
use crate::image::Word;
use crate::storage::{Storage, detail};
use crate::terms::{Package, Terms};
use encoder::Encoder;

impl<S: Storage> Agent<S> {
    /// Appends the agent's canonical encoding. Deadlines count from `now`.
    ///
    /// # Errors
    /// The agent holds a cyclic term, or one beyond [`Limit::TermSize`](crate::image::Limit::TermSize).
    pub fn encode(&mut self, now: u64, output: &mut Vec<u8>) -> Result<()> {
        self.encode_in_detail(now, 0, output).map(drop)
    }

    /// As [`Agent::encode`], with these [`detail`]s. Gives the numbers of the message identifiers that it holds, in order.
    pub fn encode_in_detail(&mut self, now: u64, details: u8, output: &mut Vec<u8>) -> Result<Vec<u32>> {
        if self.revises() {
            self.rank_ages()?;
        }
        if details & detail::LAYOUT != 0 {
            self.encode_layout(output)?;
        }
        // An idle agent passes no safe point, so what this builds would pile up.
        let (top, relations) = (self.terms.heap.top, self.all_relations()?);
        self.encode_with(relations, now, details, output).inspect(|_| self.terms.heap.truncate(top))
    }

    /// Appends all but the beliefs, and leaves out no [`detail`] of a term. It is for the actions under way in a world.
    pub fn encode_agenda(&mut self, now: u64, output: &mut Vec<u8>) -> Result<()> {
        self.encode_with(Word::NIL, now, detail::OF_TERMS, output).map(drop)
    }

    /// Appends the facts and rules of each predicate whose name and arity are wanted. Identifiers keep their numbers.
    pub fn encode_beliefs(
        &mut self,
        mut is_wanted: impl FnMut(&mut Terms<S>, Word, u32) -> bool,
        details: u8,
        output: &mut Vec<u8>,
    ) -> Result<()> {
        let (mut relations, mut roots) = (self.all_relations()?, Vec::new());
        while let Some(relation) = self.next_relation(&mut relations) {
            let Relation { functor, namespace, shape, count, clauses, .. } = self[relation];
            if count > 0 && is_wanted(&mut self.terms, functor, shape >> 1) {
                roots.extend([functor, namespace, Word::int(shape as i32), clauses.first().0]);
            }
        }
        roots.push(self.roots.properties);
        Encoder::new(self, 0, details | detail::MESSAGE_NUMBERS, output).walk(&roots)
    }

    /// Bytes that are equal for two terms only if the terms are. Different terms can print alike.
    pub fn encode_term(&self, term: Word) -> Result<Vec<u8>> {
        let mut output = Vec::new();
        Encoder::new(self, 0, detail::MESSAGE_NUMBERS, &mut output).walk(&[term]).map(|()| output)
    }

    /// As [`Agent::encode_term`], of a term that is not in the heap.
    pub fn encode_package(&mut self, package: &Package) -> Result<Vec<u8>> {
        let top = self.terms.heap.top;
        let term = self.terms.import(package.parcel())?;
        self.encode_term(term).inspect(|_| self.terms.heap.truncate(top))
    }

    /// Appends where each live object lies, and what it points to.
    fn encode_layout(&mut self, output: &mut Vec<u8>) -> Result<()> {
        self.collect_unseen()?;
        let (heap, mut address) = (&self.terms.heap, 1);
        output.extend(bytemuck::cast_slice::<_, u8>(&[heap.top as u32, heap.growth.futile]));
        output.extend(bytemuck::bytes_of(&self.roots));
        output.extend(bytemuck::bytes_of(&self.terms.trail));
        output.extend(bytemuck::bytes_of(&self.terms.complaint));
        while address < heap.top {
            let fields = heap.traced(address);
            output.extend(heap.words[address].to_ne_bytes());
            output.extend(bytemuck::cast_slice::<_, u8>(&heap.words[fields.clone()]));
            address = fields.end;
        }
        Ok(())
    }

    fn encode_with(&mut self, relations: Word, now: u64, details: u8, output: &mut Vec<u8>) -> Result<Vec<u32>> {
        let (intentions, start) = (self.intentions()?, output.len());
        let mut encoder = Encoder::new(self, now, details, output);
        encoder.write_agent(intentions, relations)?;
        if encoder.shows_sharing {
            output.truncate(start);
            return self.encode_with(relations, now, details | detail::SHARING, output);
        }
        Ok(encoder.ticket_numbers())
    }
}
