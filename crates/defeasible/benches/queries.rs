//! Times loading a `.delp` file and answering the queries of its `.expected` file, and checks the answers.
//!
//! `cargo bench -p conatus-defeasible -- FILE.delp...`

use std::error::Error;
use std::fs::read_to_string;
use std::path::Path;
use std::time::{Duration, Instant};

use conatus_defeasible::{Budget, Program, Question};

const RUNS: usize = 5;

fn time(file: &Path, expected: &str) -> Result<Duration, Box<dyn Error>> {
    let start = Instant::now();
    let program = Program::parse(&read_to_string(file)?).map_err(|_| "it does not parse")?;
    for (query, answer) in expected.lines().filter_map(|line| line.rsplit_once(' ')) {
        assert_eq!(program.answer(&Question::new(query), Budget::default())?.answer.to_string(), answer, "{query}");
    }
    Ok(start.elapsed())
}

fn main() -> Result<(), Box<dyn Error>> {
    for name in std::env::args().filter(|argument| argument.ends_with(".delp")) {
        let file = Path::new(&name);
        let expected = read_to_string(file.with_extension("expected"))?;
        let mut times = (0..RUNS).map(|_| time(file, &expected)).collect::<Result<Vec<_>, _>>()?;
        times.sort();
        println!("{:10.3} ms  {name}", times[RUNS / 2].as_secs_f64() * 1e3);
    }
    Ok(())
}
