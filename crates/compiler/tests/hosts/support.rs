use std::io;
use std::path::Path;
use std::sync::Arc;

use conatus_compiler::{Files, Settings, Target, compile};
use conatus_engine::{Agent, Growing, Host, Parcel, Report, Storage, Terms, Turn};

/// One text for every agent file. A `.delp` file is on the disk.
struct OneFile(String);

impl Files for OneFile {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.extension() == Some("delp".as_ref()) { std::fs::read(path) } else { Ok(self.0.clone().into_bytes()) }
    }
}

pub(crate) fn image_of(source: &str, settings: &Settings) -> Arc<[u32]> {
    let compilation = compile(&Target::of(vec!["main.asl".into()]), settings, Arc::new(OneFile(source.to_owned())));
    compilation.build.unwrap_or_else(|| panic!("{:?}", compilation.problems)).image
}

/// An image as firmware has it.
pub(crate) fn constant_image_of(source: &str) -> &'static [u32] {
    image_of(source, &Settings::default()).to_vec().leak()
}

pub(crate) fn agent_of(source: &str, settings: &Settings) -> Agent<Growing> {
    Agent::new(image_of(source, settings), 0, "main").unwrap()
}

/// A host that keeps what is printed and the messages of failures, and whose clock jumps to each deadline.
#[derive(Clone, Default)]
pub(crate) struct Transcript {
    pub(crate) now: u64,
    pub(crate) lines: Vec<String>,
}

impl<S: Storage> Host<S> for Transcript {
    fn now(&mut self) -> u64 {
        self.now
    }

    fn print(&mut self, text: &str, _: bool) {
        self.lines.push(text.to_owned());
    }

    fn report(&mut self, terms: &mut Terms<S>, report: Report) {
        if let Report::Failure { message, .. } = report {
            self.lines.push(format!("failed: {}", terms.text_of(message)));
        }
    }

    fn send(&mut self, _: Option<&[u8]>, _: Parcel<'_>) -> bool {
        true
    }
}

impl Transcript {
    /// Gives a turn, and says whether the agent can go on.
    pub(crate) fn turn<S: Storage>(&mut self, agent: &mut Agent<S>) -> bool {
        agent.turn(self).unwrap() != Turn::Idle || agent.next_deadline().map(|deadline| self.now = deadline).is_some()
    }

    pub(crate) fn finish<S: Storage>(mut self, agent: &mut Agent<S>) -> Vec<String> {
        while self.turn(agent) {}
        self.lines
    }
}
