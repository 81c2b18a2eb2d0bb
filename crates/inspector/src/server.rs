//! HTTP on loopback: the page's files, and `POST /api`. Only the page itself may ask.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};

use crate::live::Control;
use crate::session::{self, Session};

macro_rules! files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../web/src/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files! {
    "index.html" "icon.svg" "theme.css" "layout.css" "panes.css" "reasons.css" "mind.css"
    "agents.js" "api.js" "beliefs.js" "chart.js" "dom.js" "graph.js" "grid.js" "intentions.js" "keys.js" "main.js"
    "reasons.js" "source.js" "state.js" "timeline.js" "trace.js" "travel.js" "why.js"
};

/// Nothing but the page's own files may run, load or frame it, even if some text were ever taken for markup.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// An inspector that has its port, and does not answer yet.
pub struct Inspector(TcpListener);

impl Inspector {
    /// Listens on loopback. Port 0 stands for any that is free.
    ///
    /// # Errors
    /// The port cannot be had.
    pub fn bind(port: u16) -> Result<Self, String> {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        TcpListener::bind(address).map(Inspector).map_err(|error| format!("cannot listen on {address}: {error}"))
    }

    /// Shows a recording from a thread of its own, for as long as the process lasts. Gives the address of the page.
    ///
    /// # Errors
    /// The recording cannot be replayed, or the server does not start.
    pub fn show(self, recording: &Path, control: Option<Control>) -> Result<String, String> {
        let session = Arc::new(Session::open(recording, control)?);
        self.start(router(session)).map_err(|error| format!("cannot start the inspector: {error}"))
    }

    fn start(self, router: Router) -> std::io::Result<String> {
        let address = self.0.local_addr()?;
        self.0.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(8 << 20).build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(self.0) })?;
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        std::thread::Builder::new().spawn(move || runtime.block_on(async { axum::serve(listener, router).await }))?;
        Ok(format!("http://{address}/"))
    }
}

fn router(session: Arc<Session>) -> Router {
    let with_file = |router: Router<_>, &(name, text): &(&'static str, &'static str)| {
        let (path, kind) = match name.rsplit('.').next() {
            Some("html") => ("", "text/html; charset=utf-8"),
            Some("css") => (name, "text/css; charset=utf-8"),
            Some("svg") => (name, "image/svg+xml"),
            _ => (name, "text/javascript; charset=utf-8"),
        };
        router.route(&format!("/{path}"), get(([(header::CONTENT_TYPE, kind)], text)))
    };
    let router = FILES.iter().fold(Router::new().route("/api", post(answer)), with_file);
    router.layer(middleware::from_fn(guard)).with_state(session)
}

async fn answer(State(session): State<Arc<Session>>, Json(request): Json<session::Request>) -> Response {
    match tokio::task::spawn_blocking(move || session.answer(request)).await {
        Ok(answer) => answer.map(Json).map_err(|problem| (StatusCode::BAD_REQUEST, problem)).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

/// A foreign Host is another site's name that resolves to loopback. Any port will do, as a tunnel may change it.
fn is_own(headers: &HeaderMap) -> bool {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text("host").and_then(|host| host.parse::<Authority>().ok());
    host.is_some_and(|host| {
        ["127.0.0.1", "localhost", "[::1]"].contains(&host.host())
            && text("origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host.as_str()))
            && text("sec-fetch-site").is_none_or(|site| site == "same-origin" || site == "none")
    })
}

async fn guard(request: Request, next: Next) -> Response {
    if !is_own(request.headers()) {
        return (StatusCode::FORBIDDEN, "the inspector answers only its own page, on this machine\n").into_response();
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
