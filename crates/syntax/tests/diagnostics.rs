//! A snapshot of every diagnostic. A case is a small bad text; its snapshot shows all that is said about it.

use std::fmt::Write;

use conatus_syntax::ast::MAX_NESTING;
use conatus_syntax::{
    Diagnostic, LineIndex, decode, parse_literals, parse_plan, parse_project, parse_source, parse_term, parse_trigger,
};

fn render(text: &str, diagnostics: &[Diagnostic]) -> String {
    assert!(!diagnostics.is_empty(), "no diagnostic for {text}");
    let lines = LineIndex::new(text);
    let mut output = String::new();
    for (line, number) in text.split('\n').zip(1..) {
        writeln!(output, "{number} | {line}").unwrap();
        for Diagnostic { severity, message, span, hint } in diagnostics {
            if lines.line(span.start) == number {
                let column = text[..span.start as usize].chars().rev().take_while(|&c| c != '\n').count();
                let marks = "^".repeat(text[span.range()].chars().count().max(1));
                writeln!(output, "  | {:column$}{marks} {severity:?}: {message}", "").unwrap();
                hint.iter().for_each(|hint| writeln!(output, "  = {hint}").unwrap());
            }
        }
    }
    output
}

macro_rules! cases {
    ($($name:ident($check:expr): [$($text:expr),+ $(,)?])+) => {$(
        #[test]
        fn $name() {
            let cases = [$(render($text, &$check($text))),+].join("\n");
            insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(cases) });
        }
    )+};
}

fn source(text: &str) -> Vec<Diagnostic> {
    parse_source(text).diagnostics
}

fn project(text: &str) -> Vec<Diagnostic> {
    parse_project(text).diagnostics
}

cases! {
    characters(source): [
        "% comment\nb.", "# comment\nb.", "café.", "b(“s”).", "b(1,\u{a0}2).", "b($).", "h :- \\+ b.",
    ]
    unclosed(source): [
        "b(\"text).", "b('text).", "b. /* note", "b(,) /* note",
        "+!g <- .print(\"one);\n  .print(\"two\").",
        "b('one).\nb('two').",
        "b(1, 2.", "b([1, 2).", "h :- (a | b.", "+!g(X <- a.",
        "+!g <- if (c) { a.\n+!h <- b.", "+!g <- if (c) { a. }.", "+!g. { +!h.", "{ include(\"f\")\n+!g.",
    ]
    dots(source): [
        "b(1)\nb(2).", "!g\n+!g.", "h :- b\n+!g.", "+!g <- a\n+!h <- b.", "+!g <- a;\n+b : c <- d.",
        "+!g <- a\nh :- b.", "+!g <- X = 1\n+b <- c.", "h :- a\n+b <- c.", "+!g <- a", "+!g. { +!h }", "p(1).q(2).", "b(1), b(2).", "b c.",
        "+!g <- a. ?b.", "{ include(\"f\") }.",
    ]
    operators(source): [
        "h :- A != B & A \\= B & A =< B & A => B.", "h :- a && b || c.", "h :- A =:= B | A =\\= B | A <> B.",
        "h :- X is Y + 1.", "+!g <- X is 1.", "+!g : a and b <- c.", "h :- (a or b).", "b(2 ^ 3).", "h :- 1 < X < 3.",
        "+!g <- if (X<-1) { a }.", "h :- X = not b.", "h :- !b.", "b(\"a\" + X).", "b(L + [1]).", "h :- a, b.",
    ]
    terms(source): [
        "f().", "b(1,).", "b(1 2).", "b(F(1)).", "b([1 < 2]).", "b([a | b]).", "b([a | T, c]).", "a::b::c.", "~a::b.",
        "a::1.", "b(if).", "mod(1).", "not b.", "b({ h :- b c }).",
    ]
    plans(source): [
        "+!g :- a.", "h <- b.", "!g <- a.", "+!g : a, b <- c.", "+!g : c .print(1).", "@l(1) +!g.", "@ +!g.", "@l g.",
        "+! <- a.", "+!g. { +!h. b. }", "42.", "{ end }", "{ begin d } b.", "{ 1 } b.",
    ]
    steps(source): [
        "+!g <- a\n  !b\n  +c\n  .print(d).", "+!g <- a b.", "+!g <- a, b.", "+!g <- a;; b.", "+!g <- a; +!h.", "+!g <- ().",
        "+!g <- a |&| .", "+!g <- if c { a }.", "+!g <- while (c) a.", "+!g <- if (c) { a } else if (d) { b }.",
        "+!g <- if (c) { a }; else { b }.",
    ]
    several_at_once(source): [
        "b(1 2).\n+!g <- a(,);\n  if (c) { X = ; ok }\n  d(1 2).\n+!h. {\n  +!i : <- a.\n  +!j <- f().\n}\n!g",
    ]
    projects(project): [
        "", "mas m { agents: a; }", "MAS { agents: a; }", "MAS m { agents: a;", "MAS m { agents: a; } b;",
        "MAS m { agent: a; }", "MAS m { agents a; }", "MAS m { agents: a\n b }", "MAS m { agents: a b c; }",
        "MAS m { agents: a #x; b #99999999999; }", "MAS m { agents: a #1 #2; }",
        "MAS m { agents: a [x]; b [x=]; c [x=1; d at host; }", "MAS m { environment: agents: a; }",
        "MAS m { environment: E(f(1] agents: a; }", "MAS m { directives: d; aslSourcePath: src; }",
        "MAS m { classpath: \"lib; }",
    ]
    lone_terms(|text| [parse_term(text).unwrap_err()]): ["", "a b", "a."]
    lone_literals(|text| [parse_literals(text).unwrap_err()]): ["a b", "a,", "1"]
    lone_plans(|text| [parse_plan(text).unwrap_err()]): ["g <- a", "{ +!g <- a", "+!g. +!h."]
    lone_triggers(|text| [parse_trigger(text).unwrap_err()]): ["!g", "+!g : c"]
}

#[test]
fn encoding() {
    let decoded = decode(b"// Jos\xe9\nname(\"Jos\xe9\", \"Ren\xe9\").");
    insta::assert_snapshot!(render(&decoded.tree, &decoded.diagnostics));
}

#[test]
fn nesting() {
    let Diagnostic { message, hint, .. } = parse_term(&"(".repeat(MAX_NESTING + 1)).unwrap_err();
    insta::assert_snapshot!(format!("{message}\n{}", hint.unwrap()));
}
