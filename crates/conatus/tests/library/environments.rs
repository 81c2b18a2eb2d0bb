use std::sync::mpsc::{self, Sender};
use std::thread;

use conatus::{Action, Clock, Ending, Environment, Percepts, Progress, System};

use crate::support::{Log, Project, literal, run_agent};

/// Leaves each action to the test.
struct Deferring(Sender<Action>, Log);

impl Environment for Deferring {
    fn act(&mut self, action: Action) {
        self.0.send(action).unwrap();
    }

    fn cancel(&mut self, id: u64) {
        self.1.push(format!("cancel {id}"));
    }
}

fn deferring(project: &Project, names: &[&str], clock: Clock) -> (System, mpsc::Receiver<Action>) {
    let (sender, actions) = mpsc::channel();
    (project.builder(names).clock(clock).environment(Deferring(sender, project.log.clone())).load().unwrap(), actions)
}

fn settle(system: &mut System) -> Progress {
    (0..1000).map(|_| system.step().unwrap()).find(|progress| *progress != Progress::Busy).expect("it spins")
}

#[test]
fn an_action_succeeds_fails_or_is_dropped() {
    let source =
        "!g(yes). !g(no). !g(drop). +!g(A) <- A; .print(A). -!g(_)[error(E), error_msg(M)] <- .print(E, \" \", M).";
    let lines = run_agent(source, |builder| {
        builder.environment(|action: Action| match &*action.literal().name {
            "yes" => action.succeed(),
            "no" => action.fail("it is locked"),
            _ => {}
        })
    });
    assert_eq!(
        lines,
        ["a: yes", "a: action_failed it is locked", "a: action_failed the environment dropped the action"]
    );
}

#[test]
fn a_pending_action_holds_the_run_and_the_virtual_clock_but_not_other_intentions() {
    for clock in [Clock::Real, Clock::Virtual] {
        let project = Project::new(&[("a.asl", "!g. !h. +!g <- slow; .print(done). +!h <- .print(meanwhile).")]);
        let (mut system, actions) = deferring(&project, &["a.asl"], clock);
        assert_eq!(settle(&mut system), Progress::Waiting);
        assert_eq!(project.log.lines(), ["a: meanwhile"]);
        thread::spawn(move || actions.recv().unwrap().succeed());
        assert_eq!(system.run(), Ok(Ending::Quiet));
        assert_eq!(project.log.lines(), ["a: meanwhile", "a: done"]);
    }
    let project = Project::new(&[("a.asl", "!g. !poll. +!g <- slow. +!poll <- .wait(1); !poll.")]);
    let (mut system, _actions) = deferring(&project, &["a.asl"], Clock::Virtual);
    assert_eq!((settle(&mut system), system.now()), (Progress::Waiting, 0));
}

#[test]
fn the_last_tick_ends_a_real_run_whose_action_never_finishes() {
    let (project, mut kept) = (Project::new(&[("a.asl", "!g. +!g <- slow.")]), Vec::new());
    let builder = project.builder(&["a.asl"]).until(5).environment(move |action| kept.push(action));
    assert_eq!(builder.load().unwrap().run(), Ok(Ending::TimeUp));
}

#[test]
fn an_action_is_cancelled_with_its_intention_and_its_late_result_is_ignored() {
    let source = "!g. +!g <- first; .print(wrong). +!switch <- .drop_intention(g); second; .print(done).";
    let project = Project::new(&[("a.asl", source)]);
    let (mut system, actions) = deferring(&project, &["a.asl"], Clock::Virtual);
    settle(&mut system);
    system.handle().add_goal("a", literal("switch"));
    settle(&mut system);
    let (first, second) = (actions.recv().unwrap(), actions.recv().unwrap());
    assert!(first.is_cancelled() && !second.is_cancelled());
    first.fail("too late");
    assert_eq!(settle(&mut system), Progress::Waiting);
    second.succeed();
    assert_eq!(system.run(), Ok(Ending::Quiet));
    assert_eq!(project.log.lines(), ["cancel 1", "a: done"]);
}

