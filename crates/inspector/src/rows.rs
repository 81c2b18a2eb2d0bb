//! What happened, a row at a time: the next so many rows that a filter wants, forwards or backwards from a cursor.

use std::collections::VecDeque;
use std::ops::{ControlFlow, RangeInclusive};
use std::time::{Duration, Instant};

use conatus_compiler::Build;
use conatus_engine::{Moment, Package, Style};
use conatus_system::{Agent, IncidentKind, incidents, show};
use serde::{Deserialize, Serialize};

use crate::asking;
use crate::filter::{Filter, Kind, WORLD};
use crate::intentions::{event_text, step_text};
use crate::program::Site;
use crate::replay::Replay;
use crate::tracer::{Cursor, Sight, with_room};
use crate::why::failure_text;

/// After this time a search gives what it has, and the page may ask for more.
const PATIENCE: Duration = Duration::from_millis(60);
/// The most rows of one answer, however many share a cursor.
const MOST_ROWS: usize = 1000;

#[derive(Deserialize)]
pub(crate) struct Search {
    /// Rows at this cursor are not among those given.
    from: Cursor,
    #[serde(default)]
    backward: bool,
    count: usize,
    filter: Filter,
}

#[derive(Serialize)]
pub(crate) struct Found {
    /// In the order of time.
    rows: VecDeque<Row>,
    /// Where to go on from, unless the search has reached an end of the recording.
    next: Option<Cursor>,
}

#[derive(Clone, Default, Serialize)]
struct Row {
    at: Cursor,
    agent: String,
    kind: &'static str,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    site: Option<Site>,
    /// How deep in its intention it is.
    depth: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    tick: Option<u64>,
    /// The receiver of a message, unless it went to all.
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    performative: Option<String>,
}

impl Row {
    fn of(at: Cursor, sight: Sight<'_>, build: &Build) -> Option<Row> {
        let row = |agent: &str, kind, text| Row { at, agent: agent.to_owned(), kind, text, ..Row::default() };
        Some(match sight {
            Sight::Moment(system, agent, Moment::Turn { has_acted }) => {
                let text = if has_acted { "starts the action that it waited to do" } else { "" };
                Row { tick: Some(system.now()), ..row(agent.name(), "turn", text.to_owned()) }
            }
            Sight::Moment(_, agent, moment) => {
                let depth = agent.position().map_or(0, |(_, depth)| depth);
                let row = Row { depth, ..row(agent.name(), "", String::new()) };
                with_room(agent, |agent| row.telling(agent, moment, build))
            }
            Sight::Line(line) => row(line.agent, "print", line.text.chars().take(2000).collect()),
            Sight::Incident(incident) => {
                let kind = if matches!(incident.kind, IncidentKind::Waiting { .. }) { "waiting" } else { "report" };
                row(&incident.agent, kind, incidents::describe(&incident, &build.sources))
            }
            Sight::Remark(agent, text) => row(agent, "report", text),
            Sight::WorldEvent(name) => row(WORLD, "event", name.to_owned()),
            Sight::Before(_) | Sight::After(_) => return None,
        })
    }

    fn telling(mut self, agent: &mut Agent, moment: Moment, build: &Build) -> Row {
        if let Moment::Step(place) | Moment::Chosen(place) = moment {
            self.site = Some(Site::at(place, agent.terms(), build));
        }
        let selected = |agent: &mut Agent| agent.selected_event().map(|event| event_text(agent.terms(), event));
        (self.kind, self.text) = match moment {
            Moment::Turn { .. } => ("turn", String::new()),
            Moment::Percepts => ("percepts", String::new()),
            Moment::Step(place) => ("step", step_text(agent, place, build)),
            Moment::Chosen(_) => ("plan", selected(agent).unwrap_or_default()),
            Moment::Ignored => ("ignored", selected(agent).unwrap_or_default()),
            Moment::Failure { .. } => ("failure", failure_text(agent, moment, build)),
            Moment::Action(action) => ("action", show(agent.terms(), action, Style::Source)),
            Moment::Message { receiver, performative, content } => {
                self.to = receiver.map(|name| agent.terms().text_of(name).to_owned());
                self.performative = Some(show(agent.terms(), performative, Style::Text));
                ("message", show(agent.terms(), content, Style::Source))
            }
        };
        self
    }
}

/// Finds the moments after which an agent has a belief that it did not have.
struct Gains {
    agent: String,
    belief: Package,
    /// The agent's last moment, if it did not have the belief then.
    lacking: Option<Cursor>,
}

