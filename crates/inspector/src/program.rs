//! The sources as the page shows them, and places in them.

use conatus_compiler::{Build, Location, PlanGraph, Sources, Target};
use conatus_engine::Place;
use conatus_system::{Spot, Terms, incidents};
use serde::Serialize;
use serde_json::{Value, json};

use crate::replay::Replay;

/// A stretch of source. Code that was made at run time has only a label.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Site {
    label: String,
    #[serde(flatten)]
    stretch: Option<Stretch>,
}

#[derive(Clone, Debug, Serialize)]
struct Stretch {
    file: usize,
    line: u32,
    start: u32,
    end: u32,
}

pub(crate) fn file_number(location: Location, sources: &Sources) -> usize {
    sources.iter().position(|(file, _)| file == location.file).unwrap_or_default()
}

impl Site {
    pub(crate) fn of(spot: &Spot, sources: &Sources) -> Site {
        let Spot::Source(location) = *spot else {
            return Site { label: incidents::place(spot, sources), stretch: None };
        };
        let (file, line) = (file_number(location, sources), sources.line(location));
        let name = sources[location.file].path.file_name().unwrap_or_default();
        let stretch = Stretch { file, line, start: location.span.start, end: location.span.end };
        Site { label: format!("{}:{line}", name.display()), stretch: Some(stretch) }
    }

    pub(crate) fn at(place: Place, terms: &Terms, build: &Build) -> Site {
        Site::of(&conatus_system::spot(terms, place, &build.debug), &build.sources)
    }
}

/// Where a place is in the files.
pub(crate) fn locate(place: Place, build: &Build) -> Option<Location> {
    build.debug.location(place.address?)
}

/// Whether a place is in the user's code, which may have been made at run time, or asks the user's `.delp` program.
pub(crate) fn is_own(place: Place, build: &Build) -> bool {
    let is_shown = |it: Location| !build.sources[it.file].is_built_in() || build.sources.text(it).starts_with(".ask(");
    place.address.is_none() || locate(place, build).is_some_and(is_shown)
}

/// A text in pieces, each with its first byte and its kind.
fn pieces(text: &str) -> Vec<(usize, &str, &str)> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (span, kind) in conatus_syntax::highlight(text) {
        pieces.extend([(done, "", &text[done..span.range().start]), (span.range().start, kind, &text[span.range()])]);
        done = span.range().end;
    }
    pieces.push((done, "", &text[done..]));
    pieces.retain(|(.., text)| !text.is_empty());
    pieces
}

pub(crate) fn describe(Replay { build, target, caption, .. }: &Replay) -> Value {
    let sources = &build.sources;
    let files = sources.iter().map(|(_, file)| {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        json!({ "path": file.path.to_string_lossy(), "name": name, "builtIn": file.is_built_in(), "pieces": pieces(&file.text) })
    });
    let graphs = PlanGraph::all_in(sources).into_iter().map(|graph| {
        let steps = graph.steps.iter().map(|it| json!({ "inputs": it.inputs, "outputs": it.outputs, "body": it.body }));
        let site = Site::of(&Spot::Source(graph.location), sources);
        json!({ "site": site, "states": graph.states, "steps": steps.collect::<Vec<_>>() })
    });
    let paths = match target {
        Target::Project(path) => std::slice::from_ref(path),
        Target::Agents(paths) => paths,
    };
    let names: Vec<_> = paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
    json!({ "title": names.join(" "), "caption": caption, "files": files.collect::<Vec<_>>(), "graphs": graphs.collect::<Vec<_>>() })
}
