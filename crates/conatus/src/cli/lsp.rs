//! `conatus lsp`

use clap::Args;

use super::test::discovery::USUAL_FOLDERS;
use super::{Status, problems};

#[derive(Args)]
pub(super) struct Lsp {
    /// Changes nothing. Some editors always give it
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub(super) fn execute(&self) -> Result<(), Status> {
        match conatus_lsp::serve(&USUAL_FOLDERS) {
            Ok(true) => Ok(()),
            // The protocol asks for this status after an `exit` without a `shutdown`.
            Ok(false) => Err(Status::Failed),
            Err(error) => {
                problems::show_error(&format!("cannot go on talking to the editor: {error}"));
                Err(Status::UnusableInput)
            }
        }
    }
}
