//! A replay that can be taken to any turn: from a checkpoint of the recording, or from a snapshot that it has kept.

use std::collections::VecDeque;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use conatus_compiler::{Build, Target};
use conatus_system::{Caption, Extent, Incident, Index, Line, Observer, Progress, Snapshot, System, Tape};

use crate::tracer::{Cursor, Sight, Tracer};

/// The snapshots that are kept, beside the first, hold at most so many words.
const MOST_WORDS: usize = 1 << 25;
const MOST_SNAPSHOTS: usize = 256;
/// So few turns are replayed sooner than a checkpoint is read.
const NEAR: u64 = 256;
/// On its way to a turn it keeps a snapshot after this time, or after [`THRIFT`] times what the last one took.
const LEAST_STRIDE: Duration = Duration::from_millis(2);
const THRIFT: u32 = 4;

struct Unheard;

impl Observer for Unheard {
    fn print(&mut self, _: Line<'_>) {}

    fn report(&mut self, _: Incident) {}
}

pub(crate) struct Replay {
    path: PathBuf,
    pub(crate) build: Arc<Build>,
    pub(crate) target: Target,
    pub(crate) caption: Option<Caption>,
    system: System,
    index: Index,
    first: Snapshot,
    /// Each with its words, the one that was used last at the back.
    snapshots: VecDeque<(Snapshot, usize)>,
}

impl Replay {
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        let refusal = |cause: &dyn std::fmt::Display| format!("cannot view {}: {cause}", path.display());
        if std::fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(refusal(&"it is not a plain file"));
        }
        let (tape, recipe) = Tape::replay(path)?;
        let build = recipe.compile(Some(&tape))?.build.ok_or_else(|| refusal(&"its sources do not compile"))?;
        let build = Arc::new(build);
        let mut system = System::new(Arc::clone(&build), recipe.options).map_err(|error| refusal(&error))?;
        system.attach_tape(tape.clone())?;
        let first = system.snapshot().ok_or_else(|| refusal(&"its start is damaged"))?;
        let index = Index::open(path).map_err(|error| refusal(&error))?;
        Ok(Replay {
            path: path.to_owned(),
            build,
            target: recipe.target,
            caption: tape.caption(),
            system,
            index,
            first,
            snapshots: VecDeque::new(),
        })
    }

    fn unreadable(&self, cause: impl std::fmt::Display) -> String {
        format!("cannot read {}: {cause}", self.path.display())
    }

    pub(crate) fn extent(&mut self) -> Result<Extent, String> {
        self.index.extent().map_err(|error| self.unreadable(error))
    }

    /// Shows each sight of these turns, which the recording must have, until `visit` breaks. The turn in which it does
    /// is still shown to its end. Gives the last turn that was shown.
    pub(crate) fn play(
        &mut self,
        turns: RangeInclusive<u64>,
        mut visit: impl FnMut(Cursor, Sight<'_>) -> ControlFlow<()>,
    ) -> Result<u64, String> {
        let (first, last) = turns.into_inner();
        self.go_to(first.saturating_sub(1))?;
        let mut is_over = first == 0 && visit(Cursor::end_of(0), Sight::After(&self.system)).is_break();
        self.system.follow(true);
        while !is_over && self.system.steps() < last {
            let cursor = Cursor::start_of(self.system.steps() + 1);
            let visit = &mut |cursor, sight: Sight<'_>| is_over |= visit(cursor, sight).is_break();
            let mut tracer = Tracer { cursor, sources: &self.build.sources, visit };
            tracer.see(Sight::Before(&self.system));
            let progress = self.system.step(&mut tracer);
            self.check(progress)?;
            visit(Cursor::end_of(cursor.turn), Sight::After(&self.system));
        }
        Ok(self.system.steps().min(last))
    }

    fn check(&self, progress: Progress) -> Result<(), String> {
        match progress {
            Progress::Ended(conatus_system::Ending::Cut) => {
                self.system.check_tape().and(Err(self.unreadable("it has changed since it was opened")))
            }
            _ => Ok(()),
        }
    }

    /// Goes to the end of a turn. Nothing has looked at the agents on the way, so each snapshot is exact.
    fn go_to(&mut self, turn: u64) -> Result<(), String> {
        let started = Instant::now();
        self.system.follow(false);
        let is_new = self.go_near(turn)?;
        let (mut stride, mut since) = (LEAST_STRIDE.max(THRIFT * started.elapsed()), Instant::now());
        let mut has_moved = is_new;
        while self.system.steps() < turn {
            let progress = self.system.step(&mut Unheard);
            self.check(progress)?;
            has_moved = true;
            if self.system.steps().is_multiple_of(16) && since.elapsed() > stride {
                let started = Instant::now();
                self.keep_snapshot();
                (stride, since, has_moved) = (LEAST_STRIDE.max(THRIFT * started.elapsed()), Instant::now(), false);
            }
        }
        if has_moved {
            self.keep_snapshot();
        }
        Ok(())
    }

    /// Goes to the last point that is known up to a turn, and says whether that came from the file.
    fn go_near(&mut self, turn: u64) -> Result<bool, String> {
        let earlier = self.snapshots.iter().enumerate().filter(|(_, (snapshot, _))| snapshot.steps() <= turn);
        let nearest = earlier.max_by_key(|(_, (snapshot, _))| snapshot.steps()).map(|(position, _)| position);
        let nearest = nearest.and_then(|position| self.snapshots.remove(position));
        let is_kept = nearest.map(|nearest| self.snapshots.push_back(nearest)).is_some();
        let known = self.snapshots.back().filter(|_| is_kept).map_or(&self.first, |(snapshot, _)| snapshot);
        if turn - known.steps() > NEAR {
            let found = self.index.checkpoint_between(known.steps(), turn);
            if found.map_err(|error| self.unreadable(error))?.and_then(|found| self.system.go_to(&found)).is_some() {
                return Ok(true);
            }
        }
        self.system.go_to(known).map(|()| false).ok_or_else(|| self.unreadable("it cannot be rewound"))
    }

    fn keep_snapshot(&mut self) {
        let words = self.system.heap_words();
        self.snapshots.extend(self.system.snapshot().map(|snapshot| (snapshot, words)));
        while self.snapshots.len() > MOST_SNAPSHOTS
            || (self.snapshots.len() > 2 && self.snapshots.iter().map(|(_, words)| words).sum::<usize>() > MOST_WORDS)
        {
            self.snapshots.pop_front();
        }
    }
}
