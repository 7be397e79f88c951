//! Writes files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::names::real_path;

/// The new content waits under this name and [`RANDOM_LETTERS`] until it is complete.
const PREFIX: &str = ".trap15-";
const RANDOM_LETTERS: usize = 6;
/// No save takes this long, so a waiting file that is older has been abandoned.
const LONGEST_SAVE: Duration = Duration::from_secs(60);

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
        .prefix(PREFIX)
        .rand_bytes(RANDOM_LETTERS)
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
    // Not `persist`, which on Windows fails while any program is reading the old file.
    fs::rename(file.path(), &path)?;
    file.disable_cleanup(true);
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

/// Removes what saves into `folder` left behind when their process was killed.
pub fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let ending = name.as_encoded_bytes().strip_prefix(PREFIX.as_bytes());
        let is_ours = ending.is_some_and(|ending| {
            ending.len() == RANDOM_LETTERS && ending.iter().all(u8::is_ascii_alphanumeric)
        });
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_ours && age().is_some_and(|age| age > LONGEST_SAVE) {
            // One that stays does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_saves_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let (now, old) = (Duration::ZERO, 2 * LONGEST_SAVE);
        let files = [(".trap15-a1B2c3", old), (".trap15-d4E5f6", now), (".trap15-notes", old)];
        for (name, age) in files {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_modified(std::time::SystemTime::now() - age).unwrap();
        }
        remove_leftovers(folder.path());
        assert_eq!(files.map(|(name, _)| folder.path().join(name).exists()), [false, true, true]);
    }

    #[test]
    fn a_file_is_replaced_while_it_is_being_read_and_nothing_is_left_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("main.s");
        fs::write(&path, "old").unwrap();
        let reader = fs::File::open(&path).unwrap();
        write_atomically(&path, b"new").unwrap();
        assert_eq!(io::read_to_string(reader).unwrap(), "old");
        assert_eq!(fs::read(path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn saving_through_a_link_changes_its_target() {
        let folder = tempfile::tempdir().unwrap();
        let (link, target) = (folder.path().join("link"), folder.path().join("target"));
        fs::write(&target, "old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(target).unwrap(), b"new");
    }
}
