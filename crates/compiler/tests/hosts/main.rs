//! The engine under other hosts than the runner: in fixed storage, copied, and encoded.

mod copies;
mod defeasible;
mod encoding;
mod fixed_storage;
mod generated;
mod support;
