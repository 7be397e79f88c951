//! Decides which files a guest may read and change.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use trap15_machine::{DialogPurpose, HostError};

use super::failure::Failure;
use super::permissions::{Permission, Permissions};
use trap15_files::real_path;

/// Sources, checks and settings.
const PROTECTED_EXTENSIONS: &[&str] = &["x68", "asm", "s", "a", "acme", "inc", "i", "rhai", "toml"];

/// The longest name that a guest can pass back to us.
const LONGEST_NAME: usize = 255;

pub(super) struct Sandbox {
    folder: PathBuf,
    /// Files and folders outside it that the user has allowed.
    allowed: Vec<PathBuf>,
    /// Protected files that the user has allowed to be changed.
    unprotected: Vec<PathBuf>,
    sources: HashSet<PathBuf>,
    /// Files that the user picked in a dialog, by the name that the guest was given.
    chosen: HashMap<String, (PathBuf, DialogPurpose)>,
}

impl Sandbox {
    pub fn new(folder: &Path, permissions: &Permissions) -> Self {
        let real_paths = |paths: &[PathBuf]| paths.iter().map(|path| real_path(path)).collect();
        Self {
            folder: real_path(&Path::new(".").join(folder)),
            allowed: real_paths(&permissions.files),
            unprotected: real_paths(&permissions.protected_files),
            sources: HashSet::new(),
            chosen: HashMap::new(),
        }
    }

    pub fn forget_chosen(&mut self) {
        self.chosen.clear();
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn set_sources(&mut self, sources: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.sources = sources.into_iter().map(|path| real_path(path.as_ref())).collect();
    }

    /// Lets the guest reach a file that the user picked, and returns its name in a form that
    /// survives the trip through the guest's 8-bit buffer.
    pub fn admit_chosen(&mut self, path: PathBuf, purpose: DialogPurpose) -> String {
        let text = path.to_string_lossy();
        let plain = text.chars().map(|c| if matches!(c, ' '..='~' | '¡'..='ÿ') { c } else { '_' });
        let name: String = plain.skip(text.chars().count().saturating_sub(LONGEST_NAME)).collect();
        self.chosen.insert(name.clone(), (real_path(&path), purpose));
        name
    }

    /// The real path of the file that the guest names, if it is within reach.
    pub fn readable(&self, name: &str) -> Result<PathBuf, Failure> {
        let path = match self.chosen.get(name) {
            Some((path, _)) => path.clone(),
            None => self.confined(name)?,
        };
        // Opening a pipe or a device could wait for ever.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(HostError::Other.into());
        }
        Ok(path)
    }

    /// As [`Self::readable`], if the guest may also change the file.
    pub fn writable(&self, name: &str) -> Result<PathBuf, Failure> {
        let path = self.readable(name)?;
        let is_allowed = matches!(self.chosen.get(name), Some((_, DialogPurpose::Save)))
            || self.unprotected.contains(&path);
        if !is_allowed && self.is_protected(&path) {
            let deed = format!("change `{name}`, which is a source, check, setting or hidden file");
            return Err(Failure::refused(deed, Permission::WriteProtected(path)));
        }
        Ok(path)
    }

    /// Where the name leads before symbolic links are followed.
    pub fn as_written(&self, name: &str) -> Result<PathBuf, Failure> {
        match self.chosen.get(name) {
            Some((path, _)) => Ok(path.clone()),
            None => trap15_files::resolve(&self.folder, name)
                .map_err(|bad_name| Failure::explained(HostError::Other, bad_name)),
        }
    }

    fn confined(&self, name: &str) -> Result<PathBuf, Failure> {
        let written = self.as_written(name)?;
        if let Some(path) = trap15_files::confine(&self.folder, &written) {
            return Ok(path);
        }
        let path = real_path(&written);
        let is_dangling_link = path.is_symlink();
        if is_dangling_link || !self.allowed.iter().any(|allowed| path.starts_with(allowed)) {
            let deed = format!("use `{name}`, which is outside its folder");
            return Err(Failure::refused(deed, Permission::Files(path)));
        }
        Ok(path)
    }

    fn is_protected(&self, path: &Path) -> bool {
        // The project itself may live under a hidden folder.
        let shared = path.components().zip(self.folder.components()).take_while(|(a, b)| a == b);
        let mut parts = path.iter().skip(shared.count()).map(|part| part.to_string_lossy());
        self.sources.contains(path)
            || parts.any(|part| part.starts_with('.'))
            || trap15_files::has_extension(path, PROTECTED_EXTENSIONS)
    }
}
