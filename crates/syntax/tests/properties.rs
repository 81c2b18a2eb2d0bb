//! Seeded random tests: printing and parsing undo each other, and no text upsets a parser.

mod invariants;

use conatus_syntax::{Language, decode, parse_source};
use invariants::{check_any_text, check_formatting, check_round_trip};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// A grammar of valid programs. A `$` and a letter stand for any alternative of that rule; the first always ends.
#[rustfmt::skip]
const GRAMMAR: &[(char, &[&str])] = &[
    ('I', &["$L.", "!$L.", "$L :- $F.", "$P.", "$P.", "$P. { $P. $P. }", "{ d($F) }", "{ begin $L } $I $I { end }",
        "action a($E) when $F <- $B.", "percept p($E) : $F.", "+!g achieves ($F) : $F <- $G; $G.",
    ]),
    ('G', &["achieve p($E)", "preserve ($F) { $B }", "graph { a -> b, c : !$L; b, c -> 1 :-$L; 1 -> d : { $G } }"]),
    ('P', &["$R", "$R <- $B", "@l $R : $F <- $B", "@[$E] $R <: $F", "$R : $F <: $F <- $B;"]),
    ('R', &["+$L", "-$L", "+!$L", "-!$L", "+?$L", "-?$L", "^!$L"]),
    ('B', &["$S", "$S; $B", "$S |&| $B", "$S ||| $B", "if ($F) { $B } $B"]),
    ('S', &[
        "$L", "($B)", "!$L", "!!$L", "?$F", "+$L", "+<$L", "+> $L", "++$L", "-$L", "--$L", "-+$L", "+{ $P }", "-($F)",
        "$A < $A", "(X * $A) = $E", "-X ** $A > $A", "(-X) == $E", "not $L", "for ($F) { $B }", "while ($F) { }",
        "if ($F) { $B } elif ($F) { } else { $B }",
    ]),
    ('F', &["$E", "$F & $F", "$F | $F", "not $F", "$E = $E", "$E \\== $E", "$E =.. $E", "$E <= $E", "$E >= $E"]),
    ('E', &[
        "$L", "$A", "-$A", "($F)", "\"\"", "\"é\\n\\\"\\t\\\\\"", "\"a\r\n\\\nb\\\\n\"", "[]", "[$E, $E]", "[$E | T]",
        "[|[$E]]", "{ }", "{ $B }", "{ $P }", "{ $P. }", "{ $P. { $P. } }", "{ $L :- $F }",
    ]),
    ('A', &[
        "$N", "X", "f($F)", "($A)", "X * -$A", "(-$A)", "(+$A)", "$A + $A", "$A - $A", "$A / $A", "$A div $A",
        "$A mod $A", "$A ** $A", "($E < $E)",
    ]),
    ('N', &["0", "007", ".5", "1.25", "1e21", "1.5E-9", "1e999", "123456789012345678901"]),
    ('L', &["a", "X", "_", "true", "~b", "'é \r\n'", ".ia($F)", "f($F, $F)", "n::~p[$E]", "N::X[|T]", "::p.q($F)[]"]),
];

const FRAGMENTS: &[&str] = &[
    "a",
    "X",
    "1",
    ".",
    ". ",
    ".p",
    " ",
    "\n",
    "\r\n",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ";",
    ":",
    "::",
    ":-",
    "<-",
    "<:",
    "+",
    "-",
    "!",
    "?",
    "^",
    "@",
    "~",
    "|",
    "&",
    "|&|",
    "|||",
    "=",
    "!=",
    "<",
    "*",
    "\"",
    "'",
    "\\",
    "/*",
    "*/",
    "//",
    "é",
    " if ",
    " else ",
    " for ",
    " not ",
    "{ begin d }",
    "{ end }",
    "+!g <- ",
    "MAS m { ",
    "agents:",
    "environment:",
    "#",
];

fn expand(template: &str, choices: &mut impl Iterator<Item = usize>) -> String {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (_, alternatives) = GRAMMAR.iter().find(|(name, _)| part.starts_with(*name)).unwrap();
        text += &expand(alternatives[choices.next().unwrap_or(0) % alternatives.len()], choices);
        text += &part[1..];
    }
    text
}

fn program() -> impl Strategy<Value = String> {
    vec(0..1000_usize, 0..60).prop_map(|choices| expand("$I\n$I", &mut choices.into_iter()))
}

/// What people put between tokens.
const BLANKS: &[&str] = &[
    " ",
    " ",
    " ",
    " ",
    "",
    "  \t",
    "\n",
    "\n    ",
    " \r\n\r\n",
    " // é\n",
    "\n  // c \n",
    "/* c */",
    "\n /* a\n b */ ",
];

const PROJECT: &str = "MAS m { environment : p.E ( 1 , f( \"a\" , [ b ] ) ) at \"h\" ; agents : a ; b src/b.asl [ beliefs = \
    \"x , y\" , k = v( 1 ) ] agentClass C ( ) # 2 ; aslSourcePath : \"src\" ; directives : d = p.D ; } and more";

const CAN: &str = "//Initial\0belief\0bases\n 1 . a , b \n//Plan\0library\n e : ~ a & not b <- x ; ( y || z ) . f <- x . \
    \n//Actions\0description\n x : a <- < { a } , { } > y : <- < { } , { a , b } > .";

/// The text with each space replaced, and with a plain space for each NUL.
fn scattered(text: &str, blanks: &[&str]) -> String {
    text.split(' ')
        .zip(blanks.iter().cycle())
        .flat_map(|(word, blank)| [word, blank])
        .collect::<String>()
        .replace('\0', " ")
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases * 8,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn printing_and_parsing_again_gives_the_same_tree(text in program()) {
        let parsed = parse_source(&text);
        prop_assert_eq!(parsed.diagnostics, []);
        check_round_trip(&parsed.tree.items);
    }

    #[test]
    fn any_layout_of_a_program_is_formatted(text in program(), blanks in vec(select(BLANKS), 1..12)) {
        check_formatting(Language::Agent, &scattered(&text, &blanks));
    }

    #[test]
    fn any_layout_of_a_project_is_formatted(blanks in vec(select(BLANKS), 1..30)) {
        check_formatting(Language::Project, &scattered(PROJECT, &blanks));
    }

    #[test]
    fn any_layout_of_a_can_library_is_formatted(blanks in vec(select(BLANKS), 1..30)) {
        let blanks: Vec<_> = blanks.into_iter().map(|blank| if blank.contains("/*") { " " } else { blank }).collect();
        check_formatting(Language::Can, &scattered(CAN, &blanks));
    }

    #[test]
    fn a_damaged_program_is_survived(text in program(), place: usize, cut in 0..4_usize, patch in select(FRAGMENTS)) {
        let place = place % text.chars().count();
        let damaged = text.chars().take(place).chain(patch.chars()).chain(text.chars().skip(place + cut));
        check_any_text(&damaged.collect::<String>());
    }

    #[test]
    fn any_tokens_are_survived(fragments in vec(select(FRAGMENTS), 0..40)) {
        check_any_text(&fragments.concat());
    }

    #[test]
    fn any_bytes_are_survived(bytes in vec(any::<u8>(), 0..60)) {
        let decoded = decode(&bytes);
        prop_assert!(decoded.diagnostics.iter().all(|error| decoded.tree.get(error.span.range()).is_some()));
        check_any_text(&decoded.tree);
    }
}
