//! The queries of `conatus verify`, alone and in a `.q` file.
#![no_main]

use conatus_fuzz::check_place;
use conatus_syntax::query::{parse_query, query_lines};
use conatus_syntax::{decode, parse_term};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = decode(bytes).tree;
    for text in query_lines(&file).into_iter().map(|line| &file[line.range()]).chain([&*file]) {
        match parse_query(text) {
            Ok(query) => {
                for (term, span) in query.conditions {
                    assert_eq!(parse_term(&text[span.range()]), Ok(term));
                }
            }
            Err(error) => check_place(&error, text),
        }
    }
});
