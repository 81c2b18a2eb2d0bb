//! What goes with an answer.

use conatus_defeasible::{Answer, Budget};
use conatus_syntax::delp::parse_query;

use crate::{ask, load};

#[test]
fn invalid_lists_every_pair_of_a_set_by_its_older_member() {
    let reply = ask(&load("p."), "[[+(a, ~b, c, b, ~a)], p]");
    assert_eq!(
        (reply.answer, reply.conflicts),
        (Answer::Invalid, vec![vec!["a".into(), "~a".into()], vec!["~b".to_owned(), "b".into()]])
    );
}

#[test]
fn a_conflict_through_strict_rules_is_minimal_and_oldest_first() {
    let reply = ask(&load("~dry <- rain, outside. calm."), "[[+(outside, idle, dry, rain)], calm]");
    assert_eq!(reply.conflicts, [["outside", "dry", "rain"]]);
}

#[test]
fn a_context_can_hide_a_contradiction_or_bring_a_constant_that_makes_one() {
    assert_eq!(ask(&load("p. ~p. q."), "[[-(p)], q]").answer, Answer::Yes);
    let program = load("p(X). ~p(X) <- q. q. r.");
    assert_eq!(
        [ask(&program, "r").answer, ask(&program, "[[+((s -< t(a)))], r]").answer],
        [Answer::Yes, Answer::Invalid]
    );
}

#[test]
fn each_operator_says_what_it_set_aside() {
    let reply = ask(&load("a. b. c. d."), "[[+(~a, e), *(~b, f), -(c, g)], d]");
    assert_eq!(reply.set_aside, [["a"], ["~b"], ["c"]]);
}

#[test]
fn a_name_that_only_a_hidden_clause_has_is_unknown() {
    let program = load("p(a). p(b). p(b). q(X) -< p(X), r(X).");
    let answers = ["[[-(p(b))], p(b)]", "[[-((q(Y) -< r(Y), p(Y)))], q(a)]", "q(b)"].map(|it| ask(&program, it).answer);
    assert_eq!(answers, [Answer::Unknown, Answer::Unknown, Answer::Undecided]);
}

#[test]
fn instances_come_in_term_order_and_respect_repeated_variables() {
    let program = load("e(b,b). e(10,10). e(9,9). e(a,b). e(\"s\",\"s\"). e(-1.5,-1.5). p(X,Y) -< e(X,Y). ~p(9,9).");
    assert_eq!(ask(&program, "p(X,X)").instances.unwrap(), ["p(-1.5,-1.5)", "p(10,10)", "p(\"s\",\"s\")", "p(b,b)"]);
    assert_eq!(ask(&program, "p(_,_)").instances.unwrap().len(), 5);
}

#[test]
fn any_budget_gives_the_answer_or_a_limit() {
    let (program, query) = (load("a. b. p -< a. ~p -< a, q. q -< b. ~q -< a, b."), parse_query("p").unwrap());
    let by_work = (0..400).map(|work| (Budget { work, ..Budget::default() }, "work"));
    let by_memory = (0..800).map(|memory| (Budget { memory, ..Budget::default() }, "memory"));
    let mut answered = 0;
    for (budget, limit) in by_work.chain(by_memory) {
        let reply = program.ask(&query, budget);
        answered += usize::from(reply.answer == Answer::Yes);
        assert!(reply.answer == Answer::Yes || reply.limit.as_deref() == Some(limit), "{budget:?} gives {reply:?}");
    }
    assert!((1..1000).contains(&answered));
}
