//! A system, which runs with the interpreter released, and which other threads can read meanwhile.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::{self, ThreadId};
use std::time::Instant;

use conatus::{Builder, Clock, Ending, Literal, Percepts};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::callbacks::Caller;
use crate::terms::{literal_to_python, to_literal};
use crate::{SIGNAL_PERIOD, choose, error, lock};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    paths: Vec<PathBuf>,
    clock: String,
    seed: Option<u64>,
    threads: Option<usize>,
    until: Option<u64>,
    world: Option<PathBuf>,
    record: Option<PathBuf>,
    broker: Option<String>,
    host: String,
    /// Each dotted name, its number of parameters, and whether it is a function.
    calls: Vec<(String, usize, bool)>,
    deferred: Vec<String>,
    has_environment: bool,
    has_printer: bool,
}

fn apply<T>(builder: Builder, value: Option<T>, set: impl FnOnce(Builder, T) -> Builder) -> Builder {
    match value {
        Some(value) => set(builder, value),
        None => builder,
    }
}

fn builder(options: Options, caller: &Caller) -> PyResult<Builder> {
    let clock = choose("clock", &options.clock, &[("real", Clock::Real), ("virtual", Clock::Virtual)])?;
    let reporter = caller.clone();
    let mut builder = Builder::new(options.paths)
        .clock(clock)
        .print_to(caller.clone())
        .on_report(move |text| reporter.tell("report", (text,)))
        .defer(options.deferred, caller.clone());
    builder = apply(builder, options.seed, Builder::seed);
    builder = apply(builder, options.threads, Builder::threads);
    builder = apply(builder, options.until, Builder::until);
    builder = apply(builder, options.world, Builder::world);
    builder = apply(builder, options.record, Builder::record);
    builder = apply(builder, options.broker, |builder, url| builder.broker(url, options.host));
    builder = apply(builder, options.has_environment.then(|| caller.clone()), Builder::environment);
    builder = apply(builder, options.has_printer.then(|| caller.clone()), |builder, caller| {
        builder.on_print(move |agent, text| caller.tell("print", (agent, text)))
    });
    let register =
        |builder, (name, arity, is_function): &(String, _, _)| caller.register(builder, name, *arity, *is_function);
    options.calls.iter().try_fold(builder, register)
}

#[pyclass(frozen, weakref, module = "conatus._native")]
pub(crate) struct System {
    /// It is gone once closed.
    inner: Mutex<Option<conatus::System>>,
    /// Held while waiting for `inner`, so that a run which has made way cannot take it straight back.
    turnstile: Mutex<()>,
    waiters: AtomicUsize,
    holder: Mutex<Option<ThreadId>>,
    is_paused: AtomicBool,
    handle: conatus::Handle,
    caller: Caller,
}

impl System {
    /// Works on the system, between two of its turns if another thread runs it.
    fn exclusively<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Option<conatus::System>) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let own = Some(thread::current().id());
        if *lock(&self.holder) == own {
            return Err(PyRuntimeError::new_err(
                "the system cannot be read, run or closed from within an agent's turn",
            ));
        }
        py.detach(|| {
            self.waiters.fetch_add(1, Ordering::SeqCst);
            let turnstile = lock(&self.turnstile);
            if self.inner.try_lock().is_err() {
                self.handle.wake();
            }
            let mut inner = lock(&self.inner);
            self.waiters.fetch_sub(1, Ordering::SeqCst);
            drop(turnstile);
            *lock(&self.holder) = own;
            let outcome = work(&mut inner);
            *lock(&self.holder) = None;
            self.caller.raise_escaped().and(outcome)
        })
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut conatus::System) -> Result<T, conatus::Error> + Send,
    ) -> PyResult<T> {
        self.exclusively(py, |inner| work(inner.as_mut().ok_or_else(|| error("the system is closed"))?).map_err(error))
    }

    fn run_until_paused(&self, py: Python<'_>) -> PyResult<Option<Ending>> {
        while !self.is_paused.load(Ordering::SeqCst) {
            let start = Instant::now();
            let is_unwanted = || self.waiters.load(Ordering::SeqCst) == 0 && !self.is_paused.load(Ordering::SeqCst);
            let goes_on = || is_unwanted() && self.caller.is_well() && start.elapsed() < SIGNAL_PERIOD;
            if let Some(ending) = self.with(py, |system| system.run_while(goes_on))? {
                return Ok(Some(ending));
            }
            py.check_signals()?;
        }
        Ok(None)
    }
}

