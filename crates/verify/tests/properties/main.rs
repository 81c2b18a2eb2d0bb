//! What holds of the checker on random systems.

mod kripke;
mod logic;
mod support;
mod systems;
