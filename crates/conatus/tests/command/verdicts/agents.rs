//! Messages, and agents that come and go.

use std::collections::BTreeSet;

use super::{SAY, assert_says, on, verdict};
use crate::support::{conatus_in, folder_with};

#[test]
fn a_program_that_only_passes_an_identifier_back_is_finite() {
    let asker = "!g. +!g <- .send(b, askOne, p(_), p(X)); -+got(X); !g.";
    let folder =
        folder_with(&[("a.asl", asker), ("b.asl", "+!kqml_received(S, askOne, _, Id) <- .send(S, tell, p(1), Id).")]);
    let outcome = conatus_in(folder.path(), &["verify", "a.asl", "b.asl", "-q", "A[] not believes(a, got(2))"]);
    assert_eq!(verdict(&outcome), "holds");
}

#[test]
fn a_notice_comes_after_the_initial_goals() {
    let victim =
        "!g. +!g <- +x; .wait(1). +jag_shutting_down(_) : x <- say(after). +jag_shutting_down(_) <- say(before).";
    let world = "action say(X) <- +said(X); .print(X).";
    for notice in [".kill_agent(b, 5)", ".stopMAS(5)"] {
        let agents = [&format!("!g. +!g <- {notice}."), victim];
        assert_eq!(on(&agents, world, &["run", "--clock", "virtual"]).stdout, "[world] after\n");
        assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "A<> said(after)"])), "holds");
    }
}

