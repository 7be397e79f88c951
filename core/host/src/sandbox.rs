//! Checks each of a guest's requests, and passes on those that are allowed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::{Poll, ready};

use trap15_files::SharedFiles;
use trap15_machine::{FileDialog, HostError, HostReply, HostRequest};

use crate::devices::{Devices, Response};
use crate::files::GuestFiles;
use crate::printer::Printer;
use crate::{Host, HostFailure, HostMessage, Permissions, Served};

/// A run's different messages beyond this many are dropped.
const MOST_MESSAGES: usize = 100;

/// All that one guest may reach, and what it has open.
pub struct Sandbox {
    host: Arc<dyn Host>,
    permissions: Permissions,
    files: GuestFiles,
    printer: Printer,
    devices: Devices,
    /// The request that the host has yet to answer.
    waiting: Option<(HostRequest, Response)>,
    requests_served: u64,
    messages: Vec<HostMessage>,
    already_said: HashSet<String>,
}

/// A host with no dialogs, network or serial ports.
pub struct FilesOnly;

impl Host for FilesOnly {}

impl Sandbox {
    /// For the program whose main file is in `folder`. Until [`Self::with_host`], it has only files.
    pub fn new(files: SharedFiles, folder: impl AsRef<Path>, permissions: Permissions) -> Self {
        Self {
            host: Arc::new(FilesOnly),
            files: GuestFiles::new(files, folder.as_ref(), &permissions),
            permissions,
            printer: Printer::default(),
            devices: Devices::default(),
            waiting: None,
            requests_served: 0,
            messages: Vec::new(),
            already_said: HashSet::new(),
        }
    }

    #[must_use]
    pub fn with_host(self, host: Arc<dyn Host>) -> Self {
        Self { host, ..self }
    }

    /// Names the program's source files, which the guest may not change whatever they are called.
    pub fn set_sources(&mut self, sources: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.files.access.set_sources(sources);
    }

    /// Gives the guest files that its build made, by their real paths, without storing them.
    pub fn set_built_files<'a>(&mut self, files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) {
        self.files.set_built(files);
    }

    /// Closes all that the guest opened and forgets what it did, for a restart.
    pub fn reset(&mut self) {
        self.files.reset();
        (self.printer, self.devices, self.waiting) = Default::default();
        self.already_said.clear();
    }

    /// Never blocks. After `Pending`, call again with the same request; a different one abandons it.
    /// Requests for files are always answered at once.
    pub fn serve(&mut self, request: &HostRequest) -> Poll<HostReply> {
        let response = match self.waiting.take() {
            Some((earlier, response)) if earlier == *request => Ok(response),
            _ => self.accept(request),
        };
        let served = match response {
            Ok(mut response) => match self.poll(&mut response) {
                Poll::Ready(served) => served,
                Poll::Pending => {
                    self.waiting = Some((request.clone(), response));
                    return Poll::Pending;
                }
            },
            Err(failure) => Err(failure),
        };
        self.requests_served += 1;
        Poll::Ready(served.unwrap_or_else(|failure| {
            if let Some(message) = failure.message {
                self.say(*message);
            }
            HostReply::Failed(failure.error)
        }))
    }

    /// How many requests have been answered, failed ones included. A restart does not clear it.
    pub fn requests_served(&self) -> u64 {
        self.requests_served
    }

    /// What the user should be told since the last call. Nothing is said twice in a run.
    pub fn take_messages(&mut self) -> Vec<HostMessage> {
        std::mem::take(&mut self.messages)
    }

    fn accept(&mut self, request: &HostRequest) -> Result<Response, HostFailure> {
        let (files, host, permissions) = (&mut self.files, &*self.host, &self.permissions);
        Ok(Response::Now(match request {
            HostRequest::ReadFile { name } => files.read(name)?,
            HostRequest::WriteFile { name, bytes } => files.write(name, bytes)?,
            HostRequest::FindFile { name } => files.find(name)?,
            HostRequest::ReadAt { name, position, length } => {
                files.read_at(name, *position, *length)?
            }
            HostRequest::WriteAt { name, position, bytes } => {
                files.write_at(name, *position, bytes)?
            }
            HostRequest::ListFolder { name } => files.list(name)?,
            HostRequest::DeleteFile { name } => files.delete(name)?,
            HostRequest::Print { text } => {
                for path in self.printer.print(text, &files.access, &mut files.quota)? {
                    self.say(HostMessage::printed(path));
                }
                HostReply::Done
            }
            HostRequest::ChooseFile(dialog) => return Ok(self.choose_file(dialog)),
            HostRequest::Serial { port, request } => {
                return self.devices.serve_serial(*port, request, host, permissions);
            }
            HostRequest::Network(request) => {
                return self.devices.serve_network(request, host, permissions);
            }
        }))
    }

    fn choose_file(&mut self, dialog: &FileDialog) -> Response {
        if let Some(reply) = self.host.choose_file(dialog, self.files.access.folder()) {
            return Response::Dialog(reply, dialog.purpose);
        }
        self.say(HostMessage::plain(
            "The program asked for a file dialog. There is no window, so it was cancelled.",
        ));
        Response::Now(HostReply::Chosen(None))
    }

    fn poll(&mut self, response: &mut Response) -> Poll<Served> {
        Poll::Ready(match response {
            Response::Now(reply) => Ok(reply.clone()),
            Response::Transfer(reply) => ready!(reply.poll()).ok_or(HostError::Other)?,
            Response::Connection(reply) => {
                let connection = ready!(reply.poll()).ok_or(HostError::Other)??;
                self.devices.socket = Some(connection.socket);
                Ok(HostReply::Address(connection.server))
            }
            Response::Dialog(reply, purpose) => {
                let path = ready!(reply.poll()).flatten();
                Ok(HostReply::Chosen(path.map(|path| self.files.admit_chosen(&path, *purpose))))
            }
        })
    }

    fn say(&mut self, message: HostMessage) {
        if self.already_said.len() < MOST_MESSAGES && self.already_said.insert(message.text.clone())
        {
            self.messages.push(message);
        }
    }
}
