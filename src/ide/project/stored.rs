//! What is stored of each project between runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use trap15_debugger::{Breakpoint, Speed};
use trap15_files::{SharedFiles, is_c_source};
use trap15_host::Permissions;
use trap15_project::{Project, Settings, Target, is_source};
use trap15_workspace::ProjectModel;

use crate::ide::debug::DebugState;
use crate::ide::host::IdeHost;
use crate::ide::layout::Layout;
use crate::ide::panes::guest_keys::KeyJoystick;
use crate::ide::store::{self, Store, or_default};
use crate::ide::task::Task;

const PROJECTS: &str = "projects";

/// What the user has chosen for a project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub settings: Settings,
    pub permissions: Permissions,
    /// The build command that the user has said yes to. Any other is asked about again.
    pub allowed_command: Option<String>,
    pub speed: Speed,
    pub joystick: KeyJoystick,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredProject {
    pub main: PathBuf,
    /// The sources that the main one included when it was last built.
    pub includes: Vec<PathBuf>,
    #[serde(deserialize_with = "or_default")]
    pub choices: Choices,
    /// With the tabs that were open.
    #[serde(deserialize_with = "or_default")]
    pub layouts: BTreeMap<Target, Layout>,
    pub active: Option<PathBuf>,
    pub carets: BTreeMap<PathBuf, usize>,
    #[serde(deserialize_with = "or_default")]
    pub breakpoints: Vec<Breakpoint>,
    #[serde(deserialize_with = "or_default")]
    pub debug: DebugState,
}

impl StoredProject {
    /// Opens a project as it was left, but for the settings that are `given`.
    pub fn open(
        files: &SharedFiles,
        store: &Store,
        path: &Path,
        given: &Settings,
    ) -> Result<(Project, Self)> {
        let project = Project::open(files, path, given)?;
        let mut stored: Self = store.load(&name_of(&project)).unwrap_or_default();
        if *given == Settings::default()
            && let Ok(project) = Project::open(files, &project.main, &stored.choices.settings)
        {
            return Ok((project, stored));
        }
        stored.choices.settings = given.clone();
        if project.mains.get(&project.target) == Some(&project.main) {
            // The main file says which target it is for.
            stored.choices.settings.target = None;
        }
        Ok((project, stored))
    }
}

/// The main files that one project file names are stored together; any other is stored alone.
pub(super) fn name_of(project: &Project) -> PathBuf {
    let is_listed = project.mains.values().any(|main| *main == project.main);
    store::name_for(PROJECTS, if is_listed { project.source_folder() } else { &project.main })
}

/// Starts looking for the main file that includes `path`. There is no need to, and so no task, if
/// it is not a source or has been a main file before.
pub fn find_main_file(host: &dyn IdeHost, store: &Store, path: &Path) -> Option<Task<PathBuf>> {
    let path = host.files().canonical(path).ok().filter(|it| is_source(it) || is_c_source(it))?;
    let names = store.names(PROJECTS).into_iter();
    let projects: Vec<StoredProject> = names.filter_map(|name| store.load(&name)).collect();
    if projects.iter().any(|stored| stored.main == path) {
        return None;
    }
    let includer = projects
        .into_iter()
        .find(|stored| stored.includes.contains(&path) && host.files().exists(&stored.main));
    // The includer may find the file only through its own include folders.
    let (known, settings) = includer.map(|it| (it.main, it.choices.settings)).unzip();
    let mut model = ProjectModel::new(host.files().clone(), settings.unwrap_or_default());
    model.set_known_mains(Vec::from_iter(known));
    Some(Task::new(host, move |cancel| {
        model.set_cancel_flag(cancel.clone());
        model.program_of(&path)
    }))
}
