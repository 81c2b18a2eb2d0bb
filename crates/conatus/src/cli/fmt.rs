//! `conatus fmt`

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use conatus_compiler::{Disk, Files};
use conatus_syntax::{Language, decode, format};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use super::test::discovery::is_passed_over;
use super::{Status, problems};

#[derive(Args)]
pub(super) struct Fmt {
    /// Files, folders to search, or `-` to format standard input to standard output
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
    /// The name that standard input goes by, which says what kind of file it is
    #[arg(long, value_name = "FILE", default_value = "stdin.asl")]
    stdin_name: PathBuf,
}

impl Fmt {
    /// Goes through all the files, whatever becomes of each.
    pub(super) fn execute(&self) -> Result<(), Status> {
        let (mut outcomes, mut seen) = (Vec::new(), HashSet::new());
        for path in &self.paths {
            if path == Path::new("-") {
                outcomes.push(self.standard_input());
                continue;
            }
            for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(|entry| !is_passed_over(entry))
            {
                match entry {
                    Ok(entry) if is_wanted(&entry) && seen.insert(entry.path().canonicalize().unwrap_or_default()) => {
                        outcomes.push(self.file(entry.path().strip_prefix(".").unwrap_or(entry.path())));
                    }
                    Ok(_) => {}
                    Err(error) => {
                        let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                        outcomes.push(Err(cannot("read", error.path().unwrap_or(path), cause)));
                    }
                }
            }
        }
        let worst = outcomes.into_iter().filter_map(Result::err).max_by_key(|status| *status == Status::UnusableInput);
        worst.map_or(Ok(()), Err)
    }

    fn file(&self, path: &Path) -> Result<(), Status> {
        let language = language_of(path)?;
        let before = Disk.read(path).map_err(|error| cannot("read", path, error))?;
        let after = formatted(language, path, &before)?;
        match (after == before, self.check) {
            (true, _) => Ok(()),
            (false, true) => Err(list(path)),
            (false, false) => replace(path, &after).map_err(|error| cannot("write", path, error)),
        }
    }

    fn standard_input(&self) -> Result<(), Status> {
        let (language, mut before) = (language_of(&self.stdin_name)?, Vec::new());
        io::stdin().read_to_end(&mut before).map_err(|error| cannot("read", &self.stdin_name, error))?;
        let after = formatted(language, &self.stdin_name, &before)?;
        if self.check {
            return if after == before { Ok(()) } else { Err(list(&self.stdin_name)) };
        }
        let mut output = io::stdout().lock();
        output.write_all(&after).and_then(|()| output.flush()).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Status::Interrupted,
            _ => cannot("write", Path::new("the output"), error),
        })
    }
}

/// A file that the user named, or a source file in a folder. A link there may lead out of the folder.
fn is_wanted(entry: &walkdir::DirEntry) -> bool {
    match entry.depth() {
        0 => !entry.path().is_dir(),
        _ => entry.file_type().is_file() && Language::of(entry.path()).is_some(),
    }
}

fn language_of(path: &Path) -> Result<Language, Status> {
    Language::of(path).ok_or_else(|| cannot("format", path, "it is not an .asl, .world, .mas2j or .can file"))
}

fn formatted(language: Language, path: &Path, bytes: &[u8]) -> Result<Vec<u8>, Status> {
    format(language, bytes).map_err(|errors| {
        problems::show_in_text(&errors, path, &decode(bytes).tree);
        Status::UnusableInput
    })
}

/// Swaps in a complete new file, so that no failure leaves half of one. A link stays a link.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut new = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(bytes)?;
    new.as_file().set_permissions(permissions)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

fn list(path: &Path) -> Status {
    // The status still tells, if nobody reads the list.
    let _ = writeln!(io::stdout(), "{}", path.display());
    Status::Failed
}

fn cannot(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Status {
    problems::show_error(&format!("cannot {verb} {}: {cause}", path.display()));
    Status::UnusableInput
}
