//! Where a project begins.

use std::path::{Path, PathBuf};

use trap15_files::{FileSystem, PROJECT_FILE};

/// What marks the top of a repository.
const MARKS: [&str; 6] = [".git", ".gitignore", ".vscode", "Makefile", "makefile", "GNUmakefile"];

/// The nearest folder, from `folder` upwards, that has `trap15.toml` or the marks of a repository;
/// else `folder` itself, which must be canonical.
///
/// The search stops short of the home folder, the folders above that, and the top of a drive:
/// everything under the root is open to the project's binary includes.
pub fn find_root(files: &dyn FileSystem, folder: &Path) -> PathBuf {
    let home = files.home().map(|home| files.real_path(&home));
    let is_too_wide = |folder: &Path| {
        folder.parent().is_none() || home.as_ref().is_some_and(|home| home.starts_with(folder))
    };
    let is_marked = |folder: &&Path| {
        MARKS.iter().any(|mark| files.exists(&folder.join(mark)))
            || files.resolve(folder, PROJECT_FILE).ok().is_none_or(|path| files.exists(&path))
    };
    let mut candidates = folder.ancestors().take_while(|folder| !is_too_wide(folder));
    candidates.find(is_marked).unwrap_or(folder).to_owned()
}
