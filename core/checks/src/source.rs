//! A script's file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::provenance::sha256;
use trap15_files::{FileSystem, SharedFiles, has_extension};
use trap15_project::{LegacyEncoding, TextFile};

pub const EXTENSION: &str = "rhai";
/// How far below a folder its scripts are looked for.
const SEARCH_DEPTH: u32 = 4;

#[derive(Clone, Debug)]
pub struct Script {
    pub files: SharedFiles,
    /// Absolute.
    pub path: PathBuf,
    pub text: String,
    /// Of the file's bytes.
    pub sha256: String,
}

impl Script {
    pub fn read(files: &SharedFiles, path: &Path) -> Result<Self> {
        let read = || {
            let bytes = files.read_limited(path)?;
            let (text, sha256) =
                (TextFile::decode(&bytes, LegacyEncoding::default())?.text, sha256(&bytes));
            std::io::Result::Ok(Self {
                files: files.clone(),
                path: files.canonical(path)?,
                text,
                sha256,
            })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The scripts in a folder and in those below it, in order. Hidden folders are left out.
    pub fn find(files: &dyn FileSystem, folder: &Path) -> Vec<PathBuf> {
        let mut files = files.files_under(folder, SEARCH_DEPTH).unwrap_or_default();
        files.retain(|path| has_extension(path, &[EXTENSION]));
        files
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}
