//! The output. A layout puts each token here, and the page carries over the comments and line breaks between them.

use crate::ast::Span;

const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// A sign that may be lined up with the same sign on neighbouring lines. They are lined up in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tab {
    /// `->` in a graph
    Transition,
    /// `:` in a graph
    TransitionStep,
    /// `:` in a clause of one line
    Context,
    /// `<-` or `:-` in a clause of one line
    Body,
    /// A comment at the end of a line
    Comment,
}

impl Tab {
    const ALL: [Tab; 5] = [Tab::Transition, Tab::TransitionStep, Tab::Context, Tab::Body, Tab::Comment];

    /// Whether it is lined up only where the author had it so.
    fn is_optional(self) -> bool {
        matches!(self, Tab::Context | Tab::Body)
    }
}

/// Where a token goes.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Its column, if it starts a line.
    pub(super) indent: usize,
    /// The column of the comments on the lines above it.
    pub(super) comment_indent: usize,
    /// Whether a space parts it from the token before.
    pub(super) is_spaced: bool,
    pub(super) tab: Option<Tab>,
}

#[derive(Clone, Copy)]
struct Stop {
    /// The byte of the line at which padding goes.
    offset: usize,
    source_column: usize,
}

#[derive(Default)]
struct Line<'a> {
    /// A token that spans several lines of the source is part of one.
    text: String,
    ending: &'a str,
    stops: [Option<Stop>; Tab::ALL.len()],
    /// Whether it is only a comment that goes on from the end of the line above.
    continues_comment: bool,
}

impl Line<'_> {
    fn column(&self, stop: Stop) -> usize {
        last_line(&self.text[..stop.offset]).chars().count()
    }

    fn pad(&mut self, tab: Tab, column: usize) {
        let Some(stop) = self.stops[tab as usize] else { return };
        let padding = column.saturating_sub(self.column(stop));
        self.text.insert_str(stop.offset, &" ".repeat(padding));
        let moved = self.stops.iter_mut().flatten().filter(|other| other.offset >= stop.offset);
        moved.for_each(|other| other.offset += padding);
    }
}

pub(super) struct Page<'a> {
    source: &'a str,
    /// Those not yet written.
    comments: &'a [Span],
    /// How much of the source has been written.
    position: usize,
    lines: Vec<Line<'a>>,
    line: Line<'a>,
    /// The width of the line so far.
    column: usize,
}

impl<'a> Page<'a> {
    pub(super) fn new(source: &'a str, comments: &'a [Span]) -> Self {
        Page { source, comments, position: 0, lines: Vec::new(), line: Line::default(), column: 0 }
    }

    /// Whether a line ends between the last token and this one.
    pub(super) fn breaks_before(&self, token: Span) -> bool {
        self.source[self.position..token.start as usize].contains(LINE_BREAKS)
    }

    /// Writes a token after the comments that precede it, and gives its column.
    pub(super) fn put(&mut self, token: Span, placement: Placement) -> usize {
        let follows_comment = self.comments_before(token.start as usize, placement);
        self.break_lines(token.start as usize);
        let text = &self.source[token.range()];
        if self.line.text.is_empty() {
            self.write(&" ".repeat(placement.indent));
        } else if placement.is_spaced || follows_comment && !text.starts_with([',', ';', ')', ']']) {
            self.write(" ");
            placement.tab.into_iter().for_each(|tab| self.stop(tab, token));
        }
        let column = self.column;
        self.write(text);
        self.position = token.end as usize;
        column
    }

    /// Keeps the clause on the current line from being padded, because it goes on below.
    pub(super) fn release_clause(&mut self) {
        [Tab::Context, Tab::Body].into_iter().for_each(|tab| self.line.stops[tab as usize] = None);
    }

    /// The text, which ends in one line break unless it is empty.
    pub(super) fn finish(mut self) -> String {
        self.comments_before(self.source.len(), Placement { indent: 0, comment_indent: 0, is_spaced: true, tab: None });
        if !self.line.text.is_empty() {
            let ending = line_ending(&self.source[self.position..]).or(line_ending(self.source));
            self.end_line(ending.map_or("\n", |(ending, _)| ending));
        }
        Tab::ALL.into_iter().for_each(|tab| self.line_up(tab));
        self.lines.iter().flat_map(|line| [&line.text, line.ending]).collect()
    }

