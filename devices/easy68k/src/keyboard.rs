//! Which keys are down, by their Windows virtual-key codes, and what has been typed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use trap15_machine::{Key, Ticks};

use crate::time::MILLISECOND;

/// How long a tap that no poll has seen still counts as down. A slow game polls nine times a
/// second; much longer, and a key from one screen would act on the next.
const TAP_MEMORY: Ticks = 250 * MILLISECOND;
const MOST_PASTED_CHARACTERS: usize = 64 * 1024;

/// Presses, by key code or mouse button, that the program has not looked at yet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct UnseenPresses(BTreeMap<u8, Ticks>);

impl UnseenPresses {
    pub fn press(&mut self, code: u8, now: Ticks) {
        self.0.insert(code, now);
    }

    /// Whether there was a recent press, which now counts as seen.
    pub fn take(&mut self, code: u8, now: Ticks) -> bool {
        self.0.remove(&code).is_some_and(|pressed| now.saturating_sub(pressed) <= TAP_MEMORY)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Keyboard {
    down: BTreeSet<Key>,
    taps: UnseenPresses,
    pub last_pressed: u8,
    pub last_released: u8,
    typed: VecDeque<u8>,
    /// Whether the newest of `typed` is type-ahead from a key, which the next key replaces.
    newest_is_replaceable: bool,
    /// When a key last went down, if no character has followed it.
    pressed_at: Option<Ticks>,
}

impl Keyboard {
    pub fn press(&mut self, key: Key, now: Ticks) {
        self.last_pressed = virtual_key(key);
        self.pressed_at = Some(now);
        if self.down.insert(key) {
            self.taps.press(self.last_pressed, now);
        }
    }

    pub fn release(&mut self, key: Key) {
        self.last_released = virtual_key(key);
        self.pressed_at = None;
        self.down.remove(&key);
    }

    pub fn release_all(&mut self) {
        self.down.clear();
        self.taps = UnseenPresses::default();
        (self.last_pressed, self.last_released) = (0, 0);
    }

    pub fn is_down(&self, code: u8) -> bool {
        self.down.iter().any(|key| virtual_key(*key) == code)
    }

    /// As [`Self::is_down`], but a quick tap is held until it has been seen once.
    pub fn poll(&mut self, code: u8, now: Ticks) -> bool {
        self.taps.take(code, now) | self.is_down(code)
    }

    /// Type-ahead from keys is one character, so that a game's controls do not pile up in its next
    /// question. Pasted text, which comes without keys, is all kept.
    pub fn type_character(&mut self, code: u8, now: Ticks, is_awaited: bool) {
        let is_replaceable = self.pressed_at.take() == Some(now) && !is_awaited;
        if is_replaceable && self.newest_is_replaceable {
            self.typed.pop_back();
        }
        if self.typed.len() < MOST_PASTED_CHARACTERS {
            self.typed.push_back(code);
        }
        self.newest_is_replaceable = is_replaceable;
    }

    pub fn has_character(&self) -> bool {
        !self.typed.is_empty()
    }

    pub fn take_character(&mut self) -> Option<u8> {
        self.typed.pop_front()
    }
}

pub const SHIFT: u8 = 0x10;
pub const CONTROL: u8 = 0x11;
pub const ALT: u8 = 0x12;

fn virtual_key(key: Key) -> u8 {
    use Key::*;
    let counted_from = |first: Key, code: u8| code + (key as u8 - first as u8);
    match key {
        A | B | C | D | E | F | G | H | I | J | K | L | M => counted_from(A, b'A'),
        N | O | P | Q | R | S | T | U | V | W | X | Y | Z => counted_from(A, b'A'),
        Digit0 | Digit1 | Digit2 | Digit3 | Digit4 => counted_from(Digit0, b'0'),
        Digit5 | Digit6 | Digit7 | Digit8 | Digit9 => counted_from(Digit0, b'0'),
        Keypad0 | Keypad1 | Keypad2 | Keypad3 | Keypad4 => counted_from(Keypad0, 0x60),
        Keypad5 | Keypad6 | Keypad7 | Keypad8 | Keypad9 => counted_from(Keypad0, 0x60),
        F1 | F2 | F3 | F4 | F5 | F6 | F7 | F8 | F9 | F10 | F11 | F12 => counted_from(F1, 0x70),
        Backspace => 0x08,
        Tab => 0x09,
        Enter | KeypadEnter => 0x0D,
        LeftShift | RightShift => SHIFT,
        LeftControl | RightControl => CONTROL,
        LeftAlt | RightAlt => ALT,
        Pause => 0x13,
        CapsLock => 0x14,
        Escape => 0x1B,
        Space => 0x20,
        PageUp => 0x21,
        PageDown => 0x22,
        End => 0x23,
        Home => 0x24,
        Left => 0x25,
        Up => 0x26,
        Right => 0x27,
        Down => 0x28,
        Insert => 0x2D,
        Delete => 0x2E,
        LeftSuper => 0x5B,
        RightSuper => 0x5C,
        KeypadMultiply => 0x6A,
        KeypadAdd => 0x6B,
        KeypadSubtract => 0x6D,
        KeypadPoint => 0x6E,
        KeypadDivide => 0x6F,
        NumLock => 0x90,
        ScrollLock => 0x91,
        Semicolon => 0xBA,
        Equals => 0xBB,
        Comma => 0xBC,
        Minus => 0xBD,
        Period => 0xBE,
        Slash => 0xBF,
        Backtick => 0xC0,
        OpenBracket => 0xDB,
        Backslash => 0xDC,
        CloseBracket => 0xDD,
        Quote => 0xDE,
    }
}
