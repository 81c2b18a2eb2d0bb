//! What an agent needs from outside. A host implements what its programs use; the rest is refused by name.

use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::image::{Action, Effects, Limit, Trigger, Word};
use crate::storage::Storage;
use crate::terms::{Parcel, Parts, Terms};

/// The outside of one agent, for the length of a turn.
#[allow(unused_variables)]
pub trait Host<S: Storage> {
    /// The clock, in ticks.
    fn now(&mut self) -> u64;

    /// The clock, as a program reads it.
    fn read_clock(&mut self) -> Result<u64> {
        Ok(self.now())
    }

    /// Tells that a wait will say how long it has taken, and whether a deadline is pending until then.
    fn timing(&mut self, has_deadline: bool) {}

    /// Gives the percepts that a device has kept for the start of a cycle.
    fn sense(&mut self, agent: &mut Agent<S>) -> Result<()> {
        Ok(())
    }

    /// Starts an action of the environment.
    fn act(&mut self, terms: &mut Terms<S>, action: Word, id: ActionId) -> Outcome {
        Outcome::NoEnvironment
    }

    /// Whether a step that calls this unknown internal action goes to [`Host::act`], so that it can take time.
    #[cfg(feature = "alloc")]
    fn defers(&mut self, name: &[u8]) -> bool {
        false
    }

    /// Whether [`Agent::turn_ahead`] stops before a step that is this internal action, or one that the library lacks.
    fn puts_off(&mut self, action: Option<Action>) -> bool {
        false
    }

    /// Says that nothing waits any more for an action that is still pending.
    fn cancel(&mut self, id: ActionId) {}

    /// Tells that a traced agent has had the first effects of an action of its own, and whether those were all.
    fn action_began(&mut self, terms: &mut Terms<S>, action: Word, is_over: bool) {}

    /// Tells how an action that has a clause went. A world's has the name and number given to [`Agent::attempt`].
    fn action_ended(
        &mut self,
        terms: &mut Terms<S>,
        action: Word,
        attempt: Option<(Word, ActionId)>,
        verdict: Verdict,
    ) {
    }

    /// Tells that a formula asks for this literal, just before [`Host::consulted`] tells what that reads.
    fn seeking(&mut self, terms: &mut Terms<S>, literal: Parts) {}

    /// Tells that a world or a traced agent has looked for facts like this core, or for any.
    fn consulted(&mut self, terms: &mut Terms<S>, core: Option<Word>) {}

    /// Tells that a traced agent has looked for facts of this name and arity.
    fn consulted_predicate(&mut self, terms: &mut Terms<S>, functor: Word, arity: u32) {}

    /// Tells that a world or a traced agent is about to run something with these effects.
    fn accessing(&mut self, effects: Effects) {}

    /// Tells that a traced agent is about to add or remove a fact like this core, or to change anything.
    fn changing(&mut self, terms: &mut Terms<S>, core: Option<Word>) {}

    /// Tells that an action or event has added or removed a fact.
    fn changed(&mut self, terms: &mut Terms<S>, fact: Parts) {}

    /// Tells where a traced agent is about to act, or to ask something of its host.
    fn reached(&mut self, terms: &mut Terms<S>, place: Place) {}

    /// Tells, at the end of a turn, of each time that one of the [`Limit::CAPACITIES`] had no slot left.
    fn overflowed(&mut self, limit: Limit) {}

    /// The number of a new message identifier, given the next of the agent's own.
    fn number_ticket(&mut self, next: u32) -> u32 {
        next
    }

    /// Shows a line. `.print` and `.println` differ only in `ends_line`.
    fn print(&mut self, text: &str, ends_line: bool) {}

    /// Tells of a failure, a warning or a waiting intention, a piece at a time.
    fn report(&mut self, terms: &mut Terms<S>, report: Report) {}

    /// Tells in short what a report would, which is all that a device gets. The address is in the image, or zero.
    fn mishap(&mut self, mishap: Mishap, address: u32) {}

    /// Tells of a plan that has been chosen, if the image has [`WATCHED`](crate::image::feature::WATCHED).
    fn plan_chosen(&mut self, plan: Place) {}

    /// Shows an agent that is [followed](Agent::follow). Its heap must not be collected meanwhile.
    fn moment(&mut self, agent: &mut Agent<S>, moment: Moment) {}

    /// Shows it too wherever its beliefs or goals are about to be tested, or to change by anything but a step.
    fn glimpse(&mut self, agent: &Agent<S>) {}

    /// Takes a message for [`Agent::deliver`] to the agent of that name, or to all others. Says whether it could.
    fn send(&mut self, receiver: Option<&[u8]>, message: Parcel<'_>) -> bool {
        receiver.is_none()
    }

    /// Takes a message to another machine: one that [`Host::send`] could not deliver, or else a broadcast. Says
    /// whether there is such a receiver. A device sends all its messages this way.
    fn forward(&mut self, terms: &mut Terms<S>, receiver: Option<Word>, message: crate::Message) -> Result<bool> {
        Ok(false)
    }

    /// A random number from 0 up to 1.
    fn random(&mut self) -> Result<f64> {
        Err(Fault::Unsupported)
    }

    /// One of the numbers below `count`, which is not zero.
    fn choose(&mut self, count: u32) -> Result<u32> {
        Err(Fault::Unsupported)
    }

