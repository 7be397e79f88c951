//! Reads and writes a guest's files.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};

use trap15_machine::{HostError, HostReply};

use super::failure::{Failure, Served};
use super::quota::Quota;
use super::sandbox::Sandbox;

/// A file read whole stays in the machine's state and history.
const LARGEST_WHOLE_FILE: u64 = 128 << 20;

pub(super) struct Files {
    pub sandbox: Sandbox,
    pub quota: Quota,
}

impl Files {
    pub fn find(&self, name: &str) -> Served {
        let metadata = self.sandbox.readable(name)?.metadata()?;
        Ok(HostReply::Found { read_only: metadata.permissions().readonly() })
    }

    pub fn read(&self, name: &str) -> Served {
        let path = self.sandbox.readable(name)?;
        if path.metadata()?.len() > LARGEST_WHOLE_FILE {
            let text = format!("`{name}` is over the limit of {} MB.", LARGEST_WHOLE_FILE >> 20);
            return Err(Failure::explained(HostError::Other, text));
        }
        Ok(HostReply::Bytes(fs::read(path)?.into()))
    }

    pub fn read_at(&self, name: &str, position: u64, length: u32) -> Served {
        let mut file = File::open(self.sandbox.readable(name)?)?;
        file.seek(SeekFrom::Start(position))?;
        let mut bytes = Vec::new();
        file.take(length.into()).read_to_end(&mut bytes)?;
        Ok(HostReply::Bytes(bytes.into()))
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Served {
        let path = self.sandbox.writable(name)?;
        if !path.exists() {
            self.quota.charge_new_file()?;
        }
        self.quota.charge(bytes.len() as u64)?;
        trap15_files::write_without_waiting(&path, bytes)
            .map_err(|error| Failure::cannot_write(name, error))?;
        Ok(HostReply::Done)
    }

    pub fn write_at(&mut self, name: &str, position: u64, bytes: &[u8]) -> Served {
        let path = self.sandbox.writable(name)?;
        let metadata = path.metadata()?;
        if metadata.permissions().readonly() {
            return Err(HostError::Other.into());
        }
        let gap = position.saturating_sub(metadata.len());
        self.quota.charge(gap.saturating_add(bytes.len() as u64))?;
        let write = || {
            let mut file = File::options().write(true).open(path)?;
            file.seek(SeekFrom::Start(position))?;
            file.write_all(bytes)
        };
        write().map_err(|error| Failure::cannot_write(name, error))?;
        Ok(HostReply::Done)
    }

    pub fn delete(&self, name: &str) -> Served {
        let path = self.sandbox.writable(name)?;
        // Removing a link's target is not what was asked, and the link itself was never checked.
        if self.sandbox.as_written(name)?.is_symlink() || path.metadata()?.permissions().readonly()
        {
            return Err(HostError::Other.into());
        }
        fs::remove_file(path)?;
        Ok(HostReply::Done)
    }
}
