//! What can follow a state. All of it comes from the memo; what that lacks is noted, to be studied.

use super::Space;
use super::facts::toggle;
use super::memo::{Effect, Gap, Operation, Subject};
use super::state::State;
use crate::directed::{Happening, Move};
use crate::mover::Mover;
use crate::passage::{Passage, Situation};
use crate::roster::Seat;

/// A way from one state to the next.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Who takes it.
    pub mover: Mover,
    /// How long it takes.
    pub ticks: u64,
    /// Whether it has an action, a message or an event.
    pub acts: bool,
    /// Where the next state ends among the bytes of the expansion.
    end: usize,
    /// Where its glimpses start and end among those of the expansion.
    glimpses: [u32; 2],
}

/// An operation whose effects on a state are not known yet.
pub struct Lack {
    pub(super) gap: Gap,
    pub(super) operation: Operation,
    pub(super) state: State,
    pub(super) is_deadlock: bool,
}

/// What is true in a state and what follows it. One serves for many states in turn.
#[derive(Default)]
pub struct Expansion {
    /// A bit for each state formula that holds: in the state, and an instant later, when `did` and `overflow` are over.
    pub truths: [u64; 2],
    /// The ticks until the next deadline, if agents can move meanwhile.
    pub deadline: Option<u64>,
    /// All that has been lacking since this was last taken.
    pub lacks: Vec<Lack>,
    steps: Vec<Step>,
    bytes: Vec<u8>,
    glimpses: Vec<u64>,
    /// For each step its moves, if they are wanted.
    moves: Option<Vec<Vec<Move>>>,
    states: [State; 3],
    answer: Vec<u64>,
}

impl Expansion {
    /// One that also notes the moves of each step.
    pub fn with_moves() -> Self {
        Expansion { moves: Some(Vec::new()), ..Expansion::default() }
    }

    /// The moves of a step, if it notes them.
    pub fn moves_of(&self, step: usize) -> &[Move] {
        self.moves.as_ref().and_then(|moves| moves.get(step)).map_or(&[], Vec::as_slice)
    }

    /// The [`Expansion::truths`] at each point in the course of a step at which they may differ.
    #[inline]
    pub fn glimpses(&self, Step { glimpses: [start, end], .. }: Step) -> &[u64] {
        &self.glimpses[start as usize..end as usize]
    }

    /// Each step, and the state that it leads to.
    #[inline]
    pub fn steps(&self) -> impl Iterator<Item = (Step, &[u8])> {
        let mut start = 0;
        self.steps.iter().map(move |&step| (step, &self.bytes[std::mem::replace(&mut start, step.end)..step.end]))
    }
}

struct Expander<'a> {
    space: &'a Space,
    lacks: &'a mut Vec<Lack>,
    steps: &'a mut Vec<Step>,
    bytes: &'a mut Vec<u8>,
    glimpses: &'a mut Vec<u64>,
    deadline: &'a mut Option<u64>,
    moves: Option<&'a mut Vec<Vec<Move>>>,
    /// The moves of the step that is being put together, if they are wanted.
    pending: Vec<Move>,
    answer: &'a mut Vec<u64>,
}

impl Space {
    /// Works out what is true in a state, and what follows it. Says whether that is complete; if not, the
    /// expansion's lacks must be learnt first. From no state, there is a step to each that a run can start in.
    ///
    /// Whether agents have overrun their tick there is for the search to find, with [`Overruns`](crate::Overruns).
    pub fn expand(&self, bytes: Option<&[u8]>, has_overrun: bool, expansion: &mut Expansion) -> bool {
        let known = expansion.lacks.len();
        let (mut expander, [state, next, aged]) = Expander::new(self, expansion);
        let Some(bytes) = bytes else {
            expander.take(Operation::Begin, Mover::Nobody, 0, &self.unborn, next);
            return expansion.lacks.len() == known;
        };
        self.decode(bytes, state);
        let is_deadlock = expander.take_all_steps(state, has_overrun, next, aged);
        if expander.lacks.len() == known {
            let now = expander.judge(Subject { state, is_deadlock });
            let is_same = std::mem::take(&mut state.last_step) == 0;
            expansion.truths = [now, if is_same { now } else { expander.judge(Subject { state, is_deadlock }) }];
        }
        expansion.lacks.len() == known
    }

