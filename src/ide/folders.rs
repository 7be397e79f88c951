//! Files and folders as the IDE lists them.

use std::path::{Path, PathBuf};

use super::theme::icon;
use trap15_files::{FileSystem, SCRIPT_EXTENSION, has_extension};
use trap15_project::is_source;

#[derive(Clone, Debug)]
pub struct FolderEntry {
    pub path: PathBuf,
    pub name: String,
    pub is_folder: bool,
}

impl FolderEntry {
    pub fn icon(&self) -> &'static str {
        if self.is_folder { icon::FOLDER } else { icon_of(&self.path) }
    }
}

/// What a folder holds, without hidden entries: folders first, then by name.
pub fn list(files: &dyn FileSystem, folder: &Path) -> Vec<FolderEntry> {
    let found = files.visible_entries(folder).unwrap_or_default().into_iter();
    let mut entries: Vec<_> = found
        .map(|trap15_files::Entry { path, .. }| FolderEntry {
            name: file_name(&path),
            is_folder: files.is_folder(&path),
            path,
        })
        .collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    entries
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The path from `folder` on, if it is under it.
pub fn relative(path: &Path, folder: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).display().to_string()
}

/// Whether it is a source that is only ever included.
pub fn is_header(path: &Path) -> bool {
    has_extension(path, &["i", "inc", "h"])
}

/// Whether it is a picture, map, sound or tune, which opens in a viewer.
pub fn is_asset(path: &Path) -> bool {
    trap15_assets::Asset::is_named(&file_name(path)) || is_module(path)
}

/// Whether it is named as a ProTracker module, which a program includes as it is.
pub fn is_module(path: &Path) -> bool {
    has_extension(path, &["mod"])
}

pub fn icon_of(path: &Path) -> &'static str {
    match () {
        () if is_source(path) => icon::FILE_CODE,
        () if has_extension(path, &["wav", "8svx", "svx"]) => icon::SOUND,
        () if has_extension(path, &["sid", "psid", "mod"]) => icon::MUSIC,
        () if is_asset(path) => icon::IMAGE,
        () if has_extension(path, &[SCRIPT_EXTENSION]) => icon::CHECKS,
        () => icon::FILE,
    }
}
