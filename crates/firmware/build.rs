//! Lists the source of the engine and of the device's layer, which every firmware crate gets a copy of.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let engine = PathBuf::from(env::var("DEP_CONATUS_ENGINE_ROOT")?).join("src");
    let own = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut list = String::new();
    for (root, folder) in [(&engine, engine.clone()), (&own, own.join("device"))] {
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                let name = path.strip_prefix(root)?.to_string_lossy().replace('\\', "/");
                writeln!(list, "({name:?}, include_str!({path:?})),")?;
            }
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("sources.rs"), format!("&[{list}]"))?;
    Ok(fs::write(out.join("layers.rs"), layers(&engine)?)?)
}

/// The root of the engine without its `target`, for the test that has one of its own.
fn layers(engine: &Path) -> Result<String, Box<dyn Error>> {
    let line =
        |line: &str| match line.trim_start_matches("pub ").strip_prefix("mod ").map(|it| it.trim_end_matches(';')) {
            _ if line.starts_with("//!") || line.starts_with("#![") => String::new(),
            Some("target") => String::new(),
            Some(name) if engine.join(name).is_dir() => {
                format!("#[path = {:?}] {line}\n", engine.join(name).join("mod.rs"))
            }
            Some(name) => format!("#[path = {:?}] {line}\n", engine.join(name).with_extension("rs")),
            None => format!("{line}\n"),
        };
    Ok(fs::read_to_string(engine.join("lib.rs"))?.lines().map(line).collect())
}
