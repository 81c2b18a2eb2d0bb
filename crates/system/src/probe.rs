//! What stands in for chance in a directed system, and notes what each move does.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use conatus_engine::{ActionId, Fault, Needs, Package, Result, Word};

use crate::Terms;
use crate::choices::Choices;
use crate::incident::Spot;
use crate::roster::Seat;
use crate::world::Key;

/// Something that a program does, and that has too many outcomes to explore.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unexplorable {
    /// It draws a real number.
    Random,
    /// It reads the clock or the calendar.
    Clock,
    /// It reads or writes a file, or asks a server.
    Outside,
    /// It calls code that is not its own, such as a Java class.
    Call,
    /// A world changes its rules.
    WorldRules,
    /// A world keeps or reads state that is not among its facts.
    WorldState,
    /// A world has no room even to fail an action.
    WorldStuck,
    /// A fact of a world is too large to be copied within the limits.
    Fact,
    /// A comparison in a world reaches a limit, which a run may avoid where both sides share words with a fact.
    Comparison,
    /// The term of an action is cyclic, or past a limit.
    Action,
    /// An initial belief or goal rests on what agents share, and so on who starts first.
    SharedAtStart,
    /// An initial belief or goal does something whose tick matters. A search starts an agent in one instant.
    TimeAtStart,
    /// An agent's initial beliefs and goals take more work than a search gives them.
    LongStart,
    /// A first fact of the world rests on a choice.
    ChoiceAtStart,
    /// A turn changes the agents or the world, takes a step or a test, and changes them again, while a query reads minds.
    ChangesInTurn,
    /// A query asks for something that only a running agent or chance could answer.
    Query,
}

/// What became of an attempt at an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It is over.
    Done,
    /// Its duration has begun.
    UnderWay,
    /// It failed.
    Failed,
    /// Its condition is false, and it waits.
    Waits,
    /// It has not been tried, as the move stopped short of it.
    Held,
}

#[derive(Clone)]
pub(crate) struct Deed {
    /// An action with a clause of the agent's own has none.
    pub(crate) id: Option<ActionId>,
    pub(crate) action: Package,
    pub(crate) fate: Fate,
}

impl Deed {
    pub(crate) fn is_step(&self) -> bool {
        !matches!(self.fate, Fate::Waits | Fate::Held)
    }
}

/// What one move has done.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) choices: Choices,
    /// Whether the move stops short of all that another agent could notice.
    pub(crate) holds: bool,
    /// The numbers of the message identifiers that are in use, unless agents number their own.
    pub(crate) tickets: Option<Vec<u32>>,
    pub(crate) has_taken_ticket: bool,
    /// The [`detail`](conatus_engine::detail)s that a program has read.
    pub(crate) details: u8,
    /// Where the agent last acted or asked.
    pub(crate) agent_spot: Option<Spot>,
    /// The same of the agent or the world.
    pub(crate) last_spot: Option<Spot>,
    pub(crate) refusal: Option<(Unexplorable, Option<Spot>)>,
    /// All that the world has looked for, or tried to change.
    pub(crate) world_keys: Vec<Key>,
    pub(crate) changed_facts: Vec<Package>,
    /// How often a fact has changed, or an agent has come or gone.
    pub(crate) outer_changes: u32,
    /// Whether an action has failed at the end of a duration.
    pub(crate) has_failed_late: bool,
    /// The predicates that the agent has looked for, and those that it has tried to change.
    pub(crate) reads: Vec<u32>,
    pub(crate) writes: Vec<u32>,
    pub(crate) deeds: Vec<Deed>,
    pub(crate) mail: Vec<(Seat, Package)>,
    /// Whether the agent has tried to send. Even without a receiver, that depends on which agents there are.
    pub(crate) has_sent: bool,
    pub(crate) cancelled: Vec<ActionId>,
    /// Whether the agent has touched what all agents share.
    pub(crate) is_shared: bool,
    /// Whether it has told agents that they are about to end.
    pub(crate) has_given_notice: bool,
    /// Whether a percept rests on a choice, and so may change at each turn.
    pub(crate) has_drawn_percept: bool,
    /// Whether an action has to wait after a choice in its condition.
    pub(crate) has_lost_draw: bool,
    /// Whether a message or a new agent has found no room.
    pub(crate) has_overflowed: bool,
    /// The agents that have been created, and have yet to gain their initial beliefs.
    pub(crate) newcomers: Vec<Seat>,
    /// Whether one of them is gaining those.
    pub(crate) is_starting: bool,
    /// The events that can happen, if that rests on no choice. A move with another choice need not find them again.
    pub(crate) events: Option<Arc<[Package]>>,
    /// What each agent that has ended has needed in this move.
    pub(crate) last_needs: Vec<(Arc<str>, Needs)>,
}

/// A handle on the notes, which the agents' host and the world's share.
#[derive(Clone, Default)]
pub(crate) struct Probe(Arc<Mutex<Notes>>);

impl Probe {
    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts on other notes, and gives the present ones.
    pub(crate) fn replace(&self, notes: Notes) -> Notes {
        std::mem::replace(&mut self.notes(), notes)
    }

    /// Notes what cannot be explored, and gives the fault with which to stop it.
    pub(crate) fn refuse(&self, cause: Unexplorable) -> Fault {
        let notes = &mut *self.notes();
        notes.refusal.get_or_insert((cause, notes.last_spot.clone()));
        Fault::Unsupported
    }

    /// Refuses what a start does if the tick matters, since a run may spread a start over many.
    pub(crate) fn refuse_at_start(&self) {
        if self.notes().is_starting {
            _ = self.refuse(Unexplorable::TimeAtStart);
        }
    }

    pub(crate) fn note_deed(&self, terms: &mut Terms, action: Word, id: Option<ActionId>, fate: Fate) {
        self.note_packed_deed(terms.export(action, |_, parcel| Package::new(parcel)), id, fate);
    }

    /// A deed that is left out would be missing from every state after it.
    pub(crate) fn note_packed_deed(&self, action: Result<Package>, id: Option<ActionId>, fate: Fate) {
        match action {
            Ok(action) => self.notes().deeds.push(Deed { id, action, fate }),
            Err(_) => _ = self.refuse(Unexplorable::Action),
        }
    }

    /// The number of a new message identifier, given the next of its maker's own.
    pub(crate) fn number_ticket(&self, maker: Seat, next: u32) -> u32 {
        let notes = &mut *self.notes();
        let Some(taken) = &mut notes.tickets else { return next };
        notes.has_taken_ticket = true;
        crate::tickets::take_number(taken, maker)
    }
}
