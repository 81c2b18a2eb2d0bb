//! What an agent believes of what it perceives.

use super::{SAY, assert_says, on, verdict};

#[test]
fn a_query_sees_a_percept_however_it_is_looked_up() {
    for query in ["E<> X = lit & X", "E<> .belief(lit)", "E<> .count(lit[source(percept)], 1)"] {
        let outcome = on(&["!g. +!g <- on."], "action on <- +on. percept lit : on.", &["verify", "-q", query]);
        assert_eq!(verdict(&outcome), "holds", "{query}");
    }
}

#[test]
fn a_percept_that_nothing_reads_costs_the_fuel_of_a_run() {
    let outcome = on(&["!g. +!g <- .wait(y)."], "p. percept p.", &["verify", "--fuel", "1", "-q", "A<> deadlock"]);
    assert_eq!(verdict(&outcome), "holds");
}

#[test]
fn a_belief_that_poses_as_a_percept_keeps_its_place() {
    let agent = "!g. +!g <- put(1); +p(3)[source(percept)]; nop; .findall(X, p(X), All); say(All).";
    let world = "percept p(X). action put(X) <- +p(X). action nop. action say(X) <- +said(X); .print(X).";
    assert_eq!(on(&[agent], world, &["run"]).stdout, "[world] [3,1]\n");
    assert_eq!(verdict(&on(&[agent], world, &["verify", "-q", "A<> said([3, 1])"])), "holds");
}

#[test]
fn the_checker_has_the_beliefs_of_a_run_where_percepts_have_annotations() {
    for (beliefs, step, percepts, asked) in [
        ("", "off", "percept p[x] : true. percept p : on.", "p"),
        ("p[y].", "-p[x]", "percept p[x] : on.", "p[x]"),
        ("p(f[x]).", "off", "percept p(f) : on. percept p(f[x]) : on.", "p(_)[source(percept)]"),
    ] {
        let agent = format!("{beliefs} !g. +!g <- nop; {step}; nop; nop; .count({asked}, N); say(N).");
        let world = format!("on. {percepts} action nop. action off <- -on. action say(N) <- +said(N); .print(N).");
        let said = on(&[&agent], &world, &["run"]).stdout.replace("[world] ", "");
        assert_eq!(
            verdict(&on(&[&agent], &world, &["verify", "-q", &format!("A<> said({said})")])),
            "holds",
            "{agent}"
        );
    }
}

#[test]
fn a_belief_stays_while_any_of_its_percepts_does() {
    for (first, second, expected) in [
        ("p[x]", "p[y]", "[[source(percept),y]]"),
        ("p", "p[y]", "[[source(percept),y]]"),
        ("p[x]", "p", "[[source(percept)]]"),
        ("p[x, y]", "p[y]", "[[source(percept),y]]"),
        ("p", "p[source(percept)]", "[[source(percept)]]"),
    ] {
        let world =
            format!("on(1). on(2). percept {first} : on(1). percept {second} : on(2). action off(N) <- -on(N). {SAY}");
        let agent = "!g. +!g <- off(1); .findall(A, p[|A], Left); off(2); .count(p, 0); say(Left).";
        assert_says(&[agent], &world, expected);
        assert_says(&["!g. +!g <- off; .count(p, N); say(N)."], &format!("{world} action off <- -on(1); -on(2)."), "0");
    }
}

