//! An agent as firmware: a crate without `std` or `alloc`, and a C library. This crate knows no rule of the language.
//!
//! What it writes is a copy of the engine that is compiled for one program, the layer in `device/`, and the program's
//! own interface. In a `build.rs`:
//!
//! ```no_run
//! conatus_firmware::Builder::new("vacuum.asl").limit("events", 4).build()?.write_module()?;
//! # Ok::<(), conatus_firmware::Error>(())
//! ```

mod builder;
mod c;
mod embedded_bdi;
mod engine_copy;
mod error;
mod names;
mod output;
mod program;
mod rust;
mod sizes;

use std::path::PathBuf;

use conatus_compiler::{Build, Device, Problem, Sources};
use conatus_engine::image::{Action, Function, part};

pub use builder::{Builder, Proof};
#[doc(hidden)]
pub use embedded_bdi::read_config;
pub use error::Error;
use names::Method;
use sizes::Sizes;
#[doc(hidden)]
pub use sizes::proved_stores;

/// An agent that has been compiled for a device.
pub struct Firmware {
    /// The name of the crate or module, and the start of each name in C.
    name: String,
    build: Build,
    device: Device,
    warnings: Vec<Problem>,
    actions: Vec<Method>,
    sensors: Vec<Method>,
    sizes: Sizes,
    /// The `functions.h` of an Embedded-BDI project.
    functions: Option<embedded_bdi::Functions>,
    /// Every file that was read.
    inputs: Vec<PathBuf>,
}

impl Firmware {
    /// The name of its crate or module: that of the agent, as an identifier.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many bytes its `Agent` takes on a 32-bit device. It needs no other RAM but the native stack.
    pub fn ram(&self) -> usize {
        self.sizes.ram(self)
    }

    #[doc(hidden)]
    pub fn warnings(&self) -> (&[Problem], &Sources) {
        (&self.warnings, &self.build.sources)
    }

    fn reaches(&self, parts: u32) -> bool {
        self.device.reach.has(parts)
    }

    fn calls(&self, actions: &[Action]) -> bool {
        actions.iter().any(|&action| self.device.reach.has_action(action))
    }

    fn needs_clock(&self) -> bool {
        self.reaches(part::TIMERS) || self.device.reach.has_function(Function::Time)
    }

    fn needs_chance(&self) -> bool {
        self.calls(&[Action::Random, Action::Choose, Action::Shuffle])
            || self.device.reach.has_function(Function::Random)
    }

    fn sends(&self) -> bool {
        self.calls(&[Action::Send, Action::Broadcast])
    }

    fn has_late_actions(&self) -> bool {
        self.actions.iter().any(|action| action.is_late)
    }

    /// Whether the agent and a sensor change one and the same belief, as in Embedded-BDI.
    fn shares(&self, sensor: &Method) -> bool {
        self.functions.is_some() && sensor.port.is_shared
    }

    /// The sensors without arguments, each with its number among all.
    fn flags(&self) -> impl Iterator<Item = (usize, &Method)> {
        self.sensors.iter().enumerate().filter(|(_, sensor)| sensor.arity() == 0)
    }

    /// The sensors with arguments, each with its number among all.
    fn gauges(&self) -> impl Iterator<Item = (usize, &Method)> {
        self.sensors.iter().enumerate().filter(|(_, sensor)| sensor.arity() > 0)
    }

    fn reading_count(&self) -> usize {
        self.sensors.iter().map(Method::arity).sum()
    }

    fn sensor_words(&self) -> usize {
        self.sensors.len().div_ceil(32).max(1)
    }
}

/// What the agent needs of its board, its sizes and its RAM, a line each.
impl std::fmt::Display for Firmware {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = |methods: &[Method]| match methods {
            [] => "none".to_owned(),
            _ => Vec::from_iter(methods.iter().map(|method| method.port.signature.to_string())).join(" "),
        };
        let numbers = if self.reaches(part::REALS) { "floating point" } else { "integers of 31 bits (--integers)" };
        writeln!(out, "actions: {}\nsensors: {}\nnumbers: {numbers}", list(&self.actions), list(&self.sensors))?;
        write!(out, "sizes:   {}\nRAM:     {} bytes, and the native stack", self.sizes, self.ram())
    }
}

/// A text for each item, one after another.
fn each<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

/// A text for each number below a count, with commas between.
fn listed(count: usize, text: impl FnMut(usize) -> String) -> String {
    Vec::from_iter((0..count).map(text)).join(", ")
}

/// A template without the stretches that the agent has no use for, and with its holes filled.
///
/// A stretch runs from a line `//if NAME` or `//if !NAME` to the next, or to a line `//end`. A hole is `@NAME@`.
fn fill(template: &str, firmware: &Firmware, holes: &[(&str, String)]) -> String {
    let holds = |condition: &str| match condition {
        "clock" => firmware.needs_clock(),
        "chance" => firmware.needs_chance(),
        "sends" => firmware.sends(),
        "late" => firmware.has_late_actions(),
        "mail" => firmware.reaches(part::MAIL),
        "facts" => firmware.reaches(part::CLAUSES),
        "terms" => firmware.reaches(part::TERMS),
        "flags" => firmware.flags().next().is_some(),
        "shared" => firmware.sensors.iter().any(|sensor| firmware.shares(sensor)),
        _ => unreachable!("a template asks for {condition}"),
    };
    let names = [("name", firmware.name.clone()), ("NAME", firmware.name.to_uppercase())];
    let hole = |key: &str| holes.iter().chain(&names).find(|hole| hole.0 == key).expect(key).1.as_str();
    let (mut text, mut is_kept) = (String::new(), true);
    for line in template.lines() {
        if let Some(condition) = line.trim().strip_prefix("//if ") {
            is_kept = holds(condition.trim_start_matches('!')) != condition.starts_with('!');
        } else if line.trim() == "//end" {
            is_kept = true;
        } else if is_kept {
            // What fills a hole is not searched again, as it may hold the user's text.
            text.extend(
                line.split('@').enumerate().map(|(index, piece)| if index % 2 == 0 { piece } else { hole(piece) }),
            );
            text.push('\n');
        }
    }
    text
}
