//! A copy-on-write layer over a file system: what a program writes stays in memory.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use trap15_files::{Entry, EntryKind, FileSystem, Metadata, OnChange, SharedFiles, Watcher};

/// How much the files may grow by, and how many may be added.
#[derive(Clone, Copy, Debug, Default)]
struct Growth {
    bytes: u64,
    files: u64,
}

const USUAL_GROWTH: Growth = Growth { bytes: 256 << 20, files: 10_000 };
const FILES_OF_A_SUBMISSION: u64 = 1000;

/// Paths that are written must be real paths, as [`trap15_files::FolderAccess`] gives them.
#[derive(Debug)]
pub struct ScratchFiles {
    base: SharedFiles,
    /// Writes to these files and folders do reach `base`, unless this layer has the file.
    write_through: Vec<PathBuf>,
    limit: Growth,
    state: Mutex<State>,
}

/// What had been written at some moment.
pub struct SavedFiles(State);

#[derive(Clone, Debug, Default)]
struct State {
    changed: BTreeMap<PathBuf, ChangedFile>,
    growth: Growth,
    changes: u128,
    has_passed_limit: bool,
}

#[derive(Clone, Debug)]
struct ChangedFile {
    /// `None` once it is deleted.
    bytes: Option<Vec<u8>>,
    /// Its length before any program changed it, which does not count as growth.
    original_len: Option<u64>,
}

impl ChangedFile {
    fn len(&self) -> Option<u64> {
        self.bytes.as_ref().map(|bytes| bytes.len() as u64)
    }
}

impl Growth {
    /// This, after a file has gone from one length to another. `None` stands for no file.
    fn after(self, original: Option<u64>, old: Option<u64>, new: Option<u64>) -> Self {
        let bytes = |len: Option<u64>| len.unwrap_or(0).saturating_sub(original.unwrap_or(0));
        let files = |len: Option<u64>| u64::from(len.is_some() && original.is_none());
        Self {
            bytes: (self.bytes - bytes(old)).saturating_add(bytes(new)),
            files: self.files - files(old) + files(new),
        }
    }
}

impl ScratchFiles {
    pub fn new(base: SharedFiles, write_through: Vec<PathBuf>) -> Self {
        Self { base, write_through, limit: USUAL_GROWTH, state: Mutex::default() }
    }

    pub fn of_submission(view: SharedFiles, bytes: u64) -> Self {
        let limit = Growth { bytes, files: FILES_OF_A_SUBMISSION };
        Self { limit, ..Self::new(view, Vec::new()) }
    }

    /// Writes a file that is not a program's doing, and so counts against no limit.
    pub fn provide(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self.writes_through(path) {
            return self.base.write(path, bytes);
        }
        self.keep(path, bytes.to_vec());
        Ok(())
    }

    /// As [`Self::provide`], but the file never reaches what lies under this layer.
    pub fn keep(&self, path: &Path, bytes: Vec<u8>) {
        let mut state = self.state();
        let file = ChangedFile { original_len: Some(bytes.len() as u64), bytes: Some(bytes) };
        if let Some(old) = state.changed.insert(path.to_owned(), file) {
            state.growth = state.growth.after(old.original_len, old.len(), None);
        }
    }

    pub fn state_to_restore(&self) -> SavedFiles {
        SavedFiles(self.state().clone())
    }

    pub fn restore(&self, SavedFiles(saved): SavedFiles) {
        let mut state = self.state();
        let changes = state.changes + u128::from(state.changes != saved.changes);
        *state = State { changes, ..saved };
    }

    pub fn was_written(&self, path: &Path) -> bool {
        self.state().changed.contains_key(path)
    }

    /// A file as it was before any write to this layer.
    pub fn read_original(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.base.read_limited(path)
    }

    /// A number that is greater after each change.
    pub fn changes(&self) -> u128 {
        self.state().changes
    }

