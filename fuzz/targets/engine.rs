//! Generated programs: in fixed and in growing storage, and then in a system, which has the rest of the library.
#![no_main]

#[path = "../../crates/compiler/tests/hosts/generated/comparison.rs"]
mod comparison;
#[path = "../../crates/compiler/tests/hosts/generated/programs.rs"]
mod programs;

use std::sync::Arc;

use comparison::{Case, compare};
use conatus_engine::{Array, Storage};
use conatus_system::{Clock, Options, System};

/// `Fixed` storage, but for an image that is freed again.
#[derive(Clone)]
struct Small;

impl Storage for Small {
    type Image = Arc<[u32]>;
    type Heap = Array<u32, 4096>;
    type Stack = Array<u32, 1024>;
    type Text = Array<u8, 512>;
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = Case::of(bytes);
    let build = case.build();
    if std::env::var_os("SHOW_PROGRAM").is_some() {
        eprintln!("{}\n{:?}\n{:?}", case.source, case.settings, build.as_ref().err());
    }
    let Ok(build) = build else { return };
    compare::<Small>(&build, Arc::clone(&build.image), &case.source);
    let options = Options { clock: Clock::Virtual, most_agents: 4, stubs_actions: true, ..Options::default() };
    if let Ok(mut system) = System::new(Arc::new(build), options) {
        conatus_fuzz::run(&mut system, 100);
    }
});
