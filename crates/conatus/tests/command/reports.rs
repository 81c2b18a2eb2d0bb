//! What the user is told when a program does not compile, fails, or is left waiting.

use insta::assert_snapshot;

use crate::support::{conatus_in, folder_with, run_agent};

#[test]
fn syntax_errors_are_all_shown_and_nothing_runs() {
    let outcome = run_agent("!main.\n+!main <- .print(ran).\n+!a <- .print(1, ).\n+!b : X != 1 <- act.\n", &[]);
    assert_eq!((outcome.status, &*outcome.stdout), (2, ""));
    assert_snapshot!(outcome.stderr);
}

#[test]
fn errors_of_meaning() {
    let source = "Ready.\n{ include(\"gone.asl\") }\n{ include(\"main.asl\") }\n@l +!a <- .print(apple + 1).\n@l +!b.\n+!c : 3 <- 4.\n";
    let outcome = run_agent(source, &[]);
    assert_eq!(outcome.status, 2);
    assert_snapshot!(outcome.stderr);
}

#[test]
fn errors_of_a_project() {
    let project = "MAS m {\n  agents:\n    a [events=sometimes, beliefs=\"b(\"];\n    a;\n    gone;\n}\n";
    let outcome = conatus_in(folder_with(&[("m.mas2j", project), ("a.asl", "")]).path(), &["check", "m.mas2j"]);
    assert_eq!(outcome.status, 2);
    assert_snapshot!(outcome.stderr);
}

#[test]
fn a_missing_target() {
    let outcome = conatus_in(folder_with(&[("a.asl", "")]).path(), &["run", "b.asl"]);
    assert!(outcome.status == 2 && outcome.stderr.starts_with("error: cannot read b.asl: "), "{outcome:?}");
}

#[test]
fn an_unhandled_failure_shows_the_stack_and_why_plans_were_passed_over() {
    let outcome = run_agent(
        "fuel(3). closed(bridge).
reachable(P) :- road(P) & not closed(P).
!trip(paris).
+!trip(City) : fuel(F) & F > 50 <- .print(City).
+!trip(City) <- .print(\"leaving\");
    !drive(City);
    .print(\"arrived\").
+!drive(rome).
+!drive(City) : fuel(F) & reachable(City) & F > 0.
+!drive(_) : fuel(_) & not closed(bridge).
",
        &[],
    );
    assert_eq!((outcome.status, &*outcome.stdout), (0, "[main] leaving\n"));
    assert_snapshot!(outcome.stderr);
}

#[test]
fn steps_that_fail() {
    let outcome = run_agent(
        "!a. !b. !c. !d. !e.
+!a <- .nth(first, [1], _).
+!b <- X = 0; .print(1 div X).
+!c <- .send(nobody, tell, hello).
+!d <- jump.
+!e <- ?known(1).
",
        &[],
    );
    assert_snapshot!(outcome.stderr);
}

#[test]
fn an_error_in_a_context_is_shown_once_and_counts_as_false() {
    let outcome = run_agent("!a(x). !a(y).\n+!a(N) : N + 1 > 0 <- .print(wrong).\n+!a(N) <- .print(N).\n", &[]);
    assert_eq!(outcome.stdout, "[main] x\n[main] y\n");
    assert_snapshot!(outcome.stderr);
}

#[test]
fn intentions_that_are_left_waiting() {
    let outcome = run_agent(
        "!a. !b. !c. !d.
+!a <- !ready; .print(never).
+!ready <- .wait(door(open)).
+!b <- .suspend.
+!c <- .wait(1); .print(never).
@lock[atomic] +!d <- .wait({+bell}).
",
        &[],
    );
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
    assert_snapshot!(outcome.stderr);
}

#[test]
fn a_goal_that_has_no_try_left_says_where_the_last_one_failed() {
    assert_snapshot!(run_agent("{ retry }\n!trip.\n+!trip <- !pay.\n+!pay <- Cash = 1;\n   Cash > 2.\n", &[]).stderr);
}
