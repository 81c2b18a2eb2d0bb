//! The options of a run. A recording stores them.

use crate::clock::Clock;

/// How a system runs.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Options {
    /// The clock.
    pub clock: Clock,
    /// Whether a turn that runs out of fuel costs a tick on the real clock too. A recording that does not say so was
    /// made without that.
    #[serde(default)]
    pub rests_on_real_clock: bool,
    /// What each agent's random numbers are drawn from, together with its name.
    pub seed: u64,
    /// The last tick at which anything happens.
    pub until: Option<u64>,
    /// How many agents there may be at once.
    pub most_agents: usize,
    /// How many unread messages one agent may have.
    pub most_mail: u32,
    /// How many of the world's events happen in a tick, on average.
    pub event_rate: f64,
    /// Whether an action succeeds that nothing is there to carry out.
    pub stubs_actions: bool,
    /// Whether it makes only the moves that it is given, as in a counterexample.
    #[serde(default)]
    pub is_directed: bool,
    /// Whether the agents of a directed system measure what they need of each store.
    #[serde(skip)]
    pub measures_needs: bool,
    /// Which of several hosts this is. Without a name, it has all the agents.
    #[serde(default)]
    pub host: Option<String>,
    /// The host's internal actions that take time when they are a step of their own.
    #[serde(default)]
    pub deferred: Vec<String>,
    /// How many threads work turns out. It changes nothing else, so a recording leaves it out.
    #[serde(skip)]
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            clock: Clock::Real,
            rests_on_real_clock: true,
            seed: 0,
            until: None,
            most_agents: 10_000_000,
            most_mail: 4_000_000,
            event_rate: 0.0,
            stubs_actions: false,
            is_directed: false,
            measures_needs: false,
            host: None,
            deferred: Vec::new(),
            threads: 1,
        }
    }
}
