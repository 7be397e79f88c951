//! The language server: [`crate::analysis`] for other editors, over standard input and output.

mod convert;
mod diagnostics;
mod document;
mod main_file;
mod outline;
mod requests;
mod semantic_tokens;
mod transport;
mod workspace;

use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::Result;
use lsp_server::{Message, Notification, Request};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification as _, PublishDiagnostics,
};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri,
};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use diagnostics::Published;
use transport::Json;
use trap15_project::Settings;
use workspace::Workspace;

/// A build waits for this long a pause in the typing.
const PAUSE: Duration = Duration::from_millis(60);

/// What is used of the client's greeting.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Greeting {
    root_uri: Option<Uri>,
    workspace_folders: Option<Vec<lsp_types::WorkspaceFolder>>,
}

/// Serves one editor until it leaves. `settings` apply to every project.
pub fn serve(settings: Settings) -> Result<()> {
    let messages = transport::incoming();
    let (mut workspace, mut published) = (Workspace::new(settings), Published::default());
    let mut has_news = false;
    loop {
        let message = match messages.recv_timeout(if has_news { PAUSE } else { Duration::MAX }) {
            Ok(message) => message?,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {
                has_news = false;
                published
                    .update(&mut workspace)
                    .into_iter()
                    .try_for_each(transport::notify::<PublishDiagnostics>)?;
                continue;
            }
        };
        match message {
            Message::Request(Request { id, method, params }) => {
                let answer = match &*method {
                    Initialize::METHOD => Ok(greet(&mut workspace, params)),
                    Shutdown::METHOD => Ok(Json::of(())),
                    _ => requests::answer(&mut workspace, &method, params),
                };
                transport::respond(id, answer)?;
            }
            Message::Notification(notification) if notification.method == Exit::METHOD => {
                return Ok(());
            }
            Message::Notification(notification) => {
                has_news |= take_note(&mut workspace, notification).is_some()
            }
            Message::Response(_) => {}
        }
    }
}

fn greet(workspace: &mut Workspace, greeting: Value) -> Json {
    let Greeting { root_uri, workspace_folders } = from_value(greeting).unwrap_or_default();
    let roots = workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(root_uri);
    workspace.main_files.roots = roots.filter_map(|uri| convert::path(&uri)).collect();
    let server = json!({ "name": "trap15", "version": env!("CARGO_PKG_VERSION") });
    Json::of(json!({ "capabilities": requests::capabilities(), "serverInfo": server }))
}

/// `None` if the notification changes nothing or makes no sense.
fn take_note(
    workspace: &mut Workspace,
    Notification { method, params }: Notification,
) -> Option<()> {
    match &*method {
        DidOpenTextDocument::METHOD => {
            let opened = from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
            workspace.open(convert::path(&opened.uri)?, opened.uri, opened.text);
        }
        DidChangeTextDocument::METHOD => {
            let params = from_value::<DidChangeTextDocumentParams>(params).ok()?;
            workspace.change(&convert::path(&params.text_document.uri)?, params.content_changes);
        }
        DidCloseTextDocument::METHOD => {
            let closed = from_value::<DidCloseTextDocumentParams>(params).ok()?.text_document;
            workspace.close(&convert::path(&closed.uri)?);
        }
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => workspace.disk_changed(),
        _ => return None,
    }
    Some(())
}
