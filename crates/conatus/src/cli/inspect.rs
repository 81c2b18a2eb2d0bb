//! `conatus view`, and what `conatus run --inspect` adds to a run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use conatus_inspector::{Brake, Control, Inspector};
use conatus_system::{Interrupter, System};
use tempfile::TempPath;

use super::run::{stop_on_ctrl_c, unusable};
use super::{Status, problems};

#[derive(Args)]
pub(super) struct View {
    /// A recording
    file: PathBuf,
    /// The port of the page, on loopback [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl View {
    pub(super) fn execute(&self) -> Result<(), Status> {
        let interrupter = Interrupter::default();
        stop_on_ctrl_c(interrupter.clone());
        let address = Inspector::bind(self.port.unwrap_or(0)).and_then(|it| it.show(&self.file, None));
        problems::write_to_stderr(&format!("note: the inspector is at {} until Ctrl-C", address.map_err(unusable)?));
        await_interruption(&interrupter);
        Ok(())
    }
}

fn await_interruption(interrupter: &Interrupter) {
    while !interrupter.is_interrupted() {
        interrupter.sleep(Duration::MAX);
    }
}

#[derive(Args)]
pub(super) struct InspectArguments {
    /// Show the run in the inspector, which stays open after its end until Ctrl-C
    #[arg(long)]
    inspect: bool,
    /// Wait for the inspector before the first turn
    #[arg(long, requires = "inspect")]
    paused: bool,
    /// The port of the inspector, on loopback [default: any that is free]
    #[arg(long, value_name = "N", requires = "inspect")]
    port: Option<u16>,
}

/// The inspector of a run that has not started.
pub(super) struct Inspection {
    inspector: Inspector,
    is_paused: bool,
    pub(super) recording: PathBuf,
    scratch: Option<TempPath>,
}

impl InspectArguments {
    /// Takes the port, and a temporary file unless the run is recorded anyway.
    pub(super) fn prepare(&self, recording: Option<&Path>) -> Result<Option<Inspection>, Status> {
        if !self.inspect {
            return Ok(None);
        }
        let inspector = Inspector::bind(self.port.unwrap_or(0)).map_err(unusable)?;
        let scratch =
            recording.is_none().then(|| tempfile::Builder::new().prefix("conatus-").suffix(".jsonl").tempfile());
        let scratch = scratch.transpose().map_err(|error| unusable(format!("cannot record the run: {error}")))?;
        let scratch = scratch.map(tempfile::NamedTempFile::into_temp_path);
        let recording = recording.or(scratch.as_deref()).map(Path::to_owned).unwrap_or_default();
        Ok(Some(Inspection { inspector, is_paused: self.paused, recording, scratch }))
    }
}

/// The inspector of a run that has started. Dropping it removes the temporary recording.
pub(super) struct Inspected {
    control: Control,
    interrupter: Interrupter,
    _scratch: Option<TempPath>,
}

impl Inspection {
    /// Opens the page of a system whose recording has begun.
    pub(super) fn start(self, system: &System) -> Result<(Inspected, Brake), Status> {
        let (control, brake) = Control::new(system, self.is_paused);
        let address = self.inspector.show(&self.recording, Some(control.clone())).map_err(unusable)?;
        let waiting = if self.is_paused { " and the run waits for it" } else { "" };
        problems::write_to_stderr(&format!("note: the inspector is at {address}{waiting}"));
        Ok((Inspected { control, interrupter: system.interrupter(), _scratch: self.scratch }, brake))
    }
}

impl Inspected {
    pub(super) fn linger(self) {
        self.control.end();
        if !self.interrupter.is_interrupted() {
            problems::write_to_stderr("note: the run has ended, and the inspector stays open until Ctrl-C");
        }
        await_interruption(&self.interrupter);
    }
}
