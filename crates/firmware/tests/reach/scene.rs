//! The outside of an agent, which is the same for both engines, and all that the agent does to it.

use conatus_compiler::Port;

/// How many turns an agent gets, unless it has spent so much fuel before.
pub(crate) const TURNS: usize = 400;
const MOST_FUEL: u32 = 4000;

#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub(crate) log: Vec<String>,
    pub(crate) now: u64,
    pub(crate) seed: u64,
    /// Whether sensors change, and actions fail.
    pub(crate) is_lively: bool,
    pub(crate) has_late_actions: bool,
    pub(crate) pending: Vec<u32>,
    pub(crate) sensors: Vec<Port>,
    /// The one value of all the arguments of each sensor that is present.
    pub(crate) readings: Vec<Option<i32>>,
    /// The fuel of a turn.
    pub(crate) fuel: u32,
    pub(crate) spent: u32,
    /// Whether the last turn has left some, so that the next begins by sensing.
    pub(crate) has_left_fuel: bool,
    /// Whether the agent may not have sensed the last change. A device keeps only the latest, so no other is made.
    pub(crate) is_unsensed: bool,
    /// They are told at the end of each part of a turn, and logged after the whole.
    pub(crate) overflows: Vec<String>,
}

impl Scene {
    pub(crate) fn random(&mut self) -> u32 {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 32) as u32
    }

    fn below(&mut self, count: usize) -> usize {
        self.random() as usize % count
    }

    /// Whether an action succeeds, unless it ends later.
    pub(crate) fn act(&mut self, action: String, ticket: u32) -> Option<bool> {
        self.log.push(action);
        if self.has_late_actions && self.below(2) == 0 {
            self.pending.push(ticket);
            return None;
        }
        Some(!self.is_lively || self.below(8) != 0)
    }

    pub(crate) fn cancel(&mut self, ticket: u32) {
        self.log.push(format!("cancel {ticket}"));
        self.pending.retain(|&own| own != ticket);
    }

    /// Changes some sensors, and may end an action.
    pub(crate) fn change(&mut self) -> Option<(u32, bool)> {
        for _ in 0..if self.is_lively && !self.readings.is_empty() && !self.is_unsensed { self.below(3) } else { 0 } {
            self.is_unsensed = true;
            let (sensor, value) = (self.below(self.readings.len()), self.below(6) as i32);
            self.readings[sensor] =
                (value < 3).then_some(if self.sensors[sensor].signature.arity > 0 { value } else { 0 });
        }
        (!self.pending.is_empty() && self.below(2) == 0).then(|| (self.pending.remove(0), self.below(8) != 0))
    }

    /// Ends a turn, and says whether the agent gets another.
    pub(crate) fn spend(&mut self, fuel: u32) -> bool {
        self.overflows.sort();
        self.log.append(&mut self.overflows);
        self.log.push(format!("fuel {fuel}"));
        self.is_unsensed &= !std::mem::replace(&mut self.has_left_fuel, fuel < self.fuel);
        self.spent += fuel;
        self.spent < MOST_FUEL
    }

    /// Lets time pass while the agent is idle.
    pub(crate) fn rest(&mut self, deadline: Option<u64>) {
        self.log.push(format!("idle until {deadline:?}"));
        self.now = deadline.unwrap_or(self.now);
    }
}
