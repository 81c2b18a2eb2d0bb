//! Time, in whole ticks since the run began, and sleeping until there is something to do.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use jiff::civil::{DateTime, date};

/// Which clock a run has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// Things happen in the order of the virtual clock, and each tick waits for its millisecond.
    #[default]
    Real,
    /// A turn takes no time, and the clock jumps to the next deadline when no agent can move.
    Virtual,
}

/// Stops a run from another thread, or from a signal handler's.
#[derive(Clone, Debug, Default)]
pub struct Interrupter(Arc<(AtomicBool, Mutex<bool>, Condvar)>);

impl Interrupter {
    /// Ends the run after the present turn.
    pub fn interrupt(&self) {
        let (flag, lock, wake) = &*self.0;
        let _held = lock.lock();
        flag.store(true, Ordering::Relaxed);
        wake.notify_all();
    }

    /// Whether the run has been told to end.
    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.0.0.load(Ordering::Relaxed)
    }

    /// Ends the present sleep, or else the next one.
    pub fn nudge(&self) {
        let (_, is_nudged, wake) = &*self.0;
        if !std::mem::replace(&mut *is_nudged.lock().unwrap_or_else(PoisonError::into_inner), true) {
            wake.notify_all();
        }
    }

    /// Sleeps until the time is up, or until a nudge or an interruption.
    pub fn sleep(&self, duration: Duration) {
        let (_, lock, wake) = &*self.0;
        let held = lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(wake.wait_timeout_while(held, duration, |is_nudged| !std::mem::take(is_nudged) && !self.is_interrupted()));
    }
}

/// How many ticks the real clock makes up for. If it is further behind, the host has slept or has had much to do.
const MOST_LAG: u64 = 10;

/// The clock by which deadlines are set and served. On the real clock it follows the wall, and never runs ahead of it.
pub(crate) struct Time {
    /// When the run began, on the real clock.
    start: Option<Instant>,
    now: u64,
    /// The milliseconds of the wall that have been left out, so that the clock need not hurry.
    slip: u64,
    /// Whether a recording sets it, and the wall does not.
    is_replayed: bool,
    /// Whether a program has read it in this turn. Nothing outside changes within one.
    is_read: bool,
    /// Whether a turn has been given since the clock last waited.
    has_worked: bool,
    /// Whether the host has carried out a call since the clock was last used.
    has_called: bool,
}

impl Time {
    pub(crate) fn new(clock: Clock) -> Self {
        let start = (clock == Clock::Real).then(Instant::now);
        Time { start, now: 0, slip: 0, is_replayed: false, is_read: false, has_worked: false, has_called: false }
    }

    pub(crate) fn is_virtual(&self) -> bool {
        self.start.is_none()
    }

    #[inline]
    pub(crate) fn follows_wall(&self) -> bool {
        self.start.is_some() && !self.is_replayed
    }

    #[inline]
    pub(crate) fn now(&self) -> u64 {
        self.now
    }

    pub(crate) fn slip(&self) -> u64 {
        self.slip
    }

    pub(crate) fn set(&mut self, now: u64) {
        self.now = now;
    }

    /// Sets what a recording says. From then on the wall has no say.
    pub(crate) fn replay(&mut self, now: u64, slip: u64) {
        (self.now, self.slip, self.is_replayed) = (now, slip, true);
    }

    /// By how many ticks it is behind the wall, beside its slip.
    fn lag(&self) -> u64 {
        let wall = self.start.filter(|_| !self.is_replayed).map_or(0, |start| start.elapsed().as_millis() as u64);
        wall.saturating_sub(self.now.saturating_add(self.slip))
    }

    /// The ticks since the run began, as the wall has them.
    pub(crate) fn elapsed(&self) -> u64 {
        self.now.saturating_add(self.slip + self.lag())
    }

    /// Before a program reads the clock: leaves out the lag, so that no later wait is shorter than it says. Says
    /// whether this is the first reading of the turn.
    pub(crate) fn begin_reading(&mut self) -> bool {
        let is_first = !std::mem::replace(&mut self.is_read, true);
        if is_first {
            self.slip += self.lag();
        }
        is_first
    }

    /// The tick that a new deadline counts from. A call of the host before it is no part of the wait.
    #[inline]
    pub(crate) fn base(&mut self) -> u64 {
        if std::mem::take(&mut self.has_called) && !self.is_read {
            self.slip += self.lag();
        }
        self.now
    }

    pub(crate) fn note_call(&mut self) {
        self.has_called = true;
    }

    #[inline]
    pub(crate) fn take_call(&mut self) -> bool {
        std::mem::take(&mut self.has_called)
    }

    #[inline]
    pub(crate) fn end_turn(&mut self) {
        (self.is_read, self.has_worked) = (false, true);
    }

    /// No agent can move for so many ticks. At most half of them go to make up for lateness.
    pub(crate) fn begin_wait(&mut self, ticks: u64) {
        if std::mem::take(&mut self.has_worked) {
            let lag = self.lag();
            self.slip += if lag > MOST_LAG { lag } else { lag.saturating_sub(ticks.div_ceil(2)) };
        }
    }

    /// Moves on towards the wall, by at most so many ticks.
    pub(crate) fn catch_up(&mut self, most: u64) {
        let lag = self.lag();
        self.now += lag.min(most);
        if lag.saturating_sub(most) > MOST_LAG {
            self.slip += lag - most;
        }
    }

    /// Takes time that has just passed off the real clock.
    pub(crate) fn leave_out(&mut self, pause: Duration) {
        self.start = self.start.map(|start| start + pause);
    }

    pub(crate) fn nanoseconds(&self) -> f64 {
        self.start.map_or(self.now as f64 * 1e6, |start| start.elapsed().as_nanos() as f64)
    }

    /// The local date and time. A virtual run begins at the start of the year 2000.
    pub(crate) fn calendar(&self) -> DateTime {
        match self.start {
            Some(_) => jiff::Zoned::now().datetime(),
            None => date(2000, 1, 1).at(0, 0, 0, 0).saturating_add(Duration::from_millis(self.now)),
        }
    }

    /// How long it is until a tick. The virtual clock gets there by no sleep at all.
    pub(crate) fn until(&self, tick: u64) -> Duration {
        let due = Duration::from_millis(tick.saturating_add(self.slip));
        self.start.map_or(Duration::MAX, |start| due.saturating_sub(start.elapsed()))
    }
}
