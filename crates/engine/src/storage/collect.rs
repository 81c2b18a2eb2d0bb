//! The collector: it marks what the roots reach, and slides that down in place.
//!
//! Sliding keeps objects in the order of their age, and needs no second heap. A bit marks each live word, so an
//! object's new address is the number of bits before it.
//!
//! In a large heap, what survived the last collection is mostly taken to be live. It is then only scanned, in order,
//! for pointers to younger objects, which is several times cheaper than marking it and needs no write barrier.

use super::{Buffer, Heap, Storage, grow, move_words};
use crate::fault::Result;
use crate::image::{Limit, Word};
use crate::target::{part, reaches};

/// The free words of a new agent.
const LEAST_ROOM: usize = 192;
/// The live words that a new agent has space for, so that a small one never has to grow.
const LEAST_LIVE: usize = 128;
/// The free words of an agent that has shrunk.
const MAIL_ROOM: usize = 24;
/// How often the room of an agent that never rests doubles, once for each collection. It then fits a second-level cache.
const BUSY_DOUBLINGS: u32 = 8;
/// How many of those an agent keeps when it rests. Many agents that each do a little must fit a cache together.
const KEPT_DOUBLINGS: u32 = 3;
/// With fewer live words than this, room is cheaper than collecting.
const LARGE: usize = 1 << 22;
/// With fewer old words than this, every collection is a full one.
const LEAST_OLD: usize = 1 << 12;
/// Collecting costs no fuel. An agent that failing plans does not help would do nothing else, and hold up the others.
const MOST_FUTILE: u32 = 24;
/// The fewest objects that can wait to be scanned.
const LEAST_PENDING: usize = 6;

struct Marks<'a> {
    /// Below `young`, a bit is set only for the header of an object that points above it.
    bits: &'a mut [u32],
    young: Word,
    /// Marked objects whose fields have not been scanned.
    pending: &'a mut [u32],
    count: usize,
    /// Whether `pending` had no room for some object, which a pass over the marks must then find.
    overflowed: bool,
}

impl Marks<'_> {
    #[inline(always)]
    fn mark<S: Storage>(&mut self, heap: &Heap<S>, word: Word) {
        let address = word.address();
        if word < self.young || !word.is_pointer() || self.bits[address / 32] >> (address % 32) & 1 == 1 {
            return;
        }
        let (mut block, mut count) = (address / 32, 1 + heap.length(word) + address % 32);
        let mut ones = u32::MAX << (address % 32);
        while count > 32 {
            self.bits[block] |= ones;
            (block, count, ones) = (block + 1, count - 32, u32::MAX);
        }
        self.bits[block] |= ones & u32::MAX >> (32 - count);
        match self.pending.get_mut(self.count) {
            Some(cell) => (*cell, self.count) = (address as u32, self.count + 1),
            None => self.overflowed = true,
        }
    }

    fn drain<S: Storage>(&mut self, heap: &Heap<S>) {
        while self.count > 0 {
            self.count -= 1;
            for &field in &heap.words[heap.traced(self.pending[self.count] as usize)] {
                self.mark(heap, Word(field));
            }
        }
    }

    fn mark_from<S: Storage>(&mut self, heap: &Heap<S>, roots: &[&mut [Word]]) {
        for &root in roots.iter().flat_map(|group| group.iter()) {
            self.mark(heap, root);
            self.drain(heap);
        }
        let mut address = 1;
        while reaches(part::SHORTCUTS) && address < self.young.address() {
            let fields = heap.traced(address);
            for &field in &heap.words[fields.clone()] {
                if Word(field) >= self.young && Word(field).is_pointer() {
                    self.bits[address / 32] |= 1 << (address % 32);
                    self.mark(heap, Word(field));
                    self.drain(heap);
                }
            }
            address = fields.end;
        }
        while core::mem::take(&mut self.overflowed) {
            let mut from = 0;
            while let Some(address) = next_marked(self.bits, from) {
                (self.pending[0], self.count) = (address as u32, 1);
                self.drain(heap);
                from = heap.traced(address).end;
            }
        }
    }
}

#[inline(always)]
fn next_marked(bits: &[u32], from: usize) -> Option<usize> {
    let rest = bits.get(from / 32)? >> (from % 32);
    if rest != 0 {
        return Some(from + rest.trailing_zeros() as usize);
    }
    let block = from / 32 + 1 + bits[from / 32 + 1..].iter().position(|&block| block != 0)?;
    Some(block * 32 + bits[block].trailing_zeros() as usize)
}

impl<S: Storage> Heap<S> {
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is_due(&self) -> bool {
        reaches(part::HEAP) && self.top > self.threshold
    }

    pub(crate) fn taken_since_collection(&self) -> usize {
        self.top.saturating_sub(self.growth.old as usize)
    }

