//! The clauses of a world: actions, percepts and events.

use super::{Attempt, Parser};
use crate::ast::{Law, LawKind};
use crate::token::TokenKind;

impl Parser<'_> {
    /// The kind of law that starts here. Before anything but another name, its keyword is a belief.
    pub(super) fn law_ahead(&self) -> Option<LawKind> {
        let kind = [LawKind::Action, LawKind::Percept, LawKind::Event]
            .into_iter()
            .find(|kind| self.at_word(kind.keyword()))?;
        let next = self.peek();
        let is_name = matches!(next.kind, TokenKind::Atom | TokenKind::Variable | TokenKind::Tilde);
        (is_name && !self.slice(next.span).starts_with('.')).then_some(kind)
    }

    pub(super) fn law(&mut self, mut kind: LawKind) -> Attempt<Law> {
        let start = self.advance();
        let head = self.literal("a literal")?;
        if self.at_word("when") {
            if kind != LawKind::Action {
                return Err(self.reject("only an action can wait", "write `:` before the condition"));
            }
            kind = LawKind::BlockingAction;
        }
        let has_condition = self.eat_word("when") || self.eat(TokenKind::Colon);
        let condition = has_condition.then(|| self.nested(Self::formula)).transpose()?;
        if kind == LawKind::Percept && self.at(TokenKind::Arrow) {
            return Err(self.reject("a percept has no effects", "write `percept LITERAL : CONDITION.`"));
        }
        let effects = if self.eat(TokenKind::Arrow) { self.sequence()? } else { Vec::new() };
        self.final_dot(kind.keyword())?;
        Ok(Law { kind, head, condition, effects, span: self.span_from(start) })
    }
}
