//! `conatus translate`

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use conatus_compiler::{Disk, translate};

use super::run::unusable;
use super::{Status, problems};

#[derive(Args)]
pub(super) struct Translate {
    /// A CAN agent
    #[arg(value_name = "FILE.can")]
    path: PathBuf,
}

impl Translate {
    pub(super) fn execute(&self) -> Result<(), Status> {
        let translation = translate(&self.path, Arc::new(Disk));
        problems::show(&translation.problems, &translation.sources);
        match std::io::stdout().write_all(translation.text.ok_or(Status::UnusableInput)?.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(unusable(format!("cannot write: {error}"))),
            _ => Ok(()),
        }
    }
}
