//! What a host must provide, and the conveniences that follow from it.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The largest file that is read whole: several times the S-records of a full 16 MB.
pub const MAX_FILE_SIZE: u64 = 128 << 20;

pub type SharedFiles = Arc<dyn FileSystem>;

/// Told of the paths that may have changed, possibly on another thread. A folder stands for all that
/// is in it. Compare contents before acting: a save without an edit is reported too.
pub type OnChange = Box<dyn FnMut(BTreeSet<PathBuf>) + Send>;

/// A tree of files, addressed by exact paths. Symbolic links are followed unless a method says not.
pub trait FileSystem: Debug + Send + Sync {
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// Whether the last part of the path is a symbolic link, even one that leads nowhere.
    fn is_link(&self, path: &Path) -> bool;

    /// The one name of a file or folder that exists: absolute, and with no links in it.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;

    /// The path from the top of the tree. It need not exist, and no link is followed.
    fn absolute(&self, path: &Path) -> PathBuf;

    /// The user's home folder, which is never a project's root.
    fn home(&self) -> Option<PathBuf>;

    /// All that a folder holds, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Gives fewer than `length` bytes at the end of the file.
    fn read_at(&self, path: &Path, position: u64, length: usize) -> io::Result<Vec<u8>>;

    /// Creates or replaces a file, whole or not at all. Its other hard links keep the old content.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// As [`Self::write`], for work that cannot be made again: it waits until the bytes would
    /// survive a power cut, and the file's other hard links see the change.
    fn save(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.write(path, bytes)
    }

    /// Writes into an existing file, filling any gap with zeros. Its other hard links keep the old
    /// content.
    fn write_at(&self, path: &Path, position: u64, bytes: &[u8]) -> io::Result<()>;

    /// Creates an empty file, or fails with [`io::ErrorKind::AlreadyExists`] if the name is taken.
    fn create_new(&self, path: &Path) -> io::Result<()>;

    /// Creates a folder and any missing ones above it.
    fn create_folder(&self, path: &Path) -> io::Result<()>;

    /// Moves a file or folder, replacing a file that has the new name.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Removes a file, a link itself, or a folder with all that it holds.
    fn remove(&self, path: &Path) -> io::Result<()>;

    /// Moves a file or folder to where the user can get it back from.
    fn trash(&self, _path: &Path) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "there is no trash to move it to"))
    }

    /// Reports changes to the files that the watcher is given, until it is dropped.
    fn watch(&self, on_change: OnChange) -> io::Result<Box<dyn Watcher>>;

    /// Long work on these files, such as an assembly, calls this often and with no lock held. A host
    /// with one thread may do other work before it returns.
    fn pause(&self) {}
}

pub trait Watcher: Send {
    /// Replaces the files that are watched. They need not exist, and their neighbours may be
    /// reported too.
    fn watch_files(&mut self, files: &[&Path]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// A symbolic link. Only a listing reports one, since [`FileSystem::metadata`] follows it.
    Link,
    /// A device, pipe or socket.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub path: PathBuf,
    pub kind: EntryKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub kind: EntryKind,
    pub len: u64,
    pub read_only: bool,
    /// A stamp that is greater after each change. Its unit is the file system's own.
    pub modified: u128,
}

impl dyn FileSystem + '_ {
    pub fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|metadata| metadata.kind == EntryKind::File)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|metadata| metadata.kind == EntryKind::Folder)
    }

    /// Reads a file of at most [`MAX_FILE_SIZE`]. A device or a pipe, which might never end, is refused.
    pub fn read_limited(&self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = self.metadata(path)?;
        if metadata.kind != EntryKind::File {
            Err(io::Error::other("it is not an ordinary file"))
        } else if metadata.len > MAX_FILE_SIZE {
            let limit = MAX_FILE_SIZE >> 20;
            Err(io::Error::other(format!("it is larger than the limit of {limit} MB")))
        } else {
            self.read(path)
        }
    }

    /// Creates a file and its folders, unless it is there already and may hold someone's changes.
    pub fn write_if_missing(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if !self.exists(path) {
            path.parent().map_or(Ok(()), |folder| self.create_folder(folder))?;
            self.save(path, bytes)?;
        }
        Ok(())
    }
}
