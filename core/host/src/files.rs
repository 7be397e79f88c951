//! Reads and writes a guest's files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use trap15_files::{EntryKind, FolderAccess, MAX_FILE_SIZE, Refusal, SharedFiles, case_folded};
use trap15_machine::{DialogPurpose, FolderEntry, HostError, HostReply};

use crate::quota::Quota;
use crate::{HostFailure, Permission, Permissions, Served};

/// The longest name that a guest can pass back to us.
const LONGEST_NAME: usize = 255;

pub(super) struct GuestFiles {
    files: SharedFiles,
    pub access: FolderAccess,
    pub quota: Quota,
    /// Files that the user picked in a dialog, by the name that the guest was given.
    chosen: HashMap<String, (PathBuf, DialogPurpose)>,
    /// Files that the build made, by [`case_folded`] path. The guest reads each in place of whatever
    /// is stored under that name, until it replaces or deletes that.
    built: HashMap<String, Vec<u8>>,
    /// Those of [`Self::built`] that it has replaced or deleted.
    replaced: HashSet<String>,
}

impl GuestFiles {
    pub fn new(files: SharedFiles, folder: &Path, permissions: &Permissions) -> Self {
        let access = FolderAccess::new(files.clone(), folder)
            .allowing(&permissions.files)
            .allowing_changes_to(&permissions.protected_files);
        let quota = Quota::new(permissions.write_limit);
        let (chosen, built, replaced) = Default::default();
        Self { files, access, quota, chosen, built, replaced }
    }