    /// The limit, if a write has been refused for it since the last call, as words that follow
    /// "the limit of".
    pub fn take_passed_limit(&self) -> Option<String> {
        let Growth { bytes, files } = self.limit;
        std::mem::take(&mut self.state().has_passed_limit)
            .then(|| format!("{bytes} bytes or {files} files on disk"))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a change to `path`, and says whether it is to reach `base`.
    fn writes_through(&self, path: &Path) -> bool {
        self.state().changes += 1;
        self.write_through.iter().any(|allowed| path.starts_with(allowed))
            && !self.was_written(path)
    }

    /// Looks at the layer's own version of a file, if it has one.
    fn changed<T>(&self, path: &Path, look: impl FnOnce(&[u8]) -> T) -> Option<io::Result<T>> {
        let state = self.state();
        let bytes = state.changed.get(path)?.bytes.as_deref();
        Some(bytes.map(look).ok_or_else(|| ErrorKind::NotFound.into()))
    }

    /// Lets `edit` take a file to the length `new_len`, if the limit allows that.
    fn change(
        &self,
        path: &Path,
        new_len: Option<u64>,
        edit: impl FnOnce(&mut Option<Vec<u8>>),
    ) -> io::Result<()> {
        if self.metadata(path.parent().unwrap_or(path))?.kind != EntryKind::Folder {
            return Err(ErrorKind::NotADirectory.into());
        }
        let old_len = self.metadata(path).ok().map(|metadata| metadata.len);
        let mut state = self.state();
        let original_len = state.changed.get(path).map_or(old_len, |file| file.original_len);
        let growth = state.growth.after(original_len, old_len, new_len);
        if growth.bytes > self.limit.bytes || growth.files > self.limit.files {
            state.has_passed_limit = true;
            return Err(ErrorKind::StorageFull.into());
        }
        state.growth = growth;
        let file = ChangedFile { bytes: None, original_len };
        edit(&mut state.changed.entry(path.to_owned()).or_insert(file).bytes);
        if new_len.is_none() && original_len.is_none() {
            state.changed.remove(path);
        }
        Ok(())
    }
}

impl FileSystem for ScratchFiles {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let modified = self.changes();
        let of_changed = |bytes: &[u8]| Metadata {
            kind: EntryKind::File,
            len: bytes.len() as u64,
            read_only: false,
            modified,
        };
        self.changed(path, of_changed).unwrap_or_else(|| self.base.metadata(path))
    }

    fn is_link(&self, path: &Path) -> bool {
        self.base.is_link(path)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.changed(path, |_| path.to_owned()).unwrap_or_else(|| self.base.canonical(path))
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.base.absolute(path)
    }

    fn home(&self) -> Option<PathBuf> {
        self.base.home()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let real = self.canonical(folder)?;
        let mut entries = self.base.list(&real)?;
        let state = self.state();
        entries.retain(|entry| !state.changed.contains_key(&entry.path));
        let added = state
            .changed
            .iter()
            .filter(|(path, file)| file.bytes.is_some() && path.parent() == Some(&real));
        entries.extend(added.map(|(path, _)| Entry { path: path.clone(), kind: EntryKind::File }));
        for entry in &mut entries {
            entry.path = folder.join(entry.path.file_name().unwrap_or_default());
        }
        Ok(entries)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.changed(path, <[u8]>::to_vec).unwrap_or_else(|| self.base.read(path))
    }

    fn read_at(&self, path: &Path, position: u64, length: usize) -> io::Result<Vec<u8>> {
        self.changed(path, |bytes| part_of(bytes, position, length))
            .unwrap_or_else(|| self.base.read_at(path, position, length))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self.writes_through(path) {
            return self.base.write(path, bytes);
        }
        self.change(path, Some(bytes.len() as u64), |file| *file = Some(bytes.to_vec()))
    }

    fn write_at(&self, path: &Path, position: u64, bytes: &[u8]) -> io::Result<()> {
        if self.writes_through(path) {
            return self.base.write_at(path, position, bytes);
        }
        let len = self.metadata(path)?.len.max(position.saturating_add(bytes.len() as u64));
        let original = (!self.was_written(path)).then(|| self.read_original(path)).transpose()?;
        self.change(path, Some(len), |file| {
            let file = file.get_or_insert(original.unwrap_or_default());
            file.resize(len as usize, 0);
            file[position as usize..][..bytes.len()].copy_from_slice(bytes);
        })
    }

    fn create_new(&self, path: &Path) -> io::Result<()> {
        if self.writes_through(path) {
            return self.base.create_new(path);
        } else if self.metadata(path).is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.write(path, &[])
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        if self.writes_through(path) {
            return self.base.remove(path);
        } else if self.metadata(path)?.kind != EntryKind::File {
            return Err(ErrorKind::IsADirectory.into());
        }
        self.change(path, None, |file| *file = None)
    }

    fn pause(&self) {
        self.base.pause();
    }

    // Neither a program nor a script has any way to ask for the rest.

    fn create_folder(&self, _path: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn rename(&self, _from: &Path, _to: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn watch(&self, _on_change: OnChange) -> io::Result<Box<dyn Watcher>> {
        Err(ErrorKind::Unsupported.into())
    }
}

/// What [`FileSystem::read_at`] gives of a file with these bytes.
pub fn part_of(bytes: &[u8], position: u64, length: usize) -> Vec<u8> {
    let rest = &bytes[position.min(bytes.len() as u64) as usize..];
    rest[..length.min(rest.len())].to_vec()
}
