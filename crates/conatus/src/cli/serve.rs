//! `conatus serve`: one program for many clients. Each query gets a thread, and a view that nothing else sees.

use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use clap::Args;

use super::ask::{Allowance, load, parse_limit};
use super::{Status, problems};
use crate::defeasible::{Budget, Program, Question};

/// What a query may use unless told otherwise: about a second, and 16 MiB.
const BUDGET: Budget = Budget { work: 100_000_000, memory: 1 << 22 };
/// How many queries are worked on at once. Further ones wait for a place.
const MOST_QUERIES: usize = 256;

#[derive(Args)]
pub(super) struct Serve {
    /// A .delp program
    file: PathBuf,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The port to listen on; with 0, any that is free
    #[arg(long, default_value_t = 8300)]
    port: u16,
    /// The most bytes that the body of a request may have
    #[arg(long, value_name = "BYTES", default_value_t = 1 << 20)]
    max_request: usize,
    /// Change what each query may use: `work=STEPS` or `memory=WORDS`; may be repeated
    #[arg(long = "limit", value_name = "NAME=N", value_parser = parse_limit)]
    limits: Vec<Allowance>,
}

struct Service {
    program: Program,
    max_request: usize,
}

impl Serve {
    pub(super) fn execute(&self) -> Result<(), Status> {
        let program = load(&self.file, BUDGET, &self.limits)?;
        program.loaded.prepare(Budget::default());
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(MOST_QUERIES).build();
        runtime.and_then(|runtime| runtime.block_on(self.listen(program))).map_err(|error| {
            problems::show_error(&format!("cannot listen on {} port {}: {error}", self.host, self.port));
            Status::UnusableInput
        })
    }

    async fn listen(&self, program: Program) -> io::Result<()> {
        let listener = tokio::net::TcpListener::bind((self.host, self.port)).await?;
        problems::write_to_stderr(&format!("listening on http://{}", listener.local_addr()?));
        let misdirected = |status| move || async move { refusal(status, "POST a question to /ask") };
        let router = Router::new()
            .route("/ask", post(answer).fallback(misdirected(StatusCode::METHOD_NOT_ALLOWED)))
            .fallback(misdirected(StatusCode::NOT_FOUND))
            .layer(DefaultBodyLimit::max(self.max_request))
            .with_state(Arc::new(Service { program, max_request: self.max_request }));
        axum::serve(listener, router).await
    }
}

fn refusal(status: StatusCode, problem: impl ToString) -> Response {
    (status, Json(serde_json::json!({ "error": problem.to_string() }))).into_response()
}

async fn answer(State(service): State<Arc<Service>>, body: Result<Bytes, BytesRejection>) -> Response {
    let body = match body {
        Ok(body) => body,
        Err(error) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            return refusal(error.status(), format!("a request may have at most {} bytes", service.max_request));
        }
        Err(error) => return refusal(error.status(), error.body_text()),
    };
    let reply = move || match serde_json::from_slice::<Question>(&body).map(|question| service.program.ask(question)) {
        Ok(Ok(reply)) => Json(reply).into_response(),
        Ok(Err(error)) => refusal(StatusCode::BAD_REQUEST, error),
        Err(error) => refusal(StatusCode::BAD_REQUEST, format!("the request is not a question: {error}")),
    };
    tokio::task::spawn_blocking(reply).await.unwrap_or_else(|error| refusal(StatusCode::INTERNAL_SERVER_ERROR, error))
}
