//! Opening a project with the options of an editor's launch configuration.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value};
use trap15_files::{FolderAccess, SharedFiles};

use crate::project_file::ProjectFile;
use crate::{Project, Settings, all_machine_options, find_root};

/// The keys of the project file that describe one program, apart from the machines' options.
const PROGRAM_KEYS: [&str; 8] =
    ["target", "dialect", "encoding", "include", "defines", "modules", "data", "start"];

impl Project {
    /// As [`Self::open`], with options by their names in `trap15.toml`, which they take the place
    /// of. Editors keep keys of their own in the same object, so those that are unknown are passed
    /// over. A configuration may have arrived with the project, so it can do no more than the
    /// project file can.
    pub fn open_configured(
        files: &SharedFiles,
        path: &Path,
        configuration: &Map<String, Value>,
        chosen: &Settings,
    ) -> Result<Self> {
        let machine_options = all_machine_options();
        let mut keys = configuration.clone();
        keys.retain(|key, _| {
            PROGRAM_KEYS.contains(&key.as_str()) || machine_options.iter().any(|it| it.flag == key)
        });
        let real = files.real_path(path);
        let folder = files.folder_at(&real);
        let access = FolderAccess::new(files.clone(), &find_root(&**files, folder));
        let configured = ProjectFile::from_keys(keys).and_then(|it| it.into_settings(&access));
        let settings = chosen.clone().or(configured.context("the configuration is wrong")?);
        let project = Self::open(files, path, &settings)?;
        Ok(Self { allowed_folders: chosen.include_folders.clone(), ..project })
    }
}