fn literals<'py>(py: Python<'py>, all: &[Literal]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    all.iter().map(|literal| literal_to_python(py, literal)).collect()
}

#[pymethods]
impl System {
    #[new]
    fn new(py: Python<'_>, options: Options, dispatcher: Py<PyAny>) -> PyResult<Self> {
        let caller = Caller::new(dispatcher);
        let builder = builder(options, &caller)?;
        let system = py.detach(|| builder.load()).map_err(error)?;
        caller.raise_escaped()?;
        let (turnstile, waiters, holder, is_paused) = Default::default();
        let handle = system.handle().clone();
        Ok(System { inner: Mutex::new(Some(system)), turnstile, waiters, holder, is_paused, handle, caller })
    }

    /// The reason and the status of the ending, unless the run was paused first.
    fn run(&self, py: Python<'_>, keep_alive: bool) -> PyResult<Option<(&'static str, u8)>> {
        let _alive = keep_alive.then(|| self.handle.keep_alive());
        match self.run_until_paused(py) {
            Ok(Some(Ending::Quiet)) => Ok(Some(("quiet", 0))),
            Ok(Some(Ending::TimeUp)) => Ok(Some(("time_up", 0))),
            Ok(Some(Ending::Stopped { status })) => Ok(Some(("stopped", status))),
            Ok(Some(Ending::Interrupted | Ending::Cut)) => Ok(Some(("stopped", 0))),
            Ok(None) => self.with(py, conatus::System::save).map(|()| None),
            Err(interruption) => self.with(py, conatus::System::save).and(Err(interruption)),
        }
    }

    fn set_paused(&self, is_paused: bool) {
        self.is_paused.store(is_paused, Ordering::SeqCst);
        self.handle.wake();
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.exclusively(py, |inner| {
            *inner = None;
            // The dispatcher may have gone already, and then there is nobody to tell of cancelled actions.
            let _ = self.caller.raise_escaped();
            Ok(())
        })
    }

    fn handle(&self) -> Handle {
        Handle(self.handle.clone())
    }

    fn agents(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |system| Ok(system.agents().map(str::to_owned).collect()))
    }

    fn now(&self, py: Python<'_>) -> PyResult<u64> {
        self.with(py, |system| Ok(system.now()))
    }

    fn beliefs<'py>(&self, py: Python<'py>, agent: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        literals(py, &self.with(py, |system| system.beliefs(agent))?)
    }

    fn query<'py>(&self, agent: &str, formula: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (py, formula) = (formula.py(), to_literal(formula)?);
        literals(py, &self.with(py, |system| system.query(agent, &formula))?)
    }
}

#[pyclass(frozen, module = "conatus._native")]
pub(crate) struct Handle(conatus::Handle);

#[pymethods]
impl Handle {
    fn perceive(
        &self,
        agent: Option<String>,
        clear: bool,
        remove: Vec<Bound<'_, PyAny>>,
        add: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let mut change = agent.map_or_else(Percepts::for_all, Percepts::for_agent);
        change = if clear { change.clear() } else { change };
        change = remove.iter().try_fold(change, |change, percept| to_literal(percept).map(|it| change.without(it)))?;
        change = add.iter().try_fold(change, |change, percept| to_literal(percept).map(|it| change.with(it)))?;
        self.0.perceive(change);
        Ok(())
    }

    fn add_belief(&self, agent: &str, belief: &Bound<'_, PyAny>) -> PyResult<()> {
        to_literal(belief).map(|belief| self.0.add_belief(agent, belief))
    }

    fn remove_belief(&self, agent: &str, belief: &Bound<'_, PyAny>) -> PyResult<()> {
        to_literal(belief).map(|belief| self.0.remove_belief(agent, belief))
    }

    fn add_goal(&self, agent: &str, goal: &Bound<'_, PyAny>) -> PyResult<()> {
        to_literal(goal).map(|goal| self.0.add_goal(agent, goal))
    }

    fn stop(&self) {
        self.0.stop();
    }
}
