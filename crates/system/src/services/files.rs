//! Actions on files. A relative path starts from the project's folder.

use std::fmt::Write;

use conatus_engine::Result;
use walkdir::WalkDir;

use super::Call;
use crate::Terms;
use crate::host::TurnHost;

pub(super) fn save_agent(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    let path = host.system.build.folder().join(call.text(0)?);
    let goals = if call.arity() > 1 { call.argument(1)? } else { conatus_engine::Word::NIL };
    let mut source = String::new();
    for (sign, clauses) in [("", call.agent.beliefs()?), ("!", goals), ("", call.agent.plans()?)] {
        call.terms().for_each_item(clauses, |terms, clause| {
            let text = terms.show_clause(clause)?;
            writeln!(source, "{sign}{}", terms.text_of(text)).map_err(|_| conatus_engine::Fault::Unsupported)
        })?;
        source.push('\n');
    }
    let write = |_: &mut _| std::fs::write(&path, source).map_err(|error| error.to_string());
    (host.system.consult("write", write)?)
        .map_err(|error| call.complain(format_args!("cannot write {}: {error}", path.display())))?;
    Ok(true)
}

pub(super) fn list_files(host: &mut TurnHost<'_>, call: &mut Call<'_>) -> Result<bool> {
    let (folder, pattern) = (call.text(0)?, if call.arity() > 2 { call.text(1)? } else { ".*".to_owned() });
    let root = host.system.build.folder().join(&folder);
    let pattern = host.system.patterns.get(&format!("^(?:{pattern})$")).map_err(|problem| call.complain(problem))?;
    let pattern = pattern.clone();
    let paths = host.system.consult("listing", |_| matching_files(&root, &folder, &pattern))?;
    call.conclude_with_list(paths.iter().map(String::as_str), Terms::string)
}

/// The files below `root` whose names match, each with `folder` in place of `root`.
fn matching_files(root: &std::path::Path, folder: &str, pattern: &regex_lite::Regex) -> Vec<String> {
    let mut paths = Vec::new();
    // As in Jason, a folder that is missing or cannot be read has no files.
    for entry in WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().flatten() {
        if entry.path().is_file() && pattern.is_match(&entry.file_name().to_string_lossy()) {
            let path = std::path::Path::new(folder).join(entry.path().strip_prefix(root).unwrap_or(entry.path()));
            paths.push(path.to_string_lossy().into_owned());
        }
    }
    paths
}
