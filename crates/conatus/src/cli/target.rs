//! The arguments that say what to compile, and how.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use conatus_compiler::{Build, Disk, Settings, Sources, Target, compile};
use conatus_engine::image::Limit;
use conatus_system::{Options, Recipe};

use super::{Status, problems};
use crate::firmware::{Builder, Proved};

#[derive(Args)]
pub(super) struct TargetArguments {
    /// A .mas2j project, or agent files: an agent each, named after its file
    #[arg(required = true, value_name = "TARGET")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: SettingArguments,
}

#[derive(Args)]
pub(super) struct SettingArguments {
    /// The world that the agents act in, instead of the one that the project names
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The fuel of one turn: about so many steps and inferences
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT_FUEL, value_parser = clap::value_parser!(u32).range(1..))]
    fuel: u32,
    /// Change a limit of each agent, as in `rule-depth=5000`; may be repeated
    #[arg(long = "limit", value_name = "NAME=N", value_parser = parse_limit)]
    limits: Vec<(Limit, u32)>,
    /// Take the slots for events, intentions and goals from an agent.config of Embedded-BDI
    #[arg(long, value_name = "FILE", value_parser = parse_config)]
    config: Option<Config>,
    /// Have only integers of 31 bits, as firmware without floating point does; any other result is an error
    #[arg(long)]
    integers: bool,
}

/// The limits of a whole system, which a search has as a run does.
#[derive(Args)]
pub(super) struct SystemLimits {
    /// How many agents there may be at once
    #[arg(long, value_name = "N", default_value_t = Options::default().most_agents)]
    max_agents: usize,
    /// How many unread messages one agent may have
    #[arg(long, value_name = "N", default_value_t = Options::default().most_mail)]
    max_mail: u32,
}

impl SystemLimits {
    pub(super) fn options(&self) -> Options {
        Options { most_agents: self.max_agents, most_mail: self.max_mail, ..Options::default() }
    }
}

/// An `agent.config`, and its slots.
#[derive(Clone)]
struct Config(PathBuf, Vec<(Limit, u32)>);

fn parse_config(path: &str) -> Result<Config, String> {
    conatus_firmware::read_config(path.as_ref()).map(|slots| Config(path.into(), slots))
}

fn parse_limit(text: &str) -> Result<(Limit, u32), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    let limit = Limit::ALL.iter().find(|limit| limit.name() == name).ok_or_else(|| {
        format!("the limits are {}", Limit::ALL.iter().map(|limit| limit.name()).collect::<Vec<_>>().join(", "))
    })?;
    value
        .parse()
        .ok()
        .and_then(|value| Limit::checked(name, value))
        .ok_or_else(|| format!("write {name}=N, with N from 1 to {}", limit.maximum()))
}

impl SettingArguments {
    pub(super) fn settings(&self) -> Settings {
        let settings = self.world.iter().fold(Settings::default().with_fuel(self.fuel), Settings::with_world);
        let settings = if self.integers { settings.with_integers() } else { settings };
        let limits = self.config.iter().flat_map(|Config(_, slots)| slots).chain(&self.limits);
        limits.fold(settings, |settings, &(limit, value)| settings.with_limit(limit, value))
    }

    pub(super) fn firmware(&self, path: &Path) -> Builder {
        let builder = self.world.iter().fold(Builder::new(path).fuel(self.fuel), Builder::world);
        let builder = self.config.iter().map(|Config(path, _)| path).fold(builder, Builder::config);
        let builder = if self.integers { builder.integers() } else { builder };
        self.limits.iter().fold(builder, |builder, &(limit, value)| builder.limit(limit.name(), value))
    }
}

impl TargetArguments {
    pub(super) fn recipe(&self, options: Options) -> Recipe {
        Recipe { target: Target::of(self.paths.clone()), settings: self.settings.settings(), options }
    }

    /// Compiles the target, and shows its problems.
    pub(super) fn build_with(&self, adjust: fn(Settings) -> Settings) -> Result<(Build, Arc<Sources>), Status> {
        let compilation = compile(&Target::of(self.paths.clone()), &adjust(self.settings.settings()), Arc::new(Disk));
        problems::show(&compilation.problems, &compilation.sources);
        Ok((compilation.build.ok_or(Status::UnusableInput)?, compilation.sources))
    }
}
