//! Terms to and from Python values.

use conatus::{FromTerm, Literal, Term};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple, PyType};

/// Beyond this, a float is not every whole number.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
/// More than an agent takes, so that a value which contains itself ends in an error.
const DEEPEST: usize = 100;

/// The class of that name in `_terms.py`.
macro_rules! class {
    ($py:expr, $name:literal) => {{
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        CLASS.import($py, "conatus._terms", $name)?
    }};
}

pub(crate) fn to_python<'py>(py: Python<'py>, term: &Term) -> PyResult<Bound<'py, PyAny>> {
    match term {
        Term::Number(number) if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT => {
            (*number as i64).into_bound_py_any(py)
        }
        Term::Number(number) => number.into_bound_py_any(py),
        Term::String(text) => text.into_bound_py_any(py),
        Term::List(items) => PyList::new(py, all_to_python(py, items)?).map(Bound::into_any),
        Term::Variable(name) => class!(py, "Variable").call1((name,)),
        Term::Literal(literal) if *literal != Literal::atom(&literal.name) => literal_to_python(py, literal),
        Term::Literal(atom) => match bool::from_term(term) {
            Some(truth) => truth.into_bound_py_any(py),
            None => class!(py, "Atom").call1((&atom.name,)),
        },
        _ => Err(PyTypeError::new_err(format!("{term} has no Python value"))),
    }
}

pub(crate) fn all_to_python<'py>(py: Python<'py>, terms: &[Term]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    terms.iter().map(|term| to_python(py, term)).collect()
}

pub(crate) fn literal_to_python<'py>(py: Python<'py>, literal: &Literal) -> PyResult<Bound<'py, PyAny>> {
    let mut arguments = all_to_python(py, &literal.arguments)?;
    arguments.insert(0, literal.name.as_str().into_bound_py_any(py)?);
    let others = PyDict::new(py);
    others.set_item("annotations", all_to_python(py, &literal.annotations)?)?;
    others.set_item("namespace", &literal.namespace)?;
    others.set_item("negated", literal.negated)?;
    class!(py, "Literal").call(PyTuple::new(py, arguments)?, Some(&others))
}

pub(crate) fn to_term(value: &Bound<'_, PyAny>) -> PyResult<Term> {
    convert(value, DEEPEST)
}

/// Where only a literal can stand, a string is its text.
pub(crate) fn to_literal(value: &Bound<'_, PyAny>) -> PyResult<Literal> {
    match to_term(value)? {
        Term::Literal(literal) => Ok(literal),
        Term::String(text) => text.parse().map_err(|problem| PyValueError::new_err(format!("{text:?}: {problem}"))),
        other => Err(PyTypeError::new_err(format!("{other} is not a literal"))),
    }
}

fn convert(value: &Bound<'_, PyAny>, levels: usize) -> PyResult<Term> {
    let below =
        levels.checked_sub(1).ok_or_else(|| PyValueError::new_err("the value nests too deeply to be a term"))?;
    let items =
        |all: &Bound<'_, PyAny>| all.try_iter()?.map(|item| convert(&item?, below)).collect::<PyResult<Vec<_>>>();
    let refusal =
        || Err(PyTypeError::new_err(format!("a value of type {} cannot be a term", value.get_type().name()?)));
    let py = value.py();
    Ok(if value.is_instance_of::<PyFloat>() {
        Term::Number(value.extract()?)
    } else if let Ok(truth) = value.extract::<bool>() {
        truth.into()
    } else if value.is_instance_of::<PyInt>() {
        let number: f64 = value.extract()?;
        value.eq(number)?.then_some(Term::Number(number)).ok_or_else(|| {
            PyOverflowError::new_err(format!("{value} would be rounded, as a number is a 64-bit float; use a string"))
        })?
    } else if value.is_instance_of::<PyString>() {
        let text: String = value.extract()?;
        if value.is_instance(class!(py, "Atom"))? { Term::atom(text) } else { text.into() }
    } else if value.is_instance(class!(py, "Literal"))? {
        Term::Literal(Literal {
            namespace: value.getattr("namespace")?.extract()?,
            negated: value.getattr("negated")?.extract()?,
            name: value.getattr("name")?.extract()?,
            arguments: items(&value.getattr("args")?)?,
            annotations: items(&value.getattr("annotations")?)?,
        })
    } else if value.is_instance(class!(py, "Variable"))? {
        Term::Variable(value.getattr("name")?.extract()?)
    } else if value.is_none() {
        Term::atom("null")
    } else if let Ok(fields) = value.cast::<PyDict>() {
        let field = |pair: Bound<'_, PyAny>| Ok(Literal::new("field", items(&pair)?).into());
        Term::List(fields.items().into_iter().map(field).collect::<PyResult<_>>()?)
    } else if value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyByteArray>() {
        return refusal();
    } else if value.len().is_ok() {
        Term::List(items(value)?)
    } else {
        return value.extract().map(Term::Number).or_else(|_| refusal());
    })
}

#[pyfunction]
pub(crate) fn parse<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    to_python(py, &text.parse().map_err(|problem| PyValueError::new_err(format!("{text:?}: {problem}")))?)
}

#[pyfunction]
pub(crate) fn show(value: &Bound<'_, PyAny>) -> PyResult<String> {
    to_term(value).map(|term| term.to_string())
}
