//! Time, in whole ticks since the run began, and sleeping until there is something to do.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use jiff::civil::{DateTime, date};

/// Which clock a run has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// A tick is a millisecond.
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

pub(crate) struct Time {
    /// When the run began, on the real clock.
    start: Option<Instant>,
    now: u64,
    /// Whether `now` has been read in this turn. Nothing outside changes within one.
    is_current: bool,
    /// Whether only [`Time::hold`] sets `now` on the real clock, so that a recording has each reading.
    is_held: bool,
}

impl Time {
    pub(crate) fn new(clock: Clock) -> Self {
        Time { start: (clock == Clock::Real).then(Instant::now), now: 0, is_current: true, is_held: false }
    }

    pub(crate) fn is_virtual(&self) -> bool {
        self.start.is_none()
    }

    #[inline]
    pub(crate) fn end_turn(&mut self) {
        self.is_current = self.is_held;
    }

    /// A new reading of the clock.
    pub(crate) fn read(&self) -> u64 {
        self.start.map_or(self.now, |start| start.elapsed().as_millis() as u64)
    }

    /// Takes time that has just passed off the real clock.
    pub(crate) fn leave_out(&mut self, pause: Duration) {
        self.start = self.start.map(|start| start + pause);
    }

    pub(crate) fn peek(&self) -> u64 {
        if self.is_held { self.now } else { self.read() }
    }

    /// Whether a turn that is given now may have had this reading. Unless it is recorded, any of the real clock will do.
    pub(crate) fn admits(&mut self, reading: u64) -> bool {
        !(self.is_virtual() || self.is_held) || reading == self.now()
    }

    pub(crate) fn hold(&mut self, now: u64) {
        (self.now, self.is_current, self.is_held) = (now, true, true);
    }

    #[inline]
    pub(crate) fn now(&mut self) -> u64 {
        if let Some(start) = self.start.filter(|_| !self.is_current) {
            (self.now, self.is_current) = (start.elapsed().as_millis() as u64, true);
        }
        self.now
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
        self.start.map_or(Duration::MAX, |start| Duration::from_millis(tick).saturating_sub(start.elapsed()))
    }

    pub(crate) fn wait_until(&mut self, tick: u64, interrupter: &Interrupter) {
        match self.start {
            Some(_) => interrupter.sleep(self.until(tick)),
            None => self.now = self.now.max(tick),
        }
        self.end_turn();
    }
}
