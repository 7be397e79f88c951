//! The language server: [`crate::analysis`] for other editors, over standard input and output.

mod convert;
mod diagnostics;
mod document;
mod main_file;
mod requests;
mod workspace;

use std::time::Duration;

use anyhow::Result;
use lsp_server::{Connection, Message, Notification};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Notification as _, PublishDiagnostics,
};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri,
};
use serde::Deserialize;
use serde_json::{from_value, json};

use crate::project::Settings;
use diagnostics::Published;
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
    let (connection, threads) = Connection::stdio();
    let (id, greeting) = connection.initialize_start()?;
    let server = json!({ "name": "trap15", "version": env!("CARGO_PKG_VERSION") });
    let answer = json!({ "capabilities": requests::capabilities(), "serverInfo": server });
    connection.initialize_finish(id, answer)?;

    let Greeting { root_uri, workspace_folders } = from_value(greeting).unwrap_or_default();
    let roots = workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(root_uri);
    let workspace = Workspace::new(settings, roots.filter_map(|uri| convert::path(&uri)).collect());
    converse(&connection, workspace)?;
    drop(connection);
    Ok(threads.join()?)
}

fn converse(connection: &Connection, mut workspace: Workspace) -> Result<()> {
    let mut published = Published::default();
    let mut has_news = false;
    loop {
        let message = match has_news {
            true => connection.receiver.recv_timeout(PAUSE).ok(),
            false => match connection.receiver.recv() {
                Ok(message) => Some(message),
                Err(_) => return Ok(()),
            },
        };
        match message {
            Some(Message::Request(request)) if connection.handle_shutdown(&request)? => {
                return Ok(());
            }
            Some(Message::Request(request)) => {
                connection.sender.send(requests::answer(&mut workspace, request).into())?;
            }
            Some(Message::Notification(notification)) => {
                has_news |= take_note(&mut workspace, notification).is_some();
            }
            Some(Message::Response(_)) => {}
            None => {
                has_news = false;
                for changed in published.update(&mut workspace) {
                    let notification =
                        Notification::new(PublishDiagnostics::METHOD.into(), changed);
                    connection.sender.send(notification.into())?;
                }
            }
        }
    }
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
