//! `conatus replay`

use std::path::PathBuf;

use clap::Args;
use conatus_system::Tape;

use super::{Status, run};

#[derive(Args)]
pub(super) struct Replay {
    /// A recording
    file: PathBuf,
}

impl Replay {
    pub(super) fn execute(&self) -> Result<(), Status> {
        let (tape, recipe) = Tape::replay(&self.file).map_err(run::unusable)?;
        run::perform(recipe, Some(tape), None, None, None)
    }
}
