//! Writing firmware: as a crate with its C library, or as a module for a `build.rs`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use conatus_engine::image::part;

use crate::error::line_of;
use crate::{Error, Firmware, c, engine_copy, fill, program, rust};

const MANIFEST: &str = include_str!("../templates/Cargo.toml.in");

/// Leaves a file alone that would not change, so that nothing is compiled again.
fn write(path: &Path, text: &str) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.map_err(|cause| Error::of_file("write", path, &cause))
}

impl Firmware {
    /// The files of the module `crate::<module>`.
    fn module(&self, module: &str) -> impl Iterator<Item = (String, String)> {
        let engine = engine_copy::files(module, self.reaches(part::HEAP))
            .chain([("program.rs".to_owned(), program::source(self))]);
        engine.map(|(path, text)| (format!("engine/{path}"), text)).chain([("mod.rs".to_owned(), rust::source(self))])
    }

    /// Writes a crate, the C header, and in `c/` the crate of the static library.
    ///
    /// # Errors
    /// A file cannot be written, or one would be replaced in a folder that this did not write.
    pub fn write_crate(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let (folder, name) = (folder.as_ref(), &self.name);
        let manifest = |package: &str, library: &str| {
            fill(MANIFEST, self, &[("package", package.into()), ("library", library.into())])
        };
        let library = format!("name = \"{name}\"\npath = \"lib.rs\"\ncrate-type = [\"staticlib\"]\n\n[workspace]");
        let root =
            format!("//! The agent `{name}`. Start at [`Agent`].\n#![no_std]\n\nmod agent;\n\npub use agent::*;\n");
        let mut files = vec![
            ("Cargo.toml".to_owned(), manifest(name, "test = false\ndoctest = false")),
            ("src/lib.rs".to_owned(), root),
            (format!("{name}.h"), c::header(self)),
            ("c/Cargo.toml".to_owned(), manifest(&format!("{name}-c"), &library)),
            ("c/lib.rs".to_owned(), c::library(self)),
        ];
        files.extend(self.functions.as_ref().map(|functions| (format!("{name}.cpp"), functions.adapter(self))));
        files.extend(self.module("agent").map(|(path, text)| (format!("src/agent/{path}"), text)));
        let is_ours = fs::read_to_string(folder.join("Cargo.toml"))
            .is_ok_and(|old| old.lines().next() == MANIFEST.lines().next());
        if let Some(taken) = files.iter().map(|(path, _)| folder.join(path)).find(|path| !is_ours && path.exists()) {
            return Err(Error::new(format!(
                "{} is in the way, and was not written by `conatus build`",
                taken.display()
            )));
        }
        files.iter().try_for_each(|(path, text)| write(&folder.join(path), text))
    }

    /// Has cargo compile the static library of a crate that has been written, and gives its path in that folder.
    ///
    /// # Errors
    /// Cargo cannot be run, or fails.
    pub fn compile_library(&self, folder: impl AsRef<Path>, target: &str) -> Result<PathBuf, Error> {
        let (folder, file) = (folder.as_ref(), format!("lib{}.a", self.name));
        let products = env::var_os("CARGO_TARGET_DIR").map_or_else(|| folder.join("target"), PathBuf::from);
        // Cargo takes two crates of one name for the same if they share a target folder, and may keep the other's code.
        let root = folder.join("c/lib.rs");
        let touched = fs::File::options().write(true).open(&root).and_then(|file| file.set_modified(SystemTime::now()));
        touched.map_err(|cause| Error::of_file("write", &root, &cause))?;
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(["build", "--release", "--quiet", "--target", target]);
        cargo.arg("--manifest-path").arg(folder.join("c/Cargo.toml")).arg("--target-dir").arg(&products);
        if !cargo.status().map_err(|cause| Error::new(format!("cannot run cargo: {cause}")))?.success() {
            return Err(Error::new(format!(
                "cargo could not build the library (`rustup target add {target}` may be needed)"
            )));
        }
        let (built, library) = (products.join(target).join("release").join(&file), folder.join(file));
        fs::copy(&built, &library).map_err(|cause| Error::of_file("copy", &built, &cause))?;
        Ok(library)
    }

    /// For an Embedded-BDI project, the folder of `functions.h`, which `<name>.cpp` includes.
    pub fn functions_folder(&self) -> Option<&Path> {
        self.functions.as_ref().map(|functions| functions.folder())
    }

    /// In a `build.rs`, writes `<name>.rs` to `OUT_DIR`. Included at the root of the crate, it is the module `<name>`.
    ///
    /// # Errors
    /// `OUT_DIR` is not set, or a file cannot be written.
    pub fn write_module(&self) -> Result<(), Error> {
        let out = env::var("OUT_DIR").map_err(|_| Error::new("OUT_DIR is not set: call this from a build.rs"))?;
        let (name, folder) = (&self.name, Path::new(&out).join(&self.name));
        self.inputs.iter().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
        for warning in &self.warnings {
            println!("cargo::warning={}", line_of(warning, &self.build.sources).replace('\n', " "));
        }
        self.module(name).try_for_each(|(path, text)| write(&folder.join(path), &text))?;
        write(&folder.with_extension("rs"), &format!("#[path = {:?}]\npub mod {name};\n", folder.join("mod.rs")))
    }
}
