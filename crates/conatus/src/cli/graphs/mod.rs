//! `conatus check --graphs`: a file and a line for each plan graph.

mod drawing;

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use conatus_compiler::{PlanGraph, Sources};

use super::run::unusable;
use super::{Status, problems};

/// The most arrows in one drawing. The time of the layout grows steeply with them.
const MOST_ARROWS: usize = 400;

pub(super) fn draw_all(sources: &Sources, folder: &Path) -> Result<(), Status> {
    let graphs = PlanGraph::all_in(sources);
    if graphs.is_empty() {
        problems::write_to_stderr("note: there is no graph to draw");
        return Ok(());
    }
    fs::create_dir_all(folder).map_err(|error| unusable(format!("cannot make {}: {error}", folder.display())))?;
    let (mut taken, mut outcome) = (HashSet::new(), Ok(()));
    for graph in &graphs {
        let place = sources.place(graph.location);
        let arrows: usize = graph.steps.iter().map(|step| step.inputs.len() + step.outputs.len()).sum();
        if arrows > MOST_ARROWS {
            problems::show_error(&format!(
                "the graph at {place} has {arrows} arrows, and at most {MOST_ARROWS} can be drawn; move some steps into plans of their own"
            ));
            outcome = Err(Status::LimitReached);
            continue;
        }
        let path = folder.join(file_name(graph, sources, &mut taken));
        fs::write(&path, drawing::svg(graph))
            .map_err(|error| unusable(format!("cannot write {}: {error}", path.display())))?;
        let verdict = if graph.is_series_parallel() { "series-parallel" } else { "not series-parallel" };
        // There is nobody to tell if this fails.
        let _ = writeln!(anstream::stderr(), "{place}: {verdict}, drawn in {}", path.display());
    }
    outcome
}

/// `STEM-LINE.svg`, with a number after the line where graphs would share a name, even but for its case.
fn file_name(graph: &PlanGraph, sources: &Sources, taken: &mut HashSet<String>) -> String {
    let stem = sources[graph.location.file].path.file_stem().unwrap_or_default().to_string_lossy();
    let base = format!("{stem}-{}", sources.line(graph.location));
    let (mut name, mut number) = (format!("{base}.svg"), 1);
    while !taken.insert(name.to_lowercase()) {
        number += 1;
        name = format!("{base}-{number}.svg");
    }
    name
}
