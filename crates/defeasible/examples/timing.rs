//! Times the loading of each `.delp` file that it is given and all the queries beside it, and checks their answers.
//!
//! `cargo run --release -p conatus-defeasible --example timing benches/defeasible/workloads/*.delp`

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use conatus_defeasible::{Budget, Program, Question};

const RUNS: usize = 11;

fn run(path: &Path, cases: &[(&str, &str)]) -> Result<Duration, Box<dyn Error>> {
    let start = Instant::now();
    let program = Program::parse(&fs::read_to_string(path)?).map_err(|errors| format!("{errors:?}"))?;
    for &(query, expected) in cases {
        let answer = program.answer(&Question::new(query), Budget::default())?.answer;
        if answer.to_string() != expected {
            return Err(format!("{query} is {answer} in {}", path.display()).into());
        }
    }
    Ok(start.elapsed())
}

fn main() -> Result<(), Box<dyn Error>> {
    for name in std::env::args().skip(1) {
        let lines = fs::read_to_string(Path::new(&name).with_extension("expected"))?;
        let cases: Vec<_> = lines.lines().filter_map(|line| line.rsplit_once(' ')).collect();
        let mut times = (0..RUNS).map(|_| run(name.as_ref(), &cases)).collect::<Result<Vec<_>, _>>()?;
        times.sort_unstable();
        println!("{:10.3} ms  {name}", times[RUNS / 2].as_secs_f64() * 1000.0);
    }
    Ok(())
}
