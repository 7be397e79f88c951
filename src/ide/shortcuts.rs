//! Finds the actions among the keys pressed.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::actions::{Action, entries};
use super::keymap::{self, KeyMap};

#[derive(Default)]
pub struct Shortcuts {
    /// Keys that came after a shortcut in one frame, and must not overtake its action.
    waiting: Vec<Event>,
}

impl Shortcuts {
    /// Takes the first shortcut that is `allowed` out of this frame's events.
    pub fn take(&mut self, context: &Context, allowed: impl Fn(Action) -> bool) -> Option<Action> {
        let map = KeyMap::of(context);
        let action_for = |event: &Event, held| action_for(event, held, &map);
        let action = context.input_mut(|input| {
            input.events.splice(..0, self.waiting.drain(..));
            let (index, action) = input.events.iter().enumerate().find_map(|(index, event)| {
                Some((index, action_for(event, input.modifiers).filter(|&action| allowed(action))?))
            })?;
            input.events.remove(index);
            // A held key must not pile up steps that go on after it is released.
            let repeats = |event: &Event| {
                matches!(event, Event::Key { repeat: true, .. })
                    && action_for(event, Modifiers::NONE) == Some(action)
            };
            input.events.extract_if(index.., |event| repeats(event)).for_each(drop);
            let is_typing = |event: &mut Event| {
                matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_) | Event::Cut)
            };
            self.waiting.extend(input.events.extract_if(index.., is_typing));
            Some(action)
        });
        action.inspect(|_| context.request_repaint())
    }
}

fn action_for(event: &Event, held: Modifiers, map: &KeyMap) -> Option<Action> {
    let (key, modifiers) = match *event {
        Event::Key { key, pressed: true, modifiers, .. } => (key, modifiers),
        // The window reports every Ctrl+C as a copy, whatever else is held.
        Event::Copy if held.alt => (Key::C, held),
        _ => return None,
    };
    let is_pressed = |keys| keymap::is_same(keys, &KeyboardShortcut::new(modifiers, key));
    entries().find(|entry| map.keys(entry).iter().any(is_pressed)).map(|entry| entry.action)
}
