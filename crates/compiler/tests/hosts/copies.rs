use conatus_compiler::Settings;

use crate::support::{Transcript, agent_of};

/// Something of every kind of state: choices, bindings, branches, monitors, timers, collections and failures.
pub(crate) const BUSY: &str = r#"
    edge(a, b). edge(b, c). edge(c, d). count(0).
    path(X, Y) :- edge(X, Y) | edge(X, Z) & path(Z, Y).
    !main. !watch.
    +!main <- .set.create(Seen);
        for (path(a, Y)) { .set.add(Seen, Y); !visit(Y, Text); .print(Text) };
        (.wait(5); A = left) |&| (!risky(B); .wait(2));
        while (count(N) & N < 6) { -+count(N + 1) };
        .print(Seen, A, B).
    +!visit(Y, Text) : count(N) <- -+count(N + 1); .concat("at ", Y, Text).
    +!risky(_) <- .fail.
    -!risky(saved).
    +!watch <- .wait(count(N) & N > 4); .print("saw ", N); .wait(never, 7, Elapsed); .print(Elapsed).
"#;

#[test]
fn a_copy_made_at_any_point_goes_on_as_the_original_does() {
    // With one unit of fuel, a turn ends in the middle of plans, contexts and rules.
    let mut original = agent_of(BUSY, &Settings::default().with_fuel(1));
    let expected = ["at b", "at c", "at d", "saw 5", "{b,c,d}leftsaved", "7"];
    let (mut host, mut copies) = (Transcript::default(), 0);
    while host.turn(&mut original) {
        assert_eq!(host.clone().finish(&mut original.clone()), expected, "copy {copies}");
        copies += 1;
    }
    assert_eq!(host.lines, expected);
    assert!(copies > 50);
}

#[test]
fn the_amount_of_fuel_does_not_change_what_one_agent_does() {
    let output = |fuel| Transcript::default().finish(&mut agent_of(BUSY, &Settings::default().with_fuel(fuel)));
    (1..20).for_each(|fuel| assert_eq!(output(fuel), output(10_000), "fuel {fuel}"));
}

#[test]
fn an_agent_can_move_to_another_thread() {
    let mut agent = agent_of("!go. +!go <- .print(before); .wait(1); .print(after).", &Settings::default());
    let mut host = Transcript::default();
    host.turn(&mut agent);
    assert_eq!(std::thread::spawn(move || host.finish(&mut agent)).join().unwrap(), ["before", "after"]);
}
