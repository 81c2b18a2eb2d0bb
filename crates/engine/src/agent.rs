//! The state of one agent. Every reference into its heap that outlives a safe point is among its [`Roots`].

use core::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};

use crate::beliefs::Beliefs;
use crate::fault::Result;
use crate::image::{Action, Limit, Program, Word, feature};
use crate::intentions::{Agenda, Selection, Slots};
use crate::queries::Search;
use crate::storage::{Buffer, Numbering, OnDesktop, Record, Ref, Storage, WithHeap, with_more};
use crate::target::{REACH, part, reaches};
use crate::terms::Terms;

/// The most words of an agent that [`Agent::shrink`] works on.
const SMALL_AGENT: usize = 1 << 12;

/// One agent: its beliefs, events, intentions and mail. A clone goes on exactly as the original would.
#[derive(Clone)]
#[repr(C)] // The shortest instructions of a device reach only the first fields.
pub struct Agent<S: Storage> {
    pub(crate) phase: Phase,
    /// Whether this cycle did something that ends the turn.
    pub(crate) turn_is_over: bool,
    /// Whether the host has percepts for it, which [`Host::sense`](crate::Host::sense) will give.
    pub(crate) has_news: bool,
    /// A limit that the plan which runs next must answer for, such as a collection that freed too little.
    pub(crate) overrun: Option<Limit>,
    pub(crate) sleep: Sleep,
    /// Whether it has its own plans for `kqml_received`, so that no message takes the shortcut.
    pub(crate) handles_mail: bool,
    /// Whether a plan with sub-plans has ended since the last cycle began.
    pub(crate) scope_has_ended: bool,
    /// Whether a deadline has come. The clock is read once, at the start of a turn.
    pub(crate) has_due_timer: bool,
    /// Whether the host has passed over a plan that applies, in the present selection.
    pub(crate) has_skipped: bool,
    /// Whether the defeasible reasoner is at work. It holds words of the heap, so nothing may be collected.
    pub(crate) is_inquiring: bool,
    /// Whether `fuel` is what it has spent ahead of its next turn.
    pub(crate) owes_fuel: bool,
    /// The internal action whose arguments were wrong, until that has been described.
    pub(crate) faulty_action: Option<Action>,
    pub(crate) slots: Slots,
    /// The next word of code.
    pub(crate) pc: u32,
    pub(crate) fuel: u32,
    pub(crate) roots: Roots,
    /// The address of its [`Program`] words.
    pub(crate) program: OnDesktop<u32>,
    /// Up to which size whole numbers can be calculated with, and need no further check, as two halves.
    pub(crate) largest_whole: OnDesktop<[u32; 2]>,
    pub(crate) terms: Terms<S>,
    /// The [`feature`] bits of its image.
    pub(crate) features: u32,
    /// The furthest instruction of a context that has been tried.
    pub(crate) furthest: u32,
    /// Where the step goes on that [`Phase::Gap`] interrupts.
    pub(crate) gap_pc: u32,
    /// For how many cycles percepts or mail have been left waiting.
    pub(crate) cycles_ignored: u32,
    /// How many intentions are in an atomic plan.
    pub(crate) atomic_count: u32,
    pub(crate) serials: Numbering<Serials>,
    /// While it is measured: the most words that were live, and the most taken between two safe points.
    #[cfg(feature = "alloc")]
    pub(crate) heap_peaks: [u32; 2],
}

/// Where in its reasoning cycle an agent is. It may pause in any phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Sense,
    Deliberate,
    Select,
    Act,
    Step,
    /// Waiting intentions look at the beliefs in the middle of a step.
    Gap,
    /// The host asks a question between two turns.
    Query,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sleep {
    Awake,
    /// It has run out of work, and is told so by an event.
    Drowsy,
    Asleep,
}

/// The last number given to each kind of thing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Serials {
    pub(crate) intention: u32,
    pub(crate) message: u32,
    pub(crate) library: u32,
    pub(crate) namespace: u32,
    pub(crate) fact: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Roots {
    pub(crate) selection: Selection,
    pub(crate) agenda: Agenda,
    pub(crate) more: WithHeap<HeapRoots>,
}

with_more!(Roots: HeapRoots);

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct HeapRoots {
    pub(crate) search: Search,
    pub(crate) name: Word,
    pub(crate) beliefs: Beliefs,
    /// Once the plans have been changed: a list of `[routine | label]`, in library order.
    pub(crate) library: Word,
    /// A map from `[namespace | key]` to a property, once there is one.
    pub(crate) properties: Word,
    /// The registers that a query by the host has put aside, and its result.
    pub(crate) interrupted: Word,
}

impl<S: Storage> Agent<S> {
    /// Its terms, for making and reading percepts, actions and results.
    pub fn terms(&mut self) -> &mut Terms<S> {
        &mut self.terms
    }

    /// Its name.
    pub fn name(&self) -> &str {
        self.terms.text_of(self.roots.name)
    }

