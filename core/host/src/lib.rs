//! Serves what a guest asks of this computer: files, printing, sockets, serial ports, sound and
//! gamepads.
//!
//! A guest is other people's code. It reaches the files of its own folder and loopback; anything
//! more takes a [`Permission`], which only the user can give.

mod failure;
mod files;
mod heap;
mod network;
mod permissions;
mod printer;
mod quota;
mod sandbox;
mod screenshot;
mod serial;
#[cfg(feature = "sound")]
pub mod speaker;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use trap15_machine::{
    FileDialog, HostReply, HostRequest, NetworkRequest, POLL_INTERVAL_MILLISECONDS, SerialRequest,
};

pub use failure::HostMessage;
use failure::{Failure, Served};
use files::Files;
pub use heap::return_freed_memory;
use network::Network;
pub use permissions::{Permission, Permissions, SerialPortGrant};
use printer::Printer;
use quota::Quota;
use sandbox::Sandbox;
pub use screenshot::{encode_png, save_png};
use serial::SerialPorts;

/// A run's different messages beyond this many are dropped.
const MOST_MESSAGES: usize = 100;

/// Shows a file dialog that starts in the given folder. It returns nothing on Cancel.
pub type FileChooser = Box<dyn FnMut(&FileDialog, &Path) -> Option<PathBuf> + Send>;

pub struct Host {
    permissions: Permissions,
    chooser: Option<FileChooser>,
    files: Files,
    printer: Printer,
    network: Network,
    serial: SerialPorts,
    last_empty_poll: Option<Instant>,
    requests_served: u64,
    messages: Vec<HostMessage>,
    already_said: HashSet<String>,
}

impl Host {
    /// A host for the project whose main file is in `folder`.
    pub fn new(folder: impl AsRef<Path>, permissions: Permissions) -> Self {
        let sandbox = Sandbox::new(folder.as_ref(), &permissions);
        Self {
            chooser: None,
            files: Files { sandbox, quota: Quota::new(permissions.write_limit) },
            permissions,
            printer: Printer::default(),
            network: Network::default(),
            serial: SerialPorts::default(),
            last_empty_poll: None,
            requests_served: 0,
            messages: Vec::new(),
            already_said: HashSet::new(),
        }
    }

    /// Without a chooser, every file dialog is cancelled.
    pub fn set_file_chooser(&mut self, chooser: FileChooser) {
        self.chooser = Some(chooser);
    }

    /// Names the program's source files, which the guest may not change whatever they are called.
    pub fn set_sources(&mut self, sources: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.files.sandbox.set_sources(sources);
    }

    /// Closes all that the guest opened and forgets what it did, for a restart.
    pub fn reset(&mut self) {
        self.files.sandbox.forget_chosen();
        self.files.quota = Quota::new(self.permissions.write_limit);
        self.printer = Printer::default();
        self.network = Network::default();
        self.serial = SerialPorts::default();
        self.already_said.clear();
    }

    pub fn serve(&mut self, request: &HostRequest) -> HostReply {
        self.requests_served += 1;
        self.try_serve(request).unwrap_or_else(|failure| {
            if let Some(message) = failure.message {
                self.say(*message);
            }
            HostReply::Failed(failure.error)
        })
    }

    /// How many requests there have been, failed ones included. A restart does not clear it.
    pub fn requests_served(&self) -> u64 {
        self.requests_served
    }

    /// What the user should be told since the last call. Nothing is said twice in a run.
    pub fn take_messages(&mut self) -> Vec<HostMessage> {
        std::mem::take(&mut self.messages)
    }

    /// Whether the guest tried to write more than [`Permissions::write_limit`] in this run.
    pub fn passed_write_limit(&self) -> bool {
        self.files.quota.was_passed
    }

    fn try_serve(&mut self, request: &HostRequest) -> Served {
        let (files, permissions) = (&mut self.files, &self.permissions);
        let reply = match request {
            HostRequest::ReadFile { name } => files.read(name)?,
            HostRequest::WriteFile { name, bytes } => files.write(name, bytes)?,
            HostRequest::FindFile { name } => files.find(name)?,
            HostRequest::ReadAt { name, position, length } => {
                files.read_at(name, *position, *length)?
            }
            HostRequest::WriteAt { name, position, bytes } => {
                files.write_at(name, *position, bytes)?
            }
            HostRequest::DeleteFile { name } => files.delete(name)?,
            HostRequest::ChooseFile(dialog) => self.choose_file(dialog),
            HostRequest::Print { text } => {
                for path in self.printer.print(text, files.sandbox.folder(), &mut files.quota)? {
                    self.say(HostMessage::printed(path));
                }
                HostReply::Done
            }
            HostRequest::Serial { port, request } => {
                self.serial.serve(*port, request, permissions)?
            }
            HostRequest::Network(_) if permissions.offline => {
                return Err(Failure::refused("use the network", Permission::Network));
            }
            HostRequest::Network(request) => self.network.serve(request, permissions)?,
        };
        if is_empty_poll(request, &reply) {
            self.hold_back_polling();
        }
        Ok(reply)
    }

    fn choose_file(&mut self, dialog: &FileDialog) -> HostReply {
        let Some(chooser) = &mut self.chooser else {
            self.say(HostMessage::plain(
                "The program asked for a file dialog. There is no window, so it was cancelled.",
            ));
            return HostReply::Chosen(None);
        };
        let path = chooser(dialog, self.files.sandbox.folder());
        HostReply::Chosen(path.map(|path| self.files.sandbox.admit_chosen(path, dialog.purpose)))
    }

    /// A run that is not tied to the wall clock would use up its time-outs before a real peer could
    /// answer. One that is tied to it polls too seldom to be held here.
    fn hold_back_polling(&mut self) {
        let gap = Duration::from_millis(POLL_INTERVAL_MILLISECONDS / 2);
        if let Some(last) = self.last_empty_poll {
            std::thread::sleep(gap.saturating_sub(last.elapsed()));
        }
        self.last_empty_poll = Some(Instant::now());
    }

    fn say(&mut self, message: HostMessage) {
        if self.already_said.len() < MOST_MESSAGES && self.already_said.insert(message.text.clone())
        {
            self.messages.push(message);
        }
    }
}

/// Where `name` leads from a project's folder, if the project's own code may write there.
pub fn writable_in_project(folder: &Path, name: &str) -> Option<PathBuf> {
    Sandbox::new(folder, &Permissions::default()).writable(name).ok()
}

fn is_empty_poll(request: &HostRequest, reply: &HostReply) -> bool {
    match (request, reply) {
        (HostRequest::Network(NetworkRequest::Receive { .. }), HostReply::Done) => true,
        (
            HostRequest::Serial { request: SerialRequest::Receive { .. }, .. },
            HostReply::Bytes(bytes),
        ) => bytes.is_empty(),
        _ => false,
    }
}
