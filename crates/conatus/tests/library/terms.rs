use conatus::{Literal, Term};

use crate::support::{literal, run_agent};

const SAMPLES: [&str; 8] = [
    r#"f(1,"1",one,[1],-0.5,1.0E-9)"#,
    "ns::~p(a)[k(1),source(b)]",
    r#""say \"hi\"\n""#,
    "'Big city'([],[[]])",
    "p(X,Y,X)",
    "((a & (not b)) | (n < 3))",
    "~q",
    "9007199254740992",
];

#[test]
fn a_term_prints_as_it_was_parsed_and_survives_json() {
    for text in SAMPLES {
        let term: Term = text.parse().unwrap();
        assert_eq!(term.to_string(), text);
        assert_eq!(serde_json::from_str::<Term>(&serde_json::to_string(&term).unwrap()).unwrap(), term);
    }
    for number in [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 0.1 + 0.2] {
        let copy: Term = serde_json::from_str(&serde_json::to_string(&Term::Number(number)).unwrap()).unwrap();
        assert_eq!(copy.to_string(), Term::Number(number).to_string());
    }
}

#[test]
fn a_term_leaves_an_agent_and_comes_back_unchanged() {
    for text in SAMPLES {
        let source = format!("!g. +!g <- T = w({text}); .print(t.show(T)); .print(T); .print(t.same(T)).");
        let lines = run_agent(&source, |builder| {
            builder.function("t.show", |term: Term| term.to_string()).function("t.same", |term: Term| term)
        });
        assert_eq!(lines[0], format!("a: w({text})"));
        assert_eq!(lines[1], lines[2]);
    }
}

#[test]
fn what_is_not_a_value_is_refused_with_the_cause() {
    let error = |text: &str| text.parse::<Literal>().unwrap_err().to_string();
    assert_eq!(error("f(1 + 2)"), "arithmetic cannot be used outside an agent, at byte 2");
    assert_eq!(error("f([a|T])"), "a list with an open tail cannot be used outside an agent, at byte 5");
    assert_eq!(error("3"), "3 is not a literal, at byte 0");
    assert_eq!(literal("f(1.5)").argument::<i64>(0).unwrap_err(), "argument 1 of f must be a whole number, not 1.5");
    assert_eq!(literal("f").argument::<Term>(0).unwrap_err(), "f has no argument 1");
}

#[test]
fn a_term_that_is_too_deep_or_has_no_value_fails_its_action() {
    let source = "!g(0, 58). !g(0, 59). !h. +!h <- .set.create(S); act(S).
        +!g(T, 0) <- act(T); .print(done).  +!g(T, N) <- !g(f(T), N - 1).
        -!g(_, 0)[error_msg(M)] <- .print(M).  -!h[error_msg(M)] <- .print(M).";
    let mut lines = run_agent(source, |builder| builder.environment(conatus::Action::succeed));
    lines.sort();
    let too_deep = "a: a term that enters or leaves an agent can nest at most 60 levels deep";
    assert_eq!(lines, ["a: a set, map or queue cannot leave the agent", too_deep, "a: done"]);
}
