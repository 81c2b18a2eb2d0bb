//! Between byte offsets and the protocol's positions, which count UTF-16 units on lines that end in LF, CRLF or CR.

use conatus_syntax::ast::Span;
use lsp_types::{Position, Range};

pub(crate) struct Positions<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    /// For each character beyond ASCII: where it ends, and how many UTF-16 units the text has up to there.
    wide: Vec<(usize, usize)>,
    /// The bytes of a byte-order mark, which an editor may count and a [`Span`] does not.
    skipped: usize,
}

impl<'a> Positions<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let ends = text.match_indices(['\n', '\r']).filter(|&(offset, _)| !text[offset..].starts_with("\r\n"));
        let line_starts = std::iter::once(0).chain(ends.map(|(offset, _)| offset + 1)).collect();
        let ends = text.char_indices().scan(0, |units, (offset, next)| {
            *units += next.len_utf16();
            Some((!next.is_ascii()).then_some((offset + next.len_utf8(), *units)))
        });
        Positions { text, line_starts, wide: ends.flatten().collect(), skipped: text.len() - without_mark(text).len() }
    }

    /// Each line, with its ending.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &'a str> {
        (0..self.line_starts.len()).map(|number| self.line(number))
    }

    fn line(&self, number: usize) -> &'a str {
        &self.text[self.line_starts[number]..self.line_starts.get(number + 1).copied().unwrap_or(self.text.len())]
    }

    /// The byte of the text. A position beyond its line, or beyond the text, is at the end of that.
    pub(crate) fn byte(&self, Position { line, character }: Position) -> usize {
        let Some(start) = self.line_starts.get(line as usize) else { return self.text.len() };
        let (line, mut units) = (self.line(line as usize).trim_end_matches(['\n', '\r']), 0);
        let beyond = line.char_indices().find(|(_, next)| {
            units += next.len_utf16();
            units > character as usize
        });
        start + beyond.map_or(line.len(), |(offset, _)| offset)
    }

    /// The offset as a [`Span`] counts it.
    pub(crate) fn offset(&self, position: Position) -> u32 {
        self.byte(position).saturating_sub(self.skipped) as u32
    }

    pub(crate) fn position(&self, byte: usize) -> Position {
        let byte = (0..=byte.min(self.text.len())).rfind(|&byte| self.text.is_char_boundary(byte)).unwrap_or(0);
        let line = self.line_starts.partition_point(|&start| start <= byte) - 1;
        let character = self.units_before(byte) - self.units_before(self.line_starts[line]);
        Position { line: line as u32, character: character as u32 }
    }

    fn units_before(&self, byte: usize) -> usize {
        let passed = &self.wide[..self.wide.partition_point(|&(end, _)| end <= byte)];
        passed.last().map_or(byte, |&(end, units)| units + (byte - end))
    }

    pub(crate) fn range(&self, span: Span) -> Range {
        let position = |offset: u32| self.position(offset as usize + self.skipped);
        Range { start: position(span.start), end: position(span.end) }
    }
}

/// The text that spans count in.
pub(crate) fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
