//! `RAM:`, whose files lie in the machine and last for the run.
//!
//! It answers the same requests as the host does for the project's folder, so the rest of
//! dos.library treats the two alike.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trap15_asm::format::adf::Entry;
use trap15_machine::{HostError, HostReply, HostRequest};

/// The first step of every path on the RAM disk.
pub const ROOT: &str = "RAM:";
/// Its folders, each of which the system also gives a name of its own, such as `T:`.
pub const FOLDERS: [&str; 4] = ["clips", "env", "pipe", "t"];
/// What a file takes beyond its contents and name, so that empty files fill the disk too.
const FILE_OVERHEAD: usize = 512;

pub fn holds(path: &str) -> bool {
    path.split('/').next() == Some(ROOT)
}

pub fn is_folder(path: &str) -> bool {
    let is_listed = |name: &str| FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(name));
    holds(path) && path.split_once('/').is_none_or(|(_, name)| is_listed(name))
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct File {
    /// In the letter case with which it was created.
    path: String,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

/// The files, by their paths in lower case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RamDisk(BTreeMap<String, File>);

impl RamDisk {
    /// `None` if the request is not about the RAM disk. It holds at most `capacity` bytes.
    pub fn serve(&mut self, request: &HostRequest, capacity: usize) -> Option<HostReply> {
        let reply = match request {
            HostRequest::ReadFile { name } if holds(name) => self.read(name, 0, usize::MAX),
            HostRequest::ReadAt { name, position, length } if holds(name) => {
                self.read(name, *position as usize, *length as usize)
            }
            HostRequest::WriteFile { name, bytes } if holds(name) => {
                self.create(name, capacity).and_then(|()| self.write(name, 0, bytes, capacity))
            }
            HostRequest::WriteAt { name, position, bytes } if holds(name) => {
                self.write(name, *position as usize, bytes, capacity)
            }
            HostRequest::DeleteFile { name } if holds(name) => self
                .0
                .remove(&name.to_lowercase())
                .map(|_| HostReply::Done)
                .ok_or(HostError::NotFound),
            _ => return None,
        };
        Some(reply.unwrap_or_else(HostReply::Failed))
    }

    /// The files in a folder.
    pub fn list(&self, folder: &str) -> Vec<Entry> {
        let entry = |file: &File| {
            let (parent, name) = file.path.rsplit_once('/')?;
            let size = file.bytes.len() as u32;
            let entry = Entry { name: name.into(), is_folder: false, size, block: 0 };
            parent.eq_ignore_ascii_case(folder).then_some(entry)
        };
        self.0.values().filter_map(entry).collect()
    }

    fn used(&self) -> usize {
        self.0.values().map(|file| FILE_OVERHEAD + file.path.len() + file.bytes.len()).sum()
    }

    fn read(&self, path: &str, position: usize, length: usize) -> Result<HostReply, HostError> {
        let file = self.0.get(&path.to_lowercase()).ok_or(HostError::NotFound)?;
        let rest = file.bytes.get(position..).unwrap_or_default();
        Ok(HostReply::Bytes(rest[..length.min(rest.len())].into()))
    }

    fn create(&mut self, path: &str, capacity: usize) -> Result<(), HostError> {
        let has_parent = path.rsplit_once('/').is_some_and(|(parent, _)| is_folder(parent));
        let key = path.to_lowercase();
        if !has_parent || is_folder(path) {
            return Err(HostError::Refused);
        } else if !self.0.contains_key(&key) && self.used() + FILE_OVERHEAD > capacity {
            return Err(HostError::Other);
        }
        self.0.insert(key, File { path: path.into(), bytes: Vec::new() });
        Ok(())
    }

    fn write(
        &mut self,
        path: &str,
        position: usize,
        bytes: &[u8],
        capacity: usize,
    ) -> Result<HostReply, HostError> {
        let room = capacity.saturating_sub(self.used());
        let contents = &mut self.0.get_mut(&path.to_lowercase()).ok_or(HostError::NotFound)?.bytes;
        let end = position.saturating_add(bytes.len());
        if end.saturating_sub(contents.len()) > room {
            return Err(HostError::Other);
        }
        contents.resize(contents.len().max(end), 0);
        contents[position..end].copy_from_slice(bytes);
        Ok(HostReply::Done)
    }
}