    fn comments_before(&mut self, end: usize, placement: Placement) -> bool {
        let mut has_any = false;
        while let Some((&comment, rest)) = self.comments.split_first().filter(|(next, _)| next.range().start < end) {
            self.comments = rest;
            // One that is inside a token has been written with it.
            if comment.range().start >= self.position {
                self.comment(comment, rest.first().map_or(end, |next| next.range().start.min(end)), placement);
                has_any = true;
            }
        }
        has_any
    }

    fn comment(&mut self, comment: Span, next: usize, placement: Placement) {
        self.break_lines(comment.start as usize);
        let text = self.source[comment.range()].trim_ascii_end();
        let ends_line = next == self.source.len() || self.source[comment.end as usize..next].contains(LINE_BREAKS);
        let is_tall = text.contains(LINE_BREAKS);
        if !self.line.text.is_empty() {
            self.write(" ");
            if ends_line && !is_tall {
                self.stop(Tab::Comment, comment);
            }
        } else if is_tall {
            // Its other lines do not move, so neither does its first.
            self.write(last_line(&self.source[self.position..comment.start as usize]));
        } else if ends_line && self.stands_under_comment(comment) {
            self.line.continues_comment = true;
            self.stop(Tab::Comment, comment);
        } else {
            self.write(&" ".repeat(if ends_line { placement.comment_indent } else { placement.indent }));
        }
        self.write(text);
        self.position = comment.end as usize;
    }

    fn stands_under_comment(&self, comment: Span) -> bool {
        let above = self.lines.last().and_then(|line| line.stops[Tab::Comment as usize]);
        above.is_some_and(|stop| stop.source_column == self.source_column(comment))
    }

    fn source_column(&self, token: Span) -> usize {
        last_line(&self.source[..token.start as usize]).chars().count()
    }

    fn stop(&mut self, tab: Tab, token: Span) {
        if self.line.stops[tab as usize].is_none() {
            let stop = Stop { offset: self.line.text.len(), source_column: self.source_column(token) };
            self.line.stops[tab as usize] = Some(stop);
        }
    }

    fn write(&mut self, text: &str) {
        if text.contains(LINE_BREAKS) {
            (self.column, self.line.stops) = (0, Default::default());
        }
        self.column += last_line(text).chars().count();
        self.line.text.push_str(text);
    }

    /// Copies the line breaks among the blanks up to `end`.
    fn break_lines(&mut self, end: usize) {
        let mut blanks = &self.source[self.position..end];
        while let Some((ending, rest)) = line_ending(blanks) {
            self.end_line(ending);
            blanks = rest;
        }
    }

    fn end_line(&mut self, ending: &'a str) {
        self.lines.push(Line { ending, ..std::mem::take(&mut self.line) });
        self.column = 0;
    }

    fn line_up(&mut self, tab: Tab) {
        let continues = |line: &Line| tab == Tab::Comment && line.continues_comment;
        let belong_together = |above: &Line, below: &Line| match (above.stops[tab as usize], below.stops[tab as usize])
        {
            (Some(upper), Some(lower)) if tab.is_optional() => upper.source_column == lower.source_column,
            (Some(_), Some(_)) => continues(below) || !continues(above),
            _ => false,
        };
        for run in self.lines.chunk_by_mut(belong_together) {
            let columns = run.iter().filter_map(|line| Some(line.column(line.stops[tab as usize]?)));
            let column = columns.max().unwrap_or(0);
            run.iter_mut().for_each(|line| line.pad(tab, column));
        }
    }
}

fn last_line(text: &str) -> &str {
    text.rsplit(LINE_BREAKS).next().unwrap_or(text)
}

/// The first line ending in a text, and what follows it.
fn line_ending(text: &str) -> Option<(&str, &str)> {
    let rest = &text[text.find(LINE_BREAKS)?..];
    Some(rest.split_at(if rest.starts_with("\r\n") { 2 } else { 1 }))
}
