//! Queries: depth-first search over facts and rules.
//!
//! Environments and choices are records in the heap, and the registers that point to them are roots. So a search can
//! stop at any safe point, and a `for` loop can keep its choices for as long as its body takes.

mod choices;
mod clauses;
mod formulas;
mod operands;
mod routines;
mod simple;
mod tracing;
mod whole;
mod worlds;

use bytemuck::{Pod, Zeroable};

pub(crate) use choices::{Alternative, Choice};
pub(crate) use routines::{Environment, entry};

use crate::image::Word;
use crate::intentions::Monitor;
use crate::storage::Ref;

/// The registers of a search.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Search {
    pub(crate) environment: Ref<Environment>,
    pub(crate) choice: Ref<Choice>,
    /// Backtracking to this choice means that the search has failed.
    pub(crate) floor: Ref<Choice>,
    /// The environment of the plan. Bindings in anything older can be taken back if the plan fails.
    pub(crate) base: Word,
    /// The core that a head is matched against.
    pub(crate) goal: Word,
    /// The annotations that go with `goal`.
    pub(crate) annotations: Word,
    /// The monitor whose formula this is. It comes to depend on each relation that is consulted.
    pub(crate) watcher: Ref<Monitor>,
}

/// What an instruction asks of the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Go,
    /// Go on, after a safe point.
    Inferred,
    /// A test is false.
    False,
    /// A head does not match.
    Mismatch,
    /// The context or condition holds.
    Succeeded,
    /// The step has failed, whatever choices it has left.
    Aborted,
    /// The step is over, and the intention is in its next place.
    StepDone,
    /// The instruction has not begun, and the host will have the turn go on from it.
    PutOff,
}

impl From<bool> for Flow {
    #[inline(always)]
    fn from(holds: bool) -> Flow {
        if holds { Flow::Go } else { Flow::False }
    }
}