#[test]
fn a_percept_is_the_same_whether_its_string_is_written_or_computed() {
    let world =
        format!(r#"on. percept p("ab") : on. percept p(S) : not on & .concat("a", "b", S). action off <- -on. {SAY}"#);
    assert_says(&["!g. +!g <- off; .wait(1); .count(lost, N); say(N). -p(_) <- +lost."], &world, "0");
}

#[test]
fn a_clone_loses_the_percepts_that_it_does_not_have() {
    let agent = "!g. +!g <- .clone(twin); off; .send(twin, achieve, look). +!look <- .findall(X, p(X), All); say(All).";
    let world = format!(
        "on. percept p(old) : on. percept p(own) : .my_name(a). percept p(all) : true. action off <- -on. {SAY}"
    );
    assert_says(&[agent], &world, "[all]");
}

#[test]
fn a_query_sees_a_percept_that_comes_and_goes_during_one_step() {
    let thinker = "!think. +!think <- ?(.range(X, 1, 50000) & X > 49999). +p <- .print(came).";
    let (agents, world) =
        ([thinker, "!g. +!g <- .wait(1); on; .wait(2); off."], "action on <- +p. action off <- -p. percept p.");
    assert_eq!(on(&agents, world, &["run", "--clock", "virtual"]).stdout, "[a] came\n");
    let outcome = on(&agents, world, &["verify", "-q", "A[] not believes(a, p)"]);
    assert!(verdict(&outcome) == "fails" && outcome.stdout.contains("+p"), "{outcome:?}");
}

#[test]
fn an_idle_agent_does_not_perceive_a_choice_for_ever() {
    let (agents, world) = (["!g. +!g <- go.", ""], "percept p(X) : .choose(X, [1, 2]). action go <- +gone.");
    assert_eq!(verdict(&on(&agents, world, &["verify", "--fairness", "none", "-q", "A<> gone"])), "holds");
}

#[test]
fn a_percept_is_personal_if_a_variable_may_stand_for_my_name() {
    for condition in ["who(F) & not not F", "who(F) & .count(F, 1)"] {
        let world = format!("who(.my_name(a)). percept mine : {condition}. {SAY}");
        assert_says(&["+mine <- say(mine)."], &world, "mine");
    }
}

#[test]
fn a_percept_that_a_variable_has_made_a_fact_counts_once() {
    let (agent, world) = (["!g. +!g <- put(item(key))."], "percept item(X). action put(Fact) <- +Fact.");
    let query = "ltl <> (.count(item(_)) == 1) & [] (.count(item(_)) < 2)";
    assert_eq!(verdict(&on(&agent, world, &["verify", "-q", query])), "holds");
    let hidden = on(&agent, &format!("{world} stuck :- deadlock."), &["verify", "-q", "A[] not stuck"]);
    assert!(hidden.status == 2 && hidden.stderr.contains("deadlock/0"), "{hidden:?}");
}

#[test]
fn quoted_code_in_a_world_hides_no_percept() {
    for data in ["k({+alarm}).", "k({alarm :- fire}).", "k(.asserta(alarm)).", "action x <- .print({+alarm})."] {
        let world = format!("fire. percept alarm : fire. {data}");
        assert_eq!(verdict(&on(&["k."], &world, &["verify", "-q", "A[] alarm"])), "holds", "{data}");
    }
}

#[test]
fn an_action_that_matches_no_clause_of_the_agent_ends_the_turn() {
    let agent = ["action move(home) <- +home. !g. +!g <- move(cliff); .eval(R, at(cliff)); move(home); say(R)."];
    let world = format!("action move(To) <- +at(To). percept at(X). {SAY}");
    assert_says(&agent, &world, "true");
    assert_eq!(verdict(&on(&agent, &world, &["verify", "-q", "A<> did(a, move(cliff))"])), "holds");
}

#[test]
fn a_percept_that_a_rule_or_a_variable_would_miss_is_refused_where_any_name_may_come() {
    for world in ["percept alarm : true. action put(F) <- +F.", "shown(alarm). percept X : shown(X)."] {
        let outcome = on(&["+alarm."], world, &["verify", "-q", "A[] not (F = (alarm | false) & F)"]);
        assert!(outcome.status == 2 && outcome.stderr.contains("`alarm/0`"), "{outcome:?}");
        assert_eq!(verdict(&on(&["+alarm."], world, &["verify", "-q", "A[] F = alarm & F & alarm"])), "holds");
    }
    let world = |percept| format!("seen :- alarm. action put(F) <- +F. {percept}");
    let verify = |percept| on(&["!g. +!g <- put(alarm)."], &world(percept), &["verify", "-q", "A<> seen"]);
    assert_eq!(verify("percept alarm : true.").status, 2);
    assert_eq!(verdict(&verify("percept alarm.")), "holds");
}

#[test]
fn an_idle_agent_keeps_no_drawn_percept_that_the_facts_have_ruled_out() {
    let world = "low(1). percept r(X) : low(L) & .choose(X, [L, L + 1]). action bump <- -+low(2). action check.";
    let idle = "-r(1) : system.time > 2 <- .print(late). !g. +!g <- .wait(9).";
    let other = "!g. +!g <- .wait(1); bump; .wait(3); check.";
    for seed in 0..25 {
        let outcome = on(&[idle, other], world, &["run", "--clock", "virtual", "--seed", &seed.to_string()]);
        assert_eq!((outcome.status, &*outcome.stdout), (0, ""), "{seed}");
    }
    let query = "A[] not (did(b, check) & believes(a, r(1)))";
    assert_eq!(verdict(&on(&["-r(1). !g. +!g <- .wait(9).", other], world, &["verify", "-q", query])), "holds");
}

#[test]
fn a_percept_and_a_fact_that_is_added_unseen_are_one_with_all_their_annotations() {
    let agent = ["!g. +!g <- try(.asserta(pipe[old])); try(.asserta(s(3)))."];
    let world = "action try(G) <- ?G. percept pipe[hot] : true. percept s(1) : true.";
    for formula in ["pipe[hot] & pipe[old] & .count(pipe, 1) & .count(pipe[_], 3)", "s(1) & s(3) & .count(_, 3)"] {
        assert_eq!(verdict(&on(&agent, world, &["verify", "-q", &format!("A<> {formula}")])), "holds", "{formula}");
    }
}

#[test]
fn asking_for_a_percept_does_not_excuse_a_rule_that_would_miss_it() {
    let (agent, world) = (
        ["!g. +!g <- report(.count(s(_)))."],
        "percept s(1) : true. r :- s(_). action put(F) <- +F. action report(_). n::k.",
    );
    let verify = |formula: &str| on(&agent, world, &["verify", "-q", &format!("E<> {formula}")]);
    assert_eq!(verify("s(_) & r").status, 2);
    for formula in ["s(_) & did(a, report(.count(s(_))))", ".count(_::s(_), 1) & .count(_::_, 2) & .belief(s(1))"] {
        assert_eq!(verdict(&verify(formula)), "holds", "{formula}");
    }
}

#[test]
fn a_percept_is_never_missed_behind_a_fact_of_another_sign_or_namespace_or_a_free_variable() {
    let verify =
        |world: &str, query| on(&["!g. +!g <- go."], &format!("action go <- +w. {world}"), &["verify", "-q", query]);
    for (world, query) in [
        ("percept ~p : w. p :- false.", "A[] not (F = (~p & true) & F)"),
        ("percept m::p : w. p :- false.", "A[] not (F = (m::p & true) & F)"),
        ("percept m::p : w. p :- false.", "A[] not (F = (_::p & true) & F)"),
        ("percept ~p : w. p. r(F) :- F.", "A[] not r(~p)"),
        ("percept s : w.", "A[] not (F = (X & true) & F & X = s)"),
        ("percept s : w.", "A[] not (F = .belief(s) & F)"),
        ("percept s : w. r :- X & X = s.", "A[] not r"),
    ] {
        let outcome = verify(world, query);
        assert!(outcome.status == 2 && outcome.stderr.contains("would miss it"), "{query} {outcome:?}");
    }
    for rule in ["r :- p.", "r -< p."] {
        assert_eq!(verdict(&verify(&format!("percept ~p : w. p. {rule}"), "A[] r & p")), "holds");
    }
}

#[test]
fn a_percept_is_each_agents_own_however_it_comes_to_my_name() {
    let agents = ["!g. +!g <- shut; !look. +!look : open <- say(sees). +!look <- say(blind).", "+open <- +saw; look."];
    for world in [
        "open -< true. e -< u. u :- v. v. ~u :- .my_name(a). percept open.",
        "open -< true. trusted :- open. ~trusted :- .my_name(a). percept open.",
        "open -< true. trusted :- open. ~trusted :- closed & .my_name(a). percept open.",
        "percept open : not jason.stdlib.my_name(a).",
    ] {
        let world = format!("{SAY} action shut <- +closed. action look. {world}");
        assert_says(&agents, &world, "blind");
        assert_eq!(verdict(&on(&agents, &world, &["verify", "-q", "A<> believes(b, saw)"])), "holds", "{world}");
    }
}

#[test]
fn a_limit_in_a_percept_counts_only_if_an_agent_perceives_then() {
    let world = "r :- r & x. action arm <- +armed. percept p : armed & r.";
    for (agent, expected) in [("!g. +!g : .stopMAS <- arm.", (0, "holds")), ("!g. +!g <- arm.", (3, "fails"))] {
        let status = on(&[agent], world, &["run", "--limit", "rule-depth=100"]).status;
        let outcome = on(&[agent], world, &["verify", "--limit", "rule-depth=100", "-q", "A[] not overflow"]);
        assert_eq!((status, verdict(&outcome)), expected, "{agent}");
    }
}
