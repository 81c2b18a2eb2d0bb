//! Putting into words what went wrong in a run: the goal stack, and why each plan was passed over.

use conatus_compiler::Sources;

use crate::{Goal, Incident, IncidentKind, Passed, Spot, Verdict};

/// How many passed-over plans of one goal are shown one by one.
const MOST_PASSED: usize = 12;
/// The most characters that are shown of a step or a condition.
const LONGEST_EXCERPT: usize = 100;

/// An incident, as the command shows it.
pub fn describe(Incident { agent, kind, stack }: &Incident, sources: &Sources) -> String {
    let mut lines = vec![match kind {
        IncidentKind::Failure { error, message, .. } => {
            let goal = stack.iter().find_map(|goal| goal.trigger.as_deref()).unwrap_or("its start");
            let cause = cause(error, message, stack.first());
            format!("error: [{agent}] {goal} failed, and no plan handled that: {cause} ({error})")
        }
        IncidentKind::Warning { message, spot } => {
            format!("warning: [{agent}] {message}, so this counts as false\n    {}", at(spot, sources))
        }
        IncidentKind::Waiting { reason, is_atomic } => {
            let blocking = if *is_atomic { "; it is in an atomic plan, so no other intention can run" } else { "" };
            format!("note: [{agent}] an intention {}{blocking}", waits_for(reason))
        }
        IncidentKind::World { message, .. } => format!("error: [{agent}] {message}"),
        IncidentKind::Stuck { message } => {
            format!("error: [{agent}] the agent cannot go on, and was stopped: {message}")
        }
    }];
    stack.iter().for_each(|goal| describe_goal(goal, sources, &mut lines));
    lines.join("\n")
}

/// A false assertion: its step, what was expected and what was found.
pub fn describe_assertion(agent: &str, spot: Option<&Spot>, verdict: &Verdict, sources: &Sources) -> String {
    let mut lines = vec![match verdict {
        Verdict::Mismatch { .. } => format!("error: [{agent}] an assertion is false"),
        Verdict::Message(message) => format!("error: [{agent}] {message}"),
    }];
    lines.extend(spot.filter(|spot| !is_built_in(spot, sources)).map(|spot| format!("    {}", at(spot, sources))));
    if let Verdict::Mismatch { expected, actual } = verdict {
        lines.push(format!("    expected: {expected}\n      actual: {actual}"));
    }
    lines.join("\n")
}

/// Whether a spot is in a file that is a part of Conatus.
pub fn is_built_in(spot: &Spot, sources: &Sources) -> bool {
    matches!(spot, Spot::Source(location) if sources[location.file].is_built_in())
}

/// Why a goal failed, given the error and its message.
pub fn cause<'a>(error: &str, message: &'a str, innermost: Option<&Goal>) -> &'a str {
    match error {
        "no_relevant" => "there is no plan for it",
        "no_applicable" => "no plan for it applies",
        "no_option" => "select__option declined every plan for it",
        "test_goal_failed" => "a test goal has no answer",
        "drop_by_fail_goal" => ".fail_goal ended it",
        "deadline_reached" => "its deadline has passed",
        _ if !message.is_empty() => message,
        _ if innermost.is_some_and(|goal| goal.step.is_none()) => "no failure plan applies",
        _ => "a step is false",
    }
}

/// What an intention does that waits for this term.
pub fn waits_for(reason: &str) -> String {
    match reason {
        "suspend_ia" => "is still suspended".to_owned(),
        "atomic" => "is held up by an atomic plan".to_owned(),
        "condition_lost" => "is still suspended until `maintain` has repaired its condition".to_owned(),
        "waiting_ask" => "still waits for a reply".to_owned(),
        "wait_goal_condition" => "still waits for its goal condition".to_owned(),
        _ if reason.starts_with("action(") => {
            format!("still waits to do {}", &reason["action(".len()..reason.len() - 1])
        }
        _ if reason.starts_with("wait(") => format!("is still in .{reason}"),
        _ => format!("still waits for {reason}"),
    }
}

fn describe_goal(goal: &Goal, sources: &Sources, lines: &mut Vec<String>) {
    lines.extend(goal.trigger.iter().map(|trigger| format!("  in {trigger}")));
    lines.extend(goal.step.iter().map(|step| format!("    {}", at(step, sources))));
    for passed in goal.passed.iter().take(MOST_PASSED) {
        lines.push(format!("    passed over {}: {}", place(&passed.spot, sources), why_passed(passed, sources)));
    }
    if goal.passed.len() > MOST_PASSED {
        lines.push(format!("    passed over {} more plans", goal.passed.len() - MOST_PASSED));
    }
    if goal.omitted_below > 0 {
        lines.push(format!("  ... {} more goals ...", goal.omitted_below));
    }
}

/// Why a plan was not chosen.
pub fn why_passed(passed: &Passed, sources: &Sources) -> String {
    match (passed.matched, excerpt(&passed.spot, sources)) {
        _ if passed.tried => "it has been tried, and failed".to_owned(),
        (true, Some(text)) if text.starts_with(['+', '^']) || text.starts_with("-!") => {
            "select__option declined it".to_owned()
        }
        (true, Some(text)) => format!("`{text}` is false"),
        (true, None) => "its context is false".to_owned(),
        (false, text) => format!("`{}` does not match", text.as_deref().unwrap_or("its trigger")),
    }
}

fn at(spot: &Spot, sources: &Sources) -> String {
    let text = excerpt(spot, sources).map(|text| format!(": {text}"));
    format!("at {}{}", place(spot, sources), text.unwrap_or_default())
}

/// `path:line`, or what stands for it.
pub fn place(spot: &Spot, sources: &Sources) -> String {
    match spot {
        Spot::Source(location) => sources.place(*location),
        Spot::Elsewhere(place) if place.is_empty() => "code made at run time".to_owned(),
        Spot::Elsewhere(place) => place.clone(),
    }
}

/// The source text of a spot, on one line.
pub fn excerpt(spot: &Spot, sources: &Sources) -> Option<String> {
    let Spot::Source(location) = spot else { return None };
    let text = sources.text(*location).lines().map(str::trim).collect::<Vec<_>>().join(" ");
    Some(
        text.char_indices()
            .nth(LONGEST_EXCERPT)
            .map_or_else(|| text.clone(), |(end, _)| format!("{}...", &text[..end])),
    )
}
