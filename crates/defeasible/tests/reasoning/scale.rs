//! Programs that are deep, wide or cyclic take work in proportion to what the query touches.

use conatus_defeasible::{Answer, Budget};
use conatus_syntax::delp::parse_query;

use crate::load;

fn repeat(count: usize, clause: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|number| clause(number, number + 1) + "\n").collect()
}

fn answer_within(work: u64, text: &str, query: &str) -> Answer {
    let program = load(text);
    program.prepare(Budget::default());
    program.ask(&parse_query(query).unwrap(), Budget { work, ..Budget::default() }).answer
}

#[test]
fn a_query_about_one_individual_ignores_the_others() {
    let rules = "open. ok(X) -< van(X), open. ~ok(X) -< van(X), open, old(X). any <- ok(X). ~van(X) <- bus(X).";
    let text = repeat(5_000, |n, _| format!("van(v{n}). old(v{n}). bus(b{n}).")) + rules;
    assert_eq!(answer_within(500, &text, "[[+(van(new), old(new))], ok(new)]"), Answer::No);
}

#[test]
fn a_long_line_and_a_long_argument_need_no_native_stack() {
    let line = repeat(10_000, |n, next| format!("f{n}. p{n} -< f{n}. ~p{n} -< f{n}, p{next}."));
    assert_eq!(answer_within(10_000_000, &line, "p0"), Answer::No);
    let argument =
        repeat(20_000, |n, next| format!("p{n} {} p{next}.", ["-<", "<-"][n % 2])) + "p20000. ~p0 -< p20000.";
    assert_eq!(answer_within(10_000_000, &argument, "p0"), Answer::No);
}

#[test]
fn the_first_of_very_many_arguments_is_enough() {
    let edges = repeat(900, |n, _| format!("edge(n{}, n{}).", n / 30, n % 30));
    let text = edges + "path(X,Y) -< edge(X,Y). path(X,Z) -< path(X,Y), edge(Y,Z).";
    assert_eq!(answer_within(1_000_000, &text, "path(n0,X)"), Answer::Yes);
}

#[test]
fn nested_exceptions_are_not_searched_again_in_any_order() {
    let rule = |n: usize| format!("f{n}. {}p -< {} f0.", ["", "~"][n % 2], repeat(n, |_, next| format!("f{next},")));
    for text in [repeat(64, |n, _| rule(n)), repeat(64, |n, _| rule(63 - n))] {
        assert_eq!(answer_within(20_000_000, &text, "p"), Answer::No);
    }
}

#[test]
fn specificity_does_not_multiply_with_defeasible_premises() {
    let premises = repeat(60, |n, _| format!("q{n},"));
    let text =
        repeat(60, |n, _| format!("f{n}. q{n} -< f{n}.")) + &format!("g. p -< {premises} g. ~p -< {premises} true.");
    assert_eq!(answer_within(1_000_000, &text, "p"), Answer::Yes);
}

#[test]
fn a_hard_query_ends_in_a_limit() {
    let text = repeat(40, |n, next| format!("p{n} -< p{next}, a. p{n} -< p{next}, b.")) + "a. b. p40. ~p0 -< a, b.";
    assert_eq!(answer_within(1_000_000, &text, "p0"), Answer::Limit);
}
