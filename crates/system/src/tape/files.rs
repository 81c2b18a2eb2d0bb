//! The files that a recorded run reads. Sources are kept as digests, and all others whole.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use conatus_compiler::{Disk, Files};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::player::Player;
use super::recorder::Recorder;
use super::{Deck, Tape};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Contents {
    Sha256(String),
    Text(String),
    Bytes(Vec<u8>),
    Missing,
    Unreadable(String),
}

pub(super) fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

impl Files for Tape {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match &mut *self.deck() {
            Deck::Recorder(recorder) => recorder.read_file(path),
            Deck::Player(player) => player.read_file(path),
        }
    }
}

impl Recorder {
    fn read_file(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        // The run itself rewrites a file of persistent beliefs.
        let is_source = self.step == 0 && path.extension().is_none_or(|extension| extension != "bb");
        let read = Disk.read(path);
        let contents = match &read {
            Ok(bytes) if is_source => Contents::Sha256(digest(bytes)),
            Ok(bytes) => str::from_utf8(bytes)
                .map_or_else(|_| Contents::Bytes(bytes.clone()), |text| Contents::Text(text.into())),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Contents::Missing,
            Err(error) => Contents::Unreadable(error.to_string()),
        };
        self.sources.extend((self.step == 0).then(|| path.to_owned()));
        if !self.is_paused {
            self.write("file", &(path, contents));
        }
        read
    }
}

impl Player {
    fn read_file(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let contents = self.expect::<(PathBuf, Contents)>("file").filter(|(recorded, _)| recorded == path);
        let read = match contents.map(|(_, contents)| contents) {
            Some(Contents::Text(text)) => return Ok(text.into_bytes()),
            Some(Contents::Bytes(bytes)) => return Ok(bytes),
            Some(Contents::Missing) => return Err(ErrorKind::NotFound.into()),
            Some(Contents::Unreadable(cause)) => return Err(io::Error::other(cause)),
            Some(Contents::Sha256(expected)) => self.read_source(path, &expected),
            None => Err(format!("the recorded run did not read {} at this point", path.display())),
        };
        read.inspect_err(|cause| self.refuse(cause)).map_err(io::Error::other)
    }

    /// Looks in the working folder, and then in that of the recorded run.
    fn read_source(&self, path: &Path, expected: &str) -> Result<Vec<u8>, String> {
        match Disk.read(path).or_else(|_| Disk.read(&self.folder.join(path))) {
            Ok(bytes) if digest(&bytes) == expected => Ok(bytes),
            Ok(_) => Err(format!("{} differs from the file that it was made with", path.display())),
            Err(error) => Err(format!("it was made with {}, which cannot be read: {error}", path.display())),
        }
    }
}
