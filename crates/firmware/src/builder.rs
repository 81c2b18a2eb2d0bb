//! What a build is asked for, and compiling it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use conatus_compiler::{Board, Build, Device, Disk, Port, Problem, Settings, Signature, Target, compile};
use conatus_engine::Needs;
use conatus_engine::image::{Limit, part};
use conatus_syntax::Diagnostic;

use crate::embedded_bdi::{self, Functions};
use crate::sizes::Sizes;
use crate::{Error, Firmware, names};

/// Builds one agent for a device.
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    path: PathBuf,
    settings: Settings,
    board: Board,
    limits: Vec<(String, u32)>,
    sensors: Vec<String>,
    late: Vec<String>,
    config: Option<PathBuf>,
    world: Option<(PathBuf, Prover)>,
}

type Prover = fn(&Path, Settings) -> Result<Proof, Error>;

/// What an agent needs in all runs, and what goes wrong in some.
#[doc(hidden)]
pub struct Proof {
    pub needs: Needs,
    pub remarks: Vec<String>,
}

/// The outcome of one compilation for the board.
pub(crate) struct Compiled {
    pub(crate) build: Build,
    pub(crate) device: Device,
    warnings: Vec<Problem>,
}

impl Builder {
    /// Starts from an agent's file, a project of one agent, or the folder of an Embedded-BDI project.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let (limits, sensors, late, config, world) = Default::default();
        let board = Board { infers_sensors: true, ..Board::default() };
        Builder { path: path.into(), settings: Settings::default(), board, limits, sensors, late, config, world }
    }

    /// Sets a size or another limit, such as `events`, `intentions`, `goal-depth` or `memory`.
    pub fn limit(mut self, name: &str, value: u32) -> Self {
        self.limits.push((name.to_owned(), value));
        self
    }

    /// Takes the slots from an `agent.config` of Embedded-BDI.
    pub fn config(self, file: impl Into<PathBuf>) -> Self {
        Self { config: Some(file.into()), ..self }
    }

    /// The model checker is a crate that a `build.rs` need not compile, so `conatus` supplies it.
    #[doc(hidden)]
    pub fn proved_by(self, world: PathBuf, prove: Prover) -> Self {
        Self { world: Some((world, prove)), ..self }
    }

    /// Names all the sensors, as in `dirty` or `at/2`. Otherwise they are the beliefs that are read and never added.
    pub fn sensors(mut self, sensors: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.board.infers_sensors = false;
        self.sensors.extend(sensors.into_iter().map(Into::into));
        self
    }

    /// Lets an action finish after its method has returned.
    pub fn late(mut self, action: impl Into<String>) -> Self {
        self.board.has_late_actions = true;
        self.late.push(action.into());
        self
    }

    /// Lets the agent receive messages, even if its program shows no sign of them.
    pub fn messages(mut self) -> Self {
        self.board.receives_messages = true;
        self
    }

    /// Links floating point, even if the program shows no need of it.
    pub fn floats(mut self) -> Self {
        self.board.has_floats = true;
        self
    }

    /// Links no floating point, even if the program divides. A result that is not an integer of 31 bits fails its plan.
    pub fn integers(self) -> Self {
        Self { settings: self.settings.with_integers(), ..self }
    }

    /// Sets how many reasoning cycles and inferences one step may take.
    pub fn fuel(self, fuel: u32) -> Self {
        Self { settings: self.settings.with_fuel(fuel), ..self }
    }

    /// Compiles the agent.
    ///
    /// # Errors
    /// A file cannot be read, the program has an error or cannot work on a device, or its bounds cannot be proved.
    pub fn build(&self) -> Result<Firmware, Error> {
        let project = embedded_bdi::locate(&self.path)?;
        let config = self.config.clone().or(project.config);
        let configured = config.as_deref().map_or(Ok(Vec::new()), embedded_bdi::read_config).map_err(Error::new)?;
        let functions = project.functions.as_deref().map(Functions::read).transpose()?.flatten();
        let mut board = self.board.clone();
        board.sensors = self.sensors.iter().map(|text| signature(text)).collect::<Result<_, _>>()?;
        if let Some(functions) = &functions {
            (board.infers_sensors, board.sensors) = (false, functions.sensors());
        }

        // The sizes depend on what the program reaches, and are then part of its image.
        let mut first = compile_for(&project.agent, &self.settings, &board)?;
        if let Some(functions) = &functions {
            functions.check(&first, &self.late)?;
            board.sensors =
                first.device.sensors.iter().filter_map(|it| it.location.map(|_| it.signature.clone())).collect();
            first = compile_for(&project.agent, &self.settings, &board)?;
        }
        board.is_without_heap = !first.device.reach.has(part::HEAP);
        let desktop = if first.device.reach.has(part::REALS) {
            self.settings.clone()
        } else {
            self.settings.clone().with_integers()
        };
        let given =
            self.limits.iter().map(|(name, value)| Limit::checked(name, *value).ok_or_else(|| bad_limit(name, *value)));
        let given = given.collect::<Result<Vec<_>, _>>()?;
        let proof = self
            .world
            .as_ref()
            .map(|(world, prove)| prove(&project.agent, desktop.clone().with_world(world)))
            .transpose()?;
        let sizes =
            Sizes::choose(&first, (&project.agent, desktop), proof.as_ref().map(|it| it.needs), &configured, &given)?;
        let Compiled { build, device, mut warnings } =
            compile_for(&project.agent, &sizes.applied_to(&self.settings), &board)?;
        let remarks = proof
            .iter()
            .flat_map(|proof| &proof.remarks)
            .map(|remark| format!("in some run, {}", remark.split_once(": ").map_or(&**remark, |(_level, rest)| rest)));
        let warning = |text| Problem { file: None, diagnostic: Diagnostic::warning(Default::default(), text) };
        warnings.extend(remarks.chain(sizes.doubt()).map(warning));

        let names = |port: &Port, text: &String| *text == port.signature.name || *text == port.signature.to_string();
        if let Some(unknown) = self.late.iter().find(|text| !device.actions.iter().any(|port| names(port, text))) {
            return Err(Error::new(format!("`{unknown}` is to finish later, but the agent has no such action")));
        }
        let read = build.sources.iter().filter(|(_, file)| !file.is_built_in()).map(|(_, file)| file.path.clone());
        let inputs =
            read.chain(config).chain(project.functions).chain(self.world.clone().map(|(world, _)| world)).collect();
        let name = names::crate_name(&build.entries.iter().flat_map(|entry| entry.names()).next().unwrap_or_default());
        Ok(Firmware {
            name,
            actions: names::methods(&device.actions, |port| self.late.iter().any(|text| names(port, text))),
            sensors: names::methods(&device.sensors, |_| false),
            inputs,
            build,
            device,
            warnings,
            sizes,
            functions,
        })
    }
}

