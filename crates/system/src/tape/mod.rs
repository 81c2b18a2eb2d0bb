//! Recordings. A run and its replay are the same code, and differ only in where [`Tape::consult`] gets its answers.
//!
//! A file has a header line, and then an entry a line: `[step, kind, value]`. Step 0 is the compilation. A step is known
//! to be complete once an entry of a later step follows, which is how a replay finds the cut of a killed run.

mod files;
mod index;
mod player;
mod recorder;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use conatus_compiler::{Build, Compilation, Disk, Files, Settings, Target, compile};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::options::Options;
use crate::snapshot::State;
use crate::system::Ending;
pub use index::{Extent, Index};
pub(crate) use player::Bookmark;
use player::Player;
use recorder::Recorder;

const FORMAT: &str = "conatus-recording";
/// It changes whenever an older recording would be misread.
const VERSION: u64 = 1;
/// The most steps from one line to the next, so that a damaged number cannot make a replay endless.
const LONGEST_SILENCE: u64 = 1 << 16;

/// What is chosen before a run starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    /// What to compile.
    pub target: Target,
    /// How to compile it.
    pub settings: Settings,
    /// How to run it.
    pub options: Options,
}

impl Recipe {
    /// Compiles the target, through the tape if there is one.
    ///
    /// # Errors
    /// The tape was made from other sources.
    pub fn compile(&self, tape: Option<&Tape>) -> Result<Compilation, String> {
        let files = tape.map_or::<Arc<dyn Files>, _>(Arc::new(Disk), |tape| Arc::new(tape.clone()));
        let compilation = compile(&self.target, &self.settings, files);
        tape.map_or(Ok(()), Tape::check).map(|()| compilation)
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    /// The working folder of the run.
    folder: PathBuf,
    recipe: Recipe,
}

/// What a trace of the checker shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Caption {
    /// The query.
    pub query: String,
    /// Whether it fails, so that the trace is a counterexample and not a witness.
    pub fails: bool,
    /// The step after which the trace repeats for ever, if it is endless.
    pub loops_after: Option<usize>,
}

