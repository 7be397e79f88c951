//! What a machine asks of the computer it runs on. Replies are logged as events, so a replay never
//! repeats the effect.
//!
//! File requests carry the name and the position, and the host keeps no cursor. A machine that has
//! gone back in time, or was loaded from a saved state, therefore reads the bytes it means.

use std::net::{Ipv4Addr, SocketAddrV4};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// After a socket or serial port had nothing to give, a machine lets this much of its own time pass
/// before asking again, so that a polling loop does not flood the event log.
pub const POLL_INTERVAL_MILLISECONDS: u64 = 20;

/// Files are named as the guest names them. Any request may be answered with
/// [`HostReply::Failed`]; one that names no other answer gets [`HostReply::Done`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HostRequest {
    /// A whole file. Answered with [`HostReply::Bytes`].
    ReadFile {
        name: String,
    },
    /// Creates or replaces a whole file.
    WriteFile {
        name: String,
        bytes: Vec<u8>,
    },
    /// Whether a file exists. Answered with [`HostReply::Found`].
    FindFile {
        name: String,
    },
    /// Answered with [`HostReply::Bytes`], which are fewer at the end of the file.
    ReadAt {
        name: String,
        position: u64,
        length: u32,
    },
    /// Writes into an existing file.
    WriteAt {
        name: String,
        position: u64,
        bytes: Vec<u8>,
    },
    DeleteFile {
        name: String,
    },
    /// Answered with [`HostReply::Entries`]. The empty name is the program's own folder.
    ListFolder {
        name: String,
    },
    /// Answered with [`HostReply::Chosen`].
    ChooseFile(FileDialog),
    /// Adds to the print job. A form feed ends the job.
    Print {
        text: String,
    },
    Serial {
        port: u8,
        request: SerialRequest,
    },
    Network(NetworkRequest),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileDialog {
    pub purpose: DialogPurpose,
    pub title: String,
    /// Without dots. Empty for all files.
    pub extensions: Vec<String>,
    pub initial_name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DialogPurpose {
    Open,
    Save,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SerialRequest {
    /// Opens a port such as `COM4` at 9600 baud, 8N1.
    Open {
        name: String,
    },
    Configure(SerialSettings),
    /// Answered with [`HostReply::Bytes`]: as many as have arrived.
    Receive {
        length: u8,
    },
    /// Answered with [`HostReply::Sent`].
    Send {
        bytes: Vec<u8>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SerialSettings {
    pub baud: u32,
    pub data_bits: u8,
    pub parity: Parity,
    pub stop_bits: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parity {
    None,
    Odd,
    Even,
    Mark,
}

/// A machine has one IPv4 socket, which never blocks once it is open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NetworkRequest {
    /// Answered with the server's [`HostReply::Address`].
    Connect {
        protocol: Protocol,
        server: String,
        port: u16,
    },
    Listen {
        protocol: Protocol,
        port: u16,
    },
    /// Only a UDP server needs the peer; without a port it answers where it last heard from.
    /// Answered with [`HostReply::Sent`].
    Send {
        bytes: Vec<u8>,
        peer: Option<Ipv4Addr>,
        port: Option<u16>,
    },
    /// Answered with [`HostReply::Received`], or [`HostReply::Done`] if nothing has arrived.
    Receive {
        length: u16,
    },
    Close,
    /// Answered with [`HostReply::Address`].
    LocalAddress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Protocol {
    Udp,
    Tcp,
}

impl HostRequest {
    /// Whether serving it touches the world outside, so that doing it again would do harm.
    pub fn has_effects(&self) -> bool {
        !matches!(
            self,
            Self::ReadFile { .. }
                | Self::FindFile { .. }
                | Self::ReadAt { .. }
                | Self::ListFolder { .. }
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HostReply {
    Done,
    Bytes(Arc<[u8]>),
    Found {
        read_only: bool,
    },
    /// In the order of their names, and without the hidden ones.
    Entries(Vec<FolderEntry>),
    /// The name that reaches the chosen file, or nothing if the user cancelled.
    Chosen(Option<String>),
    Sent {
        length: u32,
    },
    Received {
        bytes: Arc<[u8]>,
        from: SocketAddrV4,
    },
    Address(Ipv4Addr),
    Failed(HostError),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FolderEntry {
    pub name: String,
    /// `None` for a folder.
    pub size: Option<u64>,
}

impl HostReply {
    /// Roughly the memory that keeping this reply in the history takes.
    pub fn heap_size(&self) -> usize {
        match self {
            Self::Bytes(bytes) | Self::Received { bytes, .. } => bytes.len(),
            Self::Chosen(Some(name)) => name.len(),
            Self::Entries(entries) => {
                entries.iter().map(|entry| size_of::<FolderEntry>() + entry.name.len()).sum()
            }
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HostError {
    /// No such file, or no computer of that name.
    NotFound,
    /// The sandbox does not allow it. The host has told the user how to.
    Refused,
    /// The socket or serial port has not been opened.
    NotOpen,
    /// Another program is listening on that port.
    AddressInUse,
    /// The other end has closed the connection, or never took it.
    Disconnected,
    Other,
}