    pub fn set_built<'a>(&mut self, built: impl IntoIterator<Item = (PathBuf, &'a [u8])>) {
        self.built =
            built.into_iter().map(|(path, bytes)| (case_folded(&path), bytes.into())).collect();
    }

    pub fn reset(&mut self) {
        self.chosen.clear();
        self.replaced.clear();
        self.quota.reset();
    }

    /// Lets the guest reach a file that the user picked, and returns its name in a form that
    /// survives the trip through the guest's 8-bit buffer.
    pub fn admit_chosen(&mut self, path: &Path, purpose: DialogPurpose) -> String {
        let text = path.to_string_lossy();
        let plain = text.chars().map(|c| if matches!(c, ' '..='~' | '¡'..='ÿ') { c } else { '_' });
        let name: String = plain.skip(text.chars().count().saturating_sub(LONGEST_NAME)).collect();
        self.chosen.insert(name.clone(), (self.files.real_path(path), purpose));
        name
    }

    pub fn find(&self, name: &str) -> Served {
        let path = self.readable(name)?;
        let read_only = self.built_file(&path).is_none() && self.files.metadata(&path)?.read_only;
        Ok(HostReply::Found { read_only })
    }

    pub fn list(&self, name: &str) -> Served {
        let folder = self.access.listable(name).map_err(|refusal| explain(name, refusal))?;
        if self.files.metadata(&folder)?.kind != EntryKind::Folder {
            return Err(HostError::NotFound.into());
        }
        let describe = |entry: trap15_files::Entry| {
            let name = entry.path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
            let metadata = self.files.metadata(&self.access.reach(&entry.path).ok()?).ok()?;
            let size = (metadata.kind != EntryKind::Folder).then_some(metadata.len);
            Some(FolderEntry { name: name.into(), size })
        };
        let mut entries =
            Vec::from_iter(self.files.list(&folder)?.into_iter().filter_map(describe));
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(HostReply::Entries(entries))
    }

    pub fn read(&self, name: &str) -> Served {
        let path = self.readable(name)?;
        if let Some(bytes) = self.built_file(&path) {
            return Ok(HostReply::Bytes(bytes.to_vec().into()));
        }
        // A file that is read whole stays in the machine's state and history.
        if self.files.metadata(&path)?.len > MAX_FILE_SIZE {
            let text = format!("`{name}` is over the limit of {} MB.", MAX_FILE_SIZE >> 20);
            return Err(HostFailure::explained(HostError::Other, text));
        }
        Ok(HostReply::Bytes(self.files.read(&path)?.into()))
    }

    pub fn read_at(&self, name: &str, position: u64, length: u32) -> Served {
        let (path, length) = (self.readable(name)?, length as usize);
        let bytes = match self.built_file(&path) {
            Some(bytes) => {
                let start = usize::try_from(position).unwrap_or(usize::MAX);
                bytes.iter().skip(start).take(length).copied().collect()
            }
            None => self.files.read_at(&path, position, length)?,
        };
        Ok(HostReply::Bytes(bytes.into()))
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Served {
        let path = self.writable(name)?;
        let old_len = self.files.metadata(&path).ok().map(|metadata| metadata.len);
        self.quota.resize(old_len, Some(bytes.len() as u64), || {
            self.files.write(&path, bytes).map_err(|error| HostFailure::cannot_write(name, error))
        })?;
        self.note_replaced(&path);
        Ok(HostReply::Done)
    }

    pub fn write_at(&mut self, name: &str, position: u64, bytes: &[u8]) -> Served {
        let path = self.writable(name)?;
        let len = self.changeable_len(&path)?;
        let end = position.saturating_add(bytes.len() as u64);
        self.quota.resize(Some(len), Some(len.max(end)), || {
            let written = self.files.write_at(&path, position, bytes);
            written.map_err(|error| HostFailure::cannot_write(name, error))
        })?;
        Ok(HostReply::Done)
    }

    pub fn delete(&mut self, name: &str) -> Served {
        let path = self.writable(name)?;
        // Removing a link's target is not what was asked, and the link itself was never checked.
        let as_written = self.files.resolve(self.access.folder(), name);
        if as_written.is_ok_and(|path| self.files.is_link(&path)) {
            return Err(HostError::Other.into());
        }
        if self.built_file(&path).is_none() || self.files.exists(&path) {
            let len = self.changeable_len(&path)?;
            self.quota.resize(Some(len), None, || Ok(self.files.remove(&path)?))?;
        }
        self.note_replaced(&path);
        Ok(HostReply::Done)
    }

    fn built_file(&self, path: &Path) -> Option<&[u8]> {
        let key = case_folded(path);
        self.built.get(&key).filter(|_| !self.replaced.contains(&key)).map(Vec::as_slice)
    }

    fn note_replaced(&mut self, path: &Path) {
        self.replaced.extend(Some(case_folded(path)).filter(|key| self.built.contains_key(key)));
    }

    /// The length of a file that exists and is not read-only.
    fn changeable_len(&self, path: &Path) -> Result<u64, HostFailure> {
        let metadata = self.files.metadata(path)?;
        if metadata.read_only { Err(HostError::Other.into()) } else { Ok(metadata.len) }
    }

    fn readable(&self, name: &str) -> Result<PathBuf, HostFailure> {
        let path = match self.chosen.get(name) {
            Some((path, _)) => self.access.check_ordinary(path).map(|()| path.clone()),
            None => self.access.readable(name),
        };
        path.map_err(|refusal| explain(name, refusal))
    }

    fn writable(&self, name: &str) -> Result<PathBuf, HostFailure> {
        let path = self.readable(name)?;
        if !matches!(self.chosen.get(name), Some((_, DialogPurpose::Save))) {
            self.access.check_unprotected(&path).map_err(|refusal| explain(name, refusal))?;
        }
        Ok(path)
    }
}

fn explain(name: &str, refusal: Refusal) -> HostFailure {
    match refusal {
        Refusal::BadName(why) => HostFailure::explained(HostError::Other, why),
        Refusal::NotAFile => HostError::Other.into(),
        Refusal::Outside(path) => {
            let action = format!("use `{name}`, which is outside its folder");
            HostFailure::refused(action, Permission::Files(path))
        }
        Refusal::Protected(path) => {
            let action =
                format!("change `{name}`, which is a source, check, setting or hidden file");
            HostFailure::refused(action, Permission::WriteProtected(path))
        }
    }
}
