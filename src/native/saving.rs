//! Writes files on disk whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::disk;

/// The new content waits under this name and [`RANDOM_LETTERS`] until it is complete.
const PREFIX: &str = ".trap15-";
const RANDOM_LETTERS: usize = 6;
/// No save takes this long, so a waiting file that is older has been abandoned.
const LONGEST_SAVE: Duration = Duration::from_secs(60);

/// Replaces a file so that a crash of ours or a full disk leaves the old content or the new, never
/// a mixture. The file keeps its permissions, and a symbolic link stays a link.
pub fn write(path: &Path, mut content: impl Read) -> io::Result<()> {
    if is_stream(path) {
        return io::copy(&mut content, &mut File::options().append(true).open(path)?).map(drop);
    }
    let path = disk().real_path(path);
    move_into_place(stage(&path, content)?, &path)
}

/// As [`write`], but also proof against a power cut, and hard links stay linked.
pub(super) fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return write(path, bytes);
    }
    let path = disk().real_path(path);
    let staged = stage(&path, bytes)?;
    staged.as_file().sync_data()?;
    if has_other_links(&path) {
        // The staged copy lasts until this is done, so a crash leaves the new text whole there.
        return overwrite(&path, bytes);
    }
    move_into_place(staged, &path)
}

pub(super) fn write_at(path: &Path, position: u64, bytes: &[u8]) -> io::Result<()> {
    // The file's other names may be sources, or lie outside the writer's folder.
    if has_other_links(path) {
        write(path, &*disk().read_limited(path)?)?;
    }
    let mut file = File::options().write(true).open(path)?;
    file.seek(SeekFrom::Start(position))?;
    file.write_all(bytes)
}

/// A device or pipe cannot be replaced, only written. Nor can the file behind `/dev/stdout`, which
/// the shell holds open.
fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    descriptors.iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

#[cfg(unix)]
fn has_other_links(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) > 1)
}

/// The standard library cannot count a file's links on other systems.
#[cfg(not(unix))]
fn has_other_links(_path: &Path) -> bool {
    false
}

/// Writes the new content of `path` to a temporary file beside it.
fn stage(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    let permissions = fs::metadata(path).ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let mut file = tempfile::Builder::new()
        .prefix(PREFIX)
        .rand_bytes(RANDOM_LETTERS)
        .make_in(path.parent().unwrap_or(path), |path| File::create_new(path))?;
    permissions.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
    // Through the plain file, so that an error does not name the temporary one.
    io::copy(&mut content, file.as_file_mut())?;
    Ok(file)
}

fn move_into_place(mut staged: NamedTempFile, path: &Path) -> io::Result<()> {
    // Not `persist`, which on Windows fails while any program is reading the old file.
    fs::rename(staged.path(), path)?;
    staged.disable_cleanup(true);
    Ok(())
}

/// Changes the file in place. It grows first, so that a full disk stops it with the old bytes intact.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let old_len = file.seek(SeekFrom::End(0))?;
    let (head, tail) = bytes.split_at(old_len.min(bytes.len() as u64) as usize);
    if let Err(error) = file.write_all(tail) {
        file.set_len(old_len)?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_data()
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
        save(&path, b"new").unwrap();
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
        save(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(target).unwrap(), b"new");
    }
}
