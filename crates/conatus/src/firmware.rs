//! An agent as firmware, from a `build.rs`.
//!
//! ```no_run
//! use conatus::firmware::{Builder, Proved};
//!
//! Builder::new("vacuum.asl").world("Room.world").build()?.write_module()?;
//! # Ok::<(), conatus::firmware::Error>(())
//! ```

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use conatus_compiler::{Settings, Target};
use conatus_firmware::Proof;
pub use conatus_firmware::{Builder, Error, Firmware};
use conatus_system::{Options, Recipe};

use crate::incidents;
use crate::verification::{Model, why_unknown};

/// The most states that a build searches. `conatus verify --bounds` can go further.
const MOST_STATES: usize = 2_000_000;

/// Sizes from the model checker.
pub trait Proved {
    /// Takes every size from the bounds that can be proved in this world.
    #[must_use]
    fn world(self, file: impl Into<PathBuf>) -> Self;
}

impl Proved for Builder {
    fn world(self, file: impl Into<PathBuf>) -> Self {
        self.proved_by(file.into(), prove)
    }
}

fn prove(path: &Path, settings: Settings) -> Result<Proof, Error> {
    let target = Target::of(vec![path.to_owned()]);
    let recipe = Model::recipe(Recipe { target, settings, options: Options::default() });
    let compilation = recipe.compile(None).map_err(Error::new)?;
    let refusal = Error::in_sources(compilation.problems.clone(), compilation.sources.clone());
    let model = Model::of(compilation, recipe.options).ok_or(refusal)?;
    let search = conatus_verify::Settings { most_states: MOST_STATES, ..Default::default() };
    let outcome = model.bounds(&search, &mut |_| ControlFlow::Continue(())).map_err(Error::new)?;
    if let Some(cause) = why_unknown(&outcome) {
        return Err(Error::of_limit(format!(
            "no bounds are proved, but `conatus verify --bounds` may get further: {cause}"
        )));
    }
    Ok(Proof {
        needs: outcome.needs.values().copied().reduce(|most, needs| most.max(needs)).unwrap_or_default(),
        remarks: outcome.incidents.iter().map(|incident| incidents::describe(incident, &model.build.sources)).collect(),
    })
}
