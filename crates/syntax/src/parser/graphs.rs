//! The steps that come from PRS: graphs, `preserve`, `maintain` and `achieve`.

use super::{Attempt, Parser};
use crate::ast::{BinaryOp, Guard, State, Step, StepKind, StepOp, Term, TermKind, Transition};
use crate::token::TokenKind;

impl Parser<'_> {
    /// Reads `graph {..}` or `achieve F`, and says whether one stood here.
    #[inline(never)]
    pub(super) fn keyword_step(&mut self, steps: &mut Vec<Step>) -> Attempt<bool> {
        use TokenKind::*;
        let start = self.token.span;
        let kind = if self.at_word("graph") && self.peek().kind == OpenBrace {
            self.graph()?
        } else if self.at_word("achieve")
            && matches!(self.peek().kind, Atom | Variable | Tilde | Not)
            && !self.peek().starts_line
        {
            self.advance();
            StepKind::Simple(StepOp::Establish, self.formula()?)
        } else {
            return Ok(false);
        };
        steps.push(Step { kind, span: self.span_from(start) });
        Ok(true)
    }

    /// Rereads an action `preserve(F)` or `maintain(F)` as the head of the block that follows it.
    #[inline(never)]
    pub(super) fn guard_from(&mut self, step: &mut Step) -> Attempt<()> {
        if let StepKind::Simple(StepOp::Do, term) = &mut step.kind
            && let TermKind::Literal(call) = &mut term.kind
            && let Some(guard) =
                [Guard::Preserve, Guard::Maintain].into_iter().find(|guard| guard.keyword() == call.name.as_str())
            && (call.arguments.len(), &call.namespace, &call.annotations, call.negated) == (1, &None, &None, false)
        {
            step.kind = StepKind::Guard(guard, call.arguments.remove(0), self.block()?);
            step.span = self.span_from(step.span);
        }
        Ok(())
    }

    fn graph(&mut self) -> Attempt<StepKind> {
        self.advance();
        let (opening, mut transitions) = (self.advance(), Vec::new());
        while transitions.is_empty() || !self.at(TokenKind::CloseBrace) {
            transitions.push(self.nested(Self::transition)?);
            if !self.eat(TokenKind::Semicolon) && self.previous.kind != TokenKind::CloseBrace {
                break;
            }
        }
        self.close(opening, TokenKind::CloseBrace, "`;` or `}`")?;
        Ok(StepKind::Graph(transitions))
    }

    fn transition(&mut self) -> Attempt<Transition> {
        const FORM: &str = "a transition is written `from -> to : step`";
        let (start, inputs) = (self.token.span, self.states(FORM)?);
        if !self.at(TokenKind::Minus) || self.peek().kind != TokenKind::Greater {
            return Err(self.unexpected_with("`->`", FORM));
        }
        self.advance();
        self.advance();
        let (outputs, mut body) = (self.states(FORM)?, Vec::new());
        if self.slice(self.token.span) == ":-" {
            // In `:-b`, the sign belongs to the step.
            self.lexer.seek(self.token.span.start + 1);
        } else if !self.at(TokenKind::Colon) {
            return Err(self.unexpected_with("`:`", FORM));
        }
        self.advance();
        if self.at(TokenKind::OpenBrace) {
            body = self.block()?;
        } else {
            self.one_step(&mut body)?;
        }
        Ok(Transition { inputs, outputs, body, span: self.span_from(start) })
    }

    fn states(&mut self, form: &str) -> Attempt<Vec<State>> {
        let mut states = Vec::new();
        while states.is_empty() || self.eat(TokenKind::Comma) {
            if !self.at(TokenKind::Atom) && !self.at(TokenKind::Number) {
                return Err(self.unexpected_with("the name of a state", form));
            }
            let span = self.advance();
            states.push(State { name: self.slice(span).into(), span });
        }
        Ok(states)
    }
}

/// `achieve(x)` is an action, as in Jason. But `achieve (a & b)` and `achieve (a | b) & c` can only be meant as goals.
pub(super) fn establishing(mut step: Step) -> Step {
    let StepKind::Simple(operator @ StepOp::Do, formula) = &mut step.kind else { return step };
    let mut first = formula;
    while let TermKind::Binary(BinaryOp::And | BinaryOp::Or, ref mut left, _) = first.kind {
        first = left;
    }
    if let TermKind::Literal(call) = &mut first.kind
        && (call.name.as_str(), call.negated, &call.namespace, &call.annotations) == ("achieve", false, &None, &None)
        && let [Term { kind: TermKind::Binary(BinaryOp::And | BinaryOp::Or, ..), .. }] = call.arguments[..]
    {
        (*operator, *first) = (StepOp::Establish, call.arguments.remove(0));
    }
    step
}
