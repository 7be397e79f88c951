//! Remembers the texts that builds have written, which nothing else tells from the user's own.
//!
//! The record is in the user's data folder, so a project cannot bring one with it.

use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::native;

/// Whether a build made the file, and nobody has changed it since.
pub fn is_untouched(path: &Path) -> bool {
    let files = native::disk();
    let recorded = files.read_limited(&record_of(path));
    recorded.is_ok_and(|hash| files.read_limited(path).is_ok_and(|it| *Sha256::digest(it) == *hash))
}

pub fn remember(path: &Path, bytes: &[u8]) -> io::Result<()> {
    native::disk().create_folder(&folder())?;
    native::disk().write(&record_of(path), &Sha256::digest(bytes))
}

fn folder() -> PathBuf {
    native::data_folder().join("generated")
}

fn record_of(path: &Path) -> PathBuf {
    let hash = Sha256::digest(path.as_os_str().as_encoded_bytes());
    folder().join(hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}
