//! The actions that put a query to a defeasible program: the agent's own, a file, or a server.

use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Action, Word};
use crate::queries::Flow;
use crate::storage::Storage;

impl<S: Storage> Agent<S> {
    pub(super) fn answer_with_verdict(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let literal = self.argument(call, 0)?;
        let verdict = self.verdict_on(host, literal)?;
        self.answer(call, 1, verdict.name().word())
    }

    /// The host answers for a file at once. For a server the intention waits, as it does for an action.
    pub(super) fn ask_program(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let program = Some(self.argument(call, 0)?).filter(|&it| self.terms.is_string(it));
        match self.terms.text_of(program.ok_or(Fault::WrongArguments)?).contains("://") {
            true => self.ask_environment(host, call),
            false => host.serve(self, Action::Ask, call).map(Flow::from),
        }
    }
}
