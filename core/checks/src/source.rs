//! A script's file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use trap15_files::{SCRIPT_EXTENSION, SharedFiles, has_extension};
use trap15_project::{LegacyEncoding, TextFile};

use crate::provenance::sha256;

/// How far below a folder its scripts are looked for.
const SEARCH_DEPTH: u32 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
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
            let text = TextFile::decode(&bytes, LegacyEncoding::default())?.text;
            std::io::Result::Ok(Self { path: files.canonical(path)?, text, sha256: sha256(&bytes) })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The scripts in a folder and in those below it, in order. Hidden folders are left out.
    pub fn find(files: &SharedFiles, folder: &Path) -> Vec<PathBuf> {
        let mut found = files.files_under(folder, SEARCH_DEPTH).unwrap_or_default();
        found.retain(|path| has_extension(path, &[SCRIPT_EXTENSION]));
        found
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}
