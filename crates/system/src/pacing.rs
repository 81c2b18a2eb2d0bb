//! Running in stretches, for a host that must look after other things on the same thread.

use std::time::Duration;

use crate::observer::Observer;
use crate::system::{Ending, Progress, System};

const LONGEST_SLEEP: Duration = Duration::from_millis(50);

impl System {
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