fn bad_limit(name: &str, value: u32) -> Error {
    Error::new(format!("there is no limit `{name}` that can be {value}"))
}

fn signature(text: &str) -> Result<Signature, Error> {
    let (name, arity) = text.rsplit_once('/').unwrap_or((text, "0"));
    let (negated, name) = name.strip_prefix('~').map_or((false, name), |name| (true, name));
    let arity = arity.parse::<u8>().ok().filter(|_| !name.is_empty());
    let arity = arity.ok_or_else(|| Error::new(format!("`{text}` is no sensor: write it as in `dirty` or `at/2`")))?;
    Ok(Signature { name: name.to_owned(), negated, arity: arity.into() })
}

/// Compiles an agent for the desktop or for a board, as the settings say.
pub(crate) fn compile_agent(path: &Path, settings: &Settings) -> Result<(Build, Vec<Problem>), Error> {
    let compilation = compile(&Target::of(vec![path.to_owned()]), settings, Arc::new(Disk));
    match compilation.build {
        Some(build) => Ok((build, compilation.problems)),
        None => Err(Error::in_sources(compilation.problems, compilation.sources)),
    }
}

fn compile_for(path: &Path, settings: &Settings, board: &Board) -> Result<Compiled, Error> {
    let (mut build, warnings) = compile_agent(path, &settings.clone().for_board(board.clone()))?;
    let device = build.device.take().ok_or_else(|| Error::new("firmware holds one agent"))?;
    Ok(Compiled { build, device, warnings })
}
