//! What holds of any text. The property tests and the fuzz targets share this file.

use conatus_syntax::ast::{Item, Span};
use conatus_syntax::{
    Language, format, parse_literals, parse_plan, parse_project, parse_source, parse_term, parse_trigger,
};

/// Formatting moves only blanks within lines, keeps the tree, and has nothing left to do afterwards.
pub(crate) fn check_formatting(language: Language, text: &str) {
    let read = |text: &str| match language {
        Language::Project => {
            let parsed = parse_project(text);
            (parsed.has_errors(), without_spans(&parsed.tree))
        }
        Language::Can => {
            let parsed = conatus_syntax::can::parse_can(text);
            (parsed.has_errors(), without_spans(&parsed.tree))
        }
        _ => {
            let parsed = parse_source(text);
            (parsed.has_errors(), without_spans(&parsed.tree.items))
        }
    };
    let (before, formatted) = (read(text), format(language, text.as_bytes()));
    assert_eq!(formatted.is_err(), before.0, "{formatted:?}\n{text}");
    let Ok(once) = formatted.map(|bytes| String::from_utf8(bytes).unwrap()) else { return };
    let visible = |text: &str| text.trim_end().replace(|it: char| it.is_whitespace() && !"\r\n".contains(it), "");
    assert_eq!(visible(&once), visible(text));
    assert_eq!(read(&once), before, "{once}");
    assert_eq!(String::from_utf8(format(language, once.as_bytes()).unwrap()).unwrap(), once);
}

fn without_spans(tree: &(impl std::fmt::Debug + ?Sized)) -> String {
    let dump = format!("{tree:?}");
    let mut parts = dump.split("Span {");
    parts.next().into_iter().chain(parts.map(|part| part.split_once('}').map_or(part, |(_, rest)| rest))).collect()
}

pub(crate) fn check_round_trip(items: &[Item]) {
    let printed: String = items.iter().map(|item| format!("{item}\n")).collect();
    let again = parse_source(&printed);
    assert_eq!(again.diagnostics, [], "{printed}");
    assert_eq!(without_spans(&again.tree.items), without_spans(items), "{printed}");
}

pub(crate) fn check_any_text(text: &str) {
    let (source, project) = (parse_source(text), parse_project(text));
    if !source.has_errors() {
        check_round_trip(&source.tree.items);
    }
    [Language::Agent, Language::Project].into_iter().for_each(|language| check_formatting(language, text));
    let errors =
        [parse_term(text).err(), parse_literals(text).err(), parse_plan(text).err(), parse_trigger(text).err()];
    let diagnostics = source.diagnostics.into_iter().chain(project.diagnostics).chain(errors.into_iter().flatten());
    let spans: Vec<Span> = diagnostics.map(|diagnostic| diagnostic.span).chain(source.tree.comments).collect();
    assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{spans:?}");
}
