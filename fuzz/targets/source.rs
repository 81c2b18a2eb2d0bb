//! `.asl` and `.world` files.
#![no_main]

use conatus_compiler::Settings;
use conatus_fuzz::{check_syntax, compile};
use conatus_syntax::{Language, decode, highlight, word_at};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_syntax(Language::Agent, bytes);
    let text = decode(bytes).tree;
    let spans = highlight(&text)
        .into_iter()
        .map(|(span, _)| span)
        .chain(word_at(&text, text.floor_char_boundary(text.len() / 2) as u32));
    spans.for_each(|span| assert!(text.get(span.range()).is_some(), "{span:?}"));
    compile("fuzzed.asl", "fuzzed.asl", bytes, Settings::default());
    compile("other.asl", "fuzzed.world", bytes, Settings::default().with_world("fuzzed.world"));
});
