//! `conatus new`

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Status, problems};

/// Leaves room for `.mas2j` in a file name on every common file system.
const LONGEST_NAME: usize = 100;

#[derive(Args)]
pub(super) struct New {
    /// The folder to make, which must not exist; the project is named after it
    #[arg(value_name = "NAME")]
    folder: PathBuf,
}

impl New {
    pub(super) fn execute(&self) -> Result<(), Status> {
        let name = self.name().and_then(|name| self.create(name).map(|()| name)).map_err(|message| {
            problems::show_error(&message);
            Status::UnusableInput
        })?;
        problems::write_to_stderr(&format!(
            "Made {}. In that folder, try:\n\n    conatus run {name}.mas2j\n    conatus test",
            self.folder.display()
        ));
        Ok(())
    }

    fn name(&self) -> Result<&str, String> {
        let is_usable = |name: &&str| {
            name.len() <= LONGEST_NAME
                && name.starts_with(char::is_alphanumeric)
                && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
        };
        self.folder.file_name().and_then(|name| name.to_str()).filter(is_usable).ok_or_else(|| {
            format!(
                "{:?} cannot name a project: start with a letter or digit, go on with those, `-` and `_`, \
                 and keep to {LONGEST_NAME} bytes",
                self.folder
            )
        })
    }

    fn create(&self, name: &str) -> Result<(), String> {
        let shown = self.folder.display();
        // Making the folder fails if anything has its name, so no file is ever overwritten.
        std::fs::create_dir(&self.folder).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => format!("{shown} already exists: choose another name"),
            _ => format!("cannot make {shown}: {error}"),
        })?;
        write_files(&self.folder, name).map_err(|error| format!("cannot finish {shown}: {error}"))
    }
}

fn write_files(folder: &Path, name: &str) -> std::io::Result<()> {
    std::fs::write(folder.join(format!("{name}.mas2j")), project_text(name))?;
    std::fs::write(folder.join("greeter.asl"), include_str!("greeter.asl"))?;
    std::fs::create_dir(folder.join("tests"))?;
    std::fs::write(folder.join("tests/greeter_test.asl"), include_str!("greeter_test.asl"))
}

/// A project's own name is an ASCII identifier and no keyword, which not every folder's name is.
fn project_text(name: &str) -> String {
    let text = |name: &str| {
        format!(
            "MAS {name} {{\n    agents:\n        alice greeter.asl [goals=\"greet(bob)\"];\n        bob greeter.asl;\n}}\n"
        )
    };
    let named = text(&name.replace('-', "_").to_lowercase());
    if conatus_syntax::parse_project(&named).diagnostics.is_empty() { named } else { text("project") }
}
