//! What is remembered of each project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::ide::debug::DebugState;
use crate::ide::layout::Layout;
use crate::ide::panes::guest_keys::KeyJoystick;
use crate::ide::store::{self, Store, or_default};
use crate::native::disk;
use trap15_debugger::{Breakpoint, Speed};
use trap15_host::Permissions;
use trap15_project::Target;
use trap15_project::{Project, Settings};

const PROJECTS: &str = "projects";

/// What the user has chosen for a project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub settings: Settings,
    pub permissions: Permissions,
    pub speed: Speed,
    pub joystick: KeyJoystick,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    pub main: PathBuf,
    /// The files that the main one includes. Opening one of them opens this project.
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

/// The main files that one project file names share a memory; any other has its own.
pub(super) fn name_of(project: &Project) -> PathBuf {
    let is_listed = project.mains.values().any(|main| *main == project.main);
    store::name_for(PROJECTS, if is_listed { project.folder() } else { &project.main })
}

/// The main file of a project that is known to include `path`, unless `path` is a main file too.
pub(super) fn including(store: &Store, path: &Path) -> Option<PathBuf> {
    let (path, known) = (disk().real_path(path), store.load_all::<Memory>(PROJECTS));
    if known.iter().any(|memory| memory.main == path) {
        return None;
    }
    let includers = known.into_iter().filter(|memory| memory.includes.contains(&path));
    includers.map(|memory| memory.main).find(|main| main.exists())
}

/// Opens a project as it was left, but for the settings that are `given`.
pub(super) fn recall(store: &Store, path: &Path, given: &Settings) -> Result<(Project, Memory)> {
    let project = Project::open(&disk(), path, given)?;
    let mut memory: Memory = store.load(&name_of(&project)).unwrap_or_default();
    if *given == Settings::default()
        && let Ok(project) = Project::open(&disk(), &project.main, &memory.choices.settings)
    {
        return Ok((project, memory));
    }
    memory.choices.settings = given.clone();
    if project.mains.get(&project.target) == Some(&project.main) {
        // The main file says which target it is for.
        memory.choices.settings.target = None;
    }
    Ok((project, memory))
}
