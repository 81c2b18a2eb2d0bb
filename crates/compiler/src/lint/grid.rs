//! A world that includes the grid library and gives it no size, so that every rule of the library is false.

use std::path::Path;

use conatus_syntax::ast::Span;

use super::{Certainty, Report};
use crate::expand::{Module, standard};
use crate::sources::FileId;
use crate::tree::Node;

pub(super) fn check(world: Option<FileId>, module: &Module, report: &mut Report<'_>) {
    let sources = report.sources;
    let is_grid = |file: FileId| sources[file].path == Path::new(standard::GRID);
    let Some(world) = world.filter(|_| module.built_in.iter().any(|(file, _)| is_grid(*file))) else { return };
    let mut has_size = false;
    module.walk(|file, node| {
        if let Node::Literal(literal) = node {
            has_size |= !is_grid(file) && literal.name.as_str() == "grid_size" && literal.arguments.len() == 2;
        }
    });
    if !has_size {
        // The `include` itself may stand in another file.
        let place = sources[world].text.find(standard::GRID).map(|start| (start, start + standard::GRID.len()));
        let span = place.map_or(Span::default(), |(start, end)| Span { start: start as u32, end: end as u32 });
        let message = "the grid has no size, so no cell is inside it".to_owned();
        report.warn(Certainty::Fault, world, span, message, "add a fact such as `grid_size(10, 10).`");
    }
}
