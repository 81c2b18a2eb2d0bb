//! The memory of one inquiry: records that are never freed, stacks that move when they outgrow their place, and one
//! hash table that finds a record by its key.

use core::marker::PhantomData;
use core::ops::{Index, IndexMut, Range};

use bytemuck::{Pod, Zeroable};

use super::records::mark;
use super::theory::Theory;
use crate::fault::Result;
use crate::image::{Limit, mix};
use crate::storage::move_words;

const LEAST_BUCKETS: u32 = 16;
const LEAST_STACK: u32 = 8;

/// Names a record of one inquiry.
#[derive(Pod, Zeroable)]
#[repr(transparent)]
pub struct Id<T>(pub(super) u32, PhantomData<T>);

impl<T> Id<T> {
    pub(super) const NONE: Self = Id::new(0);

    pub(super) const fn new(address: u32) -> Self {
        Id(address, PhantomData)
    }

    pub(super) fn get(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

numbered! {
    /// The stacks. Each function leaves those that it uses as it found them, unless it says otherwise.
    pub(super) enum Stack {
        /// The key of the record that is about to be looked up.
        Key,
        /// The values of the variables of the rule in hand, and later the choices of a derivation or a comparison.
        Values,
        /// Calls to make and answers to pass on, and later the places that a walk has yet to visit.
        Tasks,
        /// What to look into when no task is left, and later the argumentation line.
        Agenda,
        /// The literals that have been marked.
        Trail,
        /// The facts that have been supplied, when only strict rules count.
        Facts,
        /// What the inquiry has found.
        Results,
        /// The values that the supplier of facts has enrolled.
        Enrolled,
    }
}

numbered! {
    /// What a key is the key of.
    pub(super) enum Keyed {
        Literal,
        Rule,
        Answer,
        Argument,
        Comparison,
        Enrolment,
    }
}

/// Which rules count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// All: the question is what is warranted. The strict part must not be contradictory.
    Warrant,
    /// The strict ones: the question is which facts conflict.
    Conflict,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    start: u32,
    end: u32,
    limit: u32,
}

/// What a [`Reasoner`] needs beside its memory to go on where it stopped.
pub struct Inquiry {
    pub(super) scope: Scope,
    /// The mark of the literals that hold in every closure.
    pub(super) given: u32,
    work: u64,
    top: u32,
    buckets: Range<u32>,
    keyed: u32,
    stacks: [Extent; Stack::ALL.len()],
}

impl Inquiry {
    /// An inquiry that may take so many steps.
    pub fn new(scope: Scope, work: u64) -> Self {
        Inquiry { scope, given: mark::KNOWN, work, top: 1, buckets: 0..0, keyed: 0, stacks: Default::default() }
    }

    /// How many steps it may still take.
    pub fn work_left(&self) -> u64 {
        self.work
    }
}

/// An inquiry at work. After an error it is of no further use.
pub struct Reasoner<'a> {
    pub(super) theory: Theory<'a>,
    pub(super) words: &'a mut [u32],
    pub(super) inquiry: &'a mut Inquiry,
}

impl<'a> Reasoner<'a> {
    /// Starts or resumes an inquiry. Its memory may hold anything at first, and must then be left alone.
    pub fn new(theory: &'a [u32], memory: &'a mut [u32], inquiry: &'a mut Inquiry) -> Self {
        Reasoner { theory: Theory(theory), words: memory, inquiry }
    }

    /// Counts steps against the inquiry's work.
    #[inline]
    pub fn spend(&mut self, steps: u32) -> Result<()> {
        self.inquiry.work = self.inquiry.work.checked_sub(steps.into()).ok_or(Limit::Work)?;
        Ok(())
    }

    pub(crate) fn work_left(&self) -> u64 {
        self.inquiry.work
    }

    /// Gives a value the next number, unless its key has been enrolled before. Gives the number and the value of the key.
    pub(crate) fn enrol(&mut self, key: [u32; 2], value: u32) -> Result<(u32, u32)> {
        self.push(Stack::Key, key)?;
        let (number, is_new) = self.intern::<u32>(Keyed::Enrolment)?;
        if is_new {
            self[number] = self.height(Stack::Enrolled);
            self.push(Stack::Enrolled, value)?;
        }
        Ok((self[number], self.enrolled(self[number])))
    }

    pub(crate) fn enrolled(&self, number: u32) -> u32 {
        self.item::<()>(Stack::Enrolled, number).0
    }

    #[inline]
    pub(super) fn reserve(&mut self, count: u32) -> Result<u32> {
        let start = self.inquiry.top;
        let end = start.checked_add(count).filter(|&end| end as usize <= self.words.len());
        self.inquiry.top = end.ok_or(Limit::Memory)?;
        Ok(start)
    }

    #[inline]
    pub(super) fn add<T: Pod>(&mut self, record: T) -> Result<Id<T>> {
        let id = Id::new(self.reserve(size_of::<T>() as u32 / 4)?);
        self[id] = record;
        Ok(id)
    }

    /// The item at an address.
    #[inline]
    pub(super) fn at<T>(&self, address: u32) -> Id<T> {
        Id::new(self.words[address as usize])
    }

    /// The addresses of a stack's items. They hold until it next grows.
    #[inline]
    pub(super) fn span(&self, stack: Stack) -> Range<u32> {
        let Extent { start, end, .. } = self.inquiry.stacks[stack as usize];
        start..end
    }

    #[inline]
    pub(super) fn height(&self, stack: Stack) -> u32 {
        self.span(stack).end - self.span(stack).start
    }

    #[inline]
    pub(super) fn items(&mut self, stack: Stack) -> &mut [u32] {
        let span = self.span(stack);
        &mut self.words[span.start as usize..span.end as usize]
    }

