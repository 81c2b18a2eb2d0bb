//! Calls from the agents' thread into Python. All go to one object, the package's dispatcher.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use conatus::{Builder, Callback, Environment, Literal, Term};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::lock;
use crate::terms::{all_to_python, to_term};

pub(crate) struct Dispatcher {
    /// A weak proxy, so that Python's collector can free a system that its own callbacks refer to.
    object: Py<PyAny>,
    /// An exception that is not an action's failure, such as `KeyboardInterrupt`. It is for whoever runs the system.
    escaped: Mutex<Option<PyErr>>,
}

#[derive(Clone)]
pub(crate) struct Caller(Arc<Dispatcher>);

impl Caller {
    pub(crate) fn new(object: Py<PyAny>) -> Self {
        Caller(Arc::new(Dispatcher { object, escaped: Mutex::default() }))
    }

    pub(crate) fn is_well(&self) -> bool {
        lock(&self.0.escaped).is_none()
    }

    pub(crate) fn raise_escaped(&self) -> PyResult<()> {
        lock(&self.0.escaped).take().map_or(Ok(()), Err)
    }

    /// Nothing comes of it if an exception escapes, or the interpreter is shutting down.
    fn attempt<T>(&self, body: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Option<T> {
        let outcome = Python::try_attach(|py| body(self.0.object.bind(py)))?;
        outcome.map_err(|escaped| _ = lock(&self.0.escaped).get_or_insert(escaped)).ok()
    }

    pub(crate) fn tell(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) {
        self.attempt(|object| object.call_method1(method, arguments).map(drop));
    }

    /// Registers a dotted name for calls with so many arguments.
    pub(crate) fn register(&self, builder: Builder, name: &str, arity: usize, is_function: bool) -> PyResult<Builder> {
        macro_rules! with_arity {
            ($($count:literal)*) => {
                match (arity, is_function) {
                    $(($count, true) => Ok(builder.function::<[(); $count]>(name, Body(self.clone(), true))),
                      ($count, false) => Ok(builder.action::<[(); $count]>(name, Body(self.clone(), false))),)*
                    _ => Err(PyValueError::new_err(format!("{name} has too many parameters"))),
                }
            };
        }
        with_arity!(0 1 2 3 4 5 6 7 8 9 10 11 12)
    }
}

/// What has a dotted name, and whether it is a function.
struct Body(Caller, bool);

impl<const N: usize> Callback<[(); N]> for Body {
    const ARITY: usize = N;

    fn call(&mut self, call: &Literal) -> Result<Term, String> {
        let Body(caller, is_function) = self;
        let outcome = caller.attempt(|object| {
            let arguments = all_to_python(object.py(), &call.arguments)?;
            let (value, problem): (Bound<'_, PyAny>, Option<String>) =
                object.call_method1("call", (&call.name, arguments))?.extract()?;
            Ok(match problem {
                Some(problem) => Err(problem),
                None if *is_function => to_term(&value).map_err(|problem| problem.to_string()),
                None => Ok(value.is_truthy()?.into()),
            })
        });
        outcome.unwrap_or_else(|| Err("it was interrupted".into()))
    }
}

impl Environment for Caller {
    fn act(&mut self, action: conatus::Action) {
        self.attempt(|object| {
            let (id, agent, Literal { name, arguments, .. }) =
                (action.id(), action.agent().to_owned(), action.literal());
            let (name, arguments) = (name.clone(), all_to_python(object.py(), arguments)?);
            object.call_method1("act", (Action(Mutex::new(Some(action))), id, agent, name, arguments)).map(drop)
        });
    }

    fn cancel(&mut self, id: u64) {
        self.tell("cancel", (id,));
    }
}

/// Each line comes in one piece.
impl Write for Caller {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.tell("write", (String::from_utf8_lossy(text),));
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An action under way. Only the first way of finishing it counts.
#[pyclass(frozen, module = "conatus._native")]
pub(crate) struct Action(Mutex<Option<conatus::Action>>);

#[pymethods]
impl Action {
    fn succeed(&self) {
        lock(&self.0).take().into_iter().for_each(conatus::Action::succeed);
    }

    fn answer(&self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        to_term(value).map(|value| lock(&self.0).take().into_iter().for_each(|action| action.answer(value.clone())))
    }

    fn fail(&self, reason: &str) {
        lock(&self.0).take().into_iter().for_each(|action| action.fail(reason));
    }
}
