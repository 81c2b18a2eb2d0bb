//! Sources as bits, in a build for a program that never looks at an annotation.
//!
//! A belief then comes from the agent, from perception or from both. If it is also a proposition, those two bits are
//! all there is to it, and they are a byte of the table of relations.

use super::{Change, Subject};
use crate::agent::Agent;
use crate::fault::Result;
use crate::image::{Name, Word, trusted, trusted_mut};
use crate::storage::Storage;
use crate::target::{part, reaches};

const OWN: Word = Word::int(1);
pub(super) const PERCEPT: Word = Word::int(2);

/// The sources of the first set that are not in the second, or null if there are none.
#[inline(always)]
pub(super) fn without(sources: Word, others: Word) -> Word {
    Some(Word(sources.0 & !others.0 | 1)).filter(|&rest| rest != Word::int(0)).unwrap_or(Word::NULL)
}

impl<S: Storage> Agent<S> {
    /// The annotations `[source(self)]` or `[source(percept)]`.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn source(&mut self, origin: Name) -> Result<Word> {
        if !reaches(part::ANNOTATIONS) {
            return Ok(if origin == Name::Own { OWN } else { PERCEPT });
        }
        let source = self.terms.named(Name::Source, &[origin.word()])?;
        self.terms.list(&[source])
    }

    /// `[source(self)]`, which all share that have just that.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn own_source(&self) -> Word {
        if reaches(part::ANNOTATIONS) { self.roots.beliefs.own_source } else { OWN }
    }

    /// Where the byte of a proposition is among those of the heap.
    #[inline(always)] // Also on a device, where it folds.
    fn byte_of(&self, predicate: u32) -> usize {
        predicate as usize + if reaches(part::HEAP) { 4 * (self.roots.beliefs.relations.address() + 1) } else { 0 }
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn holds_proposition(&self, predicate: u32) -> bool {
        trusted(bytemuck::cast_slice::<_, u8>(&self.terms.heap.words), self.byte_of(predicate), 1)[0] != 0
    }

    /// Gives a proposition a source, or takes one away. Gives the proposition if that changes it.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn change_proposition(&mut self, proposition: Subject, adds: bool) -> Option<Change> {
        let (core, annotations) = (proposition.parts.core, proposition.parts.annotations);
        let (byte, source) = (self.byte_of(proposition.predicate), annotations.0 as u8 >> 1);
        let held = &mut trusted_mut(bytemuck::cast_slice_mut::<_, u8>(&mut self.terms.heap.words), byte, 1)[0];
        let changed = if adds { *held | source } else { *held & !source };
        (core::mem::replace(held, changed) != changed).then_some(Change { core, annotations })
    }
}
