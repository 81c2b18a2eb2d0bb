//! `docs/library.md` is made from the declarations of the actions and functions. `UPDATE_DOCS=1` rewrites it.

use std::fmt::Write;

use conatus_engine::image::{Action, Declaration, Function, Usage};

use crate::docs::repository;

const INTRODUCTION: &str = "\
# Library

The internal actions and functions that every agent has. [The language](language.md) says where they may stand.

In a list of arguments, `[X]` is optional and `X..` repeats. An action is true or false, and a false one fails its plan.
One that *answers with each* of several things backtracks in a context or a `for`, and gives its first answer as a step.
One marked † can only be a step: in a condition or a rule it is an error.

This page is generated from `crates/engine/src/image/actions.rs` and `functions.rs`. To rewrite it, run
`UPDATE_DOCS=1 cargo test -p conatus library_page`.
";

fn write_tables(page: &mut String, title: &str, entries: &[(&Declaration, bool)]) {
    writeln!(page, "\n## {title}").unwrap();
    for group in entries.chunk_by(|(left, _), (right, _)| left.group == right.group) {
        writeln!(page, "\n### {}\n\n| Call | Meaning |\n|---|---|", group[0].0.group).unwrap();
        for &(Declaration { name, signature, usage, description, .. }, is_operator) in group {
            let call = match signature {
                _ if is_operator => signature.to_string(),
                &"" => name.to_string(),
                _ => format!("{name}({signature})"),
            };
            let mark = if *usage == Usage::Step { " †" } else { "" };
            writeln!(page, "| `{call}`{mark} | {} |", description.replace('|', "\\|")).unwrap();
        }
    }
}

#[test]
fn the_page_is_up_to_date() {
    let actions: Vec<_> = Action::ALL.iter().map(|action| (action.declaration(), false)).collect();
    let functions: Vec<_> = Function::ALL.iter().map(|each| (each.declaration(), each.is_operator())).collect();
    let (mut page, path) = (INTRODUCTION.to_owned(), repository().join("docs/library.md"));
    write_tables(&mut page, "Internal actions", &actions);
    write_tables(&mut page, "Functions", &functions);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == page, "docs/library.md is stale: run `UPDATE_DOCS=1 cargo test -p conatus library_page`");
}
