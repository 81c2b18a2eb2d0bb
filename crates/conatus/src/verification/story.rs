//! A trace as people read it, and as a list of actions.

use std::fmt;
use std::sync::Arc;

use conatus_compiler::Sources;
use conatus_system::explore::{Deed, Fate, Scene};
use serde::Serialize;

use crate::incidents;

/// A column is no wider than this, though a cell may be.
const WIDEST_COLUMN: usize = 40;

/// An action, a message or an event of a trace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TraceStep {
    /// Who does it. For an event that is `world`.
    pub agent: String,
    /// What, as a term.
    pub action: String,
    /// The tick at which it starts.
    pub at: u64,
    /// `file:line` of the step that asks for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Whether the action fails at once.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub failed: bool,
}

pub(crate) struct Story {
    /// One for each move, and a last one for what is left.
    pub(super) scenes: Vec<Scene>,
    pub(super) loop_start: Option<usize>,
    pub(super) sources: Arc<Sources>,
}

enum Row {
    Cells([String; 5]),
    Remark(String),
}

impl Story {
    /// The clock at the last state.
    pub(crate) fn time(&self) -> u64 {
        self.scenes.last().map_or(0, |scene| scene.time)
    }

    pub(crate) fn steps(&self) -> Vec<TraceStep> {
        self.steps_of(&self.scenes)
    }

    /// How many steps come before those that repeat for ever.
    pub(crate) fn loop_start(&self) -> Option<usize> {
        self.loop_start.map(|start| self.steps_of(&self.scenes[..start]).len())
    }

    fn steps_of(&self, scenes: &[Scene]) -> Vec<TraceStep> {
        let deeds = scenes.iter().flat_map(|scene| scene.deeds.iter().map(move |deed| (scene, deed)));
        let step = |(scene, deed): (&Scene, &Deed)| TraceStep {
            agent: scene.agent.clone(),
            action: deed.text.clone(),
            at: scene.time,
            source: self.source(deed),
            failed: deed.fate == Fate::Failed || deed.fails_later,
        };
        deeds.filter(|(_, deed)| !deed.is_ending && deed.fate != Fate::Waits).map(step).collect()
    }

    fn source(&self, deed: &Deed) -> Option<String> {
        let spot = deed.spot.as_ref().filter(|spot| !incidents::is_built_in(spot, &self.sources));
        spot.map(|spot| incidents::place(spot, &self.sources))
    }

    fn rows_of(&self, scene: &Scene, rows: &mut Vec<Row>) {
        let tell = |deed: &Deed| {
            let fate = match deed.fate {
                Fate::Failed => " fails",
                Fate::Waits => " has to wait",
                _ if deed.is_ending => " ends",
                Fate::UnderWay => " starts",
                Fate::Done | Fate::Held => "",
            };
            (format!("{}{fate}", deed.text), self.source(deed).filter(|_| !deed.is_ending).unwrap_or_default())
        };
        let printed = scene.printed.iter().map(|text| (format!("prints {text:?}"), String::new()));
        let overflows = scene.overflows.iter().map(|(agent, limit)| {
            let whose = if *agent == scene.agent { "its" } else { &format!("{agent}'s") };
            (format!("overflows {whose} {}", limit.name()), String::new())
        });
        let mut deeds: Vec<_> = printed.chain(overflows).chain(scene.deeds.iter().map(tell)).collect();
        let parts = [("", &scene.world_changes), ("beliefs: ", &scene.belief_changes)];
        let parts = parts.iter().filter(|(_, changes)| !changes.is_empty());
        let mut changes =
            parts.map(|(title, changes)| format!("{title}{}", changes.join(" "))).collect::<Vec<_>>().join("; ");
        deeds.extend((deeds.is_empty() && !changes.is_empty()).then(Default::default));
        let count = deeds.len();
        for (position, (deed, source)) in deeds.into_iter().enumerate() {
            let changes = if position + 1 == count { std::mem::take(&mut changes) } else { String::new() };
            rows.push(Row::Cells([scene.time.to_string(), scene.agent.clone(), deed, source, changes]));
        }
        rows.extend(scene.incidents.iter().map(|incident| Row::Remark(incidents::describe(incident, &self.sources))));
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows = vec![Row::Cells(["time", "agent", "does", "source", "changes"].map(str::to_owned))];
        let last = self.scenes.len() - 1;
        for (position, scene) in self.scenes.iter().enumerate() {
            let remark = match self.loop_start {
                Some(start) if start == last && position == last => Some("-- nothing more happens --".to_owned()),
                Some(start) if start == position => Some("-- the loop starts --".to_owned()),
                Some(_) if position == last => {
                    Some(format!("-- the loop closes at time {}, and repeats for ever --", scene.time))
                }
                None if position == last => Some(format!("-- the trace ends at time {} --", scene.time)),
                _ => None,
            };
            rows.extend(remark.map(Row::Remark));
            self.rows_of(scene, &mut rows);
        }
        rows
    }
}

impl fmt::Display for Story {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.rows();
        let cells = || rows.iter().filter_map(|row| if let Row::Cells(cells) = row { Some(cells) } else { None });
        let widest =
            |column: usize| cells().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
        let [times, agents, deeds, sources] = std::array::from_fn(widest);
        for row in rows.iter().skip(usize::from(cells().count() == 1)) {
            let text = match row {
                Row::Cells([time, agent, deed, source, changes]) => {
                    format!("{time:>times$}  {agent:agents$}  {deed:deeds$}  {source:sources$}  {changes}")
                }
                Row::Remark(remark) => remark.clone(),
            };
            text.lines().try_for_each(|line| writeln!(out, "  {}", line.trim_end()))?;
        }
        Ok(())
    }
}
