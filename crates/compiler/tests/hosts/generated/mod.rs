//! Generated programs. The engine's fuzz target shares `programs` and `comparison`.

mod comparison;
mod programs;

use comparison::{Case, compare};
use conatus_engine::Fixed;

#[test]
fn generated_programs_do_the_same_in_fixed_storage_until_it_is_full() {
    let (mut random, mut programs, mut lines) = (fastrand::Rng::with_seed(1), 0, 0);
    for _ in 0..300 {
        let case = Case::of(&Vec::from_iter((0..random.usize(..600)).map(|_| random.u8(..))));
        if let Ok(build) = case.build() {
            programs += 1;
            lines += compare::<Fixed<2048, 512, 128>>(&build, build.image.to_vec().leak(), &case.source);
        }
    }
    assert!(programs > 200 && lines > 4000, "{programs} programs compiled, and agreed on {lines} lines");
}
