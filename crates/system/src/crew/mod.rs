//! Running on several threads, with the output of one.
//!
//! The next agents in line are copied, and the copies take their turns early and together, as far as each can by
//! itself. The turns are then given in the usual order. An agent that nothing has reached meanwhile is replaced by its
//! copy, and any other takes its turn as if there had been none.

mod draft;

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::roster::Seat;
use crate::services::Patterns;
use crate::system::System;
pub(crate) use draft::Draft;

/// How many turns each thread may run ahead.
const TURNS_PER_THREAD: usize = 32;
/// Turns that use less fuel than this are over before another thread has woken.
const LEAST_PACE: u32 = 128;
/// A copy of this many words costs a small part of what a unit of fuel does.
const WORDS_PER_FUEL: usize = 32;
/// How many of the last turns the pace mostly reflects.
const REMEMBERED_TURNS: u32 = 8;
const LONGEST_PAUSE: usize = 4096;

/// The threads of a system, and what they have worked out.
pub(crate) struct Crew {
    /// All threads but the system's own.
    helpers: ThreadPool,
    /// The first agents in line, in order.
    drafts: VecDeque<(Seat, Option<Box<Draft>>)>,
    /// The fuel that a turn has used of late.
    pace: u32,
    /// By how many the drafts that were used outnumber those that were not, since the crew last ran.
    balance: isize,
    /// For how many turns the crew rests after most of its work was in vain, and how many of those are left.
    pause: usize,
    pause_left: usize,
}

impl Crew {
    /// A crew for two or more threads.
    pub(crate) fn new(threads: usize) -> Result<Crew, String> {
        let helpers = ThreadPoolBuilder::new().num_threads(threads - 1).build();
        let helpers = helpers.map_err(|error| format!("cannot start {threads} threads: {error}"))?;
        Ok(Crew { helpers, drafts: VecDeque::new(), pace: LEAST_PACE, balance: 0, pause: 0, pause_left: 0 })
    }

    /// The draft for the agent whose turn it is. Those before it are of agents that have gone.
    pub(crate) fn take_draft(&mut self, seat: Seat) -> Option<Box<Draft>> {
        let draft = std::iter::from_fn(|| self.drafts.pop_front()).find(|(own, _)| *own == seat)?.1;
        self.balance -= isize::from(draft.is_some());
        draft
    }

    /// Takes note of a turn, and of whether its draft was of use.
    pub(crate) fn note_turn(&mut self, fuel: u32, was_drafted: bool) {
        self.pace = self.pace - self.pace / REMEMBERED_TURNS + fuel / REMEMBERED_TURNS;
        self.balance += 2 * isize::from(was_drafted);
        self.pause_left = self.pause_left.saturating_sub(1);
    }

    fn is_worth_starting(&mut self) -> bool {
        if !self.drafts.is_empty() {
            return false;
        }
        match std::mem::take(&mut self.balance) {
            0 => {}
            1.. => self.pause /= 2,
            _ => {
                self.pause = (2 * self.pause).clamp(2, LONGEST_PAUSE);
                self.pause_left = self.pause;
            }
        }
        self.pause_left == 0 && self.pace >= LEAST_PACE
    }
}

impl System {
    /// Has the crew work out the next turns, where that is likely to save time.
    #[inline(never)]
    pub(crate) fn run_ahead(&mut self) {
        let System { crew: Some(crew), schedule, roster, build, time, is_followed: false, .. } = self else { return };
        if !crew.is_worth_starting() || schedule.line().nth(1).is_none() {
            return;
        }
        let helper_count = crew.helpers.current_num_threads();
        crew.drafts.extend(schedule.line().take((1 + helper_count) * TURNS_PER_THREAD).map(|seat| (seat, None)));
        crew.drafts.iter().for_each(|&(seat, _)| roster[seat].is_touched = false);

        let (roster, most_words) = (&*roster, crew.pace as usize * WORDS_PER_FUEL);
        let (count, queue) = (crew.drafts.len(), Mutex::new(crew.drafts.iter_mut()));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            let mut patterns = Patterns::default();
            while let Some((seat, draft)) = next() {
                let member = &roster[*seat];
                let agent = member.agent.as_ref().filter(|agent| agent.heap_words() <= most_words);
                *draft = agent.map(|agent| Box::new(Draft::new(agent.clone(), member, build, time, &mut patterns)));
            }
        };
        crew.helpers.in_place_scope(|scope| {
            (0..helper_count.min(count - 1)).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
}
