//! The warnings of `conatus check`: a snapshot of each, programs that must get none, and what `conatus run` shows.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use conatus_compiler::{Disk, Settings, Target, compile};

use crate::support::{conatus_in, folder_with, run_agent};

/// What `conatus check` says about the first file.
fn warnings(files: &[(&str, &str)]) -> String {
    let outcome = conatus_in(folder_with(files).path(), &["check", files[0].0]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, ""), "{}", outcome.stderr);
    outcome.stderr
}

macro_rules! snapshots {
    ($($name:ident: [$($line:literal),+ $(,)?])+) => {$(
        #[test]
        fn $name() {
            let warnings = warnings(&[("main.asl", &[$($line),+].join("\n"))]);
            insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(warnings) });
        }
    )+};
}

snapshots! {
    unhandled_goals: [
        "!strat.",
        "+!start <- !go(1, 2); !!dance; !shop::go(1); !optional.",
        "+!go(_).",
        "-!optional.",
        "{ begin namespace(cellar, local) } +!fetch <- !start. { end }",
    ]
    growing_loops: [
        "{ retry(patrol/0, count/0, flat/0) }",
        "!patrol. !count. !flat. !poll.",
        "+!patrol : charged <- move; !turn.",
        "+!patrol <- charge.",
        "+!turn <- spin; !patrol.",
        "+!count : n(N) <- -+n(N + 1); report.",
        "+!flat : charged <- move; !flat.",
        "+!poll <- look; !poll; rest.",
    ]
    growing_loops_that_are_less_plain: [
        "{ retry }",
        "!relay. !teach. !hold(1). !down(9). !once(1). next(relay).",
        "+!relay : next(Goal) <- pass; !Goal.",
        "+!teach <- .add_plan({ +!learnt <- look; !learnt; rest }).",
        "+!hold(N) <- grip(N); !hold(N).",
        "+!hold(1) <- drop.",
        "+!down(0).",
        "+!down(N) <- step; !down(N - 1).",
        "+!once(0).",
        "+!once(N) <- step(N); !once(N).",
    ]
unknown_calls: [
        "+!a <- .pritn(1); .stopmas; .frobnicate; print(1).",
        "+!b(X) <- .print(math.sqr(X), .abs(X)).",
    ]
    misused_calls: [
        "+!a : .send(bob, tell, hi) <- .my_name; .concat; .wait(1, 2, 3, 4).",
        "+!b(X) : math.abs(X) <- if (.wait(10)) { .print(math.floor(X, 2)) }.",
        r#"{ register_function("my.double", 1, "double") } +!c <- .print(my.double(1, 2))."#,
    ]
    java_classes: [
        "+!a : maps.distance(1, 2, 3) <- maps.distance(4, 5, 6); gui.show(www.example.org).",
        "+!b <- .print(geo.area(2)).",
    ]
    variables: [
        "parent(Elder, Child) :- mother(Elder, _).",
        "+!a(Total) <- .print(Total, Totl).",
        "+!b : Age > 17 & age(Age).",
        "+!c <- +seen(Alice); !Goal.",
    ]
    underscore_names: [
        "same(_V, _V).",
        "+!a(_Name) <- .print(_Name).",
    ]
    shadowed_plans: [
        "+!go(_, home).",
        "+!go(fast, home) : ready.",
        "+!go(fast, work) : ready.",
        "+!go(fast, work) : ready <- .print(again).",
        "+_.",
        "+alarm.",
    ]
    replacing_one_of_several: [
        "stock(apples, 3). stock(pears, 5).",
        "+!sell <- -+stock(pears, 4).",
    ]
    failure_handlers: [
        "+!trip <- !drive(home).",
        "-!trip.",
        "+!drive(_) <- .fail.",
        "-!drive(work).",
        "+!park(_).",
        "-!park.",
    ]
}

#[test]
fn each_kind_of_loop_that_grows_gets_a_warning() {
    let programs = [
        "{ retry } !g. +!g <- .wait(1); !g. +!X <- .print(X).",
        "{ retry } p(1). p(2). !g(_). +!g(X) : p(X) <- .wait(X); !g(_).",
        "{ retry } !g(a). +!g(a) : not p <- .wait(1); !g(a). +!g(a).",
        "{ retry } !g. +!g <- !k. { +!k : not p <- .wait(1); !k. +!k. }",
        "!g. +!g <- .wait(1); !g. ^!g[state(failed)].",
        "!g. +!g <: never <- .wait(1); !g.",
        "!g. +!g <- .wait(1); !g[hard_deadline(100000)].",
        "!g. +!g <- achieve z. +!m achieves z <- .wait(1); achieve z.",
    ];
    for program in programs {
        let outcome = run_agent(program, &["--until", "500", "--limit", "goal-depth=50"]);
        assert!(outcome.stderr.contains("goal-depth"), "{program}: {outcome:?}");
        assert!(warnings(&[("main.asl", program)]).contains("each round of this loop keeps its frame"), "{program}");
    }
}

