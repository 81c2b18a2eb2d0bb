//! Neither the mode of a host, nor leaving out what a program cannot reach, changes what it does or spends.
//!
//! Compiling an engine for each program would take hours. So this test is itself a copy of the engine and of the
//! device's layer, whose reach is a variable. Each program runs on it and on the desktop's engine, and both must agree.
#![allow(dead_code, missing_docs, unexpected_cfgs, unreachable_pub, unused_imports)]

include!(concat!(env!("OUT_DIR"), "/layers.rs"));

#[path = "../../device/mod.rs"]
mod device;
mod on_desktop;
mod on_device;
mod program;
mod programs;
mod scene;
mod target;
