//! Verdicts, limits and refusals in words.

use conatus_compiler::Sources;
use conatus_system::explore::{MOST_FORMULAS, Obstacle, Unexplorable};
use conatus_verify::{Halt, Outcome, Refusal};

use crate::incidents;

/// A number with a comma between its thousands.
pub(crate) fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub(crate) fn headline(query: &str, outcome: &Outcome) -> String {
    let states = outcome.progress.states;
    format!("{}: {query} ({} state{})", outcome.verdict, grouped(states), if states == 1 { "" } else { "s" })
}

/// The limit that a search has reached, and what has kept growing.
pub(crate) fn why_unknown(outcome: &Outcome) -> Option<String> {
    let limit = match outcome.halt? {
        Halt::States => "the limit on states was reached (`--max-states`)",
        Halt::Memory => "the limit on memory was reached (`--max-memory`)",
        Halt::Time => "the limit on time was reached (`--max-time`)",
        Halt::Interrupted => "the search was interrupted",
    };
    Some(outcome.growth.iter().fold(limit.to_owned(), |text, growth| format!("{text}\n  {growth}")))
}

pub(super) fn refusal(refusal: Refusal, sources: &Sources) -> String {
    let obstacle = match refusal {
        Refusal::Obstacle(obstacle) => obstacle,
        Refusal::TooLarge => {
            return format!(
                "the query is too large: it has over {MOST_FORMULAS} state formulas, or too many temporal operators; split it"
            );
        }
    };
    match obstacle {
        Obstacle::Unexplorable(cause, spot) => {
            let (deed, hint) = match cause {
                Unexplorable::Random => (
                    "draws a random number, which has too many values",
                    "`.choose(X, List)` has few, and each is explored",
                ),
                Unexplorable::Clock => (
                    "reads the clock, which is no part of a state",
                    "time a step with `.wait`, `.at` or a duration in the world",
                ),
                Unexplorable::Outside => {
                    ("uses a file or a server, which is outside the system", "describe what it can answer in a world")
                }
                Unexplorable::Call => (
                    "calls an internal action that the library does not have",
                    "call it `pkg.name`, and give the world an `action` clause of that name; in a context, use a rule",
                ),
                Unexplorable::WorldState => (
                    "has the world keep or read something other than plain facts",
                    "keep what the world remembers in facts, with lists in place of sets, maps and queues",
                ),
                Unexplorable::WorldStuck => {
                    ("leaves the world no room even to fail an action", "raise the limit that a run reports")
                }
                Unexplorable::Fact => (
                    "changes a fact that is too large for a search to copy",
                    "raise `--limit stack`, `term-size` or `term-depth`",
                ),
                Unexplorable::Comparison => (
                    "has the world compare terms that are cyclic, too deep or too large",
                    "compare smaller terms, or raise the limit that they pass",
                ),
                Unexplorable::Action => (
                    "has an action whose term is cyclic, too deep or too large",
                    "give the action smaller arguments, or raise the limit that they pass",
                ),
                Unexplorable::SharedAtStart => (
                    "uses the other agents or the directory for an initial belief or goal",
                    "do that in a plan, where each order of the agents is explored",
                ),
                Unexplorable::TimeAtStart => (
                    "sets a timer, or changes the agents or the directory, for an initial belief or goal",
                    "do that in a plan, where the tick that it comes in is explored",
                ),
                Unexplorable::LongStart => (
                    "takes more than the `work` limit to gain its initial beliefs and goals",
                    "work them out in a plan, or raise that limit",
                ),
                Unexplorable::ChoiceAtStart => {
                    ("makes a choice for a first fact of the world", "let an action or an event make it")
                }
                Unexplorable::ChangesInTurn => (
                    "is in a turn that changes the agents or the world twice, and a query could tell what lies between",
                    "create and kill agents in the steps of a plan, and not in its context or a guard",
                ),
                Unexplorable::Query => (
                    "rests on chance, or on an action that only a running agent can call",
                    "ask about goals with `intends` and `desires`; for the rest, have the agent keep the result as a belief",
                ),
                Unexplorable::WorldRules => {
                    ("changes the rules of the world", "keep the rule, and give it a fact as a condition")
                }
            };
            let is_of_run = matches!(cause, Unexplorable::Action | Unexplorable::WorldStuck | Unexplorable::Comparison);
            let unplaced = if is_of_run { "some run" } else { "the query" };
            let subject = spot.map_or_else(|| unplaced.to_owned(), |spot| incidents::place(&spot, sources));
            format!("cannot explore every run: {subject} {deed}\nhelp: {hint}")
        }
        Obstacle::Choices(agent) => format!(
            "cannot explore every run: one step of {} has over {} ways to choose, or {} choices in all its ways",
            agent.as_deref().unwrap_or("the world"),
            grouped(Obstacle::MOST_CHOICES),
            grouped(Obstacle::MOST_DRAWS)
        ),
        Obstacle::Memory(owner) => format!(
            "cannot explore every run: {owner} needs so much memory at once that its garbage could reach the limit\n\
             help: double `--limit memory`"
        ),
        Obstacle::Memos => "cannot explore every run: checking some beliefs for contradictions reaches a limit, \
            which a run may avoid with the results that it has kept\nhelp: raise `--limit work`"
            .to_owned(),
        Obstacle::Formula(problem) => format!("cannot judge the query: {problem}"),
        Obstacle::Indirect(predicate) => format!(
            "the query comes to `{predicate}` through a variable or a rule of the world, which would miss it\n\
             help: write percepts and what is about agents in the query itself"
        ),
        Obstacle::EndOfTime => "cannot explore every run: one waits for more than 2^63 ticks\n\
             help: to wait for ever, write `.wait(false)`"
            .to_owned(),
        Obstacle::Fault(fault) => format!("cannot explore every run: {}", fault.message()),
        Obstacle::Start(message) => message,
    }
}
