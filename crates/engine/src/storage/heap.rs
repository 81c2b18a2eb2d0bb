//! The heap: objects one after another, each a header and its fields.
//!
//! An object never moves past another, so an address is also an age. The trail relies on that.

use core::marker::PhantomData;
use core::ops::{Index, IndexMut, Range};

use bytemuck::{Pod, Zeroable};

use super::{Buffer, OnDesktop, Storage, grow, move_words};
use crate::fault::Result;
use crate::image::{Limit, Trigger, Word, trusted, trusted_mut};
use crate::target::{REACH, part, reaches};

numbered! {
    /// What an object is. The terms come first.
    pub(crate) enum Kind {
        Text,
        Atom,
        Real,
        Ticket,
        Variable,
        Cons,
        Structure,
        Expression,
        Literal,
        Collection,
        Table,
        Code,
        Routine,
        Environment,
        Binding,
        Choice,
        Relation,
        Clause,
        Index,
        Entry,
        Intention,
        Frame,
        Passed,
        Event,
        Monitor,
        Watch,
        Mail,
    }
}

impl Kind {
    /// Whether such an object can exist in this build.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is_reached(self) -> bool {
        match self {
            Kind::Text | Kind::Atom => reaches(part::TEXT),
            Kind::Real => reaches(part::REALS),
            Kind::Ticket => reaches(part::MAIL),
            Kind::Variable | Kind::Binding => reaches(part::VARIABLES),
            Kind::Cons | Kind::Structure => reaches(part::TERMS),
            Kind::Expression => REACH.functions != 0,
            Kind::Literal => reaches(part::LITERALS),
            Kind::Collection => reaches(part::COLLECTIONS),
            Kind::Code | Kind::Routine => reaches(part::RUN_TIME_CODE),
            Kind::Choice => reaches(part::SEARCH),
            Kind::Relation | Kind::Clause => reaches(part::CLAUSES),
            Kind::Index | Kind::Entry => reaches(part::SHORTCUTS),
            // Those passed over also tell an action that must wait from one that fails.
            Kind::Passed => reaches(part::EXPLANATIONS) || REACH.has_trigger(Trigger::Action),
            Kind::Monitor => reaches(part::MONITORS),
            Kind::Watch => reaches(part::WATCHES),
            Kind::Mail => reaches(part::CLAUSES),
            _ => true,
        }
    }
}

/// A header is `length << 9 | raw << 6 | kind`. The first `raw` fields are plain bits; the rest are words.
pub(crate) mod header {
    use super::Kind;

    /// As `raw`: no field is a word.
    pub(crate) const ALL_RAW: usize = 7;
    pub(crate) const MAX_LENGTH: usize = (1 << 23) - 1;

    #[inline]
    pub(crate) const fn new(kind: Kind, raw: usize, length: usize) -> u32 {
        (length << 9 | raw << 6) as u32 | kind as u32
    }

    #[inline]
    pub(crate) const fn is(header: u32, kind: Kind) -> bool {
        header & 63 == kind as u32
    }

    #[inline]
    pub(crate) const fn length(header: u32) -> usize {
        (header >> 9) as usize
    }

    #[inline]
    pub(crate) const fn raw(header: u32) -> usize {
        match (header >> 6 & 7) as usize {
            ALL_RAW => length(header),
            raw => raw,
        }
    }
}

/// An object with named fields.
pub(crate) trait Record: Pod {
    const KIND: Kind;
    const RAW: usize;
    const LENGTH: usize = size_of::<Self>() / 4;
}

