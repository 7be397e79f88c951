//! Files in memory that note each change, so that a copy elsewhere can follow them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use trap15_files::{Entry, EntryKind, FileSystem, MemoryFileSystem, Metadata, OnChange, Watcher};
use wasm_bindgen::prelude::*;

/// What a path holds now. In JavaScript it is `[path, content]`.
#[derive(Serialize, Deserialize)]
pub struct Change {
    pub path: PathBuf,
    pub content: Content,
}

/// In JavaScript it is a `Uint8Array`, `"folder"` or `"removed"`.
#[derive(Serialize, Deserialize)]
pub enum Content {
    File(#[serde(with = "serde_bytes")] Vec<u8>),
    Folder,
    Removed,
}

impl Change {
    pub fn all_from_js(changes: &Array) -> impl Iterator<Item = Self> {
        changes.iter().map(|change| {
            let change: Array = change.unchecked_into();
            let content = match change.get(1).as_string().as_deref() {
                None => Content::File(Uint8Array::new(&change.get(1)).to_vec()),
                Some("folder") => Content::Folder,
                Some(_) => Content::Removed,
            };
            Self { path: change.get(0).as_string().unwrap_or_default().into(), content }
        })
    }

    pub fn to_js(&self) -> JsValue {
        let content: JsValue = match &self.content {
            Content::File(bytes) => Uint8Array::from(&bytes[..]).into(),
            Content::Folder => "folder".into(),
            Content::Removed => "removed".into(),
        };
        Array::of2(&JsValue::from_str(&self.path.to_string_lossy()), &content).into()
    }

    pub fn apply_to(&self, files: &dyn FileSystem) -> io::Result<()> {
        match &self.content {
            Content::File(bytes) => {
                self.path.parent().map_or(Ok(()), |folder| files.create_folder(folder))?;
                files.write(&self.path, bytes)
            }
            Content::Folder => files.create_folder(&self.path),
            Content::Removed => files.remove(&self.path),
        }
    }
}

/// The files among `changes`, by their names.
pub fn named_files(changes: &Array) -> Vec<(String, Vec<u8>)> {
    let file = |Change { path, content }| match content {
        Content::File(bytes) => Some((path.display().to_string(), bytes)),
        Content::Folder | Content::Removed => None,
    };
    Change::all_from_js(changes).filter_map(file).collect()
}

#[derive(Debug)]
pub struct TrackedFiles {
    memory: MemoryFileSystem,
    changed: Mutex<BTreeSet<PathBuf>>,
    /// Called at the first change since [`Self::take_changes`]. It must not use the files.
    on_change: fn(),
}

impl TrackedFiles {
    pub fn new(on_change: fn()) -> Self {
        Self { memory: MemoryFileSystem::default(), changed: Mutex::default(), on_change }
    }

    /// Takes in changes that the copy has already. A path with a change of our own is left as it is.
    pub fn receive(&self, changes: impl IntoIterator<Item = Change>) {
        for change in changes {
            let is_own = self.changed().iter().any(|own| match change.content {
                Content::Removed => own.starts_with(&change.path),
                Content::File(_) | Content::Folder => *own == change.path,
            });
            if !is_own {
                // What is removed may have gone with its folder already.
                let _ = change.apply_to(&self.memory);
            }
        }
    }

    /// Each folder comes before what is in it.
    pub fn take_changes(&self) -> Vec<Change> {
        let changed = std::mem::take(&mut *self.changed());
        changed.into_iter().map(|path| self.current(path)).collect()
    }

    /// `folder` and all that is in it, as the changes that would make it.
    pub fn snapshot(&self, folder: &Path) -> Vec<Change> {
        self.subtree(folder).into_iter().map(|path| self.current(path)).collect()
    }

    fn current(&self, path: PathBuf) -> Change {
        let content = match self.memory.metadata(&path).map(|metadata| metadata.kind) {
            Ok(EntryKind::Folder) => Content::Folder,
            _ => self.memory.read(&path).map_or(Content::Removed, Content::File),
        };
        Change { path, content }
    }

    fn subtree(&self, top: &Path) -> Vec<PathBuf> {
        let (mut paths, mut listed) = (vec![self.absolute(top)], 0);
        while let Some(path) = paths.get(listed) {
            let entries = self.memory.list(path).unwrap_or_default();
            paths.extend(entries.into_iter().map(|entry| entry.path));
            listed += 1;
        }
        paths
    }

    fn changed(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.changed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut changed = self.changed();
        let was_empty = changed.is_empty();
        changed.extend(paths);
        if was_empty && !changed.is_empty() {
            (self.on_change)();
        }
    }
}

impl FileSystem for TrackedFiles {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.memory.metadata(path)
    }

    fn is_link(&self, path: &Path) -> bool {
        self.memory.is_link(path)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.memory.canonical(path)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.memory.absolute(path)
    }

    /// So that no project's root can hold the other projects.
    fn home(&self) -> Option<PathBuf> {
        Some(super::host::PROJECTS.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.memory.list(folder)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.memory.read(path)
    }

    fn read_at(&self, path: &Path, position: u64, length: usize) -> io::Result<Vec<u8>> {
        self.memory.read_at(path, position, length)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.memory.write(path, bytes).map(|()| self.note([self.absolute(path)]))
    }

    fn write_at(&self, path: &Path, position: u64, bytes: &[u8]) -> io::Result<()> {
        self.memory.write_at(path, position, bytes).map(|()| self.note([self.absolute(path)]))
    }

    fn create_new(&self, path: &Path) -> io::Result<()> {
        self.memory.create_new(path).map(|()| self.note([self.absolute(path)]))
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        let path = self.absolute(path);
        let missing = path.ancestors().take_while(|folder| self.metadata(folder).is_err());
        let missing: Vec<_> = missing.map(Path::to_owned).collect();
        self.memory.create_folder(&path).map(|()| self.note(missing))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let old = self.subtree(from);
        self.memory.rename(from, to).map(|()| self.note([old, self.subtree(to)].concat()))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        let old = self.subtree(path);
        self.memory.remove(path).map(|()| self.note(old))
    }

    fn watch(&self, on_change: OnChange) -> io::Result<Box<dyn Watcher>> {
        self.memory.watch(on_change)
    }

    fn pause(&self) {
        super::turns::pause_if_due();
    }
}
