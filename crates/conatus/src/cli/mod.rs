//! The command line: a module for each subcommand, and those that show things to the user.

mod ask;
mod broker;
mod build;
mod check;
mod completions;
mod env_command;
mod fmt;
mod graphs;
mod inspect;
mod lsp;
mod new;
mod replay;
mod run;
mod serve;
mod target;
mod terminal;
mod test;
mod traces;
mod translate;
mod verify;

use std::ffi::OsString;
use std::io::Write;

use clap::{Parser, Subcommand};

use crate::{incidents, problems};

/// Runs agents written in Jason's AgentSpeak.
#[derive(Parser)]
#[command(name = "conatus", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run agents until `.stopMAS`, or until nothing more can happen
    Run(Box<run::Run>),
    /// Repeat a run that `run --record` wrote, without waiting and without its environment
    Replay(replay::Replay),
    /// Open a recording or a counterexample in the inspector, a page that goes both ways in time
    View(inspect::View),
    /// Report errors and warnings, without running
    Check(check::Check),
    /// Write an agent as firmware: a crate without std or an allocator, and a C library
    Build(build::Build),
    /// Lay out source files, keeping comments and line breaks
    Fmt(fmt::Fmt),
    /// Serve an editor on standard input and output, by the Language Server Protocol
    Lsp(lsp::Lsp),
    /// Answer queries about a defeasible logic program
    Ask(ask::Ask),
    /// Answer queries about a defeasible logic program over HTTP
    Serve(serve::Serve),
    /// Make a small project with a test
    New(new::New),
    /// Print a script that completes this command in a shell
    Completions(completions::Completions),
    /// Run the `@[test]` plans in agent files
    Test(test::Test),
    /// List every sequence of actions, over all choices of plans, exits and schedules
    Traces(traces::Traces),
    /// Check queries over every run, and show a run that proves or refutes each
    Verify(verify::Verify),
    /// Print a .can file as AgentSpeak, with a graph for each plan
    Translate(translate::Translate),
}

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Success,
    Failed,
    UnusableInput,
    LimitReached,
    Interrupted,
    /// What `.stopMAS` asked for.
    Chosen(u8),
}

impl From<Status> for u8 {
    fn from(status: Status) -> Self {
        match status {
            Status::Success => 0,
            Status::Failed => 1,
            Status::UnusableInput => 2,
            Status::LimitReached => 3,
            Status::Interrupted => 130,
            Status::Chosen(status) => status,
        }
    }
}

/// Runs the `conatus` command with these words, its own name first, and gives its exit status.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Arguments::parse_from(words).command {
        Command::Run(command) => command.execute(),
        Command::Replay(command) => command.execute(),
        Command::View(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Build(command) => command.execute(),
        Command::Fmt(command) => command.execute(),
        Command::Lsp(command) => command.execute(),
        Command::Ask(command) => command.execute(),
        Command::Serve(command) => command.execute(),
        Command::New(command) => command.execute(),
        Command::Completions(command) => command.execute(),
        Command::Test(command) => command.execute(),
        Command::Traces(command) => command.execute(),
        Command::Verify(command) => command.execute(),
        Command::Translate(command) => command.execute(),
    };
    // In a process that Rust did not start, nothing else would.
    let _ = std::io::stdout().flush();
    outcome.err().unwrap_or(Status::Success).into()
}
