//! Finding the end of a recording, or a checkpoint, without reading all that comes before. Lines are in step order.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{Bookmark, LONGEST_SILENCE};
use crate::snapshot::{Snapshot, State};
use crate::system::Ending;

pub(super) const CHECKPOINT: &str = "checkpoint";
/// A state holds the engine's own words, which any release may lay out anew. The last number counts the layouts.
const MAKER: &str = concat!(env!("CARGO_PKG_VERSION"), "+2");
/// How many bytes a search backwards looks at first.
const FIRST_WINDOW: u64 = 1 << 12;
const LARGEST_STATE: usize = u32::MAX as usize;

/// The state in which a step begins. Its compression has a checksum.
#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    maker: String,
    line: u64,
    state: String,
}

impl Checkpoint {
    pub(super) fn new(state: &State, line: u64) -> Option<Self> {
        let bytes = miniz_oxide::deflate::compress_to_vec_zlib(&postcard::to_stdvec(state).ok()?, 1);
        Some(Checkpoint { maker: MAKER.to_owned(), line, state: BASE64_STANDARD.encode(bytes) })
    }

    fn state(&self) -> Option<State> {
        let bytes = BASE64_STANDARD.decode(&self.state).ok().filter(|_| self.maker == MAKER)?;
        postcard::from_bytes(&miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&bytes, LARGEST_STATE).ok()?).ok()
    }
}

/// A whole line that holds an entry.
struct Line {
    offset: u64,
    step: u64,
    is_checkpoint: bool,
    text: Vec<u8>,
}

/// How far a recording goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// How many steps can be replayed.
    pub steps: u64,
    /// Why the run ended, if the recording says so. That is then its last step.
    pub ending: Option<Ending>,
}

/// Looks things up in a recording, which may still be growing.
pub struct Index(BufReader<File>);

impl Index {
    /// Opens a recording.
    ///
    /// # Errors
    /// As for each other method: the file cannot be read, or is not one in which to seek.
    pub fn open(path: &Path) -> io::Result<Self> {
        File::open(path).map(|file| Index(BufReader::new(file)))
    }

    /// How far it goes now.
    pub fn extent(&mut self) -> io::Result<Extent> {
        let end = self.0.seek(SeekFrom::End(0))?;
        let is_possible = |line: &Line| line.step / LONGEST_SILENCE <= line.offset;
        let Some(Line { step, text, .. }) = self.last_before(end, 0, is_possible)? else {
            return Ok(Extent { steps: 0, ending: None });
        };
        let entry = serde_json::from_slice::<(u64, &str, Ending)>(&text).ok();
        let ending = entry.filter(|&(_, kind, _)| kind == "end").map(|(.., ending)| ending);
        Ok(Extent { steps: step.saturating_sub(ending.is_none().into()), ending })
    }

    /// The last checkpoint with more steps than `least` and fewer than `most`, unless it cannot be used.
    pub fn checkpoint_between(&mut self, least: u64, most: u64) -> io::Result<Option<Snapshot>> {
        let (mut low, mut high) = (0, self.0.seek(SeekFrom::End(0))?);
        while low < high {
            let middle = low + (high - low) / 2;
            match self.lines_from(middle, high, |_| false)? {
                Some(line) if line.step <= most => low = line.offset + line.text.len() as u64,
                _ => high = middle,
            }
        }
        let found = self.last_before(low, least + 2, |line| line.is_checkpoint)?;
        Ok(found.and_then(|Line { offset, step, text, .. }| {
            let (.., checkpoint): (u64, IgnoredAny, Checkpoint) = serde_json::from_slice(&text).ok()?;
            let bookmark = Bookmark { step: step - 1, line: checkpoint.line, offset };
            Some(Snapshot { state: checkpoint.state()?, bookmark })
        }))
    }

    /// The last wanted line that starts before an offset, and is of this step or a later one.
    fn last_before(&mut self, mut end: u64, step: u64, is_wanted: fn(&Line) -> bool) -> io::Result<Option<Line>> {
        let (mut window, mut found, mut is_too_early) = (FIRST_WINDOW, None, false);
        while end > 0 && found.is_none() && !is_too_early {
            let start = end.saturating_sub(window);
            self.lines_from(start, end, |line| {
                is_too_early |= line.step < step;
                if line.step >= step && is_wanted(line) {
                    found = Some(Line { text: std::mem::take(&mut line.text), ..*line });
                }
                true
            })?;
            (end, window) = (start, 2 * window);
        }
        Ok(found)
    }

    /// Visits the entries that start within a range, and gives the first for which `goes_on` is false.
    fn lines_from(
        &mut self,
        start: u64,
        end: u64,
        mut goes_on: impl FnMut(&mut Line) -> bool,
    ) -> io::Result<Option<Line>> {
        // What is skipped is the header, or the rest of a line that starts earlier.
        let mut offset = self.0.seek(SeekFrom::Start(start.saturating_sub(1)))?;
        offset += io::Read::take(&mut self.0, end.saturating_sub(offset)).skip_until(b'\n')? as u64;
        while offset < end {
            let mut text = Vec::new();
            let length = self.0.read_until(b'\n', &mut text)? as u64;
            if !text.ends_with(b"\n") {
                break;
            }
            if let Some((step, is_checkpoint)) = head(&text) {
                let mut line = Line { offset, step, is_checkpoint, text };
                if !goes_on(&mut line) {
                    return Ok(Some(line));
                }
            }
            offset += length;
        }
        Ok(None)
    }
}

/// The step of an entry, and whether it is a checkpoint.
fn head(line: &[u8]) -> Option<(u64, bool)> {
    let mut parts = line.strip_prefix(b"[")?.splitn(3, |&byte| byte == b',');
    let step = serde_json::from_slice(parts.next()?).ok()?;
    Some((step, serde_json::from_slice::<&str>(parts.next()?).ok()? == CHECKPOINT))
}
