//! The layout of agents and worlds: a pass over the words, with a frame for each open bracket.

use super::page::{Page, Placement, Tab};
use super::roles::{Role, Word, words};
use super::{AFTER_NECK, INDENT, LAST_ANCHOR};
use crate::ast::Source;
use crate::token::TokenKind::{self, *};

/// The columns at which lines start within one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Frame {
    /// Of the closing bracket.
    close: usize,
    /// Of the first thing inside.
    inner: usize,
    /// Of the current clause.
    clause: usize,
    /// Of a step, an argument or an element.
    element: usize,
    /// Of a line that continues one.
    hang: usize,
    /// From which a block that opens now is indented.
    margin: usize,
    is_graph: bool,
    /// Whether an `&` or `|` that starts a line has room before `hang`, so that the operands line up.
    outdents: bool,
}

struct Layout<'a> {
    page: Page<'a>,
    frame: Frame,
    outer: Vec<Frame>,
    previous: Option<Word>,
    previous_column: usize,
    previous_starts_line: bool,
    /// Whether the previous word is a sign that touches what follows.
    after_prefix: bool,
    /// Whether the current line starts with a clause.
    line_starts_clause: bool,
}

pub(super) fn lay_out(text: &str, source: &Source) -> std::string::String {
    let mut layout = Layout {
        page: Page::new(text, &source.comments),
        frame: Frame::default(),
        outer: Vec::new(),
        previous: None,
        previous_column: 0,
        previous_starts_line: false,
        after_prefix: false,
        line_starts_clause: false,
    };
    let words = words(text, source);
    for (index, word) in words.iter().enumerate() {
        let is_indicator = |slash: usize| {
            let kinds = words.get(slash.wrapping_sub(1)..slash.wrapping_add(2)).unwrap_or_default();
            kinds.iter().map(|word| word.kind).eq([Atom, Slash, Number])
        };
        // `goal/1` names a predicate, and divides nothing.
        layout.word(*word, is_indicator(index) || index > 1 && is_indicator(index - 1));
    }
    layout.page.finish()
}

