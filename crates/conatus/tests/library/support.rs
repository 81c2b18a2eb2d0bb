use std::sync::{Arc, Mutex};

use conatus::{Builder, Ending, Literal};
use tempfile::TempDir;

/// All that a system has printed and reported, in order.
#[derive(Clone, Default)]
pub(crate) struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    pub(crate) fn watch(&self, builder: Builder) -> Builder {
        let (printed, reported) = (self.clone(), self.clone());
        builder
            .on_print(move |agent, text| printed.push(format!("{agent}: {text}")))
            .on_report(move |text| reported.push(text.to_owned()))
    }

    pub(crate) fn push(&self, line: String) {
        self.0.lock().unwrap().push(line);
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

/// Files in a new folder.
pub(crate) struct Project {
    pub(crate) folder: TempDir,
    pub(crate) log: Log,
}

impl Project {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Project { folder, log: Log::default() }
    }

    pub(crate) fn builder(&self, names: &[&str]) -> Builder {
        self.log.watch(Builder::new(names.iter().map(|name| self.folder.path().join(name))))
    }
}

/// The output of one agent, named `a`, that runs until it is quiet.
pub(crate) fn run_agent(source: &str, adjust: impl FnOnce(Builder) -> Builder) -> Vec<String> {
    let project = Project::new(&[("a.asl", source)]);
    assert_eq!(adjust(project.builder(&["a.asl"])).load().unwrap().run(), Ok(Ending::Quiet));
    project.log.lines()
}

pub(crate) fn literal(text: &str) -> Literal {
    text.parse().unwrap()
}