    #[inline]
    pub(super) fn item<T>(&self, stack: Stack, position: u32) -> Id<T> {
        self.at(self.span(stack).start + position)
    }

    #[inline]
    pub(super) fn truncate(&mut self, stack: Stack, height: u32) {
        let extent = &mut self.inquiry.stacks[stack as usize];
        extent.end = extent.start + height;
    }

    #[inline]
    pub(super) fn push<T: Pod>(&mut self, stack: Stack, item: T) -> Result<()> {
        let (size, extent) = (size_of::<T>() as u32 / 4, self.inquiry.stacks[stack as usize]);
        if extent.end + size > extent.limit {
            self.enlarge(stack, size)?;
        }
        let end = self.span(stack).end;
        self.inquiry.stacks[stack as usize].end += size;
        self[Id::new(end)] = item;
        Ok(())
    }

    #[cold]
    fn enlarge(&mut self, stack: Stack, more: u32) -> Result<()> {
        let (old, height) = (self.span(stack), self.height(stack));
        let room = (2 * height).max(height + more).max(LEAST_STACK);
        let start = self.reserve(room)?;
        move_words(self.words, old.start as usize..old.end as usize, start as usize);
        self.inquiry.stacks[stack as usize] = Extent { start, end: start + height, limit: start + room };
        Ok(())
    }

    /// The top item of a stack, where it lies.
    #[inline]
    pub(super) fn top<T: Pod>(&self, stack: Stack) -> Option<Id<T>> {
        let span = self.span(stack);
        (!span.is_empty()).then(|| Id::new(span.end - size_of::<T>() as u32 / 4))
    }

    #[inline]
    pub(super) fn pop<T: Pod>(&mut self, stack: Stack) -> Option<T> {
        let top = self.top::<T>(stack)?;
        self.inquiry.stacks[stack as usize].end = top.0;
        Some(self[top])
    }

    /// Moves the items of a stack to the end of what has been reserved.
    pub(super) fn keep(&mut self, stack: Stack) -> Result<Range<u32>> {
        let (span, height) = (self.span(stack), self.height(stack));
        let start = self.reserve(height)?;
        move_words(self.words, span.start as usize..span.end as usize, start as usize);
        self.truncate(stack, 0);
        Ok(start..start + height)
    }

    /// The record whose key is on the key stack, and whether it is new, and so all zeros. The key is used up.
    pub(super) fn intern<T: Pod>(&mut self, keyed: Keyed) -> Result<(Id<T>, bool)> {
        let (record, is_new) = self.find_or_add(keyed, size_of::<T>() as u32 / 4)?;
        Ok((Id::new(record), is_new))
    }

    /// A keyed record lies after its key, a label, and the next record of its bucket.
    fn find_or_add(&mut self, keyed: Keyed, size: u32) -> Result<(u32, bool)> {
        let (key, label) = (self.span(Stack::Key), self.height(Stack::Key) << 3 | keyed as u32);
        self.spend(1 + key.len() as u32)?;
        if self.inquiry.keyed >= 2 * self.inquiry.buckets.len() as u32 {
            self.rehash()?;
        }
        let bucket = self.bucket(key.clone());
        let mut record = self.words[bucket];
        while record != 0 {
            let is_alike = |(own, wanted)| self.words[own as usize] == self.words[wanted as usize];
            if self.words[record as usize - 2] == label
                && self.key::<()>(Id::new(record)).zip(key.clone()).all(is_alike)
            {
                self.truncate(Stack::Key, 0);
                return Ok((record, false));
            }
            record = self.words[record as usize - 1];
        }
        self.keep(Stack::Key)?;
        let record = self.reserve(2 + size)? as usize + 2;
        (self.words[record - 2], self.words[record - 1]) = (label, self.words[bucket]);
        self.words[record..record + size as usize].fill(0);
        self.words[bucket] = record as u32;
        self.inquiry.keyed += 1;
        Ok((record as u32, true))
    }

    /// The addresses of a record's key.
    #[inline]
    pub(super) fn key<T>(&self, record: Id<T>) -> Range<u32> {
        record.0 - 2 - (self.words[record.0 as usize - 2] >> 3)..record.0 - 2
    }

    fn bucket(&self, key: Range<u32>) -> usize {
        let hash = self.words[key.start as usize..key.end as usize].iter().fold(1, |hash, &word| mix(hash, word));
        (self.inquiry.buckets.start + (hash & (self.inquiry.buckets.len() as u32 - 1))) as usize
    }

    #[cold]
    fn rehash(&mut self) -> Result<()> {
        let count = (4 * self.inquiry.buckets.len() as u32).max(LEAST_BUCKETS);
        let start = self.reserve(count)?;
        self.words[start as usize..][..count as usize].fill(0);
        for old in core::mem::replace(&mut self.inquiry.buckets, start..start + count) {
            let mut next = self.at::<()>(old);
            while let Some(record) = next.get() {
                let bucket = self.bucket(self.key(record));
                next = self.at(record.0 - 1);
                self.words[record.0 as usize - 1] = core::mem::replace(&mut self.words[bucket], record.0);
            }
        }
        Ok(())
    }
}

impl<T: Pod> Index<Id<T>> for Reasoner<'_> {
    type Output = T;

    #[inline(always)]
    fn index(&self, record: Id<T>) -> &T {
        &bytemuck::cast_slice(&self.words[record.0 as usize..][..size_of::<T>() / 4])[0]
    }
}

impl<T: Pod> IndexMut<Id<T>> for Reasoner<'_> {
    #[inline(always)]
    fn index_mut(&mut self, record: Id<T>) -> &mut T {
        &mut bytemuck::cast_slice_mut(&mut self.words[record.0 as usize..][..size_of::<T>() / 4])[0]
    }
}
