//! The keyboard, which sends a code to CIA-A for each press and release and waits for a handshake.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use trap15_machine::Key;

use crate::agnus::{Clock, NEVER};

const RELEASED: u8 = 0x80;
const SHIFT: u8 = 0x60;
const CAPS_LOCK: u8 = 0x62;

/// Eight bits of 60 microseconds, after a pause between codes.
const SENDING_TIME: Clock = 3_500;
/// 143 milliseconds, after which the keyboard gives up on a handshake.
const PATIENCE: Clock = 507_000;
/// Codes beyond this many waiting are lost. It is room for a pasted page.
const QUEUE_LIMIT: usize = 16_384;

/// The first code of each row of the US keyboard, and what the row types without and with Shift.
const ROWS: [(u8, &str, &str); 5] = [
    (0x00, "`1234567890-=\\", "~!@#$%^&*()_+|"),
    (0x10, "qwertyuiop[]", "QWERTYUIOP{}"),
    (0x20, "asdfghjkl;'", "ASDFGHJKL:\""),
    (0x31, "zxcvbnm,./", "ZXCVBNM<>?"),
    (0x40, " \x08\t\0\r\x1B\x7F", ""),
];

/// The code of the key that types `character`, and whether it needs Shift.
fn key_for(character: char) -> Option<(u8, bool)> {
    ROWS.iter().filter(|_| character != '\0').find_map(|&(first, plain, shifted)| {
        let place = |row: &str, shift| row.find(character).map(|at| (first + at as u8, shift));
        place(plain, false).or(place(shifted, true))
    })
}

fn code_of(key: Key) -> Option<u8> {
    Some(match key {
        Key::Keypad0 => 0x0F,
        Key::Keypad1 => 0x1D,
        Key::Keypad2 => 0x1E,
        Key::Keypad3 => 0x1F,
        Key::Keypad4 => 0x2D,
        Key::Keypad5 => 0x2E,
        Key::Keypad6 => 0x2F,
        Key::KeypadPoint => 0x3C,
        Key::Keypad7 => 0x3D,
        Key::Keypad8 => 0x3E,
        Key::Keypad9 => 0x3F,
        Key::KeypadEnter => 0x43,
        Key::Delete => 0x46,
        Key::KeypadSubtract => 0x4A,
        Key::Up => 0x4C,
        Key::Down => 0x4D,
        Key::Right => 0x4E,
        Key::Left => 0x4F,
        _ if (Key::F1..=Key::F10).contains(&key) => 0x50 + (key as u8 - Key::F1 as u8),
        Key::Home => 0x5A,
        Key::End => 0x5B,
        Key::KeypadDivide => 0x5C,
        Key::KeypadMultiply => 0x5D,
        Key::KeypadAdd => 0x5E,
        Key::Insert => 0x5F,
        Key::LeftShift => SHIFT,
        Key::RightShift => 0x61,
        Key::CapsLock => CAPS_LOCK,
        Key::LeftControl | Key::RightControl => 0x63,
        Key::LeftAlt => 0x64,
        Key::RightAlt => 0x65,
        Key::LeftSuper | Key::PageUp => 0x66,
        Key::RightSuper | Key::PageDown => 0x67,
        _ => key_for(key.character()?)?.0,
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Link {
    #[default]
    Idle,
    Sending {
        until: Clock,
    },
    AwaitHandshake {
        until: Clock,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Keyboard {
    held: BTreeSet<u8>,
    caps_lock_is_lit: bool,
    /// The last event was a key going down, so a character that follows is already typed.
    after_key: bool,
    queue: VecDeque<u8>,
    link: Link,
}

impl Keyboard {
    pub fn set_key(&mut self, key: Key, down: bool, now: Clock) {
        self.after_key = down && key.character().is_some();
        let Some(code) = code_of(key) else { return };
        let is_news = if down { self.held.insert(code) } else { self.held.remove(&code) };
        if is_news && code != CAPS_LOCK {
            self.send(code, down, now);
        } else if is_news && down {
            // Caps Lock reports its light instead of the key.
            self.caps_lock_is_lit ^= true;
            self.send(code, self.caps_lock_is_lit, now);
        }
    }

    /// Presses and releases the keys for a character that came without them.
    pub fn type_character(&mut self, character: char, now: Clock) {
        if !std::mem::take(&mut self.after_key)
            && let Some((code, shift)) = key_for(character)
        {
            let strokes = [(SHIFT, true), (code, true), (code, false), (SHIFT, false)];
            for (code, down) in strokes.into_iter().filter(|&(code, _)| shift || code != SHIFT) {
                self.send(code, down, now);
            }
        }
    }

    pub fn release_all(&mut self, now: Clock) {
        self.after_key = false;
        for code in std::mem::take(&mut self.held).into_iter().filter(|&code| code != CAPS_LOCK) {
            self.send(code, false, now);
        }
    }

    fn send(&mut self, code: u8, down: bool, now: Clock) {
        if self.queue.len() < QUEUE_LIMIT {
            self.queue.push_back(if down { code } else { code | RELEASED });
        }
        if self.link == Link::Idle {
            self.start_next(now);
        }
    }

    fn start_next(&mut self, now: Clock) {
        let sending = Link::Sending { until: now + SENDING_TIME };
        self.link = if self.queue.is_empty() { Link::Idle } else { sending };
    }

    pub fn due(&self) -> Clock {
        match self.link {
            Link::Idle => NEVER,
            Link::Sending { until } | Link::AwaitHandshake { until } => until,
        }
    }

    /// Gives the byte that has now arrived at the CIA, if any. It is sent inverted, top bit last.
    pub fn run(&mut self, now: Clock) -> Option<u8> {
        if matches!(self.link, Link::Sending { .. }) {
            self.link = Link::AwaitHandshake { until: now + PATIENCE };
            return self.queue.pop_front().map(|code| !code.rotate_left(1));
        }
        self.start_next(now);
        None
    }

    /// The computer has pulled the data line low and let it go.
    pub fn handshake(&mut self, now: Clock) {
        if matches!(self.link, Link::AwaitHandshake { .. }) {
            self.start_next(now);
        }
    }
}
