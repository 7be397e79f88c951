//! Finds files as Windows does, on every system, and keeps other people's code inside its folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

const MOST_FILES: usize = 20_000;

#[derive(Debug, thiserror::Error)]
#[error("`{name}` could mean {} or {}, which differ only in letter case", .first.display(), .second.display())]
pub struct AmbiguousName {
    pub name: String,
    pub first: PathBuf,
    pub second: PathBuf,
}

/// The path that `written` names from `folder`: either slash separates, and letter case matters
/// only to choose between entries that differ in nothing else. The path need not exist; the parts
/// that do not are kept as written, so that a file can be created there.
pub fn resolve(folder: &Path, written: &str) -> Result<PathBuf, AmbiguousName> {
    let mut path = folder.to_path_buf();
    for component in Path::new(&written.trim().replace('\\', "/")).components() {
        match component {
            Component::CurDir => {}
            // Windows cancels `..` against the name before it, without asking the disk.
            Component::ParentDir if path.file_name().is_some() => {
                path.pop();
            }
            Component::Normal(name) => path = entry(&path, &name.to_string_lossy())?,
            other => path.push(other),
        }
    }
    Ok(path)
}

fn entry(folder: &Path, name: &str) -> Result<PathBuf, AmbiguousName> {
    let exact = folder.join(name);
    if exact.symlink_metadata().is_ok() {
        return Ok(exact);
    }
    // Windows also drops trailing dots and spaces from a name.
    let wanted = name.trim_end_matches(['.', ' ']).to_lowercase();
    let mut matches = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted)
        .map(|entry| entry.path());
    match (matches.next(), matches.next()) {
        (Some(first), Some(second)) => Err(AmbiguousName { name: name.to_owned(), first, second }),
        (only, _) => Ok(only.unwrap_or(exact)),
    }
}

/// Where `path` really leads, symbolic links followed, if that is inside `root`. The path need not
/// exist. A dangling link is refused, since writing through it would create its target.
pub fn confine(root: &Path, path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let missing = path.strip_prefix(existing).ok()?;
    if !missing.components().all(|component| matches!(component, Component::Normal(_))) {
        return None;
    }
    let mut real = existing.canonicalize().ok()?;
    real.extend(missing);
    real.starts_with(root.canonicalize().ok()?).then_some(real)
}

/// The one name of a file: absolute, with symbolic links followed. Its last part need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_path_buf());
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or(path)
}

/// Whether the file's extension is one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

/// The ordinary files and the folders in `folder` whose names do not begin with a dot, in order.
pub fn visible_entries(folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
    let entries = visible_entries_and_links(folder)?.into_iter();
    let entries = entries.filter(|(_, kind)| !kind.is_symlink());
    Ok(entries.map(|(path, kind)| (path, kind.is_dir())).collect())
}

/// As [`visible_entries`], and the symbolic links too.
pub fn visible_entries_and_links(folder: &Path) -> io::Result<Vec<(PathBuf, fs::FileType)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (kind, name) = (entry.file_type()?, entry.file_name());
        // macOS adds the second to its archives.
        let is_hidden = name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX";
        if (kind.is_file() || kind.is_dir() || kind.is_symlink()) && !is_hidden {
            entries.push((entry.path(), kind));
        }
    }
    entries.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(entries)
}

/// The files in `folder` and up to `depth` folders below it, without links and hidden ones.
pub fn files_under(folder: &Path, depth: u32) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for (path, is_folder) in visible_entries(folder)? {
        if !is_folder {
            files.push(path);
        } else if depth > 0 {
            files.extend(files_under(&path, depth - 1)?);
        }
        if files.len() > MOST_FILES {
            return Err(io::Error::other(format!("it has over the limit of {MOST_FILES} files")));
        }
    }
    Ok(files)
}

/// As [`files_under`], shallowest first, for browsing: it skips what it cannot read, and stops at the
/// limit, since a project in a home folder must not have the whole disk read.
pub fn nearest_files(folder: &Path) -> Vec<PathBuf> {
    let (mut entries, mut next) = (vec![(folder.to_owned(), true)], 0);
    while let Some((path, is_folder)) = entries.get(next).filter(|_| entries.len() < MOST_FILES) {
        if *is_folder {
            entries.extend(visible_entries(path).unwrap_or_default());
        }
        next += 1;
    }
    entries.into_iter().filter(|(_, is_folder)| !is_folder).map(|(path, _)| path).collect()
}

/// Replaces a file's content so that a crash or a full disk leaves the old content or the new,
/// never a mixture. The file keeps its permissions, and a symbolic link stays a link.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, fs::File::sync_data)
}

/// As [`write_atomically`], but without waiting for the disk, so not proof against a power cut.
pub fn write_without_waiting(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, |_| Ok(()))
}

fn replace(path: &Path, bytes: &[u8], settle: fn(&fs::File) -> io::Result<()>) -> io::Result<()> {
    let path = real_path(path);
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or pipe such as /dev/stdout cannot be replaced, only written.
        return fs::write(&path, bytes);
    }
    let mut file = tempfile::Builder::new()
        .prefix(".trap15-")
        .make_in(path.parent().unwrap_or(&path), |path| fs::File::create_new(path))?;
    if let Some(metadata) = existing {
        if metadata.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        file.as_file().set_permissions(metadata.permissions())?;
    }
    // Through the plain file, so that an error does not name the temporary one.
    file.as_file_mut().write_all(bytes)?;
    settle(file.as_file())?;
    file.persist(&path)?;
    Ok(())
}

/// Creates a file and its folders, unless it is there already and may hold someone's changes.
pub fn write_if_missing(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if !path.exists() {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        write_atomically(path, bytes)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn project() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("My Art")).unwrap();
        fs::write(folder.path().join("My Art/Hero.BMP"), "hero").unwrap();
        folder
    }

    #[test]
    fn windows_spellings_find_the_file() {
        let folder = project();
        for written in [r"my art\hero.bmp", "./MY ART//Hero.bmp.", r"absent\..\My Art\Hero.BMP "] {
            let path = resolve(folder.path(), written).unwrap();
            assert_eq!(fs::read_to_string(path).unwrap(), "hero", "{written}");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn names_that_differ_only_in_case_need_the_exact_spelling() {
        let folder = project();
        fs::write(folder.path().join("My Art/hero.bmp"), "other").unwrap();
        assert!(resolve(folder.path(), "My Art/HERO.bmp").is_err());
        let exact = resolve(folder.path(), "my art/hero.bmp").unwrap();
        assert_eq!(fs::read_to_string(exact).unwrap(), "other");
    }

    #[test]
    #[cfg(unix)]
    fn nothing_leads_out_of_the_folder() {
        let (folder, outside) = (project(), tempfile::tempdir().unwrap());
        let root = folder.path();
        std::os::unix::fs::symlink(outside.path(), root.join("link")).unwrap();
        std::os::unix::fs::symlink(outside.path().join("new"), root.join("dangling")).unwrap();
        let absolute = outside.path().join("x").display().to_string();
        for written in [r"..\x", "link/x", "dangling", &absolute] {
            assert_eq!(confine(root, &resolve(root, written).unwrap()), None, "{written}");
        }
        assert!(confine(root, &resolve(root, r"my art\new\scores.dat").unwrap()).is_some());
    }

    #[test]
    #[cfg(unix)]
    fn saving_through_a_link_changes_its_target() {
        let folder = project();
        let (link, target) = (folder.path().join("link"), folder.path().join("My Art/Hero.BMP"));
        std::os::unix::fs::symlink(&target, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(target).unwrap(), b"new");
    }
}
