//! A file system that lives in memory: for the browser, for scratch copies and for tests.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::{Entry, EntryKind, FileSystem, Metadata, OnChange, SharedFiles, Watcher};

/// A write far beyond a file's end must fail, and not ask for that much memory.
const LARGEST_FILE: usize = 1 << 30;

/// A tree with no links. Relative paths start at its top, `/`.
#[derive(Debug, Default)]
pub struct MemoryFileSystem {
    tree: Mutex<Tree>,
    subscriptions: Mutex<Vec<Weak<Subscription>>>,
}

#[derive(Debug, Default)]
struct Tree {
    /// Everything but the top folder. Paths sort by their parts, so a folder's contents follow it.
    nodes: BTreeMap<PathBuf, Node>,
    changes: u128,
}

#[derive(Debug)]
struct Node {
    /// `None` for a folder.
    bytes: Option<Vec<u8>>,
    modified: u128,
}

struct Subscription {
    files: Mutex<Vec<PathBuf>>,
    on_change: Mutex<OnChange>,
}

impl MemoryFileSystem {
    pub fn shared() -> SharedFiles {
        Arc::new(Self::default())
    }

    /// Makes a change to `paths`, and then tells their watchers.
    fn change(
        &self,
        paths: &[&Path],
        change: impl FnOnce(&mut Tree) -> io::Result<()>,
    ) -> io::Result<()> {
        change(&mut lock(&self.tree))?;
        let subscriptions: Vec<_> =
            lock(&self.subscriptions).iter().filter_map(Weak::upgrade).collect();
        for subscription in subscriptions {
            let watched = lock(&subscription.files).clone();
            // A missing file may arrive in another letter case, so its neighbours count too.
            let matters = |path: &&&Path| {
                watched.iter().any(|file| file.starts_with(path.parent().unwrap_or(path)))
            };
            let touched: BTreeSet<_> =
                paths.iter().filter(matters).map(|path| path.to_path_buf()).collect();
            if !touched.is_empty() {
                lock(&subscription.on_change)(touched);
            }
        }
        Ok(())
    }
}

impl Tree {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let (bytes, modified) = match self.nodes.get(path) {
            Some(node) => (node.bytes.as_ref(), node.modified),
            None if path.parent().is_none() => (None, 0),
            None => return Err(ErrorKind::NotFound.into()),
        };
        let kind = if bytes.is_some() { EntryKind::File } else { EntryKind::Folder };
        Ok(Metadata { kind, len: bytes.map_or(0, Vec::len) as u64, read_only: false, modified })
    }

    fn check_folder(&self, path: &Path) -> io::Result<()> {
        match self.metadata(path)?.kind {
            EntryKind::Folder => Ok(()),
            _ => Err(ErrorKind::NotADirectory.into()),
        }
    }

    /// Whether something can be put at `path`: its folder exists, and it is not a folder itself.
    fn check_place(&self, path: &Path) -> io::Result<()> {
        if self.check_folder(path).is_ok() {
            return Err(ErrorKind::IsADirectory.into());
        }
        self.check_folder(path.parent().unwrap_or(path))
    }

    fn file(&mut self, path: &Path) -> io::Result<&mut Vec<u8>> {
        self.metadata(path)?;
        let bytes = self.nodes.get_mut(path).and_then(|node| node.bytes.as_mut());
        bytes.ok_or_else(|| ErrorKind::IsADirectory.into())
    }

    fn put(&mut self, path: &Path, bytes: Option<Vec<u8>>) -> io::Result<()> {
        self.check_place(path)?;
        self.changes += 1;
        self.nodes.insert(path.to_owned(), Node { bytes, modified: self.changes });
        Ok(())
    }

    /// `path` and all that is under it.
    fn subtree(&self, path: &Path) -> impl Iterator<Item = &PathBuf> {
        let following = self.nodes.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        following.map(|(own, _)| own).take_while(move |own| own.starts_with(path))
    }

    fn take_subtree(&mut self, path: &Path) -> io::Result<Vec<(PathBuf, Node)>> {
        self.metadata(path)?;
        let paths: Vec<_> = self.subtree(path).cloned().collect();
        Ok(paths.iter().filter_map(|path| self.nodes.remove_entry(path)).collect())
    }
}

