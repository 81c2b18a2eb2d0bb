//! What waits for the broker to confirm it: mail for clients, and actions.

use std::collections::VecDeque;

use conatus_system::Action;

use crate::BUFFER_BYTES;

pub(crate) struct Publication {
    pub(crate) topic: String,
    pub(crate) payload: Vec<u8>,
    pub(crate) purpose: Purpose,
}

pub(crate) enum Purpose {
    Mail,
    Action(Box<Action>),
    /// Its action has failed.
    Void,
}

impl Publication {
    fn size(&self) -> usize {
        self.topic.len() + self.payload.len()
    }

    pub(crate) fn is_wanted(&self) -> bool {
        match &self.purpose {
            Purpose::Mail => true,
            Purpose::Action(action) => !action.is_cancelled(),
            Purpose::Void => false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub(crate) queue: VecDeque<Publication>,
    bytes: usize,
}

impl Outbox {
    pub(crate) fn has_room(&self, most: usize) -> bool {
        self.queue.len() < most && self.bytes < BUFFER_BYTES
    }

    pub(crate) fn push(&mut self, publication: Publication) {
        self.bytes += publication.size();
        self.queue.push_back(publication);
    }

    pub(crate) fn pop(&mut self) -> Option<Publication> {
        self.queue.pop_front().inspect(|publication| self.bytes -= publication.size())
    }

    /// A command that would come much too late is better not given.
    pub(crate) fn fail_actions(&mut self, reason: &str) {
        for Publication { purpose, .. } in self.queue.iter_mut().filter(|it| matches!(it.purpose, Purpose::Action(_))) {
            if let Purpose::Action(action) = std::mem::replace(purpose, Purpose::Void) {
                action.fail(reason);
            }
        }
    }
}
