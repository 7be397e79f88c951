//! Finds files as Windows does, on every system, and tells where a path really leads.

use std::path::{Component, Path, PathBuf, Prefix};

use crate::FileSystem;

#[derive(Debug, thiserror::Error)]
pub enum BadName {
    #[error("`{name}` could mean {} or {}, which differ only in letter case", .first.display(), .second.display())]
    Ambiguous { name: String, first: PathBuf, second: PathBuf },
    #[error("`{0}` names a device, a stream or another computer, and not a file on a drive")]
    NotOnADrive(String),
}

/// What is the same for all paths that differ only in letter case.
pub fn case_folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// A relative path with `/` between its parts, on every system.
pub fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

impl dyn FileSystem + '_ {
    /// The path that `written` names from `folder`: either slash separates, and letter case matters
    /// only to choose between entries that differ in nothing else. The path need not exist, so that
    /// a file can be created there.
    pub fn resolve(&self, folder: &Path, written: &str) -> Result<PathBuf, BadName> {
        let mut path = folder.to_path_buf();
        for component in Path::new(&written.trim().replace('\\', "/")).components() {
            if cfg!(windows) && self.leaves_the_drives(component) {
                return Err(BadName::NotOnADrive(written.to_owned()));
            }
            match component {
                Component::CurDir => {}
                // Windows cancels `..` against the name before it, without asking the disk.
                Component::ParentDir if path.file_name().is_some() => {
                    path.pop();
                }
                Component::Normal(name) => path = self.entry(&path, &name.to_string_lossy())?,
                other => path.push(other),
            }
        }
        Ok(path)
    }

    /// Where `path` really leads, symbolic links followed, if that is inside `root`. The path need
    /// not exist. A dangling link is refused, since writing through it would create its target.
    pub fn confine(&self, root: &Path, path: &Path) -> Option<PathBuf> {
        let existing = path.ancestors().find(|ancestor| self.has_entry(ancestor))?;
        let missing = path.strip_prefix(existing).ok()?;
        if !missing.components().all(|component| matches!(component, Component::Normal(_))) {
            return None;
        }
        let mut real = self.canonical(existing).ok()?;
        real.extend(missing);
        // Folders are compared one by one because on Windows a very long path has another prefix.
        let root = self.canonical(root).ok()?;
        let is_root = |folder: &Path| self.canonical(folder).is_ok_and(|folder| folder == root);
        let is_inside = real.starts_with(&root) || cfg!(windows) && real.ancestors().any(is_root);
        is_inside.then_some(real)
    }

    /// As [`FileSystem::canonical`], but the last part need not exist.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        let path = self.absolute(path);
        let in_real_folder = || Some(self.canonical(path.parent()?).ok()?.join(path.file_name()?));
        self.canonical(&path).ok().or_else(in_real_folder).unwrap_or(path)
    }

    /// `path` itself if it is a folder, and otherwise the folder that it lies in.
    pub fn folder_at<'a>(&self, path: &'a Path) -> &'a Path {
        path.parent().filter(|_| !self.is_folder(path)).unwrap_or(path)
    }

    /// Whether the name is taken, if only by a link that leads nowhere.
    fn has_entry(&self, path: &Path) -> bool {
        self.exists(path) || self.is_link(path)
    }

    fn entry(&self, folder: &Path, written: &str) -> Result<PathBuf, BadName> {
        let exact = folder.join(written);
        if self.has_entry(&exact) {
            return Ok(exact);
        }
        // Windows also drops trailing dots and spaces from a name.
        let name = written.trim_end_matches(['.', ' ']);
        let wanted = name.to_lowercase();
        let paths = self.list(folder).into_iter().flatten().map(|entry| entry.path);
        let mut matches = paths.filter(|path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase() == wanted)
        });
        match (matches.next(), matches.next()) {
            (Some(first), Some(second)) => {
                Err(BadName::Ambiguous { name: written.to_owned(), first, second })
            }
            (only, _) => Ok(only.unwrap_or_else(|| folder.join(name))),
        }
    }

    /// On Windows, merely looking for `\\server\share` logs on to that server, `CON` is the console in
    /// every folder, and `main.s:x` is a hidden part of `main.s`.
    fn leaves_the_drives(&self, component: Component) -> bool {
        let is_device = |path: PathBuf| path.to_string_lossy().starts_with(r"\\.\");
        match component {
            Component::Prefix(prefix) => !matches!(prefix.kind(), Prefix::Disk(_)),
            Component::Normal(name) => {
                name.as_encoded_bytes().contains(&b':') || is_device(self.absolute(name.as_ref()))
            }
            _ => false,
        }
    }
}
