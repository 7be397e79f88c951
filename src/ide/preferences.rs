//! The user's settings that hold for every project.

use std::path::{Path, PathBuf};

use egui::ThemePreference;
use serde::{Deserialize, Serialize};

use super::store::{self, Store};
use trap15_debugger::{HintSettings, ReloadMode};
use trap15_files::FileSystem;

const FILE: &str = "preferences.json";
const RECENT_PROJECTS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: ThemePreference,
    pub zoom: f32,
    /// Whether the gutter shows what each line assembled to.
    pub listing: bool,
    /// Whether completions appear without being asked for.
    pub suggestions: bool,
    pub reload: ReloadMode,
    pub hints: HintSettings,
    pub muted: bool,
    /// Whether the screen is scaled only by whole numbers.
    pub whole_pixels: bool,
    pub auto_trace_milliseconds: u64,
    /// Whether files are chosen in the system's dialog rather than ours.
    pub system_dialogs: bool,
    /// Main files, the latest first.
    pub recent: Vec<PathBuf>,
    /// In points; `None` until the user has resized the window.
    pub window_size: Option<[f32; 2]>,
    pub maximized: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: ThemePreference::System,
            zoom: 1.0,
            listing: true,
            suggestions: true,
            reload: ReloadMode::default(),
            hints: HintSettings::default(),
            muted: false,
            whole_pixels: false,
            auto_trace_milliseconds: 200,
            system_dialogs: true,
            recent: Vec::new(),
            window_size: None,
            maximized: false,
        }
    }
}

impl Preferences {
    pub fn load(files: &dyn FileSystem, data_folder: &Path) -> Self {
        let mut preferences: Self = store::read(files, &data_folder.join(FILE)).unwrap_or_default();
        preferences.set_zoom(preferences.zoom);
        preferences
    }

    pub fn save(&self, store: &Store) {
        store.save(Path::new(FILE), self.clone());
    }

    pub fn set_zoom(&mut self, zoom: f32) {
        self.zoom = (zoom.clamp(0.5, 3.0) * 10.0).round() / 10.0;
    }

    pub fn note_recent(&mut self, main: &Path) {
        self.recent.retain(|path| path != main);
        self.recent.insert(0, main.to_owned());
        self.recent.truncate(RECENT_PROJECTS);
    }
}