#[test]
fn a_result_reaches_an_intention_that_was_suspended_meanwhile() {
    let project =
        Project::new(&[("a.asl", "!g. +!g <- slow; .print(done). +!pause <- .suspend(g). +!play <- .resume(g).")]);
    let (mut system, actions) = deferring(&project, &["a.asl"], Clock::Virtual);
    settle(&mut system);
    system.handle().add_goal("a", literal("pause"));
    settle(&mut system);
    actions.recv().unwrap().succeed();
    settle(&mut system);
    system.handle().add_goal("a", literal("play"));
    system.run().unwrap();
    assert_eq!(project.log.lines().last().unwrap(), "a: done");
}

#[test]
fn actions_are_cancelled_with_their_agent_and_with_the_system() {
    let project = Project::new(&[("a.asl", "!g. +!g <- slow."), ("b.asl", "!g. +!g <- .kill_agent(a); slow.")]);
    let (mut system, actions) = deferring(&project, &["a.asl", "b.asl"], Clock::Virtual);
    settle(&mut system);
    assert_eq!(project.log.lines(), ["cancel 1"]);
    drop(system);
    assert_eq!(project.log.lines(), ["cancel 1", "cancel 2"]);
    assert_eq!(actions.iter().filter(Action::is_cancelled).count(), 2);
}

#[test]
fn percepts_are_shared_or_private_and_reach_agents_created_later() {
    let source = r#"+p(X) <- .print("+", X). -p(X) <- .print("-", X). +!spawn <- .create_agent(c, "a.asl")."#;
    let project = Project::new(&[("a.asl", source), ("b.asl", source)]);
    let (mut system, _actions) = deferring(&project, &["a.asl", "b.asl"], Clock::Virtual);
    let mut after = |change: Option<Percepts>| {
        let before = project.log.lines().len();
        match change {
            Some(change) => system.handle().perceive(change),
            None => system.handle().add_goal("a", literal("spawn")),
        }
        system.run().unwrap();
        project.log.lines()[before..].join(", ")
    };
    assert_eq!(after(Some(Percepts::for_agent("a").with(literal("p(1)")))), "a: +1");
    assert_eq!(after(Some(Percepts::for_all().with(literal("p(1)")))), "b: +1");
    assert_eq!(after(Some(Percepts::for_all().clear().with(literal("p(1)")).with(literal("p(2)")))), "a: +2, b: +2");
    assert_eq!(after(Some(Percepts::for_all().without(literal("p(1)")))), "b: -1");
    assert_eq!(after(None), "c: +2");
}

#[test]
fn a_project_may_name_a_java_environment_if_the_host_has_one() {
    let project = Project::new(&[("p.mas2j", "MAS p { environment: house.HouseEnv agents: a; }"), ("a.asl", "")]);
    assert!(project.builder(&["p.mas2j"]).load().err().unwrap().to_string().contains("HouseEnv"));
    let system = project.builder(&["p.mas2j"]).environment(Action::succeed).load().unwrap();
    assert_eq!(system.agents().collect::<Vec<_>>(), ["a"]);
}

#[test]
fn on_the_virtual_clock_the_speed_of_an_environment_that_answers_in_order_does_not_show() {
    let source = "!g. +!g <- for (.range(I, 1, 15)) { work; .broadcast(tell, n(I)); .wait(math.random(2)) }.
        +n(I)[source(S)] <- .print(S, I).  +last(Id) <- .print(Id, \" at \", system.time).";
    let output = |delay: fn(u64) -> u64| {
        let project = Project::new(&[("a.asl", source), ("b.asl", source), ("c.asl", source)]);
        let (mut system, actions) = deferring(&project, &["a.asl", "b.asl", "c.asl"], Clock::Virtual);
        thread::spawn(move || {
            for action in actions {
                action.handle().perceive(Percepts::for_all().clear().with(literal(&format!("last({})", action.id()))));
                thread::sleep(std::time::Duration::from_micros(delay(action.id())));
                action.succeed();
            }
        });
        system.run().unwrap();
        project.log.lines()
    };
    assert_eq!(output(|_| 0).len(), 3 * 45 + 2 * 45);
    assert_eq!(output(|_| 0), output(|id| id % 3 * 500));
}
