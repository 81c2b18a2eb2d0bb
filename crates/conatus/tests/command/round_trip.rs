//! Seeded random terms and plans: what the engine prints, it parses back to the same term.
//!
//! Left out is what Jason prints ambiguously too: a string with a quotation mark, `NaN`, `Infinity` and collections.

use std::fmt::Write;

use crate::support::{Random, run_agent};

/// A `$` and a letter stand for any alternative of that rule. The first alternative of each leads to an end.
#[rustfmt::skip]
const GRAMMAR: &[(char, &[&str])] = &[
    ('T', &["$L", "$N", "$L", "$S", "[]", "[$T, $T]", "[$T | Tail]", "($F)", "($A)", "{ $B }", "{ $P }", "{ $L :- $F }"]),
    ('L', &["$W", "f($T)", "g($T, $F)", "~$W", "ns::$W", "ns::~f($T)[$W]", "$W[$T, $W]", "f($T)[$W | Rest]", "$V"]),
    ('W', &["a", "b", "begin", "camelCase_1", "'Big city'", "'é'"]),
    ('V', &["X", "Y", "X[a]", "~X", "Space::X"]),
    ('N', &["0", "7", "-7", "0.1", "-2.5", "1e-4", "12345678.5", "1e19", "-1e300", "4.9e-324", "9007199254740993"]),
    ('S', &["\"\"", "\"a b\"", "\"é'{,\"", "\"a\\nb\"", "\"tab\\t\"", "\"back\\\\slash\""]),
    ('A', &["X", "X + $N", "$N - X", "X * ($A)", "($A) / Y", "X div ($A)", "X mod $N", "$N ** X", "-X", "-($A)", "math.abs(X)"]),
    ('F', &["$L", "$F & $F", "($F | $F)", "not $L", "not ($F)", "$A < $A", "$A >= $N", "$T = $T", "$T \\== $T", "$L =.. $T"]),
    ('P', &["$R <- $B", "$R : $F", "@l $R : $F <- $B", "@l[atomic] $R <: $F <- $B", "+!a <- $B. { +!b <- $B. +a. }"]),
    ('R', &["+$L", "-$L", "+!$L", "-!$L", "+?$L", "-?$L", "^!$L"]),
    ('B', &["$D", "$D; $B", "$D; $D", "$D |&| $D", "($D; $D) ||| $D"]),
    ('D', &[
        "a", "f($T)", ".print($T)", "!$L", "!!$L", "?$L", "?($F)", "+$L", "+>$W", "++$L", "-$L", "--$L", "-+$L", "X = $T",
        "X < $A", "if ($F) { $B }", "if ($F) { $B } elif ($F) { } else { $B }", "for ($F) { $B }", "while ($F) { $B }",
    ]),
];

/// Two terms are the same when they unify, and print alike so that unifying has bound no variable to anything else.
const CHECKER: &str = r#"
    +!check(Term) : .term2string(Term, Text) & .term2string(Read, Text) & .term2string(Read, Again) & Again == Text
                  & Read = Term
       <- .print(same).
    +!check(Term) <- .print("differs: ", Term).
"#;

struct Generator(Random);

impl Generator {
    fn expand(&mut self, template: &str, depth: usize) -> String {
        let Some((before, rest)) = template.split_once('$') else { return template.to_owned() };
        let (_, alternatives) = GRAMMAR.iter().find(|(rule, _)| rest.starts_with(*rule)).unwrap();
        let choice = if depth == 0 { 0 } else { self.0.below(alternatives.len()) };
        let chosen = self.expand(alternatives[choice], depth.saturating_sub(1));
        format!("{before}{chosen}{}", self.expand(&rest[1..], depth))
    }
}

fn assert_round_trips(template: &str, seed: u64) {
    const SAMPLES: usize = 1500;
    let (mut generator, mut program) = (Generator(Random(seed)), CHECKER.to_owned());
    for number in 0..SAMPLES {
        let term = generator.expand(template, 1 + number % 5);
        writeln!(program, "!sample({number}). +!sample({number}) <- !check(t({term})).").unwrap();
    }
    let outcome = run_agent(&program, &[]);
    let mut others: Vec<_> = outcome.stdout.lines().filter(|line| *line != "[main] same").collect();
    others.sort_by_key(|line| line.len());
    assert!(others.is_empty(), "{} differ, the shortest:\n{}", others.len(), others[..others.len().min(30)].join("\n"));
    assert_eq!(outcome.stdout.lines().count(), SAMPLES, "{}", outcome.stderr);
}

#[test]
fn terms_are_read_back() {
    assert_round_trips("$T", 1);
}

#[test]
fn plans_are_read_back() {
    assert_round_trips("{ $P }", 2);
}
