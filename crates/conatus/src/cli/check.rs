//! `conatus check`

use std::path::PathBuf;

use clap::Args;
use conatus_compiler::Settings;

use super::target::TargetArguments;
use super::{Status, graphs};

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    target: TargetArguments,
    /// Draw each plan graph as an SVG file in this folder, and say which are not series-parallel
    #[arg(long, value_name = "DIR")]
    graphs: Option<PathBuf>,
}

impl Check {
    pub(super) fn execute(&self) -> Result<(), Status> {
        let (_, sources) = self.target.build_with(Settings::with_all_lints)?;
        self.graphs.as_ref().map_or(Ok(()), |folder| graphs::draw_all(&sources, folder))
    }
}
