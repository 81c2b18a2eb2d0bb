//! What is fixed in an image beside its code, so that every host runs it alike.

use std::path::PathBuf;

use conatus_engine::image::{Limit, feature};

use crate::Board;

/// The fuel and the limits of an image.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Settings {
    fuel: u32,
    /// The [`feature`] bits that no program can ask for.
    features: u32,
    limits: [u32; Limit::ALL.len()],
    pub(crate) reports_doubts: bool,
    #[serde(skip)]
    pub(crate) lists_mentions: bool,
    /// The dotted names that the host carries out itself.
    pub(crate) host_names: Vec<String>,
    pub(crate) world: Option<PathBuf>,
    pub(crate) has_environment: bool,
    /// Those of them that are functions, each with its number of arguments.
    pub(crate) host_functions: Vec<(String, usize)>,
    #[serde(skip)]
    pub(crate) board: Option<Board>,
}

impl Settings {
    /// How many cycles and inferences a turn may take, unless told otherwise.
    pub const DEFAULT_FUEL: u32 = 10_000;

    /// Also lists where goals, beliefs, actions and files are named.
    #[must_use]
    pub fn with_mentions(self) -> Self {
        Self { lists_mentions: true, ..self }
    }

    /// Sets the fuel of a turn, which is at least 1.
    #[must_use]
    pub fn with_fuel(self, fuel: u32) -> Self {
        Self { fuel: fuel.max(1), ..self }
    }

    /// Sets a limit, up to its [`Limit::maximum`].
    #[must_use]
    pub fn with_limit(mut self, limit: Limit, value: u32) -> Self {
        self.limits[limit as usize] = value.min(limit.maximum());
        self
    }

    /// Has the engine tell its host of each plan that it chooses.
    #[must_use]
    pub fn watched(self) -> Self {
        Self { features: self.features | feature::WATCHED, ..self }
    }

    /// Warns also of what is only doubtful, such as a variable that is used once.
    #[must_use]
    pub fn with_all_lints(self) -> Self {
        Self { reports_doubts: true, ..self }
    }

    /// Names an action or function that the host supplies, such as `robot.beep`, so that no lint calls it unknown.
    #[must_use]
    pub fn with_host_name(mut self, name: impl Into<String>) -> Self {
        self.host_names.push(name.into());
        self
    }

    /// Takes the world from this file, whatever the project names.
    #[must_use]
    pub fn with_world(self, file: impl Into<PathBuf>) -> Self {
        Self { world: Some(file.into()), ..self }
    }

    /// Says that the host carries out actions, so that a project's `environment:` needs no world.
    #[must_use]
    pub fn with_environment(self) -> Self {
        Self { has_environment: true, ..self }
    }

    /// Lets the host choose among all plans that apply, and among the exits of a state.
    #[must_use]
    pub fn with_open_choices(self) -> Self {
        Self { features: self.features | feature::OPEN_CHOICES, ..self }
    }

    /// Names a function that the host supplies. The host sees a call with one more argument, for the value.
    #[must_use]
    pub fn with_host_function(mut self, name: &str, arity: usize) -> Self {
        self.host_functions.push((name.to_owned(), arity));
        self.with_host_name(name)
    }

    pub(crate) fn features(&self) -> u32 {
        let is_bounded = Limit::CAPACITIES.iter().any(|&limit| self.limits[limit as usize] < limit.default_value());
        self.features | if is_bounded { feature::BOUNDED } else { 0 }
    }

    /// Makes every number an integer of 31 bits, and any other result a fault.
    #[must_use]
    pub fn with_integers(self) -> Self {
        Self { features: self.features | feature::INTEGERS, ..self }
    }

    /// Compiles one agent, without its world, for a board. Only an engine built for its reach can run the image.
    #[must_use]
    pub fn for_board(self, board: Board) -> Self {
        Self { board: Some(board), world: None, has_environment: true, ..self }
    }

    pub(crate) fn fuel(&self) -> u32 {
        self.fuel
    }

    pub(crate) fn limits(&self) -> &[u32] {
        &self.limits
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            fuel: Self::DEFAULT_FUEL,
            features: 0,
            reports_doubts: false,
            lists_mentions: false,
            host_names: Vec::new(),
            world: None,
            has_environment: false,
            host_functions: Vec::new(),
            board: None,
            limits: std::array::from_fn(|index| Limit::ALL[index].default_value()),
        }
    }
}
