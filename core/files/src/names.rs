//! Finds files as Windows does, on every system, and keeps other people's code inside its folder.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

#[derive(Debug, thiserror::Error)]
pub enum BadName {
    #[error("`{name}` could mean {} or {}, which differ only in letter case", .first.display(), .second.display())]
    Ambiguous { name: String, first: PathBuf, second: PathBuf },
    #[error("`{0}` names a device, a stream or another computer, and not a file on a drive")]
    NotOnADrive(String),
}

/// The path that `written` names from `folder`: either slash separates, and letter case matters
/// only to choose between entries that differ in nothing else. The path need not exist, so that a
/// file can be created there.
pub fn resolve(folder: &Path, written: &str) -> Result<PathBuf, BadName> {
    let mut path = folder.to_path_buf();
    for component in Path::new(&written.trim().replace('\\', "/")).components() {
        if cfg!(windows) && leaves_the_drives(component) {
            return Err(BadName::NotOnADrive(written.to_owned()));
        }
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

/// On Windows, merely looking for `\\server\share` logs on to that server, `CON` is the console in
/// every folder, and `main.s:x` is a hidden part of `main.s`.
fn leaves_the_drives(component: Component) -> bool {
    let is_device = |path: PathBuf| path.to_string_lossy().starts_with(r"\\.\");
    match component {
        Component::Prefix(prefix) => !matches!(prefix.kind(), Prefix::Disk(_)),
        Component::Normal(name) => {
            name.as_encoded_bytes().contains(&b':')
                || std::path::absolute(name).is_ok_and(is_device)
        }
        _ => false,
    }
}

fn entry(folder: &Path, written: &str) -> Result<PathBuf, BadName> {
    let exact = folder.join(written);
    if exact.symlink_metadata().is_ok() {
        return Ok(exact);
    }
    // Windows also drops trailing dots and spaces from a name.
    let name = written.trim_end_matches(['.', ' ']);
    let wanted = name.to_lowercase();
    let mut matches = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted)
        .map(|entry| entry.path());
    match (matches.next(), matches.next()) {
        (Some(first), Some(second)) => {
            Err(BadName::Ambiguous { name: written.to_owned(), first, second })
        }
        (only, _) => Ok(only.unwrap_or_else(|| folder.join(name))),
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
    // Compared in their long forms, since on Windows only some paths have a short one.
    let mut real = fs::canonicalize(existing).ok()?;
    real.extend(missing);
    real.starts_with(fs::canonicalize(root).ok()?).then(|| dunce::simplified(&real).to_owned())
}

/// The one name of a file that exists. Unlike [`Path::canonicalize`], on Windows it is the `C:\...`
/// that users, editors and dialogs know, and not `\\?\C:\...`.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// As [`canonical`], but the last part need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_path_buf());
    let in_real_folder = || Some(canonical(path.parent()?).ok()?.join(path.file_name()?));
    canonical(&path).ok().or_else(in_real_folder).unwrap_or(path)
}

/// Whether the file's extension is one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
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
    fn a_new_file_is_named_as_windows_would_name_it() {
        let folder = project();
        let path = resolve(folder.path(), "my art./Scores. ").unwrap();
        fs::write(confine(folder.path(), &path).unwrap(), "1").unwrap();
        assert!(folder.path().join("My Art/Scores").exists());
    }

    #[test]
    #[cfg(windows)]
    fn devices_and_streams_are_not_files() {
        let folder = project();
        for written in ["CON", r"My Art\nul", "My Art/Hero.BMP:x", r"\\.\NUL", r"\\?\C:\x"] {
            let outcome = resolve(folder.path(), written);
            assert!(matches!(outcome, Err(BadName::NotOnADrive(_))), "{written}");
        }
        let share = Path::new("//server/share/x").components().next().unwrap();
        assert!(leaves_the_drives(share));
    }

    #[test]
    fn a_real_path_can_be_written_in_a_source() {
        let folder = project();
        let real = real_path(&folder.path().join("My Art/Hero.BMP"));
        assert_eq!(resolve(folder.path(), real.to_str().unwrap()).unwrap(), real);
        assert_eq!(confine(folder.path(), &real), Some(real));
    }
}
