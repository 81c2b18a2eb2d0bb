//! `conatus._native`: the public Rust library, as the Python package around it needs it. `_native.pyi` has its types.
//!
//! No lock of this crate is waited for while the interpreter is held, as the agents' thread calls Python with its own.

#![cfg(feature = "extension")]

mod callbacks;
mod reasoning;
mod system;
mod terms;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;

/// How long native code may run before Python gets the chance to raise `KeyboardInterrupt`.
const SIGNAL_PERIOD: Duration = Duration::from_millis(50);

pyo3::create_exception!(
    conatus,
    Error,
    pyo3::exceptions::PyException,
    "A system cannot be loaded, run, read or checked."
);

fn error(cause: impl ToString) -> PyErr {
    Error::new_err(cause.to_string())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The value that one of several words stands for.
fn choose<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| *name));
        pyo3::exceptions::PyValueError::new_err(format!("{what} must be one of {names:?}, not {word:?}"))
    })
}

#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| conatus::command(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Error,
        callbacks::Action,
        command,
        reasoning::{Program, verify},
        system::{Handle, System},
        terms::{parse, show},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