pub(crate) fn image_digest(build: &Build) -> String {
    files::digest(&build.image.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

enum Deck {
    Recorder(Recorder),
    Player(Player),
}

/// A recording that is being made or replayed. The compiler must read its files through it.
#[derive(Clone)]
pub struct Tape(Arc<Mutex<Deck>>);

impl Tape {
    /// Starts a recording. The file is not touched until the tape is attached to a system.
    pub fn record(path: &Path, recipe: &Recipe) -> Self {
        let folder = std::env::current_dir().ok().filter(|folder| folder.to_str().is_some()).unwrap_or_default();
        let header = Header { format: FORMAT.into(), version: VERSION, folder, recipe: recipe.clone() };
        Tape(Arc::new(Mutex::new(Deck::Recorder(Recorder::new(path, &header)))))
    }

    /// Says what a recording shows, before the tape is attached to a system.
    pub fn set_caption(&self, caption: &Caption) {
        if let Deck::Recorder(recorder) = &mut *self.deck() {
            recorder.write("caption", caption);
        }
    }

    /// Stops or resumes noting the files that are read, as a search reads those of every run.
    pub fn pause(&self, is_paused: bool) {
        if let Deck::Recorder(recorder) = &mut *self.deck() {
            recorder.is_paused = is_paused;
        }
    }

    /// What a recording says that it shows, once the tape is attached to a system.
    pub fn caption(&self) -> Option<Caption> {
        if let Deck::Player(player) = &*self.deck() { player.caption.clone() } else { None }
    }

    /// Opens a recording.
    ///
    /// # Errors
    /// The file cannot be read, or is not a recording of this version.
    pub fn replay(path: &Path) -> Result<(Self, Recipe), String> {
        let (player, recipe) = Player::open(path)?;
        Ok((Tape(Arc::new(Mutex::new(Deck::Player(player)))), recipe))
    }

    /// The first thing that has gone wrong, if any has.
    pub(crate) fn check(&self) -> Result<(), String> {
        match &*self.deck() {
            Deck::Recorder(Recorder { problem, .. }) | Deck::Player(Player { problem, .. }) => {
                problem.clone().map_or(Ok(()), Err)
            }
        }
    }

    fn deck(&self) -> MutexGuard<'_, Deck> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn is_replay(&self) -> bool {
        matches!(*self.deck(), Deck::Player(_))
    }

    /// Records what `ask` gives, or gives what was recorded. There is nothing if the replay has gone astray.
    pub(crate) fn consult<T: Serialize + DeserializeOwned>(&self, kind: &str, ask: impl FnOnce() -> T) -> Option<T> {
        if let Deck::Player(player) = &mut *self.deck() {
            return player.expect(kind);
        }
        let answer = ask();
        if let Deck::Recorder(recorder) = &mut *self.deck() {
            recorder.write(kind, &answer);
        }
        Some(answer)
    }

    /// Ends step 0, and says whether the recorded run has an environment.
    pub(crate) fn begin(&self, image: &str, has_environment: bool) -> Result<bool, String> {
        if let Deck::Player(player) = &mut *self.deck() {
            player.caption = player.take("caption");
        }
        // Another release compiles the same sources to another image, which does the same.
        self.consult("image", || image.to_owned());
        let has_environment = self.consult("environment", || has_environment);
        if let Deck::Recorder(recorder) = &mut *self.deck() {
            recorder.create_file();
        }
        self.check().map(|()| has_environment == Some(true))
    }

    /// Records the clock and the inputs of a new step, or replaces them with those recorded. Where the recorded run
    /// ended instead, it gives that ending and whether it is the last.
    pub(crate) fn begin_step<T: Serialize + DeserializeOwned>(
        &self,
        now: &mut u64,
        inputs: &mut Vec<T>,
    ) -> Option<(Ending, bool)> {
        match &mut *self.deck() {
            Deck::Recorder(recorder) => recorder.begin_step(*now, inputs),
            Deck::Player(player) => return player.begin_step(now, inputs),
        }
        None
    }

    /// Records the slip of the real clock if it has changed. In a replay, gives it as it was recorded.
    pub(crate) fn exchange_slip(&self, kind: &str, slip: u64) -> Option<u64> {
        match &mut *self.deck() {
            Deck::Player(player) => return Some(player.take(kind).unwrap_or(slip)),
            Deck::Recorder(recorder) if recorder.slip != slip => {
                recorder.slip = slip;
                recorder.write(kind, &slip);
            }
            Deck::Recorder(_) => {}
        }
        None
    }

    pub(crate) fn steps(&self) -> u64 {
        match &*self.deck() {
            Deck::Recorder(Recorder { step, .. }) | Deck::Player(Player { step, .. }) => *step,
        }
    }

    /// Records the state in which the next step begins.
    pub(crate) fn write_checkpoint(&self, state: &State) {
        if let Deck::Recorder(recorder) = &mut *self.deck() {
            recorder.write_checkpoint(state);
        }
    }

    /// Where a replay is, between two steps.
    pub(crate) fn bookmark(&self) -> Option<Bookmark> {
        if let Deck::Player(player) = &*self.deck() { player.bookmark() } else { None }
    }

    pub(crate) fn seek(&self, bookmark: Bookmark, now: u64) -> Option<()> {
        if let Deck::Player(player) = &mut *self.deck() { player.seek(bookmark, now) } else { None }
    }

    pub(crate) fn flush(&self, ending: Option<Ending>) {
        if let Deck::Recorder(recorder) = &mut *self.deck() {
            recorder.flush(ending);
        }
    }

    pub(crate) fn close(&self) -> Result<(), String> {
        if let Deck::Recorder(recorder) = &mut *self.deck() {
            recorder.close();
        }
        self.check()
    }
}
