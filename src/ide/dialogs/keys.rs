//! The list of keys, in which each can be changed.

use egui::{Button, Context, Event, Grid, Key, KeyboardShortcut, RichText, ScrollArea, Ui, vec2};

use super::{Answer, buttons, modal};
use crate::ide::actions::{Entry, MENUS, Menu};
use crate::ide::keymap::{self, KeyMap};
use crate::ide::theme::{self, icon};

const COLUMNS: [&[&str]; 3] = [&["Run", "Help"], &["Edit", "View"], &["File", "Go"]];

#[derive(Default)]
pub struct KeysDialog {
    /// The action whose new keys are awaited.
    changing: Option<&'static Entry>,
    /// What came of the last key.
    outcome: Option<String>,
}

impl KeysDialog {
    pub fn show(&mut self, context: &Context, map: &mut KeyMap) -> Answer<()> {
        self.take_new_keys(context, map);
        modal(context, "Keys", 1080.0, |ui| {
            let height = context.content_rect().height() - 220.0;
            let scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            scroll.show(ui, |ui| {
                ui.columns(COLUMNS.len(), |columns| {
                    for (ui, titles) in columns.iter_mut().zip(COLUMNS) {
                        for menu in MENUS.iter().filter(|menu| titles.contains(&menu.title)) {
                            self.show_menu(ui, menu, map);
                        }
                    }
                });
            });
            let advice = match self.changing {
                Some(_) => "Press the new keys. Backspace leaves it with none, and Esc as it was.",
                None => "Click a key to change it.",
            };
            ui.label(self.outcome.as_deref().unwrap_or(advice));
            let answer = buttons(ui, &[("Close", false), ("Restore the usual keys", true)], None);
            if answer == Answer::Ready(Some(true)) {
                (*map, *self) = Default::default();
                return Answer::Pending;
            }
            answer.map(|_| None)
        })
    }

    fn show_menu(&mut self, ui: &mut Ui, menu: &'static Menu, map: &mut KeyMap) {
        ui.label(theme::bold(menu.title));
        ui.spacing_mut().button_padding = vec2(5.0, 1.0);
        Grid::new(menu.title).spacing([8.0, 2.0]).min_row_height(18.0).show(ui, |ui| {
            for entry in menu.groups.iter().copied().flatten() {
                let is_changing = self.changing.is_some_and(|it| it.action == entry.action);
                let text = if is_changing { "…".into() } else { entry.shortcut(ui.ctx()) };
                let button = Button::new(RichText::new(text).size(12.0)).selected(is_changing);
                let title = entry.title.trim_end_matches('…');
                let button =
                    ui.add_enabled(!entry.has_fixed_keys(), button.min_size(vec2(116.0, 0.0)));
                if button.accessible_name(format!("Keys for {title}")).clicked() {
                    *self = Self { changing: Some(entry), outcome: None };
                }
                ui.horizontal(|ui| {
                    ui.label(title);
                    let restore = |ui: &mut Ui| {
                        let name = format!("Restore the keys for {title}");
                        ui.small_button(icon::STEP_BACK).accessible_name(&name).on_hover_text(name)
                    };
                    if map.is_changed(entry) && restore(ui).clicked() {
                        self.assign(map, entry, entry.usual_keys());
                    }
                });
                ui.end_row();
            }
        });
    }

    /// Takes the key before the dialog sees it, for which Escape and Enter would mean Close.
    fn take_new_keys(&mut self, context: &Context, map: &mut KeyMap) {
        let Some(entry) = self.changing else { return };
        let pressed = context.input_mut(|input| {
            let events = input.events.extract_if(.., |event| matches!(event, Event::Key { .. }));
            let presses = events.filter_map(|event| match event {
                Event::Key { key, pressed: true, modifiers, .. } => {
                    Some(KeyboardShortcut::new(modifiers, key))
                }
                _ => None,
            });
            presses.filter(|keys| !is_modifier(keys.logical_key)).last()
        });
        match pressed {
            Some(keys) if !keymap::is_for_typing(&keys) => self.assign(map, entry, &[keys]),
            Some(keys) if keys.logical_key == Key::Escape => *self = Self::default(),
            Some(keys) if keys.logical_key == Key::Backspace => self.assign(map, entry, &[]),
            Some(_) => {
                self.outcome = Some(
                    "That key is for typing. Hold Ctrl or Alt with it, or take a function key."
                        .into(),
                );
            }
            None => {}
        }
    }

    fn assign(&mut self, map: &mut KeyMap, entry: &Entry, keys: &[KeyboardShortcut]) {
        let loser = map.assign(entry, keys).map(|loser| loser.title.trim_end_matches('…'));
        *self = Self {
            changing: None,
            outcome: loser.map(|it| format!("The key was taken from “{it}”.")),
        };
    }
}

/// Shift and the like are reported as keys of their own too.
fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name))
}
