//! Writing a recording. If that fails, the run goes on as it would without one.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::index::{CHECKPOINT, Checkpoint};
use super::{Header, LONGEST_SILENCE};
use crate::snapshot::State;
use crate::system::Ending;

/// How many bytes may be held back.
const BUFFER: usize = 1 << 16;

pub(super) struct Recorder {
    /// Whether files are read for something other than the recorded run.
    pub(super) is_paused: bool,
    path: PathBuf,
    file: Option<File>,
    buffer: Vec<u8>,
    pub(super) step: u64,
    lines: u64,
    now: u64,
    pub(super) slip: u64,
    has_ended: bool,
    /// The files that the compiler has read.
    pub(super) sources: Vec<PathBuf>,
    pub(super) problem: Option<String>,
}

impl Recorder {
    pub(super) fn new(path: &Path, header: &Header) -> Self {
        let (path, buffer, sources) = (path.to_owned(), Vec::new(), Vec::new());
        let mut recorder = Recorder {
            path,
            file: None,
            buffer,
            step: 0,
            lines: 0,
            now: 0,
            slip: 0,
            has_ended: false,
            is_paused: false,
            sources,
            problem: None,
        };
        recorder.write_line(header);
        recorder
    }

    fn fail(&mut self, cause: impl Display) {
        self.problem.get_or_insert_with(|| format!("cannot write the recording {}: {cause}", self.path.display()));
        (self.file, self.buffer) = (None, Vec::new());
    }

    pub(super) fn create_file(&mut self) {
        let own = fs::canonicalize(&self.path).ok();
        if own.is_some() && self.sources.iter().any(|source| fs::canonicalize(source).ok() == own) {
            self.fail("it is a source file of the run");
        }
        if self.problem.is_none() {
            self.file = File::create(&self.path).map_err(|error| self.fail(error)).ok();
            self.flush(None);
        }
    }

    fn write_line(&mut self, value: &impl Serialize) {
        if self.problem.is_some() {
            return;
        }
        self.lines += 1;
        match serde_json::to_writer(&mut self.buffer, value) {
            Ok(()) => self.buffer.push(b'\n'),
            Err(error) => self.fail(error),
        }
        if self.buffer.len() > BUFFER {
            self.drain();
        }
    }

    fn drain(&mut self) {
        match self.file.as_mut().map(|file| file.write_all(&self.buffer)) {
            Some(Ok(())) => self.buffer.clear(),
            Some(Err(error)) => self.fail(error),
            None => {}
        }
    }

    pub(super) fn write(&mut self, kind: &str, value: &impl Serialize) {
        self.write_line(&(self.step, kind, value));
    }

    pub(super) fn write_checkpoint(&mut self, state: &State) {
        if let Some(checkpoint) = Checkpoint::new(state, self.lines + 1) {
            self.write_line(&(self.step + 1, CHECKPOINT, checkpoint));
        }
    }

    pub(super) fn begin_step(&mut self, now: u64, inputs: &[impl Serialize]) {
        (self.step, self.has_ended) = (self.step + 1, false);
        if self.step.is_multiple_of(LONGEST_SILENCE) {
            self.write("mark", &());
        }
        if std::mem::replace(&mut self.now, now) != now {
            self.write("clock", &now);
        }
        inputs.iter().for_each(|input| self.write("input", input));
    }

    /// Shows that the present step is complete, and passes all on to the file.
    pub(super) fn flush(&mut self, ending: Option<Ending>) {
        match ending {
            Some(ending) => {
                (self.step, self.has_ended) = (self.step + 1, true);
                self.write("end", &ending);
            }
            None => self.write_line(&(self.step + 1, "mark", ())),
        }
        self.drain();
    }

    pub(super) fn close(&mut self) {
        if !self.has_ended {
            self.flush(Some(Ending::Interrupted));
        }
    }
}
