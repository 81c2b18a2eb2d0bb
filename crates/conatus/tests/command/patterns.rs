//! Goal patterns that are written wrongly. The cases show those that work.

use crate::support::run_agent;

#[test]
fn misuse_is_explained() {
    let lines = [
        "{ dg(g) }",
        "{ begin dg } { end }",
        "{ begin smc(g) } { end }",
        "{ begin bc(g, best(g)) } { end }",
        r#"{ begin sga("+t", "a &", g) } { end }"#,
    ];
    let outcome = run_agent(&lines.join("\n"), &[]);
    assert_eq!(outcome.status, 2);
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(outcome.stderr) });
}