impl FileSystem for MemoryFileSystem {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        lock(&self.tree).metadata(&normalise(path))
    }

    fn is_link(&self, _path: &Path) -> bool {
        false
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.metadata(path).map(|_| normalise(path))
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        normalise(path)
    }

    fn home(&self) -> Option<PathBuf> {
        None
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let (tree, own) = (lock(&self.tree), normalise(folder));
        tree.check_folder(&own)?;
        let entry = |path: &PathBuf| {
            let kind = tree.metadata(path)?.kind;
            Ok(Entry { path: folder.join(path.file_name().unwrap_or_default()), kind })
        };
        tree.subtree(&own).filter(|path| path.parent() == Some(&own)).map(entry).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_at(path, 0, usize::MAX)
    }

    fn read_at(&self, path: &Path, position: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut tree = lock(&self.tree);
        let bytes = tree.file(&normalise(path))?;
        let rest = &bytes[position.min(bytes.len() as u64) as usize..];
        Ok(rest[..length.min(rest.len())].to_vec())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let path = normalise(path);
        self.change(&[&path], |tree| tree.put(&path, Some(bytes.to_vec())))
    }

    fn write_at(&self, path: &Path, position: u64, bytes: &[u8]) -> io::Result<()> {
        let path = normalise(path);
        let end = usize::try_from(position.saturating_add(bytes.len() as u64)).ok();
        let end = end.filter(|&end| end <= LARGEST_FILE).ok_or(ErrorKind::FileTooLarge)?;
        self.change(&[&path], |tree| {
            let mut file = std::mem::take(tree.file(&path)?);
            file.resize(end.max(file.len()), 0);
            file[end - bytes.len()..end].copy_from_slice(bytes);
            tree.put(&path, Some(file))
        })
    }

    fn create_new(&self, path: &Path) -> io::Result<()> {
        let path = normalise(path);
        self.change(&[&path], |tree| match tree.metadata(&path) {
            Ok(_) => Err(ErrorKind::AlreadyExists.into()),
            Err(_) => tree.put(&path, Some(Vec::new())),
        })
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        let path = normalise(path);
        self.change(&[&path], |tree| {
            let missing: Vec<_> =
                path.ancestors().take_while(|folder| tree.metadata(folder).is_err()).collect();
            missing.iter().rev().try_for_each(|folder| tree.put(folder, None))?;
            tree.check_folder(&path)
        })
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let (from, to) = (normalise(from), normalise(to));
        if from == to {
            return self.metadata(&from).map(drop);
        } else if to.starts_with(&from) {
            return Err(io::Error::other("a folder cannot be moved into itself"));
        }
        self.change(&[&from, &to], |tree| {
            tree.check_place(&to)?;
            if tree.nodes.contains_key(&to) && tree.check_folder(&from).is_ok() {
                return Err(ErrorKind::NotADirectory.into());
            }
            for (path, node) in tree.take_subtree(&from)? {
                let mut moved = to.clone();
                moved.extend(path.components().skip(from.components().count()));
                tree.put(&moved, node.bytes)?;
            }
            Ok(())
        })
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        let path = normalise(path);
        self.change(&[&path], |tree| tree.take_subtree(&path).map(drop))
    }

    fn watch(&self, on_change: OnChange) -> io::Result<Box<dyn Watcher>> {
        let subscription =
            Arc::new(Subscription { files: Mutex::default(), on_change: Mutex::new(on_change) });
        let mut subscriptions = lock(&self.subscriptions);
        subscriptions.retain(|subscription| subscription.strong_count() > 0);
        subscriptions.push(Arc::downgrade(&subscription));
        Ok(Box::new(subscription))
    }
}

impl Watcher for Arc<Subscription> {
    fn watch_files(&mut self, files: &[&Path]) {
        *lock(&self.files) = files.iter().map(|path| normalise(path)).collect();
    }
}

/// The path from the top, without `.` and `..`.
fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::from(MAIN_SEPARATOR_STR);
    for component in path.components() {
        match component {
            Component::Normal(name) => normal.push(name),
            Component::ParentDir => _ = normal.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    normal
}

/// A panic on another thread is no reason to lose the files.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
