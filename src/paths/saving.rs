//! Writes files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::names::real_path;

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

#[cfg(test)]
mod tests {
    use super::*;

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
