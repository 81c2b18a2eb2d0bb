//! Doubly linked lists of records, for queues that must also give up a member from the middle.
//!
//! A build without a heap only ever takes the first, so it links them one way.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::{Heap, Record, Ref, Storage};
use crate::image::Word;
use crate::target::{part, reaches};

/// The place of a record in its list.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Links {
    pub(crate) previous: Word,
    pub(crate) next: Word,
}

/// A record that is in at most one list.
pub(crate) trait Linked: Record {
    fn links(&self) -> Links;
    fn links_mut(&mut self) -> &mut Links;
}

macro_rules! linked {
    ($($name:ident),*) => {$(
        impl $crate::storage::Linked for $name {
            #[inline(always)]
            fn links(&self) -> $crate::storage::Links {
                self.links
            }

            #[inline(always)]
            fn links_mut(&mut self) -> &mut $crate::storage::Links {
                &mut self.links
            }
        }
    )*};
}
pub(crate) use linked;

/// The two ends of a list.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct List<T>(Ends, PhantomData<T>);

/// Not an array, which would be read as one wide word. The processor stalls on that just after a write to one half.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Ends {
    first: Word,
    last: Word,
}

impl<T: Linked> List<T> {
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn first(&self) -> Ref<T> {
        if T::KIND.is_reached() { Ref::new(self.0.first) } else { Ref::NONE }
    }

    #[inline(always)]
    pub(crate) fn last(&self) -> Ref<T> {
        Ref::new(self.0.last)
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is_empty(&self) -> bool {
        self.first().is_none()
    }

    /// Puts `member` after `previous`, or first if that is none.
    #[inline(always)]
    pub(crate) fn insert<S: Storage>(&mut self, heap: &mut Heap<S>, previous: Ref<T>, member: Ref<T>) {
        let next = if previous.is_none() {
            Ref::<T>::new(core::mem::replace(&mut self.0.first, member.0))
        } else {
            Ref::new(core::mem::replace(&mut heap[previous].links_mut().next, member.0))
        };
        if next.is_none() {
            self.0.last = member.0;
        } else {
            heap[next].links_mut().previous = member.0;
        }
        *heap[member].links_mut() = Links { previous: previous.0, next: next.0 };
    }

    #[inline(always)]
    pub(crate) fn push<S: Storage>(&mut self, heap: &mut Heap<S>, member: Ref<T>) {
        if reaches(part::HEAP) {
            return self.insert(heap, self.last(), member);
        }
        heap[member].links_mut().next = Word::NULL;
        let last = Ref::<T>::new(core::mem::replace(&mut self.0.last, member.0));
        *if self.is_empty() { &mut self.0.first } else { &mut heap[last].links_mut().next } = member.0;
    }

    /// Takes a member out. It keeps its link to the next, for whoever was about to visit it.
    #[inline(always)]
    pub(crate) fn unlink<S: Storage>(&mut self, heap: &mut Heap<S>, member: Ref<T>) {
        let links = heap[member].links_mut();
        let (previous, next) = (Ref::<T>::new(core::mem::take(&mut links.previous)), Ref::<T>::new(links.next));
        if previous.is_none() {
            self.0.first = next.0;
        } else {
            heap[previous].links_mut().next = next.0;
        }
        if next.is_none() {
            self.0.last = previous.0;
        } else {
            heap[next].links_mut().previous = previous.0;
        }
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn remove<S: Storage>(&mut self, heap: &mut Heap<S>, member: Ref<T>) {
        if !reaches(part::HEAP) {
            debug_assert!(member == self.first());
            self.0.first = heap.next(member).0;
            return;
        }
        self.unlink(heap, member);
        heap[member].links_mut().next = Word::NULL;
    }

    #[inline(always)]
    pub(crate) fn pop<S: Storage>(&mut self, heap: &mut Heap<S>) -> Option<Ref<T>> {
        let first = self.first();
        first.is_some().then(|| {
            self.remove(heap, first);
            first
        })
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn count<S: Storage>(self, heap: &Heap<S>, counts: impl Fn(Ref<T>) -> bool) -> usize {
        let (mut count, mut member) = (0, self.first());
        while member.is_some() {
            (count, member) = (count + usize::from(counts(member)), heap.next(member));
        }
        count
    }

    pub(crate) fn iter<S: Storage>(self, heap: &Heap<S>) -> impl Iterator<Item = Ref<T>> {
        let present = |member: Ref<T>| member.is_some().then_some(member);
        core::iter::successors(present(self.first()), move |&member| present(heap.next(member)))
    }
}

impl<S: Storage> Heap<S> {
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn next<T: Linked>(&self, member: Ref<T>) -> Ref<T> {
        Ref::new(self[member].links().next)
    }
}
