//! What a machine asks of the computer it runs on. Replies are logged as events, so a replay never
//! repeats the effect.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HostRequest {
    /// A whole file, named as the guest names it. Answered with [`HostReply::Bytes`].
    ReadFile { name: String },
    /// Creates or replaces a whole file. Answered with [`HostReply::Done`].
    WriteFile { name: String, bytes: Vec<u8> },
}

impl HostRequest {
    /// Whether serving it touches the world outside, so that doing it again would do harm.
    pub fn has_effects(&self) -> bool {
        match self {
            Self::ReadFile { .. } => false,
            Self::WriteFile { .. } => true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HostReply {
    Done,
    Bytes(Arc<[u8]>),
    Failed(HostError),
}

impl HostReply {
    /// Roughly the memory that keeping this reply in the history takes.
    pub fn heap_size(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Done | Self::Failed(_) => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HostError {
    NotFound,
    /// The sandbox does not allow it. The host has told the user how to.
    Refused,
    Other,
}
