//! Passes a machine's requests to the sandbox, and remembers what kind they were.

use std::collections::BTreeSet;
use std::task::Poll;

use trap15_host::Sandbox;
use trap15_machine::{HostReply, HostRequest};

pub(super) struct HostRequests {
    pub sandbox: Sandbox,
    /// Whether to leave unanswered any request that would change something outside the machine.
    pub holds_effects: bool,
    /// Whether such a request has been passed on.
    pub had_effects: bool,
    /// Whether the host has yet to answer the latest request.
    pub is_pending: bool,
    /// The files that the guest asked for, as it named them, and those that it changed.
    files_read: BTreeSet<String>,
    files_written: BTreeSet<String>,
}

impl HostRequests {
    pub fn new(sandbox: Sandbox) -> Self {
        Self {
            sandbox,
            holds_effects: false,
            had_effects: false,
            is_pending: false,
            files_read: BTreeSet::new(),
            files_written: BTreeSet::new(),
        }
    }

    /// Gives nothing if the request is held back or pending. The machine will then make it again.
    pub fn serve(&mut self, request: &HostRequest) -> Option<HostReply> {
        if self.holds_effects && request.has_effects() {
            return None;
        }
        self.had_effects |= request.has_effects();
        match request {
            HostRequest::ReadFile { name }
            | HostRequest::ReadAt { name, .. }
            | HostRequest::FindFile { name } => self.files_read.insert(name.clone()),
            HostRequest::WriteFile { name, .. }
            | HostRequest::WriteAt { name, .. }
            | HostRequest::DeleteFile { name } => self.files_written.insert(name.clone()),
            _ => false,
        };
        let served = self.sandbox.serve(request);
        self.is_pending = served.is_pending();
        if let Poll::Ready(reply) = served { Some(reply) } else { None }
    }

    pub fn assets(&self) -> impl Iterator<Item = &String> {
        self.files_read.difference(&self.files_written)
    }
}
