//! `conatus lsp`, over its protocol.

mod diagnostics;
mod editor;
mod protocol;
mod questions;
