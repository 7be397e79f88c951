//! What a folder holds, without hidden entries and within a limit.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use crate::{Entry, EntryKind, FileSystem, is_hidden_name};

const MOST_FILES: usize = 20_000;

impl dyn FileSystem + '_ {
    /// The files, folders and links in `folder` whose names do not begin with a dot, in order.
    pub fn visible_entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = self.list(folder)?;
        entries.retain(|Entry { path, kind }| {
            *kind != EntryKind::Other && !path.file_name().is_some_and(is_hidden_name)
        });
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }

    /// The files in `folder` and up to `depth` folders below it, without links and hidden ones.
    pub fn files_under(&self, folder: &Path, depth: u32) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for Entry { path, kind } in self.visible_entries(folder)? {
            match kind {
                EntryKind::File => files.push(path),
                EntryKind::Folder if depth > 0 => files.extend(self.files_under(&path, depth - 1)?),
                _ => {}
            }
            if files.len() > MOST_FILES {
                let message = format!("it has over the limit of {MOST_FILES} files");
                return Err(io::Error::other(message));
            }
        }
        Ok(files)
    }

    /// As [`Self::files_under`], shallowest first, for browsing: it skips what it cannot read, and
    /// stops at the limit, since a project in a home folder must not have the whole disk read.
    pub fn nearest_files(&self, folder: &Path) -> Vec<PathBuf> {
        let (mut folders, mut files, mut seen) = (VecDeque::from([folder.to_owned()]), vec![], 0);
        while let Some(folder) = folders.pop_front().filter(|_| seen < MOST_FILES) {
            for Entry { path, kind } in self.visible_entries(&folder).unwrap_or_default() {
                seen += 1;
                match kind {
                    EntryKind::File => files.push(path),
                    EntryKind::Folder => folders.push_back(path),
                    EntryKind::Link | EntryKind::Other => {}
                }
            }
        }
        files
    }
}
