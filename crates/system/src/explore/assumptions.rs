//! What the search takes for granted about each program, so as to merge states. It starts with the most.
//!
//! Each move that is studied also tests the assumptions. When one proves false after it has been relied on, it is
//! dropped and the search starts again. A verdict therefore rests only on what held in every state that was looked at.

use std::sync::Arc;

use conatus_engine::{Package, detail};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::world::Key;

/// How far an agent's turns may be taken before they are due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lookahead {
    /// Not at all, as mail, a percept or a query may come between.
    #[default]
    Never,
    /// While it waits for no action.
    WhileFree,
    /// Also while it does, as its intentions have nothing to do with each other, and only one can ever move.
    Always,
}

/// What studying a move has shown of a program.
pub(super) enum Finding {
    /// No more than this is sound.
    AtMost(Lookahead),
    /// A turn has taken more than half of its fuel.
    ShortOfFuel,
    /// An action has had to wait after a choice in its condition.
    DrawnCondition,
    /// A turn was taken ahead, and read or changed these predicates.
    Used(Lookahead, Vec<u32>),
    /// A query reads the beliefs of this predicate.
    Observed(u32),
    /// A query reads the goals of this predicate.
    ObservedGoal(u32),
    /// A program has read these [`detail`]s, or is so near to its memory limit that it could.
    Read(u8),
    /// A message has found no room, which its sender must be told.
    MailRefused,
    /// An agent would perceive these, each with its predicate.
    Perceives(Arc<str>, FxHashSet<(u32, Package)>),
}

#[derive(Clone)]
pub(super) struct Habits {
    pub(super) lookahead: Lookahead,
    pub(super) observed: FxHashSet<u32>,
    pub(super) observed_goals: FxHashSet<u32>,
    /// The predicates whose percepts are not always the same.
    pub(super) changing: FxHashSet<u32>,
    pub(super) is_short_of_fuel: bool,
    /// Whether trying a waiting action again can go otherwise, though no fact has changed.
    pub(super) has_drawn_condition: bool,
    used: Lookahead,
    relied_on: FxHashSet<u32>,
}

impl Habits {
    pub(super) fn is_observed(&self, predicate: u32) -> bool {
        let is_any = predicate == Key::ANYTHING.predicate && !self.observed.is_empty();
        is_any || self.observed.contains(&predicate) || self.observed.contains(&Key::ANYTHING.predicate)
    }

    pub(super) fn may_change(&self, predicate: u32) -> bool {
        self.changing.contains(&predicate) || (predicate == Key::ANYTHING.predicate && !self.changing.is_empty())
    }
}

#[derive(Default)]
pub(super) struct Assumptions {
    programs: FxHashMap<u32, Habits>,
    /// What each agent has first perceived.
    first_percepts: FxHashMap<Arc<str>, FxHashSet<(u32, Package)>>,
    pub(super) are_broken: bool,
    unknown: Habits,
    /// The [`detail`]s that states keep.
    pub(super) details: u8,
    /// Whether a message can be refused, so that its receiver takes part in the move that sends it.
    pub(super) refuses_mail: bool,
}

impl Default for Habits {
    fn default() -> Self {
        let (observed, observed_goals, changing, is_short_of_fuel, has_drawn_condition, used, relied_on) =
            Default::default();
        Habits {
            lookahead: Lookahead::Always,
            observed,
            observed_goals,
            changing,
            is_short_of_fuel,
            has_drawn_condition,
            used,
            relied_on,
        }
    }
}

impl Assumptions {
    pub(super) fn new(merges: bool, details: u8) -> Self {
        let mut assumptions = Assumptions { details, ..Assumptions::default() };
        if !merges {
            assumptions.stop_merging();
        }
        assumptions
    }

    fn all_habits(&mut self) -> impl Iterator<Item = &mut Habits> {
        self.programs.values_mut().chain([&mut self.unknown])
    }

    fn stop_merging(&mut self) {
        self.forbid_lookahead();
        self.all_habits().for_each(|habits| _ = habits.observed.insert(Key::ANYTHING.predicate));
    }

    /// Has no turn of any program be taken ahead.
    pub(super) fn forbid_lookahead(&mut self) {
        self.are_broken |= self.programs.values().any(|habits| habits.used > Lookahead::Never);
        self.all_habits().for_each(|habits| habits.lookahead = Lookahead::Never);
    }

    fn keep(&mut self, mut details: u8) {
        if details & detail::LAYOUT != 0 {
            // A longer number takes more room, and so does a percept.
            details |= detail::MESSAGE_NUMBERS;
            self.stop_merging();
        }
        self.are_broken |= details & !self.details != 0;
        self.details |= details;
    }

    pub(super) fn of(&self, program: u32) -> &Habits {
        self.programs.get(&program).unwrap_or(&self.unknown)
    }

    pub(super) fn take_in(&mut self, program: u32, finding: Finding) {
        let habits = self.programs.entry(program).or_insert_with(|| self.unknown.clone());
        match finding {
            Finding::AtMost(lookahead) => habits.lookahead = habits.lookahead.min(lookahead),
            Finding::ShortOfFuel => {
                habits.lookahead = Lookahead::Never;
                self.are_broken |= !std::mem::replace(&mut habits.is_short_of_fuel, true);
            }
            Finding::DrawnCondition => {
                // A turn that is taken ahead leaves its first try to the next one.
                habits.lookahead = Lookahead::Never;
                self.are_broken |= !std::mem::replace(&mut habits.has_drawn_condition, true);
            }
            Finding::Used(lookahead, reads) => {
                habits.used = habits.used.max(lookahead);
                habits.relied_on.extend(reads);
            }
            Finding::Observed(predicate) => {
                self.are_broken |=
                    !habits.observed.contains(&Key::ANYTHING.predicate) && habits.observed.insert(predicate);
            }
            Finding::ObservedGoal(predicate) => self.are_broken |= habits.observed_goals.insert(predicate),
            Finding::Read(details) => return self.keep(details),
            Finding::MailRefused => self.are_broken |= !std::mem::replace(&mut self.refuses_mail, true),
            Finding::Perceives(name, percepts) => {
                let first = self.first_percepts.entry(name).or_insert_with(|| percepts.clone());
                habits.changing.extend(first.symmetric_difference(&percepts).map(|&(predicate, _)| predicate));
            }
        }
        self.are_broken |=
            habits.used > habits.lookahead || habits.relied_on.iter().any(|&predicate| habits.may_change(predicate));
    }

    /// Forgets what has been relied on, as the search starts again.
    pub(super) fn start_again(&mut self) {
        self.are_broken = false;
        for habits in self.programs.values_mut() {
            (habits.used, habits.relied_on) = Default::default();
        }
    }
}
