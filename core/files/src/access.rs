//! Decides which files other people's code may read and change.
//!
//! Every name that arrives with a project comes through here: those that a guest or a script opens,
//! those in `trap15.toml`, and the binary includes and outputs that a source names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::kinds::handwritten_kind;
use crate::{BadName, EntryKind, SharedFiles, has_extension};

/// Why a name may not be used. Each message can follow "cannot read NAME: ".
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    BadName(#[from] BadName),
    /// With where the name really leads.
    #[error("it is outside the project's folder")]
    Outside(PathBuf),
    #[error("it is a source, check, setting or hidden file")]
    Protected(PathBuf),
    #[error("it is not an ordinary file")]
    NotAFile,
}

/// The files under one folder, and whatever else the user has allowed.
#[derive(Clone, Debug)]
pub struct FolderAccess {
    files: SharedFiles,
    folder: PathBuf,
    /// Files and folders outside it that the user has allowed.
    allowed: Vec<PathBuf>,
    /// Protected files that the user has allowed to be changed.
    unprotected: Vec<PathBuf>,
    /// Files that are protected whatever they are called.
    sources: HashSet<PathBuf>,
}

impl FolderAccess {
    pub fn new(files: SharedFiles, folder: &Path) -> Self {
        let folder = files.real_path(&Path::new(".").join(folder));
        Self { files, folder, allowed: vec![], unprotected: vec![], sources: HashSet::new() }
    }

    /// Also reaches these files, and those under these folders. Only the user may name them.
    #[must_use]
    pub fn allowing(mut self, paths: &[PathBuf]) -> Self {
        self.allowed.extend(paths.iter().map(|path| self.files.real_path(path)));
        self
    }

    /// Also changes these files although they are protected. Only the user may name them.
    #[must_use]
    pub fn allowing_changes_to(mut self, paths: &[PathBuf]) -> Self {
        self.unprotected.extend(paths.iter().map(|path| self.files.real_path(path)));
        self
    }

    /// Names the program's source files, which are protected whatever they are called.
    pub fn set_sources(&mut self, sources: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.sources = sources.into_iter().map(|it| self.files.real_path(it.as_ref())).collect();
    }

    pub fn files(&self) -> &SharedFiles {
        &self.files
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The real path of the file that `name` means, if it is within reach. It need not exist.
    pub fn readable(&self, name: &str) -> Result<PathBuf, Refusal> {
        let path = self.reach(&self.files.resolve(&self.folder, name)?)?;
        self.check_ordinary(&path)?;
        Ok(path)
    }

    /// The real path of the folder that `name` means, if it is within reach. No name means the top.
    pub fn listable(&self, name: &str) -> Result<PathBuf, Refusal> {
        if name.is_empty() {
            return Ok(self.folder.clone());
        }
        self.reach(&self.files.resolve(&self.folder, name)?)
    }

    /// As [`Self::readable`], if the file may also be created, changed or deleted.
    pub fn writable(&self, name: &str) -> Result<PathBuf, Refusal> {
        let path = self.readable(name)?;
        self.check_unprotected(&path)?;
        Ok(path)
    }

    /// Where `path` really leads, if that is within reach.
    pub fn reach(&self, path: &Path) -> Result<PathBuf, Refusal> {
        if let Some(real) = self.files.confine(&self.folder, path) {
            return Ok(real);
        }
        let real = self.files.real_path(path);
        let is_dangling_link = self.files.is_link(&real);
        if is_dangling_link || !self.allowed.iter().any(|allowed| real.starts_with(allowed)) {
            return Err(Refusal::Outside(real));
        }
        Ok(real)
    }

    /// Opening a pipe or a device could wait for ever.
    pub fn check_ordinary(&self, path: &Path) -> Result<(), Refusal> {
        match self.files.metadata(path) {
            Ok(metadata) if metadata.kind != EntryKind::File => Err(Refusal::NotAFile),
            _ => Ok(()),
        }
    }

    /// Refuses a change to the file at this real path, if it is protected.
    pub fn check_unprotected(&self, path: &Path) -> Result<(), Refusal> {
        // The project itself may live under a hidden folder.
        let shared = path.components().zip(self.folder.components()).take_while(|(a, b)| a == b);
        let mut parts = path.iter().skip(shared.count());
        let is_protected = self.sources.contains(path)
            || parts.any(|part| part.as_encoded_bytes().starts_with(b"."))
            || handwritten_kind(path).is_some()
            || has_extension(path, &["toml"])
            || is_makefile(path);
        if is_protected && !self.unprotected.iter().any(|allowed| allowed == path) {
            return Err(Refusal::Protected(path.to_owned()));
        }
        Ok(())
    }
}

/// A guest that could write one would have its commands run by the user's next `make`.
pub fn is_makefile(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case("makefile") || name.eq_ignore_ascii_case("gnumakefile")
}
