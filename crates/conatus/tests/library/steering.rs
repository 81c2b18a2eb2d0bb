use std::thread;

use conatus::{Clock, Ending, Progress};

use crate::support::{Project, literal};

#[test]
fn an_error_shows_its_place_and_its_source() {
    let error = Project::new(&[("a.asl", "!g.\n+!g <- .print(1 2).")]).builder(&["a.asl"]).load().err().unwrap();
    assert!(error.to_string().contains("a.asl:2:") && error.to_string().contains(".print(1 2)"), "{error}");
}

#[test]
fn beliefs_and_goals_are_posted_between_runs() {
    let project = Project::new(&[("a.asl", "big :- n(X) & X > 9. +!double : n(X) <- +twice(2 * X).")]);
    let mut system = project.builder(&["a.asl"]).load().unwrap();
    assert_eq!(system.run(), Ok(Ending::Quiet));
    system.handle().add_belief("a", literal("n(21)"));
    system.handle().add_goal("a", literal("double"));
    system.run().unwrap();
    system.handle().remove_belief("a", literal("n(_)"));
    system.handle().add_goal("nobody", literal("double"));
    system.run().unwrap();
    assert_eq!(system.beliefs("a").unwrap(), [literal("twice(42)[source(self)]")]);
    assert_eq!(project.log.lines(), ["warning: there is no agent nobody to give double to"]);
    assert_eq!(system.beliefs("b").unwrap_err().to_string(), "there is no agent b");
}

#[test]
fn a_query_uses_rules_and_registered_functions_and_always_ends() {
    let project = Project::new(&[("a.asl", "n(1). n(5). big(Y) :- n(X) & Y = m.square(X) & Y > 9. loop :- loop.")]);
    let mut system = project.builder(&["a.asl"]).function("m.square", |x: f64| x * x).load().unwrap();
    system.run().unwrap();
    assert_eq!(system.query("a", &literal("big(Y)")).unwrap(), [literal("big(25)")]);
    assert_eq!(system.query("a", &literal("n(X) & X < 3")).unwrap(), [literal("n(1) & 1 < 3")]);
    assert_eq!(system.query("a", &literal("absent")).unwrap(), []);
    assert!(system.query("a", &literal("loop")).unwrap_err().to_string().starts_with("cannot answer loop: "));
}

#[test]
fn a_step_never_sleeps_and_only_the_virtual_clock_jumps() {
    for (clock, last, now) in
        [(Clock::Real, Progress::Waiting, false), (Clock::Virtual, Progress::Ended(Ending::Quiet), true)]
    {
        let project = Project::new(&[("a.asl", "!g. +!g <- .wait(100000000).")]);
        let mut system = project.builder(&["a.asl"]).clock(clock).load().unwrap();
        assert_eq!((0..20).map(|_| system.step().unwrap()).find(|progress| *progress != Progress::Busy), Some(last));
        assert_eq!(system.now() >= 100_000_000, now);
    }
}

#[test]
fn a_sleeping_system_wakes_for_input_and_ends_when_it_is_let_go() {
    for clock in [Clock::Real, Clock::Virtual] {
        let project = Project::new(&[("a.asl", "+!greet(N) <- .print(N).")]);
        let (sender, printed) = std::sync::mpsc::channel();
        let builder = project.builder(&["a.asl"]).clock(clock);
        let mut system = builder.on_print(move |_, text| sender.send(text.to_owned()).unwrap()).load().unwrap();
        let (handle, guard) = (system.handle().clone(), system.handle().keep_alive());
        let run = thread::spawn(move || system.run());
        for round in 0..50 {
            handle.add_goal("a", literal(&format!("greet({round})")));
            assert_eq!(printed.recv().unwrap(), round.to_string());
        }
        drop(guard);
        assert_eq!(run.join().unwrap(), Ok(Ending::Quiet));
        assert!(handle.is_closed());
    }
}

#[test]
fn stopping_ends_a_long_wait() {
    let project = Project::new(&[("a.asl", "!g. +!g <- .wait(100000000).")]);
    let mut system = project.builder(&["a.asl"]).load().unwrap();
    let handle = system.handle().clone();
    thread::spawn(move || handle.stop());
    assert_eq!(system.run(), Ok(Ending::Stopped { status: 0 }));
}
