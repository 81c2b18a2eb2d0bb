//! Turns, clocks, seeds and the ways in which a run ends.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use crate::support::{command_in, conatus_in, folder_with, run_agent};

#[test]
fn agent_files_are_an_agent_each() {
    let folder = folder_with(&[
        ("ann.asl", "!hi. +!hi <- .send(bob, tell, hello)."),
        ("bob.asl", "+hello[source(S)] <- .print(S)."),
    ]);
    assert_eq!(conatus_in(folder.path(), &["run", "ann.asl", "bob.asl"]).stdout, "[bob] ann\n");
}

#[test]
fn the_virtual_clock_jumps_to_the_next_deadline() {
    let outcome = run_agent("!a. +!a <- .wait(86400000); .print(system.time); .date(Y, M, D); .print([Y, M, D]).", &[]);
    assert_eq!(outcome.stdout, "[main] 86400000\n[main] [2000,1,2]\n");
}

#[test]
fn the_real_clock_waits() {
    let folder =
        folder_with(&[("a.asl", "!a. +!a <- T = system.time; .wait(30); system.time - T >= 30; .print(waited).")]);
    assert_eq!(conatus_in(folder.path(), &["run", "a.asl"]).stdout, "[a] waited\n");
}

#[test]
fn a_turn_that_runs_out_of_fuel_costs_a_tick_so_polling_ends() {
    let source = "!poll. !ring. +!ring <- .wait(20); +bell. +!poll : bell <- .print(system.time). +!poll <- !poll.";
    assert_eq!(run_agent(source, &[]).stdout, "[main] 20\n");
}

#[test]
fn an_endless_query_does_not_starve_another_agent() {
    let folder = folder_with(&[
        ("a.asl", "!a. +!a : .range(_, 1, 1e15) & false."),
        ("b.asl", "!b. +!b <- .wait(3); .print(here); .stopMAS."),
    ]);
    for clock in ["real", "virtual"] {
        assert_eq!(conatus_in(folder.path(), &["run", "a.asl", "b.asl", "--clock", clock]).stdout, "[b] here\n");
    }
}

#[test]
fn until_is_the_last_tick() {
    let outcome = run_agent("!tick. +!tick <- .print(system.time); .wait(5); !tick.", &["--until", "10"]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, "[main] 0\n[main] 5\n[main] 10\n"));
}

#[test]
fn one_seed_gives_one_output_and_each_agent_its_own_numbers() {
    let folder = folder_with(&[("m.mas2j", "MAS m { agents: a #2; }"), ("a.asl", "!a. +!a <- .print(math.random).")]);
    let numbers = |seed| {
        let outcome = conatus_in(folder.path(), &["run", "m.mas2j", "--seed", seed]);
        outcome.stdout.lines().map(|line| line[5..].parse().unwrap()).collect::<Vec<f64>>()
    };
    assert_eq!(numbers("7"), numbers("7"));
    assert_ne!(numbers("7")[0], numbers("7")[1]);
    assert_ne!(numbers("7")[0], numbers("8")[0]);
}

#[test]
fn stop_mas_gives_notice_and_a_status() {
    let outcome =
        run_agent("!a. +!a <- .stopMAS(50, 7); .wait(100); .print(late). +jag_shutting_down(T) <- .print(T).", &[]);
    assert_eq!((outcome.status, &*outcome.stdout), (7, "[main] 50\n"));
}

#[test]
fn agents_are_created_from_a_file_named_at_run_time_and_killed() {
    let main = r#"!a. +!a <- .concat("kid", ".asl", File); .create_agent(kid, File); .send(kid, askOne, age(_), A); .print(A);
        .kill_agent(kid); .all_names(Names); .print(Names)."#;
    let folder = folder_with(&[("main.asl", main), ("kid.asl", "age(1). !cry. +!cry <- .print(waa).")]);
    assert_eq!(
        conatus_in(folder.path(), &["run", "main.asl"]).stdout,
        "[kid] waa\n[main] age(1)[source(kid)]\n[main] [main]\n"
    );
}

#[test]
#[cfg(unix)]
fn ctrl_c_stops_a_sleeping_or_busy_run_and_loses_no_output() {
    for rest in [".wait(1e9)", "while (true) { }"] {
        let folder = folder_with(&[("a.asl", format!("!a. +!a <- .print(up); {rest}."))]);
        let mut child = command_in(folder.path(), &["run", "a.asl"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "[a] up\n");
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = folder_with(&[("a.asl", "!a. +!a <- .print(again); !a.")]);
    let mut child =
        command_in(folder.path(), &["run", "a.asl"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(130), &[][..]));
}

#[test]
fn a_rule_with_an_anonymous_variable_is_added_once_and_can_be_removed() {
    let source = "v(1, 2). w(X) :- v(X, _). !main.
        +!main <- +{ u(Z) :- v(Z, _) }; +{ u(Z) :- v(Z, _) }; .print(.count(u(_)), .count(w(_)));
                  -{ u(Z) :- v(Z, _) }; -{ w(X) :- v(X, _) }; .print(.count(u(_)), .count(w(_))).";
    assert_eq!(run_agent(source, &[]).stdout, "[main] 11\n[main] 00\n");
}
