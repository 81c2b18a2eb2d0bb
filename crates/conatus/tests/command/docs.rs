//! The examples in `README.md` and `docs/*.md` print what the pages show.
//!
//! Each page has a new folder, and its fenced blocks are taken in order:
//!
//! - A block with `file=NAME` after its language, as in `asl file=main.asl`, is written to that file.
//! - In a `console` block, a line that starts with `$ ` is a command, `conatus ...` or `cd FOLDER`, and the lines up to
//!   the next are all that it prints on both streams. A line `...` stands for any lines, and a line that ends in `...`
//!   for any line that starts so. Blank lines are not compared.
//! - A `console repository` block runs in the root of the repository instead.
//! - Any other block is left alone, so commands that must not run go in `sh` blocks.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use crate::support::{command_in, entries};

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The words after each opening fence, and the lines of its block.
fn fenced_blocks(page: &str) -> Vec<(Vec<&str>, Vec<&str>)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(words) = lines.find_map(|line| line.strip_prefix("```")) {
        blocks.push((words.split_whitespace().collect(), lines.by_ref().take_while(|line| *line != "```").collect()));
    }
    blocks
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        ([], _) => actual.is_empty(),
        (["...", rest @ ..], _) => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        ([pattern, patterns @ ..], [line, lines @ ..]) => {
            pattern.strip_suffix("...").map_or(pattern == line, |start| line.starts_with(start))
                && matches(patterns, lines)
        }
        (_, []) => false,
    }
}

fn significant<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    lines.map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

/// Runs the commands of a block, and describes each that prints something else.
fn run_console(lines: &[&str], folder: &mut PathBuf) -> Vec<String> {
    let mut failures = Vec::new();
    for exchange in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
        let words = shlex::split(exchange[0]).unwrap_or_default();
        match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["$", "cd", name] => folder.push(name),
            ["$", "conatus", arguments @ ..] => {
                let log = NamedTempFile::new().unwrap();
                let stream = || log.as_file().try_clone().unwrap();
                command_in(folder, arguments).stdout(stream()).stderr(stream()).status().unwrap();
                let printed = fs::read_to_string(log.path()).unwrap();
                if !matches(&significant(exchange[1..].iter().copied()), &significant(printed.lines())) {
                    failures.push(format!("{}\nprinted instead:\n{printed}", exchange.join("\n")));
                }
            }
            _ => failures.push(format!("`{}` cannot be run: put it in a `sh` block", exchange[0])),
        }
    }
    failures
}

#[test]
fn every_example_prints_what_its_page_shows() {
    let pages = entries(&repository().join("docs")).into_iter().chain([repository().join("README.md")]);
    let (mut failures, mut consoles) = (Vec::new(), 0);
    for page in pages.filter(|page| page.is_file() && page.extension().is_some_and(|extension| extension == "md")) {
        let (text, root) = (fs::read_to_string(&page).unwrap(), TempDir::new().unwrap());
        let mut folder = root.path().to_owned();
        for (words, lines) in fenced_blocks(&text) {
            if let Some(name) = words.iter().find_map(|word| word.strip_prefix("file=")) {
                let path = folder.join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, lines.join("\n") + "\n").unwrap();
            } else if words.first() == Some(&"console") {
                consoles += 1;
                let place = if words.contains(&"repository") { &mut repository() } else { &mut folder };
                let name = page.file_name().unwrap().display();
                failures.extend(run_console(&lines, place).iter().map(|failure| format!("{name}: {failure}")));
            }
        }
    }
    assert!(consoles > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn only_dots_are_wild() {
    assert!(matches(&["a", "...", "d ..."], &["a", "b", "c", "d 12 ms"]));
    assert!(!matches(&["a", "...", "d"], &["a", "b"]));
    assert!(!matches(&["a"], &["a", "b"]) && !matches(&["a"], &["ab"]));
}
