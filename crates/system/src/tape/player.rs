//! Reading a recording, a step at a time.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::index::CHECKPOINT;
use super::{Caption, FORMAT, Header, LONGEST_SILENCE, Recipe, VERSION};
use crate::system::Ending;

/// Enough for the names of many thousands of files. It keeps a large file of another kind from being read whole.
const LONGEST_HEADER: u64 = 1 << 24;

/// A point between two steps: how many have been made, and the line that the next starts with.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    pub(crate) step: u64,
    pub(super) line: u64,
    pub(super) offset: u64,
}

struct Entry {
    /// Where its line starts in the file.
    offset: u64,
    line: u64,
    step: u64,
    kind: String,
    value: Value,
}

pub(super) struct Player {
    path: PathBuf,
    /// The working folder of the recorded run.
    pub(super) folder: PathBuf,
    input: BufReader<File>,
    lines_read: u64,
    bytes_read: u64,
    pub(super) step: u64,
    now: u64,
    /// What is left of the present step.
    entries: VecDeque<Entry>,
    /// The first entry of a later step.
    ahead: Option<Entry>,
    pub(super) caption: Option<Caption>,
    pub(super) problem: Option<String>,
}

fn refusal(path: &Path, cause: impl Display) -> String {
    format!("cannot replay {}: {cause}", path.display())
}

fn read_header(input: &mut BufReader<File>) -> Result<Header, String> {
    let mut line = Vec::new();
    input.take(LONGEST_HEADER).read_until(b'\n', &mut line).map_err(|error| error.to_string())?;
    let header: Value =
        serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line)).unwrap_or_default();
    if header["format"] != FORMAT {
        return Err("it does not start as a recording does".into());
    } else if header["version"] != VERSION {
        return Err(format!("it has version {} of the format, and this is version {VERSION}", header["version"]));
    }
    serde_json::from_value(header).map_err(|error| format!("line 1 is damaged: {error}"))
}

impl Player {
    pub(super) fn open(path: &Path) -> Result<(Self, Recipe), String> {
        let mut input = BufReader::new(File::open(path).map_err(|error| refusal(path, error))?);
        let Header { folder, recipe, .. } = read_header(&mut input).map_err(|cause| refusal(path, cause))?;
        // A pipe has no positions, and nobody seeks in one.
        let (path, entries, bytes_read) = (path.to_owned(), VecDeque::new(), input.stream_position().unwrap_or(0));
        let mut player = Player {
            path,
            folder,
            input,
            lines_read: 1,
            bytes_read,
            step: 0,
            now: 0,
            entries,
            ahead: None,
            caption: None,
            problem: None,
        };
        player.ahead = player.read_entry();
        player.load_step();
        if player.ahead.is_none() {
            player.refuse("it was cut short before the run started");
        }
        player.problem.take().map_or(Ok((player, recipe)), Err)
    }

    pub(super) fn refuse(&mut self, cause: impl Display) {
        self.problem.get_or_insert_with(|| refusal(&self.path, cause));
    }

    /// A last line without its end was cut, and does not count.
    fn read_entry(&mut self) -> Option<Entry> {
        let mut text = Vec::new();
        while text.trim_ascii().is_empty() {
            text.clear();
            self.bytes_read += self.input.read_until(b'\n', &mut text).map_err(|error| self.refuse(error)).ok()? as u64;
            self.lines_read += 1;
            text.strip_suffix(b"\n")?;
        }
        let (line, offset) = (self.lines_read, self.bytes_read - text.len() as u64);
        let parsed = serde_json::from_slice(&text);
        let (step, kind, value) = parsed.map_err(|_| self.refuse(format_args!("line {line} is damaged"))).ok()?;
        // A mark is written one step ahead.
        if !(self.step.saturating_sub(1)..=self.step + LONGEST_SILENCE).contains(&step) {
            self.refuse(format!("line {line} is damaged: step {step} cannot follow step {}", self.step));
            return None;
        }
        Some(Entry { offset, line, step, kind, value })
    }

    pub(super) fn bookmark(&self) -> Option<Bookmark> {
        let ahead = self.ahead.as_ref().filter(|_| self.entries.is_empty() && self.problem.is_none())?;
        Some(Bookmark { step: self.step, line: ahead.line, offset: ahead.offset })
    }

    pub(super) fn seek(&mut self, Bookmark { step, line, offset }: Bookmark, now: u64) -> Option<()> {
        self.bytes_read = self.input.seek(SeekFrom::Start(offset)).ok()?;
        (self.step, self.now, self.lines_read) = (step, now, line.checked_sub(1)?);
        (self.entries, self.problem) = (VecDeque::new(), None);
        self.ahead = self.read_entry();
        Some(())
    }

    fn load_step(&mut self) {
        while let Some(entry) = self.ahead.take_if(|entry| entry.step <= self.step) {
            self.entries.extend(Some(entry).filter(|entry| entry.kind != "mark" && entry.kind != CHECKPOINT));
            self.ahead = self.read_entry();
        }
    }

    /// The value of the next entry of this step, if it is of this kind.
    pub(super) fn take<T: DeserializeOwned>(&mut self, kind: &str) -> Option<T> {
        self.entries.front().filter(|entry| entry.kind == kind)?;
        let Entry { line, value, .. } = self.entries.pop_front()?;
        serde_json::from_value(value).map_err(|error| self.refuse(format_args!("line {line} is damaged: {error}"))).ok()
    }

    pub(super) fn expect<T: DeserializeOwned>(&mut self, kind: &str) -> Option<T> {
        let value = self.take(kind);
        if value.is_none() {
            let step = self.step;
            self.refuse(format_args!("the run departs from it in step {step}, which has no entry `{kind}`"));
        }
        value
    }

    pub(super) fn begin_step<T: DeserializeOwned>(
        &mut self,
        now: &mut u64,
        inputs: &mut Vec<T>,
    ) -> Option<(Ending, bool)> {
        if let Some(Entry { line, .. }) = self.entries.pop_front() {
            self.refuse(format_args!("the run departs from it at line {line}, which it does not use"));
        }
        self.step += 1;
        self.load_step();
        if let Some(ending) = self.take("end") {
            return Some((ending, self.ahead.is_none()));
        }
        self.now = self.take("clock").unwrap_or(self.now);
        (*now, *inputs) = (self.now, std::iter::from_fn(|| self.take("input")).collect());
        (self.ahead.is_none() || self.problem.is_some()).then_some((Ending::Cut, true))
    }
}
