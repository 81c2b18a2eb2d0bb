//! The reasoner against recorded answers, against the definitions, and on inputs that are large or hard.

mod definitions;
mod random;
mod recorded;
mod replies;
mod scale;

use conatus_defeasible::{Budget, Program, Reply};
use conatus_syntax::delp::parse_query;

fn load(text: &str) -> Program {
    Program::parse(text).unwrap_or_else(|errors| panic!("{errors:?} in\n{text}"))
}

fn ask(program: &Program, query: &str) -> Reply {
    program.ask(&parse_query(query).unwrap(), Budget::default())
}
