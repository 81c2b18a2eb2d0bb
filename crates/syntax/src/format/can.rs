//! The layout of a CAN library.

use super::page::{Page, Placement, Tab};
use super::{AFTER_NECK, INDENT};
use crate::ast::Span;
use crate::can::{Library, tokens};

/// The text laid out, and its words.
pub(super) fn lay_out(text: &str, library: &Library) -> (String, String) {
    let heads = library.plans.iter().map(|plan| &plan.event).chain(library.actions.iter().map(|action| &action.name));
    let mut heads: Vec<_> = heads.map(|name| name.span.start).collect();
    heads.sort_unstable();
    let (comments, words) = (comments(text), tokens(text));
    let (mut page, mut before, mut hang) = (Page::new(text, &comments), "", 0);
    for word in words.iter().filter(|word| !word.text.is_empty()) {
        // The heading of a section is a comment too.
        if word.text.starts_with("//") {
            hang = 0;
            continue;
        }
        let (is_head, starts_line) = (heads.binary_search(&word.span.start).is_ok(), page.breaks_before(word.span));
        if starts_line && !is_head {
            page.release_clause();
        }
        let (indent, tab) = match word.text {
            _ if is_head => (0, None),
            ":" => (AFTER_NECK - ": ".len(), Some(Tab::Context)),
            "<-" => (AFTER_NECK - "<- ".len(), Some(Tab::Body)),
            _ => (hang, None),
        };
        let is_tight = matches!(word.text, "," | ";" | "." | ")" | "}" | ">")
            || matches!(before, "(" | "{" | "<" | "~" | "!")
            || (before, word.text) == ("goal", "(");
        page.put(word.span, Placement { indent, comment_indent: indent, is_spaced: !is_tight, tab });
        if is_head {
            hang = INDENT;
        } else if starts_line && tab.is_some() {
            hang = AFTER_NECK;
        }
        before = word.text;
    }
    (page.finish(), words.iter().flat_map(|word| [word.text.trim_end(), "\n"]).collect())
}

/// CAN has no strings, so every `//` starts one.
fn comments(text: &str) -> Vec<Span> {
    let (mut comments, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        comments.extend(line.find("//").map(|slashes| Span::new(start + slashes, start + line.trim_ascii_end().len())));
        start += line.len();
    }
    comments
}
