//! The layout of a project file.

use super::page::{Page, Placement};
use super::{INDENT, LAST_ANCHOR};
use crate::ast::Span;
use crate::project::Project;
use crate::project::cursor::Cursor;
use crate::token::TokenKind;

/// The text laid out, and its words.
pub(super) fn lay_out(text: &str, project: &Project) -> (String, String) {
    let (words, mut page) = (words(text, project), Page::new(text, &project.comments));
    let spelling = |index: usize| words.get(index).map_or("", |word| &text[word.range()]);
    // The columns of an entry, and of what stands within each open bracket.
    let (mut entry, mut brackets, mut margin) = (2 * INDENT, Vec::new(), 0);
    for (index, &word) in words.iter().enumerate() {
        let (before, this) = (spelling(index.wrapping_sub(1)), spelling(index));
        let inside = brackets.last().copied();
        let indent = match (before, this) {
            (_, "{" | "}") | ("" | "}", _) => 0,
            _ if spelling(index + 1) == ":" => INDENT,
            (":", _) => 2 * INDENT,
            (";", _) => entry,
            ("(" | "[", _) => margin + INDENT,
            (_, ")" | "]") => entry + INDENT,
            _ => inside.unwrap_or(entry + INDENT),
        };
        let is_tight = matches!(this, ";" | "," | ":" | "(" | ")" | "]")
            || matches!(before, "(" | "[" | "#")
            || inside.is_some() && (this == "=" || before == "=");
        let comment_indent = if this == "}" { INDENT } else { indent };
        if page.breaks_before(word) {
            margin = indent;
        }
        let column = page.put(word, Placement { indent, comment_indent, is_spaced: !is_tight, tab: None });
        let anchor = if column <= LAST_ANCHOR { column } else { margin + INDENT };
        match before {
            ":" => entry = anchor,
            "(" | "[" => brackets.push(anchor),
            _ => {}
        }
        if matches!(this, ")" | "]") {
            brackets.pop();
        }
    }
    let meaning = (0..words.len()).flat_map(|index| [spelling(index), "\n"]).collect();
    (page.finish(), meaning)
}

/// The tokens. What a program receives as written is one word, and so is the ignored text after the last brace.
fn words(text: &str, project: &Project) -> Vec<Span> {
    let of_agents = project
        .agents
        .iter()
        .flat_map(|agent| agent.agent_class.iter().chain(&agent.architectures).chain(&agent.belief_base));
    let classes = [&project.infrastructure, &project.environment, &project.execution_control].into_iter().flatten();
    let classes = classes.chain(of_agents).chain(project.directives.iter().map(|(_, class)| class));
    let values = project.agents.iter().flat_map(|agent| &agent.options).map(|(_, value)| value);
    let mut verbatim: Vec<_> = classes.flat_map(|class| &class.arguments).chain(values).map(|text| text.span).collect();
    verbatim.sort_by_key(|span| span.start);

    let (mut cursor, mut words) = (Cursor::new(text), Vec::<Span>::new());
    while cursor.token.kind != TokenKind::End {
        let (kind, span) = (cursor.token.kind, cursor.advance());
        if words.last().is_none_or(|last| last.end <= span.start) {
            let whole = verbatim.binary_search_by_key(&span.start, |span| span.start);
            words.push(whole.map_or(span, |index| verbatim[index]));
        }
        if kind == TokenKind::CloseBrace && cursor.token.kind != TokenKind::End {
            words.push(Span::new(cursor.token.span.start as usize, text.trim_ascii_end().len()));
            break;
        }
    }
    words
}
