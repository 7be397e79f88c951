//! What a folder holds, without hidden entries and within a limit.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const MOST_FILES: usize = 20_000;

/// The files, folders and links in `folder` whose names do not begin with a dot, in order.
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

/// As [`visible_entries_and_links`] without the links, each with whether it is a folder.
fn visible_entries(folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
    let entries = visible_entries_and_links(folder)?.into_iter();
    let entries = entries.filter(|(_, kind)| !kind.is_symlink());
    Ok(entries.map(|(path, kind)| (path, kind.is_dir())).collect())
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
