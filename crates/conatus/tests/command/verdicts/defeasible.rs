//! What the defeasible reasoner keeps between queries, which no program may see.

use super::{SAY, assert_says, on, verdict};
use crate::support::{conatus_in, folder_with};

#[test]
fn a_warrant_sees_a_change_to_a_collection_in_a_fact() {
    let agent = "ready -< need(S) & have(S). !g.
        +!g <- .set.add(N, tea); .set.create(H); +need(N); +have(H); not ready; nop; .set.add(H, tea);
            if (ready) { say(yes) } else { say(no) }.";
    assert_says(&[agent], &format!("action nop. {SAY}"), "yes");
}

#[test]
fn an_earlier_warrant_changes_nothing_at_a_limit() {
    let agent = |earlier: &str| {
        format!(
            "g -< z(1). !m. +!m <- {earlier}; for (.range(I, 2, 100)) {{ +z(I); +~z(-I) }}; nop; not g; say(done).
            -!m <- say(limit)."
        )
    };
    let (world, mut results) = (format!("action nop. {SAY}"), std::collections::BTreeSet::new());
    for limit in ["work=1000", "work=1600", "stack=3000", "stack=6000"] {
        let with = |earlier, command: &[&str]| on(&[&agent(earlier)], &world, &[command, &["--limit", limit]].concat());
        let said = with("true", &["run"]).stdout;
        assert_eq!(with("not g", &["run"]).stdout, said, "{limit}");
        let query = format!("A<> said({})", said.replace("[world] ", ""));
        assert_eq!(verdict(&with("not g", &["verify", "-q", &query])), "holds", "{limit}");
        results.insert(said);
    }
    assert_eq!(results.len(), 2);
}

#[test]
fn the_checker_refuses_a_check_that_a_run_may_be_spared() {
    let facts = String::from_iter((0..400).map(|number| format!("n({number}). ")));
    let agent = format!("{facts} g -< p. p :- n(X) & n(Y) & n(Z) & X + Y + Z < 0. ~p :- r. r. !m. +!m <- not g.");
    let outcome = on(&[&agent], "", &["verify", "-q", "A[] not overflow"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("for contradictions reaches a limit"), "{outcome:?}");
}

#[test]
fn the_first_question_to_a_file_gets_the_answer_of_the_second() {
    let facts = String::from_iter((1..30).map(|number| format!("z({number}). ~z(m{number}). ")));
    let agent = r#"!m. +!m <- .ask("k.delp", [], g(1), A); .ask("k.delp", [], g(1), B); .print(A, " ", B)."#;
    let folder = folder_with(&[("k.delp", &*format!("g(X) -< z(X). {facts}")), ("a.asl", agent)]);
    let printed = |work| conatus_in(folder.path(), &["run", "a.asl", "--limit", &format!("work={work}")]).stdout;
    let results = std::collections::BTreeSet::from_iter((1..40).map(|step| printed(20 * step)));
    assert_eq!(Vec::from_iter(results), ["[a] limit limit\n", "[a] yes yes\n"]);
}
