//! Hands the keyboard to the running program.

use std::collections::BTreeMap;

use egui::{Context, Modifiers};
use serde::{Deserialize, Serialize};
use trap15_machine::{Event, JoystickInput, JoystickPort, Key};

/// The joystick that the arrow keys and Space work, besides being keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum KeyJoystick {
    #[default]
    Port2,
    Port1,
    Off,
}

impl KeyJoystick {
    pub const CHOICES: [(Self, &str); 3] = [
        (Self::Port2, "Arrow keys and Space work joystick 2"),
        (Self::Port1, "Arrow keys and Space work joystick 1"),
        (Self::Off, "Arrow keys and Space are only keys"),
    ];

    fn event(self, key: Key, down: bool) -> Option<Event> {
        let port = match self {
            Self::Port1 => JoystickPort::One,
            Self::Port2 => JoystickPort::Two,
            Self::Off => return None,
        };
        let input = match key {
            Key::Up => JoystickInput::Up,
            Key::Down => JoystickInput::Down,
            Key::Left => JoystickInput::Left,
            Key::Right => JoystickInput::Right,
            Key::Space | Key::RightControl => JoystickInput::Fire,
            _ => return None,
        };
        Some(Event::Joystick { port, input, down })
    }
}

#[derive(Default)]
pub struct GuestKeys {
    /// By the key's place on the keyboard, since its meaning can change while it is down.
    held: BTreeMap<egui::Key, Key>,
    /// Whether a pane passed keys on in this frame.
    is_listening: bool,
    was_interrupted: bool,
    /// Whether the guest has been given a key, other than one that may have begun a shortcut.
    pub was_used: bool,
}

impl GuestKeys {
    /// This frame's keys as the guest's events.
    pub fn take(&mut self, context: &Context, joystick: KeyJoystick) -> Vec<Event> {
        self.is_listening = true;
        let mut input = context.input(|input| input.events.clone());
        let is_paste = |event: &mut egui::Event| matches!(event, egui::Event::Key { key: egui::Key::Insert, pressed: true, modifiers, .. } if modifiers.shift);
        if input.extract_if(.., is_paste).count() > 0 {
            context.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        }
        self.translate(input, joystick)
    }

    pub fn translate(&mut self, input: Vec<egui::Event>, joystick: KeyJoystick) -> Vec<Event> {
        let mut events = Vec::new();
        for event in input {
            let (key, place, down, held) = match event {
                egui::Event::Key { key, physical_key, pressed, modifiers, .. } => {
                    (key, physical_key.unwrap_or(key), pressed, modifiers)
                }
                egui::Event::Copy => (egui::Key::C, egui::Key::C, true, Modifiers::CTRL),
                egui::Event::Cut => (egui::Key::X, egui::Key::X, true, Modifiers::CTRL),
                egui::Event::Text(text) | egui::Event::Paste(text) => {
                    events.extend(text.replace('\n', "\r").chars().map(Event::Character));
                    continue;
                }
                _ => continue,
            };
            // A letter follows the user's layout. Any other key is known by its place.
            let letter = guest_key(key).filter(|key| (Key::A..=Key::Z).contains(key));
            let key = if down { letter.or(guest_key(place)) } else { self.held.remove(&place) };
            let Some(key) = key else { continue };
            let is_repeat = down && self.held.insert(place, key).is_some();
            events.push(Event::Key { key, down });
            events.extend(joystick.event(key, down).filter(|_| !is_repeat));
            events.extend(control_character(key, held).filter(|_| down).map(Event::Character));
        }
        self.was_used |= events.iter().any(|event| match event {
            Event::Key { key, .. } => !(Key::LeftShift..=Key::RightSuper).contains(key),
            _ => true,
        });
        events
    }

    /// Ends a frame. Keys that were down when the guest lost the keyboard go up, but not until it
    /// runs again: a key that led to a breakpoint stays down while the user steps.
    pub fn finish(&mut self, runs_freely: bool) -> Option<Event> {
        self.was_interrupted |= !std::mem::take(&mut self.is_listening) && !self.held.is_empty();
        (runs_freely && self.was_interrupted).then(|| {
            self.was_interrupted = false;
            self.held.clear();
            Event::ReleaseAll
        })
    }
}

/// What a key types that the window does not report as text.
fn control_character(key: Key, held: Modifiers) -> Option<char> {
    match key.character()? {
        control if control.is_control() => Some(control),
        letter @ 'a'..='z' if held.ctrl && !held.alt => Some(char::from(letter as u8 & 0x1F)),
        _ => None,
    }
}

fn guest_key(key: egui::Key) -> Option<Key> {
    use egui::Key as Host;
    Some(match key {
        Host::PageUp => Key::PageUp,
        Host::PageDown => Key::PageDown,
        Host::OpenBracket => Key::OpenBracket,
        Host::CloseBracket => Key::CloseBracket,
        Host::CapsLock => Key::CapsLock,
        Host::Plus => Key::KeypadAdd,
        Host::ShiftLeft => Key::LeftShift,
        Host::ShiftRight => Key::RightShift,
        Host::ControlLeft => Key::LeftControl,
        Host::ControlRight => Key::RightControl,
        Host::AltLeft => Key::LeftAlt,
        Host::AltRight => Key::RightAlt,
        Host::SuperLeft => Key::LeftSuper,
        Host::SuperRight => Key::RightSuper,
        _ => return Key::from_name(key.name()),
    })
}
