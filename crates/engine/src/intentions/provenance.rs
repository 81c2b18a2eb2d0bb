//! The `code_line` of a false comparison. Jason gives the line on which the value of its left side was written.

use super::Frame;
use crate::agent::Agent;
use crate::image::{Header, Site, Word};
use crate::queries::Environment;
use crate::storage::{Ref, Storage};

impl<S: Storage> Agent<S> {
    /// The line of the step that passed the left side down as a constant, if one on the stack did.
    #[cold]
    pub(super) fn line_of_left_operand(&mut self, mut frame: Ref<Frame>) -> Option<u32> {
        let (comparison, mut trigger, _) = self.as_written(frame)?;
        let mut operand = *self.terms.arguments(comparison).first()?;
        loop {
            let position = self.terms.arguments(trigger).iter().position(|&own| own == operand && own.is_variable())?;
            let (callee, line, goal);
            (callee, frame) = (trigger, Some(self[frame].caller).filter(Ref::is_some)?);
            (goal, trigger, line) = self.as_written(frame)?;
            let is_its_call = self.terms.same_atom(self.terms.functor(goal), self.terms.functor(callee));
            operand = *self.terms.arguments(goal).get(position).filter(|_| is_its_call)?;
            if !operand.is_variable() {
                return self.terms.is_ground(operand).ok()?.then_some(line);
            }
        }
    }

    /// The cores of a frame's step and of its plan's trigger, with nothing bound, and the step's line.
    fn as_written(&mut self, frame: Ref<Frame>) -> Option<(Word, Word, u32)> {
        let routine = self.frame_routine(frame);
        let (site, quotation) = (self.site(routine, self[frame].pc)?, self.header(routine, Header::Quotation));
        let environment = self.new_environment(Environment { routine, ..Environment::default() }).ok()?;
        let plan = self.build_at(environment, Some(quotation).filter(|&offset| offset != 0)?).ok()?;
        let (_, trigger) = self.terms.trigger_parts(self.terms.plan_parts(plan)?.trigger)?;
        let step = self.build_at(environment, site[Site::Term as usize]).ok()?;
        let step = self.terms.signed_step(step).map_or(step, |(_, term)| term);
        Some((self.terms.core(step), self.terms.core(trigger), site[Site::Line as usize]))
    }
}
