//! Whose turn is next. An agent is in line at most once, and an idle one is nowhere but among the alarms.

use std::collections::{BTreeSet, VecDeque};

use crate::roster::Seat;

/// What happens at a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum Alarm {
    /// A duration ends. This comes first, so that agents see the world as it is at that tick.
    World,
    Event,
    Wake(Seat),
    Kill(Seat),
    Stop {
        status: u8,
    },
}

#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
enum Standing {
    #[default]
    Idle,
    InLine,
    InTurn,
    /// It has run out of fuel, and not even mail gives it a turn before its alarm.
    Resting,
}

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
struct Slot {
    standing: Standing,
    wakes_at: Option<u64>,
    /// Whether an alarm will end it.
    is_condemned: bool,
    /// Whether it rests, and has no deadline of its own.
    only_rests: bool,
    /// Whether it has a wait that will tell how long it has taken.
    is_timing: bool,
    /// How many places in line are those of agents that had this seat and have gone. They come before its own.
    vacated: u32,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Schedule {
    line: VecDeque<Seat>,
    slots: Vec<Slot>,
    alarms: BTreeSet<(u64, Alarm)>,
    world_alarm: Option<u64>,
    /// How many of the alarms only end a rest.
    rests: usize,
    /// How many agents are timing a wait.
    timing: usize,
    /// Whether a wait without a deadline has ever been timed, so that no rest may be skipped.
    pub(crate) is_timed: bool,
    /// How often all agents that were in line have had a turn, and how many turns are left of the present round.
    rounds: u64,
    round_left: usize,
}

impl Schedule {
    /// Puts a new agent in line.
    pub(crate) fn admit(&mut self, seat: Seat) {
        self.slots.resize(self.slots.len().max(seat.0 as usize + 1), Slot::default());
        self.wake(seat);
    }

    pub(crate) fn forget(&mut self, seat: Seat) {
        let Slot { standing, is_condemned, vacated, .. } = self.slots[seat.0 as usize];
        self.idle(seat, None);
        self.set_timing(seat, false);
        let vacated = vacated + u32::from(standing == Standing::InLine);
        self.slots[seat.0 as usize] = Slot { vacated, ..Slot::default() };
        if is_condemned {
            self.alarms.retain(|&(_, alarm)| alarm != Alarm::Kill(seat));
        }
    }

    #[inline]
    pub(crate) fn next(&mut self) -> Option<Seat> {
        loop {
            if self.round_left == 0 {
                (self.rounds, self.round_left) = (self.rounds + 1, self.line.len());
            }
            let seat = self.line.pop_front()?;
            self.round_left -= 1;
            let slot = &mut self.slots[seat.0 as usize];
            if slot.vacated == 0 {
                slot.standing = Standing::InTurn;
                return Some(seat);
            }
            slot.vacated -= 1;
        }
    }

    /// The first agents in line.
    pub(crate) fn line(&self) -> impl Iterator<Item = Seat> {
        self.line.iter().copied().take_while(|seat| self.slots[seat.0 as usize].vacated == 0)
    }

    /// Puts an idle agent in line, as something has arrived for it.
    #[inline]
    pub(crate) fn wake(&mut self, seat: Seat) {
        if self.slots[seat.0 as usize].standing == Standing::Idle {
            self.go_on(seat);
        }
    }

    /// Puts an agent that is not in line at the back of it.
    #[inline]
    fn go_on(&mut self, seat: Seat) {
        self.slots[seat.0 as usize].standing = Standing::InLine;
        self.line.push_back(seat);
    }

    #[inline]
    pub(crate) fn idle(&mut self, seat: Seat, until: Option<u64>) {
        self.leave(seat, Standing::Idle, until);
    }

    /// Puts an agent back in line after its turn. Its deadline gets an alarm, so that the clock cannot pass it.
    #[inline]
    pub(crate) fn keep_busy(&mut self, seat: Seat, deadline: Option<u64>) {
        self.leave(seat, Standing::InLine, deadline);
        self.line.push_back(seat);
    }

    pub(crate) fn rest(&mut self, seat: Seat, until: u64, has_deadline: bool) {
        self.leave(seat, Standing::Resting, Some(until));
        self.slots[seat.0 as usize].only_rests = !has_deadline;
        self.rests += usize::from(!has_deadline);
    }

