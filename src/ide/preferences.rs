//! The user's settings that hold for every project.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use egui::ThemePreference;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::keymap::KeyMap;
use super::store::{self, Store};
use super::theme::CODE_SIZE;
use trap15_debugger::{HintSettings, ReloadMode};
use trap15_files::FileSystem;

const FILE: &str = "preferences.json";
const RECENT_PROJECTS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: ThemePreference,
    pub zoom: f32,
    /// Of source text, in points.
    pub font_size: f32,
    #[serde(deserialize_with = "store::or_default")]
    pub keys: KeyMap,
    /// Whether the gutter shows what each line assembled to.
    pub listing: bool,
    /// Whether completions appear without being asked for.
    pub suggestions: bool,
    /// Whether the editor tells the next instruction in words.
    pub explanations: bool,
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
            font_size: CODE_SIZE,
            keys: KeyMap::default(),
            listing: true,
            suggestions: true,
            explanations: true,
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
    pub const FONT_SIZES: RangeInclusive<f32> = 9.0..=32.0;

    pub fn load(files: &dyn FileSystem, data_folder: &Path) -> Self {
        let mut preferences: Self = store::read(files, &data_folder.join(FILE)).unwrap_or_default();
        preferences.set_zoom(preferences.zoom);
        preferences.set_font_size(preferences.font_size);
        preferences
    }

    /// Stores only what differs from `before`, so that another window's changes stay.
    pub fn save_changes(&self, before: &Self, store: &Store) {
        let latest = self.recent.first().filter(|_| self.recent != before.recent).cloned();
        let without_recent = |all: &Self| json!(Self { recent: Vec::new(), ..all.clone() });
        let (old, new) = (without_recent(before), without_recent(self));
        store.update(Path::new(FILE), move |stored| {
            copy_changes(&old, &new, stored);
            let Some(main) = &latest else { return };
            let recent = stored.get("recent").and_then(|list| Vec::deserialize(list).ok());
            let mut shared = Self { recent: recent.unwrap_or_default(), ..Self::default() };
            shared.note_recent(main);
            // A path that is not Unicode cannot be stored.
            if let Ok(list) = serde_json::to_value(shared.recent) {
                stored.insert("recent".into(), list);
            }
        });
    }

    pub fn set_font_size(&mut self, size: f32) {
        self.font_size = size.round().clamp(*Self::FONT_SIZES.start(), *Self::FONT_SIZES.end());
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

/// Does to `stored` what has been done to make the object `new` of `old`, field by field.
fn copy_changes(old: &Value, new: &Value, stored: &mut Map<String, Value>) {
    stored.retain(|key, _| old.get(key).is_none() || new.get(key).is_some());
    for (key, value) in new.as_object().into_iter().flatten() {
        match stored.get_mut(key) {
            _ if old.get(key) == Some(value) => {}
            Some(Value::Object(fields)) if value.is_object() => {
                copy_changes(&old[key], value, fields)
            }
            _ => drop(stored.insert(key.clone(), value.clone())),
        }
    }
}
