//! Tests of the `conatus` library, as an embedding program uses it.

mod calls;
mod environments;
mod replay;
mod steering;
mod support;
mod terms;
