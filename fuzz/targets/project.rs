//! `.mas2j` files, and Embedded-BDI's `agent.config`.
#![no_main]

use conatus_compiler::Settings;
use conatus_fuzz::{check_syntax, compile, temporary_file};
use conatus_syntax::Language;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_syntax(Language::Project, bytes);
    compile("fuzzed.mas2j", "fuzzed.mas2j", bytes, Settings::default());
    for (limit, slots) in conatus_firmware::read_config(temporary_file(bytes).path()).unwrap_or_default() {
        assert!((1..=limit.maximum()).contains(&slots));
    }
});
