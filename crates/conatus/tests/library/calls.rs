use conatus::Builder;

use crate::support::{Project, run_agent};

fn with_geometry(builder: Builder) -> Builder {
    builder
        .function("geo.length", |x: f64, y: f64| x.hypot(y))
        .function("geo.parse", |text: String| text.parse::<f64>())
        .action("geo.is_short", |path: Vec<i64>| path.len() < 3)
}

#[test]
fn functions_and_actions_work_in_steps_contexts_rules_and_new_plans() {
    let source = r#"far(X, Y) :- geo.length(X, Y) > 4.  !g.
        +!g : geo.is_short([1, 2, 3]) <- .print(wrong).
        +!g : geo.is_short([1]) & far(3, 4) & not far(1, 1) <-
            .print(1 + geo.length(geo.length(3, 4), 12)); geo.length(6, 8, L); .print(L);
            .add_plan("+!h <- .print(geo.parse(\"7\"))."); !h."#;
    assert_eq!(run_agent(source, with_geometry), ["a: 14", "a: 10", "a: 7"]);
}

#[test]
fn a_file_included_at_run_time_has_the_functions() {
    let project = Project::new(&[
        ("a.asl", r#"!g. +!g <- .include("b.asl"); !h."#),
        ("b.asl", "+!h <- .print(1 + geo.length(3, 4))."),
    ]);
    with_geometry(project.builder(&["a.asl"])).load().unwrap().run().unwrap();
    assert_eq!(project.log.lines(), ["a: 6"]);
}

#[test]
fn errors_and_wrong_arguments_fail_the_plan_with_a_message() {
    let cases = [
        ("X = geo.parse(north); .print(X)", "invalid float literal"),
        ("X = geo.length(1, up); .print(X)", "argument 2 of geo.length must be a number, not up"),
        (
            "geo.is_short([0.5])",
            "argument 1 of geo.is_short must be a list in which each item is a whole number, not [0.5]",
        ),
        ("geo.is_short", "geo.is_short takes 1 argument(s)"),
    ];
    for (step, message) in cases {
        let source = format!("!g. +!g <- {step}. -!g[error_msg(M)] <- .print(M).");
        assert_eq!(run_agent(&source, with_geometry), [format!("a: {message}")]);
    }
}

#[test]
fn a_name_that_no_program_could_call_is_refused() {
    let error =
        |name| with_geometry(Builder::new(["a.asl"])).action(name, |_: f64| ()).load().err().unwrap().to_string();
    assert!(error("beep").contains("with a dot in it"));
    assert!(error(".print").contains("built in"));
    assert!(error("geo.is_short").contains("already have a meaning"));
}

#[test]
fn a_deferred_step_waits_for_its_value_while_other_intentions_go_on() {
    let source = r#"!slow. !quick.
        +!slow <- X = geo.length(3, 4); .print(X); .print(1 + geo.length(6, 8)); geo.length(1, 1, 0).
        -!slow[error(E)] <- .print(E).
        +!quick <- .print(quick)."#;
    let performer = |action: conatus::Action| _ = std::thread::spawn(move || action.answer(-1));
    let lines = run_agent(source, |builder| {
        with_geometry(builder).clock(conatus::Clock::Virtual).defer(["geo.length"], performer)
    });
    assert_eq!(lines, ["a: quick", "a: -1", "a: 11", "a: action_failed"]);
}

#[test]
fn a_paused_run_goes_on_where_it_was() {
    let project = Project::new(&[("a.asl", "!g. +!g <- .print(1); .wait(5); .print(2).")]);
    let mut system = project.builder(&["a.asl"]).load().unwrap();
    assert_eq!(system.run_while(|| project.log.lines().is_empty()), Ok(None));
    assert_eq!(system.run_while(|| true), Ok(Some(conatus::Ending::Quiet)));
    assert_eq!(project.log.lines(), ["a: 1", "a: 2"]);
}
