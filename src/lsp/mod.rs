//! The language server: [`trap15_analysis`] for other editors, over standard input and output.

mod code_actions;
mod colours;
mod convert;
mod diagnostics;
mod document;
mod layout;
mod open_files;
mod outline;
mod requests;
mod semantic_tokens;
mod transport;

use std::io;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::{Result, ensure};
use lsp_server::ErrorCode;
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Initialized, Notification as _, PublishDiagnostics,
};
use lsp_types::request::{Initialize, RegisterCapability, Request as _, Shutdown};
use serde_json::{Value, from_value, json};
use trap15_project::Settings;

use diagnostics::Published;
use open_files::OpenFiles;
use transport::{Incoming, Json, RequestError};

/// A build waits for this long a pause in the typing.
const PAUSE: Duration = Duration::from_millis(60);

/// Where the server is in the protocol's lifecycle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Uninitialized,
    Serving,
    ShutDown,
}

struct Server {
    stage: Stage,
    open_files: OpenFiles,
    published: Published,
    /// The editor can be asked to report changes on disk.
    can_watch_files: bool,
}

/// Serves one editor until it leaves. `settings` apply to every project.
pub fn serve(settings: Settings) -> Result<()> {
    let messages = transport::incoming();
    let mut server = Server {
        stage: Stage::Uninitialized,
        open_files: OpenFiles::new(crate::native::disk(), settings),
        published: Published::default(),
        can_watch_files: false,
    };
    loop {
        let is_due = server.stage == Stage::Serving && server.open_files.has_changed;
        match messages.recv_timeout(if is_due { PAUSE } else { Duration::MAX }) {
            Ok(Incoming::Request { id, method, params }) => {
                transport::respond(&id, server.answer(&method, params))?;
            }
            Ok(Incoming::Notification { method, .. }) if method == Exit::METHOD => break,
            Ok(Incoming::Notification { method, params }) => {
                server.handle_notification(&method, params)?
            }
            Ok(Incoming::Invalid { id, error }) => transport::respond(&id, Err(error))?,
            Ok(Incoming::Response) => {}
            Err(RecvTimeoutError::Timeout) => server.publish_diagnostics()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    ensure!(server.stage == Stage::ShutDown, "the editor left without asking for a shutdown");
    Ok(())
}

impl Server {
    fn answer(&mut self, method: &str, params: Value) -> Result<Json, RequestError> {
        let refuse = |code, why: &str| Err(RequestError(code, why.into()));
        match (self.stage, method) {
            (Stage::Uninitialized, Initialize::METHOD) => Ok(self.initialize(&params)),
            (Stage::Uninitialized, _) => {
                refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first")
            }
            (Stage::Serving, Initialize::METHOD) => {
                refuse(ErrorCode::InvalidRequest, "the server is already initialized")
            }
            (Stage::Serving, Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                Ok(Json::of(()))
            }
            (Stage::Serving, _) => requests::answer(&mut self.open_files, method, params),
            (Stage::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
        }
    }

    fn initialize(&mut self, params: &Value) -> Json {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let roots = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        self.open_files.set_roots(roots.filter_map(Value::as_str));
        let watching = &params["capabilities"]["workspace"]["didChangeWatchedFiles"];
        self.can_watch_files = watching["dynamicRegistration"] == true;
        self.stage = Stage::Serving;
        let server = json!({ "name": "trap15", "version": env!("CARGO_PKG_VERSION") });
        Json::of(json!({ "capabilities": requests::capabilities(), "serverInfo": server }))
    }

    /// A notification has no reply, so one that makes no sense is ignored.
    fn handle_notification(&mut self, method: &str, mut params: Value) -> io::Result<()> {
        if self.stage != Stage::Serving || !params.is_object() && method != Initialized::METHOD {
            return Ok(());
        }
        let uri = params["textDocument"]["uri"].as_str().unwrap_or("").to_owned();
        match method {
            Initialized::METHOD if std::mem::take(&mut self.can_watch_files) => watch_files()?,
            DidOpenTextDocument::METHOD => {
                if let Some(text) = params["textDocument"]["text"].as_str() {
                    self.open_files.open(uri, text.to_owned());
                }
            }
            DidChangeTextDocument::METHOD => {
                let changes = from_value(params["contentChanges"].take()).unwrap_or_default();
                self.open_files.change(&uri, changes);
            }
            DidCloseTextDocument::METHOD => self.open_files.close(&uri),
            DidSaveTextDocument::METHOD => self.open_files.saved(&uri),
            DidChangeWatchedFiles::METHOD => {
                let changes = params["changes"].as_array().into_iter().flatten();
                self.open_files.files_changed(changes.filter_map(|change| change["uri"].as_str()));
            }
            _ => {}
        }
        Ok(())
    }

    fn publish_diagnostics(&mut self) -> io::Result<()> {
        let lists = self.published.update(&mut self.open_files);
        lists.iter().try_for_each(|list| transport::notify(PublishDiagnostics::METHOD, list))
    }
}

/// Asks the editor to report changes to any file, since an include can have any name.
fn watch_files() -> io::Result<()> {
    let registration = json!({
        "id": "files",
        "method": DidChangeWatchedFiles::METHOD,
        "registerOptions": { "watchers": [{ "globPattern": "**/*" }] },
    });
    transport::request(RegisterCapability::METHOD, json!({ "registrations": [registration] }))
}
