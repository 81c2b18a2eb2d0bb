//! Plan bodies: sequences, forks, statements and simple steps.

use super::graphs::establishing;
use super::terms::unary;
use super::{Attempt, Parser};
use crate::ast::{Join, Name, Span, Step, StepKind, StepOp, Term, TermKind, UnaryOp};
use crate::diagnostic::Diagnostic;
use crate::operator::Level;
use crate::token::TokenKind;

impl Parser<'_> {
    /// Steps separated by `;`, up to the first token that cannot continue them. There may be none.
    pub(super) fn sequence(&mut self) -> Attempt<Vec<Step>> {
        let mut steps = Vec::new();
        let open_brackets = self.open_brackets;
        while !self.at_sequence_end() {
            if self.one_step(&mut steps).is_err() {
                self.skip_step(open_brackets)?;
            }
            if !self.separator(steps.last()) {
                break;
            }
        }
        Ok(steps)
    }

    /// Appends all up to the next `;`.
    pub(super) fn one_step(&mut self, steps: &mut Vec<Step>) -> Attempt<()> {
        self.nested(|parser| parser.fork(Join::First, steps))
    }

    #[inline(never)]
    fn at_sequence_end(&self) -> bool {
        use TokenKind::*;
        matches!(self.token.kind, Dot | CloseBrace | CloseParen | End) || self.line_starts_clause()
    }

    /// Takes what stands between two steps, and tells whether another may follow.
    #[inline(never)]
    fn separator(&mut self, last: Option<&Step>) -> bool {
        if self.eat(TokenKind::Semicolon) {
            return true;
        }
        if !self.token.kind.starts_step() || self.at_sequence_end() {
            return false;
        }
        if self.previous.kind == TokenKind::CloseBrace && last.is_some_and(ends_in_block) {
            return true;
        }
        // A brace here is more likely a directive or a block of sub-plans after a missing dot.
        let missing = self.token.starts_line && !self.at(TokenKind::OpenBrace);
        if missing {
            let warning = Diagnostic::warning(self.after_previous(), "missing `;` between two steps");
            self.findings.diagnostics.push(warning.with_hint("add `;` here, or `.` if the plan ends here"));
        }
        missing
    }

    /// Appends a fork on `join`, or what stands in its place. Parentheses can make that several steps.
    fn fork(&mut self, join: Join, steps: &mut Vec<Step>) -> Attempt<()> {
        self.measured(|parser| {
            let (start, first) = (parser.token.span, steps.len());
            parser.branch(join, steps)?;
            if parser.at(fork_token(join)) { parser.more_branches(join, start, first, steps) } else { Ok(()) }
        })
    }

    fn branch(&mut self, join: Join, steps: &mut Vec<Step>) -> Attempt<()> {
        match (join, self.token.kind) {
            (Join::First, _) => self.fork(Join::All, steps),
            (_, TokenKind::OpenParen) => self.group(steps),
            (_, TokenKind::If) => self.conditional(steps),
            (_, TokenKind::For) => self.repetition(StepKind::For, steps),
            (_, TokenKind::While) => self.repetition(StepKind::While, steps),
            _ if self.keyword_step(steps)? => Ok(()),
            _ => self.simple_step(steps),
        }
    }

    /// Turns `steps[first..]` into the first branch of a fork.
    #[inline(never)]
    fn more_branches(&mut self, join: Join, start: Span, first: usize, steps: &mut Vec<Step>) -> Attempt<()> {
        self.sink()?;
        let mut branches = vec![steps.split_off(first)];
        while self.eat(fork_token(join)) {
            let mut branch = Vec::new();
            self.nested(|parser| parser.measured(|parser| parser.branch(join, &mut branch)))?;
            branches.push(branch);
        }
        steps.push(Step { kind: StepKind::Fork(join, branches), span: self.span_from(start) });
        Ok(())
    }

    /// `(a; b)`, or the start of a constraint such as `(X + 1) < Y`. Only the token after `)` tells which.
    #[inline(never)]
    fn group(&mut self, steps: &mut Vec<Step>) -> Attempt<()> {
        let opening = self.advance();
        if self.at(TokenKind::CloseParen) {
            return Err(self.unexpected("a step"));
        }
        let mut inner = self.sequence()?;
        let span = opening.to(self.close(opening, TokenKind::CloseParen, "`;` or `)`")?);
        if let [only] = inner.as_mut_slice()
            && let StepKind::Simple(operator, term) = &mut only.kind
        {
            if *operator == StepOp::Do {
                (term.span, only.span) = (span, span);
            }
            if is_operand(*operator) && self.infix_operator().is_some() {
                return self.constraint_from(only, span).map(|()| steps.append(&mut inner));
            }
        }
        steps.append(&mut inner);
        Ok(())
    }

    #[inline(never)]
    fn simple_step(&mut self, steps: &mut Vec<Step>) -> Attempt<()> {
        let outer = self.step_brackets.replace(self.open_brackets);
        let step = self.signed_term();
        self.step_brackets = outer;
        steps.push(establishing(step?));
        steps.last_mut().filter(|_| self.at(TokenKind::OpenBrace)).map_or(Ok(()), |step| self.guard_from(step))
    }

    fn signed_term(&mut self) -> Attempt<Step> {
        let start = self.token.span;
        let operator = self.step_operator()?;
        let term = match operator {
            StepOp::Test => self.formula(),
            StepOp::Do if !self.token.kind.starts_literal() => self.formula(),
            _ => self.primary(),
        }?;
        // After an action or belief change, a sign on a new line starts a step even in `+B`.
        let is_complete = self.token.starts_line
            && matches!(self.token.kind, TokenKind::Plus | TokenKind::Minus)
            && matches!(&term.kind, TermKind::Literal(literal) if matches!(literal.name, Name::Atom(_)))
            && self.touches_variable();
        let span = self.span_from(start);
        let mut step = Step { kind: StepKind::Simple(operator, term), span };
        if is_operand(operator) && !is_complete && self.infix_operator().is_some() {
            self.constraint_from(&mut step, span)?;
        }
        Ok(step)
    }

    fn touches_variable(&self) -> bool {
        let next = self.peek();
        next.kind == TokenKind::Variable && next.span.start == self.token.span.end
    }

    /// Whether the current `+` or `-` opens a line like `-+b(1)`, outside any brackets of the step before it.
    /// Read as arithmetic, such a step would vanish into the one above.
    pub(super) fn sign_starts_step(&self) -> bool {
        use TokenKind::*;
        self.token.starts_line
            && self.step_brackets == Some(self.open_brackets)
            && self.peek().span.start == self.token.span.end
            && self.upcoming().take(2).find(|token| !matches!(token.kind, Plus | Minus)).is_some_and(|token| {
                matches!(token.kind, Less | Greater | Tilde | OpenBrace)
                    || token.kind == Atom && !self.slice(token.span).contains('.')
            })
    }

    /// Rereads a step as the first operand of a formula: `-X` is no belief change in `-X < 0`.
    #[inline(never)]
    fn constraint_from(&mut self, step: &mut Step, span: Span) -> Attempt<()> {
        let StepKind::Simple(operator, term) = &mut step.kind else { return Ok(()) };
        let mut left = std::mem::replace(term, Term { kind: TermKind::Number(0.0), span });
        if *operator != StepOp::Do {
            self.sink()?;
            left = unary(if *operator == StepOp::Add { UnaryOp::Plus } else { UnaryOp::Minus }, left, span);
        }
        left.span = span;
        *term = self.operators_after(left, Level::Or)?;
        *operator = StepOp::Do;
        step.span = term.span;
        Ok(())
    }

    #[inline(never)]
    fn step_operator(&mut self) -> Attempt<StepOp> {
        use TokenKind::*;
        if !matches!(self.token.kind, Bang | Question | Plus | Minus) {
            return if self.token.kind.starts_term() { Ok(StepOp::Do) } else { Err(self.missing_step()) };
        }
        if self.at_goal_trigger() {
            let hint = "`!g` posts a goal; if a new plan starts here, end the one before with `.`";
            return Err(self.reject("a trigger cannot be a step", hint));
        }
        let first = self.token.kind;
        self.advance();
        Ok(match first {
            Bang if self.eat(Bang) => StepOp::Spawn,
            Bang => StepOp::Achieve,
            Plus if self.eat(Plus) => StepOp::AddDetached,
            Plus if self.eat(Less) => StepOp::AddFirst,
            Plus if self.eat(Greater) => StepOp::AddLast,
            Plus => StepOp::Add,
            Minus if self.eat(Minus) => StepOp::RemoveDetached,
            Minus if self.eat(Plus) => StepOp::Replace,
            Minus => StepOp::Remove,
            _ => StepOp::Test,
        })
    }

    #[inline(never)]
    fn conditional(&mut self, steps: &mut Vec<Step>) -> Attempt<()> {
        let start = self.token.span;
        let mut branches = Vec::new();
        while branches.is_empty() || self.at_elif() {
            branches.push((self.condition()?, self.block()?));
        }
        let otherwise = if self.eat(TokenKind::Else) { Some(self.block()?) } else { None };
        steps.push(Step { kind: StepKind::If { branches, otherwise }, span: self.span_from(start) });
        Ok(())
    }

    /// Also reads past the `else` of an `else if`, with an error.
    #[inline(never)]
    fn at_elif(&mut self) -> bool {
        if self.at(TokenKind::Else) && self.peek().kind == TokenKind::If {
            let span = self.advance().to(self.token.span);
            self.report(Diagnostic::error(span, "`else` cannot be followed by `if`").with_hint("write `elif`"));
            return true;
        }
        self.at(TokenKind::Elif)
    }

    #[inline(never)]
    fn repetition(&mut self, make: fn(Term, Vec<Step>) -> StepKind, steps: &mut Vec<Step>) -> Attempt<()> {
        let start = self.token.span;
        let kind = make(self.condition()?, self.block()?);
        steps.push(Step { kind, span: self.span_from(start) });
        Ok(())
    }

    /// A keyword and the formula in parentheses after it.
    fn condition(&mut self) -> Attempt<Term> {
        self.advance();
        if !self.at(TokenKind::OpenParen) {
            return Err(self.unexpected_with("`(`", "a condition stands in parentheses"));
        }
        let opening = self.advance();
        let condition = self.nested(Self::formula)?;
        self.close(opening, TokenKind::CloseParen, "`)`")?;
        Ok(condition)
    }

    pub(super) fn block(&mut self) -> Attempt<Vec<Step>> {
        if !self.at(TokenKind::OpenBrace) {
            return Err(self.unexpected_with("`{`", "a block needs braces, even with one step"));
        }
        let opening = self.advance();
        let steps = self.sequence()?;
        self.close(opening, TokenKind::CloseBrace, "`;` or `}`")?;
        Ok(steps)
    }
}

fn fork_token(join: Join) -> TokenKind {
    match join {
        Join::All => TokenKind::ForkAll,
        Join::First => TokenKind::ForkFirst,
    }
}

/// Whether a step with this sign could also be the start of a formula.
fn is_operand(operator: StepOp) -> bool {
    matches!(operator, StepOp::Do | StepOp::Add | StepOp::Remove)
}

fn ends_in_block(step: &Step) -> bool {
    match &step.kind {
        StepKind::Simple(..) => false,
        StepKind::Fork(_, branches) => branches.last().and_then(|branch| branch.last()).is_some_and(ends_in_block),
        StepKind::If { .. } | StepKind::For(..) | StepKind::While(..) | StepKind::Guard(..) | StepKind::Graph(_) => {
            true
        }
    }
}
