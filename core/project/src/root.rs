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
    let is_marked = |folder: &&Path| {
        MARKS.iter().any(|mark| files.exists(&folder.join(mark))) || has_project_file(files, folder)
    };
    candidates(files, folder).find(is_marked).unwrap_or(folder).to_owned()
}

/// The nearest folder that has `trap15.toml`, from `folder` up to the top of its repository.
pub(super) fn enclosing_project(files: &dyn FileSystem, folder: &Path) -> Option<PathBuf> {
    let ends_search =
        |folder: &&Path| has_project_file(files, folder) || files.exists(&folder.join(".git"));
    let nearest = candidates(files, folder).find(ends_search).unwrap_or(folder);
    has_project_file(files, nearest).then(|| nearest.to_owned())
}

fn has_project_file(files: &dyn FileSystem, folder: &Path) -> bool {
    files.resolve(folder, PROJECT_FILE).ok().is_none_or(|path| files.exists(&path))
}

fn candidates<'a>(files: &dyn FileSystem, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
    let home = files.home().map(|home| files.real_path(&home));
    let is_too_wide = move |folder: &Path| {
        folder.parent().is_none() || home.as_ref().is_some_and(|home| home.starts_with(folder))
    };
    folder.ancestors().take_while(move |folder| !is_too_wide(folder))
}
