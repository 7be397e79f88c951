//! Where the drive's files are: on a disk image, or in the project's folder on the host.

use serde::{Deserialize, Serialize};
use trap15_asm::format::d64::{self, Disk, FileKind};
use trap15_machine::{HostError, HostReply, HostRequest};

use super::outcome::{Interruption, Outcome, Status};

/// Six times what a disk holds.
pub const FILE_LIMIT: usize = 1 << 20;

/// A call that needs the host is abandoned, and made again when the answer has come. Until its
/// last question it must therefore change nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Storage {
    /// Saved as a region of the snapshot.
    #[serde(skip)]
    pub disk: Option<Disk>,
    /// The host's answers to the call in progress.
    pub replies: Vec<HostReply>,
    #[serde(skip)]
    pub replies_used: usize,
}

/// A name as the host spells it. `None` for one that means several files or none.
fn host_name(name: &[u8]) -> Option<String> {
    let convert = |&code: &u8| match code {
        b'*' | b'?' => None,
        0xC1..=0xDA => Some(char::from(code - 0x80)),
        0x20..=0x7E => Some(char::from(code.to_ascii_lowercase())),
        _ => Some('_'),
    };
    name.iter().map(convert).collect::<Option<String>>().filter(|name| !name.is_empty())
}

fn new_host_name(name: &[u8], is_program: bool) -> Option<String> {
    let extension = if is_program { ".prg" } else { ".seq" };
    host_name(name).map(|name| if name.contains('.') { name } else { name + extension })
}

fn host_status(error: HostError) -> Status {
    match error {
        HostError::NotFound => Status::NOT_FOUND,
        _ => Status::WRITE_PROTECTED,
    }
}

fn disk_outcome<T>(result: Result<T, d64::Error>) -> Outcome<T> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(d64::Error::Full | d64::Error::DirectoryFull) => Ok(Err(Status::DISK_FULL)),
        Err(d64::Error::Locked(_)) => Ok(Err(Status::WRITE_PROTECTED)),
        Err(d64::Error::Exists(_)) => Ok(Err(Status::EXISTS)),
        Err(error) => Err(Interruption::Damaged(error)),
    }
}

impl Storage {
    fn ask(&mut self, request: HostRequest) -> Result<HostReply, Interruption> {
        self.replies_used += 1;
        self.replies.get(self.replies_used - 1).cloned().ok_or(Interruption::Host(request))
    }

