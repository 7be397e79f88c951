//! The keys that the user has chosen in place of the usual ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Context, Id, Key, KeyboardShortcut};
use serde::{Deserialize, Serialize};

use super::actions::{self, Entry};

/// By [`Entry::stored_name`]. An action that is not in it has its usual keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyMap(BTreeMap<String, Vec<KeyboardShortcut>>);

impl KeyMap {
    fn id() -> Id {
        Id::unique("key map")
    }

    /// The map that was last [installed](Self::install), so that any menu can name a key.
    pub(super) fn of(context: &Context) -> Arc<Self> {
        context.data(|data| data.get_temp(Self::id())).unwrap_or_default()
    }

    pub(super) fn install(&self, context: &Context) {
        if *Self::of(context) != *self {
            context.data_mut(|data| data.insert_temp(Self::id(), Arc::new(self.clone())));
        }
    }

    /// The first is the one that menus show.
    pub(super) fn keys(&self, entry: &Entry) -> &[KeyboardShortcut] {
        let chosen = (!self.0.is_empty()).then(|| self.0.get(&entry.stored_name())).flatten();
        chosen.map_or(entry.usual_keys(), Vec::as_slice)
    }

    pub(super) fn is_changed(&self, entry: &Entry) -> bool {
        self.keys(entry) != entry.usual_keys()
    }

    /// Gives `keys` to `entry` alone. Returns an action that has lost one of them.
    pub(super) fn assign(
        &mut self,
        entry: &Entry,
        keys: &[KeyboardShortcut],
    ) -> Option<&'static Entry> {
        let mut loser = None;
        for other in actions::entries().filter(|other| other.action != entry.action) {
            let is_kept = |own: &&KeyboardShortcut| !keys.iter().any(|new| is_same(own, new));
            let kept: Vec<_> = self.keys(other).iter().filter(is_kept).copied().collect();
            if kept != self.keys(other) {
                self.set(other, &kept);
                loser = Some(other);
            }
        }
        self.set(entry, keys);
        loser
    }

    fn set(&mut self, entry: &Entry, keys: &[KeyboardShortcut]) {
        match keys == entry.usual_keys() {
            true => self.0.remove(&entry.stored_name()),
            false => self.0.insert(entry.stored_name(), keys.to_vec()),
        };
    }
}

/// Whether the key that was `pressed` sets off `own`.
pub(super) fn is_same(own: &KeyboardShortcut, pressed: &KeyboardShortcut) -> bool {
    own.logical_key == pressed.logical_key && pressed.modifiers.matches_exact(own.modifiers)
}

/// Whether a shortcut would be in the way of typing, or of moving through the text.
pub(super) fn is_for_typing(keys: &KeyboardShortcut) -> bool {
    let is_function_key = (Key::F1..=Key::F35).contains(&keys.logical_key);
    !(keys.modifiers.alt || keys.modifiers.ctrl || keys.modifiers.command || is_function_key)
}
