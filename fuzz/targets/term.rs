//! Terms as text and as JSON.
#![no_main]

use conatus_system::{Literal, Term};

/// `NaN` is not equal to itself, so terms are compared by their JSON.
fn json(term: &Term) -> String {
    serde_json::to_string(term).unwrap()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = serde_json::from_str::<Literal>(text);
    if let Ok(term) = serde_json::from_str::<Term>(text) {
        _ = term.to_string().parse::<Term>();
        check_json(&term);
    }
    if let Ok(term) = text.parse::<Term>() {
        check_json(&term);
        let (printed, written) = (term.to_string(), json(&term));
        // An infinite number has no text.
        if is_shallow(&term) && !written.contains(r#"{"number":"#) {
            assert_eq!(printed.parse().map(|again| json(&again)), Ok(written), "{printed}");
        }
    }
});

/// Whether an agent would take it.
fn is_shallow(term: &Term) -> bool {
    Literal::new("holder", [term.clone()]).check_depth().is_ok()
}

fn check_json(term: &Term) {
    if is_shallow(term) {
        assert_eq!(json(&serde_json::from_str(&json(term)).unwrap()), json(term));
    }
}