    #[inline]
    pub(super) fn decode(&self, bytes: &[u8], state: &mut State) {
        state.decode(bytes, |society| self.catalogue.societies[society as usize].seats);
    }
}

impl<'a> Expander<'a> {
    #[inline]
    fn new(space: &'a Space, expansion: &'a mut Expansion) -> (Self, &'a mut [State; 3]) {
        let Expansion { lacks, steps, bytes, glimpses, deadline, moves, states, answer, .. } = expansion;
        glimpses.clear();
        *deadline = None;
        steps.clear();
        bytes.clear();
        moves.iter_mut().for_each(Vec::clear);
        (
            Expander {
                space,
                lacks,
                steps,
                bytes,
                glimpses,
                deadline,
                moves: moves.as_mut(),
                pending: Vec::new(),
                answer,
            },
            states,
        )
    }

    /// The effects of an operation, or none while they are lacking.
    #[inline(always)]
    fn ask(&mut self, operation: Operation, subject: Subject<'_>) -> &'a [Effect] {
        let found = self.space.memo.effects(operation, subject, &self.space.catalogue, self.answer);
        found.unwrap_or_else(|gap| self.lack(gap, operation, subject))
    }

    #[cold]
    fn lack(&mut self, gap: Gap, operation: Operation, Subject { state, is_deadlock }: Subject<'_>) -> &'a [Effect] {
        self.lacks.push(Lack { gap, operation, state: state.clone(), is_deadlock });
        &[]
    }

    /// A bit for each state formula that holds.
    #[inline(always)]
    fn judge(&mut self, subject: Subject<'_>) -> u64 {
        let mut truths = 0;
        for number in 0..self.space.formulas.len() {
            truths |= u64::from(!self.ask(Operation::Judge(number), subject).is_empty()) << number;
        }
        truths
    }

    /// Judges the state with each mind that an agent has in the course of its turn.
    #[inline(never)]
    fn judge_glimpses(&mut self, seat: Seat, minds: &[u32], state: &mut State) {
        let own = state.minds[seat.0 as usize];
        for &mind in minds {
            state.minds[seat.0 as usize] = mind;
            let truths = self.judge(Subject { state, is_deadlock: false });
            self.glimpses.push(truths);
        }
        state.minds[seat.0 as usize] = own;
    }

    /// Takes each step, and says whether the state is a deadlock.
    #[inline]
    fn take_all_steps(&mut self, state: &State, has_overrun: bool, next: &mut State, aged: &mut State) -> bool {
        let (catalogue, known) = (&self.space.catalogue, self.lacks.len());
        let society = catalogue.society(state);
        if society.is_stopped {
            self.repeat(state, next);
            return false;
        }
        for (seat, _) in (0..).map(Seat).zip(&state.minds).filter(|(_, mind)| **mind != 0) {
            self.take(Operation::Turn(seat), Mover::Agent(seat.0), 0, state, next);
        }
        let turns = self.steps.len();
        self.finish_due(0, state, next);
        for number in 0..society.notices.iter().take_while(|(delay, _)| *delay == 0).count() {
            self.take(Operation::Notice(number), Mover::Due, 0, state, next);
        }
        let before_events = self.steps.len();
        if self.space.has_events {
            self.take(Operation::Event, Mover::World, 0, state, next);
        }
        let is_busy = self.steps.iter().any(|step| matches!(step.mover, Mover::Agent(_) | Mover::Due));
        let may_wait = catalogue.has_timers || !state.running.is_empty() || !society.notices.is_empty();
        if self.lacks.len() > known || (is_busy && !may_wait) {
            return false;
        }
        let timers = catalogue.minds_of(state).filter_map(|(_, mind)| mind.delay());
        let timer = timers.chain(society.notices.first().map(|&(delay, _)| delay)).min();
        let delay = timer.into_iter().chain(state.running.iter().map(|running| running.delay)).min();
        // A wait that is being timed can tell an overrun, as if its deadline were endlessly far.
        let is_timing = || catalogue.minds_of(state).any(|(_, mind)| mind.is_timing);
        let delay = delay.or_else(|| (is_busy && is_timing()).then_some(u64::MAX));
        *self.deadline = delay.filter(|_| is_busy);
        let may_happen = !self.steps.is_empty();
        // A duration or a notice that is over ends before any more time passes.
        let has_overrun = has_overrun && before_events == turns;
        match (Situation { is_busy, has_overrun, delay, is_interruptible: may_happen }).passage() {
            Passage::Unbounded if !is_busy => {
                self.repeat(state, next);
                if may_happen && is_timing() {
                    self.age(1, state, aged);
                    self.emit(Mover::World, 1, false, aged);
                }
                return !may_happen && catalogue.minds_of(state).any(|(_, mind)| mind.agent.has_intentions());
            }
            Passage::None | Passage::Unbounded => {}
            Passage::Ticks(ticks) => {
                self.age(ticks, state, aged);
                // If only durations can end next, the state in between shows nothing that the one before it did not.
                if !may_happen && timer != Some(ticks) {
                    self.finish_due(ticks, aged, next);
                } else {
                    self.emit(if is_busy { Mover::Deadline } else { Mover::Clock }, ticks, false, aged);
                }
            }
        }
        false
    }

    fn repeat(&mut self, state: &State, next: &mut State) {
        next.copy_from(state);
        next.last_step = 0;
        self.emit(Mover::Nobody, 0, false, next);
    }

    #[inline]
    fn finish_due(&mut self, ticks: u64, state: &State, next: &mut State) {
        for running in state.running.iter().filter(|running| running.delay == 0) {
            let seat = self.space.catalogue.jobs[running.job as usize].seat;
            let mover = if ticks == 0 { Mover::Due } else { Mover::Clock };
            self.take(Operation::Finish(seat, running.job), mover, ticks, state, next);
        }
    }

    fn age(&mut self, ticks: u64, state: &State, aged: &mut State) {
        aged.copy_from(state);
        self.pending
            .extend(self.moves.is_some().then(|| Move { happening: Happening::Wait(ticks), choices: Vec::new() }));
        aged.running.iter_mut().for_each(|running| running.delay -= ticks);
        let catalogue = &self.space.catalogue;
        let notices = (!catalogue.society(state).notices.is_empty()).then_some(Operation::AgeNotices(ticks));
        let mut last_step = 0;
        for operation in catalogue.minds_of(state).map(|(seat, _)| Operation::Age(seat, ticks)).chain(notices) {
            for effect in self.ask(operation, Subject { state: aged, is_deadlock: false }) {
                self.apply(operation, effect, aged);
                last_step = last_step.max(effect.last_step);
            }
        }
        aged.last_step = last_step;
    }

    /// Takes a step for each effect of an operation.
    #[inline(always)]
    fn take(&mut self, operation: Operation, mover: Mover, ticks: u64, state: &State, next: &mut State) {
        for effect in self.ask(operation, Subject { state, is_deadlock: false }) {
            let earlier = self.pending.len();
            next.copy_from(state);
            next.last_step = 0;
            if let (Operation::Turn(seat), false) = (operation, effect.glimpses.is_empty()) {
                self.judge_glimpses(seat, &effect.glimpses[..effect.early_glimpses], next);
            }
            if self.moves.is_some() {
                let happening = self.space.happening(operation, state);
                self.pending.extend(happening.map(|happening| Move { happening, choices: effect.choices.to_vec() }));
            }
            self.apply(operation, effect, next);
            if let (Operation::Turn(seat), true) = (operation, effect.early_glimpses < effect.glimpses.len()) {
                // The effects of an action never show ahead of its `did`.
                next.last_step = if effect.wakes { effect.last_step } else { 0 };
                self.judge_glimpses(seat, &effect.glimpses[effect.early_glimpses..], next);
            }
            next.last_step = effect.last_step;
            for &(seat, message) in &effect.mail {
                let delivery = Operation::Deliver(seat, message);
                for effect in self.ask(delivery, Subject { state: next, is_deadlock: false }) {
                    self.apply(delivery, effect, next);
                    next.last_step = next.last_step.max(effect.last_step);
                }
            }
            if effect.wakes && self.space.catalogue.has_draws {
                self.wake(next);
            }
            self.emit(mover, ticks, effect.acts, next);
            effect.society.iter().for_each(|society| self.emit_endings(&society.1, next));
            self.pending.truncate(earlier);
        }
    }

    #[inline(never)]
    fn wake(&mut self, state: &mut State) {
        let sleepers = self.space.catalogue.minds_of(state).filter(|(_, mind)| mind.awaits_change());
        for waking in Vec::from_iter(sleepers.map(|(seat, _)| Operation::Wake(seat))) {
            for effect in self.ask(waking, Subject { state, is_deadlock: false }) {
                self.apply(waking, effect, state);
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, operation: Operation, effect: &Effect, state: &mut State) {
        toggle(&mut state.facts, &effect.facts);
        if effect.society.is_some() || !state.running.is_empty() {
            self.end_jobs(operation, effect, state);
        }
        if let Some(started) = effect.started {
            state.running.insert(state.running.partition_point(|running| *running < started), started);
        }
        for &(seat, mind, thoughts) in &effect.minds {
            state.minds[seat.0 as usize] = mind;
            if self.moves.is_some() && thoughts > 0 {
                let name = self.space.catalogue.society(state).roster[seat].name.to_string();
                let thought = Move { happening: Happening::Think(name), choices: Vec::new() };
                self.pending.extend(std::iter::repeat_n(thought, thoughts as usize));
            }
        }
    }

    /// Takes out the jobs that have ended, have been cancelled or have lost their agent, and changes the society.
    #[inline(never)]
    fn end_jobs(&self, operation: Operation, effect: &Effect, state: &mut State) {
        let (catalogue, mut left) = (&self.space.catalogue, &[][..]);
        if let Some((society, seats)) = effect.society.as_deref() {
            (state.society, left) = (*society, seats);
            state.minds.resize(catalogue.society(state).seats, 0);
            seats.iter().for_each(|seat| state.minds[seat.0 as usize] = 0);
        }
        state.running.retain(|running| {
            let job = &catalogue.jobs[running.job as usize];
            let is_cancelled = operation.seat() == Some(job.seat) && effect.cancelled.contains(&job.id);
            !is_cancelled && operation != Operation::Finish(job.seat, running.job) && !left.contains(&job.seat)
        });
    }

    #[cold]
    fn emit_endings(&mut self, seats: &[Seat], state: &State) {
        for seat in seats {
            let Some(&Step { ticks, acts, glimpses: [start, end], .. }) = self.steps.last() else { return };
            self.glimpses.extend_from_within(start as usize..end as usize);
            self.emit(Mover::Ended(seat.0), ticks, acts, state);
        }
    }

    #[inline(always)]
    fn emit(&mut self, mover: Mover, ticks: u64, acts: bool, state: &State) {
        state.encode(self.bytes);
        let glimpses = [self.steps.last().map_or(0, |last| last.glimpses[1]), self.glimpses.len() as u32];
        self.steps.push(Step { mover, ticks, acts, end: self.bytes.len(), glimpses });
        self.moves.iter_mut().for_each(|moves| moves.push(self.pending.clone()));
    }
}
