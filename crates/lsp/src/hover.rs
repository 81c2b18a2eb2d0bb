//! What a name means: its entry in the library, or the heads of the clauses that define it.

use conatus_compiler::{Location, Mention, Role, Sources};
use conatus_engine::image::{Declaration, Usage};
use conatus_syntax::word_at;
use lsp_types::{Contents, Hover, HoverParams, MarkupContent, MarkupKind};

use crate::navigation::definitions;
use crate::positions::{Positions, without_mark};
use crate::workspace::Workspace;

/// How many clauses are shown.
const MOST_CLAUSES: usize = 10;

pub(crate) fn hover(workspace: &Workspace, request: HoverParams) -> Option<Hover> {
    let cursor = workspace.cursor(&request.text_document_position_params)?;
    let text = without_mark(&cursor.document.text);
    let word = word_at(text, cursor.offset)?;
    let mut parts: Vec<_> = Mention::in_library(&text[word.range()])
        .map(|entry| format!("{}\n\n{}", code(&call(entry)), description(entry)))
        .collect();

    let mut clauses = definitions(&cursor);
    clauses.retain(|mention| mention.role == Role::Defines);
    if !clauses.is_empty() {
        let shown = clauses.iter().take(MOST_CLAUSES).map(|mention| heading(mention, &cursor.home.program.sources));
        let rest = clauses.len().checked_sub(MOST_CLAUSES).filter(|rest| *rest > 0);
        let lines: Vec<_> = shown.chain(rest.map(|rest| format!("// and {rest} more"))).collect();
        parts.push(code(&lines.join("\n")));
    }
    let range = Some(Positions::new(&cursor.document.text).range(word));
    (!parts.is_empty()).then(|| Hover { contents: Contents::MarkupContent(markdown(parts.join("\n\n---\n\n"))), range })
}

pub(crate) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// How an entry of the library is written.
pub(crate) fn call(entry: &Declaration) -> String {
    match entry.signature {
        "" => entry.name.to_owned(),
        operation if !entry.name.contains('.') => operation.to_owned(),
        arguments => format!("{}({arguments})", entry.name),
    }
}

pub(crate) fn description(entry: &Declaration) -> String {
    format!("{}{}", entry.description, if entry.usage == Usage::Step { " It can only be a step." } else { "" })
}

/// The head of a clause as written, under the comment lines just above it.
fn heading(mention: &Mention, sources: &Sources) -> String {
    let before = sources[mention.place.file].text.get(..mention.heading.start as usize).unwrap_or_default();
    let above = before.trim_end_matches([' ', '\t']).strip_suffix('\n').unwrap_or_default().rsplit('\n');
    let mut lines: Vec<_> = above.map(str::trim).take_while(|line| line.starts_with("//")).collect();
    lines.reverse();
    lines.extend(sources.text(Location { span: mention.heading, ..mention.place }).lines());
    lines.join("\n")
}

/// A block whose fence is longer than any in the text, so that the text stays text.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(3, usize::max));
    format!("{fence}agentspeak\n{text}\n{fence}")
}
