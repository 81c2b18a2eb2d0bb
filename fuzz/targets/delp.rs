//! A `.delp` file, followed by queries that each start with `?`.
#![no_main]

use conatus_compiler::Settings;
use conatus_defeasible::{Budget, Program};
use conatus_fuzz::{check_place, compile};
use conatus_syntax::delp::{decode, parse_clause, parse_query};

const BUDGET: Budget = Budget { work: 20_000, memory: 1 << 16 };

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes);
    let mut parts = text.split('?');
    let source = parts.next().unwrap_or_default();
    let program = Program::parse(source);
    compile("includer.asl", "fuzzed.delp", source.as_bytes(), Settings::default());
    program.as_ref().err().into_iter().flatten().for_each(|error| check_place(error, source));
    for part in parts.take(8) {
        parse_clause(part).err().iter().for_each(|error| check_place(error, part));
        match (parse_query(part), &program) {
            (Ok(query), Ok(program)) => _ = (program.ask(&query, BUDGET), program.explain(&query, BUDGET)),
            (Ok(_), Err(_)) => {}
            (Err(error), _) => check_place(&error, part),
        }
    }
});
