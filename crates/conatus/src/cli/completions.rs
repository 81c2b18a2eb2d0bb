//! `conatus completions`

use std::io::{ErrorKind, Write};

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Arguments, Status, problems};

#[derive(Args)]
pub(super) struct Completions {
    /// The shell that will load the script
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(&self) -> Result<(), Status> {
        // The generator panics if it cannot write, as when a pipe closes early.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "conatus", &mut script);
        match std::io::stdout().write_all(&script) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                problems::show_error(&format!("cannot write the script: {error}"));
                Err(Status::UnusableInput)
            }
            _ => Ok(()),
        }
    }
}
