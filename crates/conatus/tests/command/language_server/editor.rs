//! An editor, as far as the server can tell. It does its own framing and counting, and gives up on a silent server.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{command_in, folder_with};

const PATIENCE: Duration = Duration::from_secs(60);
/// Every test has its files in a folder whose name needs escaping.
const FOLDER: (&str, &str) = ("mes agents é#1", "mes%20agents%20%C3%A9%231");

pub(super) struct Editor {
    root: TempDir,
    server: Child,
    messages: Receiver<Value>,
    texts: HashMap<String, String>,
    /// The latest `publishDiagnostics` for each URI.
    reports: HashMap<String, Value>,
    /// The latest request's identifier, or document's version.
    serial: u32,
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|length| *length > 0)?;
    }
    let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap()];
    output.read_exact(&mut body).unwrap();
    Some(serde_json::from_slice(&body).unwrap())
}

impl Editor {
    /// Starts the server beside these saved files.
    pub(super) fn start(files: &[(&str, &str)]) -> Editor {
        let paths: Vec<_> = files.iter().map(|(name, text)| (format!("{}/{name}", FOLDER.0), *text)).collect();
        let root = folder_with(&paths.iter().map(|(path, text)| (&**path, *text)).collect::<Vec<_>>());
        let mut command = command_in(root.path(), &["lsp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let texts = files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
        Editor { root, server, messages, texts, reports: HashMap::new(), serial: 0 }
    }

    pub(super) fn with(files: &[(&str, &str)]) -> Editor {
        let mut editor = Editor::start(files);
        let introduction = editor.request("initialize", json!({ "capabilities": {} }));
        assert_eq!(introduction["result"]["capabilities"]["positionEncoding"], "utf-16");
        editor.notify("initialized", json!({}));
        editor
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(FOLDER.0).join(name)
    }

    pub(super) fn uri(&self, name: &str) -> String {
        let root = self.root.path().to_str().unwrap().replace('\\', "/").replace(':', "%3A");
        let uri = format!("file:///{}/{}/{name}", root.trim_start_matches('/'), FOLDER.1);
        if name.contains(':') { name.to_owned() } else { uri }
    }

    pub(super) fn write(&mut self, bytes: &str) {
        self.server.stdin.as_ref().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        self.write(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("the server says nothing");
        if message["method"] == "textDocument/publishDiagnostics" {
            self.reports.insert(message["params"]["uri"].as_str().unwrap().to_owned(), message["params"].clone());
        }
        message
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// The whole response.
    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        self.serial += 1;
        let id = self.serial;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == id).unwrap()
    }

    /// Opens a buffer with the text that was saved.
    pub(super) fn open(&mut self, name: &str) {
        self.open_with(name, &self.texts[name].clone());
    }

    pub(super) fn open_with(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
        let document = json!({ "uri": self.uri(name), "languageId": "agentspeak", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(super) fn change(&mut self, name: &str, change: Value) {
        self.serial += 1;
        let document = json!({ "uri": self.uri(name), "version": self.serial });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    pub(super) fn retype(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
        self.change(name, json!({ "text": text }));
    }

    /// Waits until the diagnostics of a file are these: each its range, and the start of its message.
    pub(super) fn expect_problems(&mut self, name: &str, expected: &[&str]) {
        let uri = self.uri(name);
        loop {
            if let Some(report) = self.reports.get(&uri) {
                let describe =
                    |each: &Value| format!("{} {}", range(&each["range"]), each["message"].as_str().unwrap());
                let shown: Vec<_> = report["diagnostics"].as_array().unwrap().iter().map(describe).collect();
                if shown.len() == expected.len() && shown.iter().zip(expected).all(|(it, start)| it.starts_with(start))
                {
                    return;
                }
                println!("{name} has {shown:?}");
            }
            self.receive();
        }
    }

    /// Asks about the place of the `|` in an excerpt of a buffer.
    pub(super) fn ask(&mut self, method: &str, name: &str, excerpt: &str) -> Value {
        let text = &self.texts[name];
        let before = &text[..text.find(&excerpt.replace('|', "")).unwrap() + excerpt.find('|').unwrap_or(0)];
        let (line, last) = before.split('\n').enumerate().last().unwrap();
        self.ask_at(method, name, line, last.encode_utf16().count())
    }

    pub(super) fn ask_at(&mut self, method: &str, name: &str, line: usize, character: usize) -> Value {
        let parameters = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": { "line": line, "character": character },
            "context": { "includeDeclaration": false, "triggerKind": 1 },
            "options": { "tabSize": 4, "insertSpaces": true },
        });
        let response = self.request(&format!("textDocument/{method}"), parameters);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    /// Each location of an answer, as `file line:character-line:character`.
    pub(super) fn places(&mut self, method: &str, name: &str, excerpt: &str) -> Vec<String> {
        let (answer, folder) = (self.ask(method, name, excerpt), self.uri(""));
        let describe = |place: &Value| {
            format!("{} {}", place["uri"].as_str().unwrap().strip_prefix(&folder).unwrap(), range(&place["range"]))
        };
        answer.as_array().unwrap().iter().map(describe).collect()
    }

    /// Waits for the server to end by itself, and gives its status and its standard error.
    pub(super) fn ending(mut self) -> (Option<i32>, String) {
        let silence = std::iter::repeat_with(|| self.messages.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(silence, Some(RecvTimeoutError::Disconnected));
        let mut errors = String::new();
        self.server.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        (self.server.wait().unwrap().code(), errors)
    }

    pub(super) fn hang_up(&mut self) {
        self.server.stdin = None;
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

pub(super) fn range(range: &Value) -> String {
    let [start, end] = ["start", "end"].map(|end| format!("{}:{}", range[end]["line"], range[end]["character"]));
    format!("{start}-{end}")
}
