//! Reads and writes a guest's files, and prints to one.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use trap15_machine::{HostError, HostReply};

use super::failure::{Failure, Served};
use super::permissions::Permissions;
use super::sandbox::Sandbox;
use crate::paths;

/// A file read whole stays in the machine's state and history.
const LARGEST_WHOLE_FILE: u64 = 128 << 20;

const FORM_FEED: char = '\x0C';

pub(super) struct Files {
    pub sandbox: Sandbox,
    print_job: Option<File>,
    print_jobs_begun: u32,
}

impl Files {
    pub fn new(folder: &Path) -> Self {
        Self { sandbox: Sandbox::new(folder), print_job: None, print_jobs_begun: 0 }
    }

    pub fn reset(&mut self) {
        self.sandbox.reset();
        self.print_job = None;
        self.print_jobs_begun = 0;
    }

    pub fn find(&self, name: &str, permissions: &Permissions) -> Served {
        let metadata = self.sandbox.readable(name, permissions)?.metadata()?;
        Ok(HostReply::Found { read_only: metadata.permissions().readonly() })
    }

    pub fn read(&self, name: &str, permissions: &Permissions) -> Served {
        let path = self.sandbox.readable(name, permissions)?;
        if path.metadata()?.len() > LARGEST_WHOLE_FILE {
            let text = format!("`{name}` is over the limit of {} MB.", LARGEST_WHOLE_FILE >> 20);
            return Err(Failure::explained(HostError::Other, text));
        }
        Ok(HostReply::Bytes(fs::read(path)?.into()))
    }

    pub fn read_at(
        &self,
        name: &str,
        position: u64,
        length: u32,
        permissions: &Permissions,
    ) -> Served {
        let mut file = File::open(self.sandbox.readable(name, permissions)?)?;
        file.seek(SeekFrom::Start(position))?;
        let mut bytes = Vec::new();
        file.take(length.into()).read_to_end(&mut bytes)?;
        Ok(HostReply::Bytes(bytes.into()))
    }

    pub fn write(&mut self, name: &str, bytes: &[u8], permissions: &Permissions) -> Served {
        let path = self.sandbox.writable(name, permissions)?;
        if !path.exists() {
            self.sandbox.charge_new_file(permissions)?;
        }
        self.sandbox.charge(bytes.len() as u64, permissions)?;
        paths::write_without_waiting(&path, bytes).map_err(|error| cannot_write(name, error))?;
        Ok(HostReply::Done)
    }

    pub fn write_at(
        &mut self,
        name: &str,
        position: u64,
        bytes: &[u8],
        permissions: &Permissions,
    ) -> Served {
        let path = self.sandbox.writable(name, permissions)?;
        let metadata = path.metadata()?;
        if metadata.permissions().readonly() {
            return Err(HostError::Other.into());
        }
        let gap = position.saturating_sub(metadata.len());
        self.sandbox.charge(gap.saturating_add(bytes.len() as u64), permissions)?;
        let write = || {
            let mut file = File::options().write(true).open(path)?;
            file.seek(SeekFrom::Start(position))?;
            file.write_all(bytes)
        };
        write().map_err(|error| cannot_write(name, error))?;
        Ok(HostReply::Done)
    }

    pub fn delete(&self, name: &str, permissions: &Permissions) -> Served {
        let path = self.sandbox.writable(name, permissions)?;
        // Removing a link's target is not what was asked, and the link itself was never checked.
        if self.sandbox.as_written(name)?.is_symlink() || path.metadata()?.permissions().readonly()
        {
            return Err(HostError::Other.into());
        }
        fs::remove_file(path)?;
        Ok(HostReply::Done)
    }

    /// Adds `text` to the print job, and returns the files of any jobs that it begins.
    pub fn print(
        &mut self,
        text: &str,
        permissions: &Permissions,
    ) -> Result<Vec<PathBuf>, Failure> {
        self.sandbox.charge(text.len() as u64, permissions)?;
        let mut begun = Vec::new();
        for part in text.split_inclusive(FORM_FEED) {
            let page = part.trim_end_matches(FORM_FEED);
            if self.print_job.is_none() && !page.is_empty() {
                self.sandbox.charge_new_file(permissions)?;
                begun.push(self.begin_print_job().map_err(|e| cannot_write("the printout", e))?);
            }
            if let Some(file) = &mut self.print_job {
                file.write_all(page.as_bytes())?;
            }
            if part.ends_with(FORM_FEED) {
                self.print_job = None;
            }
        }
        Ok(begun)
    }

    /// Each job takes a new name, so that no earlier printout is lost.
    fn begin_print_job(&mut self) -> io::Result<PathBuf> {
        loop {
            self.print_jobs_begun += 1;
            let path =
                self.sandbox.folder().join(format!("printout-{}.txt", self.print_jobs_begun));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => {
                    self.print_job = Some(created?);
                    return Ok(path);
                }
            }
        }
    }
}

fn cannot_write(name: &str, error: io::Error) -> Failure {
    Failure::explained(HostError::Other, format!("The program could not write `{name}`: {error}."))
}
