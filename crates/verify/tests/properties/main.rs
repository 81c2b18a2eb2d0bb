//! What holds of the checker on random systems.

mod intentions;
mod kripke;
mod logic;
mod support;
mod systems;
mod terms;
