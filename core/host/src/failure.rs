//! Why a request failed: a code for the guest, and words for the user.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use trap15_machine::{HostError, HostReply};

use super::permissions::Permission;

const WAY_TO_ALLOW: &str = ". To allow it, say yes in the IDE or run with ";

/// Something the user should be told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostMessage {
    /// Complete in itself, the way to allow a refused request included.
    pub text: String,
    /// The permission that would have let the request through.
    pub needs: Option<Permission>,
    /// A file to offer to open, such as a print job.
    pub file: Option<PathBuf>,
}

impl HostMessage {
    /// What the program was not allowed to do, without the way to allow it.
    pub fn refusal(&self) -> Option<&str> {
        self.needs.as_ref().and(self.text.rsplit_once(WAY_TO_ALLOW)).map(|(action, _)| action)
    }

    pub(super) fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), needs: None, file: None }
    }

    pub(super) fn printed(path: PathBuf) -> Self {
        let text = format!("The program printed to {}.", path.display());
        Self { text, needs: None, file: Some(path) }
    }
}

pub type Served = Result<HostReply, HostFailure>;

#[derive(Debug)]
pub struct HostFailure {
    pub(super) error: HostError,
    pub(super) message: Option<Box<HostMessage>>,
}

impl HostFailure {
    pub fn explained(error: HostError, text: impl Display) -> Self {
        Self { error, message: Some(Box::new(HostMessage::plain(text.to_string()))) }
    }

    pub(super) fn unavailable(facility: &str) -> Self {
        let text = format!("The program asked for {facility}, which is not available here.");
        Self::explained(HostError::Other, text)
    }

    pub(super) fn cannot_write(name: &str, error: io::Error) -> Self {
        Self::explained(HostError::Other, format!("The program could not write `{name}`: {error}."))
    }

    /// `action` completes "The program may not".
    pub(super) fn refused(action: impl Display, needs: Permission) -> Self {
        let text = format!("The program may not {action}{WAY_TO_ALLOW}{}.", needs.flag());
        let message = HostMessage { text, needs: Some(needs), file: None };
        Self { error: HostError::Refused, message: Some(Box::new(message)) }
    }
}

impl From<HostError> for HostFailure {
    fn from(error: HostError) -> Self {
        Self { error, message: None }
    }
}

impl From<io::Error> for HostFailure {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::*;
        Self::from(match error.kind() {
            NotFound | NotADirectory => HostError::NotFound,
            AddrInUse => HostError::AddressInUse,
            ConnectionRefused | ConnectionReset | ConnectionAborted | BrokenPipe => {
                HostError::Disconnected
            }
            _ => HostError::Other,
        })
    }
}
