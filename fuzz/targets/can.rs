//! `.can` files.
#![no_main]

use std::sync::Arc;

use conatus_compiler::{Settings, translate};
use conatus_fuzz::{InMemory, check_problems, check_syntax, compile};
use conatus_syntax::Language;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_syntax(Language::Can, bytes);
    let direct = compile("fuzzed.can", "fuzzed.can", bytes, Settings::default());
    let translation = translate("fuzzed.can".as_ref(), Arc::new(InMemory("fuzzed.can".into(), bytes.into())));
    check_problems(&translation.problems, &translation.sources);
    assert_eq!(translation.text.is_some(), direct.build.is_some(), "{:?}", direct.problems);
    if let Some(text) = translation.text {
        let translated = compile("fuzzed.asl", "fuzzed.asl", text.as_bytes(), Settings::default());
        assert!(translated.build.is_some(), "{:?}\n{text}", translated.problems);
    }
});
