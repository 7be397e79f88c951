//! Which entries of a class's folder are submissions.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use trap15_files::{EntryKind, SCRIPT_EXTENSION, SharedFiles, has_extension, is_main_source};
use trap15_project::Format;

use crate::Script;

/// The extensions of what `trap15 test` writes.
const RESULTS: [&str; 3] = ["csv", "xml", "json"];
const LISTINGS: [&str; 2] = ["l68", "lst"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    /// The name of its folder or file.
    pub name: String,
    /// Absolute, with no link in the folders above it.
    pub path: PathBuf,
}

/// An entry that is not graded.
#[derive(Clone, Debug)]
pub struct PassedOver {
    pub name: String,
    pub reason: &'static str,
}

/// Every entry of a folder of submissions, in the order of their names.
#[derive(Clone, Debug, Default)]
pub struct Class {
    pub submissions: Vec<Submission>,
    pub passed_over: Vec<PassedOver>,
}

impl Class {
    pub fn read(files: &SharedFiles, folder: &Path, script: &Script) -> Result<Self> {
        let list = || {
            let folder = files.canonical(folder)?;
            std::io::Result::Ok((files.list(&folder)?, files.visible_entries(&folder)?, folder))
        };
        let (mut entries, visible, folder) =
            list().with_context(|| format!("cannot read {}", folder.display()))?;
        entries.sort_by(|a, b| a.path.cmp(&b.path));

        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_ascii_lowercase();
        let sources =
            visible.iter().filter(|it| it.kind == EntryKind::File && is_main_source(&it.path));
        let sources: HashSet<_> = sources.map(|source| stem(&source.path)).collect();
        let is_built = |path: &Path| {
            (Format::from_extension(path).is_some() || has_extension(path, &LISTINGS))
                && sources.contains(&stem(path))
        };
        let mut class = Self::default();
        for entry in entries {
            let path = &entry.path;
            let reason = if visible.binary_search_by(|it| it.path.cmp(path)).is_err() {
                Some("it is hidden, or is not an ordinary file or folder")
            } else if entry.kind == EntryKind::Folder {
                script.path.starts_with(path).then_some("it holds the script")
            } else if has_extension(path, &[SCRIPT_EXTENSION]) {
                Some("it is a script")
            } else if has_extension(path, &RESULTS) {
                Some("it is taken for results")
            } else if has_extension(path, &["png"]) && script.folder() == folder {
                Some("it is taken for one of the script's pictures")
            } else {
                is_built(path).then_some("it is taken to be built from the source beside it")
            };
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match reason {
                Some(reason) => class.passed_over.push(PassedOver { name, reason }),
                None => class.submissions.push(Submission { name, path: entry.path }),
            }
        }
        Ok(class)
    }
}
