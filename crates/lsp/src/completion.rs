//! The names that may stand at the cursor: the program's own, and the library's.

use std::collections::{BTreeMap, HashSet};

use conatus_compiler::{Mention, Role, Subject};
use conatus_engine::image::{Action, Function};
use conatus_syntax::ast::Name;
use conatus_syntax::{Language, word_at};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionParams, CompletionResponse, Documentation,
    TextEdit,
};

use crate::hover::{call, description, markdown};
use crate::positions::{Positions, without_mark};
use crate::workspace::{Cursor, Workspace};

pub(crate) fn complete(workspace: &Workspace, request: CompletionParams) -> Option<CompletionResponse> {
    let cursor = workspace.cursor(&request.text_document_position_params)?;
    let text = without_mark(&cursor.document.text);
    let word = word_at(text, cursor.offset)
        .filter(|_| matches!(cursor.document.language, Language::Agent | Language::World))?;
    let (before, typed) = (&text[..word.start as usize], &text[word.start as usize..cursor.offset as usize]);
    let (before, namespace) = match before.strip_suffix("::") {
        Some(qualified) => {
            let before = qualified.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            (before, Some(&qualified[before.len()..]))
        }
        None => (before, None),
    };
    let subjects: &[_] = match before.trim_end_matches('~').chars().next_back() {
        Some('!') => &[Subject::Goal],
        Some('?' | '+' | '-') if !before.ends_with("<-") => &[Subject::Belief],
        _ => &[Subject::Belief, Subject::Action],
    };
    let mut items = own_names(&cursor, subjects, namespace);
    if subjects != [Subject::Goal] && namespace.is_none() {
        items.extend(library());
    }
    // A dot may as well end a clause, and then nothing should be offered.
    let family = &typed[..typed.rfind('.').map_or(0, |dot| dot + 1)];
    items.retain(|item| item.label.starts_with(family));

    let range = Positions::new(&cursor.document.text).range(word);
    for item in &mut items {
        item.text_edit = Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text: item.label.clone() }));
    }
    Some(CompletionResponse::CompletionItemList(items))
}

fn library() -> impl Iterator<Item = CompletionItem> {
    let functions = Function::ALL.iter().filter(|function| !function.is_operator()).map(|each| each.declaration());
    Action::ALL.iter().map(|action| action.declaration()).chain(functions).map(|entry| CompletionItem {
        label: entry.name.to_owned(),
        kind: Some(CompletionItemKind::Function),
        detail: Some(call(entry)),
        documentation: Some(Documentation::MarkupContent(markdown(description(entry)))),
        ..CompletionItem::default()
    })
}

/// An item for each name and arity, shown as its best mention has it.
fn own_names(cursor: &Cursor, subjects: &[Subject], namespace: Option<&str>) -> Vec<CompletionItem> {
    let in_file = cursor.mentions().filter(|mention| mention.place.file == cursor.home.file);
    let programs: HashSet<_> = in_file.map(|mention| mention.program).collect();
    let is_visible = |mention: &&Mention| {
        let is_built_in = cursor.home.program.sources[mention.place.file].is_built_in();
        (programs.is_empty() || mention.is_shared || programs.contains(&mention.program))
            && (mention.role == Role::Defines || !is_built_in)
            && subjects.contains(&mention.subject)
            && !cursor.touches(mention.place)
    };
    let mut best = BTreeMap::new();
    for mention in cursor.mentions().filter(is_visible) {
        if let Some(label) = label(cursor, mention, namespace) {
            let known = best.entry((label, mention.literal.arguments.len(), mention.subject)).or_insert(mention);
            *known = std::cmp::min_by_key(*known, mention, |mention| mention.role);
        }
    }
    let item = |((label, _, subject), mention): ((String, _, _), &Mention)| {
        let (kind, sign) = match subject {
            Subject::Goal => (CompletionItemKind::Method, "!"),
            Subject::Belief => (CompletionItemKind::Field, ""),
            Subject::Action => (CompletionItemKind::Event, "action "),
        };
        let literal = conatus_syntax::ast::Literal { namespace: None, annotations: None, ..mention.literal.clone() };
        CompletionItem {
            label,
            kind: Some(kind),
            detail: Some(format!("{sign}{literal}")),
            ..CompletionItem::default()
        }
    };
    best.into_iter().map(item).collect()
}

/// What must be typed for a name, after the namespace that stands before the cursor, if it can be named from here.
fn label(cursor: &Cursor, mention: &Mention, typed: Option<&str>) -> Option<String> {
    let name = mention.literal.name.as_str();
    let Some(Name::Atom(namespace)) = &mention.literal.namespace else {
        return typed.is_none_or(|typed| typed == "default").then(|| name.to_owned());
    };
    let (written, is_own) = (Mention::as_written(namespace), mention.place.file == cursor.home.file);
    let is_unqualified = mention.literal.span.start == mention.place.span.start;
    match typed {
        _ if written != namespace && !is_own => None,
        Some(typed) => (typed == written).then(|| name.to_owned()),
        None if is_own && is_unqualified => Some(name.to_owned()),
        None => Some(format!("{written}::{name}")),
    }
}
