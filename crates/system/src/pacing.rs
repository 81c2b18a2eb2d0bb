//! Keeping pace with the wall: moving the real clock, reading it, and running in stretches.

use std::time::Duration;

use crate::observer::Observer;
use crate::passage::{Passage, ROUNDS_PER_TICK, Situation};
use crate::system::{Ending, Progress, System};

const LONGEST_SLEEP: Duration = Duration::from_millis(50);

/// The rounds of turns since which the real clock has stood still.
#[derive(Default)]
pub(crate) struct Pace {
    moved_at: u64,
    /// The same, but a round without a deadline or a timed wait counts as a move. One that is set anew each time is
    /// never late.
    held_at: u64,
}

impl System {
    #[inline]
    pub(crate) fn situation(&self, has_overrun: bool) -> Situation {
        let delay = self.schedule.next_alarm().map(|alarm| alarm.saturating_sub(self.time.now()));
        Situation { is_busy: self.schedule.is_busy() || delay == Some(0), has_overrun, delay, is_interruptible: false }
    }

    /// Moves the real clock as far as the virtual one would go, and the wall has come. What is outside takes real
    /// time, so an input lets it move as an overrun does.
    #[inline]
    pub(crate) fn keep_pace(&mut self, has_input: bool) {
        if !self.time.follows_wall() {
            return;
        }
        // The checker lets an event come at any time, so the alarm for the next one is no deadline.
        let has_alarm = self.schedule.alarm_count() > usize::from(self.event.is_planned);
        let (rounds, is_awaited) = (self.schedule.rounds(), has_alarm || self.schedule.is_any_timing());
        if !is_awaited {
            self.pace.held_at = rounds;
        }
        let since = if is_awaited { self.pace.held_at } else { self.pace.moved_at };
        let has_overrun = self.time.take_call() || has_input || rounds - since >= ROUNDS_PER_TICK;
        let situation = self.situation(has_overrun);
        let ticks = match situation.passage() {
            Passage::None => return,
            Passage::Ticks(ticks) if self.schedule.has_deadline() => ticks,
            Passage::Ticks(_) | Passage::Unbounded => u64::MAX,
        };
        if !situation.is_busy && self.schedule.has_deadline() {
            self.time.begin_wait(ticks);
        }
        self.time.catch_up(ticks);
        self.pace = Pace { moved_at: rounds, held_at: rounds };
    }

    /// After an event, agents must overrun their tick anew, as in a search.
    pub(crate) fn end_overrun(&mut self) {
        self.pace.held_at = self.schedule.rounds();
    }

    /// On the real clock, does not wait for the tick that ends a rest, if there is no deadline by which to tell.
    #[inline]
    pub(crate) fn end_unseen_rests(&mut self) {
        if !self.schedule.is_busy() && !self.time.is_virtual() && !self.schedule.has_deadline() {
            self.schedule.ring(u64::MAX);
        }
    }

    /// What `system.time` gives. On the real clock that is the wall's time, whatever the clock has left out.
    pub(crate) fn read_clock(&mut self) -> u64 {
        if !self.time.is_virtual() && self.time.begin_reading() {
            self.record_slip("reading");
        }
        self.time.now().saturating_add(self.time.slip())
    }
    /// As [`System::run`], but it gives nothing as soon as `goes_on` is false. That is asked after each turn and sleep.
    pub fn run_while(&mut self, observer: &mut dyn Observer, mut goes_on: impl FnMut() -> bool) -> Option<Ending> {
        loop {
            match self.step(observer) {
                Progress::Ended(ending) => return Some(ending),
                Progress::Busy => {}
                Progress::Waiting => self.interrupter().sleep(self.time_to_next_deadline().min(LONGEST_SLEEP)),
            }
            if !goes_on() {
                return None;
            }
        }
    }

    fn time_to_next_deadline(&self) -> Duration {
        let deadlines =
            self.schedule.next_alarm().into_iter().chain(self.options.until.map(|until| until.saturating_add(1)));
        deadlines.min().map_or(Duration::MAX, |tick| self.time.until(tick))
    }
}
