//! What valid text parses to.

use conatus_syntax::ast::{Item, Join, Name, Span, StepKind, StepOp, Term, TermKind};
use conatus_syntax::{LineIndex, decode, parse_literals, parse_plan, parse_source, parse_term, parse_trigger};

fn term(text: &str) -> Term {
    parse_term(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The term with every operator in parentheses.
fn grouping(term: &Term) -> String {
    match &term.kind {
        TermKind::Unary(operator, operand) => format!("({} {})", operator.symbol(), grouping(operand)),
        TermKind::Binary(operator, left, right) => {
            format!("({} {} {})", grouping(left), operator.symbol(), grouping(right))
        }
        _ => term.to_string(),
    }
}

fn printed(text: &str) -> Vec<String> {
    let parsed = parse_source(text);
    assert_eq!(parsed.diagnostics, [], "{text}");
    parsed.tree.items.iter().map(Item::to_string).collect()
}

fn body(text: &str) -> Vec<StepKind> {
    parse_plan(&format!("+!g <- {text}")).unwrap().body.into_iter().map(|step| step.kind).collect()
}

fn signs(text: &str) -> Vec<StepOp> {
    body(text).iter().map(|step| if let StepKind::Simple(sign, _) = step { *sign } else { panic!("{text}") }).collect()
}

#[test]
fn operators_group_as_in_jason() {
    for (text, expected) in [
        ("a | b & c | d", "(a | ((b & c) | d))"),
        ("a & b & c", "(a & (b & c))"),
        ("not X < 1 & b", "((not (X < 1)) & b)"),
        ("1 - 2 - 3 * 4 div 5 mod 6", "((1 - 2) - (((3 * 4) div 5) mod 6))"),
        ("-2 ** 3 ** -4", "((- 2) ** (3 ** (- 4)))"),
        ("X=..[a]", "(X =.. [a])"),
        ("X=.5", "(X = 0.5)"),
        ("1--2-+3", "((1 - (- 2)) - (+ 3))"),
    ] {
        assert_eq!(grouping(&term(text)), expected);
    }
}

#[test]
fn printing_keeps_only_the_parentheses_needed() {
    for (text, expected) in [
        ("((a & b)) | (c & (d | e))", "a & b | c & (d | e)"),
        ("(1 - 2) - (3 - 4)", "1 - 2 - (3 - 4)"),
        ("[(1 < 2), (3 + 4)]", "[(1 < 2), 3 + 4]"),
        ("not(not(a))", "not (not a)"),
        ("{(a; (b)); (c |&| d) ||| (e; f)}", "{ a; b; c |&| d ||| (e; f) }"),
    ] {
        assert_eq!(term(text).to_string(), expected);
    }
}

#[test]
fn numbers() {
    for (text, value) in [("007", 7.0), (".5", 0.5), ("1e3", 1000.0), ("1.5E-2", 0.015), ("1e999", f64::INFINITY)] {
        assert_eq!(term(text).kind, TermKind::Number(value));
    }
}

#[test]
fn strings_decode_two_escapes() {
    for (text, value) in [(r#""a\n\"b\"""#, "a\n\"b\""), (r#""\t\\""#, r"\t\\"), (r#""\\n""#, "\\\n"), ("\"é\"", "é")]
    {
        assert_eq!(term(text).kind, TermKind::String(value.into()));
    }
}

#[test]
fn literals_keep_their_parts() {
    let TermKind::Literal(literal) = term("N::~'Big city'(1)[a|T]").kind else { panic!() };
    assert_eq!(literal.namespace, Some(Name::Variable("N".into())));
    assert_eq!((literal.negated, literal.name), (true, Name::Atom("'Big city'".into())));
    assert_eq!(literal.annotations.unwrap().to_string(), "[a | T]");
    assert_eq!(term("::p").to_string(), "this_ns::p");
    assert_eq!(printed("a.b.C. begin. end(true). iffy."), ["a.b.C.", "begin.", "end(true).", "iffy."]);
}

#[test]
fn braces_quote_four_kinds_of_code() {
    for text in ["{}", "{+b}", "{-b}", "{+b;}", "{true}", "{H; T}"] {
        assert!(matches!(term(text).kind, TermKind::Body(_)), "{text}");
    }
    for text in ["{+!g}", "{-!g}", "{+?g}", "{^!g}"] {
        assert!(matches!(term(text).kind, TermKind::Trigger(_)), "{text}");
    }
    for text in ["{@l +b}", "{+b : c}", "{\n-b <- a\n}", "{+!g <: c}", "{@l\n+!g <- a;\n+b}"] {
        assert!(matches!(term(text).kind, TermKind::Plan(_)), "{text}");
    }
    assert!(matches!(term("{\nh :- b}").kind, TermKind::Rule(_)));
}

#[test]
fn every_step_sign() {
    use StepOp::*;
    assert_eq!(
        signs("true; !a; !!a; ?a & b; +a; +<a; +>a; ++a; -a; --a; -+a;"),
        [Do, Achieve, Spawn, Test, Add, AddFirst, AddLast, AddDetached, Remove, RemoveDetached, Replace]
    );
}

#[test]
fn a_constraint_may_start_like_another_step() {
    for text in ["(X + 1) * 2 < Y", "-X < 0", "(-X) < 0", "X\n + 1 > 2", "X\n -1 > 2", ".length(L)\n > 2"] {
        assert_eq!(signs(text), [StepOp::Do], "{text}");
    }
}

#[test]
fn a_sign_on_a_new_line_starts_a_step() {
    assert_eq!(signs(".print(a)\n+b\n-+c\n-d"), [StepOp::Do, StepOp::Add, StepOp::Replace, StepOp::Remove]);
    assert_eq!(signs("X = 1\n-+b(X)\n+B"), [StepOp::Do, StepOp::Replace, StepOp::Add]);
    assert_eq!(signs("?a\n+>b"), [StepOp::Test, StepOp::AddLast]);
    for arithmetic in ["X = A\n-B", "X = 1\n+math.pi", "X = 1\n+ f(2)", "X = (1\n+f(2))"] {
        assert_eq!(signs(arithmetic), [StepOp::Do], "{arithmetic}");
    }
}

#[test]
fn forks_bind_tighter_than_semicolons() {
    let [StepKind::Simple(..), StepKind::Fork(Join::First, branches)] = &body("a; b |&| c |&| d ||| (e; f)")[..] else {
        panic!()
    };
    assert!(matches!(&branches[0][0].kind, StepKind::Fork(Join::All, inner) if inner.len() == 3));
    assert_eq!(branches[1].len(), 2);
}

#[test]
fn a_block_needs_no_semicolon() {
    assert_eq!(
        printed("+!g <- if (a) {b;} elif (c) {} else {d} for (e) {f} -g; while (h) {i};."),
        ["+!g <- if (a) { b } elif (c) { } else { d }; for (e) { f }; -g; while (h) { i }."]
    );
}

#[test]
fn a_brace_after_a_plan_opens_sub_plans_or_a_directive() {
    assert_eq!(
        printed("@[atomic] +!g : c <: d <- a. { +b. { ^!h. } } { include(\"f\") } {begin d(1)} +!h. {end}"),
        ["@[atomic] +!g : c <: d <- a. { +b. { ^!h. } }", "{ include(\"f\") }", "{ begin d(1) }\n+!h.\n{ end }"]
    );
}

#[test]
fn crlf_means_the_same_as_lf() {
    let text = "b(\"one\ntwo\", 'x\ny'). // note\n+!g <-\n a.";
    assert_eq!(printed(&text.replace('\n', "\r\n")), printed(text));
}

#[test]
fn spans_cover_what_was_written() {
    let text = "/* é */ +!g : (a) & b <- !h(1). // end\r\nh :- b.";
    let source = parse_source(text).tree;
    let [Item::Plan(plan), Item::Rule(rule)] = &source.items[..] else { panic!() };
    let spans = [plan.span, plan.trigger.span, plan.context.as_ref().unwrap().span, plan.body[0].span, rule.span];
    let slice = |span: &Span| &text[span.range()];
    assert_eq!(spans.each_ref().map(slice), ["+!g : (a) & b <- !h(1).", "+!g", "(a) & b", "!h(1)", "h :- b."]);
    assert_eq!(source.comments.iter().map(slice).collect::<Vec<_>>(), ["/* é */", "// end"]);
}

#[test]
fn recovery_keeps_the_sound_parts() {
    let parsed = parse_source("a(1 2). b.\n+!g <- c; d(,); e\n+!h.");
    assert_eq!(parsed.tree.items.iter().map(Item::to_string).collect::<Vec<_>>(), ["b.", "+!g <- c; e.", "+!h."]);
}

#[test]
fn fragments() {
    for text in ["+!g <- a", "+!g <- a.", "{ +!g <- a }", "{ +!g <- a. }"] {
        assert_eq!(parse_plan(text).unwrap().to_string(), "+!g <- a.");
    }
    assert_eq!(parse_trigger("-?g(X)").unwrap().to_string(), "-?g(X)");
    assert_eq!(parse_literals("a, ~b(1, 2)[c]").unwrap().len(), 2);
    assert_eq!(parse_literals(" ").unwrap(), []);
}

#[test]
fn other_encodings_pass_only_in_comments() {
    let decoded = decode(b"\xef\xbb\xbfb. // \xe9\n/* \xff */ c(\"\xef\xbf\xbd\"). // \xe9");
    assert_eq!(decoded.tree, "b. // \u{fffd}\n/* \u{fffd} */ c(\"\u{fffd}\"). // \u{fffd}");
    assert_eq!(decoded.diagnostics, []);
    assert!(decode(b"b(\"// \xe9\").").has_errors());
    assert!(decode(b"\xff\xfeb\0.\0").has_errors());
}

#[test]
fn lines_count_from_one() {
    let lines = LineIndex::new("a\r\n\nb");
    assert_eq!([0, 2, 3, 4, 99].map(|offset| lines.line(offset)), [1, 1, 2, 3, 3]);
}
