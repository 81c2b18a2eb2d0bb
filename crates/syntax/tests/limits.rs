//! Deep input is refused with an error, and long input is not refused at all.

use conatus_syntax::ast::{Item, MAX_NESTING};
use conatus_syntax::{parse_project, parse_source};

/// Each way to nest: what comes first, what repeats on the way in, the centre, what repeats on the way out, the end.
const SHAPES: &[[&str; 5]] = &[
    ["b(", "f(", "a", ")", ")."],
    ["b(", "f[", "a", "]", ")."],
    ["b(", "[", "a", "]", ")."],
    ["b(", "[a|", "T", "]", ")."],
    ["b(", "(", "a", ")", ")."],
    ["b(", "-", "1", "", ")."],
    ["b(", "not ", "a", "", ")."],
    ["b(", "", "1", "+1", ")."],
    ["b(", "", "2", "**2", ")."],
    ["b(", "", "a", "&a", ")."],
    ["b(", "(", "1", "+1+1+1)", ")."],
    ["b(", "{", "a", "}", ")."],
    ["b(", "{+!g(", "a", ")}", ")."],
    ["b(", "{@l[", "a", "] +!g}", ")."],
    ["b(", "{+b <- ", "a", "}", ")."],
    ["b(", "{+b : ", "a", "}", ")."],
    ["b(", "{h :- ", "a", "}", ")."],
    ["b(", "{X = ", "a", "}", ")."],
    ["b(", "{if (", "a", ") {}}", ")."],
    ["+!g <- ", "if (c) {", "a", "}", "."],
    ["+!g <- ", "while (c) {", "a", "}", "."],
    ["+!g <- ", "(", "a", ")", "."],
    ["+!g <- ", "(", "X", "+1+1)", " < 2."],
    ["+!g <- ", "(", "a", " |&| b ||| c)", "."],
    ["+!g <- ", "a ||| b |&| (", "a", ")", "."],
    ["", "+!g. {", "+!h.", "}", ""],
    ["", "{ begin d }", "b.", "{ end }", ""],
];

fn nest([first, inward, centre, outward, last]: [&str; 5], times: usize) -> String {
    format!("{first}{}{centre}{}{last}", inward.repeat(times), outward.repeat(times))
}

/// Runs on the 2 MB that Rust gives a thread by default, whatever `RUST_MIN_STACK` says.
fn on_default_stack(test: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn too_deep_is_an_error_that_names_the_limit() {
    on_default_stack(|| {
        for &shape in SHAPES {
            for times in [MAX_NESTING + 1, 20_000] {
                let parsed = parse_source(&nest(shape, times));
                let limit = format!("limit of {MAX_NESTING}");
                assert!(parsed.diagnostics.iter().any(|error| error.message.contains(&limit)), "{shape:?}");
            }
        }
    });
}

#[test]
fn the_deepest_accepted_tree_can_be_walked() {
    on_default_stack(|| {
        let depths: Vec<usize> = (0..=MAX_NESTING).collect();
        for &shape in SHAPES {
            let deepest = depths.partition_point(|&times| !parse_source(&nest(shape, times)).has_errors()) - 1;
            assert!(deepest >= MAX_NESTING / 4 - 1, "{shape:?} stops at {deepest}");
            let tree = parse_source(&nest(shape, deepest)).tree;
            assert!(tree.clone() == tree);
            assert!(!tree.items[0].to_string().is_empty());
        }
    });
}

#[test]
fn the_limit_is_exact() {
    let nested = |times| parse_source(&nest(["", "f(", "a", ")", "."], times));
    assert!(!nested(MAX_NESTING).has_errors());
    assert!(nested(MAX_NESTING + 1).has_errors());
}

#[test]
fn siblings_do_not_add_up() {
    let deep = nest(["", "f(", "a", ")", ""], MAX_NESTING - 5);
    let chain = nest(["", "", "1", "+1", ""], MAX_NESTING - 5);
    assert_eq!(parse_source(&format!("b({deep}, {chain}). +!g <- {deep}; X = {chain}.")).diagnostics, []);
}

#[test]
fn length_has_no_limit() {
    const LENGTH: usize = 50_000;
    let shapes = [
        ["b([", "1,", "1", "", "])."],
        ["b(", "1,", "1", "", ")."],
        ["+!g <- ", "a |&| ", "a", "", "."],
        ["+!g <- if (c) {}", " elif (c) {}", "", "", "."],
        ["", "b.\n", "", "", ""],
    ];
    for shape in shapes {
        assert_eq!(parse_source(&nest(shape, LENGTH)).diagnostics, [], "{shape:?}");
    }
    let parsed = parse_source(&nest(["+!g <- ", "+a;\n", "", "", "."], LENGTH));
    assert!(matches!(&parsed.tree.items[..], [Item::Plan(plan)] if plan.body.len() == LENGTH));
}

/// Quadratic work on any of these would take minutes.
#[test]
fn long_nonsense_ends() {
    for piece in ["(", "{", "}", "+", "+a\n", "a ", "\\\"", "/*", "'", "a(1).", "{ end }", "@", ". ", "a: "] {
        for first in ["", "+!g <- ", "\"", "MAS m { agents: "] {
            let text = format!("{first}{}", piece.repeat(50_000));
            parse_source(&text);
            parse_project(&text);
        }
    }
}