    /// Which of so many plans or exits is taken, under [`OPEN_CHOICES`](crate::image::feature::OPEN_CHOICES).
    fn choose_alternative(&mut self, count: u32) -> Result<u32> {
        self.choose(count)
    }

    /// Carries out an internal action that the library leaves to the host, and says whether it holds.
    fn serve(&mut self, agent: &mut Agent<S>, action: Action, call: Word) -> Result<bool> {
        Err(Fault::Unsupported)
    }

    /// Carries out an internal action that is not in the library, and says whether it holds.
    fn call(&mut self, terms: &mut Terms<S>, call: Word) -> Result<bool> {
        Err(Fault::UnknownAction)
    }

    /// Whether such a call is `name(Literal, Facts)`, which the engine answers as if the list were all its facts.
    fn is_lookup(&self, terms: &Terms<S>, call: Word) -> bool {
        false
    }

    /// Turns code or text into a routine, made with [`Terms::routine`].
    fn compile(&mut self, terms: &mut Terms<S>, what: Compile, source: Word) -> Result<Word> {
        Err(Fault::Unsupported)
    }
}

/// What has gone wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mishap {
    /// No plan handled a failure, and its intention has been dropped.
    Failure,
    /// An error made a condition false.
    Warning,
}

/// A point within a turn, at which the current intention can be looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The turn is about to begin. Only hosts tell of this.
    Turn {
        /// Whether it consists of starting an action that had to wait.
        has_acted: bool,
    },
    /// What one look at the outside has brought has become beliefs.
    Percepts,
    /// A step is about to run.
    Step(Place),
    /// A plan has been chosen, and is now on top.
    Chosen(Place),
    /// The event under selection has plans, and is dropped as none applies.
    Ignored,
    /// Something fails. Nothing has been unwound yet.
    Failure {
        /// The atom that names the error.
        error: Word,
        /// A string.
        message: Word,
        /// Whether it is the event under selection, and not a step.
        in_selection: bool,
    },
    /// The step starts this action.
    Action(Word),
    /// The step sends a message.
    Message {
        /// The name of the receiver, unless it went to all.
        receiver: Option<Word>,
        /// An atom.
        performative: Word,
        /// Any term.
        content: Word,
    },
}

/// How an action that has a clause went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Its last effects have happened.
    Done,
    /// It failed, as has just been reported.
    Failed,
    /// It cannot start yet, and the world has forgotten it.
    Blocked,
}

/// Names an action in flight to [`Agent::finish_action`]. It is the least number that no other such action has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActionId(pub u32);

/// How an action of the environment went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It was done.
    Succeeded,
    /// It was done as this literal, which binds its variables. A list of one value is for its last argument.
    Answered(Word),
    /// It failed, for the reason in this string.
    Failed(Word),
    /// There is nothing to act on.
    NoEnvironment,
    /// The host will call [`Agent::finish_action`].
    Pending,
}

impl Outcome {
    /// A failure, which stands even if the agent has no room for its reason.
    pub fn failure<S: Storage>(terms: &mut Terms<S>, reason: &str) -> Self {
        Outcome::Failed(terms.string(reason).unwrap_or(Word::NO_TEXT))
    }
}

/// What a run-time source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compile {
    /// A quoted plan.
    Plan,
    /// A quoted rule.
    Rule,
    /// A quoted body, or one step. It runs in place, with the variables that it has.
    Body,
    /// The text of a term. Only the routine's quotation is used, for this and the next two.
    TermText,
    /// The text of a plan.
    PlanText,
    /// The text of a trigger.
    TriggerText,
    /// A call of `.include`. The routine is a body that loads the file.
    Include,
}

/// A point in a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The address in the image, unless the code was compiled at run time.
    pub address: Option<u32>,
    /// The name of the file, as a string.
    pub file: Word,
    /// The line of the step, or zero.
    pub line: u32,
}

/// A piece of news for the user. Those that start a report are followed by those that detail it.
#[derive(Clone, Copy, Debug)]
pub enum Report {
    /// Starts a report: a failure that no plan handled.
    Failure {
        /// The atom that names the error.
        error: Word,
        /// A string.
        message: Word,
        /// The limit that was reached, if that was the cause.
        limit: Option<Limit>,
    },
    /// Starts a report: an error made a condition false.
    Warning {
        /// A string.
        message: Word,
        /// Where it happened.
        place: Place,
    },
    /// Starts a report: an intention waits.
    Waiting {
        /// What it waits for.
        reason: Word,
        /// Whether it keeps all other intentions from running.
        atomic: bool,
    },
    /// A goal or event on the stack, innermost first.
    Goal {
        /// Its kind.
        trigger: Trigger,
        /// Its literal.
        literal: Word,
        /// The step that its plan has reached, unless it has no plan.
        place: Option<Place>,
    },
    /// Where the last of the plans failed that the last goal has tried.
    LastTry(Place),
    /// A plan that was passed over for the last goal.
    Passed {
        /// The furthest part of the context that was tried, or the plan itself.
        place: Place,
        /// Whether its trigger matched.
        matched: bool,
        /// Whether it applied, and had failed for this goal before.
        tried: bool,
    },
    /// So many goals of the stack are left out here.
    Omitted(u32),
    /// Ends a report.
    End,
}
