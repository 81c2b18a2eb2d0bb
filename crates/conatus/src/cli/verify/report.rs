//! What `conatus verify` prints on standard output.

use std::io::{ErrorKind, Write};

use conatus_engine::Needs;
use conatus_verify::{Outcome, Verdict};
use serde::Serialize;

use crate::TraceStep;
use crate::cli::Status;
use crate::cli::run::unusable;
use crate::verification::{Story, headline};

#[derive(Serialize)]
struct Answer<'a> {
    query: &'a str,
    verdict: String,
    states: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<TraceStep>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#loop: Option<usize>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    growing: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bounds: Vec<Bounds<'a>>,
}

#[derive(Serialize)]
struct Bounds<'a> {
    agent: &'a str,
    events: u32,
    intentions: u32,
    goal_depth: u32,
    heap_words: u32,
    stack_words: u32,
    text_bytes: u32,
}

impl<'a> Answer<'a> {
    fn of(query: &'a str, outcome: &'a Outcome, story: Option<&Story>) -> Self {
        Answer {
            query,
            verdict: outcome.verdict.to_string(),
            states: outcome.progress.states,
            time: story.map(Story::time),
            trace: story.map(Story::steps),
            r#loop: story.and_then(Story::loop_start),
            growing: &outcome.growth,
            bounds: Vec::new(),
        }
    }

    fn print(&self) -> Result<(), Status> {
        print(&format!("{}\n", serde_json::to_string(self).map_err(|error| unusable(error.to_string()))?))
    }
}

fn print(text: &str) -> Result<(), Status> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(unusable(format!("cannot write: {error}"))),
        _ => Ok(()),
    }
}

pub(super) fn query(text: &str, outcome: &Outcome, story: Option<&Story>, is_json: bool) -> Result<(), Status> {
    if is_json {
        return Answer::of(text, outcome, story).print();
    }
    print(&format!("{}\n{}", headline(text, outcome), story.map(Story::to_string).unwrap_or_default()))
}

pub(super) fn bounds(outcome: &Outcome, is_json: bool) -> Result<(), Status> {
    let proved = outcome.needs.iter().filter(|_| outcome.verdict == Verdict::Holds);
    let bounds = proved.map(|(agent, needs @ &Needs { slots: [events, intentions, goal_depth], text, .. })| {
        let (heap_words, stack_words) = (needs.heap_words(), needs.stack_words());
        Bounds { agent, events, intentions, goal_depth, heap_words, stack_words, text_bytes: text }
    });
    if is_json {
        return Answer { bounds: bounds.collect(), ..Answer::of("bounds", outcome, None) }.print();
    }
    let line = |Bounds { agent, events, intentions, goal_depth, heap_words, stack_words, text_bytes }| {
        format!(
            "  {agent}: events {events}, intentions {intentions}, goal-depth {goal_depth}, \
             heap {heap_words} words, stack {stack_words} words, text {text_bytes} bytes\n"
        )
    };
    print(&format!("{}\n{}", headline("bounds", outcome), bounds.map(line).collect::<String>()))
}
