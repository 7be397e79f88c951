//! This computer's files.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use trap15_files::{Entry, EntryKind, FileSystem, Metadata, OnChange, SharedFiles, Watcher};

use super::saving;
use super::watcher::DiskWatcher;

#[derive(Debug)]
struct Disk;

pub fn disk() -> SharedFiles {
    Arc::new(Disk)
}

impl FileSystem for Disk {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = fs::metadata(path)?;
        let age = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Ok(Metadata {
            kind: kind_of(metadata.file_type()),
            len: metadata.len(),
            read_only: metadata.permissions().readonly(),
            modified: age.unwrap_or_default().as_nanos(),
        })
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    /// On Windows, the `C:\...` that users, editors and dialogs know, and not `\\?\C:\...`.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
    }

    fn home(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let convert = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok(Entry { path: entry.path(), kind: kind_of(entry.file_type()?) })
        };
        fs::read_dir(folder)?.map(convert).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn read_at(&self, path: &Path, position: u64, length: usize) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(position))?;
        file.take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        saving::write(path, bytes)
    }

    fn save(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        saving::save(path, bytes)
    }

    fn write_at(&self, path: &Path, position: u64, bytes: &[u8]) -> io::Result<()> {
        saving::write_at(path, position, bytes)
    }

    fn create_new(&self, path: &Path) -> io::Result<()> {
        File::create_new(path).map(drop)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        if fs::symlink_metadata(path)?.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        }
    }

    fn trash(&self, path: &Path) -> io::Result<()> {
        trash::delete(path).map_err(io::Error::other)
    }

    fn watch(&self, on_change: OnChange) -> io::Result<Box<dyn Watcher>> {
        Ok(Box::new(DiskWatcher::new(on_change).map_err(io::Error::other)?))
    }
}

fn kind_of(kind: fs::FileType) -> EntryKind {
    if kind.is_file() {
        EntryKind::File
    } else if kind.is_dir() {
        EntryKind::Folder
    } else if kind.is_symlink() {
        EntryKind::Link
    } else {
        EntryKind::Other
    }
}
