//! From a goal to its plans and back, and the same for beliefs, actions and files.

use conatus_compiler::{Location, Mention, Role};
use conatus_syntax::ast::Span;
use lsp_types::{Definition, DefinitionParams, DefinitionResponse, ReferenceParams};

use crate::workspace::{Cursor, Workspace};

pub(crate) fn definition(workspace: &Workspace, request: DefinitionParams) -> Option<DefinitionResponse> {
    let cursor = workspace.cursor(&request.text_document_position_params)?;
    let files = cursor.home.program.mentions.files.iter().filter(|(place, _)| cursor.touches(*place));
    let files = files.map(|&(_, file)| Location { file, span: Span::default() });
    let places = definitions(&cursor).into_iter().map(|mention| mention.place).chain(files);
    Some(DefinitionResponse::Definition(Definition::LocationList(locations(workspace, &cursor, places.collect()))))
}

pub(crate) fn references(workspace: &Workspace, request: ReferenceParams) -> Option<Vec<lsp_types::Location>> {
    let cursor = workspace.cursor(&request.text_document_position_params)?;
    let is_wanted = |mention: &&Mention| request.context.include_declaration || mention.role != Role::Defines;
    let places = namesakes(&cursor).into_iter().filter(is_wanted).map(|mention| mention.place);
    Some(locations(workspace, &cursor, places.collect()))
}

/// What defines the name at the cursor. For a belief that nothing defines, that is each step that adds it.
pub(crate) fn definitions<'a>(cursor: &'a Cursor) -> Vec<&'a Mention> {
    let mut found = namesakes(cursor);
    let best = found.iter().map(|mention| mention.role).min().filter(|role| *role != Role::Uses);
    found.retain(|mention| Some(mention.role) == best);
    found
}

/// Each place that names what the cursor is on, once, in order.
fn namesakes<'a>(cursor: &'a Cursor) -> Vec<&'a Mention> {
    let here = cursor.mentions_here();
    let mut found: Vec<_> = cursor.mentions().filter(|other| here.iter().any(|mine| mine.matches(other))).collect();
    found.sort_by_key(|mention| (mention.place.file, mention.place.span.start, mention.role));
    found.dedup_by_key(|mention| mention.place);
    found
}

fn locations(workspace: &Workspace, cursor: &Cursor, mut places: Vec<Location>) -> Vec<lsp_types::Location> {
    places.dedup();
    let mut locations = Vec::new();
    for in_file in places.chunk_by(|left, right| left.file == right.file) {
        if let Some((uri, positions)) = workspace.view(&cursor.home.program, in_file[0].file) {
            let locate =
                |place: &Location| lsp_types::Location { uri: uri.clone(), range: positions.range(place.span) };
            locations.extend(in_file.iter().map(locate));
        }
    }
    locations
}
