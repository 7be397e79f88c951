//! What this computer offers a guest besides files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use trap15_host::{Connection, Host, HostFailure, Reach, Reply, SerialPort, Served, Socket};
use trap15_machine::{FileDialog, HostReply, POLL_INTERVAL_MILLISECONDS, Protocol};

use super::{serial, socket};

/// The least real time between two answers that nothing has arrived. Without it, a run that is flat
/// out would use up its time-outs before a real peer could answer.
pub(super) const EMPTY_POLL_GAP: Duration = Duration::from_millis(POLL_INTERVAL_MILLISECONDS / 2);

type ShowDialog = Box<dyn Fn(&FileDialog, &Path) -> Reply<Option<PathBuf>> + Send + Sync>;

struct NativeHost {
    show_dialog: Option<ShowDialog>,
}

/// This computer with no window, so that every file dialog is cancelled.
pub fn host() -> Arc<dyn Host> {
    Arc::new(NativeHost { show_dialog: None })
}

/// `show_dialog` is given the folder to start in, and must not block.
pub fn host_with_dialogs(
    show_dialog: impl Fn(&FileDialog, &Path) -> Reply<Option<PathBuf>> + Send + Sync + 'static,
) -> Arc<dyn Host> {
    Arc::new(NativeHost { show_dialog: Some(Box::new(show_dialog)) })
}

impl Host for NativeHost {
    fn choose_file(&self, dialog: &FileDialog, folder: &Path) -> Option<Reply<Option<PathBuf>>> {
        self.show_dialog.as_ref().map(|show| show(dialog, folder))
    }

    fn connect(
        &self,
        protocol: Protocol,
        server: &str,
        port: u16,
        reach: Reach,
    ) -> Reply<Result<Connection, HostFailure>> {
        let server = server.to_owned();
        on_thread(move || socket::connect(protocol, &server, port, reach))
    }

    fn listen(
        &self,
        protocol: Protocol,
        port: u16,
        reach: Reach,
    ) -> Result<Box<dyn Socket>, HostFailure> {
        Ok(socket::listen(protocol, port, reach)?)
    }

    fn open_serial_port(&self, device: &Path) -> Result<Box<dyn SerialPort>, HostFailure> {
        serial::open(device)
    }

    fn release_memory(&self) {
        super::return_freed_memory();
    }
}

/// Answers with the result of work that blocks.
pub(super) fn on_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Reply<T> {
    let (sender, reply) = Reply::later();
    // The send fails only if the request has been abandoned.
    std::thread::spawn(move || _ = sender.send(work()));
    reply
}

/// Keeps [`EMPTY_POLL_GAP`] between answers.
#[derive(Default)]
pub(super) struct PollPacer {
    last_due: Option<Instant>,
}

impl PollPacer {
    pub fn hold_back(&mut self, answer: HostReply) -> Reply<Served> {
        let now = Instant::now();
        let due = self.last_due.map_or(now, |last| now.max(last + EMPTY_POLL_GAP));
        self.last_due = Some(due);
        Reply::when(move || Instant::now() >= due, Ok(answer))
    }
}