#[test]
fn sound_programs_get_no_warning() {
    let programs = [
        "!anything. +!Goal <- .print(Goal).",
        "!shop::buy. +!Space::buy <- .print(Space).",
        "!a. +!a <- +{ +!later <- true }; !later.",
        r#"!a. +!a <- .add_plan("+!later."); !later."#,
        r#"!a. +!a <- .include("more.asl"); !later."#,
        "!a. +!a <- .send(tutor, askHow, {+!later}); .wait(10); !later.",
        "!a. +!a <- !inner. { +!inner. }",
        "+!a <- .send(bob, tell, job({ !theirs; .print(X, X) })).",
        "+!a <- .findall(X + 1, n(X), L); .print(L, .count(n(Y) & Y > 1)).",
        "+!a <- Y = X + 1; X = 2; .print(Y).",
        r##"+!a(Name) <- .puts("hello #{Name}")."##,
        "+!a(_Ignored, _1, _1).",
        "+!a <: level(L) & L > 3.",
        "+!a(X, X). +!a(_, _). +!b(1). +!b(_). +!c[urgent]. +!c. +!d(_). +!d(ns::x).",
        "+!a : math.random < 0.5. +!a : math.random < 0.5. +!a.",
        "{ begin ebdg(lit) } +!lit <- strike. +!lit <- click. { end }",
        "{ begin omc(at(P), shut(P), want(P)) } +!at(P) <- walk(P). { end }",
        r#"{ register_function("my.double", 1, "double") } double(X, 2 * X). +!a <- .print(my.double(2))."#,
        "count(0). +!a : count(N) <- -+count(N + 1).",
        "+!a <- !b. -!a. +!b. -!b[error(ia_failed)]. -!b[error(E)] <- .print(E).",
        "+!a <- .print(.length([1])); .length([1], 1); jason.stdlib.print(1).",
    ];
    for program in programs {
        assert_eq!(warnings(&[("main.asl", program)]), "", "{program}");
    }
}

#[test]
fn included_plans_count_and_may_be_overridden() {
    let main = r#"!greet. !shop::greet. +!greet. { include("lib.asl") } { include("lib.asl", shop) }"#;
    assert_eq!(warnings(&[("main.asl", main), ("lib.asl", "+!greet <- !wave. +!wave.")]), "");
}

#[test]
fn goals_of_a_project_are_checked() {
    let project = r#"MAS m { agents: bob [goals="wrok"]; }"#;
    let warnings = warnings(&[("m.mas2j", project), ("bob.asl", "+!work.")]);
    assert!(warnings.contains("m.mas2j:1:") && warnings.contains("did you mean `work`?"), "{warnings}");
}

#[test]
fn a_run_shows_faults_but_not_doubts_and_goes_on() {
    let outcome = run_agent("!a(1). +!a(Unused) <- .print(ran). +!b <- !missing.", &[]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, "[main] ran\n"));
    assert!(outcome.stderr.contains("`missing/0`") && !outcome.stderr.contains("only once"), "{}", outcome.stderr);
}

fn count_problems(folder: &Path, settings: &Settings) -> usize {
    compile(&Target::of(vec![folder.join("main.asl")]), settings, Arc::new(Disk)).problems.len()
}

#[test]
fn names_of_the_host_are_known() {
    let folder = folder_with(&[("main.asl", "+!a <- robot.beep.")]);
    assert_eq!(count_problems(folder.path(), &Settings::default()), 1);
    assert_eq!(count_problems(folder.path(), &Settings::default().with_host_name("robot.beep")), 0);
}

#[test]
fn many_plans_with_many_faults_take_little_time() {
    const PLANS: usize = 10_000;
    let mut source = String::new();
    for number in 0..PLANS {
        writeln!(source, "+!step({number}, _) <- !gaol_{number}. +!goal_{number}.").unwrap();
    }
    let (folder, start) = (folder_with(&[("main.asl", source)]), Instant::now());
    assert_eq!(count_problems(folder.path(), &Settings::default().with_all_lints()), PLANS);
    // Comparing each plan or goal with every other would take minutes.
    assert!(start.elapsed() < Duration::from_secs(20));
}
