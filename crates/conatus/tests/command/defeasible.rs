//! Defeasible beliefs in agents, and `.ask` of a file.

use crate::support::{Outcome, conatus_in, folder_with, run_agent};

/// What an agent prints, which must have no warning.
#[track_caller]
fn lines(source: &str) -> Vec<String> {
    printed(run_agent(source, &[]))
}

#[track_caller]
fn printed(outcome: Outcome) -> Vec<String> {
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""), "{}", outcome.stdout);
    outcome.stdout.lines().map(|line| line.split_once("] ").unwrap().1.to_owned()).collect()
}

fn command(files: &[(&str, &str)], arguments: &[&str]) -> Outcome {
    conatus_in(folder_with(files).path(), arguments)
}

const ROADS: &str = "road(r2). road(r1). take(R) -< road(R). ~take(R) -< road(R) & jam(R).\n";

#[test]
fn contexts_tests_rules_and_formulas_in_variables_see_what_is_warranted() {
    let source = "can_go :- take(_). !main.
        +!main : take(First) <- .print(First); +jam(r1); ?take(Next); .print(Next); ?~take(r1);
            Formula = take(r1); if (not Formula & can_go) { .print(changed) };
            +take(r1)[source(boss)]; ?take(R)[source(boss)]; .print(R); .print(.count(take(_))).";
    assert_eq!(lines(&format!("{ROADS}{source}")), ["r1", "r2", "changed", "r1", "2"]);
}

