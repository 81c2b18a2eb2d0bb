//! What the engine asks of its host, answered by the board.

use core::cell::Cell;

use super::{Life, Outside, Reading, Source, Term};
use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::{ActionId, Host, Mishap, Outcome};
use crate::image::{Action, Word};
use crate::program::{self, Memory};
use crate::target::{REACH, part, reaches};
use crate::terms::Terms;

/// What has found no slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Overflow {
    /// An event. It is discarded, and the plan that posted it fails.
    Events,
    /// A new intention. It is discarded.
    Intentions,
    /// A plan on the stack of an intention, whose goal fails.
    GoalDepth,
}

/// Names an action until it has finished or been cancelled. Another may then have the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Ticket(pub u32);

/// How far an action has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It has succeeded.
    Done,
    /// It has failed.
    Failed,
    /// The board will call `finish` with its ticket.
    Later,
}

impl From<bool> for Progress {
    #[inline(always)] // Also on a device, where it folds.
    fn from(has_succeeded: bool) -> Self {
        if has_succeeded { Progress::Done } else { Progress::Failed }
    }
}

/// A point in the agent's program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Place(u32);

impl Place {
    /// Its file and line, unless it is in no plan. Their table is linked only if this is called.
    pub fn source(self) -> Option<(&'static str, u32)> {
        let &(_, file, line) = program::LINES.iter().rfind(|&&(start, ..)| start <= self.0)?;
        Some((program::FILES.get(usize::from(file))?.to_str().ok()?, line.into()))
    }
}

/// A message that the agent sends.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    /// The agent that it is for. A broadcast has none.
    pub receiver: Option<&'a str>,
    /// Such as `tell`.
    pub performative: &'a str,
    /// What it says.
    pub content: Term<'a>,
    /// If the agent waits for a reply: what that must give as `answers`.
    pub id: Option<&'a str>,
    /// If it is a reply: the `id` of its question.
    pub answers: Option<&'a str>,
}

/// The generated traits of a board, behind one that is the same for every program.
pub trait Board {
    fn act(&mut self, functor: u32, arity: usize, call: Call<'_>, ticket: Ticket) -> Progress;
    fn cancel(&mut self, ticket: Ticket);
    fn now(&mut self) -> u64;
    fn random(&mut self) -> u32;
    fn print(&mut self, text: &str, ends_line: bool);
    fn send(&mut self, message: Message<'_>) -> bool;
    fn overflowed(&mut self, what: Overflow);
    fn failed(&mut self, place: Place);
    fn warned(&mut self, place: Place);
}

/// The arguments of an action, and what the board answers for each.
pub struct Call<'a> {
    terms: &'a Terms<Memory>,
    core: Word,
    answers: &'a [Cell<Option<Reading>>; program::MOST_ARGUMENTS],
}

impl<'a> Call<'a> {
    pub fn argument(&self, index: usize) -> Term<'a> {
        Term::new(self.terms, self.terms.argument(self.core, index), self.answers.get(index))
    }
}

pub(super) struct Wiring<'a, B> {
    pub(super) board: &'a mut B,
    pub(super) outside: &'a mut Outside,
}

/// A term in which all arithmetic has been worked out that can be.
#[inline(always)] // Also on a device, where it folds.
fn settled(terms: &mut Terms<Memory>, term: Word) -> Result<Word> {
    if REACH.functions != 0 || reaches(part::ANNOTATIONS) { terms.copy(term) } else { Ok(term) }
}

impl<B: Board> Wiring<'_, B> {
    #[inline(always)] // Also on a device, where it folds.
    fn perform(&mut self, terms: &mut Terms<Memory>, action: Word, ticket: Ticket) -> Result<Progress> {
        let (asked, answers) = (terms.core(action), [const { Cell::new(None) }; program::MOST_ARGUMENTS]);
        let core = settled(terms, asked)?;
        let call = Call { terms, core, answers: &answers };
        let progress = self.board.act(terms.functor(core).0, terms.arity(core), call, ticket);
        for (index, answer) in answers.iter().enumerate().filter(|_| reaches(part::VARIABLES)) {
            if let Some(answer) = answer.get().filter(|_| progress != Progress::Failed) {
                let answer = answer.build(terms)?;
                terms.attempt(|terms| terms.unify(terms.argument(asked, index), answer))?;
            }
        }
        Ok(progress)
    }
}

impl<B: Board> Host<Memory> for Wiring<'_, B> {
    fn now(&mut self) -> u64 {
        self.board.now()
    }

    #[inline(always)] // Also on a device, where it folds.
    fn act(&mut self, terms: &mut Terms<Memory>, action: Word, id: ActionId) -> Outcome {
        match self.perform(terms, action, Ticket(id.0)) {
            Ok(Progress::Done) => Outcome::Succeeded,
            Ok(Progress::Later) => Outcome::Pending,
            Ok(Progress::Failed) | Err(_) => Outcome::Failed(Word::NO_TEXT),
        }
    }

    fn cancel(&mut self, id: ActionId) {
        self.board.cancel(Ticket(id.0));
    }

    #[inline(always)] // Also on a device, where it folds.
    fn sense(&mut self, agent: &mut Agent<Memory>) -> Result<()> {
        self.tell_sensors(agent)
    }

    fn print(&mut self, text: &str, ends_line: bool) {
        self.board.print(text, ends_line);
    }

    fn mishap(&mut self, mishap: Mishap, address: u32) {
        match mishap {
            Mishap::Failure => self.board.failed(Place(address)),
            Mishap::Warning => self.board.warned(Place(address)),
        }
    }

    fn forward(
        &mut self,
        terms: &mut Terms<Memory>,
        to: Option<Word>,
        message: crate::intentions::Message,
    ) -> Result<bool> {
        let content = settled(terms, message.content)?;
        let text = |word| terms.text_of(word);
        let id = |id| (id != Word::NIL).then(|| text(id));
        Ok(self.board.send(Message {
            receiver: to.map(text),
            performative: text(message.performative),
            content: Term::new(terms, content, None),
            id: id(message.id),
            answers: id(message.answers),
        }))
    }

    fn random(&mut self) -> Result<f64> {
        Ok(f64::from(self.board.random()) / (1u64 << 32) as f64)
    }

    fn choose(&mut self, count: u32) -> Result<u32> {
        Ok(((u64::from(self.board.random()) * u64::from(count)) >> 32) as u32)
    }

    fn serve(&mut self, _: &mut Agent<Memory>, action: Action, _: Word) -> Result<bool> {
        if action != Action::StopMas {
            return Err(Fault::Unsupported);
        }
        self.outside.life = Life::Stopped;
        Ok(true)
    }
}
