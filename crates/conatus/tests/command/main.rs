//! Tests of the `conatus` command, as a user runs it.

mod ask;
mod build;
#[cfg(unix)]
mod cases;
mod defeasible;
mod docs;
mod env_command;
mod examples;
mod formatting;
mod graphs;
mod grid;
#[cfg(unix)]
mod inspector;
mod language_server;
mod library_page;
mod limits;
mod lints;
mod patterns;
mod released;
mod replay;
mod reports;
mod round_trip;
mod running;
mod saved_projects;
mod serve;
mod setup;
mod standard_includes;
mod state_formulas;
mod support;
mod taxi;
mod testing;
mod threads;
mod traces;
mod verdicts;
mod verify;
mod worlds;
