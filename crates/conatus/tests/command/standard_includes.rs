//! The files that programs include from Jason's jar, under `conatus run`.

use crate::support::{conatus_in, folder_with, run_agent};

const TESTER: &str = r#"{ include("$jasonJar/test/jason/inc/tester_agent.asl") }"#;

#[test]
fn a_tester_runs_its_own_tests() {
    let tests = "@[test] +!a <- .print(a); !assert_equals(1, 1).\n+!other <- .print(no).\n@b[test] +!b <- .print(b).";
    let outcome = run_agent(&format!("{TESTER}\n{TESTER}\n{tests}"), &[]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, "[main] a\n[main] b\n"), "{outcome:#?}");
    assert!(outcome.stderr.contains("assertions: 1 passed, 0 failed"), "{outcome:#?}");
}

#[test]
fn a_false_assertion_or_a_failed_test_fails_the_run() {
    let outcome = run_agent(&format!("{TESTER}\n@[test] +!a <- ?gone.\n@[test] +!b <- !assert_equals(1, 2)."), &[]);
    assert_eq!(outcome.status, 1);
    for part in ["the test a failed at gone (test_goal_failed)", "at main.asl:3", "expected: 1", "actual: 2"] {
        assert!(outcome.stderr.contains(part), "{part}: {outcome:#?}");
    }
}

#[test]
fn the_manager_runs_a_folder_of_testers() {
    let project = r#"MAS tests {
        agents: test_manager [goals="create_tester_agents(\"./tests\",\".*.asl\",\"/inc\")", beliefs="shutdown_delay(5)"];
        aslSourcePath: "$jasonJar/test/jason/inc";
    }"#;
    for (body, status, report) in [("!force_pass", 0, "2 passed, 0 failed"), (".wait(never)", 1, "two did not finish")]
    {
        let tester = |body| format!("{{ include(\"tester_agent.asl\") }} @[test] +!t <- {body}.");
        let folder = folder_with(&[
            ("tests.mas2j", project.to_owned()),
            ("tests/one.asl", tester("!force_pass")),
            ("tests/two.asl", tester(body)),
            ("tests/inc/skipped.asl", tester("!force_failure")),
        ]);
        let outcome = conatus_in(folder.path(), &["run", "tests.mas2j", "--clock", "virtual"]);
        assert!(outcome.status == status && outcome.stderr.contains(report), "{outcome:#?}");
    }
}

#[test]
fn the_template_and_the_mail_plans_can_be_included() {
    let source = r#"{ include("$jasonJar/templates/agent") } { include("$jason/asl/kqmlPlans.asl") }
        !post. +!post <- .wait(1); .send(self, tell, news). +news <- .print(heard)."#;
    assert_eq!(run_agent(source, &[]).stdout, "[main] hello world.\n[main] heard\n");
}

#[test]
fn an_unknown_packaged_file_is_an_error() {
    let cases = [
        ("$jasonJar/test/jason/inc/other.asl", "not among the files of Jason's that are built in"),
        ("$jacamoJar/templates/common-cartago.asl", "in the Java package `$jacamoJar`"),
    ];
    for (name, message) in cases {
        let outcome = run_agent(&format!("{{ include(\"{name}\") }}"), &[]);
        assert!(outcome.status == 2 && outcome.stderr.contains(message), "{outcome:#?}");
    }
}