    /// The host's file of this name, which may also have one of the usual extensions.
    fn find_on_host(&mut self, name: &[u8]) -> Result<Option<String>, Interruption> {
        let Some(stem) = host_name(name) else { return Ok(None) };
        for extension in ["", ".prg", ".seq"] {
            let name = format!("{stem}{extension}");
            if let HostReply::Found { .. } =
                self.ask(HostRequest::FindFile { name: name.clone() })?
            {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    pub fn exists(&mut self, name: &[u8]) -> Result<bool, Interruption> {
        match &self.disk {
            Some(disk) => Ok(disk.find(name).map_err(Interruption::Damaged)?.is_some()),
            None => Ok(self.find_on_host(name)?.is_some()),
        }
    }

    pub fn read(&mut self, name: &[u8]) -> Outcome<Vec<u8>> {
        if let Some(disk) = &self.disk {
            let file =
                disk.find(name).and_then(|entry| entry.map(|entry| disk.read(&entry)).transpose());
            return Ok(file.map_err(Interruption::Damaged)?.ok_or(Status::NOT_FOUND));
        }
        let Some(name) = self.find_on_host(name)? else { return Ok(Err(Status::NOT_FOUND)) };
        match self.ask(HostRequest::ReadAt {
            name: name.clone(),
            position: 0,
            length: FILE_LIMIT as u32 + 1,
        })? {
            HostReply::Bytes(bytes) if bytes.len() > FILE_LIMIT => {
                Err(Interruption::TooLarge(name))
            }
            HostReply::Bytes(bytes) => Ok(Ok(bytes.to_vec())),
            _ => Ok(Err(Status::NOT_FOUND)),
        }
    }

    /// Creates or replaces a file.
    pub fn write(&mut self, name: &[u8], is_program: bool, bytes: &[u8]) -> Outcome<()> {
        let is_user_file = self.kind_of(name) == Some(FileKind::User);
        if let Some(disk) = &mut self.disk {
            let other = if is_user_file { FileKind::User } else { FileKind::Sequential };
            let kind = if is_program { FileKind::Program } else { other };
            return disk_outcome(disk.write(name, kind, bytes));
        }
        let Some(name) = self.find_on_host(name)?.or(new_host_name(name, is_program)) else {
            return Ok(Err(Status::BAD_NAME));
        };
        Ok(match self.ask(HostRequest::WriteFile { name, bytes: bytes.to_vec() })? {
            HostReply::Failed(error) => Err(host_status(error)),
            _ => Ok(()),
        })
    }

    /// In a folder the file is copied and then deleted, so a failure loses nothing.
    pub fn rename(&mut self, old: &[u8], new: &[u8]) -> Outcome<()> {
        if let Some(disk) = &mut self.disk {
            let is_found = disk.rename(old, new).map_err(Interruption::Damaged)?;
            return Ok(if is_found { Ok(()) } else { Err(Status::NOT_FOUND) });
        }
        let is_program = self.is_program(old)?;
        let copied = match self.read(old)? {
            Ok(bytes) => self.write(new, is_program, &bytes)?,
            Err(status) => Err(status),
        };
        if copied.is_err() {
            return Ok(copied);
        }
        let deleted = self.scratch(old)?;
        if deleted.is_err() {
            _ = self.scratch(new)?;
        }
        Ok(deleted.map(drop))
    }

    /// The project's folder is never wiped.
    pub fn format(&mut self, name: &[u8]) -> Result<(), Status> {
        *self.disk.as_mut().ok_or(Status::WRITE_PROTECTED)? = Disk::blank(name);
        Ok(())
    }

    pub fn is_program(&mut self, name: &[u8]) -> Result<bool, Interruption> {
        Ok(match self.disk {
            Some(_) => self.kind_of(name) == Some(FileKind::Program),
            None => self.find_on_host(name)?.is_some_and(|name| !name.ends_with(".seq")),
        })
    }

    /// The kind of a file on the disk.
    pub fn kind_of(&self, name: &[u8]) -> Option<FileKind> {
        Some(self.disk.as_ref()?.find(name).ok()??.kind)
    }

    /// Gives the number of files deleted.
    pub fn scratch(&mut self, pattern: &[u8]) -> Outcome<usize> {
        if let Some(disk) = &mut self.disk {
            return disk_outcome(disk.scratch(pattern));
        }
        let Some(name) = self.find_on_host(pattern)? else { return Ok(Ok(0)) };
        Ok(match self.ask(HostRequest::DeleteFile { name })? {
            HostReply::Failed(error) => Err(host_status(error)),
            _ => Ok(1),
        })
    }

    /// The directory in the form of a BASIC program. That of a folder is empty.
    pub fn directory(&self) -> Outcome<Vec<u8>> {
        let blank = Disk::blank(b"FOLDER");
        let disk = self.disk.as_ref().unwrap_or(&blank);
        let mut program = vec![0x01, 0x04];
        let mut line = |number: u16, parts: &[&[u8]]| {
            program.extend([&[1, 1], &number.to_le_bytes()[..], &parts.concat(), &[0]].concat());
        };
        let padding = |name: &[u8]| &[b' '; 16][name.len().min(16)..];
        line(0, &[b"\x12\"", disk.name(), padding(disk.name()), b"\" 00 2A"]);
        for entry in disk.entries().map_err(Interruption::Damaged)? {
            let indent = &b"   "[entry.blocks.max(1).ilog10().min(3) as usize..];
            let kind = match entry.kind {
                FileKind::Deleted => b" DEL",
                FileKind::Sequential => b" SEQ",
                FileKind::Program => b" PRG",
                FileKind::User => b" USR",
                FileKind::Relative => b" REL",
            };
            line(entry.blocks, &[indent, b"\"", &entry.name, b"\"", padding(&entry.name), kind]);
        }
        line(disk.free_blocks(), &[b"BLOCKS FREE."]);
        program.extend([0, 0]);
        Ok(Ok(program))
    }
}
