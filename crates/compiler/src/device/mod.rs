//! Compiling one agent for a device: what it can reach of the engine, what it needs of the board, and what it cannot
//! have there. Its image then holds only what that part of the engine reads.

mod interface;
mod numbers;
mod refusals;
mod roles;
mod survey;

use conatus_engine::Word;
use conatus_engine::image::Reach;

pub(crate) use interface::Interface;
pub(crate) use numbers::{check_integers, needs_reals};
pub(crate) use refusals::refuse;
pub(crate) use survey::Survey;

/// What a board offers its agent.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// Its sensors.
    pub sensors: Vec<Signature>,
    /// Whether each belief that the program consults, and never adds, is a sensor too.
    pub infers_sensors: bool,
    /// Whether some action may finish later.
    pub has_late_actions: bool,
    /// Whether messages arrive, even if the program shows no sign of them.
    pub receives_messages: bool,
    /// Whether it has floating point, even if the program shows no need of it.
    pub has_floats: bool,
    /// Whether an earlier compilation of the same program has found that it needs no heap. Its image is then smaller.
    pub is_without_heap: bool,
}

/// The name and arity of an action or a belief. These sort in term order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signature {
    /// As written.
    pub name: String,
    /// Whether it has `~`.
    pub negated: bool,
    /// How many arguments it has.
    pub arity: usize,
}

impl std::fmt::Display for Signature {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}{}/{}", if self.negated { "~" } else { "" }, self.name, self.arity)
    }
}

/// An action that the board must carry out, or a belief that it supplies.
#[derive(Clone, Debug)]
pub struct Port {
    /// What it is called.
    pub signature: Signature,
    /// Its functor in the image.
    pub functor: Word,
    /// The predicate of a sensor.
    pub predicate: u32,
    /// Whether the agent also adds or removes this belief itself.
    pub is_shared: bool,
    /// Where the program first names it, if it does.
    pub location: Option<crate::Location>,
}

/// What came of compiling for a [`Board`].
#[derive(Clone, Debug)]
pub struct Device {
    /// The engine that the image needs, and the only one that can run it.
    pub reach: Reach,
    /// The agent's name, as an atom of the image.
    pub name: Word,
    /// The actions, in term order.
    pub actions: Vec<Port>,
    /// The sensors, in term order.
    pub sensors: Vec<Port>,
}
