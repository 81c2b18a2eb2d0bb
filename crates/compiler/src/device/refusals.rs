//! What cannot work on a device, which has no compiler, no files and no other agents.

use conatus_engine::image::{Action, Usage, part};
use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{Literal, Span, Step, StepKind, StepOp, Term, TermKind};

use super::roles;
use crate::expand::Module;
use crate::sources::Reader;
use crate::tree::{self, Node};

const NO_COMPILER: &str = "a device has no compiler: write the code as plans, and choose among them with contexts";
const OF_THE_BOARD: &str = "make it an action or a sensor of the board";

pub(crate) fn refuse(module: &Module, reader: &mut Reader) {
    roles::walk(module, |file, node| {
        if let Some((span, what, hint)) = refusal(node) {
            reader.report(file, Diagnostic::error(span, format!("{what} cannot work on a device")).with_hint(hint));
        }
    });
}

fn refusal(node: Node<'_>) -> Option<(Span, String, &'static str)> {
    match node {
        Node::Literal(call) if call.is_call() && tree::function(call).is_none() => {
            let (how, hint) = of_call(call)?;
            Some((call.span, format!("`{}`{how}", call.name.as_str()), hint))
        }
        Node::Term(Term { kind: TermKind::Plan(_) | TermKind::Rule(_), span }) => {
            Some((*span, "a plan or a rule as a term".into(), NO_COMPILER))
        }
        Node::Step(Step { kind: StepKind::Simple(StepOp::Do, step), span }) => match &step.kind {
            TermKind::Body(_) => Some((*span, "a quoted body as a step".into(), "leave out the braces")),
            TermKind::Literal(literal) if tree::functor(literal).is_none() => {
                Some((*span, "a variable as a step".into(), "the board has a method for each action, so name it here"))
            }
            _ => None,
        },
        _ => None,
    }
}

fn of_call(call: &Literal) -> Option<(&'static str, &'static str)> {
    let is_text =
        |position: usize| matches!(call.arguments.get(position), Some(Term { kind: TermKind::String(_), .. }));
    let Some(action) = tree::action(call) else { return Some(("", "the name of an action of the board has no dot")) };
    let quote = "write the trigger in braces, as in `{+ready}`";
    match action {
        _ if action.effects().needs & part::RUN_TIME_CODE != 0 => Some(("", NO_COMPILER)),
        Action::Wait | Action::Signal | Action::RelevantPlan | Action::RelevantPlans | Action::ListPlans
            if is_text(0) =>
        {
            Some((" with the text of a trigger", quote))
        }
        Action::At if is_text(1) => Some((" with the text of a trigger", quote)),
        Action::Delete if is_text(0) && is_text(1) => Some((" with a regular expression", OF_THE_BOARD)),
        Action::Ask => Some(("", "give the agent the defeasible rules itself, and use `.answer`")),
        Action::StopMas if call.arguments.is_empty() => None,
        Action::StopMas => Some((" with arguments", "use `.wait` for the delay")),
        Action::Puts | Action::Printf | Action::Log => Some(("", "`.print` can")),
        _ => matches!(action.declaration().usage, Usage::Hosted | Usage::Shared).then_some(("", OF_THE_BOARD)),
    }
}
