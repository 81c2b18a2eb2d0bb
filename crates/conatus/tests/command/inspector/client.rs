//! Starts an inspector, and asks it what its page would.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, ChildStderr, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Outcome, command_in, conatus_in, folder_with};

pub(super) struct Client {
    child: Child,
    stderr: BufReader<ChildStderr>,
    said: String,
    pub(super) host: String,
}

pub(super) fn end_of(turn: impl Into<Value>) -> Value {
    json!({ "turn": turn.into(), "moment": u32::MAX })
}

/// One field of each item of a list.
pub(super) fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap().as_str().unwrap()).collect()
}

/// Records a run of these files on the virtual clock, and opens that.
pub(super) fn viewing(files: &[(&str, &str)], flags: &[&str]) -> (Client, TempDir) {
    let folder = folder_with(files);
    let agents: Vec<_> = files.iter().map(|(name, _)| *name).filter(|name| name.ends_with(".asl")).collect();
    conatus_in(folder.path(), &[&["run", "--clock", "virtual", "--record", "run.jsonl"], &*agents, flags].concat());
    (Client::start(folder.path(), &["view", "run.jsonl"]), folder)
}

impl Client {
    pub(super) fn start(folder: &Path, arguments: &[&str]) -> Client {
        let mut child = command_in(folder, arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !said.contains("http://") {
            assert_ne!(stderr.read_line(&mut said).unwrap(), 0, "{said}");
        }
        let host = said.split_once("http://").unwrap().1.split('/').next().unwrap().to_owned();
        Client { child, stderr, said, host }
    }

    /// The status, the headers and the body of the response.
    pub(super) fn send(&self, start: &str, headers: &[&str], body: &str) -> (u16, String, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let request = format!("{start} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    pub(super) fn try_ask(&self, name: &str, mut details: Value) -> Result<Value, String> {
        details["ask"] = name.into();
        let headers = [&format!("Host: {}", self.host), "Content-Type: application/json"];
        let (status, _, body) = self.send("POST /api", &headers, &details.to_string());
        if status == 200 { Ok(serde_json::from_str(&body).unwrap()) } else { Err(body) }
    }

    #[track_caller]
    pub(super) fn ask(&self, name: &str, details: Value) -> Value {
        self.try_ask(name, details).unwrap()
    }

    pub(super) fn turns(&self) -> u64 {
        self.ask("status", json!({}))["turns"].as_u64().unwrap()
    }

    pub(super) fn view(&self, at: &Value, agent: &str) -> Value {
        self.ask("view", json!({ "at": at, "agent": agent, "pinned": true }))
    }

    /// Every row that a filter wants on one side of a cursor, asked for so many at a time.
    pub(super) fn rows_from(&self, mut from: Value, backward: bool, count: usize, filter: &Value) -> Value {
        let mut rows = Vec::new();
        while !from.is_null() {
            let found =
                self.ask("rows", json!({ "from": from, "backward": backward, "count": count, "filter": filter }));
            let place = if backward { 0 } else { rows.len() };
            rows.splice(place..place, found["rows"].as_array().unwrap().iter().cloned());
            from = found["next"].clone();
        }
        rows.into()
    }

    pub(super) fn rows(&self, kind: &str) -> Value {
        self.rows_from(end_of(0), false, 500, &json!({ "kind": kind }))
    }

    /// The status of a live run, once it stands still.
    pub(super) fn settled(&self) -> Value {
        loop {
            let status = self.ask("status", json!({}));
            if status["live"]["pace"] != "running" {
                return status;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub(super) fn run_until(&self, stops: Value) -> Value {
        self.ask("run", json!({ "until": stops }));
        self.settled()
    }

    /// Presses Ctrl-C. The inspector's own notes are left out of what it gives.
    pub(super) fn interrupt(mut self) -> Outcome {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        let mut stdout = String::new();
        self.child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        self.stderr.read_to_string(&mut self.said).unwrap();
        let stderr = self.said.split_inclusive("\n\n").filter(|note| !note.contains("the inspector")).collect();
        Outcome { status: self.child.wait().unwrap().code().unwrap(), stdout, stderr }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
            drop(self.child.stdout.take());
            self.child.wait().unwrap();
        }
    }
}
