use std::collections::BTreeSet;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use conatus_compiler::{Build, Files, Target, compile};
use conatus_syntax::query::parse_query;
use conatus_system::Options;
use conatus_system::explore::{Scene, retell};
use conatus_verify::{Fairness, Outcome, Settings, Trace};

pub(crate) const FAIRNESSES: [Fairness; 3] = [Fairness::None, Fairness::Weak, Fairness::Strong];

const FUEL: u32 = 60;

/// The facts of a world.
pub(crate) type Facts = BTreeSet<String>;

/// A world, and agents called `a`, `b` and so on.
#[derive(Clone)]
pub(crate) struct Project {
    pub(crate) world: String,
    pub(crate) agents: Vec<String>,
}

impl Project {
    pub(crate) fn names(&self) -> impl Iterator<Item = char> {
        ('a'..).take(self.agents.len())
    }

    pub(crate) fn build(&self) -> Arc<Build> {
        self.build_with_fuel(FUEL)
    }

    pub(crate) fn build_with_fuel(&self, fuel: u32) -> Arc<Build> {
        let target = Target::of(self.names().map(|name| format!("{name}.asl").into()).collect());
        let settings = conatus_compiler::Settings::default().with_world("w.world").with_fuel(fuel);
        let compilation = compile(&target, &settings, Arc::new(self.clone()));
        Arc::new(compilation.build.unwrap_or_else(|| panic!("{:?}\n{self}", compilation.problems)))
    }
}

impl Files for Project {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut agents = self.names().zip(&self.agents);
        let agent = agents.find(|(name, _)| path.ends_with(format!("{name}.asl"))).map(|(_, text)| text);
        let text = agent.or(path.ends_with("w.world").then_some(&self.world));
        text.map(|text| text.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
    }
}

impl std::fmt::Display for Project {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(out, "// w.world\n{}", self.world)?;
        self.names().zip(&self.agents).try_for_each(|(name, text)| writeln!(out, "// {name}.asl\n{text}"))
    }
}

pub(crate) fn check(build: &Arc<Build>, query: &str, settings: &Settings) -> Outcome {
    let parsed = parse_query(query).unwrap_or_else(|error| panic!("{query}: {error}"));
    conatus_verify::check(build, &Options::default(), &parsed, settings, &mut |_| ControlFlow::Continue(())).unwrap()
}

/// Makes the moves of a trace, with its loop twice. Gives what each does.
pub(crate) fn replay(build: &Arc<Build>, trace: &Trace) -> Vec<Scene> {
    let again = &trace.moves[trace.loop_start.unwrap_or(trace.moves.len())..];
    let mut scenes = retell(
        Arc::clone(build),
        &Options::default(),
        &[&trace.moves[..], again].concat(),
        false,
        trace.has_glimpses,
        None,
    )
    .unwrap();
    scenes.pop();
    scenes
}

/// The facts after each scene.
pub(crate) fn facts_after(scenes: &[Scene], mut facts: Facts) -> Vec<Facts> {
    let apply = |scene: &Scene| {
        for change in &scene.world_changes {
            let (sign, fact) = change.split_at(1);
            assert!(if sign == "+" { facts.insert(fact.to_owned()) } else { facts.remove(fact) });
        }
        facts.clone()
    };
    scenes.iter().map(apply).collect()
}

/// How many seeds a test tries. `CONATUS_SEEDS` multiplies that.
pub(crate) fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("CONATUS_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}
