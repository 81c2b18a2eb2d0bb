//! From byte offsets to line numbers.

/// Where the lines of one text end.
#[derive(Clone, Debug, Default)]
pub struct LineIndex {
    line_feeds: Vec<usize>,
}

impl LineIndex {
    /// Indexes a text whose lines end in LF or CRLF.
    pub fn new(text: &str) -> Self {
        Self { line_feeds: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    /// The line of a byte, counting from 1. An offset past the end is on the last line.
    pub fn line(&self, offset: u32) -> u32 {
        let lines_before = self.line_feeds.partition_point(|&line_feed| line_feed < offset as usize);
        u32::try_from(lines_before + 1).unwrap_or(u32::MAX)
    }
}
