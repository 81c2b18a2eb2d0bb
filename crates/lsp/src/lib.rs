//! The language server. It knows no rule of the language: it asks the compiler, which reads the editor's buffers.
//!
//! One thread answers messages in order. A change forgets all that was compiled, and the next question compiles again.

mod completion;
mod diagnostics;
mod documents;
mod formatting;
mod hover;
mod navigation;
mod outline;
mod positions;
mod server;
mod uri;
mod workspace;

use std::error::Error;

use lsp_server::Connection;

/// Serves one editor on standard input and output, and tells whether it asked for `shutdown` before it left.
///
/// `test_folders` are where a file of tests looks for what it includes, from any folder above it.
///
/// # Errors
/// The editor broke the protocol, or stopped reading.
pub fn serve(test_folders: &'static [&'static str]) -> Result<bool, Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let was_shut_down = server::run(connection, workspace::Workspace::new(test_folders))?;
    threads.join()?;
    Ok(was_shut_down)
}
