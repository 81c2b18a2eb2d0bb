//! A project of Embedded-BDI: an agent's file, `agent.config` with the slots, and `functions.h` with the board.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use conatus_compiler::{Port, Problem, Signature};
use conatus_engine::image::Limit;
use conatus_syntax::{Diagnostic, decode};
use regex_lite::Regex;

use crate::builder::Compiled;
use crate::{Error, Firmware, each, fill};

/// The key of each of the [`Limit::CAPACITIES`].
const KEYS: [&str; 3] = ["EVENT_BASE_SIZE", "INTENTION_BASE_SIZE", "INTENTION_STACK_SIZE"];
/// The folder of a project that holds the agent and its functions.
const DATA: &str = "data";
const BROADCAST: &str = "internal_action_broadcast";

/// The files of an agent.
pub(crate) struct Project {
    pub(crate) agent: PathBuf,
    pub(crate) config: Option<PathBuf>,
    pub(crate) functions: Option<PathBuf>,
}

/// Finds the agent of a folder, and the files that lie with an agent.
pub(crate) fn locate(path: &Path) -> Result<Project, Error> {
    let agent = if path.is_dir() { only_agent(path)? } else { path.to_owned() };
    let beside = |name: &str| Some(agent.with_file_name(name)).filter(|file| file.is_file());
    let is_in_data = fs::canonicalize(&agent).is_ok_and(|agent| agent.parent().is_some_and(|it| it.ends_with(DATA)));
    let config = beside("agent.config").or_else(|| beside("../agent.config").filter(|_| is_in_data));
    Ok(Project { config, functions: beside("functions.h"), agent })
}

fn only_agent(folder: &Path) -> Result<PathBuf, Error> {
    let entries = [folder.join(DATA), folder.to_owned()].into_iter().flat_map(fs::read_dir).flatten().flatten();
    let is_agent = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("asl"));
    match <[_; 1]>::try_from(Vec::from_iter(entries.map(|entry| entry.path()).filter(is_agent))) {
        Ok([agent]) => Ok(agent),
        Err(agents) => {
            Err(Error::new(format!("{} has {} .asl files: name the agent's", folder.display(), agents.len())))
        }
    }
}

fn read_text(path: &Path) -> Result<String, String> {
    fs::read(path).map(|bytes| decode(&bytes).tree).map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

/// The slots that an `agent.config` gives. It is a piece of a makefile.
pub fn read_config(path: &Path) -> Result<Vec<(Limit, u32)>, String> {
    let text = read_text(path)?;
    let lines = text.lines().zip(1..).map(|(line, number)| (line.split('#').next().unwrap_or(line).trim(), number));
    let setting = |(line, number): (&str, u32)| {
        let refusal = |cause: String| format!("{}:{number}: {cause}", path.display());
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let key = key.trim_end_matches([':', '?']).trim();
        let known = KEYS.iter().zip(Limit::CAPACITIES).find(|(known, _)| **known == key);
        let (_, limit) = known.ok_or_else(|| refusal(format!("the settings are {}", KEYS.join(", "))))?;
        let checked = value.trim().parse().ok().and_then(|value| Limit::checked(limit.name(), value));
        checked.ok_or_else(|| refusal(format!("write {key}=N, with N from 1 to {}", limit.maximum())))
    };
    lines.filter(|(line, _)| !line.is_empty()).map(setting).collect()
}

/// A `functions.h`.
pub(crate) struct Functions {
    path: PathBuf,
    /// The functions in it that give a `bool`.
    names: BTreeSet<String>,
}

impl Functions {
    /// Gives nothing for a file that merely has that name.
    pub(crate) fn read(path: &Path) -> Result<Option<Functions>, Error> {
        // Comments and strings match too, so that nothing within them does.
        let pattern =
            Regex::new(r#"(?s)//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\\n])'|"(?:\\.|[^"\\\n])*"|\bbool\s+(\w+)\s*\("#);
        let (pattern, text) = (pattern.expect("the pattern is valid"), read_text(path).map_err(Error::new)?);
        let names = BTreeSet::from_iter(
            pattern.captures_iter(&text).filter_map(|found| Some(found.get(1)?.as_str().to_owned())),
        );
        let path = std::path::absolute(path).map_err(|cause| Error::of_file("read", path, &cause))?;
        Ok(names
            .iter()
            .any(|name| name.starts_with("action_") || name.starts_with("update_"))
            .then_some(Functions { path, names }))
    }

    pub(crate) fn sensors(&self) -> Vec<Signature> {
        let beliefs = self.names.iter().filter_map(|name| name.strip_prefix("update_"));
        beliefs.map(|name| Signature { name: name.to_owned(), negated: false, arity: 0 }).collect()
    }

    /// Refuses each action that has no function.
    pub(crate) fn check(&self, Compiled { build, device, .. }: &Compiled, late: &[String]) -> Result<(), Error> {
        if !late.is_empty() {
            return Err(Error::new(format!("an action of {} cannot finish later", self.path.display())));
        }
        let problem = |Port { signature, location, .. }: &Port| {
            let message = match signature.arity {
                0 if self.names.contains(&format!("action_{}", signature.name)) => return None,
                0 => format!("functions.h has no `bool action_{}()`", signature.name),
                _ => "an action of functions.h takes no arguments".to_owned(),
            };
            location.map(|at| Problem { file: Some(at.file), diagnostic: Diagnostic::error(at.span, message) })
        };
        let problems = Vec::from_iter(device.actions.iter().filter_map(problem));
        if problems.is_empty() { Ok(()) } else { Err(Error::in_sources(problems, Arc::clone(&build.sources))) }
    }

    /// The folder that the C++ compiler must search.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The C++ that joins these functions to the C library.
    pub(crate) fn adapter(&self, firmware: &Firmware) -> String {
        let name = &firmware.name;
        let actions = each(&firmware.actions, |action| {
            format!("bool {name}_action_{}(void) {{ return action_{}(); }}\n", action.name, action.port.signature.name)
        });
        let sensors = each(&firmware.sensors, |sensor| {
            let flag = format!("{name}_flag_{}", sensor.name).to_uppercase();
            let own = &sensor.port.signature.name;
            format!("bool {name}_sensor_{}(void) {{ return update_{own}({name}_get({flag})); }}\n", sensor.name)
        });
        let broadcast = if self.names.contains(BROADCAST) { format!("{BROADCAST}()") } else { "true".to_owned() };
        let holes = [("actions", actions), ("sensors", sensors), ("broadcast", broadcast)];
        fill(include_str!("../templates/embedded_bdi.cpp.in"), firmware, &holes)
    }
}
