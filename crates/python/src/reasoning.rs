//! The model checker and the defeasible reasoner. Their results go to Python as JSON.

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use conatus::defeasible::{self, Question};
use conatus::{Checker, Fairness, Objective};
use pyo3::prelude::*;

use crate::{SIGNAL_PERIOD, choose, error};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Options {
    paths: Vec<PathBuf>,
    world: Option<PathBuf>,
    trace: String,
    fairness: String,
    max_states: Option<usize>,
    max_memory: Option<usize>,
    max_time: Option<Duration>,
}

fn checker(options: Options) -> PyResult<Checker> {
    let objectives = [("some", Objective::Some), ("shortest", Objective::Shortest), ("fastest", Objective::Fastest)];
    let kinds = [("none", Fairness::None), ("weak", Fairness::Weak), ("strong", Fairness::Strong)];
    let mut checker = Checker::new(options.paths)
        .trace(choose("trace", &options.trace, &objectives)?)
        .fairness(choose("fairness", &options.fairness, &kinds)?);
    checker = options.world.into_iter().fold(checker, Checker::world);
    checker = options.max_states.into_iter().fold(checker, Checker::max_states);
    checker = options.max_memory.into_iter().fold(checker, Checker::max_memory);
    Ok(options.max_time.into_iter().fold(checker, Checker::max_time))
}

#[pyfunction]
pub(crate) fn verify(py: Python<'_>, options: Options, query: &str) -> PyResult<String> {
    let ((interrupt, interruptions), mut last_look) = (mpsc::channel(), Instant::now());
    let mut checker = checker(options)?.stop_when(move || {
        last_look.elapsed() >= SIGNAL_PERIOD && {
            last_look = Instant::now();
            let signal = Python::try_attach(|py| py.check_signals().err()).flatten();
            signal.is_some_and(|signal| interrupt.send(signal).is_ok())
        }
    });
    let finding = py.detach(|| checker.check(query));
    let finding = interruptions.try_recv().map_or(finding.map_err(error), Err)?;
    let fields = serde_json::json!({
        "text": finding.to_string(),
        "verdict": finding.verdict.to_string(),
        "states": finding.states,
        "trace": finding.trace,
        "time": finding.time,
        "loop_start": finding.loop_start,
        "warnings": finding.warnings,
    });
    Ok(fields.to_string())
}

#[pyclass(frozen, module = "conatus._native")]
pub(crate) struct Program(defeasible::Program);

#[pymethods]
impl Program {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| defeasible::Program::load(path)).map(Program).map_err(error)
    }

    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> PyResult<Self> {
        py.detach(|| defeasible::Program::parse(text)).map(Program).map_err(error)
    }

    fn ask(&self, py: Python<'_>, question: &str) -> PyResult<String> {
        let question: Question = serde_json::from_str(question).map_err(error)?;
        serde_json::to_string(&py.detach(|| self.0.ask(question)).map_err(error)?).map_err(error)
    }
}
