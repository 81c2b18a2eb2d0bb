//! Asking a server. Other threads wait for it, and its answer comes back as input, so a recording has it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use conatus_defeasible::Reply;
use conatus_engine::{ActionId, Outcome, Word};

use super::handle::{Handle, Input};
use crate::Terms;
use crate::asking::Request;
use crate::roster::Seat;
use crate::system::System;

/// How many requests of one system are under way at once. The others wait their turn.
const MOST_REQUESTS: usize = 64;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const LARGEST_REPLY: u64 = 64 << 20;

#[derive(Default)]
struct Queue {
    waiting: VecDeque<(u64, Request, Arc<AtomicBool>)>,
    threads: usize,
}

#[derive(Clone)]
pub(super) struct Client {
    http: ureq::Agent,
    queue: Arc<Mutex<Queue>>,
    handle: Handle,
}

impl Client {
    /// It goes only to the address that the program gives: through no proxy, and after no redirection.
    fn new(handle: Handle) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        Client { http: config.timeout_global(Some(LONGEST_WAIT)).build().into(), queue: Arc::default(), handle }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self, id: u64, request: Request, is_cancelled: Arc<AtomicBool>) {
        let (mut queue, client) = (self.queue(), self.clone());
        queue.waiting.push_back((id, request, is_cancelled));
        if queue.threads < MOST_REQUESTS {
            match std::thread::Builder::new().spawn(move || client.work()) {
                Ok(_) => queue.threads += 1,
                Err(_) if queue.threads > 0 => {}
                Err(error) => {
                    queue.waiting.pop_back();
                    self.handle.post(Input::Result { id, error: Some(format!("cannot start a thread: {error}")) });
                }
            }
        }
    }

    fn work(&self) {
        loop {
            let mut queue = self.queue();
            let Some((id, request, is_cancelled)) = queue.waiting.pop_front() else { return queue.threads -= 1 };
            drop(queue);
            if !is_cancelled.load(Ordering::Relaxed) {
                let reply = self.post(&request).map_err(|error| format!("cannot ask {}: {error}", request.program));
                self.handle.post(match reply.and_then(|reply| request.answered(&reply)) {
                    Ok(call) => Input::Answer { id, call },
                    Err(problem) => Input::Result { id, error: Some(problem) },
                });
            }
        }
    }

    fn post(&self, request: &Request) -> Result<Reply, Box<dyn std::error::Error>> {
        let post = self.http.post(format!("{}/ask", request.program.trim_end_matches('/')));
        let mut response = post.content_type("application/json").send(serde_json::to_vec(&request.question)?)?;
        let body = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec()?;
        if response.status().is_success() {
            return Ok(serde_json::from_slice(&body)?);
        }
        let refusal: serde_json::Value = serde_json::from_slice(&body).unwrap_or_default();
        Err(refusal["error"].as_str().map_or_else(|| response.status().to_string(), str::to_owned).into())
    }
}

impl System {
    /// Starts a call of `.ask` that names a server.
    pub(crate) fn ask_server(&mut self, seat: Seat, terms: &mut Terms, call: Word, id: ActionId) -> Outcome {
        let request = match Request::of(terms, call) {
            Ok(request) if request.program.starts_with("http://") => request,
            Ok(request) => {
                return Outcome::failure(
                    terms,
                    &format!("the address {} does not start with http://", request.program),
                );
            }
            Err(problem) => return Outcome::failure(terms, &problem),
        };
        let (is_replay, outside) = (self.is_replay(), self.outside());
        // The run is under way, even if this is the first that it has to do with the outside.
        outside.has_started = true;
        let (id, is_cancelled) = outside.pending.start(seat, id);
        if !is_replay {
            outside.client.get_or_insert_with(|| Client::new(outside.handle.clone())).send(id, request, is_cancelled);
        }
        Outcome::Pending
    }
}
