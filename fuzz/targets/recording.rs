//! Recordings: replaying one, and seeking in it. A replay writes no file and asks no server.
#![no_main]

use std::path::Path;
use std::sync::Arc;

use conatus_fuzz::{run, temporary_file};
use conatus_system::{Index, Options, System, Tape};

/// Enough to pass the first checkpoint.
const STEPS: usize = 2200;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A source that is kept as a digest would be read from the disk. The seeds hold the text of theirs.
    let text = String::from_utf8_lossy(bytes);
    if text.contains("sha256") || text.contains(r"\u00") {
        return;
    }
    let file = temporary_file(bytes);
    let mut index = Index::open(file.path()).unwrap();
    let steps = index.extent().unwrap().steps;
    let checkpoints = [steps, steps / 2].map(|most| index.checkpoint_between(0, most).unwrap());
    let Some(mut system) = open(file.path()) else { return };
    run(&mut system, 5);
    let early = system.snapshot();
    run(&mut system, STEPS);
    for snapshot in checkpoints.iter().chain([&early]).flatten() {
        if system.go_to(snapshot).is_some() {
            run(&mut system, 20);
        }
    }
    _ = system.detach();
});

fn open(path: &Path) -> Option<System> {
    let (tape, recipe) = Tape::replay(path).ok()?;
    let build = recipe.compile(Some(&tape)).ok()?.build?;
    let options = Options { most_agents: recipe.options.most_agents.min(100), ..recipe.options };
    let mut system = System::new(Arc::new(build), options).ok()?;
    system.attach_tape(tape).ok().map(|()| system)
}
