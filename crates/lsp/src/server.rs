//! The protocol: which message goes to which function, and when diagnostics are sent.

use std::error::Error;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CompletionRequest, DefinitionRequest, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DocumentFormattingRequest, DocumentSymbolRequest, HoverRequest, ReferencesRequest,
};
use serde_json::{Value, from_value, json};

use crate::diagnostics::Published;
use crate::workspace::Workspace;
use crate::{completion, formatting, hover, navigation, outline};

/// How long the editor must be quiet before diagnostics are worked out, so that a burst of edits costs one compilation.
const PAUSE: Duration = Duration::from_millis(30);
const INCREMENTAL: u8 = 2;

fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "conatus", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
            "completionProvider": { "triggerCharacters": [".", "!", "?"] },
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "documentSymbolProvider": true,
            "hoverProvider": true,
            "referencesProvider": true,
        },
    })
}

/// Serves until `exit` or the end of the input, and tells whether `shutdown` came first.
pub(crate) fn run(connection: Connection, mut workspace: Workspace) -> Result<bool, Box<dyn Error>> {
    let (id, _) = connection.initialize_start()?;
    connection.sender.send(Response::new_ok(id, introduction()).into())?;
    let (mut published, mut is_stale, mut is_shut_down) = (Published::default(), false, false);
    loop {
        let wait = if is_stale && !is_shut_down { PAUSE } else { Duration::MAX };
        match connection.receiver.recv_timeout(wait) {
            Ok(Message::Request(request)) if is_shut_down => {
                let refusal = refuse(request, ErrorCode::InvalidRequest, "the server has been shut down");
                connection.sender.send(refusal.into())?;
            }
            Ok(Message::Request(request)) => {
                is_shut_down = request.method == "shutdown";
                connection.sender.send(answer(&workspace, request).into())?;
            }
            Ok(Message::Notification(notification)) => match take_note(&mut workspace, notification) {
                Ok(has_changed) => is_stale |= has_changed,
                Err(error) => {
                    let entry = json!({ "type": lsp_types::MessageType::Error, "message": error.to_string() });
                    connection.sender.send(Notification::new("window/logMessage".into(), entry).into())?;
                }
            },
            Ok(Message::Response(_)) => {}
            Err(error) if error.is_timeout() => {
                is_stale = false;
                for update in published.update(&workspace) {
                    connection
                        .sender
                        .send(Notification::new("textDocument/publishDiagnostics".into(), update).into())?;
                }
            }
            // The connection closes after `exit`.
            Err(_) => return Ok(is_shut_down),
        }
    }
}

fn answer(workspace: &Workspace, request: Request) -> Response {
    match &*request.method {
        "shutdown" => Response::new_ok(request.id, ()),
        "textDocument/completion" => call::<CompletionRequest>(workspace, request, completion::complete),
        "textDocument/definition" => call::<DefinitionRequest>(workspace, request, navigation::definition),
        "textDocument/documentSymbol" => call::<DocumentSymbolRequest>(workspace, request, outline::outline),
        "textDocument/formatting" => call::<DocumentFormattingRequest>(workspace, request, formatting::edits),
        "textDocument/hover" => call::<HoverRequest>(workspace, request, hover::hover),
        "textDocument/references" => call::<ReferencesRequest>(workspace, request, navigation::references),
        _ => refuse(request, ErrorCode::MethodNotFound, "this server has no such method"),
    }
}

fn call<R: lsp_types::Request>(
    workspace: &Workspace,
    mut request: Request,
    handler: fn(&Workspace, R::Params) -> R::Result,
) -> Response {
    match from_value(request.params.take()) {
        Ok(parameters) => Response::new_ok(request.id, handler(workspace, parameters)),
        Err(error) => refuse(request, ErrorCode::InvalidParams, &error.to_string()),
    }
}

fn refuse(request: Request, code: ErrorCode, cause: &str) -> Response {
    Response::new_err(request.id, code as i32, format!("{}: {cause}", request.method))
}

/// Tells whether any file may have changed.
fn take_note(workspace: &mut Workspace, Notification { method, params }: Notification) -> serde_json::Result<bool> {
    match &*method {
        "textDocument/didOpen" => {
            workspace.change().open(from_value::<DidOpenTextDocumentParams>(params)?.text_document);
        }
        "textDocument/didChange" => workspace.change().edit(from_value::<DidChangeTextDocumentParams>(params)?),
        "textDocument/didClose" => {
            workspace.change().close(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri);
        }
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => _ = workspace.change(),
        _ => return Ok(false),
    }
    Ok(true)
}
