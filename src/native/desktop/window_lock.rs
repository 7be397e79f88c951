//! Tells the windows that are open from those that have gone. Each holds a lock on a file of its
//! own, which the system releases however the process ends.

use std::cell::OnceCell;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct WindowLock {
    folder: PathBuf,
    name: String,
    held: OnceCell<File>,
}

impl WindowLock {
    pub fn new(data_folder: &Path) -> Self {
        let name = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
        Self { folder: data_folder.join("windows"), name, held: OnceCell::new() }
    }

    /// The lock is taken when the name is first used. If that fails, as on a full disk, it is
    /// tried again at the next use.
    pub fn name(&self) -> &str {
        if self.held.get().is_none()
            && let Ok(file) = self.acquire()
        {
            self.held.get_or_init(|| file);
        }
        &self.name
    }

    fn acquire(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::create(self.path_of(&self.name))?;
        file.try_lock()?;
        Ok(file)
    }

    /// Where files cannot be locked, no window counts as open, so that its text is still recovered.
    pub fn is_open(&self, name: &str) -> bool {
        // On a network drive, a process is not stopped by its own locks.
        if name == self.name {
            return true;
        }
        let path = self.path_of(name);
        match File::open(&path).map(|file| file.try_lock_shared()) {
            Ok(Err(TryLockError::WouldBlock)) => true,
            Ok(Ok(())) => {
                // One that stays does no harm.
                let _ = fs::remove_file(path);
                false
            }
            Ok(Err(TryLockError::Error(_))) | Err(_) => false,
        }
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.lock"))
    }
}

impl Drop for WindowLock {
    fn drop(&mut self) {
        if self.held.take().is_some() {
            let _ = fs::remove_file(self.path_of(&self.name));
        }
    }
}
