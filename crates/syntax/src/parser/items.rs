//! The top level of a file: beliefs, rules, goals, plans and directives.

use super::{Attempt, Parser};
use crate::ast::{Directive, Item, Span};
use crate::diagnostic::Diagnostic;
use crate::token::TokenKind;

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Vec<Item> {
        let mut items = Vec::new();
        while let Some(end) = self.items(&mut items) {
            let hint = "open the block with `{ begin name }`, or remove this";
            self.report(Diagnostic::error(end, "`{ end }` has no block to close").with_hint(hint));
        }
        items
    }

    /// Reads items up to the end of the text, or up to and including an `{ end }`, whose span it gives.
    fn items(&mut self, items: &mut Vec<Item>) -> Option<Span> {
        while !self.at(TokenKind::End) {
            if let Some(end) = self.end_directive() {
                return Some(end);
            }
            let start = self.token.span;
            self.open_brackets = 0;
            let read = if self.at(TokenKind::OpenBrace) { self.directive(items) } else { self.clause(items) };
            if read.is_err() {
                self.skip_clause(start, 0);
            }
        }
        None
    }

    #[inline(never)]
    fn clause(&mut self, items: &mut Vec<Item>) -> Attempt<()> {
        let item = match self.token.kind {
            kind if kind.starts_plan() => Item::Plan(*self.plan()?),
            TokenKind::Bang => self.initial_goal()?,
            TokenKind::Atom => match self.law_ahead() {
                Some(kind) => Item::Law(self.law(kind)?),
                None => self.belief_or_rule()?,
            },
            kind if kind.starts_literal() || kind.is_keyword() => self.belief_or_rule()?,
            _ => return Err(self.missing_item()),
        };
        items.push(item);
        Ok(())
    }

    fn initial_goal(&mut self) -> Attempt<Item> {
        self.advance();
        let goal = self.literal("a goal")?;
        if self.at(TokenKind::Arrow) || self.at(TokenKind::Colon) {
            return Err(self.reject("an initial goal has no context or body", "a plan for a goal starts with `+!`"));
        }
        self.final_dot("goal")?;
        Ok(Item::Goal(goal))
    }

    fn belief_or_rule(&mut self) -> Attempt<Item> {
        let head = self.literal("a belief")?;
        match self.token.kind {
            TokenKind::ColonMinus => {
                let mut rule = self.rule(head)?;
                self.final_dot("rule")?;
                rule.span = self.span_from(rule.span);
                Ok(Item::Rule(rule))
            }
            TokenKind::Arrow | TokenKind::Colon => {
                let hint = "a rule is written `head :- body`, and a plan starts with `+!`, `+` or `-`";
                Err(self.reject("this is neither a rule nor a plan", hint))
            }
            _ => self.final_dot("belief").map(|()| Item::Belief(head)),
        }
    }

    #[inline(never)]
    fn end_directive(&mut self) -> Option<Span> {
        let mut upcoming = self.upcoming();
        let found = self.at(TokenKind::OpenBrace)
            && self.slice(upcoming.next()?.span) == "end"
            && upcoming.next()?.kind == TokenKind::CloseBrace;
        found.then(|| {
            let opening = self.advance();
            self.advance();
            opening.to(self.advance())
        })
    }

    fn directive(&mut self, items: &mut Vec<Item>) -> Attempt<()> {
        let mut directive = self.directive_head()?;
        if let Some(block) = &mut directive.block {
            match self.nested(|parser| Ok(parser.items(block)))? {
                Some(end) => directive.span = directive.span.to(end),
                None => self.unended_block(directive.span),
            }
        }
        items.push(Item::Directive(*directive));
        Ok(())
    }

    /// `{ call }`, or `{ begin call }` with an empty block.
    #[inline(never)]
    fn directive_head(&mut self) -> Attempt<Box<Directive>> {
        let opening = self.advance();
        // Without a literal after it, `begin` is an ordinary name.
        let begins = self.slice(self.token.span) == "begin" && self.peek().kind.starts_literal();
        if begins {
            self.advance();
        }
        let call = self.literal("a directive such as `include(\"file.asl\")`")?;
        let span = opening.to(self.close(opening, TokenKind::CloseBrace, "`}`")?);
        Ok(Box::new(Directive { call, block: begins.then(Vec::new), span }))
    }

    #[cold]
    fn unended_block(&mut self, head: Span) {
        self.report(
            Diagnostic::error(head, "this block is never ended").with_hint("add `{ end }` after its last item"),
        );
    }
}