impl Gains {
    fn see(&mut self, at: Cursor, sight: Sight<'_>) -> Option<Row> {
        let holds = |agent: &mut Agent| {
            let belief = agent.terms().import(self.belief.parcel());
            matches!(belief.and_then(|belief| agent.fact_like(belief)), Ok(Some(_)))
        };
        let (holds, next) = match sight {
            Sight::Moment(_, agent, _) if agent.name() == self.agent => (with_room(agent, holds), Some(at)),
            Sight::Before(system) if self.agent == WORLD => (holds(&mut system.world()?.clone()), Some(at)),
            Sight::After(system) if self.lacking.is_some() => {
                let agent = if self.agent == WORLD { system.world() } else { system.agent(&self.agent) };
                (agent.is_some_and(|agent| holds(&mut agent.clone())), None)
            }
            _ => return None,
        };
        let gained = std::mem::replace(&mut self.lacking, next.filter(|_| !holds)).filter(|_| holds);
        gained.map(|at| Row { at, agent: self.agent.clone(), kind: "gain", ..Row::default() })
    }
}

impl Search {
    pub(crate) fn run(&self, replay: &mut Replay) -> Result<Found, String> {
        let (deadline, last) = (Instant::now() + PATIENCE, replay.extent()?.steps);
        let count = self.count.clamp(1, MOST_ROWS);
        if !self.backward {
            let first = self.from.turn.saturating_add((self.from.moment == u32::MAX).into()).clamp(1, last + 1);
            return self.scan(replay, first..=last, count, deadline).map(|(rows, reached)| {
                let is_full = rows.len() >= count;
                let next = if is_full { rows.back().map(|row| row.at) } else { Some(Cursor::end_of(reached)) };
                Found { rows, next: next.filter(|_| is_full || reached < last) }
            });
        }
        let (mut rows, mut end, mut stride) = (VecDeque::new(), self.from.turn.min(last), 4);
        while end > 0 && rows.len() < count && (stride == 4 || Instant::now() < deadline) {
            let start = end.saturating_sub(stride) + 1;
            let (mut earlier, _) = self.scan(replay, start..=end, count - rows.len(), deadline)?;
            earlier.append(&mut rows);
            (rows, end, stride) = (earlier, start - 1, 4 * stride);
        }
        let next = if rows.len() >= count { rows.front().map(|row| row.at) } else { None };
        Ok(Found { next: next.or((end > 0).then(|| Cursor::start_of(end + 1))), rows })
    }

    /// The first so many rows of these turns, or the last if it goes backwards, and the last turn that it looked at.
    /// Rows that share a cursor stay together.
    fn scan(
        &self,
        replay: &mut Replay,
        turns: RangeInclusive<u64>,
        count: usize,
        deadline: Instant,
    ) -> Result<(VecDeque<Row>, u64), String> {
        let (build, mut rows) = (replay.build.clone(), VecDeque::<Row>::new());
        if turns.is_empty() {
            return Ok((rows, *turns.end()));
        }
        let mut gains = match (&self.filter.kind, self.filter.agent.clone()) {
            (Kind::Gain { belief }, Some(agent)) => {
                Some(Gains { agent, belief: asking::parse(belief, &build)?, lacking: None })
            }
            _ => None,
        };
        let is_within = |at: Cursor| if self.backward { at < self.from } else { at > self.from };
        let reached = replay.play(turns, |at, mut sight| {
            let is_between_turns = matches!(sight, Sight::After(_));
            let is_full = |rows: &VecDeque<Row>| {
                !self.backward
                    && rows.len() >= count
                    && (rows.len() >= MOST_ROWS || rows.back().is_some_and(|row| row.at < at))
            };
            let row = match &mut gains {
                Some(gains) => gains.see(at, sight).filter(|row| is_within(row.at)),
                None if is_within(at) && !is_full(&rows) && self.filter.wants(&mut sight) => Row::of(at, sight, &build),
                None => None,
            };
            rows.extend(row);
            if self.backward && rows.len() > count {
                let surplus = rows.partition_point(|row| row.at < rows[rows.len() - count].at);
                rows.drain(..surplus.max(rows.len().saturating_sub(MOST_ROWS)));
            }
            let is_late = !self.backward && is_between_turns && at.turn % 16 == 0 && Instant::now() > deadline;
            if is_late || is_full(&rows) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok((rows, reached))
    }
}