    /// How many words of its heap are in use, garbage included.
    pub fn heap_words(&self) -> usize {
        self.terms.heap.top
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn uses(&self, feature: u32) -> bool {
        // The features of a device's one program are its reach.
        feature & REACH.features & if reaches(part::SHORTCUTS) { self.features } else { !0 } != 0
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn program_word(&self, word: Program) -> u32 {
        // A device has one program, whose words are constants.
        let image = self.terms.image();
        image.word(if reaches(part::SHORTCUTS) { *self.program } else { image.program(0).unwrap_or(0) } + word as u32)
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn has_option(&self, option: u32) -> bool {
        option & REACH.options != 0 && self.program_word(Program::Options) & option != 0
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn add<T: Record>(&mut self, record: T) -> Result<Ref<T>> {
        self.terms.heap.add(record)
    }

    /// Frees garbage if that is due, for a host that makes many terms between two turns. Its words are stale afterwards.
    #[inline(always)] // Also on a device, where it folds.
    pub fn make_room(&mut self) -> Result<()> {
        if self.terms.heap.is_due() { self.collect_garbage() } else { Ok(()) }
    }

    /// Gives back the memory that it does not need between two turns, if it is so small that this is quick.
    pub fn shrink(&mut self) {
        if self.heap_words() > SMALL_AGENT {
            return;
        }
        if self.collect_unseen().is_ok() {
            self.terms.heap.shrink();
            self.terms.stack.resize(0);
            self.terms.text.resize(0);
        }
    }

    /// Frees all garbage. Every [`Word`] that the caller holds is stale afterwards.
    #[inline(never)]
    pub(crate) fn collect_garbage(&mut self) -> Result<()> {
        fn words<T: Pod>(roots: &mut T) -> &mut [Word] {
            bytemuck::cast_slice_mut(core::slice::from_mut(roots))
        }
        if self.uses(feature::DEFEASIBLE) {
            if self.is_inquiring {
                return Ok(());
            }
            self.spare_memos();
        }
        let most_stack = self.terms.image().limit(Limit::Stack) as usize;
        let Terms { heap, trail, complaint, stack, .. } = &mut self.terms;
        #[cfg(feature = "alloc")]
        let taken = heap.taken_since_collection();
        heap.collect(&mut [words(&mut self.roots), words(trail), words(complaint)], stack)?;
        if S::GROWS && stack.len() > most_stack {
            // The marks of the collector must not leave walks more room than they have without it.
            stack.resize(most_stack);
        }
        if heap.is_nearly_full() {
            self.overrun = Some(Limit::Memory);
        } else if self.overrun == Some(Limit::Memory) {
            self.overrun = None;
        }
        #[cfg(feature = "alloc")]
        self.measure_heap(taken);
        Ok(())
    }

    /// Frees all garbage at a point of the host's choosing, which therefore must not count towards a limit.
    pub(crate) fn collect_unseen(&mut self) -> Result<()> {
        let (overrun, futile) = (self.overrun, core::mem::take(&mut self.terms.heap.growth.futile));
        self.terms.heap.demand_collection();
        let collected = self.collect_garbage();
        (self.overrun, self.terms.heap.growth.futile) = (overrun, futile);
        collected
    }

    /// Whether so many more words can be live. Every [`Word`] that the caller holds is stale afterwards.
    #[inline]
    pub(crate) fn has_room_for(&mut self, words: usize) -> Result<bool> {
        let (heap, quota) = (&self.terms.heap, self.terms.image().limit(Limit::Memory));
        if heap.top + words <= quota as usize {
            return Ok(true);
        }
        // Garbage then decides only where most of a large heap has been live, which a search refuses.
        let is_cheap = quota <= 2 * Limit::EXACT_MEMORY || words > heap.top / 8;
        if S::GROWS && (is_cheap || heap.taken_since_collection() > heap.top / 8) {
            // A memo is no part of a state, so it must not take the room.
            self.roots.beliefs.memos = Word::NULL;
            self.collect_unseen()?;
        }
        Ok(self.terms.heap.top + words <= quota as usize)
    }
}

impl<S: Storage, T: Record> Index<Ref<T>> for Agent<S> {
    type Output = T;

    #[inline(always)] // Also on a device, where it folds.
    fn index(&self, record: Ref<T>) -> &T {
        &self.terms.heap[record]
    }
}

impl<S: Storage, T: Record> IndexMut<Ref<T>> for Agent<S> {
    #[inline(always)] // Also on a device, where it folds.
    fn index_mut(&mut self, record: Ref<T>) -> &mut T {
        &mut self.terms.heap[record]
    }
}

/// Changes a list that lies in a record, and so in the same heap as its members.
macro_rules! change_list {
    ($agent:ident[$owner:expr].$field:ident.$method:ident($($argument:expr),*)) => {{
        let mut list = $agent[$owner].$field;
        list.$method(&mut $agent.terms.heap, $($argument),*);
        $agent[$owner].$field = list;
    }};
}
pub(crate) use change_list;
