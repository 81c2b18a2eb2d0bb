//! Formatting, as an edit for each line that changes, so that cursors and marks stay where they are.

use lsp_types::{DocumentFormattingParams, Range, TextEdit};

use crate::positions::Positions;
use crate::workspace::Workspace;

/// A buffer with syntax errors gets none.
pub(crate) fn edits(workspace: &Workspace, request: DocumentFormattingParams) -> Option<Vec<TextEdit>> {
    let document = workspace.documents.get(&request.text_document.uri)?;
    let formatted =
        String::from_utf8(conatus_syntax::format(document.language, document.text.as_bytes()).ok()?).ok()?;
    let (old, new) = (Positions::new(&document.text), Positions::new(&formatted));
    let common = old.lines().count().min(new.lines().count()) - 1;
    let (mut edits, mut old_start, mut new_start) = (Vec::new(), 0, 0);
    let mut replace = |start: usize, before: &str, after: &str| {
        if before != after {
            let range = Range { start: old.position(start), end: old.position(start + before.len()) };
            edits.push(TextEdit { range, new_text: after.to_owned() });
        }
    };
    for (before, after) in old.lines().zip(new.lines()).take(common) {
        replace(old_start, before.trim_end_matches(['\r', '\n']), after.trim_end_matches(['\r', '\n']));
        (old_start, new_start) = (old_start + before.len(), new_start + after.len());
    }
    // Only at the end of the text do lines come or go.
    replace(old_start, &document.text[old_start..], &formatted[new_start..]);
    Some(edits)
}