impl Layout<'_> {
    fn follows(&self, kinds: &[TokenKind]) -> bool {
        self.previous.is_some_and(|previous| kinds.contains(&previous.kind))
    }

    fn word(&mut self, mut word: Word, is_tight: bool) {
        let starts_line = self.previous.is_none() || self.page.breaks_before(word.span);
        if self.follows(&[Semicolon, Arrow, ForkAll, ForkFirst]) && word.kind.starts_step() {
            word.role = word.role.max(Role::Step);
        }
        if starts_line {
            if !self.follows(&[Dot]) {
                self.page.release_clause();
            }
            self.line_starts_clause = matches!(word.role, Role::Clause(_) | Role::Trigger);
            self.indent_contents();
        }
        if let Role::Clause(depth) = word.role {
            self.frame.clause = self.frame.inner + depth * INDENT;
        }
        let indent = self.indent(word);
        let comment_indent = if is_closer(word.kind) { self.frame.element } else { indent };
        let placement =
            Placement { indent, comment_indent, is_spaced: !is_tight && self.is_spaced(word), tab: self.tab(word) };
        let column = self.page.put(word.span, placement);
        if !starts_line {
            self.anchor_contents(word, column);
        } else if !is_closer(word.kind) {
            self.frame.margin = if self.is_neck(word.kind) { self.frame.clause + AFTER_NECK } else { indent };
        }
        self.advance(word);
        self.after_prefix = self.is_prefix(word);
        (self.previous, self.previous_column, self.previous_starts_line) = (Some(word), column, starts_line);
    }

    /// Whether this parts the head of a clause from its condition or its body.
    fn is_neck(&self, kind: TokenKind) -> bool {
        matches!(kind, Arrow | ColonMinus | LessColon | Colon) && !self.frame.is_graph
    }

    /// Sets the columns for what a bracket or a neck introduces on the next line.
    fn indent_contents(&mut self) {
        let Some(previous) = self.previous else { return };
        let frame = self.frame;
        if is_opener(previous.kind) {
            self.start_frame(frame.margin + INDENT, frame.margin);
        } else if self.is_neck(previous.kind) {
            let is_body = matches!(previous.kind, Arrow | ColonMinus);
            let column = frame.clause + if is_body && !self.previous_starts_line { INDENT } else { AFTER_NECK };
            (self.frame.element, self.frame.hang, self.frame.outdents) = (column, column, true);
        }
    }

    /// Sets the columns for what a bracket or a neck introduces on its own line, to those of its first word.
    fn anchor_contents(&mut self, word: Word, column: usize) {
        let Some(previous) = self.previous else { return };
        let (frame, fits) = (self.frame, column <= LAST_ANCHOR);
        if is_opener(previous.kind) && fits {
            self.start_frame(column, if previous.kind == OpenBrace { frame.margin } else { self.previous_column });
        } else if is_opener(previous.kind) {
            self.start_frame(frame.margin + INDENT, frame.margin);
        } else if self.is_neck(previous.kind) {
            let is_body = matches!(previous.kind, Arrow | ColonMinus);
            let is_lone = previous.kind == Arrow && word.role != Role::TallBody && !self.previous_starts_line;
            let column =
                if fits && !is_lone { column } else { frame.clause + if is_body { INDENT } else { AFTER_NECK } };
            (self.frame.element, self.frame.hang, self.frame.outdents) = (column, column, true);
            if word.role == Role::TallBody {
                self.frame.margin = column;
            }
        }
    }

    fn start_frame(&mut self, inner: usize, close: usize) {
        self.frame = Frame { close, inner, clause: inner, element: inner, hang: inner, ..self.frame };
    }

    fn indent(&self, word: Word) -> usize {
        let frame = &self.frame;
        match (word.role, word.kind) {
            (Role::Clause(_) | Role::Trigger, _) => frame.clause,
            (Role::Transition, _) => frame.element,
            (_, CloseParen | CloseBracket | CloseBrace) => frame.close,
            (_, OpenBrace) if self.follows(&[Dot]) => frame.clause,
            (Role::None, OpenBrace) if self.follows(&[CloseParen, Else, Atom]) => frame.margin,
            (_, Else | Elif) => frame.margin,
            _ if frame.is_graph => frame.hang,
            (Role::Step | Role::TallBody, _) | (_, Comma | Semicolon | Dot | ForkAll | ForkFirst) => frame.element,
            (_, Arrow | ColonMinus | LessColon) => frame.clause + AFTER_NECK - "<- ".len(),
            (_, Colon) => frame.clause + AFTER_NECK - ": ".len(),
            (_, Ampersand | Bar) if frame.outdents => frame.hang - "& ".len(),
            _ if self.follows(&[Comma]) => frame.element,
            _ => frame.hang,
        }
    }

    fn advance(&mut self, word: Word) {
        let frame = &mut self.frame;
        match word.role {
            Role::Clause(_) | Role::Trigger => {
                (frame.element, frame.hang, frame.outdents) = (frame.clause + INDENT, frame.clause + INDENT, false);
            }
            Role::Step | Role::TallBody | Role::Transition => {
                (frame.hang, frame.outdents) = (frame.element + INDENT, false);
                frame.is_graph |= word.role == Role::Transition;
            }
            Role::None | Role::Operand | Role::Arrow => {}
        }
        if is_opener(word.kind) {
            self.outer.push(*frame);
            *frame = Frame { margin: frame.margin, ..Frame::default() };
        } else if is_closer(word.kind) {
            *frame = self.outer.pop().unwrap_or_default();
        }
    }

    fn tab(&self, word: Word) -> Option<Tab> {
        let is_plain_clause = self.line_starts_clause && self.outer.is_empty();
        match word.kind {
            Minus if word.role == Role::Arrow => Some(Tab::Transition),
            Colon if self.frame.is_graph => Some(Tab::TransitionStep),
            Colon if is_plain_clause => Some(Tab::Context),
            Arrow | ColonMinus if is_plain_clause => Some(Tab::Body),
            _ => None,
        }
    }

    fn is_prefix(&self, word: Word) -> bool {
        let follows_operand = self.follows(&[Atom, Variable, Number, String, CloseParen, CloseBracket, CloseBrace]);
        match word.kind {
            At | Tilde | Caret | Bang | Question | ColonColon | OpenParen | OpenBracket => true,
            Plus | Minus => word.role != Role::None || !follows_operand,
            // `+<b` and `+>b`
            Less | Greater => self.after_prefix && self.follows(&[Plus]),
            Bar => self.follows(&[OpenBracket]),
            _ => false,
        }
    }

    fn is_spaced(&self, word: Word) -> bool {
        let continues = word.role == Role::None;
        match word.kind {
            _ if self.after_prefix => false,
            Dot => self.follows(&[Arrow]),
            Comma | Semicolon | CloseParen | CloseBracket => false,
            OpenParen => !(continues && self.follows(&[Atom])),
            OpenBracket => !(continues && self.follows(&[Atom, Variable, CloseParen])),
            ColonColon => !(continues && self.follows(&[Atom, Variable])),
            _ => true,
        }
    }
}

fn is_opener(kind: TokenKind) -> bool {
    matches!(kind, OpenParen | OpenBracket | OpenBrace)
}

fn is_closer(kind: TokenKind) -> bool {
    matches!(kind, CloseParen | CloseBracket | CloseBrace)
}
