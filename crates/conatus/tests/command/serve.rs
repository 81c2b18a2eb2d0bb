//! `conatus serve`, and the agents that ask it. Each test starts a server of its own on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::thread;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::defeasible::{SHOP, shopper};
use crate::support::{command_in, conatus_in, folder_with, run_agent};

pub(crate) struct Server {
    child: Child,
    address: String,
    _folder: TempDir,
}

impl Server {
    pub(crate) fn start(program: &str, flags: &[&str]) -> Server {
        let folder = folder_with(&[("p.delp", program)]);
        let mut command = command_in(folder.path(), &[&["serve", "p.delp", "--port", "0"], flags].concat());
        let (mut child, mut line) = (command.stderr(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("listening on http://").expect(&line).to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Server { child, address, _folder: folder }
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    fn send(&self, target: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!("{target} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n", self.address);
        stream.write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
        stream
    }

    fn request(&self, target: &str, body: &str) -> (u16, Value) {
        let mut response = String::new();
        self.send(target, body).read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
    }

    fn ask(&self, question: Value) -> Value {
        let (status, reply) = self.request("POST /ask", &question.to_string());
        assert_eq!(status, 200, "{reply}");
        reply
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// `p0` has 2⁴⁰ arguments, and each is defeated.
fn hard_program() -> String {
    let rules = (0..40).map(|n| format!("p{n} -< p{0}, a. p{n} -< p{0}, b.\n", n + 1));
    rules.collect::<String>() + "a. b. p40. ~p0 -< a, b."
}

#[test]
fn a_reply_has_the_answer_and_what_goes_with_it() {
    let server = Server::start(SHOP, &[]);
    assert_eq!(server.ask(json!({"query": "buy(tea)"})), json!({"answer": "YES"}));
    let reply = server.ask(json!({"query": "buy(tea)", "context": [{"+": ["~open"]}]}));
    assert_eq!(reply, json!({"answer": "UNDECIDED", "set_aside": [["open"]]}));
    let reply = server.ask(json!({"query": "[[+(a, b, ~b, ~a)], open]"}));
    assert_eq!(reply, json!({"answer": "INVALID", "conflicts": [["a", "~a"], ["b", "~b"]]}));
    assert_eq!(server.ask(json!({"query": "buy(tea)", "explain": true}))["trees"][0]["nodes"][0]["claim"], "buy(tea)");
}

#[test]
fn a_bad_request_is_told_why_and_harms_no_other() {
    let server = Server::start(SHOP, &["--max-request", "100"]);
    let cases = [
        ("POST /ask", "{", 400, "not a question"),
        ("POST /ask", r#"{"query": "open", "contxt": []}"#, 400, "contxt"),
        ("POST /ask", r#"{"query": "open", "context": [{"+": ["a :- b"]}]}"#, 400, "`a :- b`, at character 3"),
        ("POST /ask", &" ".repeat(101), 413, "at most 100 bytes"),
        ("GET /ask", "", 405, "POST"),
        ("POST /other", "", 404, "/ask"),
    ];
    for (target, body, expected, cause) in cases {
        let (status, reply) = server.request(target, body);
        assert!(status == expected && reply["error"].as_str().unwrap().contains(cause), "{body}: {status} {reply}");
    }
    assert_eq!(server.ask(json!({"query": "open"}))["answer"], "YES");
    let port = server.address.rsplit(':').next().unwrap();
    let second = conatus_in(folder_with(&[("p.delp", "a.")]).path(), &["serve", "p.delp", "--port", port]);
    assert!(second.status == 2 && second.stderr.contains("cannot listen"), "{second:?}");
}

#[test]
fn sixty_four_clients_at_once_see_only_their_own_contexts() {
    let server = &Server::start("open. welcome(X) -< guest(X), open. ~welcome(X) -< guest(X), open, rude.", &[]);
    let barrier = &std::sync::Barrier::new(64);
    let client = |number: usize| {
        barrier.wait();
        for round in 0..20 {
            let (guest, mood) = (format!("guest(g{number})"), ["polite", "rude", "~open"][(number + round) % 3]);
            let context = json!([{"+": [guest, mood, format!("own{number} -< guest(X)")]}]);
            let ask = |query: String| server.ask(json!({"query": query, "context": context}));
            assert_eq!(ask("guest(X)".into())["instances"], json!([guest]));
            assert_eq!(ask(format!("welcome(g{number})"))["answer"], ["YES", "NO", "UNDECIDED"][(number + round) % 3]);
            assert_eq!(ask(format!("own{}", (number + 1) % 64))["answer"], "UNKNOWN");
        }
    };
    thread::scope(|scope| (0..64).for_each(|number| _ = scope.spawn(move || client(number))));
    assert_eq!(server.ask(json!({"query": "guest(X)"})), json!({"answer": "UNDECIDED", "instances": []}));
}

#[test]
fn a_hard_query_ends_in_a_limit_and_holds_up_no_other() {
    let limited = Server::start(&hard_program(), &["--limit", "work=100000"]);
    assert_eq!(limited.ask(json!({"query": "p0"})), json!({"answer": "LIMIT", "limit": "work"}));

    let server = Server::start(&hard_program(), &["--limit", "work=1000000000000", "--limit", "memory=200000000"]);
    let hard = server.send("POST /ask", r#"{"query": "p0"}"#);
    (0..20).for_each(|_| assert_eq!(server.ask(json!({"query": "p39"}))["answer"], "YES"));
    hard.set_nonblocking(true).unwrap();
    assert_eq!(hard.peek(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn an_agent_gets_from_a_server_what_it_gets_from_a_file_and_a_replay_needs_no_server() {
    let server = Server::start(SHOP, &[]);
    let (source, lines) = shopper(&server.url());
    let (folder, expected) = (folder_with(&[("a.asl", source)]), lines.map(|line| format!("[a] {line}\n")).concat());
    for clock in ["real", "virtual"] {
        let outcome = conatus_in(folder.path(), &["run", "a.asl", "--clock", clock, "--record", "tape"]);
        assert_eq!((outcome.stdout, outcome.stderr), (expected.clone(), String::new()));
    }
    for command in [&["verify", "a.asl", "-q", "A[] true"][..], &["traces", "a.asl"]] {
        assert_eq!(conatus_in(folder.path(), command).status, 2, "{command:?}");
    }
    drop(server);
    assert_eq!(conatus_in(folder.path(), &["replay", "tape"]).stdout, expected);
}

#[test]
fn only_the_asking_intention_waits_for_a_server() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let source = format!(
        "!ask. !other. +!ask <- .ask(\"http://{}\", [], p, _); .print(never).
        +!other <- .wait(20); .print(going); .drop_intention(ask).",
        silent.local_addr().unwrap()
    );
    let outcome = conatus_in(folder_with(&[("a.asl", source)]).path(), &["run", "a.asl"]);
    assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (0, "[a] going\n", ""));
}

#[test]
fn a_server_that_hangs_up_fails_the_step_with_the_cause() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.accept().map(drop));
    let source = format!("!g. +!g <- .ask({url:?}, [], p, _). -!g[error(E), error_msg(M)] <- .print(E, \" \", M).");
    assert!(run_agent(&source, &[]).stdout.starts_with(&format!("[main] action_failed cannot ask {url}: ")));
}
