//! `conatus test`

use quick_xml::events::Event;

use crate::support::{Outcome, conatus_in, folder_with};

const TESTER: &str = r#"{ include("$jasonJar/test/jason/inc/tester_agent.asl") }"#;

fn test_files(files: &[(&str, &str)], flags: &[&str]) -> Outcome {
    conatus_in(folder_with(files).path(), &[&["test"], flags].concat())
}

fn test_source(source: &str, flags: &[&str]) -> Outcome {
    test_files(&[("t.asl", source)], &[&["t.asl"], flags].concat())
}

#[track_caller]
fn assert_ends(outcome: &Outcome, status: i32, lines: &[&str]) {
    assert_eq!((outcome.status, outcome.stdout.lines().collect::<Vec<_>>()), (status, lines.to_vec()), "{outcome:#?}");
}

#[test]
fn tests_run_in_order_with_or_without_the_tester() {
    let tests = "@[test] +!first <- +seen; .print(hidden).\n@named[test] +!second <- !assert_true(seen).";
    for include in ["", TESTER, r#"{ include("tester_agent.asl") }"#, r#"{ include("test_assert.asl") }"#] {
        let outcome = test_source(&format!("{include}\n{tests}"), &[]);
        assert_ends(&outcome, 0, &["ok    t.asl::first", "ok    t.asl::second", "2 passed, 0 failed; 1 assertion"]);
        assert_eq!(outcome.stderr, "");
    }
    assert!(test_source(tests, &["--show-output"]).stderr.contains("[t] hidden"));
}

#[test]
fn true_assertions_pass() {
    let source = "age(ann, 30). shop::open.
        @[test] +!all <-
            !assert_equals(f(2), f(1 + 1)); !assert_equals([a, b], [b, a]); !assert_equals(1, 1.05, 0.1);
            !assert_not_equals(a, b); !assert_not_equals([a], [a, b]);
            !assert_true(age(ann, Age) & Age > 18); !assert_false(.ground(Age)); !assert_true(shop::open);
            !assert_false(age(bo, _)); !assert_false(shop::closed); !assert_false(open); !assert_true(true);
            .set.add(Set, 1); !assert_contains(Set, 1); !assert_contains([f(1)], f(_)); !assert_not_contains([1], 2);
            !assert_greater_than(2, 1); !assert_greater_than_equals(2, 2); !assert_between(2, 1, 2); !force_pass;
            !check_performance(nap, 4, Time); !assert_equals(5000000, Time).
        +!nap <- .wait(5).";
    let summary = "1 passed, 0 failed; 20 assertions; 1 of 1 plan reached";
    assert_ends(&test_source(source, &[]), 0, &["ok    t.asl::all", summary]);
}

