//! Drive 8, as programs see it through the KERNAL: named files, channels and a status.
//! There is no 1541 behind it, so it takes no time and cannot run a fast loader's code.

mod command;
mod outcome;
mod storage;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trap15_asm::format::d64::FileKind;

pub use outcome::Interruption;
use outcome::{Outcome, Status};
pub use storage::FILE_LIMIT;
use storage::Storage;

pub const DEVICE: u8 = 8;
pub const LOAD_CHANNEL: u8 = 0;
pub const SAVE_CHANNEL: u8 = 1;
pub const COMMAND_CHANNEL: u8 = 15;
const COMMAND_LIMIT: usize = 255;

#[derive(Clone, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "there are sixteen at most")]
enum Channel {
    Reading {
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
        position: usize,
    },
    Writing {
        name: Vec<u8>,
        is_program: bool,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// Room for a sector. Reading and writing go round and round in it.
    Buffer {
        #[serde(with = "serde_bytes")]
        bytes: [u8; 256],
        position: u8,
        last: u8,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Drive {
    pub storage: Storage,
    /// The command channel is here while a status is waiting to be read.
    channels: BTreeMap<u8, Channel>,
    /// The channel that data goes to or comes from.
    channel: u8,
    /// The name or command being received.
    text: Vec<u8>,
    is_opening: bool,
}

impl Drive {
    fn set_status(&mut self, status: Status) {
        self.set_status_at(status, 0, 0);
    }

    /// After scratching, the track's place holds the number of files.
    fn set_status_at(&mut self, Status(code, text): Status, track: usize, sector: u8) {
        let bytes = format!("{code:02},{text},{track:02},{sector:02}\r").into_bytes();
        self.channels.insert(COMMAND_CHANNEL, Channel::Reading { bytes, position: 0 });
    }

    /// Returns whether it went well.
    fn report(&mut self, result: Result<(), Status>) -> bool {
        self.set_status(result.err().unwrap_or(Status::OK));
        result.is_ok()
    }

    /// Takes a name such as `@0:SCORES,S,W`, and returns whether the file could be opened.
    pub fn open(&mut self, channel: u8, text: &[u8]) -> Result<bool, Interruption> {
        if channel == COMMAND_CHANNEL {
            return self.command(text).map(|()| true);
        }
        // The drive closes a file that still has the channel.
        self.flush(channel)?;
        let opened = self.open_file(channel, text)?;
        self.channels.remove(&channel);
        let result = opened.map(|file| _ = self.channels.insert(channel, file));
        Ok(self.report(result))
    }

    fn open_file(&mut self, channel: u8, text: &[u8]) -> Outcome<Channel> {
        let reading = |bytes| Channel::Reading { bytes, position: 0 };
        let mut parts = after_drive(text).split(|&code| code == b',');
        let name = parts.next().unwrap_or_default();
        let options: Vec<u8> = parts.filter_map(|part| part.first().copied()).collect();
        if text.starts_with(b"#") && self.storage.disk.is_some() {
            return Ok(Ok(Channel::Buffer { bytes: [0; 256], position: 1, last: u8::MAX }));
        } else if text.starts_with(b"#") || options.contains(&b'L') {
            return Err(Interruption::Unsupported(text.escape_ascii().to_string()));
        } else if text.starts_with(b"$") {
            return Ok(self.storage.directory()?.map(reading));
        }
        let is_program = match self.storage.kind_of(name).filter(|_| options.contains(&b'A')) {
            Some(kind) => kind == FileKind::Program,
            None => {
                options.contains(&b'P') || (channel == SAVE_CHANNEL && !options.contains(&b'S'))
            }
        };
        let writing = |bytes| Channel::Writing { name: name.to_vec(), is_program, bytes };
        Ok(if options.contains(&b'A') {
            self.storage.read(name)?.map(writing)
        } else if channel != SAVE_CHANNEL && !options.contains(&b'W') {
            self.storage.read(name)?.map(reading)
        } else if !is_plain_name(name) {
            Err(Status::BAD_NAME)
        } else if !text.starts_with(b"@") && self.storage.exists(name)? {
            Err(Status::EXISTS)
        } else {
            Ok(writing(Vec::new()))
        })
    }

    /// Stores what has been written to a channel. `None` if it is not open for writing.
    fn flush(&mut self, channel: u8) -> Result<Option<Result<(), Status>>, Interruption> {
        Ok(match self.channels.get(&channel) {
            Some(Channel::Writing { bytes, .. }) if bytes.len() > FILE_LIMIT => {
                Some(Err(Status::DISK_FULL))
            }
            Some(Channel::Writing { name, is_program, bytes }) => {
                Some(self.storage.write(name, *is_program, bytes)?)
            }
            _ => None,
        })
    }

    /// Returns whether a file was written. As on a real drive, closing the command channel
    /// completes every file that is being written.
    pub fn close(&mut self, channel: u8) -> Result<bool, Interruption> {
        let channels =
            if channel == COMMAND_CHANNEL { 0..COMMAND_CHANNEL } else { channel..channel + 1 };
        let mut results = Vec::new();
        for channel in channels {
            results.extend(self.flush(channel)?);
        }
        if !results.is_empty() {
            self.report(results.iter().copied().collect());
        }
        if channel != COMMAND_CHANNEL {
            self.channels.remove(&channel);
        }
        Ok(results.iter().any(Result::is_ok))
    }

    /// The names of the files that are still being written. One is stored only as it is closed.
    pub fn unclosed_files(&self) -> Vec<String> {
        let name = |channel: &Channel| match channel {
            Channel::Writing { name, .. } => Some(name.escape_ascii().to_string()),
            Channel::Reading { .. } | Channel::Buffer { .. } => None,
        };
        self.channels.values().filter_map(name).collect()
    }

    /// Chooses the channel for [`Self::send`] and [`Self::receive`]. If `is_opening`, what is
    /// received next is a name.
    pub fn select(&mut self, channel: u8, is_opening: bool) {
        (self.channel, self.is_opening) = (channel & 0x0F, is_opening);
    }

    /// The next byte, and whether it is the last.
    pub fn send(&mut self) -> Option<(u8, bool)> {
        if self.channel == COMMAND_CHANNEL && !self.channels.contains_key(&COMMAND_CHANNEL) {
            self.set_status(Status::OK);
        }
        let (bytes, position) = match self.channels.get_mut(&self.channel)? {
            Channel::Reading { bytes, position } => (bytes, position),
            Channel::Writing { .. } => return None,
            Channel::Buffer { bytes, position, last } => {
                let at = std::mem::replace(position, position.wrapping_add(1));
                return Some((bytes[usize::from(at)], at == *last));
            }
        };
        let byte = *bytes.get(*position)?;
        *position += 1;
        let is_last = *position == bytes.len();
        if is_last {
            self.channels.remove(&self.channel);
        }
        Some((byte, is_last))
    }

    /// All that is left to read on the channel.
    pub fn send_file(&mut self) -> Vec<u8> {
        let mut file = Vec::new();
        while let Some((byte, is_last)) = self.send() {
            file.push(byte);
            if is_last {
                break;
            }
        }
        file
    }

    pub fn receive(&mut self, byte: u8) {
        let (target, limit) = match self.channels.get_mut(&self.channel) {
            _ if self.is_opening || self.channel == COMMAND_CHANNEL => {
                (&mut self.text, COMMAND_LIMIT)
            }
            Some(Channel::Writing { bytes, .. }) => (bytes, FILE_LIMIT),
            Some(Channel::Buffer { bytes, position, .. }) => {
                bytes[usize::from(*position)] = byte;
                *position = position.wrapping_add(1);
                return;
            }
            _ => return,
        };
        if target.len() <= limit {
            target.push(byte);
        }
    }

    /// The computer has stopped sending: a name or command takes effect.
    pub fn end_of_message(&mut self) -> Result<(), Interruption> {
        if !self.text.is_empty() {
            self.open(self.channel, &self.text.clone())?;
        }
        self.text.clear();
        self.is_opening = false;
        Ok(())
    }
}

/// Whether a file can be given this name.
fn is_plain_name(name: &[u8]) -> bool {
    !name.is_empty() && !name.contains(&b'*') && !name.contains(&b'?')
}

/// What follows a prefix such as `@0:`.
fn after_drive(text: &[u8]) -> &[u8] {
    text.iter().position(|&code| code == b':').map_or(text, |colon| &text[colon + 1..])
}