    /// Makes the next collection a full one, and due at once.
    pub(crate) fn demand_collection(&mut self) {
        (self.threshold, self.growth.last_live, self.growth.doublings) = (0, 0, 0);
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn put_off_collection(&mut self) {
        self.threshold += LEAST_ROOM << BUSY_DOUBLINGS;
    }

    /// Whether a collection has left more than the quota, or so little free that the agent would do little but collect.
    pub(crate) fn is_nearly_full(&self) -> bool {
        (S::GROWS && self.top > self.growth.quota as usize) || self.words.len().saturating_sub(self.top) < self.top / 8
    }

    /// Frees all that the roots do not reach, and updates them. No other word may be held across this call.
    pub(crate) fn collect(&mut self, roots: &mut [&mut [Word]], scratch: &mut S::Stack) -> Result<()> {
        if !reaches(part::SHORTCUTS) {
            return self.collect_from(1, roots, scratch);
        }
        self.growth.doublings = BUSY_DOUBLINGS.min(self.growth.doublings + 1);
        let old = self.growth.old as usize;
        if old >= LEAST_OLD && old < 2 * self.growth.last_live as usize {
            self.collect_from(old, roots, scratch)?;
            if !self.is_nearly_full() {
                self.growth.futile = 0;
                return Ok(());
            }
        }
        self.collect_from(1, roots, scratch)?;
        self.growth.last_live = self.top as u32;
        self.growth.futile = if self.is_nearly_full() { self.growth.futile.saturating_add(1) } else { 0 };
        if self.growth.futile < MOST_FUTILE { Ok(()) } else { Err(Limit::Memory.into()) }
    }

    /// Frees the garbage from an address on.
    #[inline(never)]
    fn collect_from(&mut self, young: usize, roots: &mut [&mut [Word]], scratch: &mut S::Stack) -> Result<()> {
        let (young, blocks) = (if reaches(part::SHORTCUTS) { young } else { 1 }, self.top.div_ceil(32));
        if S::GROWS {
            grow(scratch, 2 * blocks + LEAST_PENDING, usize::MAX);
        }
        if scratch.len() < 2 * blocks + LEAST_PENDING {
            return Err(Limit::Stack.into());
        }
        let (bits, rest) = scratch.split_at_mut(blocks);
        bits.fill(0);
        Marks { bits, young: Word::object(young), pending: rest, count: 0, overflowed: false }.mark_from(self, roots);

        let first = young / 32;
        let older = bits.get(first).map_or(0, |block| (block & ((1 << (young % 32)) - 1)).count_ones());
        let mut live = young as u32 - older;
        for (before, block) in rest.iter_mut().zip(bits.iter()).skip(first) {
            if *block != 0 {
                (*before, live) = (live, live + block.count_ones());
            }
        }
        // What has lived long lies in one run at the bottom, and stays where it is.
        let full_blocks = bits.iter().enumerate().take_while(|&(at, &block)| block | u32::from(at == 0) == u32::MAX);
        let settled = Word::object(if young == 1 && reaches(part::SHORTCUTS) {
            let count = full_blocks.count();
            32 * count + bits.get(count).map_or(0, |block| (block | u32::from(count == 0)).trailing_ones() as usize)
        } else {
            young
        });
        let moved = |word: Word| {
            if word < settled || !word.is_pointer() {
                return word;
            }
            let (block, bit) = (word.address() / 32, word.address() % 32);
            word.moved_to((rest[block] + (bits[block] & ((1 << bit) - 1)).count_ones()) as usize)
        };
        for root in roots.iter_mut().flat_map(|group| group.iter_mut()) {
            *root = moved(*root);
        }
        let mut from = 0;
        while young > 1
            && let Some(address) = next_marked(bits, from).filter(|&address| address < young)
        {
            let fields = self.traced(address);
            from = fields.end;
            self.words[fields].iter_mut().for_each(|field| *field = moved(Word(*field)).0);
        }
        let (mut from, mut to) = (young, young);
        while let Some(start) = next_marked(bits, from) {
            from = start;
            while bits.get(from / 32).is_some_and(|block| block >> (from % 32) & 1 == 1) {
                let fields = self.traced(from);
                from = fields.end;
                for field in &mut self.words[fields] {
                    *field = moved(Word(*field)).0;
                }
            }
            if start != to {
                move_words(&mut self.words, start..from, to);
            }
            to += from - start;
        }
        self.truncate(to);
        self.plan_next_collection();
        Ok(())
    }

    #[inline]
    pub(crate) fn note_rest(&mut self) {
        if reaches(part::SHORTCUTS) {
            self.growth.doublings = self.growth.doublings.min(KEPT_DOUBLINGS);
        }
    }

    /// Gives back the free words, but for those of a small message. The heap grows again as it must.
    pub(crate) fn shrink(&mut self) {
        self.words.resize(self.words.len().min(self.top + MAIL_ROOM));
    }

    /// Has the next collection leave the least room, as many copies of this heap will be kept.
    pub(crate) fn keep_small(&mut self) {
        self.growth.doublings = 0;
    }

    pub(super) fn plan_next_collection(&mut self) {
        if !reaches(part::SHORTCUTS) {
            self.threshold = (self.words.len() + self.top) / 2;
            return;
        }
        self.growth.old = self.top as u32;
        let multiple = if self.top < LARGE { self.growth.doublings.clamp(1, 3) as usize } else { 1 };
        let room = (LEAST_ROOM << self.growth.doublings.saturating_sub(1)).max(multiple * self.top);
        let wanted = (self.top.max(LEAST_LIVE) + room + room / 4).min(self.growth.limit as usize).max(self.top);
        if self.words.len() < wanted || self.words.len() > 4 * wanted {
            self.words.resize(wanted);
        }
        // Between two safe points an agent cannot collect, so where room is short half of it is held back.
        let free = self.words.len().saturating_sub(self.top);
        self.threshold = self.top + if free >= room + room / 4 { (free - room / 4).min(2 * room) } else { free / 2 };
        if S::GROWS {
            let quota = self.growth.quota;
            let slack = if quota > Limit::EXACT_MEMORY { self.top + self.top / 8 } else { 0 };
            self.threshold = self.threshold.min(slack.max(quota as usize));
        }
    }
}