    pub(crate) fn set_timing(&mut self, seat: Seat, is_timing: bool) {
        let was_timing = std::mem::replace(&mut self.slots[seat.0 as usize].is_timing, is_timing);
        self.timing = self.timing + usize::from(is_timing) - usize::from(was_timing);
    }

    #[inline]
    pub(crate) fn is_timing(&self, seat: Seat) -> bool {
        self.slots[seat.0 as usize].is_timing
    }

    #[inline]
    pub(crate) fn is_any_timing(&self) -> bool {
        self.timing > 0
    }

    pub(crate) fn is_idle(&self, seat: Seat) -> bool {
        self.slots[seat.0 as usize].standing == Standing::Idle
    }

    pub(crate) fn is_resting(&self, seat: Seat) -> bool {
        self.slots[seat.0 as usize].standing == Standing::Resting
    }

    /// Whether an agent is in line.
    #[inline]
    pub(crate) fn is_busy(&self) -> bool {
        !self.line.is_empty()
    }

    #[inline]
    pub(crate) fn alarm_count(&self) -> usize {
        self.alarms.len()
    }

    /// Whether any alarm does more than end a rest.
    #[inline]
    pub(crate) fn has_deadline(&self) -> bool {
        self.alarms.len() > if self.is_timed { 0 } else { self.rests }
    }

    #[inline]
    pub(crate) fn rounds(&self) -> u64 {
        self.rounds
    }

    #[inline]
    fn leave(&mut self, seat: Seat, standing: Standing, wakes_at: Option<u64>) {
        let slot = &mut self.slots[seat.0 as usize];
        slot.standing = standing;
        self.rests -= usize::from(std::mem::take(&mut slot.only_rests));
        let earlier = std::mem::replace(&mut slot.wakes_at, wakes_at);
        if earlier != wakes_at {
            earlier.map(|tick| self.alarms.remove(&(tick, Alarm::Wake(seat))));
            self.alarms.extend(wakes_at.map(|tick| (tick, Alarm::Wake(seat))));
        }
    }

    pub(crate) fn set_world_alarm(&mut self, tick: Option<u64>) {
        if tick != self.world_alarm {
            std::mem::replace(&mut self.world_alarm, tick).map(|earlier| self.alarms.remove(&(earlier, Alarm::World)));
            self.alarms.extend(tick.map(|tick| (tick, Alarm::World)));
        }
    }

    pub(crate) fn set_alarm(&mut self, tick: u64, alarm: Alarm) {
        if let Alarm::Kill(seat) = alarm {
            self.slots[seat.0 as usize].is_condemned = true;
        }
        self.alarms.insert((tick, alarm));
    }

    /// The alarms that `.kill_agent` and `.stopMAS` have set, the earliest first.
    pub(crate) fn notices(&self) -> impl Iterator<Item = (u64, Alarm)> {
        self.alarms.iter().copied().filter(|(_, alarm)| matches!(alarm, Alarm::Kill(_) | Alarm::Stop { .. }))
    }

    pub(crate) fn take_notice(&mut self, number: usize) -> Option<Alarm> {
        let notice = self.notices().nth(number)?;
        self.alarms.take(&notice).map(|(_, alarm)| alarm)
    }

    #[inline]
    pub(crate) fn next_alarm(&self) -> Option<u64> {
        self.alarms.first().map(|&(tick, _)| tick)
    }

    /// Wakes the agents whose time has come, up to the first alarm of another kind, which it gives.
    pub(crate) fn ring(&mut self, now: u64) -> Option<Alarm> {
        while self.next_alarm()? <= now {
            let (_, alarm) = self.alarms.pop_first()?;
            let Alarm::Wake(seat) = alarm else { return Some(alarm) };
            let slot = &mut self.slots[seat.0 as usize];
            slot.wakes_at = None;
            self.rests -= usize::from(std::mem::take(&mut slot.only_rests));
            if matches!(slot.standing, Standing::Idle | Standing::Resting) {
                self.go_on(seat);
            }
        }
        None
    }
}
