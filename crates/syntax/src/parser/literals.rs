//! Literals, with their arguments and annotations, and lists.

use super::{Attempt, Parser};
use crate::ast::{List, Literal, Name, SmolStr, Term, TermKind};
use crate::operator::Level;
use crate::quoted::unify_line_endings;
use crate::token::TokenKind;

impl Parser<'_> {
    /// Literals separated by commas, up to the end of the text.
    pub(super) fn literals(&mut self) -> Attempt<Vec<Literal>> {
        let mut literals = Vec::new();
        while !self.at(TokenKind::End) {
            if !literals.is_empty() {
                self.expect(TokenKind::Comma, "`,`")?;
            }
            literals.push(self.literal("a literal")?);
        }
        Ok(literals)
    }

    /// A literal, which an error calls `expected`.
    #[inline(never)]
    pub(super) fn literal(&mut self, expected: &str) -> Attempt<Literal> {
        let mut literal = self.literal_head(expected)?;
        self.complete_literal(&mut literal)?;
        Ok(literal)
    }

    #[inline(never)]
    pub(super) fn literal_term(&mut self) -> Attempt<Term> {
        let mut literal = self.boxed_literal_head()?;
        self.complete_literal(&mut literal)?;
        Ok(Term { span: literal.span, kind: TermKind::Literal(literal) })
    }

    /// Boxing before the arguments are read keeps the literal off the stack while the parser recurses.
    #[inline(never)]
    fn boxed_literal_head(&mut self) -> Attempt<Box<Literal>> {
        self.literal_head("a name").map(Box::new)
    }

    /// `ns::~name`
    fn literal_head(&mut self, expected: &str) -> Attempt<Literal> {
        let start = self.token.span;
        let mut namespace = self.eat(TokenKind::ColonColon).then(|| Name::Atom(SmolStr::new_static("this_ns")));
        let mut negated = self.eat(TokenKind::Tilde);
        let mut name = self.name(expected)?;
        if namespace.is_none() && self.at(TokenKind::ColonColon) {
            if negated {
                return Err(self.reject("a namespace cannot be negated", "put `~` after the namespace: `ns::~p`"));
            }
            self.advance();
            negated = self.eat(TokenKind::Tilde);
            namespace = Some(std::mem::replace(&mut name, self.name("a name after `::`")?));
        }
        Ok(Literal { namespace, negated, name, arguments: Vec::new(), annotations: None, span: start })
    }

    fn name(&mut self, expected: &str) -> Attempt<Name> {
        let text = self.slice(self.token.span);
        let name = match self.token.kind {
            TokenKind::Atom if text.starts_with('\'') => Name::Atom(SmolStr::new(unify_line_endings(text))),
            TokenKind::Atom => Name::Atom(SmolStr::new(text)),
            TokenKind::Variable => Name::Variable(SmolStr::new(text)),
            kind if kind.is_keyword() => return Err(self.reserved_word()),
            _ => return Err(self.unexpected(expected)),
        };
        self.advance();
        Ok(name)
    }

    /// `(arguments)[annotations]`
    fn complete_literal(&mut self, literal: &mut Literal) -> Attempt<()> {
        if self.at(TokenKind::OpenParen) {
            if let Name::Variable(_) = literal.name {
                let hint = "a functor starts with a lower-case letter; `=..` builds a literal from a variable one";
                return Err(self.reject("a variable cannot take arguments", hint));
            }
            self.arguments(&mut literal.arguments)?;
        }
        if self.at(TokenKind::OpenBracket) {
            literal.annotations = Some(self.list()?);
        }
        literal.span = self.span_from(literal.span);
        Ok(())
    }

    fn arguments(&mut self, arguments: &mut Vec<Term>) -> Attempt<()> {
        let opening = self.advance();
        if self.at(TokenKind::CloseParen) {
            self.empty_arguments(opening);
        } else {
            self.nested(|parser| parser.comma_separated(Level::Or, arguments))?;
        }
        self.close(opening, TokenKind::CloseParen, "`,` or `)`").map(drop)
    }

    #[inline(never)]
    pub(super) fn list_term(&mut self) -> Attempt<Term> {
        let start = self.token.span;
        Ok(Term { kind: TermKind::List(self.list()?), span: self.span_from(start) })
    }

    /// `[a, b | T]`. Elements stop at arithmetic, which leaves the bar free to mark the tail.
    pub(super) fn list(&mut self) -> Attempt<List> {
        let opening = self.advance();
        let mut list = List::default();
        if !self.at(TokenKind::CloseBracket) && !self.at(TokenKind::Bar) {
            self.nested(|parser| parser.comma_separated(Level::Sum, &mut list.items))?;
        }
        if self.eat(TokenKind::Bar) {
            list.tail = Some(self.list_tail()?);
        } else if self.infix_operator().is_some() {
            return Err(self.reject("a formula in a list needs parentheses", "write `[(A < B)]`, not `[A < B]`"));
        }
        self.close(opening, TokenKind::CloseBracket, if list.tail.is_some() { "`]`" } else { "`,` or `]`" })?;
        Ok(list)
    }

    #[inline(never)]
    fn list_tail(&mut self) -> Attempt<Box<Term>> {
        if !self.at(TokenKind::Variable) && !self.at(TokenKind::OpenBracket) {
            return Err(self.unexpected_with("a variable or a list after `|`", "elements are separated by `,`"));
        }
        self.nested(|parser| parser.term(Level::Primary)).map(Box::new)
    }

    fn comma_separated(&mut self, loosest: Level, terms: &mut Vec<Term>) -> Attempt<()> {
        loop {
            terms.push(self.term(loosest)?);
            if !self.eat(TokenKind::Comma) {
                return Ok(());
            }
        }
    }
}
