//! The one way in which a command writes its results.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::SharedFiles;
use crate::kinds::handwritten_kind;

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("{} is {kind}, so it was left alone", .path.display())]
    Protected { path: PathBuf, kind: &'static str },
    #[error(
        "{} was not written: the link {} leads out of the project, to {}",
        .path.display(), .link.display(), .target.display()
    )]
    LinkLeavesProject { path: PathBuf, link: PathBuf, target: PathBuf },
    #[error("{} is named for two outputs", .0.display())]
    NamedTwice(PathBuf),
    #[error("cannot write {}", .path.display())]
    Io { path: PathBuf, source: io::Error },
}

/// Writes files whole or not at all, never through a link that leaves a project, and never over a
/// source, a script, `trap15.toml` or an input of the same command.
#[derive(Clone, Debug)]
pub struct Outputs {
    files: SharedFiles,
    roots: Vec<PathBuf>,
    inputs: HashSet<PathBuf>,
}

impl Outputs {
    pub fn new(files: SharedFiles) -> Self {
        Self { files, roots: Vec::new(), inputs: HashSet::new() }
    }

    /// Links under `root` may have come from anyone, so they are followed only within it.
    pub fn add_project(&mut self, root: &Path) {
        self.roots.push(self.files.real_path(root));
    }

    pub fn add_input(&mut self, path: &Path) {
        self.inputs.insert(self.files.real_path(path));
    }

    /// For an input that the user asks to have updated, such as a disk that is saved over itself.
    pub fn remove_input(&mut self, path: &Path) {
        self.inputs.remove(&self.files.real_path(path));
    }

    /// Whether [`Self::write`] would be allowed. Ask before any long work.
    pub fn check(&self, path: &Path) -> Result<(), OutputError> {
        self.check_links(path)?;
        let real = self.files.real_path(path);
        let input = self.inputs.contains(&real).then_some("one of this command's own files");
        match input.or(handwritten_kind(&real)) {
            Some(kind) if self.files.exists(&real) => {
                Err(OutputError::Protected { path: path.to_owned(), kind })
            }
            _ => Ok(()),
        }
    }

    /// As [`Self::check`] for each of a command's outputs, none of which may replace another.
    pub fn check_all<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), OutputError> {
        let mut seen = HashSet::new();
        for path in paths {
            self.check(path)?;
            let is_device = self.files.exists(path) && !self.files.is_file(path);
            if !is_device && !seen.insert(self.files.real_path(path)) {
                return Err(OutputError::NamedTwice(path.to_owned()));
            }
        }
        Ok(())
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), OutputError> {
        self.check(path)?;
        let failure = |source| OutputError::Io { path: path.to_owned(), source };
        self.files.write(path, bytes).map_err(failure)
    }

    /// For a command whose work is to change a source that the user names.
    pub fn rewrite_source(&self, path: &Path, bytes: &[u8]) -> Result<(), OutputError> {
        self.check_links(path)?;
        let failure = |source| OutputError::Io { path: path.to_owned(), source };
        self.files.save(path, bytes).map_err(failure)
    }

    fn check_links(&self, path: &Path) -> Result<(), OutputError> {
        let absolute = self.files.absolute(path);
        for link in absolute.ancestors().filter(|part| self.files.is_link(part)) {
            let folder = self.files.real_path(link.parent().unwrap_or(link));
            // A link that leads nowhere is its own real path, and a write replaces it.
            let target = self.files.real_path(link);
            let is_left = |root: &PathBuf| folder.starts_with(root) && !target.starts_with(root);
            if self.roots.iter().any(is_left) {
                let (path, link) = (path.to_owned(), link.to_owned());
                return Err(OutputError::LinkLeavesProject { path, link, target });
            }
        }
        Ok(())
    }
}