#[test]
fn a_false_assertion_shows_its_place_and_both_values() {
    let cases = [
        ("assert_equals(3, 2 + 2)", "expected 3, actual 4"),
        (r#"assert_equals("a", a)"#, r#"expected "a", actual a"#),
        ("assert_equals([a], [a, b])", "expected [a], actual [a,b]"),
        ("assert_equals([a, b], [a])", "expected [a,b], actual [a]"),
        ("assert_equals([], none)", "expected [], actual none"),
        ("assert_equals(1, 2, 0.5)", "expected a number within 0.5 of 1, actual 2"),
        ("assert_not_equals(a, a)", "expected anything but a, actual a"),
        ("assert_not_equals([a, b], [b, a])", "expected other items than [a,b], actual [b,a]"),
        ("assert_true(age(bo, 3))", "expected an answer to age(bo,3), actual none"),
        ("assert_true(Free)", "expected a formula, actual a free variable"),
        ("assert_false(age(ann, Age))", "expected no answer to age(ann,Age), actual age(ann,30)"),
        ("assert_false(1 < 2)", "expected no answer to (1 < 2), actual (1 < 2)"),
        ("assert_contains([1], 2)", "expected a list or set with 2, actual [1]"),
        ("assert_not_contains(word, 2)", "expected a list or set without 2, actual word"),
        ("assert_greater_than(word, 1)", "expected a number above 1, actual word"),
        ("assert_greater_than_equals(0, 1)", "expected a number of at least 1, actual 0"),
        ("assert_between(3, 1, 2)", "expected a number in the range [1,2], actual 3"),
        (r#"force_failure("two\nlines")"#, r"two\nlines"),
    ];
    for (assertion, cause) in cases {
        let outcome = test_source(&format!("age(ann, 30).\n@[test] +!t <-\n !{assertion};\n !force_pass."), &[]);
        assert_ends(&outcome, 1, &[&format!("FAIL  t.asl::t: t.asl:3: {cause}"), "0 passed, 1 failed; 2 assertions"]);
        assert!(outcome.stderr.contains(&format!("at t.asl:3: !{assertion}")), "{outcome:#?}");
    }
}

#[test]
fn a_test_that_cannot_finish_fails_and_the_next_one_runs() {
    let cases = [
        ("?missing", "+!bad failed: a test goal has no answer"),
        ("!unknown", "there is no plan for it"),
        (".wait(never)", "never finishes: it is still in .wait(never)"),
        (".suspend", "never finishes: it is still suspended"),
        (".drop_intention", "its intention was dropped"),
        (".my_name(Me); .kill_agent(Me)", "its agent killed"),
        (".stopMAS", ".stopMAS ended the run"),
        ("while (true) { .print(again) }", "did not finish in 0.5 s"),
        ("while (true) { .wait(1000) }", "did not finish in 0.5 s"),
        ("while (true) { .send(self, signal, ping) }", "did not finish in 0.5 s"),
        ("?deep(0)", "rule-depth limit"),
        ("!!unknown", "there is no plan for it"),
    ];
    for (body, cause) in cases {
        let source =
            format!("deep(N) :- deep(N + 1) & N > 0.\n@[test] +!bad <- {body}.\n@[test] +!good <- !force_pass.");
        let outcome = test_source(&source, &["--timeout", "0.5", "--limit", "rule-depth=100"]);
        let lines: Vec<_> = outcome.stdout.lines().collect();
        assert_eq!(outcome.status, 1, "{body}: {outcome:#?}");
        assert!(lines[0].starts_with("FAIL  t.asl::bad: t.asl:") || body == "!!unknown", "{body}: {lines:?}");
        assert!(lines[0].contains(cause), "{body}: {lines:?}");
        assert_eq!(lines[1], "ok    t.asl::good", "{body}");
    }
}

#[test]
fn an_atomic_plan_that_waits_for_ever_fails_the_test_that_it_blocks() {
    let outcome = test_source("@[test] +!t <- !!hog; .wait(5).\n@[atomic] +!hog <- .wait(never).", &[]);
    assert!(outcome.status == 1 && outcome.stdout.contains("never finishes"), "{outcome:#?}");
    assert!(outcome.stderr.contains("it is in an atomic plan"), "{outcome:#?}");
}

#[test]
fn a_test_whose_plan_never_runs_does_not_pass() {
    let outcome = test_source("@[test] +!same <- !force_pass.\n@[test] +!same <- !force_failure.", &[]);
    assert!(outcome.stdout.contains("FAIL  t.asl::same: t.asl:2: this plan never ran"), "{outcome:#?}");
    let outcome = test_source("@[test] +!t : false <- !force_pass.", &[]);
    assert!(outcome.stdout.contains("no plan for it applies"), "{outcome:#?}");
    let outcome = test_source("@[test] +!t : false <- !force_failure.\n@[test] +!t <- !force_pass.", &[]);
    assert_ends(&outcome, 0, &["ok    t.asl::t", "1 passed, 0 failed; 1 assertion"]);
}

#[test]
fn a_handled_failure_passes_and_a_catch_all_plan_takes_no_assertion() {
    let outcome = test_source("@[test] +!t <- .fail.\n-!t[error(E)] <- !assert_equals(ia_failed, E).", &[]);
    assert_eq!(outcome.status, 0, "{outcome:#?}");
    let outcome = test_source("@[test] +!t <- !assert_equals(1, 2).\n+!_.\n-!_.", &[]);
    assert!(outcome.stdout.contains("expected 1, actual 2"), "{outcome:#?}");
}

#[test]
fn intentions_go_on_for_a_while_after_the_last_test() {
    let source = "!patrol.\n+!patrol <- .wait(100); !patrol.
        @[test] +!t <- .wait(86400); !!late.\n+!late <- .wait(1500); !force_failure(late).";
    assert!(test_source(source, &[]).stdout.starts_with("FAIL  t.asl::t: t.asl:4: late"));
    assert_eq!(test_source(source, &["--settle", "1000"]).status, 0);
}

#[test]
fn each_file_has_a_fresh_system_and_mock_agents() {
    let source = "@[test] +!t <- !assert_false(seen); +seen; .all_names([_]); !assert_equals(0, system.time);
        !create_mock_agent(echo); .send(echo, tellHow, {+!say(X)[source(To)] <- .send(To, tell, said(X))});
        .send(echo, achieve, say(hi)); !wait_idle(echo); !assert_true(said(hi)).";
    let outcome = test_files(&[("b.asl", source), ("a.asl", source)], &[]);
    assert_ends(&outcome, 0, &["ok    a.asl::t", "ok    b.asl::t", "2 passed, 0 failed; 6 assertions"]);
}

#[test]
fn a_test_includes_its_agent_and_unreached_plans_are_listed() {
    let files = [
        ("shop.mas2j", r#"MAS shop { agents: till; aslSourcePath: "agents"; }"#),
        ("agents/till.asl", "+!open <- +open.\n+!close <- -open.\n+!count."),
        ("agents/unrelated.asl", "this does not parse"),
        ("build/copy.asl", "@[test] +!stale <- .fail."),
        ("tests/a.asl", r#"{ include("till.asl") } @[test] +!opens <- !open; !assert_true(open)."#),
        ("tests/b.asl", r#"{ include("../agents/till.asl") } @[test] +!closes <- !close."#),
    ];
    let outcome = test_files(&files, &[]);
    let summary = "2 passed, 0 failed; 1 assertion; 2 of 3 plans reached";
    assert_ends(&outcome, 0, &["ok    tests/a.asl::opens", "ok    tests/b.asl::closes", summary]);
    assert!(
        outcome.stderr.ends_with("no test reached these plans\n    agents/till.asl:3: +!count\n\n"),
        "{outcome:#?}"
    );
}

#[test]
fn filters_choose_by_file_and_name() {
    let files = [("a.asl", "@[test] +!one. @[test] +!two."), ("b.asl", "@[test] +!one.")];
    let summary = "2 passed, 0 failed; 0 assertions";
    assert_ends(&test_files(&files, &["-f", "::one"]), 0, &["ok    a.asl::one", "ok    b.asl::one", summary]);
    assert_ends(
        &test_files(&files, &["-f", "two", "-f", "b.asl"]),
        0,
        &["ok    a.asl::two", "ok    b.asl::one", summary],
    );
}

#[test]
fn unusable_input_has_status_two() {
    let good = ("good.asl", "@[test] +!t.");
    let cases: [(&[_], &[_], _); 8] = [
        (&[good], &["missing"], "cannot read missing"),
        (&[good], &["-f", "other"], "no test matches the filter"),
        (&[good], &["--timeout", "0"], "seconds above 0"),
        (&[good], &["--junit", "good.asl/report.xml"], "cannot write"),
        (&[("plain.asl", "+!g.")], &[], "no test was found"),
        (&[good, ("bad.asl", "@[test +!t <- (.")], &[], "bad.asl:1"),
        (&[("bad.asl", "@[test] +belief.")], &[], "a test must be a plan for a named, public goal"),
        (&[("bad.asl", r#"{ include("gone.asl") } @[test] +!t."#)], &[], "cannot find `gone.asl`"),
    ];
    for (files, flags, message) in cases {
        let outcome = test_files(files, flags);
        assert!(outcome.status == 2 && outcome.stderr.contains(message), "{message}: {outcome:#?}");
    }
}

#[test]
fn junit_is_well_formed_whatever_the_text() {
    let source =
        "@[test] +!fine.\n@[test] +!odd(\"<&>\") <- .print(\"]]>\u{1}\u{ffff}é\"); !force_failure(\"\\\"<\u{8}\").";
    let folder = folder_with(&[("a&b.asl", source), ("broken.asl", "@[test] +!t <- (.")]);
    assert_eq!(conatus_in(folder.path(), &["test", "--junit", "out/report.xml"]).status, 2);
    let xml = std::fs::read_to_string(folder.path().join("out/report.xml")).unwrap();
    assert!(!xml.contains(['\u{1}', '\u{8}', '\u{ffff}']) && !xml.contains("]]>"), "{xml}");
    assert!(xml.contains(r#"<testsuites tests="3" failures="1" errors="1""#), "{xml}");
    assert!(xml.contains(r#"name="odd(&quot;&lt;&amp;&gt;&quot;)" classname="a&amp;b.asl""#), "{xml}");
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), 0);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => elements += usize::from(tag.attributes().all(|it| it.is_ok())),
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(elements, 9, "{xml}");
}
