//! The keyboard matrix and the joysticks, which share the ports of CIA 1.
//!
//! A PC key first presses the C64 key in about the same place. If a character follows, the key is
//! swapped for the one that types that character, so symbols come out as on the user's own layout.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use trap15_machine::{JoystickInput, JoystickPort, Key};

/// What each key types, a row of port A after another; a dot in the middle is some other key.
const PLAIN: &str = "········3wa4zse·5rd6cftx7yg8bhuv9ij0mkon+pl-.:@,£*;··=^/1_·2 ·q·";
const SHIFTED: &str = "········#WA$ZSE·%RD&CFTX'YG(BHUV)IJ·MKON·PL·>[·<··]····?!··\"··Q·";
const LEFT_SHIFT: u8 = 15;
const RIGHT_SHIFT: u8 = 52;
const COMMODORE: u8 = 61;
/// Pasted characters beyond this many are dropped.
const TYPED_LIMIT: usize = 1 << 16;

pub const RESTORE: Key = Key::PageUp;

/// What a key needs of the shift keys.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Shift {
    Either,
    Down,
    Up,
}

#[derive(Clone, Serialize, Deserialize)]
struct Press {
    key: Key,
    /// Eight times its line of port A, plus its line of port B.
    place: u8,
    shift: Shift,
    since: u64,
    until: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Input {
    presses: Vec<Press>,
    /// The key that has just gone down, and when.
    awaiting_character: Option<(Key, u64)>,
    /// A bit for each closed switch of joysticks 1 and 2.
    joysticks: [u8; 2],
    /// Characters that came without a key, on their way to the KERNAL's buffer.
    pub typed: VecDeque<char>,
}

fn place_of_character(character: char) -> Option<(u8, Shift)> {
    let character = if character == '\\' { '£' } else { character };
    let find = |keys: &str| keys.chars().position(|key| key == character && key != '·');
    let plain = find(PLAIN).map(|place| (place as u8, Shift::Up));
    plain.or_else(|| Some((find(SHIFTED)? as u8, Shift::Down)))
}

fn place_of_key(key: Key) -> Option<(u8, Shift)> {
    let (place, is_shifted) = match key {
        Key::Backspace | Key::Delete => (0, false),
        Key::Insert => (0, true),
        Key::Enter | Key::KeypadEnter => (1, false),
        Key::Right | Key::Left => (2, key == Key::Left),
        Key::F7 | Key::F8 => (3, key == Key::F8),
        Key::F1 | Key::F2 => (4, key == Key::F2),
        Key::F3 | Key::F4 => (5, key == Key::F4),
        Key::F5 | Key::F6 => (6, key == Key::F6),
        Key::Down | Key::Up => (7, key == Key::Up),
        Key::LeftShift | Key::CapsLock => (LEFT_SHIFT, false),
        Key::RightShift => (RIGHT_SHIFT, false),
        Key::Quote => (45, false),
        Key::OpenBracket => (46, false),
        Key::CloseBracket => (49, false),
        Key::Home => (51, false),
        Key::PageDown => (54, false),
        Key::Backtick => (57, false),
        Key::Tab | Key::RightControl => (58, false),
        Key::LeftControl | Key::LeftAlt => (COMMODORE, false),
        Key::Escape => (63, false),
        _ => (place_of_character(key.character()?)?.0, false),
    };
    Some((place, if is_shifted { Shift::Down } else { Shift::Either }))
}

impl Input {
    pub fn press(&mut self, key: Key, now: u64) {
        self.presses.retain(|press| press.until > now);
        self.awaiting_character = Some((key, now));
        if let Some(press) = self.presses.iter_mut().find(|press| press.key == key) {
            press.until = u64::MAX;
        } else if let Some((place, shift)) = place_of_key(key) {
            self.presses.push(Press { key, place, shift, since: now, until: u64::MAX });
        }
    }

    /// A key stays down for at least `shortest` cycles, so that a scan cannot miss a quick tap.
    pub fn release(&mut self, key: Key, now: u64, shortest: u64) {
        self.awaiting_character = None;
        for press in self.presses.iter_mut().filter(|press| press.key == key) {
            press.until = press.until.min(now.max(press.since.saturating_add(shortest)));
        }
    }

    pub fn type_character(&mut self, character: char, now: u64) {
        let key = self.awaiting_character.take().filter(|&(_, time)| time == now);
        match key.and_then(|(key, _)| self.presses.iter_mut().find(|press| press.key == key)) {
            // Letters and the space bar leave shift alone, for the graphics characters and for games.
            Some(_) if character == ' ' => {}
            Some(press) => {
                let is_letter = character.is_ascii_alphabetic();
                if let Some((place, shift)) = place_of_character(character.to_ascii_lowercase()) {
                    (press.place, press.shift) =
                        (place, if is_letter { Shift::Either } else { shift });
                }
            }
            None if self.typed.len() < TYPED_LIMIT => self.typed.push_back(character),
            None => {}
        }
    }

    pub fn release_all(&mut self) {
        *self = Self { typed: std::mem::take(&mut self.typed), ..Self::default() };
    }

    pub fn is_idle(&self, now: u64) -> bool {
        self.typed.is_empty() && self.keys(now) == 0
    }

    pub fn move_joystick(&mut self, port: JoystickPort, input: JoystickInput, down: bool) {
        let bit = match input {
            JoystickInput::Up => 0x01,
            JoystickInput::Down => 0x02,
            JoystickInput::Left => 0x04,
            JoystickInput::Right => 0x08,
            JoystickInput::Fire => 0x10,
        };
        let switches = &mut self.joysticks[usize::from(port == JoystickPort::Two)];
        *switches = if down { *switches | bit } else { *switches & !bit };
    }

    /// A bit for each key that is down.
    fn keys(&self, now: u64) -> u64 {
        let down = || self.presses.iter().filter(|press| press.until > now);
        let keys = down().fold(0, |keys, press| keys | 1 << (press.place % 64));
        match down().map(|press| press.shift).rfind(|&shift| shift != Shift::Either) {
            Some(Shift::Down) => keys | 1 << LEFT_SHIFT,
            Some(_) => keys & !(1 << LEFT_SHIFT | 1 << RIGHT_SHIFT),
            None => keys,
        }
    }

    /// The levels on ports A and B, given what the CIA puts on them. A low line pulls down every
    /// line that keys connect it to, which is also how three keys can make a fourth appear.
    pub fn levels(&self, [a, b]: [u8; 2], now: u64) -> [u8; 2] {
        let (mut low_a, mut low_b) = (!a | self.joysticks[1], !b | self.joysticks[0]);
        let rows = self.keys(now).to_le_bytes();
        let mut is_spreading = rows != [0; 8];
        while is_spreading {
            let before = (low_a, low_b);
            for (line, keys) in rows.into_iter().enumerate() {
                if low_a & 1 << line != 0 || low_b & keys != 0 {
                    low_a |= 1 << line;
                    low_b |= keys;
                }
            }
            is_spreading = before != (low_a, low_b);
        }
        [!low_a, !low_b]
    }
}