/// Declares a [`Record`]: first its plain numbers, then its words and references.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$raw_doc:meta])* $raw:ident,)* ; $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub(crate) struct $name {
            $($(#[$raw_doc])* pub(crate) $raw: u32,)*
            $($(#[$field_doc])* pub(crate) $field: $type,)*
        }

        impl $crate::storage::Record for $name {
            const KIND: $crate::storage::Kind = $crate::storage::Kind::$name;
            const RAW: usize = <[&str]>::len(&[$(stringify!($raw)),*]);
        }
    };
}
pub(crate) use record;

/// A reference to a record, or to none. Of two, the lesser is the older.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Ref<T>(pub(crate) Word, PhantomData<T>);

impl<T> Ref<T> {
    pub(crate) const NONE: Self = Ref(Word::NULL, PhantomData);

    #[inline]
    pub(crate) const fn new(word: Word) -> Self {
        Ref(word, PhantomData)
    }
}

impl<T: Record> Ref<T> {
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is_none(&self) -> bool {
        !self.is_some()
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is_some(&self) -> bool {
        T::KIND.is_reached() && !self.0.is_null()
    }
}

impl<T> PartialEq for Ref<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

#[derive(Clone)]
#[repr(C)] // On a device the words come last, so that short instructions reach the other fields.
pub(crate) struct Heap<S: Storage> {
    /// The first free word. All free words are zero, and address zero is never used, so that zero can be no object.
    pub(crate) top: usize,
    /// The top at which a collection is due.
    pub(crate) threshold: usize,
    pub(crate) growth: OnDesktop<Growth>,
    #[cfg(feature = "alloc")]
    pub(super) details_read: super::details::DetailsRead,
    pub(crate) words: S::Heap,
}

/// What decides how far a heap grows, and how much of it is collected.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Growth {
    /// How many words it may have, garbage included.
    pub(crate) limit: u32,
    /// How many of them may be live at a safe point.
    pub(crate) quota: u32,
    pub(super) doublings: u32,
    /// The top after the last collection, and after the last full one.
    pub(super) old: u32,
    pub(super) last_live: u32,
    /// How many collections in a row have left it nearly full.
    pub(crate) futile: u32,
}

/// The most words of a growing heap with this quota. The rest is for what is made between two safe points.
pub(crate) fn heap_size_for(quota: u32) -> u32 {
    (2 * quota + 2 * Limit::EXACT_MEMORY).min(Limit::Memory.maximum())
}

impl<S: Storage> Heap<S> {
    pub(crate) fn new(limit: u32) -> Self {
        let mut heap = Heap {
            words: S::Heap::new(),
            top: 0,
            threshold: 0,
            growth: Default::default(),
            #[cfg(feature = "alloc")]
            details_read: Default::default(),
        };
        heap.open(limit);
        heap
    }

    /// Makes a heap of one that is all zeros.
    pub(crate) fn open(&mut self, quota: u32) {
        let limit = if S::GROWS { heap_size_for(quota) } else { quota };
        (self.top, self.growth) = (1, Growth { limit, quota, doublings: 0, old: 1, last_live: 1, futile: 0 }.into());
        self.plan_next_collection();
    }

    /// Lets it grow as far as any heap can.
    pub(crate) fn lift_quota(&mut self) {
        (self.growth.quota, self.growth.limit) = (Limit::Memory.maximum(), Limit::Memory.maximum());
    }

    /// Takes words from the top. The caller must make whole objects of them before the next collection.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, count: usize) -> Result<usize> {
        self.take(count).map(|(address, _)| address)
    }

    /// As [`Heap::reserve`], and gives the words too.
    #[inline(always)]
    pub(crate) fn take(&mut self, count: usize) -> Result<(usize, &mut [u32])> {
        // An address fits 32 bits. Saying so spares the checks for overflow.
        let address = self.top as u32 as usize;
        let end = address.saturating_add(count);
        if end > self.words.len() {
            if S::GROWS { self.make_room(count) } else { Err(Limit::Memory.into()) }?;
        }
        self.top = end;
        Ok((address, &mut self.words[address..end]))
    }

    /// Makes sure that so many words can be taken.
    #[cold]
    pub(crate) fn make_room(&mut self, count: usize) -> Result<()> {
        if grow(&mut self.words, self.top.saturating_add(count), self.growth.limit as usize) {
            Ok(())
        } else {
            Err(Limit::Memory.into())
        }
    }

    /// Frees all from an address on. Nothing may point there.
    #[inline]
    pub(crate) fn truncate(&mut self, top: usize) {
        self.words[top..self.top].fill(0);
        self.top = top;
    }

    /// An object whose fields are all zero.
    #[inline(always)]
    pub(crate) fn blank(&mut self, kind: Kind, raw: usize, length: usize) -> Result<Word> {
        self.take_object(kind, raw, length).map(|(object, _)| object)
    }

    /// As [`Heap::blank`], and gives its words too, the header first.
    #[inline(always)]
    fn take_object(&mut self, kind: Kind, raw: usize, length: usize) -> Result<(Word, &mut [u32])> {
        if length > header::MAX_LENGTH {
            return Err(Limit::TermSize.into());
        }
        let (address, object) = self.take(1 + length)?;
        object[0] = header::new(kind, raw, length);
        Ok((Word::object(address), object))
    }

    /// As [`Heap::blank`], unless the heap would have to grow.
    #[inline(always)]
    pub(crate) fn blank_in_place(&mut self, kind: Kind, length: usize) -> Option<Word> {
        let address = self.top as u32 as usize;
        let object = self.words.get_mut(address..address + 1 + length).filter(|_| length <= header::MAX_LENGTH)?;
        object[0] = header::new(kind, 0, length);
        self.top = address + 1 + length;
        Some(Word::object(address))
    }

    /// An object whose fields are these words.
    #[inline(always)]
    pub(crate) fn object<const N: usize>(&mut self, kind: Kind, fields: [Word; N]) -> Result<Word> {
        self.write(header::new(kind, 0, N), bytemuck::cast_slice(&fields))
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn add<T: Record>(&mut self, record: T) -> Result<Ref<T>> {
        if !reaches(part::HEAP) {
            return Ok(self.add_cell(record));
        }
        let fields = bytemuck::cast_slice(core::slice::from_ref(&record));
        self.write(header::new(T::KIND, T::RAW, T::LENGTH), fields).map(Ref::new)
    }

    /// A record that is followed by so many null words.
    #[inline(always)]
    pub(crate) fn add_with_tail<T: Record>(&mut self, record: T, tail: u32) -> Result<Ref<T>> {
        let (object, words) = self.take_object(T::KIND, T::RAW, T::LENGTH + tail as usize)?;
        words[1..1 + T::LENGTH].copy_from_slice(bytemuck::cast_slice(core::slice::from_ref(&record)));
        Ok(Ref::new(object))
    }

    /// As [`Heap::object`], unless the heap would have to grow.
    #[inline(always)]
    pub(crate) fn object_in_place<const N: usize>(&mut self, kind: Kind, fields: [Word; N]) -> Option<Word> {
        self.write_in_place(header::new(kind, 0, N), bytemuck::cast_slice(&fields))
    }

    /// As [`Heap::add`], unless the heap would have to grow.
    #[inline(always)]
    pub(crate) fn add_in_place<T: Record>(&mut self, record: T) -> Option<Ref<T>> {
        let fields = bytemuck::cast_slice(core::slice::from_ref(&record));
        self.write_in_place(header::new(T::KIND, T::RAW, T::LENGTH), fields).map(Ref::new)
    }

    #[inline(always)]
    fn write(&mut self, header: u32, fields: &[u32]) -> Result<Word> {
        loop {
            match self.write_in_place(header, fields) {
                Some(object) => return Ok(object),
                None if S::GROWS => self.make_room(1 + fields.len())?,
                None => return Err(Limit::Memory.into()),
            }
        }
    }

    #[inline(always)]
    fn write_in_place(&mut self, header: u32, fields: &[u32]) -> Option<Word> {
        let address = self.top as u32 as usize;
        let object = self.words.get_mut(address..address + 1 + fields.len())?;
        object[0] = header;
        object[1..].copy_from_slice(fields);
        self.top = address + 1 + fields.len();
        Some(Word::object(address))
    }

    /// A copy of one object that shares what its fields point to.
    #[inline(always)]
    pub(crate) fn duplicate(&mut self, object: Word) -> Result<Word> {
        let size = 1 + self.length(object);
        let address = self.reserve(size)?;
        move_words(&mut self.words, object.address()..object.address() + size, address);
        Ok(object.moved_to(address))
    }

    /// A word that is later than every object that exists, and no later than any to come.
    #[inline]
    pub(crate) fn now(&self) -> Word {
        Word::object(self.top)
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(super) fn stretch(&self, start: usize, length: usize) -> &[u32] {
        trusted(&self.words, start, length)
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(super) fn stretch_mut(&mut self, start: usize, length: usize) -> &mut [u32] {
        trusted_mut(&mut self.words, start, length)
    }

    /// The address of a record's first field.
    #[inline(always)] // Also on a device, where it folds.
    fn start_of<T: Record>(&self, record: Ref<T>) -> usize {
        debug_assert!(if reaches(part::HEAP) { self.is(record.0, T::KIND) } else { record.is_some() });
        if reaches(part::HEAP) { record.0.address() + 1 } else { record.0.0 as usize }
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn header(&self, object: Word) -> u32 {
        self.stretch(object.address(), 1)[0]
    }

    /// Whether a word points to an object of this kind.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is(&self, word: Word, kind: Kind) -> bool {
        kind.is_reached() && self.points_to(word, kind)
    }

    #[inline(always)]
    fn points_to(&self, word: Word, kind: Kind) -> bool {
        // Null points to a header of zero, which only a text could have.
        let is_object = if matches!(kind, Kind::Text | Kind::Variable) { word.is_pointer() } else { word.is_object() };
        is_object && header::is(self.header(word), kind)
    }

    /// The head and tail of a word that points to a list.
    #[inline(always)]
    pub(crate) fn cell(&self, word: Word) -> Option<[Word; 2]> {
        cell_in(&self.words, word)
    }

    #[inline(always)]
    pub(crate) fn kind(&self, word: Word) -> Option<Kind> {
        if reaches(part::TERMS) && word.is_pointer() { Kind::from_number(self.header(word) & 63) } else { None }
    }

    #[inline(always)]
    pub(crate) fn length(&self, object: Word) -> usize {
        header::length(self.header(object))
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn field(&self, object: Word, index: usize) -> Word {
        Word(self.stretch(object.address() + 1 + index, 1)[0])
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn set_field(&mut self, object: Word, index: usize, value: Word) {
        self.stretch_mut(object.address() + 1 + index, 1)[0] = value.0;
    }

    #[inline(always)]
    pub(crate) fn fields(&self, object: Word) -> &[Word] {
        bytemuck::cast_slice(&self.words[object.address() + 1..][..self.length(object)])
    }

    #[inline]
    pub(crate) fn fields_mut(&mut self, object: Word) -> &mut [Word] {
        let length = self.length(object);
        bytemuck::cast_slice_mut(&mut self.words[object.address() + 1..][..length])
    }

    /// The addresses of the fields that are words. The end is the address of the next object.
    #[inline(always)]
    pub(crate) fn traced(&self, address: usize) -> Range<usize> {
        let header = self.words[address];
        address + 1 + header::raw(header)..address + 1 + header::length(header)
    }
}

/// As [`Heap::cell`], among the first words of a heap.
#[inline(always)]
pub(crate) fn cell_in(words: &[u32], word: Word) -> Option<[Word; 2]> {
    let is_object = reaches(part::HEAP) && word.is_object();
    match *words.get(is_object.then(|| word.address()..word.address() + 3)?)? {
        [first, head, tail] if first == header::new(Kind::Cons, 0, 2) => Some([Word(head), Word(tail)]),
        _ => None,
    }
}

impl<S: Storage, T: Record> Index<Ref<T>> for Heap<S> {
    type Output = T;

    #[inline(always)] // Also on a device, where it folds.
    fn index(&self, record: Ref<T>) -> &T {
        &bytemuck::cast_slice(self.stretch(self.start_of(record), T::LENGTH))[0]
    }
}

impl<S: Storage, T: Record> IndexMut<Ref<T>> for Heap<S> {
    #[inline(always)] // Also on a device, where it folds.
    fn index_mut(&mut self, record: Ref<T>) -> &mut T {
        &mut bytemuck::cast_slice_mut(self.stretch_mut(self.start_of(record), T::LENGTH))[0]
    }
}
