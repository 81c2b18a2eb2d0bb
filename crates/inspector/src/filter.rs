//! Which sights are wanted: in a list, in a search, or as the next stop of a live run.

use conatus_compiler::Build;
use conatus_engine::Moment;
use conatus_system::{Agent, IncidentKind};
use serde::Deserialize;

use crate::program::{file_number, is_own, locate};
use crate::tracer::Sight;

/// What the world is called among the agents. No agent that a project names can be called so.
pub(crate) const WORLD: &str = "(world)";

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Filter {
    /// Only what this agent does or is sent.
    pub(crate) agent: Option<String>,
    #[serde(flatten)]
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Kind {
    All,
    Turns,
    /// Steps, choices of plans and failures.
    Moments,
    Actions,
    Messages,
    Output,
    Failures,
    /// The steps and triggers on these lines, each with the number of its file.
    Lines {
        lines: Vec<(usize, u32)>,
    },
    /// The choice of the plan at this depth of an intention.
    Choice {
        intention: u32,
        depth: u32,
    },
    /// The last moment before the agent has this belief anew.
    Gain {
        belief: String,
    },
}

impl Filter {
    fn is_about(&self, name: &str) -> bool {
        self.agent.as_deref().is_none_or(|agent| agent == name)
    }

    /// It makes no term, so a live run may ask.
    pub(crate) fn wants_moment(&self, build: &Build, agent: &mut Agent, moment: Moment) -> bool {
        let is_concerned = self.is_about(agent.name())
            || matches!((moment, &self.kind), (Moment::Message { receiver, .. }, Kind::Messages)
                if receiver.is_none_or(|receiver| self.is_about(agent.terms().text_of(receiver))));
        is_concerned
            && match (&self.kind, moment) {
                (_, Moment::Percepts) => false,
                (Kind::All | Kind::Moments, Moment::Step(place) | Moment::Chosen(place)) => is_own(place, build),
                (Kind::Lines { lines }, Moment::Step(place) | Moment::Chosen(place)) => locate(place, build)
                    .is_some_and(|it| lines.contains(&(file_number(it, &build.sources), build.sources.line(it)))),
                (&Kind::Choice { intention, depth }, Moment::Chosen(_)) => agent.position() == Some((intention, depth)),
                (Kind::All, _)
                | (Kind::Turns, Moment::Turn { .. })
                | (Kind::Moments, Moment::Ignored | Moment::Failure { .. })
                | (Kind::Failures, Moment::Failure { .. })
                | (Kind::Actions, Moment::Action(_))
                | (Kind::Messages, Moment::Message { .. }) => true,
                _ => false,
            }
    }

    pub(crate) fn wants_world_event(&self) -> bool {
        matches!(self.kind, Kind::All | Kind::Turns | Kind::Moments | Kind::Actions) && self.is_about(WORLD)
    }

    pub(crate) fn wants(&self, sight: &mut Sight<'_>) -> bool {
        let is_output = matches!(self.kind, Kind::All | Kind::Output);
        match sight {
            Sight::Moment(system, agent, moment) => self.wants_moment(system.build(), agent, *moment),
            Sight::WorldEvent(_) => self.wants_world_event(),
            Sight::Line(line) => is_output && self.is_about(line.agent),
            Sight::Remark(agent, _) => is_output && self.is_about(agent),
            Sight::Incident(incident) => {
                let is_stuck = matches!((&self.kind, &incident.kind), (Kind::Failures, IncidentKind::Stuck { .. }));
                (is_output || is_stuck) && self.is_about(&incident.agent)
            }
            Sight::Before(_) | Sight::After(_) => false,
        }
    }
}
