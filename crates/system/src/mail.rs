//! Putting messages in mailboxes. One that finds no room is the sender's problem, so a flood does not end its receiver.

use std::fmt;

use conatus_engine::{Fault, Parcel, Result};

use crate::Agent;
use crate::observer::Observer;
use crate::roster::Seat;
use crate::system::System;

/// Why an agent has not taken a message.
#[derive(Clone, Copy)]
pub(crate) enum Refusal {
    Full { limit: u32 },
    Fault(Fault),
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Refusal::Full { limit } => write!(formatter, "the mailbox is full (the --max-mail limit is {limit})"),
            Refusal::Fault(fault) => formatter.write_str(&crate::incident::describe(fault)),
        }
    }
}

impl System {
    /// Whether an agent's mailbox can take one more message.
    #[inline]
    pub(crate) fn check_mailbox(agent: &Agent, limit: u32) -> std::result::Result<(), Refusal> {
        if agent.unread() < limit { Ok(()) } else { Err(Refusal::Full { limit }) }
    }

    /// Delivers a message to an agent that is not in its turn, and puts that in line.
    #[inline]
    pub(crate) fn post(
        &mut self,
        seat: Seat,
        deliver: impl FnOnce(&mut Agent) -> Result<()>,
    ) -> std::result::Result<(), Refusal> {
        let Some(agent) = self.roster.get(seat).and_then(|member| member.agent.as_mut()) else { return Ok(()) };
        let delivered =
            System::check_mailbox(agent, self.options.most_mail).and_then(|()| deliver(agent).map_err(Refusal::Fault));
        delivered.inspect_err(|_| self.note_overflow())?;
        self.schedule.wake(seat);
        Ok(())
    }

    /// Gives the one who is named, or all, their initial beliefs. Mail must find room beside those, as in the checker.
    #[cold]
    pub(crate) fn begin_receivers(&mut self, receiver: Option<Option<Seat>>, observer: &mut dyn Observer) {
        match receiver {
            Some(seat) => seat.into_iter().for_each(|seat| self.begin_agent(seat, observer)),
            None => self.roster.all_seats().for_each(|seat| self.begin_agent(seat, observer)),
        }
    }

    /// Passes over an agent that has no room, so that one which is behind does not cut off the others.
    pub(crate) fn broadcast(&mut self, message: Parcel<'_>, observer: &mut dyn Observer) {
        for seat in self.roster.all_seats() {
            if let Err(refusal) = self.post(seat, |agent| agent.deliver(message))
                && !std::mem::replace(&mut self.roster[seat].has_missed_mail, true)
            {
                observer.warn(&format!("{} misses broadcasts: {refusal}", self.roster[seat].name));
            }
        }
    }
}