#[test]
fn an_agent_takes_no_reply_that_is_meant_for_an_earlier_one_of_its_name() {
    let folder = folder_with(&[
        ("a.asl", "!g. +!g <- .send(b, askOne, x(_), _, 2); .kill_agent(a)."),
        ("b.asl", "+?x(1) <- .wait(4). +?y(2) <- .wait(4)."),
        ("c.asl", r#"!g. +!g <- .wait(3); .create_agent(a, "heir.asl")."#),
        ("heir.asl", "!g. +!g <- .send(b, askOne, y(_), R, 9); R =.. [Name, _]; say(Name)."),
        ("w.world", "action say(X) <- +said(X); .print(X)."),
    ]);
    let output = |command: &[&str]| {
        conatus_in(folder.path(), &[command, &["a.asl", "b.asl", "c.asl", "--world", "w.world"]].concat()).stdout
    };
    assert_eq!(output(&["run", "--clock", "virtual"]), "[world] y\n");
    assert_eq!(output(&["traces"]), "ok: a:say(y)\n");
    assert!(output(&["verify", "-q", "A<> said(y)"]).starts_with("holds"));
}

#[test]
fn a_message_may_come_after_its_receiver_is_created() {
    let agents = [r#"!g. +!g <- .create_agent(k, "c.asl")."#, "!g. +!g <- .send(k, tell, x).", "+x <- got."];
    assert_eq!(verdict(&on(&agents, "action got.", &["verify", "-q", "A[] not did(k, got)"])), "fails");
}

#[test]
fn an_identifier_is_the_atom_that_spells_it() {
    let receiver = "+!kqml_received(_, tell, _, Id) <- +Id; ?mid1; Id = mid1; !Id. +!mid1 <- say(found).";
    assert_says(&["!g. +!g <- .send(b, tell, p).", receiver], SAY, "found");
}

#[test]
fn an_agent_that_is_killed_is_owed_no_move() {
    let killer = r#"!l. +!l : .kill_agent(c) & .create_agent(c, "c.asl") <- nop; !l."#;
    let (agents, world) = ([killer, killer, "!g. +!g <- hit."], "action nop. action hit. action bark.");
    for fairness in ["weak", "strong"] {
        assert_eq!(verdict(&on(&agents, world, &["verify", "--fairness", fairness, "-q", "A<> did(c, hit)"])), "fails");
    }
    let agents = [&format!("{killer} !w. +!w <- .wait(3); bark."), killer, "!g. +!g <- .stopMAS."];
    assert_eq!(verdict(&on(&agents, world, &["verify", "-q", "A[] not did(a, bark)"])), "fails");
}

#[test]
fn an_identifier_finds_its_atom_in_an_index() {
    for atom in ["A = mid1", r#".concat("mi", "d1", Text); .term2string(A, Text)"#] {
        let agent = format!(
            "!g. +!g <- {atom}; +f(A); for (.range(I, 1, 20)) {{ +f(I) }}; .send(a, tell, x).
            +!kqml_received(_, tell, _, Id) <- .count(f(Id), N); say(N)."
        );
        assert_says(&[&agent], SAY, "1");
    }
}

#[test]
fn an_agent_that_has_not_loaded_its_persistent_beliefs_leaves_their_file_alone() {
    let (project, stored) =
        ("MAS m { agents: s; f beliefBaseClass jason.bb.TextPersistentBB; }", "k(1).\nk(2.5).\nk(3).\nk(4).\n");
    for (step, flags) in [
        (".stopMAS", &[][..]),
        (".kill_agent(f)", &[]),
        ("true", &["--fuel", "2", "--until", "0", "--clock", "virtual"]),
        ("true", &["--integers"]),
    ] {
        let starter = format!("!g. +!g <- {step}.");
        let folder = folder_with(&[("m.mas2j", project), ("s.asl", &starter), ("f.asl", ""), ("f.bb", stored)]);
        conatus_in(folder.path(), &[&["run", "m.mas2j"], flags].concat());
        assert_eq!(std::fs::read_to_string(folder.path().join("f.bb")).unwrap(), stored, "{step} {flags:?}");
    }
}

#[test]
fn no_search_starts_from_what_rests_on_chance_or_on_who_starts_first() {
    let die = r#"pick(X) :- .choose(X, [1, 2]). { register_function("die", 0, "pick") } at(die)."#;
    let offer = "!offer. +!offer <- .df_register(help).";
    for (agent, world, cause) in
        [("alone(.count(.df_search(help, []))).", "", "initial belief or goal"), ("", die, "makes a choice")]
    {
        for command in [&["verify", "-q", "A[] not deadlock"][..], &["traces"]] {
            let outcome = on(&[offer, agent], world, command);
            assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{outcome:?}");
        }
    }
}

#[test]
fn an_agent_whose_name_is_no_atom_is_named_by_a_string() {
    let folder = crate::support::folder_with(&[("Bob.asl", "idle."), ("ann.asl", "!g. +!g <- go.")]);
    let ask = |query| {
        crate::support::conatus_in(folder.path(), &["verify", "Bob.asl", "ann.asl", "--stub-actions", "-q", query])
    };
    assert!(ask("A<> did(Bob, go)").stderr.contains(r#"write `"Bob"`"#));
    assert_eq!(verdict(&ask(r#"E<> did("Bob", go)"#)), "fails");
    assert_eq!(verdict(&ask(r#"E<> did("ann", go) & believes("Bob", idle)"#)), "holds");
}

#[test]
fn an_anonymous_variable_can_pass_a_number_on() {
    let start = "!g. +!g <- .choose(N, [0, 1]); if (N == 1) { !!other }; !!f(_). +!other.";
    for body in [
        "+!f(I) <- .wait(2); .intention(I, _, _, current); say(I).",
        "+!f(I) <- .wait(2); .current_intention(intention(I, _)); say(I).",
        "+!f(I) <- .wait(2); .intend(f(_), I); say(I).",
        "+!f(_) <- .wait(2); T = t(_); T = t(I); .desire(f(_), I); say(I).",
        "+!f(_) <- .wait(2); T = .intention(_, _, _, current); T; T =.. [_, [I | _]]; say(I).",
        "+!f(R) <- .wait(2); !!h; .wait(1); .suspended(h, R); wait(I) = R; say(I). +!h <- .wait(5).",
    ] {
        let (agent, mut said) = (format!("{start} {body}"), BTreeSet::new());
        for seed in ["0", "1", "2", "3"] {
            said.insert(on(&[&agent], SAY, &["run", "--clock", "virtual", "--seed", seed]).stdout);
        }
        assert_eq!(said.len(), 2, "{body} {said:?}");
        for line in said {
            let query = format!("E<> said({})", line.trim_start_matches("[world]"));
            assert_eq!(verdict(&on(&[&agent], SAY, &["verify", "-q", &query])), "holds", "{body} {line}");
        }
    }
}

#[test]
fn a_number_that_goes_to_an_anonymous_variable_leaves_a_loop_finite() {
    let calls = [".intention(_, _)", ".current_intention(intention(_, _))", ".desire(g, _)", "not .suspended(g, _)"];
    for call in calls.into_iter().chain([".wait(never, 1, _)"]) {
        let agent = format!("!g. +!g <- {call}; .wait(1); !!g.");
        assert_eq!(verdict(&on(&[&agent], "", &["verify", "-q", "A[] not deadlock"])), "holds", "{call}");
    }
}

#[test]
fn a_query_sees_each_mind_between_a_step_and_a_message_and_between_two_messages() {
    let long = ".count(.range(_, 1, 35000), _)";
    for (told, receiver, seen) in [
        (["x", "y"], format!("!g. +!g <- {long}."), "believes(b, x & not y)"),
        (["open", "~open"], format!("{{ revise(oldest) }} !g. +!g <- {long}."), "believes(b, open)"),
        (["z", "p"], format!("p. !g. +!g <- {long}; -p; .print(removed)."), "not believes(b, p)"),
    ] {
        let sender = format!("!g. +!g <- .wait(1); .send(b, tell, {}); .send(b, tell, {}).", told[0], told[1]);
        assert_eq!(
            verdict(&on(&[&sender, &receiver], "", &["verify", "-q", &format!("A<> {seen}")])),
            "holds",
            "{seen}"
        );
    }
}

#[test]
fn no_search_starts_from_what_rests_on_the_tick_in_which_a_start_gets_to_it() {
    for call in
        [r#".at("now +3", {+!g})"#, ".stopMAS(3)", ".stopMAS", ".kill_agent(a, 3)", ".kill_agent(a)", ".clone(b)"]
    {
        let agent = format!("ready.\n!g(.count(.range(_, 1, 50000) & false | {call})).\n+!g(_).");
        let outcome = on(&[&agent], "", &["verify", "-q", "A[] not deadlock"]);
        assert!(outcome.status == 2 && outcome.stderr.contains("for an initial belief or goal"), "{outcome:?}");
        assert!(outcome.stderr.contains("a.asl:2"), "{outcome:?}");
    }
}

#[test]
fn the_first_state_has_all_initial_beliefs_under_any_limit_on_work() {
    let agent = String::from_iter((1..=30).map(|number| format!("p({number}). ")));
    let outcome = on(&[&agent], "", &["verify", "--limit", "work=20", "-q", "A[] believes(a, p(1) & p(30))"]);
    assert_eq!(verdict(&outcome), "holds");
}

#[test]
fn an_agent_that_ends_itself_in_its_start_stays_dead_whoever_makes_it_start() {
    let agents = ["!g. +!g <- .kill_agent(b, 5).", "!g(.count(.kill_agent(b))). +!g(_) <- say(alive)."];
    let outcome = on(&agents, SAY, &["run", "--clock", "virtual"]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""), "{outcome:?}");
}

#[test]
fn the_rest_of_a_turn_is_judged_without_the_agent_that_it_has_killed() {
    let verify = |agent, query| on(&[agent, "alive."], SAY, &["verify", "-q", query]);
    let armed = "!g. +!g <- +armed; !fire. +!fire : .kill_agent(b) <- .abolish(armed).";
    assert_eq!(verdict(&verify(armed, "A[] believes(a, armed) -> believes(b, alive)")), "fails");
    let fired = "!g. +!g : .kill_agent(b) & .asserta(fired) <- -fired.";
    assert_eq!(verdict(&verify(fired, "E<> believes(a, fired) & believes(b, alive)")), "fails");
    assert_eq!(verdict(&verify(fired, "E<> believes(a, fired)")), "holds");
    let twice = verify("!g. +!g : .clone(c) & false. +!g <- .kill_agent(c).", "A[] not believes(c, alive)");
    assert!(twice.status == 2 && twice.stderr.contains("changes the agents or the world twice"), "{twice:?}");
}
