//! Collects the paths that the file system reports as touched.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use trap15_files::{FileSystem, Watcher};

pub(super) struct FileWatch {
    watcher: Box<dyn Watcher>,
    touched: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl FileWatch {
    /// `wake` is called, perhaps from another thread, when [`Self::take_touched`] has more.
    pub fn new(files: &dyn FileSystem, wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let touched = Arc::<Mutex<BTreeSet<_>>>::default();
        let reported = touched.clone();
        let watcher = files.watch(Box::new(move |paths| {
            reported.lock().unwrap_or_else(PoisonError::into_inner).extend(paths);
            wake();
        }))?;
        Ok(Self { watcher, touched })
    }

    /// Watches exactly these files from now on.
    pub fn set_files(&mut self, files: &[&Path]) {
        self.watcher.watch_files(files);
    }

    /// The paths that may have changed since the last call. A folder stands for all that is in it.
    pub fn take_touched(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut *self.touched.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