#[test]
fn waits_and_preserves_follow_the_facts_behind_a_warrant() {
    let source = "!drive. !traffic.
        +!drive <- preserve (take(r1)) { .wait(100) }; .print(never).
        -!drive[error(E)] <- .print(E, \" at \", system.time); .wait(take(r1)); .print(clear, \" at \", system.time).
        +!traffic <- .wait(5); +jam(r2); .wait(5); +jam(r1); .wait(5); -jam(r1).";
    assert_eq!(lines(&format!("{ROADS}{source}")), ["condition_lost at 10", "clear at 15"]);
}

#[test]
fn a_contradiction_that_the_rules_reach_withdraws_every_warrant_with_a_warning() {
    let source = "x. ~x. !main.
        +!main <- ?take(r1); .answer(x, X); +~road(r2); .answer(take(r1), A); .print(X, \" \", A);
            if (take(r1)) { .print(never) }; !!mend; .wait(take(r1)); .print(mended).
        +!mend <- .wait(1); -~road(r2).";
    let Outcome { status, stdout, stderr } = run_agent(&format!("{ROADS}{source}"), &[]);
    assert_eq!((status, &*stdout), (0, "[main] invalid invalid\n[main] mended\n"));
    assert!(
        stderr.contains("contradict each other") && stderr.contains("~road(r2)") && stderr.contains("main.asl:4"),
        "{stderr}"
    );
}

#[test]
fn plain_rules_are_strict_and_other_rules_and_tests_give_facts() {
    let source = r#"temp(35). size(a, 3). size("b c", 20). size(f(1.5), 4). spot(1). spot(9).
        hot :- temp(T) & T > 30.  near(X, Y) :- math.abs(X - Y) < 2.  ~calm :- alarm | panic.  calm.
        open -< hot.  alarm -< hot.
        fits(X, Half) -< size(X, S) & S < 10 & Half = S / 2 & not broken(X, _).
        ~fits(f(1.5), 2) -< size(f(1.5), 4) & hot.
        close(X) -< spot(Y) & near(X, Y).  safe(X) -< not broken(X, now).
        !main.
        +!main <- !show; -+temp(10); !show; +broken(a, badly); .concat("b ", "c", Text); -size(Text, _); +size(Text, 1); !show;
            ?close(8); ?not close(5); ?safe(stranger).
        +!show <- .answer(open, Open); .answer(alarm, Alarm); .findall([X, H], fits(X, H), All); .print([Open, Alarm, All])."#;
    let expected = [
        "[yes,undecided,[[a,1.5]]]",
        "[undecided,undecided,[[a,1.5],[f(1.5),2]]]",
        r#"[undecided,undecided,[["b c",0.5],[f(1.5),2]]]"#,
    ];
    assert_eq!(lines(source), expected);
}

#[test]
fn a_rule_that_is_added_or_that_rests_on_a_warrant_is_no_obstacle() {
    let source = "idle :- not take(r1) & 1 < 2.  ready :- take(r2) & idle.  !main.
        +!main <- ?not ready; .assertz({ jam(R) :- closed(R) }); ?take(r1); +closed(r1); ?ready; .print(done).";
    assert_eq!(lines(&format!("{ROADS}{source}")), ["done"]);
}

#[test]
fn revision_displaces_the_oldest_facts_whoever_brings_the_new_one() {
    let source = "{ revise(oldest) } on. ~on. rain. dry. ~dry :- rain & outside. ~odd :- odd. !main.
        +!main <- .wait(1); +rain; +outside; .wait(1); +odd; .send(main, tell, on); .wait(1); .asserta(~rain); .wait(1);
            .print(.count(.belief(_))).
        -B[source(_)] <- B =.. [_, Name, _, _]; .print(lost(Name)).
        +odd <- .print(never).";
    assert_eq!(lines(source), ["lost(on)", "lost(dry)", "lost(~on)", "lost(rain)", "3"]);
}

#[test]
fn a_percept_revises_and_a_world_may_reason() {
    let world = "cloud. rain -< cloud. ~rain -< cloud & wind. percept rain. percept ~rain. action blow <- +wind.";
    let agent =
        "{ revise(oldest) } ~wet. wet :- rain. !go. +!go <- .wait(1); blow; ?~rain; .print(dry). -~wet <- .print(wet).";
    let arguments = ["run", "a.asl", "--world", "w.world", "--clock", "virtual"];
    assert_eq!(printed(command(&[("a.asl", agent), ("w.world", world)], &arguments)), ["wet", "dry"]);
}

#[test]
fn a_delp_file_goes_into_a_namespace_as_people_save_it() {
    let program =
        b"\xef\xbb\xbf% Garc\xeda's\r\nBird(tina).\r\nFlies(_x) -< Bird(_x), not sick(_).\r\nsick(tina).n(-2).";
    let agent =
        b"{ include(\"b.delp\", zoo) } !go. +!go : zoo::'Flies'(X) & not 'Flies'(_) & zoo::n(N) <- .print(X, N + 1).";
    let folder = folder_with(&[("b.delp", &program[..]), ("a.asl", agent)]);
    assert_eq!(printed(conatus_in(folder.path(), &["run", "a.asl"])), ["tina-1"]);
}

#[test]
fn what_cannot_be_a_theory_is_an_error_with_its_place() {
    let cases = [
        ("p(f(X)) -< q(X).", "a.asl:1:3", "a variable or a term without any"),
        ("p[a] -< q.", "a.asl:1:1", "cannot have this head"),
        ("q(1) -< a. p -< not q(_).", "a.asl:1:21", "mere test"),
        ("q -< a. idle :- not q. p -< idle.", "a.asl:1:21", "only a plain rule"),
        ("!g. +!g <- +{ p -< q }.", "a.asl:1:17", "cannot be quoted"),
        ("{ revise(newest) }", "a.asl:1:3", "revise(oldest)"),
        ("{ include(\"bad.delp\") }", "bad.delp:1:3", "a strict rule has `<-`"),
        ("!g. +!g <- .ask(\"bad.delp\", [], p, _).", "bad.delp:1:3", "a strict rule has `<-`"),
        ("!g. +!g <- .ask(\"none.delp\", [], p, _).", "a.asl:1:17", "cannot find"),
    ];
    for (source, place, cause) in cases {
        let Outcome { status, stderr, .. } =
            command(&[("a.asl", source), ("bad.delp", "a :- b.")], &["check", "a.asl"]);
        assert!(status == 2 && stderr.contains(place) && stderr.contains(cause), "{source}\n{stderr}");
    }
    let late = command(&[("a.asl", "!g. +!g <- .include(\"b.asl\")."), ("b.asl", "p -< q.")], &["run", "a.asl"]);
    assert!(late.stderr.contains("b.asl:1: a file that is read at run time cannot have defeasible"), "{}", late.stderr);
}

pub(crate) const SHOP: &str = "open. Sells(tea). Sells(\"oat milk\"). buy(X) -< open, Sells(X). ~open <- holiday.";

/// An agent that asks `SHOP` at a place in every way, and what it prints.
pub(crate) fn shopper(place: &str) -> (String, [&'static str; 8]) {
    let source = r#"!main.
        +!main <- !ask([], buy(tea)); !ask([], 'Sells'(_)); !ask([~open[source(me)]], buy(tea));
            !ask([supplement([~open]), "~buy(X) -< open, Sells(X), broke", broke, hide(['Sells'(cake)])], buy(tea));
            !ask([a, ~a, b], open); !ask([holiday], open); !ask([f(g(1))], open);
            !insist.
        +!ask(Context, Query) <- .ask(PLACE, Context, Query, Answer, Details); .print(Answer, " ", Details).
        -!ask(_, _)[error_msg(Message)] : .substring("no function symbols", Message) <- .print(refused).
        +!insist <- .ask(PLACE, [], buy(tea), no); .print(never).
        -!insist <- .print(mismatch)."#;
    let instances = r#"yes ['Sells'("oat milk"),'Sells'(tea)]"#;
    let lines = [
        "yes []",
        instances,
        "undecided []",
        "no []",
        "invalid [[a,~a]]",
        "invalid [[open,holiday]]",
        "refused",
        "mismatch",
    ];
    (source.replace("PLACE", &format!("{place:?}")), lines)
}

#[test]
fn an_agent_asks_a_file() {
    let (source, expected) = shopper("shop.delp");
    assert_eq!(printed(command(&[("a.asl", &source), ("shop.delp", SHOP)], &["run", "a.asl"])), expected);
}

#[test]
fn the_decision_loop_waits_for_news_and_reports_a_conflict_that_it_cannot_resolve() {
    let agent = r#"{ include("$conatus/decision.asl") }
        decision::program("p.delp"). decision::intentions([greet(_)]). decision::facts([]).
        !decision::decide. !news.
        +!news <- .wait(7); !decision::believe(here(ann)).
        +!decision::pursue(greet(Who)) <- .print(Who, " at ", system.time); +decision::rules(["~open <- door"]).
        -!decision::decide[error(invalid_program)] <- .print(unresolved)."#;
    let files = [("a.asl", agent), ("p.delp", "open. door. greet(X) -< here(X).")];
    assert_eq!(printed(command(&files, &["run", "a.asl", "--clock", "virtual"])), ["ann at 7", "unresolved"]);
}

#[test]
fn verify_sees_warranted_literals_and_the_percepts_that_they_rest_on() {
    let world = "percept jam(R). event crash : not jam(r1) <- +jam(r1). action drive(R) <- +drove(R).";
    let agent = format!("{ROADS} !go. +!go : take(R) <- drive(R).");
    let cases = [
        ("A[] (believes(a, take(r2)) | not believes(a, road(_)))", 0),
        ("E<> believes(a, ~take(r1))", 0),
        ("A[] not believes(a, take(r1) & jam(r1))", 0),
        ("E<> drove(r2)", 0),
        ("A[] not believes(a, not take(r1) & road(r1))", 1),
    ];
    for (query, status) in cases {
        let outcome =
            command(&[("a.asl", &agent), ("w.world", world)], &["verify", "a.asl", "--world", "w.world", "-q", query]);
        assert_eq!(outcome.status, status, "{query}: {outcome:?}");
    }
}

#[test]
fn verify_tells_apart_states_that_differ_only_in_which_fact_is_older() {
    let agent = "{ revise(oldest) } ~c :- a & b. !go. +!go <- .choose(L, [[a, b], [b, a]]); for (.member(F, L)) { +F }; .wait(1); +c.";
    for survivor in ["a", "b"] {
        let outcome =
            command(&[("a.asl", agent)], &["verify", "a.asl", "-q", &format!("E<> believes(a, c & {survivor})")]);
        assert_eq!(outcome.status, 0, "{outcome:?}");
    }
}
