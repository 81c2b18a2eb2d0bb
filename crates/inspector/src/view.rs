//! The system at one cursor: who exists, all about one agent, and the world.

use std::ops::ControlFlow;

use conatus_engine::{Fault, Moment};
use conatus_system::{Agent, System};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::asking::{self, Asker};
use crate::filter::WORLD;
use crate::replay::Replay;
use crate::tracer::{Cursor, Sight};
use crate::{beliefs, grid, intentions};

const MOST_AGENTS: usize = 200;

/// A system, and the agent that is out of it for its turn.
struct Scene<'a> {
    system: &'a System,
    running: Option<&'a Agent>,
}

impl<'a> Scene<'a> {
    fn of(sight: &'a Sight<'_>) -> Option<Self> {
        match sight {
            Sight::Before(system) | Sight::After(system) => Some(Scene { system, running: None }),
            Sight::Moment(system, agent, _) => Some(Scene { system, running: Some(agent) }),
            _ => None,
        }
    }

    fn agent(&self, name: &str) -> Option<&'a Agent> {
        let found = self.running.filter(|agent| agent.name() == name).or_else(|| self.system.agent(name));
        found.or_else(|| self.system.world().filter(|_| name == WORLD))
    }

    fn asker(&self) -> Asker<'a> {
        Asker { build: self.system.build(), now: self.system.now(), warning: None }
    }

    fn roster(&self, search: &str) -> Value {
        let search = search.to_lowercase();
        let names: Vec<_> = self.system.agents().filter(|name| name.to_lowercase().contains(&search)).collect();
        let shown = names.iter().take(MOST_AGENTS).map(|&name| {
            let state = match self.system.agent(name) {
                None => "running",
                Some(agent) if agent.has_work() => "ready",
                Some(agent) if agent.is_waiting() => "waiting",
                Some(_) => "idle",
            };
            [name, state]
        });
        json!({ "shown": shown.collect::<Vec<_>>(), "count": names.len() })
    }
}

/// Plays a turn, and shows each scene to `visit`, with whether it is the one at the cursor, until that gives something.
fn at_cursor<T>(
    replay: &mut Replay,
    at: Cursor,
    mut visit: impl FnMut(&Scene<'_>, &Sight<'_>, bool) -> Option<T>,
) -> Result<T, String> {
    let mut seen = None;
    replay.play(at.turn..=at.turn, |cursor, sight| {
        if let Some(scene) = Scene::of(&sight).filter(|_| seen.is_none()) {
            seen = visit(&scene, &sight, cursor >= at);
        }
        ControlFlow::Continue(())
    })?;
    seen.ok_or_else(|| format!("the recording has no turn {}", at.turn))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct View {
    pub(crate) at: Cursor,
    /// Whom to show. Without `pinned`, the agent whose turn it is comes before that.
    agent: Option<String>,
    #[serde(default)]
    pinned: bool,
    #[serde(default)]
    belief_search: String,
    #[serde(default)]
    agent_search: String,
}

impl View {
    pub(crate) fn run(&self, replay: &mut Replay) -> Result<Value, String> {
        let (mut actor, mut earlier) = (None::<String>, None::<Agent>);
        let view = at_cursor(replay, self.at, |scene, sight, is_there| {
            match sight {
                Sight::Before(_) if self.agent.as_deref() == Some(WORLD) => earlier = scene.agent(WORLD).cloned(),
                Sight::Moment(_, agent, Moment::Turn { .. }) => {
                    actor = Some(agent.name().to_owned());
                    if !self.pinned || actor == self.agent {
                        earlier = scene.running.cloned();
                    }
                }
                _ => {}
            }
            is_there.then(|| self.describe(scene, actor.as_deref(), earlier.as_mut()))
        })?;
        Ok(view.map_err(Fault::message)?)
    }

    fn describe(&self, scene: &Scene<'_>, actor: Option<&str>, earlier: Option<&mut Agent>) -> Result<Value, Fault> {
        let name = actor.filter(|_| !self.pinned).or(self.agent.as_deref()).or_else(|| scene.system.agents().next());
        let mut mind = Value::Null;
        if let Some(agent) = &mut name.and_then(|name| scene.agent(name)).cloned() {
            mind = intentions::agenda(agent, scene.system.build())?;
            mind["beliefs"] = beliefs::listing(agent, earlier, &self.belief_search)?;
        }
        Ok(json!({
            "tick": scene.system.now(),
            "actor": actor,
            "agent": name,
            "mind": mind,
            "agents": scene.roster(&self.agent_search),
            "hasWorld": scene.system.world().is_some(),
            "grid": scene.system.world().map(|world| grid::picture(world, scene.asker())),
        }))
    }
}

#[derive(Deserialize)]
pub(crate) struct Question {
    pub(crate) at: Cursor,
    agent: String,
    formula: String,
}

impl Question {
    pub(crate) fn run(&self, replay: &mut Replay) -> Result<Value, String> {
        let formula = asking::parse(&self.formula, &replay.build)?;
        let ask = |scene: &Scene<'_>| {
            let mut agent =
                scene.agent(&self.agent).ok_or_else(|| format!("there is no agent {} now", self.agent))?.clone();
            Ok(scene.asker().ask(&mut agent, &formula).map_err(Fault::message)?)
        };
        at_cursor(replay, self.at, |scene, _, is_there| is_there.then(|| ask(scene)))?
    }
}
